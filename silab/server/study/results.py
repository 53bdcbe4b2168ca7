"""Tools that analyse and export a stored run, or analyse people's answers alone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp.types import CallToolResult

from silab.api.background import control
from silab.api.derived import people_page
from silab.api.run import Run
from silab.api.shared import Shared, shared_people
from silab.base.errors import InputError
from silab.base.files import writing
from silab.base.marks import Names, Phrase, TextOrJson, Word
from silab.display.blocks import Block, Notes
from silab.models.paste.chats import SUBAGENT, THIS_CHAT
from silab.recipes.draft import DESIGN_FILE
from silab.server.advice import errors_in_chat_words
from silab.server.app import SHOWS_PAGE, with_page
from silab.server.paging import Entry, Offset
from silab.server.run_replies import first_notes, paged, run_warnings, with_view
from silab.server.study.desk import Desk
from silab.server.texts import text
from silab.tables import spreadsheet_text
from silab.tools.base import WRITES, Call, ToolReply, ToolServer, reply


class Analysed(ToolReply):
    results: list[Entry] = []
    next_offset: int | None = None


class Exported(ToolReply):
    files: list[str]


@dataclass(frozen=True)
class Stored:
    """The runs that a chat may read."""

    folder: Path
    only_chats: bool  # on a server that is limited to some personas or modules, since other runs reach them all

    def ended(self, run_id: str) -> Run:
        out = control.find_run(self.folder, run_id)
        if control.progress(out).state == "running":
            raise InputError(f"{run_id} is still going. Ask again once it has ended.")
        run = Run(out)
        if self.only_chats and run.manifest.spec.sampling.model not in (THIS_CHAT, SUBAGENT):
            raise InputError(
                "This server is limited to some personas or modules, so it reads only what a chat answered."
            )
        return run


def with_draft(shared: Shared) -> list[Block]:
    """A run's results and, after those of a draft, its design."""
    design = (
        shared.results.json().get("design") if shared.results and (shared.run.path / DESIGN_FILE).exists() else None
    )
    return [*shared.blocks(), Notes(DESIGN_FILE, design.splitlines())] if design else shared.blocks()


def _about(question: str | None, blocks: list[Block]) -> list[Block]:
    """The blocks whose title begins with its id, and the untitled ones that follow them."""
    if not question:
        return blocks
    kept, keeping = [], False
    for block in blocks:
        keeping = bool(re.match(rf"{re.escape(question)}[ :,]", block.title)) if block.title else keeping
        kept += [block] * keeping
    if not kept:
        raise InputError(
            f"No result is about a question with the id {question!r}. Leave `question` out to see the ids."
        )
    return kept


def _sizes(run: Run, **aim: Any) -> list[Block]:
    from silab.analyses.answer.power import power_blocks
    from silab.analyses.effects.power import Aim

    results = Shared(run).results
    if not results:
        raise InputError(f"{run.path.name} rests on private data, so only `silab power` sizes a study from it.")
    with errors_in_chat_words():
        sizes = results.power(Aim(**aim))
    if not sizes:
        raise InputError(f"{run.path.name} is not a pilot or a forecast, so it sizes no study.")
    return power_blocks(sizes, all=True)


def add_analysis_tool(server: ToolServer, desk: Desk, stored: Stored) -> None:
    folders = desk.folders

    def analyze_run(
        call: Call,
        run_id: str = "",
        by: Word = None,
        human: Phrase = None,
        compare_with: Names = [],  # noqa: B006
        sample_size: bool = False,
        question: Word = None,
        sd: float | None = None,
        effect: float | None = None,
        power: float | None = None,
        alpha: float | None = None,
        screened: float | None = None,
        failed: float | None = None,
        asked: float | None = None,
        offset: Offset = 0,
        design: TextOrJson = "",
    ) -> Annotated[CallToolResult, Analysed]:
        numbers = {"sd": sd, "effect": effect, "power": power, "alpha": alpha}
        numbers |= {"screened": screened, "failed": failed, "asked": asked}
        aim = {name: number for name, number in numbers.items() if number is not None}
        planning = sample_size or bool(aim)
        if not run_id and design and human and not (planning or compare_with):
            return _people_alone(call, desk.design(design), folders.find(human), by or None, question, offset)
        if design or not run_id:
            raise InputError("Give a `run_id`; or, for people's answers alone, `design` and `human` without one.")
        run = stored.ended(run_id)
        if sum(map(bool, (planning, by or human, compare_with))) > 1:
            raise InputError("Ask in separate calls for a sample size, for `by` or `human`, and for `compare_with`.")
        if compare_with:
            from silab.api.compare import compare

            compared = compare([run.path, *(stored.ended(other).path for other in compare_with)], folder=stored.folder)
            return reply(
                {**paged(compared.blocks, offset), "report": compared.page and str(compared.page), "warnings": []}
            )
        shared = Shared(run, by or None, folders.find(human) if human else None)
        if planning:
            blocks = _sizes(run, question=question or None, **aim)
        else:
            try:
                found = with_draft(shared)
            except InputError as error:
                raise shared.without_values(error) if human else error from None
            # What get_run has already given would bury what was asked for.
            known = set(map(repr, Shared(run).blocks() if by or human else ()))
            blocks = _about(question, [block for block in found if repr(block) not in known])
        data = {**paged(blocks, offset), "warnings": run_warnings(run)}
        if offset or question or aim:
            return reply(data)
        return with_view(call, data, shared, chart=not (by or planning))

    server.offer(analyze_run, text("analyze_run"), WRITES, SHOWS_PAGE)  # a comparison writes its page


def _people_alone(
    call: Call, design: Path | Mapping[str, object], human: Path, by: str | None, question: str | None, offset: int
) -> CallToolResult:
    people = shared_people(design, human, by)
    data = {**paged(_about(question, people.blocks(all=True)), offset), "warnings": []}
    if offset or question:
        return reply(data)
    return with_page(call, data, lambda: people_page(people, design, human)) or reply(data)


def add_export_tool(server: ToolServer, stored: Stored) -> None:
    def export_run(
        run_id: str, form: Literal["wide", "long", "answers", "qualtrics", "qualtrics-labels"] = "wide"
    ) -> Annotated[CallToolResult, Exported]:
        from silab.api.export import Format, export

        run = stored.ended(run_id)
        path = run.path / f"export-{form}.csv"
        format: Format = "csv" if form in ("wide", "long", "answers") else form
        with writing(path) as file, spreadsheet_text(file) as stream:
            try:
                done = export(run, stream, format, wide=form == "wide", long=form == "long")
            except InputError as error:
                raise InputError(f"{error} From a chat, give another `form`, such as answers or wide.") from error
        warnings = [*first_notes(done.notes), *run_warnings(run)]
        return reply({"files": list(map(str, [path, *done.files])), "warnings": warnings})

    server.offer(export_run, text("export_run"), WRITES)
