import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.correct_coverage import DESIGNS, MODELS, coverage
from silab.stats.estimates import mean_of
from silab.stats.ppi import ConditionSamples, correct

# ppi-python 0.2.3 on `waves`: ppi_mean_pointestimate, and ppi_mean_ci with alpha=0.05. They are recorded because that
# package installs a top-level `tests`, which hides this folder.
PPI_PYTHON = [
    (50, 0.8, False, -0.0008316631, -0.08648, 0.08481),
    (50, 0.8, True, 0.3604452131, 0.25145, 0.46944),
    (50, 0.4, False, 0.0160028039, -0.1351, 0.1671),
    (50, 0.4, True, 0.3656041481, 0.24511, 0.48609),
    (50, 0.0, False, 0.0878976864, -0.09703, 0.27283),
    (50, 0.0, True, 0.3965995294, 0.26135, 0.53185),
    (1000, 0.8, False, -0.0075613149, -0.02765, 0.01253),
    (1000, 0.8, True, 0.3919627849, 0.37119, 0.41274),
    (1000, 0.4, False, -0.0158955715, -0.05238, 0.02059),
    (1000, 0.4, True, 0.3935696581, 0.36454, 0.4226),
    (1000, 0.0, False, -0.0077481541, -0.05096, 0.03546),
    (1000, 0.0, True, 0.3986041294, 0.36826, 0.42895),
]


def named(values, start=0):
    return {str(place): float(value) for place, value in enumerate(values, start)}


def waves(people, skill, binary=False):
    places = np.arange(6 * people)
    human = np.sin(places**2 * 0.7)
    simulated = skill * human + (1 - skill) * np.cos(places**2 * 1.3) + 0.3
    if binary:
        human, simulated = human > 0.3, simulated > 0.3
    return ConditionSamples(named(human[:people]), named(simulated))


@pytest.mark.parametrize(("people", "skill", "binary", "estimate", "low", "high"), PPI_PYTHON)
def test_agrees_with_ppi_python(people, skill, binary, estimate, low, high):
    corrected = correct([waves(people, skill, binary)]).corrected

    assert corrected.estimate == pytest.approx(estimate, abs=1e-9)
    assert corrected.interval == pytest.approx([low, high], abs=(0.015 if people > 100 else 0.12) * (high - low))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_cover_the_truth_with_twenty_people(design, model):
    most = 0.985 if design == "share" else 0.97  # an exact interval covers more than it must
    assert 0.93 <= coverage(design, model, 20, 1000) <= most


def test_a_good_model_is_worth_many_people_and_a_constant_one_none():
    good = waves(50, 0.8)
    constant = correct([ConditionSamples(good.human, dict.fromkeys(good.simulated, 0.1))])

    assert correct([good]).worth > 100
    assert (constant.worth, constant.weights) == (0, [0])
    assert constant.corrected.interval == pytest.approx(constant.human_only.interval)


def test_the_same_people_in_both_conditions_are_paired():
    rng = np.random.default_rng(1)
    before = rng.normal(0, 10, 100)
    after = before + rng.normal(1, 0.5, 100)
    result = correct([ConditionSamples(named(one[:30]), named(rng.normal(size=100))) for one in (after, before)])

    assert (result.paired, result.people) == (True, 30)
    assert result.human_only.interval == pytest.approx(stats.ttest_rel(after[:30], before[:30]).confidence_interval())
    assert result.corrected.interval[1] - result.corrected.interval[0] < 0.5


def test_separate_samples_get_welchs_interval():
    first, second = [1, 4, 2, 8, 5], [10, 30, 2, 7, 19, 40, 3]
    difference, welch = (
        mean_of(named(first)) - mean_of(named(second, 100)),
        stats.ttest_ind(first, second, equal_var=False),
    )

    assert [*difference.interval(), difference.p()] == pytest.approx([*welch.confidence_interval(), welch.pvalue])


def test_people_who_all_agree_prove_no_certainty():
    simulated = named([1] * 40)

    assert correct([ConditionSamples(named([1] * 20), simulated)]).corrected.interval == pytest.approx(
        [0.025 ** (1 / 20), 1]
    )
    assert correct([ConditionSamples(named([5] * 20), simulated)]).corrected.interval is None
    assert correct([ConditionSamples(named([0] * 20), named(range(40)))]).corrected.interval is None


@given(st.lists(st.tuples(st.integers(2, 9), st.integers(0, 9)), min_size=7, max_size=30), st.integers(-(10**6), 10**6))
def test_a_models_constant_bias_changes_nothing(pairs, bias):
    human = named(value for value, _ in pairs[:5])
    plain, biased = (correct([ConditionSamples(human, named(value + add for _, value in pairs))]) for add in (0, bias))

    assert biased.corrected.estimate == pytest.approx(plain.corrected.estimate)
    assert biased.worth == pytest.approx(plain.worth, abs=1e-3)
