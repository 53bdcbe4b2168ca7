"""The calls, and the checks that a server did what they asked."""

import json
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, ClassVar
from urllib.parse import urlsplit

from pydantic_core import to_json

from silab.base.errors import InputError
from silab.base.settings import setting
from silab.journal.records import Sampling, Trial, Turn
from silab.models.base import Capabilities, PassingFault, Tools, ToolSpec
from silab.models.connections import kept_alive, no_read_timeout, trusted_certificates
from silab.models.cuts import Cuts
from silab.models.http import Filtered, as_error, connection_fault, require_plain_address
from silab.models.openai.errors import KEY_VARIABLE, error_fault, fault_within
from silab.models.openai.logprobs import ScoredToken, option_probabilities
from silab.models.openai.replies import Reply, fits, read_reply
from silab.models.openai.requests import (
    FEW_TOP_TOKENS,
    answer_format,
    cache_fields,
    conversation,
    function,
    is_openai,
    limit_field,
    most_top_tokens,
    settings_sent,
    takes_responses,
)
from silab.models.openai.responses import read_response, response_request
from silab.prompts.schemas import reply_schema, spellings
from silab.questions.forms import Choice

if TYPE_CHECKING:
    from openai import AsyncOpenAI

DEFAULT_ADDRESS = "https://api.openai.com/v1"
MOST_IGNORED_IN_A_ROW = 2  # one alone may be a slip
LEAST_TOOL_TOKENS = 20  # far under the shortest of our tools' definitions

NO_USAGE = "the server reports no token counts, so neither the cost nor a cut prompt can be seen; turn them on"
SCHEMA_IGNORED = "the server ignored the answer schema; use one that supports response_format with json_schema"
TOOLS_DROPPED = (
    "the server dropped the tools, as the prompt is no longer with them than without; "
    "use a model and chat template that support tools, or a strategy without them"
)
CALL_UNREAD = "the server passed a tool call on as text; turn on its tool-call parser, or use a strategy without tools"
NO_LOGPROBS = "the server gave no log-probabilities that match its reply; use --elicit sample"


class _Ignored(Exception):
    """The server answered, but not to the request as it was sent."""


class OpenAIModel:
    capabilities: ClassVar[Capabilities] = Capabilities(
        ("sample", "distribution", "logprobs", "forecast", "report"),
        max_tokens=4096,
        concurrency=16,
        sees=True,
        stretches=True,
    )
    _client: "AsyncOpenAI"

    def __init__(self, sampling: Sampling, base_url: str | None) -> None:
        address = (base_url or DEFAULT_ADDRESS).rstrip("/")
        self._base_url = address if urlsplit(address).path else f"{address}/v1"
        self._sampling = sampling
        self._key = setting(KEY_VARIABLE) or ("" if is_openai(sampling) else "none")
        self._tools_arrive = is_openai(sampling)
        self._top_tokens = most_top_tokens(sampling)
        self._cuts = Cuts()
        self._declined_tools: dict[str, int] = {}  # by trial, the prompt's tokens when it held the tools
        self._ignored_in_a_row: list[str] = []
        self.sent = settings_sent(sampling)

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[None]:
        if not self._key.isascii() or len(self._key.split()) != 1:
            raise InputError(
                f"No key for {self._sampling.model}: set {KEY_VARIABLE}, or name your own server with --base-url."
            )
        require_plain_address(self._base_url, KEY_VARIABLE)
        import openai

        # The runner retries, so that it can also slow down and count the cost.
        async with openai.AsyncOpenAI(
            api_key=self._key,
            base_url=self._base_url,
            http_client=kept_alive(openai.DefaultAioHttpClient(verify=trusted_certificates())),
            timeout=no_read_timeout(),
            max_retries=0,
        ) as self._client:
            yield

    async def advance(self, trial: Trial, turns: Sequence[Turn], tools: Tools) -> list[Turn]:
        # Raised a call late, so that the reply which showed it, and was paid for, is in the journal.
        if len(self._ignored_in_a_row) >= MOST_IGNORED_IN_A_ROW:
            raise InputError(f"Stopped {self._sampling.model}: {self._ignored_in_a_row[-1]}.")
        request = self._request(trial, turns, tools.specs)
        try:
            reply = await self._ask(request)
        except Filtered as filtered:
            return [filtered.turn]

        async def probe(padded: Trial) -> Turn:
            return (await self._ask(self._request(padded, turns, tools.specs))).turn

        probes, turn = list[Turn](), reply.turn
        if not is_openai(self._sampling):
            self._cuts.suspect |= reply.from_ollama
            *probes, turn = await self._cuts.checked(turn, trial, turns, probe)
        return [*probes, self._checked(trial, turns, turn, reply.tokens, tools.specs, request)]

    def _request(self, trial: Trial, turns: Sequence[Turn], specs: Sequence[ToolSpec]) -> dict[str, object]:
        top_tokens = self._top_tokens if self._sampling.elicit == "logprobs" and isinstance(trial.answer, Choice) else 0
        settings = self.sent | cache_fields(trial, self._sampling)
        settings[limit_field(self._sampling)] = trial.max_tokens or self._sampling.max_tokens
        if takes_responses(self._sampling):
            return settings | response_request(trial, turns, specs, self._sampling, top_tokens)
        offer = self._offer(trial, turns, specs, answer_format(trial, self._sampling, top_tokens))
        return {**settings, "messages": conversation(trial, turns, self._sampling), **offer}

    def _checked(
        self,
        trial: Trial,
        turns: Sequence[Turn],
        turn: Turn,
        tokens: Sequence[ScoredToken],
        specs: Sequence[ToolSpec],
        request: dict[str, object],
    ) -> Turn:
        try:
            if not turn.usage.prompt:
                raise _Ignored(NO_USAGE)
            self._tools_arrive |= turn.stop == "tools"
            if request.keys() & {"response_format", "text"}:
                return self._checked_answer(trial, turn, tokens)
            if turn.stop == "cut_off" and not self._tools_arrive:
                # It may have run on for want of its tools, so a resumed run asks again.
                return turn.model_copy(update={"stop": "error"})
            return self._pause(trial, turns, turn, specs) if turn.stop == "answer" else turn
        except _Ignored as ignored:
            self._ignored_in_a_row.append(str(ignored))
            return as_error(turn, str(ignored))

    def _offer(
        self, trial: Trial, turns: Sequence[Turn], specs: Sequence[ToolSpec], answer: dict[str, object]
    ) -> dict[str, object]:
        """Other servers enforce a schema with a grammar that can rule tool calls out, so there the tools come first."""
        tools: dict[str, object] = {"tools": [{"type": "function", "function": function(spec)} for spec in specs]}
        if not specs or trial.id in self._declined_tools:
            return answer
        if is_openai(self._sampling):
            return tools | answer
        calls = [call for turn in turns for call in turn.tool_calls]
        unused = {spec.name for spec in specs} - {call.name for call in calls if not call.is_error}
        if calls and (not unused or turns[-1].stop == "paused"):
            return tools | answer | {"tool_choice": "none"}
        return tools

    def _pause(self, trial: Trial, turns: Sequence[Turn], turn: Turn, specs: Sequence[ToolSpec]) -> Turn:
        """The subject wants no more tools. Its words go unread, and it is asked again with the schema."""
        if any(f'"{spec.name}"' in turn.text or f"={spec.name}" in turn.text for spec in specs):
            raise _Ignored(CALL_UNREAD)
        if not any(earlier.tool_calls for earlier in turns):
            self._declined_tools[trial.id] = turn.usage.prompt
        return turn.model_copy(update={"stop": "paused"})

    def _checked_answer(self, trial: Trial, turn: Turn, tokens: Sequence[ScoredToken]) -> Turn:
        with_tools = self._declined_tools.pop(trial.id, None)
        if with_tools is not None:
            self._tools_arrive |= with_tools >= turn.usage.prompt + LEAST_TOOL_TOKENS
            if not self._tools_arrive:
                raise _Ignored(TOOLS_DROPPED)
        if turn.stop != "answer":
            return turn
        if not fits(turn.text, reply_schema(trial.answer, self._sampling.elicit, self._sampling.model)):
            raise _Ignored(SCHEMA_IGNORED)
        if self._sampling.elicit == "logprobs" and isinstance(trial.answer, Choice):
            listed = any(token.top_logprobs for token in tokens)
            options = {spelt: option for option, spelt in spellings(trial.answer.options).items()}
            shares = option_probabilities(tokens, list(options), json.loads(turn.text)["answer"])
            if shares is None or not listed:
                raise _Ignored(NO_LOGPROBS)
            probabilities = tuple((options[spelt], share) for spelt, share in shares.items())
            turn = turn.model_copy(update={"probabilities": probabilities})
        self._ignored_in_a_row.clear()
        return turn

    async def _ask(self, request: dict[str, object]) -> Reply:
        import aiohttp
        import httpx2
        import openai

        responses, model = takes_responses(self._sampling), self._sampling.model
        path, read = ("/responses", read_response) if responses else ("/chat/completions", read_reply)
        try:
            body = await self._client.post(path, content=to_json(request), cast_to=bytes)
            fault = fault_within(body, model)
        except openai.APIStatusError as error:
            fault = error_fault(error.status_code, error.response.content, error.response.headers, model)
        except (openai.APIConnectionError, httpx2.TransportError, aiohttp.ClientError) as error:
            fault = connection_fault(error, self._base_url)
        # Raised out here, because the SDK's errors hold the request, and with it the key.
        asked = request.get("top_logprobs")
        if fault and isinstance(asked, int) and "logprobs" in str(fault) and not isinstance(fault, PassingFault):
            raise self._logprobs_fault(fault, asked)
        if fault:
            raise fault
        return read(body, self._sampling)

    def _logprobs_fault(self, fault: Exception, asked: int) -> Exception:
        if asked > FEW_TOP_TOKENS:  # a proxy may hide who answers
            self._top_tokens = FEW_TOP_TOKENS
            return PassingFault(str(fault))
        said = re.search(r"HTTP \d+: .*logprobs[^.)]*", str(fault))
        return InputError(
            f"{self._sampling.model} gives no log-probabilities with these settings ({said[0] if said else fault})."
            " Use --effort none, or --elicit sample."
        )
