"""What providers reached over HTTP share: sorting faults."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from silab.base.errors import InputError
from silab.base.settings import without_keys
from silab.journal.records import Sampling, Turn
from silab.models.base import PassingFault, TrialFault
from silab.models.waits import retry_after

MOST_MESSAGE_CHARACTERS = 300
WORKSPACE_VARIABLE = "ANTHROPIC_WORKSPACE_ID"
SCHEMA_WAIT = 20.0  # seconds; the tries together outlast several of the limit's minutes

_NO_MONEY = re.compile(r"credit balance|usage limits|spend_limit|billing_|insufficient_quota", re.IGNORECASE)
# Anthropic's codes for a 400 that no request of this account will get past.
_BARRED = re.compile(r"organization_|cmek_|claude_code_|inference_geo_")
# Anthropic's limit on new schemas comes as a 429 with this code, or as a 400 with these words.
_SCHEMA_LIMIT = re.compile(r"schema_compilation_rate_limit|grammar compilation rate limit", re.IGNORECASE)
# Azure's and Anthropic's filters, and OpenAI's and OpenRouter's moderation.
_FILTERED = re.compile(
    r"\b(content_filter|content_policy_violation|ResponsibleAIPolicyViolation|bio_policy)\b"
    r"|blocked by content filtering|(prompt|input) was flagged",
    re.IGNORECASE,
)


class Filtered(TrialFault):
    """A content filter blocked the call. That is the trial's result, since asking again would select on it."""

    @property
    def turn(self) -> Turn:
        reason = f"the provider's content filter blocked the call ({without_keys(str(self))})"
        return Turn(stop="refusal", reason=reason[:MOST_MESSAGE_CHARACTERS])


def require_plain_address(address: str, key_variable: str) -> None:
    """The SDKs cannot send a password beside the key, and they garble a query."""
    parts = urlsplit(address)
    if parts.username or parts.password or parts.query:
        raise InputError(
            f"The server's address has a user name, a password or a `?` part, which silab cannot send. "
            f"Give --base-url without it, and put the server's key in {key_variable}."
        )


def out_of_room(turn: Turn, sampling: Sampling) -> Turn:
    """The turn, as one that reached its limit. A limit above the run's shows in the count of its tokens."""
    limit = max(sampling.max_tokens, turn.usage.output)
    cause = "the reply was cut off at" if turn.text else "thinking used up all"
    reason = f"{cause} {limit:,} tokens before an answer; raise --max-tokens, or lower --effort"
    return turn.model_copy(update={"out_of_room": True, "reason": reason})


def as_error(turn: Turn, reason: str) -> Turn:
    """The turn, paid for but not to be used."""
    return turn.model_copy(update={"stop": "error", "reason": reason, "tool_calls": (), "out_of_room": False})


def http_fault(
    status: int, message: str, headers: Mapping[str, str], *, code: str, key_variable: str, model: str
) -> Exception:
    """The exception for a failed call. `code` is the provider's name for the cause."""
    said = f"HTTP {status}: {' '.join(without_keys(message).split())}"[:MOST_MESSAGE_CHARACTERS]
    if _SCHEMA_LIMIT.search(f"{code} {message}"):
        return PassingFault(said, retry_after=retry_after(headers) or SCHEMA_WAIT, rationed=True)
    if status in (400, 403) and _FILTERED.search(f"{code} {message}"):
        return Filtered(said)
    if status in (400, 401, 403, 404) and "anthropic-workspace-id" in message:
        return InputError(f"The key needs a workspace ({said}). Set {WORKSPACE_VARIABLE} to its id, wrkspc_...")
    if status in (401, 403):
        return InputError(f"The provider refused the key ({said}). Check {key_variable}.")
    if status == 402 or (status in (400, 429) and _NO_MONEY.search(f"{code} {message if status == 400 else ''}")):
        return InputError(f"The account has no balance or is at its spending limit ({said}). Top it up, and run again.")
    if status == 400 and _BARRED.search(code):
        return InputError(f"The provider will not serve this account ({said}). Settle that with it, and run again.")
    if status == 404:
        return InputError(f"The provider does not know {model} or this address ({said}). Check --model and --base-url.")
    should_retry = headers.get("x-should-retry")
    if should_retry == "true" or (should_retry != "false" and (status in (408, 409, 429) or status >= 500)):
        return PassingFault(said, retry_after=retry_after(headers), throttled=status in (429, 503, 529))
    return TrialFault(said)


def connection_fault(error: BaseException, address: str) -> PassingFault:
    """The SDKs' aiohttp transport calls a dropped connection a connect timeout, so only the first cause tells."""
    import aiohttp

    cause: BaseException | None = error
    while cause and not isinstance(cause, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
        cause = cause.__cause__
    if cause:
        return PassingFault(f"cannot connect to {urlsplit(address).hostname}")
    return PassingFault("the connection dropped or timed out", maybe_billed=True)
