"""Tools that draft, check and review a questionnaire."""

from pathlib import Path
from typing import Annotated

from mcp.types import CallToolResult

from silab.api.check import check, check_blocks
from silab.api.own_replies import OwnReplies
from silab.api.shared import Shared
from silab.base.errors import InputError
from silab.base.marks import Phrase, Phrases, TextOrJson, Word
from silab.designs.levels.ordered import curves_of
from silab.designs.plan.writing import draft_of
from silab.designs.questionnaires import DesignFlags, read_design
from silab.display.blocks import Notes
from silab.journal.store import JOURNAL_FILE
from silab.recipes.draft import DESIGN_FILE, DraftOptions
from silab.recipes.forecast import ForecastOptions
from silab.recipes.job import Settings
from silab.recipes.pilot import PilotOptions
from silab.recipes.review import ReviewOptions
from silab.server.paging import Entry, Offset
from silab.server.run_replies import first_notes, paged
from silab.server.study.desk import Desk, Prompt
from silab.server.study.forecasts import scored
from silab.server.study.results import Analysed, with_draft
from silab.server.texts import text
from silab.tools.base import WRITES, ToolReply, ToolServer, reply

HOSTED = "haiku"  # never called. The local model would count a call for each answer, and not for each page.
# The chat gets all of a document's text. Other files may be tables of real people.
DOCUMENTS = (".docx", ".pdf", ".txt", ".md", ".html", ".htm", ".lss", ".qsf")


class Checked(ToolReply):
    runs: bool
    results: list[Entry]
    next_offset: int | None


def add_design_tools(server: ToolServer, desk: Desk) -> None:
    folders = desk.folders

    def draft_design(file: str, language: Word = None, offset: Offset = 0) -> Annotated[CallToolResult, Prompt]:
        asked = desk.find(file)
        if asked and (language or not isinstance(asked.options, DraftOptions)):
            raise InputError("A draft's id goes with `offset` alone. Give the file's name.")
        if not asked:
            options = DraftOptions(file=_document(folders.find(file)), language=language)
            if options.is_qsf:
                return _plan(Path(options.file), language, offset)
            asked = OwnReplies(options)
        return desk.prompt(asked, offset, text("answer_and_submit"))

    def check_design(
        design: TextOrJson,
        answer: Phrases = [],  # noqa: B006
        media: Phrase = None,
        ordered: Phrases = [],  # noqa: B006
        unordered: Phrases = [],  # noqa: B006
        off_scale: Phrases = [],  # noqa: B006
        offset: Offset = 0,
    ) -> Annotated[CallToolResult, Checked]:
        options = PilotOptions(
            design=desk.design(design),
            answer=answer,
            media=media and folders.find(media),
            ordered=ordered,
            unordered=unordered,
            off_scale=off_scale,
            strategies=["none"],  # the server may be limited to some of the personas' modules
        )
        found, planned = check(options, Settings(model=HOSTED))
        plan, view, *findings, _ = check_blocks(found, planned, 1)
        seen = Notes(view.title, found["view"].splitlines())
        data = {
            "runs": found["runs"],
            "missing": first_notes([lack["what"] for lack in found["missing"]], 200),
            "mistakes": first_notes(found["mistakes"], 300),
            "questions": found["questions"],
            "minutes": found["minutes"],
        }
        return reply(
            {**data, **paged([plan, *findings, seen], offset), "next": text("checked" if found["runs"] else "lacking")}
        )

    def review_design(design: TextOrJson, offset: Offset = 0) -> Annotated[CallToolResult, Prompt]:
        asked = desk.find(design)
        if not (asked and isinstance(asked.options, ReviewOptions)):
            asked = OwnReplies(ReviewOptions(design=desk.design(design)))
        return desk.prompt(asked, offset, text("answer_and_submit"))

    def submit_reply(design_id: str, reply: TextOrJson) -> Annotated[CallToolResult, Analysed]:
        asked = desk.find(design_id)
        if not asked:
            raise InputError("`design_id` is the id that came with the prompt, such as design-0123456789.")
        run = desk.answered(asked, reply)
        if isinstance(asked.options, ForecastOptions):
            return scored(asked, run)
        return _reported(Shared(run))

    server.offer(draft_design, text("draft_design"))
    server.offer(check_design, text("check_design"))
    server.offer(review_design, text("review_design"))
    server.offer(submit_reply, text("submit_reply"), WRITES)


def _document(path: Path) -> Path:
    if path.suffix.lower() not in DOCUMENTS or any((folder / JOURNAL_FILE).exists() for folder in path.parents):
        raise InputError(text("no_document", endings=", ".join(DOCUMENTS)))
    return path


def _plan(survey: Path, language: str | None, offset: int) -> CallToolResult:
    design = read_design(survey, DesignFlags(allow_missing=True, language=language)).design()
    plan = Notes("plan.yaml", draft_of(design, str(survey), curves_of(design)).splitlines())
    return reply({**paged([plan], offset), "next": text("amend_plan"), "warnings": []})


def _reported(shared: Shared) -> CallToolResult:
    """A draft or a review."""
    folder = shared.run.path
    data = {"run_id": folder.name, **paged(with_draft(shared), 0)}
    if (folder / DESIGN_FILE).is_file():
        data |= {"design_file": str(folder / DESIGN_FILE), "next": text("drafted")}
    elif "findings" in shared.run.summary:
        data["next"] = text("reviewed")
    return reply({**data, "warnings": [text("more_results")] if data["next_offset"] else []})
