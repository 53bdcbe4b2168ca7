"""How a run talks to whoever started it."""

import sys
from contextlib import suppress
from typing import Any

from tqdm import tqdm

from silab.api.preview import Preview
from silab.base.errors import InputError
from silab.display.blocks import plain
from silab.display.formats import dollars

LOG_INTERVAL = 20  # seconds between updates where nobody is watching a terminal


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


class Terminal(Watcher):
    """The model, the size and a progress bar on stderr, which a notebook shows too."""

    def __init__(self, *, yes: bool) -> None:
        self._yes = yes
        self._bar: Any = None

    def begin(self, preview: Preview) -> None:
        for line in preview.lines():
            self.say(line)
        if preview.needs_consent and not self._yes:
            confirm("This is a large paid run.", "Pass --yes to run it, or cap it with --max-cost.")
        if preview.to_ask.trials and not preview.by_hand:
            self.show_progress(preview.trials, preview.trials - preview.to_ask.trials)

    def show_progress(self, trials: int, done: int) -> None:
        interval = 0.2 if sys.stderr.isatty() or "ipykernel" in sys.modules else LOG_INTERVAL
        self._bar = tqdm(
            total=trials, initial=done, unit="trial", mininterval=interval, miniters=1, file=STDERR, dynamic_ncols=True
        )

    def answered(self, cost: float) -> None:
        if self._bar is not None:
            if cost:
                self._bar.set_postfix_str(dollars(cost), refresh=False)
            self._bar.update()

    def say(self, message: str) -> None:
        tqdm.write(plain(message), file=STDERR)

    def tick(self) -> None:
        if self._bar is not None:
            self._bar.update(0)  # draws the answers that came too soon after the last drawing

    def end(self) -> None:
        if self._bar is not None:
            self._bar.close()


def confirm(what: str, remedy: str) -> None:
    if sys.stdin is None or not sys.stdin.isatty():
        raise InputError(f"{what} {remedy}")
    print(f"{what} Go on? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("Not started.")
