from pathlib import Path

import pytest

from silab.base.errors import InputError
from silab.designs.flows.walker import Subject, Walker
from silab.designs.questionnaires import DesignFlags, read_design
from tests.qsf import Walked

HERE = Path(__file__).parent
WAY = {"id": "way", "text": "How?", "options": ["Car", "Bus"]}
AGE = {"id": "age", "text": "Age?", "number": {"min": 0, "max": 99}}
SCALE = ["Low", "Middle", "High"]


def test_a_commuters_path_follows_the_answers():
    flow = read_design(HERE / "commute.yaml").questionnaire
    left = Walked(flow, works="No")
    assert (left.names, left.walker.ending.screened, left.walker.ending.reason) == (["works"], True, 'works == "No"')
    drivers = [Walked(flow, at, works="Yes", way="Car") for at in range(6)]
    assert {tuple(one.names) for one in drivers} == {
        ("works", "way", "miles", "why", *middle, "priorities", "budget")
        for middle in (["late", "matters"], ["matters", "late"])
    }
    assert drivers[0].texts[3] == "You answered: Car. Why that way?"
    assert {(one.options("way")[-1], one.options("late")[0]) for one in drivers} == {("Some other way", "Never")}
    assert {one.options("way")[0] for one in drivers} == {"Car", "Bus", "Bicycle"}
    assert "miles" not in Walked(flow, works="Yes", way="Bus").names


def test_factors_fill_a_text_and_a_subjects_scales_run_one_way():
    loaded = read_design(HERE / "scandal.yaml")
    seen = [Walked(loaded.questionnaire, at) for at in range(8)]
    assert len(loaded.design().cells) == len({one.texts[0] for one in seen}) == 4
    assert seen[0].pages[1] == ["honest", "dependable", "liar", "corrupt"]
    directions = {frozenset(one.options(name)[0] for name in one.pages[1]) for one in seen}
    assert directions == {frozenset({"Strongly agree"}), frozenset({"Strongly disagree"})}


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ('way != "Car" and age >= 18', True),
        ('way in ["Car"] or not age == 30', False),
        ('"Bus" in way', True),
        ("age < -1", False),
    ],
)
def test_conditions(condition, holds):
    flow = read_design({"flow": [WAY, AGE, {"if": condition, "then": {"text": "yes"}, "else": {"text": "no"}}]})
    assert Walked(flow.questionnaire, way="Bus", age=30.0).texts[-1] == ("yes" if holds else "no")


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({**AGE, "show_if": 'way == "Train"'}, "step 2: Unknown option of way 'Train'"),
        ({**AGE, "show_if": "later > 1"}, "Unknown factor or earlier question 'later'"),
        ({**AGE, "show_if": "way > 1"}, "only a scale or a number"),
        ({**AGE, "show_if": "open('x')"}, "cannot read the condition"),
        ({**AGE, "shwo_if": "x"}, "shwo_if"),
        ({**AGE, "max": 2}, "how many of `several`"),
        (WAY, "'way' names more than one question"),
    ],
)
def test_a_mistake_is_named_with_its_step(step, message):
    with pytest.raises(InputError, match=message):
        read_design({"flow": [WAY, step]})


def orders(*questions, **flags):
    flow = read_design({"questions": list(questions)}, DesignFlags(**flags)).design().pages
    pages = (next(Walker(flow, Subject(0, turn, {}, turn)).pages()) for turn in range(24))
    return {tuple(tuple(shown.boxes[0].options) for shown in page) for page in pages}


def test_a_plain_list_has_one_direction_and_its_catch_alls_last():
    scales = [{"id": name, "text": "?", "scale": SCALE} for name in "abcd"]
    assert orders(*scales) == {(tuple(SCALE),) * 4, (tuple(SCALE[::-1]),) * 4}
    assert orders(*scales, order="written") == {(tuple(SCALE),) * 4}
    last = ("Something else", "None of the above")
    drinks = orders({"id": "a", "text": "?", "options": ["Tea", "Milk", *last]})
    assert drinks == {(("Tea", "Milk", *last),), (("Milk", "Tea", *last),)}


@pytest.mark.parametrize("key", ["questions", "flow"])
def test_a_setting_is_no_part_of_what_subjects_get(key):
    plain, placed = read_design({key: [WAY]}), read_design({key: [WAY], "setting": "In a laboratory."})
    assert (placed.setting, placed.origin, placed.content()) == ("In a laboratory.", plain.origin, plain.content())
    with pytest.raises(InputError, match="`setting` is a text"):
        read_design({key: [WAY], "setting": ["lab"]})
