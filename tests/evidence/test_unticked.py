"""A select-all question with nothing ticked: an answer of one who saw it, and missing for one who did not."""

import json
import shutil
from pathlib import Path

import pandas
import pytest

from silab.designs.questionnaires import read_design
from silab.evidence.people.reading import read_people
from tests.fielding import effects_in, run_script
from tests.forecasts import json_of
from tests.qsf import (
    BREAK,
    END,
    block,
    branch,
    chose,
    field_is,
    logic,
    passage,
    question,
    randomizer,
    saved,
    setting,
    survey,
    validation,
)

NONE = {"Display": "None of these", "ExclusiveAnswer": True}
BEFORE, AFTER = question("before"), question("after")
IF_YES = {"DisplayLogic": logic(chose("before", 1))}
ARMS = randomizer(setting(arm="plain"), setting(arm="appeal"))


def acts(*more, **fields):
    return question("acts", selector="MAVR", choices=("Sign", "Give", *more), **fields)


def read(tmp_path, design, row):
    """What the row chose, beside one that ticked something. None if it is missing."""
    first = {**dict.fromkeys(row, ""), "before": "Yes", "acts": "Sign", "after": "Yes", "Finished": "True"}
    pandas.DataFrame([first, {"Finished": "True", "id": "second", **row}]).to_csv(tmp_path / "people.csv", index=False)
    people = read_people(tmp_path / "people.csv", read_design(design).design())
    own = people.answers.query("subject == 1 and question == 'acts'")
    return next(iter(own["chosen"]), None), " ".join(people.notes)


@pytest.mark.parametrize(
    ("steps", "row", "is_none"),
    [
        ([acts(), AFTER], {"after": "Yes", "Finished": "False"}, True),
        ([block("Page", BEFORE, acts())], {"before": "Yes", "Finished": "False"}, True),
        ([block("Pages", BEFORE, BREAK, acts())], {"before": "Yes", "Finished": "False"}, False),
        ([BEFORE, acts()], {"before": "Yes"}, True),
        ([BEFORE, branch(chose("before", 2), END), acts()], {"before": "No"}, False),
        ([BEFORE, acts(**IF_YES), AFTER], {"before": "No", "after": "Yes"}, False),
        ([BEFORE, acts(**IF_YES)], {"before": "Yes", "acts": "-99"}, True),
        ([BEFORE, acts(**IF_YES)], {"before": "Yes", "acts": "0"}, True),
        ([BEFORE, branch(chose("before", 1), acts(), AFTER)], {"before": "Yes", "after": "No"}, True),
        ([BEFORE, branch(chose("before", 1), acts()), AFTER], {"before": "No", "after": "No"}, False),
        ([ARMS, branch(field_is("arm", "appeal"), acts()), AFTER], {"arm": "appeal", "after": "No"}, True),
        ([ARMS, branch(field_is("arm", "appeal"), acts()), AFTER], {"arm": "plain", "after": "No"}, False),
        ([randomizer(acts(), AFTER, pick=2)], {"after": "Yes", "Finished": "False"}, False),
        ([acts(NONE), AFTER], {"after": "Yes"}, False),
        ([acts(Validation=validation("None")), AFTER], {"after": "Yes"}, False),
    ],
)
def test_a_blank_is_none_only_for_one_who_saw_it(tmp_path, steps, row, is_none):
    chosen, notes = read(tmp_path, survey(*steps), row)

    assert chosen == (() if is_none else None)
    assert ("count as choosing none: acts (1)" in notes) == (is_none and row.get("acts") != "0")


def test_a_file_that_cannot_tell_is_said_to(tmp_path):
    assert "as -99" in read(tmp_path, survey(BEFORE, acts(**IF_YES)), {"before": "Yes"})[1]


def test_a_list_of_questions_counts_a_blank_too(tmp_path):
    questions = [
        {"id": "acts", "text": "Which?", "several": ["Sign", "Give"]},
        {"id": "after", "text": "So?", "options": ["Yes", "No"]},
    ]

    assert read(tmp_path, {"questions": questions}, {"after": "No"})[0] == ()


def test_none_of_these_is_an_answer_and_a_refusal_is_not():
    written = {"id": "acts", "text": "Which?", "several": ["Sign", "Give"], "off_scale": ["None of these", "No answer"]}
    refusal = {"Display": "No answer", "ExclusiveAnswer": True}

    for design in (survey(acts(NONE, refusal)), {"questions": [written]}, {"flow": [written]}):
        (place,) = read_design(design).design().places.values()
        options = [(option.alone, option.off_scale) for option in place.box.options]
        assert options == [(False, False), (False, False), (True, False), (True, True)]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_r_script_counts_the_same_blanks(silab):
    appeal = branch(field_is("arm", "appeal"), passage("appeal"))
    Path("plan.yaml").write_text(
        json.dumps({"design": saved(ARMS, appeal, BEFORE, acts()), "analysis": {"outcomes": ["acts"]}})
    )
    assert silab("field", "plan.yaml", "--out", "study").code == 0
    cells = [
        ("Sign", "Yes", 1),
        ("Give", "Yes", 1),
        ("", "Yes", 1),
        ("", "Yes", 0),
        ("-99", "", 0),
        ("0", "", 0),
        ("", "", 1),
    ]
    rows = [(arm, *cell) for arm, more in (("plain", 2), ("appeal", 0)) for cell in [*cells, *[cells[more]] * 3]]
    pandas.DataFrame(rows, columns=["arm", "acts", "before", "Finished"]).to_csv("people.csv", index=False)

    (analysis,) = json_of(silab("analyze", "plan.yaml", "--human", "people.csv", "--json"))["analyses"]
    ours, theirs = effects_in(analysis), run_script("study", "people.csv")[1]

    assert [figures[0] for figures in ours.values()] == pytest.approx([3 / 8, 0])
    assert [theirs[key][:2] for key in ours] == [pytest.approx(figures[:2]) for figures in ours.values()]
