"""The one interface that every provider implements."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import ClassVar, Protocol, runtime_checkable

from silab.journal.records import Sampling, ToolCall, Trial, Turn
from silab.languages.language import Language
from silab.prompts.rules import Elicitation
from silab.prompts.schemas import JsonSchema

MOST_TURNS = 8


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    input_schema: JsonSchema  # `skill_type` and `modules` are enums of what the grant allows


class Tools(Protocol):
    """One trial's view of the MCP server."""

    @property
    def specs(self) -> Sequence[ToolSpec]: ...

    async def call(self, call: ToolCall) -> ToolCall:
        """The same call with its result. Only a model that owns its loop needs this."""


@dataclass(frozen=True)
class Capabilities:
    elicitations: tuple[Elicitation, ...]  # the first is the default
    max_tokens: int  # the default
    concurrency: int  # the default
    most_concurrency: int = 1024
    free: bool = False
    sees: bool = False  # it takes pictures
    fills_pages: bool = True  # it can give several answers in one reply
    stretches: bool = False  # it keeps to a trial's own `max_tokens`, which may be above the default
    owns_loop: bool = False  # one `advance` makes all of a trial's calls: one without tools, or up to MOST_TURNS


@dataclass(eq=False, repr=False)
class PassingFault(Exception):
    """The call failed, and the same call may succeed later."""

    cause: str
    _: KW_ONLY
    retry_after: float | None = None
    throttled: bool = False  # the provider wants fewer calls at once
    rationed: bool = False  # it takes only so many such calls a minute, and this one's turn will come
    maybe_billed: bool = False  # the reply was lost, so the provider may have done the work


class TrialFault(Exception):
    """The provider rejects this trial, and others may still succeed."""


class BatchGone(Exception):
    """The provider has no batch of this id for this key, or no longer has its results."""


class Model(Protocol):
    """Built as `Model(sampling, base_url)`, which does no I/O and raises `InputError` for a setting that it refuses.

    `connect` and `advance` raise `InputError` for what stops the whole run: a bad key, an unknown model, no balance.
    """

    capabilities: ClassVar[Capabilities]

    def __init__(self, sampling: Sampling, base_url: str | None) -> None: ...

    @property
    def sent(self) -> dict[str, object]:
        """The settings that really reach the model, for the manifest."""

    def connect(self) -> AbstractAsyncContextManager[object]:
        """Held while there is work. A finished run never enters it, so it needs no key and no download."""

    async def advance(self, trial: Trial, turns: Sequence[Turn], tools: Tools) -> list[Turn]:
        """The next turn, given those so far with their tool results. The runner retries, and runs the tool calls."""


@runtime_checkable
class Worded(Protocol):
    """A model that adds words of its own to what a subject reads."""

    def speak(self, language: Language) -> None: ...


@runtime_checkable
class ByHand(Protocol):
    """A model whose prompts and replies a person carries."""

    def exchange(self, folder: Path, trials: Sequence[Trial]) -> None:
        """Write these trials' prompts in the run's folder, and read their replies. Raises `Unfinished` if any lacks."""


@runtime_checkable
class Batching(Protocol):
    """A model whose provider also takes many requests at once, at half price."""

    def request(self, trial: Trial, turns: Sequence[Turn], tools: Tools) -> bytes:
        """The request that `advance` would send."""

    async def submit(self, requests: Mapping[str, bytes]) -> str:
        """Send requests by id, and return the provider's id for the batch."""

    async def recent_batches(self, since: float, size: int) -> list[str]:
        """The ids of batches of that size made since that time."""

    async def batch_ended(self, batch_id: str) -> bool: ...

    def batch_results(self, batch_id: str) -> AsyncGenerator[tuple[str, Turn | Exception], None]:
        """Each request's id with its turn, or with the fault that `advance` would have raised."""
