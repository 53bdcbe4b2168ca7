"""The scheduler that sends calls as batches: one wave for each turn of the tool loop."""

import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, suppress
from functools import partial
from itertools import count
from typing import TypeVar

from silab.base.errors import InputError, Unfinished
from silab.journal.in_flight import Batch, InFlight, new_batch_tag
from silab.journal.records import Trial, Turn
from silab.models.base import BatchGone, Batching, PassingFault, TrialFault
from silab.runner.caching import marked, shared_starts
from silab.runner.pace import TRIES, Tries, wait_after
from silab.runner.state import RunState

# Well within the provider's 100,000 requests and 256 MB, so that a batch is small in memory too.
MOST_REQUESTS = 5000
MOST_BYTES = 16_000_000
REFUSALS_OF_A_FULL_QUEUE = 5  # fewer may be a passing rate limit
FIRST_POLL = 0.1
LONGEST_POLL = 60.0
CLOCK_SKEW = 900.0
RESULTS_KEPT_DAYS = 29

Returned = TypeVar("Returned")


class _QueueFull(Exception):
    """An account may have only so many requests waiting: 200,000 on Anthropic's first tier."""


class Batches:
    def __init__(self, state: RunState, model: Batching) -> None:
        self._state = state
        self._model = model
        self._in_flight = InFlight(state.journal)
        self._tries: defaultdict[str, Tries] = defaultdict(Tries)  # only of trials that have failed
        self._given_up: set[str] = set()
        self._pause = 0.0  # seconds that the last wave's faults ask for

    async def run(self, round_number: int) -> None:
        while not self._state.halt.cause and await self._send_wave(round_number):
            self._pause = 0
            await self.collect()
            if self._pause:
                await self._state.halt.sleep(self._pause)

    async def _send_wave(self, round_number: int) -> bool:
        """Send the next call of every open trial that the cap has room for. False if there was none."""
        state, sent = self._state, False
        requests: dict[str, tuple[bytes, float]] = {}
        size = 0
        for trial in self._open_trials(round_number):
            turns = state.conversation(trial)
            tools = state.tools_for(trial.grant, turns)
            await state.run_tools(trial, turns, tools)
            call = state.with_room(trial)
            amount = state.budget.most(call, turns, batch=True)
            if not state.budget.fits(amount):
                if not sent and not requests:
                    raise state.budget.exhausted(amount)
                state.say_once(
                    "--max-cost must cover the worst case of every call in a wave, so this turn takes several waves,"
                    " each of up to a day. A higher cap or a lower --max-tokens makes them fewer."
                )
                break
            state.budget.held += amount
            requests[trial.id] = (self._model.request(call, turns, tools), amount)
            size += len(requests[trial.id][0])
            if len(requests) >= MOST_REQUESTS or size >= MOST_BYTES:
                if not await self._send(requests, others_queued=sent):
                    return True
                requests, size, sent = {}, 0, True
        if requests:
            await self._send(requests, others_queued=sent)
        return sent or bool(requests)

    def _open_trials(self, round_number: int) -> Iterator[Trial]:
        """Only starts shared within a wave are marked, since a cache entry rarely lasts until the next wave."""
        trials = (trial for trial in self._state.journal.pending(round_number) if trial.id not in self._given_up)
        for window in shared_starts(trials, MOST_REQUESTS, self._state.sampling):
            yield from (marked(trial) if start else trial for trial, start in window)

    async def _send(self, requests: dict[str, tuple[bytes, float]], *, others_queued: bool) -> bool:
        """False if the provider's queue is full. `collect` then frees it, and settles whether this batch was made."""
        self._check_halt()
        tag = new_batch_tag()
        batch = self._in_flight.begin_batch(tag, {id_: amount for id_, (_, amount) in requests.items()})
        bodies = {f"{id_}-{tag}": body for id_, (body, _) in requests.items()}
        in_doubt, refusals = False, count(1)

        async def submit() -> str:
            nonlocal in_doubt
            if in_doubt and (found := await self._find(batch)):
                return found
            try:
                in_doubt = False
                return await self._model.submit(bodies)
            except PassingFault as fault:
                in_doubt = True  # even a server error may come after the batch was made
                if fault.throttled and others_queued and next(refusals) >= REFUSALS_OF_A_FULL_QUEUE:
                    raise _QueueFull from fault
                raise

        try:
            provider_id = await self._patiently(submit)
        except _QueueFull:
            self._state.say_once("The provider takes no more batches for now, so the rest wait for those already sent.")
            return False
        except InputError:
            if not in_doubt:  # else it stays open, and the next run looks for it
                self._in_flight.close_batch(tag, was_sent=False)
            raise
        self._in_flight.name_batch(tag, provider_id)
        self._state.progress.say(f"Sent batch {provider_id} of {batch.size:,} calls. It may take up to a day.")
        return True

    async def collect(self) -> None:
        """Wait for every batch in flight, whichever process sent it, and commit its results."""
        for batch in self._in_flight.open_batches():
            try:
                was_sent = await self._collect(batch)
            except BatchGone as gone:
                if time.time() - batch.sent_at < RESULTS_KEPT_DAYS * 86_400:
                    raise InputError(
                        f"The provider does not have batch {gone} for this key. Use a key of the workspace that sent"
                        f" it. A deleted batch is given up {RESULTS_KEPT_DAYS} days after it was sent."
                    ) from None
                self._state.progress.say(
                    f"The results of batch {gone} are no longer kept, so its calls are made again."
                )
                was_sent = True
            self._in_flight.close_batch(batch.tag, was_sent=was_sent)
        self._state.budget.recount_holds()

    async def _collect(self, batch: Batch) -> bool:
        provider_id = batch.provider_id or await self._find(batch)
        if provider_id:
            self._in_flight.name_batch(batch.tag, provider_id)
            await self._wait(provider_id)
            await self._patiently(partial(self._commit_results, batch, provider_id))
        return provider_id is not None

    async def _find(self, batch: Batch) -> str | None:
        """The id of a batch whose receipt was lost, or None if the provider never had it."""
        recent = await self._patiently(partial(self._model.recent_batches, batch.sent_at - CLOCK_SKEW, batch.size))
        known = self._in_flight.batch_ids()
        for candidate in recent:
            if candidate not in known:
                with suppress(BatchGone):  # then it is someone else's, or too old to be of use
                    await self._wait(candidate)
                    if (await self._patiently(partial(self._first_id, candidate))).endswith(batch.tag):
                        return candidate
        return None

    async def _first_id(self, provider_id: str) -> str:
        async with aclosing(self._model.batch_results(provider_id)) as results:
            request_id, _ = await anext(results, ("", None))
        return request_id

    async def _wait(self, provider_id: str) -> None:
        pause = FIRST_POLL
        while not await self._patiently(partial(self._model.batch_ended, provider_id)):
            await self._state.halt.sleep(pause)
            self._check_halt()
            pause = min(LONGEST_POLL, pause * 1.5)

    async def _commit_results(self, batch: Batch, provider_id: str) -> None:
        async for request_id, result in self._model.batch_results(provider_id):
            trial_id = request_id.removesuffix(f"-{batch.tag}")
            hold = self._in_flight.batch_hold(batch.tag, trial_id)
            if hold is not None:  # else it was committed before a kill or a dropped download
                self._commit(trial_id, result, hold)
        for trial_id in self._in_flight.unanswered(batch.tag):
            self._failed(trial_id, PassingFault("the batch gave no usable result for this call"))

    def _commit(self, trial_id: str, result: Turn | Exception, hold: int) -> None:
        state = self._state
        if isinstance(result, Turn):
            trial = state.journal.trial(trial_id)
            state.commit(trial, state.conversation(trial), [result], hold)
            if result.stop == "error":
                self._given_up.add(trial_id)
        elif not getattr(result, "maybe_billed", False):
            state.journal.record(trial_id, (), None, hold)
            self._failed(trial_id, result)

    def _failed(self, trial_id: str, fault: Exception) -> None:
        if isinstance(fault, InputError):
            self._state.halt.stop(fault)
            return
        if isinstance(fault, PassingFault):
            tries = self._tries[trial_id]
            tries.add(fault, self._state.replies)
            if tries.count < TRIES:
                self._pause = max(self._pause, wait_after(fault, tries.count))
                return
        self._given_up.add(trial_id)
        self._state.fail(self._state.journal.trial(trial_id), str(fault), rejected=isinstance(fault, TrialFault))

    async def _patiently(self, call: Callable[[], Awaitable[Returned]]) -> Returned:
        tries = 0
        while True:
            try:
                return await call()
            except TrialFault as fault:
                raise InputError(f"{self._state.sampling.model} rejected the batch ({fault}).") from fault
            except PassingFault as fault:
                tries += 1
                if tries == TRIES:
                    raise Unfinished(f"Stopped, as a call about a batch failed {TRIES} times: {fault}.") from fault
                await self._state.halt.sleep(wait_after(fault, tries))
                self._check_halt()

    def _check_halt(self) -> None:
        if self._state.halt.cause:
            raise self._state.halt.cause
