"""What is known of a question's labels. A stored format: add keys, and never rename one."""

from typing import NotRequired, TypedDict

from silab.analyses.effects.effect import Bounded
from silab.stats.agreement import Kappa


class CodeAgreement(Kappa):
    code: str | None  # None for the choice among exclusive codes
    by_user: int | None  # answers that each gave the code
    by_model: int | None


class CodeShare(TypedDict):
    code: str
    strategy: str
    simulated: Bounded
    people: Bounded


class PeopleLabels(TypedDict):
    """Its JSON also has their `effects`."""

    file: str
    n: int
    unusable: int
    shares: list[CodeShare]


class Labelled(TypedDict):
    id: str  # of the measure
    question: str
    source: str  # "model-labelled"
    model: str
    drafted: bool
    exclusive: bool
    codes: dict[str, str]
    texts: int  # distinct ones
    counts: dict[str, int]  # of those, by code
    unusable: int
    uncoded: int  # answers that came after the coding
    agreement: list[CodeAgreement]
    human: NotRequired[PeopleLabels]


class LabelFigures(TypedDict):
    questions: list[Labelled]
