"""Power-tuned prediction-powered inference (PPI++) for a mean, a share or a difference.

Angelopoulos, Duchi and Zrnic (2023), "PPI++: Efficient Prediction-Powered Inference", arXiv:2311.01453.
With human answers y and simulated answers f for n personas, and simulated answers g for N others:

    estimate = mean(y) + w (mean(g) - mean(f))
    w = cov(y, f) / ((1 + n / N) var(f and g together)), kept within 0 and 1

These are as in the authors' ppi-python. Its interval takes w as known and n as large, and covers too seldom with a few
dozen people. Here the variance is the jackknife's, with w tuned again as each persona is left out.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from silab.analysis.estimates import FLOAT_NOISE, Estimate, Values, mean_of
from silab.analysis.paired import ALPHA

Z = NormalDist().inv_cdf(1 - ALPHA / 2)
# A small sample of yes or no may hold none of the model's misses, so this many more are allowed for.
UNSEEN_MISSES = 0.5
# An outcome that n people never showed may still have a share of 3 / n. No difference of shares is surer than that.
RULE_OF_THREE = 3


class Answers(NamedTuple):
    """One condition. Every persona in `human` is in `simulated`, which has at least two more."""

    human: Values
    simulated: Values


@dataclass(frozen=True)
class Figure:
    estimate: float
    interval: list[float] | None


@dataclass(frozen=True)
class Correction:
    human_only: Figure
    simulated_only: Figure
    corrected: Figure
    weights: list[float]  # w: one, or one a condition where their people differ
    paired: bool
    people: int
    worth: float  # how many more people would have given the same variance


def correct(conditions: Sequence[Answers]) -> Correction:
    """The mean of one condition, or the first's less the second's. Answers of 0 and 1 alone make it a share."""
    binary = all(value in (0, 1) for one in conditions for value in one.human.values())
    binary &= all(-FLOAT_NOISE <= value <= 1 + FLOAT_NOISE for one in conditions for value in one.simulated.values())
    share = binary and len(conditions) == 1
    simulated = _contrast([mean_of(one.simulated) for one in conditions])
    differences = _differences(*conditions) if len(conditions) == 2 else None
    parts = [differences] if differences else conditions
    tuned = [_tuned(one) for one in parts]
    human = _contrast([mean_of(one.human) for one in parts])
    corrected = _contrast([estimate for estimate, _ in tuned])
    people = len({persona for one in parts for persona in one.human})
    sizes, weights = [len(one.human) for one in parts], [weight for _, weight in tuned]
    unseen = sum(UNSEEN_MISSES * (weight / n) ** 2 for weight, n in zip(weights, sizes, strict=True))
    variance = corrected.variance + binary * unseen
    worth = people * (human.variance / variance - 1) if variance else 0.0
    if share:
        figures = _wilson(human.value, people), _wilson(corrected.value, people + worth)
    else:
        least = binary * RULE_OF_THREE / min(sizes)
        figures = _student(human, least), _student(corrected, least)
    return Correction(
        human_only=figures[0],
        simulated_only=Figure(simulated.value, simulated.interval()),
        corrected=figures[1],
        weights=weights,
        paired=differences is not None,
        people=people,
        worth=max(0.0, round(worth, 6)),
    )


def _contrast(estimates: Sequence[Estimate]) -> Estimate:
    return estimates[0] if len(estimates) == 1 else estimates[0] - estimates[1]


def _differences(first: Answers, second: Answers) -> Answers | None:
    """Where the same people are in both conditions, w is best tuned on their differences."""
    both = first.simulated.keys() & second.simulated.keys()
    if first.human.keys() != second.human.keys() or len(both) < len(first.human) + 2:
        return None
    return Answers(
        {persona: value - second.human[persona] for persona, value in first.human.items()},
        {persona: first.simulated[persona] - second.simulated[persona] for persona in both},
    )


def _tuned(answers: Answers) -> tuple[Estimate, float]:
    labelled, others = sorted(answers.human), sorted(answers.simulated.keys() - answers.human.keys())
    y = np.array([answers.human[persona] for persona in labelled])
    f, g = (np.array([answers.simulated[persona] for persona in group]) for group in (labelled, others))
    centre = y.mean()
    y, f, g = y - centre, f - f.mean(), g - f.mean()
    one, none = np.ones_like(y), np.zeros_like(g)
    # Each persona's terms of the sums, so that leaving one out is a subtraction.
    terms = np.hstack([[one, 0 * one, y, f, 0 * one, y * f, f * f], [none, none + 1, none, none, g, none, g * g]])
    sums = terms.sum(axis=1, keepdims=True)
    (value,), (weight,) = _from_sums(*sums)
    without, _ = _from_sums(*(sums - terms))
    errors = [(part.mean() - part) * math.sqrt(1 - 1 / len(part)) for part in np.split(without, [len(y)])]
    samples = dict.fromkeys(labelled, "human") | dict.fromkeys(others, "simulated")
    by_persona = dict(zip(samples, np.concatenate(errors).tolist(), strict=True))
    return Estimate(float(centre + value), by_persona, samples), float(weight)


def _from_sums(n: Any, others: Any, y: Any, f: Any, g: Any, products: Any, squares: Any) -> tuple[Any, Any]:
    covariance = products / n - y * f / n**2
    variance = (squares - (f + g) ** 2 / (n + others)) / (n + others - 1)
    varies = variance > FLOAT_NOISE * variance.max() + FLOAT_NOISE**2
    weight = np.divide(covariance, (1 + n / others) * variance, out=np.zeros_like(variance), where=varies).clip(0, 1)
    return y / n + weight * (g / others - f / n), weight


def _student(estimate: Estimate, least_margin: float) -> Figure:
    low, _ = estimate.interval() or (estimate.value, None)
    margin = max(estimate.value - low, least_margin)
    return Figure(estimate.value, [estimate.value - margin, estimate.value + margin] if margin else None)


def _wilson(share: float, n: float) -> Figure:
    """Wilson's score interval, for the number of people that would give the share's variance."""
    share = min(1.0, max(0.0, share))
    n = max(n, 1.0)
    centre = (n * share + Z**2 / 2) / (n + Z**2)
    margin = Z * math.sqrt(n * share * (1 - share) + Z**2 / 4) / (n + Z**2)
    return Figure(share, [max(0.0, centre - margin), min(1.0, centre + margin)])
