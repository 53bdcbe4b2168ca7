"""Labels that amounts put in order: bands of money or age, durations, and rates such as "twice a week"."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from silab.designs.questionnaires.ordering.lexicon import Ends, Lexicon, Words, have_one_subject, phrases_in

LETTERS_OF_A_UNIT = 4  # so that "child" and "children" are one
_SIGNS: dict[Words, int] = {("<",): -1, (">",): 1, ("+",): 1}


@dataclass
class _Amount:
    counts: list[float] = field(default_factory=list)
    spans: list[float] = field(default_factory=list)  # the numbers after "every"
    periods: list[float] = field(default_factory=list)
    sides: list[int] = field(default_factory=list)  # -1 for "less than", and 1 for "more than"
    subject: set[str] = field(default_factory=set)
    is_name: bool = False  # a word comes before its number, as in "Plan 2"

    @property
    def side(self) -> int:
        return self.sides[0] if self.sides else 0

    def size(self, *, as_rate: bool) -> float:
        if not self.counts and not self.periods:  # "Less often" or "More"
            return math.inf if self.side > 0 else math.ulp(0)
        count = self.counts[0] if self.counts else 1
        if not self.periods:
            return count
        if as_rate:
            return count / self.periods[-1] / (self.spans[0] if self.spans and self.spans[0] else 1)
        return count * self.periods[0]


def number_in(token: str) -> float:
    digits = re.sub(r"[., ](?=[0-9]{3}(?![0-9]))", "", token.removesuffix("k"))
    return float(digits.replace(",", ".")) * (1000 if token.endswith("k") else 1)


def _amount(label: Words, lexicon: Lexicon) -> _Amount:
    amount = _Amount()
    numbers = amount.counts
    for phrase in phrases_in(label, lexicon.of_amounts):
        if phrase in lexicon.numbers or re.match(r"-?[0-9]", phrase[0]):
            numbers.append(lexicon.numbers[phrase] if phrase in lexicon.numbers else number_in(phrase[0]))
            amount.is_name = bool(amount.subject) and len(numbers) == 1
        elif phrase in lexicon.periods:
            amount.periods.append(lexicon.periods[phrase])
        elif phrase in lexicon.every:
            numbers = amount.spans
        elif phrase in lexicon.less or phrase in lexicon.more or phrase in _SIGNS:
            amount.sides.append(_SIGNS.get(phrase) or (1 if phrase in lexicon.more else -1))
        elif phrase not in lexicon.fillers:
            amount.subject.add(phrase[0][:LETTERS_OF_A_UNIT])
    return amount


def amount_orders(labels: Sequence[Words], lexicon: Lexicon) -> Iterator[Ends]:
    """The ends under each reading that puts the labels in order."""
    amounts = []
    for label in labels:
        amounts.append(amount := _amount(label, lexicon))
        if not (amount.counts or amount.periods or amount.sides):
            return
    if all(amount.is_name and not amount.periods and not amount.sides for amount in amounts):
        return
    if not have_one_subject([amount.subject for amount in amounts]):
        return
    for as_rate in (False, True):
        sizes = [(amount.size(as_rate=as_rate), amount.side) for amount in amounts]
        for direction in (1, -1):
            rising = sizes[::direction]
            if all(lower < higher for lower, higher in pairwise(rising)):
                closed = [rising[0][0] == 0, rising[-1][1] > 0]
                yield Ends(*closed[::direction])
