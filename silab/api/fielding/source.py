"""The study that is to be fielded, from its file or from a run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, cast

from silab.analyses.fielding.preregistration import StudyBackground
from silab.analyses.forecast.results import ForecastFigures
from silab.api.folder import BROUGHT_FILE
from silab.api.run import Run
from silab.base.errors import InputError
from silab.base.files import read_json
from silab.base.paths import user_path
from silab.designs.model import Design
from silab.designs.questionnaires import DesignFlags, read_design, stored_design
from silab.models.registry import PASTE
from silab.recipes.forecasting import FORECAST

Given = Run | str | Path | Mapping[str, object]


class StudyToField(NamedTuple):
    design: Design
    brought: Mapping[str, Any] | None  # its .qsf, if it came as one
    origin: StudyBackground


def source_of(given: Given, flags: DesignFlags) -> StudyToField:
    if isinstance(given, str | Path) and user_path(given).is_dir():
        given = Run(given)
    if not isinstance(given, Run):
        loaded = read_design(given, flags).settled()
        return StudyToField(loaded.design(), loaded.qsf, StudyBackground())
    if names := list(flags.design_flags()):
        raise InputError(f"{given.path} keeps its design as it was read. Leave out --{names[0].replace('_', '-')}.")
    return _of_run(given)


def _of_run(run: Run) -> StudyToField:
    with run.opened() as (recipe, _, journal):
        content = journal.content()
        is_forecast = FORECAST in content and "questions" in content
        if "questions" not in content or not (recipe.own_design or is_forecast):
            raise InputError(f"{run.path} is no forecast or pilot of a design of yours. Give the design's file.")
        design = stored_design(content)
    sampling = run.manifest.spec.sampling
    model = "a language model in a chat" if sampling.provider == PASTE else f"the language model {sampling.model}"
    origin = StudyBackground(model=model, piloted=run.manifest.ended or "")
    if is_forecast:
        origin = StudyBackground(model=model, forecast=_finished_forecast(run))
    return StudyToField(design, _brought(run, design), origin)


def _finished_forecast(run: Run) -> ForecastFigures:
    if run.unfinished:
        raise InputError(f"{run.path} is not finished, so it has no digest yet. Finish it, or give the design's file.")
    return cast(ForecastFigures, run.summary)


def _brought(run: Run, design: Design) -> Mapping[str, Any] | None:
    if not design.pages.is_fielded_as_brought and not design.rows_by_key:
        return None
    if not (path := run.path / BROUGHT_FILE).is_file():
        raise InputError(f"{run.path} has no copy of its .qsf. Copy that file to {path}, or give the file itself.")
    survey: Mapping[str, Any] = read_json(path)
    if (
        design.pages.is_fielded_as_brought
        and read_design(survey).design().pages.items.keys() != design.pages.items.keys()
    ):
        raise InputError(f"{path} is not the .qsf that this run was made from.")
    return survey
