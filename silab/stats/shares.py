"""Intervals and tests for shares."""

import math
from collections.abc import Sequence
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)
LOSS_FALSE_ALARMS = 0.05  # how often losses that fall at random may be said to differ
# The mean at which a Poisson count of 1, 2 or 3 and more has a chance of 5%.
_POISSON_FLOORS = {1: 0.0513, 2: 0.3554, 3: 0.8177}


def wilson(share: float, n: float) -> list[float]:
    """Wilson's 95% score interval. `n` may be an effective number of people.

    Within three people of none or of all it covers as little as 84%, so there that end is Poisson's, as in Brown, Cai
    and DasGupta's modified interval.
    """
    return [_lower_end(share, n), 1 - _lower_end(1 - share, n)]


def _lower_end(share: float, n: float) -> float:
    count = n * share
    end = (count + Z_95**2 / 2 - Z_95 * math.sqrt(max(0.0, count * (1 - share)) + Z_95**2 / 4)) / (n + Z_95**2)
    return max(0.0, min(end, share, _POISSON_FLOORS.get(round(count), math.inf) / n))


def clopper_pearson(share: float, n: float) -> list[float]:
    """The exact 95% interval, which covers every share. On an effective `n` it is Korn and Graubard's (1998)."""
    from scipy.special import betaincinv

    yes, no = n * share, n * (1 - share)
    low = betaincinv(yes, no + 1, 0.025) if yes else 0
    high = betaincinv(yes + 1, no, 0.975) if no else 1
    return [float(low), float(high)]


def unequal_loss_p(lost: Sequence[int], asked: Sequence[int]) -> float:
    """The chance that some group would lose so many answers if losses fell at random.

    Fisher's exact test of each group against the rest, with Bonferroni's correction.
    """
    if not any(lost) or len(asked) < 2:
        return 1.0
    from scipy.stats import hypergeom

    tails = hypergeom.sf([count - 1 for count in lost], sum(asked), sum(lost), asked)
    return min(1.0, len(asked) * float(tails.min()))
