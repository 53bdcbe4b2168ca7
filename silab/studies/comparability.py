"""What, besides the condition, could make a study's runs differ."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from silab.base.errors import InputError
from silab.base.seeds import digest
from silab.designs.scenarios import Scenario
from silab.models.registry import DEFAULT_MODEL
from silab.recipes.job import Job, Settings
from silab.recipes.kinds import FORECASTING
from silab.studies.definition import Study
from silab.studies.expansion import RunSlot
from silab.studies.folders import IDENTITY_FILE, Identity, content_hashes, read_folder
from silab.studies.overrides import Sampled, job_for, named
from silab.studies.records import RunRecord

Made = Sequence[tuple[RunSlot, RunRecord]]

# The keys of study.yaml that change a run's setting or content, other than the one of its own name.
_SET_BY = {
    "host": ("model",),
    "server": ("model",),
    "strategies": ("strategy", "agents"),
    "n": ("num_agents", "n_personas", "agents"),
    "scenario/agents.json": ("agents", "num_agents", "config_path"),
    "scenario/world.json": ("config_path",),
}


def outdated(study: Study, made: Made) -> dict[str, str]:
    """By run id, what has changed in the study since the run was made."""
    current: dict[str, tuple[Job, Identity] | None] = {}
    changes = {}
    for slot, record in made:
        if (record.declared, record.scenario, record.seed) != (slot.declared, slot.scenario, slot.seed):
            changes[slot.run_id] = "overrides" if slot.stage else "source"
        elif slot.stage and (folder := read_folder(study.folder / record.run_dir)):
            overrides = {name: value for name, value in slot.declared.items() if name not in Sampled.model_fields}
            if slot.stage.kind in FORECASTING:  # their content holds what is known of their model
                overrides["model"] = record.settings["model"]
            if (key := digest(str(slot.stage.folder), overrides)) not in current:
                current[key] = _content_now(study, slot.stage, overrides)
            now = current[key]
            if now is None or folder.has_other_files_than(*now):
                changes[slot.run_id] = "content"
    return changes


def _content_now(study: Study, stage: Scenario, overrides: dict[str, object]) -> tuple[Job, Identity] | None:
    """None if it can no longer be read. Other content is the same for every model, so any will do. None is loaded."""
    try:
        job = job_for(study, stage, {"model": DEFAULT_MODEL, **overrides}, Settings())
        return job, Identity(settings="", content=content_hashes(job), own=tuple(job.own))
    except InputError:
        return None


def confounds(study: Study, made: Made) -> Iterator[str]:
    yield from _mixed_flags([record for slot, record in made if slot.stage])
    yield from _unlike_reused(study, made)
    yield from _superseded(study, made)


def _mixed_flags(records: Sequence[RunRecord]) -> Iterator[str]:
    """Filtered invocations with different flags would otherwise pass for an effect of the condition."""
    used: defaultdict[tuple[str, str, object], set[str]] = defaultdict(set)
    for record in (record for record in records if record.settings):
        given = {**record.resolved_overrides, "model": record.settings["model"]}
        for name in Sampled.model_fields:
            used[record.hypothesis, name, record.declared.get(name)].add(str(given.get(name, "the default")))
    for (hypothesis, name, _), values in used.items():
        if len(values) > 1:
            yield f"{hypothesis}: flags made its runs differ in {name}: {', '.join(sorted(values))}."


def _unlike_reused(study: Study, made: Made) -> Iterator[str]:
    """Within a scenario, as runs are paired, since scenarios may have settings of their own."""
    reusing = {(slot.hypothesis, slot.scenario) for slot, record in made if slot.source and record.settings}
    groups: defaultdict[tuple[str, str], list[RunRecord]] = defaultdict(list)
    for slot, record in made:
        if record.settings and (slot.hypothesis, slot.scenario) in reusing:
            groups[slot.hypothesis, slot.scenario].append(record)
    found: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for (hypothesis, _), records in groups.items():
        varied = _varied(study, hypothesis)
        for name, shown in _differences(study, records):
            if varied.isdisjoint((name.partition("/")[0], *_SET_BY.get(name, ()))):
                found[hypothesis][shown] = None
    for hypothesis, differences in found.items():
        yield f"{hypothesis}: reused runs differ from its others in what no condition sets: {'; '.join(differences)}."


def _varied(study: Study, hypothesis: str) -> set[str]:
    conditions = study.definition.hypotheses[hypothesis].conditions.values()
    names = {name for condition in conditions for name in named(condition.overrides, hypothesis)}
    return names | {"seed", *("config_path" for condition in conditions if condition.config_path)}


def _differences(study: Study, records: Sequence[RunRecord]) -> Iterator[tuple[str, str]]:
    """Each setting, or piece of the user's content, that is not the same in all, with words for it."""
    for name in dict.fromkeys(name for record in records for name in record.settings):
        values = {json.dumps(record.settings.get(name), ensure_ascii=False) for record in records}
        if len(values) > 1:
            yield name, f"{name} ({' and '.join(sorted(values))})"
    identities = [folder.identity for record in records if (folder := read_folder(study.folder / record.run_dir))]
    for name in sorted({name for other in identities[1:] for name in identities[0].own_differences(other)}):
        yield name, f"the content of {name}"


def _superseded(study: Study, made: Made) -> Iterator[str]:
    """A source names one folder, and a change to the run that it came from starts another beside it."""
    in_use = {record.run_dir for slot, record in made if slot.stage}
    found = []
    for slot, record in made:
        if slot.source and record.run_dir not in in_use and (source := read_folder(study.folder / record.run_dir)):
            beside = (read_folder(file.parent) for file in source.path.parent.glob(f"run*/{IDENTITY_FILE}"))
            newest = max(
                (change for change in beside if change), key=lambda folder: folder.identity.number, default=source
            )
            if newest.identity.number > source.identity.number:
                found.append(f"{record.run_dir}, which has {newest.path.name}")
    if found:
        yield f"Reused runs with a newer folder beside them: {len(found):,}, such as {found[0]}. Check each `source`."
