"""From the runs' evaluations to `summary.json` and each hypothesis's `runs.json`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import TypedDict

from silab.designs.scenarios import FICTION_NOTE
from silab.stats.loss import unequal
from silab.stats.replicates import Stats, Values, describe, differences, pooled
from silab.stats.style import mean_or_none
from silab.studies.comparability import Made, confounds, outdated
from silab.studies.definition import Study
from silab.studies.evaluators import EvalFile, read_measured
from silab.studies.expansion import RunSlot
from silab.studies.pairing import PairedRuns, paired
from silab.studies.records import MeasuredRun, RunRecord

Sides = Mapping[tuple[str, str, str], list[PairedRuns]]  # by hypothesis, condition and baseline


class ConditionContrast(TypedDict):
    condition: str
    baseline: str
    metrics: dict[str, Stats]
    by_scenario: dict[str, dict[str, Stats]]


class StudySummary(TypedDict):
    """`summary.json`. Its metrics are by hypothesis, then condition."""

    schema_version: int
    conditions: list[dict[str, object]]
    metrics_by_condition: dict[str, dict[str, dict[str, float | None]]]
    metrics_stats_by_condition: dict[str, dict[str, dict[str, Stats]]]
    metrics_stats_by_scenario: dict[str, dict[str, dict[str, dict[str, Stats]]]]
    contrasts: dict[str, list[ConditionContrast]]
    warnings: list[str]


@dataclass(frozen=True)
class StudyResults:
    records: list[RunRecord]
    runs: list[MeasuredRun]
    summary: StudySummary

    def runs_json(self, hypothesis: str) -> list[dict[str, object]]:
        stats = self.summary["metrics_stats_by_scenario"].get(hypothesis, {})
        own = ((run, run.record) for run in self.runs if run.record.hypothesis == hypothesis)
        return [
            {**_json(run), "aggregated_stats": stats[record.condition].get(record.scenario, {})} for run, record in own
        ]


def gather(study: Study, slots: Sequence[RunSlot], known: Mapping[str, RunRecord]) -> StudyResults:
    """Of every run that the study still asks for, whichever invocation made it."""
    made = [(slot, known[slot.run_id].checked(study)) for slot in slots if slot.run_id in known]
    records, changes = [record for _, record in made], outdated(study, made)
    runs = [_measured(study, record, record.run_id in changes) for record in records]
    groups: defaultdict[tuple[str, str], list[MeasuredRun]] = defaultdict(list)
    for run in runs:
        groups[run.record.hypothesis, run.record.condition].append(run)
    sides = {
        (name, condition, baseline): paired(study, groups[name, condition], groups[name, baseline])
        for name, hypothesis in study.definition.hypotheses.items()
        for baseline, *others in [hypothesis.conditions]
        for condition in others
        if (name, condition) in groups and (name, baseline) in groups
    }
    shown = ("hypothesis", "condition", "scenario", "seed", "status", "outdated", "model", "aggregated", "summary")
    contrasts = {name: list(_contrasts(name, sides)) for name in dict.fromkeys(name for name, _ in groups)}
    summary = StudySummary(
        schema_version=1,
        conditions=[{name: whole[name] for name in shown} for whole in map(_json, runs)],
        metrics_by_condition={},
        metrics_stats_by_condition={},
        metrics_stats_by_scenario={},
        contrasts=contrasts,
        warnings=[*_unequal_losses(sides), *_warnings(study, slots, made, changes, runs)],
    )
    for (name, condition), own in groups.items():
        together, apart = _statistics(_values(own))
        summary["metrics_by_condition"].setdefault(name, {})[condition] = {k: v["mean"] for k, v in together.items()}
        summary["metrics_stats_by_condition"].setdefault(name, {})[condition] = together
        summary["metrics_stats_by_scenario"].setdefault(name, {})[condition] = apart
    return StudyResults(records, runs, summary)


def _measured(study: Study, record: RunRecord, is_outdated: bool) -> MeasuredRun:
    read = [
        (evaluation, read_measured(study.folder / evaluation.path))
        for evaluation in record.evaluations
        if not evaluation.error
    ]
    # Presets that share a name measure the same thing, so they count as one evaluator.
    presets = _overlaid(measured for evaluation, measured in read if evaluation.preset and evaluation.listed)
    listed = [presets, *(measured for evaluation, measured in read if not evaluation.preset)]
    merged = _overlaid([*(measured for evaluation, measured in read if not evaluation.listed), _combined(listed)])
    names = Counter(name for measured in listed for name in measured.aggregated)
    twice = [f"Several evaluators give {name}, so it is their mean." for name, count in names.items() if count > 1]
    merged.warnings = [*dict.fromkeys(line for _, measured in read for line in measured.warnings), *twice]
    own = list(dict.fromkeys(name for measured in listed[1:] for name in measured.aggregated))
    return MeasuredRun(record, merged, own, is_outdated, merged.aggregated)


def _json(run: MeasuredRun) -> dict[str, object]:
    labels = ("hypothesis", "condition", "scenario", "seed", "run_id", "status", "run_dir", "answers", "usable")
    return {
        **{name: getattr(run.record, name) for name in labels},
        "model": run.record.settings.get("model"),
        "eval_paths": {evaluation.id: evaluation.path for evaluation in run.record.evaluations if not evaluation.error},
        **run.evaluated.model_dump(),
        "own_metrics": run.own_metrics,
        "outdated": run.outdated,
    }


def _overlaid(parts: Iterable[EvalFile]) -> EvalFile:
    """Where names meet, the later wins."""
    merged = EvalFile()
    for part in parts:
        merged.aggregated |= part.aggregated
        merged.summary |= part.summary
        for agent, metrics in part.agents.items():
            merged.agents.setdefault(agent, {}).update(metrics)
    return merged


def _combined(parts: Sequence[EvalFile]) -> EvalFile:
    """Where names meet, metrics are averaged and counts added."""

    def averaged(mappings: list[dict[str, float | None]]) -> dict[str, float | None]:
        return {
            name: mean_or_none(mapping.get(name) for mapping in mappings) for mapping in mappings for name in mapping
        }

    counts: dict[str, float] = {}
    for name, count in (item for part in parts for item in part.summary.items()):
        if isinstance(count, int) or (isinstance(count, float) and isfinite(count)):
            counts[name] = counts.get(name, 0) + count
    agents = {
        agent: averaged([part.agents.get(agent, {}) for part in parts]) for part in parts for agent in part.agents
    }
    return EvalFile(agents=agents, aggregated=averaged([part.aggregated for part in parts]), summary=counts)


def _values(runs: Sequence[MeasuredRun]) -> dict[str, Values]:
    """By metric. A scenario whose runs have no metrics yet counts as missing, so that it is not pooled away."""
    measured = {run.record.scenario for run in runs if run.metrics}
    waiting = dict.fromkeys(run.record.scenario for run in runs if run.record.scenario not in measured)
    values: dict[str, dict[str, dict[int, float]]] = {}
    for run in runs:
        for metric, value in run.metrics.items():
            seeds = values.setdefault(metric, {name: {} for name in waiting}).setdefault(run.record.scenario, {})
            if value is not None:
                seeds[run.record.seed] = value
    return dict(values)


def _statistics(
    metrics: Mapping[str, Values], *, paired: bool = False
) -> tuple[dict[str, Stats], dict[str, dict[str, Stats]]]:
    """Pooled, and by scenario."""
    apart: defaultdict[str, dict[str, Stats]] = defaultdict(dict)
    for metric, values in metrics.items():
        for scenario, seeds in values.items():
            apart[scenario][metric] = describe(list(seeds.values()), paired=paired)
    return {metric: pooled(values, paired=paired) for metric, values in metrics.items()}, dict(apart)


def _contrasts(hypothesis: str, sides: Sides) -> Iterator[ConditionContrast]:
    """Each later condition minus the first."""
    for (name, condition, baseline), pair in sides.items():
        own, base = (_values(side.runs if name == hypothesis else []) for side in pair)
        if gaps := {metric: differences(own[metric], base[metric]) for metric in own if metric in base}:
            together, apart = _statistics(gaps, paired=True)
            yield {"condition": condition, "baseline": baseline, "metrics": together, "by_scenario": apart}


def _unequal_losses(sides: Sides) -> Iterator[str]:
    losses = [(own.loss, base.loss) for own, base in sides.values()]
    for (name, condition, baseline), (own, base), differs in zip(sides, losses, unequal(losses), strict=True):
        if differs:
            yield (
                f"{name}: the loss of answers differs, with {own} unusable in {condition} and {base} in {baseline}."
                " Contrasts of built-in metrics use what a persona answered in both. The conditions' own figures, your"
                " own metrics, and contrasts between different personas may reflect what was lost."
            )


def _warnings(
    study: Study, slots: Sequence[RunSlot], made: Made, changes: Mapping[str, str], runs: Sequence[MeasuredRun]
) -> Iterator[str]:
    known = {record.run_id: record for _, record in made}
    records = known.values()
    unmade = [slot.run_id for slot in slots if slot.run_id not in known]
    unfinished = [record.run_id for record in records if record.status == "unfinished"]
    failed = [record.run_id for record in records if record.status == "failed"]
    problems = {
        "not made yet": unmade,
        "unfinished, and left out": unfinished,
        "that lack metrics, as an evaluation failed or is gone": failed,
        "with under 90% of answers usable": [record.run_id for record in records if record.mostly_unusable],
    }
    for run_id, what in changes.items():
        problems.setdefault(f"left out of contrasts, as they were made before their {what} changed", []).append(run_id)
    for problem, ids in problems.items():
        if ids:
            yield f"Runs {problem}: {len(ids):,} of {len(slots):,}, such as {ids[0]}."
    yield from confounds(study, made)
    if any("scenario" in record.content for record in records):
        yield FICTION_NOTE
    yield from dict.fromkeys(line for run in runs for line in run.evaluated.warnings)
