"""A user's own folder from before forecasters stated their doubt.

`before_doubt.tar.xz` has what `silab languages new de` wrote in 4063ac6, and three runs that it began with that folder
and cut off after two scripted replies.
"""

import shutil
from pathlib import Path

import pytest

from silab.languages.folders import FORECAST_FILE, load_language, own_folder
from tests.forecasts import passes_check
from tests.languages.english import english_in

STORED = {
    "pilot": ("pilot tempolimit.yaml --n 3", 1),
    "forecast": ("forecast tempolimit.yaml", 1),
    "audit": ("audit --elicit forecast --protocols mine.yaml asch_conformity --n 2 --language de", 2),
}


@pytest.fixture(autouse=True)
def stored(silab, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("before_doubt.tar.xz"), stored := tmp_path / ".old", filter="data")
    shutil.move(stored / "silab-home" / "languages", tmp_path / ".languages")
    shutil.copytree(tmp_path / ".languages", own_folder())
    shutil.copytree(stored, ".", dirs_exist_ok=True)


def test_subjects_are_still_asked_in_its_wording(silab, claude):
    assert silab("pilot", "tempolimit.yaml", "--n", 2, "--out", "new", *claude.flags).code == 0
    assert claude.requests
    assert not english_in(" ".join(one.system + one.prompt for one in claude.requests))
    assert silab("audit", "--protocols", "sunk_cost", "--language", "de", "--dry-run", *claude.flags).code == 0


def test_a_forecaster_is_told_what_doubt_is_and_the_user_what_is_in_english(silab, claude):
    shown = silab("forecast", "tempolimit.yaml", "--dry-run", *claude.flags).out
    assert "Then state your doubt about each question" in shown
    assert "The respondents are deutschsprachige Erwachsene" in shown
    assert "does not translate them: rules/forecast/prompt.yaml; line_total, line_ranks in rules/pages" in shown


def test_a_placeholder_alone_does_not_make_its_prompt_whole():
    path = own_folder() / "de" / FORECAST_FILE
    path.write_text(path.read_text(encoding="utf-8").replace(".{date}\n", ".{date}{setting}\n"), encoding="utf-8")
    assert "state your doubt" in load_language("de").phrases(FORECAST_FILE)["prompt"]


@pytest.mark.parametrize("name", STORED)
def test_its_runs_open_and_resume_with_their_own_copy(silab, claude, name):
    command, calls_left = STORED[name]
    claude.script = passes_check
    assert silab("report", name).code == 0
    assert silab(*command.split(), "--out", name, *claude.flags).code == 0
    assert len(claude.requests) == calls_left
    assert not any("doubt" in one.prompt or "The setting" in one.prompt for one in claude.requests)
