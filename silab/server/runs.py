"""Tools that start, read and cancel runs. Only `--allow-runs` adds them."""

import time
from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any, Literal, get_type_hints

from anyio import from_thread
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations
from pydantic import Field

from silab.api.background import control
from silab.api.background.owner import Owner
from silab.api.run import Run
from silab.base.errors import InputError
from silab.base.marks import InChat, Phrase
from silab.models.registry import PASTE
from silab.recipes.job import Job, Settings
from silab.recipes.kinds import IN_CHAT, kind_meant
from silab.recipes.options import Options, options_of
from silab.server.app import SHOWS_PAGE
from silab.server.consent import can_ask, consent
from silab.server.folders import Folders
from silab.server.paging import Offset
from silab.server.protocols import Catalogue
from silab.server.run_replies import RunReply, listing, paged, plan_reply, run_reply
from silab.server.texts import text
from silab.tools.base import WRITES, Call, ToolServer, reply

MOST_WAIT = 40  # seconds; clients drop a call after about 60
CANCEL_WAIT = 5
PROGRESS_EVERY = 1  # second
SPENDS = ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=True)


def _marks(declaring: type) -> dict[str, tuple[str, InChat]]:
    """By its name in a chat, each option that a chat may give."""
    return {
        mark.name or name: (name, mark)
        for name, hint in get_type_hints(declaring, include_extras=True).items()
        for mark in getattr(hint, "__metadata__", ())
        if isinstance(mark, InChat)
    }


def _parameter(name: str, annotation: object, default: object) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _read(declaring: type, given: Mapping[str, object], folders: Folders) -> dict[str, Any]:
    readers: dict[str | None, Callable[[Any], object]] = {"design": folders.design, "path": folders.find}
    marks = _marks(declaring).items()
    return {name: readers.get(mark.file, mark.read)(given[key]) for key, (name, mark) in marks if key in given}


def _begin(
    call: Call, owner: Owner, job: Job, settings: Settings, *, dry_run: bool, notes: Sequence[str] = ()
) -> CallToolResult | InputRequiredResult:
    if dry_run:
        return plan_reply(control.plan(owner, job, settings), job, dry_run=True, notes=notes)
    if can_ask(call) and not control.is_running(owner.runs / job.name):
        planned = control.plan(owner, job, settings)
        if question := consent(call, planned):
            return question
    return plan_reply(control.start(owner, job, settings), job, dry_run=False, notes=notes)


def _follow(call: Call, out: Path, seconds: float) -> None:
    """Wait for a run to end, and tell the client as its answers come in."""
    deadline, told = time.monotonic() + seconds, -1
    while (left := deadline - time.monotonic()) > 0 and (progress := control.progress(out)).state == "running":
        if progress.answered > told:
            told = progress.answered
            from_thread.run(call.report_progress, told, progress.trials, f"{told:,} of {progress.trials:,} answered")
        control.wait_for(out, min(left, PROGRESS_EVERY))


def _label(
    call: Call, owner: Owner, pilot: str, question: str, codebook: Path | None, settings: Settings, *, dry_run: bool
) -> CallToolResult | InputRequiredResult:
    """The coder runs in the background, and the same call then gives its labels to the pilot."""
    from silab.api.coding import ToCode

    task = ToCode.of(Run(control.find_run(owner.runs, pilot)), question, settings, codebook)
    if task.job and task.disclosure:
        raise InputError(f"{task.disclosure} {text('ask_the_owner')}")
    out = task.job and control.find_runs(owner.runs).get(task.job.name)
    if task.job and (dry_run or not out or control.progress(out).state != "finished"):
        return _begin(call, owner, task.job, settings, dry_run=dry_run, notes=[text("then_attach")])
    if dry_run:
        return reply({"state": "planned", "next": text("all_labelled"), "warnings": []})
    advice = task.attach(Run(out) if out else None)
    return reply({"run_id": pilot, "state": "finished", **paged(task.results(shared=True)[1], 0), "warnings": advice})


def add_run_tools(server: ToolServer, catalogue: Catalogue, owner: Owner, folders: Folders) -> None:
    marks = {
        key: mark for options in (*map(options_of, IN_CHAT), Settings) for key, (_, mark) in _marks(options).items()
    }

    def start_run(
        call: Call,
        kind: str | None,
        code: str | None,
        question: str | None,
        codebook: str | None,
        dry_run: bool,
        **arguments: Any,
    ) -> CallToolResult | InputRequiredResult:
        given = {key: value for key, value in arguments.items() if value not in ("", marks[key].default)}
        settings, kind = owner.settings(Settings(**_read(Settings, given, folders))), kind or kind_meant(given)
        if code or question or codebook:
            if not (code and question) or given.keys() - _marks(Settings):
                raise InputError(
                    "To label open answers, give `code` and `question`, and only `codebook` or the model's settings."
                )
            return _label(
                call, owner, code, question, folders.find(codebook) if codebook else None, settings, dry_run=dry_run
            )
        options: Callable[..., Options] = (declaring := options_of(kind))
        if others := [key for key in given if key not in _marks(declaring) | _marks(Settings)]:
            raise InputError(f"A run of kind {kind!r} takes no {' or '.join(others)}.")
        for name in given.get("protocols", ()):
            if name != "all":
                catalogue.protocol(name)  # or it could be taken for a path
        if "design" in _marks(declaring) and "design" not in given:
            raise InputError(f"A run of kind {kind!r} needs `design`: a file's name, or the questionnaire as JSON.")
        usual = {"pack": owner.pack} if declaring.takes_owners_pack else {}
        if str(settings.model).partition("/")[0] == PASTE:
            raise InputError(text("forecast_here"))
        job = options(**usual | _read(declaring, given, folders)).job(settings)
        return _begin(call, owner, job, settings, dry_run=dry_run)

    parameters = [
        _parameter("call", Call, Parameter.empty),
        _parameter("kind", Literal[IN_CHAT] | None, None),
        *(_parameter(key, mark.annotation, mark.default) for key, mark in marks.items()),
        *(_parameter(name, Phrase, None) for name in ("code", "question", "codebook")),
        _parameter("dry_run", bool, False),
    ]
    vars(start_run)["__signature__"] = Signature(parameters, return_annotation=Annotated[CallToolResult, RunReply])

    def get_run(
        call: Call, run_id: str = "", wait: Annotated[float, Field(ge=0, le=MOST_WAIT)] = 0, offset: Offset = 0
    ) -> Annotated[CallToolResult, RunReply]:
        if not run_id:
            return reply(listing(owner, offset))
        out = control.find_run(owner.runs, run_id)
        _follow(call, out, wait)
        return run_reply(out, offset, call)

    def cancel_run(run_id: str) -> Annotated[CallToolResult, RunReply]:
        out = control.find_run(owner.runs, run_id)
        control.cancel(out, CANCEL_WAIT)
        return run_reply(out, None)

    server.offer(start_run, text("start_run", model=owner.model), SPENDS)
    server.offer(get_run, text("get_run", most_wait=MOST_WAIT), meta=SHOWS_PAGE)
    server.offer(cancel_run, text("cancel_run"), WRITES)
