"""Each family's forecasts, calibrated by the other families alone."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from silab.analyses.calibration.record import record_of
from silab.analyses.stated import drawn_together
from silab.evidence.bank import BankForecasts, Stated, StudyBank
from silab.stats.forecasts import calibration as by_size
from silab.stats.forecasts.calibration import Z_90, Compared
from silab.stats.forecasts.doubt import Calibration, TrackRecord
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


def with_slopes(bank: StudyBank, forecasts: BankForecasts, slopes: Mapping[str, float]) -> BankForecasts:
    """`slopes` are by study."""
    stated: Stated = {}
    for (study, name), question in bank.questions.items():
        if cells := forecasts.stated.get(study, {}).get(name):
            doubt = forecasts.doubts[study][name].differences
            stated.setdefault(study, {})[name] = drawn_together(question, cells, slopes.get(study, 1), doubt)
    return BankForecasts(stated, forecasts.doubts)


def by_doubt(bank: StudyBank, forecasts: BankForecasts, calibrate: Callable[[TrackRecord], Calibration]) -> Predictions:
    """`calibrate` is given the record of all other families."""
    record = record_of(bank, forecasts)
    fits = {family: calibrate(record.without([family])) for family in record.families}
    slopes = {
        study.id: fits[family].slope
        for family, study in zip(bank.families, bank.studies, strict=True)
        if family in fits
    }
    calibrated = record_of(bank, with_slopes(bank, forecasts, slopes))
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
