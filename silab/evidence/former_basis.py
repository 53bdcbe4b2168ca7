"""What the intervals of a forecast of format 1 rest on. Its forecaster stated no doubt."""

from typing import Any, Literal

from pydantic import ConfigDict

from silab.base.files import Record
from silab.stats.forecasts.calibration import EffectError

FORMER_BASIS, FORMER_BASIS_FILE = "calibration", "basis.json"  # in a run's content


class FormerBasis(Record):
    model_config = ConfigDict(extra="ignore")  # its other keys served only warnings and a plot

    # Where the effects' error comes from. A model that is `unskilled` or `unchecked` got no interval.
    source: Literal["own", "borrowed", "unskilled", "unchecked"]
    bank: str | None = None
    studies: int = 0
    effects: EffectError | None = None
    mean_sd: float | None = None
    share_sd: float | None = None
    wider_abroad: float | None = None  # what those two are multiplied by
    coverage: float | None = None
    nearest: tuple[dict[str, Any], ...] = ()  # the bank's studies whose texts were most like the design's
