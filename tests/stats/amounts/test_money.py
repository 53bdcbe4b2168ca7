import numpy as np
import pytest

from silab.stats.amounts.money import choice_fit, fieller, linear_fit


def test_fiellers_ends_are_where_the_test_just_rejects():
    covariance = np.array([[0.04, 0.01], [0.01, 0.09]])
    for end in fieller(1.0, 2.0, covariance, 2).interval:
        assert abs(1 - 2 * end) == pytest.approx(2 * np.sqrt([1, -end] @ covariance @ [1, -end]))
    assert fieller(1.0, 0.5, covariance, 2) is None


@pytest.mark.parametrize("is_choice", [True, False])
def test_intervals_cover_a_planted_value(is_choice):
    draw, tasks, covered = np.random.default_rng(0), np.arange(600) // 2, []
    for _ in range(300):
        terms = np.column_stack([draw.integers(2, size=600), draw.choice([1e6, 2e6, 3e6], 600)])
        utilities = terms @ [0.5, -1e-6] + draw.gumbel(size=600)
        chosen = utilities == utilities.reshape(-1, 2).max(axis=1)[tasks]
        fit = (
            choice_fit(terms, chosen * 1.0, tasks, tasks // 5, 2)
            if is_choice
            else linear_fit(terms, utilities, tasks // 5)
        )
        low, high = fit.in_money(0, price=1).interval
        covered.append(low <= 500_000 <= high)
    assert 0.93 <= np.mean(covered) <= 0.98


def test_a_level_that_nobody_saw_has_no_value():
    draw = np.random.default_rng(0)
    terms = np.column_stack([np.zeros(200), draw.integers(2, size=200), draw.integers(3, size=200)])
    fit = linear_fit(terms, terms @ [0, 2, -1] + draw.normal(0, 0.1, 200), np.arange(200) // 4)
    assert (fit.in_money(0, price=2), fit.in_money(1, price=2).estimate) == (None, pytest.approx(2, abs=0.1))
