"""A trial as a Messages API request, and the reply as a turn."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ValidationError

from silab.base.errors import InputError, unknown
from silab.journal.records import Sampling, Stop, ToolCall, Trial, Turn, Usage
from silab.models.base import PassingFault, ToolSpec
from silab.models.http import out_of_room
from silab.models.pictures import fitted
from silab.prompts.schemas import reply_schema

if TYPE_CHECKING:
    from anthropic.types import CacheControlEphemeralParam, MessageParam, ToolResultBlockParam

EFFORTS = ("low", "medium", "high", "xhigh", "max")

_CACHE: "CacheControlEphemeralParam" = {"type": "ephemeral"}
_TAKES_TEMPERATURE = re.compile(r"claude-(3|[a-z]+-4(-[0-6])?(-\d{8})?$)")


def settings_sent(sampling: Sampling) -> dict[str, object]:
    """The fixed part of every request, after refusing what the model would."""
    sent: dict[str, object] = {"model": sampling.model_id, "max_tokens": sampling.max_tokens}
    if sampling.temperature is not None:
        if sampling.model_id.startswith("claude") and not _TAKES_TEMPERATURE.match(sampling.model_id):
            raise InputError(f"{sampling.model} takes no temperature. Leave out --temperature.")
        if sampling.temperature > 1:
            raise InputError(f"{sampling.model} takes a --temperature from 0 to 1.")
        sent["temperature"] = sampling.temperature
    if sampling.effort is not None:
        if sampling.effort not in EFFORTS:
            raise unknown("--effort", sampling.effort, EFFORTS)
        sent["output_config"] = {"effort": sampling.effort}
    return sent


def build_request(
    sent: Mapping[str, object],
    sampling: Sampling,
    trial: Trial,
    turns: Sequence[Turn],
    tools: Sequence[ToolSpec],
    cache: bool,
) -> dict[str, object]:
    messages: list[MessageParam] = [{"role": "user", "content": _pages(trial, cache) if trial.pieces else trial.prompt}]
    results: list[list[ToolResultBlockParam]] = []
    for turn in turns:
        # Sent back as it came, since thinking blocks are signed.
        messages.append({"role": "assistant", "content": turn.raw})
        if turn.tool_calls:
            results.append([_tool_result(call) for call in turn.tool_calls])
            messages.append({"role": "user", "content": results[-1]})
    # The results before the last tool's are sent again with it. What follows them is read only once.
    if cache and (resent := results[: len(tools) - 1]):
        resent[-1][-1]["cache_control"] = _CACHE
    request = {
        **sent,
        "max_tokens": trial.max_tokens or sampling.max_tokens,
        "system": [{"type": "text", "text": trial.system, **({"cache_control": _CACHE} if cache else {})}],
        "messages": messages,
        "output_config": output_config(sampling, trial),
    }
    if tools:
        request["tools"] = [vars(tool) for tool in tools]
    return request


def _pages(trial: Trial, cache: bool) -> list[Any]:
    """A block for each of the subject's calls, so that the provider finds where the last one ended."""
    blocks: list[dict[str, object]] = []
    for text, picture in trial.parts():
        blocks.append({"type": "text", "text": text})
        if picture:
            media_type, _, data = fitted(picture).removeprefix("data:").partition(";base64,")
            blocks.append({"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}})
    blocks[-1] |= {"cache_control": _CACHE} if cache else {}
    return blocks


def output_config(sampling: Sampling, trial: Trial) -> dict[str, object]:
    answer_format = {"type": "json_schema", "schema": reply_schema(trial.answer, sampling.elicit, sampling.model)}
    return {**({"effort": sampling.effort} if sampling.effort else {}), "format": answer_format}


def _tool_result(call: ToolCall) -> "ToolResultBlockParam":
    block: ToolResultBlockParam = {"type": "tool_result", "tool_use_id": call.id, "content": call.result or ""}
    return block | {"is_error": True} if call.is_error else block


class _Usage(BaseModel):
    input_tokens: int
    output_tokens: int
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None


class _Message(BaseModel):
    model: str | None = None
    content: list[dict[str, Any]]
    stop_reason: str
    usage: _Usage


def read_reply(reply: bytes | Mapping[str, object], sampling: Sampling, batch_id: str | None = None) -> Turn:
    try:
        message = _Message.model_validate_json(reply) if isinstance(reply, bytes) else _Message.model_validate(reply)
        text = "".join(block["text"] for block in message.content if block["type"] == "text")
        calls = tuple(
            ToolCall(id=block["id"], name=block["name"], arguments=block["input"])
            for block in message.content
            if block["type"] == "tool_use" and message.stop_reason == "tool_use"
        )
    except (ValidationError, KeyError, TypeError) as error:
        raise PassingFault("the reply was not a well-formed message", maybe_billed=True) from error
    stop, reason = _stop(message.stop_reason, called=bool(calls))
    used = message.usage
    turn = Turn(
        stop=stop,
        reason=reason,
        text=text,
        raw=message.content,
        tool_calls=calls,
        usage=Usage(
            input=used.input_tokens,
            cache_read=used.cache_read_input_tokens or 0,
            cache_write=used.cache_creation_input_tokens or 0,
            output=used.output_tokens,
        ),
        model=message.model,
        batch_id=batch_id,
    )
    return out_of_room(turn, sampling) if message.stop_reason == "max_tokens" else turn


def _stop(stop_reason: str, *, called: bool) -> tuple[Stop, str | None]:
    match stop_reason:
        case "end_turn" | "stop_sequence":
            return "answer", None
        case "tool_use" if called:
            return "tools", None
        case "pause_turn":
            return "paused", None
        case "refusal":
            return "refusal", "the provider marked the reply as a refusal"
        case "max_tokens":
            return "cut_off", None
        case "model_context_window_exceeded":
            return "cut_off", "the conversation filled the model's context window"
        case "schema_enforcement_failed":
            return "error", "the provider could not hold the reply to the answer format"
        case _:
            return "error", f"the reply stopped for a reason that silab cannot use: {stop_reason[:40]}"
