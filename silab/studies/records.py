"""What became of each run and its evaluators. `repro_lock.json` keeps the latest record of every run."""

import json
import platform
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, Self

from silab import __version__
from silab.analyses.forum.files import write_forum_files
from silab.api.run import Run, opened_case
from silab.base.errors import InputError
from silab.base.files import Record, read_record, read_text, write_atomic
from silab.base.seeds import digest
from silab.display.blocks import plain
from silab.journal.manifest import MANIFEST_FILE, now, settings_of
from silab.journal.records import LEAST_USABLE_SHARE, count_ended
from silab.populations.making.writing import yaml_text
from silab.studies.definition import Study
from silab.studies.evaluators import EvalFile, Evaluator, applying_to, evaluate, read_measured
from silab.studies.expansion import RunSlot
from silab.studies.overrides import CADENCE
from silab.studies.plan import Planned

GENERATED = "generated"
REPRO_LOCK_FILE = "repro_lock.json"
MARKER_FILE = "RUN_COMPLETE.json"
CONFIG_FILE = "effective_config.yaml"


class Evaluated(Record):
    id: str
    path: str
    preset: str | None = None
    command: tuple[str, ...] = ()
    listed: bool = True
    stamp: str = ""
    error: str | None = None

    def is_on_disk(self, study: Study) -> bool:
        """Whether the output is there, and is this evaluation's and no later one's."""
        output = study.folder / self.path
        stamped = _stamp_file(output)
        return output.is_file() and (not self.stamp or (stamped.is_file() and read_text(stamped) == self.stamp))


def _stamp_file(output: Path) -> Path:
    return output.with_name(f".{output.name}.stamp")


class RunRecord(Record):
    """Paths are relative to the study's folder where they can be, so that it may be moved."""

    schema_version: Literal[1] = 1
    run_id: str
    hypothesis: str
    condition: str
    sub_experiment: str
    scenario: str
    seed: int
    run_name: str
    status: Literal["success", "skipped_complete", "reused", "failed", "unfinished"]
    reason: str | None = None
    run_dir: str
    declared: dict[str, object]
    resolved_overrides: dict[str, object]
    settings: dict[str, Any] = {}  # from the run's own manifest
    content: dict[str, str] = {}
    started_at: str | None = None
    finished_at: str | None = None
    answers: int = 0
    usable: int = 0
    cost: float | None = None
    evaluations: tuple[Evaluated, ...] = ()

    @property
    def mostly_unusable(self) -> bool:
        return self.status != "unfinished" and self.usable < LEAST_USABLE_SHARE * self.answers

    def checked(self, study: Study) -> Self:
        """Without evaluations whose outputs were removed, or replaced by an invocation that was then stopped."""
        kept = tuple(evaluation for evaluation in self.evaluations if evaluation.error or evaluation.is_on_disk(study))
        return self if kept == self.evaluations else self.model_copy(update={"evaluations": kept, "status": "failed"})


@dataclass
class MeasuredRun:
    record: RunRecord
    evaluated: EvalFile  # by all its evaluators together
    own_metrics: list[str]  # from the study's own evaluators
    outdated: bool
    metrics: dict[str, float | None]  # what a comparison may use


class _Lock(Record):
    schema_version: Literal[1] = 1
    environment: dict[str, str]
    records: tuple[RunRecord, ...]


def read_records(study: Study) -> dict[str, RunRecord]:
    path = study.folder / GENERATED / REPRO_LOCK_FILE
    records = read_record(_Lock, path).records if path.is_file() else ()
    return {record.run_id: record for record in records}


def save_records(study: Study, new: Sequence[RunRecord]) -> None:
    environment = {"silab": __version__, "python": platform.python_version(), "platform": platform.platform()}
    records = {**read_records(study), **{record.run_id: record for record in new}}
    _Lock(environment=environment, records=tuple(records.values())).write(study.folder / GENERATED / REPRO_LOCK_FILE)
    with (study.folder / GENERATED / f"{REPRO_LOCK_FILE}l").open("a", encoding="utf-8") as history:
        history.writelines(record.model_dump_json() + "\n" for record in new)
    (logs := study.folder / GENERATED / "logs").mkdir(exist_ok=True)
    for record in new:
        with (logs / f"{record.run_id}.log").open("a", encoding="utf-8") as log:
            print(now(), record.status, record.run_dir, plain(record.reason or ""), file=log)


@dataclass(frozen=True)
class Recorder:
    study: Study
    timeout: float | None

    def record(self, slot: RunSlot, planned: Planned | None) -> RunRecord:
        """Evaluate the run if it has finished. An evaluation that is up to date is not made again."""
        folder = planned.folder.path if planned else slot.source
        assert folder is not None
        known = {"run_dir": self._relative(folder), "declared": slot.declared, "resolved_overrides": slot.overrides}
        known |= {"status": "unfinished", "reason": "It has not started."}
        record = RunRecord.model_validate({**slot.labels(), **known})
        run = Run(folder) if (folder / MANIFEST_FILE).is_file() else None
        if run:
            record = record.model_copy(update=_facts(run))
            if run.manifest.state != "finished":
                return record.model_copy(update={"reason": run.unfinished or "Some trials ended in error."})
        elif planned:
            return record
        elif not folder.exists():
            return record.model_copy(update={"status": "failed", "reason": f"There is no {folder} to reuse."})
        if run and planned and planned.slot is slot:
            _write_run_files(run, slot)
        evaluations = self._evaluations(slot, run or folder, record)
        faults = [
            f"Evaluator {evaluation.id} failed: {evaluation.error}" for evaluation in evaluations if evaluation.error
        ]
        if not evaluations:
            faults = ["It has no metrics. Give its `eval`, or an evaluator with `re_evaluate: true`."]
        if faults:
            status = "failed"
        elif not planned:
            status = "reused"
        else:
            status = "success" if planned.pending else "skipped_complete"
        update = {"status": status, "reason": " ".join(faults) or None, "evaluations": evaluations}
        return record.model_copy(update=update)

    def _evaluations(self, slot: RunSlot, run: Run | Path, record: RunRecord) -> tuple[Evaluated, ...]:
        evaluators = applying_to(record.settings.get("kind"), slot.evaluators)
        if slot.runs_commands and evaluators:
            return tuple(self._evaluate(slot, evaluator, run, record) for evaluator in evaluators)
        made = [self._evaluate(slot, evaluator, run, record) for evaluator in evaluators if evaluator.preset]
        if slot.source_eval:
            given = Evaluated(id="reused", path=self._relative(slot.source_eval))
            try:
                read_measured(slot.source_eval)
            except InputError as error:
                given = given.model_copy(update={"error": str(error)})
            made.insert(0, given)
        return tuple(made)

    def _evaluate(self, slot: RunSlot, evaluator: Evaluator, run: Run | Path, record: RunRecord) -> Evaluated:
        output = self.study.folder / GENERATED / "eval" / slot.place / evaluator.id / evaluator.file
        stamp = digest(evaluator.stamp(record.run_dir, self.study), record.finished_at)
        facts = {name: getattr(evaluator, name) for name in ("id", "preset", "command", "listed")}
        evaluated = Evaluated(**facts, path=self._relative(output), stamp=stamp)
        if evaluated.is_on_disk(self.study):
            return evaluated
        stamped = _stamp_file(output)
        stamped.unlink(missing_ok=True)
        try:
            evaluate(evaluator, run, output, self.study, self.timeout)
        except InputError as error:
            return evaluated.model_copy(update={"error": str(error)})
        stamped.write_text(stamp, encoding="ascii")
        return evaluated

    def _relative(self, path: Path) -> str:
        return (path.relative_to(self.study.folder) if path.is_relative_to(self.study.folder) else path).as_posix()


def _facts(run: Run) -> dict[str, object]:
    manifest = run.manifest
    return {
        "settings": settings_of(manifest.spec),
        "content": manifest.content,
        "started_at": manifest.started,
        "finished_at": manifest.ended,
        "answers": count_ended(run.statuses) - run.statuses["excluded"],
        "usable": run.statuses["ok"],
        "cost": manifest.cost,
    }


def _write_run_files(run: Run, slot: RunSlot) -> None:
    """The marker is for other tools. Whether a run is complete is read from its manifest."""
    cadence = {CADENCE: int(str(slot.overrides.get(CADENCE, 0))) or None} if "scenario" in run.manifest.content else {}
    config = yaml_text({**settings_of(run.manifest.spec), **cadence})
    config_file, marker = run.path / CONFIG_FILE, run.path / MARKER_FILE
    if marker.is_file() and config_file.is_file() and read_text(config_file) == config:
        return
    if cadence:
        with opened_case(run) as case:
            assert case.stage
            write_forum_files(run.path, case.stage, case.answers, cadence[CADENCE])
    write_atomic(config_file, config)
    done = {"run_id": slot.run_id, "finished_at": run.manifest.ended, "return_code": 0}
    write_atomic(marker, json.dumps({**done, "effective_config_sha256": sha256(config.encode()).hexdigest()}) + "\n")
