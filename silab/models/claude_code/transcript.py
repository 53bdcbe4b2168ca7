"""The SDK's stream of messages, as one turn for each call that was paid for."""

from typing import Any

import claude_agent_sdk as sdk

from silab.journal.records import Sampling, Turn, Usage
from silab.models.anthropic.messages import read_reply
from silab.models.base import MOST_TURNS

BROKEN_OFF = "broken_off"  # stands for the stop reason of a call whose stream did not end


class AgentTranscript:
    def __init__(self, sampling: Sampling) -> None:
        self._sampling = sampling
        self._calls: list[dict[str, Any]] = []  # each as the Messages API's reply
        self._results: dict[str, dict[str, object]] = {}
        self.result: sdk.ResultMessage | None = None

    def add(self, message: sdk.Message) -> None:
        match message:
            case sdk.StreamEvent(event={"type": "message_start", "message": dict(start)}):
                self._calls.append({**start, "content": [], "stop_reason": BROKEN_OFF})
            case sdk.StreamEvent(event={"type": "message_delta", "delta": dict(delta), "usage": dict(usage)}):
                call = self._calls[-1]
                call["stop_reason"] = delta.get("stop_reason") or BROKEN_OFF
                call["usage"] |= {name: count for name, count in usage.items() if count is not None}
            case sdk.AssistantMessage(error=None) if self._calls:
                self._calls[-1]["content"] += filter(None, map(_block, message.content))
            case sdk.UserMessage(content=list(blocks)):
                self._results |= {b.tool_use_id: _result(b) for b in blocks if isinstance(b, sdk.ToolResultBlock)}
            case sdk.ResultMessage():
                self.result = message

    @property
    def ended(self) -> bool:
        """Whether the subject has had its last word, or all of its turns."""
        turns = self.turns()
        return len(turns) >= MOST_TURNS or any(turn.stop in ("answer", "cut_off", "refusal") for turn in turns)

    def turns(self) -> list[Turn]:
        """After a reply that is cut off, refused or empty, the SDK asks again. That is paid for, and never read."""
        turns: list[Turn] = []
        for call in self._calls:
            turn = read_reply(call, self._sampling)
            if turns and turns[-1].stop in ("answer", "cut_off", "refusal"):
                used = {name: count + getattr(turn.usage, name) for name, count in turns[-1].usage}
                turns[-1] = turns[-1].model_copy(update={"usage": Usage(**used)})
            else:
                answered = (call.model_copy(update=self._results.get(call.id)) for call in turn.tool_calls)
                turns.append(turn.model_copy(update={"tool_calls": tuple(answered)}))
        return turns


def _block(block: sdk.ContentBlock) -> dict[str, object] | None:
    if isinstance(block, sdk.TextBlock):
        return {"type": "text", "text": block.text}
    if isinstance(block, sdk.ToolUseBlock):
        return {"type": "tool_use", "id": block.id, "name": block.name, "input": block.input}
    return None


def _result(block: sdk.ToolResultBlock) -> dict[str, object]:
    content = block.content or ""
    text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
    return {"result": text, "is_error": bool(block.is_error)}
