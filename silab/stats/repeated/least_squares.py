"""Least squares on categories, with errors clustered as in Stata and statsmodels (CR1). Time is linear in the rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from silab.stats.cells import Inference, Ints
from silab.stats.paired import ALPHA, DIGITS, Floats
from silab.stats.student import Noise

FEWEST_CLUSTERS = 10  # with fewer, clustered errors are too small
FLOAT_NOISE = 1e-9


class Term(NamedTuple):
    codes: Ints  # of each row's category
    size: int


@dataclass(frozen=True)
class Sum:
    """A weighted sum of coefficients."""

    value: float
    errors: Floats  # by cluster; their squares sum to the variance
    clusters: int  # the fewest that hold one side of it

    def __sub__(self, other: "Sum") -> "Sum":
        return Sum(self.value - other.value, self.errors - other.errors, min(self.clusters, other.clusters))


def tested(found: Sum | None, alpha: float = ALPHA) -> Inference:  # noqa: PT028 - it is no test
    """No interval where nothing varies, since a width of zero would claim certainty."""
    if found is None:
        return Inference(estimate=None, se=None, interval=None, p=None)
    value, se = round(found.value, DIGITS) + 0.0, float(np.linalg.norm(found.errors))
    if found.clusters < FEWEST_CLUSTERS or se <= FLOAT_NOISE * max(1.0, abs(value)):
        return Inference(estimate=value, se=None, interval=None, p=None)
    noise = Noise(se**2, found.clusters - 1)
    return Inference(estimate=value, se=se, interval=noise.interval(value, alpha=alpha), p=noise.p(value))


class Fit:
    """Every category has a column, so only sums that the rows determine have a value. Clusters count from 0."""

    def __init__(self, values: Floats, terms: Sequence[Term], clusters: Ints, count: int) -> None:
        from scipy.sparse import csr_array

        rows, self._terms, self._clusters = len(values), terms, clusters
        self._starts = np.cumsum([0, *(term.size for term in terms)])
        places = np.column_stack([term.codes + start for term, start in zip(terms, self._starts, strict=False)])
        ends = np.arange(rows + 1) * len(terms)
        design = csr_array((np.ones(places.size), places.ravel(), ends), shape=(rows, self._starts[-1]))
        sizes, axes = np.linalg.eigh((design.T @ design).toarray())
        kept = sizes > FLOAT_NOISE * max(1.0, sizes.max()) / 100
        self._axes, rank = axes[:, kept], int(kept.sum())
        self._inverse = (self._axes / sizes[kept]) @ self._axes.T
        self._coefficients = self._inverse @ (design.T @ values)
        residuals, present = values - design @ self._coefficients, int(np.count_nonzero(np.bincount(clusters)))
        widening = present / max(1, present - 1) * (rows - 1) / (rows - rank) if rows > rank else 0
        by_cluster = csr_array((residuals * math.sqrt(widening), (clusters, np.arange(rows))), shape=(count, rows))
        self._scores = by_cluster @ design
        # Both are unbiased, so their difference is what the terms explain beyond chance.
        left = float(residuals @ residuals) / (rows - rank) if rows > rank else None
        self.explained = 0.0 if left is None else max(0.0, float(values.var(ddof=1)) - left)

    def sum(self, term: int, weights: Floats) -> Sum | None:
        """`weights` has one for each of the term's categories."""
        every = np.zeros(self._starts[-1])
        every[self._starts[term] : self._starts[term + 1]] = weights
        if not every.any() or not np.allclose(self._axes @ (every @ self._axes), every, rtol=0, atol=1e-6):
            return None
        signs = np.sign(weights)[self._terms[term].codes]
        held = min(np.count_nonzero(np.bincount(self._clusters[signs == sign])) for sign in {*np.sign(weights)} - {0})
        return Sum(float(every @ self._coefficients), self._scores @ (self._inverse @ every), int(held))

    def difference(self, term: int, category: int, base: int | None) -> Sum | None:
        """With no base, in a fit of one term, it is the category's mean."""
        categories = np.arange(self._terms[term].size)
        return self.sum(term, (categories == category) * 1.0 - (categories == (-1 if base is None else base)))
