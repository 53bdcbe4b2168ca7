"""Pilots of a .qsf, through the command line and the scripted server."""

import base64
import csv
import io
import json
from collections import Counter
from pathlib import Path

import pytest

from silab import Run
from silab.journal.records import Trial
from silab.models.openai.requests import opening
from silab.questions.forms import Text
from tests.forecasts import passes_check
from tests.qsf import (
    END,
    block,
    branch,
    chose,
    logic,
    matrix,
    passage,
    question,
    randomizer,
    saved,
    setting,
    typed,
    validation,
)
from tests.scripted import Fault, say, slots_of, subject
from tests.scripted_openai import ScriptedOpenAI

STORY = "The fare is ${e://Field/fare}. " + "It is a long story. " * 150
ROWS = matrix("like", ["Tea", "Coffee", "Milk"], ChoiceOrder=[3, 1, 2])
STUDY = (
    question("consent"),
    branch(chose("consent", 2), END),
    randomizer(setting(fare="low"), setting(fare="high")),
    block("main", passage("story", STORY), ROWS),
    question("drinks", selector="MAVR", choices=["Tea", "Milk", {"Display": "Other", "TextEntry": "true"}]),
    question("ladder", choices=["3", "2", "1"]),
)
PNG = b"\x89PNG\r\n\x1a\n a picture"


@pytest.fixture(autouse=True)
def no_page(monkeypatch):
    """Drawing a report's charts would take most of these tests' time."""
    monkeypatch.setattr("silab.api.execute.write_derived_files", lambda run: None)


@pytest.fixture
def pilot(silab, claude):
    def run(*flags, n=4):
        return silab("pilot", "s.qsf", "--n", n, "--out", "run", *flags, *claude.flags)

    return run


def wide(silab, *flags):
    return list(csv.DictReader(io.StringIO(silab("export", "run", "--wide", *flags).out)))


def answering(**by_row):
    """Gives these answers to the rows so named, and random ones to the rest."""

    def script(request):
        reply, slots = json.loads(subject(request)["content"][0]["text"]), slots_of(request.prompt)
        answers = [one | {"answer": by_row.get(slots[one["id"]][0], one["answer"])} for one in reply["answers"]]
        return say(json.dumps({"answers": answers}))

    return script


def test_a_page_is_one_call_that_begins_with_the_earlier_ones(pilot, claude):
    saved(*STUDY)
    assert pilot("--answer", "consent=Yes", n=1).code == 0
    first, second, third = (request.prompt for request in claude.requests)
    assert "consent?\nYour answer: Yes" in first
    assert (len(slots_of(first)), second.startswith(first), third.startswith(second)) == (3, True, True)
    assert len({json.dumps(request.schema) for request in claude.requests}) == 1
    assert claude.usage["cache_read_input_tokens"] > 1.5 * claude.usage["cache_creation_input_tokens"]
    assert pilot("--answer", "consent=Yes", n=1).code == 0
    assert (len(claude.requests), Run("run").manifest.trials) == (3, 3)


def test_screened_subjects_stay_in_the_export_with_their_reason(pilot, silab):
    saved(*STUDY)
    done, rows = pilot(n=8), wide(silab)
    ends = Counter(
        (row["consent"], row["ended"], row["ended_because"], bool(row["fare"] + row["like_1"])) for row in rows
    )
    assert ends.keys() == {("Yes", "complete", "", True), ("No", "screened", "consent is 'No'", False)}
    assert f"{sum(row['consent'] == 'No' for row in rows)} of 8 subjects were screened out" in done.out


def test_a_run_that_met_errors_resumes_on_the_same_paths_and_buys_nothing_twice(pilot, silab, claude, monkeypatch):
    monkeypatch.setattr("silab.recipes.pilot_plans.ByPage.cohort", 2)
    saved(*STUDY[2:])

    def failing(request):
        if "The fare is high" in request.prompt and "drinks?" in request.prompt:
            raise Fault(500)
        return subject(request)

    claude.script = failing
    assert pilot(n=4).code == 3
    assert {(row["fare"], row["ended"]) for row in wide(silab)} >= {("high", "unfinished")}
    claude.script = subject
    assert pilot(n=6).code == 0
    assert (set(claude.billed.values()), len(claude.billed)) == ({1}, 18)
    resumed = wide(silab)
    Path("run").rename("first")
    assert pilot("--batch", n=6).code == 0
    assert wide(silab) == resumed


def test_the_export_is_named_as_qualtrics_names_it_and_reads_back(pilot, silab, claude):
    saved(*STUDY[2:])
    claude.script = answering(Milk=["Bad"], Tea=["Fair"], Coffee=["Good"])
    pilot()
    text = silab("export", "run", "--format", "qualtrics").out
    names, _, ids, *rows = csv.reader(io.StringIO(text))
    column = {
        name: (json.loads(id_), {row[at] for row in rows})
        for at, (name, id_) in enumerate(zip(names, ids, strict=True))
    }
    assert column["like_1"] == ({"ImportId": "QIDlike_3"}, {"1"})
    assert column["drinks_2"][0] == {"ImportId": "QIDdrinks", "choiceId": "2"}
    assert column["fare"] == ({"ImportId": "fare"}, {"low", "high"})
    assert wide(silab)[0]["like_1"] == "1"

    files = {
        "codes.csv": text.replace("like_1,like_2,like_3", "like_3,like_1,like_2"),  # the ids decide, not the names
        "labels.csv": silab("export", "run", "--format", "qualtrics-labels").out,
        "wide.csv": silab("export", "run", "--wide").out,
    }
    counts = []
    for at, (name, content) in enumerate(files.items()):
        Path(name).write_text(content.replace("simulated", "anonymous").replace("anthropic/", ""))  # as if people's
        assert silab("bank", "add", f"bank{at}", "s.qsf", name).code == 0
        counts.append(json.loads(silab("bank", "show", f"bank{at}", "--json").out)["studies"][0]["counts"])
    assert counts[0] == counts[1] == counts[2]
    assert counts[0]["like_1"] == {"low": {"1": 2}, "high": {"1": 2}}
    assert sum(map(Counter, counts[0]["ladder"].values()), Counter()) == Counter(row["ladder"] for row in wide(silab))
    assert "like_1 by fare" in silab("analyze", "run", "--human", "codes.csv", "--all").out


@pytest.fixture(autouse=True)
def own_banks(monkeypatch, tmp_path, no_outside_settings):
    monkeypatch.setenv("SILAB_HOME", str(tmp_path / "home"))


def test_peoples_condition_is_read_from_the_display_order(silab):
    saved(randomizer(passage("gain"), passage("loss")), question("a"))
    ids = ['{"ImportId":"QIDa"}', *(json.dumps({"ImportId": "FL_1_DO", "choiceId": one}) for one in ("gain", "loss"))]
    rows = [["a", "FL_1_DO_gain", "FL_1_DO_loss"], ["a?", "", ""], ids, *[[1, 1, ""], [2, "", 1]] * 2, ["", "", ""]]
    with Path("people.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    assert silab("bank", "add", "own", "s.qsf", "people.csv").code == 0
    counts = json.loads(silab("bank", "show", "own", "--json").out)["studies"][0]["counts"]
    assert counts == {"a": {"gain": {"1": 2}, "loss": {"2": 2}}}


def test_a_missing_picture_stops_the_run_until_it_is_given(pilot, silab, claude):
    saved(question("a", text='Buy? <img src="fake_ad.png">'), question("b"))
    checked, refused = silab("check", "s.qsf", "--json"), pilot()
    found = json.loads(checked.out)
    assert (checked.code, found["runs"], found["missing"][0]["items"][0]["name"]) == (1, False, "fake_ad")
    assert (refused.code, claude.requests, Path("run").exists()) == (2, [], False)
    assert "Pictures (1): fake_ad. Use --media" in refused.err
    assert "Buy? [A picture is missing here.]" in silab("check", "s.qsf", "--allow-missing").out

    Path("media").mkdir()
    Path("media/fake_ad.png").write_bytes(PNG)
    assert silab("check", "s.qsf", "--media", "media").code == 1  # the local model does not see
    assert pilot("--media", "media", n=1).code == 0
    for request in claude.requests:
        (picture,) = (one for one in request.body["messages"][0]["content"] if one["type"] == "image")
        assert (base64.b64decode(picture["source"]["data"]), "fake_ad" in request.text) == (PNG, False)
    Path("media/fake_ad.txt").write_text("A red bus.")
    assert "Buy? [Picture: A red bus.]" in silab("check", "s.qsf", "--media", "media").out


@pytest.mark.parametrize(
    ("responses", "sorts"), [(False, "text image_url text"), (True, "input_text input_image input_text")]
)
def test_a_picture_follows_its_mark_for_openai(responses, sorts):
    trial = Trial(id="t", labels={}, system="", prompt="a [P] b", answer=Text(), seed=0, pictures={"[P]": "data:"})
    assert [part["type"] for part in opening(trial, responses=responses)[0]["content"]] == sorts.split()


def test_an_answer_that_fails_the_questions_own_validation_is_kept_but_excluded(pilot):
    saved(
        question("quiz", Validation=validation("CustomValidation", CustomValidation={"Logic": logic(chose("quiz", 1))}))
    )
    assert pilot(n=8).code == 0
    assert {(row["answer"], row["status"]) for row in Run("run").rows()} == {("Yes", "ok"), ("No", "excluded")}


@pytest.mark.parametrize(
    ("selector", "cells", "status"),
    [
        ("CS", "5 3 2 0 0 10", "ok"),
        ("CS", "5 3 2 5 7 8", "ok"),
        ("CS", "5 3 2 5 7 9", "invalid"),
        ("RO", "1 2 3 3 1 2", "ok"),
        ("RO", "1 2 1 2 1 2", "ok"),
        ("RO", "1 2 3 1 1 2", "invalid"),
    ],
)
def test_a_matrix_has_its_total_or_its_ranks_in_every_row_or_in_every_column(pilot, claude, selector, cells, status):
    saved(matrix("grid", selector=selector, Validation=validation("ChoicesTotal", ChoiceTotal="10")))
    answers = [{"id": str(id_), "answer": [cell]} for id_, cell in enumerate(cells.split(), start=1)]
    claude.script = lambda request: say(json.dumps({"answers": answers}))
    pilot(n=1)
    assert "or else" in claude.requests[0].prompt
    assert [row["status"] for row in Run("run").rows()] == [status] * 6


def test_probabilities_are_read_one_answer_a_call(silab, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    total = question("sum", "CS", "VRTL", choices="abc", Validation=validation("ChoicesTotal", ChoiceTotal="10"))
    saved(block("b", ROWS, question("rank", "RO", "DND", choices="abc"), total))
    with ScriptedOpenAI() as server:
        assert silab("pilot", "s.qsf", "--n", 2, "--elicit", "logprobs", "--out", "run", *server.flags).code == 0
    assert Run("run").manifest.calls == 18
    assert all(row["probabilities"] for row in Run("run").rows() if row["question_id"] == "like_1")
    for row in wide(silab):
        ranks, amounts = ([float(row[f"{name}_{at}"]) for at in "123"] for name in ("rank", "sum"))
        assert (sorted(ranks), sum(amounts)) == ([1, 2, 3], 10)


def test_check_shows_the_design_and_calls_no_model(silab, claude):
    saved(*STUDY)
    found = json.loads(silab("check", "s.qsf", "--n", 10, "--json", *claude.flags).out)
    assert (found["runs"], found["calls"], found["screens"], claude.requests) == (True, 40, ["consent is 'No'"], [])
    assert [(one["cell"], one["calls"]) for one in found["paths"]] == [("high", 4), ("low", 4)]
    assert found["factors"] == [{"name": "fare", "levels": ["low", "high"], "analysed": True, "met_by": "everyone"}]
    assert found["cost"][0] > 0


def test_a_forecast_takes_the_same_file_and_flags(silab, claude):
    claude.script = passes_check
    saved(*STUDY, typed("why"), passage("ad", '<img src="ad.png">'))
    assert silab("forecast", "s.qsf", *claude.flags).code == 2
    done = silab("forecast", "s.qsf", "--allow-missing", "--concurrency", 1, "--json", *claude.flags)
    assert "The fare is low" in claude.requests[0].prompt
    assert "The fare is high" in claude.requests[0].prompt
    assert {"like_1", "ladder"} <= {one["id"] for one in json.loads(done.out)["effects"]}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--answer", "consent"], "write it as ID=VALUE"),
        (["--answer", "consnet=Yes"], "Did you mean 'consent'"),
        (["--answer", "consent=Maybe"], "Valid: 1 (Yes), 2 (No)"),
        (["--answer", "fare=free"], "Valid: low, high"),
        (["--media", "nowhere"], "that is no folder"),
    ],
)
def test_a_bad_flag_is_named(pilot, flags, message):
    saved(*STUDY)
    assert message in pilot(*flags).err
