"""Labels that are bands of an amount, such as "18-24", and where two neighbours overlap or leave a gap."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from silab.designs.questionnaires.ordering.amounts import LETTERS_OF_A_UNIT, number_in
from silab.designs.questionnaires.ordering.lexicon import Lexicon, Words, lexicons, phrases_in, words_in

Fault = tuple[Literal["overlap", "gap"], str, str]

_SIGNS: dict[Words, int] = {("<",): -1, (">",): 1, ("+",): 1}
# A code before its label, a time of day, a fraction or a negative number
_NO_BAND = re.compile(
    r"\d\s*[=:/)]|^\d+\.\s|(?:^|[^\d\s%k]\s)[-\u2212]\d|\d\s*[ap]\.?m\b|[\u2264\u2265]|[<>]=", re.IGNORECASE
)


@dataclass(frozen=True)
class Edge:
    at: float
    included: bool | None = True  # None where the words can mean either
    step: float = 1  # to the next amount that could be written like this one


@dataclass(frozen=True)
class AmountBand:
    low: Edge
    high: Edge
    period: float | None
    units: frozenset[str]

    @property
    def is_wide(self) -> bool:
        return self.low.at < self.high.at

    def is_like(self, other: "AmountBand") -> bool:
        same_period = self.period == other.period or None in (self.period, other.period)
        return same_period and (self.units <= other.units or other.units <= self.units)


def band_faults(labels: Sequence[str]) -> list[Fault]:
    """With the lower label first. Labels are read in the language that explains most of their words."""
    readings = ([_band(label, lexicon) for label in labels] for lexicon in lexicons())
    bands = min(readings, key=lambda bands: sum(len(band.units) for band in bands if band))
    if sum(band.is_wide for band in bands if band) < 2:
        return []
    return [fault for pair in pairwise(zip(labels, bands, strict=True)) for fault in _between(*pair)]


def _between(first: tuple[str, AmountBand | None], second: tuple[str, AmountBand | None]) -> Iterator[Fault]:
    (lower_label, lower), (upper_label, upper) = first, second
    if not lower or not upper or not lower.is_like(upper) or not (lower.is_wide or upper.is_wide):
        return
    if (upper.low.at, upper.high.at) < (lower.low.at, lower.high.at):
        yield from _between(second, first)
        return
    if lower.low.at == -math.inf and not upper.is_wide:
        return  # "None" beside "Less than 5"
    end, start = lower.high, upper.low
    if (lower.units, lower.period) != (upper.units, upper.period) and not math.isclose(end.at, start.at, rel_tol=0.9):
        return  # the word that only one has may be "million"
    steps = round((start.at - end.at) / min(end.step, start.step), 6)
    if steps < 0 or (steps == 0 and end.included and start.included):
        if upper.low.at > lower.low.at or upper.low.at > 0:
            yield "overlap", lower_label, upper_label
    elif steps + [end.included, start.included].count(False) > 1:
        yield "gap", lower_label, upper_label


def _band(label: str, lexicon: Lexicon) -> AmountBand | None:
    if _NO_BAND.search(label):
        return None
    numbers: list[str] = []
    sides: list[tuple[int, int, bool | None]] = []  # the numbers before it, its direction, and whether it includes
    periods: list[float] = []
    units: set[str] = set()
    for phrase in phrases_in(words_in(label), lexicon.of_amounts):
        if phrase[0][0].isdigit():
            numbers.append(phrase[0])
        elif phrase in lexicon.periods:
            periods.append(lexicon.periods[phrase])
        elif phrase in lexicon.less or phrase in lexicon.more or phrase in _SIGNS:
            direction = _SIGNS.get(phrase) or (1 if phrase in lexicon.more else -1)
            sides.append((len(numbers), direction, phrase in lexicon.including))
        elif phrase not in lexicon.fillers:
            units.add(phrase[0][:LETTERS_OF_A_UNIT])
    has_two_units = len(numbers) == 2 and len(set(periods)) > 1 and re.search(r"\d\s*[^\W\d]{4}.*\d", label)
    if not 0 < len(numbers) <= 2 or has_two_units:
        return None
    low, high = _edges(numbers, sides, is_chinese=bool(re.search("[\u4e00-\u9fff]", label)))
    return AmountBand(low, high, periods[0] if periods else None, frozenset(units)) if low.at <= high.at else None


def _edges(numbers: list[str], sides: Sequence[tuple[int, int, bool | None]], *, is_chinese: bool) -> tuple[Edge, Edge]:
    if numbers[-1].endswith("k") and not numbers[0].endswith("k") and number_in(numbers[0]) < 1000:
        numbers = [f"{numbers[0]}k", *numbers[1:]]
    low, high = _edge(numbers[0]), _edge(numbers[-1])
    for before, direction, included in sides:
        if before == len(numbers) or (
            before and direction > 0
        ):  # as in "65 or older". The Chinese for that also means "over 65".
            included = None if is_chinese else True
        if direction > 0:
            low = Edge(low.at, included, low.step)
        else:
            high = Edge(high.at, included, high.step)
        if len(numbers) == 1:
            low, high = (low, Edge(math.inf)) if direction > 0 else (Edge(-math.inf), high)
    return low, high


def _edge(number: str) -> Edge:
    decimals = re.search(r"[.,](\d{1,2}|\d{4,})k?$", number)
    step = 10.0 ** -len(decimals[1]) if decimals else 1
    return Edge(number_in(number), step=step * (1000 if number.endswith("k") else 1))
