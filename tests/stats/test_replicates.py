import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from silab.stats.replicates import describe, differences, pooled

SAMPLES = st.lists(st.integers(-1000, 1000), min_size=2, max_size=60, unique=True)


@given(SAMPLES)
def test_intervals_agree_with_scipy_but_on_the_side_of_a_long_tail(values):
    found = describe(values, paired=True)
    interval = stats.t.interval(0.95, len(values) - 1, stats.tmean(values), stats.sem(values))
    low, high = found["ci95_low"], found["ci95_high"]
    skew = stats.skew(values) if len(values) >= 8 else 0
    assert low == pytest.approx(interval[0]) or (skew < -0.75 and low < interval[0])
    assert high == pytest.approx(interval[1]) or (skew > 0.75 and high > interval[1])


def test_a_positive_metric_reaches_as_high_as_the_interval_of_its_log():
    found = describe([4, 5, 9])
    low, _ = stats.t.interval(0.95, 2, 6, stats.sem([4, 5, 9]))

    assert (found["ci95_low"], found["ci95_high"]) == pytest.approx((low, 6 * math.exp((6 - low) / 6)))
    assert describe([1, 9])["ci95_high"] < 101


def test_seeds_that_all_agree_give_no_interval():
    assert describe([0.3, 0.1 + 0.2, 0.3])["ci95_low"] is None


def test_a_paired_interval_agrees_with_scipy_and_leaves_out_unpaired_seeds():
    found = pooled(differences({"a": {1: 3, 2: 9, 3: 4, 4: 99}, "b": {1: 0}}, {"a": {3: 1, 1: 2, 2: 4}}), paired=True)
    interval = stats.ttest_rel([3, 9, 4], [2, 4, 1]).confidence_interval()
    assert (found["n"], found["ci95_low"], found["ci95_high"]) == pytest.approx((3, *interval))


def test_a_missing_run_does_not_shift_the_pooled_mean_toward_one_scenario():
    found = pooled({"low": {1: 0, 2: 0}, "high": {1: 100}})
    assert found == {"n": 1, "mean": 50, "stdev": None, "ci95_low": None, "ci95_high": None}
    assert pooled({"low": {1: 0}, "high": {}})["mean"] is None
