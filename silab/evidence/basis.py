"""What a forecast's intervals rest on. A run shares its copy, so of a user's bank it holds only counts."""

from typing import Literal

from silab.base.files import Record
from silab.stats.forecasts.doubt import Calibration
from silab.stats.forecasts.ranking import ArmErrors

BASIS, BASIS_FILE = "intervals", "basis.json"  # in a run's content


class Shipped(Record):
    """The calibration that comes with silab."""

    prompt: str  # the version of the prompt whose replies it was fitted to
    credit: str
    studies: int
    coverage: float  # of effects, with each family of studies left out of the fit
    calibration: Calibration
    arms: ArmErrors = ArmErrors()


class Basis(Record):
    format: Literal[2] = 2
    shipped: Shipped
    calibration: Calibration  # the shipped one, as a bank of the user's has moved it
    bank_studies: int = 0  # that moved it
    left_out: int = 0  # studies of that bank that are this very design
    not_run: bool = False  # a bank was named, and the model has not been run on it
    stale: bool = False  # the bank has changed since the model was run on it
