"""Labels that are numbered points, some of which may have words too."""

import re
from collections.abc import Sequence
from itertools import pairwise

from silab.questions.logic import as_number

MISSING_CODES = {77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9998, 9999}

_LEADING = re.compile(r"\(?([+-]?\d{1,3})(?:$|[\s.:=)+]+|-(?=\s|[^\W\d]))(?:-\s)?(\D.*)?", re.DOTALL)
_RANGE = re.compile(r"^\d+\s*(?:[-\u2013]|to|bis|[aà])\s*\d")
_TRAILING = re.compile(r"(\D*?[^\d\s+-])[\s:=(]*(?:-\s+)?([+-]?\d{1,3})\)?", re.DOTALL)


def numbered(label: str) -> tuple[float | None, str]:
    """The number and the words of "1 = Never", "Always (7)", "4" or "Often"."""
    label = label.replace("\u2212", "-")
    if (number := as_number(label)) is not None:
        return number, ""
    if _RANGE.search(label):
        return None, label
    if found := _LEADING.fullmatch(label):
        return float(found[1]), found[2] or ""
    if found := _TRAILING.fullmatch(label):
        return float(found[2]), found[1]
    return None, label


def is_a_run(numbers: Sequence[float | None]) -> bool:
    known = [number for number in numbers if number is not None]
    steps = {after - before for before, after in pairwise(known)}
    return len(known) == len(numbers) and steps in ({1}, {-1})


def missing_codes_among(labels: Sequence[str]) -> set[str]:
    """The 99 of "1, 2, 3, 99", or the -9."""
    numbers = {label: number for label in labels if (number := numbered(label)[0]) is not None}
    codes = {label for label, number in numbers.items() if abs(number) in MISSING_CODES or number in (-8, -9)}
    points = [number for label, number in numbers.items() if label not in codes]
    stand_apart = len(points) > 2 and is_a_run(points) and not is_a_run(list(numbers.values()))
    return codes if stand_apart else set()


def own_numbers(labels: Sequence[str]) -> list[float]:
    """The labels' values, if they are numbers with words at some points. Else empty.

    Words must stand alike at both ends, since those of "1, 2, 3, 4, 5, 6 Never tried it" are no anchor.
    """
    numbers, words = zip(*map(numbered, labels), strict=True)
    worded = list(map(bool, words))
    if all(worded) or worded[0] != worded[-1] or worded[1] != worded[-2]:
        return []
    known = [number for number in numbers if number is not None]
    if len(known) < len(labels):
        return _filled_in(numbers)
    is_in_order = known in (sorted(known), sorted(known, reverse=True))
    return known if len(set(known)) == len(labels) and (is_in_order or not any(worded)) else []


def _filled_in(numbers: Sequence[float | None]) -> list[float]:
    """As in "Cold, 2, 3, 4, Hot". The points run from 1, from 0 to 10, or about zero."""
    count = len(numbers)
    starts = [1, *([0] if count == 11 else []), *([-(count // 2)] if count % 2 else [])]
    for start in starts:
        rising = [float(start + place) for place in range(count)]
        for run in (rising, rising[::-1]):
            if all(number in (None, point) for number, point in zip(numbers, run, strict=True)):
                return run
    return []
