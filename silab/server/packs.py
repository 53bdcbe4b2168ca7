"""A tool that makes a pack of personas from margins. Only `--allow-runs` adds it."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from silab.api.background.owner import Owner
from silab.base.errors import InputError
from silab.base.files import read_bytes
from silab.base.gate import place_of
from silab.base.paths import require_inside
from silab.base.seeds import digest
from silab.populations.making.writing import write_pack
from silab.server.folders import Folders
from silab.server.paging import Entry, page
from silab.server.run_replies import first_notes
from silab.server.texts import text
from silab.tools.base import WRITES, ToolReply, ToolServer, reply

PACKS_FOLDER = "packs"
MOST_PERSONAS = 10_000  # which are made within the call


class Made(ToolReply):
    pack: str
    shares: list[Entry]


def add_pack_tool(server: ToolServer, owner: Owner, folders: Folders) -> None:
    def make_personas(
        margins: Annotated[str, Field(min_length=1, max_length=200_000)],
        n: Annotated[int, Field(gt=0, le=MOST_PERSONAS)],
        us_survey: bool = False,
        seed: int = 0,
    ) -> Annotated[CallToolResult, Made]:
        from silab.populations.making.blank import generate_blank
        from silab.populations.making.generate import generate

        with TemporaryDirectory() as scratch:
            file = Path(scratch) / "margins.csv"
            is_text = "\n" in margins.strip()
            if is_text:
                file.write_text(margins, encoding="utf-8")
            else:
                file = folders.find(margins)
            try:
                made = generate(n, seed, file) if us_survey else generate_blank(n, seed, file)
            except InputError as error:
                if is_text:
                    raise
                # Any cell may be taken for a field's name, which messages give without quotes.
                raise InputError(text("no_margins", place=place_of(str(error), file))) from None
            # "quotas" keeps a pack that was made before personas had them from being taken for this one.
            name = digest(read_bytes(file).hex(), n, us_survey, seed, made.info.source, "quotas")[:8]
        out = owner.runs / PACKS_FOLDER / name
        require_inside(out)
        if not out.exists():
            write_pack(out, made.info, made.personas)
        shares, _ = page(
            (
                at,
                {
                    "field": share.field,
                    "category": share.category,
                    "target": round(share.target, 4),
                    "got": round(share.achieved, 4),
                },
            )
            for at, share in enumerate(made.shares)
        )
        warnings = first_notes([note for note in [made.info.source, *made.warnings] if note])
        return reply({"pack": str(out), "shares": shares, "next": text("made"), "warnings": warnings})

    server.offer(make_personas, text("make_personas"), WRITES)
