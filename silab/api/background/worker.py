"""The process that carries out a chat's run. It outlives the server, and takes only the run's folder."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

import silab
from silab.api.background.orders import CANCEL_FILE, LOG_FILE, account, read_order, sharing_out
from silab.api.execute import claim
from silab.api.watch import STDERR, Watcher
from silab.base.settings import setting
from silab.display.blocks import plain
from silab.journal.manifest import read_manifest
from silab.journal.records import Limits
from silab.journal.store import open_journal
from silab.recipes.job import Job

CANCELLED = "Cancelled from a chat."


def spawn(out: Path, base_url: str | None) -> subprocess.Popen[bytes]:
    """The key and the address, which may hold a secret too, travel only in the environment."""
    # So that the worker is this same silab, even where it is not installed, as in the bundle.
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(Path(silab.__file__).parents[1])]))
    env = {**os.environ, "PYTHONPATH": path, "SILAB_BASE_URL": base_url or "", "PYTHONIOENCODING": "utf-8"}
    (out / LOG_FILE).unlink(missing_ok=True)
    with (out / LOG_FILE).open("xb") as log:
        command = [sys.executable, "-P", "-m", "silab.api.background", str(out)]
        process = _detached(command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    Thread(target=process.wait, daemon=True).start()  # or it would linger as a zombie
    return process


def _detached(command: list[str], **how: Any) -> subprocess.Popen[bytes]:
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        # A client may keep its server in a job that ends with it, and may forbid leaving that job.
        with suppress(PermissionError):
            return subprocess.Popen(command, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **how)
        return subprocess.Popen(command, creationflags=flags, **how)
    return subprocess.Popen(command, start_new_session=True, **how)


class _Cancellable(Watcher):
    def __init__(self, out: Path) -> None:
        self._cancel = out / CANCEL_FILE
        self._said_since_answer = False

    def say(self, message: str) -> None:
        STDERR.write(f"{plain(message)}\n")
        self._said_since_answer = True

    def answered(self, cost: float) -> None:
        """A chat is shown the log's last line, which must not tell of a wait that is over."""
        if self._said_since_answer:
            STDERR.write("Answers are arriving.\n")
            self._said_since_answer = False

    def wants_stop(self) -> str | None:
        return CANCELLED if self._cancel.exists() else None


def work(out: Path) -> None:
    manifest, order = read_manifest(out), read_order(out)
    with open_journal(out) as journal:
        job = Job(manifest.spec, {folder: dict(files) for folder, files in journal.content().items()})
    limits = Limits(base_url=setting("SILAB_BASE_URL"), max_cost=order.allowance, price=order.price)
    with claim(job, limits, out, _Cancellable(out)) as claimed:
        claimed.limits = limits.model_copy(update={"max_cost": _confirmed_allowance(out)})
        claimed.manifest = claimed.manifest.model_copy(update={"notes": manifest.notes})
        claimed.carry_out()


def _confirmed_allowance(out: Path) -> float | None:
    """An allowance is reserved only while its worker is seen to live, so another run may have been given part of it."""
    with sharing_out(out.parent):
        order = read_order(out)
        if order.allowance is None or order.cap is None:
            return order.allowance
        allowance = min(order.allowance, account(out.parent, without=out).left(order.cap))
        order.model_copy(update={"allowance": allowance}).save(out)
        return allowance
