"""Whether a survey's column may point to a person, judged by its cells alone, and so in any language."""

import math
import re
from collections.abc import Mapping, Sequence

from silab.base.gate import FEWEST_SHOWN

MOST_CATEGORIES = 15  # more shared values than this are towns or first names
FEWEST_TO_CALL_SERIAL = 8
FEWEST_TO_CALL_IDS = 20
SHORTEST_POSTCODE = 1000
YEARS = range(1900, 2051)
AMOUNT_STEP = 100
USUAL_SHARE = 0.8  # of a column's numbers, which show what it holds
STRAY_RATIO = 100

_PADDED = re.compile(r"[+0][0-9]{3,}")
_COORDINATE = re.compile(r"-?[0-9]{1,3}[.,][0-9]{4,}")


def fewest_for_a_value(respondents: int) -> int:
    """A value that fewer people gave is rare: 1 in 20, but at least 2, and the rule of 10 in a large survey."""
    return min(max(math.ceil(respondents / 20), 2), FEWEST_SHOWN)


def fewest_for_a_category(respondents: int) -> int:
    """In a column of categories most answers are shared by so many: 1 in 5, but at least 3, and at most 10."""
    return min(max(math.ceil(respondents / 5), 3), FEWEST_SHOWN)


def mostly_shared(counts: Sequence[int], fewest: int) -> bool:
    return 2 * sum(count for count in counts if count >= fewest) >= sum(counts)


def are_categories(counts: Sequence[int], respondents: int) -> bool:
    """Given how many people gave each text."""
    shared = [count for count in counts if count >= fewest_for_a_value(respondents)]
    return len(shared) <= MOST_CATEGORIES and mostly_shared(counts, fewest_for_a_category(respondents))


def _is_long_code(number: float) -> bool:
    """People round an amount, and no postcode or phone number."""
    step = AMOUNT_STEP if number < 1_000_000 else AMOUNT_STEP**2
    return number >= SHORTEST_POSTCODE and number.is_integer() and number not in YEARS and number % step != 0


def are_codes(numbers: Mapping[str, float], counts: Mapping[str, int]) -> bool:
    """Whether numbers, by their text, may be ids, postcodes, phone numbers or coordinates, and not quantities."""
    answers = sum(counts[text] for text in numbers)
    doubtful = sum(
        counts[text]
        for text, number in numbers.items()
        if _is_long_code(number) or _PADDED.fullmatch(text) or (_COORDINATE.fullmatch(text) and abs(number) > 1)
    )
    if doubtful > (1 - USUAL_SHARE) * answers:
        return True
    values = set(numbers.values())
    if len(values) < answers or answers < FEWEST_TO_CALL_SERIAL or not all(map(float.is_integer, values)):
        return False
    is_serial = max(values) - min(values) == answers - 1
    are_amounts = all(number % AMOUNT_STEP == 0 for number in values)
    return is_serial or (answers >= FEWEST_TO_CALL_IDS and not are_amounts)


def ceiling(numbers: Sequence[float]) -> float | None:
    """The largest quantity, where somebody typed a phone number or a postcode among far smaller ones."""
    ordered = sorted(numbers)
    usual = max(ordered[int(USUAL_SHARE * (len(ordered) - 1))], 1)
    strays = [number for number in ordered if _is_long_code(number) and number > STRAY_RATIO * usual]
    return max(number for number in ordered if number < strays[0]) if strays else None
