"""The plots of curves, demand and values in money, and their method in a paper's words."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import TypeVar

from silab.analyses.curves.blocks import best_price, curve_key, level_of, money, title_of, whose, worth_name
from silab.analyses.curves.results import AmountFigures, AtAmount, Curve, Demand, OfAmounts, Worth
from silab.analyses.curves.results import CurveEstimate as Estimated
from silab.analyses.effects.showing.plot import MOST_FIGURES, percent
from silab.designs.measures import measure_name
from silab.display import charts
from silab.display.charts import Entry, Mark, Series
from silab.display.drawing import CHANCE, PEOPLE, SIMULATED, Figure
from silab.display.views import Gallery, View

Row = TypeVar("Row", bound=OfAmounts)


def amounts_view(found: AmountFigures, setting: str) -> View:
    """`setting` says where the numbers came from."""
    figures: list[Figure] = []
    for number, demands in enumerate(_together(found["demand"], lambda demand: (demand["id"], demand["factor"]))):
        figures += [figure.about(demands[0]["id"]) for figure in _demand(found, number, demands, setting)]
    for number, curves in enumerate(_together(found["curves"], curve_key)):
        figures.append(_curve(found, number, curves, setting).about(curves[0]["id"]))
    for number, worth in enumerate(found["worth"]):
        if worth["values"]:
            figures.append(_worth(found, number, worth, setting).about(worth["id"]))
    caption = best_price(found["demand"][0]) if found["demand"] else ""
    title = "Prices" if found["demand"] or found["worth"] else "Curves"
    galleries = [Gallery(title, caption, figures[:MOST_FIGURES])] if figures else []
    return View(galleries=galleries, methods=" ".join(_methods(found)))


def _together(rows: Iterable[Row], key: Callable[[Row], Hashable]) -> list[list[Row]]:
    """The samples of one measure."""
    grouped: dict[Hashable, list[Row]] = {}
    for row in rows:
        grouped.setdefault(key(row), []).append(row)
    return list(grouped.values())


def _series(found: AmountFigures, rows: Sequence[OfAmounts]) -> Iterator[Series]:
    colours = cycle((SIMULATED, CHANCE, "#b2352d"))
    for row in rows:
        is_beside = row["sample"] == "people" and len(rows) > 1
        yield Series(whose(found, row), PEOPLE, "D") if is_beside else Series(whose(found, row), next(colours))


def _source(rows: Sequence[OfAmounts], setting: str) -> str:
    levels = dict.fromkeys(map(level_of, rows))
    return f"{' and '.join(levels)} intervals. {setting}"


def _marks(figures: Iterable[Estimated], series: Series) -> list[Mark]:
    return [Mark(figure["estimate"], figure["interval"], series) for figure in figures]


def _across(points: Sequence[AtAmount]) -> dict[float, str]:
    return {point["amount"]: point["text"] for point in points}


def _curve(found: AmountFigures, number: int, curves: Sequence[Curve], setting: str) -> Figure:
    first = curves[0]
    lines = [_marks(curve["points"], series) for curve, series in zip(curves, _series(found, curves), strict=True)]
    title = f"{measure_name(first['id'], first['share_of'])} by {first['factor']}"
    heading = title, _source(curves, setting)
    tick = percent if first["is_share"] else charts.tick_text
    return charts.curve(f"curve-{number}", heading, _across(first["points"]), lines, tick=tick)


def _demand(found: AmountFigures, number: int, demands: Sequence[Demand], setting: str) -> Iterator[Figure]:
    first, drawn = demands[0], list(zip(demands, _series(found, demands), strict=True))
    across, source = _across(first["prices"]), _source(demands, setting)
    lines = [_marks((price["demand"] for price in demand["prices"]), series) for demand, series in drawn]
    heading = f"{first['id']}: stated demand", source
    yield charts.curve(f"demand-{number}", heading, across, lines, tick=percent, zero=True)
    lines = [_marks((price["revenue"] for price in demand["prices"]), series) for demand, series in drawn]
    heading = f"{first['id']}: stated revenue a person", f"Shaded prices could be the best. {source}"
    yield charts.curve(
        f"revenue-{number}",
        heading,
        across,
        lines,
        tick=partial(_money_tick, first),
        zero=True,
        shaded=first["best_range"],
    )


def _worth(found: AmountFigures, number: int, worth: Worth, setting: str) -> Figure:
    rows = [
        Entry(worth_name(value), money(worth, value["estimate"]), [mark])
        for value, mark in zip(worth["values"], _marks(worth["values"], Series()), strict=True)
    ]
    title = f"{title_of(found, worth)}: what each level is worth in {worth['factor']}"
    heading = title, _source([worth], setting)
    return charts.forest(
        f"worth-{number}", heading, rows, columns=["worth"], zero=True, tick=partial(_money_tick, worth)
    )


def _money_tick(row: OfAmounts, amount: float) -> str:
    before, after = row["unit"]
    return f"{'-' if amount < 0 else ''}{before}{charts.tick_text(abs(amount))}{after}"


def _methods(found: AmountFigures) -> Iterator[str]:
    if found["curves"]:
        yield "Trends are least-squares lines through the means at each amount, given as the change over its range."
    if any(demand["sample"] != "forecast" for demand in found["demand"]):
        yield (
            "A price was ruled out as the best where another had higher stated revenue, in one-sided tests at 5% with"
            " Bonferroni's correction."
        )
    if any(demand["sample"] == "forecast" for demand in found["demand"]):
        yield "The forecast's best prices are the shortest run of prices with a 90% chance of holding the best."
    for method in dict.fromkeys(worth["method"] for worth in found["worth"] if worth["values"]):
        yield f"Values in money are ratios to a linear effect of price, from {method}, with Fieller's intervals."
