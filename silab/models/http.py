"""What providers reached over HTTP share: sorting faults, and noticing a prompt that the server cut."""

import math
import re
import time
from collections.abc import Mapping, Sequence
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urlsplit

from silab.errors import InputError
from silab.journal.records import Trial, Turn, Usage
from silab.models.base import PassingFault, TrialFault
from silab.settings import without_keys

MOST_MESSAGE_CHARACTERS = 300
# Prose runs at about 4 characters a token. Short prompts are not judged, as no server cuts those.
MOST_CHARACTERS_A_TOKEN = 6.5
SHORTEST_PROMPT_JUDGED = 6000

_NO_MONEY = re.compile(r"credit balance|usage limits|spend_limit|billing_|insufficient_quota", re.IGNORECASE)
# Anthropic's codes for a 400 that no request of this account will get past.
_BARRED = re.compile(r"organization_|cmek_|claude_code_|inference_geo_")


def require_plain_address(address: str, key_variable: str) -> None:
    """The SDKs cannot send a password beside the key, and they garble a query."""
    parts = urlsplit(address)
    if parts.username or parts.password or parts.query:
        raise InputError(
            f"The server's address has a user name, a password or a `?` part, which silab cannot send. "
            f"Give --base-url without it, and put the server's key in {key_variable}."
        )


def cut_off_reason(max_tokens: int, *, answered: bool) -> str:
    cause = "the reply was cut off at" if answered else "thinking used up all"
    return f"{cause} {max_tokens:,} tokens before an answer; raise --max-tokens, or lower --effort"


def prompt_tokens(usage: Usage) -> int:
    return usage.input + usage.cache_read + usage.cache_write


def as_error(turn: Turn, reason: str) -> Turn:
    """The turn, paid for but not to be used."""
    return turn.model_copy(update={"stop": "error", "reason": reason, "tool_calls": ()})


def unless_cut(turn: Turn, trial: Trial, earlier: Sequence[Turn]) -> Turn:
    results = sum(len(call.result or "") for one in earlier for call in one.tool_calls)
    reason = cut_prompt_reason(len(trial.system) + len(trial.prompt) + results, turn.usage)
    return as_error(turn, reason) if reason else turn


def cut_prompt_reason(characters: int, usage: Usage) -> str | None:
    """Some servers drop what does not fit their context, and answer as if nothing had happened."""
    counted = prompt_tokens(usage)
    if counted and characters > max(SHORTEST_PROMPT_JUDGED, counted * MOST_CHARACTERS_A_TOKEN):
        return f"the server counted only {counted:,} input tokens, so it cut the prompt; raise its context length"
    return None


def http_fault(
    status: int, message: str, headers: Mapping[str, str], *, code: str, key_variable: str, model: str
) -> Exception:
    """The exception for a failed call. `code` is the provider's name for the cause."""
    said = f"HTTP {status}: {without_keys(message)}"[:MOST_MESSAGE_CHARACTERS]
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
        return PassingFault(said, retry_after=_retry_after(headers), throttled=status in (429, 503, 529))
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


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", text := headers.get(name, "").strip()) and math.isfinite(float(text)):
            return float(text) * unit
    date = parsedate_tz(headers.get("retry-after"))
    return max(0.0, mktime_tz(date) - time.time()) if date else None
