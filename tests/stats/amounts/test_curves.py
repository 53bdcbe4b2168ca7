from itertools import combinations

import numpy as np
import pytest

from silab.stats.amounts.curves import chances_of_best, demand_errors, drift, shortest_run
from silab.stats.amounts.marginals import possible_part
from silab.stats.forecasts.calibration import angle


@pytest.mark.parametrize("count", [2, 3, 9])
def test_drift_keeps_the_stated_doubt_on_average_over_pairs(count):
    pairs = [first - second for first, second in combinations(np.eye(count), 2)]
    assert np.mean([pair @ drift(count) @ pair for pair in pairs]) == pytest.approx(1)


def test_the_run_of_best_prices_holds_the_best_of_curves_that_err_as_supposed():
    prices, shares = np.array([5, 8, 10, 13, 15, 20]), np.array([0.7, 0.55, 0.4, 0.2, 0.1, 0.03])
    covariance = demand_errors(6, level_sd=6, difference_sd=4)
    run = shortest_run(chances_of_best(prices, shares, covariance), around=1, level=0.9)
    errors = np.random.default_rng(1).multivariate_normal(np.zeros(6), covariance, 2000)
    bests = (prices * np.sin((angle(100 * shares) + errors) / 100) ** 2).argmax(axis=1)
    assert (len(run) <= 3, np.isin(bests, run).mean() >= 0.89) == (True, True)


def test_marginal_means_that_no_people_could_give_are_drawn_in():
    def parts(*deviations):
        named = {str(place): np.array([-own, own]) for place, own in enumerate(deviations)}
        return list(possible_part(named, dict.fromkeys(named, np.full(2, 0.5)), 0.5, 2, forced=True).values())

    assert parts(0.1, 0.2) == [1, 1]
    assert parts(0.5, 0) == [0.5, 1]  # a level that always wins is chosen 75% of the time
    assert parts(0.25, 0.125) == [1, 1]  # a strict order
    assert parts(0.25, 0.25) == pytest.approx([(2 / 3) ** 0.5] * 2)
