"""The `local/` provider: its settings, and the engine's work kept off the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Future
from contextlib import asynccontextmanager
from queue import LifoQueue
from threading import Thread
from typing import Any, TypeVar

from silab.errors import InputError
from silab.journal.records import Sampling, Trial, Turn
from silab.models.base import Capabilities, Tools
from silab.models.local.engine import TOP_TOKENS, Engine
from silab.models.local.pool import MOST_ENGINES, start_engines
from silab.models.local.subject import GRAINS, Subject, load_wording
from silab.seeds import digest

Result = TypeVar("Result")


async def _in_background(work: Callable[[], Result]) -> Result:
    """Like `asyncio.to_thread`, but Ctrl-C does not wait for a download or a long prompt to end."""
    future: Future[Result] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:  # noqa: BLE001 - raised again in the task that waits
                future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


class LocalModel:
    capabilities = Capabilities(
        elicitations=("logprobs", "sample"),
        max_tokens=80,
        concurrency=MOST_ENGINES,
        most_concurrency=MOST_ENGINES,
        free=True,
    )

    def __init__(self, sampling: Sampling, base_url: str | None) -> None:
        if not sampling.model_id:
            raise InputError("local/ needs a Hugging Face id or a folder: local/HuggingFaceTB/SmolLM2-360M-Instruct.")
        if base_url is not None:
            raise InputError("A local/ model runs in this process and takes no --base-url. For a server use openai/ID.")
        if sampling.effort is not None:
            raise InputError("A local/ model takes no --effort. Leave it out.")
        if sampling.elicit not in self.capabilities.elicitations:
            raise InputError(f"A local/ model cannot do --elicit {sampling.elicit}. Use logprobs or sample.")
        if sampling.elicit == "logprobs" and sampling.temperature is not None:
            raise InputError(
                "--elicit logprobs reads the model's own probabilities, so it takes no --temperature. "
                "Leave it out, or add --elicit sample."
            )
        self._sampling = sampling
        self._idle: LifoQueue[Engine] | None = None

    @property
    def sent(self) -> dict[str, Any]:
        temperature = self._sampling.temperature
        return {
            "model": self._sampling.model_id,
            "dtype": "float32",
            "temperature": 1.0 if temperature is None else temperature,
            "max_tokens": self._sampling.max_tokens,
            "top_k": TOP_TOKENS,
            "grain": dict(GRAINS),
            "wording": digest(load_wording().model_dump()),
        }

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[None]:
        self._wording = load_wording()
        engines = await _in_background(lambda: start_engines(self._sampling.model_id))
        # Last in, first out, so that trials asked one at a time keep to one engine's cache.
        self._idle = LifoQueue()
        for engine in engines:
            self._idle.put(engine)
        try:
            yield
        finally:
            for engine in engines:
                engine.abandoned.set()
            self._idle = None

    async def advance(self, trial: Trial, turns: Sequence[Turn], tools: Tools) -> list[Turn]:
        idle, specs = self._idle, tools.specs
        if idle is None:
            raise RuntimeError("advance() needs an open connect().")

        def take_turn() -> Turn:
            engine = idle.get()
            try:
                turn = Subject(engine, self._wording, self._sampling, trial).take_turn(turns, specs)
            finally:
                idle.put(engine)
            return turn.model_copy(update={"model": engine.name})

        return [await _in_background(take_turn)]
