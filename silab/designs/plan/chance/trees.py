"""Whatever depends on a flow's random draws, as a reduced, ordered decision diagram (Bryant 1986).

Two trees that always give the same are the same object, and a tree names only the draws that can change it.
"""

import math
import random
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Generic, Literal, TypeAlias, TypeVar
from weakref import WeakValueDictionary

from silab.designs.flows.model import Order

Leaf = TypeVar("Leaf", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Draw:
    """Something that a flow leaves to chance."""

    name: str
    kind: Literal["arm", "order", "subset"]
    levels: tuple[str, ...]  # none where its outcomes are too many to compare
    rank: int  # among the flow's draws, as they come
    text: str = ""  # what it does, as a sentence
    is_written: bool = False  # the researcher declared it as a factor
    aliases: Mapping[str, str] = field(default_factory=dict)  # by another name for a level, such as a flow's id
    # A factor of the flow is dealt to subjects. Any other draw arranges keys, as the walker does under `place`.
    place: str = ""
    keys: tuple[str, ...] = ()
    order: Order | None = None
    picks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by level, the keys shown, or shown first
    fields: tuple[str, ...] = ()  # those that its arms set differently
    swaps: bool = False  # every arm sets the same values, in other fields or in another order
    shares: tuple[int, ...] = ()  # by level, how many arms have it. With none, every level is as likely.


@dataclass(frozen=True, eq=False)
class Fork(Generic[Leaf]):
    draw: Draw
    branches: tuple["Leaf | Fork[Leaf]", ...]  # by level
    draws: frozenset[Draw]  # its own, and all below it


Tree: TypeAlias = Leaf | Fork[Leaf]

_FORKS: WeakValueDictionary[object, Fork[Any]] = WeakValueDictionary()


def _fork(draw: Draw, branches: tuple[Any, ...]) -> Any:
    if all(branch == branches[0] for branch in branches):
        return branches[0]
    if (known := _FORKS.get((draw, branches))) is not None:
        return known
    below = {draws_in(branch) for branch in branches}
    return _FORKS.setdefault((draw, branches), Fork(draw, branches, frozenset({draw}).union(*below)))


def by_level(draw: Draw, leaf_at: Callable[[str], Leaf]) -> Tree[Leaf]:
    tree: Tree[Leaf] = _fork(draw, tuple(map(leaf_at, draw.levels)))
    return tree


def at_level(draw: Draw, level: str) -> Tree[bool]:
    return by_level(draw, lambda own: own == level)


def draws_in(*trees: object) -> frozenset[Draw]:
    return frozenset[Draw]().union(*(tree.draws for tree in trees if isinstance(tree, Fork)))


def ways(draws: Iterable[Draw]) -> int:
    return math.prod(len(draw.levels) for draw in draws)


def combine(function: Callable[..., Leaf], *trees: object) -> Tree[Leaf]:
    """The tree of what the function makes of the trees' leaves."""
    known: dict[tuple[object, ...], Tree[Leaf]] = {}

    def combined(parts: tuple[object, ...]) -> Tree[Leaf]:
        if parts in known:
            return known[parts]
        forks = [part for part in parts if isinstance(part, Fork)]
        if forks:
            draw = min(forks, key=lambda fork: fork.draw.rank).draw
            columns = [_branches(part, draw) for part in parts]
            known[parts] = _fork(draw, tuple(map(combined, zip(*columns, strict=True))))
        else:
            known[parts] = function(*parts)
        return known[parts]

    return combined(trees)


def _branches(tree: object, draw: Draw) -> tuple[object, ...]:
    if isinstance(tree, Fork) and tree.draw is draw:
        return tree.branches
    return (tree,) * len(draw.levels)


def given(tree: Tree[Leaf], draw: Draw, position: int) -> Tree[Leaf]:
    """What is left of it where the draw gave the level at this position."""
    known: dict[object, Tree[Leaf]] = {}

    def narrowed(part: Tree[Leaf]) -> Tree[Leaf]:
        if not isinstance(part, Fork) or draw not in part.draws:
            return part
        if part.draw is draw:
            return part.branches[position]
        if part not in known:
            known[part] = _fork(part.draw, tuple(map(narrowed, part.branches)))
        return known[part]

    return narrowed(tree)


def leaves_of(tree: Tree[Leaf]) -> set[Leaf]:
    leaves: set[Leaf] = set()
    seen: set[object] = set()
    waiting = [tree]
    while waiting:
        part = waiting.pop()
        if not isinstance(part, Fork):
            leaves.add(part)
        elif part not in seen:
            seen.add(part)
            waiting.extend(part.branches)
    return leaves


def both(first: Tree[bool], second: Tree[bool]) -> Tree[bool]:
    if first is True or second is False or first is second:
        return second
    if second is True or first is False:
        return first
    return combine(lambda left, right: left and right, first, second)


def either(first: Tree[bool], second: Tree[bool]) -> Tree[bool]:
    if first is False or second is True or first is second:
        return second
    if second is False or first is True:
        return first
    return combine(lambda left, right: left or right, first, second)


def opposite(tree: Tree[bool]) -> Tree[bool]:
    return combine(lambda holds: not holds, tree)


def in_all(trees: Iterable[Tree[bool]]) -> Tree[bool]:
    holds: Tree[bool] = True
    for tree in dict.fromkeys(trees):
        holds = both(holds, tree)
    return holds


def in_any(trees: Iterable[Tree[bool]]) -> Tree[bool]:
    holds: Tree[bool] = False
    for tree in dict.fromkeys(trees):
        holds = either(holds, tree)
    return holds


def implies(first: Tree[bool], second: Tree[bool]) -> bool:
    return both(first, second) is first


def where(tree: Tree[Leaf], leaf: Leaf) -> Tree[bool]:
    return combine(lambda found: found == leaf, tree)


def leaves_where(tree: Tree[Leaf], holds: Tree[bool]) -> set[Leaf]:
    pairs = leaves_of(combine(lambda leaf, is_held: (leaf, is_held), tree, holds))
    return {leaf for leaf, is_held in pairs if is_held}


def for_some(tree: Tree[bool], draws: Iterable[Draw]) -> Tree[bool]:
    """Where some outcome of these draws makes it true."""
    for draw in draws_in(tree).intersection(draws):
        tree = in_any([given(tree, draw, position) for position in range(len(draw.levels))])
    return tree


def chance_of(tree: Tree[bool]) -> float:
    known: dict[object, float] = {True: 1, False: 0}

    def chance(part: Tree[bool]) -> float:
        if part not in known and isinstance(part, Fork):
            known[part] = fmean(list(map(chance, part.branches)), part.draw.shares or None)
        return known[part]

    return chance(tree)


def example(tree: Tree[bool], preference: Callable[[Draw], random.Random]) -> dict[Draw, str]:
    """Levels that make it true. Each draw takes the first in its own random order that can."""
    levels = {}
    while isinstance(tree, Fork):
        count = len(tree.branches)
        positions = preference(tree.draw).sample(range(count), count)
        possible = [position for position in positions if tree.branches[position] is not False]
        levels[tree.draw] = tree.draw.levels[possible[0]]
        tree = tree.branches[possible[0]]
    return levels
