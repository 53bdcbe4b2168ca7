"""A forecast, a review or a draft that the caller answers itself, as a chat does. It is stored as a paste is."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from silab.api.execute import execute
from silab.api.run import Run
from silab.base.errors import InputError
from silab.base.files import write_atomic
from silab.base.seeds import digest
from silab.journal.records import Limits, Trial
from silab.models.paste.chats import SUBAGENT, THIS_CHAT
from silab.models.paste.files import exchanges, prompt_of, require_whole, with_code
from silab.questions.forms import Shares
from silab.questions.stated import Incomplete
from silab.recipes.forecast import HANDED_IN
from silab.recipes.job import Settings
from silab.recipes.options import Options

MOST_PROMPTS = 8
MOST_NAMED = 10


class OwnReplies:
    """`handed_off` is the caller's word that a subagent will answer, which has seen nothing of its conversation."""

    def __init__(self, options: Options, *, handed_off: bool = False) -> None:
        self.options, self.handed_off = options, handed_off
        self._job = options.job(Settings(model=SUBAGENT if handed_off else THIS_CHAT))
        recipe = self._job.recipe
        if recipe.size > MOST_PROMPTS:
            raise InputError(
                f"This design takes {recipe.size:,} prompts, and a chat can answer {MOST_PROMPTS}. Send only its main"
                f" questions and conditions, or run `silab {self._job.spec.kind}` with a key."
            )
        self._trials = list(recipe.driver.first_round(recipe.sittings()))
        self.prompts = list(map(prompt_of, self._trials))
        self.notes = recipe.all_notes()
        self.id = f"design-{digest(self._job.name, self.prompts)[:10]}"

    def answered(self, replies: Sequence[str], runs: Path) -> Run:
        """Other replies make another run, so that one which was registered stays as it is."""
        if len(replies) != len(self._trials):
            raise InputError(
                f"This design has {len(self._trials)} prompts, and {len(replies)} replies came. Send a JSON list with"
                " one reply for each, in order."
            )
        if len(replies) == 1:
            replies = [with_code(self._trials[0], replies[0])]
        for trial, reply in zip(self._trials, replies, strict=True):
            try:
                require_whole(trial, reply)
            except Incomplete as fault:
                which = f" to prompt {self._trials.index(trial) + 1}" if len(self._trials) > 1 else ""
                raise InputError(
                    f"Nothing was scored. In the reply{which}: {fault}.{self._remedy(trial, fault)}"
                ) from None
        spec = self._job.spec
        job = replace(self._job, spec=spec.model_copy(update={"params": {**spec.params, HANDED_IN: digest(replies)}}))
        folder = runs / job.name
        folder.mkdir(parents=True, exist_ok=True)
        for exchange, reply in zip(exchanges(folder, self._trials), replies, strict=True):
            exchange.write_prompt()
            write_atomic(exchange.reply_path, reply)
        return execute(job, Limits(), folder)

    def _remedy(self, trial: Trial, fault: Incomplete) -> str:
        if self.handed_off or not isinstance(trial.answer, Shares):  # a subagent is not told the conditions' names
            return " Send it again whole."
        lines = trial.answer.lines
        named = [id_ for id_ in re.findall(r"\b[A-Z]\d+\b", str(fault)) if id_ in lines][:MOST_NAMED]
        meant = "".join(
            f" {id_} is {lines[id_].labels['question_id']} in the cell {lines[id_].labels['condition_id']}."
            for id_ in named
        )
        form = '{"forecasts": [{"id": "A1", "numbers": [...]}, ...]}'
        return f"{meant} Send it again whole, as {form} with every id that the prompt lists."
