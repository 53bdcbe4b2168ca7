"""What a person's answers must be like for them to get to a question."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

from silab.designs.flows.memory import Filled, Memory
from silab.designs.flows.model import END_OF_SURVEY, Block, End, Flow, Group, Item, Set, Shuffle, Step
from silab.designs.flows.pipes import PIPE, field_named, items_in, locators
from silab.questions.logic import ALWAYS, Condition, all_of, any_of, negated

MOST_TESTS = 100  # in the settings of a field that are followed, as fields that are set from each other multiply


def items_tested(condition: Condition) -> set[str]:
    return {name for test in condition.tests() for side in (test.left, test.right) for name in items_in(side)}


def own_ways(flow: Flow) -> dict[str, Condition]:
    """By item, the condition on which it is shown."""
    finder = _WayFinder(flow)
    finder.steps(flow.steps, ALWAYS)
    return {name: any_of(*ways) for name, ways in finder.ways.items()}


def ways_to(flow: Flow, items: Iterable[str]) -> tuple[Condition, ...]:
    """The conditions on which these items are shown, and then those of the questions that they test."""
    every_way = own_ways(flow)
    waiting, ways = list(items), dict[str, Condition]()
    while waiting:
        if (name := waiting.pop()) not in ways and name in every_way:
            ways[name] = every_way[name]
            waiting += sorted(items_tested(ways[name]))
    return tuple(way for way in ways.values() if items_tested(way))


def options_that_allow(flow: Flow, item: Item, way: Condition) -> set[str]:
    """The keys of those options of a single choice with which the way may be open, whatever else a person answers."""
    (box,) = (box for box in item.boxes if box.beside is None)
    memory, keys = Memory(flow, random.Random(0)), [option.key for option in box.options]

    def known(text: str) -> list[str] | None:
        is_of_item = list(items_in(text)) == [item.id] * len(locators(text))
        return [memory.value(text)] if is_of_item else None

    allowing = set()
    for key in keys:
        memory.filled[item.id] = {"": Filled(item, {box.id: keys}, {box.id: (key,)})}
        if True in way.outcomes(known):
            allowing.add(key)
    return allowing


class _WayFinder:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._settings: defaultdict[str, list[tuple[Condition, str]]] = defaultdict(list)  # by field
        self.ways: defaultdict[str, list[Condition]] = defaultdict(list)  # by item, one for each of its places

    def steps(self, steps: Sequence[Step], way: Condition) -> list[Condition]:
        """Returns the conditions for getting past the ends within these steps."""
        past_ends: list[Condition] = []
        for step in steps:
            here = all_of(way, *past_ends)
            match step:
                case Block():
                    self._block(step, here)
                case Set():
                    for name, text in step.fields:
                        self._settings[name].append((way, text))
                case Group():
                    past_ends += self._branch(step.steps, step.when, here)
                case Shuffle():
                    for arm in step.arms:
                        past_ends += self._branch(arm.steps, arm.when, here)
                case End():
                    return [negated(ALWAYS)]
        return past_ends

    def _branch(self, steps: Sequence[Step], when: Condition, way: Condition) -> list[Condition]:
        when = self._on_answers(when)
        past_ends = [any_of(negated(when), past) for past in self.steps(steps, all_of(way, when))]
        return [past for past in past_ends if items_tested(past)]

    def _block(self, block: Block, way: Condition) -> None:
        if block.laps:
            way = all_of(way, self._on_answers(any_of(*(lap.show_if for lap in block.laps.values()))))
        not_skipped: defaultdict[str, list[Condition]] = defaultdict(list)  # by where the skip leads
        for item in (self._flow.items[name] for name in block.items if name in self._flow.items):
            not_skipped.pop(item.id, None)
            own = [item.show_if, *(condition for those in not_skipped.values() for condition in those)]
            if item.boxes:
                own.append(any_of(*dict.fromkeys(box.show_if for box in item.boxes)))
            self.ways[item.id].append(all_of(way, *map(self._on_answers, own)))
            for skip in (skip for skip in block.skips if skip.after == item.id and skip.to != END_OF_SURVEY):
                not_skipped[skip.to].append(negated(skip.when))

    def _on_answers(self, condition: Condition) -> Condition:
        """With each test of a field put as a test of what the field was last set to."""
        if condition.parts:
            return condition.model_copy(update={"parts": tuple(map(self._on_answers, condition.parts))})
        pipe = PIPE.fullmatch(condition.left)
        settings = self._settings.get(field_named(pipe[1]) or "") if pipe else None
        if not settings or sum(1 + len(list(way.tests())) for way, _ in settings) > MOST_TESTS:
            return condition
        holds = condition.model_copy(update={"left": ""})
        for way, text in settings:
            as_set = condition.model_copy(update={"left": text})
            holds = any_of(all_of(way, as_set), all_of(negated(way), holds))
        return holds if items_tested(holds) else condition
