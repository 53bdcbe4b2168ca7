"""How far a forecast's figures may be from people's. All are in points of 100, and levels' errors are angles."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from silab.stats.forecasts.doubt import LEAST_DOUBT, Calibration, doubt_as_angle, typical_share
from silab.stats.forecasts.updating import Normal


class Unsure(NamedTuple):
    """A question's doubts."""

    differences: float
    levels: float
    grain: float = 1  # under 1 for amounts that fill a corner of their range, where a point is a large step


class Errors(Protocol):
    @property
    def slope(self) -> float | None:
        """By which cells are drawn together. None leaves them as they were stated."""

    def effect(self, of_cells: float, differences: int, doubt: Unsure) -> Normal | None:
        """The true effect, given that of the cells. An interaction is made of several `differences`."""

    def mean_sd(self, mean: float, doubt: Unsure) -> float | None: ...

    def share_sd(self, shares: Collection[float], doubt: Unsure) -> float | None: ...


@dataclass(frozen=True)
class ByDoubt:
    calibration: Calibration

    @property
    def slope(self) -> float:
        return self.calibration.slope

    def effect(self, of_cells: float, differences: int, doubt: Unsure) -> Normal:
        in_grains = max(LEAST_DOUBT, doubt.differences / doubt.grain)
        return Normal(of_cells, math.sqrt(differences) * doubt.grain * float(self.calibration.effects.sd(in_grains)))

    def mean_sd(self, mean: float, doubt: Unsure) -> float:
        stated = max(LEAST_DOUBT * doubt.grain, doubt.levels)
        return float(self.calibration.means.sd(doubt_as_angle(stated, mean)))

    def share_sd(self, shares: Collection[float], doubt: Unsure) -> float:
        stated = max(LEAST_DOUBT, doubt.levels)
        return float(self.calibration.shares.sd(doubt_as_angle(stated, typical_share(shares))))
