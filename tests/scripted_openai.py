"""A loopback stand-in for a chat completions server. No model is involved.

It runs the scripts of `tests.scripted`. Fields and error bodies follow the `openai` SDK's source. As on llama.cpp and
Ollama, a request with a schema gets no tool call.
"""

import json
import math
import re

from aiohttp import web

from tests.scripted import DROP, Fault, Loopback, Request, subject

KEY = "sk-scripted-openai-0123456789"
FIELDS = {
    *("model", "messages", "max_tokens", "max_completion_tokens", "temperature", "top_p", "reasoning_effort"),
    *("tools", "tool_choice", "response_format", "logprobs", "top_logprobs"),
}
FINISH_REASONS = {"end_turn": "stop", "tool_use": "tool_calls", "max_tokens": "length", "refusal": "content_filter"}


def token(text, alternatives=None):
    """One position of a reply. `alternatives` maps each listed token to its probability."""
    listed = [
        {"token": other, "bytes": list(other.encode()), "logprob": math.log(share)}
        for other, share in (alternatives or {text: 1}).items()
    ]
    own = next((entry for entry in listed if entry["token"] == text), {"token": text, "logprob": -9999.0})
    return {**own, "top_logprobs": listed}


class ScriptedOpenAI(Loopback):
    """`ignores` names the fields that it accepts and leaves out, as some servers do."""

    def __init__(self, script=subject):
        self.script = script
        self.ignores = set()
        self.context = math.inf  # tokens; the rest of a prompt is dropped without a word
        self.bodies = []
        self.headers = []
        self.requests = []

    def _request(self, body):
        messages = body["messages"]
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        functions = [tool["function"] for tool in body.get("tools", [])]
        return Request(
            {
                "system": "".join(message["content"] for message in messages if message["role"] == "system"),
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
        asked = [call["id"] for message in body["messages"] for call in message.get("tool_calls", [])]
        if asked != [message["tool_call_id"] for message in body["messages"] if message["role"] == "tool"]:
            raise Fault(400, "each tool call needs its result")

    def _completion(self, body, reply):
        text = "".join(block.get("text", "") for block in reply["content"])
        calls = [
            {"id": b["id"], "type": "function", "function": {"name": b["name"], "arguments": json.dumps(b["input"])}}
            for b in reply["content"]
            if b["type"] == "tool_use"
        ]
        tokens = reply.get("tokens") or [token(piece) for piece in re.findall(r"\s?\w+|\W", text)]
        choice = {
            "message": {"role": "assistant", "content": text or None, "tool_calls": calls, **reply.get("message", {})},
            "finish_reason": FINISH_REASONS[reply["stop_reason"]],
            "logprobs": {"content": tokens} if body.get("logprobs") else None,
        }
        read = min(self.context, len(json.dumps([body["messages"], body.get("tools")])) // 4)
        usage = reply.get("usage", {"prompt_tokens": read, "completion_tokens": 20})
        return {"object": "chat.completion", "model": body["model"], "choices": [choice], "usage": usage}

    async def _chat(self, http):
        self.bodies.append(await http.json())
        self.headers.append(dict(http.headers))
        body = {name: value for name, value in self.bodies[-1].items() if name not in self.ignores}
        try:
            self._check(body)
            self.requests.append(request := self._request(body))
            reply = self.script(request)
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
        app.router.add_post("/v1/chat/completions", self._chat)
        return app

    @property
    def flags(self):
        return ["--model", "openai/small-model", "--base-url", self.url]
