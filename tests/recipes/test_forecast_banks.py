"""How a bank of the user's moves a forecast."""

import json
import re
from pathlib import Path

import pytest

import silab as api
from silab.bank.basis import shipped
from tests.forecasts import OFFER, check_ids, json_of, reads_the_lever, says, write_toplines
from tests.scripted import say


@pytest.fixture
def calibrate(silab, claude, forecast):
    def calibrate(*flags, population="US adults"):
        silab("bank", "add", "mine", write_toplines("toplines.csv"), "--population", population)
        return json_of(silab("bank", "run", "mine", *claude.flags, "--json", *flags))

    return calibrate


def slope_of(done):
    return json_of(done)["calibration"]["slope"]


def test_a_bank_moves_the_calibration_of_its_own_model_and_no_other(forecast, calibrate, silab):
    assert calibrate()["effects"]["slope"] == pytest.approx(0.5, abs=0.05)
    found = json_of(forecast("--out", "run"))
    assert 0.5 < found["calibration"]["slope"] < 0.6
    assert found["effects"][0]["interval"][0] < 0.15 < found["effects"][0]["interval"][1]
    assert "12 studies of your bank" in found["calibration"]["sentence"]
    assert slope_of(forecast("--effort", "high")) == shipped().calibration.slope
    assert "has not been run" in json_of(forecast("--effort", "high", "--bank", "mine"))["warnings"][0]
    assert silab("report", "run").code == 0


def test_a_bank_of_other_people_counts_only_if_it_is_named(forecast, calibrate):
    calibrate(population="students in Ohio")
    assert slope_of(forecast()) == shipped().calibration.slope
    assert slope_of(forecast("--bank", "mine")) == slope_of(forecast("--population", "Students in Ohio")) < 0.6


def test_a_few_questions_to_a_few_students_leave_the_intervals_about_as_they_were(forecast, claude, silab):
    before = json_of(forecast())["questions"][0]["cells"][0]["shares"]["Yes"]["interval"]
    rows = (f"Topic{topic}?,{option},50,30,students\n" for topic in range(8) for option in ("Yes", "No"))
    Path("few.csv").write_text("question,option,share,n,population\n" + "".join(rows))
    assert "taken to be" not in silab("bank", "add", "mine", "few.csv").out
    claude.script = says(lambda text: [50, 50], doubt=5)
    assert silab("bank", "run", "mine", *claude.flags).code == 0
    found = json_of(forecast("--bank", "mine"))
    assert "your bank" in found["calibration"]["sentence"]
    assert found["questions"][0]["cells"][0]["shares"]["Yes"]["interval"] == pytest.approx(before, abs=0.01)


def test_a_calibration_belongs_to_its_prompt(forecast, calibrate, monkeypatch, silab):
    calibrate("--out", "bank")
    assert slope_of(forecast("--calibration", "bank")) < 0.6
    monkeypatch.setattr("silab.sittings.forecast_wording.LAYOUT", 0)
    assert slope_of(forecast()) == shipped().calibration.slope
    assert "calibrates an earlier prompt" in forecast("--calibration", "bank").err
    assert "(earlier prompt)" in silab("bank", "list").out


def test_a_design_that_is_in_the_bank_is_left_out_of_its_own_calibration(forecast, calibrate):
    calibrate("--out", "bank")
    rows = [row for row in api.Run("bank").rows() if row["protocol_id"] == "study3"]
    design = {
        "factors": {"lever": [row["condition_id"] for row in rows]},
        "vignette": "{lever}",
        "questions": [{"id": "q", "text": rows[0]["question_id"], "options": ["Yes", "No"]}],
    }
    Path("again.json").write_text(json.dumps(design))
    found = json_of(forecast(design="again.json"))
    assert "11 studies of your bank" in found["calibration"]["sentence"]
    assert "this very design" in found["warnings"][0]


def test_no_title_name_or_human_result_reaches_a_prompt(forecast, calibrate, claude, silab):
    Path("people.csv").write_text("secret_factor,secret_id\n" + "secret_low,Yes\nsecret_high,No\n" * 617)
    silab("bank", "add", "mine", "offer.yaml", "people.csv", "--study", "secret_study")
    calibrate()
    Path("near.yaml").write_text(OFFER.replace("Do you agree?", "Topic1, topic2 or something else entirely?"))
    assert "your bank" in json_of(forecast(design="near.yaml"))["calibration"]["sentence"]
    asked = [request for request in claude.requests if not check_ids(request.prompt)]
    assert len(asked) == 13 + 1
    for request in asked:
        assert not re.search(r"secret|study\d|617|1234", request.text, re.IGNORECASE)
        # Its own levers are the only figures in it, beside the instructions' and the year.
        others = r"A lever at \d+|\b(?:0|100)\b|in \d{4}|[A-Z]\d|(?:question|name=\"|[Tt]opic|item) ?\d+"
        assert set(re.findall(r"\d+", re.sub(others, "", request.prompt))) <= {"1", "2", "150"}


def test_a_failed_bank_run_leaves_the_calibration_and_a_changed_bank_is_named(forecast, calibrate, claude, silab):
    calibrate()
    claude.script = lambda request: say("No idea.")
    assert "old calibration stays" in silab("bank", "run", "mine", *claude.flags, "--seed", 1).err
    claude.script = reads_the_lever
    silab("bank", "add", "mine", write_toplines("toplines.csv", seed=1), "--replace")
    found = json_of(forecast())
    assert (found["calibration"]["slope"] < 0.6, "has changed since" in found["warnings"][0]) == (True, True)


def test_a_study_has_one_population(silab):
    Path("mixed.csv").write_text("question,option,share,n,Population\nQ?,Yes,50,30,nurses\nQ?,No,50,30,doctors\n")
    assert "'doctors' here, and 'nurses' above" in silab("bank", "add", "mine", "mixed.csv").err
