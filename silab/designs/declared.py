"""What a researcher declares beside the questions: measures, scales, checks, list experiments and the plan."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from silab.base.errors import unknown
from silab.base.files import Record
from silab.questions.question import Label

MOST_DECLARED = 50  # of each sort
MOST_ITEMS = 200
MOST_PATTERNS = 2000
MOST_FACTORS = 4  # of one measure
LONGEST_HYPOTHESIS = 5000
MOST_SCALES = 200  # and outcomes. A scale in a repeat counts once for each condition.


def as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _distinct(names: object) -> object:
    listed = as_list(names)
    if isinstance(listed, list | tuple) and len(set(map(str, listed))) < len(listed):
        raise ValueError("a name is listed twice")
    return listed


Names = Annotated[tuple[Label, ...], BeforeValidator(_distinct), Field(max_length=MOST_ITEMS)]
Accepted = Annotated[tuple[Label, ...], Field(min_length=1), BeforeValidator(as_list)]


Patterns = tuple[str, ...]  # ids or shell patterns, each perhaps with " = " and the option that counts
WrittenMeasure = Patterns | dict[str, dict[str, Patterns]]  # or by factor and level

_Patterns = Annotated[tuple[Label, ...], Field(min_length=1, max_length=MOST_PATTERNS), BeforeValidator(as_list)]
_Levels = Annotated[dict[Label, _Patterns], Field(min_length=2, max_length=MOST_ITEMS)]
_ByLevel = Annotated[dict[Label, _Levels], Field(min_length=1, max_length=MOST_FACTORS)]
_Measure = Annotated[
    Annotated[_Patterns, Tag("questions")] | Annotated[_ByLevel, Tag("factors")],
    Discriminator(lambda written: "factors" if isinstance(written, dict) else "questions"),
]
_Buys = Annotated[
    Annotated[Names, Tag("answers")] | Annotated[dict[Label, Accepted], Tag("questions")],
    Discriminator(lambda written: "questions" if isinstance(written, dict) else "answers"),
]


def _as_pairs(written: object) -> object:
    """One pair needs no list around it."""
    listed = as_list(written)
    assert isinstance(listed, list | tuple)
    pairs = listed if all(isinstance(entry, list | tuple) for entry in listed) else [listed]
    if any(len(pair) != 2 or pair[0] == pair[1] for pair in pairs):
        raise ValueError("give two different levels, as [a, b], or several such pairs, as [[a, b], [a, c]]")
    return pairs


_Pairs = Annotated[tuple[tuple[Label, Label], ...], Field(max_length=MOST_DECLARED), BeforeValidator(_as_pairs)]


def _or_nothing(written: object) -> object:
    """A key whose entries are all comments is empty."""
    return {} if written is None else written


class Scale(Record):
    items: Annotated[Names, Field(min_length=2)]
    reverse: Names = ()
    score: Literal["mean", "sum"] = "mean"
    least: int | None = Field(default=None, gt=0)  # answers on the scale that a score needs; by default all

    @model_validator(mode="before")
    @classmethod
    def _a_list_is_its_items(cls, data: Any) -> Any:
        return {"items": data} if isinstance(data, list | tuple) else data

    @model_validator(mode="after")
    def _within_its_items(self) -> Self:
        for name in set(self.reverse).difference(self.items):
            raise unknown("item in reverse", name, self.items)
        if (self.least or 0) > len(self.items):
            raise ValueError(f"least is more than its {len(self.items)} items")
        return self

    @property
    def times(self) -> int:
        """From the items' mean to the score."""
        return len(self.items) if self.score == "sum" else 1


class Check(Record):
    """The right answers: the same for all (an attention check), or by the level of a factor (a manipulation check)."""

    factor: str  # empty for an attention check
    right: dict[Label, Accepted]

    @model_validator(mode="before")
    @classmethod
    def _as_written(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return {"factor": "", "right": {"": data}}
        if data.keys() == {"factor", "right"}:
            return data  # as a run stores it
        if len(data) != 1 or not isinstance(next(iter(data.values())), dict):
            raise ValueError("give the right answer, or {factor: {level: answer}} for one factor")
        return next({"factor": factor, "right": right} for factor, right in data.items())

    def right_in(self, cell: Mapping[str, str]) -> tuple[str, ...]:
        """Empty where the check does not apply."""
        return self.right.get(cell[self.factor] if self.factor else "", ())


class ListExperiment(Record):
    """`control` and `treated` are questions or, where one `question` serves all, levels of `factor`."""

    control: Label
    treated: Names = ()
    question: Label | None = None
    factor: Label | None = None
    items: int | None = Field(default=None, gt=0, le=MOST_ITEMS)  # on the control list

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        one_question = self.question and self.factor and self.items
        if not (one_question or (self.treated and not self.question and not self.factor)):
            raise ValueError("give the questions `control` and `treated`, or else question, factor, control and items")
        return self

    @property
    def questions(self) -> tuple[str, ...]:
        return (self.question,) if self.question else (self.control, *self.treated)


class AnalysisPlan(Record):
    outcomes: Annotated[Names, Field(max_length=MOST_SCALES)] = ()
    moderators: Annotated[Names, Field(max_length=MOST_DECLARED)] = ()
    covariates: Annotated[Names, Field(max_length=MOST_DECLARED)] = ()
    weighted: bool = False
    control: Annotated[dict[Label, Label], BeforeValidator(_or_nothing)] = {}  # by factor
    pairs: Annotated[dict[Label, _Pairs], BeforeValidator(_or_nothing)] = {}  # by factor, two treatments to compare
    factors: Names = ()  # those to compare by, in place of those that the flow suggests
    buys: _Buys = ()  # the answers that count as buying, perhaps by question
    price: Label = ""  # the factor or attribute that is the price, where its words do not say

    @property
    def predictors(self) -> list[str]:
        return list(dict.fromkeys((*self.moderators, *self.covariates)))

    def has_pair(self, levels: Mapping[str, Sequence[str]]) -> bool:
        """Whether `pairs` asks for the effect that has these levels. One with the control may be written either way."""
        factor, pair = next(iter(levels.items()))
        return len(levels) == 1 and set(pair) in map(set, self.pairs.get(factor, ()))


class Declared(Record):
    format: Literal[1] = 1
    hypothesis: str = Field(default="", max_length=LONGEST_HYPOTHESIS)  # no forecaster or subject reads it
    names: Annotated[dict[Label, Annotated[Label, Field(pattern=r"\S")]], BeforeValidator(_or_nothing)] = {}
    measures: Annotated[dict[Label, _Measure], BeforeValidator(_or_nothing)] = Field(default={}, max_length=MOST_SCALES)
    scales: dict[Label, Scale] = Field(default={}, max_length=MOST_SCALES)
    checks: dict[Label, Check] = Field(default={}, max_length=MOST_DECLARED)  # by question
    lists: dict[Label, ListExperiment] = Field(default={}, max_length=MOST_DECLARED)
    analysis: AnalysisPlan = AnalysisPlan()
    repeated: dict[str, dict[int, str]] = {}  # by a scale that was written for a repeat, its name in each arm

    @property
    def amends_plan(self) -> bool:
        return bool(self.measures or self.names or self.analysis.control or self.analysis.factors)


DECLARED_KEYS = ("hypothesis", "names", "measures", "scales", "checks", "lists", "analysis")
NOTHING_DECLARED = Declared()
