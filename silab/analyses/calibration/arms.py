"""How the errors of a study's many arms go together, and how well the chances of being among the best have held."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from silab.analyses.calibration.record import doubt_in_points, effects_of, values_of
from silab.evidence.bank import BankForecasts, StudyBank
from silab.stats.forecasts.doubt import Calibration
from silab.stats.forecasts.ranking import ArmErrors, fit_arms, how_many_best, possible_levels, ranked

FEWEST_ARMS_FITTED = 4


class ArmJudgement(NamedTuple):
    chance: float  # that people's own means put it among the best
    even_chance: float
    was_among_best: bool
    weight: float


def fitted_arms(bank: StudyBank, calibrated: BankForecasts, calibration: Calibration) -> ArmErrors:
    many = bank.only(lambda study: len(study.cells) >= FEWEST_ARMS_FITTED)
    pairs, _ = effects_of(many, values_of(many, calibrated.stated), calibrated.doubts)
    return fit_arms(pairs, calibration.effects.sd(pairs.doubt))


def judged_arms(
    bank: StudyBank, calibrated: BankForecasts, calibration: Calibration, errors: ArmErrors
) -> Iterator[ArmJudgement]:
    """At both ends, since either can be the best. Each study has a weight of 1."""
    values, draw = values_of(bank, calibrated.stated), np.random.default_rng(0)
    for study in bank.studies:
        for measure, cells in study.outcomes:
            forecast = np.array([values[study.id, measure.name, name] for name in cells])
            observed = np.array([people.mean for people in cells.values()])
            noise_sd = np.sqrt([people.variance / people.n for people in cells.values()])
            pair_sd = float(calibration.effects.sd(doubt_in_points(study, measure, calibrated.doubts).differences))
            possible = draw.normal(possible_levels(forecast, pair_sd, errors, draw), noise_sd)
            best, weight = how_many_best(len(cells)), 1 / (2 * len(cells) * len(study.outcomes))
            for sign in (1, -1):
                winners = np.argsort(-sign * observed)[:best]
                for arm, chance in enumerate(ranked(sign * possible).among_best):
                    yield ArmJudgement(float(chance), best / len(cells), arm in winners, weight)
