"""Means of cells and contrasts between them, with intervals that count a persona once however often it answers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from silab.stats.paired import ALPHA, DIGITS, Floats
from silab.stats.shares import Z_95, wilson
from silab.stats.student import error_at_end, satterthwaite
from silab.stats.tails import lognormal_margin

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Range = tuple[float, float]

HIGHEST_INTERACTION = 3
FLOAT_NOISE = 1e-12
UNSEEN_SKEW = 3  # a small sample from a skewed population looks less skewed than that is


@dataclass(frozen=True)
class Measured:
    """One figure a subject. A weight of zero leaves the subject out."""

    values: Floats
    weights: Floats
    clusters: Ints
    ends: Range | None = None  # the lowest and highest answer to allow for, though no subject may have given them
    lost: Floats | None = None  # the weight of each subject whose answer was unusable, and zero for the others
    long_tail: bool = False  # the answers are amounts, whose range leaves room for one

    def where(self, chosen: Mask | Ints) -> "Measured":
        lost = None if self.lost is None else self.lost[chosen]
        return Measured(
            self.values[chosen], self.weights[chosen], self.clusters[chosen], self.ends, lost, self.long_tail
        )

    def mean(self) -> float:
        return float(np.average(self.values, weights=self.weights))

    def effective_n(self) -> float:
        """Kish's (sum of w)² / sum of w², over personas."""
        by_cluster = np.bincount(self.clusters, self.weights)
        return float(by_cluster.sum() ** 2 / (by_cluster**2).sum()) if by_cluster.any() else 0.0

    def filled(self, value: float) -> "Measured":
        """As if each unusable answer had been `value`."""
        if self.lost is None:
            return self
        return replace(self, values=np.where(self.lost > 0, value, self.values), weights=self.weights + self.lost)


Terms = Sequence[tuple[float, Measured]]  # a coefficient for each cell's mean


class Inference(TypedDict):
    estimate: float | None
    se: float | None
    interval: list[float] | None
    p: float | None


def _sum_of_squares(values: Floats) -> float:
    """Not by `@`, which on a long vector wakes threads that then spin for longer than the sum takes."""
    return float(np.square(values).sum())


class _Term:
    """One cell's part in a contrast's error, by persona."""

    def __init__(self, coefficient: float, cell: Measured) -> None:
        is_present = np.bincount(cell.clusters) > 0
        self.clusters, places = np.flatnonzero(is_present), (np.cumsum(is_present) - 1)[cell.clusters]
        weights, mean = cell.weights / cell.weights.sum(), cell.mean()
        shares = np.bincount(places, weights).astype(np.float64)
        n = 1 / _sum_of_squares(shares)
        # A persona pulls the mean towards itself, and the more so the more it weighs.
        shrinkage = np.sqrt(np.maximum(1 - 2 * shares + 1 / n, FLOAT_NOISE))
        self.errors = coefficient * np.bincount(places, weights * (cell.values - mean)) / shrinkage
        self.variance = _sum_of_squares(self.errors)
        self.expected_variance = coefficient**2 / n  # if all cells had the same spread
        self.degrees = max(1.0, n - 1)
        # How far one persona at an end would move the contrast, down and up.
        self.reach = sorted(coefficient * (end - mean) / n for end in cell.ends or (mean, mean))
        if cell.long_tail:
            by_persona = np.bincount(places, weights * cell.values) / shares
            tail = coefficient * mean * lognormal_margin(by_persona) / Z_95
            self.reach = [min(self.reach[0], tail), max(self.reach[1], tail)]


def contrast(terms: Terms, alpha: float = ALPHA) -> Inference:
    """A sum of coefficient x cell mean, with a t interval from each persona's influence on it.

    With one subject to a persona and equal weights, `se` is that of least squares on the cells with HC2 errors.
    """
    from scipy.special import stdtr, stdtrit

    cells = [(coefficient, cell.where(cell.weights > 0)) for coefficient, cell in terms]
    if not all(len(cell.values) for _, cell in cells):
        return Inference(estimate=None, se=None, interval=None, p=None)
    estimate = round(math.fsum(coefficient * cell.mean() for coefficient, cell in cells), DIGITS) + 0.0
    parts = [_Term(*cell) for cell in cells]
    if min(len(part.clusters) for part in parts) < 2:
        return Inference(estimate=estimate, se=None, interval=None, p=None)
    clusters = np.concatenate([part.clusters for part in parts])
    errors = np.bincount(clusters, np.concatenate([part.errors for part in parts])).astype(np.float64)
    noise = FLOAT_NOISE * max(1.0, abs(estimate))
    errors *= abs(errors) > noise
    se = math.sqrt(_sum_of_squares(errors))
    below, above = _one_sided_error(-errors, parts, 0), _one_sided_error(errors, parts, 1)
    if max(below, above) <= noise:
        return Inference(estimate=estimate, se=0.0, interval=None, p=None)
    degrees = min(_degrees(parts), np.count_nonzero(np.bincount(clusters)) - 1.0)
    t, towards_zero = float(stdtrit(degrees, 1 - alpha / 2)), below if estimate > 0 else above
    p = float(2 * stdtr(degrees, -abs(estimate) / max(towards_zero, noise)))
    return Inference(estimate=estimate, se=se, interval=[estimate - t * below, estimate + t * above], p=p)


def _one_sided_error(errors: Floats, parts: Sequence[_Term], side: int) -> float:
    """The standard error, widened for what a small sample tends to miss on the side of positive `errors`.

    No cell counts as surer than if one of its personas had answered at that end, or than its tail allows. And where
    errors are skewed, the variance is the one that would hold at the interval's end, as in Wilson's interval.
    """
    variance = _sum_of_squares(errors)
    floors = [part.reach[side] ** 2 for part in parts]
    lacking = sum(max(0.0, floor - part.variance) for floor, part in zip(floors, parts, strict=True))
    expected = [part.expected_variance for part in parts]
    unseen = UNSEEN_SKEW / (satterthwaite(expected, [part.degrees for part in parts]) + 1)
    skew = float((errors * errors * errors).sum()) / variance**1.5 + unseen if variance else 0.0
    error = error_at_end(variance, max(0.0, skew) * math.sqrt(variance), Z_95)
    return math.sqrt(max(error**2 + lacking, *floors))


def widening_for_unseen_skew(degrees: float) -> float:
    """How many times Student's interval that of `contrast` is, where answers show no skew."""
    return error_at_end(1, UNSEEN_SKEW / (degrees + 1), Z_95)


def _degrees(parts: Sequence[_Term]) -> float:
    """Satterthwaite's, at the cells' own variances or at equal ones, whichever is fewer.

    A small cell that happens to vary little would otherwise borrow the degrees of a large one.
    """
    degrees = [part.degrees for part in parts]
    own, equal = [part.variance for part in parts], [part.expected_variance for part in parts]
    return min(satterthwaite(variances, degrees) for variances in (own, equal) if max(variances) > FLOAT_NOISE**2)


def mean_interval(cell: Measured) -> list[float] | None:
    """Wilson's on the effective n where each persona gave one yes or no, and otherwise the t interval of `contrast`."""
    cell, found = cell.where(cell.weights > 0), contrast([(1, cell)])
    binary = cell.ends == (0, 1) and np.isin(cell.values, (0, 1)).all()
    if not (binary and found["interval"] and np.bincount(cell.clusters).max() == 1):
        return found["interval"]
    share, n = cell.mean(), cell.effective_n()
    if found["se"]:  # Kish's n is too many where the heavy personas are the ones that differ
        n = min(n, 1 + share * (1 - share) / found["se"] ** 2)
    return wilson(share, n)


def interval_despite_loss(terms: Terms, possible: Range) -> list[float] | None:
    """The 95% interval whatever the unusable answers would have been, from the two worst cases (Manski's bounds)."""
    cases = [terms] + [
        [(coefficient, cell.filled(possible[side == (coefficient > 0)])) for coefficient, cell in terms]
        for side in (0, 1)
    ]
    intervals = [mean_interval(case[0][1]) if len(case) == 1 else contrast(case)["interval"] for case in cases]
    if None in intervals[1:]:
        return None
    ends = [end for interval in intervals if interval for end in interval]
    return [min(ends), max(ends)]


def is_crossed(cells: Sequence[Mapping[str, str]]) -> bool:
    """Whether they are every combination of the levels that they have."""
    sizes = [len({cell[factor] for cell in cells}) for factor in cells[0]]
    return math.prod(sizes) == len(cells)


def effects(cells: Sequence[Mapping[str, str]]) -> Iterator[tuple[dict[str, tuple[str, str]], list[float]]]:
    """Main effects, then interactions, as ({factor: (level, reference)}, a coefficient for each cell).

    Each level is set against its factor's first, and averaged equally over the other factors.
    """
    levels = {factor: list(dict.fromkeys(cell[factor] for cell in cells)) for factor in cells[0]}
    signs = {factor: _signs([cell[factor] for cell in cells], its) for factor, its in levels.items()}
    for order in range(1, HIGHEST_INTERACTION + 1):
        for factors in combinations(levels, order):
            others = math.prod(len(levels[factor]) for factor in levels if factor not in factors)
            for chosen in product(*(levels[factor][1:] for factor in factors)):
                pairs = {factor: (level, levels[factor][0]) for factor, level in zip(factors, chosen, strict=True)}
                sign = np.prod([signs[factor][level] for factor, (level, _) in pairs.items()], axis=0)
                yield pairs, (sign / others).tolist()


def _signs(of_cells: Sequence[str], levels: Sequence[str]) -> dict[str, NDArray[np.int8]]:
    """For each later level: 1 in its own cells, -1 in those of the first level, and 0 elsewhere."""
    place_of = {level: place for place, level in enumerate(levels)}
    places = np.array([place_of[level] for level in of_cells])
    return {level: (places == place_of[level]).astype(np.int8) - (places == 0) for level in levels[1:]}
