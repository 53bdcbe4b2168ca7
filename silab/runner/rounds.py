"""The one runner: plan each round into the journal, and ask what is still open."""

from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack
from pathlib import Path

from silab.journal.in_flight import InFlight
from silab.journal.records import Trial
from silab.models.base import Batching, ByHand
from silab.populations.packs import Pack
from silab.prompts.rules import Rulebook
from silab.runner.batches import Batches
from silab.runner.live import Live
from silab.runner.pace import Pace
from silab.runner.state import RunState


async def run_rounds(
    state: RunState,
    rounds: Iterable[Iterable[Trial]],
    served: tuple[Pack, Rulebook] | None,
    pace: Pace,
    folder: Path,
    *,
    batch: bool,
    in_order: Callable[[Iterable[Trial]], Iterable[Trial]],
) -> None:
    """`served` is the content behind the tools, where subjects have any. Raises whatever halted the run."""
    batches = Batches(state, state.model) if isinstance(state.model, Batching) else None
    async with AsyncExitStack() as stack:
        connected = False
        for number, trials in enumerate(rounds):
            state.journal.plan(number, trials)
            if not state.journal.has_pending(number):
                continue
            if isinstance(state.model, ByHand):
                state.model.exchange(folder, list(state.journal.pending(number)))
            if not connected:
                connected = True
                await _connect(state, served, stack)
            # A batch in flight is already paid for, so it is collected even without --batch.
            if batches and InFlight(state.journal).open_batches():
                await batches.collect()
            if batches and batch:
                await batches.run(number)
            else:
                await Live(state, pace).run(in_order(state.journal.pending(number)))
            if state.halt.cause:
                raise state.halt.cause


async def _connect(state: RunState, served: tuple[Pack, Rulebook] | None, stack: AsyncExitStack) -> None:
    await stack.enter_async_context(state.model.connect())
    if served:
        from silab.runner.toolbox import Toolbox

        state.tools_for = (await stack.enter_async_context(Toolbox(*served))).for_trial
