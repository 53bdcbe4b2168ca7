"""A streamed reply, put together as the message that an unstreamed call would have got."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any


def message_of(events: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """A stream that broke off gives a message with no stop reason."""
    message: dict[str, Any] = {}
    arguments: defaultdict[int, str] = defaultdict(str)
    for event in events:
        match event:
            case {"type": "message_start", "message": start}:
                message = start
            case {"type": "content_block_start", "content_block": block}:
                message["content"].append(block)
            case {"type": "content_block_delta", "index": index, "delta": {"partial_json": part}}:
                arguments[index] += part
            case {"type": "content_block_delta", "index": index, "delta": delta}:
                block = message["content"][index]
                for name in delta.keys() & {"text", "thinking", "signature"}:
                    block[name] = block.get(name, "") + delta[name]
            case {"type": "message_delta", "delta": delta, "usage": usage}:
                message |= delta
                message["usage"] |= {name: count for name, count in usage.items() if count is not None}
    if message.get("stop_reason") == "tool_use":  # otherwise a call may stop halfway, and is not run
        for index, text in arguments.items():
            message["content"][index]["input"] = json.loads(text or "{}")
    return message
