"""Curves and demand, from the answers of subjects or of people."""

from collections.abc import Iterator, Sequence

import numpy as np

from silab.analyses.curves.demand import bought, demand_of, priced
from silab.analyses.curves.results import AmountFigures, Curve, CurveEstimate, Demand, at_amount, of_amounts, scaled
from silab.analyses.curves.worth import worth_in
from silab.analyses.effects.amces import Attributes
from silab.analyses.effects.contrasts import Between, OverStimuli
from silab.analyses.effects.effect import TREND
from silab.analyses.effects.estimands import Estimand
from silab.analyses.effects.measurements import Measurements
from silab.analyses.effects.trends import Ordered, ordered_factors
from silab.designs.levels.ordered import FEWEST_ON_A_CURVE, buying
from silab.evidence.observations import PEOPLE, Observations
from silab.stats.paired import ALPHA


def add_observed(
    found: AmountFigures,
    sample: Observations,
    estimands: Sequence[Estimand],
    attributes: Attributes | None,
    strategy: str = PEOPLE,
    whose: str = PEOPLE,
) -> None:
    found["curves"] += _curves(sample, estimands, strategy, whose)
    found["demand"] += _demand(sample, estimands, strategy, whose)
    if attributes:
        found["worth"] += worth_in(sample, attributes, strategy, whose)


def _curves(sample: Observations, estimands: Sequence[Estimand], strategy: str, whose: str) -> Iterator[Curve]:
    for estimand in estimands:
        variable = estimand.variable
        for factor in ordered_factors(sample.design, variable.cells, estimand.contrasts):
            if len(factor.means) < FEWEST_ON_A_CURVE or (measured := Measurements(sample, variable)).is_empty:
                continue
            amounts, trend = factor.amounts, factor.trend.estimate(measured)
            means = zip(amounts.values, _means(measured, factor), strict=True)
            lowest, *_, highest = amounts.values.values()
            yield {
                **of_amounts(variable.id, strategy, whose, factor.name, amounts),
                "share_of": variable.share_of,
                "is_share": variable.is_share,
                "points": [{**at_amount(amounts, level), **mean} for level, mean in means],
                "slope": scaled({"estimate": trend["estimate"], "interval": trend["interval"]}, 1 / (highest - lowest)),
            }


def _means(measured: Measurements, factor: Ordered) -> Iterator[CurveEstimate]:
    estimator = OverStimuli if factor.estimator is OverStimuli else Between
    for coefficients in factor.means:
        is_one_cell = estimator is Between and np.count_nonzero(coefficients) == 1
        mean = (
            measured.mean(int(coefficients.argmax()))
            if is_one_cell
            else estimator(TREND, {}, coefficients).estimate(measured)
        )
        yield {"estimate": mean["estimate"], "interval": mean["interval"]}


def _demand(sample: Observations, estimands: Sequence[Estimand], strategy: str, whose: str) -> Iterator[Demand]:
    buys = buying(sample.design)
    for estimand, price in priced(sample.design, estimands):
        variable = estimand.variable
        if variable.id not in buys or (measured := Measurements(sample, bought(variable, buys[variable.id]))).is_empty:
            continue
        shares = list(_means(measured, price))
        could_be_best = [not _is_beaten(measured, price, shares, place) for place in range(len(shares))]
        named = of_amounts(variable.id, strategy, whose, price.name, price.amounts)
        yield demand_of(named, buys[variable.id], price, shares, could_be_best)


def _is_beaten(measured: Measurements, price: Ordered, shares: Sequence[CurveEstimate], place: int) -> bool:
    """Whether another price earns clearly more: Gupta's subset selection, by one-sided Bonferroni tests."""
    amounts = np.array(list(price.amounts.values.values()))
    revenues = amounts * [share["estimate"] or 0 for share in shares]
    for rival in np.flatnonzero(revenues > revenues[place]):
        weights = np.zeros(len(amounts))
        weights[rival], weights[place] = amounts[rival], -amounts[place]
        lead = price.contrast(TREND, weights).estimate(measured, alpha=2 * ALPHA / (len(amounts) - 1))
        if lead["interval"] and lead["interval"][0] > 0:
            return True
    return False
