"""A tool that says what a questionnaire would show, and what it lacks."""

from typing import Annotated

from mcp.types import CallToolResult

from silab.api.check import check, check_blocks
from silab.base.marks import Phrase, Phrases, TextOrJson
from silab.display.blocks import Notes
from silab.recipes.job import Settings
from silab.recipes.pilot import PilotOptions
from silab.server.folders import Folders
from silab.server.paging import Entry, Offset
from silab.server.run_replies import first_notes, paged
from silab.server.texts import text
from silab.tools.base import ToolReply, ToolServer, reply

HOSTED = "haiku"  # never called. The local model would count a call for each answer, and not for each page.


class Checked(ToolReply):
    runs: bool
    results: list[Entry]
    next_offset: int | None


def add_check_tool(server: ToolServer, folders: Folders) -> None:
    def check_design(
        design: TextOrJson,
        answer: Phrases = [],  # noqa: B006
        media: Phrase = None,
        offset: Offset = 0,
    ) -> Annotated[CallToolResult, Checked]:
        # With no personas, since the server may be limited to some of their modules.
        options = PilotOptions(
            design=folders.design(design), answer=answer, media=media and folders.find(media), strategies=["none"]
        )
        found, planned = check(options, Settings(model=HOSTED))
        plan, view, *findings, _ = check_blocks(found, planned, 1)
        seen = Notes(view.title, found["view"].splitlines())
        missing = [lack["what"] for lack in found["missing"]]
        data = {
            "runs": found["runs"],
            "missing": missing,
            "mistakes": first_notes(found["mistakes"], 300),
            "questions": found["questions"],
        }
        return reply(
            {**data, **paged([plan, *findings, seen], offset), "next": text("checked" if found["runs"] else "lacking")}
        )

    server.offer(check_design, text("check_design"))
