"""What scoring returns: plain mappings that JSON can hold. They are a stored format, so add keys and never rename one."""

from typing import Literal, NotRequired, TypedDict

AxisName = Literal["location", "dispersion", "effect"]
Measure = Literal["mean", "sd", "mean_diff", "cohen_d"]


class Item(TypedDict):
    condition_id: str  # "a - b" for an effect
    measure: Measure
    simulated: float | None  # None for a Cohen's d with no spread to divide by
    human: float
    smd: NotRequired[float]  # location only
    ratio: NotRequired[float | None]  # dispersion and effect
    sd_derived: bool
    score: float


class Axis(TypedDict):
    score: float | None  # 0 to 1; None where there is nothing to score
    items: list[Item]


class Verdict(TypedDict):
    label: str


class ConditionSummary(TypedDict):
    n: int
    excluded: int
    mean: float
    sd: float
    pooled: bool  # from probabilities
    human_n: int | None
    confidence: str | None


class Score(TypedDict):
    protocol_id: str
    overall: float | None  # 0 to 100, to one decimal
    verdict: Verdict
    complete: bool
    axes: dict[AxisName, Axis]
    conditions: dict[str, ConditionSummary]
    warnings: list[str]


class SuiteScore(TypedDict):
    overall: float | None
    verdict: Verdict
    complete: bool
    scored: int  # protocols
    worst: str | None
    warnings: list[str]


class Context(TypedDict):
    """What stands beside a score."""

    chance: float | None
    provisional: bool


class Assessment(Score, Context):
    findings: list[str]  # the worst failures in plain words, worst first


class SuiteAssessment(SuiteScore, Context):
    pass


class Assessments(TypedDict):
    protocols: list[Assessment]
    suite: SuiteAssessment
