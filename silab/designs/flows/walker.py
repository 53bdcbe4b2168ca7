"""One subject's way through a flow. It draws only from its seed, so the same answers give the same path."""

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from silab.base.errors import InputError
from silab.base.seeds import derive_seed, seeded
from silab.designs.flows.draws import fields_of, order_at
from silab.designs.flows.memory import Entered, Filled, Looping, Memory
from silab.designs.flows.model import (
    END_OF_BLOCK,
    END_OF_SURVEY,
    FROM_POOL,
    Arm,
    Block,
    Box,
    End,
    Flow,
    Group,
    Item,
    Order,
    ProfileDraw,
    Set,
    Shuffle,
    Step,
    in_lap,
)
from silab.designs.flows.showing import HEADER, MOST_PAGE_CHARACTERS, Display, Shown, entered_of
from silab.questions.forms import Given
from silab.questions.question import balanced

Answered = Mapping[str, Given | None]  # by question
Pages = Generator[list[Shown], Answered, None]


@dataclass(frozen=True)
class Subject:
    seed: int  # the run's
    position: int  # among all subjects
    levels: Mapping[str, str]  # of every factor
    turn: int = 0  # among the subjects of its cell
    repeat: int = 0
    orders: Mapping[str, Sequence[int]] = field(default_factory=dict)  # by randomizer, where a person's are known
    arranged: Mapping[str, Sequence[str]] = field(default_factory=dict)  # as `Walker.arranged`, where that is fixed
    everything: bool = False  # all that is left to chance is shown, in the written order, but one arm of a factor
    group: tuple[object, ...] = ()  # names those among whom it has its turn, if they are not its cell

    @property
    def who(self) -> tuple[int, int]:
        return self.position, self.repeat

    def cell(self, flow: Flow) -> dict[str, str]:
        return {name: level for name, level in self.levels.items() if flow.factors[name].crossed}

    def counterbalanced(self, flow: Flow, step: Shuffle) -> list[int]:
        """Its order of a repeat's arms. Orders are even within each cell."""
        if self.everything:
            return list(range(len(step.arms)))
        return order_at(self.turn, len(step.arms), self.seed, step.id, self.cell(flow), self.repeat)

    def in_turn(self, flow: Flow, name: str | None, keys: Sequence[str], *, ordered: bool) -> list[str]:
        """Its order of the keys, which is balanced over the subjects of its group."""
        group = self.group or (self.cell(flow), self.repeat)
        return balanced(keys, ordered, name, self.turn, self.seed, *group)

    def option_order(self, flow: Flow, item: Item, box: Box, keys: list[str]) -> list[str]:
        """Of a balanced item. Pinned and off-scale options stay last."""
        if self.everything:
            return keys
        last = [option.key for option in box.options if (option.pinned or option.off_scale) and option.key in keys]
        moved = [key for key in keys if key not in last]
        ordered = box.kind == "scale"
        name = item.balanced_as or (None if ordered else item.id)
        return self.in_turn(flow, name, moved, ordered=ordered) + last


class _Ended(Exception):
    pass


def _skip_target(names: list[str], position: int, to: str | None) -> int:
    """A skip goes only forward."""
    if to == END_OF_BLOCK:
        return len(names)
    return names.index(to, position) if to and to in names[position:] else position


class Walker:
    """Send `pages()` the answers to each page. Afterwards the walker holds all that happened."""

    def __init__(self, flow: Flow, subject: Subject, *, strict: bool = False) -> None:
        self.flow, self.subject = flow, subject
        self._who = subject.who
        self.memory = Memory(flow, seeded(subject.seed, "piped numbers", self._who))
        self.display = Display(flow, self.memory, derive_seed(subject.seed, "scripts", self._who), strict=strict)
        self.levels: dict[str, str] = {}  # of the factors that it met
        self.orders: dict[str, list[str]] = {}  # by randomizer or block, what was shown
        self.arranged: dict[str, list[str]] = {}  # by randomizer, block or loop, the keys that chance gave, in order
        self.ending: End | None = None
        self.page: list[Filled] = []
        self._header = Item(id=HEADER, name="the header", text=flow.header) if flow.header else None

    def pages(self) -> Pages:
        try:
            yield from self._steps(self.flow.steps)
            self.ending = End()
        except _Ended:
            return
        finally:
            self.display.close()

    def enter(self, shown: Sequence[Shown], answers: Answered) -> None:
        by_item = {filled.item.id: filled.entered for filled in self.page}
        for question in shown:
            for box in question.boxes:
                entered = entered_of(box.box, answers.get(box.id)) if box.settled is None else box.settled
                if box.settled is not None or answers.get(box.id) is not None:
                    by_item[question.item.id][box.box.id] = entered
                else:
                    by_item[question.item.id].pop(box.box.id, None)

    def _end(self, ending: End) -> None:
        self.ending = ending
        raise _Ended

    def _steps(self, steps: Sequence[Step]) -> Pages:
        for step in steps:
            match step:
                case Block():
                    yield from self._block(step)
                case Group() if self.memory.holds(step.when):
                    yield from self._steps(step.steps)
                case Shuffle():
                    yield from self._shuffle(step)
                case Set():
                    self._set(step)
                case ProfileDraw():
                    self.memory.fields.update(fields_of(step, self.subject.seed, self._who))
                case End():
                    self._end(step)

    def _set(self, step: Set) -> None:
        for name, text in step.fields:
            if len(value := self.memory.fill(text)) > MOST_PAGE_CHARACTERS:
                raise InputError(f"The field {name} passes the limit of {MOST_PAGE_CHARACTERS:,} characters.")
            self.memory.set(name, value)

    def _shuffle(self, step: Shuffle) -> Pages:
        subject, places = self.subject, [str(place) for place in range(len(step.arms))]
        if step.id in subject.orders:
            order = list(subject.orders[step.id])
        elif step.id in subject.arranged:
            order = list(map(int, subject.arranged[step.id]))
        elif step.repeated:
            order = subject.counterbalanced(self.flow, step)
        elif step.factors:
            # Where several arms set one field, the last decides.
            draw = seeded(subject.seed, "arm", step.id, self._who)
            last = draw.choice([at for at, arm in enumerate(step.arms) if arm.levels.items() <= subject.levels.items()])
            order = [*draw.sample([at for at in range(len(places)) if at != last], step.pick - 1), last]
        elif step.even and step.pick == len(places) and not subject.everything:
            order = list(map(int, subject.in_turn(self.flow, step.id, places, ordered=False)))
        else:
            order = list(map(int, self._arranged(step.id, Order.at_random(places, step.pick, even=step.even), places)))
        self.arranged[step.id] = list(map(str, order))
        for arm in self._open_arms(step, order):
            self.levels |= arm.levels
            yield from self._steps(arm.steps)

    def _open_arms(self, step: Shuffle, order: list[int]) -> Iterator[Arm]:
        """An arm whose branch is false when its turn comes gives way to one that was not drawn, if any holds."""
        waiting = [step.arms[place] for place in order]
        spare = [arm for place, arm in enumerate(step.arms) if place not in order]
        seeded(self.subject.seed, "spare arms", step.id, self._who).shuffle(spare)
        shown: list[Arm] = []
        while waiting:
            arm = waiting.pop(0)
            is_open = self.memory.holds(arm.when)
            if is_open:
                shown.append(arm)
            elif spare:
                waiting.insert(0, spare.pop())
            self.orders[step.id] = [listed.export_name or listed.name for listed in (*shown, *waiting)]
            if is_open:
                yield arm

    def _arranged(self, name: str, order: Order | None, keys: Sequence[str]) -> list[str]:
        subject = self.subject
        if name in subject.arranged:
            return [key for key in subject.arranged[name] if key in keys]
        if order is None or subject.everything:
            return [key for key in keys if order is None or key not in order.hidden]
        place = (name, self.memory.looping.lap)
        draw, pool = seeded(subject.seed, "order", place, self._who), [key for key in order.pool if key in keys]
        pick = min(len(pool), order.places.count(FROM_POOL))
        if order.even and pick:
            # Subjects take turns along one shuffled ring, until each key has been shown equally often.
            ring, turn = divmod(subject.position, len(pool) // math.gcd(len(pool), pick))
            seeded(subject.seed, "even", place, ring).shuffle(pool)
            pool = [pool[(turn * pick + step) % len(pool)] for step in range(pick)]
        coin = seeded(subject.seed, "direction", self._who) if order.same_direction else draw
        return order.arranged(keys, draw, draw.sample(pool, pick), coin.random() < 0.5)

    def _block(self, block: Block) -> Pages:
        if block.laps is None:
            yield from self._lap(block)
            return
        laps = [name for name, lap in block.laps.items() if self.memory.holds(lap.show_if)]
        laps = self._arranged(f"{block.id} laps", block.lap_order, laps)
        self.orders[f"{block.id} laps"] = self.arranged[f"{block.id} laps"] = laps
        for number, name in enumerate(laps, start=1):
            self.memory.looping = Looping(name, block.laps[name].fields, number, len(laps))
            yield from self._lap(block)
        self.memory.looping = Looping()

    def _lap(self, block: Block) -> Pages:
        names = list(block.items)
        if block.order:
            names = self._arranged(block.id, block.order, list(filter(None, names)))
            self.orders[in_lap(self.memory.looping.lap, block.id)] = names
            self.arranged.setdefault(block.id, names)
        page: list[Filled] = []
        at = 0
        while at < len(names):
            item, at = self.flow.items.get(names[at]), at + 1
            # A question that depends on another of its page comes on the next.
            if not item or len(page) == (block.per_page or None) or item.reads & {earlier.item.id for earlier in page}:
                yield from self._show(page)
                page = []
            if not item or not self.memory.holds(item.show_if) or not (filled := self._laid_out(item)):
                continue
            page.append(filled)
            if skips := [skip for skip in block.skips if skip.after == item.id]:
                yield from self._show(page)
                page, to = [], next((skip.to for skip in skips if self.memory.holds(skip.when)), None)
                if to == END_OF_SURVEY:
                    self._end(End(screened=True, reason=f"skipped to the end at {item.name}"))
                at = _skip_target(names, at, to)
        yield from self._show(page)

    def _laid_out(self, item: Item) -> Filled | None:
        """With its rows and options in this subject's order. None if logic leaves nothing to answer."""
        holds = self.memory.holds
        boxes = [box for box in item.boxes if holds(box.show_if)]
        rows = self._arranged(f"{item.id} rows", item.rows, list(dict.fromkeys(box.row for box in boxes)))
        shown: dict[str, list[str]] = {}
        for box in sorted((box for box in boxes if box.row in rows), key=lambda box: rows.index(box.row)):
            keys = [option.key for option in box.options if holds(option.show_if)]
            if item.balanced:
                keys = self.subject.option_order(self.flow, item, box, keys)
            else:
                keys = self._arranged(item.id, item.options, keys)
            offered = box.beside is None or box.row or any(box.beside in its for its in shown.values())
            if offered and (keys or not box.options):
                shown[box.id] = keys
        return Filled(item, shown) if shown or not item.boxes else None

    def _show(self, page: list[Filled]) -> Pages:
        if not page:
            return
        if self._header:
            page, self._header = [Filled(self._header, {}), *page], None
        memory, lap = self.memory, self.memory.looping.lap
        earlier = {filled.item.id: memory.filled.get(filled.item.id, {}).get(lap) for filled in page}

        def settled(filled: Filled, box: Box) -> Entered | None:
            """A question that comes twice keeps its first answer."""
            before = earlier[filled.item.id]
            return self.flow.fixed_answers.get(box.id, before.entered.get(box.id) if before else None)

        self.page, shown = page, self.display.show(page, settled)
        for filled in page:
            memory.filled.setdefault(filled.item.id, {})[lap] = filled
        if shown:
            self.enter(shown, (yield shown))
        self.display.submit(page)
