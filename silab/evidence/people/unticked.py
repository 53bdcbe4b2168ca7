"""Telling who saw a select-all question and ticked nothing from who never came to it. An export leaves both blank."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from silab.designs.flows.model import PAGE_BREAK, Box
from silab.designs.model import Design
from silab.designs.plan.chance.tracing import Showing, TracedQuestion, trace_of
from silab.designs.plan.chance.trees import Tree, both, draws_in, implies
from silab.questions.logic import ALWAYS

MOST_WITNESSES = 6  # the nearest, of those that are asked under the same draws


class Witnesses(NamedTuple):
    """One who has these draws, and answered any of these questions, was shown the select-all question."""

    draws: Tree[bool]
    questions: tuple[str, ...]  # with none, the draws are enough
    needs_finishing: bool  # they come before it, so they say nothing of one who left


def witnesses_of(design: Design) -> dict[str, list[Witnesses]]:
    """By each select-all question whose blank in an export may be an answer."""
    blank_is_none = {
        design.pages.question_id(place.lap, place.box)
        for place in design.places.values()
        if place.box.kind == "several" and _may_be_blank(place.box)
    }
    if not blank_is_none:
        return {}
    questions = trace_of(design).questions
    single = [
        own for own in questions.values() if not (own.question.several or own.question.free_text or own.is_labels)
    ]
    return {name: list(_witnesses(asked, single)) for name, asked in questions.items() if name in blank_is_none}


def _may_be_blank(box: Box) -> bool:
    says_none = any(option.alone and not option.off_scale for option in box.options)
    return any(option.is_blank for option in box.options) or not (box.least or says_none)


def _witnesses(asked: TracedQuestion, others: Sequence[TracedQuestion]) -> Iterator[Witnesses]:
    by_draws: defaultdict[Tree[bool], list[Showing]] = defaultdict(list)
    for showing in asked.showings:
        if all(box.show_if == ALWAYS for box in showing.item.boxes if box.id == asked.box):
            by_draws[showing.shown].append(showing)
    for shown, showings in by_draws.items():
        found: defaultdict[tuple[Tree[bool], bool], list[str]] = defaultdict(list)
        nearest = sorted(others, key=lambda other: abs(other.showings[0].position - showings[0].position))
        for other in nearest:
            places = [place for place in other.showings if both(place.shown, shown) is not False]
            gated = [[own for own in showings if _has_its_gates(own, asked, place, other)] for place in places]
            pairs = list(zip(places, gated, strict=True))
            is_same_lap = other.lap == asked.lap
            if pairs and all(any(_is_past(own, place, is_same_lap) for own in its) for place, its in pairs):
                found[other.asked, False].append(other.question.id)
            elif pairs and all(any(own.ends_before <= place.ends_before for own in its) for place, its in pairs):
                found[other.asked, True].append(other.question.id)
        for (others_draws, needs_finishing), names in found.items():
            draws = implies(others_draws, shown) or shown
            if not any(draw.place for draw in draws_in(draws)):
                yield Witnesses(draws, tuple(names[:MOST_WITNESSES]), needs_finishing)
        is_certain = any(not (own.gates or own.ends_before or _has_chosen_laps(own)) for own in showings)
        if is_certain and not found and not any(draw.place for draw in draws_in(shown)):
            yield Witnesses(shown, (), needs_finishing=True)


def _has_chosen_laps(showing: Showing) -> bool:
    block = showing.block
    return bool(block.lap_order and block.lap_order.pool) or any(
        lap.show_if != ALWAYS for lap in (block.laps or {}).values()
    )


def _has_its_gates(showing: Showing, asked: TracedQuestion, place: Showing, other: TracedQuestion) -> bool:
    """Whether all that decides who sees the question, besides their draws, decides who sees the other too."""
    is_same_lap = showing.block_start == place.block_start and asked.lap == other.lap
    return showing.gates <= place.gates and (is_same_lap or not _has_chosen_laps(showing))


def _is_past(showing: Showing, place: Showing, is_same_lap: bool) -> bool:
    """Whether an answer in that place is sent with the showing's page, or after it."""
    block = showing.block
    if showing.block_start != place.block_start or (block.laps and not is_same_lap):
        return not place.may_precede(showing)
    if block.order or block.per_page:
        return False
    between = block.items[block.items.index(place.item.id) : block.items.index(showing.item.id)]
    return PAGE_BREAK not in between
