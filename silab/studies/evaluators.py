"""Evaluators: which a run has, and running one."""

import json
import math
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Annotated

from pydantic import AfterValidator, BaseModel

from silab import __version__
from silab.api.run import Run
from silab.base.errors import InputError, unknown
from silab.base.files import read_bytes, read_record
from silab.base.seeds import digest
from silab.base.settings import without_keys
from silab.prompts.rules import fill
from silab.studies.definition import Evaluation, Study, StudyCondition, require_distinct
from silab.studies.presets import PREFIX, PRESETS, PRESETS_OF, STUDY_EVAL, measure

EVAL_FILE = "eval.json"
LOG_TAIL = 400  # characters

Metric = Annotated[float | None, AfterValidator(lambda value: value if value is None or math.isfinite(value) else None)]


class EvalFile(BaseModel):
    """An `eval.json`. It may hold other keys."""

    agents: dict[str, dict[str, Metric]] = {}
    aggregated: dict[str, Metric] = {}
    summary: dict[str, object] = {}
    warnings: list[str] = []


@dataclass(frozen=True)
class Evaluator:
    id: str
    file: str
    preset: str | None = None
    command: tuple[str, ...] = ()  # with {run_dir} and {output_path} still to fill
    listed: bool = True  # in study.yaml

    def stamp(self, run_dir: str, study: Study) -> str:
        """Changes when the evaluator should run again: with the run, the command, or a file of the study's in it."""
        words = [word.replace(str(study.folder), ".") for word in self.command if word != sys.executable]
        files = [study.folder / word for word in words if os.path.isfile(study.folder / word)]  # noqa: PTH113
        scripts = [digest(read_bytes(file).hex()) for file in files if file.is_relative_to(study.folder)]
        return digest(run_dir, self.file, self.preset and (self.preset, __version__), words, scripts)


def evaluators_for(study: Study, condition: StudyCondition, values: Mapping[str, object]) -> list[Evaluator]:
    inherited = study.definition.evaluations if condition.evaluation_mode == "append" else ()
    listed: dict[str, Evaluation] = {}
    for level in (inherited, condition.evaluations):
        first = 1 + len(listed)
        ids = [evaluator.id or f"eval_{number}" for number, evaluator in enumerate(level, start=first)]
        try:
            require_distinct("evaluation", [*(id_ for id_ in listed if id_ not in ids), *ids])
        except ValueError as error:
            raise InputError(f"{error}.") from None
        listed |= zip(ids, level, strict=True)
    return [_evaluator(study, id_, evaluator, values) for id_, evaluator in listed.items() if evaluator.enabled]


def applying_to(kind: str | None, evaluators: Sequence[Evaluator]) -> list[Evaluator]:
    """Without presets for other kinds of run, and with the kind's own measures. None is another tool's run."""
    presets = PRESETS_OF[kind] if kind else []
    applying = [evaluator for evaluator in evaluators if evaluator.preset is None or evaluator.preset in presets]
    if not presets or any(evaluator.preset == presets[0] for evaluator in applying):
        return applying
    name = presets[0]
    return [*applying, Evaluator(f"{PREFIX}{name}", f"{name}.json", name, listed=False)]


def split_command(command: str, system: str = sys.platform) -> list[str]:
    """As a shell would, but a path keeps its backslashes. On Windows, one escapes only a double quote."""
    in_path = r'\\(?!")' if system == "win32" else r"(?<!\\)\\(?=\w)"
    return [word.replace("\0", "\\") for word in shlex.split(re.sub(in_path, "\0", command))]


def _evaluator(study: Study, id_: str, written: Evaluation, values: Mapping[str, object]) -> Evaluator:
    presets = {f"{PREFIX}{name}": name for name in (*PRESETS, STUDY_EVAL)}
    if written.preset is not None and written.preset not in presets:
        raise unknown("preset", written.preset, presets)
    if (name := presets.get(written.preset or "")) in PRESETS:
        if written.static_args:
            raise InputError(f"evaluation {id_}: {written.preset} takes no static_args. Remove them.")
        return Evaluator(id_, written.output_subpath or f"{name}.json", name)
    command = written.command or "./eval.py"
    try:
        words = [*(split_command(command) if isinstance(command, str) else command), *written.static_args]
    except ValueError as error:
        raise InputError(f"evaluation {id_}: cannot split the command ({error}). Write it as a list.") from None
    if written.manage_io_args:
        words += [written.run_dir_arg, "{run_dir}", written.output_arg, "{output_path}"]
    words = [fill(word, **values, run_dir="{run_dir}", output_path="{output_path}") for word in words]
    for place, word in enumerate(words):
        if word.startswith(("./", f".{os.sep}")):
            if not (study.folder / word).exists():
                raise InputError(f"evaluation {id_}: there is no {word} beside the study.")
            words[place] = str(study.folder / word)
    if words and words[0] in ("python", "python3"):
        words[0] = sys.executable
    elif words and words[0].endswith(".py"):
        words.insert(0, sys.executable)
    return Evaluator(id_, written.output_subpath or EVAL_FILE, command=tuple(words))


def evaluate(evaluator: Evaluator, run: Run | Path, output: Path, study: Study, timeout: float | None) -> None:
    """Write `output`, or raise an `InputError` that says what went wrong."""
    output.parent.mkdir(parents=True, exist_ok=True)
    output.unlink(missing_ok=True)
    if evaluator.preset and isinstance(run, Run):
        output.write_text(json.dumps(measure(run, evaluator.preset), indent=2, allow_nan=False), encoding="utf-8")
        return
    run_dir = run.path if isinstance(run, Run) else run
    words = [w.replace("{run_dir}", str(run_dir)).replace("{output_path}", str(output)) for w in evaluator.command]
    log = output.with_name(f"{output.name}.log")
    if fault := _call(words, study.folder, log, timeout):
        tail = log.read_bytes()[-LOG_TAIL:].decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(f"it {fault}{f' ({tail})' if tail else ''}. See {log}.")
    if not output.is_file():
        raise InputError(f"it wrote nothing to {output}.")
    read_measured(output)


@contextmanager
def _logging_to(log: Path) -> Iterator[IO[str]]:
    """A command has the user's keys and may print one, so what it prints reaches the study's folder only masked."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as printed:
        try:
            yield printed
        finally:
            printed.seek(0)
            with log.open("w", encoding="utf-8") as stream:
                stream.writelines(map(without_keys, printed))


def _call(words: list[str], folder: Path, log: Path, timeout: float | None) -> str | None:
    with _logging_to(log) as stream:
        try:
            process = subprocess.Popen(
                words, cwd=folder, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, start_new_session=True
            )
        except OSError as error:
            return f"could not start: {error}"
        try:
            return f"exited with {code}" if (code := process.wait(timeout)) else None
        except subprocess.TimeoutExpired:
            return f"took more than --timeout-seconds {timeout:g}"
        finally:
            if process.poll() is None:
                if sys.platform != "win32":  # with whatever it started
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
                process.kill()
                process.wait()


def read_measured(path: Path) -> EvalFile:
    measured = read_record(EvalFile, path)
    if not measured.model_fields_set - {"warnings"}:
        raise InputError(f'{path}: it has no metrics. Write them as {{"aggregated": {{"NAME": 0.5}}}}.')
    return measured
