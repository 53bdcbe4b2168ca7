import os
import signal
import threading

import pytest
from filelock import FileLock

from silab import Run
from tests.scripted import subject

pytestmark = pytest.mark.slow

OPTIONS = {
    "n_workers": 2,
    "threads_per_worker": 1,
    "host": "127.0.0.1",
    "dashboard_address": None,
    "memory_limit": None,
}


def trials(folder):
    runs = sorted(folder.glob("runs/*/*/*/*/run"))
    return [[(row["trial_id"], row["answer"]) for row in Run(run).rows()] for run in runs]


def test_two_workers_give_the_same_trials_and_outlive_a_kill(run, draft, claude):
    from distributed import Client, LocalCluster

    assert run().code == 0
    alone, calls = trials(draft.folder), len(claude.requests)
    (draft.folder / "runs").rename(draft.folder / "alone")

    with LocalCluster(**OPTIONS) as cluster, Client(cluster) as client:
        pids = list(client.run(os.getpid).values())
        killed = threading.Event()

        def kill_a_worker(request):
            if len(claude.requests) == calls + 15:
                os.kill(pids[0], signal.SIGKILL)
                killed.set()
            return subject(request)

        claude.script = kill_a_worker
        finished = run("--scheduler", cluster.scheduler_address, "--max-cost", "1")
    assert (finished.code, killed.is_set()) == (0, True), finished.err
    assert trials(draft.folder) == alone
    assert len(alone) == 8
    assert 2 * calls <= len(claude.requests) <= 2 * calls + 2  # only calls in flight at the kill are made twice


def test_ctrl_c_stops_the_workers_spending(run, draft, claude):
    from distributed import LocalCluster

    def press(request):
        if len(claude.requests) == 4:
            os.kill(os.getpid(), signal.SIGINT)
        return subject(request)

    del draft.shrink().conditions["thin"]
    draft.defaults["overrides"]["num_steps"] = 200
    claude.script, claude.latency = press, 0.1
    with LocalCluster(**{**OPTIONS, "n_workers": 1}) as cluster:
        assert run("--scheduler", cluster.scheduler_address).code == 3
        with FileLock((folder := draft.folder / "runs/h1/rich/town/seed_1/run") / "run.lock"):
            assert Run(folder).unfinished == "The study was stopped."


def test_the_key_comes_from_the_worker_and_is_never_sent(run, draft, claude):
    from distributed import LocalCluster

    draft.shrink()
    with LocalCluster(**{**OPTIONS, "n_workers": 1}, env={"ANTHROPIC_API_KEY": ""}) as cluster:
        finished = run("--scheduler", cluster.scheduler_address)
    assert (finished.code, claude.requests) == (2, [])
    assert "On a Dask worker, which has its own environment and keys: No key" in finished.err


def test_local_starts_its_own_workers(run, draft, claude):
    draft.shrink()
    assert run("--scheduler", "local").code == 0
    assert len(claude.requests) == 12
