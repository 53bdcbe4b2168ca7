import numpy as np
import pytest

from silab.analyses.calibration.record import ForecastAndObserved, compared
from silab.stats.forecasts.ranking import ArmErrors, fit_arms, how_many_best, possible_levels, ranked

ERRORS = ArmErrors(own=0.8, stretch=0.3)


def true_levels(draw, forecasts, pair_sd):
    own = draw.normal(0, ERRORS.own * pair_sd / np.sqrt(2), len(forecasts))
    return draw.normal(1, ERRORS.stretch) * forecasts + own


def test_the_fit_finds_the_errors_that_were_planted():
    draw, rows = np.random.default_rng(0), []
    for study in range(1500):
        forecasts = draw.normal(0, 8, 4)
        observed = draw.normal(true_levels(draw, forecasts, 3), 1)
        rows += [
            (study, 1, ForecastAndObserved(forecasts[arm] - forecasts[0], observed[arm] - observed[0], 2, 3))
            for arm in (1, 2, 3)
        ]
    pairs = compared(rows)
    assert dict(fit_arms(pairs, pairs.doubt)) == pytest.approx(dict(ERRORS), abs=0.04)


def test_chances_come_true_as_often_as_they_say():
    draw, chances, came_true, held = np.random.default_rng(1), [], [], []
    for _ in range(20):
        forecasts = draw.normal(0, draw.uniform(0.5, 4), 16)
        ranking = ranked(possible_levels(forecasts, 3, ERRORS, draw))
        for _ in range(100):
            order = np.argsort(-true_levels(draw, forecasts, 3))
            chances += list(ranking.among_best)
            came_true += [arm in order[: how_many_best(16)] for arm in range(16)]
            held.append(order[0] in ranking.short_list)
    bins = np.digitize(chances, (0.1, 0.3, 0.6))
    for place in range(4):
        assert np.mean(np.array(came_true)[bins == place]) == pytest.approx(
            np.mean(np.array(chances)[bins == place]), abs=0.05
        )
    assert np.mean(held) >= 0.8


def test_arms_that_are_forecast_alike_have_even_chances():
    ranking = ranked(possible_levels(np.zeros(8), 3, ERRORS, np.random.default_rng(2)))
    assert ranking.among_best == pytest.approx(0.25, abs=0.015)
    assert len(ranking.short_list) == 7
