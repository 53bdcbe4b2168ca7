"""Giving a distribution another mean, with as little other change as possible."""

import math
from collections.abc import Sequence
from statistics import fmean

TRACE = 1e-4  # a share for answers that nobody was expected to give, so that the mean can reach them
STEEPEST_TILT = 200.0
HALVINGS = 60


def tilted(shares: Sequence[float], values: Sequence[float | None], target: float) -> list[float]:
    """Each share is multiplied by a power of its value, which is in points of 100. Those with no value stay."""
    on_scale = [(value, share + TRACE) for value, share in zip(values, shares, strict=True) if value is not None]

    def weights(tilt: float) -> list[float]:
        return [share * math.exp(tilt * (value - 50) / 100) for value, share in on_scale]

    low, high = -STEEPEST_TILT, STEEPEST_TILT
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        if fmean([value for value, _ in on_scale], weights(middle)) < target:
            low = middle
        else:
            high = middle
    answering = sum(share for value, share in zip(values, shares, strict=True) if value is not None)
    total, moved = sum(weights(low)), iter(weights(low))
    return [
        share if value is None else answering * next(moved) / total for value, share in zip(values, shares, strict=True)
    ]


def squeezed(amounts: Sequence[float], mean: float, target: float, span: tuple[float, float] | None) -> list[float]:
    """Amounts are squeezed toward the end that they move to, so that none leaves the range."""
    if span:
        end = span[1] if target > mean else span[0]
    elif target < mean and min(amounts) >= 0:
        end = 0
    else:
        return [amount + target - mean for amount in amounts]
    if end == mean:
        return list(amounts)
    return [end + (amount - end) * max(0, (target - end) / (mean - end)) for amount in amounts]
