"""Tools that analyse and export a run. Only `--allow-runs` adds them."""

import re
from typing import Annotated, Literal

from mcp.types import CallToolResult

from silab.api.background import control
from silab.api.background.owner import Owner
from silab.api.compare import compare
from silab.api.export import Format, export
from silab.api.run import Run
from silab.api.shared import Shared, shared_people
from silab.base.errors import InputError
from silab.base.files import writing
from silab.base.marks import Names, Phrase, TextOrJson, Word
from silab.display.blocks import Block
from silab.server.folders import Folders
from silab.server.paging import Entry, Offset
from silab.server.run_replies import first_notes, paged, run_warnings, with_chart
from silab.server.texts import text
from silab.tables import spreadsheet_text
from silab.tools.base import WRITES, ToolReply, ToolServer, reply


class Analysed(ToolReply):
    results: list[Entry]
    next_offset: int | None


class Exported(ToolReply):
    files: list[str]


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


def _sizes(run: Run, question: str | None, sd: float | None, effect: float | None) -> list[Block]:
    from silab.analyses.effects.power import Aim
    from silab.analyses.effects.power_blocks import power_blocks

    results = Shared(run).results
    if not results:
        raise InputError(f"{run.path.name} rests on private data, so only `silab power` sizes a study from it.")
    sizes = results.power(Aim(question, sd, effect=effect))
    if not sizes:
        raise InputError(f"{run.path.name} is not a pilot or a forecast, so it sizes no study.")
    return power_blocks(sizes)


def add_result_tools(server: ToolServer, owner: Owner, folders: Folders) -> None:
    def ended(run_id: str) -> Run:
        out = control.find_run(owner.runs, run_id)
        if control.progress(out).state == "running":
            raise InputError(f"{run_id} is still going. Call get_run with `wait` until it has ended.")
        return Run(out)

    def analyze_run(
        run_id: str = "",
        by: Word = None,
        human: Phrase = None,
        compare_with: Names = [],  # noqa: B006
        sample_size: bool = False,
        question: Word = None,
        sd: float | None = None,
        effect: float | None = None,
        offset: Offset = 0,
        design: TextOrJson = "",
    ) -> Annotated[CallToolResult, Analysed]:
        planning = sample_size or sd is not None or effect is not None
        if not run_id and design and human and not (planning or compare_with):
            people = shared_people(folders.design(design), folders.find(human), by or None)
            return reply({**paged(_about(question, people.blocks()), offset), "warnings": []})
        if design or not run_id:
            raise InputError("Give a `run_id`; or, for people's answers alone, `design` and `human` without one.")
        run = ended(run_id)
        if sum(map(bool, (planning, by or human, compare_with))) > 1:
            raise InputError("Ask in separate calls for a sample size, for `by` or `human`, and for `compare_with`.")
        if compare_with:
            compared = compare([run.path, *(ended(other).path for other in compare_with)], folder=owner.runs)
            return reply(
                {**paged(compared.blocks, offset), "report": compared.page and str(compared.page), "warnings": []}
            )
        if planning:
            blocks, chart = _sizes(run, question or None, sd, effect), None
        else:
            shared = Shared(run, by or None, folders.find(human) if human else None)
            try:
                found = shared.blocks()
            except InputError as error:
                raise shared.without_values(error) if human else error from None
            # What get_run has already given would bury what was asked for.
            known = set(map(repr, Shared(run).blocks() if by or human else ()))
            blocks = _about(question, [block for block in found if repr(block) not in known])
            chart = None if offset or by or question else shared.headline()
        return with_chart({**paged(blocks, offset), "warnings": run_warnings(run)}, chart)

    def export_run(
        run_id: str, form: Literal["wide", "long", "answers", "qualtrics", "qualtrics-labels"] = "wide"
    ) -> Annotated[CallToolResult, Exported]:
        run = ended(run_id)
        path = run.path / f"export-{form}.csv"
        format: Format = "csv" if form in ("wide", "long", "answers") else form
        with writing(path) as file, spreadsheet_text(file) as stream:
            try:
                done = export(run, stream, format, wide=form == "wide", long=form == "long")
            except InputError as error:
                raise InputError(f"{error} From a chat, give another `form`, such as answers or wide.") from error
        warnings = [*first_notes(done.notes), *run_warnings(run)]
        return reply({"files": list(map(str, [path, *done.files])), "warnings": warnings})

    server.offer(analyze_run, text("analyze_run"))
    server.offer(export_run, text("export_run"), WRITES)
