"""Pilots that the first release began and cut off, where today's would plan otherwise.

`earlier_plans.tar.xz` has its runs, and in `prompts.json` what it went on to ask when it resumed them itself.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest

from silab import Run
from silab.designs.flows.model import Flow
from tests.people import answers_in
from tests.released.cases import HERE, steady, unpack


@pytest.fixture(autouse=True)
def stored(tmp_path):
    unpack("new", tmp_path)
    shutil.unpack_archive(HERE / "earlier_plans.tar.xz", tmp_path, filter="data")


@pytest.mark.parametrize("name", ["rows.qsf", "scales.yaml"])
def test_it_resumes_with_its_own_plan(silab, claude, name):
    claude.script = steady
    command = ["--n", 4, "--pack", "pack", "--out", Path(name).stem, *claude.flags]
    assert silab("pilot", name, *command).code == 0
    assert sorted(one.prompt for one in claude.requests) == json.loads(Path("prompts.json").read_text())[name]
    Path(name).write_text(Path(name).read_text().replace("like", "love"))
    assert "holds a different run" in silab("pilot", name, *command).err


def test_a_study_of_such_pilots_buys_nothing_again(silab, claude):
    study = Path("pilots/study.yaml")  # upgraded as the changelog says
    study.write_text(
        study.read_text().replace("[survey]", "[pilot]").replace("questions:", "design:").replace("n_personas:", "n:")
    )
    done = silab("study", "run", "pilots", *claude.flags)
    assert (done.code, claude.requests, len(list(Path("pilots").rglob("journal.sqlite")))) == (0, [], 2)


def test_its_matrix_rows_are_joined_on_their_import_ids(silab):
    ids = [json.dumps({"ImportId": f"QID1_{key}"}) for key in (3, 1, 2)]
    with Path("people.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["like_1", "like_2", "like_3"], ["Milk", "Tea", "Coffee"], ids, [3, 1, 2]])
    with Run("rows").opened() as (recipe, _, _):
        people = answers_in(Path("people.csv"), recipe.design)
    assert {said.question: said.value for said in people} == {"like_1": 1, "like_2": 2, "like_3": 3}


def test_a_german_qsf_that_began_in_english_is_found_and_resumed_in_english(silab, claude):
    claude.script = steady
    survey = json.loads(Path("rows.qsf").read_text())
    survey["SurveyEntry"]["SurveyLanguage"] = "DE"
    Path("rows.qsf").write_text(json.dumps(survey))
    shutil.move("rows", folder := Path("runs/pilot-0123abcd"))
    assert silab("pilot", "rows.qsf", "--n", 4, "--pack", "pack", *claude.flags).code == 0
    assert sorted(sent.prompt for sent in claude.requests) == json.loads(Path("prompts.json").read_text())["rows.qsf"]
    assert list(Path("runs").iterdir()) == [folder]


def test_a_stored_flow_opens_with_the_key_that_boxes_no_longer_have():
    box = {"id": "like_1", "released": "like_3", "kind": "text"}
    stored = {"steps": [{"items": ["Q"]}], "items": {"Q": {"id": "Q", "name": "like", "boxes": [box]}}}
    assert Flow.model_validate_json(json.dumps(stored)).items["Q"].boxes[0].id == "like_1"
