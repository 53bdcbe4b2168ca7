"""What the run tools say: a plan, a run's progress and results, or the list of runs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from mcp.server.mcpserver import Image
from mcp.types import CallToolResult

from silab import __version__
from silab.analyses.base import Summary
from silab.api.background import control
from silab.api.background.orders import CANCEL_FILE, account
from silab.api.background.owner import Owner
from silab.api.derived import run_page
from silab.api.folder import REPORT_FILE, RESPONSES_FILE, SCORES_FILE
from silab.api.preview import Preview
from silab.api.run import MOST_CHARTED_TRIALS, Run
from silab.api.shared import Shared
from silab.base import gate
from silab.base.errors import InputError
from silab.base.files import read_json
from silab.display.blocks import Block, Table
from silab.display.drawing import Figure
from silab.journal.records import count_ended
from silab.models.paste.chats import SUBAGENT, blindness
from silab.populations.packs import GENERATED_NOTE
from silab.recipes.job import Job
from silab.server.advice import in_chat_words
from silab.server.app import with_page
from silab.server.charts import MOST_REPLY_CHARS, png_within
from silab.server.paging import Entry, page
from silab.server.scores import caveats, in_brief
from silab.server.texts import text
from silab.tools.base import Call, ToolReply, reply

MOST_LINE_CHARS = 1500
MOST_NOTES = 10
FILES = {"report": REPORT_FILE, "responses": RESPONSES_FILE}


class RunReply(ToolReply):
    run_id: str | None = None
    state: str | None = None
    next: str | None = None
    scores: dict[str, object] | None = None
    results: list[Entry] = []
    runs: list[Entry] = []
    next_offset: int | None = None


def plan_reply(planned: Preview, job: Job, *, dry_run: bool, notes: Sequence[str] = ()) -> CallToolResult:
    to_ask = planned.to_ask
    plan = {
        "model": planned.spec.sampling.model,
        "elicit": planned.spec.sampling.elicit,
        "strategies": list(planned.spec.strategies),
        "n": planned.spec.n,
        "trials": planned.trials,
        "trials_to_ask": to_ask.trials,
        "calls": to_ask.calls,
        "cost_range": [round(end, 6) for end in to_ask.cost or ()],
        "max_cost": planned.limits.max_cost,
    }
    warnings = [_cut(note) for note in [*notes, *planned.warnings, *first_notes(job.recipe.notes(), MOST_LINE_CHARS)]]
    if job.recipe.generated and planned.spec.strategies != ("none",):
        warnings.append(GENERATED_NOTE)
    if not dry_run:
        return reply({**_status(planned.out), "plan": plan, "warnings": warnings})
    example = {}
    for first in planned.examples[:1]:
        example = {"system": _cut(first.system), "prompt": _cut(first.prompt)}
    manifest = job.recipe.manifest().model_copy(update={"content": dict.fromkeys(job.content, "")})
    if gate.may_quote_private(manifest):
        example = dict.fromkeys(example, gate.WITHHELD)
    return reply({"state": "planned", "plan": plan, "example": example, "next": text("planned"), "warnings": warnings})


def first_notes(notes: Sequence[str], longest: int = 500) -> list[str]:
    """As many as fit a reply, each cut to `longest` bytes, and a line on the rest."""
    shown = [in_chat_words(note).encode()[:longest].decode(errors="ignore") for note in notes[:MOST_NOTES]]
    if len(notes) > MOST_NOTES:
        shown.append(text("more_notes", count=len(notes) - MOST_NOTES))
    return shown


def _status(out: Path) -> dict[str, object]:
    progress = control.progress(out)
    stopping = progress.state == "running" and (out / CANCEL_FILE).exists()
    advice = {"running": "stopping" if stopping else "running", "finished": "finished"}.get(progress.state, "resumable")
    return {**asdict(progress), "folder": str(out), "next": text(advice)}


def run_reply(out: Path, offset: int | None, call: Call | None = None) -> CallToolResult:
    """With the page of results at `offset`, unless that is None or the run is still going."""
    data = _status(out)
    if offset is None or data["state"] == "running" or not data["answered"]:
        return reply({**data, "warnings": []})
    run = Run(out)
    # Scoring a large run afresh could outlast the call. But an earlier release's figures may since have been corrected.
    if (out / SCORES_FILE).is_file() and run.manifest.silab == __version__:
        run.summary = read_json(out / SCORES_FILE)
    data |= {name: str(out / file) if (out / file).is_file() else None for name, file in FILES.items()}
    if "suite" in run.summary and not offset:
        data["scores"] = _scores(run.summary)
    shared = Shared(run)
    data |= {**paged(shared.blocks(), offset), "warnings": run_warnings(run)}
    return reply(data) if offset else with_view(call, data, shared)


def with_view(call: Call | None, data: Mapping[str, object], shared: Shared, *, chart: bool = True) -> CallToolResult:
    """The one way in which a run is shown: as its page where the client has apps, and otherwise as its main chart."""
    is_quick = shared.manifest.trials <= MOST_CHARTED_TRIALS
    if call and is_quick and (result := with_page(call, data, lambda: run_page(shared))):
        return result
    return with_chart(data, shared.headline() if chart else None)


def with_chart(data: Mapping[str, object], chart: Figure | None) -> CallToolResult:
    if not chart:
        return reply(data)
    result = reply({**data, "chart": text("chart")})  # not every client passes a picture on
    png = png_within(chart.png(), MOST_REPLY_CHARS - len(result.model_dump_json()))
    if png is None:
        return reply(data)
    result.content.append(Image(data=png, format="png").to_image_content())
    return result


def _scores(summary: Summary) -> dict[str, object]:
    suite = {
        key: summary["suite"][key] for key in ("overall", "chance", "conclusion", "verdict", "provisional", "complete")
    }
    return {"protocols": [in_brief(score) for score in summary["protocols"]], "suite": suite}


def run_warnings(run: Run) -> list[str]:
    ended, sampling = count_ended(run.statuses), run.manifest.spec.sampling
    conditions = {
        text("unfinished", ended=f"{ended:,}", trials=f"{run.manifest.trials:,}"): run.unfinished,
        text("unusable", usable=f"{run.statuses['ok']:,}", ended=f"{ended:,}"): run.exit_status == 1,
        **dict.fromkeys(caveats(run.summary["suite"]) if "suite" in run.summary else (), True),
        blindness(sampling)["sentence"]: sampling.model == SUBAGENT,
        GENERATED_NOTE: run.manifest.generated and run.manifest.spec.strategies != ("none",),
    }
    return [warning for warning, holds in conditions.items() if holds]


def paged(blocks: Iterable[Block], offset: int) -> dict[str, object]:
    numbered = list(enumerate(sections(blocks)))
    results, next_offset = page(numbered[offset:])
    return {"results": results, "results_in_all": len(numbered), "next_offset": next_offset}


def sections(blocks: Iterable[Block]) -> Iterator[Entry]:
    """The terminal's tables and notes, each cut into parts that fit a page."""
    for block in blocks:
        head: Entry = {"title": _cut(block.title)}
        items: list[Entry]
        if isinstance(block, Table):
            head["columns"] = block.columns
            key, items = "rows", [{"item": [_cut(in_chat_words(cell)) for cell in row]} for row in block.rows]
        else:
            key, items = "lines", [{"item": _cut(in_chat_words(line))} for line in block.lines]
        start: int | None = 0
        while start is not None:
            taken, start = page((at, items[at]) for at in range(start, len(items)))
            yield {**head, key: [entry["item"] for entry in taken]}


def _cut(line: str) -> str:
    return line if len(line) <= MOST_LINE_CHARS else f"{line[:MOST_LINE_CHARS]} [cut]"


def listing(owner: Owner, offset: int) -> dict[str, object]:
    found = list(control.find_runs(owner.runs).values())
    rows, next_offset = page(enumerate(map(_listed, found[offset:]), start=offset))
    money = account(owner.runs)
    left = None if owner.cap is None else money.left(owner.cap)
    return {
        "runs": rows,
        "total": len(found),
        "next_offset": next_offset,
        "folder": str(owner.runs),
        "default_model": owner.model,
        "budget": {"cap": owner.cap, "spent": money.spent, "reserved": money.reserved, "left": left},
        "warnings": [text("no_cap")] if owner.cap is None else [],
    }


def _listed(out: Path) -> Entry:
    try:
        return asdict(control.progress(out))
    except InputError as error:
        return {"run_id": out.name, "state": "unreadable", "reason": _cut(str(error))}
