"""A forecast's curves, and its demand and revenue at each price."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from silab.analyses.curves.demand import demand_of, priced, requests_about_prices
from silab.analyses.curves.results import AmountFigures, Curve, CurveEstimate, Demand, at_amount, of_amounts, scaled
from silab.analyses.effects.effect import TREND, Effect
from silab.analyses.effects.estimands import Estimand
from silab.analyses.effects.trends import Ordered, ordered_factors
from silab.analyses.forecast.errors import Errors
from silab.analyses.forecast.expected import ByQuestion
from silab.analyses.forecast.figures import doubt_about, level_forecast, mean_forecast, stated_cells
from silab.analyses.forecast.placing import PlacedCell, Placing
from silab.designs.levels.ordered import buying
from silab.designs.model import Design
from silab.questions.forms import number_text
from silab.stats.amounts.curves import chances_of_best, demand_errors, shortest_run
from silab.stats.forecasts.calibration import LEVEL
from silab.stats.forecasts.doubt import doubt_as_angle, typical_share
from silab.stats.paired import Floats

FORECAST = "forecast"
MOST_LEVERAGE = 2  # how many times as far as a scale's mean the share above a point is taken to move


def amount_forecasts(
    design: Design, placing: Placing, expected: ByQuestion, errors: Errors, effects: Sequence[Effect]
) -> AmountFigures:
    found = AmountFigures(curves=[], demand=[], worth=[], requests=requests_about_prices(design, placing.estimands))
    trends = [effect for effect in effects if effect["kind"] == TREND and effect["interval"]]
    for estimand in placing.estimands:
        found["curves"] += _curves(design, placing, estimand, expected, errors, trends)
    buys = buying(design)
    for estimand, price in priced(design, placing.estimands):
        if (name := estimand.variable.id) in buys and all(stated_cells(placing, estimand, expected)):
            if demand := _demand(placing, estimand, price, buys[name], expected, errors):
                found["demand"].append(demand)
            else:
                found["requests"].append(f"To forecast demand, give {name} the same answers and values at each price.")
    return found


def _curves(
    design: Design, placing: Placing, estimand: Estimand, expected: ByQuestion, errors: Errors, trends: Sequence[Effect]
) -> Iterator[Curve]:
    variable = estimand.variable
    own = (trend for trend in trends if (trend["id"], trend["share_of"]) == (variable.id, variable.share_of))
    trend_of = {name: trend for trend in own for name in trend["levels"]}
    for factor in ordered_factors(design, variable.cells, estimand.contrasts):
        if factor.name not in trend_of or (means := _means(placing, estimand, factor, expected)) is None:
            continue
        doubt, amounts, trend = doubt_about(placing, estimand, expected), factor.amounts, trend_of[factor.name]
        figures = [
            level_forecast(mean, (0, 1), errors.share_sd([mean], doubt))
            if variable.is_share
            else mean_forecast(mean, variable.span, doubt, errors)
            for mean in means.tolist()
        ]
        lowest, *_, highest = amounts.values.values()
        yield {
            **of_amounts(variable.id, FORECAST, FORECAST, factor.name, amounts),
            "share_of": variable.share_of,
            "is_share": variable.is_share,
            "points": [
                {**at_amount(amounts, level), **own} for level, own in zip(amounts.values, figures, strict=True)
            ],
            "slope": scaled(
                CurveEstimate(estimate=trend["estimate"], interval=trend["interval"]), 1 / (highest - lowest)
            ),
        }


def _means(placing: Placing, estimand: Estimand, factor: Ordered, expected: ByQuestion) -> Floats | None:
    cells = stated_cells(placing, estimand, expected)
    return factor.means @ [cell.mean for cell in cells if cell] if all(cells) else None


def _demand(
    placing: Placing, estimand: Estimand, price: Ordered, buys: Sequence[str], expected: ByQuestion, errors: Errors
) -> Demand | None:
    variable, doubt = estimand.variable, doubt_about(placing, estimand, expected)
    in_cells = [_bought(placing.placed(estimand, cell), buys, expected) for cell in variable.cells]
    means, difference = _means(placing, estimand, price, expected), errors.effect(0, 1, doubt)
    if None in in_cells or means is None or difference is None:
        return None
    shares = np.clip(price.means @ np.array(in_cells), 0, 1)
    # The doubts are about a scale's mean. The forecast's own curve shows how much further its share of buyers moves.
    moved = np.ptp(means) / np.ptp(variable.span) if variable.span and not variable.is_share else 0
    leverage = float(np.clip(np.ptp(shares) / moved, 1, MOST_LEVERAGE)) if moved else 1
    level_sd = leverage * (errors.share_sd(shares.tolist(), doubt) or 0)
    difference_sd = leverage * doubt_as_angle(difference.sd, typical_share(shares.tolist()))
    covariance = demand_errors(len(shares), level_sd, difference_sd)
    amounts = list(price.amounts.values.values())
    chances = chances_of_best(amounts, shares.tolist(), covariance)
    run = shortest_run(chances, int((shares * amounts).argmax()), LEVEL)
    figures = [
        level_forecast(share, (0, 1), math.sqrt(variance))
        for share, variance in zip(shares.tolist(), covariance.diagonal(), strict=True)
    ]
    named = of_amounts(variable.id, FORECAST, FORECAST, price.name, price.amounts)
    demand = demand_of(named, buys, price, figures, [place in run for place in range(len(shares))])
    for at_price, chance in zip(demand["prices"], chances.tolist(), strict=True):
        at_price["chance"] = chance
    return demand


def _bought(placed: PlacedCell, buys: Sequence[str], expected: ByQuestion) -> float | None:
    """None where the stated distribution does not keep those answers apart from the others."""
    (key, item), *others = placed.items
    choices = item.question.choices
    values = {value for label, value in choices.items() if label in buys}
    if others or {label for label, value in choices.items() if value in values} != set(buys):
        return None
    return sum(expected[key].cells[placed.cell].get(number_text(value), 0) for value in values)
