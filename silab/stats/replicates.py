"""Statistics over seeds. The unit is the run, and differences between scenarios are never counted as noise."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import TypedDict

import numpy as np

from silab.stats.student import Noise, noise_of_mean

FLOAT_NOISE = 1e-14
LARGEST_LOG_MARGIN = math.log(20)  # with two seeds, the upper end could else be 300,000 times the mean

Values = Mapping[str, Mapping[int, float]]  # by scenario, then seed


class Stats(TypedDict):
    n: int
    mean: float | None
    stdev: float | None
    ci95_low: float | None
    ci95_high: float | None


def describe(values: Sequence[float], *, paired: bool = False) -> Stats:
    """Seeds that all agree give no interval, since a width of zero would claim certainty.

    `paired` values are differences, which have no floor at zero.
    """
    n = len(values)
    if n < 2:
        return Stats(n=n, mean=values[0] if values else None, stdev=None, ci95_low=None, ci95_high=None)
    mean, spread = fmean(values), stdev(values)
    if spread <= FLOAT_NOISE * max(1.0, abs(mean)):
        return Stats(n=n, mean=mean, stdev=spread, ci95_low=None, ci95_high=None)
    low, high = noise_of_mean(np.array(values, dtype=float)).interval(mean)
    if not paired and min(values) > 0:
        # A few seeds cannot show a positive metric's tail. The delta method's interval for the log of the mean can.
        plain_low, _ = Noise(spread**2 / n, n - 1).interval(mean)
        log_margin = min((mean - plain_low) / mean, LARGEST_LOG_MARGIN)
        high = max(high, mean * math.exp(log_margin))
    return Stats(n=n, mean=mean, stdev=spread, ci95_low=low, ci95_high=high)


def pooled(values: Values, *, paired: bool = False) -> Stats:
    """Each seed gives one value, its mean over the scenarios. A seed that lacks a scenario is left out."""
    scenarios = list(values.values())
    seeds = sorted(set.intersection(*map(set, scenarios))) if scenarios else []
    return describe([fmean(scenario[seed] for scenario in scenarios) for seed in seeds], paired=paired)


def differences(values: Values, baseline: Values) -> Values:
    """Paired by scenario and seed."""
    return {
        scenario: {seed: value - baseline[scenario][seed] for seed, value in own.items() if seed in baseline[scenario]}
        for scenario, own in values.items()
        if scenario in baseline
    }
