"""The charts. Each takes plain numbers, so that any analysis can use it."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from silab.display.drawing import (
    BLUE_WASH,
    CHANCE,
    MUTED,
    PAPER,
    PEOPLE,
    RULE,
    SIMULATED,
    WASH,
    YELLOW_WASH,
    Figure,
    Sheet,
)
from silab.display.scripts import clipped, width_of, wrapped

WIDE, CARD = 860, 330
MOST_BINS = 20
MOST_TICK_STEPS = 4
LONGEST_LABEL = 72
MOST_LABEL_LINES = 3
LEAST_SHARE_NAMED = 0.07  # a smaller part of a bar has no room for its number
# Red to blue through a pale middle, which colour-blind readers can tell apart.
_HEAT = ("#b3362e", "#f0aa8c", "#f4f1ec", "#96bede", "#2063b5")
_OPTIONS = ("#c8553d", "#f2bfa5", "#e4dfd5", "#a5c8e4", "#3474c0")
_OFF_SCALE = ("#8d949e", "#b4b9c1")

Heading = tuple[str, str]  # a title, and a line below it
Shares = Mapping[float, float]


class Series(NamedTuple):
    meaning: str = ""  # for the legend, if any
    colour: str = SIMULATED
    marker: str = "o"  # of drawing.MARKERS. With "s", an interval is a band.


class Mark(NamedTuple):
    value: float | None
    interval: Sequence[float] | None = None
    series: Series = Series()


class Entry(NamedTuple):
    """A row of a forest plot."""

    label: str
    said: str  # its estimate, as text
    marks: Sequence[Mark]  # the first is drawn on top
    heat: Sequence[float | None] = ()  # 0 to 1, under `columns`
    bold: bool = False
    line: tuple[str, ...] | None = None  # rows with the same are joined


def tick_text(value: float) -> str:
    return f"{value:z,.10g}"


def forest(
    name: str,
    heading: Heading,
    rows: Sequence[Entry],
    *,
    columns: Sequence[str] = (),
    ends: Sequence[float] = (),
    zero: bool = False,
    tick: Callable[[float], str] = tick_text,
) -> Figure:
    """Estimates with intervals. With `columns`, the last of which names `said`, it is as wide as the page."""
    known = [at for row in rows for mark in row.marks for at in (mark.value, *(mark.interval or ())) if at is not None]
    scale = _Scale(ends or ([*known, 0] if zero else known), tick, zero)
    shown = (mark.series for row in rows for mark in row.marks if mark.interval or mark.value is not None)
    legend = list(dict.fromkeys(series for series in shown if series.meaning))
    sheet = Sheet(*heading, CARD)
    card = sheet.finish(name, _rows_under_labels(sheet, rows, scale), legend)
    if not columns:
        return card
    sheet = Sheet(*heading, WIDE)
    return sheet.finish(name, _rows_beside_labels(sheet, rows, scale, columns), legend)._replace(narrow=card.svg)


class _Scale(NamedTuple):
    values: Sequence[float]  # that it must cover
    tick: Callable[[float], str]
    zero: bool  # whether that line stands out

    def colour(self, at: float) -> str:
        return CHANCE if self.zero and not at else RULE


def _rows_beside_labels(sheet: Sheet, rows: Sequence[Entry], scale: _Scale, columns: Sequence[str]) -> float:
    """Gives where they end."""
    letters = 30
    if not any(row.heat for row in rows):  # there is room for long labels
        longest = max([letters, *(width_of(row.label) for row in rows)])
        letters = min(LONGEST_LABEL, longest + 6)
    first = 239 + 6.4 * (letters - 30)
    right, top = first - 54 + 68 * len(columns), sheet.top + 36
    bottom = top + 24 * len(rows) - 12
    x, ticks = _axis(scale.values, right + 36, WIDE - 22)
    for place, column in enumerate(columns[:-1]):
        sheet.text(first + 68 * place, top - 24, column, "middle", MUTED)
    sheet.text(right, top - 24, columns[-1], "end", MUTED)
    for at in ticks:
        sheet.text(x(at), top - 24, scale.tick(at), "middle", MUTED)
        sheet.line(x(at), top - 12, x(at), bottom, scale.colour(at))
    for place, row in enumerate(rows):
        y, room = top + 24 * place, letters - max(0, len(row.said) - 6)
        sheet.text(8, y, clipped(row.label, room if row.marks else 2 * LONGEST_LABEL), size=12, bold=row.bold)
        sheet.text(right, y, row.said, "end", size=12, bold=True)
        for cell, value in enumerate(row.heat):
            _heat_cell(sheet, first + 68 * cell, y, value)
        _marks(sheet, x, y, row.marks)
    return bottom


def _rows_under_labels(sheet: Sheet, rows: Sequence[Entry], scale: _Scale) -> float:
    """Gives where they end."""
    x, ticks = _axis(scale.values, 22, CARD - 22)
    y = sheet.top + 6
    last: dict[tuple[str, ...], tuple[float, float]] = {}
    for row in rows:
        sheet.text(CARD - 8, y, row.said, "end", MUTED)
        for line in wrapped(row.label.strip(), 50 - len(row.said), MOST_LABEL_LINES) or [""]:
            sheet.text(8, y, line, bold=row.bold)
            y += 13
        if not row.marks:
            y += 4
            continue
        y += 1
        sheet.line(8, y, CARD - 8, y)
        sheet.strokes([x(at) for at in ticks], y - 3, y + 3, RULE)
        if scale.zero:
            sheet.line(x(0), y - 5, x(0), y + 7, CHANCE)
        if row.line is not None and (value := row.marks[0].value) is not None:
            sheet.line(*last.get(row.line, (x(value), y)), x(value), y, PEOPLE)
            last[row.line] = x(value), y
        _marks(sheet, x, y, row.marks)
        y += 22 if any(mark.interval for mark in row.marks[1:]) else 17
    for at in ticks:
        sheet.text(x(at), y, scale.tick(at), "middle", MUTED, 10)
    return y


def _marks(sheet: Sheet, x: Callable[[float], float], y: float, marks: Sequence[Mark]) -> None:
    for place, (value, interval, (_, colour, marker)) in reversed(list(enumerate(marks))):
        level = y + 7 * bool(place and interval and marker != "s")  # so that one interval does not hide another
        if interval:
            low, high = map(x, interval)
            sheet.line(low, level, max(high, low + 2), level, colour, 14 if marker == "s" else 2)
        if value is not None:
            sheet.mark(x(value), level, colour, marker)


def _heat_cell(sheet: Sheet, x: float, y: float, value: float | None) -> None:
    if value is None:
        sheet.text(x, y, "-", "middle", MUTED, 12)
    else:
        sheet.line(x - 33, y, x + 33, y, _between(_HEAT, value), 22)
        sheet.text(x, y, f"{value:.2f}", "middle", _ink_at(value), 12)


def _ink_at(value: float) -> str:
    """For text on a ramp, which is dark at its ends and the same in any theme."""
    return "#000" if 0.12 < value < 0.88 else "#fff"


def _between(ramp: Sequence[str], value: float) -> str:
    import numpy as np

    stops = np.linspace(0, 1, len(ramp))
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in ramp]).T
    return "#" + bytes(round(np.interp(value, stops, channel)) for channel in channels).hex()


def bars(
    name: str, heading: Heading, rows: Sequence[tuple[str, float, float | None]], whom: str | None = "people"
) -> Figure:
    """For each label, the simulated share over people's."""
    sheet = Sheet(*heading, CARD)
    for place, (label, simulated, human) in enumerate(rows):
        y = sheet.top + 19 + 34 * place
        sheet.text(8, y - 15, clipped(label, 34))
        sheet.text(CARD - 8, y - 15, f"{simulated:.0%}" + ("" if human is None else f" vs {human:.0%}"), "end", MUTED)
        for share, colour, width in ((1, WASH, 14), (human or 0, PEOPLE, 14), (simulated, SIMULATED, 6)):
            sheet.line(8, y, 8 + (CARD - 16) * share, y, colour, width)
    return sheet.finish(name, sheet.top + 34 * len(rows) - 12, _squares(whom) if whom else [])


def stacks(
    name: str, heading: Heading, rows: Sequence[tuple[str, Mapping[str, float]]], off_scale: Collection[str] = ()
) -> Figure:
    """For each label, a bar that its options' shares fill. Those `off_scale` are grey, and come last."""
    options = dict.fromkeys(option for _, shares in rows for option in shares)
    on_scale = [option for option in options if option not in off_scale]
    places = {option: place / max(1, len(on_scale) - 1) for place, option in enumerate(on_scale)}
    if len(on_scale) == 2:  # the first is most often a yes
        places = {option: 1 - place for option, place in places.items()}
    colours = {option: _between(_OPTIONS, place) for option, place in places.items()}
    colours |= zip((option for option in options if option in off_scale), cycle(_OFF_SCALE))
    sheet = Sheet(*heading, CARD)
    for place, (label, shares) in enumerate(rows):
        y, left = sheet.top + 21 + 34 * place, 8.0
        sheet.text(8, y - 16, clipped(label, 52))
        for option, colour in colours.items():
            share = shares.get(option, 0)
            right = left + (CARD - 16) * share
            if share:
                sheet.line(left, y, right, y, colour, 15)
            if share >= LEAST_SHARE_NAMED:
                sheet.text((left + right) / 2, y, f"{100 * share:.0f}", "middle", _ink_at(places.get(option, 0.5)), 10)
            left = right
    legend = [Series(option, colour, "s") for option, colour in colours.items()]
    return sheet.finish(name, sheet.top + 34 * len(rows) - 6, legend)


def histograms(
    name: str, heading: Heading, ends: tuple[float, float], panels: Sequence[tuple[str, Shares, Shares]]
) -> Figure:
    """For each label, the simulated distribution over people's, which may be empty. Panels share both axes."""
    import numpy as np

    sheet, (low, high) = Sheet(*heading, CARD), ends
    whole = all(float(value).is_integer() for _, *both in panels for numbers in (*both, ends) for value in numbers)
    steps = max(1, round(high - low)) if whole and high - low <= MOST_BINS else MOST_BINS
    width = (CARD - 48) / (steps + 1)

    def binned(shares: Shares) -> dict[int, float]:
        bins = (np.interp(list(shares), ends, (0, steps)) + 0.5).astype(int)
        return {step: share for step, share in enumerate(np.bincount(bins, list(shares.values()))) if share}

    tallest = max(share for _, *both in panels for shares in both for share in binned(shares).values())
    for place, (label, simulated, human) in enumerate(panels):
        base, xs = sheet.top + 90 + 114 * place, [40 + width * (step + 0.5) for step in range(steps + 1)]
        sheet.text(8, base - 86, clipped(label, 52))
        sheet.text(36, base - 70, f"{tallest:.0%}", "end", MUTED, 10)
        sheet.line(40, base - 70, CARD - 8, base - 70)
        for shares, colour, part in ((human, PEOPLE, 0.92), (simulated, SIMULATED, 0.4)):
            for step, share in binned(shares).items():
                sheet.line(xs[step], base, xs[step], base - 70 * share / tallest, colour, width * part)
        sheet.line(40, base, CARD - 8, base, MUTED)
        for step in sorted({0, steps // 2, steps}):
            tick = tick_text(low + (high - low) * step / steps)
            x, align = (CARD - 8, "end") if step == steps and len(tick) > 3 else (xs[step], "middle")
            sheet.text(x, base + 9, tick, align, MUTED, 10)
    return sheet.finish(name, sheet.top + 114 * len(panels) - 14, _squares("people"))


def scatter(
    name: str,
    heading: Heading,
    points: Sequence[tuple[float, float]],
    band: float | None = None,
    axes: tuple[str, str] = ("forecast", "observed"),
) -> Figure:
    """Points of x and y on one scale, with the diagonal, and a band that reaches `band` above and below it."""
    sheet, values = Sheet(*heading, CARD), [value for point in points for value in point]
    left, right, top = 52, CARD - 22, sheet.top + 22
    bottom = top + right - left
    (x, ticks), (y, _) = _axis(values, left, right), _axis(values, bottom, top)
    if band:
        rise = min(right - left, band * (right - left) / (ticks[-1] - ticks[0]))
        upper = [(left, bottom), (left, bottom - rise), (right - rise, top), (right, top)]
        sheet.shape([*upper, (right, top + rise), (left + rise, bottom)], PAPER, 0, YELLOW_WASH)
    for at in ticks:
        sheet.line(x(at), top, x(at), bottom, RULE if at else CHANCE)
        sheet.line(left, y(at), right, y(at), RULE if at else CHANCE)
        sheet.text(x(at), bottom + 11, tick_text(at), "middle", MUTED, 10)
        sheet.text(left - 6, y(at), tick_text(at), "end", MUTED, 10)
    sheet.text(8, top - 16, clipped(axes[1], 48))
    sheet.text(right, bottom + 27, clipped(axes[0], 48), "end")
    sheet.line(left, bottom, right, top, PEOPLE, 2)
    for across, up in points:
        sheet.mark(x(across), y(up), SIMULATED)
    return sheet.finish(name, bottom + 27)


def curve(
    name: str,
    heading: Heading,
    across: Mapping[float, str],
    lines: Sequence[Sequence[Mark]],
    *,
    tick: Callable[[float], str] = tick_text,
    zero: bool = False,
    shaded: Sequence[float] | None = None,
) -> Figure:
    """Each line has a mark for each of the rising amounts `across`, which are drawn to scale."""
    sheet = Sheet(*heading, CARD)
    known = [at for line in lines for mark in line for at in (mark.value, *(mark.interval or ())) if at is not None]
    top, bottom, (lowest, *_, highest) = sheet.top + 8, sheet.top + 188, across
    y, ticks = _axis([*known, 0] if zero else known, bottom, top)
    left, right = 16 + 6 * max(width_of(tick(at)) for at in ticks), CARD - 8
    xs = {amount: left + 22 + (right - left - 48) * (amount - lowest) / (highest - lowest) for amount in across}
    if shaded:
        middle = (top + bottom) / 2
        sheet.line(xs[shaded[0]] - 10, middle, xs[shaded[1]] + 10, middle, BLUE_WASH, bottom - top)
    for at in ticks:
        sheet.line(left, y(at), right, y(at))
        sheet.text(left - 6, y(at), tick(at), "end", MUTED, 10)
    ends = [0.0, 0.0]  # of the last label in each of two rows. One that fits in neither is left out.
    for amount, label in across.items():
        half = 3 * width_of(clipped(label, 12))
        sheet.line(xs[amount], bottom, xs[amount], bottom + 4, MUTED)
        row = next((row for row, end in enumerate(ends) if xs[amount] - half > end), None)
        if row is not None:
            sheet.text(min(xs[amount], CARD - half), bottom + 12 + 13 * row, clipped(label, 12), "middle", MUTED, 10)
            ends[row] = xs[amount] + half + 2
    for place, line in reversed(list(enumerate(lines))):
        aside = 6 * (place - (len(lines) - 1) / 2)  # so that one interval does not hide another
        marks = [
            (x + aside, mark.value, mark) for x, mark in zip(xs.values(), line, strict=True) if mark.value is not None
        ]
        if marks:
            sheet.shape([(x, y(value)) for x, value, _ in marks], line[0].series.colour, 1.5)
        for x, value, (_, interval, series) in marks:
            if interval:
                sheet.line(x, y(interval[0]), x, y(interval[1]), series.colour, 2)
            sheet.mark(x, y(value), series.colour, series.marker)
    legend = [line[0].series for line in lines if line[0].series.meaning]
    return sheet.finish(name, bottom + (25 if ends[1] else 12), legend)


def _squares(whom: str) -> list[Series]:
    return [Series("simulated", SIMULATED, "s"), Series(whom, PEOPLE, "s")]


def _axis(values: Sequence[float], start: float, end: float) -> tuple[Callable[[float], float], list[float]]:
    """From a value to its pixel, and round ticks that cover the values. One beyond them is drawn at the end."""
    import numpy as np

    low, high = min(values, default=0), max(values, default=1)
    margin = (abs(low) / 10 or 1) if math.isclose(low, high, abs_tol=1e-14) else 0
    ticks = _round_ticks(low - margin, high + margin)
    return lambda value: float(np.interp(value, (ticks[0], ticks[-1]), (start, end))), ticks


def _round_ticks(low: float, high: float) -> list[float]:
    """From `low` or below to `high` or above, at a round step."""
    least_step = (high - low) / MOST_TICK_STEPS * (1 - 1e-9)  # so that 0.3 - 0.1 counts as 0.2
    power = 10 ** math.floor(math.log10(least_step))
    step = next(multiple * power for multiple in (1, 2, 2.5, 5, 10) if multiple * power >= least_step)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [step * count for count in range(first, last + 1)]
