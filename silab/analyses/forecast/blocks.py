"""A forecast as blocks."""

from collections.abc import Iterator, Sequence

from silab.analyses.answer.fitting import asides_last
from silab.analyses.captions import cells_in_json, last_words
from silab.analyses.curves.blocks import other_blocks
from silab.analyses.curves.results import CurveEstimate
from silab.analyses.effects.effect import LevelRanking
from silab.analyses.effects.showing.table import MOST_CELLS_SHOWN
from silab.analyses.forecast.marginal_means import marginal_tables
from silab.analyses.forecast.results import (
    AgainstPeople,
    CellCheck,
    CellForecast,
    ForecastFigures,
    QuestionForecast,
    has_figures,
)
from silab.designs.measures import cell_name, measure_name
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import compact, estimate, figure, interval_text

MOST_SHARE_COLUMNS = 11
PERCENTILES = (10, 50, 90)
BESIDE_COLUMNS = ("people", "n", "forecast")


def forecast_blocks(found: ForecastFigures) -> list[Block]:
    if not has_figures(found):
        return []
    blocks: list[Block] = []
    if human := found.get("human"):
        blocks += [cells_beside_people(human), Notes("", list(levels_beside_people(human)))]
    blocks += [block for ranking in found.get("ranking", ()) for block in ranking_blocks(ranking)]
    blocks += marginal_tables(found)
    blocks += other_blocks(found["amounts"]) if "amounts" in found else []
    blocks += [block for question in shown_questions(found) for block in _question(question)]
    return [*blocks, Notes("How to read this", list(_key(found)))]


def shown_questions(found: ForecastFigures) -> list[QuestionForecast]:
    return asides_last(found["questions"], found.get("asides", ()))


def ranking_blocks(ranking: LevelRanking) -> list[Block]:
    share, among = ranking["share_of"] is not None, ranking["among"]
    best = f"the {ranking['best']}" if among == 1 else f"among the {among} {ranking['best']}"
    rows = [
        [
            arm["level"],
            estimate(arm["estimate"], share=share, signed=True),
            interval_text(arm["interval"], share=share),
            f"{arm['chance']:.0%}",
        ]
        for arm in ranking["arms"]
    ]
    title = f"{measure_name(ranking['id'], ranking['share_of'])}: each against {ranking['control']}"
    return [
        Table(title, [ranking["factor"], "effect", "90%", f"chance to be {best}"], rows),
        Notes("", [ranking_advice(ranking)]),
    ]


def ranking_advice(ranking: LevelRanking) -> str:
    if not ranking["short_list"]:
        return "The forecast cannot tell these apart. Only people can rank them."
    fielded = f"Field {', '.join(ranking['short_list'])} beside {ranking['control']}"
    people = f", with {ranking['people_needed']:,} people in all" if ranking["people_needed"] else ""
    return f"{fielded}{people}. The chance is 80% or more that this takes in the {ranking['best']} arm."


def _question(question: QuestionForecast) -> Iterator[Block]:
    text = last_words(question["text"])
    named = [(cell_name(cell["levels"]), cell) for cell in question["cells"]]
    yield from _cells(f"{question['id']}: {text}", named, amounts=question["amounts"])
    named = [
        (", ".join([group, *cell["levels"].values()]), cell)
        for group, cells in question["groups"].items()
        for cell in cells
    ]
    yield from _cells(f"{question['id']}, by group", named, amounts=question["amounts"])


def _cells(title: str, named: Sequence[tuple[str, CellForecast]], *, amounts: bool) -> Iterator[Block]:
    named = [(name, cell) for name, cell in named if cell["replies"]]
    if len(named) > MOST_CELLS_SHOWN:
        yield cells_in_json(title, len(named))
        return
    labels = [] if amounts else list(dict.fromkeys(label for _, cell in named for label in cell["shares"]))
    if any(cell["mean"] for _, cell in named):
        spread = labels if len(labels) <= MOST_SHARE_COLUMNS else []
        if amounts:
            spread = [f"{percentile}th percentile" for percentile in PERCENTILES]
        rows = []
        for name, cell in named:
            mean = cell["mean"] or CurveEstimate(estimate=None, interval=None)
            shares = (figure(cell["shares"][label]["estimate"], ".0%") for label in spread)
            row = [name, estimate(mean["estimate"]), interval_text(mean["interval"]), estimate(cell["sd"])]
            rows.append([*row, *(_percentiles(cell) if amounts else shares)])
        yield Table(title, ["cell", "mean", "90%", "sd", *spread], rows)
    elif named:
        rows = [
            [name, label, estimate(share["estimate"], share=True), interval_text(share["interval"], share=True)]
            for name, cell in named
            for label, share in cell["shares"].items()
        ]
        yield Table(title, ["cell", "answer", "share", "90%"], rows)


def _percentiles(cell: CellForecast) -> Iterator[str]:
    for percentile in PERCENTILES:
        below = 0.0
        for amount, share in cell["shares"].items():
            if (below := below + (share["estimate"] or 0)) >= percentile / 100 - 1e-9:
                yield compact(float(amount))
                break


def levels_beside_people(human: AgainstPeople) -> Iterator[str]:
    if human["rmse_levels"] is not None:
        yield f"It missed their cells' means and shares by {human['rmse_levels']:.1f} points in 100."
    if human["distance"] is not None:
        yield f"In a typical cell, {human['distance']:.0%} of the answers would have to move for the two to agree."


def cells_beside_people(human: AgainstPeople) -> Table:
    rows = [
        [
            measure_name(cell["id"], cell["share_of"]),
            cell_name(cell["levels"]),
            *figures_beside(cell),
        ]
        for cell in human["cells"]
    ]
    return Table("Cells", ["measure", "cell", *BESIDE_COLUMNS], rows)


def figures_beside(cell: CellCheck) -> list[str]:
    share = cell["share_of"] is not None
    return [estimate(cell["people"], share=share), f"{cell['n']:,}", estimate(cell["forecast"], share=share)]


def _key(found: ForecastFigures) -> Iterator[str]:
    calibrated = found["calibration"]["slope"] is not None
    if calibrated:
        yield "An interval is for what a very large study of people would find. A real sample adds its own noise."
    if calibrated and found["effects"]:
        yield (
            'An effect is called where its interval is clear of zero. "People needed" is the size of a whole study'
            " with an 80% chance of a significant result. `silab power` gives other sizes."
        )
    if any(len(effect["levels"]) > 1 for effect in found["effects"]):
        yield "A main effect averages over the other factors, and an interaction is a difference of differences."
    if "conjoint" in found:
        yield (
            "A marginal mean is that of all profiles with the level. An AMCE is how much a level, in place of its"
            " attribute's first, changes a profile's chance of being chosen or its rating."
        )
    if any(effect.get("restricted") for effect in found["effects"]):
        yield "* Within the combinations that both levels can have, so not a difference of marginal means."
    if found["questions"]:
        yield "Off-scale answers count in the cells' shares, and are left out of means and effects."
