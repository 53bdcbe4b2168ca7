"""Intervals and tests on one figure a persona, so that a persona's many answers never pass for many people.

NaN marks a persona without a figure. Results hold None where the data cannot give one.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from silab.stats.student import Sides, noise_of, noise_of_mean, satterthwaite

Floats = NDArray[np.float64]

ALPHA = 0.05
POWER = 0.8
DIGITS = 12  # figures that differ only beyond this are equal: 3/22 - 1/22 ties with 2/22
MOST_EXACT_RANKS = 50
FEWEST_ADJUSTED = 7  # with fewer personas, Student's plain interval is wide enough even for one answer each
SLIGHT = 0.1  # a gain in variance that leaves the plain test sound


class PairedTest(TypedDict):
    personas: int
    difference: float | None
    interval: list[float] | None
    wilcoxon_p: float | None
    t: float | None
    p: float | None
    effect_size: float | None
    detectable: float | None
    untestable: str | None  # why there is no test


class Trend(TypedDict):
    slope: float | None
    interval: list[float] | None
    p: float | None


def _known(values: Floats) -> Floats:
    return values[~np.isnan(values)].round(DIGITS)


def _varies(values: Floats) -> bool:
    return len(values) > 1 and bool(np.ptp(values) > 10.0 ** (1 - DIGITS))


def mean(values: Floats) -> float | None:
    known = _known(values)
    return float(known.mean()) if len(known) else None


def interval(
    values: Floats, low: float = -np.inf, high: float = np.inf, ends: Sides | None = None
) -> list[float] | None:
    """95% for the mean, kept within `low` and `high`.

    Where most values are at one of their scale's `ends`, the few others may show nothing of how far the rest can lie.
    """
    known = _known(values)
    if not _varies(known):
        return None
    piled = len(known) >= FEWEST_ADJUSTED and any(np.mean(known == end) > 0.5 for end in ends or ())
    return noise_of_mean(known, ends if piled else None).interval(float(known.mean()), low, high)


def paired_test(differences: Floats, mutual_variance: float = 0) -> PairedTest:
    """Two-sided tests that the mean difference is zero. `effect_size` is Cohen's d_z, their mean over their sd.

    `mutual_variance` is what the mean's variance gains where personas' figures depend on each other.
    """
    known = _known(differences)
    n = len(known)
    result: PairedTest = {
        "personas": n,
        "difference": mean(known),
        "interval": None,
        "wilcoxon_p": _signed_rank(known),
        "t": None,
        "p": None,
        "effect_size": None,
        "detectable": None,
        "untestable": None,
    }
    if not _varies(known):
        return {**result, "untestable": "too few" if n < 2 else "all alike" if known[0] else "no difference"}
    lead, noise = float(known.mean()), noise_of_mean(known)
    if n >= FEWEST_ADJUSTED and mutual_variance > SLIGHT * noise.variance:
        # Doubled, as it is estimated from a few near ties, and taken as it is lets verdicts through too often.
        noise = replace(noise, variance=noise.variance + 2 * mutual_variance)
    return {
        **result,
        "interval": noise.interval(lead),
        "t": noise.t(lead),
        "p": noise.p(lead),
        "effect_size": lead / float(known.std(ddof=1)),
        "detectable": detectable(n) * (n * noise.variance) ** 0.5,
    }


def p_of_alike(difference: float, n: int, widest: float) -> float:
    """Where n personas all differ by the same amount: twice the highest chance of that, if the true mean is zero.

    The chance is highest when the few others differ the other way by the `widest` amount possible.
    """
    return min(1.0, 2 * (widest / (widest + abs(difference))) ** n)


def _signed_rank(differences: Floats) -> float | None:
    """Wilcoxon's p, leaving out zeros."""
    from scipy import stats

    changed = differences[differences != 0]
    if len(differences) < 2 or not len(changed):
        return None
    if len(changed) > MOST_EXACT_RANKS:
        return float(stats.wilcoxon(changed).pvalue)
    # Shares of 22 items tie often, and with ties scipy is exact only by listing every pattern of signs.
    doubled = (2 * stats.rankdata(abs(changed))).astype(int)
    chances = np.ones(1)
    for rank in doubled:
        chances = (np.append(chances, np.zeros(rank)) + np.append(np.zeros(rank), chances)) / 2
    smaller = min(doubled[changed > 0].sum(), doubled[changed < 0].sum())
    return min(1.0, float(2 * chances[: smaller + 1].sum()))


@cache
def detectable(n: int) -> float:
    """The effect size that a paired t test of n personas finds with probability POWER."""
    from scipy import optimize, stats

    critical = stats.t.isf(ALPHA / 2, n - 1)
    shift = optimize.brentq(lambda shift: stats.nct.sf(critical, n - 1, shift) - POWER, 0, 2 * critical)
    return float(shift / n**0.5)


def holm(ps: Sequence[float | None]) -> list[float | None]:
    """Holm's step-down correction. A test that could not be made is no part of the family."""
    ranked = sorted((p, place) for place, p in enumerate(ps) if p is not None)
    adjusted: list[float | None] = [None] * len(ps)
    floor = 0.0
    for rank, (p, place) in enumerate(ranked):
        adjusted[place] = floor = max(floor, min(1.0, p * (len(ranked) - rank)))
    return adjusted


def trend(steps: Floats, values: Floats) -> Trend:
    """The least-squares slope of `values` on `steps`, where each value is from a different persona.

    It is a weighted sum of the steps' means, so its interval is Welch's: steps may differ in size and in spread.
    """
    steps, values = steps[~np.isnan(values)], _known(values)
    if not _varies(steps):
        return {"slope": None, "interval": None, "p": None}
    weights = (steps - steps.mean()) / (len(steps) * steps.var())
    slope = round(float(weights @ values), DIGITS)
    groups = [(weights[steps == step].sum(), values[steps == step]) for step in np.unique(steps)]
    groups = [(weight, own) for weight, own in groups if round(weight, DIGITS)]
    if any(len(own) < 2 for _, own in groups) or not any(_varies(own) for _, own in groups):
        return {"slope": slope, "interval": None, "p": None}
    errors = [weight * (own - own.mean()) / np.sqrt(len(own) * (len(own) - 1)) for weight, own in groups]
    degrees = satterthwaite(
        [float(own_errors @ own_errors) for own_errors in errors], [len(own_errors) - 1 for own_errors in errors]
    )
    noise = noise_of(np.concatenate(errors), degrees)
    return {"slope": slope, "interval": noise.interval(slope), "p": noise.p(slope)}
