"""A .qsf's text box is a number once the researcher's keys use it as one, though people may type anything."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import chain

from silab.base.seeds import digest
from silab.designs.declared import Declared
from silab.designs.flows.model import Box, Flow, Item, in_lap
from silab.designs.flows.words import plain_text
from silab.designs.plan.words import says
from silab.questions.logic import as_number


def with_typed_amounts(flow: Flow, declared: Declared) -> Flow:
    """A pattern that also matches closed questions stands for those alone."""
    places = [(lap, flow.items[name], box) for lap, name in flow.showings for box in flow.items[name].boxes]
    wanted: set[str] = set()
    for pattern in _named_in(declared):
        found = [(item, box) for lap, item, box in places if _matches(pattern, box.id, in_lap(lap, box.id))]
        if all(box.kind == "text" for _, box in found):
            wanted.update(box.id for item, box in found if _may_be_an_amount(item, box))
    if not wanted:
        return flow
    items = {}
    for name, item in flow.items.items():
        boxes = tuple(_as_amount(box) if box.id in wanted else box for box in item.boxes)
        items[name] = item.model_copy(update={"boxes": boxes})
    return flow.changed(items=items, source=digest(flow.source, sorted(wanted)))


def _named_in(declared: Declared) -> Iterator[str]:
    for written in declared.measures.values():
        if isinstance(written, dict):
            yield from chain(*(own for levels in written.values() for own in levels.values()))
        else:
            yield from written
    for scale in declared.scales.values():
        yield from scale.items
    for name in (*declared.analysis.outcomes, *declared.analysis.predictors):
        if name not in declared.measures and name not in declared.scales:
            yield name
            yield from (old for old, new in declared.names.items() if new == name)


def _matches(pattern: str, *names: str) -> bool:
    bare, *others = ("".join(text.split()) for text in (pattern, *names))
    return any(name == bare or fnmatchcase(name, bare) for name in others)


def _may_be_an_amount(item: Item, box: Box) -> bool:
    """Not a postcode or the like, the text beside an option, or a request for reasons."""
    words = plain_text(f"{item.text} {box.text}")
    wants_words = says("reasons", words.rpartition(". ")[2]) and not says("amount", words)
    return box.beside is None and not box.content and not wants_words


def _as_amount(box: Box) -> Box:
    default = tuple(text for text in box.default if as_number(text) is not None)
    form = {"kind": "number", "unchecked": True, "least": 0, "most": None, "optional": False, "default": default}
    return box.model_copy(update=form)
