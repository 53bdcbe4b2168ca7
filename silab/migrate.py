"""Runs that an earlier release began, or that began in an earlier year.

The same command may now make other settings, or compile the same file otherwise. Such a run is recognised here, and
goes on with the settings and the design that it stored, so that none of its trials is bought again.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from silab.bank.store import SERVER
from silab.base.errors import InputError
from silab.base.gate import without_contacts
from silab.base.settings import setting
from silab.designs.flows.model import Flow
from silab.designs.questionnaires import QUESTIONNAIRE_FILE, Questionnaire
from silab.designs.questionnaires.loading import Loaded, in_order
from silab.journal.in_flight import InFlight
from silab.journal.manifest import MANIFEST_FILE, Manifest, read_manifest, settings_of
from silab.journal.records import Content, RunSpec, Trial
from silab.journal.store import JOURNAL_FILE, Journal, open_journal
from silab.languages.language import LANGUAGE
from silab.recipes.forecasting import FORECAST, has_earlier_prompt
from silab.recipes.job import Job, is_own, runs_folder
from silab.sittings.coder import with_masked_answers

FORMER_MODELS = {"sonnet": "anthropic/claude-sonnet-5-5", "opus": "anthropic/claude-opus-5-5"}  # by short name
FORMER_AUDIT_N = 100
FORMER_FLAGS = {"order", "language", "allow_missing"}  # all that a list of questions took
UNMASKED_RELEASES = ("0.1.", "0.2.")
CODING = "coding"
QUESTIONS, FLOW = "questions", "flow"
DESIGN_FOLDERS = (QUESTIONS, "bank", "protocols")

_RETIRED_KEY = re.compile(r'"released":"(?:[^"\\]|\\.)*",')  # of a flow's boxes


def resumable(job: Job, out: Path | None, model_name: str | None) -> Job:
    """The job that a command stands for: that of the stored run which it began, or else its own.

    `model_name` is the model as the command named it.
    """
    found = _stored_or_own(job, out, model_name)
    if job.outdated and not has_earlier_prompt(found.spec):
        raise InputError(job.outdated)
    return found


def _stored_or_own(job: Job, out: Path | None, model_name: str | None) -> Job:
    folder = out or job.default_out()
    if out or (folder / MANIFEST_FILE).is_file():
        return stored_job(job, folder, model_name, at_any_port=out is not None and _is_cut_off(out)) or job
    for folder in _under_other_names(job):
        if stored := stored_job(job, folder, model_name, at_any_port=False):
            return stored
    return job


def _is_cut_off(folder: Path) -> bool:
    return (folder / MANIFEST_FILE).is_file() and read_manifest(folder).state != "finished"


def mask_open_trials(manifest: Manifest, journal: Journal) -> None:
    """An earlier release planned its prompts with real people's contact details in them."""
    if manifest.generated or not manifest.silab.startswith(UNMASKED_RELEASES):
        return

    def masked(trial: Trial) -> Trial:
        if manifest.spec.kind == CODING:
            return trial.model_copy(update={"prompt": with_masked_answers(trial.prompt)})
        return trial.model_copy(update={"system": without_contacts(trial.system)})  # which holds the persona

    journal.reword_open(masked)


def _under_other_names(job: Job) -> Iterator[Path]:
    """A default folder is named after its run's settings, so an earlier release's may have another name."""
    for path in sorted(runs_folder().glob(f"{job.spec.kind}-*/{MANIFEST_FILE}")):
        try:
            manifest = read_manifest(path.parent)
        except InputError:
            continue
        if _differing(manifest.spec, job.spec) - {"n"} and not _is_outdated_forecast(manifest):
            yield path.parent


def _is_outdated_forecast(manifest: Manifest) -> bool:
    """Nothing of it is left to buy, so the same command makes a new one, with today's prompt and for this year."""
    return manifest.state == "finished" and (manifest.spec.kind == FORECAST or has_earlier_prompt(manifest.spec))


def stored_job(job: Job, folder: Path, model_name: str | None, *, at_any_port: bool) -> Job | None:
    """The job as it stands in the folder. None if another command made that run, or if it needs no upgrade.

    `at_any_port` takes another server on the run's host for its own, started anew.
    """
    if not (folder / MANIFEST_FILE).is_file() or not (folder / JOURNAL_FILE).is_file():
        return None
    manifest = read_manifest(folder)
    spec = manifest.spec
    differing = _differing(spec, job.spec)
    former = _former_settings(job, manifest, model_name)
    if at_any_port or SERVER not in spec.params:
        former.add(SERVER)
    is_forecast = spec.kind == FORECAST or has_earlier_prompt(spec)
    if differing - former - {"n"} or not (differing & former or is_forecast or job.design):
        return None
    content = _paid_content(folder)
    if content is None:
        return None
    changed = _changed_folders(job, content)
    if QUESTIONS not in changed:  # the same file and flags, however silab now compiles them
        changed.discard(FLOW)
    keeps_design = QUESTIONS in changed and has_earlier_design(job.design, content)
    if keeps_design:
        changed.remove(QUESTIONS)
    if has_earlier_prompt(spec):
        is_same = job.spec.n <= spec.n and changed.isdisjoint(DESIGN_FOLDERS)
        return Job(spec, content, folder=folder) if is_same else None
    if changed or (LANGUAGE in differing and not keeps_design):
        return None
    if is_forecast:
        return None if "n" in differing else Job(spec, content, folder=folder)
    if not keeps_design and not differing & former:
        return None
    if "n" not in former:
        spec = spec.model_copy(update={"n": job.spec.n})
    design = {QUESTIONS: content[QUESTIONS]} if keeps_design else {}
    return replace(job, spec=spec, content={**job.content, **design}, folder=folder)


def _differing(stored: RunSpec, wanted: RunSpec) -> set[str]:
    before, after = settings_of(stored), settings_of(wanted)
    return {name for name in before | after if before.get(name) != after.get(name)}


def _former_settings(job: Job, manifest: Manifest, model_name: str | None) -> set[str]:
    """The settings in which the stored run has what an earlier release, or an earlier year, made of this command."""
    stored, former = manifest.spec, set()
    short_name = (model_name or setting("SILAB_MODEL") or "").strip().lower()
    if stored.sampling.model == FORMER_MODELS.get(short_name):
        former.add("model")
    if "n" in job.defaulted and stored.n == _former_n(job):
        former.add("n")
    if "as_of" in job.defaulted and _has_its_own_year(manifest):
        former.add("as_of")
    if has_earlier_prompt(stored) and _shows_related(stored) == _shows_related(job.spec):
        former |= {"prompt", "repeats"}
    # The first release put every .qsf to Americans, with English instructions.
    if _is_plain_qsf(job.design) and LANGUAGE in job.spec.params and LANGUAGE not in stored.params:
        former.add(LANGUAGE)
        if "strategies" in job.defaulted and stored.strategies == ("demographics",):
            former.add("strategies")
    return former


def _has_its_own_year(manifest: Manifest) -> bool:
    """Whether it forecasts the year in which it began. That was in local time, and its start is stored in UTC."""
    started = datetime.fromisoformat(manifest.started)
    years = {str((started + timedelta(days=days)).year) for days in (-1, 1)}
    return manifest.spec.params.get("as_of") in years


def _former_n(job: Job) -> int:
    return len(job.recipe.panel.members) if job.design else FORMER_AUDIT_N


def _shows_related(spec: RunSpec) -> bool:
    return "+" in spec.params.get("prompt", "")


def _paid_content(folder: Path) -> Content | None:
    """None for a run that never got a reply, since that one starts over."""
    with open_journal(folder) as journal:
        if not journal.has_replies() and not InFlight(journal).open_batches():
            return None
        return {name: dict(files) for name, files in journal.content().items()}


def _changed_folders(job: Job, stored: Content) -> set[str]:
    """Those in which a file of the user's own differs from the run's copy."""
    changed = set()
    for folder in {*job.content, *stored}:
        ours, theirs = job.content.get(folder, {}), stored.get(folder, {})
        for name in {*ours, *theirs}:
            if is_own(f"{folder}/{name}", job.own) and not _is_same_file(ours.get(name), theirs.get(name)):
                changed.add(folder)
    return changed


def _is_same_file(ours: str | None, stored: str | None) -> bool:
    return ours == stored or (stored is not None and ours == _RETIRED_KEY.sub("", stored))


def _is_plain_qsf(design: Loaded | None) -> bool:
    """The first release read a .qsf with no flags."""
    return design is not None and design.is_qsf and not design.flags.design_flags()


def has_earlier_design(design: Loaded | None, content: Content) -> bool:
    """Whether an earlier release, given the same file and flags, would have kept this content."""
    if design is None or QUESTIONNAIRE_FILE not in content.get(QUESTIONS, {}):
        return False
    if design.flags.design_flags().keys() - FORMER_FLAGS:
        return False
    stored = Questionnaire.model_validate_json(content[QUESTIONS][QUESTIONNAIRE_FILE])
    if design.written is None:
        return _is_plain_qsf(design) and _has_the_questions_of(stored, design.design().pages)
    # The second release did not check values, and the first did not settle the order either.
    earlier = [in_order(design.written, design.flags.order)]
    if not design.flags.design_flags():
        earlier.append(design.written)
    return _as_asked(stored) in map(_as_asked, earlier)


def _as_asked(questionnaire: Questionnaire) -> str:
    """Without what silab's lists of words add to it."""
    return questionnaire.model_dump_json(exclude={"notes": True, "questions": {"__all__": {"pin_last"}}})


def _has_the_questions_of(stored: Questionnaire, flow: Flow) -> bool:
    """The first release worded a .qsf otherwise, so it is known by its title and ids. It named a row by its key."""
    unmatched = {question.id for question in stored.questions}
    for item in flow.items.values():
        for box in item.boxes:
            if box.beside is not None:
                continue
            names = (f"{item.name}_{box.row}", f"{item.name}_{box.row}_{item.id}", box.id)
            name = next(filter(unmatched.__contains__, names), None)
            if name is None:
                return False
            unmatched.remove(name)
    return stored.title == flow.title and not unmatched
