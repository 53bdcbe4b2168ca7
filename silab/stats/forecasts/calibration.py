"""How far forecasts miss, learnt from past studies. All figures are in points of 100.

Errors within a study go together, so whatever is uncertain about a fit comes from resampling studies.
"""

import math
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from silab.stats.cells import Ints
from silab.stats.paired import Floats

LEVEL = 0.9
Z_90 = 1.6448536269514722  # for that level
RESAMPLES = 1000
REWEIGHTINGS = 6
DOUBT = 2  # in studies
LEAST_VARIANCE = 0.25  # keeps a cell whose people all agreed from taking all the weight


@dataclass(frozen=True)
class Compared:
    """Forecasts beside what people showed: effects or levels."""

    study: Ints
    weight: Floats
    forecast: Floats
    observed: Floats
    noise: Floats  # the variance of `observed`, from the people's own sampling
    doubt: Floats  # the miss that the forecaster expected; NaN where it stated none

    def where(self, chosen: NDArray[np.bool_]) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def studies(self) -> int:
        return len(np.unique(self.study))

    def mean(self, values: Floats | NDArray[np.bool_]) -> float:
        return float(np.average(values, weights=self.weight))

    def resampled(self, *values: Floats) -> list[Floats]:
        """The weighted sum of each of these, in each resample of the studies."""
        _, places = np.unique(self.study, return_inverse=True)
        count = places.max() + 1
        draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
        return [draws.astype(np.float64) @ np.bincount(places, self.weight * column) for column in values]


class EffectError(NamedTuple):
    """A true effect is `slope` x the forecast, with a normal error that grows with the forecast's size."""

    slope: float
    base: float  # the error's sd at a forecast of zero
    growth: float  # and its sd for each point of the forecast


def _over(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom > 0)


def _widening(studies: int) -> float:
    """Student's t for the studies that there are, as a multiple of the normal interval."""
    from scipy.special import stdtrit

    return float(stdtrit(max(1, studies - 1), (1 + LEVEL) / 2)) / Z_90


def slope_of(effects: Compared) -> float:
    """Least squares through zero."""
    size = effects.mean(effects.forecast**2)
    return effects.mean(effects.forecast * effects.observed) / size if size else 0.0


def correlation(effects: Compared) -> float | None:
    """Over ordered pairs, whose means are zero."""
    sizes = effects.mean(effects.forecast**2) * effects.mean(effects.observed**2)
    return effects.mean(effects.forecast * effects.observed) / math.sqrt(sizes) if sizes else None


def fit_effects(effects: Compared) -> EffectError:
    """The squared miss, less the people's noise, is regressed on the forecast's square: normal maximum likelihood."""
    slope, size = slope_of(effects), effects.forecast**2
    excess = (effects.observed - slope * effects.forecast) ** 2 - effects.noise
    base, growth = max(0.0, effects.mean(excess)), 0.0
    for _ in range(REWEIGHTINGS):
        precision = (base + growth * size + effects.noise + LEAST_VARIANCE) ** -2.0
        terms = precision, precision * size, precision * size**2, precision * excess, precision * excess * size
        base, growth = map(float, _two_variances(*(np.array(effects.mean(term)) for term in terms)))
    *sums, products, sizes = effects.resampled(*terms, effects.forecast * effects.observed, size)
    # Averaged over resamples, so that a bank too noisy to show an error is not taken to show that there is none.
    bases, growths = _two_variances(*sums)
    base, growth = max(base, float(bases.mean())), max(growth, float(growths.mean()))
    base = max(base, _unless_shown(effects, base, excess + effects.noise, slope))
    widening = _widening(effects.studies)
    return EffectError(slope, widening * math.sqrt(base), widening * math.sqrt(growth + _over(products, sizes).var()))


def _unless_shown(effects: Compared, base: float, misses: Floats, slope: float) -> float:
    """Only small forecasts show that small effects are missed by less. Where they are few, the usual miss counts."""
    usual = effects.mean(misses)
    small = effects.studies * effects.mean((slope * effects.forecast) ** 2 <= usual)
    return (small * base + DOUBT * usual) / (small + DOUBT)


def _two_variances(
    ones: Floats, sizes: Floats, squares: Floats, misses: Floats, joint: Floats
) -> tuple[Floats, Floats]:
    """The intercept and slope of a regression, from its weighted sums, with neither below zero."""
    growth = np.maximum(0, _over(ones * joint - sizes * misses, ones * squares - sizes**2 - 1e-12 * ones * squares))
    base = (misses - growth * sizes) / ones
    return np.maximum(0, base), np.where(base < 0, np.maximum(0, _over(joint, squares)), growth)


def held_out(effects: Compared) -> tuple[Floats, Floats]:
    """Each calibrated forecast and its error's sd, from a fit to the other studies alone."""
    calibrated, sd = np.zeros((2, len(effects.study)))
    for study in np.unique(effects.study):
        own = effects.study == study
        fit = fit_effects(effects.where(~own))
        calibrated[own] = fit.slope * effects.forecast[own]
        sd[own] = np.hypot(fit.base, fit.growth * effects.forecast[own])
    return calibrated, sd


def beats_no_effect(effects: Compared, calibrated: Floats) -> bool:
    """In 95% of resamples of the studies."""
    (gain,) = effects.resampled(effects.observed**2 - (effects.observed - calibrated) ** 2)
    return slope_of(effects) > 0 and bool(np.quantile(gain, 0.05) > 0)


def angle(points: Floats | float) -> Floats:
    """A level on a scale where errors are alike near the ends and in the middle. In the middle it is in points."""
    return np.asarray(100 * np.arcsin(np.sqrt(np.clip(np.asarray(points) / 100, 0, 1))))


def level_interval(points: float, sd: float) -> list[float]:
    ends = np.clip(angle(points) + np.array([-Z_90, Z_90]) * sd, 0, 50 * math.pi)
    return [float(end) for end in 100 * np.sin(ends / 100) ** 2]


def fit_levels(levels: Compared) -> float:
    """The error's sd, for forecasts and observations that are given as angles."""
    excess = (levels.observed - levels.forecast) ** 2 - levels.noise
    sums, weights = levels.resampled(excess, np.ones(len(excess)))
    return _widening(levels.studies) * math.sqrt(np.maximum(0, sums / weights).mean())
