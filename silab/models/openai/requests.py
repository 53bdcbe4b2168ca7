"""The settings of every request, and a trial as a chat completion request."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from silab.base.errors import InputError, unknown
from silab.base.seeds import digest
from silab.journal.records import PIECE_BREAK, Sampling, Trial, Turn
from silab.models.base import ToolSpec
from silab.models.pictures import fitted
from silab.prompts.schemas import reply_schema

if TYPE_CHECKING:
    from openai.types.shared_params import FunctionDefinition
    from openai.types.shared_params.response_format_json_schema import JSONSchema

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
TOP_TOKENS = 20  # the most that the API gives
FEW_TOP_TOKENS = 5  # the most that Azure gives, and GPT-5 and later

_OPENAI_MODEL = re.compile(r"gpt-\d|o\d|chatgpt-")
_LOGPROBS_NEED_NO_REASONING = re.compile(r"gpt-(5\.\d|[6-9])(?!.*chat)")
_TAKES_BREAKPOINTS = re.compile(r"(.*/)?gpt-(5\.([6-9]|\d\d)|[6-9])")
# By the names that gateways give them too. Claude rejects the two samplers together, or either one.
_CLAUDE = re.compile(r"(.*[/.])?claude", re.IGNORECASE)
_IGNORES_SAMPLERS = re.compile(r"(.*/)?gemini-(3\.5-flash-lite|3\.[6-9]|[4-9])", re.IGNORECASE)
_BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
_THOUGHTS = ("reasoning", "reasoning_content", "reasoning_details", "extra_content")
# Google's stand-in for a signature that is not to hand.
_UNSIGNED = {"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}}


def takes_responses(sampling: Sampling) -> bool:
    """OpenAI's own host, whose newer models take tools with reasoning only through the Responses API."""
    return sampling.host is None or sampling.host.endswith(".openai.com")


def is_openai(sampling: Sampling) -> bool:
    """Whether OpenAI itself answers, which is known to keep tools, schemas and whole prompts."""
    return takes_responses(sampling) or str(sampling.host).endswith(".openai.azure.com")


def takes_breakpoints(sampling: Sampling) -> bool:
    """GPT-5.6 and later find a cached start only where the request marks its end, and charge for writing one."""
    return bool(_TAKES_BREAKPOINTS.match(sampling.model_id))


def limit_field(sampling: Sampling) -> str:
    """The name under which this server takes the limit on a reply. Ollama ignores max_completion_tokens."""
    if takes_responses(sampling):
        return "max_output_tokens"
    return "max_completion_tokens" if is_openai(sampling) or _OPENAI_MODEL.match(sampling.model_id) else "max_tokens"


def most_top_tokens(sampling: Sampling) -> int:
    on_azure = is_openai(sampling) and not takes_responses(sampling)
    return FEW_TOP_TOKENS if on_azure or re.match(r"gpt-[5-9]", sampling.model_id) else TOP_TOKENS


def settings_sent(sampling: Sampling) -> dict[str, object]:
    """The fixed part of every request, after refusing what the model would."""
    sent: dict[str, object] = {"model": sampling.model_id, limit_field(sampling): sampling.max_tokens}
    if takes_responses(sampling):
        sent["store"] = False  # OpenAI would otherwise keep each subject's persona and answer
    ignores_samplers = _IGNORES_SAMPLERS.match(sampling.model_id)
    if "max_tokens" in sent and not _CLAUDE.match(sampling.model_id) and not ignores_samplers:
        sent |= {"temperature": 1.0, "top_p": 1.0}  # llama.cpp would sample at 0.8 from the top 95%
    if sampling.temperature is not None:
        if sampling.elicit == "logprobs":
            raise InputError(
                "--elicit logprobs reads the model's own probabilities, so it takes no --temperature. "
                "Leave it out, or use --elicit sample."
            )
        if not ignores_samplers:
            sent["temperature"] = sampling.temperature
    effort = sampling.effort
    if effort is None and sampling.elicit == "logprobs" and _LOGPROBS_NEED_NO_REASONING.match(sampling.model_id):
        effort = "none"
    if effort is not None:
        if effort not in EFFORTS:
            raise unknown("--effort", effort, EFFORTS)
        sent |= {"reasoning": {"effort": effort}} if takes_responses(sampling) else {"reasoning_effort": effort}
    return sent


def cache_fields(trial: Trial, sampling: Sampling) -> dict[str, object]:
    """OpenAI's own breakpoint, at the end of a request, is paid for and read again only in a tool loop."""
    if not takes_breakpoints(sampling):
        return {}
    fields: dict[str, object] = {"prompt_cache_options": {"mode": "implicit" if trial.grant else "explicit"}}
    if trial.cache:  # calls with one key go to one machine
        fields["prompt_cache_key"] = digest(trial.system, trial.labels.get("subject_id") if trial.pieces else None)
    return fields


def opening(trial: Trial, *, responses: bool = False, breakpoints: bool = False) -> list[Mapping[str, object]]:
    marked = breakpoints and trial.cache
    system: object = [_text(trial.system, responses) | _BREAKPOINT] if marked else trial.system
    user: object = trial.prompt
    if marked and trial.pieces:
        # Earlier pages keep their marks, since an entry is found only at a breakpoint of this request.
        user = [part | _BREAKPOINT for part in _parts(trial, responses)]
    elif trial.pictures:
        user = _parts(trial, responses)
    messages: list[Mapping[str, object]] = [{"role": "system", "content": system}] if trial.system else []
    return [*messages, {"role": "user", "content": user}]


def _text(text: str, responses: bool) -> dict[str, object]:
    return {"type": "input_text" if responses else "text", "text": text}


def _parts(trial: Trial, responses: bool) -> list[dict[str, object]]:
    parts = []
    gap = ""  # a server may join texts with nothing between them
    for text, picture in trial.parts():
        parts.append(_text(gap + text, responses))
        gap = "" if picture else PIECE_BREAK
        if picture and responses:
            parts.append({"type": "input_image", "image_url": fitted(picture), "detail": "auto"})
        elif picture:
            parts.append({"type": "image_url", "image_url": {"url": fitted(picture)}})
    return parts


def conversation(trial: Trial, turns: Sequence[Turn], sampling: Sampling) -> list[Mapping[str, object]]:
    messages = opening(trial, breakpoints=takes_breakpoints(sampling))
    for turn in turns:
        if turn.tool_calls:
            messages.append(_as_it_came(turn, sampling))
            messages += [{"role": "tool", "tool_call_id": call.id, "content": call.result} for call in turn.tool_calls]
    return messages


def _as_it_came(turn: Turn, sampling: Sampling) -> dict[str, object]:
    """With its thoughts and their signatures. Arguments are written anew, as servers reject broken ones."""
    calls = [
        came | {"type": "function", "function": {"name": call.name, "arguments": json.dumps(call.arguments)}}
        for call, came in zip(turn.tool_calls, turn.raw["tool_calls"], strict=True)
    ]
    # Stored turns of format 1 may hold only a call's id and function.
    is_bare = turn.raw["tool_calls"][0].keys() == {"id", "function"}
    if is_bare and sampling.model_id.startswith(("gemini", "models/gemini")):
        calls[0] |= _UNSIGNED
    thoughts = {name: turn.raw[name] for name in _THOUGHTS if turn.raw.get(name)}
    return {"role": "assistant", "content": turn.raw.get("content", ""), "tool_calls": calls, **thoughts}


def function(tool: ToolSpec) -> "FunctionDefinition":
    return {"name": tool.name, "description": tool.description, "parameters": dict(tool.input_schema)}


def strict_schema(trial: Trial, sampling: Sampling) -> "JSONSchema":
    schema = reply_schema(trial.answer, sampling.elicit, sampling.model)
    return {"name": "reply", "strict": True, "schema": dict(schema)}


def answer_format(trial: Trial, sampling: Sampling, top_tokens: int) -> dict[str, object]:
    """The fields that hold a reply to the trial's answers, and ask for the likeliest tokens at each step."""
    fields = {"response_format": {"type": "json_schema", "json_schema": strict_schema(trial, sampling)}}
    return fields | ({"logprobs": True, "top_logprobs": top_tokens} if top_tokens else {})
