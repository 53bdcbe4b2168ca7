"""Signals, closed terminals, lost replies and servers that hang."""

import asyncio
import errno
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import silab as api
from silab import Run
from silab.api.interrupts import signals_as_interrupts
from silab.api.watch import Terminal
from tests.runner.test_faults import AUDIT, failing, statuses, until
from tests.scripted import DROP, GARBAGE, subject

pytestmark = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")

QUESTIONS = (
    "{memory: true, questions: [{id: a, text: Rate it, scale: [Low, High]}, {id: b, text: Say why, free_text: true}]}"
)
COMMANDS = {
    "audit": [*AUDIT, "--n", 24],
    "survey": ["survey", "--out", "run", "--phases", 0, "--n-personas", 2, "--strategies", "demographics"],
    "pilot": ["pilot", "questions.yaml", "--out", "run", "--n-personas", 12],
}


def signalling(claude, *numbers, at=2):
    """Sends these to this process while that call is in flight."""

    def script(request):
        for number in numbers if len(claude.requests) == at else ():
            assert signal.getsignal(number) != signal.SIG_DFL  # or the test run itself would die
            os.kill(os.getpid(), number)
        return subject(request)

    claude.script, claude.latency = script, 0.2


def hanging(monkeypatch, calls):
    """The first calls get no reply until the event that is returned is set."""
    from silab.models.anthropic.model import AnthropicModel

    advance, released, waiting = AnthropicModel.advance, threading.Event(), list(range(calls))

    async def slow(*arguments):
        hangs = waiting and waiting.pop() is not None
        turns = await advance(*arguments)
        while hangs and not released.is_set():
            await asyncio.sleep(0.01)
        return turns

    monkeypatch.setattr(AnthropicModel, "advance", slow)
    return released


@pytest.mark.parametrize(
    ("kind", "names"), [("audit", "SIGTERM SIGTERM"), ("survey", "SIGHUP"), ("pilot", "SIGHUP SIGTERM SIGHUP")]
)
def test_stop_signals_buy_no_call_twice(silab, claude, handling, kind, names):
    Path("questions.yaml").write_text(QUESTIONS)
    command = [*COMMANDS[kind], *claude.flags]
    signalling(claude, *(signal.Signals[name] for name in names.split()))
    stopped = silab(*command, "--concurrency", 2)
    manifest = Run("run").manifest
    assert (stopped.code, manifest.stopped, manifest.lost_replies) == (3, "Interrupted.", 0)
    assert manifest.calls == len(claude.requests) < manifest.trials
    assert signal.getsignal(signal.SIGTERM) == signal.getsignal(signal.SIGHUP) == signal.SIG_DFL

    claude.latency = 0
    assert silab(*command).code == 0
    assert claude.billed.total() == manifest.trials


def audit_in_python(claude, **flags):
    return api.audit(protocols=["dictator_game"], model="haiku", base_url=claude.url, out="run", **flags)


@pytest.mark.parametrize(
    ("handler", "raised"), [(signal.SIG_DFL, KeyboardInterrupt), (lambda *_: sys.exit(9), SystemExit)]
)
def test_python_collects_its_calls_and_then_unwinds(silab, claude, handling, handler, raised):
    handling(signal.SIGTERM, handler)
    signalling(claude, signal.SIGTERM)
    with pytest.raises(raised):
        audit_in_python(claude, n=24, concurrency=2)
    assert Run("run").manifest.calls == len(claude.requests) < 24
    assert signal.getsignal(signal.SIGTERM) == handler


def test_a_run_under_nohup_goes_on(silab, claude, handling):
    handling(signal.SIGHUP, signal.SIG_IGN)
    signalling(claude, signal.SIGHUP)
    assert silab(*AUDIT, *claude.flags, "--n", 4, "--concurrency", 2).code == 0


def test_other_threads_leave_signals_alone(handling):
    seen = []

    def look():
        with signals_as_interrupts():
            seen.append(signal.getsignal(signal.SIGTERM))

    (thread := threading.Thread(target=look)).start()
    thread.join()
    assert seen == [signal.SIG_DFL]


@pytest.mark.parametrize(("name", "lost"), [("SIGTERM", 2), ("SIGHUP", 0)])
def test_slow_calls_are_given_up_and_counted_unless_the_terminal_is_gone(
    silab, claude, handling, monkeypatch, name, lost
):
    monkeypatch.setattr("silab.api.execute.GRACE", 0)
    released, ticks = hanging(monkeypatch, 2), []

    def tick(self):
        if len(claude.requests) == 2:
            ticks.append(None)
            if len(ticks) == 1:
                os.kill(os.getpid(), signal.Signals[name])
            if len(ticks) == 8:
                released.set()

    monkeypatch.setattr(Terminal, "tick", tick)
    assert silab(*AUDIT, *claude.flags, "--n", 8, "--concurrency", 2).code == 3
    assert (Run("run").manifest.lost_replies, Run("run").manifest.calls) == (lost, 2 - lost)


def test_a_closed_terminal_loses_no_call(silab, claude, handling):
    claude.latency = 0.3
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "silab", *AUDIT, *claude.flags, "--n", "50", "--concurrency", "4"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        until(lambda: len(claude.requests) >= 4)
        os.close(ours)
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 3
    assert Run("run").manifest.calls == len(claude.requests) < 50
    assert Path("run/responses.csv").is_file()


@pytest.mark.parametrize("code", [errno.EIO, errno.EPIPE, errno.ENOSPC])
def test_progress_that_cannot_be_written_stops_nothing(silab, claude, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        patch.setattr("silab.api.watch.LOG_INTERVAL", 0)
        patch.setattr(sys.stderr, "write", refuse)
        assert audit_in_python(claude, n=4).exit_status == 0


@pytest.mark.parametrize("flags", [[], ["--max-cost", 1], ["--batch"]])
def test_lost_replies_are_counted_and_said(silab, claude, flags):
    claude.script = failing(DROP, GARBAGE, DROP)
    done = silab(*AUDIT, *claude.flags, "--n", 6, *flags)
    manifest = Run("run").manifest
    assert (done.code, manifest.lost_replies, manifest.calls, claude.billed.total()) == (0, 3, 6, 9)
    assert manifest.unconfirmed_cost > manifest.cost / 2
    said = f"3 replies were lost, and may have been billed, about ${manifest.cost / 2:.6f}".rstrip("0")
    assert said in done.out
    assert said in Path("run/report.html").read_text(encoding="utf-8")
    assert said in silab(*AUDIT, *claude.flags, "--n", 6, "--json").err


def test_lost_replies_are_said_in_python_and_at_an_unknown_price(silab, claude, monkeypatch, capsys):
    monkeypatch.setattr("silab.api.preview.find_price", lambda *_: None)
    claude.script = failing(DROP)
    manifest = audit_in_python(claude, n=2).manifest
    assert (manifest.lost_replies, manifest.cost) == (1, None)
    assert "1 reply was lost, and may have been billed." in capsys.readouterr().err


def test_a_run_whose_every_reply_was_lost_starts_over_and_still_counts_them(silab, claude):
    claude.script = lambda request: DROP
    assert silab(*AUDIT, *claude.flags, "--n", 2, "--concurrency", 1).code == 3
    claude.script, lost = subject, claude.billed.total()
    assert silab(*AUDIT, *claude.flags, "--n", 2, "--seed", 5).code == 0
    assert Run("run").manifest.lost_replies == lost > 0


def test_a_hang_shows_true_progress_and_what_it_waits_for(silab, claude, monkeypatch):
    monkeypatch.setattr("silab.runner.live.FIRST_SILENCE", 0.05)
    released, say = hanging(monkeypatch, 2), Terminal.say

    def release_once_told(self, message):
        say(self, message)
        if message.startswith("Waiting for 2 "):
            released.set()

    monkeypatch.setattr(Terminal, "say", release_once_told)
    done = silab(*AUDIT, *claude.flags, "--n", 8)
    after = done.err.partition("Waiting for 2 replies from anthropic/claude-haiku-5-5 at 127.0.0.1. None has come")[2]
    assert "6/8" in after
    assert statuses() == {"ok": 8}


def test_the_bar_catches_up_with_answers_that_came_at_once(capsys):
    terminal = Terminal(yes=True)
    terminal.show_progress(8, 0)
    for _ in range(6):
        terminal.answered(0)
    assert "6/8" not in capsys.readouterr().err
    terminal._bar.drawn_at -= 60
    terminal.tick()
    assert "6/8" in capsys.readouterr().err
    terminal.end()


def test_a_reader_that_blocks_a_replacement_for_a_moment_stops_nothing(silab, claude, monkeypatch):
    """As on Windows, where a file cannot be replaced while it is open."""
    replace, refused = Path.replace, {}

    def once_refused(draft, target):
        if draft not in refused:
            refused[draft] = Path(target).name
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", once_refused)
    assert silab(*AUDIT, *claude.flags, "--n", 2).code == silab("report", "run").code == 0
    assert {"responses.csv", "replication.zip"} < set(refused.values())
