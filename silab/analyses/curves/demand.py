"""What demand is made of, whoever answers: the measure that counts buying, and the prices that could be the best."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from silab.analyses.curves.results import AtPrice, CurveEstimate, Demand, OfAmounts, at_amount, scaled
from silab.analyses.effects.estimands import Estimand
from silab.analyses.effects.trends import Ordered, ordered_factors
from silab.analyses.effects.variable import Variable
from silab.designs.levels.amounts import says_buying
from silab.designs.levels.ordered import buying, is_price, unread_prices
from silab.designs.model import Design


def priced(design: Design, estimands: Sequence[Estimand]) -> Iterator[tuple[Estimand, Ordered]]:
    """Each measure that is compared by a price, once."""
    seen = set()
    for estimand in estimands:
        variable = estimand.variable
        for factor in ordered_factors(design, variable.cells, estimand.contrasts):
            is_new = (variable.id, factor.name) not in seen
            if is_new and is_price(design, factor.name, factor.amounts) and min(factor.amounts.values.values()) >= 0:
                seen.add((variable.id, factor.name))
                yield estimand, factor


def bought(variable: Variable, buys: Sequence[str]) -> Variable:
    """The share of all who answer. Someone who does not know has not bought."""
    items = [
        item._replace(
            question=item.question.model_copy(update={"off_scale": ()}), worth=dict.fromkeys(buys, 1.0), reverse=False
        )
        for item in variable.items
    ]
    return replace(variable, items=items, is_share=True, share_of=" or ".join(buys), span=(0, 1))


def demand_of(
    named: OfAmounts,
    buys: Sequence[str],
    price: Ordered,
    shares: Sequence[CurveEstimate],
    could_be_best: Sequence[bool],
) -> Demand:
    """A price between two that could be the best counts as one too. With a share lacking, there is no best."""
    amounts = price.amounts
    is_whole = all(share["estimate"] is not None for share in shares)
    possible = [amount for amount, could in zip(amounts.values.values(), could_be_best, strict=True) if could]
    ends = [min(possible), max(possible)] if is_whole and possible else None
    prices: list[AtPrice] = [
        {
            **at_amount(amounts, level),
            "demand": share,
            "revenue": scaled(share, amount),
            "could_be_best": not ends or ends[0] <= amount <= ends[1],
            "chance": None,
        }
        for (level, amount), share in zip(amounts.values.items(), shares, strict=True)
    ]
    best = max(prices, key=lambda at: at["revenue"]["estimate"] or 0)
    has_best = ends and best["revenue"]["estimate"]
    return {
        **named,
        "buys": list(buys),
        "prices": prices,
        "best": best["amount"] if has_best else None,
        "best_range": ends if has_best else None,
    }


def requests_about_prices(design: Design, estimands: Sequence[Estimand]) -> list[str]:
    buys, prices = buying(design), list(priced(design, estimands))
    if not prices and (unread := unread_prices(design)):
        return unread
    with_price = {estimand.variable.id for estimand, _ in prices}
    if lacking := [name for name in buys if name not in with_price]:
        return [
            f"There is no demand for {', '.join(lacking)}, as none of its factors is known to be a price. Name that"
            " factor, as in `analysis: {price: FACTOR}`. Its levels must differ by one amount alone."
        ]
    for estimand, price in () if buys else prices:
        variable, question = estimand.variable, estimand.variable.items[0].question
        is_about_buying = design.declared.analysis.price or says_buying(variable.id, question.text, *question.choices)
        if is_about_buying and question.choices and not (variable.composite or question.several):
            return [
                f"For demand and revenue at each {price.name}, name the answers that count as buying:"
                f" `analysis: {{buys: {{{variable.id}: [ANSWER, ...]}}}}`."
                f" Its answers are {', '.join(question.choices)}."
            ]
    return []
