"""The `claude-code/` provider's settings. The SDK is an extra, so it loads only when there is work."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.util import find_spec
from typing import ClassVar

from silab.base.errors import InputError
from silab.base.settings import setting
from silab.journal.records import Sampling, Trial, Turn
from silab.models.anthropic.messages import settings_sent
from silab.models.anthropic.model import DEFAULT_ADDRESS, KEY_VARIABLE
from silab.models.base import Capabilities, Tools


class ClaudeCodeModel:
    # Each trial in flight is a process of over 100 MB.
    capabilities: ClassVar[Capabilities] = Capabilities(
        ("sample", "distribution", "forecast", "report"),
        max_tokens=4096,
        concurrency=4,
        most_concurrency=64,
        stretches=True,
        owns_loop=True,
    )

    def __init__(self, sampling: Sampling, base_url: str | None) -> None:
        if sampling.temperature is not None:
            raise InputError(f"{sampling.model} takes no temperature. Leave out --temperature.")
        self._sampling = sampling
        self._base_url = base_url or DEFAULT_ADDRESS
        self._key = setting(KEY_VARIABLE) or ""
        self.sent = settings_sent(sampling)

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[None]:
        if find_spec("claude_agent_sdk") is None:
            raise InputError(
                f"{self._sampling.model} needs the Claude Agent SDK. Install silab with its claude-code extra,"
                f" or use anthropic/{self._sampling.model_id}."
            )
        if not self._key.isascii() or len(self._key.split()) != 1:
            raise InputError(f"No key for {self._sampling.model}: set {KEY_VARIABLE}. A Claude Code login is not used.")
        yield

    async def advance(self, trial: Trial, turns: Sequence[Turn], tools: Tools) -> list[Turn]:
        """All of the trial's turns. There are never earlier ones, as a trial that fails leaves only errors."""
        from silab.models.claude_code.agent import AgentProcess

        return await AgentProcess(self._sampling, self._base_url, self._key, trial, tools).run()
