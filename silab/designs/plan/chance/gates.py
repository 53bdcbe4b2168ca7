"""Gates: the questions whose answers decide whether a person who is not screened out is asked a later one."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from silab.designs.flows.model import END_OF_BLOCK, END_OF_SURVEY, Block, End, Flow, Group, Set, Shuffle, Step
from silab.designs.flows.pipes import fields_in, items_in
from silab.designs.flows.rehearsing.stand_in import screens
from silab.questions.logic import Condition

Gates = frozenset[str]  # the ids of items
NO_GATES: Gates = frozenset()


def gates_of(flow: Flow, paperwork: Collection[str]) -> dict[str, Gates]:
    """By the id of each item and box that has some, with the gates of those gates. Consent is none."""
    finder = _GateFinder(flow, paperwork)
    finder.steps(flow.steps, NO_GATES)
    return {name: gates for name, gates in finder.found.items() if gates}


def _compared(condition: Condition) -> set[tuple[str, str]]:
    """The same for a condition and its opposite."""
    return {(test.left, test.right) for test in condition.tests()}


class _GateFinder:
    def __init__(self, flow: Flow, paperwork: Collection[str]) -> None:
        self._flow = flow
        self._questions = {item.id for item in flow.items.values() if item.boxes and item.id not in paperwork}
        self._screens = list(map(_compared, screens(flow)))
        self._behind_field: defaultdict[str, Gates] = defaultdict(frozenset)
        self.found: defaultdict[str, Gates] = defaultdict(frozenset)

    def steps(self, steps: Sequence[Step], gates: Gates) -> Gates:
        """Returns those that can end the survey within these steps."""
        ending = NO_GATES
        for step in steps:
            here = gates | ending
            match step:
                case Block():
                    self._block(step, here)
                case Set():
                    for name, text in step.fields:
                        self._behind_field[name] |= here | self._read_by(text)
                case Group():
                    ending |= self.steps(step.steps, here | self._tested(step.when))
                case Shuffle():
                    for arm in step.arms:
                        ending |= self.steps(arm.steps, here | self._tested(arm.when))
                case End(screened=False):
                    ending |= here
        return ending

    def _block(self, block: Block, gates: Gates) -> None:
        for lap in (block.laps or {}).values():
            gates |= self._tested(lap.show_if)
        skipping: dict[str, Gates] = {}  # by where the skip leads
        for item in (self._flow.items[name] for name in block.items if name in self._flow.items):
            skipping.pop(item.id, None)
            own = gates.union(*skipping.values(), self._tested(item.show_if))
            self.found[item.id] |= own
            for box in item.boxes:
                self.found[box.id] |= own | self._tested(box.show_if)
            for skip in (skip for skip in block.skips if skip.after == item.id and skip.to != END_OF_SURVEY):
                target = skip.to if skip.to in block.items else END_OF_BLOCK
                skipping[target] = skipping.get(target, NO_GATES) | self._tested(skip.when)

    def _tested(self, condition: Condition) -> Gates:
        compared = _compared(condition)
        if compared in self._screens:
            return NO_GATES
        return NO_GATES.union(*(self._read_by(side) for sides in compared for side in sides))

    def _read_by(self, text: str) -> Gates:
        items = list(items_in(text))
        earlier = [self.found[name] for name in items] + [self._behind_field[name] for name in fields_in(text)]
        return NO_GATES.union(self._questions.intersection(items), *earlier)
