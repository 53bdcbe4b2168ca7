"""What scoring returns: plain mappings that JSON can hold. A stored format: add keys, and never rename one."""

from typing import Literal, NotRequired, TypedDict

AxisName = Literal["location", "dispersion", "effect"]
Measure = Literal["mean", "sd", "mean_diff", "cohen_d"]


class ScoreItem(TypedDict):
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
    items: list[ScoreItem]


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


class ShapeComparison(TypedDict):
    wasserstein: float  # 0 to 100 of the scale
    total_variation: float  # 0 to 1
    threshold: float  # the distance that 95% of samples of `n` people stay within
    n: int
    mismatch: bool
    against: str  # the human study


class EffectGap(TypedDict):
    """Where people show no effect, so that the rule cannot score one."""

    protocol_id: str
    simulated: float
    human: float
    interval: list[float]  # 95%, of the first less the second
    mismatch: bool


class EffectGaps(TypedDict):
    effect_gaps: NotRequired[list[EffectGap]]


class Context(EffectGaps):
    """What stands beside a score."""

    chance: float | None
    conclusion: str  # what every display says: the best label that the interval supports, if it beats chance
    provisional: bool
    interval: list[float] | None  # 95%, low and high
    human_band: list[float] | None  # the middle 95% of what people would score at this n
    distinguishable: bool | None  # from people, by score or shape; None where that cannot be judged
    comparison: str  # the same, in words


class Assessment(Score, Context):
    shape: dict[str, ShapeComparison]
    mismatch: bool
    findings: list[str]  # the worst failures in plain words


class SuiteAssessment(SuiteScore, Context):
    mismatches: list[str]  # protocol ids


class Assessments(TypedDict):
    protocols: list[Assessment]
    suite: SuiteAssessment
