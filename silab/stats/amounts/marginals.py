"""Making a forecaster's marginal means agree with each other, and with what the task allows. All run from 0 to 1."""

import math
from collections.abc import Collection, Mapping
from statistics import fmean

import numpy as np

from silab.stats.paired import Floats


def grand_mean(means: Mapping[str, Floats], shares: Mapping[str, Floats], offered: int, *, forced: bool) -> float:
    """Every attribute's levels average to this. `offered` is the number of profiles in a choice, or 1 for a rating."""
    stated = fmean(float(shares[attribute] @ own) for attribute, own in means.items())
    return 1 / offered if forced else min(1 / offered, stated)


def possible_part(
    deviations: Mapping[str, Floats],
    shares: Mapping[str, Floats],
    mean: float,
    offered: int,
    *,
    forced: bool,
    restricted: Collection[str] = (),
) -> dict[str, float]:
    """By attribute, the most of its levels' deviations from the mean that people could produce, up to 1.

    A level that always wins still loses to itself: shown with chance p, it is chosen at most (1 - (1 - p)^k) / (k p)
    of the time. And independent attributes together cannot explain more than a strict order of all profiles would.
    Attributes that are `restricted` share what they explain, so only the strongest of them counts.
    """
    parts, variances = {}, {}
    for attribute, own in deviations.items():
        shown = shares[attribute]
        highest = (1 - (1 - shown) ** offered) / (offered * shown)
        lowest = shown ** (offered - 1) / offered if forced else np.zeros(len(own))
        room = np.where(own > 0, highest - mean, mean - lowest)
        beyond = abs(own) > np.maximum(room, 0)
        parts[attribute] = float(np.min(np.maximum(room[beyond], 0) / abs(own[beyond]), initial=1))
        variances[attribute] = parts[attribute] ** 2 * float(shown @ own**2)
    explained = sum(variance for attribute, variance in variances.items() if attribute not in restricted)
    explained += max((variances[attribute] for attribute in restricted if attribute in variances), default=0)
    most = 1 / (2 * offered - 1) - 1 / offered**2 if forced else mean * (1 - mean)
    together = math.sqrt(most / explained) if explained > most else 1
    return {attribute: part * together for attribute, part in parts.items()}
