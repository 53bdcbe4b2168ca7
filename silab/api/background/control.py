"""Starting, finding, watching and cancelling runs in the owner's folder."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from silab.api.background import worker
from silab.api.background.orders import (
    CANCEL_FILE,
    LOG_FILE,
    ORDER_FILE,
    WorkOrder,
    account,
    cost_so_far,
    is_going,
    read_order,
    sharing_out,
)
from silab.api.background.owner import Owner
from silab.api.execute import claim
from silab.api.folder import SCORES_FILE
from silab.api.interrupts import Interrupt, block_on
from silab.api.preview import Preview, preview
from silab.base import gate
from silab.base.errors import InputError, unknown
from silab.base.files import read_bytes, write_atomic
from silab.display.formats import dollars
from silab.journal.manifest import MANIFEST_FILE, read_manifest
from silab.journal.records import Sampling, count_ended
from silab.journal.store import JOURNAL_FILE, open_journal
from silab.migrate import resumable
from silab.models.prices import find_price
from silab.models.registry import provider_of
from silab.recipes.job import Job, Settings

MOST_RUNNING = 4
# Seconds. Together they stay under the minute after which clients drop a call.
TURN_WAIT = 20
WORKER_WAIT = 15
POLL = 0.1
MOST_LOG_CHARS = 500

State = Literal["running", "finished", "cancelled", "stopped", "interrupted"]


def plan(owner: Owner, job: Job, settings: Settings) -> Preview:
    """The run with its allowance as `limits.max_cost`, or the reason why a chat may not start it."""
    out = owner.runs / job.name
    job = resumable(job, out, settings.model)
    sampling = job.spec.sampling
    paid = not provider_of(sampling.model).capabilities.free
    if paid and owner.cap is None:
        raise InputError(
            f"{sampling.model} is a paid model, and this server has no spending cap. Its owner sets one with"
            " `silab install CLIENT --max-cost DOLLARS` or SILAB_MAX_COST, and restarts the client. `local` is free."
        )
    if find_price(sampling, settings.price) is None:
        raise InputError(
            f"The price of {sampling.model} is unknown, so the cap cannot be kept. Check the name, or have the"
            f" server's owner run `silab install CLIENT --model {sampling.model} --price 'IN OUT'`, in dollars a"
            " million tokens, or set SILAB_MODEL and SILAB_PRICE, and restart the client."
        )
    if out.is_symlink():
        raise InputError(f"{out} is a link, and a chat's runs stay inside {owner.runs}. Give another seed.")
    if (out / MANIFEST_FILE).is_file() and cost_so_far(out) and job.spec.n < (n := read_manifest(out).spec.n):
        raise InputError(f"{out.name} is this run with n = {n:,}. Give that n or more, or another seed for a new run.")
    planned = preview(job, replace(settings, max_cost=None).limits(), out)
    if not paid or owner.cap is None:
        return planned
    allowance = _allowance(owner.cap, planned, settings.max_cost)
    return replace(planned, limits=planned.limits.model_copy(update={"max_cost": allowance}))


def _allowance(cap: float, planned: Preview, asked: float | None) -> float:
    others, so_far = account(planned.out.parent, without=planned.out), cost_so_far(planned.out)
    left = others.left(cap)
    if not planned.to_ask.trials:
        return so_far
    if (planned.out / ORDER_FILE).is_file() and is_going(planned.out):
        return min(left, read_order(planned.out).allowance or 0)
    position = f"Of the owner's cap of {dollars(cap)}, other runs have spent {dollars(others.spent)}."
    if others.reserved:
        position += f" {dollars(others.reserved)} is reserved for {', '.join(others.running)} until it ends."
    position += " Only the owner can raise the cap."
    if asked is not None and asked > left:
        raise InputError(f"max_cost can be at most {dollars(left)}. {position}")
    allowance = left if asked is None else asked
    assert planned.to_ask.cost is not None
    if (least := so_far + planned.to_ask.cost[0]) > allowance:
        raise InputError(
            f"This run would cost about {dollars(least)} or more, and may cost only {dollars(allowance)}."
            f" Ask for a smaller run. {position}"
        )
    return allowance


def start(owner: Owner, job: Job, settings: Settings) -> Preview:
    """Start or resume the run, unless it is going or finished. Returns once its worker holds it."""
    out = owner.runs / job.name
    with sharing_out(owner.runs, TURN_WAIT):
        running = is_running(out)
        planned = plan(owner, job, settings)
        if running:
            if (n := read_manifest(out).spec.n) != job.spec.n:
                raise InputError(f"{out.name} is running with n = {n:,}. Let it end or cancel it, then change n.")
            return planned
        if not planned.to_ask.trials and (out / SCORES_FILE).is_file():
            return planned
        _require_room(owner, planned)
        require_key(job.spec.sampling, planned.limits.base_url)
        with claim(job, planned.limits, out):
            WorkOrder(cap=owner.cap, allowance=planned.limits.max_cost, price=settings.price).save(out)
            (out / CANCEL_FILE).unlink(missing_ok=True)
        process = worker.spawn(out, planned.limits.base_url)
        _wait_until(lambda: process.returncode is not None or is_going(out), WORKER_WAIT)
    return planned


def _require_room(owner: Owner, planned: Preview) -> None:
    running = account(owner.runs).running
    if len(running) >= MOST_RUNNING:
        raise InputError(f"{len(running)} runs are going: {', '.join(running)}. Wait for one, or cancel it.")
    for name in running if planned.free else ():
        if read_manifest(owner.runs / name).spec.sampling.provider == "local":
            raise InputError(f"{name} is using the local model, which takes every core. Wait for it, or cancel it.")


def require_key(sampling: Sampling, base_url: str | None) -> None:
    """A paid provider looks for its key as it connects, and sends nothing until it is asked a question."""
    provider = provider_of(sampling.model)

    async def connect(_: Interrupt) -> None:
        async with provider(sampling, base_url).connect():
            pass

    if not provider.capabilities.free:
        block_on(connect)


def cancel(out: Path, patience: float) -> None:
    if not is_going(out):
        return
    if not (out / ORDER_FILE).is_file():
        raise InputError(f"{out.name} was not started from a chat. Stop it where it was started.")
    write_atomic(out / CANCEL_FILE, "")
    wait_for(out, patience)


def wait_for(out: Path, patience: float) -> None:
    _wait_until(lambda: not is_going(out), patience)


def _wait_until(holds: Callable[[], bool], patience: float) -> None:
    deadline = time.monotonic() + patience
    while not holds() and time.monotonic() < deadline:
        time.sleep(POLL)


def is_running(out: Path) -> bool:
    return (out / MANIFEST_FILE).is_file() and is_going(out)


def find_runs(runs: Path) -> dict[str, Path]:
    """By id, the latest first."""
    manifests = [file for file in runs.glob(f"*/{MANIFEST_FILE}") if file.with_name(JOURNAL_FILE).is_file()]
    manifests.sort(key=lambda file: file.stat().st_mtime, reverse=True)
    return {file.parent.name: file.parent for file in manifests if not file.parent.is_symlink()}


def find_run(runs: Path, run_id: str) -> Path:
    """An id is looked up among the folders, and never made into a path."""
    found = find_runs(runs)
    if run_id not in found:
        raise unknown("run", run_id, found)
    return found[run_id]


@dataclass(frozen=True)
class Progress:
    run_id: str
    state: State
    reason: str | None  # why it is not finished, or what its worker last said
    kind: str
    model: str
    started: str
    trials: int
    answered: int
    usable: int
    cost: float | None
    lost_replies: int  # as of the last time that it stopped


def progress(out: Path) -> Progress:
    going = is_going(out)  # asked first, so that a run that ends meanwhile is not taken for dead
    manifest = read_manifest(out)
    with open_journal(out) as journal:
        statuses, cost = journal.statuses(), journal.totals().cost
    state: State
    if going or manifest.state == "running":
        state, reason = "running" if going else "interrupted", _last_words(out)
    elif manifest.state == "finished":
        state, reason = "finished", None
    else:
        reason = manifest.stopped or f"{statuses['error']:,} trials ended in error."
        state = "cancelled" if reason == worker.CANCELLED else "stopped"
    if reason and state != "cancelled" and gate.may_quote_private(manifest):
        reason = gate.STOP_WITHHELD
    spec, answered = manifest.spec, count_ended(statuses)
    about = (spec.kind, spec.sampling.model, manifest.started)
    counts = (manifest.trials, answered, statuses["ok"])
    return Progress(out.name, state, reason, *about, *counts, cost, manifest.lost_replies)


def _last_words(out: Path) -> str | None:
    log = out / LOG_FILE
    lines = read_bytes(log).decode(errors="replace").strip().splitlines() if log.is_file() else []
    return lines[-1][:MOST_LOG_CHARS] if lines else None
