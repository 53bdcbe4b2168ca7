"""Run folders as an earlier release stored them, with scripted answers. Add an archive for each new format."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from silab import Run

COMMANDS = {
    "audit": ["audit", "--protocols", "dictator_game", "trolley_switch", "--n", 3, "--strategy", "full_framework"],
    "survey": ["survey", "--strategies", "baseline_static", "rules_only", "--n-personas", 3],
    "pilot": ["pilot", "questions.yaml"],
}
CORRECTED = {"pilot": ("interval", "se", "p")}  # they were too sure


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("runs_format_1.zip"), tmp_path)


def assert_keeps(now, then, corrected=()):
    """Mappings may gain keys."""
    if isinstance(then, dict):
        for name, value in then.items():
            if name not in corrected:
                assert_keeps(now[name], value, corrected)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_keeps(*pair, corrected)
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then)


@pytest.mark.parametrize("kind", COMMANDS)
def test_it_gives_the_rows_and_scores_that_it_was_stored_with(silab, kind):
    rows = list(csv.DictReader(Path(kind, "responses.csv").read_text().splitlines()))
    assert rows
    assert_keeps(list(csv.DictReader(silab("export", kind).out.splitlines())), rows)
    now, then = json.loads(json.dumps(Run(kind).summary)), json.loads(Path(kind, "scores.json").read_text())
    assert_keeps(now, then, CORRECTED.get(kind, ()))
    assert silab("report", kind).code == 0


@pytest.mark.parametrize(("kind", "calls_left"), [("audit", 5), ("survey", 0), ("pilot", 0)])
def test_it_resumes_and_buys_nothing_again(silab, claude, kind, calls_left):
    """The audit stopped within a tool loop, and its thinking blocks are bound to the wording of the tools."""
    done = silab(*COMMANDS[kind], "--pack", "pack", "--out", kind, *claude.flags)
    assert (done.code, len(claude.requests)) == (0, calls_left)
