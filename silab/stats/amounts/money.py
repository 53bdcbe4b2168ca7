"""A level's value in money: its coefficient over that of the price, with Fieller's (1954) interval.

Errors are clustered (CR1). Choices are fitted by McFadden's conditional logit, whose ratios are those of utilities.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from silab.stats.cells import Ints
from silab.stats.paired import ALPHA, Floats
from silab.stats.repeated.least_squares import FEWEST_CLUSTERS

MOST_STEPS = 40
SETTLED = 1e-8
FLOAT_NOISE = 1e-10


class Ratio(NamedTuple):
    estimate: float
    interval: list[float]


def fieller(top: float, bottom: float, covariance: Floats, critical: float) -> Ratio | None:
    """All ratios r at which top - r x bottom is not told from zero. None if `bottom` itself is not."""
    square = bottom**2 - critical**2 * covariance[1, 1]
    linear = top * bottom - critical**2 * covariance[0, 1]
    constant = top**2 - critical**2 * covariance[0, 0]
    if square <= 0:
        return None
    reach = math.sqrt(max(0.0, linear**2 - square * constant))
    return Ratio(float(top / bottom), [float((linear - reach) / square), float((linear + reach) / square)])


@dataclass(frozen=True)
class Coefficients:
    values: Floats  # NaN for one that the rows do not determine
    covariance: Floats
    clusters: int

    @property
    def _critical(self) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.clusters - 1, 1 - ALPHA / 2))

    def interval(self, term: int) -> list[float] | None:
        if self.clusters < FEWEST_CLUSTERS or math.isnan(self.values[term]):
            return None
        reach = self._critical * math.sqrt(self.covariance[term, term]) + FLOAT_NOISE
        return [float(self.values[term] - reach), float(self.values[term] + reach)]

    def in_money(self, term: int, price: int) -> Ratio | None:
        if not (self.interval(term) and self.interval(price)):
            return None
        covariance = self.covariance[np.ix_((term, price), (term, price))] * [[1, -1], [-1, 1]]
        return fieller(self.values[term], -self.values[price], covariance, self._critical)


def linear_fit(terms: Floats, values: Floats, clusters: Ints) -> Coefficients:
    """With a constant after the terms."""
    design, scales = _scaled(np.column_stack([terms, np.ones(len(terms))]))
    information = design.T @ design
    coefficients = _inverse(information) @ (design.T @ values)
    scores = design * (values - design @ coefficients)[:, None]
    return _sandwich(coefficients, information, scores, clusters, scales)


def choice_fit(terms: Floats, chosen: Floats, tasks: Ints, clusters: Ints, offered: int) -> Coefficients | None:
    """Each task has `offered` rows. Where some choose none of them, that is a further option, with its own constant.

    None if the rows are not whole tasks, or if choices are so regular that the likelihood has no maximum.
    """
    from scipy.special import softmax

    if (np.bincount(tasks) != offered).any() or np.bincount(tasks, chosen).max() > 1:
        return None
    order = np.argsort(tasks, kind="stable")
    has_outside = not np.bincount(tasks, chosen).all()
    design, scales = _scaled(np.column_stack([terms, np.ones(len(terms))]) if has_outside else terms)
    options, picked = design[order].reshape(-1, offered, design.shape[1]), chosen[order].reshape(-1, offered)
    if has_outside:
        options = np.concatenate([options, np.zeros_like(options[:, :1])], axis=1)
        picked = np.column_stack([picked, 1 - picked.sum(axis=1)])
    coefficients, rank = np.zeros(design.shape[1]), None
    for _ in range(MOST_STEPS):  # Newton's
        chances = softmax(options @ coefficients, axis=1)
        centred = options - np.einsum("to,tok->tk", chances, options)[:, None]
        weighted = (centred * np.sqrt(chances)[..., None]).reshape(-1, len(coefficients))
        information, scores = weighted.T @ weighted, np.einsum("to,tok->tk", picked, centred)
        own_rank = np.linalg.matrix_rank(information, tol=FLOAT_NOISE * len(options), hermitian=True)
        if own_rank < (rank := rank or own_rank):  # a coefficient is on its way to infinity
            return None
        step = _inverse(information) @ scores.sum(axis=0)
        if abs(step).max() < SETTLED:
            return _sandwich(coefficients, information, scores, clusters[order][::offered], scales)
        coefficients = coefficients + step
    return None


def _scaled(terms: Floats) -> tuple[Floats, Floats]:
    """So that a price in millions can stand beside terms of 0 and 1."""
    largest = abs(terms).max(axis=0)
    scales = np.where(largest > 0, largest, 1)
    return terms / scales, scales


def _inverse(information: Floats) -> Floats:
    return np.asarray(np.linalg.pinv(information, rcond=FLOAT_NOISE / 100, hermitian=True), dtype=np.float64)


def _sandwich(
    coefficients: Floats, information: Floats, scores: Floats, clusters: Ints, scales: Floats
) -> Coefficients:
    inverse = _inverse(information)
    present, places = np.unique(clusters, return_inverse=True)
    by_cluster = np.zeros((len(present), len(coefficients)))
    np.add.at(by_cluster, places, scores)
    rows, count = len(scores), len(present)
    widening = count / max(1, count - 1) * (rows - 1) / max(1, rows - len(coefficients))
    errors = by_cluster @ inverse / scales
    is_determined = np.isclose((inverse @ information).diagonal(), 1, atol=1e-4)
    return Coefficients(np.where(is_determined, coefficients / scales, math.nan), widening * errors.T @ errors, count)
