"""Choosing the factors that each measure is compared by, and which of them are crossed."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from silab.designs.plan.chance.reach import Reach
from silab.designs.plan.chance.tracing import Showing, Trace, TracedQuestion
from silab.designs.plan.chance.trees import Tree, both, combine, draws_in, in_any, leaves_where, opposite, where
from silab.designs.plan.factors import Candidate
from silab.designs.plan.model import Factor
from silab.designs.plan.quantities import Quantity
from silab.designs.plan.treatments import Group, merged, treatments_of

MOST_CROSSED = 4  # factors that the researcher did not ask to cross
MOST_CELLS = 64
MOST_SEPARATE = 3  # earlier experiments on one later question, or draws within arms

Crossing = tuple[Factor, ...]


class Comparing:
    def __init__(
        self, trace: Trace, reach: Reach, candidates: Sequence[Candidate], answering: Collection[Showing]
    ) -> None:
        self._reach, self._candidates = reach, candidates
        self._by_draw = {draw: candidate for candidate in candidates for draw in candidate.draws}
        treating = {draw: own for draw, own in self._by_draw.items() if own.factor.kind != "order"}
        self._treatments = treatments_of(trace.showings, treating, answering)
        self._showings, self._closed = trace.showings, trace.closed
        self._under_answers = trace.under_answers
        self._groups_answered = {group for showing in answering for group in self._treatments[showing]}
        self._answered = {own for showing in answering for group in self._treatments[showing] for own in group}
        self._reaching: dict[Quantity, list[Candidate]] = {}
        self._crossings: dict[object, list[Crossing]] = {}

    def reaching(self, quantity: Quantity) -> list[Candidate]:
        """The factors that can change it, and at two of whose levels it is asked."""
        if quantity not in self._reaching:
            draws = self._reach.draws_reaching(quantity.questions)
            touching = (candidate for candidate in self._candidates if candidate.draws & draws)
            self._reaching[quantity] = [own for own in touching if len(_asked_levels(own.factor, quantity.asked)) > 1]
        return self._reaching[quantity]

    def is_usable(self, candidate: Candidate, quantity: Quantity) -> bool:
        """Whether it reaches the quantity, and those who answer at each of its levels are known to be alike."""
        selecting = (showing.selecting for question in quantity.questions for showing in question.showings)
        is_clear = candidate.is_random and all(map(candidate.draws.isdisjoint, selecting))
        return is_clear and candidate in self.reaching(quantity)

    def own_groups(self, quantity: Quantity) -> list[list[Candidate]]:
        """Its treatments. Each list is an experiment."""
        usable = [own for own in self.reaching(quantity) if self.is_usable(own, quantity)]
        usable = [own for own in usable if self._treats(own, quantity) and not own.counterbalances]
        usable = [own for own in usable if own.factor.kind != "subset" or not self.stands_in(own, quantity)]
        everyone = [own for own in usable if not is_nested(own, quantity)]
        nested = [own for own in usable if own not in everyone]
        if len(nested) > 1 or any(_is_within_control(own, everyone) for own in nested):  # they pick stimuli or fillers
            nested = [own for own in nested if self.stands_in(own, quantity)]
        groups = merged([group for question in quantity.questions for group in self._groups(question)])
        lists = [[own for own in everyone if own in group] for group in groups]
        lists = sorted(filter(None, lists), key=lambda group: self._candidates.index(group[0]))
        found = lists if len(lists) <= MOST_SEPARATE else []
        if _shares_out_stimuli(quantity):
            found = [[own] for group in found for own in group]
        return found + ([[own] for own in nested] if len(nested) < MOST_SEPARATE else [])

    def may_treat(self, candidate: Candidate, quantity: Quantity) -> bool:
        """Whether it has no questions of its own, or is read before this one whatever order is drawn."""
        changed = [showing for draw in candidate.draws for showing in self._reach.changed.get(draw, ())]

        def follows(place: Showing) -> bool:
            before = (own for own in changed if own.position <= place.position and not own.is_shuffled_with(place))
            return any(both(own.shown, place.shown) is not False for own in before)

        places = (showing for question in quantity.questions for showing in question.showings)
        return not is_nested(candidate, quantity) and (candidate not in self._answered or all(map(follows, places)))

    def stands_in(self, candidate: Candidate, quantity: Quantity) -> bool:
        """Whether the factor changes or moves the question, or changes its block above it."""
        for showing in (showing for question in quantity.questions for showing in question.showings):
            above = self._showings[showing.block_start : showing.position + 1]
            if any(candidate.draws & other.draws for other in above):
                return True
            if any(slot.draw in candidate.draws for slot in showing.slots):
                return True
        return False

    def _groups(self, question: TracedQuestion) -> list[Group]:
        return [group for showing in question.showings for group in self._treatments[showing]]

    def _treats(self, candidate: Candidate, quantity: Quantity) -> bool:
        """A draw that picks a few of a measure's many stimuli is no treatment of it."""
        is_met = combine(bool, candidate.factor.level)
        conditions: defaultdict[object, list[bool]] = defaultdict(list)
        for question in quantity.questions:
            if both(question.asked, is_met) is not False:
                within = [quantity.levels[question.question.id][made.name] for made in quantity.made if not made.draws]
                conditions[tuple(within)].append(any(candidate in group for group in self._groups(question)))
        return any(map(all, conditions.values()))

    def crossings(self, quantity: Quantity, group: Sequence[Candidate], *, as_asked: bool = False) -> list[Crossing]:
        """The group's factors, with the levels that are asked it: in one crossing if they can be.

        `as_asked` says that the researcher chose them.
        """
        made = tuple(factor for factor in quantity.made if factor.draws)
        key = (quantity.asked, made, *group, as_asked)
        if key not in self._crossings:
            is_chosen = as_asked or all(candidate.is_written for candidate in group)
            asked = both(quantity.asked, opposite(in_any(map(self._closed_for, group))))
            gated = [] if made else [own for own in group if self._is_gated_earlier(own, group)]
            gates = {gate for candidate in gated for gate in self._gates(candidate)}
            found: list[Crossing] = [(factor,) for candidate in gated for factor in self._among_alike(candidate, asked)]
            free = [own for own in group if own not in gated and own not in gates]
            for together in self._met_together(free) if free or not found else ():
                factors = [_narrowed(candidate.factor, quantity.asked) for candidate in together]
                found += _crossed(made, factors, asked, is_chosen=is_chosen)
            found += [(_narrowed(own.factor, quantity.asked),) for own in group if own in gates and own not in gated]
            self._crossings[key] = found
        return self._crossings[key]

    def _met_together(self, group: Sequence[Candidate]) -> list[list[Candidate]]:
        """Where answers lead to different randomizers, nobody may have a level of both."""
        by_branches: defaultdict[frozenset[int], list[Candidate]] = defaultdict(list)
        for candidate in group:
            branches = (self._under_answers.get(draw, frozenset()) for draw in candidate.draws)
            by_branches[frozenset[int]().union(*branches)].append(candidate)
        is_apart = any(first.isdisjoint(second) for first, second in combinations(filter(None, by_branches), 2))
        return list(by_branches.values()) if is_apart else [list(group)]

    def _closed_for(self, candidate: Candidate) -> Tree[bool]:
        return in_any(self._closed.get(draw, False) for draw in candidate.draws)

    def _gates(self, candidate: Candidate) -> list[Candidate]:
        """The factors that decide which of its arms are open."""
        closed = self._closed_for(candidate)
        deciding = draws_in(closed) - candidate.draws
        others = (own for own in self._candidates if own.draws & deciding)
        return [own for own in others if _decides(own, candidate, closed)]

    def _is_gated_earlier(self, candidate: Candidate, group: Sequence[Candidate]) -> bool:
        """By a factor of another experiment. Within one, the two make a factor of the cells that are filled."""
        earlier = {own for answered in self._groups_answered if candidate not in answered for own in answered}
        return any(gate not in group or gate in earlier for gate in self._gates(candidate))

    def _among_alike(self, candidate: Candidate, asked: Tree[bool]) -> Iterator[Factor]:
        """The factor once for each set of arms that is open, since its arms would otherwise differ in the gates too."""
        gates = [gate.factor for gate in self._gates(candidate)]
        cell: Tree[tuple[str, ...]] = combine(lambda *levels: levels, *(gate.level for gate in gates))
        by_open_arms: defaultdict[tuple[str, ...], list[tuple[str, ...]]] = defaultdict(list)
        for levels in sorted(leaves_where(cell, asked)):
            by_open_arms[_asked_levels(candidate.factor, both(asked, where(cell, levels)))].append(levels)
        names = " and ".join(gate.name for gate in gates)
        for arms, cells in by_open_arms.items():
            if len(arms) > 1:
                alike = " or ".join(", ".join(filter(None, own)) for own in cells)
                name = f"{candidate.name} (where {names} is {alike})"
                is_among = both(in_any(where(cell, own) for own in cells), opposite(self._closed_for(candidate)))
                level = combine(lambda arm, among: arm if among else "", candidate.factor.level, is_among)
                yield replace(candidate.factor, name=name, levels=arms, level=level)


def _decides(gate: Candidate, candidate: Candidate, closed: Tree[bool]) -> bool:
    """Whether its levels open different arms, and do not just decide who comes to the randomizer."""
    is_open = opposite(closed)
    arms = {_asked_levels(candidate.factor, both(is_open, where(gate.factor.level, own))) for own in gate.factor.levels}
    return len(arms - {()}) > 1


def _is_within_control(inner: Candidate, outer: Sequence[Candidate]) -> bool:
    is_met = combine(bool, inner.factor.level)
    return any(leaves_where(own.factor.level, is_met) == {own.factor.levels[0]} for own in outer)


def _shares_out_stimuli(quantity: Quantity) -> bool:
    """Whether draws give people different sets of its stimuli. Some factors then only counterbalance."""
    measure = quantity.measures[0]
    by_stimulus: defaultdict[str, list[Tree[bool]]] = defaultdict(list)
    for part in measure.parts if measure.over_stimuli and not quantity.made else ():
        by_stimulus[part.stimulus].append(part.asked)
    return len(set(map(in_any, by_stimulus.values()))) > 1


def is_nested(candidate: Candidate, quantity: Quantity) -> bool:
    """Whether some who are asked it meet no level of the factor."""
    return "" in leaves_where(candidate.factor.level, quantity.asked)


def _asked_levels(factor: Factor, asked: Tree[bool]) -> tuple[str, ...]:
    possible = leaves_where(factor.level, asked)
    return tuple(level for level in factor.levels if level in possible)


def _narrowed(factor: Factor, asked: Tree[bool]) -> Factor:
    levels = _asked_levels(factor, asked)
    return factor if levels == factor.levels else replace(factor, levels=levels)


def _filled_cells(factors: Sequence[Factor], asked: Tree[bool]) -> set[tuple[str, ...]]:
    cell: Tree[tuple[str, ...]] = combine(lambda *levels: levels, *(factor.level for factor in factors))
    return {levels for levels in leaves_where(cell, asked) if all(levels)}


def _cell_count(factors: Sequence[Factor]) -> int:
    return math.prod(len(factor.levels) for factor in factors)


def _crossed(made: Crossing, factors: list[Factor], asked: Tree[bool], *, is_chosen: bool) -> Iterator[Crossing]:
    if made:
        # The researcher's factor takes the place of any draw that decides which of its questions is asked.
        for factor in factors:
            wider = (*made, factor)
            is_new = factor.name not in {own.name for own in made}
            if is_new and _cell_count(wider) <= MOST_CELLS and len(_filled_cells(wider, asked)) == _cell_count(wider):
                made = wider
        yield made
    elif len(factors) > 1 and not is_chosen and (len(factors) > MOST_CROSSED or _cell_count(factors) > MOST_CELLS):
        yield from ((factor,) for factor in factors)
    elif len(factors) < 2 or len(filled := _filled_cells(factors, asked)) == _cell_count(factors):
        yield tuple(factors)
    else:
        yield (_joint(factors, filled),)


def _joint(factors: Sequence[Factor], filled: Collection[tuple[str, ...]]) -> Factor:
    """With some cells empty, a main effect would mix in the other factors. So each cell is a level."""

    def place(levels: tuple[str, ...]) -> list[int]:
        return [factor.levels.index(level) for factor, level in zip(factors, levels, strict=True)]

    def level_of(*levels: str) -> str:
        return ", ".join(levels) if all(levels) else ""

    levels = tuple(level_of(*cell) for cell in sorted(filled, key=place))
    name = " and ".join(factor.name for factor in factors)
    return Factor(name, levels, "cells", combine(level_of, *(factor.level for factor in factors)))
