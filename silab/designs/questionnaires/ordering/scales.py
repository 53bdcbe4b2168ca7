"""The scale among a question's labels, if they hold one."""

import re
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product

from silab.designs.questionnaires.ordering.amounts import amount_orders, number_in
from silab.designs.questionnaires.ordering.ladders import could_be_a_point, word_orders
from silab.designs.questionnaires.ordering.lexicon import Ends, lexicons, words_in
from silab.designs.questionnaires.points import is_a_run, numbered, own_numbers
from silab.designs.questionnaires.words import NonAnswers

FEWEST_POINTS = 3
MOST_WORDED_POINTS = 15
MOST_LEFT_OVER = 3  # at one end

_WITH_UNIT = re.compile(r"([^\w+<>\u2212-]*)((?!0[.,]\d{3})\d+(?:[.,]\d+)*)([^\d+<>]*)")


@dataclass(frozen=True)
class ScaleFit:
    """The most labels in a row that fit one order, and those that are left over at its ends."""

    scale: list[str] = field(default_factory=list)
    no_answers: list[str] = field(default_factory=list)  # such as "Not sure" and "Other"
    strangers: list[str] = field(default_factory=list)  # whose words have nothing to do with the scale
    is_whole: bool = False  # nothing that is left over can be a point of the scale


def best_fit(labels: Sequence[str], known: NonAnswers) -> ScaleFit:
    labels = list(labels)
    if len(labels) == 2 and own_numbers(labels):
        return ScaleFit(labels, is_whole=True)
    for before, after in sorted(product(range(MOST_LEFT_OVER + 1), repeat=2), key=sum):
        stop = max(0, len(labels) - after)
        scale = labels[before:stop]
        if len(scale) >= FEWEST_POINTS and (ends := _ends(tuple(scale))):
            is_closed = dict.fromkeys(labels[:before], ends.first) | dict.fromkeys(labels[stop:], ends.last)
            return _with_left_overs(scale, is_closed, known)
    return ScaleFit()


def _with_left_overs(scale: list[str], is_closed: Mapping[str, bool], known: NonAnswers) -> ScaleFit:
    """`is_closed` says of each label that is left over whether the scale is closed at its end."""
    unsure = known.among([*scale, *is_closed])
    doubtful = [label for label in is_closed if label not in unsure and _could_be_a_point(label, scale)]
    apart = [label for label in is_closed if label not in doubtful]
    has_amounts = all(re.search(r"\d", label) for label in scale)  # after 1, 2 and 3, "Other" may be more
    others = [label for label in apart if known.is_catch_all(label) and (is_closed[label] or not has_amounts)]
    no_answers = [label for label in apart if label in unsure or label in others]
    strangers = [label for label in apart if label not in no_answers]
    return ScaleFit(
        scale, no_answers, strangers, is_whole=not doubtful and all(is_closed[label] for label in strangers)
    )


def scale_among(labels: Sequence[str], known: NonAnswers) -> list[str]:
    """The labels that fit one order as they are listed. Empty if none do, or if another label may belong to it."""
    fit = best_fit(labels, known)
    return fit.scale if fit.is_whole else []


def positions(labels: Sized) -> list[float]:
    return [float(position) for position in range(1, len(labels) + 1)]


def numbers_of(scale: Sequence[str]) -> list[float]:
    """The numbers that a scale's labels give their own points, or none."""
    numbers, words = zip(*map(numbered, scale), strict=True)
    known = [number for number in numbers if number is not None]
    if is_a_run(numbers) or (len(set(known)) == len(scale) > 2 and not any(words[1:-1])):
        return known
    return own_numbers(scale)


def amounts_of(scale: Sequence[str]) -> list[float]:
    """Those of "$0, $5, $20", which share a unit, or of "None, 1, 2, 3 or more". Else none."""
    numbers = [numbered(label)[0] for label in scale]
    if numbers[:2] == [None, 1] and is_a_run(numbers[1:]) and not re.search(r"\d", scale[0]):
        return [float(count) for count in range(len(scale))]
    parts = [found for label in scale if (found := _WITH_UNIT.fullmatch(label))]
    units = {(re.sub(r"\s", "", found[1]), words_in(found[3])) for found in parts}
    if len(parts) < len(scale) or len(units) > 1:
        return []
    return [number_in(found[2]) for found in parts]


@lru_cache(maxsize=1024)
def _ends(labels: tuple[str, ...]) -> Ends | None:
    readings = list(_orders(labels))
    return Ends(*map(any, zip(*readings, strict=True))) if readings else None


def _orders(labels: Sequence[str]) -> Iterator[Ends]:
    numbers, words = zip(*map(numbered, labels), strict=True)
    if own_numbers(labels):
        yield Ends(bool(words[0]), bool(words[-1]))
        return
    whole = list(map(words_in, labels))
    worded = list(map(words_in, words)) if is_a_run(numbers) else whole
    for lexicon in lexicons():
        yield from amount_orders(whole, lexicon)
        if len(labels) <= MOST_WORDED_POINTS:
            yield from word_orders(worded, lexicon)


def _could_be_a_point(label: str, scale: Sequence[str]) -> bool:
    return could_be_a_point(words_in(numbered(label)[1]), list(map(words_in, scale)))
