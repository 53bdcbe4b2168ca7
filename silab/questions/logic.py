"""Conditions on answers and fields: a small tree, with Qualtrics's names for its comparisons."""

import math
import operator
import re
from collections.abc import Callable, Collection, Iterator
from itertools import product

from silab.base.files import Record

_ORDERS = {
    "GreaterThan": operator.gt,
    "GreaterThanOrEqual": operator.ge,
    "LessThan": operator.lt,
    "LessThanOrEqual": operator.le,
}
OPPOSITES = {"NotEqualTo": "EqualTo", "DoesNotContain": "Contains", "Empty": "NotEmpty"}
COMPARISONS = {*_ORDERS, *OPPOSITES, *OPPOSITES.values(), "MatchesRegex"}
EITHER = frozenset({True, False})

Values = Callable[[str], Collection[str] | None]  # what a text may come to, or None for anything


class Condition(Record):
    """A comparison of two texts, which may hold piped text, or else And, Or or Not of its parts."""

    operator: str = "And"
    left: str = ""
    right: str = ""
    ignore_case: bool = False
    parts: tuple["Condition", ...] = ()

    def tests(self) -> Iterator["Condition"]:
        if self.operator in COMPARISONS:
            yield self
        for part in self.parts:
            yield from part.tests()

    def holds(self, fill: Callable[[str], str]) -> bool:
        return True in self.outcomes(lambda text: (fill(text),))

    def outcomes(self, values: Values) -> Collection[bool]:
        """Whether it can be true, and whether it can be false."""
        if self.operator in COMPARISONS:
            lefts, rights = values(self.left), values(self.right)
            if lefts is None or rights is None:
                return EITHER
            return {self._compare(self.operator, left, right) for left, right in product(lefts, rights)}
        each = [part.outcomes(values) for part in self.parts]
        decisive = self.operator == "Or"
        found = {decisive} if any(decisive in possible for possible in each) else set()
        found |= {not decisive} if all((not decisive) in possible for possible in each) else set()
        return {not outcome for outcome in found} if self.operator == "Not" else found

    def misses(self, values: Values, *, wanted: bool = True) -> int:
        """The fewest of its comparisons that must turn for it to come out as wanted."""
        if not self.parts:
            return int(wanted not in self.outcomes(values))
        if self.operator == "Not":
            wanted = not wanted
        each = [part.misses(values, wanted=wanted) for part in self.parts]
        return min(each) if wanted == (self.operator == "Or") else sum(each)

    def _compare(self, how: str, left: str, right: str) -> bool:
        if how in OPPOSITES:
            return not self._compare(OPPOSITES[how], left, right)
        left, right = left.strip(), right.strip()
        if how == "MatchesRegex":
            return _matches(right, left, self.ignore_case)
        if self.ignore_case:
            left, right = left.casefold(), right.casefold()
        first, second = as_number(left), as_number(right)
        if how in _ORDERS:
            return first is not None and second is not None and bool(_ORDERS[how](first, second))
        if how == "EqualTo":
            return left == right or (first is not None and first == second)
        return right in left if how == "Contains" else bool(left)


ALWAYS = Condition()
NEVER = Condition(operator="Or")


def all_of(*parts: Condition) -> Condition:
    kept = tuple(part for part in parts if part != ALWAYS)
    return kept[0] if len(kept) == 1 else Condition(parts=kept)


def any_of(*parts: Condition) -> Condition:
    return parts[0] if len(parts) == 1 else Condition(operator="Or", parts=parts)


def negated(condition: Condition) -> Condition:
    return Condition(operator="Not", parts=(condition,))


def as_number(text: str) -> float | None:
    if not re.fullmatch(r"\s*[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)\s*", text):
        return None
    return number if math.isfinite(number := float(text)) else None


def _matches(pattern: str, text: str, ignore_case: bool) -> bool:
    if delimited := re.fullmatch(r"/(.*)/([a-z]*)", pattern, re.DOTALL):
        pattern, ignore_case = delimited[1], ignore_case or "i" in delimited[2]
    try:
        return re.search(pattern, text, re.IGNORECASE if ignore_case else 0) is not None
    except re.error:
        return False
