"""What the analysis finds, which is also its JSON."""

from typing import Literal, NotRequired, TypedDict

from silab.stats.paired import PairedTest, Trend

Measure = Literal["exact_match", "within_one", "mean_error"]


class WithBaselines(TypedDict):
    """The model's figure, and each baseline's on the same answers."""

    mean: float | None
    interval: list[float] | None
    chance: NotRequired[float | None]
    commonest: NotRequired[float | None]
    party: NotRequired[float | None]


class ToolUsage(TypedDict):
    """Counts of skills and modules, then means for one answer."""

    skills: dict[str, int]
    modules: dict[str, int]
    modules_fetched: float | None
    skipped_skill: float | None
    skipped_modules: float | None
    input_tokens: float | None
    output_tokens: float | None
    cost: float | None


class Agreement(TypedDict):
    personas: int
    answers: int
    usable: int
    exact_match: WithBaselines
    within_one: WithBaselines
    mean_error: WithBaselines


class DistributionFit(TypedDict):
    distance: float | None
    chance_distance: float | None
    strangers_distance: float | None
    party_gap: float | None
    real_party_gap: float | None
    spread_ratio: float | None
    party_gap_ratio: float | None


class SubsetFigures(Agreement, DistributionFit):
    """Of some of an arm's personas or items."""


class DomainFigures(SubsetFigures):
    use: ToolUsage


class PersonaFigures(Agreement):
    use: ToolUsage


class CorrectedTest(PairedTest):
    holm_p: float | None
    holm_wilcoxon_p: float | None
    verdict: Literal["better", "worse", "unclear", "untestable"]


class ComparedArms(TypedDict):
    phase: int | None
    strategy: str
    against: str
    measure: Measure
    domain: str | None


class ArmComparison(ComparedArms, CorrectedTest):
    pass


class ArmFigures(SubsetFigures):
    phase: int | None
    strategy: str
    statuses: dict[str, int]
    match_if_unusable_is_wrong: float | None
    match_of_likeliest: float | None
    against: dict[str, CorrectedTest]  # by baseline
    use: ToolUsage
    by_domain: dict[str, DomainFigures]
    by_item: dict[str, SubsetFigures]
    by_persona: NotRequired[dict[str, PersonaFigures]]  # not in what is shared
    by_group: NotRequired[dict[str, SubsetFigures]]


class RetrievalFigures(TypedDict):
    phases: list[int]
    overall: CorrectedTest
    trend: Trend


class Accuracies(TypedDict):
    format: int
    pack: str
    generated: bool
    respondents: int
    party_trait: str | None
    parties: list[str]
    stand_ins: dict[str, str]
    by: str | None
    arms: list[ArmFigures]
    comparisons: list[ArmComparison]
    domain_comparisons: list[ArmComparison]
    retrieval: RetrievalFigures | None
    warnings: NotRequired[list[str]]  # not in what an earlier release stored
