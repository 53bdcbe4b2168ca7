"""The charts. Each takes plain numbers, so that any analysis can use it."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from silab.display.drawing import CHANCE, INK, MUTED, PAPER, PEOPLE, RULE, SIMULATED, Figure, Sheet
from silab.display.scripts import clipped, width_of

WIDE, CARD = 860, 330
MOST_BINS = 20
MOST_TICK_STEPS = 4
LONGEST_LABEL = 72
# Red to blue through a pale middle, which colour-blind readers can tell apart.
_HEAT = ("#b2352d", "#f0aa8c", "#f4f1ec", "#96bede", "#1f63b5")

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
    sheet, wide = Sheet(*heading, WIDE if columns else CARD), bool(columns)
    # With no heat map, there is room for long labels.
    letters = 30
    if not any(row.heat for row in rows):
        longest = max([letters, *(width_of(row.label) for row in rows)])
        letters = min(LONGEST_LABEL, longest + 6)
    first = 239 + 6.4 * (letters - 30)
    step, lift, reach, right = (24, 0, 12, first - 54 + 68 * len(columns)) if wide else (34, 15, 4, CARD - 8)
    top, left = sheet.top + (36 if wide else 21), right + 36 if wide else 22
    known = [at for row in rows for mark in row.marks for at in (mark.value, *(mark.interval or ())) if at is not None]
    x, ticks = _axis(ends or known + [0] * zero, left, sheet.width - 22)
    bottom = top + step * (len(rows) - 1) + (12 if wide else 17)
    for place, column in enumerate(columns):
        sheet.text(first + 68 * place, top - 24, column, "middle", MUTED)
    for at in ticks:
        sheet.text(x(at), top - 24 if wide else bottom, tick(at), "middle", MUTED, 10 + wide)
    last: dict[tuple[str, ...], tuple[float, float]] = {}
    for place, row in enumerate(rows):
        y, room = top + step * place, letters - max(0, len(row.said) - 6) if wide else 44 - len(row.said)
        sheet.text(8, y - lift, clipped(row.label, room), size=11 + wide, bold=row.bold)
        sheet.text(right, y - lift, row.said, "end", INK if wide else MUTED, 11 + wide, bold=wide)
        for cell, value in enumerate(row.heat):
            _heat_cell(sheet, first + 68 * cell, y, value)
        if not wide:
            sheet.line(8, y, right, y)
        for at in ticks:
            strong = zero and not at
            sheet.line(x(at), y - reach - 3 * strong, x(at), y + reach + 3 * strong, CHANCE if strong else RULE)
        if row.line is not None and (value := row.marks[0].value) is not None:
            sheet.line(*last.get(row.line, (x(value), y)), x(value), y, PEOPLE)
            last[row.line] = x(value), y
        _marks(sheet, x, y, row.marks)
    shown = (mark.series for row in rows for mark in row.marks if mark.interval or mark.value is not None)
    return sheet.finish(name, bottom, dict.fromkeys(series for series in shown if series.meaning))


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
        sheet.line(x - 33, y, x + 33, y, _heat_colour(value), 22)
        sheet.text(x, y, f"{value:.2f}", "middle", INK if 0.12 < value < 0.88 else PAPER, 12)


def _heat_colour(value: float) -> str:
    import numpy as np

    stops = np.linspace(0, 1, len(_HEAT))
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in _HEAT]).T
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
        for share, colour, width in ((1, "#f1f3f6", 14), (human or 0, PEOPLE, 14), (simulated, SIMULATED, 6)):
            sheet.line(8, y, 8 + (CARD - 16) * share, y, colour, width)
    return sheet.finish(name, sheet.top + 34 * len(rows) - 12, _squares(whom) if whom else [])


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
        sheet.shape([*upper, (right, top + rise), (left + rise, bottom)], PAPER, 0, "#faecd0")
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
        sheet.line(xs[shaded[0]] - 10, middle, xs[shaded[1]] + 10, middle, "#e8f0f9", bottom - top)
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
