"""A flow as a design: its crossed factors, and a question for each box and lap."""

from collections import defaultdict
from dataclasses import replace

from silab.designs.flows.conjoints import conjoint_of
from silab.designs.flows.factors import only
from silab.designs.flows.findings import gap_notes
from silab.designs.flows.model import Flow, in_lap
from silab.designs.flows.places import Place, placed, question_at
from silab.designs.model import Ask, Design


def design_of(flow: Flow) -> Design:
    places: dict[str, Place] = {}
    asks: dict[str, Ask] = {}
    asked_in: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
    for place, text, cells in placed(flow):
        places[in_lap(place.lap, place.box.id)] = place
        if cells and place.box.id not in flow.fixed_answers:
            ask = _ask(flow, place, text)
            asks.setdefault(ask.question.id, ask)
            asked_in[ask.question.id] += cells
    factors = {name: dict.fromkeys(factor.shares, "") for name, factor in flow.factors.items() if factor.crossed}
    notes = [*gap_notes(flow), *flow.notes]
    if conjoint := conjoint_of(flow):
        notes += conjoint.notes()
    return Design(
        [replace(ask, only=only(flow, asked_in[name])) for name, ask in asks.items()],
        factors,
        pages=flow,
        places=places,
        by_page=True,
        memory=True,
        conjoint=conjoint if conjoint and conjoint.judgements else None,
        title=flow.title,
        language=flow.language,
        notes=tuple(notes),
    )


def _ask(flow: Flow, place: Place, text: str) -> Ask:
    on_scale = {option.value for option in place.box.options if not option.off_scale}
    off_scale = {option.label: option.value for option in place.box.options if option.off_scale}
    codes = {label: code for label, code in off_scale.items() if code not in on_scale}
    return Ask(question_at(flow, place, text), codes, item=place.item)
