"""Means at rising amounts: their trend, and how a forecast of them may be wrong."""

import math
from collections.abc import Sequence

import numpy as np

from silab.stats.forecasts.calibration import angle
from silab.stats.paired import Floats

DRAWS = 20_000


def trend_weights(amounts: Sequence[float]) -> Floats:
    """Of the means, for the least-squares line's change from the lowest amount to the highest."""
    centred = np.array(amounts) - np.mean(amounts)
    weights = centred * np.ptp(amounts) / (centred @ centred)
    return np.where(abs(weights) > 1e-12, weights, 0.0)


def drift(count: int) -> Floats:
    """The covariance of a forecast's errors along a curve, around their mean.

    Errors take a random step from each amount to the next, so that neighbours are wrong together. The difference
    between two levels has a variance of 1, on average over all pairs.
    """
    places = np.arange(count)
    steps_apart = abs(places[:, None] - places) / ((count + 1) / 3)
    centring = np.eye(count) - 1 / count
    return np.asarray(-centring @ steps_apart @ centring / 2)


def demand_errors(count: int, level_sd: float, difference_sd: float) -> Floats:
    """The covariance of errors at each price. What the drift leaves of a level's error is shared by all."""
    drifting = difference_sd**2 * drift(count)
    return drifting + max(0.0, level_sd**2 - float(drifting.diagonal().mean()))


def chances_of_best(prices: Sequence[float], shares: Sequence[float], covariance: Floats) -> Floats:
    """That each price has the highest revenue. `covariance` is that of the shares' errors, as angles."""
    sizes, axes = np.linalg.eigh(covariance)
    root = (axes * np.sqrt(np.maximum(sizes, 0))) @ axes.T  # the one root that is the same on every machine
    errors = np.random.default_rng(0).standard_normal((DRAWS, len(prices))) @ root
    angles = np.clip(angle(100 * np.array(shares)) + errors, 0, 50 * math.pi)
    revenues = np.array(prices) * np.sin(angles / 100) ** 2
    return np.bincount(revenues.argmax(axis=1), minlength=len(prices)) / DRAWS


def shortest_run(chances: Floats, around: int, level: float) -> range:
    """The fewest neighbours that include `around` and have this much chance together. The likeliest wins a tie."""
    runs = [range(start, end + 1) for start in range(around + 1) for end in range(around, len(chances))]
    enough = [run for run in runs if chances[run].sum() >= level]
    return min(enough, key=lambda run: (len(run), -chances[run].sum()))
