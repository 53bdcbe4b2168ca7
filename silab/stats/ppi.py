"""Power-tuned prediction-powered inference (PPI++) for a mean, a share or a difference.

Angelopoulos, Duchi and Zrnic (2023), "PPI++: Efficient Prediction-Powered Inference", arXiv:2311.01453.
With human answers y and simulated answers f for n personas, and simulated answers g for N others:

    estimate = mean(y) + w (mean(g) - mean(f))
    w = cov(y, f) / ((1 + n / N) var(f and g together)), kept within 0 and 1

These are as in the authors' ppi-python. Its interval takes w as known and n as large, and covers too seldom with a few
dozen people. Here the variance is the jackknife's, with w tuned again as each persona is left out.
With survey weights, each mean and moment is weighted, and n and N are sums of weights.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from silab.stats.estimates import FLOAT_NOISE, Estimate, Values, effective_n, mean_of
from silab.stats.paired import Floats
from silab.stats.shares import clopper_pearson
from silab.stats.student import Sides, reach_of

# A small sample of yes or no may hold none of the model's misses, so this many more are allowed for.
UNSEEN_MISSES = 0.5
# An outcome or a miss that n people never showed may still have a share of 3 / n.
RULE_OF_THREE = 3
MOST_STEPS = 10  # on a scale


class ConditionSamples(NamedTuple):
    """At least two personas in `simulated` are not in `human`."""

    human: Values
    simulated: Values
    unanswered: Collection[str] = ()  # the population's personas that are not in `simulated`
    survey_weights: Values | None = None  # above zero, for every persona

    def weights_of(self, personas: Iterable[str]) -> list[float]:
        return [self.survey_weights[persona] if self.survey_weights else 1.0 for persona in personas]

    def effective_people(self) -> float:
        return effective_n(self.weights_of(self.human))

    def filled(self) -> "ConditionSamples":
        """Whoever has no simulated answer is predicted at the mean, with a human answer or without.

        Leaving them out would estimate only the kind of people that the model answers for.
        """
        mean = mean_of(self.simulated, self.survey_weights).value
        simulated = {**dict.fromkeys((*self.unanswered, *self.human), mean), **self.simulated}
        return ConditionSamples(self.human, simulated, survey_weights=self.survey_weights)


@dataclass(frozen=True)
class PpiEstimate:
    estimate: float
    interval: list[float] | None


@dataclass(frozen=True)
class Correction:
    human_only: PpiEstimate
    simulated_only: PpiEstimate
    corrected: PpiEstimate
    weights: list[float]  # w: one, or one a condition where their people differ
    paired: bool
    people: int
    worth: float  # how many more people would have given the same variance


def correct(conditions: Sequence[ConditionSamples], ranges: Iterable[Sides] = ()) -> Correction:
    """The mean of one condition, or the first's less the second's. Answers of 0 and 1 alone make it a share.

    `ranges` are spans of values that people could have given.
    """
    binary = all(value in (0, 1) for condition in conditions for value in condition.human.values())
    binary &= all(
        -FLOAT_NOISE <= value <= 1 + FLOAT_NOISE for condition in conditions for value in condition.simulated.values()
    )
    simulated = _contrast([mean_of(condition.simulated, condition.survey_weights) for condition in conditions])
    filled = [condition.filled() for condition in conditions]
    differences = _differences(*filled) if len(filled) == 2 else None
    parts = [differences] if differences else filled
    tuned = [_tuned(part) for part in parts]
    human = _contrast([mean_of(part.human, part.survey_weights) for part in parts])
    corrected = _contrast([estimate for estimate, _ in tuned])
    people = len({persona for part in parts for persona in part.human})
    sizes, weights = [part.effective_people() for part in parts], [weight for _, weight in tuned]
    misses = sum(UNSEEN_MISSES * (weight / n) ** 2 for weight, n in zip(weights, sizes, strict=True))
    variance = corrected.variance + binary * misses
    worth = max(0.0, people * (human.variance / variance - 1)) if variance else 0.0
    if binary and len(conditions) == 1:
        n = sizes[0]
        if parts[0].survey_weights and human.variance:  # Kish's n is too many where the heavy people differ
            n = min(n, 1 + human.value * (1 - human.value) / human.variance)
        alone = _share(human.value, n, 0)
        together = _share(corrected.value, n + worth * n / people, weights[0] * RULE_OF_THREE / n)
    else:
        scale = None if binary else _scale(conditions, ranges)
        unseen, least = _unseen(conditions, scale), binary * RULE_OF_THREE / min(sizes)
        bounds = scale if len(conditions) == 1 else None
        alone, together = (_mean(estimated, unseen, least, bounds) for estimated in (human, corrected))
    if _width(together) >= _width(alone):
        together, worth = _narrowed(together, _width(alone)), 0.0
    return Correction(
        human_only=alone,
        simulated_only=PpiEstimate(simulated.value, simulated.skewed_interval()),
        corrected=together,
        weights=weights,
        paired=differences is not None,
        people=people,
        worth=round(worth, 6),
    )


def _scale(conditions: Sequence[ConditionSamples], ranges: Iterable[Sides]) -> Sides | None:
    """The ends of the scale that people answered on, as far as they are known, if it is a short one."""
    given = sorted({value for condition in conditions for value in condition.human.values()})
    longest = MOST_STEPS * min(np.diff(given), default=1) + FLOAT_NOISE
    low, high = given[0], given[-1]
    if high - low > longest:
        return None
    for start, end in ranges:
        if max(high, end) - min(low, start) <= longest:
            low, high = min(low, start), max(high, end)
    return (low, high) if low < high else None


def _unseen(conditions: Sequence[ConditionSamples], scale: Sides | None) -> Sides:
    """How far one more person at each end of the scale would move the estimate."""
    if not scale and len(conditions) == 1:  # of open-ended amounts, only the ends that people reached are known
        scale = min(conditions[0].human.values()), max(conditions[0].human.values())
    first, *second = (
        reach_of(mean_of(condition.human, condition.survey_weights).value, condition.effective_people(), scale)
        for condition in conditions
    )
    return (max(first[0], second[0][1]), max(first[1], second[0][0])) if second else first


def _contrast(estimates: Sequence[Estimate]) -> Estimate:
    return estimates[0] if len(estimates) == 1 else estimates[0] - estimates[1]


def _differences(first: ConditionSamples, second: ConditionSamples) -> ConditionSamples | None:
    """Where the same people are in both conditions, w is best tuned on their differences."""
    both = first.simulated.keys() & second.simulated.keys()
    if first.human.keys() != second.human.keys() or len(both) < len(first.human) + 2:
        return None
    return ConditionSamples(
        {persona: value - second.human[persona] for persona, value in first.human.items()},
        {persona: first.simulated[persona] - second.simulated[persona] for persona in both},
        survey_weights=first.survey_weights,
    )


def _tuned(answers: ConditionSamples) -> tuple[Estimate, float]:
    labelled, others = sorted(answers.human), sorted(answers.simulated.keys() - answers.human.keys())
    y = np.array([answers.human[persona] for persona in labelled])
    f, g = (np.array([answers.simulated[persona] for persona in group]) for group in (labelled, others))
    centre = y.mean()
    y, f, g = y - centre, f - f.mean(), g - f.mean()
    ones, none = np.ones_like(y), np.zeros_like(g)
    # Each persona's terms of the sums, so that leaving one out is a subtraction.
    terms = np.hstack([[ones, 0 * ones, y, f, 0 * ones, y * f, f * f], [none, none + 1, none, none, g, none, g * g]])
    survey_weights = np.array(answers.weights_of([*labelled, *others]))
    terms *= survey_weights / survey_weights.mean()
    sums = terms.sum(axis=1, keepdims=True)
    (value,), (weight,) = _from_sums(sums)
    without, _ = _from_sums(sums - terms)
    errors = [(part.mean() - part) * math.sqrt(1 - 1 / len(part)) for part in np.split(without, [len(y)])]
    samples = dict.fromkeys(labelled, "human") | dict.fromkeys(others, "simulated")
    by_persona = dict(zip(samples, np.concatenate(errors).tolist(), strict=True))
    return Estimate(float(centre + value), by_persona, samples, answers.survey_weights or {}), float(weight)


def _from_sums(sums: Floats) -> tuple[Floats, Floats]:
    n, others, y, f, g, products, squares = sums
    covariance = products / n - y * f / n**2
    variance = (squares - (f + g) ** 2 / (n + others)) / (n + others - 1)
    varies = variance > FLOAT_NOISE * variance.max() + FLOAT_NOISE**2
    weight = np.divide(covariance, (1 + n / others) * variance, out=np.zeros_like(variance), where=varies).clip(0, 1)
    return y / n + weight * (g / others - f / n), weight


def _mean(estimate: Estimate, unseen: Sides, least_margin: float, bounds: Sides | None) -> PpiEstimate:
    value = estimate.value
    low, high = estimate.skewed_interval(unseen) or (value, value)
    low, high = min(low, value - least_margin), max(high, value + least_margin)
    if bounds:
        low, high = max(low, min(value, bounds[0])), min(high, max(value, bounds[1]))
    return PpiEstimate(value, [low, high] if low < high else None)


def _share(share: float, n: float, least_margin: float) -> PpiEstimate:
    """For the number of people that would give the share's variance."""
    share = min(1.0, max(0.0, share))
    low, high = clopper_pearson(share, n)
    return PpiEstimate(share, [max(0.0, min(low, share - least_margin)), min(1.0, max(high, share + least_margin))])


def _width(figure: PpiEstimate) -> float:
    return figure.interval[1] - figure.interval[0] if figure.interval else 0.0


def _narrowed(figure: PpiEstimate, width: float) -> PpiEstimate:
    """A weight of 0 is always on offer, so a wider interval than the people's own shows only noise in its variance."""
    if not figure.interval or not width:
        return replace(figure, interval=None)
    ends = [figure.estimate + (end - figure.estimate) * width / _width(figure) for end in figure.interval]
    return replace(figure, interval=ends)
