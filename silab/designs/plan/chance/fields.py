"""What a flow's fields may hold at one point, and what its conditions may come to, however the draws fall."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from silab.base.seeds import digest
from silab.designs.flows.memory import BUILT_IN
from silab.designs.flows.model import End, Flow, Group
from silab.designs.flows.pipes import answer_named, field_named, fields_in, fill, locators
from silab.designs.flows.reach import scripted_fields
from silab.designs.flows.rehearsing.stand_in import screens
from silab.designs.plan.chance.trees import Draw, Tree, by_level, combine, draws_in, in_all, in_any, opposite, ways
from silab.questions.logic import COMPARISONS, Condition

MOST_VALUES = 200
MOST_WAYS = 4096  # of the draws behind one value
LONGEST_VALUE = 100_000

Values = frozenset[str]  # those that answers leave possible
UNKNOWN = "\0"  # begins a value that cannot be worked out. What follows tells one such value from another.
BLANK: Values = frozenset({""})
SHOWN: Values = frozenset({"1"})
ANYTHING: Values = frozenset({UNKNOWN})


class Value(NamedTuple):
    possible: Tree[Values]
    behind: frozenset[Draw] = frozenset()  # draws that it depends on, in a way that the tree does not show

    def trees(self) -> list[Tree[object]]:
        draws = sorted(self.behind, key=lambda draw: draw.rank)
        return [self.possible, *(by_level(draw, str) for draw in draws)]


class Truth(NamedTuple):
    possible: Tree[bool]
    certain: Tree[bool]  # whatever a person answers


def shown_field(item: str) -> str:
    """Whether an item was shown is kept as a field is, under a name that no field has."""
    return UNKNOWN + item


@dataclass
class FieldValues:
    flow: Flow
    values: dict[str, Value]

    @classmethod
    def at_start(cls, flow: Flow) -> "FieldValues":
        unknown = {*flow.from_link, *scripted_fields(flow), *(flow.draw.fields if flow.draw else ())}
        values = dict.fromkeys(unknown, Value(ANYTHING))
        values |= {name: Value(frozenset({text})) for name, text in (BUILT_IN | flow.fixed_fields).items()}
        return cls(flow, values)

    def copy(self) -> "FieldValues":
        return FieldValues(self.flow, dict(self.values))

    def __getitem__(self, name: str) -> Value:
        return self.values.get(name, Value(BLANK))

    def set(self, name: str, value: Value) -> None:
        if name not in self.flow.fixed_fields:
            self.values[name] = value

    def take(self, other: "FieldValues", when: Truth) -> None:
        """The other's values, for those of whom it is true."""
        for name, theirs in other.values.items():
            ours = self[name]
            if theirs == ours or when.certain is True:
                self.values[name] = theirs
                continue
            behind = ours.behind | theirs.behind
            draws = draws_in(*when, theirs.possible, ours.possible)
            if len(draws) > 2 * MOST_WAYS.bit_length():
                self.values[name] = Value(ANYTHING, behind | draws)
            else:
                self.values[name] = Value(combine(_chosen, *when, theirs.possible, ours.possible), behind)

    def set_by_script(self, script: str) -> None:
        for name in re.findall(r"set\w*EmbeddedData\(\s*[\"']([^\"']+)", script):
            self.set(name, Value(ANYTHING))

    def filled(self, text: str) -> Value:
        read = {locator: self._read(locator) for locator in locators(text)}
        if not read:
            return Value(frozenset({fill(text, str)}))
        behind = frozenset[Draw]().union(*(value.behind for value in read.values()))
        trees = [value.possible for value in read.values()]
        if len(trees) > 1 and ways(draws_in(*trees)) > MOST_WAYS:
            return Value(ANYTHING, behind | draws_in(*trees))
        return Value(combine(lambda *values: _filled(text, dict(zip(read, values, strict=True))), *trees), behind)

    def _read(self, locator: str) -> Value:
        if (name := field_named(locator)) is not None:
            return self[name]
        if not (answer := answer_named(locator)):
            return Value(ANYTHING)
        _, item, _, path = answer
        shown = self[shown_field(item)]
        if path == ["QuestionDisplayed"]:
            return shown
        unanswered = BLANK | {"0"} if path[0].endswith("Count") else BLANK
        return Value(combine(lambda was_shown: unanswered if was_shown == BLANK else ANYTHING, shown.possible))

    def behind(self, condition: Condition) -> frozenset[Draw]:
        """The draws that it depends on, in a way that its truth does not show."""
        names = (name for test in condition.tests() for side in (test.left, test.right) for name in fields_in(side))
        return frozenset[Draw]().union(*(self[name].behind for name in names))

    def truth(self, condition: Condition) -> Truth:
        if condition.operator in COMPARISONS:
            left, right = self.filled(condition.left), self.filled(condition.right)
            outcomes = combine(lambda *sides: _outcomes(condition, *sides), left.possible, right.possible)
            return Truth(
                combine(lambda found: True in found, outcomes), combine(lambda found: False not in found, outcomes)
            )
        parts = [self.truth(part) for part in condition.parts]
        joined = in_any if condition.operator == "Or" else in_all
        whole = Truth(joined(part.possible for part in parts), joined(part.certain for part in parts))
        return Truth(opposite(whole.certain), opposite(whole.possible)) if condition.operator == "Not" else whole


def decided_outside(flow: Flow) -> list[str]:
    """The fields that choose what is shown, and that the link, a script or a wide random number sets."""
    drawn = {name for name, value in flow.settings if "rand://" in value}
    dealt = {factor.field for factor in flow.factors.values()}
    unknown = {*flow.from_link, *scripted_fields(flow), *drawn} - {*dealt, *flow.fixed_fields, *BUILT_IN}
    groups = (step for step in flow.every_step if isinstance(step, Group))
    ending = [*screens(flow), *(group.when for group in groups if all(isinstance(own, End) for own in group.steps))]
    tests = (test for condition in flow.conditions() if condition not in ending for test in condition.tests())
    tested = (name for test in tests for side in (test.left, test.right) for name in fields_in(side))
    return [name for name in dict.fromkeys(tested) if name in unknown]


def piped_random_numbers(flow: Flow) -> list[str]:
    """The fields that hold a wide random number which people read before they answer, unlike a completion code."""
    drawn = {name for name, value in flow.settings if "rand://" in value}
    items = [flow.items[name] for block in flow.blocks for name in block.items if name]
    while items and all(box.kind == "text" for box in items[-1].boxes):
        items.pop()
    read = (name for item in items for text in item.texts() for name in fields_in(text))
    return [name for name in dict.fromkeys(read) if name in drawn]


def _chosen(is_possible: bool, is_certain: bool, theirs: Values, ours: Values) -> Values:
    if is_certain:
        return theirs
    return ours | theirs if is_possible else ours


def _is_known(values: Iterable[str]) -> bool:
    return not any(value.startswith(UNKNOWN) for value in values)


def _filled(text: str, read: Mapping[str, Values]) -> Values:
    combinations = 1
    for values in read.values():
        combinations *= len(values)
    length = sum(len(value) for values in read.values() for value in values)
    if combinations > MOST_VALUES or length > LONGEST_VALUE or not all(map(_is_known, read.values())):
        return frozenset({UNKNOWN + digest(text, [sorted(values) for values in read.values()])})
    every = (dict(zip(read, values, strict=True)) for values in product(*read.values()))
    return frozenset(fill(text, lambda locator: values.get(locator, "")) for values in every)  # noqa: B023


def _outcomes(test: Condition, left: Values, right: Values) -> frozenset[bool]:
    sides = {test.left: left, test.right: right}
    return frozenset(test.outcomes(lambda text: sides[text] if _is_known(sides[text]) else None))
