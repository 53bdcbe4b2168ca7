"""The long tail of an amount, such as an income, which a small sample mostly misses.

Its skewness cannot be told from such a sample, but the spread of its logarithms can. So the mean gets at least the
upper arm that a lognormal mean has by the method of variance estimates recovery: Zou, Huo and Taleban (2009).
"""

import math

import numpy as np

from silab.stats.paired import ALPHA, Floats
from silab.stats.shares import Z_95
from silab.stats.student import FEWEST_SHOWING_SKEW

NARROW_SD = 0.1  # of the range: answers that vary less leave room for a tail
LARGEST_LOG_MARGIN = 20  # beyond this an interval says nothing, and its end could overflow


def has_room_for_tail(values: Floats, span: tuple[float, float] | None) -> bool:
    return len(values) > 0 and (span is None or float(values.std()) < NARROW_SD * (span[1] - span[0]))


def can_show_tail(values: Floats) -> bool:
    return bool(np.count_nonzero(values) >= FEWEST_SHOWING_SKEW and values.min() >= 0)


def lognormal_margin(values: Floats) -> float:
    """How far the 95% interval reaches above the mean, as a share of the mean. Zeros are passed over.

    It is 0 where the values cannot be lognormal: some are negative, or such a tail would have shown in so many.
    """
    from scipy.special import chdtri, ndtr

    if not can_show_tail(values):
        return 0.0
    logs = np.log(values[values > 0])
    n = len(logs)
    # Only the upper half counts, since amounts near zero spread the logs and say nothing of the tail.
    above = np.maximum(logs - np.median(logs), 0)
    variance = 2 * float(above @ above) / (n - 1)
    if not variance or ndtr(above.max() / math.sqrt(variance)) ** n < ALPHA:
        return 0.0
    highest_variance = (n - 1) * variance / chdtri(n - 1, 1 - ALPHA / 2)
    margin = math.hypot(Z_95 * math.sqrt(variance / n), (highest_variance - variance) / 2)
    return math.expm1(min(margin, LARGEST_LOG_MARGIN))
