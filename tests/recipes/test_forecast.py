import json
import re
from pathlib import Path

import pytest

import silab as api
from tests.forecasts import APOLOGY, CASES, OFFER, check_ids, json_of, passes_check, reads_the_lever, says
from tests.scripted import say
from tests.scripted_openai import ScriptedOpenAI


def forecasts_asked(claude):
    return [request for request in claude.requests if not check_ids(request.prompt)]


def test_an_effect_is_the_difference_of_its_cells_and_has_an_interval_from_the_doubt(forecast):
    found = json_of(forecast())
    (effect,) = found["effects"]
    assert (effect["id"], effect["kind"]) == ("secret_id", "main effect")
    assert effect["levels"] == {"secret_factor": ["secret_high", "secret_low"]}
    assert effect["raw"] == pytest.approx(0.3)
    low, high = (cell["shares"]["Yes"]["estimate"] for cell in found["questions"][0]["cells"])
    assert effect["estimate"] == pytest.approx(high - low)
    assert effect["estimate"] == pytest.approx(0.3 * found["calibration"]["slope"], abs=0.01)
    assert effect["interval"] == pytest.approx([effect["estimate"] - 0.085, effect["estimate"] + 0.085], abs=0.01)
    assert 100 < effect["people_needed"] < 160


def test_more_doubt_gives_a_wider_interval_that_cannot_be_called(forecast, claude, silab):
    claude.script = says(lambda text: [70, 30] if "at 70" in text else [40, 60], doubt=15)
    (effect,) = json_of(forecast("--out", "run"))["effects"]
    assert (effect["interval"][0] < 0, effect["people_needed"]) == (True, None)
    assert "Cannot call" in silab("analyze", "run").out


def test_a_certain_effect_stays_near_its_limit_and_agrees_with_its_cells(forecast, claude):
    claude.script = says(lambda text: [99.9, 0.1] if "is red" in text else [0.1, 99.9], doubt=1)
    found = json_of(forecast(design=CASES / "ball.yaml"))
    (effect,) = found["effects"]
    assert -1 <= effect["interval"][0] <= effect["estimate"] < effect["interval"][1] < -0.95
    red, blue = (cell["shares"]["Red"]["estimate"] for cell in found["questions"][0]["cells"])
    assert effect["estimate"] == pytest.approx(blue - red)


def test_small_amounts_in_a_wide_range_are_not_lost_in_a_bin(forecast, claude):
    claude.script = says(lambda text: [4] * 10, doubt=1)
    cells = json_of(forecast(design=CASES / "small_amounts.yaml"))["questions"][0]["cells"]
    assert "percentile" in forecasts_asked(claude)[0].prompt
    for cell in cells:
        low, high = cell["mean"]["interval"]
        assert 0 <= low < cell["mean"]["estimate"] == 4 < high < 40


def test_versions_that_read_the_same_get_no_effect_and_the_cause(forecast, claude):
    claude.script = passes_check
    found = json_of(forecast("--allow-missing", design=CASES / "pictures_only.qsf"))
    assert found["effects"] == []
    assert "are the same up to that point" in found["warnings"][0]
    first, *others = found["questions"][0]["cells"]
    assert others
    assert all(cell["shares"] == first["shares"] for cell in others)


def test_a_question_asked_before_the_treatment_gets_no_effect(forecast, claude):
    claude.script = passes_check
    assert {effect["id"] for effect in json_of(forecast(design=CASES / "asked_before.qsf"))["effects"]} == {"keen"}


def test_people_who_will_answer_off_the_scale_are_allowed_for(forecast, claude):
    Path("unsure.yaml").write_text(OFFER.replace("[Yes, No]", "[Yes, No], off_scale: [Unsure]"))
    claude.script = says(lambda text: [35, 15, 50] if "at 70" in text else [20, 30, 50], doubt=5)
    (half,) = json_of(forecast(design="unsure.yaml"))["effects"]
    claude.script = reads_the_lever
    (whole,) = json_of(forecast())["effects"]
    assert half["people_needed"] == pytest.approx(2 * whole["people_needed"], rel=0.06)


def test_the_setting_reaches_the_forecaster(forecast, claude):
    Path("paid.yaml").write_text(OFFER + "setting: In a laboratory, for real money.\n")
    forecast(design="paid.yaml")
    (request,) = forecasts_asked(claude)
    assert "In a laboratory, for real money." in request.prompt
    assert "It is a survey" not in request.prompt


def test_conditions_are_shuffled_between_repeats(forecast, claude):
    forecast("--repeats", 8)
    prompts = [request.prompt for request in forecasts_asked(claude)]
    assert {prompt.index("at 40") < prompt.index("at 70") for prompt in prompts} == {True, False}


@pytest.mark.parametrize("batch", [(), ("--batch",)])
@pytest.mark.parametrize("bad", ['{"forecasts": [{"id": "A1", "numbers": [40, 60]}]}', "It depends."])
def test_an_incomplete_reply_is_asked_once_more_and_never_filled_in(forecast, claude, bad, batch, monkeypatch):
    monkeypatch.setattr("silab.runner.batches.FIRST_POLL", 0.001)
    claude.script = lambda request: reads_the_lever(request) if claude.billed[request.digest] else say(bad)
    assert json_of(forecast("--repeats", 1, *batch))["effects"][0]["raw"] == pytest.approx(0.3)
    assert len(claude.requests) == 4
    claude.script = lambda request: say(bad)
    for _ in range(2):
        done = forecast("--repeats", 1, "--out", "bad", *batch)
    found = json.loads(done.out)
    assert (done.code, len(claude.requests), found["effects"][0]["raw"]) == (1, 6, None)
    assert found["warnings"] == ["secret_id: 2 of 2 cells have no usable forecast."]


def test_the_cap_stops_it_and_a_dry_run_calls_nothing(forecast, claude):
    assert json_of(forecast("--dry-run"))["calls"] == 2
    assert forecast("--max-cost", 0.000001).code == 3
    assert not claude.requests


def test_a_large_design_goes_in_parts_that_are_joined_by_a_shared_cell(forecast, claude):
    design = {"factors": {"lever": [f"A lever at {at}." for at in range(20, 50)]}, "vignette": "{lever}"}
    Path("large.json").write_text(json.dumps(design | {"questions": [{"id": "q", "text": "?", "options": ["Y", "N"]}]}))

    def drifting(request):
        """Each reply is 5 points higher than the last."""
        drift = 5 * len(forecasts_asked(claude))
        return says(lambda text: [yes := int(re.findall(r"\d+", text)[0]) + drift, 100 - yes], doubt=5)(request)

    claude.script = drifting
    found = json_of(forecast("--concurrency", 1, design="large.json"))
    assert [request.prompt.count("at 20.") for request in forecasts_asked(claude)] == [1, 1]
    assert [one["raw"] for one in found["effects"]] == pytest.approx([step / 100 for step in range(1, 30)])
    shares = [cell["shares"]["Y"]["estimate"] for cell in found["questions"][0]["cells"]]
    assert shares == sorted(shares)
    assert sum(shares) / 30 == pytest.approx(0.275 + 0.145, abs=0.002)


def test_groups_get_levels(forecast, claude):
    found = json_of(forecast("--population", "nurses in Ghana", "--by", "under 30", "over 30", "--as-of", "May 2031"))
    assert list(found["questions"][0]["groups"]) == ["under 30", "over 30"]
    assert all("nurses in Ghana" in one.prompt and "May 2031" in one.prompt for one in forecasts_asked(claude))
    assert sum("only this group: over 30" in one.prompt for one in claude.requests) == 1


def test_a_pack_is_described_by_its_make_up(forecast, claude):
    found = json_of(forecast("--where", "gender=woman", "--by", "party", "--repeats", 1))
    assert "gender (woman 100%)" in forecasts_asked(claude)[0].prompt
    assert all(group.startswith("party: ") for group in found["questions"][0]["groups"])


def test_every_sort_of_question_is_forecast_or_named(forecast, claude):
    claude.script = passes_check
    questions = [
        {"id": "open", "text": "How much?", "number": {"min": 0}},
        {"id": "many", "text": "Which?", "several": ["a", "b", "c"], "off_scale": ["None"]},
        {"id": "why", "text": "Why?", "free_text": True},
        {"id": "some", "text": "And?", "scale": ["low", "high"], "only": {"arm": "y"}},
    ]
    Path("all.json").write_text(
        json.dumps({"factors": {"arm": ["x", "y"]}, "vignette": "{arm}", "questions": questions})
    )
    done = forecast("--out", "run", design="all.json")
    measured = [(one["id"], one["share_of"]) for one in json_of(done)["effects"] if one["interval"]]
    assert measured == [("open", None), ("many", "a"), ("many", "b"), ("many", "c"), ("many", "None")]
    assert "why" not in [question["id"] for question in json_of(done)["questions"]]
    assert "Not checked: amounts, as in open" in Path("run/report.html").read_text(encoding="utf-8")


def test_power_rises_with_size_up_to_the_probability_of_the_sign(forecast, claude, silab):
    claude.script = says(lambda text: [70, 30] if "at 70" in text else [40, 60], doubt=13)
    (effect,) = json_of(forecast("--out", "run"))["effects"]
    (planned,) = json_of(silab("power", "run", "--json", "--power", 0.7))["effects"]
    chances = [one["chance"] for one in planned["chances"]]
    assert chances == sorted(chances)
    assert chances[-1] < effect["sign_probability"] < 0.95
    assert [one["people"] >= planned["people"] for one in planned["chances"]] == [chance >= 0.7 for chance in chances]
    assert "no size" in silab("power", "run", "--power", 0.95, "--all").out


@pytest.mark.parametrize(("yes_when_high", "inside"), [(68, True), (5, False)])
def test_people_stand_beside_the_forecast_and_are_never_combined_with_it(forecast, silab, yes_when_high, inside):
    before = json_of(forecast("--out", "run"))
    rows = {
        "secret_low,Yes": 45,
        "secret_low,No": 55,
        "secret_high,Yes": yes_when_high,
        "secret_high,No": 100 - yes_when_high,
    }
    Path("people.csv").write_text("secret_factor,secret_id\n" + "".join(f"{row}\n" * n for row, n in rows.items()))
    (found,) = json_of(silab("analyze", "run", "--human", "people.csv", "--json"))["analyses"]
    (effect,) = found["human"]["effects"]
    assert (found["digest"], found["date"]) == (before["digest"], before["date"])
    assert effect["people"]["estimate"] == pytest.approx((yes_when_high - 45) / 100)
    assert effect.keys() == {"id", "share_of", "kind", "levels", "forecast", "people", "observed", "inside"}
    assert effect["inside"] == inside
    assert found["human"]["rmse"] == pytest.approx(abs(100 * effect["forecast"]["estimate"] - yes_when_high + 45))
    low, high = (cell["shares"]["Yes"]["estimate"] for cell in before["questions"][0]["cells"])
    assert found["human"]["distance"] == pytest.approx((abs(low - 0.45) + abs(high - yes_when_high / 100)) / 2)
    assert silab("report", "run", "--human", "people.csv").code == 0
    assert "guessing no effect: it missed by" in Path("run/report.html").read_text(encoding="utf-8")


def test_python_and_an_openai_server(tmp_path):
    with ScriptedOpenAI(passes_check) as server:
        model, address = server.flags[1], server.flags[3]
        run = api.forecast(APOLOGY, model=model, base_url=address, out=tmp_path / "run")
    assert len(run.summary["effects"]) == 9
    assert len(run.to_pandas()) == 4 * 3 + 20


def test_an_audit_by_forecast_asks_once_a_protocol_and_scores_by_the_same_rule(silab, claude):
    found = json_of(silab("audit", "--elicit", "forecast", "--n", 2, *claude.flags, "--json"))
    assert (len(claude.requests), len(found["protocols"])) == (34, 17)
    for protocol in api.load_protocols():
        assert not any(protocol["name"] in request.text for request in claude.requests)
        assert not any(
            protocol["protocol_id"] in request.text for request in claude.requests if "_" in protocol["protocol_id"]
        )


def test_levels_with_slashes_stay_apart(forecast, claude):
    claude.script = passes_check
    factors = {"a": {"x/y": "1", "x": "2"}, "b": {"z": "3", "y/z": "4"}}
    questions = [{"id": "q", "text": "?", "options": ["Y", "N"]}]
    Path("slash.json").write_text(json.dumps({"factors": factors, "vignette": "{a} {b}", "questions": questions}))
    cells = json_of(forecast(design="slash.json"))["questions"][0]["cells"]
    assert [cell["replies"] for cell in cells] == [1] * 4


def test_likely_slips_are_refused(forecast, silab):
    assert "looks like the field party" in forecast("--by", "partyy").err
    assert "looks like the field party" in forecast("--population", "nurses", "--by", "party").err
    forecast("--out", "run")
    assert "at most 0.5" in silab("power", "run", "--sd", 30).err
    assert "has no subjects" in silab("export", "run", "--wide").err


def test_treatments_are_set_against_each_other_too(forecast):
    Path("three.yaml").write_text(OFFER.replace("70.}", "70., third: A lever at 72.}"))
    found = json_of(forecast("--population", "US adults on Prolific", design="three.yaml"))
    assert [one["raw"] for one in found["effects"]] == pytest.approx([0.3, 0.32, 0.02])
    assert found["effects"][2]["levels"] == {"secret_factor": ["third", "secret_high"]}
    assert found["outside"] == found["warnings"] == []
