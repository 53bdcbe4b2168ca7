"""Means of cells and contrasts between them, with intervals that count a persona once however often it answers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from silab.analysis.paired import ALPHA, Floats

Ints = NDArray[np.int64]

HIGHEST_INTERACTION = 3
FLOAT_NOISE = 1e-12


@dataclass(frozen=True)
class Scores:
    """One figure a subject. A weight of zero leaves the subject out."""

    values: Floats
    weights: Floats
    clusters: Ints

    def where(self, chosen: NDArray[np.bool_]) -> "Scores":
        return Scores(self.values[chosen], self.weights[chosen], self.clusters[chosen])

    def mean(self) -> float:
        return float(np.average(self.values, weights=self.weights))

    def effective_n(self) -> float:
        """Kish's (sum of w)² / sum of w², over personas."""
        by_cluster = np.bincount(self.clusters, self.weights)
        return float(by_cluster.sum() ** 2 / (by_cluster**2).sum()) if by_cluster.any() else 0.0


def contrast(terms: Sequence[tuple[float, Scores]]) -> dict[str, Any]:
    """A sum of coefficient x cell mean, with a 95% t interval from each cluster's influence on it.

    With one subject to a cluster and equal weights, this is least squares on the cells with HC2 standard errors.
    """
    from scipy.special import stdtr, stdtrit

    cells = [(coefficient, cell.where(cell.weights > 0)) for coefficient, cell in terms]
    sizes = [len(np.unique(cell.clusters)) for _, cell in cells]
    unknown = dict.fromkeys(("estimate", "se", "interval", "p"))
    if not all(sizes):
        return unknown
    estimate = round(math.fsum(coefficient * cell.mean() for coefficient, cell in cells), 12)
    if min(sizes) < 2:
        return {**unknown, "estimate": estimate}
    influence = [
        coefficient * cell.weights * (cell.values - cell.mean()) / cell.weights.sum() * math.sqrt(size / (size - 1))
        for (coefficient, cell), size in zip(cells, sizes, strict=True)
    ]
    clusters = np.concatenate([cell.clusters for _, cell in cells])
    se = float(np.sqrt((np.bincount(clusters, np.concatenate(influence)) ** 2).sum()))
    if se <= FLOAT_NOISE * max(1.0, abs(estimate)):
        return {**unknown, "estimate": estimate, "se": 0.0}
    distinct = len(np.unique(clusters))
    freedom = distinct - (len(cells) if distinct == sum(sizes) else 1)
    margin = float(stdtrit(freedom, 1 - ALPHA / 2)) * se
    p = float(2 * stdtr(freedom, -abs(estimate) / se))
    return {"estimate": estimate, "se": se, "interval": [estimate - margin, estimate + margin], "p": p}


def effects(cells: Sequence[Mapping[str, str]]) -> Iterator[tuple[dict[str, tuple[str, str]], list[float]]]:
    """Main effects, then interactions, as ({factor: (level, reference)}, a coefficient for each cell).

    Each level is set against its factor's first, and averaged equally over the other factors.
    """
    levels = {factor: list(dict.fromkeys(cell[factor] for cell in cells)) for factor in cells[0]}
    for order in range(1, HIGHEST_INTERACTION + 1):
        for factors in combinations(levels, order):
            others = math.prod(len(levels[factor]) for factor in levels if factor not in factors)
            for chosen in product(*(levels[factor][1:] for factor in factors)):
                pairs = {factor: (level, levels[factor][0]) for factor, level in zip(factors, chosen, strict=True)}
                yield pairs, [_sign(cell, pairs) / others for cell in cells]


def _sign(cell: Mapping[str, str], pairs: Mapping[str, tuple[str, str]]) -> int:
    return math.prod((cell[factor] == level) - (cell[factor] == base) for factor, (level, base) in pairs.items())
