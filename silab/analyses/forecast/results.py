"""What a forecast gives, in each question's own units. A stored format: add keys, and never rename one."""

from typing import NotRequired, TypedDict

from silab.analyses.curves.results import AmountFigures, CurveEstimate
from silab.analyses.effects.effect import Contrasted, Effect, LevelRanking, SampleEffect
from silab.analyses.loops import LoopFields
from silab.models.paste.chats import Blindness


class CellForecast(TypedDict):
    levels: dict[str, str]
    replies: int
    mean: CurveEstimate | None
    sd: float | None
    shares: dict[str, CurveEstimate]  # of all answers, by label or amount


class QuestionForecast(TypedDict):
    id: str
    text: str
    range: list[float] | None
    amounts: bool
    cells: list[CellForecast]
    groups: dict[str, list[CellForecast]]


class MarginalForecast(CurveEstimate):
    id: str
    is_share: bool
    group: str | None  # None is everyone
    attribute: str
    level: str
    raw: float  # as it was stated


class ConjointForecast(TypedDict):
    attributes: dict[str, list[str]]
    forbidden: list[dict[str, list[str]]]
    marginal_means: list[MarginalForecast]


class CalibrationSource(TypedDict):
    source: str
    bank: str | None
    studies: int
    slope: float | None
    coverage: float | None
    sentence: str
    check: NotRequired[dict[str, float]]  # what the model's reply to the check questions showed
    bank_studies: NotRequired[int]  # of the user's, that moved its figures


class Beside(Contrasted):
    id: str
    share_of: str | None
    forecast: CurveEstimate
    people: CurveEstimate
    observed: SampleEffect  # people's again, as an analysis of them alone has it: with a 95% interval
    inside: bool | None  # the forecast's interval, once that allows for the people's noise


class CellCheck(TypedDict):
    id: str
    share_of: str | None
    levels: dict[str, str]
    n: int
    forecast: float | None
    people: float | None


class AgainstPeople(TypedDict):
    file: str
    effects: list[Beside]
    cells: list[CellCheck]
    # In points of 100.
    rmse: float | None
    rmse_no_effect: float | None
    rmse_levels: float | None
    distance: float | None  # the mean total variation distance of cells' distributions
    notes: list[str]


class ForecastFigures(TypedDict):
    format: int
    title: str
    population: str
    as_of: str
    date: str | None  # when its last reply came
    digest: str | None  # of its design, settings, calibration, replies, date and figures; none until it is finished
    factors: dict[str, list[str]]
    calibration: CalibrationSource
    effects: list[Effect]
    wording: NotRequired[dict[str, str]]  # by measure, its question
    legend: NotRequired[list[str]]  # how to read its scales and its levels' names
    asides: NotRequired[list[str]]  # the questions to show last, such as consent
    loop_fields: NotRequired[LoopFields]
    outcomes: NotRequired[list[str]]  # the measures that `analysis.outcomes` names
    questions: list[QuestionForecast]
    conjoint: NotRequired[ConjointForecast]
    amounts: NotRequired[AmountFigures]
    nearest: NotRequired[list[dict[str, object]]]  # in format 1
    ranking: NotRequired[list[LevelRanking]]
    outside: list[str]  # what no bank has checked
    warnings: list[str]
    requests: NotRequired[list[str]]  # what the researcher must say before some effect can be given
    forecaster: NotRequired[Blindness]  # whether it could have seen the hypothesis
    human: NotRequired[AgainstPeople]


def has_figures(found: ForecastFigures) -> bool:
    """A model that has shown no skill gets none."""
    return bool(found["questions"]) or "conjoint" in found
