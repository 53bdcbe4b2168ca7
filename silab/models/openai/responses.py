"""A trial as a request to the Responses API, and the response as a turn. OpenAI's own host takes these."""

import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import BaseModel, NonNegativeInt, ValidationError

from silab.journal.records import Sampling, Stop, ToolCall, Trial, Turn
from silab.models.base import PassingFault, ToolSpec
from silab.models.http import out_of_room
from silab.models.openai.logprobs import ScoredToken
from silab.models.openai.replies import CacheTokens, Reply, json_object, split_usage
from silab.models.openai.requests import function, opening, strict_schema, takes_breakpoints

if TYPE_CHECKING:
    from openai.types.responses import ResponseFunctionToolCallParam
    from openai.types.responses.response_input_param import FunctionCallOutput

_REASONS = re.compile(r"gpt-[5-9](?!.*chat)|o\d")


def response_request(
    trial: Trial, turns: Sequence[Turn], tools: Sequence[ToolSpec], sampling: Sampling, top_tokens: int
) -> dict[str, object]:
    """All of the request but the fixed settings."""
    items = opening(trial, responses=True, breakpoints=takes_breakpoints(sampling))
    for turn in turns:
        if turn.tool_calls:
            # Sent back as they came, with their encrypted reasoning. A stored turn may be a chat completion's.
            items += turn.raw if isinstance(turn.raw, list) else map(_function_call, turn.tool_calls)
            items += map(_function_output, turn.tool_calls)
    answer = {"type": "json_schema", **strict_schema(trial, sampling)}
    request: dict[str, object] = {"input": items, "text": {"format": answer}}
    include = []
    if tools:
        # Strict is the default here, and would make every argument required.
        request["tools"] = [{"type": "function", **function(tool), "strict": False} for tool in tools]
        include += ["reasoning.encrypted_content"] if _REASONS.match(sampling.model_id) else []
    if top_tokens:
        request["top_logprobs"] = top_tokens
        include.append("message.output_text.logprobs")
    return request | ({"include": include} if include else {})


def _function_call(call: ToolCall) -> "ResponseFunctionToolCallParam":
    return {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": json.dumps(call.arguments)}


def _function_output(call: ToolCall) -> "FunctionCallOutput":
    return {"type": "function_call_output", "call_id": call.id, "output": call.result or ""}


class _ResponsePart(BaseModel, extra="allow"):
    text: str = ""
    refusal: str = ""
    logprobs: list[ScoredToken] | None = None


class _Item(BaseModel, extra="allow"):
    type: str
    content: list[_ResponsePart] | None = None
    phase: str | None = None
    call_id: str = ""
    name: str = ""
    arguments: str = ""


class _ResponseUsage(BaseModel):
    input_tokens: NonNegativeInt = 0  # those of the cache too
    output_tokens: NonNegativeInt = 0  # those of reasoning too
    input_tokens_details: CacheTokens | None = None


class _Incomplete(BaseModel):
    reason: str | None = None


class _Response(BaseModel):
    model: str | None = None
    status: str
    incomplete_details: _Incomplete | None = None
    output: list[_Item]
    usage: _ResponseUsage | None = None


def read_response(reply: bytes, sampling: Sampling) -> Reply:
    try:
        response = _Response.model_validate_json(reply)
    except ValidationError as error:
        raise PassingFault("the reply was not a well-formed response", maybe_billed=True) from error
    messages = [item for item in response.output if item.type == "message" and item.phase != "commentary"]
    parts = (messages[-1].content or []) if messages else []
    calls = tuple(
        ToolCall(id=item.call_id, name=item.name, arguments=json_object(item.arguments) or {})
        for item in response.output
        if item.type == "function_call"
    )
    stop, reason = _stop(response, parts, called=bool(calls))
    used = response.usage or _ResponseUsage()
    without_logprobs = {"content": {"__all__": {"logprobs"}}}
    text = "".join(part.refusal or part.text for part in parts)
    raw = [item.model_dump(exclude_unset=True, exclude=without_logprobs) for item in response.output]
    turn = Turn(
        stop=stop,
        reason=reason,
        text=text,
        raw=raw,
        tool_calls=calls if stop == "tools" else (),
        usage=split_usage(used.input_tokens, used.input_tokens_details, used.output_tokens),
        model=response.model,
    )
    if stop == "cut_off":
        turn = out_of_room(turn, sampling)
    return Reply(turn, [token for part in parts for token in part.logprobs or ()])


def _stop(response: _Response, parts: Sequence[_ResponsePart], *, called: bool) -> tuple[Stop, str | None]:
    ending = (response.incomplete_details and response.incomplete_details.reason) or response.status
    if ending == "content_filter" or any(part.refusal for part in parts):
        return "refusal", "the provider marked the reply as a refusal"
    if ending == "max_output_tokens":
        return "cut_off", None
    if ending == "completed":
        return "tools" if called else "answer", None
    return "error", f"the reply stopped for a reason that silab cannot use: {ending[:40]}"
