"""The copies of one question in different arms: finding them by place and answers, and giving them the same codes."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice, pairwise

from silab.designs.plan.chance.tracing import TracedQuestion
from silab.designs.plan.chance.trees import Tree, both, draws_in, either, in_any
from silab.designs.plan.model import Part, asking
from silab.questions.logic import as_number
from silab.questions.question import Question

LEAST_ALIKE = 0.5  # of their words, for two questions whose place does not decide
FOR_THE_SAME_PLACE = 0.1  # by which other words must be more alike, to overrule the place
SAME_WORDS = 2.0
MOST_ARMS_COMPARED = 24  # each later arm is compared with these alone


@dataclass(frozen=True, eq=False)
class Copies:
    """Questions that are one measure: a question, with its laps and its copies."""

    questions: tuple[TracedQuestion, ...]

    @property
    def first(self) -> TracedQuestion:
        return self.questions[0]

    @cached_property
    def asked(self) -> Tree[bool]:
        return in_any(question.asked for question in self.questions)

    @cached_property
    def words(self) -> frozenset[str]:
        return words_in(self.first.question.text)

    @cached_property
    def answers(self) -> Hashable:
        return answers_of(self.first.question)


def answers_of(question: Question) -> Hashable:
    """The same for two questions whose answers mean the same."""
    if question.number:
        return "number", question.span, question.number.times
    if question.scale:
        return "scale", frozenset(question.scale.items())
    return "several" if question.several else "options", frozenset(question.choices), question.correct


def wording_of(asked: TracedQuestion) -> Hashable:
    """Its words and answers, without what it is about, which stands above or below it. A matrix's row is part of it."""
    lines, item = asking(asked.question.text), asked.showings[0].item
    return tuple(lines if len(item.boxes) > 1 else lines[:1]), answers_of(asked.question)


def words_in(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[\u3040-\u9fff]|\w+", text.casefold()))


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """The share of their words that both have (Jaccard)."""
    return len(first & second) / (len(first | second) or 1)


def likeness(first: Copies, second: Copies) -> float:
    return overlap(first.words, second.words)


def with_laps(questions: Sequence[TracedQuestion]) -> list[Copies]:
    by_box: defaultdict[str, list[TracedQuestion]] = defaultdict(list)
    for question in questions:
        by_box[question.box].append(question)
    return [Copies(tuple(laps)) for laps in by_box.values()]


def matched(singles: Sequence[Copies], kind_of: Callable[[Copies], Hashable]) -> list[list[Copies]]:
    """In groups of which nobody is asked two. Only those of one kind are grouped, and the likeliest pairs first."""
    arms: defaultdict[Tree[bool], list[Copies]] = defaultdict(list)
    for single in singles:
        if draws_in(single.asked):
            arms[single.asked].append(single)
    pairs: list[Pair] = []
    earlier: list[Tree[bool]] = []
    for asked, own in arms.items():
        related = (other for other in earlier if draws_in(other) & draws_in(asked))
        for other in islice(related, MOST_ARMS_COMPARED):
            if both(asked, other) is False:
                pairs += _pairs(arms[other], own, kind_of)
        earlier.append(asked)
    group_of = {single: [single] for single in singles}
    asked_of = {single: single.asked for single in singles}  # by a group's first
    for _, first, second in sorted(pairs, key=lambda pair: -pair[0]):
        group, joining = group_of[first], group_of[second]
        if group is not joining and both(asked_of[group[0]], asked_of[joining[0]]) is False:
            asked_of[group[0]] = either(asked_of[group[0]], asked_of[joining[0]])
            group += joining
            group_of.update(dict.fromkeys(joining, group))
    groups: defaultdict[Copies, list[Copies]] = defaultdict(list)
    for single in singles:
        groups[group_of[single][0]].append(single)
    return list(groups.values())


Pair = tuple[float, Copies, Copies]


def _pairs(ours: list[Copies], theirs: list[Copies], kind_of: Callable[[Copies], Hashable]) -> Iterator[Pair]:
    """The questions of two arms that may be one, each pair with how likely that is."""
    is_same_shape = list(map(kind_of, ours)) == list(map(kind_of, theirs))
    for kind in dict.fromkeys(map(kind_of, ours)):
        left, right = ([single for single in arm if kind_of(single) == kind] for arm in (ours, theirs))
        for text in dict.fromkeys(single.first.question.text for single in left):
            same = [[single for single in arm if single.first.question.text == text] for arm in (left, right)]
            if len(same[0]) == len(same[1]):
                yield from ((SAME_WORDS, first, second) for first, second in zip(*same, strict=True))
                left = [single for single in left if single not in same[0]]
                right = [single for single in right if single not in same[1]]
        for left_rows, right_rows in _same_rows(left, right):
            yield from _by_place(left_rows, right_rows, is_same_shape=True)
            left = [single for single in left if single not in left_rows]
            right = [single for single in right if single not in right_rows]
        if left and len(left) == len(right):
            yield from _by_place(left, right, is_same_shape=is_same_shape)


def _same_rows(left: list[Copies], right: list[Copies]) -> list[tuple[list[Copies], list[Copies]]]:
    """Those that are about the same thing in both arms. Beside a long stem, that word would count for too little."""
    ours, theirs = _by_subject(left), _by_subject(right)
    return [(rows, theirs[subject]) for subject, rows in ours.items() if subject and len(rows) == len(theirs[subject])]


def _by_subject(arm: Sequence[Copies]) -> defaultdict[frozenset[str], list[Copies]]:
    """By the words of a matrix's row, or else by those that are not in all of the arm's other questions."""
    rows = [single for single in arm if len(single.first.showings[0].item.boxes) > 1]
    alone = [single.words for single in arm if single not in rows]
    stem = frozenset.intersection(*alone) if alone else frozenset()
    by_subject: defaultdict[frozenset[str], list[Copies]] = defaultdict(list)
    for single in arm:
        subject = words_in(asking(single.first.question.text)[-1]) if single in rows else single.words - stem
        by_subject[subject].append(single)
    return by_subject


def _by_place(left: list[Copies], right: list[Copies], *, is_same_shape: bool) -> Iterator[Pair]:
    has_places = _is_ordered(left) and _is_ordered(right)
    alike = [[likeness(first, second) for second in right] for first in left]
    for row, first in enumerate(left):
        best = max(range(len(right)), key=alike[row].__getitem__)
        rivals = [*alike[row], *(other[best] for other in alike)]
        is_clear = sum(rival >= alike[row][best] for rival in rivals) == 2  # itself, in its row and in its column
        if is_clear and alike[row][best] >= LEAST_ALIKE:
            yield alike[row][best], first, right[best]
        if has_places and (is_same_shape or alike[row][row] >= LEAST_ALIKE):
            yield alike[row][row] + FOR_THE_SAME_PLACE, first, right[row]


def _is_ordered(arm: Sequence[Copies]) -> bool:
    showings = dict.fromkeys(single.first.showings[0] for single in arm)
    return not any(first.is_shuffled_with(second) for first, second in combinations(showings, 2))


def on_one_scale(parts: Sequence[Part]) -> list[Part]:
    """An answer counts as the same answer does in the first arm. Qualtrics's codes go by how a question was edited."""
    arms: defaultdict[object, list[Part]] = defaultdict(list)
    for part in parts:
        arms[tuple(part.levels.values()), part.asked].append(part)
    first_arm, *others = arms.values()
    recoded = {}
    for arm in others:
        by_words = {part.question.text: part for part in first_arm}
        for place, part in enumerate(arm):
            in_its_place = first_arm[place] if len(arm) == len(first_arm) else first_arm[0]
            counterpart = by_words.get(part.question.text, in_its_place)
            is_beside_it = part.levels == counterpart.levels and both(part.asked, counterpart.asked) is not False
            if not (part.chosen or is_beside_it) and _has_other_codes(part.question, counterpart.question):
                codes = counterpart.question.choices
                recoded[part] = replace(part, recoded={label: codes[label] for label in part.question.choices})
    return [recoded.get(part, part) for part in parts]


def _has_other_codes(question: Question, counterpart: Question) -> bool:
    """For the same answers, and not because the researcher turned the codes of a question of opposite sense."""
    ours, theirs = question.scale, counterpart.scale
    if not ours or not theirs or ours == theirs or ours.keys() != theirs.keys():
        return False
    is_turned = list(ours) == list(theirs) and _rises(question) != _rises(counterpart)
    return not is_turned or question.text == counterpart.text


def _rises(question: Question) -> bool:
    first, *_, last = question.choices.values()
    return first < last


def have_unlike_ranks(first: Question, second: Question) -> bool:
    """Whether their values only number their answers, as those of a scale of five and one of seven do."""
    return set(first.choices) != set(second.choices) and _has_ranks(first) and _has_ranks(second)


def _has_ranks(question: Question) -> bool:
    scale = question.scale or {}
    are_amounts = all(as_number(label.strip("$€£% ")) == value for label, value in scale.items())
    return not are_amounts and all(above - below == 1 for below, above in pairwise(sorted(scale.values())))
