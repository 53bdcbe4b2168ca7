"""Where each question of the results stands in a flow, and how it reads there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from silab.designs.flows.factors import cells_of
from silab.designs.flows.model import Block, Box, Flow, Item
from silab.designs.flows.reach import Explorer
from silab.designs.flows.words import as_written
from silab.questions.forms import Number
from silab.questions.logic import as_number
from silab.questions.question import NumberRange, Question


@dataclass(frozen=True)
class Place:
    """Where a question of the results stands in the flow."""

    lap: str
    item: Item
    box: Box


def placed(flow: Flow) -> Iterator[tuple[Place, str, list[dict[str, str]]]]:
    """Each box in each lap, with its question's text and the cells that can meet it."""
    crossed, explorer = [name for name, factor in flow.factors.items() if factor.crossed], Explorer(flow, any_link=True)
    reached = [(cell, explorer.reach(cell).items) for cell in cells_of(flow, crossed)]
    for (lap, name), block in flow.showings.items():
        if (item := flow.items[name]).boxes:
            cells, text = [cell for cell, items in reached if name in items], _text(flow, block, lap, item)
            yield from ((Place(lap, item, box), text, cells) for box in item.boxes)


def _text(flow: Flow, block: Block, lap: str, item: Item) -> str:
    """A question with no text is asked by the text above it."""
    above = [flow.items[name] for name in block.items[: block.items.index(item.id)] if name][-1:]
    fields = block.laps[lap].fields if block.laps else {}
    for asking in (item, *(earlier for earlier in above if not earlier.boxes)):
        filled = re.sub(r"\$\{lm://Field/(\w+)\}", lambda found: fields.get(found[1], ""), asking.text)
        if text := as_written(filled, html=flow.html):
            return text
    return item.name


def question_at(flow: Flow, place: Place, text: str) -> Question:
    box, item = place.box, place.item
    on = {option.label: option.value for option in box.options if not option.off_scale}
    off = {option.label: option.value for option in box.options if option.off_scale}
    limits = Number(min=as_number(box.min), max=as_number(box.max), whole=box.whole)
    if item.ranks:
        limits = Number(min=1, max=sum(row.beside is None for row in item.boxes), whole=True)
    spread = limits.min is None or limits.max is None or limits.min < limits.max
    number = NumberRange(min=limits.min, max=limits.max if spread else None, whole=limits.whole)
    form: dict[str, Any] = {box.kind: number if box.kind == "number" else on}
    if box.kind == "text":
        form = {"free_text": True}
    # Not validated, as a real question may have one option, or thousands.
    return Question.model_construct(
        id=flow.question_id(place.lap, box),
        text="\n".join(filter(None, (text, as_written(box.text, html=flow.html)))),
        off_scale=tuple(off),
        **form,
    )
