"""What a comparison of pilots or forecasts gives. A stored format: add keys, and never rename one."""

from enum import StrEnum
from typing import TypedDict

from silab.analyses.effects.effect import Contrasted


class Pattern(StrEnum):
    """In the order in which they are shown."""

    REVERSES = "reverses"
    SIGN_CHANGES = "sign changes"
    SAME_SIGN = "same sign"
    HOLDS = "holds"
    UNCLEAR = "no clear effect"
    TOO_FEW = "not compared"


class ComparedRun(TypedDict):
    """A run, or one of its strategies."""

    name: str
    run: str
    model: str
    kind: str  # pilot or forecast
    wording: int  # from 1; pilots of the same file share one
    strategy: str
    subjects: int


class InPilot(TypedDict):
    pilot: str
    estimate: float | None
    interval: list[float] | None


class EffectAcross(Contrasted):
    id: str
    share_of: str | None
    is_share: bool
    part: str  # its estimator
    pilots: list[InPilot]
    pattern: str
    positive: list[str]  # pilots, by the sign of their estimate
    negative: list[str]


class Across(TypedDict):
    format: int
    title: str
    pilots: list[ComparedRun]
    across: list[EffectAcross]
    settings: dict[str, dict[str, object]]  # those that differ, by run
    warnings: list[str]
