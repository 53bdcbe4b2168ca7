"""Intervals and tests on one figure a persona, so that a persona's many answers never pass for many people.

NaN marks a persona without a figure. Results hold None where the data cannot give one.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

ALPHA = 0.05
POWER = 0.8
DIGITS = 12  # figures that differ only beyond this are equal: 3/22 - 1/22 ties with 2/22
MOST_EXACT_RANKS = 50


def _known(values: Floats) -> Floats:
    return values[~np.isnan(values)].round(DIGITS)


def _varies(values: Floats) -> bool:
    return len(values) > 1 and bool(np.ptp(values) > 10.0 ** (1 - DIGITS))


def mean(values: Floats) -> float | None:
    known = _known(values)
    return float(known.mean()) if len(known) else None


def interval(values: Floats, low: float = -np.inf, high: float = np.inf) -> list[float] | None:
    """Student's 95% interval for the mean, kept within the possible values."""
    from scipy.special import stdtrit

    known = _known(values)
    if not _varies(known):
        return None
    margin = stdtrit(len(known) - 1, 1 - ALPHA / 2) * known.std(ddof=1) / np.sqrt(len(known))
    return [float(max(low, known.mean() - margin)), float(min(high, known.mean() + margin))]


def paired_test(differences: Floats) -> dict[str, Any]:
    """Two-sided tests that the mean difference is zero. `effect_size` is Cohen's d_z, their mean over their sd."""
    from scipy.special import stdtr

    known = _known(differences)
    n = len(known)
    result = {"personas": n, "difference": mean(known), "interval": interval(known), "wilcoxon_p": _signed_rank(known)}
    if not _varies(known):
        why = "too few" if n < 2 else "all alike" if known[0] else "no difference"
        return {**result, **dict.fromkeys(("t", "p", "effect_size", "detectable")), "untestable": why}
    sd = float(known.std(ddof=1))
    effect = float(known.mean()) / sd
    t = effect * n**0.5
    p = float(2 * stdtr(n - 1, -abs(t)))
    return {**result, "t": t, "p": p, "effect_size": effect, "detectable": detectable(n) * sd, "untestable": None}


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


def trend(steps: Floats, values: Floats) -> dict[str, Any]:
    """The least-squares slope of `values` on `steps`, where each value is from a different persona."""
    from scipy import stats

    steps, values = steps[~np.isnan(values)], _known(values)
    if not _varies(steps):
        return {"slope": None, "interval": None, "p": None}
    slope, start = np.polyfit(steps, values, 1)
    if len(values) < 3 or not _varies(values - start - slope * steps):
        return {"slope": round(float(slope), DIGITS), "interval": None, "p": None}
    fit = stats.linregress(steps, values)
    margin = float(stats.t.isf(ALPHA / 2, len(values) - 2) * fit.stderr)
    return {"slope": float(slope), "interval": [float(slope) - margin, float(slope) + margin], "p": float(fit.pvalue)}
