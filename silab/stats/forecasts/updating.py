"""A forecast as a normal prior for a true effect, and what a study will then find."""

import math
from typing import NamedTuple


class Normal(NamedTuple):
    mean: float
    sd: float

    def above(self, threshold: float) -> float:
        if not self.sd:
            return float(self.mean > threshold)
        return math.erfc((threshold - self.mean) / self.sd / math.sqrt(2)) / 2


def chances(forecast: Normal, se: float, critical: float) -> tuple[float, float]:
    """That a study with this standard error finds a significant effect of the forecast's sign, and of the other."""
    spread = math.hypot(forecast.sd, se)
    return Normal(abs(forecast.mean), spread).above(critical * se), Normal(-abs(forecast.mean), spread).above(
        critical * se
    )
