"""The calls to Anthropic, singly and in batches."""

import json
import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic_core import to_json

from silab.base.errors import InputError
from silab.base.settings import setting
from silab.journal.records import Sampling, Trial, Turn
from silab.models.anthropic.messages import build_request, read_reply, settings_sent
from silab.models.anthropic.stream import message_of
from silab.models.base import BatchGone, Capabilities, PassingFault, Tools
from silab.models.connections import kept_alive, no_read_timeout, trusted_certificates
from silab.models.cuts import Cuts
from silab.models.http import WORKSPACE_VARIABLE, Filtered, connection_fault, http_fault, require_plain_address

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

KEY_VARIABLE = "ANTHROPIC_API_KEY"
DEFAULT_ADDRESS = "https://api.anthropic.com"
# A cache write costs a quarter more than plain input, and a read nine tenths less.
CACHE_TRIAL_TOKENS = 500_000
LEAST_READS_A_WRITE = 0.25 / 0.9
MOST_UNREAD_PAGES = 600
MOST_UNSTREAMED_TOKENS = 4096  # a longer reply may take minutes, and gateways give up on a silent call

_STATUS_OF_ERROR = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}


def workspace_header() -> dict[str, str]:
    """A key that can act on several workspaces must name one in each request."""
    workspace = setting(WORKSPACE_VARIABLE)
    if workspace and not re.fullmatch(r"[\w-]+", workspace, re.ASCII):
        raise InputError(f"{WORKSPACE_VARIABLE} must be a workspace's id, which begins with wrkspc_.")
    return {"anthropic-workspace-id": workspace} if workspace else {}


class AnthropicModel:
    capabilities: ClassVar[Capabilities] = Capabilities(
        ("sample", "distribution", "forecast", "report"), max_tokens=4096, concurrency=16, sees=True, stretches=True
    )
    _client: "AsyncAnthropic"

    def __init__(self, sampling: Sampling, base_url: str | None) -> None:
        self._sampling = sampling
        self._base_url = base_url or DEFAULT_ADDRESS
        self._key = setting(KEY_VARIABLE) or setting("ANTHROPIC_AUTH_TOKEN") or ""
        self._cache_read = self._cache_written = self._writes_since_a_read = 0
        self._cuts = Cuts()
        self.sent = settings_sent(sampling)

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[None]:
        if not self._key.isascii() or len(self._key.split()) != 1:
            raise InputError(
                f"No key for {self._sampling.model}: set {KEY_VARIABLE}. If the server asks for none, any word does."
            )
        require_plain_address(self._base_url, KEY_VARIABLE)
        import anthropic

        # The runner retries, so that it can also slow down and count the cost.
        async with anthropic.AsyncAnthropic(
            api_key=self._key,
            base_url=self._base_url,
            default_headers=workspace_header(),
            http_client=kept_alive(anthropic.DefaultAioHttpClient(verify=trusted_certificates())),
            max_retries=0,
            open_telemetry=False,
        ) as self._client:
            # Whole, since the SDK would otherwise parse and join the address for each call.
            self._messages_url = str(self._client.base_url.join("v1/messages"))
            yield

    def request(self, trial: Trial, turns: Sequence[Turn], tools: Tools) -> bytes:
        return to_json(self._request(trial, turns, tools))

    def _request(self, trial: Trial, turns: Sequence[Turn], tools: Tools) -> dict[str, object]:
        # An entry lasts five minutes, and a batch reads it only by luck. Where writes go unread, stop paying for them.
        pays = self._cache_written < CACHE_TRIAL_TOKENS or self._cache_read > self._cache_written * LEAST_READS_A_WRITE
        if trial.pieces:  # a whole cohort writes its first pages before any is read
            pays = self._writes_since_a_read < MOST_UNREAD_PAGES
        return build_request(self.sent, self._sampling, trial, turns, tools.specs, cache=trial.cache and pays)

    async def advance(self, trial: Trial, turns: Sequence[Turn], tools: Tools) -> list[Turn]:
        async def ask(asked: Trial) -> Turn:
            request = self._request(asked, turns, tools)
            if (asked.max_tokens or self._sampling.max_tokens) > MOST_UNSTREAMED_TOKENS:
                request["stream"] = True
            return self._turn(await self._message(request))

        try:
            turn = await ask(trial)
        except Filtered as filtered:
            return [filtered.turn]
        # Anthropic rejects a prompt that is too long. Other servers that speak its API may cut it instead.
        if self._sampling.model_id.startswith("claude"):
            return [turn]
        return await self._cuts.checked(turn, trial, turns, ask)

    async def _message(self, request: Mapping[str, object]) -> bytes | Mapping[str, object]:
        import httpx2

        with self._faults():
            response = await self._client.post(
                self._messages_url,
                content=to_json(request),
                cast_to=httpx2.Response,
                options={"timeout": no_read_timeout()},
            )
            if not response.headers.get("content-type", "").startswith("text/event-stream"):
                return response.content
            events = [json.loads(event.data) for event in httpx2.EventSource(response) if event.data]
            for event in events:
                if event["type"] == "error":
                    fault = self._fault_within(event["error"])
                    if isinstance(fault, PassingFault):
                        fault.maybe_billed = events[0]["type"] == "message_start"
                    raise fault
            return message_of(events)

    def _turn(self, reply: bytes | Mapping[str, object], batch_id: str | None = None) -> Turn:
        turn = read_reply(reply, self._sampling, batch_id)
        self._cache_read += turn.usage.cache_read
        self._cache_written += turn.usage.cache_write
        self._writes_since_a_read = (
            0 if turn.usage.cache_read else self._writes_since_a_read + bool(turn.usage.cache_write)
        )
        return turn

    async def submit(self, requests: Mapping[str, bytes]) -> str:
        items = b",".join(b'{"custom_id":%b,"params":%b}' % (to_json(id_), body) for id_, body in requests.items())
        with self._faults():
            reply = await self._client.post("/v1/messages/batches", content=b'{"requests":[%b]}' % items, cast_to=bytes)
            return str(json.loads(reply)["id"])

    async def recent_batches(self, since: float, size: int) -> list[str]:
        found = []
        with self._faults():
            async for batch in self._client.messages.batches.list(limit=100):
                if batch.created_at.timestamp() < since:
                    break
                if sum(batch.request_counts.model_dump().values()) == size:
                    found.append(batch.id)
        return found

    async def batch_ended(self, batch_id: str) -> bool:
        with self._faults(batch_id):
            batch = await self._client.messages.batches.retrieve(batch_id)
            ended = batch.processing_status == "ended"
            if batch.archived_at or (ended and not batch.results_url):
                raise BatchGone(batch_id)
            return ended

    async def batch_results(self, batch_id: str) -> AsyncGenerator[tuple[str, Turn | Exception], None]:
        with self._faults(batch_id):
            results = await self._client.messages.batches.results(batch_id)
            try:
                async for item in results:
                    yield item.custom_id, self._batch_result(item.result.to_dict(warnings=False), batch_id)
            finally:
                await results.close()

    def _batch_result(self, result: dict[str, Any], batch_id: str) -> Turn | Exception:
        if result["type"] == "errored":
            fault = self._fault_within(result["error"]["error"])
            return fault.turn if isinstance(fault, Filtered) else fault
        if result["type"] != "succeeded":
            return PassingFault(f"the batched request was {result['type']}")
        try:
            return self._turn(result["message"], batch_id)
        except PassingFault as malformed:
            return malformed

    def _fault_within(self, error: Mapping[str, Any]) -> Exception:
        """For an error in a stream or a batch, which has no status of its own."""
        code = f"{error['type']} {(error.get('details') or {}).get('error_code')}"
        return self._fault(_STATUS_OF_ERROR.get(error["type"], 500), error["message"], {}, code)

    def _fault(self, status: int, message: str, headers: Mapping[str, str], code: str) -> Exception:
        model = self._sampling.model
        return http_fault(status, message, headers, code=code, key_variable=KEY_VARIABLE, model=model)

    @contextmanager
    def _faults(self, batch_id: str | None = None) -> Iterator[None]:
        import aiohttp
        import anthropic
        import httpx2

        # `from None`, because the SDK's errors hold the request, and with it the key.
        try:
            yield
        except anthropic.APIStatusError as error:
            if batch_id and error.status_code == 404:
                raise BatchGone(batch_id) from None
            message, code = error.api_message or error.message, f"{error.type} {error.error_code}"
            raise self._fault(error.status_code, str(message), error.response.headers, code) from None
        except (anthropic.APIConnectionError, httpx2.TransportError, aiohttp.ClientError) as error:
            raise connection_fault(error, self._base_url) from None
        except (json.JSONDecodeError, UnicodeDecodeError, LookupError, AttributeError, TypeError):
            raise PassingFault("the provider's reply was malformed", maybe_billed=True) from None
