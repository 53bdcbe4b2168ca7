"""What `silab check` finds with no model."""

import json
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from silab.designs.duration import minutes
from silab.designs.option_flaws import option_findings
from silab.designs.questionnaires import read_design
from silab.designs.questionnaires.ordering.bands import band_faults
from tests.conftest import ROOT


def kinds(labels, form="options"):
    design = read_design({"questions": [{"id": "q", "text": "?", form: labels.split(" | ")}]}).design()
    return [finding["kind"] for finding in option_findings(design)]


@pytest.mark.parametrize(
    ("labels", "found"),
    [
        ("Under 18 | 19-25 | 26 or older", ["gap"]),
        ("18-44 | 45-64 | Over 65", ["gap"]),
        ("18 to 44 | 45 to 65 | 65 or older", ["overlap"]),
        ("65+ | 45-65 | 18-44", ["overlap"]),
        ("Up to $10,000 | $10,000-$19,999 | $25,000 or more", ["overlap", "gap"]),
        ("0 | 2-3 times | 4-5 times", ["gap"]),
        ("$0-$9.99 | $10.50-$20", ["gap"]),
        ("bis zu 1.000 Euro | 1.000 bis 2.000 Euro", ["overlap"]),
        ("Don't know | Yes | Dont know.", ["repeat"]),
        ("Disagree | Neutral | Agree | Strongly agree", ["lopsided"]),
        ("1 = Very unlikely | 2 = Unlikely | 3 = Somewhat unlikely | 4 = Likely", ["lopsided"]),
        ("Muy insatisfecho | Insatisfecho | Algo satisfecho | Satisfecho | Muy satisfecho", ["lopsided"]),
    ],
)
def test_a_flaw_is_found(labels, found):
    assert kinds(labels) == found


@pytest.mark.parametrize(
    "labels",
    [
        "Under 18 | 18-24 | 25-64 | Over 64 | Prefer not to say",
        "Less than $10,000 | $10,000 to under $20,000 | $20,000 or more",
        "Less than 3 hours | 3 or more but less than 6 hours | 6 hours or more",
        "0 | Less than 5 | 5-9",
        "10-19k | 20-29k | 30k+",
        "$0-$9.99 | $10-$19.99",
        "1-30 minutes | 31-60 minutes | 1 - 3 hours | More than 3 hours",
        "30 minutes to 1 hour | 1 hour to 2 days",
        "3-4 times a week | 1-2 times a week | 1-3 times a month",
        "$500,000-$999,999 | $1 million-$2 million",
        "1 = 2 days | 2 = 5 days | 3 = 10 days",
        "9am-11am | 11am-12pm",
        "-10 to -6 | -5 to -1 | 0 to 4",
        "$1 | $5 | $20",
        "18\u5c81\u4ee5\u4e0b | 18-25\u5c81 | 26-60\u5c81 | 60\u5c81\u4ee5\u4e0a",
        "A+ | A | A-",
        "Poor | Fair | Good | Very good | Excellent",
        "Not at all satisfied | Slightly satisfied | Satisfied | Very satisfied",
        "Unimportant | Slightly important | Moderately important | Important | Very important",
        "Strongly oppose | Oppose | Neither support nor oppose | Support | Strongly support",
    ],
)
def test_sound_options_get_nothing(labels):
    assert kinds(labels) == []


def test_ranges_may_overlap_where_several_are_chosen():
    assert kinds("0-5 | 5-10", "several") == []


@given(st.lists(st.integers(3, 4000), min_size=3, max_size=7), st.integers(-1, 1), st.booleans())
def test_bands_are_faulted_just_where_one_edge_is_moved(widths, shift, falling):
    starts = [1 + sum(widths[:count]) for count in range(len(widths) + 1)]
    labels = [f"${low + shift * (low == starts[1]):,} - ${high - 1:,}" for low, high in pairwise(starts)]
    expected = {-1: [("overlap", *labels[:2])], 0: [], 1: [("gap", *labels[:2])]}[shift]
    assert band_faults(labels[::-1] if falling else labels) == expected


def test_check_names_the_flaws_of_a_draft_and_its_minutes(silab):
    found = json.loads(silab("check", ROOT / "tests/cases/flawed.yaml", "--json").out)
    assert [(finding["id"], finding["kind"]) for finding in found["findings"]] == [
        ("q1", "lopsided"),
        ("q3", "overlap"),
        ("q3", "gap"),
        ("q4", "overlap"),
    ]
    assert re.search(r"Its options have 4 flaws.*silab review", silab("check", ROOT / "tests/cases/flawed.yaml").out)


def test_minutes_count_one_version_and_pass_the_screen():
    flow = [
        {"id": "adult", "text": "Adult?", "options": ["Yes", "No"]},
        {"if": 'adult == "No"', "then": [{"end": "screened"}]},
        {"text": "{story}"},
        {"id": "why", "text": "Why?", "free_text": True},
    ]
    design = read_design({"factors": {"story": {"a": "a " * 496, "b": "b " * 496}}, "flow": flow}).design()
    assert minutes(design) == pytest.approx(500 / 250 + (4 + 45) / 60)
