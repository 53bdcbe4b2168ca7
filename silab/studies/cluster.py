"""Carrying out a study's runs on Dask. One task is one whole run, so each journal has one writer."""

import logging
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from silab import __version__
from silab.api.execute import execute
from silab.api.watch import Watcher
from silab.errors import InputError, Unfinished
from silab.studies.folders import IDENTITY_FILE
from silab.studies.schedule import Carry, Task

LOCAL_WORKERS = 2


@contextmanager
def on_cluster(address: str, watcher: Watcher) -> Iterator[Carry]:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask. Install silab with its `dask` extra.") from None
    dask: Any = distributed
    with ExitStack() as stack:
        target = address
        if address == "local":
            size = {"n_workers": LOCAL_WORKERS, "threads_per_worker": 1, "memory_limit": None}
            quiet = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.ERROR}
            target = stack.enter_context(dask.LocalCluster(**size, **quiet))
        try:
            client = stack.enter_context(dask.Client(target))
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler at {address} ({error}). Give tcp://HOST:PORT, or local.") from None
        yield partial(_carry, dask, client, watcher)


def _carry(dask: Any, client: Any, watcher: Watcher, tasks: Sequence[Task]) -> None:
    # Dask gives a lost worker's task to another, which resumes it from the journal.
    futures = {client.submit(partial(_work, task, __version__), key=f"run-{uuid.uuid4().hex}"): task for task in tasks}
    if not client.nthreads():
        watcher.say("Waiting for a Dask worker.")
    try:
        for number, future in enumerate(dask.as_completed(futures), start=1):
            try:
                future.result()
            except dask.KilledWorker:
                raise Unfinished(f"{futures[future].out}: several workers died on it. Run again to resume.") from None
            watcher.say(f"Ended {number:,} of {len(tasks):,}: {futures[future].out}")
    finally:
        client.cancel(list(futures))


class _UntilCancelled(Watcher):
    """Dask cannot stop a task's thread, so without this a run would go on spending after Ctrl-C."""

    def __init__(self) -> None:
        import distributed

        dask: Any = distributed
        self._worker = dask.get_worker()
        self._key = self._worker.get_current_task()

    def wants_stop(self) -> str | None:
        task = self._worker.state.tasks.get(self._key)
        return None if task and task.state == "executing" else "The study was stopped."


def _work(task: Task, version: str) -> None:
    if version != __version__:
        raise InputError(f"A worker has silab {__version__}, and the study {version}. Install the same on all.")
    _require_shared(task.out)
    try:
        execute(replace(task.job), task.limits, task.out, _UntilCancelled())
    except InputError as error:
        raise InputError(f"On a Dask worker, which has its own environment and keys: {error}") from None


def _require_shared(out: Path) -> None:
    if not (out / IDENTITY_FILE).is_file():
        raise InputError(f"A worker cannot see {out}. Put the study on storage that all share, under the same path.")
