"""What a subject can come to see, found without walking: answers and chance are left open."""

import math
from collections import ChainMap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from silab.designs.flows.memory import BUILT_IN
from silab.designs.flows.model import Block, End, Flow, Group, Set, Shuffle, Step, within
from silab.designs.flows.pipes import PIPE, answer_named, field_named, fields_in, fill, locators
from silab.designs.flows.scripts import sets_fields
from silab.questions.logic import Condition, all_of, as_number

MOST_VALUES = 200
MOST_TRIED = 4096  # combinations of answers
TINY = 0.001

Possible = dict[str, frozenset[str] | None]  # by field, the values that it may have, or None for any
_BLANK = frozenset({""})


@dataclass
class Reachable:
    items: set[str] = field(default_factory=set)
    shuffles: set[str] = field(default_factory=set)
    sure_factors: set[str] = field(default_factory=set)  # met by everyone who goes on


def scripted_fields(flow: Flow) -> set[str]:
    """Those that a script may set: any that it names, and any that nothing else sets."""
    scripts = "\n".join(text for text in scripts_of(flow) if sets_fields(text))
    named = {*flow.fields, *fields_read(flow)} if scripts else set()
    given = {name for name, _ in flow.settings}
    return {name for name in named if name not in given or name.removeprefix("__js_") in scripts}


def scripts_of(flow: Flow) -> list[str]:
    return [flow.header, *(text for item in flow.items.values() for text in (item.script, item.text))]


def fields_read(flow: Flow) -> set[str]:
    texts = [text for item in flow.items.values() for text in (*item.texts(), item.script)]
    texts += [side for condition in flow.conditions() for test in condition.tests() for side in (test.left, test.right)]
    texts += [value for _, value in flow.settings]
    texts += [text for block in flow.blocks for lap in (block.laps or {}).values() for text in lap.fields.values()]
    return {name for text in texts for name in fields_in(text)}


class Explorer:
    def __init__(self, flow: Flow, *, any_link: bool = False) -> None:
        """With `any_link`, the survey's link may set its fields to anything, as people's may have."""
        self._flow, self._unknown = flow, scripted_fields(flow)
        if any_link:
            self._unknown |= set(flow.from_link).difference(flow.fixed_fields)

    def reach(self, levels: Mapping[str, str]) -> Reachable:
        self._levels, self._found = {**self._flow.fixed_levels, **levels}, Reachable()
        fields = {**BUILT_IN, **self._flow.fixed_fields}
        start: Possible = {name: frozenset({value}) for name, value in fields.items()}
        self._steps(self._flow.steps, start, sure=True, followed=False)
        return self._found

    def _values(self, text: str, fields: Possible) -> frozenset[str] | None:
        if "$e{" in text:
            return None
        each: dict[str, frozenset[str]] = {}
        for locator in locators(text):
            if (name := field_named(locator)) is not None:
                values = None if name in self._unknown else fields.get(name, _BLANK)
            elif (answer := answer_named(locator)) and answer[1] not in self._found.items:
                values = _BLANK | {"0"} if answer[3][0].endswith("Count") else _BLANK
            else:
                values = None
            if values is None or len(values) ** (len(each) + 1) > MOST_VALUES:
                return None
            each[locator] = values
        every = (dict(zip(each, values, strict=True)) for values in product(*each.values()))
        return frozenset(fill(text, filling.__getitem__) for filling in every)

    def _outcomes(self, condition: Condition, fields: Possible) -> Collection[bool]:
        return condition.outcomes(lambda text: self._values(text, fields))

    def _steps(self, steps: Sequence[Step], fields: Possible, *, sure: bool, followed: bool) -> bool:
        """False if nobody goes on. `followed` says that questions come after these steps."""
        last = max((at for at, step in enumerate(steps) if self._asks(step)), default=-1)
        for at, step in enumerate(steps):
            more = followed or at < last
            match step:
                case Block():
                    self._block(step, fields)
                case Set():
                    for name, text in step.fields:
                        fields[name] = fields[name] if name in self._flow.fixed_fields else self._values(text, fields)
                case Group() if not self._group(step, fields, sure=sure, followed=more):
                    return False
                case Shuffle() if not self._shuffle(step, fields, sure=sure, followed=more):
                    return False
                case End():
                    return False
        return True

    def _asks(self, step: Step) -> bool:
        blocks = (inner for inner in within([step]) if isinstance(inner, Block))
        return any(self._flow.items[name].boxes for block in blocks for name in block.items if name)

    def _block(self, block: Block, fields: Possible) -> None:
        names = [name for name in block.items if name and not (block.order and name in block.order.hidden)]
        for _ in range(2 if block.order or block.laps else 1):  # then one may come after another that it stands before
            for name in names:
                if name not in self._found.items and True in self._outcomes(self._flow.items[name].show_if, fields):
                    self._found.items.add(name)

    def _group(self, group: Group, fields: Possible, *, sure: bool, followed: bool) -> bool:
        outcomes = self._outcomes(group.when, fields)
        if True not in outcomes:
            return True
        if False not in outcomes:
            return self._steps(group.steps, fields, sure=sure, followed=followed)
        # A branch on an answer that holds the rest of the survey, as one on consent may, leaves out only those who end.
        on_answers = all(answer_named(locator) for test in group.when.tests() for locator in PIPE.findall(test.left))
        inside = dict(fields)
        if self._steps(group.steps, inside, sure=sure and on_answers and not followed, followed=followed):
            _merge(fields, [dict(fields), inside])
        return True

    def _shuffle(self, step: Shuffle, fields: Possible, *, sure: bool, followed: bool) -> bool:
        self._found.shuffles.add(step.id)
        # Where branches differ in who can be drawn for them, chance alone does not decide the level.
        conditions = [arm.when for arm in step.arms]
        is_free = len(set(conditions)) == 1 or all(False not in self._outcomes(when, fields) for when in conditions)
        self._found.sure_factors.update(step.factors if sure and is_free else ())
        arms = [arm for arm in step.arms if all(self._levels.get(name, its) == its for name, its in arm.levels.items())]
        if step.pick == 1 or step.factors:
            ends = [dict(fields) for _ in arms]
            known, met = self._found.sure_factors, []
            for arm, own in zip(arms, list(ends), strict=True):
                self._found.sure_factors = set()
                if not self._steps(arm.steps, own, sure=sure, followed=followed):
                    ends = [end for end in ends if end is not own]
                met.append(self._found.sure_factors)
            self._found.sure_factors = known | (set.intersection(*met) if met else set())
            _merge(fields, ends)
            return bool(ends or not arms)
        # Any arm may come first, so each may find what any other has set or asked.
        for inner in within([step]):
            for name, text in inner.fields if isinstance(inner, Set) else ():
                _merge(fields, [dict(fields), {**fields, name: None if locators(text) else frozenset({text})}])
        for _ in range(1 if any(isinstance(inner, Shuffle) for arm in arms for inner in within(arm.steps)) else 2):
            for arm in arms if step.pick else ():
                inside = dict(fields)
                self._steps(arm.steps, inside, sure=sure and step.pick >= len(arms), followed=True)
                _merge(fields, [dict(fields), inside])
        return True


def _merge(fields: Possible, each: Sequence[Possible]) -> None:
    for name in {name for possible in each for name in possible}:
        values = [possible.get(name, _BLANK) for possible in each]
        fields[name] = None if None in values else frozenset().union(*filter(None, values))


def exclude_each_other(flow: Flow, first: Sequence[Group], second: Sequence[Group]) -> bool:
    """Whether nobody can be within both sets of branches, by trying every answer and value that they tell apart."""
    if not (first and second):
        return False
    together = all_of(*(branch.when for branch in (*first, *second)))
    tests, order = list(together.tests()), list(map(id, flow.every_step))
    between = flow.every_step[order.index(id(first[0])) : order.index(id(second[-1]))]
    reset = {name for step in between if isinstance(step, Set) for name, _ in step.fields}
    if any(_may_change(test, reset) for test in tests):
        return False
    by_subject: dict[object, list[dict[str, str]]] = {}
    for test in tests:
        by_subject.setdefault(_one_answer(flow, test.left), [{}]).extend({test.left: own} for own in _telling(test))
    if math.prod(map(len, by_subject.values())) > MOST_TRIED:
        return False
    for chosen in product(*by_subject.values()):
        values = ChainMap(*chosen)
        if together.holds(lambda text: values.get(text, "" if "$" in text else text)):  # noqa: B023
            return False
    return True


def _may_change(test: Condition, reset: set[str]) -> bool:
    """Or cannot be tried with a few values."""
    is_open = test.operator in ("Contains", "DoesNotContain", "MatchesRegex") or "$" in test.right
    return is_open or not reset.isdisjoint(fields_in(test.left))


def _one_answer(flow: Flow, text: str) -> object:
    """The same for tests of the options of a question that takes only one."""
    answer = next(filter(None, map(answer_named, locators(text))), None)
    if not answer or answer[3][0] != "SelectableChoice" or answer[1] not in flow.items:
        return text
    lap, name, part, path = answer
    boxes = flow.items[name].boxes
    is_single = all(box.kind != "several" and (not box.row or len(path) > 2) for box in boxes if box.beside is None)
    return (lap, name, part, *path[:-1]) if is_single else text


def _telling(test: Condition) -> list[str]:
    number = as_number(test.right)
    return [test.right, "other"] if number is None else [f"{number + step:f}" for step in (-TINY, 0, TINY)]
