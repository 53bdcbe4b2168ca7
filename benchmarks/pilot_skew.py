"""Measure how often a pilot's 95% interval holds the mean of an amount, and what the allowance for its tail costs.

python benchmarks/pilot_skew.py
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from silab.analyses.effects.measurements import with_shape
from silab.stats.cells import Measured, Terms, contrast
from silab.stats.paired import Floats

SIZES, SAMPLES = (10, 20, 50, 100, 400), 1000


class Amounts(NamedTuple):
    draw: Callable[[np.random.Generator, int], Floats]
    mean: float


AMOUNTS = {
    "lognormal, sigma 1": Amounts(lambda rng, n: rng.lognormal(0, 1, n), math.exp(1 / 2)),
    "lognormal, sigma 1.5": Amounts(lambda rng, n: rng.lognormal(0, 1.5, n), math.exp(1.5**2 / 2)),
    "the same, with 30% zeros": Amounts(
        lambda rng, n: rng.lognormal(0, 1.5, n) * (rng.random(n) > 0.3), 0.7 * math.exp(1.5**2 / 2)
    ),
    "Weibull, shape 0.5": Amounts(lambda rng, n: rng.weibull(0.5, n), 2),
    "Pareto, index 2": Amounts(lambda rng, n: 1 + rng.pareto(2, n), 2),
    "exponential": Amounts(lambda rng, n: rng.exponential(1, n), 1),
    "normal": Amounts(lambda rng, n: rng.normal(50, 10, n), 50),
}


def cell(values: Floats, first_persona: int = 0) -> Measured:
    personas = first_persona + np.arange(len(values))
    return with_shape(Measured(values, np.ones(len(values)), personas), None, is_amount=True)


def interval(terms: Terms) -> list[float]:
    return contrast(terms)["interval"] or [math.nan, math.nan]


def measure(amounts: Amounts, n: int, samples: int) -> tuple[float, float, float]:
    """The coverage of a mean and of a doubling, and how many times wider the allowance makes the mean's interval."""
    rng, means, effects, widenings = np.random.default_rng(1), [], [], []
    for _ in range(samples):
        control, treated = cell(amounts.draw(rng, n)), cell(2 * amounts.draw(rng, n), n)
        low, high = interval([(1, control)])
        means.append(low <= amounts.mean <= high)
        plain_low, plain_high = interval([(1, replace(control, long_tail=False))])
        widenings.append((high - low) / (plain_high - plain_low))
        low, high = interval([(1, treated), (-1, control)])
        effects.append(low <= amounts.mean <= high)
    return float(np.mean(means)), float(np.mean(effects)), float(np.nanmedian(widenings))


if __name__ == "__main__":
    print("amounts | subjects a cell | mean covered | effect covered | median widening")
    for name, amounts in AMOUNTS.items():
        for n in SIZES:
            mean, effect, widening = measure(amounts, n, SAMPLES)
            print(f"{name} | {n} | {mean:.1%} | {effect:.1%} | {widening:.2f}", flush=True)
