"""Controlled rounding: from quotas to whole people, with every margin kept."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array, vstack

from silab.populations.making.raking import Floats

WHOLE = 1e-5  # a quota this near to a whole number is one
LEVELLING_ROUNDS = 10
CORES = (1_000, 4_000)  # how many cells the solver may change, at its first try and its second
NEAREST = 3
MOST_NODES = 100

Wholes = NDArray[np.int64]


def _ranked(values: Floats, grouping: Wholes) -> tuple[Wholes, Wholes, Wholes]:
    """Cells by group and then by falling value, with each group's start and size in that order."""
    sizes = np.bincount(grouping)
    return np.lexsort([-values, grouping]), np.cumsum(sizes) - sizes, sizes


def _level(keenness: Floats, rest: Floats, grouping: Wholes) -> Floats:
    """Shifts each group so that as many of its cells are above 0 as should go up."""
    order, starts, sizes = _ranked(keenness, grouping)
    wanted = np.bincount(grouping, rest)
    fewest, most = np.floor(wanted + WHOLE), np.ceil(wanted - WHOLE)
    above = np.bincount(grouping, keenness > 0)
    ups = above.clip(fewest, most).astype(np.int64)
    last, following = (keenness[order[starts + (ups + step).clip(0, sizes - 1)]] for step in (-1, 0))
    cuts = (last + following) / 2 + 0.1 * (ups == 0) - 0.1 * (ups == sizes)
    return np.asarray(keenness - np.where(ups == above, 0, cuts)[grouping], dtype=float)


def _core(keenness: Floats, groupings: Sequence[Wholes], size: int) -> NDArray[np.bool_]:
    """The cells nearest to going the other way: of all, and on each side of each group."""
    core = np.zeros(len(keenness), dtype=bool)
    core[np.argsort(np.abs(keenness), kind="stable")[:size]] = True
    for grouping in groupings:
        order, starts, sizes = _ranked(-np.abs(keenness), 2 * grouping + (keenness > 0))
        core[order[np.arange(len(order)) - np.repeat(starts, sizes) < NEAREST]] = True
    return core


def _ups(rest: Floats, groupings: Sequence[Wholes], total: int, draw: np.random.RandomState) -> NDArray[np.bool_]:
    """Cells go up in the order of Pareto sampling (Rosén, 1997), so rare ones come about as often as they should."""
    keenness = np.log(rest / (1 - rest)) + draw.logistic(size=len(rest))
    for _ in range(LEVELLING_ROUNDS if len(rest) > CORES[0] else 0):
        for grouping in groupings:
            keenness = _level(keenness, rest, grouping)
    sums = vstack([csr_array((np.ones(len(rest)), (grouping, np.arange(len(rest))))) for grouping in groupings]).tocsc()
    # Three tables or more may have no such rounding, and then a sum may go one further.
    for size, slack in ((CORES[0], 0), (CORES[1], 0), (CORES[1], 1), (CORES[1], 3)):
        core = _core(keenness, groupings, size)
        ups = (keenness > 0) & ~core
        wanted, left, ones = sums @ (rest - ups), total - int(ups.sum()), np.ones(core.sum())
        limits = LinearConstraint(sums[:, core], np.floor(wanted + WHOLE) - slack, np.ceil(wanted - WHOLE) + slack)
        found = milp(
            keenness[core].max() + 1 - keenness[core],
            integrality=ones,
            bounds=Bounds(0, 1),
            constraints=[limits, LinearConstraint(ones, left, left)],
            options={"node_limit": MOST_NODES, "mip_rel_gap": 0.02},
        )
        if found.x is not None:
            ups[core] = found.x > 0.5
            return ups
    return np.isin(np.arange(len(rest)), np.argsort(-keenness)[:total])


def rounded(quotas: Floats, groupings: Sequence[NDArray[np.integer]], draw: np.random.RandomState) -> Wholes:
    """Each cell, and each sum of cells in a grouping, goes to a whole number next to it, where one is found."""
    whole = np.floor(quotas + WHOLE).astype(np.int64)
    open_ = np.flatnonzero(quotas - whole > WHOLE / len(quotas))
    if short := round(quotas.sum()) - int(whole.sum()):
        groups = [np.unique(grouping[open_], return_inverse=True)[1] for grouping in groupings]
        whole[open_] += _ups((quotas - whole)[open_], groups, short, draw)
    return whole
