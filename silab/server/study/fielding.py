"""A tool that writes a study's files for the field."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from mcp.types import CallToolResult

from silab.base.errors import InputError
from silab.base.files import writing
from silab.base.marks import TextOrJson, Word
from silab.base.paths import require_inside
from silab.base.seeds import digest
from silab.server.advice import errors_in_chat_words
from silab.server.run_replies import first_notes
from silab.server.study.desk import Desk
from silab.server.study.results import Stored
from silab.server.texts import text
from silab.tools.base import WRITES, ToolReply, ToolServer, reply

FIELD_FOLDER = "field"


class Written(ToolReply):
    files: dict[str, str]
    people: int | None


def add_field_tool(server: ToolServer, desk: Desk, stored: Stored) -> None:
    def field_study(
        run_id: str = "",
        design: TextOrJson = "",
        n: int | None = None,
        effect: float | None = None,
        question: Word = None,
        prolific_code: Word = None,
    ) -> Annotated[CallToolResult, Written]:
        from silab.analyses.fielding.preregistration import BLANK
        from silab.api.fielding.files import PREREGISTRATION_FILE, field

        if bool(run_id) == bool(design):
            raise InputError("Give the `run_id` of a forecast or a pilot, or else a `design`.")
        study = stored.ended(run_id) if run_id else desk.design(design)
        with TemporaryDirectory() as scratch, errors_in_chat_words():
            fielded = field(
                study, out=scratch, n=n, effect=effect, question=question or None, prolific_code=prolific_code or None
            )
            files = {name: (Path(scratch) / name).read_bytes() for name in fielded.files}
        folder = _keep(files, stored.folder / FIELD_FOLDER)
        blanks = re.findall(rf"{re.escape(BLANK)}: (.*?)\]\*\*", files[PREREGISTRATION_FILE].decode())
        return reply(
            {
                "files": {str(folder / name): what for name, what in fielded.files.items()},
                "people": fielded.people,
                "blanks": first_notes(blanks),
                "next": text("fielded"),
                "warnings": first_notes(fielded.notes),
            }
        )

    server.offer(field_study, text("field_study"), WRITES)


def _keep(files: dict[str, bytes], parent: Path) -> Path:
    """In a folder that is named by their content, so that none which the user has since filled in is replaced."""
    folder = parent / digest([content.hex() for content in files.values()])[:8]
    require_inside(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if not (folder / name).exists():
            with writing(folder / name) as stream:
                stream.write(content)
    return folder
