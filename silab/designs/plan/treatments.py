"""Which factors are a question's own treatment, and which belong to an experiment that has ended before it.

Factors gather as what they change is read. Once a question has been answered, the next factor begins a new experiment.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from silab.designs.plan.chance.tracing import DrawnPosition, Showing
from silab.designs.plan.chance.trees import Draw
from silab.designs.plan.factors import Candidate

Group = frozenset[Candidate]  # factors that were read together, and so are crossed


class _State(NamedTuple):
    groups: frozenset[Group] = frozenset()  # several, after experiments that came in random order
    waiting: Group = frozenset()  # read, and not yet followed by a question


def treatments_of(
    showings: Sequence[Showing], candidate_of: Mapping[Draw, Candidate], answering: Collection[Showing]
) -> dict[Showing, frozenset[Group]]:
    """`answering` are the showings whose answers end an experiment."""
    treatments: dict[Showing, frozenset[Group]] = {}

    def after(state: _State, showing: Showing) -> _State:
        varying = frozenset(candidate_of[draw] for draw in showing.draws if draw in candidate_of)
        groups, waiting = state
        if varying:
            own = [group for group in groups if varying <= group]
            groups = frozenset({varying.union(waiting, *own)})
            waiting |= varying
        groups = merged([*groups, waiting])
        treatments[showing] = groups
        return _State(groups, frozenset() if showing in answering else waiting)

    def through(state: _State, stretch: Sequence[Showing], depth: int) -> _State:
        for draw, shuffled in groupby(stretch, lambda showing: _draw_at(showing, depth)):
            if draw is None:
                for showing in shuffled:
                    state = after(state, showing)
                continue
            parts = groupby(shuffled, lambda showing: showing.slots[depth].position)
            ends = [through(state, list(part), depth + 1) for _, part in parts]
            is_answered = any(not end.waiting for end in ends)
            waiting = frozenset[Candidate]().union(*(end.waiting for end in ends))
            groups = merged([group for end in ends for group in end.groups])
            state = _State(groups, waiting - state.waiting if is_answered else waiting)
        return state

    through(_State(), showings, 0)
    return treatments


def _draw_at(showing: Showing, depth: int) -> Draw | None:
    slots: Sequence[DrawnPosition] = showing.slots
    return slots[depth].draw if depth < len(slots) else None


def merged(groups: Sequence[Group]) -> frozenset[Group]:
    """Those that share a factor become one."""
    apart: list[Group] = []
    for group in filter(None, groups):
        touching = [other for other in apart if other & group]
        apart = [other for other in apart if not other & group]
        apart.append(group.union(*touching))
    return frozenset(apart)
