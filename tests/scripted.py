"""A loopback stand-in for Anthropic's Messages API that rejects what the real one rejects.

No model is involved. It follows the `anthropic` SDK's source and Anthropic's docs; silab/models/README.md lists what
comes from where.
Run it as a process with `python -m tests.scripted`, which prints its address; `--help` lists its flags.
"""

import argparse
import asyncio
import base64
import hashlib
import io
import json
import math
import random
import re
import threading
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import accumulate, pairwise

from aiohttp import web
from PIL import Image

from tests.languages.english import instructions_in_english

KEY = "sk-ant-scripted-0123456789"
OLDER_MODELS = {"claude-haiku-4-5", "claude-sonnet-4-6"}  # these take a temperature
MODELS = {
    *("claude-haiku-5-5", "claude-sonnet-5-5", "claude-opus-5-5", "claude-sonnet-5-6", "claude-opus-5-6"),
    *("claude-mythos-5-1", *OLDER_MODELS),
}
FIELDS = {
    *("model", "max_tokens", "messages", "system", "tools", "tool_choice", "output_config"),
    *("cache_control", "metadata", "stop_sequences", "thinking", "stream", "temperature", "context_management"),
}
UNSUPPORTED_IN_SCHEMA = {"minimum", "maximum", "multipleOf", "minLength", "maxLength", "maxItems", "uniqueItems"}
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    409: "conflict_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    504: "timeout_error",
    529: "overloaded_error",
}
MOST_BATCH_REQUESTS = 100_000
MOST_QUEUED_REQUESTS = 200_000
MOST_BYTES = {"/v1/messages": 128_000_000, "/v1/messages/batches": 256_000_000}
LEAST_CACHED_TOKENS = defaultdict(lambda: 512, {"claude-sonnet-4-6": 1024, "claude-haiku-4-5": 4096})
MOST_OUTPUT_TOKENS = defaultdict(lambda: 128_000, {"claude-haiku-4-5": 64_000})
CACHE_MARK = ', "cache_control": {"type": "ephemeral"}'
# The limit on new schemas, as public reports give it and as the SDK does.
SCHEMA_LIMITS = {
    400: {"message": "Grammar compilation rate limit exceeded. You can try again later."},
    429: {"code": "schema_compilation_rate_limit_exceeded", "headers": {"retry-after": "30"}},
}


@dataclass
class Fault(Exception):
    status: int
    message: str = "scripted fault"
    headers: dict = field(default_factory=dict)
    code: str | None = None

    def body(self):
        details = {"details": {"error_code": self.code}} if self.code else {}
        return {"type": "error", "error": {"type": ERROR_TYPES[self.status], "message": self.message, **details}}


# A script may return these too. Each is billed, and then its reply never arrives whole.
DROP, GARBAGE = "drop the connection", "send half a reply"


def text_of(content):
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)


class Request:
    def __init__(self, body):
        self.body = body
        self.text = json.dumps(body)
        self.system = text_of(body.get("system", ""))
        self.prompt = text_of(body["messages"][0]["content"])
        self.turn = sum(message["role"] == "assistant" for message in body["messages"])
        self.tools = {tool["name"]: tool["input_schema"]["properties"] for tool in body.get("tools", [])}
        self.schema = body.get("output_config", {}).get("format", {}).get("schema")
        self.persona_id = next(iter(re.findall(r"You are (\w+),", self.system)), None)

    @property
    def options(self):
        """The schema's options for the answer, in the order that the prompt shows them."""
        return as_shown(self.schema["properties"]["answer"].get("enum", []), self.prompt)

    @property
    def feed(self):
        """The numbers of the posts that a forum's agent sees."""
        return re.findall(r"^\[(\d+)\] ", self.prompt, re.MULTILINE)

    @property
    def digest(self):
        return hashlib.sha256(self.text.replace(CACHE_MARK, "").encode()).hexdigest()


def as_shown(options, prompt):
    return sorted(options, key=lambda option: max(f"{prompt}\n".rfind(f"\n- {option}{end}") for end in "\n:"))


def signature(body, place):
    """Binds a thinking block to the system prompt, the tools and the messages before it, cache marks aside."""
    before = [text_of(body.get("system", "")), body.get("tools"), body["messages"][:place]]
    return hashlib.sha256(json.dumps(before).replace(CACHE_MARK, "").encode()).hexdigest()[:16]


def say(text, stop="end_turn"):
    return {"content": [{"type": "text", "text": text}], "stop_reason": stop}


def output_tokens(reply, thinking):
    return thinking + len(text_of(reply["content"])) // 3


def within(limit, reply, thinking):
    """The reply, cut off if it and so many tokens of thinking do not fit."""
    if not isinstance(reply, dict) or output_tokens(reply, thinking) <= limit:
        return reply
    return say(text_of(reply["content"])[: 3 * max(0, limit - thinking)], "max_tokens")


def answer(value):
    return say(json.dumps({"answer": value}))


def use(name, **arguments):
    thought = {"type": "thinking", "thinking": "", "signature": "signed"}
    call = {"type": "tool_use", "id": f"toolu_{name}", "name": name, "input": arguments}
    return {"content": [thought, call], "stop_reason": "tool_use"}


def tool_step(request):
    """The next of the subject's tool calls, or None once it has made each."""
    if request.turn == 0 and "get_survey_skill" in request.tools:
        return use("get_survey_skill", skill_type=request.tools["get_survey_skill"]["skill_type"]["enum"][0])
    if request.turn == 1 and "get_persona_modules" in request.tools:
        known = request.tools["get_persona_modules"]["modules"]["items"]["enum"]
        wanted = [name for name in ("demographics", "politics", "economy") if name in known] or known[:3]
        return use("get_persona_modules", persona_id=request.persona_id, modules=wanted)
    return None


def subject(request):
    """Uses its tools, then gives a valid answer that depends only on the request."""
    if step := tool_step(request):
        return step
    draw = random.Random(request.system + request.prompt)
    if "forecasts" in request.schema["properties"] if request.schema else '"forecasts": [' in request.prompt:
        from tests.forecasts import random_forecast  # which imports this module

        return say(json.dumps(random_forecast(request.prompt, draw)))
    if request.schema is None:
        return say(_prose(request.prompt, draw))
    properties = request.schema["properties"]
    if "answers" in properties:
        return say(json.dumps(random_page(request.prompt, draw)))
    if "steps" in properties:
        return say(json.dumps(line_by_line(request.prompt, properties)))
    if "target" in properties:
        properties = properties | {"target": {"enum": request.feed}}
    if "p1" in properties:
        weights = [draw.random() for _ in properties]
        return say(json.dumps({name: weight / sum(weights) for name, weight in zip(properties, weights, strict=True)}))
    return say(json.dumps({name: _value(part, request.prompt, draw) for name, part in properties.items()}))


def line_by_line(prompt, lists):
    """A draft in which each line of the document is an open question."""
    lines = re.findall(r"\w.*", prompt.partition("<document>")[2].rpartition("</document>")[0])
    fields = lists["steps"]["items"]["properties"]
    blank = {name: [] if field["type"] == "array" else "" for name, field in fields.items()}
    return {name: [] for name in lists} | {"steps": [blank | {"type": "free_text", "text": line} for line in lines]}


def slots_of(prompt):
    """By id, each thing that the last page asks: its own line, and the instruction that covers it."""
    first = re.findall(r"^Now answer \[(\d+)\]", prompt, re.MULTILINE)[-1]
    page = prompt[prompt.rindex(f"\n[{first}]") :]
    slots, waiting = {}, []
    for id_, text in re.findall(r"^\[(\d+)\](.*?)(?=^\[\d+\]|\n\n|\Z)", page, re.MULTILINE | re.DOTALL):
        waiting.append((id_, text.strip().partition("\n")[0]))
        if "Answer with" in text or "Answer in your" in text:
            slots |= {one: (line, text) for one, line in waiting}
            waiting = []
    return slots


def random_page(prompt, draw):
    slots = slots_of(prompt := instructions_in_english(prompt))
    answers = {id_: _slot(instruction, draw) for id_, (_, instruction) in slots.items()}
    for total, span in re.findall(r"^(?:These must add up to (\S+):|Rank these, .* once:) (.*)$", prompt, re.MULTILINE):
        ids = list(map(int, re.findall(r"\d+", span)))
        ids = range(ids[0], ids[1] + 1) if " to " in span else ids
        cuts = sorted(draw.randint(0, int(float(total or 0))) for _ in ids[1:])
        shares = [high - low for low, high in pairwise([0, *cuts, float(total or 0)])]
        numbers = shares if total else draw.sample(range(1, len(ids) + 1), len(ids))
        answers |= {str(id_): [f"{n:g}"] for id_, n in zip(ids, numbers, strict=True) if str(id_) in slots}
    return {"answers": [{"id": id_, "answer": given} for id_, given in answers.items()]}


def _slot(instruction, draw):
    least, most = (re.findall(rf"(?:Choose|Write) at {end} (\d+)", instruction) for end in ("least", "most"))
    if options := re.findall(r"^- (.+)$", instruction, re.MULTILINE):
        if "all of these that you choose" not in instruction:
            return [draw.choice(options)]
        options = [one for one in options if f'If you choose "{one}"' not in instruction] or options[:1]
        return draw.sample(options, min(len(options), int((least or most or [2])[0])))
    if "Answer in your own words" in instruction:
        kinds = {"email address": "a@example.org", "postal code": "02139", "phone number": "555 010 0100"}
        words = " ".join(draw.choices(["the", "garden", "rain", "we", "meet"], k=8 + int((least or [0])[0]) // 3))
        found = (text for kind, text in {**kinds, "a date": "2020-01-02"}.items() if kind in instruction)
        return [next(found, words[: int(most[0]) if most else None].strip())]
    low, high = (re.findall(rf"{before}(-?[\d.]*\d){after}", instruction) for before, after in _BOUNDS)
    low = float(low[0]) if low else min(1, float(high[0])) if high else 1
    high = float(high[0]) if high else low + 60
    return [f"{min(high, max(low, round(draw.uniform(low, high)))):.15g}"]


_BOUNDS = [("number(?: from|,) ", "(?: to | or more)"), (r"number(?: from \S+ to|,) ", r"(?:\.(?!\d)| or less)")]


def _prose(prompt, draw):
    """For a request without a schema: one of the options that the prompt lists, or a number."""
    options = re.findall(r"^- (.+)$", prompt, re.MULTILINE)
    return f"My answer is {_value({'enum': options} if options else {'type': 'integer'}, prompt, draw)}."


def _value(part, prompt, draw):
    if "enum" in part:
        return draw.choice(as_shown(part["enum"], prompt))
    if part["type"] == "object":
        return {name: _value(field, prompt, draw) for name, field in part["properties"].items()}
    if part["type"] == "array" and "enum" not in part["items"]:
        return [_value(part["items"], prompt, draw) for _ in range(2)]
    if part["type"] == "array":
        options = [one for one in as_shown(part["items"]["enum"], prompt) if one != "none"]  # a coder's stands alone
        return draw.sample(options, min(2, len(options)))
    if part["type"] == "string":
        return " ".join(draw.choices(["the", "garden", "rain", "we", "should", "meet", "again", "soon"], k=8))
    low, high = (re.findall(r"number from (-?\d+) to (\d+)", prompt) or [(3000, 40000)])[-1]
    return draw.randint(int(low), int(high))


def check(body):
    """Raises the fault that the API would."""

    def require(condition, message):
        if not condition:
            raise Fault(400, message)

    require(body.keys() <= FIELDS, f"{sorted(body.keys() - FIELDS)}: Extra inputs are not permitted")
    require(body.keys() >= {"model", "max_tokens", "messages"}, "Field required")
    if body["model"] not in MODELS:
        raise Fault(404, f"model: {body['model']}")
    require("temperature" not in body or body["model"] in OLDER_MODELS, "temperature is not supported for this model")
    most = MOST_OUTPUT_TOKENS[body["model"]]
    require(body["max_tokens"] <= most, f"max_tokens: {body['max_tokens']} > {most}, the maximum for this model")
    _check_pictures(body["messages"], require)
    config = body.get("output_config", {})
    require(config.get("effort") in (None, "low", "medium", "high", "xhigh", "max"), "effort: unknown value")
    require("effort" not in config or body["model"] != "claude-haiku-4-5", "This model does not support effort")
    require(body.get("tool_choice", {}).get("type", "auto") == "auto", "forced tool use is not supported")
    require(json.dumps(body).count('"cache_control"') <= 4, "at most 4 cache breakpoints")
    for tool in body.get("tools", []):
        require(re.fullmatch(r"[\w-]{1,64}", tool["name"]), "tools.name: invalid")
        require(tool["input_schema"]["type"] == "object", "tools.input_schema.type: must be object")
    if "format" in config:
        _check_schema(config["format"]["schema"], require)
    require(text_of(body.get("system", "unset")).strip(), "system: text content blocks must be non-empty")
    for place, message in enumerate(body["messages"]):
        for block in message["content"] if isinstance(message["content"], list) else []:
            require(block["type"] != "text" or block["text"], "messages: text content blocks must be non-empty")
            bound = block["type"] != "thinking" or block.get("signature") == signature(body, place)
            require(bound, f"messages.{place}: the thinking block is bound to a different conversation")
    # The Claude Agent SDK sends its effort in a system message.
    _check_messages([message for message in body["messages"] if message["role"] != "system"], require)


def _check_pictures(messages, require):
    blocks = [block for message in messages if isinstance(message["content"], list) for block in message["content"]]
    pictures = [block["source"] for block in blocks if block["type"] == "image"]
    if len(pictures) > 20:
        for source in pictures:
            picture = Image.open(io.BytesIO(base64.b64decode(source["data"])))
            require(picture.get_format_mimetype() == source["media_type"], "image does not match its media type")
            require(max(picture.size) <= 2000, "image dimensions exceed max allowed size for many-image requests")


def _check_schema(schema, require):
    require(not schema.keys() & UNSUPPORTED_IN_SCHEMA, "output_config.format.schema: unsupported constraint")
    require(schema.get("enum") != [], "output_config.format.schema: enum must not be empty")
    if schema.get("type") == "object":
        require(schema.get("additionalProperties") is False, "additionalProperties must be false")
    for part in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        _check_schema(part, require)


def _check_messages(messages, require):
    require(messages and messages[0]["role"] == "user", "the first message must be the user's")
    asked = set()
    for message in messages:
        require(message["content"], "messages: content must not be empty")
        blocks = message["content"] if isinstance(message["content"], list) else []
        answered = {block["tool_use_id"] for block in blocks if block["type"] == "tool_result"}
        require(answered == asked, "each tool_use needs its tool_result in the next message")
        asked = {block["id"] for block in blocks if block["type"] == "tool_use"}
    last = messages[-1]
    paused = isinstance(last["content"], list) and last["content"][-1]["type"] == "thinking"
    require(last["role"] == "user" or paused, "This model does not support assistant message prefill")


def events(message):
    """A reply as the server-sent events of a streamed one."""
    start = {**message, "content": [], "stop_reason": None, "usage": {**message["usage"], "output_tokens": 1}}
    yield {"type": "message_start", "message": start}
    for index, block in enumerate(message["content"]):
        if block["type"] == "tool_use":
            empty, deltas = {"input": {}}, [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        else:
            names = [name for name in ("text", "thinking", "signature") if name in block]
            empty, deltas = dict.fromkeys(names, ""), [{"type": f"{name}_delta", name: block[name]} for name in names]
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
        yield {"type": "ping"}
    if "breaks_off" in message:  # with these events, or with none
        yield from message["breaks_off"]
        return
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": message["usage"]["output_tokens"]}}
    yield {"type": "message_stop"}


class Loopback:
    """Serves `self.app()` on a free port, from a thread of its own, for the length of a `with`."""

    async def _start(self):
        self._runner = web.AppRunner(self.app(), access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *error):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


class ScriptedClaude(Loopback):
    """`script(request)` gives a reply, DROP or GARBAGE, or raises a Fault. `billed` counts each request paid for."""

    def __init__(self, script=subject, *, latency=0.0, keep=True):
        self.script = script
        self.latency = latency
        self.keep = keep
        self.requests = []
        self.billed = Counter()
        self.usage = Counter()
        self.thinking = 0  # tokens before each reply
        self.silent_tokens = math.inf  # the network drops an unstreamed call that writes more
        self.in_flight = 0
        self.most_in_flight = None  # beyond this, 429
        self.throttled = 0
        self.batches = {}
        self.batches_end = True
        self.lose_batch_receipts = 0
        self.workspace = None  # if set, the key spans workspaces and each request must name this one
        self.schemas_a_minute = None
        self.schema_limit_status = 400
        self.clock = time.monotonic
        self.compiled = {}  # when each schema was
        self.schemas_refused = 0
        self._queued = {}  # the size of each batch that has not been seen to end
        self._cached = set()

    def reply(self, body):
        check(body)
        request = Request(body)
        if self.schemas_a_minute and request.schema:
            self._compile(json.dumps([request.schema, body.get("tools")]))
        if self.keep:
            self.requests.append(request)
        reply = within(body["max_tokens"], self.script(request), self.thinking)
        if self.keep:
            self.billed[request.digest] += 1
        usage = self._usage(request) | (reply.get("usage", {}) if isinstance(reply, dict) else {})
        if isinstance(reply, dict) and reply["stop_reason"] == "max_tokens":
            usage["output_tokens"] = body["max_tokens"]
        self.usage.update(usage)
        if not isinstance(reply, dict):
            return reply
        message = {"id": f"msg_{request.turn}", "type": "message", "role": "assistant", "model": body["model"]}
        content = [
            block | {"signature": signature(body, len(body["messages"]))} if block["type"] == "thinking" else block
            for block in reply["content"]
        ]
        return {**message, **reply, "content": content, "usage": usage}

    def _compile(self, grammar):
        if grammar not in self.compiled:
            if sum(self.clock() - at < 60 for at in self.compiled.values()) >= self.schemas_a_minute:
                self.schemas_refused += 1
                raise Fault(self.schema_limit_status, **SCHEMA_LIMITS[self.schema_limit_status])
            self.compiled[grammar] = self.clock()

    def _usage(self, request):
        body, total = request.body, len(request.text) // 4
        usage = {"input_tokens": total, "output_tokens": min(20, body["max_tokens"])}
        if '"cache_control"' not in request.text:
            return usage
        parts = [json.dumps([body.get("tools"), request.schema, body.get("system")])]
        for message in body["messages"]:  # an entry may end at any block of the first
            by_block = message is body["messages"][0] and isinstance(message["content"], list)
            parts += map(json.dumps, message["content"] if by_block else [message])
        starts = list(accumulate(part.replace(CACHE_MARK, "") for part in parts))
        marked = [start for start, part in zip(starts, parts, strict=True) if '"cache_control"' in part]
        entries = [start for start in marked if len(start) // 4 >= LEAST_CACHED_TOKENS[body["model"]]]
        if not entries:
            return usage
        cached = len(entries[-1]) // 4
        read = max((len(one) // 4 for one in starts if one <= entries[-1] and hash(one) in self._cached), default=0)
        # An entry can be read only once its first reply has begun.
        asyncio.get_running_loop().call_later(self.latency, self._cached.update, list(map(hash, entries)))
        split = {"cache_read_input_tokens": read, "cache_creation_input_tokens": cached - read}
        return usage | {"input_tokens": total - cached, **split}

    async def _messages(self, http):
        if self.most_in_flight is not None and self.in_flight >= self.most_in_flight:
            self.throttled += 1
            raise Fault(429, headers={"retry-after": "0"})
        self.in_flight += 1
        try:
            body = await http.json()
            reply = self.reply(body)
            if self.latency:
                await asyncio.sleep(self.latency)
        finally:
            self.in_flight -= 1
        silent = isinstance(reply, dict) and not body.get("stream")
        if reply == DROP or (silent and output_tokens(reply, self.thinking) > self.silent_tokens):
            http.transport.abort()
        if body.get("stream") and isinstance(reply, dict):
            stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events(reply))
            return web.Response(text=stream, content_type="text/event-stream")
        return web.json_response(reply) if isinstance(reply, dict) else web.json_response(text='{"id": "msg_1", "cont')

    async def _create_batch(self, http):
        items = (await http.json())["requests"]
        ids = [item["custom_id"] for item in items]
        if len(set(ids)) < len(ids) or not all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", id_) for id_ in ids):
            raise Fault(400, "custom_id must be unique, and 1 to 64 letters, digits, hyphens or underscores")
        if not 0 < len(items) <= MOST_BATCH_REQUESTS:
            raise Fault(400, "a batch holds 1 to 100,000 requests")
        if sum(self._queued.values()) + len(items) > MOST_QUEUED_REQUESTS:
            raise Fault(429, "too many batch requests in the processing queue")
        results = [{"custom_id": item["custom_id"], "result": self._batch_result(item["params"])} for item in items]
        random.Random(0).shuffle(results)
        batch_id = f"msgbatch_{len(self.batches)}"
        self.batches[batch_id] = (datetime.now(UTC), results)
        self._queued[batch_id] = len(items)
        if self.lose_batch_receipts:
            self.lose_batch_receipts -= 1
            http.transport.abort()
        return web.json_response(self._batch(batch_id, ended=False))

    def _batch_result(self, body):
        try:
            if body.get("stream") or not body.get("max_tokens"):
                raise Fault(400, "a batched request cannot stream, and needs max_tokens of at least 1")
            reply = self.reply(body)
        except Fault as fault:
            waited_too_long = fault.status == 429 and not fault.code
            return {"type": "expired"} if waited_too_long else {"type": "errored", "error": fault.body()}
        return {"type": "succeeded", "message": reply if isinstance(reply, dict) else {}}

    def _batch(self, batch_id, ended):
        if batch_id not in self.batches:
            raise Fault(404, f"batch: {batch_id}")
        created, results = self.batches[batch_id]
        counts = Counter(item["result"]["type"] if ended else "processing" for item in results)
        return {
            "id": batch_id,
            "type": "message_batch",
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": {n: counts[n] for n in ("processing", "succeeded", "errored", "canceled", "expired")},
            "created_at": created.isoformat(),
            "expires_at": (created + timedelta(days=1)).isoformat(),
            "results_url": f"{self.url}/v1/messages/batches/{batch_id}/results" if ended else None,
        }

    async def _get_batch(self, http):
        if self.batches_end:
            self._queued.pop(http.match_info["id"], None)
        return web.json_response(self._batch(http.match_info["id"], self.batches_end))

    async def _list_batches(self, http):
        ids = list(reversed(self.batches))
        rest = ids[ids.index(http.query["after_id"]) + 1 :] if "after_id" in http.query else ids
        page = rest[: int(http.query.get("limit", 20))]
        ends = {"first_id": page[0] if page else None, "last_id": page[-1] if page else None}
        data = [self._batch(batch_id, self.batches_end) for batch_id in page]
        return web.json_response({"data": data, "has_more": len(rest) > len(page), **ends})

    async def _batch_results(self, http):
        lines = "".join(json.dumps(item) + "\n" for item in self.batches[http.match_info["id"]][1])
        return web.Response(text=lines, content_type="application/binary")

    async def _ledger(self, http):
        return web.json_response({"billed": self.billed.total(), "distinct": len(self.billed), "usage": self.usage})

    @web.middleware
    async def _guard(self, http, handler):
        try:
            if http.path != "/ledger":
                if http.headers.get("authorization") != f"Bearer {KEY}" and http.headers.get("x-api-key") != KEY:
                    raise Fault(401, f"invalid key {http.headers.get('authorization')}")
                if "anthropic-version" not in http.headers:
                    raise Fault(400, "anthropic-version: header is required")
                if self.workspace and http.headers.get("anthropic-workspace-id") != self.workspace:
                    raise Fault(400, "anthropic-workspace-id is required with an identity-linked API key")
                if http.method == "POST" and http.content_type != "application/json":
                    raise Fault(400, "the body must be application/json")
                if http.path in MOST_BYTES and (http.content_length or 0) > MOST_BYTES[http.path]:
                    raise Fault(413, "Request exceeds the maximum allowed number of bytes.")
            return await handler(http)
        except Fault as fault:
            return web.json_response(fault.body(), status=fault.status, headers=fault.headers)

    def app(self):
        app = web.Application(middlewares=[self._guard], client_max_size=max(MOST_BYTES.values()))
        app.router.add_post("/v1/messages", self._messages)
        app.router.add_post("/v1/messages/batches", self._create_batch)
        app.router.add_get("/v1/messages/batches", self._list_batches)
        app.router.add_get("/v1/messages/batches/{id}", self._get_batch)
        app.router.add_get("/v1/messages/batches/{id}/results", self._batch_results)
        app.router.add_get("/ledger", self._ledger)
        return app

    @property
    def flags(self):
        return ["--model", "anthropic/claude-haiku-5-5", "--base-url", self.url]


def flaky(share, script=subject, seed=0):
    """The script, with that share of requests failing in ways that pass and are not billed."""
    draw = random.Random(seed)

    def sometimes(request):
        if draw.random() < share:
            status = draw.choice([429, 500, 504, 529])
            raise Fault(status, headers={"retry-after": "0"} if status == 429 else {})
        return script(request)

    return sometimes


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--latency", type=float, default=0)
    parser.add_argument("--faults", type=float, default=0)
    parser.add_argument("--schemas-a-minute", type=int, help="refuse more new schemas than this, as Anthropic does")
    parser.add_argument("--forget", action="store_true", help="keep no requests, so that memory stays flat")
    parser.add_argument("--passes-check", action="store_true", help="forecast the check questions well")
    options = parser.parse_args()
    script = subject
    if options.passes_check:
        from tests.forecasts import passes_check as script
    with ScriptedClaude(flaky(options.faults, script), latency=options.latency, keep=not options.forget) as server:
        server.schemas_a_minute = options.schemas_a_minute
        print(server.url, flush=True)
        threading.Event().wait()
