import numpy as np
import pandas
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.power import TTestPower

from silab.stats.cells import Measured
from silab.stats.power import people_a_cell, variance_a_person
from silab.stats.repeated import least_squares
from silab.stats.repeated.amce import Profiles, allowed, amces, marginal_means, unseen_pairs, variance_a_profile
from silab.stats.repeated.own_contrasts import paired_contrast

SIZES, RULES = [3, 2, 3], [{0: [0], 2: [2]}]


def study(seed, people, rules=RULES, each=6):
    """Level 2 of the last attribute adds 1, and 1 more with level 1 of the first. People differ in the second's."""
    draw = np.random.default_rng(seed)
    levels = draw.integers(SIZES, size=(3 * people * each, 3))
    levels, who = levels[allowed(levels, rules)][: people * each], np.repeat(np.arange(people), each)
    values = (levels[:, 2] == 2) * (1 + (levels[:, 0] == 1)) + draw.normal(size=people)[who] * levels[:, 1]
    return Profiles(levels, SIZES, values + draw.normal(size=len(who)), who, people)


def fitted(formula, profiles):
    rows = pandas.DataFrame(profiles.levels, columns=list("abc")).astype(str).assign(y=profiles.values)
    return smf.ols(formula, rows).fit(cov_type="cluster", cov_kwds={"groups": profiles.clusters}, use_t=True)


def figures(found):
    found = least_squares.tested(found)
    return found["estimate"], found["se"]


def test_amces_and_marginal_means_equal_statsmodels():
    profiles = study(0, 40, rules=[], each=30)
    whole, means, found = fitted("y ~ a + b + c", profiles), fitted("y ~ 0 + c", profiles), amces(profiles, [])

    assert figures(found[2, 2]) == pytest.approx((whole.params["c[T.2]"], whole.bse["c[T.2]"]))
    assert least_squares.tested(found[1, 1])["interval"] == pytest.approx(list(whole.conf_int().loc["b[T.1]"]))
    assert figures(marginal_means(profiles)[2, 1]) == pytest.approx((means.params["c[1]"], means.bse["c[1]"]))


def test_a_restricted_amce_averages_over_the_combinations_that_both_levels_can_have():
    profiles = study(1, 100)
    whole = fitted("y ~ 0 + C(a + c) + b", profiles)
    weights = {"12": 0.5, "22": 0.5, "10": -0.5, "20": -0.5}
    expected = whole.t_test(np.array([weights.get(name[-3:-1], 0) for name in whole.params.index]))

    assert figures(amces(profiles, RULES)[2, 2]) == pytest.approx((expected.effect[0], expected.sd[0, 0]))


def test_with_thin_combinations_it_comes_from_the_profiles_that_could_have_had_either_level():
    profiles = study(2, 24)
    either = fitted("y ~ a + b + c", profiles.where((profiles.levels[:, 0] > 0) & (profiles.levels[:, 2] != 1)))

    assert figures(amces(profiles, RULES)[2, 2]) == pytest.approx((either.params["c[T.2]"], either.bse["c[T.2]"]))


def test_with_too_few_of_those_to_adjust_for_the_other_attributes_it_is_their_plain_difference():
    profiles = study(2, 10)
    either = fitted("y ~ c", profiles.where((profiles.levels[:, 0] > 0) & (profiles.levels[:, 2] != 1)))

    assert amces(profiles, RULES)[2, 2].value == pytest.approx(either.params["c[T.2]"])


def test_intervals_cover_under_a_restriction_and_with_people_who_differ():
    # Level 1 of the first attribute can be set against level 0 only where it adds nothing.
    truths = {(0, 1): 0, (0, 2): 0, (1, 1): 0, (2, 1): 0, (2, 2): 1.5}
    found = [amces(study(seed, 50), RULES) for seed in range(300)]
    ends = np.array([[least_squares.tested(one[key])["interval"] for key in truths] for one in found])
    covered = (ends[..., 0] <= [*truths.values()]) & (ends[..., 1] >= [*truths.values()])

    assert covered.mean() >= 0.93
    assert 1 - covered[:, :4].mean() <= 0.06


def test_what_the_rows_cannot_tell_has_no_estimate_and_few_people_give_no_interval():
    apart = [{0: [0], 1: [1]}, {0: [1], 1: [0]}]
    found = amces(study(3, 60, apart), apart)

    assert found[0, 1] is None
    assert found[0, 2] is not None
    assert least_squares.tested(amces(study(3, 9), RULES)[1, 1])["interval"] is None


def test_a_restriction_that_nobody_declared_is_found():
    profiles = study(4, 100)

    assert list(unseen_pairs(profiles, [])) == RULES
    assert not [*unseen_pairs(profiles, RULES), *unseen_pairs(study(4, 5, []), [])]


def test_an_amce_has_the_variance_of_a_difference_between_its_comparable_profiles():
    levels = np.array([[a, 0, c] for a in range(3) for c in range(3) if (a, c) != (0, 2)])

    assert variance_a_profile(levels, RULES, 2, 2) == 8 / 2 + 8 / 2
    assert variance_a_profile(levels, RULES, 2, 1) == pytest.approx(8 / 3 + 8 / 3)


@pytest.mark.parametrize("correlation", [0.2, 0.8])
def test_people_for_a_paired_contrast_equal_statsmodels(correlation):
    expected = TTestPower().solve_power(0.3 / (2 - 2 * correlation) ** 0.5, alpha=0.05, power=0.8)

    assert people_a_cell(0.3, variance_a_person(2, 0, correlation), 1, alpha=0.05, power=0.8, widened=False) == np.ceil(
        expected
    )


@pytest.mark.parametrize(("chances", "least"), [((0.3, 0.3), 0.94), ((0.08, 0.01), 0.93), ((0.01, 0), 0.93)])
def test_a_paired_interval_covers_even_where_few_answers_change(chances, least):
    up, down = chances
    changes = np.random.default_rng(0).choice([1.0, -1, 0], (600, 40), p=[up, down, 1 - up - down])
    ends = np.array([paired_contrast([Measured(one, np.ones(40), np.arange(40))], 1)["interval"] for one in changes])

    assert ((ends[:, 0] <= up - down) & (up - down <= ends[:, 1])).mean() >= least
