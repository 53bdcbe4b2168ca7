"""The format of a protocol file, and the checks that keep a wrong one from giving a wrong score."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from silab.base.files import Record
from silab.designs.model import LONGEST_SETTING
from silab.questions.forms import number_text
from silab.questions.question import Question

FORMAT = 1
ALL = "all"
MOST_CONDITIONS = 200
MOST_QUESTIONS = 200
ROUNDING = 1e-9


def safe_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise ValueError(f"{name[:80]!r} cannot be an id: use up to 64 letters, digits, _ and -, as in my_game")
    return name


def _wording(text: str) -> str:
    if not text.strip():
        raise ValueError("the text is empty")
    return text


def _require_distinct(kind: str, names: Sequence[str]) -> None:
    folded = [name.casefold() for name in names]
    if repeated := [name for name in names if folded.count(name.casefold()) > 1]:
        raise ValueError(f"the {kind} {repeated[0]!r} is used twice: give each its own")


Name = Annotated[str, AfterValidator(safe_name)]
Wording = Annotated[str, AfterValidator(_wording)]
Prose = Annotated[str, BeforeValidator(lambda text: "" if text is None else text)]
Count = Annotated[int | float, Field(ge=0)]


class ResponseFormat(Record):
    type: Literal["numeric", "binary"]
    min: float
    max: float
    unit: Prose = ""
    exclude_outside: bool = False

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, data: Any) -> Any:
        if not isinstance(data, dict) or not isinstance(data.get("type"), str):
            return data
        given = {key: value for key, value in data.items() if value is not None}
        given["type"] = given["type"].strip().lower()
        return {"min": 0, "max": 1} | given if given["type"] == "binary" else given

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min >= self.max:
            raise ValueError("min must be below max")
        if self.type == "binary" and (self.min, self.max, self.exclude_outside) != (0, 1, False):
            raise ValueError("a binary response runs from 0 to 1, and excludes nothing")
        return self

    def require_within(self, place: str, values: Iterable[float]) -> None:
        for value in values:
            if not self.min - ROUNDING <= value <= self.max + ROUNDING:
                span = f"{number_text(self.min)} to {number_text(self.max)}"
                raise ValueError(f"{place}: {number_text(value)} is outside the response's range, {span}")

    def require_possible(self, place: str, values: Sequence[float]) -> None:
        self.require_within(place, values)
        if self.type == "binary" and not set(values) <= {0, 1}:
            raise ValueError(f"{place}: a binary response is 0 or 1, and nothing between")

    def require_scorable(self, place: str, questions: Sequence[Question]) -> None:
        """Whatever a subject answers, the sum over `questions` must be a value of this response."""
        if self.exclude_outside:
            if len(questions) != 1 or not questions[0].number:
                raise ValueError(f"{place}: exclude_outside needs exactly one question, answered with a number")
            return
        values = [_landmark_values(place, question) for question in questions]
        ends = [sum(map(min, values)), sum(map(max, values))]
        self.require_possible(f"{place}, scored value", values[0] if len(values) == 1 else ends)
        if self.type == "binary" and len(values) > 1:
            raise ValueError(f"{place}: a binary response takes one question. For a sum, make its type numeric")


def _landmark_values(place: str, question: Question) -> list[float]:
    """Every value of a closed question; of a number, both ends and one between them, if there can be one."""
    if question.correct is not None:
        return [0, 1]
    if number := question.number:
        if number.min is None or number.max is None:
            raise ValueError(f"{place}: the number in question {question.id!r} needs a min and a max")
        inner = number.min + 1 if number.whole else (number.min + number.max) / 2
        return [answer * number.times + number.plus for answer in (number.min, number.max, min(inner, number.max))]
    if question.several or question.free_text:
        raise ValueError(f"{place}: question {question.id!r} has no value. Use options, scale, number or add correct")
    return list(question.choices.values())


class QuestionFile(Question):
    id: Name
    text: Wording
    paraphrases: tuple[Wording, ...] = Field(default=(), max_length=2)
    disguise: Question | None = None

    @model_validator(mode="before")
    @classmethod
    def _disguise_keeps_the_id(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(data.get("disguise"), dict) and "id" in data:
            return {**data, "disguise": {**data["disguise"], "id": data["id"]}}
        return data


class ConditionFile(Record):
    condition_id: Name
    label: Prose = ""
    prompt: Wording | None = None
    questions: tuple[QuestionFile, ...] = Field(default=(), max_length=MOST_QUESTIONS)

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not (self.prompt or self.questions):
            raise ValueError(f"condition {self.condition_id!r} needs questions or a prompt")
        _require_distinct("question id", [question.id for question in self.questions])
        return self


class HumanFigure(Record):
    n: int | None = Field(default=None, gt=0)
    confidence: str | None = None
    source: str | None = None
    note: str | None = None


class AnchorFile(HumanFigure):
    mean: float | None
    sd: float | None = Field(default=None, gt=0)
    histogram: dict[str, Count] | None = None

    @field_validator("histogram")
    @classmethod
    def _counts_by_value(cls, histogram: dict[str, float] | None) -> dict[str, float] | None:
        if histogram is None:
            return None
        counts = {number_text(float(value)): count for value, count in histogram.items()}
        if len(counts) < len(histogram) or not sum(counts.values()) or not all(map(math.isfinite, map(float, counts))):
            raise ValueError("give each value once, with the number of people who gave it")
        return counts


class EffectFile(HumanFigure):
    a: str
    b: str
    mean_diff: float | None = None
    cohen_d: float | None = None

    @model_validator(mode="after")
    def _is_a_contrast(self) -> Self:
        if self.a == self.b:
            raise ValueError("a and b must be two different conditions")
        if (self.cohen_d if self.mean_diff is None else self.mean_diff) == 0:
            raise ValueError("an effect of 0 has no sign or size to match. Write `effect: null`")
        return self


class ProtocolFile(Record):
    format: int = Field(default=FORMAT, ge=1)
    protocol_id: Name
    name: Prose = ""
    core: bool = False
    domain: Prose = ""
    paradigm: Prose = ""
    source: Prose = ""
    procedure: Prose = ""
    setting: Prose = Field(default="", max_length=LONGEST_SETTING)
    response: ResponseFormat
    conditions: tuple[ConditionFile, ...] = Field(max_length=MOST_CONDITIONS)
    anchors: dict[str, AnchorFile | None] | None = None
    effect: EffectFile | None = None
    shape: str | None = None
    notes: Prose = ""

    @model_validator(mode="before")
    @classmethod
    def _known_format(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(version := data.get("format"), int | float) and version > FORMAT:
            raise ValueError(f"this file has format {version}, and this silab reads format {FORMAT}. Upgrade silab")
        return data

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if not self.conditions:
            raise ValueError("a protocol needs at least one condition")
        if self.protocol_id.casefold() == ALL:
            raise ValueError(f"{ALL!r} stands for every protocol. Choose another protocol_id")
        _require_distinct("condition_id", [condition.condition_id for condition in self.conditions])
        self._check_questions()
        self._check_human_results()
        return self

    def _check_questions(self) -> None:
        wordings = set()
        for condition in self.conditions:
            place = f"condition {condition.condition_id!r}"
            wordings |= {(len(question.paraphrases), bool(question.disguise)) for question in condition.questions} or {
                (0, False)
            }
            if condition.questions:
                self.response.require_scorable(place, condition.questions)
            if disguises := [question.disguise for question in condition.questions if question.disguise]:
                self.response.require_scorable(f"{place}, disguise", disguises)
        if len(wordings) > 1:
            raise ValueError("give every question the same number of paraphrases, and a disguise to all or none")

    def _check_human_results(self) -> None:
        anchors = {name: anchor for name, anchor in (self.anchors or {}).items() if anchor}
        known = [condition.condition_id for condition in self.conditions]
        named = [("anchors", name) for name in anchors]
        named += [("effect", self.effect.a), ("effect", self.effect.b)] if self.effect else []
        for place, name in named:
            if name not in known:
                raise ValueError(f"{place}: there is no condition {name!r}. Valid: {', '.join(known)}")
        span = self.response.max - self.response.min
        for name, anchor in anchors.items():
            self.response.require_within(f"anchors.{name}.mean", [] if anchor.mean is None else [anchor.mean])
            self.response.require_possible(f"anchors.{name}.histogram", list(map(float, anchor.histogram or ())))
            if (anchor.sd or 0) > span:
                raise ValueError(f"anchors.{name}.sd: it is wider than the response's whole range")
        if self.effect and abs(self.effect.mean_diff or 0) > span:
            raise ValueError("effect.mean_diff: it is wider than the response's whole range")
