"""What the levels of a conjoint's attributes are worth in money."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from silab.analyses.curves.results import NO_FIGURE, CurveEstimate, LevelWorth, OfAmounts, Worth, of_amounts
from silab.analyses.effects.amces import Attributes, JudgedProfiles
from silab.designs.levels.amounts import Amounts
from silab.designs.levels.ordered import prices_among, unread_prices_among
from silab.designs.model import Design
from silab.evidence.observations import Observations
from silab.stats.amounts.money import Ratio, choice_fit, linear_fit

NOT_CLEAR = "the effect of {price} is not clear of zero"
RISES = "profiles do better at a higher {price}"


def price_of(design: Design, attributes: Mapping[str, Sequence[str]]) -> tuple[str, Amounts] | None:
    """The one attribute that is a price."""
    prices = prices_among(design, attributes)
    return next(iter(prices.items())) if len(prices) == 1 else None


def requests_about_attributes(design: Design, attributes: Mapping[str, Sequence[str]]) -> list[str]:
    prices = list(prices_among(design, attributes))
    if len(prices) < 2:
        return unread_prices_among(design, attributes)
    return [f"For values in money, say which of {', '.join(prices)} to count in: `analysis: {{price: {prices[0]}}}`."]


def worth_of(
    named: OfAmounts,
    method: str,
    attributes: Mapping[str, Sequence[str]],
    slope: CurveEstimate,
    ratio_of: Callable[[str, str], Ratio | None],
) -> Worth:
    """`slope` is the price's effect, and `ratio_of` gives an attribute's level over the cost of one unit."""
    low, high = slope["interval"] or (0, 0)
    if high >= 0:
        why_none = RISES if low > 0 else NOT_CLEAR
        return {**named, "method": method, "values": [], "why_none": why_none.format(price=named["factor"])}
    values: list[LevelWorth] = []
    for attribute, (base, *levels) in attributes.items():
        for level in levels if attribute != named["factor"] else ():
            ratio = ratio_of(attribute, level)
            figure = CurveEstimate(estimate=ratio.estimate, interval=ratio.interval) if ratio else NO_FIGURE
            values.append({"attribute": attribute, "level": level, "base": base, **figure})
    return {**named, "method": method, "values": values, "why_none": ""}


def worth_in(sample: Observations, attributes: Attributes, strategy: str, whose: str) -> Iterator[Worth]:
    conjoint, price = sample.design.conjoint, price_of(sample.design, attributes.levels)
    for outcome, task in conjoint.outcomes.items() if conjoint and price and sample.judged else ():
        assert price
        profiles = JudgedProfiles(sample, outcome, attributes)
        if profiles.usable.any():
            named = of_amounts(outcome, strategy, whose, *price)
            yield _fitted(named, profiles, attributes, price[1], len(task.profiles) if task.chosen else 0)


def _fitted(named: OfAmounts, judged: JudgedProfiles, attributes: Attributes, price: Amounts, offered: int) -> Worth:
    """Price enters as a straight line. `offered` is the number of profiles in a choice, or 0 for a rating."""
    profiles, rows = judged.every.where(judged.usable), judged.rows[judged.usable]
    columns: dict[tuple[str, str], np.ndarray] = {}
    for codes, (attribute, levels) in zip(profiles.levels.T, attributes.levels.items(), strict=True):
        is_price = attribute == named["factor"]
        if is_price:
            amounts = np.array([price.values.get(level, 0) for level in levels])[codes]
        for place, level in enumerate(levels):
            if level not in price.values if is_price else place:
                columns[attribute, level] = codes == place
    terms = np.column_stack([*columns.values(), amounts]).astype(np.float64)
    tasks = rows.groupby(["subject", "task"]).ngroup().to_numpy()
    fit = choice_fit(terms, profiles.values, tasks, profiles.clusters, offered) if offered else None
    method = "conditional logit" if fit else "least squares"
    fitted = fit or linear_fit(terms, profiles.values, profiles.clusters)
    places = {key: place for place, key in enumerate(columns)}

    def ratio_of(attribute: str, level: str) -> Ratio | None:
        return fitted.in_money(places[attribute, level], price=len(columns))

    slope = CurveEstimate(estimate=None, interval=fitted.interval(len(columns)))
    return worth_of(named, method, attributes.levels, slope, ratio_of)
