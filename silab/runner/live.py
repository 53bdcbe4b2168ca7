"""The scheduler that sends calls one by one, many at a time."""

import asyncio
import time
from collections.abc import Iterable, Iterator

from silab.base.errors import InputError, Unfinished
from silab.journal.commits import SharedCommit
from silab.journal.records import Outcome, Trial, Turn
from silab.models.base import PassingFault, Tools, TrialFault
from silab.runner.caching import Start, marked, shared_starts
from silab.runner.pace import TRIES, Pace, Tries, wait_after
from silab.runner.state import RunState

WINDOW_A_WORKER = 24  # trials; few enough that a five-minute cache outlives them
# Seconds without a reply before the run says what it waits for. It doubles each time, to spare a slow model's user.
FIRST_SILENCE = 10.0
LONGEST_SILENCE = 120.0


class Live:
    def __init__(self, state: RunState, pace: Pace) -> None:
        self._state = state
        self._pace = pace
        self._calls_in_flight = 0
        self._call_ended = asyncio.Event()
        self._last_activity = time.monotonic()  # when a call was last sent or ended
        self._commit: SharedCommit | None = None

    async def run(self, trials: Iterable[Trial]) -> None:
        queue = self._in_cache_order(trials)
        reporter = asyncio.create_task(self._report_silences())
        try:
            await asyncio.gather(*(self._work(queue) for _ in range(self._pace.most)))
        finally:
            reporter.cancel()

    async def _report_silences(self) -> None:
        state, patience, said_at = self._state, FIRST_SILENCE, 0.0
        while not state.model.capabilities.free:  # the local model is slow, and has no server to hang
            await asyncio.sleep(FIRST_SILENCE / 10)
            now, calls = time.monotonic(), self._calls_in_flight
            if calls and now - max(self._last_activity, said_at) >= patience:
                state.progress.say(
                    f"Waiting for {calls:,} {'reply' if calls == 1 else 'replies'} from {state.sampling.model}"
                    f"{state.sampling.at_host}. None has come for {now - self._last_activity:,.0f} s."
                )
                patience, said_at = min(2 * patience, LONGEST_SILENCE), now

    def _in_cache_order(self, trials: Iterable[Trial]) -> Iterator[tuple[Trial, asyncio.Event | None, bool]]:
        """(trial, the signal that its start is cached, whether it leads).

        A provider's cache holds a prompt only once a reply has come. So the first trial with each shared start goes
        early, and the others wait for it.
        """
        signals: dict[Start, asyncio.Event] = {}
        # A local model's small cache does best with trials in their planned order.
        reorder = self._pace.most > 1 and not self._state.model.capabilities.free
        for window in shared_starts(trials, WINDOW_A_WORKER * self._pace.most, self._state.sampling):
            signals = {start: signals[start] for _, start in window if start and start in signals}
            followers: list[tuple[Trial, asyncio.Event | None, bool]] = []
            for planned, start in window:
                # A trial with tools reads its own start again at each turn, and a subject its earlier pages.
                trial = marked(planned) if start or planned.grant or planned.pieces else planned
                if start is None or not reorder:
                    followers.append((trial, None, False))
                elif start in signals:
                    followers.append((trial, signals[start], False))
                else:
                    signals[start] = asyncio.Event()
                    yield trial, signals[start], True
            yield from followers

    async def _work(self, queue: Iterator[tuple[Trial, asyncio.Event | None, bool]]) -> None:
        try:
            for trial, cached, leads in queue:
                try:
                    if cached and not leads:
                        await cached.wait()
                    await self._finish(trial)
                finally:
                    if cached:
                        cached.set()
                if self._state.halt.cause:
                    return
        except Exception as fault:  # noqa: BLE001 - raised again once the other calls in flight are safe
            self._state.halt.stop(fault)

    async def _finish(self, trial: Trial) -> None:
        state = self._state
        turns = state.conversation(trial)
        tools = state.tools_for(trial.grant, turns)
        tries, replies_before = Tries(), state.replies
        while not state.halt.cause:
            await state.run_tools(trial, turns, tools)
            try:
                if await self._call(state.with_room(trial), turns, tools):
                    return
                tries = Tries()
            except TrialFault as fault:
                state.reject(trial, fault)
                return
            except PassingFault as fault:
                tries.add(fault, state.replies)
                if tries.count == TRIES:
                    if state.replies == replies_before:
                        state.halt.stop(Unfinished(f"Stopped, as no call succeeded in {TRIES} tries: {fault}."))
                    state.fail(trial, f"{fault}, {TRIES} times")
                    return
                if tries.count == 3 or (fault.retry_after or 0) > 10:
                    state.say_once(f"Waiting, then trying again: {fault}.")
                await state.halt.sleep(wait_after(fault, tries.count))

    async def _call(self, trial: Trial, turns: list[Turn], tools: Tools) -> Outcome | None:
        ticket, throttled = await self._pace.enter(), False
        try:
            amount = self._state.budget.most(trial, turns)
            return await self._pay(trial, turns, tools, amount) if await self._may_spend(amount) else None
        except PassingFault as fault:
            throttled = fault.throttled
            raise
        finally:
            self._pace.leave(ticket, throttled=throttled)

    async def _may_spend(self, amount: float) -> bool:
        """Calls in flight usually cost less than was set aside for them, so wait for those before giving up."""
        budget, halt = self._state.budget, self._state.halt
        while not halt.cause and not budget.fits(amount):
            if not self._calls_in_flight:
                halt.stop(budget.exhausted(amount))
                break
            self._call_ended.clear()
            await self._call_ended.wait()
        return not halt.cause

    async def _advance(self, trial: Trial, turns: list[Turn], tools: Tools) -> list[Turn]:
        call = self._state.model.advance(trial.as_sent(), turns, tools)
        capabilities = self._state.model.capabilities
        if capabilities.free or capabilities.owns_loop:  # the first has no server, and the second times its own calls
            return await call
        return await self._pace.reply_to(call, trial.max_tokens or 0)

    def _next_commit(self) -> SharedCommit:
        if self._commit is None or not self._commit.is_open:
            self._commit = SharedCommit(self._state.journal.db)
        return self._commit

    async def _pay(self, trial: Trial, turns: list[Turn], tools: Tools, amount: float) -> Outcome | None:
        """The hold is committed before the call is sent, and the reply before this worker does anything more."""
        state = self._state
        commit = self._next_commit()
        hold = state.budget.hold(trial, amount)
        self._calls_in_flight += 1
        self._last_activity = time.monotonic()
        try:
            await commit.wait()
            new = await self._advance(trial, turns, tools)
        except (PassingFault, TrialFault, InputError) as fault:
            if hold is not None and not getattr(fault, "maybe_billed", False):
                state.budget.held -= amount
                state.journal.record(trial.id, (), None, hold)
            raise
        finally:
            self._calls_in_flight -= 1
            self._last_activity = time.monotonic()
            self._call_ended.set()
        state.budget.held -= amount
        commit = self._next_commit()
        outcome = state.commit(trial, turns, new, hold)
        await commit.wait()
        return outcome
