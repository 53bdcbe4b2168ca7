"""The prompts that a chat has been given to answer, by their ids."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from mcp.types import CallToolResult

from silab.api.own_replies import OwnReplies
from silab.api.run import Run
from silab.base.errors import InputError
from silab.server.folders import Folders
from silab.server.paging import page
from silab.server.run_replies import first_notes
from silab.server.texts import text
from silab.tools.base import ToolReply, reply

MOST_REMEMBERED = 50
PIECE = 2500  # characters, so that a page holds whole pieces in any script
PROMPT_BYTES = 19_000  # of a page. Each further page costs the chat a call.

_ID = re.compile(r"design-\w+")


class Prompt(ToolReply):
    design_id: str | None = None
    prompt: str | None = None
    next_offset: int | None = None


class Desk:
    def __init__(self, folders: Folders) -> None:
        self.folders = folders
        self.issued: dict[str, OwnReplies] = {}

    def find(self, given: object) -> OwnReplies | None:
        """None for what is no id."""
        name = str(given).strip()
        if _ID.fullmatch(name) and name not in self.issued:
            raise InputError("This design_id is not known here. Give the design itself again, to get a new prompt.")
        return self.issued.get(name)

    def design(self, given: object) -> Path | Mapping[str, object]:
        """From its text, its file's name, or the id of an earlier prompt about it."""
        earlier = self.find(given)
        if not earlier:
            return self.folders.design(given)
        design: Path | Mapping[str, object] | None = getattr(earlier.options, "design", None)
        if not design:
            raise InputError("This id is of a draft. Give the `design_file` that submit_reply named.")
        return design

    def remember(self, asked: OwnReplies) -> None:
        self.issued.pop(asked.id, None)
        self.issued[asked.id] = asked
        for oldest in list(self.issued)[:-MOST_REMEMBERED]:
            del self.issued[oldest]

    def prompt(self, asked: OwnReplies, offset: int, then: str) -> CallToolResult:
        """A page of its prompts. The last page says what to do `then`."""
        self.remember(asked)
        count, prompts = len(asked.prompts), asked.prompts
        if count > 1:
            prompts = [f"PROMPT {number} OF {count}\n{prompt}" for number, prompt in enumerate(prompts, start=1)]
            then += f" {text('several_prompts', count=count)}"
        whole = "\n\n".join(prompts)
        starts = range(offset, len(whole), PIECE)
        pieces, next_offset = page(((start, {"text": whole[start : start + PIECE]}) for start in starts), PROMPT_BYTES)
        prompt = "".join(str(piece["text"]) for piece in pieces)
        return reply(
            {
                "design_id": asked.id,
                "prompt": prompt,
                "next_offset": next_offset,
                "next": text("more_prompt") if next_offset else then,
                # Notes use the researcher's own names for conditions, which may tell a subagent what is expected.
                "warnings": [] if asked.handed_off or offset else first_notes(asked.notes, 300),
            }
        )

    def answered(self, asked: OwnReplies, sent: object) -> Run:
        return asked.answered(_replies(str(sent)), self.folders.runs)


def _replies(sent: str) -> list[str]:
    """One reply, a list of them, or a forecast's bare list of entries."""
    try:
        data = json.loads(sent)
    except (ValueError, RecursionError):
        return [sent]  # the reader says what is wrong
    if not isinstance(data, list):
        return [sent]
    if all(isinstance(entry, dict) and "id" in entry for entry in data):
        return [json.dumps({"forecasts": data})]
    return [answer if isinstance(answer, str) else json.dumps(answer) for answer in data]
