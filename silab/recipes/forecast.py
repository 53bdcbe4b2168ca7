"""A forecast: a model sees all of a design's conditions together, and states what people will say in each."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from pydantic import PositiveInt

from silab.analyses.base import Analyses
from silab.analyses.calibration.checking import judge
from silab.bank import checks
from silab.bank.basis import basis_for
from silab.bank.related import Related
from silab.bank.store import SERVER, ForecastedBank, ForecasterSettings, load_bank
from silab.base.errors import InputError
from silab.base.marks import A_DESIGN, Count, InChat, Phrase, Phrases, Word
from silab.base.paths import user_path
from silab.base.seeds import digest
from silab.designs.plan.writing import forecast_warnings, require_a_comparison
from silab.designs.questionnaires import DesignFlags, read_design, stored_design
from silab.evidence.base import Evidence
from silab.evidence.basis import BASIS, BASIS_FILE, Basis
from silab.evidence.check import CHECK, CHECK_FILE, SkillCheck
from silab.evidence.former_basis import FORMER_BASIS, FORMER_BASIS_FILE, FormerBasis
from silab.journal.answers import Answers
from silab.journal.manifest import Manifest, read_manifest
from silab.journal.records import Content, Labels, Outcome, RunSpec, Sampling
from silab.journal.store import Journal, open_journal
from silab.languages.folders import load_language
from silab.languages.language import CONJOINT_PROMPT
from silab.models.registry import PASTE, resolve_address
from silab.questions.forms import Shares
from silab.recipes import registering
from silab.recipes.bank import checked_in
from silab.recipes.base import Recipe
from silab.recipes.forecast_people import described
from silab.recipes.forecasting import (
    FORECAST,
    RELATED,
    forecast_job,
    forecasters,
    forecasting,
    has_earlier_prompt,
    prompt_version,
    related_content,
    require_named_model,
    runs_beside,
    server_setting,
)
from silab.recipes.job import Job, Settings
from silab.recipes.options import PackOptions, Several
from silab.sittings import forecaster
from silab.sittings.base import Asking
from silab.sittings.briefing import Briefing
from silab.sittings.conjoint_forecaster import ConjointForecaster
from silab.sittings.forecast_wording import Wording, conjoint_files, prompt_files
from silab.sittings.forecaster import Once
from silab.sittings.stages import stages_of_plan

SETTING, SETTING_FILE = "setting", "setting.txt"  # in a run's content
WHOSE_FILE = "whose.txt"  # beside the check questions: the key under which the reply is remembered
FAILED_FILE = "failed.txt"  # there if the model had already failed them
OWN_FOLDERS = ("questions", "flow", "media", "declared", SETTING, BASIS, RELATED)
CONJOINT = "conjoint"  # in a run's content: the wording of its conjoint's prompt
HANDED_IN = "replies"  # among the settings of a chat's forecast: the digest of its replies
CHECK_LABELS: Labels = {"subject_id": CHECK, "strategy": "none", "replicate": 0, "part": 0}


@dataclass(frozen=True, kw_only=True)
class ForecastOptions(PackOptions, DesignFlags):
    """Forecast what people will say in your study, with an interval checked against real experiments.

    Parameters
    ----------
    population
        Who will answer, in words. Default: adults in the United States, or adults who speak the design's language.
    pack
        A folder of personas, whose make-up describes who will answer.
    by
        Also give the levels of these groups: each in words, or a field of the pack such as party.
    as_of
        When they will answer. Default: this year.
    bank
        A bank that the model was run on, which then moves the intervals. Default: one of this population, if any.
    calibration
        The folder of a `silab bank run`, to use in place of the stored one.
    related
        Show the model what people in --bank answered to other questions.
    repeats
        How often the model is asked, with the conditions in a new order.
    """

    takes_owners_pack = False

    design: Annotated[str | Path | Mapping[str, object], Parameter(parse=False), A_DESIGN] = ""
    population: Annotated[str | None, InChat(Phrase)] = None
    by: Annotated[Several[str], InChat(Phrases, [])] = ()
    as_of: Annotated[str | None, InChat(Word)] = None
    bank: Annotated[str | None, InChat(Word)] = None
    calibration: str | Path | None = None
    related: bool = False
    repeats: Annotated[PositiveInt, InChat(Count, name="n")] = 1

    def job(self, settings: Settings) -> Job:
        sampling, loaded = forecasting(settings), read_design(self.design, self).whole()
        design = loaded.design()
        language = load_language(design.language)
        population, groups = described(self, self.population, self.by, language)
        if self.related and not self.bank:
            raise InputError("--related shows results from a bank of your own. Name it with --bank.")
        if self.calibration or (self.bank and not self.related):
            require_named_model(sampling)
        related = Related(load_bank(self.bank)) if self.related and self.bank else None
        server = server_setting(sampling, settings.base_url)
        whose = ForecasterSettings.of(sampling, prompt_version(related), server.get(SERVER))
        outdated = _outdated(user_path(self.calibration)) if self.calibration else None
        named: str | ForecastedBank | None = self.bank
        if self.calibration and not outdated:
            named = _checked_in(user_path(self.calibration), whose, self.bank)
        basis = basis_for(design, population, whose, named)
        content = {
            **loaded.content(),
            BASIS: {BASIS_FILE: basis.model_dump_json()},
            CHECK: _check_files(sampling, resolve_address(sampling.model, settings.base_url), basis),
            **related_content([related.shown(design, population)] if related else []),
        }
        if loaded.setting:
            content[SETTING] = {SETTING_FILE: loaded.setting}
        # A finished forecast may have been registered, so any change to these makes another run.
        own = {folder: digest(dict(content.get(folder, {})))[:8] for folder in OWN_FOLDERS}
        if design.conjoint:
            content[CONJOINT] = conjoint_files(language)
            own[CONJOINT] = digest(dict(content[CONJOINT]))[:8]
        params = {
            "population": population,
            "groups": groups,
            "as_of": self.as_of or str(date.today().year),
            "prompt": whose.prompt,
            "repeats": self.repeats,
            **server,
        }
        job = forecast_job(FORECAST, sampling, settings.seed, self.repeats, params, content, own, design.language)
        return replace(job, design=loaded, defaulted=frozenset(() if self.as_of else ["as_of"]), outdated=outdated)


def _check_files(sampling: Sampling, address: str | None, basis: Basis) -> dict[str, str]:
    check, key = checks.load_check(), checks.check_key(sampling, address)
    files = {CHECK_FILE: check.model_dump_json(), WHOSE_FILE: key}
    earlier = checks.remembered(key)
    if earlier and earlier.stated and not judge(check, earlier.stated, basis.calibration).skill:
        files[FAILED_FILE] = ""
    return files


def _outdated(calibration: Path) -> str | None:
    spec = read_manifest(calibration).spec
    if spec.kind != "bank" or not has_earlier_prompt(spec):
        return None
    return f"{calibration} calibrates an earlier prompt, so it serves no new forecast. Run `silab bank run` again."


def _checked_in(folder: Path, whose: ForecasterSettings, bank: str | None) -> ForecastedBank:
    """Whoever names the run says that its model is this one, even if that is now served at another port."""
    checked = checked_in(folder)
    ours, theirs = whose.model_dump(exclude={SERVER}), checked.forecaster.model_dump()
    if differing := [f"{name} {theirs[name]}" for name, value in ours.items() if theirs[name] != value]:
        raise InputError(
            f"{folder} calibrates {' and '.join(differing)}, which is not this forecast's. A calibration holds only for"
            " its own model, settings and prompt. Use those, or run `silab bank run` again."
        )
    if bank and bank.lower() != checked.bank.name:
        raise InputError(f"{folder} is a run of the bank {checked.bank.name}, not {bank}. Leave out --bank.")
    return checked


class Forecast(Recipe):
    grows = False

    @staticmethod
    def analyses() -> Analyses:
        from silab.analyses.forecast import analysis

        return [analysis.ForecastAnalysis()]

    def __init__(self, spec: RunSpec, content: Content) -> None:
        super().__init__(spec, content)
        design = stored_design(content)
        self.designs = [replace(design, setting=content[SETTING][SETTING_FILE]) if SETTING in content else design]
        self.keeps_plan = has_earlier_prompt(spec)
        self._by_hand = spec.sampling.provider == PASTE
        if FORMER_BASIS in content:
            self.evidence = Evidence(basis=FormerBasis.model_validate_json(content[FORMER_BASIS][FORMER_BASIS_FILE]))
            return
        self.evidence = Evidence(
            basis=Basis.model_validate_json(content[BASIS][BASIS_FILE]),
            check=SkillCheck.model_validate_json(content[CHECK][CHECK_FILE]),
            registered=registering.registered_in(content),
        )

    @cached_property
    def _forecasters(self) -> list[forecaster.Forecaster | ConjointForecaster]:
        asked: list[forecaster.Forecaster | ConjointForecaster] = []
        if not (self.keeps_plan or self._by_hand or registering.REGISTERED in self.content):
            require_a_comparison(self.designs[0])
        if CONJOINT in self.content:
            say, own = Wording(self.content[FORECAST], self.language), Wording(self.content[CONJOINT])
            asked.append(ConjointForecaster(self.designs[0], say, own, self.spec.seed))
        asked += forecasters(self.spec, self.content, self.designs, partial(stages_of_plan, to_size=True))
        if not any(each.parts for each in asked):
            raise InputError("No question of this design has a distribution to forecast. Use `silab pilot`.")
        return asked

    @property
    def size(self) -> int:
        if FAILED_FILE in self.content[CHECK]:
            return 1
        parts = sum(len(each.parts) for each in self._forecasters)
        prompts = self.spec.n * parts * (1 + len(self.spec.params["groups"]))
        return prompts if self._by_hand else prompts + 1

    def notes(self) -> list[str]:
        notes = list(self.designs[0].notes)
        if not self.keeps_plan and (left_out := [name for each in self._forecasters for name in each.left_out]):
            notes.append(f"These have no distribution that can be stated, and are left out: {', '.join(left_out)}.")
        return notes

    def warnings(self) -> list[str]:
        return [] if self.keeps_plan else forecast_warnings(self.designs[0])

    def language_warnings(self) -> list[str]:
        population, found = self.spec.params["population"], super().language_warnings()
        if not self.language.is_english and population == Wording(self.content[FORECAST])("everyone"):
            found.append(f"The people are taken to be {population!r}, of no one country. Name yours with --population.")
        if CONJOINT in self.content and self.language.folder:
            lacking = (place for place in self.language.in_english if place.endswith(CONJOINT_PROMPT))
            found += [f"This is in English, as its language's folder lacks it: {place}." for place in lacking]
        return found

    def sittings(self) -> Iterator[Once]:
        """A model that is known to have no skill is not paid for a forecast."""
        askings = [] if FAILED_FILE in self.content[CHECK] else list(self._forecasts())
        if self._by_hand:
            askings[0] = self._with_check(askings[0])
        else:
            askings.append(self._check())
        yield Once(askings)

    def _forecasts(self) -> Iterator[Asking]:
        say, params = Wording(self.content[FORECAST]), self.spec.params
        for repeat in range(self.spec.n):
            for group in (None, *params["groups"]):
                who = say("group", population=params["population"], group=group) if group else params["population"]
                for each in self._forecasters:
                    yield from each.askings(who, params["as_of"], repeat, group=group)

    def _check(self) -> Asking:
        check = self.evidence.check
        assert check
        briefing = Briefing(Wording(prompt_files())("system"))
        return Asking(CHECK_LABELS, briefing, check.prompt(after_a_study=False), Shares(lines={}, checks=check.ids))

    def _with_check(self, asking: Asking) -> Asking:
        """Nothing says which model a chat has, so the check goes in the same reply."""
        check = self.evidence.check
        assert check
        assert isinstance(asking.form, Shares)
        text = f"{asking.text.strip()}\n\n{check.prompt(after_a_study=True)}"
        return replace(asking, text=text, form=asking.form.model_copy(update={"checks": check.ids}))

    def answered_before(self, out: Path) -> dict[str, Outcome]:
        """The model's reply to the check, and its replies to the same prompts in another forecast.

        The very same forecast in a new folder is asked afresh, since that is how a second opinion is got.
        """
        if self.keeps_plan or HANDED_IN in self.spec.params:
            return {}
        trials = {trial.id for trial in self.driver.first_round(self.sittings())}
        found = {id_: outcome for id_, outcome in self._replies_beside(out).items() if id_ in trials}
        if self._by_hand:  # a check speaks only for the chat that answered it
            return found if found.keys() == trials else {}
        if reply := checks.remembered(self.content[CHECK][WHOSE_FILE]):
            found[self.driver.trial(self._check()).id] = reply
        return found

    def _replies_beside(self, out: Path) -> dict[str, Outcome]:
        from silab.analyses.forecast.results import has_figures

        replies: dict[str, Outcome] = {}
        for folder, manifest in runs_beside(out):
            if manifest.spec.kind != FORECAST or manifest.spec.sampling != self.spec.sampling:
                continue
            with open_journal(folder) as journal:
                content = journal.content()
                if content.get(CHECK, {}).get(WHOSE_FILE) != self.content[CHECK][WHOSE_FILE]:
                    continue
                registered = registering.registered_in(content)
                if registered and manifest.spec == self.spec and self._has_own_content(content):
                    return {}
                if not registered or has_figures(json.loads(registered.figures)):
                    replies |= journal.usable()
        return replies

    def _has_own_content(self, content: Content) -> bool:
        return all(dict(content.get(folder, {})) == dict(self.content.get(folder, {})) for folder in OWN_FOLDERS)

    def conclude(self, folder: Path) -> str | None:
        """Fix its figures under a digest, and remember how the model answered the check."""
        manifest = read_manifest(folder)
        with open_journal(folder) as journal:
            if self.evidence.check is None or registering.REGISTERED in journal.content():
                return None
            case = self.case(str(folder), manifest, Counter(), Answers(journal.responses))
            registering.register(manifest, journal, json.dumps(self.analyses()[0].run(case), allow_nan=False))
            reply = dict(journal.usable()).get(self.driver.trial(self._check()).id)
        if reply:
            checks.remember(self.content[CHECK][WHOSE_FILE], reply)
        return None

    def require_unchanged(self, folder: Path, manifest: Manifest, journal: Journal) -> None:
        if self.evidence.check is None:
            registering.require_former_unchanged(folder, manifest, journal)
        else:
            registering.require_unchanged(folder, manifest, journal)
