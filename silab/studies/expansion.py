"""A study as the runs that it asks for: by hypothesis, condition, scenario and seed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

from silab.base.errors import InputError, unknown
from silab.base.files import bundled
from silab.base.paths import user_path
from silab.designs.scenarios import SCENARIO_FILE, Scenario
from silab.journal.manifest import MANIFEST_FILE, read_manifest
from silab.models.registry import resolve_name
from silab.prompts.rules import fill
from silab.recipes.kinds import recipe_of
from silab.studies.definition import MOST_RUNS, Reused, Study, StudyCondition, require_distinct
from silab.studies.evaluators import Evaluator, evaluators_for
from silab.studies.overrides import CADENCE, TAKEN_BY, named, resolved

RUNS = "runs"
CONFIG_PATH = "scenarios/{scenario}/conf"
RUN_NAME = "{study_id}_{hypothesis_id}_{condition_id}_{scenario}_seed{seed}"


@dataclass(frozen=True)
class RunSlot:
    """A place in the study that a run fills. Slots with the same settings share a run."""

    run_id: str
    hypothesis: str
    condition: str
    sub_experiment: str
    scenario: str
    seed: int
    run_name: str
    evaluators: Sequence[Evaluator]
    runs_commands: bool  # a reused run's evaluators run only if asked
    overrides: dict[str, object] = field(default_factory=dict)
    declared: dict[str, object] = field(default_factory=dict)  # the overrides that shape its answers, flags aside
    stage: Scenario | None = None  # None for a reused run
    source: Path | None = None
    source_eval: Path | None = None

    @property
    def model(self) -> str:
        return resolve_name(str(self.overrides.get("model", "")) or None)

    @property
    def place(self) -> Path:
        return Path(self.hypothesis, self.condition, self.scenario, f"seed_{self.seed}")

    @property
    def commands(self) -> list[list[str]]:
        return [list(evaluator.command) for evaluator in self.evaluators if evaluator.command and self.runs_commands]

    def labels(self) -> dict[str, object]:
        names = ("run_id", "hypothesis", "condition", "sub_experiment", "scenario", "seed", "run_name")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True, kw_only=True)
class Only:
    """Filters. Each takes several values, with spaces or commas between.

    Parameters
    ----------
    only_hypothesis
        Only these hypotheses.
    only_condition
        Only these conditions.
    only_sub_experiment
        Only conditions with these sub_experiment labels.
    only_scenario
        Only these scenarios.
    only_seed
        Only these seeds.
    only_run_id
        Only these runs.
    """

    only_hypothesis: tuple[str, ...] = ()
    only_condition: tuple[str, ...] = ()
    only_sub_experiment: tuple[str, ...] = ()
    only_scenario: tuple[str, ...] = ()
    only_seed: tuple[str, ...] = ()
    only_run_id: tuple[str, ...] = ()

    def choose(self, slots: list[RunSlot]) -> list[RunSlot]:
        chosen = slots
        for attribute in fields(self):
            label = attribute.name.removeprefix("only_")
            wanted = {part.strip() for value in getattr(self, attribute.name) for part in value.split(",")} - {""}
            valid = dict.fromkeys(str(getattr(slot, label)) for slot in slots)
            for name in sorted(wanted - valid.keys()):
                raise unknown(label.replace("_", " "), name, valid)
            chosen = [slot for slot in chosen if not wanted or str(getattr(slot, label)) in wanted]
        if not chosen:
            raise InputError("No run meets all of the --only filters. Leave one out.")
        return chosen


def expand(study: Study, flags: Mapping[str, object]) -> list[RunSlot]:
    """`flags` are overrides from the command line. They outrank `run_defaults`, and not what a hypothesis varies."""
    slots: list[RunSlot] = []
    stages: dict[str, Scenario] = {}
    shared = _WrittenOverrides(study.definition.study.run_defaults.overrides, f"{study.file}: run_defaults")
    for hypothesis_id, hypothesis in study.definition.hypotheses.items():
        place = f"{study.file}: {hypothesis_id}"
        above = _WrittenOverrides(hypothesis.overrides, place)
        for condition_id, condition in hypothesis.conditions.items():
            own = _WrittenOverrides(condition.overrides, f"{place} > {condition_id}")
            expansion = _Expansion(study, hypothesis_id, condition_id, condition, stages)
            try:
                for slot in expansion.reused() if condition.reuse.runs else expansion.runs(flags, shared, above, own):
                    slots.append(slot)
                    if len(slots) > MOST_RUNS:
                        raise InputError(f"the study passes the limit of {MOST_RUNS:,} runs. Split it.")
            except InputError as error:
                raise InputError(f"{own.place}: {error}") from None
            own.require_taken()
        above.require_taken()
    shared.require_taken()
    try:
        require_distinct("run", (slot.run_id for slot in slots))
        require_distinct("run", (slot.place.as_posix() for slot in slots))
    except ValueError as error:
        raise InputError(f"{study.file}: {error}, or give it its own scenario and seed.") from None
    return slots


class _WrittenOverrides:
    """The overrides written in one place, and the kinds of run that they have reached."""

    def __init__(self, overrides: Mapping[str, object], place: str) -> None:
        self.overrides = named(overrides, place)
        self.place = place
        self.kinds: set[str] = set()

    def require_taken(self) -> None:
        taken = [name for kind in sorted(self.kinds) for name in TAKEN_BY[kind].model_fields]
        for name in self.overrides:
            if taken and name not in taken:
                kinds = " or ".join(sorted(self.kinds))
                raise InputError(f"{self.place}: {unknown(f'{kinds} override', name, dict.fromkeys(taken))}")


@dataclass(frozen=True)
class _Expansion:
    study: Study
    hypothesis_id: str
    condition_id: str
    condition: StudyCondition
    stages: dict[str, Scenario]

    @property
    def _scenarios(self) -> tuple[str, ...]:
        return self.condition.scenarios or self.study.definition.study.scenario_names

    def runs(self, flags: Mapping[str, object], *levels: _WrittenOverrides) -> Iterator[RunSlot]:
        defaults = self.study.definition.study.run_defaults
        for scenario in self._scenarios:
            for seed in self.condition.seeds_under(defaults):
                slot, values = self._slot(f"{scenario}__seed{seed}", scenario, seed)
                stage = self._stage(fill(self.condition.config_path or defaults.config_path or CONFIG_PATH, **values))
                own = _WrittenOverrides(stage.overrides, str(stage.file))
                for level in (own, *levels):
                    level.kinds.add(stage.kind)
                own.require_taken()
                shared, above, below = (level.overrides for level in levels)
                base = {CADENCE: defaults.checkpoint_every_n_steps, **own.overrides, **shared}
                merged = ({**base, **given, **above, **below}.items() for given in ({}, flags))
                declared, flagged = (
                    resolved(stage.kind, {k: _filled(v, values) for k, v in overrides}) for overrides in merged
                )
                declared.pop(CADENCE, None)
                yield replace(slot, overrides=flagged, declared=declared, stage=stage)

    def reused(self) -> Iterator[RunSlot]:
        for number, run in enumerate(self.condition.reuse.runs, start=1):
            source = self._existing(run.source)
            scenario = run.scenario or self._scenario_of(run, source)
            slot, _ = self._slot(f"reuse_{number}", scenario, self._seed_of(run, source))
            evaluation = self._existing(run.eval) if run.eval else None
            yield replace(slot, declared={"source": run.source}, source=source, source_eval=evaluation)

    def _scenario_of(self, run: Reused, source: Path) -> str:
        """Runs are paired by scenario, so it is never guessed among several."""
        shown = _scenario_shown(source) or next((part for part in source.parts[::-1] if part in self._scenarios), None)
        if shown is None and len(self._scenarios) == 1:
            return self._scenarios[0]
        if shown is not None and shown in self._scenarios:
            return shown
        fault = f"is a run of {shown}" if shown else "does not show its scenario"
        raise InputError(
            f"reuse: {run.source} {fault}, and this condition has {', '.join(self._scenarios)}. Reuse another run,"
            " or give the `scenario` to file it under."
        )

    def _seed_of(self, run: Reused, source: Path) -> int:
        if run.seed is not None:
            return run.seed
        if (source / MANIFEST_FILE).is_file():
            return read_manifest(source).spec.seed
        if in_path := re.search(r"\bseed_(\d+)\b", run.source):
            return int(in_path[1])
        default = self.study.definition.study.run_defaults.seed
        return 1 if default is None else default

    def _existing(self, path: str) -> Path:
        """What the study itself is yet to make counts too."""
        if found := self.study.find(path):
            return found.resolve()
        for base in (self.study.folder, Path.cwd()):
            if any((base / path).resolve().is_relative_to(self.study.folder / made) for made in (RUNS, "generated")):
                return (base / path).resolve()
        raise InputError(f"reuse: {path} is neither beside the study nor in the working folder.")

    def _slot(self, ending: str, scenario: str, seed: int) -> tuple[RunSlot, dict[str, object]]:
        """With the values that a template may name."""
        about, hypothesis, condition = self.study.definition.study, self.hypothesis_id, self.condition_id
        run_id, part = f"{hypothesis}__{condition}__{ending}", self.condition.sub_experiment or condition
        values: dict[str, object] = {"run_id": run_id, "study_name": about.name, "study_id": self.study.id}
        values.update(hypothesis_id=hypothesis, condition_id=condition, sub_experiment=part)
        values.update(scenario=scenario, seed=seed)
        name = fill(self.condition.run_name_template or about.run_defaults.run_name_template or RUN_NAME, **values)
        evaluators = evaluators_for(self.study, self.condition, values)
        runs_commands = not self.condition.reuse.runs or self.condition.execution.re_evaluate
        return RunSlot(run_id, hypothesis, condition, part, scenario, seed, name, evaluators, runs_commands), values

    def _stage(self, config_path: str) -> Scenario:
        if config_path not in self.stages:
            packed = bundled("scenarios")
            places = [base / user_path(config_path) for base in (self.study.folder, Path.cwd(), packed.parent)]
            folder = next((place for place in places if (place / SCENARIO_FILE).is_file()), None)
            if folder is None:
                names = ", ".join(sorted(path.parent.name for path in packed.glob("*/conf")))
                raise InputError(
                    f"there is no {config_path}/{SCENARIO_FILE} beside the study, in the working folder or among the"
                    f" bundled scenarios, which are: {names}."
                )
            self.stages[config_path] = Scenario(folder)
        return self.stages[config_path]


def _scenario_shown(source: Path) -> str | None:
    """By a study's layout, SCENARIO/seed_N/run, or else by the run's manifest."""
    for folder in (source, *source.parents[:2]):
        if re.fullmatch(r"seed_\d+", folder.name):
            return folder.parent.name
    if not (source / MANIFEST_FILE).is_file():
        return None
    spec = read_manifest(source).spec
    return recipe_of(spec.kind).scenario_of(spec)


def _filled(value: object, values: Mapping[str, object]) -> object:
    if isinstance(value, list):
        return [_filled(part, values) for part in value]
    return fill(value, **values) if isinstance(value, str) else value
