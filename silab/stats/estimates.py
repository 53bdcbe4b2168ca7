"""Estimates that remember each persona's part in their error, so that a difference respects any pairing."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from silab.stats.student import Noise, Sides, noise_of, satterthwaite

Values = Mapping[str, float]  # one figure a persona

FLOAT_NOISE = 1e-10


@dataclass(frozen=True)
class Estimate:
    value: float
    errors: dict[str, float]  # by persona; their squares sum to the variance
    samples: dict[str, str]  # by persona, the sample that it belongs to
    weights: Values = field(default_factory=dict)  # 1 for a persona that is not named

    def __sub__(self, other: Self) -> "Estimate":
        personas = self.errors.keys() | other.errors.keys()
        return Estimate(
            self.value - other.value,
            {persona: self.errors.get(persona, 0) - other.errors.get(persona, 0) for persona in personas},
            {persona: f"{self.samples.get(persona)} {other.samples.get(persona)}" for persona in personas},
            {**self.weights, **other.weights},
        )

    @cached_property
    def variance(self) -> float:
        variance = math.fsum(error**2 for error in self.errors.values())
        return variance if variance > FLOAT_NOISE**2 else 0.0

    @cached_property
    def degrees(self) -> float:
        """Satterthwaite's degrees of freedom."""
        squares, weights = defaultdict(list), defaultdict(list)
        for persona, error in self.errors.items():
            squares[self.samples[persona]].append(error**2)
            weights[self.samples[persona]].append(self.weights.get(persona, 1.0))
        variances = [math.fsum(sample) for sample in squares.values()]
        return satterthwaite(variances, [max(1, effective_n(sample) - 1) for sample in weights.values()])

    def interval(self) -> list[float] | None:
        """Student's 95% interval. None where nothing varies, since a width of zero would claim certainty."""
        return Noise(self.variance, self.degrees).interval(self.value) if self.variance else None

    def skewed_interval(self, unseen: Sides = (0, 0)) -> list[float] | None:
        """The same, with a longer arm on the side of a long tail. See `noise_of`."""
        if not self.variance and not any(unseen):
            return None
        errors = np.array(list(self.errors.values())) * bool(self.variance)
        degrees = self.degrees if self.variance else min(Counter(self.samples.values()).values()) - 1
        return noise_of(errors, max(1, degrees), unseen).interval(self.value)

    def p(self) -> float | None:
        """Two-sided, against zero."""
        return Noise(self.variance, self.degrees).p(self.value) if self.variance else None


def effective_n(weights: Collection[float]) -> float:
    """Kish's."""
    return math.fsum(weights) ** 2 / math.fsum(weight**2 for weight in weights)


def mean_of(values: Values, weights: Values | None = None) -> Estimate:
    """Needs two values. `weights` are above zero."""
    own = {persona: weights[persona] if weights else 1.0 for persona in values}
    total = math.fsum(own.values())
    mean = math.fsum(own[persona] * value for persona, value in values.items()) / total
    errors = {
        persona: own[persona] * (value - mean) / math.sqrt(total * (total - own[persona]))
        for persona, value in values.items()
    }
    return Estimate(mean, errors, dict.fromkeys(values, "all"), own)


def by_persona(pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Each persona's mean, so that its replicates do not pass for more people."""
    grouped = defaultdict(list)
    for persona, value in pairs:
        grouped[persona].append(value)
    return {persona: math.fsum(values) / len(values) for persona, values in grouped.items()}
