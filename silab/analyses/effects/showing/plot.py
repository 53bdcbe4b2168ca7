"""The one forest plot of effects, and that of cells' means."""

from collections.abc import Mapping, Sequence
from typing import Any

from silab.analyses.captions import shortened
from silab.analyses.effects.effect import (
    Effect,
    Mean,
    by_measure,
    described,
    sample_name,
    samples_in,
)
from silab.designs.measures import cell_name
from silab.display import charts, drawing
from silab.display.charts import Entry, Mark, Series
from silab.display.drawing import Figure
from silab.display.formats import estimate

MOST_EFFECTS_DRAWN = 60
MOST_CELLS = 24  # of one figure
MOST_FIGURES = 40  # a gallery
MOST_OPTIONS = 15  # of a question whose answers are drawn


def effects_plot(effects: Sequence[Effect], setting: str) -> Figure | None:
    """In the measures' own units if these are the same, and otherwise in points of 100 of each one's range.

    Where outcomes are declared, it has only those. `setting` says where the numbers came from.
    """
    estimated = [effect for effect in effects if any(f["estimate"] is not None for f in samples_in(effect).values())]
    if not estimated:
        return None
    estimated = [effect for effect in estimated if effect.get("outcome")] or estimated
    first = estimated[0]
    # A measure with no range has no points, so it is drawn only if it leads, and then alone.
    drawable = [effect for effect in estimated if _units(effect) == _units(first) or (_point(first) and _point(effect))]
    drawn = drawable[:MOST_EFFECTS_DRAWN]
    in_points = first["is_share"] or any(_units(effect) != _units(first) for effect in drawn)
    rows = []
    for title, own in by_measure(drawn).items():
        rows.append(Entry(title, "", [], bold=True))
        for effect in own:
            said = estimate(effect["estimate"], share=effect["is_share"], signed=True)
            marks = marks_of(effect, (_point(effect) or 1) if in_points else 1)
            rows.append(Entry(f"\N{EM SPACE}{described(effect)}", said, marks))
    title = "Effects, drawn in points of 100" if in_points else "Effects"
    caption = shortened(f"{intervals_of(drawn)}. {setting}", len(drawn), len(effects))
    column = first["sample"] if "human" in first else "estimate"
    return charts.forest("effects", (title, caption), rows, columns=[column], zero=True)


def intervals_of(effects: Sequence[Effect]) -> str:
    if effects[0]["sample"] != "forecast":
        return "95% intervals"
    return "90% intervals, and 95% for people" if any("human" in effect for effect in effects) else "90% intervals"


def _point(effect: Effect) -> float | None:
    if effect["is_share"]:
        return 0.01
    return effect.get("point") or (effect["range"] and (effect["range"][1] - effect["range"][0]) / 100) or None


def _units(effect: Effect) -> object:
    return _point(effect) or effect["id"]


def marks_of(row: Mapping[str, Any], unit: float = 1) -> list[Mark]:
    """Its own figure, beside people's if it has those, and otherwise beside that of those who passed."""
    samples = samples_in(row)
    beside = next((name for name in ("human", "passed") if name in samples), None)
    series = {"own": Series(sample_name(row["sample"], "own") if beside else "")}
    if beside:
        colour = drawing.PEOPLE if beside == "human" else drawing.CHANCE
        series[beside] = Series(sample_name(row["sample"], beside), colour, "D")
    marks = []
    for name, its in series.items():
        value, interval = samples[name]["estimate"], samples[name]["interval"]
        marks.append(Mark(None if value is None else value / unit, interval and [end / unit for end in interval], its))
    return marks


def means_plot(name: str, heading: tuple[str, str], means: Sequence[Mean]) -> Figure:
    """Lines join cells that differ only in the last factor. Lines that are not parallel show an interaction."""
    rows = []
    for mean in means:
        levels = tuple(mean["levels"].values())
        line = None if "human" in mean else levels[:-1]  # it has people's colour
        said = estimate(mean["estimate"], share=mean["is_share"])
        rows.append(Entry(", ".join(levels) or cell_name({}), said, marks_of(mean), line=line))
    tick = percent if means[0]["is_share"] else charts.tick_text
    return charts.forest(name, heading, rows, tick=tick).about(means[0]["id"])


def percent(share: float) -> str:
    return f"{100 * share:zg}%"
