"""A chat completion as a turn."""

import json
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from silab.journal.records import Sampling, Stop, ToolCall, Turn, Usage
from silab.models.base import PassingFault
from silab.models.http import out_of_room
from silab.models.openai.logprobs import ScoredToken
from silab.prompts.schemas import JsonSchema

_TYPES: dict[str, type] = {"object": dict, "array": list, "string": str, "number": float, "integer": float}


class _Function(BaseModel):
    name: str
    arguments: str | dict[str, object]

    @property
    def read_arguments(self) -> dict[str, object]:
        return (json_object(self.arguments) or {}) if isinstance(self.arguments, str) else self.arguments


class _ChatCall(BaseModel, extra="allow"):  # Gemini signs a call in `extra_content`
    id: str
    function: _Function


class _ChatPart(BaseModel, extra="allow"):
    type: str
    text: str | None = None


class _ChatMessage(BaseModel, extra="allow"):
    content: str | list[_ChatPart] | None = None
    refusal: str | None = None
    tool_calls: list[_ChatCall] | None = None

    @property
    def said(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text or "" for part in self.content if part.type == "text")
        return self.content or ""

    @property
    def misplaced_answer(self) -> str:
        """LM Studio holds a thinking model's thoughts to the schema, and so the answer arrives as those."""
        thoughts = ((self.model_extra or {}).get(name) for name in ("reasoning_content", "reasoning"))
        return next((text for text in thoughts if isinstance(text, str) and json_object(text)), "")


class _Logprobs(BaseModel):
    content: list[ScoredToken] | None = None


class _ChatChoice(BaseModel):
    message: _ChatMessage = _ChatMessage()  # a filtered reply may have none
    finish_reason: str
    logprobs: _Logprobs | None = None


class CacheTokens(BaseModel):
    cached_tokens: NonNegativeInt | None = None
    cache_write_tokens: NonNegativeInt | None = None


class _ChatUsage(BaseModel):
    prompt_tokens: NonNegativeInt = 0  # those of the cache too
    completion_tokens: NonNegativeInt = 0  # those of reasoning too, except at Gemini
    total_tokens: NonNegativeInt | None = None
    prompt_tokens_details: CacheTokens | None = None


class _Completion(BaseModel):
    model: str | None = None
    system_fingerprint: str | None = None
    choices: list[_ChatChoice] = Field(min_length=1)
    usage: _ChatUsage | None = None


class Reply(NamedTuple):
    turn: Turn
    tokens: list[ScoredToken]
    from_ollama: bool = False


def read_reply(reply: bytes, sampling: Sampling) -> Reply:
    try:
        completion = _Completion.model_validate_json(reply)
    except ValidationError as error:
        raise PassingFault("the reply was not a well-formed chat completion", maybe_billed=True) from error
    choice = completion.choices[0]
    message = choice.message
    stop, reason = _stop(choice)
    calls = [
        ToolCall(id=call.id, name=call.function.name, arguments=call.function.read_arguments)
        for call in message.tool_calls or ()
    ]
    text = message.refusal or message.said
    if stop == "answer" and not text.strip():
        text = message.misplaced_answer
    turn = Turn(
        stop=stop,
        reason=reason,
        text=text,
        raw=message.model_dump(exclude_none=True),
        tool_calls=tuple(calls) if stop == "tools" else (),
        usage=_usage(completion.usage or _ChatUsage()),
        model=completion.model,
    )
    if stop == "cut_off":
        turn = out_of_room(turn, sampling)
    tokens = (choice.logprobs.content if choice.logprobs else None) or []
    return Reply(turn, tokens, from_ollama=completion.system_fingerprint == "fp_ollama")


def _stop(choice: _ChatChoice) -> tuple[Stop, str | None]:
    finish = choice.finish_reason
    if choice.message.refusal or finish.startswith("content_filter"):
        return "refusal", "the provider marked the reply as a refusal"
    if finish == "length":
        return "cut_off", None
    if choice.message.tool_calls and finish in ("tool_calls", "stop"):
        return "tools", None
    if finish == "stop":
        return "answer", None
    return "error", f"the reply stopped for a reason that silab cannot use: {finish[:40]}"


def _usage(used: _ChatUsage) -> Usage:
    output = max(used.completion_tokens, (used.total_tokens or 0) - used.prompt_tokens)
    return split_usage(used.prompt_tokens, used.prompt_tokens_details, output)


def split_usage(prompt: int, cache: CacheTokens | None, output: int) -> Usage:
    cache = cache or CacheTokens()
    read = min(cache.cached_tokens or 0, prompt)
    written = min(cache.cache_write_tokens or 0, prompt - read)
    return Usage(input=prompt - read - written, cache_read=read, cache_write=written, output=output)


def json_object(text: str, **options: Any) -> dict[str, object] | None:
    try:
        data = json.loads(text, **options)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def fits(text: str, schema: JsonSchema) -> bool:
    """Whether a server that held the reply to one of our schemas could have written it."""
    return _fits(json_object(text, parse_int=float), schema)


def _fits(value: object, schema: JsonSchema) -> bool:
    if not isinstance(value, _TYPES[schema["type"]]):
        return False
    if isinstance(value, dict):
        parts = schema["properties"]
        return value.keys() == parts.keys() and all(_fits(value[name], parts[name]) for name in parts)
    if isinstance(value, list):
        return all(_fits(item, schema["items"]) for item in value)
    return "enum" not in schema or value in schema["enum"]
