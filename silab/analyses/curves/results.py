"""What is found about amounts. A stored format: add keys, and never rename one."""

from typing import TypedDict

from silab.designs.levels.amounts import Amounts


class CurveEstimate(TypedDict):
    estimate: float | None
    interval: list[float] | None  # 95%, or 90% in a forecast


class OfAmounts(TypedDict):
    id: str  # the measure's
    strategy: str
    sample: str  # subjects, people or forecast
    factor: str  # or a conjoint's attribute
    unit: list[str]  # what stands before and after a number


class AtAmount(TypedDict):
    level: str
    amount: float
    text: str


class Point(AtAmount, CurveEstimate):
    """A measure's mean at one level, averaged equally over the other factors."""


class Curve(OfAmounts):
    share_of: str | None
    is_share: bool
    points: list[Point]  # in rising order
    slope: CurveEstimate  # of the straight line through them, for each unit


class AtPrice(AtAmount):
    demand: CurveEstimate  # the share of all who answer
    revenue: CurveEstimate  # for each of them
    could_be_best: bool
    chance: float | None  # that it is the best; only a forecast has one


class Demand(OfAmounts):
    buys: list[str]
    prices: list[AtPrice]
    best: float | None  # the price with the highest revenue
    best_range: list[float] | None  # the lowest and the highest that could be


class LevelWorth(CurveEstimate):
    attribute: str
    level: str
    base: str


class Worth(OfAmounts):
    """The rise in price that would just offset each level, in place of its attribute's first."""

    method: str
    values: list[LevelWorth]
    why_none: str  # where there are no values


class AmountFigures(TypedDict):
    curves: list[Curve]
    demand: list[Demand]
    worth: list[Worth]
    requests: list[str]  # what the researcher must say to get more


NO_FIGURE = CurveEstimate(estimate=None, interval=None)


def at_amount(amounts: Amounts, level: str) -> AtAmount:
    return {"level": level, "amount": amounts.values[level], "text": amounts.texts[level]}


def of_amounts(name: str, strategy: str, sample: str, factor: str, amounts: Amounts) -> OfAmounts:
    return {
        "id": name,
        "strategy": strategy,
        "sample": sample,
        "factor": factor,
        "unit": [amounts.before, amounts.after],
    }


def scaled(figure: CurveEstimate, times: float) -> CurveEstimate:
    """`times` is not below zero."""
    estimate, interval = figure["estimate"], figure["interval"]
    return {
        "estimate": None if estimate is None else estimate * times,
        "interval": interval and [end * times for end in interval],
    }
