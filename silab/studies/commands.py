"""Starting, running and organizing a study."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from silab.api.interrupts import signals_as_interrupts
from silab.api.watch import Terminal, confirm
from silab.base.errors import InputError, Unfinished
from silab.base.files import read_text, write_atomic
from silab.display.runs import lost_replies
from silab.journal.manifest import MANIFEST_FILE, read_manifest
from silab.recipes.job import Settings
from silab.studies import report
from silab.studies.cluster import on_cluster
from silab.studies.definition import STUDY_FILE, Study
from silab.studies.expansion import RUNS, Only, RunSlot, expand
from silab.studies.outputs import write_outputs
from silab.studies.plan import StudyPlan, make_plan, total
from silab.studies.records import GENERATED, Recorder, RunRecord, read_records, save_records
from silab.studies.results import StudyResults, gather
from silab.studies.schedule import TaskRunner, carry_here, carry_out, spent_under

ASK_ABOVE_RUNS = 50
MOST_FAULTS_SHOWN = 5
WITHOUT_FORCE = "Run it again WITHOUT --force, which would buy the finished runs' answers again."


def new_study(folder: Path) -> Path:
    file = folder / STUDY_FILE
    if file.exists():
        raise InputError(f"{file} already exists. Give another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    template = read_text(Path(__file__).with_name("template.yaml"))
    write_atomic(file, template.replace("NAME", json.dumps(folder.resolve().name, ensure_ascii=False), 1))
    return file


@contextmanager
def _locked(study: Study) -> Iterator[None]:
    """One process at a time, or two would each spend the whole cap."""
    (study.folder / GENERATED).mkdir(exist_ok=True)
    try:
        lock = FileLock(study.folder / GENERATED / "study.lock").acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"{study.folder}: another process is working on this study. Wait for it, or stop it."
        ) from None
    with lock:
        yield


def organize_study(study: Study, terminal: Terminal) -> StudyResults:
    slots = expand(study, {})
    if not read_records(study):
        raise InputError(f"{study.folder}: it has no results yet. Make them with `silab study run`.")
    with _locked(study):
        return _organize(study, slots, terminal)


def _organize(study: Study, slots: list[RunSlot], terminal: Terminal) -> StudyResults:
    results = gather(study, slots, read_records(study))
    for line in write_outputs(study, results):
        terminal.say(line)
    return results


def run_study(
    study: Study,
    settings: Settings,
    only: Only,
    *,
    force: bool,
    yes: bool,
    scheduler: str | None,
    timeout: float | None,
) -> tuple[StudyResults, int]:
    """The results of the whole study, and the exit status of the runs that the filters chose."""
    terminal = Terminal(yes=yes)
    with _locked(study), signals_as_interrupts():
        plan = make_plan(study, settings, only, force=force)
        for line in report.preflight(plan):
            terminal.say(line)
        if not yes and len(plan.pending) > ASK_ABOVE_RUNS:
            confirm(f"This would start {len(plan.pending):,} runs.", "Pass --yes to start them.")
        elif not yes and plan.needs_consent():
            confirm("This is a large paid study.", "Pass --yes to run it, or cap it with --max-cost.")
        with _advising_against_force(plan):
            if plan.pending:
                _carry_out(plan, settings, scheduler, terminal)
            recorder = Recorder(study, timeout)
            records = [recorder.record(slot, plan.runs.get(slot.run_id)) for slot in plan.slots]
            save_records(study, records)
            results = _organize(study, plan.all_slots, terminal)
        for line in _closing(plan, records, settings):
            terminal.say(line)
    if any(record.status == "unfinished" for record in records):
        return results, 3
    return results, int(any(record.status == "failed" or record.mostly_unusable for record in records))


@contextmanager
def _advising_against_force(plan: StudyPlan) -> Iterator[None]:
    """Once --force has made its folders, it is the command without it that resumes."""
    try:
        yield
    except (KeyboardInterrupt, Unfinished, InputError, OSError) as error:
        if not plan.force or not all(run.folder.path.exists() for run in plan.pending):
            raise
        cause = "interrupted." if isinstance(error, KeyboardInterrupt) else error
        kind = InputError if isinstance(error, InputError | OSError) else Unfinished
        raise kind(f"{cause} {WITHOUT_FORCE}") from error


def _carry_out(plan: StudyPlan, settings: Settings, scheduler: str | None, terminal: Terminal) -> None:
    with ExitStack() as stack:
        carry: TaskRunner = partial(carry_here, terminal)
        if scheduler:
            carry = stack.enter_context(on_cluster(scheduler, terminal))
        else:
            terminal.show_progress(total(plan.previews).trials, 0)
            stack.callback(terminal.end)
        # All at once, so that an interrupted --force resumes with every run new.
        for run in plan.pending:
            run.folder.create()
        carry_out(plan.pending, plan.study.folder / RUNS, settings, carry)


def _closing(plan: StudyPlan, records: list[RunRecord], settings: Settings) -> Iterator[str]:
    faulty = [record for record in records if record.reason]
    # A run's own message would name its share, and not the study's cap.
    capped = {record.run_id for record in faulty if (record.reason or "").startswith("Stopped at the cap")}
    faulty = [record for record in faulty if record.run_id not in capped]
    for record in faulty[:MOST_FAULTS_SHOWN]:
        yield f"{record.run_id}: {record.reason}"
    if faulty:
        again = WITHOUT_FORCE if plan.force else "The same command tries again, and buys no answer twice."
        yield f"Runs with a fault: {len(faulty):,}. {again}"
    folders = {run.folder.path for run in plan.runs.values()}
    yield from lost_replies([read_manifest(folder) for folder in folders if (folder / MANIFEST_FILE).is_file()])
    if settings.max_cost is not None:
        spent = spent_under(plan.study.folder / RUNS, settings.price)
        again = f" {WITHOUT_FORCE}" if plan.force else ""
        stopped = f" Runs stopped by it: {len(capped):,}. A higher --max-cost resumes.{again}" if capped else ""
        yield f"The study has spent at most ${spent:,.4f}, against its cap of ${settings.max_cost:g}.{stopped}"
    if skipped := sum(not run.pending for run in plan.runs.values()):
        yield f"Skipped {skipped} already-complete runs (use --force to re-run)"
