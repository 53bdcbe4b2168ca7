"""What `silab compare` finds, which is also its JSON."""

from typing import NotRequired, TypedDict

Span = list[float] | None


class Standing(TypedDict):
    name: str  # the run's, with the strategy if it has several
    run: str
    model: str
    strategy: str
    generated: bool
    value: float
    interval: Span
    chance: float
    conclusion: NotRequired[str]  # an audit's
    n: int
    usable: int
    answers: int
    protocols: NotRequired[dict[str, float | None]]  # an audit's scores


class Difference(TypedDict):
    first: str
    second: str
    difference: float | None
    interval: Span
    paired: int  # personas in both
    clear: bool


class RunRanking(TypedDict):
    format: int
    measure: str
    shared: list[str]  # the protocols or items that all were ranked on
    ranking: list[Standing]
    differences: list[Difference]
    settings: dict[str, dict[str, object]]  # each that differs, by run
    warnings: list[str]
