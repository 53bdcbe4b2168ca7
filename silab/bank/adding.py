"""A researcher's own past studies, as a bank."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from silab import tables
from silab.bank import store, tess
from silab.bank.microdata import read_microdata
from silab.bank.planned import needs_its_plan, planned_changes, planned_counts
from silab.bank.toplines import OPTIONAL, REQUIRED, PastStudy, read_toplines
from silab.base.errors import InputError
from silab.designs.plan import plan_of
from silab.designs.plan.writing import request_lines
from silab.designs.questionnaires import DesignFlags, read_design
from silab.evidence.bank import BankStudy, Counts, StudyBank
from silab.evidence.people.reading import read_people, values_by_cell
from silab.languages.folders import load_language
from silab.languages.locales import language_code
from silab.questions.forms import number_text
from silab.sittings.forecast_wording import Wording, prompt_files
from silab.tables.qualtrics import NOT_PEOPLE

MOST_STUDIES = 1000


class StudyDetails(NamedTuple):
    study: str | None
    population: str | None
    date: str | None
    weight: str | None = None


def read_studies(
    design: Path, people: Path | None, about: StudyDetails, flags: DesignFlags, notes: list[str]
) -> list[BankStudy]:
    """With no `people`, `design` is a table of toplines or a labelled file of answers."""
    name, labelled = about.study or design.stem, False
    found: Mapping[str, PastStudy]
    if people:
        found = {name: _with_people(design, people, flags, notes)}
    elif design.suffix.lower() in (".yaml", ".yml", ".qsf"):
        raise InputError(f"{design} is a questionnaire. Give the file of its people's answers after it.")
    else:
        table = tables.read_table(design, expect=(*REQUIRED, *OPTIONAL))
        notes += table.notes
        labelled = bool(table.value_labels) and not all(map(table.find, REQUIRED))
        if labelled:
            found = {name: PastStudy(*read_microdata(table, about.weight, notes))}
        else:
            found = read_toplines(table, name, notes)
        if flags.language:
            said = {"language": language_code(flags.language)}
            found = {
                id_: past._replace(questionnaire=past.questionnaire.model_copy(update=said))
                for id_, past in found.items()
            }
    if about.weight and not labelled:
        raise InputError("--weight is for a Stata or SPSS file that is added with no questionnaire. Leave it out.")
    language = load_language(next((past.questionnaire.language for past in found.values()), None))
    population = about.population or Wording(prompt_files(language))("everyone")
    if not about.population and not all(past.population for past in found.values()):
        notes.append(
            f"The people are taken to be {population}. If not, add them again with --population and --replace."
        )
    studies = [
        BankStudy(
            id=id_,
            title=past.questionnaire.title,
            population=past.population or population,
            date=about.date,
            setting=past.setting,
            family=past.family,
            questionnaire=past.questionnaire,
            counts=past.counts,
            declared=past.declared,
            has_first_rules=past.declared is None,
            changes=past.changes,
        )
        for id_, past in found.items()
    ]
    for study in studies:
        if not study.outcomes:
            raise InputError(
                f"{people or design}: {study.id} has no question with options or a range that two people answered."
            )
    return studies


def _with_people(design: Path, people: Path, flags: DesignFlags, notes: list[str]) -> PastStudy:
    loaded = read_design(design, flags).whole().settled()
    questionnaire, compiled = loaded.questionnaire, loaded.design()
    notes += compiled.notes
    answered, plan = read_people(people, compiled), plan_of(compiled)
    if not set(answered.notes).isdisjoint(NOT_PEOPLE.values()):
        raise InputError(f"{people}: no person gave these answers, and a bank holds only people's. Give their export.")
    if needs_its_plan(compiled):
        if plan.requests and not plan.experiments:
            raise InputError("\n".join([f"{design}: it has no effect to score.", *request_lines(plan)]))
        notes += [*answered.notes, *request_lines(plan), *plan.left_out]
        declared = loaded.declared.model_copy(update={"hypothesis": ""})
        planned, changes = planned_counts(answered), planned_changes(answered)
        return PastStudy(questionnaire, planned, setting=loaded.setting, declared=declared, changes=changes)
    notes += request_lines(plan)
    answers = values_by_cell(answered, notes)
    if unscored := [name for name in compiled.only if name not in answers]:
        notes.append(f"These have no answers that can be scored: {', '.join(unscored)}.")
    counts: Counts = {
        name: {cell: dict(Counter(map(number_text, values))) for cell, values in cells.items()}
        for name, cells in answers.items()
    }
    return PastStudy(questionnaire, counts, setting=loaded.setting)


def add_studies(name: str, studies: Sequence[BankStudy], *, replace: bool, credit: str = "") -> StudyBank:
    if (name := store.bank_path(name).stem) == tess.NAME:
        raise InputError(f"The name {name} is kept for the public bank, which a fetch replaces. Choose another.")
    with store.changing(name):
        before = store.load_bank(name) if name in store.bank_names() else StudyBank(name=name, studies=())
        kept = {study.id: study for study in before.studies}
        for study in studies:
            if study.id in kept and kept[study.id].model_dump() != study.model_dump() and not replace:
                raise InputError(
                    f"The bank {name} has another study called {study.id}. Give this one an id with --study, or use"
                    " --replace."
                )
            # A copy would help to fit the calibration that judges it.
            if twin := next(
                (other for other in kept.values() if other.id != study.id and other.counts == study.counts), None
            ):
                raise InputError(f"{study.id} has the very answers of {twin.id}, which is in the bank {name} already.")
            kept[study.id] = study
        if len(kept) > MOST_STUDIES:
            raise InputError(f"A bank holds at most {MOST_STUDIES:,} studies, and {name} would have {len(kept):,}.")
        credit = before.credit if credit in before.credit else f"{before.credit} {credit}".strip()
        store.save_bank(bank := StudyBank(name=name, credit=credit, studies=tuple(kept.values())))
    return bank
