"""A whole design in one text, with every version and branch, for a reader who is no subject."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby

from silab.designs.flows.factors import unused
from silab.designs.flows.model import Block, Box, End, Group, Item, ProfileDraw, Set, Shuffle, Step
from silab.designs.flows.words import described, plain_text
from silab.designs.model import PLACEHOLDER, Design

STUDY = "study"  # the id of the whole
MOST_LAPS = 20

_ANSWERS = {"options": "one", "scale": "one", "several": "several", "number": "number", "text": "text"}


class Outline:
    """`words` has what is read in each question, text and randomizer, by the id that `markup` gives it."""

    def __init__(self, design: Design) -> None:
        self.words: dict[str, list[str]] = {}
        self.questions: list[str] = []
        self._lines: list[str] = []
        self._within: list[str] = []
        self._ids: dict[str, str] = {}
        self._taken = {STUDY}
        self._texts = 0
        self._flow = design.pages
        self._steps(self._flow.steps)
        self.markup = "\n".join(self._lines)

    def _id(self, name: str) -> str:
        id_ = unused(name, self._taken)
        self._taken.add(id_.casefold())
        self.words[id_] = []
        return id_

    def _text_id(self) -> str:
        self._texts += 1
        return self._id(f"text{self._texts}")

    @contextmanager
    def _element(self, tag: str, attributes: Mapping[str, object]) -> Iterator[None]:
        self._lines.append(_opening(tag, attributes))
        ids = [str(attributes["id"])] if "id" in attributes else []
        outer, self._within = self._within, [*self._within, *ids]
        yield
        self._within = outer
        self._lines.append(f"</{tag}>")

    def _say(self, text: str, tag: str = "", attributes: Mapping[str, object] = {}) -> None:
        for id_ in self._within:
            self.words[id_].append(text)
        if tag or text:
            self._lines.append(f"{_opening(tag, attributes)}{text}</{tag}>" if tag else text)

    def _plain(self, text: str) -> str:
        """A piped answer goes by its question's name, where the flow has only a key."""
        items = self._flow.items
        plain = plain_text(text, html=self._flow.html)
        return PLACEHOLDER.sub(lambda pipe: f"{{{items[pipe[1]].name}}}" if pipe[1] in items else pipe[0], plain)

    def _steps(self, steps: Iterable[Step]) -> None:
        for step in steps:
            match step:
                case Block():
                    self._block(step)
                case Set():
                    for name, value in step.fields:
                        self._say(self._plain(value), "set", {"name": name})
                case End():
                    self._lines.append("<end/>")
                case Group():
                    with self._element("part", {"if": described(step.when, self._flow.items)}):
                        self._steps(step.steps)
                case Shuffle():
                    self._shuffle(step)
                case ProfileDraw():
                    self._draw(step)

    def _shuffle(self, step: Shuffle) -> None:
        with self._element("random", {"id": self._id(" ".join(step.factors) or step.id), "pick": step.pick}):
            for arm in step.arms:
                with self._element("version", {"name": arm.name, "if": described(arm.when, self._flow.items)}):
                    self._steps(arm.steps)

    def _draw(self, step: ProfileDraw) -> None:
        for attribute, levels in step.attributes.items():
            with self._element("random", {"id": self._id(attribute), "pick": 1, "for": "each profile, in {F-...}"}):
                for level in levels:
                    self._say(level, "version")

    def _block(self, block: Block) -> None:
        laps = list((block.laps or {}).values())
        for number, lap in enumerate(laps[:MOST_LAPS], start=1):
            for name, value in lap.fields.items():
                self._say(self._plain(value), "set", {"name": f"Field/{name}", "loop": f"{number} of {len(laps)}"})
        if block.order and (block.order.shuffled or block.order.pool):
            shown = len(block.order.places) if block.order.pool else None
            with self._element("part", {"order": "random", "pick": shown}):
                self._items(block)
        else:
            self._items(block)

    def _items(self, block: Block) -> None:
        items = self._flow.items
        for name in filter(None, block.items):
            self._item(items[name])
            for skip in (skip for skip in block.skips if skip.after == name):
                target = items[skip.to].name if skip.to in items else skip.to
                self._lines.append(_opening("skip", {"to": target, "if": described(skip.when, items)}, end="/"))

    def _item(self, item: Item) -> None:
        text = self._plain(item.text)
        if not text and not item.boxes:
            return
        if item.id not in self._ids:
            self._ids[item.id] = self._id(item.name) if item.boxes or self._flow.html else self._text_id()
            self.questions += [self._ids[item.id]] if item.boxes else []
        boxes = [box for box in item.boxes if box.beside is None]
        attributes = {"id": self._ids[item.id], **_form(item, boxes), "if": described(item.show_if, self._flow.items)}
        with self._element("question" if item.boxes else "text", attributes):
            self._say(text)
            for options, rows in groupby(boxes, key=lambda box: [self._plain(option.text) for option in box.options]):
                for row in filter(None, [self._plain(box.text) for box in rows]):
                    self._say(row, "row")
                for option in options:
                    self._say(option, "option")


def _form(item: Item, boxes: Sequence[Box]) -> dict[str, object]:
    if not boxes:
        return {}
    box = boxes[0]
    if item.ranks:
        return {"answer": "rank"}
    limits = {"min": box.min, "max": box.max} if box.kind == "number" else {}
    if box.kind == "several":
        limits = {"min": str(box.least or ""), "max": str(box.most or "")}
    is_shuffled = item.options and (item.options.shuffled or item.options.pool)
    return {"answer": _ANSWERS[box.kind], **limits, "total": item.total, "order": "random" if is_shuffled else ""}


def _opening(tag: str, attributes: Mapping[str, object], end: str = "") -> str:
    given = (f" {name}={json.dumps(str(value), ensure_ascii=False)}" for name, value in attributes.items() if value)
    return f"<{tag}{''.join(given)}{end}>"
