"""The one way that a run is carried out, for the command line, Python, studies and the server."""

import asyncio
import errno
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from silab.api import folder
from silab.api.derived import write_derived_files
from silab.api.interim import Interim
from silab.api.interrupts import POLL, Interrupt, block_on, signals_as_interrupts
from silab.api.preview import preview_of
from silab.api.run import Run
from silab.api.watch import Watcher
from silab.base.errors import InputError, Unfinished
from silab.journal.in_flight import InFlight
from silab.journal.manifest import Manifest, now, read_manifest
from silab.journal.records import Limits, Trial, count_ended
from silab.journal.store import JOURNAL_FILE, Journal
from silab.migrate import mask_open_trials, resumable
from silab.models.prices import Price
from silab.models.registry import model_for, provider_of
from silab.prompts.rules import STRATEGIES
from silab.questions.reader import reader_for
from silab.recipes.job import Job
from silab.runner.budget import Budget
from silab.runner.pace import Pace
from silab.runner.rounds import run_rounds
from silab.runner.state import Halt, RunState

GRACE = 20.0  # seconds that a stopping run waits for the calls that it has paid for


def execute(job: Job, limits: Limits, out: Path | None = None, watcher: Watcher | None = None) -> Run:
    """Start or resume a run. One that stops early, as at its cap, comes back with `manifest.stopped` saying why."""
    with claim(job, limits, out, watcher) as claimed:
        return claimed.carry_out()


@dataclass
class Claimed:
    """A run folder that is locked and ready."""

    job: Job
    limits: Limits
    out: Path
    journal: Journal
    manifest: Manifest
    price: Price | None
    watcher: Watcher
    earlier: Manifest | None  # as the folder was found

    def carry_out(self) -> Run:
        """Run the trials and publish the run, as far as it got."""
        with signals_as_interrupts():
            try:
                block_on(self.run_trials)
            except (InputError, KeyboardInterrupt):
                if self.journal.totals().calls:
                    self.publish()
                raise
            return self.publish()

    async def run_trials(self, interrupt: Interrupt, pace: Pace | None = None) -> None:
        """Ask every open trial. Runs on one loop may share a `pace`."""
        if self.manifest.state == "finished":
            return
        halt = Halt()
        work = asyncio.create_task(self._ask(halt, pace))
        deadline = None
        while not work.done():
            self.watcher.tick()
            if reason := ("Interrupted." if interrupt.cause else self.watcher.wants_stop()):
                halt.stop(Unfinished(reason))
            if halt.cause and deadline is None:
                deadline = time.monotonic() + GRACE
                if interrupt.cause:
                    again = " Ctrl-C again abandons them." if interrupt.presses else ""
                    self.watcher.say(f"Collecting the calls in flight.{again}")
            # Once the terminal is gone, nobody is kept waiting.
            overdue = reason and deadline and time.monotonic() > deadline and not interrupt.hung_up
            if overdue or interrupt.presses > 1:
                work.cancel()
            await asyncio.wait([work], timeout=POLL)
        cause = halt.cause if work.cancelled() else work.exception()
        self._close(cause)
        if cause and not isinstance(cause, Unfinished):
            raise cause

    def publish(self) -> Run:
        """The run, with the files that derive from its journal written."""
        self.watcher.end()
        run = Run(self.out)
        if run.manifest.state == "finished" and (kept := self.job.recipe.conclude(self.out)):
            self.watcher.say(kept)
        if not run.awaits_paste:
            write_derived_files(run)
        return run

    async def _ask(self, halt: Halt, pace: Pace | None) -> None:
        spec, recipe = self.job.spec, self.job.recipe
        provider = provider_of(spec.sampling.model)
        model = model_for(spec.sampling, self.limits.base_url, recipe.language)
        budget = Budget(self.journal, spec.sampling, self.limits, self.price)
        uses_tools = any(STRATEGIES[name].tools for name in spec.strategies if name in STRATEGIES)
        rounds: Iterable[Iterable[Trial]] = [()]  # one round, of the trials that the journal already has
        if not recipe.keeps_plan:
            rounds = recipe.driver.rounds(recipe.sittings(), self.journal, None if self.limits.batch else recipe.cohort)
        progress = Interim(self.watcher, recipe, self.journal)
        await run_rounds(
            RunState(self.journal, spec.sampling, model, budget, halt, progress, reader=reader_for(recipe.language)),
            rounds,
            (recipe.panel.pack, recipe.rulebook) if uses_tools else None,
            pace or Pace(self.limits.concurrency or provider.capabilities.concurrency),
            self.out,
            batch=self.limits.batch,
            in_order=recipe.in_asking_order,
        )

    def _close(self, cause: BaseException | None) -> None:
        statuses, totals = self.journal.statuses(), self.journal.totals()
        earlier, in_flight = self.earlier, InFlight(self.journal)
        unchanged = earlier and (earlier.calls, earlier.unconfirmed_cost) == (totals.calls, in_flight.held())
        if (
            earlier
            and earlier.state == "finished"
            and unchanged
            and isinstance(cause, InputError)
            and not in_flight.open_batches()
        ):
            # A larger n that never got going, as without a key, leaves the finished run as it was.
            self.journal.keep_first_trials(earlier.trials)
            earlier.save(self.out)
            return
        trials = self.manifest.trials
        if self.job.recipe.cohort:  # its size is known only once every subject has come to an end
            trials = max(trials, statuses.total() + 1) if cause or statuses["error"] else statuses.total()
        unasked = trials - count_ended(statuses)
        stopped = None
        if unasked > 0 or (cause and statuses["error"]):
            stopped = (str(cause) or repr(cause)) if cause else "Later trials wait for those that ended in error."
        update = {
            "state": "unfinished" if stopped or statuses["error"] else "finished",
            "trials": trials,
            "stopped": stopped,
            "ended": now(),
            "reported_models": tuple(totals.models),
            "calls": totals.calls,
            "tokens": totals.usage,
            "cost": totals.cost,
            "unconfirmed_cost": in_flight.held(),
            "lost_replies": in_flight.lost(),
        }
        self.manifest.model_copy(update=update).save(self.out)


@contextmanager
def claim(job: Job, limits: Limits, out: Path | None = None, watcher: Watcher | None = None) -> Iterator[Claimed]:
    brought = job.design
    job = resumable(job, out, limits.model_name)
    out, watcher = out or job.default_out(), watcher or Watcher()
    # A new run is checked and agreed to before its folder is made.
    planned = None if (out / JOURNAL_FILE).exists() else preview_of(job, limits, out, None)
    try:
        if planned:
            watcher.begin(planned)
        with _storage_faults(out), folder.locked(out) as journal:
            earlier = manifest = None
            if folder.has_paid_work(journal):
                earlier = read_manifest(out)
                job, manifest = folder.resume(job, journal, out)
                mask_open_trials(manifest, journal)
            if not planned:
                if manifest:
                    planned = preview_of(job, limits, out, journal, manifest.trials)
                else:
                    planned = preview_of(job, limits, out, None, None)
                watcher.begin(planned)
            manifest = (
                folder.revise(job, journal, manifest) if manifest else folder.start(job, journal, out, limits.base_url)
            )
            if manifest.state != "finished":
                manifest = folder.reopen(job, manifest, out, limits.base_url)
            manifest.save(out)
            folder.keep_brought(brought, out)
            yield Claimed(job, limits, out, journal, manifest, planned.price, watcher, earlier)
    finally:
        watcher.end()


@contextmanager
def _storage_faults(out: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        if isinstance(error, OSError) and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise Unfinished(
            f"Cannot write to {out} ({error}). Is the disk full? The answers so far are safe: make room and run again."
        ) from error
