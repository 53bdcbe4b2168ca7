"""A within-subject design's results as blocks, with people's beside the pilot's."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from silab.analyses.captions import cells_in_json
from silab.analyses.effects.blocks import MOST_CELLS_SHOWN, effect_name, has_strategies, measure_name
from silab.analyses.within.results import FIRST_ONLY, ORDER, Condition, RepeatedEffect, WithinFigures
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import NONE, estimate, span

Row = TypeVar("Row", Condition, RepeatedEffect)

_KEY = [
    "An effect is the mean of each subject's own contrast, among those who answered all of its conditions. Each level"
    " is set against the first, and averaged over the other factors. Errors are clustered by persona, or by person.",
    '"order" is how much higher the same condition is answered in that place than in the first. "first only" compares'
    " subjects on the first condition that each met, as a between-subject study would.",
    "A model rereads its earlier answers word for word, so it may contrast conditions more sharply than people do.",
]


def figure_cells(value: float | None, interval: Sequence[float] | None, *, share: bool, signed: bool) -> list[str]:
    return [
        estimate(value, share=share, signed=signed),
        span(interval, lambda end: estimate(end, share=share).rstrip("%")),
    ]


def by_measure(rows: Sequence[Row], *, several: bool) -> dict[str, list[Row]]:
    named = groupby(rows, lambda one: measure_name(one, one["share_of"], with_strategy=several))
    return {name: list(its) for name, its in named}


def counterpart(row: Row, people: Sequence[Row]) -> Row | None:
    def key(one: Row) -> list[object]:
        return [one["id"], one["share_of"], one["levels"], one.get("kind")]

    return next((one for one in people if key(one) == key(row)), None)


def _shown(row: Condition | RepeatedEffect) -> list[str]:
    share, signed = row["share_of"] is not None, "kind" in row
    return [f"{row['n']:,}", *figure_cells(row["estimate"], row["interval"], share=share, signed=signed)]


def _cells(row: Row, people: Sequence[Row] | None) -> list[str]:
    if people is None:
        return _shown(row)
    return _shown(row) + (_shown(theirs) if (theirs := counterpart(row, people)) else [NONE] * 3)


def within_blocks(found: WithinFigures) -> Iterator[Block]:
    human, several = found["human"], has_strategies(found["cells"])
    theirs = ["people's n", "people", "their 95%"] * bool(human)
    warnings = [*found["warnings"], *(f"Among people: {line}" for line in (human["warnings"] if human else ()))]
    yield Notes("Within subjects", [f"Each subject met every level of {' and '.join(found['factors'])}.", *warnings])
    effects = by_measure(found["effects"], several=several)
    for name, cells in by_measure(found["cells"], several=several).items():
        if len(cells) <= MOST_CELLS_SHOWN:
            rows = [[*one["levels"].values(), *_cells(one, human["cells"] if human else None)] for one in cells]
            what = "mean" if cells[0]["share_of"] is None else "share"
            yield Table(f"{name}: conditions", [*cells[0]["levels"], "n", what, "95%", *theirs], rows)
        else:
            yield cells_in_json(f"{name}: conditions", len(cells))
        for title, of_order in (("effects", False), ("order effects", True)):
            own = [one for one in effects.get(name, ()) if (one["kind"] in (ORDER, FIRST_ONLY)) == of_order]
            rows = [[one["kind"], effect_name(one), *_cells(one, human["effects"] if human else None)] for one in own]
            yield from [Table(f"{name}: {title}", ["", "contrast", "n", "estimate", "95%", *theirs], rows)] * bool(rows)
    yield Notes("How to read the within-subject results", _KEY)
