"""A flow as a design: its crossed factors, a question for each box and lap, and what each cell is sure to meet."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from silab.designs.flows.conjoints import conjoint_of
from silab.designs.flows.factors import dealt, only
from silab.designs.flows.findings import gap_notes
from silab.designs.flows.model import Flow, in_lap
from silab.designs.flows.places import Place, placed, question_at
from silab.designs.flows.showing import Shown, ShownBox
from silab.designs.flows.stand_in import rehearsed
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Ask, Branch, Cell, Design, Node, Route, joined
from silab.prompts.rules import fill

WALKS_A_ROUTE = 8


class FlowDesign(Design):
    def route(self, cell: Cell) -> Route:
        """The questions that read the same for all of the cell, whatever they answer and whatever else is drawn."""
        levels = ({**one, **cell} for one in islice(dealt(self.pages, 0), WALKS_A_ROUTE))
        subjects = (Subject(0, at, one, everything=True) for at, one in enumerate(levels))
        walks = [dict(self._read(subject)) for subject in subjects]
        longest = max(walks, key=len)
        whole = [walk for walk in walks if 2 * len(walk) > len(longest)]
        asks, written, carried = list[Ask](), {ask.question.id: ask for ask in self.without_tasks().asks}, ""
        for name, (read, text, box) in longest.items():
            others = [walk.get(name) for walk in whole]
            alike = all(one and (one[0], one[1], [*one[2].options]) == (read, text, [*box.options]) for one in others)
            has_figures = len(box.options) > 1 or box.box.kind == "number"
            if alike and has_figures and name in written and (ask := _as_shown(written[name], box)):
                question = ask.question.model_copy(update={"text": joined(carried, read, text)})
                asks.append(replace(ask, question=question, read=joined(carried, read)))
                carried = ""
            else:  # it may be the very treatment, as a writing task often is
                phrase = self.pages.wording["also_asked" if alike else "varies"]
                carried = (
                    joined(carried, read, fill(phrase, text=text))
                    if alike
                    else joined(carried, fill(phrase, text=joined(read, text)))
                )
        return Route(self.pages.wording["any_order"] if self.pages.repeats else "", asks)

    def _read(self, subject: Subject) -> Iterator[tuple[str, tuple[str, str, ShownBox]]]:
        """For each question, what was read since the last, and its own text."""
        read = ""
        for shown in (one for page in rehearsed(Walker(self.pages, subject)) for one in page):
            boxes = [box for box in shown.boxes if box.settled is None and box.box.beside is None]
            if not boxes:
                read = joined(read, shown.text)
            for box in boxes:
                yield box.id, (read, self._wording(shown, box), box)
                read = ""

    def _wording(self, shown: Shown, box: ShownBox) -> str:
        default = fill(self.pages.wording["default"], answer=box.words(box.default)) if box.default else ""
        return "\n".join(filter(None, (shown.text, box.text, default))) or shown.item.name


def _as_shown(ask: Ask, box: ShownBox) -> Ask | None:
    """With the words that this cell reads, where options hold piped text. None if it is not offered them all."""
    question, words = ask.question, {option.label: shown for shown, option in box.options.items()}
    if list(words) == list(words.values()) and len(words) == len(ask.codes):
        return ask
    if len(words) != len(ask.codes) or question.several or any(words[one] != one for one in question.off_scale):
        return None
    choices = {words[label]: value for label, value in question.choices.items()}
    return replace(ask, question=question.model_copy(update={"scale" if question.scale else "options": choices}))


def design_of(flow: Flow) -> Design:
    places: dict[str, Place] = {}
    asks: dict[str, tuple[Ask, list[dict[str, str]]]] = {}
    for place, text, cells in placed(flow):
        places[in_lap(place.lap, place.box.id)] = place
        if cells and place.box.id not in flow.fixed_answers:
            ask = _ask(flow, place, text)
            asks.setdefault(ask.question.id, (ask, []))[1].extend(cells)
    nodes: list[Node] = [Branch(only(flow, cells), [ask]) for ask, cells in asks.values()]
    factors = {name: dict.fromkeys(factor.shares, "") for name, factor in flow.factors.items() if factor.crossed}
    conjoint = conjoint_of(flow)
    notes = (*gap_notes(flow), *flow.notes, *(conjoint.notes() if conjoint else ()))
    conjoint = conjoint if conjoint and conjoint.judgements else None
    return FlowDesign(
        nodes,
        factors,
        memory=True,
        title=flow.title,
        language=flow.language,
        notes=notes,
        by_page=True,
        pages=flow,
        places=places,
        conjoint=conjoint,
    )


def _ask(flow: Flow, place: Place, text: str) -> Ask:
    question = question_at(flow, place, text)
    on_scale = {option.value for option in place.box.options if not option.off_scale}
    off_scale = {option.label: option.value for option in place.box.options if option.off_scale}
    return Ask(question, {label: code for label, code in off_scale.items() if code not in on_scale})
