"""Each family's forecasts, calibrated by the other families alone."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from silab.analyses.calibration.record import record_of
from silab.analyses.stated import drawn_together
from silab.evidence.bank import Bank, Forecasts, Stated
from silab.stats import calibration as by_size
from silab.stats.calibration import Z_90, Compared
from silab.stats.doubt import Calibration, TrackRecord
from silab.stats.paired import Floats


class Predicted(NamedTuple):
    """What would have been said of each figure in a `Compared`."""

    estimate: Floats
    sd: Floats

    def reach(self, compared: Compared) -> Floats:
        """Half of the 90% interval for people's figure, which has their noise too."""
        return Z_90 * np.sqrt(self.sd**2 + compared.noise)

    def covers(self, compared: Compared) -> Floats:
        return (abs(compared.observed - self.estimate) <= self.reach(compared)).astype(float)


class Predictions(NamedTuple):
    effects: Predicted
    means: Predicted
    shares: Predicted


def by_doubt(bank: Bank, forecasts: Forecasts, calibrate: Callable[[TrackRecord], Calibration]) -> Predictions:
    """`calibrate` is given the record of all other families."""
    record = record_of(bank, forecasts)
    fits = {family: calibrate(record.without([family])) for family in record.families}
    stated: Stated = {}
    for family, study in zip(bank.families, bank.studies, strict=True):
        slope = fits[family].slope if family in fits else 1
        questions = {ask.question.id: ask.question for ask in study.design.asks}
        own = forecasts.stated.get(study.id, {})
        stated[study.id] = {name: drawn_together(questions[name], cells, slope) for name, cells in own.items()}
    calibrated = record_of(bank, Forecasts(stated, forecasts.doubts))
    predictions = []
    for sort, compared in calibrated._asdict().items():
        sd = np.zeros(len(compared.study))
        for family, fit in fits.items():
            own_rows = compared.study == family
            sd[own_rows] = getattr(fit, sort).sd(compared.doubt[own_rows])
        predictions.append(Predicted(compared.forecast, sd))
    return Predictions(*predictions)


def effects_by_size(effects: Compared) -> Predicted:
    """For forecasts that state no doubt, as those in a file: the error follows from a forecast's size."""
    return Predicted(*by_size.held_out(effects))


def levels_alike(levels: Compared) -> Predicted:
    """For forecasts that state no doubt: all levels have one error."""
    sds = {family: by_size.fit_levels(levels.where(levels.study != family)) for family in np.unique(levels.study)}
    return Predicted(levels.forecast, np.array([sds[family] for family in levels.study]))
