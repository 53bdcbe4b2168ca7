"""One pass through a flow that leaves the draws open: who is shown each item, and which draws change its words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import NamedTuple

from silab.designs.flows.model import (
    END_OF_BLOCK,
    END_OF_SURVEY,
    FROM_POOL,
    SHUFFLED,
    Arm,
    Block,
    End,
    Group,
    Item,
    Set,
    Shuffle,
    Skip,
    Step,
    within,
)
from silab.designs.flows.pipes import fields_in
from silab.designs.flows.rehearsing.ways import items_tested
from silab.designs.flows.words import is_telling
from silab.designs.model import Design
from silab.designs.plan.chance.draws import Draws
from silab.designs.plan.chance.fields import ANYTHING, BLANK, SHOWN, FieldValues, Truth, Value, shown_field
from silab.designs.plan.chance.trees import (
    Draw,
    Tree,
    at_level,
    both,
    by_level,
    combine,
    draws_in,
    either,
    in_all,
    in_any,
    opposite,
)
from silab.questions.logic import ALWAYS
from silab.questions.question import Question


class DrawnPosition(NamedTuple):
    """One of the parts that a draw puts in random order."""

    draw: Draw
    position: int


@dataclass(frozen=True, eq=False)
class Showing:
    """An item, at one place in the flow."""

    position: int
    item: Item
    block: Block
    block_start: int  # the position of its block's first showing
    content: object  # the same for two that read the same
    shown: Tree[bool]
    piped: tuple[Tree[object], ...] = ()  # whatever else changes what it shows
    slots: tuple[DrawnPosition, ...] = ()  # from the outermost
    selecting: frozenset[Draw] = frozenset()  # draws that decide who is shown it, in a way that `shown` does not tell
    gates: frozenset[object] = frozenset()  # the conditions on answers, and the samples, that decide this too
    ends_before: int = 0  # places where the survey may have ended by then

    @cached_property
    def draws(self) -> frozenset[Draw]:
        return draws_in(self.shown, *self.piped)

    def may_precede(self, other: "Showing") -> bool:
        if self.position <= other.position:
            return True
        if self.block_start == other.block_start and len(self.block.laps or ()) > 1:
            return True
        return self.is_shuffled_with(other)

    def is_shuffled_with(self, other: "Showing") -> bool:
        pairs = zip(self.slots, other.slots, strict=False)
        return any(ours.draw is theirs.draw and ours.position != theirs.position for ours, theirs in pairs)


@dataclass(eq=False)
class TracedQuestion:
    """A question of the design, with the places where it is asked."""

    question: Question
    names: set[str]  # all that a researcher may call it by
    box: str  # its id outside any loop
    lap: str = ""
    asked: Tree[bool] = False
    showings: list[Showing] = field(default_factory=list)
    is_labels: bool = False  # it is what a coder made of the open question that is asked there


@dataclass
class Trace:
    showings: list[Showing] = field(default_factory=list)
    questions: dict[str, TracedQuestion] = field(default_factory=dict)  # as they first come
    met: dict[Draw, Tree[bool]] = field(default_factory=dict)  # under which other draws each is made
    starts: dict[Draw, int] = field(default_factory=dict)  # the position of the first showing after each is made
    by_answers: set[Draw] = field(default_factory=set)  # those whose arms are open to different people
    # Those in branches that answers decide, each with the numbers of these branches.
    under_answers: dict[Draw, frozenset[int]] = field(default_factory=dict)
    closed: dict[Draw, Tree[bool]] = field(default_factory=dict)  # where the arm that is drawn gives way to another
    nested: dict[tuple[Draw, str], Draw] = field(default_factory=dict)  # by an arm that is only another randomizer


def trace_of(design: Design) -> Trace:
    tracer = _Tracer(design)
    tracer.steps(design.pages.steps, FieldValues.at_start(design.pages), _Where(True))
    questions = tracer.trace.questions
    # Nobody stays in a closed arm, so the questions of the arms that stand in for it are still each other's copies.
    for draw, closed in tracer.trace.closed.items():
        for asked in (asked for asked in questions.values() if closed and draw in draws_in(asked.asked)):
            asked.asked = both(asked.asked, opposite(closed)) or asked.asked
    for ask in design.asks:
        if source := questions.get(ask.labels_of):
            name = ask.question.id
            questions[name] = TracedQuestion(
                ask.question, {name}, name, "", source.asked, source.showings, is_labels=True
            )
    return tracer.trace


class _Where(NamedTuple):
    here: Tree[bool]  # who can come this way
    slots: tuple[DrawnPosition, ...] = ()
    behind: frozenset[Draw] = frozenset()  # draws that decide this too, in a way that `here` does not show
    gates: frozenset[object] = frozenset()

    def narrowed(self, holds: Tree[bool], behind: frozenset[Draw] = frozenset()) -> "_Where":
        return self._replace(here=both(self.here, holds), behind=self.behind | behind)

    def past(self, gate: object, passes: Truth) -> "_Where":
        """It counts only where the draws leave open who passes."""
        return self if passes.possible is passes.certain else self._replace(gates=self.gates | {gate})

    def within(self, slot: DrawnPosition | None) -> "_Where":
        return self._replace(slots=(*self.slots, slot)) if slot else self


class _Tracer:
    def __init__(self, design: Design) -> None:
        self._flow = flow = design.pages
        self._questions = {ask.question.id: ask.question for ask in design.asks}
        self._draws = Draws(flow)
        conditions = (*flow.conditions(), *(arm.when for step in flow.shuffles for arm in step.arms))
        self._tested = {name for condition in conditions for name in items_tested(condition)}
        self._branch_numbers = count()
        self._ends = 0
        self._meetings: list[Draw] = []
        self.trace = Trace()

    def steps(self, steps: Sequence[Step], fields: FieldValues, where: _Where) -> Tree[bool]:
        """Returns the draws under which a person who takes these steps can go on after them."""
        goes_on: Tree[bool] = True
        for step in steps:
            if where.here is False:
                break
            passes = self._step(step, fields, where)
            goes_on = both(goes_on, passes)
            where = where.narrowed(passes)
        return goes_on

    def _step(self, step: Step, fields: FieldValues, where: _Where) -> Tree[bool]:
        match step:
            case Block():
                return self._block(step, fields, where)
            case Set():
                for name, text in step.fields:
                    fields.set(name, fields.filled(text))
            case Group():
                return self._branch(step, fields, where)
            case Shuffle() if step.factors:
                return self._one_arm(step, fields, where)
            case Shuffle() if step.pick:
                return self._several_arms(step, fields, where)
            case End():
                self._ends += 1
                return False
        return True

    def _branch(self, step: Group, fields: FieldValues, where: _Where) -> Tree[bool]:
        inside, when = fields.copy(), fields.truth(step.when)
        met_before, number = len(self._meetings), next(self._branch_numbers)
        within_it = where.narrowed(when.possible, fields.behind(step.when)).past(step.when, when)
        goes_on = self.steps(step.steps, inside, within_it)
        if when.possible is not when.certain:
            for draw in self._meetings[met_before:]:
                self.trace.under_answers[draw] = self.trace.under_answers.get(draw, frozenset()) | {number}
        fields.take(inside, Truth(both(when.possible, goes_on), when.certain))
        return either(goes_on, opposite(when.certain))

    def _meet(self, draw: Draw, where: _Where) -> None:
        self._meetings.append(draw)
        self.trace.met[draw] = either(self.trace.met.get(draw, False), where.here)
        self.trace.starts.setdefault(draw, len(self.trace.showings))

    def _one_arm(self, step: Shuffle, fields: FieldValues, where: _Where) -> Tree[bool]:
        fixed = self._flow.fixed_levels
        draws = [self._draws.dealt(name) for name in step.factors if name not in fixed]
        arms = [arm for arm in step.arms if all(fixed.get(name, level) == level for name, level in arm.levels.items())]
        arms = list({tuple(arm.levels.values()): arm for arm in arms}.values())
        drawn = [in_all(at_level(draw, arm.levels[draw.name]) for draw in draws) for arm in arms]
        opens = [fields.truth(arm.when) for arm in arms]
        # One who draws an arm whose branch is false gets another.
        redrawn = in_any(both(own, opposite(truth.possible)) for own, truth in zip(drawn, opens, strict=True))
        for draw in draws:
            self._meet(draw, where)
            self.trace.closed[draw] = either(self.trace.closed.get(draw, False), both(redrawn, where.here))
        if _is_decided_by_answers(arms):
            self.trace.by_answers.update(draws)
        goes_on: Tree[bool] = True
        changes: list[tuple[dict[str, Value], Truth]] = []
        for arm, own, truth in zip(arms, drawn, opens, strict=True):
            taken = both(either(own, redrawn), truth.possible)
            inside = fields.copy()
            passes = self.steps(arm.steps, inside, where.narrowed(taken).past(arm.when, truth))
            self._note_nesting(draws, arm)
            changed = {name: value for name, value in inside.values.items() if value != fields[name]}
            is_certain = taken if len(arms) == 2 else both(own, taken)
            changes.append((changed, Truth(taken, is_certain)))
            goes_on = both(goes_on, either(passes, opposite(is_certain)))
        if in_any(taken.certain for _, taken in changes) is True:  # what every arm sets keeps nothing of its past
            for name in set.intersection(*(set(changed) for changed, _ in changes)):
                fields.set(name, Value(BLANK))
        for changed, taken_by in changes:
            fields.take(FieldValues(self._flow, changed), taken_by)
        return goes_on

    def _note_nesting(self, draws: Sequence[Draw], arm: Arm) -> None:
        match draws, arm.steps:
            case [draw], [Shuffle(factors=[inner])] if not is_telling(arm.name):
                if inner not in self._flow.fixed_levels:
                    self.trace.nested[draw, arm.levels[draw.name]] = self._draws.dealt(inner)

    def _several_arms(self, step: Shuffle, fields: FieldValues, where: _Where) -> Tree[bool]:
        has_content = [self._shows_something(arm) for arm in step.arms]
        is_subset = step.pick < len(step.arms)
        draw = self._draws.of_arms(step) if sum(has_content) > 1 or (is_subset and step.pick > 1) else None
        if draw:
            self._meet(draw, where)
        written, setting = [self._written_by(arm) for arm in step.arms], self._draws_setting(step)
        start, goes_on = fields.copy(), list[Tree[bool]]()
        for position, arm in enumerate(step.arms):
            # Any other arm may have come first.
            others = {name for other, names in enumerate(written) if other != position for name in names}
            inside = start.copy()
            for name in others if step.pick > 1 else ():
                behind = start[name].behind | draws_in(start[name].possible) | setting[name]
                inside.set(name, Value(ANYTHING, behind))
            taken = _taken(draw, str(position)) if is_subset else Truth(True, True)
            slot = DrawnPosition(draw, position) if draw and step.pick > 1 else None
            passes = self.steps(
                arm.steps, inside, where.narrowed(taken.possible).past((step.id, position), taken).within(slot)
            )
            goes_on.append(either(passes, opposite(taken.certain)))
            for name in written[position]:
                value = inside[name]
                if name in others:
                    value = Value(ANYTHING, fields[name].behind | value.behind | draws_in(value.possible))
                fields.take(FieldValues(self._flow, {name: value}), taken)
        return in_all(goes_on)

    def _draws_setting(self, step: Shuffle) -> defaultdict[str, set[Draw]]:
        """By field, the draws within the step whose arms set it."""
        setting: defaultdict[str, set[Draw]] = defaultdict(set)
        for inner in (own for own in within([step]) if isinstance(own, Shuffle)):
            factors = [name for name in inner.factors if name not in self._flow.fixed_levels]
            for name in sorted({name for arm in inner.arms for name in self._written_by(arm)}) if factors else ():
                setting[name].update(map(self._draws.dealt, factors))
        return setting

    def _shows_something(self, arm: Arm) -> bool:
        return any(isinstance(step, Block) and any(step.items) for step in within(arm.steps))

    def _written_by(self, arm: Arm) -> set[str]:
        names: set[str] = set()
        for step in within(arm.steps):
            if isinstance(step, Set):
                names.update(name for name, _ in step.fields)
            elif isinstance(step, Block):
                names.update(map(shown_field, self._tested.intersection(step.items)))
        return names

    def _block(self, block: Block, fields: FieldValues, where: _Where) -> Tree[bool]:
        laps = self._draws.of_laps(block)
        if laps:
            self._meet(laps, where)
        if not laps or laps.kind != "arm":
            where = where.within(DrawnPosition(laps, 0) if laps else None)
            return self._lap(block, list(block.laps) if block.laps is not None else [""], fields, where)
        goes_on = []
        for lap in block.laps or ():
            taken = _taken(laps, lap)
            inside = fields.copy()
            passes = self._lap(_with_lap(block, lap), [lap], inside, where.narrowed(taken.possible))
            goes_on.append(either(passes, opposite(taken.certain)))
        for name in self._tested.intersection(block.items):
            fields.set(shown_field(name), Value(SHOWN | BLANK))
        return in_all(goes_on)

    def _lap(self, block: Block, laps: list[str], fields: FieldValues, where: _Where) -> Tree[bool]:
        if block.order or len(laps) > 1:  # a question may then come after one that it stands before
            for name in self._tested.intersection(block.items):
                fields.set(shown_field(name), Value(SHOWN | BLANK))
        start = len(self.trace.showings)
        skipped: dict[str, Truth] = {}  # by where the skip leads
        skips_met: list[Skip] = []
        for item, picked, slot in self._arranged(block, where):
            skipped.pop(item.id, None)
            skips_met = [skip for skip in skips_met if skip.to != item.id]
            logic = fields.truth(item.show_if)
            passed_over = Truth(*(in_any(side) for side in zip(Truth(False, False), *skipped.values(), strict=True)))
            shown = Truth(
                in_all((picked.possible, logic.possible, opposite(passed_over.certain))),
                in_all((picked.certain, logic.certain, opposite(passed_over.possible))),
            )
            if item.id in self._tested:
                fields.take(FieldValues(self._flow, {shown_field(item.id): Value(SHOWN)}), shown)
            here = where.narrowed(shown.possible, fields.behind(item.show_if)).within(slot)
            here = here.past(item.show_if, logic).past(item.id, picked).past((block.id, *skips_met), passed_over)
            self._show(item, block, start, laps, fields, here)
            for skip in (skip for skip in block.skips if skip.after == item.id):
                skips_met.append(skip)
                self._ends += skip.to == END_OF_SURVEY
                when, before = fields.truth(skip.when), skipped.get(skip.to, Truth(False, False))
                if skip.to in (END_OF_BLOCK, END_OF_SURVEY) or skip.to in block.items[block.items.index(item.id) + 1 :]:
                    skipped[skip.to] = Truth(
                        either(before.possible, both(shown.possible, when.possible)),
                        either(before.certain, both(shown.certain, when.certain)),
                    )
        return opposite(skipped[END_OF_SURVEY].certain) if END_OF_SURVEY in skipped else True

    def _arranged(self, block: Block, where: _Where) -> Iterator[tuple[Item, Truth, DrawnPosition | None]]:
        """Its items as they come, each with who draws it, and its slot if its place is left to chance."""
        names, order = [name for name in block.items if name], block.order
        if order is None:
            yield from ((self._flow.items[name], Truth(True, True), None) for name in names)
            return
        pool, shuffle = (self._draws.of_items(block, order, pool=is_pool) for is_pool in (True, False))
        for draw in filter(None, (pool, shuffle)):
            self._meet(draw, where)
        gaps = [position for position, place in enumerate(order.places) if place in (SHUFFLED, FROM_POOL)]
        first, last = (gaps[0], gaps[-1]) if gaps else (len(order.places), len(order.places))
        moving = [*order.shuffled, *order.pool, *order.places[first:last]]
        mixer = (shuffle or pool) if len(gaps) > 1 else None
        for position, name in enumerate(dict.fromkeys([*order.places[:first], *moving, *order.places[last:], *names])):
            if name in names and name not in order.hidden:
                is_picked = pool is not None and pool.kind != "order" and name in order.pool
                picked = _taken(pool, name) if is_picked else Truth(True, True)
                yield (
                    self._flow.items[name],
                    picked,
                    DrawnPosition(mixer, position) if mixer and name in moving else None,
                )

    def _show(self, item: Item, block: Block, start: int, laps: list[str], fields: FieldValues, where: _Where) -> None:
        if where.here is False or not (item.text or item.boxes or item.script):
            return
        looped = [text for lap in (block.laps or {}).values() for text in lap.fields.values()]
        defaults = [text for box in item.boxes for text in box.default]
        texts = (*item.texts(), *defaults, item.script, item.total)
        read = [name for text in (*texts, *looped) for name in fields_in(text)]
        read += re.findall(r"get\w*EmbeddedData\(\s*[\"']([^\"']+)", item.script)
        piped = [tree for name in dict.fromkeys(read) for tree in fields[name].trees()]
        piped += Value(BLANK, where.behind).trees()
        conditions = [*item.conditions(), *(lap.show_if for lap in (block.laps or {}).values())][1:]
        for condition in dict.fromkeys(condition for condition in conditions if condition != ALWAYS):
            piped.append(combine(lambda *truth: truth, *fields.truth(condition)))
        fields.set_by_script(item.script)
        content = (texts, tuple(looped))
        position, varying = len(self.trace.showings), tuple(tree for tree in piped if draws_in(tree))
        showing = Showing(
            position,
            item,
            block,
            start,
            content,
            where.here,
            varying,
            where.slots,
            where.behind,
            where.gates,
            self._ends,
        )
        self.trace.showings.append(showing)
        for box in item.boxes:
            asked = both(where.here, fields.truth(box.show_if).possible)
            for lap in laps if asked is not False else ():
                name = self._flow.question_id(lap, box)
                if name in self._questions:
                    known = self.trace.questions.setdefault(
                        name, TracedQuestion(self._questions[name], {name}, box.id, lap)
                    )
                    known.names.update((box.id, item.name))
                    known.asked = either(known.asked, asked)
                    known.showings.append(showing)


def _with_lap(block: Block, lap: str) -> Block:
    """The block, as one who draws this lap alone meets it."""
    laps: Mapping[str, object] = {lap: (block.laps or {})[lap]}
    return block.model_copy(update={"laps": laps})


def _taken(draw: Draw | None, key: str) -> Truth:
    """Who gets one key of a random subset."""
    if draw is None or not draw.levels:
        return Truth(True, False)
    picked = by_level(draw, lambda level: key in draw.picks[level])
    return Truth(picked, picked)


def _is_decided_by_answers(arms: Sequence[Arm]) -> bool:
    """Where branches on what people said open different arms, those who get each are not alike."""
    if len({arm.when for arm in arms}) == 1:
        return False
    sides = [side for arm in arms for test in arm.when.tests() for side in (test.left, test.right)]
    return any("q://" in side and "QuestionDisplayed" not in side for side in sides)
