import pytest

from silab.analyses.forecast.sizing import size_lines, study_size


def effect(people, measure="a", factor="arm", kind="main effect"):
    interval = [1, 2] if people else [-1, 1]
    named = {"id": measure, "kind": kind, "levels": {factor: ["x", "y"]}}
    return named | {"interval": interval, "people_needed": people, "planning": {}}


@pytest.mark.parametrize(
    ("needs", "people", "said"),
    [
        ([80], 80, "the called effect on a"),
        ([140, 1225, 685], 1225, "each of the 3 called effects"),
        ([10, 10, 53, 100], 100, "each of the 4 called effects"),
        ([70, 150, 600, 900, 2800, 16000], 2800, "each of 5 of the 6 called effects"),
    ],
)
def test_a_barely_called_effect_does_not_set_the_size(needs, people, said):
    size = study_size({"effects": list(map(effect, needs))})
    (line,) = size_lines(size)
    assert (size.people, said in line) == (people, True)


def test_the_size_is_for_the_declared_outcomes_or_else_the_first_measure():
    effects = [effect(100), effect(900, "b"), effect(5000, "c")]
    assert study_size({"effects": effects}).people == 100
    assert study_size({"effects": effects, "outcomes": ["a", "b"]}).people == 900
    assert study_size({"effects": [effect(None), effect(12, "check")], "outcomes": ["a"]}) is None


def test_a_factor_that_the_size_is_not_for_is_named():
    size = study_size({"effects": [effect(None, factor="message"), effect(78, factor="fee")]})
    assert "may be too few for the effects of message." in list(size_lines(size))[1]


def test_a_declared_pair_sets_the_size_however_weak_or_is_named():
    usual = [effect(100), effect(120)]
    assert study_size({"effects": [*usual, effect(9000)]}).people == 120
    assert study_size({"effects": [*usual, effect(9000) | {"is_declared": True}]}).people == 9000
    assert study_size({"effects": [*usual, effect(None) | {"is_declared": True}]}).uncalled == ["x against y"]


def test_what_is_not_registered_sets_no_size():
    untested = {"is_tested": False}
    assert study_size({"effects": [effect(100), effect(300) | untested]}).people == 100
    assert study_size({"effects": [effect(None), effect(12, "recall") | untested]}) is None


def test_a_first_measure_that_the_size_is_not_for_is_named():
    size = study_size({"effects": [effect(None, "support"), effect(900, "ban"), effect(12, "recall")]})
    assert (size.people, size.measures, size.uncalled) == (12, ["recall"], ["support"])
    assert "may be too few for the effects on support." in list(size_lines(size))[1]


@pytest.mark.parametrize("others", [[], [effect(12, "recall")]])
def test_demand_gives_a_size_with_no_called_effect(others):
    planning = {"share_asked": 1, "reached": None}
    bought = effect(None, "buy", "price", "trend") | {"method": "cells", "planning": planning}
    amounts = {"demand": [{"id": "buy", "factor": "price"}]}
    size = study_size({"effects": [bought, *others], "amounts": amounts, "factors": {"price": ["1", "2", "3"]}})
    said = " ".join(size_lines(size))
    assert (size.people, "know demand at each price" in said, "80% chance" in said) == (288, True, bool(others))
