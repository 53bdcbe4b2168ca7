"""One subject on its way through a flow, a page a call. Each prompt begins with the one before it, word for word."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from silab.designs.flows.pipes import PIPE, answer_named
from silab.designs.flows.rehearsing.stand_in import StandIn, conversed
from silab.designs.flows.showing import Shown, ShownBox, entered_of
from silab.designs.flows.walker import Answered, Walker
from silab.designs.model import joined
from silab.journal.answers import Response
from silab.journal.records import Labels
from silab.prompts.rules import Rulebook, fill
from silab.questions.forms import Choice, Given, Joint, MultiChoice, Number, Page, Slot, Text, number_text
from silab.questions.logic import COMPARISONS, Condition, as_number
from silab.sittings.base import Asking
from silab.sittings.briefing import Briefing

PAGE = "page"  # among a trial's labels: which of the subject's calls it is
MOST_SLOTS = 80  # in a call; a longer page is split between its questions

Askings = Generator[Asking, Answered, None]


@dataclass(frozen=True)
class Setting:
    """What all of a run's subjects share."""

    rulebook: Rulebook
    pictures: Mapping[str, str]
    singly: bool  # each answer is a call of its own, for a model that gives one at a time


def asked_in(shown: Shown) -> list[ShownBox]:
    return [box for box in shown.boxes if box.settled is None]


class Paging:
    def __init__(self, walker: Walker, labels: Labels, briefing: Briefing, setting: Setting) -> None:
        self.walker, self.labels, self._briefing, self._setting = walker, labels, briefing, setting
        self.done = False
        self._askings: Askings | None = None
        self._pieces: list[str] = []
        self._unsent = [self._say("opening_singly" if setting.singly else "opening")]
        self._pictures: dict[str, str] = {}
        self._slots = 0

    def next(self, heard: Sequence[Response]) -> list[Asking]:
        try:
            if self._askings is None:
                self._askings = self._walk(None)
                return [next(self._askings)]
            return [self._askings.send({response.question_id: response.answer for response in heard})]
        except StopIteration:
            self.done, self._pieces = True, []
            return []

    def rehearsed(self) -> list[Asking]:
        """All that it would ask of a stand-in."""
        return [
            asking for asking, _ in conversed(self._walk(StandIn(self.walker).answers), lambda _: dict[str, Given]())
        ]

    def transcript(self) -> str:
        """After a rehearsal: all that it read and answered, with the pages that follow its last answer."""
        return joined(*self._pieces, *self._unsent)

    def _say(self, phrase: str, /, **values: object) -> str:
        return fill(self.walker.flow.wording[phrase], **values)

    def _walk(self, stand_in: Callable[[Sequence[Shown]], Answered] | None) -> Askings:
        pages, number = self.walker.pages(), 0
        page = next(pages, None)
        while page is not None:
            self._unsent.append(self._say("page", number=(number := number + 1)))
            answers = dict(stand_in(page) if stand_in else {})
            for part in [[shown] for shown in page] if self._setting.singly else _split(page):
                yield from (
                    self._one_by_one(part[0], answers) if self._setting.singly else self._together(part, answers)
                )
            try:
                page = pages.send(answers)
            except StopIteration:
                return

    def _ask(self, page: Page, answers: dict[str, Given | None]) -> Askings:
        piece, self._unsent = joined(*self._unsent), []
        self._pieces.append(piece)
        self._pictures |= {
            mark: self._setting.pictures[mark] for mark in self.walker.flow.pictures.values() if mark in piece
        }
        labels, pieces = {**self.labels, PAGE: len(self._pieces)}, tuple(self._pieces)
        answers |= yield Asking(labels, self._briefing, joined(*pieces), page, pieces, dict(self._pictures))

    def _together(self, page: Sequence[Shown], answers: dict[str, Given | None]) -> Askings:
        boxes: dict[str, ShownBox] = {}
        slots: dict[str, Slot] = {}
        joints: list[Joint] = []
        for shown in page:
            own = {str(self._slots + at): box for at, box in enumerate(asked_in(shown), start=1)}
            self._slots += len(own)
            boxes |= own
            slots |= (its := {id_: _slot(box, own) for id_, box in own.items()})
            joints += filter(None, [joint := self._joint(shown, own)])
            self._unsent.append("\n".join(filter(None, self._written(shown, own, its, joint))))
        if slots:
            self._unsent.append(self._say("answer_now", ids=self._span(list(slots))))
            yield from self._ask(Page(slots=slots, joints=tuple(joints)), answers)
            said = "\n".join(f"[{id_}] {self._echo(box, answers.get(box.id))}" for id_, box in boxes.items())
            self._unsent.append(self._say("answered", answers=said))

    def _written(
        self, shown: Shown, boxes: Mapping[str, ShownBox], slots: Mapping[str, Slot], joint: Joint | None
    ) -> Iterator[str]:
        yield shown.text
        yield from self._settled(shown)
        for instruction, run in groupby(boxes, lambda id_: self._instruction(boxes[id_], slots[id_])):
            ids = list(run)
            for id_ in ids:
                lead = " ".join(filter(None, (f"[{id_}]", self._row(boxes[id_]))))
                yield f"{lead}{chr(10) if self._row(boxes[id_]) else ' '}{instruction}" if len(ids) == 1 else lead
            if len(ids) > 1:
                yield f"{self._say('each', ids=self._span(ids))} {instruction}"
        if joint and joint.ranks:
            yield self._say("line_ranks" if joint.lines else "ranks", ids=self._span(joint.slots))
        if joint and joint.total is not None:
            total = self._setting.rulebook.number(joint.total)
            yield self._say("line_total" if joint.lines else "total", total=total, ids=self._span(joint.slots))

    def _settled(self, shown: Shown) -> Iterator[str]:
        for box in shown.boxes:
            if box.settled:
                yield f"{box.text} {self._say('given', answer=box.words(box.settled))}".strip()

    def _span(self, ids: Sequence[str]) -> str:
        if len(ids) > 2 and int(ids[-1]) - int(ids[0]) == len(ids) - 1:
            return self._say("span", first=f"[{ids[0]}]", last=f"[{ids[-1]}]")
        return ", ".join(f"[{id_}]" for id_ in ids)

    def _row(self, box: ShownBox) -> str:
        text = box.text
        if box.box.beside is not None:
            text = self._say("beside_row" if box.box.row else "beside", option=f'"{text}"')
        return f"{text} {self._say('default', answer=box.words(box.default))}".strip() if box.default else text

    def _instruction(self, box: ShownBox, slot: Slot) -> str:
        say, verb = self._say, "choose" if isinstance(slot.form, MultiChoice) else "write"
        limits = [say(f"{verb}_{end}", **{end: at}) for end, at in (("least", slot.least), ("most", slot.most)) if at]
        limits += [say("alone", option=f'"{option}"') for option in slot.alone if verb == "choose"]
        limits += (
            [say(slot.content)] if slot.content.startswith("Valid") and slot.content in self.walker.flow.wording else []
        )
        if slot.optional and not self._setting.singly:
            limits.append(say("optional" if isinstance(slot.form, Text) else "not_applicable"))
        return " ".join([*limits, self._setting.rulebook.instruction(slot.form)])

    def _echo(self, box: ShownBox, given: Given | None) -> str:
        if isinstance(given, float):
            return self._setting.rulebook.number(given)
        return box.words(entered_of(box.box, given)) or self._say("unusable" if given is None else "blank")

    def _joint(self, shown: Shown, boxes: Mapping[str, ShownBox]) -> Joint | None:
        amounts = tuple(id_ for id_, box in boxes.items() if box.box.beside is None)
        whole = len(amounts) == sum(box.box.beside is None for box in shown.boxes)
        if amounts and whole and (shown.item.ranks or shown.total is not None):
            return Joint(slots=amounts, ranks=shown.item.ranks, total=shown.total)
        line_total = as_number(self.walker.memory.value(shown.item.line_total))
        if amounts and whole and (shown.item.line_ranks or line_total is not None):
            lines = _lines({id_: boxes[id_] for id_ in amounts})
            return Joint(slots=amounts, ranks=shown.item.line_ranks, total=line_total, lines=lines)
        rule = self._rule(shown, shown.item.valid_if, boxes) if any(shown.item.valid_if.tests()) else None
        return Joint(slots=tuple(boxes), rule=rule) if rule and boxes else None

    def _rule(self, shown: Shown, condition: Condition, boxes: Mapping[str, ShownBox]) -> Condition | None:
        """The question's own validation, in terms of these slots. None if it needs more than they can tell."""
        if condition.operator not in COMPARISONS:
            parts = [self._rule(shown, part, boxes) for part in condition.parts]
            return None if None in parts else condition.model_copy(update={"parts": tuple(parts)})
        memory, found = self.walker.memory, PIPE.fullmatch(condition.left)
        answer = answer_named(found[1]) if found else None
        if answer and answer[1] == shown.item.id:
            left = _in_slots(answer[3], boxes)
        else:
            left = (
                None
                if answer and any(filled.item.id == answer[1] for filled in self.walker.page)
                else memory.value(condition.left)
            )
        return (
            None
            if left is None
            else condition.model_copy(update={"left": left, "right": memory.value(condition.right)})
        )

    def _one_by_one(self, shown: Shown, answers: dict[str, Given | None]) -> Askings:
        self._unsent.append("\n".join(filter(None, [shown.text, *self._settled(shown)])))
        amounts = [box for box in asked_in(shown) if box.box.beside is None]
        for box in asked_in(shown):
            chosen = (key for amount in amounts for key in entered_of(amount.box, answers.get(amount.id)))
            if box.box.beside is not None and (box.box.row or box.box.beside not in chosen):
                continue
            if box.box.beside is None:
                box = _with_what_is_left(
                    shown, box, [answers.get(amount.id) for amount in amounts[: amounts.index(box)]]
                )
            slot = _slot(box, {})
            self._unsent.append("\n".join(filter(None, (self._row(box), self._instruction(box, slot)))))
            joint = None if shown.item.ranks or shown.total is not None else self._joint(shown, {"1": box})
            yield from self._ask(Page(slots={"1": slot}, joints=(joint,) if joint else (), singly=True), answers)
            self._unsent.append(self._say("given", answer=self._echo(box, answers.get(box.id))))


def _split(page: Sequence[Shown]) -> Iterator[list[Shown]]:
    part: list[Shown] = []
    for shown in page:
        if (slots := sum(len(asked_in(earlier)) for earlier in part)) and slots + len(asked_in(shown)) > MOST_SLOTS:
            yield part
            part = []
        part.append(shown)
    yield part


def _lines(boxes: Mapping[str, ShownBox]) -> tuple[tuple[tuple[str, ...], ...], ...]:
    """A matrix's slots by row, and by column."""
    rows: dict[str, list[str]] = {}
    columns: dict[str, list[str]] = {}
    for id_, shown in boxes.items():
        rows.setdefault(shown.box.row, []).append(id_)
        columns.setdefault(shown.box.part, []).append(id_)
    # In a matrix of one column, each row alone would meet any rule of ranks.
    return tuple(tuple(map(tuple, lines.values())) for lines in (rows, columns) if len(lines) < max(2, len(boxes)))


def _slot(box: ShownBox, item: Mapping[str, ShownBox]) -> Slot:
    own = box.box
    beside = next(
        ((id_, words) for id_, other in item.items() for words, its in other.options.items() if its.key == own.beside),
        None,
    )
    renamed = {words: option.label for words, option in box.options.items() if words != option.label}
    alone = tuple(words for words, option in box.options.items() if option.alone)
    return Slot(
        question_id=box.id,
        form=box.form,
        names=renamed,
        least=min(own.least, len(box.options)) if box.options else own.least,
        most=own.most,
        alone=alone,
        content=own.content,
        optional=own.optional or (own.beside is not None and not beside),
        beside=None if own.row else beside,
    )


def _in_slots(path: list[str], boxes: Mapping[str, ShownBox]) -> str | None:
    what, *keys = path
    for id_, box in boxes.items():
        row = box.box.row if box.box.beside is None else box.box.beside
        rest = keys[1:] if row else keys
        if row and keys[:1] != [row]:
            continue
        words = [words for words, option in box.options.items() if [option.key] == rest]
        if what == "SelectableChoice" and words:
            return f"\0{id_}\0{words[0]}"
        if what == "SelectedChoicesCount" and box.options:
            return f"\0{id_}\0\0"
        if what in ("ChoiceTextEntryValue", "ChoiceNumericEntryValue") and not box.options:
            return f"\0{id_}"
    return None


def _with_what_is_left(shown: Shown, box: ShownBox, earlier: Sequence[Given | None]) -> ShownBox:
    """Asked one at a time, ranks and shares of a total are chosen from what the earlier ones leave."""
    if not isinstance(box.form, Number):
        return box
    numbers = (
        [float(given) for given in earlier if isinstance(given, str | float)] if shown.item.ranks or shown.total else []
    )
    count = sum(other.box.beside is None for other in shown.boxes)
    if shown.item.ranks:
        free = [float(rank) for rank in range(1, count + 1) if rank not in numbers]
        return replace(box, form=Choice(options=tuple(map(number_text, free)), values=tuple(free)))
    if shown.total is None:
        return box
    left = shown.total - sum(numbers)
    most = min(left, left if box.form.max is None else box.form.max)
    return replace(
        box,
        form=Number(
            min=left if len(earlier) == count - 1 else 0,
            max=left if len(earlier) == count - 1 else most,
            whole=left % 1 == 0,
        ),
    )
