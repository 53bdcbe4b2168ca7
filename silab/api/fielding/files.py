"""The four files of `silab field`."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from silab.analyses.effects.estimands import estimands_of
from silab.analyses.effects.power import Aim
from silab.analyses.effects.predictors import predictor_notes
from silab.analyses.effects.reaching import selection_cautions
from silab.analyses.fielding.paging import in_pages
from silab.analyses.fielding.preregistration import BLANK, preregistration
from silab.analyses.fielding.sample import PlannedSample, sample_for
from silab.analyses.fielding.script import field_script
from silab.analyses.forecast.rehearsal.mock import mock_people
from silab.analyses.forecast.results import ForecastFigures, has_figures
from silab.analyses.forecast.sizing import curve_lines, study_size
from silab.api.fielding.source import Given, StudyToField, source_of
from silab.base.errors import InputError
from silab.base.files import writing
from silab.base.paths import user_path
from silab.designs.flows.words import some
from silab.designs.levels.ordered import pair_hints
from silab.designs.model import Design
from silab.designs.plan import plan_of
from silab.designs.plan.writing import request_lines
from silab.designs.questionnaires import DesignFlags, read_design
from silab.designs.questionnaires.loading import design_given
from silab.display.blocks import Block, Notes
from silab.display.qsf.prolific import NO_CODE, Survey, completion_code, has_own_ending, with_prolific
from silab.display.qsf.survey import survey_of
from silab.display.r_script import SCRIPT_FILE
from silab.display.wide_columns import write_mock_export

SURVEY_FILE, PREREGISTRATION_FILE, MOCK_FILE = "study.qsf", "preregistration.md", "mock.csv"
USUAL_MOCK_PEOPLE, MOST_MOCK_PEOPLE = 200, 2000
FEWEST_MOCK_A_CELL = 5
MOST_MOCK_ANSWERS = 100_000  # beyond the usual people's, since a long survey is slow to walk


@dataclass(frozen=True)
class Fielded:
    folder: Path
    files: dict[str, str]  # by name, what each is
    people: int | None  # the sample size in the preregistration
    blanks: int  # that the researcher must fill in there
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        paths = [str(self.folder / name) for name in self.files]
        return {"files": paths, "people": self.people, "blanks": self.blanks, "notes": self.notes}

    def blocks(self) -> list[Block]:
        width = max(map(len, self.files))
        lines = [f"  {name:<{width}}  {what}" for name, what in self.files.items()]
        return [Notes(f"Written to {self.folder}", lines), Notes("Before you field it", self.notes)]


def field(
    study: Given,
    *,
    out: str | Path,
    n: int | None = None,
    effect: float | None = None,
    question: str | None = None,
    prolific_code: str | None = None,
    order: Literal["written", "balanced"] | None = None,
    language: str | None = None,
    ordered: Sequence[str] = (),
    unordered: Sequence[str] = (),
    off_scale: Sequence[str] = (),
) -> Fielded:
    """Write a forecast's, a pilot's or a design's files for the field, as `silab field` does. No model is called."""
    if n is not None and n < 2:
        raise InputError(f"--n is the number of people to field, so it is 2 or more, and not {n}.")
    code = None if prolific_code is None else completion_code(prolific_code)
    flags = DesignFlags(order=order, language=language, ordered=ordered, unordered=unordered, off_scale=off_scale)
    source = source_of(design_given(study), flags)
    design, origin = source.design, source.origin
    about_predictors = list(predictor_notes(design))  # it may refuse, so it comes before any file is written
    sample = sample_for(estimands_of(design), origin.forecast, n, Aim(question=question, effect=effect))
    survey = with_prolific(dict(source.brought or survey_of(in_pages(design))), code)
    script, people, survey_text = field_script(design), sample.people, json.dumps(survey)
    registration = preregistration(design, origin, sample, script, survey_text)
    mock_size = _mock_size(design, people)
    folder = user_path(out)
    texts = {
        SURVEY_FILE: survey_text,
        PREREGISTRATION_FILE: registration,
        SCRIPT_FILE: script.text,
        MOCK_FILE: _mock(source, survey, mock_size),
    }
    _write(folder, {name: text.encode() for name, text in texts.items()})
    blanks = registration.count(BLANK)
    drawn = "from the forecast" if origin.forecast and has_figures(origin.forecast) else "evenly"
    files = {
        SURVEY_FILE: "Your survey, with Prolific's set-up." if source.brought else "The survey, for Qualtrics.",
        PREREGISTRATION_FILE: f"{f'For {people:,} people, with' if people else 'With'} {blanks} blanks to fill in.",
        SCRIPT_FILE: f"Run it on Qualtrics's export: Rscript {SCRIPT_FILE} export.csv",
        MOCK_FILE: f"{mock_size:,} made-up people, drawn {drawn}, to try the script on.",
    }
    notes = [*_size_notes(sample, origin.forecast), *pair_hints(design), *about_predictors]
    notes += _notes(source, code, script.left_out)
    return Fielded(folder, files, people, blanks, notes)


def _mock_size(design: Design, people: int | None) -> int:
    wanted = max(people or USUAL_MOCK_PEOPLE, FEWEST_MOCK_A_CELL * len(design.cells))
    affordable = max(USUAL_MOCK_PEOPLE, MOST_MOCK_ANSWERS // len(design.places))
    return min(wanted, affordable, MOST_MOCK_PEOPLE)


def _mock(source: StudyToField, survey: Survey, count: int) -> str:
    """Its people take the very file that is fielded, so it has the columns that Qualtrics will give."""
    design = source.design
    fielded = design if design.pages.is_fielded_as_brought else read_design(survey).design()
    walkers = mock_people(design, fielded.pages, count, source.origin.forecast)
    stream = io.StringIO("\ufeff", newline="")  # with the mark, a spreadsheet reads it as UTF-8
    stream.seek(0, io.SEEK_END)
    write_mock_export(fielded, walkers, stream)
    return stream.getvalue()


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    """A file that is there may have been edited, or registered."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out {folder} is a file. Give a folder.")
    present = [name for name in files if (folder / name).exists()]
    if differing := [name for name in present if (folder / name).read_bytes() != files[name]]:
        raise InputError(
            f"{folder} has another {' and '.join(differing)}, so nothing was written. Delete what you do not need, or"
            " give a new --out."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with writing(folder / name) as stream:
            stream.write(content)


def _size_notes(sample: PlannedSample, forecast: ForecastFigures | None) -> Iterator[str]:
    if not (forecast and forecast["effects"]):
        return
    if sample.people and sample.needed and sample.people < sample.needed:
        yield f"The forecast asks for {sample.needed:,} people, and you gave {sample.people:,}. See `silab power`."
    elif not sample.people:
        yield "The forecast gives no size. Give the smallest --effect that matters, or --n."
    elif sample.people == sample.needed and sample.hardest:
        fewest = min(sample.needs.values())
        easiest = [name for name, people in sample.needs.items() if people == fewest]
        yield f"It takes {sample.needed:,} people to show {sample.hardest}."
        yield f"To show only {some(easiest)}, give --n {fewest}."
    elif sample.people == sample.needed and not sample.smallest and (size := study_size(forecast)):
        people = f"{size.people:,} people"
        yield from curve_lines(size)
        if size.uncalled:
            yield f"{people} may be too few for {size.too_few_for}. Give the smallest --effect that matters."
        if "outcomes" not in forecast and len({effect["id"] for effect in sample.effects}) > 1:
            yield f"{people} is for {size.measures[0]}. For others, name your `analysis.outcomes`, or give --n."
        if any(ranking["short_list"] for ranking in forecast.get("ranking", ())):
            yield "It has every arm. To field the forecast's short list, take the others out of the design."


def _notes(source: StudyToField, code: str | None, left_out: Sequence[str]) -> Iterator[str]:
    yield from request_lines(plan_of(source.design))
    yield from selection_cautions(source.design)
    if left_out:
        yield f"{SCRIPT_FILE} leaves out {some(left_out)}. `silab analyze` gives those."
    yield f"Import {SURVEY_FILE} into Qualtrics, and preview each condition."
    if not source.brought:
        yield "It has only what the design has, so add any consent form and debriefing."
    if source.design.pages.draw:
        yield "A script draws its profiles. Keep a classic layout, and see that the preview's tables are filled."
    if not code and source.brought and has_own_ending(dict(source.brought)):
        yield "It keeps its own ending. --prolific-code CODE sends Prolific's people back with that code instead."
    elif not code:
        yield f"Prolific's people go back with the code {NO_CODE}. Give yours with --prolific-code."
