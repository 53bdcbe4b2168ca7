"""From the doubt that a forecaster states to its real error. All figures are in points of 100.

A miss is normal, with the forecaster's error and the people's own noise. Errors within a family of studies go
together, so wherever evidence moves a constant, each family counts as one observation.
"""

import math
from collections.abc import Collection, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from silab.base.files import Record
from silab.stats.forecasts.calibration import Compared, angle, slope_of
from silab.stats.paired import Floats

LEAST_DOUBT = 2  # no bank has people enough to show that a smaller one is earned
USUAL_DOUBT = 5
SLOPE_SD = 0.2  # between kinds of study, whose slopes have run from 0.6 to 1
STEEPEST_SLOPE = 2

# How far a forecaster's errors may be from the shipped ones: a Cauchy prior on the log of their ratio. Most are near,
# and its long tails let plain evidence move the ratio far.
CHECK_SCALE = 0.2
BANK_SCALE = 0.4  # other people and topics, besides another model
SURE = 0.95
_LOG_RATIOS = np.linspace(math.log(1 / 4), math.log(16), 97)


class Miss(Record):
    """The sd of the real error is `factor` times the doubt, and grows faster than it by the power `growth`.

    A forecaster that is too sure has a further error of `added` times its doubt. That does not shrink with small
    doubts as the first does, since it has not earned the trust in them.
    """

    factor: float
    growth: float = 0
    added: float = 0

    def sd(self, doubt: Floats | float) -> Floats:
        return np.asarray(doubt * np.hypot(self.factor * (doubt / USUAL_DOUBT) ** self.growth, self.added))

    def widened(self, ratio: float) -> "Miss":
        """So many times as wide at the usual doubt."""
        if ratio <= 1:
            return Miss(factor=self.factor * ratio, growth=self.growth, added=self.added * ratio)
        variance = ratio**2 * (self.factor**2 + self.added**2)
        return Miss(factor=self.factor, growth=self.growth, added=math.sqrt(variance - self.factor**2))


class Calibration(Record):
    slope: float  # true effects over forecast ones
    effects: Miss
    means: Miss
    shares: Miss

    def widened(self, for_effects: float, for_levels: float) -> "Calibration":
        return Calibration(
            slope=self.slope,
            effects=self.effects.widened(for_effects),
            means=self.means.widened(for_levels),
            shares=self.shares.widened(for_levels),
        )


class TrackRecord(NamedTuple):
    """Forecasts beside people. A family of studies has the same number in all three."""

    effects: Compared
    means: Compared
    shares: Compared

    @property
    def families(self) -> list[int]:
        return sorted({int(family) for compared in self for family in compared.study})

    def without(self, families: Sequence[int]) -> "TrackRecord":
        return TrackRecord(*(compared.where(~np.isin(compared.study, families)) for compared in self))


def fit(record: TrackRecord) -> Calibration:
    """Least squares through zero for the slope, and then maximum likelihood for the errors."""
    slope = slope_of(record.effects)
    return Calibration(
        slope=slope,
        effects=_fit_miss(record.effects, slope, most_growth=1),
        means=_fit_miss(record.means, 1, most_growth=0),
        shares=_fit_miss(record.shares, 1, most_growth=0),
    )


def _fit_miss(compared: Compared, slope: float, most_growth: float) -> Miss:
    from scipy.optimize import minimize

    squared_miss = (compared.observed - slope * compared.forecast) ** 2

    def deviance(parameters: Floats) -> float:
        factor, growth = parameters
        variance = Miss(factor=factor, growth=growth).sd(compared.doubt) ** 2 + compared.noise
        return compared.mean(np.log(variance) + squared_miss / variance)

    factor, growth = minimize(deviance, [1, 0], bounds=[(0.1, 10), (0, most_growth)]).x
    return Miss(factor=factor, growth=growth)


def widening(compared: Compared, slope: float, miss: Miss, prior_scale: float) -> float:
    """How many times larger than `miss` says these errors are: the root mean square of that ratio's posterior.

    Noisy people can hide an error, so it goes under 1 only as far as the posterior is sure of that.
    """
    if not compared.studies:
        return 1.0
    squared_miss = (compared.observed - slope * compared.forecast) ** 2
    ratios = np.exp(_LOG_RATIOS)
    # As `Miss.widened` does, for all ratios at once.
    narrower = np.outer(np.minimum(1, ratios**2), miss.sd(compared.doubt) ** 2)
    wider = np.outer(np.maximum(0, ratios**2 - 1), (miss.factor**2 + miss.added**2) * compared.doubt**2)
    variance = narrower + wider + compared.noise
    log_likelihood = -(np.log(variance) + squared_miss / variance) @ _once_a_family(compared) / 2
    log_prior = -np.log1p((_LOG_RATIOS / prior_scale) ** 2)
    log_posterior = log_likelihood + log_prior
    posterior = np.exp(log_posterior - log_posterior.max())
    likely = math.sqrt(np.average(ratios**2, weights=posterior))
    at_most = float(ratios[np.searchsorted(np.cumsum(posterior), SURE * posterior.sum())])
    return max(likely, min(1, at_most))


def moved(calibration: Calibration, record: TrackRecord) -> Calibration:
    """The calibration as a prior, after a researcher's own bank."""
    slope = _moved_slope(calibration, record.effects)
    for_effects = widening(record.effects, slope, calibration.effects, BANK_SCALE)
    for_shares = widening(record.shares, 1, calibration.shares, BANK_SCALE)
    for_means = widening(record.means, 1, calibration.means, BANK_SCALE)
    # Unordered options show no mean's error, and amounts no share's. Each then stands in for the other, if it is worse.
    if not record.means.studies:
        for_means = max(1, for_shares)
    if not record.shares.studies:
        for_shares = max(1, for_means)
    return Calibration(
        slope=slope,
        effects=calibration.effects.widened(for_effects),
        means=calibration.means.widened(for_means),
        shares=calibration.shares.widened(for_shares),
    )


def _moved_slope(calibration: Calibration, effects: Compared) -> float:
    """The mean of the shipped slope and the bank's, each weighted by its precision."""
    if not effects.studies:
        return calibration.slope
    ratio = widening(effects, slope_of(effects), calibration.effects, BANK_SCALE)
    variance = calibration.effects.widened(max(1, ratio)).sd(effects.doubt) ** 2 + effects.noise
    weight = _once_a_family(effects) / variance
    precision = 1 / SLOPE_SD**2 + weight @ effects.forecast**2
    total = calibration.slope / SLOPE_SD**2 + weight @ (effects.forecast * effects.observed)
    return float(np.clip(total / precision, 0, STEEPEST_SLOPE))


def _once_a_family(compared: Compared) -> Floats:
    family_weights = np.bincount(compared.study, compared.weight)
    return compared.weight / family_weights[compared.study]


def doubt_as_angle(doubt: float, level: float) -> float:
    """Levels are judged as angles. This is the angle of a step of `doubt` from `level`, toward the middle."""
    from_end = min(level, 100 - level)
    return float(angle(from_end + doubt) - angle(from_end))


def typical_share(shares: Collection[float]) -> float:
    """In points: the share whose variance is the mean of these shares' variances."""
    variance = fmean(share * (1 - share) for share in shares)
    return 50 * (1 - math.sqrt(max(0, 1 - 4 * variance)))
