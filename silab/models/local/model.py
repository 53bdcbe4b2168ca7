"""The `local/` provider: its settings, and the engine's work kept off the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Future
from contextlib import asynccontextmanager
from threading import Lock, Thread
from typing import TypeVar

from silab.base.errors import InputError
from silab.base.seeds import digest
from silab.journal.records import Sampling, Trial, Turn
from silab.languages.language import Language
from silab.models.base import Capabilities, Tools
from silab.models.local.backend import TOP_TOKENS
from silab.models.local.engine import Engine
from silab.models.local.subject import GRAINS, LocalSubject, load_wording
from silab.models.registry import DEFAULT_MODEL

Returned = TypeVar("Returned")


async def _in_background(work: Callable[[], Returned]) -> Returned:
    """Like `asyncio.to_thread`, but Ctrl-C does not wait for a download or a long prompt to end."""
    future: Future[Returned] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:  # noqa: BLE001 - raised again in the task that waits
                future.set_exception(error)

    thread = Thread(target=run, daemon=True)
    thread.start()
    try:
        return await asyncio.wrap_future(future)
    finally:
        # Or it may be the last to hold the engine. A daemon that is freeing that as Python exits aborts the process.
        if future.done():
            thread.join()


class LocalModel:
    capabilities = Capabilities(
        elicitations=("logprobs", "sample"),
        max_tokens=80,
        concurrency=1,
        most_concurrency=2,  # stored commands may ask for two; they take turns
        free=True,
        fills_pages=False,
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
        self._engine: Engine | None = None
        self._busy = Lock()
        self._language = Language()

    def speak(self, language: Language) -> None:
        self._language = language

    @property
    def sent(self) -> dict[str, object]:
        temperature = self._sampling.temperature
        return {
            "model": self._sampling.model_id,
            "dtype": "float32" if self._sampling.model == DEFAULT_MODEL else "float32, or as stored if large",
            "temperature": 1.0 if temperature is None else temperature,
            "max_tokens": self._sampling.max_tokens,
            "top_k": TOP_TOKENS,
            "grain": dict(GRAINS),
            "wording": digest(load_wording(self._language).model_dump()),
        }

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[None]:
        self._wording = load_wording(self._language)
        engine = self._engine = await _in_background(lambda: Engine(self._sampling.model_id))
        try:
            yield
        finally:
            engine.abandoned.set()
            self._engine = None

    async def advance(self, trial: Trial, turns: Sequence[Turn], tools: Tools) -> list[Turn]:
        engine, specs = self._engine, tools.specs
        if engine is None:
            raise RuntimeError("advance() needs an open connect().")

        def take_turn() -> Turn:
            with self._busy:
                turn = LocalSubject(engine, self._wording, self._sampling, trial, self._language).take_turn(
                    turns, specs
                )
            return turn.model_copy(update={"model": engine.name})

        return [await _in_background(take_turn)]
