"""Results whose figures are right, and whose plain reading would be wrong."""

import json
import re
from pathlib import Path

import pandas
import pytest

from silab.designs.flows.words import as_one_wording
from tests.fielding import AGREE
from tests.qsf import END, block, branch, field_is, passage, question, randomizer, saved, setting

FAIR = {"text": "Is it fair?", "choices": AGREE}


@pytest.fixture
def printed(silab):
    def analyze(steps, rows, *flags, **keys):
        Path("plan.yaml").write_text(json.dumps({"design": saved(*steps), **keys}))
        pandas.DataFrame(rows).to_csv("people.csv", index=False)
        done = silab("analyze", "plan.yaml", "--human", "people.csv", *flags)
        assert done.code == 0, done.err
        return " ".join(done.out.split())

    return analyze


def two_arms(names, **asked):
    texts = ("An ad with a celebrity.", "An ad with an expert.")
    arms = zip(names, "ab", texts, strict=True)
    return [randomizer(*(block(name, passage(f"t{tag}", text), question(tag, **asked)) for name, tag, text in arms))]


def answers(first, second, **fixed):
    return [{"a": label, **fixed} for label in first * 10] + [{"b": label, **fixed} for label in second * 10]


@pytest.mark.parametrize(("choices", "way"), [(AGREE, "Higher"), (AGREE[::-1], "Lower")])
def test_the_top_of_a_scale_that_is_listed_downward_is_named(printed, choices, way):
    steps = two_arms(("Plain", "Story"), text="Is it fair?", choices=choices)
    out = printed(steps, answers(list(AGREE[:2]), list(AGREE[3:])), "--table", "table.tex")
    assert f"{way} for Story than for Plain" in out
    table = Path("table.tex").read_text()
    assert (f'Higher means nearer to "{AGREE[0]}" on a.' in out) == ("Higher means" in table) == (way == "Lower")
    assert "Story - Plain" in table
    assert "random" not in table


def test_codes_are_explained_and_no_internal_name_is_printed(printed):
    out = printed(two_arms(("Condition 1", "BT"), **FAIR), answers(list(AGREE[:2]), list(AGREE[3:]), weight=2))
    assert "Higher for condition BT than for Condition 1" in out
    assert "The arms of condition: Condition 1 (a celebrity); BT (an expert)." in out
    assert "The column weight is not used." in out


def test_opposite_wordings_are_both_shown(printed, silab):
    arms = (block(word, question(tag, text=f"Should we {word} it?")) for word, tag in (("allow", "a"), ("forbid", "b")))
    steps, rows = [randomizer(*arms)], answers(["Yes", "No"], ["No"])
    assert "Should we [allow | forbid] it?" in printed(steps, rows)
    assert "Should we [allow | forbid] it?" in silab("check", "plan.yaml").out
    out = printed(steps, rows, measures={"free": ["a = Yes", "b = No"]})
    assert 'The answers that count for free: "Yes", "No".' in out


def test_a_wording_may_be_part_of_another():
    assert as_one_wording(["Is it very very good?", "Is it very good?"]) == "Is it very [very | -] good?"
    assert as_one_wording(f"Pay ${price} now?" for price in range(5)) == "Pay [$0 | $1 | $2 | ...] now?"


def test_people_who_answered_and_show_no_arm_are_not_called_screened_out(printed):
    steps = [randomizer(block("Plain", passage("t")), block("Story", question("read"))), question("y", **FAIR)]
    out = printed(steps, [{"y": AGREE[0], "read": "Yes"}] * 5 + [{"y": AGREE[1]}] * 7)
    assert "though 7 of them answered an outcome" in out


def test_a_pilot_says_that_one_arm_lost_more_subjects(silab, claude):
    leaves = {"LogicType": "Question", "Operator": "Selected", "LeftOperand": "q://QIDgo/SelectableChoice/2"}
    screen = branch(field_is("arm", "story"), question("go"), branch(leaves, END))
    steps = [randomizer(setting(arm="plain"), setting(arm="story")), screen, question("y", **FAIR)]
    done = silab("pilot", saved(*steps), "--n", 60, *claude.flags, "--yes")
    assert re.search(r"missing answers differ between arms, on y: \d+ of 30 in story", " ".join(done.out.split()))


def test_a_survey_with_no_effects_names_the_top_of_its_scale(printed):
    out = printed([question("a", choices=AGREE[::-1])], answers(list(AGREE), []))

    assert f'Higher means nearer to "{AGREE[0]}" on a.' in out
