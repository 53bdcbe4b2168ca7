"""A forecast of every study in a bank, which calibrates the model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from silab.analyses.base import Analyses
from silab.analyses.calibration.record import surveys_in
from silab.analyses.calibration.scores import FEWEST_STUDIES
from silab.analyses.stated import forecasts_in
from silab.bank.basis import shipped
from silab.bank.related import Related
from silab.bank.store import SERVER, ForecastedBank, ForecasterSettings, load_bank, load_checked, save_checked
from silab.base.errors import InputError
from silab.base.marks import Count, InChat, Word
from silab.base.seeds import digest
from silab.designs.model import Design
from silab.evidence import bank as stored
from silab.evidence.base import Evidence
from silab.evidence.basis import BASIS, BASIS_FILE, Basis
from silab.journal.manifest import read_manifest
from silab.journal.records import Content, RunSpec
from silab.journal.store import JOURNAL_FILE, open_journal
from silab.languages.folders import load_language
from silab.languages.language import language_content
from silab.languages.locales import ENGLISH
from silab.recipes.base import Recipe
from silab.recipes.forecasting import (
    forecast_job,
    forecasters,
    forecasting,
    has_earlier_prompt,
    prompt_version,
    related_content,
    require_named_model,
    server_setting,
)
from silab.recipes.job import Job, Settings
from silab.recipes.options import Options
from silab.sittings import forecaster
from silab.sittings.forecaster import Once
from silab.sittings.stages import Stage, stages_of_cells, stages_of_plan


@dataclass(frozen=True, kw_only=True)
class BankOptions(Options):
    """Forecast a bank's studies, and so calibrate the model.

    Parameters
    ----------
    repeats
        How often each study is forecast.
    related
        Show the bank's results for other questions beside each, as `silab forecast --related` does.
    """

    name: Annotated[str, Parameter(parse=False), InChat(Word, name="bank")] = ""
    repeats: Annotated[int, InChat(Count, name="n")] = 1
    related: bool = False

    def job(self, settings: Settings) -> Job:
        bank = load_bank(self.name).only(lambda study: not study.not_runnable)
        if (size := len(surveys_in(bank))) < FEWEST_STUDIES:
            raise InputError(
                f"The bank {bank.name} is too small to calibrate a model. It takes {FEWEST_STUDIES} experiments or"
                f" questions of plain surveys, and has {size} that can be run. Waves of one design count once. Add some"
                " with `silab bank add`, or use the bank tess."
            )
        text = bank.model_dump_json(exclude_defaults=True)
        sampling = forecasting(settings)
        require_named_model(sampling)
        related = Related(bank) if self.related else None
        shown = [related.shown(study.design, study.population) for study in bank.studies] if related else []
        spoken = map(load_language, sorted({study.design.language for study in bank.studies} - {ENGLISH}))
        params = {"bank": bank.name, "prompt": prompt_version(related), **server_setting(sampling, settings.base_url)}
        prior = Basis(shipped=shipped(), calibration=shipped().calibration)
        content = {
            "bank": {stored.BANK_FILE: text},
            BASIS: {BASIS_FILE: prior.model_dump_json()},
            **related_content(shown),
            **language_content(*spoken),
        }
        return forecast_job("bank", sampling, settings.seed, self.repeats, params, content, {"bank": digest(text)[:8]})


def _stages(design: Design) -> list[Stage]:
    return stages_of_plan(design) if design.infers_plan else stages_of_cells(design)


class Bank(Recipe):
    @staticmethod
    def analyses() -> Analyses:
        from silab.analyses.calibration import analysis

        return [analysis.CalibrationAnalysis()]

    def __init__(self, spec: RunSpec, content: Content) -> None:
        super().__init__(spec, content)
        bank = stored.StudyBank.model_validate_json(content["bank"][stored.BANK_FILE])
        self.designs = [study.design for study in bank.studies]
        prior = Basis.model_validate_json(content[BASIS][BASIS_FILE]) if BASIS in content else None
        self.evidence = Evidence(bank=bank, basis=prior)
        self.keeps_plan = has_earlier_prompt(spec)
        self._bank = bank

    @cached_property
    def _studies(self) -> list[tuple[stored.BankStudy, forecaster.Forecaster]]:
        asked = forecasters(self.spec, self.content, self.designs, _stages)
        return list(zip(self._bank.studies, asked, strict=True))

    @property
    def size(self) -> int:
        return self.spec.n * sum(len(asked.parts) for _, asked in self._studies)

    def sittings(self) -> Iterator[Once]:
        for repeat in range(self.spec.n):
            for study, asked in self._studies:
                yield Once(asked.askings(study.population, study.date, repeat))

    def conclude(self, folder: Path) -> str:
        if self.keeps_plan:
            return "This run has an earlier prompt, so it calibrates no new forecast. Run the bank in a new --out."
        new = checked_in(folder)
        old, usable = load_checked(new.forecaster, new.bank.name), new.bank.only(lambda study: study.id in new.stated)
        if len(surveys_in(usable)) < FEWEST_STUDIES or (
            old and old.bank.model_dump() == new.bank.model_dump() and len(old.stated) > len(new.stated)
        ):
            return f"Too few replies were usable, so {'the old calibration stays' if old else 'none was kept'}."
        save_checked(new)
        replaced = " It replaces an earlier one." if old and old.stated != new.stated else ""
        return f"Later forecasts with {new.forecaster.model} and these settings use this calibration.{replaced}"


def checked_in(folder: Path) -> ForecastedBank:
    manifest = read_manifest(folder)
    if manifest.spec.kind != "bank" or not (folder / JOURNAL_FILE).is_file():
        raise InputError(f"{folder} is not a run of a bank. Make one with `silab bank run NAME`.")
    if manifest.state != "finished":
        raise InputError(f"{folder} is unfinished, so it calibrates nothing yet. The same `silab bank run` resumes it.")
    with open_journal(folder) as journal:
        bank = stored.StudyBank.model_validate_json(journal.content()["bank"][stored.BANK_FILE])
        stated, doubts = forecasts_in(journal.responses(), bank.questions)
    params = manifest.spec.params
    whose = ForecasterSettings.of(manifest.spec.sampling, params["prompt"], params.get(SERVER))
    return ForecastedBank(forecaster=whose, bank=bank, stated=stated, doubts=doubts, repeats=manifest.spec.n)
