"""What 4063ac6 stored opens whole, and what was cut off goes on without buying a trial again."""

import json
import shutil
from pathlib import Path

import pytest

import silab as api
from tests.forecasts import json_of, reads_the_lever
from tests.recipes.test_registering import edit_content, edit_date
from tests.released.second_release import COMMANDS, command, unpack
from tests.scripted import subject


def script(request):
    return reads_the_lever(request) if "A lever at" in request.prompt else subject(request)


def figures_in(stored, now):
    """`now`, with only the keys of `stored`, since JSON may gain keys."""
    if isinstance(stored, dict):
        return {key: figures_in(stored[key], now[key]) for key in stored}
    if isinstance(stored, list) and len(stored) == len(now):
        return [figures_in(*pair) for pair in zip(stored, now, strict=True)]
    return stored if isinstance(stored, float) and now == pytest.approx(stored) else now


@pytest.mark.parametrize("name", ["forecast", "calibrated"])
def test_a_forecast_has_the_figures_and_digest_that_it_was_registered_with(silab, tmp_path, name):
    unpack("finished", tmp_path)
    stored = json.loads(Path(name, "scores.json").read_text())
    del stored["outside"], stored["warnings"], stored["calibration"]["sentence"]
    assert stored["effects"][0]["interval"]
    assert figures_in(stored, api.Run(name).summary) == stored
    assert stored["digest"] in silab("analyze", name).out
    assert [silab(verb, name).code for verb in ("report", "power")] == [0, 0]


@pytest.mark.parametrize(
    "edit", [edit_date, lambda run: edit_content(run, "calibration", lambda text: text.replace("[0.", "[-0."))]
)
def test_one_that_was_edited_is_refused(silab, tmp_path, edit):
    unpack("finished", tmp_path)
    edit("forecast")
    assert "was changed after" in silab("analyze", "forecast").err


@pytest.mark.parametrize("name", ["bank", "audit", "qsf", "open"])
def test_other_runs_have_their_answers(silab, tmp_path, name):
    unpack("finished", tmp_path)
    stored = Path(name, "responses.csv").read_bytes().decode("utf-8-sig").splitlines()
    assert silab("export", name).out.lstrip("\ufeff").splitlines() == stored
    assert silab("report", name).code == 0


def test_a_bank_keeps_its_scores_and_its_calibration_is_listed(silab, tmp_path):
    unpack("finished", tmp_path)
    stored = json.loads(Path("bank/scores.json").read_text())
    assert figures_in(stored, api.Run("bank").summary) == stored
    (bank,) = json_of(silab("bank", "list", "--json"))["banks"]
    assert (bank["studies"], bank["models"]) == (12, ["anthropic/claude-haiku-5-5 (earlier prompt)"])


@pytest.mark.parametrize("name", [name for name, (_, cut_after) in COMMANDS.items() if cut_after])
def test_a_run_that_was_cut_off_buys_only_what_it_lacks(silab, claude, tmp_path, name):
    unpack("cut_off", tmp_path)
    claude.script, paid = script, api.Run(name).manifest.calls
    done = silab(*command(name, claude))
    assert done.code == 0, done.err
    assert api.Run(name).manifest.calls == paid + len(claude.requests)
    unpack("finished", whole := tmp_path / "whole")
    assert 0 < paid < api.Run(name).manifest.calls == api.Run(whole / name).manifest.calls


def test_a_forecast_that_was_cut_off_is_found_in_its_default_folder(silab, claude, tmp_path):
    unpack("cut_off", tmp_path)
    shutil.move("forecast", folder := Path("runs/forecast-0123abcd"))
    found = json_of(silab("forecast", "apology.yaml", *claude.flags, "--json"))
    assert (len(claude.requests), found["format"], list(Path("runs").iterdir())) == (1, 1, [folder])


def test_a_run_that_was_begun_under_a_short_name_keeps_its_model(silab, claude):
    flags = ("audit", "--protocols", "dictator_game", "--base-url", claude.url, "--json")
    silab(*flags, "--model", "claude-sonnet-5-5", "--n", 2)
    assert silab(*flags, "--model", "sonnet", "--n", 4).code == 0
    (folder,) = Path("runs").iterdir()
    assert (api.Run(folder).manifest.spec.sampling.model_id, len(claude.requests)) == ("claude-sonnet-5-5", 4)


def test_an_earlier_calibration_resumes_its_forecast_and_begins_no_other(silab, claude, tmp_path):
    unpack("cut_off", tmp_path)
    unpack("finished", tmp_path / "whole")
    claude.script, flags = script, ("forecast", "offer.yaml", "--calibration", "whole/bank", *claude.flags)
    assert "calibrates an earlier prompt" in silab(*flags, "--out", "another").err
    assert (silab(*flags, "--out", "calibrated").code, len(claude.requests)) == (0, 1)
