"""`--model paste`."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import ClassVar

from silab.base.errors import InputError
from silab.journal.records import Sampling, Trial, Turn
from silab.models.base import Capabilities, Tools
from silab.models.paste.files import collect
from silab.prompts.rules import OF_A_WHOLE


class PasteModel:
    capabilities: ClassVar[Capabilities] = Capabilities(OF_A_WHOLE, max_tokens=16_000, concurrency=1, free=True)

    def __init__(self, sampling: Sampling, base_url: str | None) -> None:
        settings = {"--temperature": sampling.temperature, "--effort": sampling.effort, "--base-url": base_url}
        for flag, given in settings.items():
            if given is not None:
                raise InputError(f"{flag} cannot reach a chat that you paste into. Name a --model, or leave it out.")
        self._replies: dict[str, str] = {}

    @property
    def sent(self) -> dict[str, object]:
        return {}

    def exchange(self, folder: Path, trials: Sequence[Trial]) -> None:
        self._replies = collect(folder, trials)

    def connect(self) -> AbstractAsyncContextManager[object]:
        return nullcontext()

    async def advance(self, trial: Trial, turns: Sequence[Turn], tools: Tools) -> list[Turn]:
        return [Turn(stop="answer", text=self._replies[trial.id])]
