"""A reply gets the room that its form needs, and more if it is cut off."""

from pathlib import Path

import pytest

from silab import Run
from silab.api.execute import execute
from silab.recipes.job import Settings
from silab.recipes.pilot import PilotOptions
from tests.forecasts import APOLOGY
from tests.models.openai.test_model import column
from tests.qsf import matrix, saved
from tests.runner.test_budget import bill
from tests.runner.test_faults import AUDIT, failing, statuses
from tests.scripted import output_tokens, say, subject
from tests.scripted_openai import ScriptedOpenAI

TWO = [*AUDIT, "--n", 2, "--concurrency", 1]
OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}


@pytest.fixture(autouse=True)
def no_report(monkeypatch):
    monkeypatch.setattr("silab.api.execute.write_derived_files", lambda run: None)


def limits(claude):
    return [request.body["max_tokens"] for request in claude.requests]


def test_a_matrix_of_240_rows_is_answered_in_one_call(silab, claude):
    points = [f"{word} likely to recommend it to a friend" for word in ("Not at all", "Fairly", "Extremely")]
    saved(matrix("brands", [f"Brand {row}" for row in range(240)], points))
    settings = Settings(model="haiku", base_url=claude.url)
    execute(PilotOptions(design=Path("s.qsf"), n=1).job(settings), settings.limits(), Path("run"))
    assert (column("status"), len(claude.requests)) == (["ok"] * 240, 1)
    assert output_tokens(subject(claude.requests[0]), thinking=0) > 4096


@pytest.mark.parametrize("flags", [[], ["--batch"], ["--strategy", "full_framework"]])
def test_a_reply_that_is_cut_off_is_asked_for_again_with_more_room(silab, claude, flags):
    claude.thinking = 20_000
    assert silab(*TWO, *claude.flags, *flags).code == 0
    assert (statuses(), sorted(set(limits(claude)))) == ({"ok": 2}, [4096, 16_384, 64_000])
    assert limits(claude).count(4096) == limits(claude).count(16_384) == 2
    assert Run("run").manifest.tokens.output == claude.usage["output_tokens"]


@pytest.mark.parametrize("flags", [[], ["--strategy", "full_framework"]])
def test_an_openai_server_gets_more_room_too(silab, flags):
    with ScriptedOpenAI() as server:
        server.thinking = 5000
        assert silab(*TWO, *server.flags, *flags).code == 0
    assert {body["max_tokens"] for body in server.bodies} == {4096, 16_384}


def test_a_forecast_that_is_cut_off_is_not_asked_for_at_the_same_limit(silab, claude):
    claude.thinking = 20_000
    silab("forecast", APOLOGY, "--repeats", 1, "--out", "run", *claude.flags)
    assert set(statuses()) == {"ok"}
    assert set(limits(claude)) == {16_000, 64_000}
    assert max(claude.billed.values()) == 1


@pytest.mark.parametrize(
    ("flags", "asked"),
    [([], [4096, 16_384, 64_000]), (["--max-tokens", 32_000], [32_000]), (["--effort", "max"], [64_000])],
)
def test_room_ends_at_the_most_or_at_the_users_own_limit(silab, claude, flags, asked):
    claude.thinking = 100_000
    for _ in range(2):
        silab(*TWO, *claude.flags, *flags)
    assert (limits(claude), statuses()) == (asked * 2, {"invalid": 2})
    assert f"thinking used up all {asked[-1]:,} tokens" in column("reason")[0]


def test_a_model_that_has_no_more_room_ends_the_trial(silab):
    with ScriptedOpenAI() as server:
        server.thinking, server.most_output = 9000, 8192
        assert silab(*TWO, *server.flags).code == 1
    assert statuses() == {"invalid": 2}
    assert "more room was refused" in column("reason")[0]


def test_a_full_context_is_not_asked_again(silab, claude):
    claude.script = lambda request: say("Well", "model_context_window_exceeded")
    silab(*TWO, *claude.flags)
    assert limits(claude) == [4096] * 2


@pytest.mark.parametrize("batch", [[], ["--batch"]])
def test_the_cap_covers_the_larger_call_and_a_resumed_run_goes_on_from_it(silab, claude, batch):
    claude.thinking = 20_000
    flags = [*TWO, "--model", "sonnet", "--base-url", claude.url, *batch]
    assert silab(*flags, "--max-cost", 0.3).code == 3
    assert 0 < bill(claude, batch) <= 0.3
    assert 64_000 not in limits(claude)
    assert silab(*flags, "--max-cost", 5).code == 0
    assert sorted(limits(claude)) == sorted([4096, 16_384, 64_000] * 2)
    assert Run("run").manifest.cost == pytest.approx(bill(claude, batch))


def test_a_long_call_is_streamed_and_so_outlasts_an_idle_limit(silab, claude):
    claude.thinking, claude.silent_tokens = 20_000, 5000
    assert silab(*TWO, *claude.flags, "--max-tokens", 32_000, "--strategy", "full_framework").code == 0
    manifest = Run("run").manifest
    assert (manifest.calls, manifest.lost_replies, all(column("modules"))) == (6, 0, True)
    assert manifest.tokens.cache_read == claude.usage["cache_read_input_tokens"] > 0


@pytest.mark.parametrize("ending", [[], [OVERLOADED]])
def test_a_stream_that_breaks_off_is_counted_as_lost_and_never_scored(silab, claude, ending):
    claude.script = failing(say('{"answer": 5}') | {"breaks_off": ending})
    assert silab(*TWO, *claude.flags, "--max-tokens", 32_000).code == 0
    assert (len(claude.requests), Run("run").manifest.lost_replies) == (3, 1)
