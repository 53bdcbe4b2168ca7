"""The one model of what is asked. Protocols, a pack's items, YAML, spreadsheets and .qsf files all compile to it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import Literal, NamedTuple, Self

from silab.designs.declared import NOTHING_DECLARED, Declared
from silab.designs.flows.conjoints import Conjoint
from silab.designs.flows.factors import dealt
from silab.designs.flows.model import Flow, Item
from silab.designs.flows.places import Place
from silab.designs.flows.rehearsing.stand_in import conversed, rehearsed
from silab.designs.flows.rehearsing.ways import ways_to
from silab.designs.flows.showing import ShownBox
from silab.designs.flows.walker import Subject, Walker
from silab.languages.locales import ENGLISH
from silab.prompts import rules
from silab.questions.forms import Answer, Given, Number
from silab.questions.logic import Condition
from silab.questions.question import Question

LONGEST_SETTING = 2000  # characters
WALKS_A_ROUTE = 8

Cell = Mapping[str, str]  # a level of each factor
Factors = Mapping[str, Mapping[str, str]]  # by factor and level, the text that fills {factor}
Only = Mapping[str, Collection[str]]  # by factor, the levels that pass

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


@dataclass(frozen=True, eq=False)
class Ask:
    """A question of the results."""

    question: Question
    off_scale_codes: Mapping[str, float] = field(default_factory=dict)  # those that the researcher gave
    keep_between: tuple[float, float] | None = None  # a number at or beyond these is excluded
    read: str = ""  # on a route, the part of its text that comes before the question itself
    pinned: Collection[str] = ()  # options that stay last
    alone: Collection[str] = ()  # those on the scale that cannot be chosen with others
    order: Literal["written", "balanced"] | None = None  # `balanced` turns all of a subject's scales one way
    only: Only = field(default_factory=dict)  # who is asked it
    item: Item | None = None  # what asks it in the design's pages
    labels_of: str = ""  # or the open question whose answers a coder labelled with it

    def form(self, order: Sequence[str] | None = None) -> Answer:
        return _form(self, None if order is None else tuple(order))

    @cached_property
    def codes(self) -> dict[str, float]:
        """Every label's code. An off-scale one with none gets the first of -1, -2 and so on below all others."""
        codes = {**self.question.choices, **self.off_scale_codes}
        for label in self.question.off_scale:
            codes.setdefault(label, min(0, *codes.values()) // 1 - 1)
        return codes

    def worded(self, read: str, text: str) -> Self:
        """As it stands on a route, after what was `read`."""
        return replace(self, question=self.question.model_copy(update={"text": joined(read, text)}), read=read)


@lru_cache(maxsize=4096)
def _form(ask: Ask, order: tuple[str, ...] | None) -> Answer:
    form = ask.question.answer(order)
    return form.model_copy(update={"keep_between": ask.keep_between}) if isinstance(form, Number) else form


@dataclass(frozen=True)
class Route:
    """All that one cell meets. A question's text begins with what was read since the opening."""

    opening: str
    asks: Sequence[Ask]


@dataclass(frozen=True, eq=False)
class Design:
    """Subjects walk its `pages`. Results are about its `asks`, and are split by its `factors`."""

    asks: Sequence[Ask]  # as written, whoever reaches them
    factors: Factors = field(default_factory=dict)
    within: Collection[str] = ()  # factors of which each subject meets every level; the others are assigned
    pages: Flow = field(default_factory=lambda: Flow(steps=(), items={}))
    places: Mapping[str, Place] = field(default_factory=dict)  # by column of the wide export
    by_page: bool = False  # the style of prompt: a page at a time, or else a question at a time, in prose
    memory: bool = False  # subjects see their earlier answers
    conjoint: Conjoint | None = None
    passages: Sequence[str] = ()  # what a list of questions gives to read between them, as it was written
    rows_by_key: bool = False  # a matrix's rows are named by their keys, where Qualtrics's columns go by position
    id: str | None = None  # a protocol's
    variant: str | None = None  # another wording of that protocol
    title: str = ""
    setting: str = ""  # where it is run and for what stakes, which only a forecaster is told
    language: str = ENGLISH
    notes: Sequence[str] = ()
    infers_plan: bool = False  # or else every question is compared by every factor
    # It was stored while a plan kept the written control, each condition of a repeat, and arms whose names cross.
    has_first_rules: bool = False
    declared: Declared = NOTHING_DECLARED  # its scales, checks and plan of analysis, which no subject sees

    @cached_property
    def cells(self) -> list[dict[str, str]]:
        return cells_of(self.factors)

    @cached_property
    def only(self) -> dict[str, Only]:
        """By question id, who is asked it."""
        return {ask.question.id: {factor: set(levels) for factor, levels in ask.only.items()} for ask in self.asks}

    @property
    def texts(self) -> list[str]:
        """What is read and asked, as it was written, and then what each level fills in."""
        levels = [text for texts in self.factors.values() for text in texts.values()]
        return [*self.passages, *(ask.question.text for ask in self.asks), *levels]

    @property
    def has_qualtrics_columns(self) -> bool:
        """A file of people's answers has its columns by `places`, with the options' codes. Otherwise, by question."""
        return self.by_page

    @property
    def has_placeholders(self) -> bool:
        """Its questions' texts name factors in braces, which each cell fills in."""
        return not self.by_page

    def without_tasks(self) -> Self:
        """A conjoint's questions mean nothing apart from their profiles."""
        if not self.conjoint:
            return self
        return replace(self, asks=[ask for ask in self.asks if ask.question.id not in self.conjoint.questions])

    def ways_to(self, questions: Collection[str]) -> tuple[Condition, ...]:
        """What a person's answers must be like for these to be asked."""
        flow = self.pages
        places = (place for place in self.places.values() if flow.question_id(place.lap, place.box) in questions)
        return ways_to(flow, (place.item.id for place in places))

    def route(self, cell: Cell) -> Route:
        """What the cell's subjects read and are asked, found by walking the pages."""
        levels = tuple(sorted(cell.items()))
        if levels not in self._routes:
            self._routes[levels] = _shared_route(self, cell) if self.by_page else _prose_route(self, cell)
        return self._routes[levels]

    @cached_property
    def _routes(self) -> dict[tuple[tuple[str, str], ...], Route]:
        return {}


def cells_of(factors: Factors) -> list[dict[str, str]]:
    """Every combination of levels, in the written order. With no factors there is one, empty cell."""
    return [dict(zip(factors, levels, strict=True)) for levels in product(*factors.values())]


def reaches(only: Only, cell: Cell) -> bool:
    return all(cell[factor] in levels for factor, levels in only.items())


def fill(text: str, factors: Factors, cell: Cell) -> str:
    return PLACEHOLDER.sub(lambda at: factors[at[1]][cell[at[1]]] if at[1] in factors else at[0], text).strip()


def joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _prose_route(design: Design, cell: Cell) -> Route:
    """In prose no answer changes the path, so one walk serves the whole cell.

    A later text opens the next question or, without memory, all that follow.
    """
    flow = design.pages
    by_item = {ask.item.id: ask for ask in design.asks if ask.item}
    walker = Walker(flow, Subject(0, 0, {**flow.fixed_levels, **cell}, everything=True))
    opening, read, asks = "", "", list[Ask]()
    for page, _ in conversed(walker.pages(), lambda _: dict[str, Given]()):
        for shown in page:
            if not shown.boxes:
                read = joined(read, shown.text)
            elif shown.item.id in by_item:
                if not asks:
                    opening, read = read, ""
                asks.append(by_item[shown.item.id].worded(read, shown.text))
                if design.memory:
                    read = ""
            elif design.memory and (fixed := shown.boxes[0].settled):
                given = rules.fill(flow.wording["given"], answer=shown.boxes[0].words(fixed))
                read = joined(read, f"{shown.text}\n{given}")
    return Route(opening, asks)


class _Met(NamedTuple):
    """A question as one subject met it."""

    read: str  # since the last question
    text: str
    box: ShownBox

    def reads_as(self, other: "_Met | None") -> bool:
        if other is None:
            return False
        return (self.read, self.text, [*self.box.options]) == (other.read, other.text, [*other.box.options])


def _shared_route(design: Design, cell: Cell) -> Route:
    """The questions that read the same for all of the cell, whatever they answer and whatever else is drawn."""
    flow = design.pages
    walks = []
    for position, levels in enumerate(islice(dealt(flow, 0), WALKS_A_ROUTE)):
        subject = Subject(0, position, {**levels, **cell}, everything=True)
        walks.append(dict(_questions_met(flow, subject)))
    longest = max(walks, key=len)
    whole_walks = [walk for walk in walks if 2 * len(walk) > len(longest)]
    written = {ask.question.id: ask for ask in design.without_tasks().asks}
    asks, carried = list[Ask](), ""
    for name, met in longest.items():
        is_shared = all(met.reads_as(walk.get(name)) for walk in whole_walks)
        has_figures = len(met.box.options) > 1 or met.box.box.kind == "number"
        ask = _as_shown(written[name], met.box) if is_shared and has_figures and name in written else None
        if ask:
            asks.append(ask.worded(joined(carried, met.read), met.text))
            carried = ""
        elif is_shared:  # it may be the very treatment, as a writing task often is
            carried = joined(carried, met.read, rules.fill(flow.wording["also_asked"], text=met.text))
        else:
            carried = joined(carried, rules.fill(flow.wording["varies"], text=joined(met.read, met.text)))
    return Route(flow.wording["any_order"] if flow.repeats else "", asks)


def _questions_met(flow: Flow, subject: Subject) -> Iterator[tuple[str, _Met]]:
    read = ""
    for page in rehearsed(Walker(flow, subject)):
        for shown in page:
            boxes = [box for box in shown.boxes if box.settled is None and box.box.beside is None]
            if not boxes:
                read = joined(read, shown.text)
            for box in boxes:
                default = rules.fill(flow.wording["default"], answer=box.words(box.default)) if box.default else ""
                text = "\n".join(filter(None, (shown.text, box.text, default)))
                yield box.id, _Met(read, text or shown.item.name, box)
                read = ""


def _as_shown(ask: Ask, box: ShownBox) -> Ask | None:
    """With the words that this cell reads, where options hold piped text. None if it is not offered them all."""
    question = ask.question
    words = {option.label: shown for shown, option in box.options.items()}
    if len(words) != len(ask.codes):
        return None
    if list(words) == list(words.values()):
        return ask
    if question.several or any(words[label] != label for label in question.off_scale):
        return None
    choices = {words[label]: value for label, value in question.choices.items()}
    return replace(ask, question=question.model_copy(update={"scale" if question.scale else "options": choices}))
