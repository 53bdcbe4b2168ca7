"""Student's interval and test, with a longer arm on the side of a long tail.

A sample that is short of the tail has its mean off and its variance too small, both at once, so the plain interval
misses on that side. As in Wilson's interval for a share, each candidate mean is here judged by the variance that it
would bring: the sample's, plus the distance times the third moment over the second.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Sides = tuple[float, float]  # below the estimate, and above it

# The plain interval holds below either of these: the skewness of the values, and that of their mean.
MILD_SKEW, MILD_SKEW_OF_MEAN = 0.75, 0.15
FEWEST_SHOWING_SKEW = 8
UNSEEN_PEOPLE = 0.5  # allowed for at each end of a scale, as in Jeffreys' prior


@dataclass(frozen=True)
class Noise:
    variance: float
    degrees: float
    growth: Sides = (0, 0)  # of the variance, for each unit away from the estimate

    def interval(
        self, estimate: float, low: float = -math.inf, high: float = math.inf, alpha: float = 0.05
    ) -> list[float]:
        """By default 95%, and kept within the possible values."""
        from scipy.special import stdtrit

        t = float(stdtrit(self.degrees, 1 - alpha / 2))
        below, above = (t * error_at_end(self.variance, growth, t) for growth in self.growth)
        return [float(max(low, estimate - below)), float(min(high, estimate + above))]

    def t(self, estimate: float) -> float:
        """Against zero. Its p is under 0.05 exactly when the interval leaves zero out."""
        below, above = self.growth
        return estimate / math.sqrt(self.variance + (below if estimate > 0 else above) * abs(estimate))

    def p(self, estimate: float) -> float:
        from scipy.special import stdtr

        return float(2 * stdtr(self.degrees, -abs(self.t(estimate))))


def error_at_end(variance: float, growth: float, critical: float) -> float:
    """The standard error that holds `critical` such errors from the estimate, if variance grows by `growth` a unit."""
    shift = critical * growth / 2
    return shift + math.sqrt(shift**2 + variance)


def satterthwaite(variances: Sequence[float], degrees: Sequence[float]) -> float:
    """The degrees of freedom of a sum of independent variances."""
    return math.fsum(variances) ** 2 / math.fsum(
        variance**2 / own for variance, own in zip(variances, degrees, strict=True)
    )


def noise_of(errors: NDArray[np.float64], degrees: float, unseen: Sides = (0, 0)) -> Noise:
    """From each unit's part in an estimate's error. Their squares sum to its variance.

    `unseen` is how far one more unit at each end of the scale would move the estimate.
    """
    variance, cubes, n = float(errors @ errors), float((errors**3).sum()), degrees + 1
    mild = max(MILD_SKEW / math.sqrt(n), MILD_SKEW_OF_MEAN) * math.sqrt(variance)

    def growth(skew: float, reach: float) -> float:
        if not reach and (n < FEWEST_SHOWING_SKEW or not variance):
            return 0.0
        slope = (skew + UNSEEN_PEOPLE * reach**3) / (variance + UNSEEN_PEOPLE * reach**2)
        return slope if slope > mild else 0.0

    return Noise(variance, degrees, (growth(-cubes, unseen[0]), growth(cubes, unseen[1])))


def noise_of_mean(values: NDArray[np.float64], ends: Sides | None = None) -> Noise:
    """Needs two values. `ends` are those of their scale, where an answer that nobody gave is to be allowed for."""
    n, mean = len(values), float(values.mean())
    return noise_of((values - mean) / math.sqrt(n * (n - 1)), n - 1, reach_of(mean, n, ends))


def reach_of(mean: float, n: float, ends: Sides | None) -> Sides:
    return (max(0.0, mean - ends[0]) / n, max(0.0, ends[1] - mean) / n) if ends else (0, 0)
