"""The many shapes in which servers that speak OpenAI's API report a fault."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from silab.models.base import PassingFault
from silab.models.http import Filtered, http_fault
from silab.models.waits import duration

KEY_VARIABLE = "OPENAI_API_KEY"

# For an error that comes inside a 200 with a name and no status. One with neither is tried again.
_STATUS_OF_NAME = {
    **dict.fromkeys(("invalid_request_error", "invalid_prompt", "bio_policy", "content_filter"), 400),
    **dict.fromkeys(("authentication_error", "invalid_api_key"), 401),
    **dict.fromkeys(("rate_limit_error", "rate_limit_exceeded", "insufficient_quota"), 429),
    "model_not_found": 404,
}


def error_fault(status: int, body: bytes, headers: Mapping[str, str], model: str) -> Exception:
    """The exception for a reply with an error status."""
    return _fault(status, _error(_parsed(body)), headers, model)


def fault_within(body: bytes, model: str) -> Exception | None:
    """The exception for a 200 that holds an error, as a gateway sends once the model has begun."""
    if b'"error"' not in body:
        return None
    reply = _first(_parsed(body))
    places = (reply, _first(reply.get("choices"))) if isinstance(reply, dict) else ()
    place = next((place for place in places if isinstance(place, dict) and place.get("error")), None)
    if place is None:
        return None
    error = _error(place)
    names = [str(error.get(field)) for field in ("code", "type")]
    statuses = (int(name) if name.isdecimal() and len(name) == 3 else _STATUS_OF_NAME.get(name) for name in names)
    fault = _fault(next(filter(None, statuses), 500), error, {}, model)
    if isinstance(fault, PassingFault):
        fault.maybe_billed = not fault.throttled
    return fault


def _fault(status: int, error: dict[str, Any], headers: Mapping[str, str], model: str) -> Exception:
    metadata = error["metadata"] if isinstance(error.get("metadata"), dict) else {}
    message = str(error.get("message") or json.dumps(error, ensure_ascii=False))
    if metadata.get("raw"):  # OpenRouter's relay of the provider's own error
        relayed = _error(_parsed(metadata["raw"]) if isinstance(metadata["raw"], str) else metadata["raw"])
        message = f"{message}: {relayed.get('message', metadata['raw'])}"
    if status == 403 and "flagged_input" in metadata:
        return Filtered(message)
    code = f"{error.get('type')} {error.get('code')}"
    fault = http_fault(status, message, headers, code=code, key_variable=KEY_VARIABLE, model=model)
    if isinstance(fault, PassingFault) and isinstance(details := error.get("details"), list):
        # Gemini gives its wait in the body.
        delays = (duration(str(detail.get("retryDelay"))) for detail in details if isinstance(detail, dict))
        fault.retry_after = fault.retry_after or max(delays, default=None)
    return fault


def _error(body: Any) -> dict[str, Any]:
    """Gemini wraps its error in a list, some servers give a bare string, and some leave out the outer `error`."""
    body = _first(body)
    error = _first(body.get("error") or body) if isinstance(body, dict) else body
    return error if isinstance(error, dict) else {"message": str(error or "the server gave no cause")}


def _parsed(body: bytes | str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(body)
    return body if isinstance(body, str) else body.decode(errors="replace")


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else value
