"""What the analysis of a pilot or of people gives. A stored format: add keys, and never rename one."""

from typing import NotRequired, TypedDict

from silab.analyses.effects.effect import Bounded, Effect, Mean, OfStrategy
from silab.analyses.fidelity.results import Scores
from silab.analyses.loops import LoopFields


class MeasureFigures(TypedDict):
    """A question's own part of the `means` and the `effects`."""

    share_of: str | None  # an option, or None for the mean
    cells: list[Mean]
    effects: list[Effect]


class CellLoss(TypedDict):
    levels: dict[str, str]
    asked: int
    unusable: int


class Topline(TypedDict):
    n: int
    effective_n: float
    mean: Bounded | None
    sd: float | None
    shares: dict[str, Bounded]


class QuestionFigures(OfStrategy, Topline):
    text: str
    range: list[float] | None
    answers: dict[str, int]  # by status
    weighted: bool
    pooled: bool
    human: NotRequired[Topline]  # beside subjects'
    quoted: list[str]
    groups: dict[str, Topline] | None
    loss: list[CellLoss]
    measures: list[MeasureFigures]  # filled in for the JSON
    warnings: list[str]


class AnswerFigures(TypedDict):
    format: int
    title: str
    sample: str  # subjects or people
    factors: dict[str, list[str]]
    generated: bool
    by: str | None
    effects: list[Effect]
    wording: NotRequired[dict[str, str]]  # by measure, its question
    legend: NotRequired[list[str]]  # how to read its scales and its levels' names
    asides: NotRequired[list[str]]  # the questions to show last, such as consent
    loop_fields: NotRequired[LoopFields]
    means: list[Mean]
    questions: list[QuestionFigures]
    warnings: list[str]  # whose answers these are
    doubts: list[str]
    doubts_about_effects: NotRequired[list[str]]  # where some of the `doubts` are of questions that have no effect
    notes: list[str]  # about the plan, and about the file of people
    requests: NotRequired[list[str]]  # what the researcher must say before some effect can be given
    screened: NotRequired[float]  # the share of subjects who were sent away
    scores: NotRequired[dict[str, Scores]]  # by strategy, against the user's own people
