"""What both schedulers do with a trial: bring it up to its next call, and commit what comes back."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from silab.base.errors import InputError, Unfinished
from silab.journal.records import Grant, Outcome, Sampling, ToolCall, Trial, Turn
from silab.journal.store import Journal
from silab.models.base import MOST_TURNS, Model, Tools, ToolSpec
from silab.models.http import as_error
from silab.questions.forms import Page, Report, Shares
from silab.questions.reader import IN_ENGLISH, Reader
from silab.runner.budget import Budget
from silab.runner.outcomes import read_outcome
from silab.runner.pages import read_page
from silab.runner.room import room_for

MOST_FAILURES_IN_A_ROW = 50


class ProgressWatcher(Protocol):
    def answered(self, cost: float) -> None:
        """A trial has ended. `cost` is the run's known cost so far."""

    def say(self, message: str) -> None: ...


class Halt:
    """Why a run is stopping. No new call starts, and those in flight are still collected."""

    def __init__(self) -> None:
        self.cause: BaseException | None = None
        self._event = asyncio.Event()

    def stop(self, cause: BaseException) -> None:
        self.cause = self.cause or cause
        self._event.set()

    async def sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._event.wait(), seconds)


class _NoTools:
    """Spares a run without tools the start of an MCP server."""

    specs: Sequence[ToolSpec] = ()

    def __init__(self, grant: Grant | None, turns: Sequence[Turn]) -> None: ...

    async def call(self, call: ToolCall) -> ToolCall:
        return call.model_copy(update={"result": f"Unknown tool: {call.name}", "is_error": True})


def _shown(turns: Sequence[Turn]) -> list[Turn]:
    """A turn that failed is paid for and kept, but the model does not see it again."""
    return [turn for turn in turns if turn.stop not in ("error", "incomplete")]


@dataclass
class RunState:
    journal: Journal
    sampling: Sampling
    model: Model
    budget: Budget
    halt: Halt
    progress: ProgressWatcher
    tools_for: Callable[[Grant | None, Sequence[Turn]], Tools] = _NoTools
    reader: Reader = IN_ENGLISH
    replies: int = 0  # since this process started
    _failures_in_a_row: int = 0
    _said: set[str] = field(default_factory=set)

    def conversation(self, trial: Trial) -> list[Turn]:
        """The turns that the model goes on from."""
        return _shown(self.journal.turns(trial.id))

    def with_room(self, trial: Trial) -> Trial:
        """The trial with the limit of its next call."""
        room = room_for(trial.answer, self.sampling, len(self._cut_off(trial)))
        return trial.model_copy(update={"max_tokens": room})

    def _cut_off(self, trial: Trial) -> list[Turn]:
        """The replies that reached their limit, and were to be asked for again."""
        return [turn for turn in self.journal.turns(trial.id) if turn.stop == "incomplete" and turn.out_of_room]

    async def run_tools(self, trial: Trial, turns: list[Turn], tools: Tools) -> None:
        """Give the last turn's tool calls their results, in place."""
        if turns and any(call.result is None for call in turns[-1].tool_calls):
            calls = tuple([await tools.call(call) for call in turns[-1].tool_calls])
            turns[-1] = turns[-1].model_copy(update={"tool_calls": calls})
            self.journal.record_tool_results(trial.id, turns[-1])

    def commit(self, trial: Trial, turns: list[Turn], new: Sequence[Turn], hold: int | None) -> Outcome | None:
        """Journal the new turns, add them to `turns`, and return the outcome if the trial has ended."""
        turns.extend(new)
        if isinstance(trial.answer, Page):
            outcome = read_page(trial, trial.answer, turns[-1], self.sampling.elicit, self.reader)
        else:
            outcome = read_outcome(trial, turns[-1], self.sampling.elicit, self.reader)
        if outcome is None and sum(turn.stop != "error" for turn in turns) >= MOST_TURNS:
            outcome = Outcome(status="invalid", text=turns[-1].text, reason=f"no answer after {MOST_TURNS} turns")
        if outcome and self._may_ask_again(trial, turns[-1], outcome):
            earlier, last = new[:-1], new[-1]
            if last.out_of_room:
                self.say_once("A reply was cut off, so it is asked for again with more room, which can cost more.")
            if self.model.capabilities.owns_loop:  # it cannot take up a trial halfway
                earlier = [as_error(turn, "the trial was begun again") for turn in earlier]
            new = [*earlier, last.model_copy(update={"stop": "incomplete", "reason": outcome.reason})]
            outcome = None
        if outcome is None:
            turns[-len(new) :] = _shown(new)
        costed = [(turn, self.budget.cost(turn)) for turn in new]
        self.budget.spent += sum(cost or 0 for _, cost in costed)
        self._record(trial, costed, outcome, hold)
        self.replies += 1
        return outcome

    def _may_ask_again(self, trial: Trial, turn: Turn, outcome: Outcome) -> bool:
        """Neither case selects on a subject's answer: a cut-off reply has none, and a forecaster is no subject."""
        if turn.out_of_room:
            times = len(self._cut_off(trial))
            return room_for(trial.answer, self.sampling, times + 1) > room_for(trial.answer, self.sampling, times)
        if outcome.status != "invalid" or not isinstance(trial.answer, Shares | Report):
            return False
        return all(before.out_of_room for before in self.journal.turns(trial.id) if before.stop == "incomplete")

    def reject(self, trial: Trial, fault: Exception) -> None:
        """The provider will not take this trial. If it has never taken any, the settings are at fault."""
        self.fail(trial, str(fault), rejected=True)
        if not self.replies and not self.journal.totals().calls:
            self.halt.stop(InputError(f"{self.sampling.model} rejected the request ({fault})."))

    def fail(self, trial: Trial, reason: str, *, rejected: bool = False) -> None:
        outcome = Outcome(status="error", reason=reason)
        if rejected and (cut_off := self._cut_off(trial)):  # the model has no more room, and never will
            reason = f"{cut_off[-1].reason}; more room was refused ({reason})"
            outcome = Outcome(status="invalid", text=cut_off[-1].text, reason=reason)
        self._record(trial, (), outcome, None)

    def _record(
        self, trial: Trial, turns: Sequence[tuple[Turn, float | None]], outcome: Outcome | None, hold: int | None
    ) -> None:
        if outcome is not None and outcome.status != "error":
            self._failures_in_a_row = 0
        elif outcome is not None:
            # A resumed run asks its old errors one after another, which says nothing new about the provider.
            self._failures_in_a_row += not self.journal.failed_before(trial.id)
        self.journal.record(trial.id, turns, outcome, hold)
        if outcome is None:
            return
        self.progress.answered(self.budget.spent)
        if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
            self.halt.stop(Unfinished(f"Stopped after {MOST_FAILURES_IN_A_ROW} errors in a row: {outcome.reason}."))

    def say_once(self, message: str) -> None:
        if message not in self._said and len(self._said) < 10:
            self._said.add(message)
            self.progress.say(message)
