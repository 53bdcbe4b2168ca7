"""What `study run` would do: each run's job, folder, size and price. It calls no model and writes nothing."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from silab.api.preview import Preview, preview
from silab.base.errors import InputError
from silab.base.seeds import digest
from silab.journal.records import Limits
from silab.models.prices import find_price
from silab.models.registry import provider_of, resolve_name
from silab.recipes.job import Job, Settings
from silab.recipes.kinds import recipe_of
from silab.runner.estimate import WorkEstimate
from silab.studies.definition import Study
from silab.studies.expansion import RUNS, Only, RunSlot, expand
from silab.studies.folders import Identity, RunFolder, RunFolders, content_hashes
from silab.studies.overrides import CADENCE, Sampled, job_for
from silab.studies.presets import PREFIX, PRESETS


@dataclass(frozen=True)
class Planned:
    """A run, with the first slot that asks for it."""

    slot: RunSlot
    job: Job
    limits: Limits
    folder: RunFolder
    trials: int
    pending: Preview | None  # None if it is complete
    outdated: set[str]  # bundled content that has changed since it began


@dataclass(frozen=True)
class StudyPlan:
    study: Study
    all_slots: list[RunSlot]
    slots: list[RunSlot]  # those that the filters leave
    runs: dict[str, Planned]  # by run id; a reused run has none
    force: bool

    @cached_property
    def distinct(self) -> list[Planned]:
        return [run for run_id, run in self.runs.items() if run.slot.run_id == run_id]

    @cached_property
    def pending(self) -> list[Planned]:
        return [run for run in self.distinct if run.pending]

    @cached_property
    def previews(self) -> list[Preview]:
        return [run.pending for run in self.pending if run.pending]

    def needs_consent(self) -> bool:
        """By the rule for one run, applied to all paid runs together."""
        paid = [preview for preview in self.previews if not preview.free]
        groups = (
            paid,
            [preview for preview in paid if preview.price],
            [preview for preview in paid if not preview.price],
        )
        return any(replace(group[0], to_ask=total(group)).needs_consent for group in groups if group)

    def commands(self) -> list[str]:
        return list(dict.fromkeys(shlex.join(words) for slot in self.slots for words in slot.commands))

    def notes(self) -> Iterator[str]:
        yield from dict.fromkeys(f"Warning: {warning}" for preview in self.previews for warning in preview.warnings)
        if self.force and (resumed := sum(run.folder.started for run in self.pending)):
            anew = len(self.pending) - resumed
            others = f" The other {anew:,} start anew. To finish only what is begun, leave out --force." if anew else ""
            yield f"Unfinished runs that resume: {resumed:,}.{others}"
        kept = [run for run in self.distinct if run.outdated]
        if kept:
            names = ", ".join(sorted({name for run in kept for name in run.outdated}))
            yield (
                f"Bundled content has changed ({names}). Runs that keep their older copy: {len(kept):,}. New runs use"
                " the new one, so compare them with care, or run all again with --force."
            )
        shared = Counter((slot.hypothesis, self.runs[slot.run_id].slot.run_id) for slot in self.slots if slot.stage)
        for hypothesis in dict.fromkeys(hypothesis for (hypothesis, _), count in shared.items() if count > 1):
            yield f"{hypothesis}: some of its conditions or scenarios have the same settings, so they cannot differ."
        if (self.study.folder / "eval.py").is_file() and not any("eval.py" in line for line in self.commands()):
            yield "eval.py is not used. To run it, add `- preset: builtin.study_eval` under `evaluations`."

    def listed(self) -> Iterator[dict[str, object]]:
        for slot in self.slots:
            facts = {**slot.labels(), "commands": slot.commands, "overrides": slot.overrides}
            if (run := self.runs.get(slot.run_id)) is None:
                yield {**facts, "state": "reused", "run_dir": str(slot.source), "calls": 0}
                continue
            spec, first = run.job.spec, run.slot is slot
            if not run.pending:
                state, calls = "complete", 0
            elif first:
                state, calls = "pending", run.pending.to_ask.calls
            else:
                state, calls = "shared", 0
            yield {
                **facts,
                "state": state,
                "run_dir": str(run.folder.path),
                "kind": spec.kind,
                "model": spec.sampling.model,
                "agents": spec.n,
                "steps": spec.params.get("num_steps"),
                "trials": run.trials,
                "calls": calls,
            }


def total(previews: Sequence[Preview]) -> WorkEstimate:
    parts = [preview.to_ask for preview in previews]
    costs = [part.cost for part in parts if part.cost]
    trials = sum(part.trials for part in parts)
    calls = sum(part.calls for part in parts)
    input_tokens = sum(part.input_tokens for part in parts)
    output_tokens = sum(part.output_tokens[0] for part in parts), sum(part.output_tokens[1] for part in parts)
    cost, likely_cost = None, None
    if len(costs) == len(parts):
        cost = sum(low for low, _ in costs), sum(high for _, high in costs)
        likely_cost = sum(part.likely_cost or 0 for part in parts)
    return WorkEstimate(
        trials=trials,
        calls=calls,
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cost=cost,
        likely_cost=likely_cost,
    )


def make_plan(study: Study, settings: Settings, only: Only, *, force: bool = False) -> StudyPlan:
    if settings.seed:
        raise InputError("A study's seeds are in its study.yaml. Choose among them with --only-seed.")
    flags = {name: value for name in Sampled.model_fields if (value := getattr(settings, name)) is not None}
    all_slots = expand(study, flags)
    _require_presets_apply(study, all_slots)
    slots = only.choose(all_slots)
    planner = _Planner(study, settings, all_slots, force)
    runs = {}
    for slot in slots:
        try:
            if slot.stage:
                runs[slot.run_id] = planner.plan(slot)
        except InputError as error:
            raise InputError(f"{study.file}: {slot.run_id}: {error}") from None
    return StudyPlan(study, all_slots, slots, runs, force)


def _require_presets_apply(study: Study, slots: list[RunSlot]) -> None:
    if all(slot.stage for slot in slots):
        kinds = {slot.stage.kind for slot in slots if slot.stage}
        for preset in {evaluator.preset for slot in slots for evaluator in slot.evaluators}:
            if preset and (kind := PRESETS[preset]) not in kinds:
                raise InputError(f"{study.file}: {PREFIX}{preset} needs a scenario of kind {kind}. Remove it.")


class _Planner:
    def __init__(self, study: Study, settings: Settings, slots: list[RunSlot], force: bool) -> None:
        self._study, self._settings, self._force = study, settings, force
        try:
            self._models = {slot.model for slot in slots if slot.stage}
        except InputError as error:
            raise InputError(f"{study.file}: {error}") from None
        self._folders = RunFolders(study.folder / RUNS)
        self._jobs: dict[str, tuple[Job, Limits, dict[str, str]]] = {}
        self._planned: dict[object, Planned] = {}

    def plan(self, slot: RunSlot) -> Planned:
        unseeded, limits, hashes = self._unseeded(slot)
        job = replace(unseeded, spec=unseeded.spec.model_copy(update={"seed": slot.seed}))
        identity = _identity(job, hashes)
        if not self._force and not self._folders.has(identity):
            model_name = str(slot.overrides.get("model") or "")
            job, identity = self._folders.of_earlier_release(job, model_name) or (job, identity)
        folder = self._folders.allot(identity, slot.place, force=self._force)
        if folder.path not in self._planned:
            pending = None if folder.complete else replace(preview(replace(job), limits, folder.path), examples=[])
            trials = pending.trials if pending else folder.trials
            outdated = (
                folder.identity.differences(identity) - recipe_of(job.spec.kind).unread if folder.started else set()
            )
            self._planned[folder.path] = Planned(slot, job, limits, folder, trials, pending, outdated)
        return self._planned[folder.path]

    def _unseeded(self, slot: RunSlot) -> tuple[Job, Limits, dict[str, str]]:
        assert slot.stage is not None
        key = digest(str(slot.stage.folder), {**slot.overrides, CADENCE: None})
        if key not in self._jobs:
            settings = self._settings_for(slot.model)
            job = job_for(self._study, slot.stage, slot.overrides, settings)
            # Read once, so that a file edited while the study runs cannot enter under the old identity.
            job = replace(job, content={folder: dict(files) for folder, files in job.content.items()})
            limits = settings.limits()
            if limits.price and len(self._models) > 1 and find_price(job.spec.sampling):
                limits = limits.model_copy(update={"price": None})
            self._jobs[key] = job, limits, content_hashes(job)
        return self._jobs[key]

    def _settings_for(self, model: str) -> Settings:
        """Where providers are mixed, each gets only the flags that are meant for it."""
        settings = replace(self._settings, model=model)
        providers = {name.partition("/")[0] for name in self._models}
        if len(providers) > 1 and provider_of(model).capabilities.free:
            return replace(settings, base_url=None, concurrency=None, batch=False)
        paid = {name.partition("/")[0] for name in self._models if not provider_of(name).capabilities.free}
        named = {resolve_name(self._settings.model).partition("/")[0]} if self._settings.model else set()
        if settings.base_url and paid and len(paid | named) > 1:
            raise InputError(
                "--base-url is one provider's address, and the study and --model name several."
                " Set ANTHROPIC_BASE_URL or OPENAI_BASE_URL instead."
            )
        return settings


def _identity(job: Job, hashes: dict[str, str]) -> Identity:
    # Without defaults, so that a setting added by an upgrade changes no identity.
    settings = digest(job.spec.model_dump(mode="json", exclude_defaults=True))
    return Identity(settings=settings, content=hashes, own=tuple(job.own))
