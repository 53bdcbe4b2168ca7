import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from silab import Run
from silab.api.folder import locked
from silab.journal.store import Journal, open_journal
from silab.models.anthropic.model import AnthropicModel
from silab.models.base import PassingFault
from silab.runner.pace import TRIES, wait_after
from tests.scripted import DROP, GARBAGE, Fault, answer, flaky, say, signature, subject, use

AUDIT = ["audit", "--protocols", "dictator_game", "--out", "run"]


def statuses():
    return dict(Run("run").statuses)


def failing(*faults):
    """Each of these once, and then a proper subject."""
    waiting = list(faults)

    def script(request):
        fault = waiting.pop(0) if waiting else subject(request)
        if isinstance(fault, Fault):
            raise fault
        return fault

    return script


def start(claude, *flags):
    command = [sys.executable, "-m", "silab", *AUDIT, *claude.flags, *map(str, flags)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_eleven_passing_faults_in_a_row_lose_nothing(silab, claude):
    claude.script = failing(*([*map(Fault, (409, 429, 500, 504, 529)), DROP, GARBAGE] * 2)[: TRIES - 1])
    assert silab(*AUDIT, *claude.flags, "--n", 2, "--concurrency", 1).code == 0
    assert statuses() == {"ok": 2}


def test_retry_after_is_waited_for_in_full(silab, claude, monkeypatch):
    waits = []

    async def sleep(self, seconds):
        waits.append(seconds)

    monkeypatch.setattr("silab.runner.state.Halt.sleep", sleep)
    claude.script = failing(Fault(429, headers={"retry-after": "90"}))
    done = silab(*AUDIT, *claude.flags, "--n", 2)
    assert 90 <= waits[0] < 91
    assert "Waiting, then trying again: HTTP 429" in done.err


def test_waits_grow_and_differ():
    waits = [[wait_after(PassingFault("busy"), tries) for _ in range(20)] for tries in (1, 3, 5)]
    assert max(waits[0]) < min(waits[1]) <= max(waits[1]) < min(waits[2])
    assert len(set(waits[0])) > 1


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (Fault(401), "ANTHROPIC_API_KEY"),
        (Fault(402), "no balance"),
        (Fault(400, "Your credit balance is too low"), "no balance"),
        (Fault(429, code="enforced_spend_limit_reached"), "spending limit"),
        (Fault(404), "--model"),
        (Fault(400, "no such effort"), "no such effort"),
    ],
)
def test_a_lasting_fault_stops_the_run_at_once_and_it_can_be_mended(silab, claude, fault, said):
    claude.script = failing(*[fault] * 99)
    stopped = silab(*AUDIT, *claude.flags, "--n", 20, "--concurrency", 2)
    assert stopped.code == 2
    assert said in stopped.err
    assert len(claude.requests) <= 2

    claude.script = subject
    assert silab(*AUDIT, *claude.flags, "--n", 10, "--effort", "low").code == 0


@pytest.mark.parametrize("batch", [[], ["--batch"]])
@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (Fault(403), "refused the key"),
        (Fault(400, "You have reached your specified API usage limits."), "spending limit"),
        (Fault(429, code="contract_spend_limit_reached"), "spending limit"),
        (Fault(400, code="organization_on_hold"), "will not serve this account"),
        (Fault(400, code="cmek_key_disabled"), "will not serve this account"),
    ],
)
def test_an_account_that_is_barred_midway_stops_the_run_and_marks_no_trial(silab, claude, fault, said, batch):
    claude.script = failing(answer(5), *[fault] * 99)
    stopped = silab(*AUDIT, *claude.flags, "--n", 4, "--concurrency", 1, *batch)
    assert (stopped.code, statuses()) == (2, {"ok": 1, "pending": 3})
    assert said in stopped.err


@pytest.mark.parametrize("fault", [Fault(413), Fault(500, headers={"x-should-retry": "false"})])
def test_a_call_that_cannot_pass_is_tried_once(silab, claude, fault):
    claude.script = failing(answer(5), fault)
    silab(*AUDIT, *claude.flags, "--n", 3, "--concurrency", 1)
    assert (statuses(), len(claude.requests)) == ({"ok": 2, "error": 1}, 3)


def test_a_missing_key_is_named(silab, claude, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    done = silab(*AUDIT, *claude.flags)
    assert done.code == 2
    assert "ANTHROPIC_API_KEY" in done.err


def test_a_provider_that_stays_down_stops_the_run_unfinished(silab, claude):
    claude.script = failing(*[Fault(500)] * 999)
    done = silab(*AUDIT, *claude.flags, "--n", 40, "--concurrency", 2)
    assert done.code == 3
    assert len(claude.requests) <= 2 * TRIES
    assert "UNFINISHED" in done.out

    claude.script = subject
    assert silab(*AUDIT, *claude.flags, "--n", 40).code == 0


def test_concurrency_falls_to_the_providers_limit(silab, claude):
    claude.latency, claude.most_in_flight = 0.01, 4
    assert silab(*AUDIT, *claude.flags, "--n", 200, "--concurrency", 32).code == 0
    assert claude.throttled < 200


def test_a_subject_that_strays_is_told_no_and_one_that_never_answers_is_invalid(silab, claude):
    def stray(request):
        other = "anes_001" if request.persona_id != "anes_001" else "anes_002"
        return use("get_persona_modules", persona_id=other, modules=["politics"])

    claude.script = stray
    assert silab(*AUDIT, *claude.flags, "--n", 2, "--strategy", "full_framework").code == 1
    assert statuses() == {"invalid": 2}
    assert all(block["is_error"] for block in claude.requests[-1].body["messages"][-1]["content"])
    assert [row["modules"] for row in Run("run").rows()] == [[], []]


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        ("stop_sequence", "ok"),
        ("max_tokens", "invalid"),
        ("model_context_window_exceeded", "invalid"),
        ("refusal", "refused"),
        ("schema_enforcement_failed", "error"),
        ("tool_use", "error"),
        ("something_new", "error"),
    ],
)
def test_every_stop_reason(silab, claude, stop, status):
    claude.script = lambda request: say('{"answer": 5}', stop)
    silab(*AUDIT, *claude.flags, "--n", 2)
    assert statuses() == {status: 2}


def test_a_paused_turn_is_sent_back_to_go_on(silab, claude):
    thinking = {"type": "thinking", "thinking": "", "signature": "signed"}
    claude.script = failing({"content": [thinking], "stop_reason": "pause_turn"}, answer(4), answer(6))
    assert silab(*AUDIT, *claude.flags, "--n", 2, "--concurrency", 1).code == 0
    resent = claude.requests[1].body
    assert resent["messages"][-1] == {"role": "assistant", "content": [thinking | {"signature": signature(resent, 1)}]}


def test_a_second_process_is_refused(silab, claude):
    with locked(Path("run")):
        done = silab(*AUDIT, *claude.flags)
    assert (done.code, claude.requests) == (2, [])
    assert "another process" in done.err


def test_a_call_is_sent_only_once_its_hold_and_its_earlier_turns_are_committed(silab, claude, monkeypatch):
    advance, seen = AnthropicModel.advance, []

    async def advance_watched(self, trial, turns, tools):
        with open_journal(Path("run")) as other:
            (holds,) = other.db.execute("SELECT count(*) FROM holds WHERE trial_id = ?", (trial.id,)).fetchone()
            seen.append((holds, other.turns(trial.id) == turns))
        return await advance(self, trial, turns, tools)

    monkeypatch.setattr(AnthropicModel, "advance", advance_watched)
    assert silab(*AUDIT, *claude.flags, "--n", 12, "--strategy", "full_framework", "--concurrency", 8).code == 0
    assert seen == [(1, True)] * 36


def test_a_full_disk_leaves_the_journal_whole(silab, claude, monkeypatch):
    record = Journal.record

    def record_on_a_small_disk(self, *arguments):
        self.db.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the pages already in use
        record(self, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "record", record_on_a_small_disk)
        full = silab(*AUDIT, *claude.flags, "--n", 50, "--concurrency", 2)
    assert full.code == 3
    assert "disk is full" in full.err

    assert silab(*AUDIT, *claude.flags, "--n", 50).code == 0
    assert statuses() == {"ok": 50}
    assert claude.billed.total() <= 50 + 2
    journal = sqlite3.connect("run/journal.sqlite")
    assert journal.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    journal.close()


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
def test_ctrl_c_collects_the_calls_in_flight(silab, claude):
    claude.latency = 0.3
    process = start(claude, "--n", 50, "--concurrency", 4)
    until(lambda: len(claude.requests) >= 4)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 3
    assert Run("run").manifest.calls == len(claude.requests) < 50

    claude.latency = 0
    assert silab(*AUDIT, *claude.flags, "--n", 50).code == 0
    assert claude.billed.total() == 50


def test_faults_and_kills_leave_every_trial_answered_once(silab, claude):
    claude.script = flaky(0.25)
    flags = ["--n", 50, "--strategy", "full_framework", "--concurrency", 8]
    for billed in sorted(random.Random(1).sample(range(10, 110), 2)):
        process = start(claude, *flags)
        until(lambda billed=billed: claude.billed.total() >= billed)
        process.kill()
        process.wait()
    assert "killed" in Run("run").unfinished

    assert silab(*AUDIT, *claude.flags, *flags).code == 0
    assert statuses() == {"ok": 50}
    assert Run("run").manifest.calls == len(claude.billed) == 150
    assert claude.billed.total() <= 150 + 2 * 8


def test_old_errors_do_not_keep_new_trials_from_being_asked(silab, claude, monkeypatch):
    def reject_one_condition(request):
        if "saved" not in request.prompt and len(claude.requests) > 1:
            raise Fault(400, "filtered")
        return subject(request)

    monkeypatch.setattr("silab.runner.state.MOST_FAILURES_IN_A_ROW", 3)
    claude.script = reject_one_condition
    for n in (6, 8):
        silab(
            "audit", "--protocols", "risky_choice_framing", "--out", "run", *claude.flags, "--n", n, "--concurrency", 1
        )
        assert statuses() == {"ok": n, "error": n}


def test_a_larger_n_that_cannot_start_leaves_the_finished_run_as_it_was(silab, claude, monkeypatch):
    silab(*AUDIT, *claude.flags, "--n", 4)
    scores = Path("run/scores.json").read_text()
    monkeypatch.delenv("ANTHROPIC_API_KEY")

    assert silab(*AUDIT, *claude.flags, "--n", 400).code == 2
    assert Path("run/scores.json").read_text() == scores
    assert silab(*AUDIT, *claude.flags, "--n", 4).code == 0
    assert statuses() == {"ok": 4}
