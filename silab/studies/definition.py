"""`study.yaml`, checked. An unknown key is an error at every depth."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, model_validator

from silab.base.errors import InputError, unknown
from silab.base.files import Record, read_yaml
from silab.base.marks import one_or_more
from silab.base.paths import user_path
from silab.questions.question import Label

STUDY_FILE = "study.yaml"
MOST_RUNS = 10_000

_NAME = re.compile(r"\w[\w.=+@ -]{0,79}(?<![. ])")
_TAKEN = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.(json|yaml)", re.IGNORECASE)
_PLACES = {
    "working_directory": "Paths are looked for beside the study, then in the working folder.",
    "output_root_override": "Outputs go in the study's folder. Move that, or make its runs/ a link.",
}
_SUMMARY = "Write a `finding` under the hypothesis, and it appears in SUMMARY.md."


def folder_name(name: str) -> str:
    if not _NAME.fullmatch(name) or _TAKEN.fullmatch(name):
        raise ValueError(f"{name[:100]!r} cannot name a folder. Use up to 80 letters, digits and . = + @ _ -")
    return name


def require_distinct(what: str, names: Iterable[object]) -> None:
    """In any letter case, as some file systems ignore it."""
    seen = set()
    for name in names:
        if str(name).casefold() in seen:
            raise ValueError(f"the {what} {name!r} is there twice. Remove or rename one")
        seen.add(str(name).casefold())


def _distinct(names: Iterable[object]) -> Iterable[object]:
    require_distinct("entry", names)
    return names


Name = Annotated[Label, AfterValidator(folder_name)]
Status = Annotated[
    Literal["testing", "supported", "refuted", "inconclusive"], BeforeValidator(lambda word: str(word).lower())
]
Seed = Annotated[int, Field(ge=0, lt=2**53), AfterValidator(int)]  # 007 is 7 in a folder's name too
Names = Annotated[tuple[Name, ...], Field(min_length=1), BeforeValidator(one_or_more), AfterValidator(_distinct)]
Seeds = Annotated[tuple[Seed, ...], Field(min_length=1), BeforeValidator(one_or_more), AfterValidator(_distinct)]


class Section(Record):
    # Keys of silisocs that cannot apply here, each with what to do instead.
    refused: ClassVar[dict[str, str]] = {}

    @model_validator(mode="before")
    @classmethod
    def _prepare(cls, data: object) -> object:
        if not isinstance(data, dict):
            return {} if data is None else data
        for key in data:
            if key in cls.refused:
                raise ValueError(f"{key!r} does not apply in silab. {cls.refused[key]}")
        return {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}


class Evaluation(Section):
    refused = dict.fromkeys(
        ("explicit_args", "include_run_dir_in_explicit"), "An evaluator gets --run-dir, and finds every file there."
    )
    id: Name | None = None
    preset: str | None = None
    command: Annotated[str, Field(min_length=1)] | Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    enabled: bool = True
    input_mode: Literal["run_dir"] = "run_dir"
    run_dir_arg: str = "--run-dir"
    output_arg: str = "--output"
    static_args: tuple[str, ...] = ()
    output_subpath: str | None = Field(default=None, pattern=r"^(\w[\w.-]*/)*\w[\w.-]*$")
    manage_io_args: bool = True

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.enabled and (self.preset is None) == (self.command is None):
            raise ValueError("give either a preset or a command")
        return self


class Execution(Section):
    refused = {**_PLACES, "command": "silab carries out runs itself. For others' outputs use mode: reuse_existing."}
    mode: Literal["run", "reuse_existing"] = "run"
    re_evaluate: bool = False


class Reused(Section):
    source: str
    scenario: Name | None = None
    seed: Seed | None = None
    eval: str | None = None


class Reuse(Section):
    runs: tuple[Reused, ...] = ()


class _OverridingLevel(Section):
    config_path: str | None = None
    run_name_template: str | None = None
    seed: Seed | None = None
    seeds: Seeds | None = None
    seed_start: Seed | None = None
    seed_repeats: int | None = Field(default=None, gt=0, le=MOST_RUNS)
    overrides: dict[str, object] = {}


class RunDefaults(_OverridingLevel):
    refused = {
        **_PLACES,
        "runner_module": "A scenario's `kind` chooses between forum, audit and survey.",
        "max_concurrent": "Pass --concurrency, which limits the calls in flight over all runs.",
        "timeout_seconds": "Pass --timeout-seconds, which limits each evaluator.",
    }
    scenario: Name | None = None
    checkpoint_every_n_steps: NonNegativeInt = 1

    @model_validator(mode="before")
    @classmethod
    def _dotted_keys_are_overrides(cls, data: object) -> object:
        if not isinstance(data, dict) or not isinstance(overrides := data.get("overrides") or {}, dict):
            return data
        dotted = {key: value for key, value in data.items() if "." in str(key)}
        rest = {key: value for key, value in data.items() if key not in dotted}
        cadence = data.get("checkpoint_every_n_steps", 1) or 0
        return {**rest, "overrides": {**dotted, **overrides}, "checkpoint_every_n_steps": cadence}


class StudyCondition(_OverridingLevel):
    refused = _PLACES
    scenarios: Names | None = None
    sub_experiment: str | None = None
    evaluations: tuple[Evaluation, ...] = ()
    evaluation_mode: Literal["append", "replace"] = "append"
    execution: Execution = Execution()
    reuse: Reuse = Reuse()

    @model_validator(mode="after")
    def _reuse_is_meant(self) -> Self:
        if (self.execution.mode == "reuse_existing") != bool(self.reuse.runs):
            raise ValueError("`execution: {mode: reuse_existing}` and `reuse: {runs: [...]}` go together")
        return self

    def seeds_under(self, defaults: RunDefaults) -> Sequence[int]:
        if self.seeds or self.seed is not None:
            return self.seeds or [self.seed or 0]
        start = next(seed for seed in (self.seed_start, defaults.seed_start, defaults.seed, 1) if seed is not None)
        if repeats := self.seed_repeats or defaults.seed_repeats:
            return range(start, start + repeats)
        if self.seed_start is not None or defaults.seed_start is not None:
            raise InputError("seed_start does nothing without seed_repeats. Add that, or write seed.")
        return defaults.seeds or [start]


class Hypothesis(Section):
    statement: str | None = None
    independent_variable: str | None = None
    prediction: str | None = None
    status: Status = "testing"
    finding: str | None = None
    follows_from: Names | None = None
    motivation: str | None = None
    overrides: dict[str, object] = {}
    conditions: Annotated[dict[Name, StudyCondition], Field(min_length=1), AfterValidator(_distinct)]


class Origin(Section):
    source_study_id: str
    run_id: str | None = None
    run_path: str | None = None


class StudyHeader(Section):
    refused = dict.fromkeys(("study_summary_path", "summary_log_path"), _SUMMARY)
    name: str = Field(min_length=1)
    study_id: str | None = None
    question: str | None = None
    study_version: Label | None = None
    scenarios: Names | None = None
    base_scenarios: Names | None = None
    parent_studies: tuple[str, ...] = ()
    derived_from_runs: tuple[Origin, ...] = ()
    run_defaults: RunDefaults = RunDefaults()

    @model_validator(mode="after")
    def _has_scenarios(self) -> Self:
        if not self.scenario_names:
            raise ValueError("'scenarios' is missing. List at least one, such as neighborhood_forum, audit or survey")
        return self

    @property
    def scenario_names(self) -> tuple[str, ...]:
        single = self.run_defaults.scenario
        return self.scenarios or self.base_scenarios or ((single,) if single else ())


class Definition(Section):
    schema_version: Annotated[Literal[1], BeforeValidator(lambda version: 1 if version == "1" else version)]
    study: StudyHeader
    evaluations: tuple[Evaluation, ...] = ()
    hypotheses: Annotated[dict[Name, Hypothesis], Field(min_length=1), AfterValidator(_distinct)]

    @model_validator(mode="after")
    def _follows_something(self) -> Self:
        for name, hypothesis in self.hypotheses.items():
            for earlier in hypothesis.follows_from or ():
                # It may be a hypothesis of a parent study.
                if earlier not in self.hypotheses and not self.study.parent_studies:
                    raise ValueError(f"{name} > follows_from: {unknown('hypothesis', earlier, self.hypotheses)}")
        return self


@dataclass(frozen=True)
class Study:
    file: Path
    definition: Definition

    @property
    def folder(self) -> Path:
        return self.file.parent

    @property
    def id(self) -> str:
        return self.definition.study.study_id or self.definition.study.name

    def find(self, path: str) -> Path | None:
        """Beside the study, or else in the working folder."""
        places = (base / user_path(path) for base in (self.folder, Path.cwd()))
        return next((place for place in places if place.exists()), None)


def load_study(path: Path) -> Study:
    """`path` is the study's folder, or its file."""
    path = user_path(path)
    file = path if path.is_file() else path / STUDY_FILE
    if not file.is_file():
        raise InputError(f"{path}: it has no {STUDY_FILE}. Start one with `silab study new`.")
    return Study(file.parent.resolve() / file.name, read_yaml(Definition, file))
