"""What the analysis of a conjoint gives, besides its effects. A stored format: add keys, and never rename one."""

from typing import TypedDict

from silab.analyses.effects.effect import OfStrategy
from silab.stats.cells import Inference


class MarginalMean(OfStrategy, Inference):
    attribute: str
    level: str
    profiles: int


class ConjointOutcome(OfStrategy):
    choice: bool  # or else a rating
    range: list[float] | None
    subjects: int
    clusters: int
    profiles: int  # with a usable answer
    unusable: int  # answers, with those off the scale
    mean: float | None
    explained: float  # the variance that the attributes explain


class GroupFigures(TypedDict):
    """Everyone's, or one group's. Its JSON also has their AMCEs, as `effects`."""

    outcomes: list[ConjointOutcome]
    marginal_means: list[MarginalMean]


class SampleFigures(GroupFigures):
    """The subjects', or people's. Its JSON also has the `differences` between the groups' marginal means."""

    groups: dict[str, GroupFigures]
    warnings: list[str]


class AmceAgreement(OfStrategy):
    """Between the pilot's AMCEs and people's."""

    effects: int
    r: float | None
    rmse: float
    rmse_no_effect: float


class PeoplesFigures(SampleFigures):
    file: str
    agreement: list[AmceAgreement]


class ConjointFigures(SampleFigures):
    sample: str  # subjects or people
    attributes: dict[str, list[str]]
    forbidden: list[dict[str, list[str]]]
    restricted: bool  # some AMCE rests only on the combinations that both of its levels can have
    tasks: int
    by: str | None
    human: PeoplesFigures | None
