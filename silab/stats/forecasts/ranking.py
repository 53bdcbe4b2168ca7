"""Which of many arms are likely to be the best. All figures are in points of 100.

An arm's true level is its forecast plus two errors. One is its own. The other all arms share: every forecast
difference may be too large, or too small, by the same proportion.
"""

import math
from typing import NamedTuple

import numpy as np

from silab.base.files import Record
from silab.stats.forecasts.calibration import Compared
from silab.stats.paired import Floats

DRAWS = 20_000
SURE_ENOUGH = 0.8  # that a short list holds the best arm


class ArmErrors(Record):
    own: float = 1  # the sd of two arms' own errors together, over that which the forecaster's doubt gives
    stretch: float = 0  # the sd of the shared proportion


class Ranked(NamedTuple):
    among_best: Floats  # each arm's chance
    short_list: list[int]  # the fewest arms that probably hold the very best, likeliest first


def fit_arms(pairs: Compared, pair_sd: Floats) -> ArmErrors:
    """By maximum likelihood. `pairs` has calibrated forecasts, and `pair_sd` the error that their doubts give."""
    from scipy.optimize import minimize

    squared_miss = (pairs.observed - pairs.forecast) ** 2

    def deviance(parameters: Floats) -> float:
        own, stretch = parameters
        variance = (own * pair_sd) ** 2 + (stretch * pairs.forecast) ** 2 + pairs.noise
        return pairs.mean(np.log(variance) + squared_miss / variance)

    own, stretch = minimize(deviance, [1, 0.2], bounds=[(0.1, 10), (0, 2)]).x
    return ArmErrors(own=own, stretch=stretch)


def possible_levels(forecasts: Floats, pair_sd: float, errors: ArmErrors, draw: np.random.Generator) -> Floats:
    """Draws x arms."""
    own = draw.normal(0, errors.own * pair_sd / math.sqrt(2), (DRAWS, len(forecasts)))
    stretch = draw.normal(1, errors.stretch, (DRAWS, 1))
    return np.asarray(stretch * (forecasts - forecasts.mean()) + own)


def how_many_best(arms: int) -> int:
    """A quarter of the arms, from one to three."""
    return min(3, max(1, arms // 4))


def ranked(levels: Floats) -> Ranked:
    """The highest level is the best."""
    draws, arms = levels.shape
    order = np.argsort(-levels, axis=1)
    among_best = np.bincount(order[:, : how_many_best(arms)].ravel(), minlength=arms) / draws
    very_best = np.bincount(order[:, 0], minlength=arms) / draws
    likeliest = np.argsort(-very_best, kind="stable")
    needed = int(np.searchsorted(np.cumsum(very_best[likeliest]), SURE_ENOUGH)) + 1
    return Ranked(among_best, likeliest[:needed].tolist())
