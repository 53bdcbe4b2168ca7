"""Noticing that a server dropped part of a prompt to fit its context, and answered as if nothing had happened."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import pairwise

from silab.base.errors import InputError
from silab.journal.records import Trial, Turn
from silab.models.base import PassingFault, TrialFault
from silab.models.http import as_error

# Prose runs at about 4 characters a token. Short prompts are not judged, as no server cuts those.
MOST_CHARACTERS_A_TOKEN = 6.5
SHORTEST_PROMPT_JUDGED = 6000
SPARSE_CHARACTERS_A_TOKEN = 5  # a tool's result is JSON, which is denser than this
CONTEXT_STEP = 1024  # tokens; contexts are usually a multiple of this, and a prompt is cut to all or half of one
SLACK = 4  # tokens by which the counts of prompts cut to one length may differ
CLEARLY_LONGER = 1.05
PADDING = " and so on" * 10
PROBE_TOKENS = 16

PROMPT_CUT = "the server cut the prompt; raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH)"

Ask = Callable[[Trial], Awaitable[Turn]]


class Cuts:
    """One server's counts of prompts. A count that does not grow when words are added to the prompt is a cut."""

    def __init__(self) -> None:
        self.suspect = False  # the server is known to cut without a word
        self._characters: dict[int, int] = {}  # by count, the length of the first prompt that had it
        self._highest = 0
        self._is_limit: dict[int, bool] = {}  # by count, what its probe showed

    async def checked(self, turn: Turn, trial: Trial, earlier: Sequence[Turn], ask: Ask) -> list[Turn]:
        """The turn, as an error if its prompt was cut. Any probe comes before it, as it was paid for too."""
        turn = unless_cut(turn, trial, earlier)
        count = turn.usage.prompt
        if turn.stop == "error" or not count:
            return [turn]
        self._highest = max(self._highest, count)
        if self._is_limit.get(count):
            return [as_error(turn, PROMPT_CUT)]
        # In a tool loop the question may go whole, as the earliest message, which leaves no telling count.
        in_loop = any(before.tool_calls for before in earlier)
        may_lack_question = in_loop and (self.suspect or grew_too_little([*earlier, turn]))
        if not may_lack_question and not self._may_be_limit(count, _characters(trial, earlier)):
            return [turn]
        try:
            probe = await ask(_padded(trial))
        except (PassingFault, TrialFault, InputError) as fault:  # raising would lose the turn
            return [as_error(turn, f"could not check that the server kept the whole prompt: {fault}")]
        cut = abs(probe.usage.prompt - count) <= SLACK
        self.suspect |= cut
        if not in_loop:
            self._is_limit[count] = cut
        spent = as_error(probe, "this call only counted the prompt's tokens")
        return [spent, as_error(turn, PROMPT_CUT) if cut else turn]

    def _may_be_limit(self, count: int, characters: int) -> bool:
        """A probe is paid for, so a count is spared one where the server has already kept more."""
        if count < max(CONTEXT_STEP, self._highest / 2) - SLACK or count in self._is_limit:
            return False
        shorter, longer = sorted((characters, self._characters.setdefault(count, characters)))
        is_round = (count + SLACK) % CONTEXT_STEP <= 2 * SLACK
        stopped_growing = count >= self._highest - SLACK and longer > shorter * CLEARLY_LONGER
        return self.suspect or is_round or stopped_growing


def _padded(trial: Trial) -> Trial:
    pieces = (*trial.pieces[:-1], trial.pieces[-1] + PADDING) if trial.pieces else ()
    return trial.model_copy(update={"prompt": trial.prompt + PADDING, "pieces": pieces, "max_tokens": PROBE_TOKENS})


def unless_cut(turn: Turn, trial: Trial, earlier: Sequence[Turn]) -> Turn:
    """The turn, as an error if the server counted far too few tokens for its prompt."""
    counted = turn.usage.prompt
    if counted and _characters(trial, earlier) > max(SHORTEST_PROMPT_JUDGED, counted * MOST_CHARACTERS_A_TOKEN):
        reason = f"the server counted only {counted:,} input tokens, so it cut the prompt; raise its context length"
        return as_error(turn, reason)
    return turn


def grew_too_little(turns: Sequence[Turn]) -> bool:
    """Whether a prompt in this tool loop is shorter than the one before it and the results that it added."""
    counted = [turn for turn in turns if turn.stop != "error" and turn.usage.prompt]
    return any(
        after.usage.prompt - before.usage.prompt < _result_characters(before) / SPARSE_CHARACTERS_A_TOKEN
        for before, after in pairwise(counted)
        if before.tool_calls
    )


def _characters(trial: Trial, earlier: Sequence[Turn]) -> int:
    return len(trial.system) + len(trial.prompt) + sum(map(_result_characters, earlier))


def _result_characters(turn: Turn) -> int:
    return sum(len(call.result or "") for call in turn.tool_calls)
