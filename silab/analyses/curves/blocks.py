"""Curves, demand and values in money, as blocks."""

from collections.abc import Iterator, Sequence
from functools import partial

from silab.analyses.curves.results import AmountFigures, Curve, CurveEstimate, Demand, LevelWorth, OfAmounts, Worth
from silab.designs.measures import measure_name
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import NONE, estimate, interval_text, span

SAID_NOT_PAID = "Figures in money rest on what people say, and not on what they pay."


def answer_blocks(found: AmountFigures) -> list[Block]:
    """Demand and values in money, or else the first measure's curve."""
    blocks = [block for demand in found["demand"] for block in _demand(found, demand)]
    blocks += [_worth(found, worth) for worth in found["worth"] if worth["values"]]
    blocks += [_curve(found, curve) for curve in _leading(found)]
    return [*blocks, Notes("", found["requests"], brief=True)] if found["requests"] else blocks


def other_blocks(found: AmountFigures) -> list[Block]:
    leading = _leading(found)
    blocks: list[Block] = [_curve(found, curve) for curve in found["curves"] if curve not in leading]
    key = list(_key(found))
    return [*blocks, Notes("How to read the amounts", key)] if key else blocks


def amount_cautions(found: AmountFigures) -> list[str]:
    lines = [
        f"{title_of(found, worth)}: there are no values in money, since {worth['why_none']}."
        for worth in found["worth"]
        if worth["why_none"]
    ]
    if found["demand"] or any(worth["values"] for worth in found["worth"]):
        lines.append(SAID_NOT_PAID)
    return lines


def _leading(found: AmountFigures) -> list[Curve]:
    curves = [] if found["demand"] else found["curves"]
    return [curve for curve in curves if curve_key(curve) == curve_key(curves[0])]


def curve_key(curve: Curve) -> tuple[str, str | None, str]:
    return curve["id"], curve["share_of"], curve["factor"]


def whose(found: AmountFigures, row: OfAmounts) -> str:
    """Empty where all figures are of one sample."""
    every: Sequence[OfAmounts] = [*found["curves"], *found["demand"], *found["worth"]]
    if len({(other["sample"], other["strategy"]) for other in every}) == 1:
        return ""
    strategies = {other["strategy"] for other in every if other["sample"] == row["sample"]}
    return row["strategy"] if len(strategies) > 1 else row["sample"]


def title_of(found: AmountFigures, row: OfAmounts, share_of: str | None = None) -> str:
    return ", ".join(filter(None, [measure_name(row["id"], share_of), whose(found, row)]))


def level_of(row: OfAmounts) -> str:
    """That of its intervals."""
    return "90%" if row["sample"] == "forecast" else "95%"


def money(row: OfAmounts, amount: float | None) -> str:
    if amount is None:
        return NONE
    before, after = row["unit"]
    digits = format(abs(amount), ",.0f" if abs(amount) >= 1000 else ".2g" if 0 < abs(amount) < 0.1 else ",.2f")
    return f"{'-' if amount < 0 else ''}{before}{digits}{after}"


def _in_money(row: OfAmounts, figure: CurveEstimate) -> list[str]:
    return [money(row, figure["estimate"]), span(figure["interval"], partial(money, row))]


def _plain(figure: CurveEstimate, *, share: bool) -> list[str]:
    return [estimate(figure["estimate"], share=share), interval_text(figure["interval"], share=share)]


def _curve(found: AmountFigures, curve: Curve) -> Table:
    share = curve["is_share"]
    rows = [[point["text"], *_plain(point, share=share)] for point in curve["points"]]
    title = f"{title_of(found, curve, curve['share_of'])}: the curve over {curve['factor']}"
    return Table(title, [curve["factor"], "share" if share else "mean", level_of(curve)], rows)


def _demand(found: AmountFigures, demand: Demand) -> Iterator[Block]:
    rows = []
    for price in demand["prices"]:
        is_possible = demand["best_range"] and price["could_be_best"]
        mark = "highest" if price["amount"] == demand["best"] else "could be" if is_possible else ""
        rows.append([price["text"], *_plain(price["demand"], share=True), *_in_money(demand, price["revenue"]), mark])
    level = level_of(demand)
    title = f"{title_of(found, demand)}: stated demand ({' or '.join(demand['buys'])})"
    yield Table(title, [demand["factor"], "would buy", level, "revenue a person", level, "best"], rows)
    yield Notes("", [best_price(demand)])


def best_price(demand: Demand) -> str:
    if demand["best"] is None or not demand["best_range"]:
        return "No price can be called the best: either some have no answers, or nobody would buy."
    texts = {price["amount"]: price["text"] for price in demand["prices"]}
    (lowest, *_, highest), (low, high) = texts, demand["best_range"]
    sentence = f"Revenue is highest at {texts[demand['best']]}"
    if low == high:
        sentence += ", and clearly lower at the others."
    else:
        sentence += f", and the best of these prices could be any from {texts[low]} to {texts[high]}."
    if demand["best"] == highest:
        sentence += " A higher price than any tried may earn more."
    elif demand["best"] == lowest:
        sentence += " A lower price than any tried may earn more."
    return sentence


def worth_name(value: LevelWorth) -> str:
    return f"{value['attribute']} ({value['level']} - {value['base']})"


def _worth(found: AmountFigures, worth: Worth) -> Table:
    rows = [[worth_name(value), *_in_money(worth, value)] for value in worth["values"]]
    title = f"{title_of(found, worth)}: what each level is worth in {worth['factor']}"
    return Table(title, ["contrast", "worth", level_of(worth)], rows)


def _key(found: AmountFigures) -> Iterator[str]:
    if found["curves"]:
        yield (
            "A trend is the change from the lowest amount to the highest, along the straight line that fits the curve"
            " best. A curve averages equally over any other factors."
        )
    if found["demand"]:
        yield (
            "Demand is a share of all who answer, so an answer off the scale counts as not buying. Revenue is demand"
            " times the price, before any costs."
        )
    if any(worth["values"] for worth in found["worth"]):
        yield "A level's worth is the rise in price that would just offset it, if each unit of price counts alike."
