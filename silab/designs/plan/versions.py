"""A person who is in one cell of an experiment, for showing what that version reads."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from silab.base.seeds import seeded
from silab.designs.flows.model import FROM_POOL
from silab.designs.flows.rehearsing.stand_in import rehearsed
from silab.designs.flows.showing import Shown
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Design
from silab.designs.plan.chance.trees import Draw, Tree, at_level, both, chance_of, draws_in, example, implies
from silab.designs.plan.inference import plan_of
from silab.designs.plan.model import Cell, Experiment, Measure, asked_of
from silab.designs.plan.targets import gates_before
from silab.questions.logic import Condition

MOST_TRIES = 12  # of stand-in answers, for some that lead to the measures
MOST_WALKS_KEPT = 8
MOST_POOLED = 16  # arms of one cell that are each shown


class Walked(NamedTuple):
    walker: Walker
    shown: list[Shown]  # in order
    weight: float = 1  # how many of its cell's people take this way, against the usual way


def _draws_in(design: Design, experiment: Experiment, cell: Cell, sample: int) -> dict[Draw, str]:
    """What the cell leaves open is drawn by `sample` alone, and so is the same in every cell."""

    def preference(draw: Draw) -> random.Random:
        return seeded(sample, "version", draw.name)

    possible = experiment.draws_of(cell)
    for measure in experiment.measures:
        if (narrower := both(possible, asked_of(measure))) is not False:
            possible = narrower
    draws = (draw for draw in plan_of(design).draws if draw.levels)
    usual = {draw: preference(draw).sample(draw.levels, len(draw.levels))[0] for draw in draws}
    return usual | example(possible, preference)


def met_by_one_person(design: Design, experiment: Experiment) -> Iterator[Experiment]:
    """The experiment in parts, where answers lead to measures that exclude each other, as nurses' and teachers' do."""
    while later := _closed_by_answers(design, experiment):
        yield replace(experiment, measures=tuple(measure for measure in experiment.measures if measure not in later))
        experiment = replace(experiment, measures=later)
    yield experiment


def _closed_by_answers(design: Design, experiment: Experiment) -> tuple[Measure, ...]:
    """The measures that a person misses by giving the answers that lead to the others."""
    gated = [measure for measure in experiment.measures if gates_before(design, measure)]
    if len(gated) < 2:
        return ()
    for cell in experiment.cells:
        own = [measure for measure in gated if experiment.parts_in(measure, cell)]
        met = _measures_met(experiment, walked_in(design, experiment, cell)) if len(own) > 1 else own
        missed = tuple(measure for measure in own if measure not in met)
        if 0 < len(missed) < len(own):
            return missed
    return ()


def walks_in(design: Design, experiment: Experiment, cell: Cell) -> list[Walked]:
    """One for each arm that the cell pools: levels that were given one name, or a randomizer within its arm."""
    plan, own = plan_of(design), {draw for factor in experiment.factors for draw in factor.draws}
    questions = {name for measure in experiment.measures for name in measure.questions}
    arms = [experiment.draws_of(cell)]
    for draw, met in plan.draws.items():
        is_inside = not own.isdisjoint(draws_in(met)) and not questions.isdisjoint(plan.reach.get(draw.name, ()))
        if draw.kind == "arm" and draw.levels and (draw in own or is_inside):
            parted = [part for arm in arms for part in (_parted(arm, draw) if implies(arm, met) else [arm])]
            arms = parted if 0 < len(parted) <= MOST_POOLED else arms
    chances = list(map(chance_of, arms))
    usual = fmean(chances) or 1
    walks = [walked_in(design, replace(experiment, among=arm), cell) for arm in arms]
    return [
        walked._replace(weight=round(chance / usual, 6) or 1) for walked, chance in zip(walks, chances, strict=True)
    ]


def _parted(arm: Tree[bool], draw: Draw) -> list[Tree[bool]]:
    parts = (both(arm, at_level(draw, level)) for level in draw.levels)
    return [part for part in parts if part is not False]


def walked_in(design: Design, experiment: Experiment, cell: Cell) -> Walked:
    """Its stand-in answers lead to as many of the experiment's measures as can be.

    Where an arm's branch is closed to one person, another is tried. Nothing is shown of a cell that none gets into.
    """
    routing = {
        draw: items for draw, items in plan_of(design).routing.items() if draw in draws_in(experiment.draws_of(cell))
    }
    reached, best = _best_walk(design, experiment, cell, routing, ())
    for measure in experiment.measures:
        if measure not in (met := _measures_met(experiment, best)) and (aims := _ways_to(design, [*met, measure])):
            steered = _best_walk(design, experiment, cell, routing, aims)
            reached, best = steered if steered[0] > reached else (reached, best)
    measured = {name for measure in experiment.measures for name in measure.questions}
    return _with_answers(best, frozenset().union(*routing.values()), measured)


def _measures_met(experiment: Experiment, walked: Walked) -> list[Measure]:
    asked = {box.id for shown in walked.shown for box in shown.boxes}
    return [measure for measure in experiment.measures if not asked.isdisjoint(measure.questions)]


def _ways_to(design: Design, measures: Sequence[Measure]) -> tuple[Condition, ...]:
    return design.ways_to({name for measure in measures for name in measure.questions})


def _best_walk(
    design: Design, experiment: Experiment, cell: Cell, routing: Collection[Draw], aims: tuple[Condition, ...]
) -> tuple[int, Walked]:
    """With the number of measures and of routed draws that it meets."""
    tries: list[tuple[int, Walked]] = []
    sample = 0
    for position in range(MOST_TRIES):
        draws = _draws_in(design, experiment, cell, sample)
        walked = _walked(design, tuple(draws.items()), sample, position, aims)
        own = {draw.name: draws[draw] for draw in draws_in(experiment.draws_of(cell)) if draw in draws}
        if any(walked.walker.levels.get(name, level) != level for name, level in own.items()):
            tries.append((-1, walked._replace(shown=[])))
            sample += 1
            continue
        met = {name for step in design.pages.shuffles if step.id in walked.walker.arranged for name in step.factors}
        reached = len(_measures_met(experiment, walked)) + sum(draw.name in met for draw in routing)
        tries.append((reached, walked))
        if reached == len(experiment.measures) + len(routing):
            break
    return max(tries, key=lambda tried: tried[0])


def _with_answers(walked: Walked, items: frozenset[str], measured: set[str]) -> Walked:
    """A cue from one's own party is none without the answer that says which that is."""
    read = list(walked.shown)
    for place, shown in enumerate(read):
        if shown.item.id in items and measured.isdisjoint(box.id for box in shown.boxes):
            filled = walked.walker.memory.filled[shown.item.id].get("")
            entered = filled.entered if filled else {}
            read[place] = replace(shown, boxes=[replace(box, settled=entered.get(box.box.id)) for box in shown.boxes])
    return walked._replace(shown=read)


@lru_cache(maxsize=MOST_WALKS_KEPT)
def _walked(
    design: Design, drawn: tuple[tuple[Draw, str], ...], sample: int, position: int, aims: tuple[Condition, ...]
) -> Walked:
    """Kept, since the person with the usual draws is in one cell of every experiment."""
    flow, draws = design.pages, dict(drawn)
    levels = {name: next(iter(factor.shares)) for name, factor in flow.factors.items()}
    levels |= {draw.name: level for draw, level in draws.items() if not draw.place} | flow.fixed_levels
    walker = Walker(flow, Subject(sample, position, levels, arranged=_arrangements(draws, sample)))
    return Walked(walker, [shown for page in rehearsed(walker, aims) for shown in page])


def _arrangements(draws: Mapping[Draw, str], sample: int) -> dict[str, list[str]]:
    """By randomizer, block or loop, its keys in an order that gives each draw its level."""
    arranged = {}
    for place in dict.fromkeys(draw.place for draw in draws if draw.place):
        own = {draw: draw.picks[level] for draw, level in draws.items() if draw.place == place}
        first = next(iter(own))
        assert first.order is not None
        chance = seeded(sample, "arrangement", place)
        picked = chance.sample(first.order.pool, min(len(first.order.pool), first.order.places.count(FROM_POOL)))
        for draw, keys in own.items():
            picked = chance.sample(keys, len(keys)) if draw.kind != "order" else picked
        keys_shown = first.order.arranged(first.keys, chance, picked, reverse=False)
        for draw, keys in own.items():
            if draw.kind == "order":
                _put_first(keys_shown, keys[0], {key for keys in draw.picks.values() for key in keys})
        arranged[place] = keys_shown
    return arranged


def _put_first(keys: list[str], wanted: str, rivals: set[str]) -> None:
    first, own = next(position for position, key in enumerate(keys) if key in rivals), keys.index(wanted)
    keys[first], keys[own] = keys[own], keys[first]
