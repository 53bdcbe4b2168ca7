"""A chat completion as a turn."""

import json
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from silab.journal.records import Sampling, Stop, ToolCall, Turn, Usage
from silab.models.base import PassingFault
from silab.models.http import cut_off_reason
from silab.models.openai.logprobs import Token

_TYPES: dict[str, type] = {"object": dict, "array": list, "string": str, "number": float, "integer": float}


class _Function(BaseModel):
    name: str
    arguments: str


class _Call(BaseModel):
    id: str
    function: _Function


class _Message(BaseModel, extra="allow"):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None


class _Logprobs(BaseModel):
    content: list[Token] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str
    logprobs: _Logprobs | None = None


class _Cache(BaseModel):
    cached_tokens: NonNegativeInt | None = None
    cache_write_tokens: NonNegativeInt | None = None


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt = 0  # those of the cache too
    completion_tokens: NonNegativeInt = 0  # those of reasoning too
    prompt_tokens_details: _Cache | None = None


class _Completion(BaseModel):
    model: str | None = None
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def read_reply(reply: bytes, sampling: Sampling) -> tuple[Turn, list[Token]]:
    try:
        completion = _Completion.model_validate_json(reply)
    except ValidationError as error:
        raise PassingFault("the reply was not a well-formed chat completion", maybe_billed=True) from error
    choice = completion.choices[0]
    message = choice.message
    stop, reason = _stop(choice, sampling)
    calls = [
        ToolCall(id=call.id, name=call.function.name, arguments=json_object(call.function.arguments) or {})
        for call in message.tool_calls or ()
    ]
    turn = Turn(
        stop=stop,
        reason=reason,
        text=message.refusal or message.content or "",
        raw=message.model_dump(exclude_none=True),
        tool_calls=tuple(calls) if stop == "tools" else (),
        usage=_usage(completion.usage or _Usage()),
        model=completion.model,
    )
    return turn, (choice.logprobs.content if choice.logprobs else None) or []


def _stop(choice: _Choice, sampling: Sampling) -> tuple[Stop, str | None]:
    finish = choice.finish_reason
    if choice.message.refusal or finish == "content_filter":
        return "refusal", "the provider marked the reply as a refusal"
    if finish == "length":
        return "cut_off", cut_off_reason(sampling.max_tokens, answered=bool(choice.message.content))
    if choice.message.tool_calls and finish in ("tool_calls", "stop"):
        return "tools", None
    if finish == "stop":
        return "answer", None
    return "error", f"the reply stopped for a reason that silab cannot use: {finish[:40]}"


def _usage(used: _Usage) -> Usage:
    cache = used.prompt_tokens_details or _Cache()
    read = min(cache.cached_tokens or 0, used.prompt_tokens)
    written = min(cache.cache_write_tokens or 0, used.prompt_tokens - read)
    plain = used.prompt_tokens - read - written
    return Usage(input=plain, cache_read=read, cache_write=written, output=used.completion_tokens)


def json_object(text: str, **options: Any) -> dict[str, Any] | None:
    try:
        data = json.loads(text, **options)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def fits(text: str, schema: dict[str, Any]) -> bool:
    """Whether a server that held the reply to one of our schemas could have written it."""
    return _fits(json_object(text, parse_int=float), schema)


def _fits(value: Any, schema: dict[str, Any]) -> bool:
    if not isinstance(value, _TYPES[schema["type"]]):
        return False
    if isinstance(value, dict):
        parts = schema["properties"]
        return value.keys() == parts.keys() and all(_fits(value[name], parts[name]) for name in parts)
    if isinstance(value, list):
        return all(_fits(item, schema["items"]) for item in value)
    return "enum" not in schema or value in schema["enum"]
