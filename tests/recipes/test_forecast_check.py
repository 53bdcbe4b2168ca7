"""The check questions that each model answers once."""

import json
import re
from pathlib import Path

import pytest

from silab.analyses.forecast.cautions import source_of
from silab.bank.basis import shipped
from silab.bank.checks import load_check
from silab.evidence.basis import Basis
from silab.evidence.check import CheckVerdict
from silab.recipes.forecasting import prompt_version
from tests.conftest import ROOT
from tests.forecasts import check_ids, good_check, json_of, passes_check, reads_the_lever, write_toplines
from tests.scripted import Fault, ScriptedClaude, say, subject

DELAY = ROOT / "examples" / "delay.yaml"


def checks_asked(server):
    return sum(bool(check_ids(request.prompt)) for request in server.requests)


def test_the_shipped_calibration_was_fitted_to_this_prompt():
    assert shipped().prompt == prompt_version()


def test_the_check_is_short_and_shows_no_result():
    check = load_check()
    prompt = check.prompt(after_a_study=True)
    assert len(prompt) / 3 < 4000
    for experiment in check.experiments:
        assert experiment.source.study not in prompt
        assert not any(f"{people.mean}" in prompt for people in experiment.people)


def test_the_example_takes_two_calls_the_first_time_and_one_after(forecast, claude):
    claude.script = passes_check
    first = json_of(forecast(design=DELAY))
    assert len(claude.requests) == 2
    assert json_of(forecast(design=DELAY)) == first
    assert json_of(forecast("--seed", 1, "--dry-run", design=DELAY))["calls"] == 1
    again = json_of(forecast("--out", "again", design=DELAY))
    assert (len(claude.requests), checks_asked(claude)) == (3, 1)
    assert again["effects"] == first["effects"]


def test_a_reply_to_the_check_is_never_used_for_another_model_effort_or_server(forecast, claude, silab):
    forecast()
    forecast("--effort", "high")
    silab("forecast", "offer.yaml", "--model", "sonnet", "--base-url", claude.url)
    assert checks_asked(claude) == 3
    with ScriptedClaude(subject) as other:
        found = json_of(silab("forecast", "offer.yaml", *other.flags, "--json"))
        assert (len(other.requests), found["calibration"]["source"]) == (2, "unskilled")


def test_a_bank_calibrates_only_the_server_that_was_run_on_it(forecast, claude, silab):
    silab("bank", "add", "lab", write_toplines("toplines.csv"))
    silab("bank", "run", "lab", *claude.flags, "--out", "bank")
    assert "12 studies of your bank" in silab("forecast", "offer.yaml", *claude.flags, "--bank", "lab").out
    with ScriptedClaude(claude.script) as other:

        def sentence(*flags):
            return json_of(silab("forecast", "offer.yaml", *other.flags, "--json", *flags))["calibration"]["sentence"]

        assert "your bank" not in sentence("--bank", "lab")
        assert "your bank" in sentence("--calibration", "bank")
        assert "server was port" in silab("bank", "run", "lab", *other.flags, "--out", "bank").err


def test_only_a_forecast_that_was_cut_off_goes_on_at_another_port(forecast, claude, silab):
    def fails_the_check(request):
        if check_ids(request.prompt):
            raise Fault(400)
        return reads_the_lever(request)

    claude.script = fails_the_check
    assert forecast("--out", "run", "--concurrency", 1).code != 0
    with ScriptedClaude(reads_the_lever) as other:
        assert silab("forecast", "offer.yaml", *other.flags, "--out", "run").code == 0
        assert len(other.requests) == 1
        assert "server was port" in silab("forecast", "offer.yaml", *other.flags, "--out", "run").err


def test_a_model_that_fails_by_its_correlation_is_not_said_to_fail_by_its_miss():
    verdict = CheckVerdict(skill=False, miss=17, miss_of_no_effect=19, effects_widening=1, levels_widening=1)
    source = source_of(Basis(shipped=shipped(), calibration=shipped().calibration), verdict, finished=True)
    assert ("too little with people's" in source["sentence"], "17" in source["sentence"]) == (True, False)


def test_random_replies_get_no_effect_sign_or_size(forecast, claude, silab):
    claude.script = subject
    found = json_of(forecast("--out", "run"))
    assert (found["effects"], found["questions"], found["calibration"]["source"]) == ([], [], "unskilled")
    assert "%" not in silab("analyze", "run").out.partition("This run")[0]
    Path("people.csv").write_text("secret_factor,secret_id\n" + "secret_low,Yes\nsecret_high,No\n" * 20)
    for command in (("power", "run"), ("analyze", "run", "--human", "people.csv")):
        done = silab(*command)
        assert (done.code, "No skill" in done.err) == (2, True)
    assert "Forecast effects" not in Path("run/report.html").read_text(encoding="utf-8")


def test_a_model_that_has_failed_is_not_paid_again(forecast, claude):
    claude.script = subject
    forecast()
    found = json_of(forecast(design=DELAY))
    assert (len(claude.requests), found["calibration"]["source"]) == (2, "unskilled")


def test_a_model_that_is_too_sure_gets_wider_intervals(forecast, claude):
    (usual,) = json_of(forecast())["effects"]

    def too_sure(request):
        if not check_ids(request.prompt):
            return reads_the_lever(request)
        entries = good_check(request.prompt)
        for place, entry in enumerate(entries):
            a, b, *_ = entry["numbers"]
            entry["numbers"] = [a, b + (-1) ** place * 10, 2, 2]
        return say(json.dumps({"forecasts": entries}))

    claude.script = too_sure
    found = json_of(forecast("--effort", "high"))
    (wide,) = found["effects"]
    assert wide["estimate"] == usual["estimate"]
    assert wide["error"] > 2 * usual["error"]
    assert re.search(r"\d\.\d times the usual width", found["calibration"]["sentence"])


def test_an_unusable_reply_to_the_check_gives_no_figure_and_is_not_remembered(forecast, claude):
    claude.script = lambda request: say("Hard to say.") if check_ids(request.prompt) else reads_the_lever(request)
    done = forecast()
    assert (done.code, json.loads(done.out)["effects"]) == (1, [])
    claude.script = reads_the_lever
    assert json_of(forecast("--seed", 1))["effects"]


@pytest.mark.parametrize("command", [("forecast", "offer.yaml"), ("audit", "--elicit", "forecast")])
def test_the_local_model_does_not_forecast(forecast, silab, command):
    done = silab(*command, "--model", "local")
    assert (done.code, "cannot forecast" in done.err, Path("runs").exists()) == (2, True, False)
