"""How a run talks to whoever started it."""

import sys
import time
from contextlib import suppress
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from silab.api.preview import Preview
from silab.base.errors import InputError
from silab.display.blocks import plain
from silab.display.formats import dollars

LIVE_INTERVAL = 0.2
LOG_INTERVAL = 20  # seconds between updates where nobody is watching a terminal
PACE_SECONDS = 600  # the time left goes by the pace over these


class _Stderr:
    """Drops what a closed terminal, a broken pipe or a full disk will not take, since no message is worth a call."""

    def write(self, text: str) -> None:
        with suppress(OSError):
            sys.stderr.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            sys.stderr.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr, name)


STDERR: Any = _Stderr()


class Watcher:
    """Silent, and agrees to everything. Subclass it to show or to stop a run."""

    def begin(self, preview: Preview) -> None:
        """Called before anything is paid or written. Raise to decline."""

    def answered(self, cost: float) -> None: ...

    def say(self, message: str) -> None: ...

    def tick(self) -> None:
        """Called several times a second, whether or not anything is answered."""

    def end(self) -> None: ...

    def wants_stop(self) -> str | None:
        """Polled several times a second. A reason stops the run once its calls in flight are collected."""
        return None


class _Bar:
    """A line drawn over itself. rich's own display shows nothing in a log, and needs widgets in a notebook."""

    def __init__(self, trials: int, done: int) -> None:
        self.done, self.cost = done, 0.0
        watched = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._interval = LIVE_INTERVAL if watched else LOG_INTERVAL
        self._console = Console(file=STDERR, color_system=None, force_jupyter=False)
        times = (TimeElapsedColumn(), "so far,", TimeRemainingColumn(), "left")
        columns = (MofNCompleteColumn(), "trials", BarColumn(20), *times, "{task.fields[cost]}")
        self._progress = Progress(*columns, console=self._console, speed_estimate_period=PACE_SECONDS)
        self._task = self._progress.add_task("", total=trials, completed=done, cost="")
        self._line, self.drawn_at = "", time.monotonic()
        if watched:
            self.draw()

    @property
    def is_shown(self) -> bool:
        """A log gets none for a run that is soon over."""
        return bool(self._line)

    def draw(self) -> None:
        self._progress.update(self._task, completed=self.done, cost=dollars(self.cost) if self.cost else "")
        pieces = self._console.render_lines(self._progress.get_renderable())[0]
        line = "".join(piece.text for piece in pieces).rstrip()
        STDERR.write("\r" + line.ljust(len(self._line)))
        STDERR.flush()
        self._line, self.drawn_at = line, time.monotonic()

    def draw_if_due(self) -> None:
        if time.monotonic() - self.drawn_at >= self._interval:
            self.draw()

    def erase(self) -> None:
        STDERR.write("\r" + " " * len(self._line) + "\r")

    def end(self) -> None:
        """In a terminal, a full bar gives its line to the answer. In a notebook it may be all that a cell shows."""
        if sys.stderr.isatty() and self._progress.tasks[0].total == self.done:
            self.erase()
        elif self.is_shown:
            self.draw()
            STDERR.write("\n")


class Terminal(Watcher):
    """The model, the size and a progress bar on stderr, which a notebook shows too."""

    def __init__(self, *, yes: bool) -> None:
        self._yes = yes
        self._bar: _Bar | None = None

    def begin(self, preview: Preview) -> None:
        for line in preview.lines():
            self.say(line)
        if preview.needs_consent and not self._yes:
            confirm("This is a large paid run.", "Pass --yes to run it, or cap it with --max-cost.")
        if preview.to_ask.trials and not preview.by_hand:
            self.show_progress(preview.trials, preview.trials - preview.to_ask.trials)

    def show_progress(self, trials: int, done: int) -> None:
        self._bar = _Bar(trials, done)

    def answered(self, cost: float) -> None:
        if self._bar:
            self._bar.done += 1
            self._bar.cost = cost or self._bar.cost
            self._bar.draw_if_due()

    def say(self, message: str) -> None:
        if self._bar and self._bar.is_shown:
            self._bar.erase()
        STDERR.write(f"{plain(message)}\n")
        if self._bar:
            self._bar.draw()

    def tick(self) -> None:
        if self._bar:
            self._bar.draw_if_due()

    def end(self) -> None:
        if self._bar:
            self._bar.end()
        self._bar = None


def confirm(what: str, remedy: str) -> None:
    if sys.stdin is None or not sys.stdin.isatty():
        raise InputError(f"{what} {remedy}")
    print(f"{what} Go on? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("Not started.")
