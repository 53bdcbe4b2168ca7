"""The one model of what is asked. Protocols, a pack's items and questionnaires all compile to it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import Literal, Self

from silab.designs.declared import NOTHING_DECLARED, Declared
from silab.designs.flows.conjoints import Conjoint
from silab.designs.flows.model import Flow
from silab.designs.flows.places import Place
from silab.languages.locales import ENGLISH
from silab.questions.forms import Answer, Number
from silab.questions.question import Question, balanced

LONGEST_SETTING = 2000  # characters

Cell = Mapping[str, str]  # a level of each factor
Factors = Mapping[str, Mapping[str, str]]  # by factor and level, the text that fills {factor}
Only = Mapping[str, Collection[str]]  # by factor, the levels that pass

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


@dataclass(frozen=True)
class Show:
    text: str


@dataclass(frozen=True, eq=False)
class Ask:
    question: Question
    off_scale_codes: Mapping[str, float] = field(default_factory=dict)  # those that the researcher gave
    keep_between: tuple[float, float] | None = None  # a number at or beyond these is excluded
    read: str = ""  # on a route, the part of its text that comes before the question itself
    pinned: Collection[str] = ()  # options that stay last
    order: Literal["written", "balanced"] | None = None  # `balanced` turns all of a subject's scales one way

    def arranged(self, position: int, seed: int, *labels: object) -> list[str]:
        """Its options, in the order for the subject at `position` of the group that `labels` name."""
        question = self.question
        if self.order == "written":
            return list(question.choices)
        moved = [label for label in question.choices if label not in self.pinned]
        name = None if self.order and question.scale else question.id
        return [
            *balanced(moved, bool(question.scale), name, position, seed, *labels),
            *filter(question.choices.__contains__, self.pinned),
        ]

    def form(self, order: Sequence[str] | None = None) -> Answer:
        return _form(self, None if order is None else tuple(order))

    @cached_property
    def codes(self) -> dict[str, float]:
        """Every label's code. An off-scale one with none gets the first of -1, -2 and so on below all others."""
        codes = {**self.question.choices, **self.off_scale_codes}
        for label in self.question.off_scale:
            codes.setdefault(label, min(0, *codes.values()) // 1 - 1)
        return codes


@lru_cache(maxsize=4096)
def _form(ask: Ask, order: tuple[str, ...] | None) -> Answer:
    form = ask.question.answer(order)
    return form.model_copy(update={"keep_between": ask.keep_between}) if isinstance(form, Number) else form


@dataclass(frozen=True)
class Branch:
    only: Only
    flow: Sequence["Node"]


Node = Show | Ask | Branch


@dataclass(frozen=True)
class Route:
    """All that one cell meets. A question's text begins with what was read since the opening."""

    opening: str
    asks: Sequence[Ask]


@dataclass(frozen=True, eq=False)
class Design:
    flow: Sequence[Node]
    factors: Factors = field(default_factory=dict)
    within: Collection[str] = ()  # factors of which each subject meets every level; the others are assigned
    memory: bool = False  # subjects see their earlier answers
    id: str | None = None  # a protocol's
    variant: str | None = None  # another wording of that protocol
    title: str = ""
    setting: str = ""  # where it is run and for what stakes, which only a forecaster is told
    language: str = ENGLISH
    notes: Sequence[str] = ()
    declared: Declared = NOTHING_DECLARED  # its scales, checks and plan of analysis, which no subject sees
    by_page: bool = False  # subjects are asked a page at a time, and not a question at a time in prose
    pages: Flow = field(default_factory=lambda: Flow(steps=(), items={}))
    places: Mapping[str, Place] = field(default_factory=dict)  # by column of the wide export
    conjoint: Conjoint | None = None

    @cached_property
    def cells(self) -> list[dict[str, str]]:
        """Every combination of levels, in the written order. With no factors there is one, empty cell."""
        return [dict(zip(self.factors, levels, strict=True)) for levels in product(*self.factors.values())]

    @cached_property
    def asks(self) -> list[Ask]:
        """As written, whoever reaches them."""
        return [node for node, _ in leaves(self.flow, {}) if isinstance(node, Ask)]

    @cached_property
    def only(self) -> dict[str, Only]:
        """By question id, who is asked it."""
        return {node.question.id: only for node, only in leaves(self.flow, {}) if isinstance(node, Ask)}

    @property
    def texts(self) -> list[str]:
        """What is read and asked, as it was written, and then what each level fills in."""
        nodes = [node for node, _ in leaves(self.flow, {})]
        written = [node.question.text if isinstance(node, Ask) else node.text for node in nodes]
        return written + [text for levels in self.factors.values() for text in levels.values()]

    def without_tasks(self) -> Self:
        """A conjoint's questions mean nothing apart from their profiles."""
        tasks = self.conjoint.questions if self.conjoint else ()
        kept = [Branch(self.only[ask.question.id], [ask]) for ask in self.asks if ask.question.id not in tasks]
        return replace(self, flow=kept) if tasks else self

    def route(self, cell: Cell) -> Route:
        """A later text opens the next question or, without memory, all that follow."""
        opening, read, asks = "", "", list[Ask]()
        for node, only in leaves(self.flow, {}):
            if not reaches(only, cell):
                continue
            if isinstance(node, Show):
                read = joined(read, fill(node.text, self.factors, cell))
                continue
            if not asks:
                opening, read = read, ""
            text = joined(read, fill(node.question.text, self.factors, cell))
            asks.append(replace(node, question=node.question.model_copy(update={"text": text}), read=read))
            read = "" if self.memory else read
        return Route(opening, asks)


def leaves(flow: Sequence[Node], only: Only) -> Iterator[tuple[Show | Ask, Only]]:
    for node in flow:
        if isinstance(node, Branch):
            narrowed = {name: set(levels).intersection(only.get(name, levels)) for name, levels in node.only.items()}
            yield from leaves(node.flow, {**only, **narrowed})
        else:
            yield node, only


def reaches(only: Only, cell: Cell) -> bool:
    return all(cell[factor] in levels for factor, levels in only.items())


def fill(text: str, factors: Factors, cell: Cell) -> str:
    return PLACEHOLDER.sub(lambda at: factors[at[1]][cell[at[1]]] if at[1] in factors else at[0], text).strip()


def joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
