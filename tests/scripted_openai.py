"""Loopback stand-ins for servers that speak OpenAI's API. No model is involved.

They run the scripts of `tests.scripted`. Fields and error bodies follow the `openai` SDK's source, and
silab/models/README.md lists what else comes from where. As on llama.cpp and Ollama, a chat completion with a schema
gets no tool call.
"""

import json
import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, pairwise

from aiohttp import web

from tests.scripted import DROP, Fault, Loopback, Request, subject, text_of, within

KEY = "sk-scripted-openai-0123456789"
CACHE_FIELDS = ("prompt_cache_options", "prompt_cache_key")
BREAKPOINT = "prompt_cache_breakpoint"
FIELDS = {
    *("model", "messages", "max_tokens", "max_completion_tokens", "temperature", "top_p", "reasoning_effort"),
    *("tools", "tool_choice", "response_format", "logprobs", "top_logprobs", *CACHE_FIELDS),
}
FINISH_REASONS = {"end_turn": "stop", "tool_use": "tool_calls", "max_tokens": "length", "refusal": "content_filter"}
RESPONSE_FIELDS = {
    *("model", "input", "max_output_tokens", "store", "temperature", "reasoning"),
    *("tools", "text", "include", "top_logprobs", *CACHE_FIELDS),
}
CALL_AND_OUTPUT = ("function_call", "function_call_output")
REASONING_MODELS = ("gpt-5.6", "gpt-6")


@dataclass
class Body(Exception):
    """A script raises this to send just these bytes, or this JSON."""

    status: int
    content: object


def require(condition, message, code=None):
    if not condition:
        raise Fault(400, message, code=code)


def check_strict(schema):
    for option in schema.get("enum", []):
        for mark in set(option) & set('"\n'):
            raise Fault(400, f"Invalid schema: {mark} is not allowed in string literals for structured outputs")
    for part in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        check_strict(part)


def check_logprobs(body, effort):
    if "top_logprobs" in body and body["model"].startswith(("gpt-5", "gpt-6")):
        require(body["top_logprobs"] <= 5, "Invalid value for 'top_logprobs': must be less than or equal to 5.")
        require(effort == "none", "'logprobs' is not supported with this model.", "unsupported_parameter")


def limit_of(body):
    return next(body[name] for name in ("max_tokens", "max_completion_tokens", "max_output_tokens") if name in body)


def written(body, reply):
    return limit_of(body) if reply["stop_reason"] == "max_tokens" else 20


def tokens_of(reply):
    text = "".join(block.get("text", "") for block in reply["content"])
    return text, reply.get("tokens") or [token(piece) for piece in re.findall(r"\s?\w+|\W", text)]


def token(text, alternatives=None):
    """One position of a reply. `alternatives` maps each listed token to its probability."""
    listed = [
        {"token": other, "bytes": list(other.encode()), "logprob": math.log(share)}
        for other, share in (alternatives or {text: 1}).items()
    ]
    own = next((entry for entry in listed if entry["token"] == text), {"token": text, "logprob": -9999.0})
    return {**own, "top_logprobs": listed}


class ScriptedOpenAI(Loopback):
    """Chat completions. `ignores` names the fields that it accepts and leaves out, as some servers do."""

    path = "/v1/chat/completions"

    def __init__(self, script=subject):
        self.script = script
        self.ignores = set()
        self.context = math.inf  # tokens; the rest of a prompt is dropped without a word
        self.thinking = 0  # tokens before each reply
        self.most_output = math.inf
        self._cached = set()
        self.bodies = []
        self.headers = []
        self.requests = []

    def _request(self, body):
        messages = body["messages"]
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        functions = [tool["function"] for tool in body.get("tools", [])]
        return Request(
            {
                "system": "".join(text_of(message["content"]) for message in messages if message["role"] == "system"),
                "messages": [message for message in messages if message["role"] != "system"],
                "tools": [{"name": f["name"], "input_schema": f["parameters"]} for f in functions if not schema],
                "output_config": {"format": {"schema": schema}},
            }
        )

    def _check(self, body):
        if unknown := body.keys() - FIELDS:
            raise Fault(400, f"Unrecognized request argument supplied: {min(unknown)}")
        if body["model"].startswith("gpt-5") and "max_tokens" in body:
            raise Fault(400, "Unsupported parameter: 'max_tokens'", code="unsupported_parameter")
        if "tools" in body and body["model"].startswith(REASONING_MODELS):
            require(body.get("reasoning_effort") == "none", "Function tools with reasoning_effort are not supported")
        if "claude" in body["model"]:
            require(not body.keys() >= {"temperature", "top_p"}, "`temperature` and `top_p` cannot both be specified")
        check_logprobs(body, body.get("reasoning_effort"))
        check_strict(body.get("response_format", {}).get("json_schema", {}).get("schema", {}))
        asked = [call["id"] for message in body["messages"] for call in message.get("tool_calls", [])]
        if asked != [message["tool_call_id"] for message in body["messages"] if message["role"] == "tool"]:
            raise Fault(400, "each tool call needs its result")

    def _completion(self, body, reply):
        text, tokens = tokens_of(reply)
        calls = [
            {"id": b["id"], "type": "function", "function": {"name": b["name"], "arguments": json.dumps(b["input"])}}
            for b in reply["content"]
            if b["type"] == "tool_use"
        ]
        choice = {
            "message": {"role": "assistant", "content": text or None, "tool_calls": calls, **reply.get("message", {})},
            "finish_reason": FINISH_REASONS[reply["stop_reason"]],
            "logprobs": {"content": tokens} if body.get("logprobs") else None,
        }
        details = self._cache(body, body["messages"], body.get("response_format"))
        counts = {"prompt_tokens": self._read(body), "completion_tokens": written(body, reply)}
        usage = reply.get("usage", counts | {"prompt_tokens_details": details})
        return {"object": "chat.completion", "model": body["model"], "choices": [choice], "usage": usage}

    def _cache(self, body, messages, form):
        """As GPT-5.6 and later do: a start is found only at a breakpoint, and the last four are written."""
        if not body["model"].startswith(REASONING_MODELS):
            return None
        parts = []
        for message in messages:
            parts += message["content"] if isinstance(message.get("content"), list) else [message]
        marks = [BREAKPOINT in part for part in parts]
        marks[-1] |= body.get("prompt_cache_options", {}).get("mode", "implicit") == "implicit"
        starts = accumulate(json.dumps({**part, BREAKPOINT: None}, sort_keys=True) for part in parts)
        sizes = accumulate(len(json.dumps(part)) for part in parts)
        fixed = json.dumps([body.get("prompt_cache_key"), body.get("tools"), form])
        ends = [
            (hash(fixed + start), size // 4) for start, size, mark in zip(starts, sizes, marks, strict=True) if mark
        ]
        entries = [(key, tokens) for key, tokens in ends[-80:] if tokens >= 1024]
        read = max((tokens for key, tokens in entries if key in self._cached), default=0)
        self._cached.update(key for key, _ in entries[-4:])
        return {"cached_tokens": read, "cache_write_tokens": entries[-1][1] - read if entries else 0}

    def _read(self, body):
        return min(self.context, self._length(body))

    def _length(self, body):
        return len(json.dumps([body["messages"], body.get("tools")])) // 4

    async def _chat(self, http):
        self.bodies.append(await http.json())
        self.headers.append(dict(http.headers))
        body = {name: value for name, value in self.bodies[-1].items() if name not in self.ignores}
        try:
            self._check(body)
            require(limit_of(body) <= self.most_output, f"max_tokens is too large: at most {self.most_output}")
            marked = BREAKPOINT in json.dumps(body) or "prompt_cache_options" in body
            require(not marked or body["model"].startswith(REASONING_MODELS), f"{BREAKPOINT} is not supported")
            self.requests.append(request := self._request(body))
            reply = within(limit_of(body), self.script(request), self.thinking)
        except Body as sent:
            content = sent.content if isinstance(sent.content, bytes) else json.dumps(sent.content).encode()
            return web.Response(status=sent.status, body=content)
        except Fault as fault:
            error = {"message": fault.message, "type": fault.code or "invalid_request_error", "code": fault.code}
            return web.json_response({"error": error}, status=fault.status, headers=fault.headers)
        if reply == DROP:
            http.transport.abort()
        if not isinstance(reply, dict):
            return web.json_response(text='{"choices": [{"mess')
        return web.json_response(self._completion(body, reply))

    def app(self):
        app = web.Application()
        app.router.add_post(self.path, self._chat)
        return app

    @property
    def flags(self):
        return ["--model", "openai/small-model", "--base-url", self.url]


class ScriptedResponses(ScriptedOpenAI):
    """The Responses API of OpenAI's own host, which keeps nothing between requests."""

    path = "/v1/responses"

    def _check(self, body):
        require(body.keys() <= RESPONSE_FIELDS, f"Unknown parameter: {sorted(body.keys() - RESPONSE_FIELDS)}")
        check_logprobs(body, body.get("reasoning", {}).get("effort"))
        check_strict(body["text"]["format"]["schema"])
        for tool in body.get("tools", []):
            parameters = tool["parameters"]
            require(tool["strict"] is False or parameters["required"] == list(parameters["properties"]), "strict")
        items = body["input"]
        ids = {kind: [one["call_id"] for one in items if one.get("type") == kind] for kind in CALL_AND_OUTPUT}
        require(ids["function_call"] == ids["function_call_output"], "No tool output found for function call")
        for before, item in pairwise(items):
            if item.get("type") == "reasoning":
                require(item.get("encrypted_content") == "sealed", "Items are not persisted when `store` is false")
            if item.get("type") == "function_call" and "id" in item:
                require(before.get("type") == "reasoning", "A function call was provided without its reasoning item")

    def _request(self, body):
        items = body["input"]
        calls = [{"role": "assistant", "content": ""} for item in items if item.get("type") == "function_call"]
        return Request(
            {
                "system": "".join(text_of(item["content"]) for item in items if item.get("role") == "system"),
                "messages": [item for item in items if item.get("role") == "user"] + calls,
                "tools": [{"name": tool["name"], "input_schema": tool["parameters"]} for tool in body.get("tools", [])],
                "output_config": {"format": body["text"]["format"]},
            }
        )

    def _completion(self, body, reply):
        text, tokens = tokens_of(reply)
        listed = tokens if "message.output_text.logprobs" in body.get("include", []) else []
        part = {"type": "output_text", "text": text, "annotations": [], "logprobs": listed}
        output = [{"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}]
        output += [
            {"type": "function_call", "id": "fc_1", "call_id": b["id"], "name": b["name"]}
            | {"arguments": json.dumps(b["input"])}
            for b in reply["content"]
            if b["type"] == "tool_use"
        ]
        if text:
            output.append({"type": "message", "id": "msg_1", "role": "assistant", "content": [part]})
        reason = {"max_tokens": "max_output_tokens", "refusal": "content_filter"}.get(reply["stop_reason"])
        counts = {"input_tokens": len(json.dumps(body["input"])) // 4, "output_tokens": written(body, reply)}
        details = self._cache(body, body["input"], body["text"])
        return {
            "object": "response",
            "model": body["model"],
            "status": "incomplete" if reason else "completed",
            "incomplete_details": reason and {"reason": reason},
            "error": None,
            "output": output,
            "usage": reply.get("usage", counts | {"input_tokens_details": details}),
        }


class ScriptedGemini(ScriptedOpenAI):
    """Signs its tool calls, wants the signatures back, and counts its thinking only in the total."""

    def __init__(self, script=subject):
        super().__init__(script)
        self.thinking = 900
        self.billed = Counter()

    def _check(self, body):
        super()._check(body)
        for first, *_ in (message["tool_calls"] for message in body["messages"] if "tool_calls" in message):
            signature = first.get("extra_content", {}).get("google", {}).get("thought_signature")
            if signature not in (f"signed {first['id']}", "skip_thought_signature_validator"):
                error = {"code": 400, "message": "Function call is missing a thought_signature"}
                raise Body(400, [{"error": error | {"status": "INVALID_ARGUMENT"}}])

    def _completion(self, body, reply):
        completion = super()._completion(body, reply)
        for call in completion["choices"][0]["message"]["tool_calls"][:1]:
            call["extra_content"] = {"google": {"thought_signature": f"signed {call['id']}"}}
        usage = completion["usage"]
        output = min(body["max_tokens"], usage["completion_tokens"] + self.thinking)
        usage["total_tokens"] = usage["prompt_tokens"] + output
        self.billed.update(input=usage["prompt_tokens"], output=output)
        return completion


class ScriptedLMStudio(ScriptedOpenAI):
    """With a thinking model, whose thoughts it holds to the schema."""

    def _completion(self, body, reply):
        completion = super()._completion(body, reply)
        message = completion["choices"][0]["message"]
        if "response_format" in body:
            message |= {"content": "", "reasoning_content": message["content"]}
        return completion


class ScriptedOllama(ScriptedOpenAI):
    """Drops the earliest messages until the rest fit, but never the system prompt or the last message.

    If those are still too long it cuts them: to its context, or in some builds to half of it.
    """

    fingerprint = "fp_ollama"  # a proxy may hide it
    halves = False

    def _read(self, body):
        return self.context // 2 + 2 if self.halves and self._length(body) > self.context else super()._read(body)

    def _kept(self, body):
        system, *rest = body["messages"]
        while len(rest) > 1 and self._length(body | {"messages": [system, *rest]}) > self.context:
            rest.pop(0)
        return body | {"messages": [system, *rest]}

    def _request(self, body):
        request = super()._request(body)
        request.whole = self._length(body) <= self.context
        request.saw_question = self._kept(body)["messages"][1]["role"] == "user"
        return request

    def _completion(self, body, reply):
        return super()._completion(self._kept(body), reply) | {"system_fingerprint": self.fingerprint}
