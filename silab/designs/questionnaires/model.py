"""A questionnaire as it is written and stored: factors, a vignette and questions."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from silab.base.errors import unknown
from silab.base.files import Record
from silab.designs.declared import as_list
from silab.designs.model import PLACEHOLDER, Ask, Design, cells_of, fill, reaches
from silab.designs.prose import ProseText, prose_design
from silab.designs.questionnaires.words import nones_among
from silab.languages.locales import ENGLISH, Code
from silab.questions.question import Label, Question

QUESTIONNAIRE_FILE = "questionnaire.json"  # in a run's copy of its content
MOST_CELLS = 10_000
MOST_QUESTIONS = 2_000
MOST_TEXT = 200_000


def _levels(levels: object) -> object:
    """A list of levels is also their text. A level with no text adds none."""
    if isinstance(levels, dict) and isinstance(levels.get("levels"), list | tuple | dict):
        if levels.keys() - {"levels", "assign"} or levels.get("assign", "between") not in ("between", "within"):
            raise ValueError("beside `levels` it takes only `assign`, which is between or within")
        if levels.get("assign") == "within":
            raise ValueError("a factor that varies within subjects needs a `flow`, with a step `repeat`")
        levels = levels["levels"]
    if isinstance(levels, list | tuple) and all(isinstance(level, str | int | float) for level in levels):
        if len(set(map(str, levels))) < len(levels):
            raise ValueError("a level is listed twice")
        return {str(level): str(level) for level in levels}
    if isinstance(levels, dict):
        return {level: "" if text is None else text for level, text in levels.items()}
    return levels


Name = Annotated[Label, Field(pattern=r"\S")]
Levels = Annotated[dict[Name, Label], Field(min_length=2), BeforeValidator(_levels)]
Only = dict[str, Annotated[tuple[Label, ...], Field(min_length=1), BeforeValidator(as_list)]]


class WrittenQuestion(Question):
    only: Only = {}  # factor to the levels that are asked; by default everyone is
    off_scale_codes: dict[Label, float] = {}
    pin_last: Annotated[tuple[Label, ...], BeforeValidator(as_list)] = ()

    @model_validator(mode="before")
    @classmethod
    def _shorthands(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        if "off_scale" not in data:
            return data
        off_scale = data["off_scale"] or ()
        if isinstance(off_scale, dict):
            return {**data, "off_scale": list(off_scale), "off_scale_codes": off_scale}
        return {**data, "off_scale": as_list(off_scale)}

    @model_validator(mode="after")
    def _codes_stay_apart(self) -> Self:
        for label in self.pin_last:
            if label not in self.choices and label not in self.off_scale:
                raise unknown("option in pin_last", label, self.choices)
        for label, code in self.off_scale_codes.items():
            if label not in self.off_scale:
                raise unknown("off-scale option", label, self.off_scale)
            if code in self.choices.values():
                raise ValueError(
                    f"the off-scale option {label!r} has the code {code:g}, as an option on the scale does"
                )
        return self


class Passage(Record):
    """Text to read, placed ahead of the question `before`, whether or not that question is asked."""

    text: str = Field(min_length=1)
    before: str
    only: Only = {}


class Questionnaire(Record):
    format: Literal[1] = 1
    title: str = ""
    language: Code = ENGLISH
    factors: dict[Name, Levels] = {}
    vignette: str = ""
    memory: bool = False
    order: Literal["written", "balanced"] | None = None  # with none, each scale turns on its own
    questions: tuple[WrittenQuestion, ...] = Field(min_length=1, max_length=MOST_QUESTIONS)
    passages: tuple[Passage, ...] = Field(default=(), max_length=MOST_QUESTIONS)
    answer: tuple[str, ...] = ()  # what --answer fixed for every subject, each as ID=VALUE
    notes: tuple[str, ...] = ()  # what the reader left out or had to decide; show these to the researcher

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        seen: set[str] = set()
        for name in (*self.factors, *(question.id for question in self.questions)):
            if name.strip().casefold() in seen:
                raise ValueError(f"{name!r} names more than one question or factor. Each becomes a column: rename one")
            seen.add(name.strip().casefold())
        return self

    @model_validator(mode="after")
    def _references_exist(self) -> Self:
        ids = dict.fromkeys(question.id for question in self.questions)
        for passage in self.passages:
            if passage.before not in ids:
                raise unknown("question", passage.before, ids)
        for part in self._parts():
            for factor, levels in part.only.items():
                if factor not in self.factors:
                    raise unknown("factor", factor, self.factors)
                for level in levels:
                    if level not in self.factors[factor]:
                        raise unknown(f"level of {factor}", level, self.factors[factor])
        return self

    @model_validator(mode="after")
    def _factors_take_effect(self) -> Self:
        longest = {factor: max(map(len, levels.values())) for factor, levels in self.factors.items()}
        used = {factor for part in self._parts() for factor in part.only}
        for text in (self.vignette, *(part.text for part in self._parts())):
            names = PLACEHOLDER.findall(text)
            used.update(names)
            if len(text) + sum(longest.get(name, 0) for name in names) > MOST_TEXT:
                raise ValueError(f"the text {text[:40]!r}... is over the limit of {MOST_TEXT:,} characters")
        for question in self.questions:
            for label in (*question.choices, *question.off_scale):
                if self.factors.keys() & PLACEHOLDER.findall(label):
                    raise ValueError(f"question {question.id!r}: factors cannot fill options. Reword {label!r}")
        for factor in self.factors:
            if factor not in used:
                raise ValueError(f"nothing uses the factor {factor!r}. Put {{{factor}}} in the vignette or a question")
        return self

    @model_validator(mode="after")
    def _every_cell_is_asked(self) -> Self:
        if math.prod(map(len, self.factors.values())) > MOST_CELLS:
            raise ValueError(f"the factors make more than the limit of {MOST_CELLS:,} cells")
        blankest = {
            factor: min(levels, key=lambda level: levels[level].strip()) for factor, levels in self.factors.items()
        }
        for question in self.questions:
            if not question.only and not fill(question.text, self.factors, blankest):
                raise ValueError(f"question {question.id!r} has no text in some cell. Give it some, or use `only`")
        for cell in cells_of(self.factors):
            if not any(reaches(question.only, cell) for question in self.questions):
                raise ValueError(f"the cell {cell} is asked no question")
        return self

    def design(self) -> Design:
        ahead: defaultdict[str, list[ProseText]] = defaultdict(list)
        for passage in self.passages:
            ahead[passage.before].append(ProseText(passage.text, passage.only))
        parts: list[ProseText | Ask] = [ProseText(self.vignette)]
        for question in self.questions:
            parts += ahead[question.id]
            parts.append(
                Ask(
                    question,
                    question.off_scale_codes,
                    pinned=question.pin_last,
                    alone=nones_among(question.several or ()),
                    order=self.order,
                    only=question.only,
                )
            )
        design = prose_design(
            parts, self.factors, memory=self.memory, answers=self.answer, language=self.language, title=self.title
        )
        return replace(design, notes=(*self.notes, *design.notes), rows_by_key=self._is_a_first_release_qsf())

    def _is_a_first_release_qsf(self) -> bool:
        """That release stored a .qsf as a list of questions, and only this note tells it from one that was written."""
        return any(note.startswith("A .qsf does not say which choices are ordered.") for note in self.notes)

    def _parts(self) -> tuple[WrittenQuestion | Passage, ...]:
        return (*self.questions, *self.passages)
