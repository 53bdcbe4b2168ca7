"""Answers for a rehearsal, which calls no model: drawn at random, but so as to pass what would end the survey."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from silab.base.seeds import seeded
from silab.designs.flows.model import END_OF_SURVEY, End, Flow, Group
from silab.designs.flows.pipes import fields_in, items_in
from silab.designs.flows.rehearsing.ways import items_tested
from silab.designs.flows.showing import Shown, ShownBox
from silab.designs.flows.walker import Answered, Walker
from silab.questions.forms import Given, Number
from silab.questions.logic import Condition, all_of, as_number, negated

MOST_TRIES = 200
OWN_WORDS = "[its own answer]"

_Asked = TypeVar("_Asked")
_Told = TypeVar("_Told")


def conversed(
    steps: Generator[_Asked, _Told, None], reply: Callable[[_Asked], _Told]
) -> Iterator[tuple[_Asked, _Told]]:
    with suppress(StopIteration):
        asked = next(steps)
        while True:
            yield asked, (told := reply(asked))
            asked = steps.send(told)


def screens(flow: Flow) -> list[Condition]:
    """The conditions on which a subject is sent away."""
    groups = (step for step in flow.every_step if isinstance(step, Group))
    found = [group.when for group in groups if any(isinstance(step, End) and step.screened for step in group.steps)]
    return found + [skip.when for block in flow.blocks for skip in block.skips if skip.to == END_OF_SURVEY]


class StandIn:
    def __init__(self, walker: Walker, aims: Sequence[Condition] = ()) -> None:
        """It meets as much of its `aims` as it can without being screened out."""
        self._aims = [(aim, items_tested(aim)) for aim in aims]
        self._walker, self._screens = walker, [(screen, items_tested(screen)) for screen in screens(walker.flow)]
        self._draw = seeded(walker.subject.seed, "stand-in", walker.subject.position)

    def answers(self, page: Sequence[Shown]) -> Answered:
        here = {shown.item.id for shown in page}
        shunned = [screen for screen, tested in self._screens if tested & here]
        shunned += [negated(shown.item.valid_if) for shown in page if any(shown.item.valid_if.tests())]
        wanted = [test.right for condition in shunned for test in condition.tests() if test.right]
        answers: dict[str, Given | None] = {}
        for _ in range(MOST_TRIES):
            answers = {name: given for shown in page for name, given in self._item(shown, wanted)}
            self._walker.enter(page, answers)
            if all(False in condition.outcomes(self._known) for condition in shunned):
                break
        aims = [aim for aim, tested in self._aims if tested & here]
        if not (shunned or aims):
            return answers
        return self._steered(page, answers, all_of(*map(negated, shunned)), all_of(*aims))

    def _steered(self, page: Sequence[Shown], answers: Answered, needed: Condition, aim: Condition) -> Answered:
        """Chance seldom gives a rare answer, so each question's answers are tried in turn."""

        def misses(tried: Answered) -> tuple[int, int]:
            self._walker.enter(page, tried)
            return needed.misses(self._known), aim.misses(self._settled)

        wanted = all_of(needed, aim)
        if misses(answers) == (0, 0):
            return answers
        tested, texts = items_tested(wanted), [test.right for test in wanted.tests() if test.right]
        for shown in (own for own in page if own.item.id in tested and not own.item.ranks and own.total is None):
            for box in shown.boxes:
                others = ({**answers, box.id: given} for given in _worth_trying(box, texts))
                answers = min([answers, *others], key=misses)
        self._walker.enter(page, answers)
        return answers

    def _settled(self, text: str) -> list[str] | None:
        """A field that is still to be set may come to anything."""
        return self._known(text) if self._walker.memory.fields.keys() >= set(fields_in(text)) else None

    def _known(self, text: str) -> list[str] | None:
        memory = self._walker.memory
        return [memory.value(text)] if memory.filled.keys() >= set(items_in(text)) else None

    def _item(self, shown: Shown, wanted: list[str]) -> Iterator[tuple[str, Given | None]]:
        amounts = [box for box in shown.boxes if box.box.beside is None]
        ranks = self._draw.sample(range(1, len(amounts) + 1), len(amounts)) if shown.item.ranks else []
        for box in shown.boxes:
            if box.box.beside is not None:
                yield box.id, ""
            elif ranks:
                yield box.id, float(ranks.pop())
            elif shown.total is not None:
                each = shown.total // len(amounts)
                yield box.id, shown.total - each * (len(amounts) - 1) if box is amounts[0] else each
            else:
                yield box.id, self._box(box, wanted)

    def _box(self, box: ShownBox, wanted: list[str]) -> Given | None:
        draw, labels = self._draw, [option.label for option in box.options.values()]
        if box.box.kind == "several":
            labels = [option.label for option in box.options.values() if not option.alone] or labels[:1]
            least = min(max(box.box.least, 1), len(labels))
            return draw.sample(labels, draw.randint(least, max(least, min(box.box.most or 4, len(labels)))))
        if labels:
            return draw.choice(labels)
        if not isinstance(box.form, Number):
            return draw.choice([OWN_WORDS, *wanted])
        low = box.form.min if box.form.min is not None else min(1, box.form.max or 1)
        high = box.form.max if box.form.max is not None else low + 60
        near = [number for text in wanted if (number := as_number(text)) is not None and low <= number <= high]
        return draw.choice([min(high, max(low, float(round(draw.uniform(low, high))))), *near])


def _worth_trying(box: ShownBox, texts: Sequence[str]) -> Sequence[Given]:
    """`texts` are what conditions compare answers with."""
    labels = [option.label for option in box.options.values()]
    if box.box.kind == "several":
        return [[label] for label in labels] if box.box.least <= 1 else []
    if labels or not isinstance(box.form, Number):
        return labels or texts
    near = [number + step for number in map(as_number, texts) if number is not None for step in (0, 1, -1)]
    low = -math.inf if box.form.min is None else box.form.min
    high = math.inf if box.form.max is None else box.form.max
    return [min(high, max(low, number)) for number in near]


def rehearsed(walker: Walker, aims: Sequence[Condition] = ()) -> list[list[Shown]]:
    return [page for page, _ in conversed(walker.pages(), StandIn(walker, aims).answers)]
