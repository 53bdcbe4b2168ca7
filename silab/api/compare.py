"""Ranking runs, with intervals on their differences."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any, cast

from silab.analysis.estimates import mean_of
from silab.api.run import Run
from silab.errors import InputError
from silab.experiments.accuracy import analyse_survey
from silab.experiments.audit import Audit
from silab.experiments.scores import Population
from silab.journal.manifest import settings_of
from silab.journal.records import count_ended
from silab.scoring import rule
from silab.scoring.assessment import PROVISIONAL_BELOW, assess_samples
from silab.scoring.bootstrap import Resampled, Resampler, middle
from silab.scoring.protocol import Protocol
from silab.scoring.samples import FEWEST_SUBJECTS, Sample
from silab.scoring.score import usable

FORMAT = 1
MOST_RUNS = 50
HASH_SHOWN = 8
# The probabilities of fewer personas may all happen to be alike, and then resample far too narrowly.
FEWEST_POOLED = 20

Span = list[float] | None


@dataclass(frozen=True)
class _Entry:
    """An audit, or one strategy of a survey."""

    figures: dict[str, Any]
    personas: set[str]  # each with its pack's hash, since two packs may use the same ids
    evidence: Any  # what its contest's `interval` takes


@dataclass
class _Contest:
    measure: str
    shared: list[str]
    interval: Callable[[Any, Any], Span]  # of the first less the second
    entries: list[_Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def compare(paths: Sequence[Path]) -> dict[str, Any]:
    if len({path.resolve() for path in paths}) < len(paths) or len(paths) > MOST_RUNS:
        raise InputError(f"Name each run once, and at most {MOST_RUNS} runs.")
    runs = [Run(path) for path in paths]
    kinds = {run.manifest.spec.kind for run in runs}
    if kinds not in ({"audit"}, {"survey"}):
        listed = ", ".join(f"{run.path} ({run.manifest.spec.kind})" for run in runs)
        raise InputError(f"Compare audits with audits, or surveys of held-out items with others. These are: {listed}.")
    contest = _audits(runs) if kinds == {"audit"} else _surveys(runs)
    if len(contest.entries) < 2:
        raise InputError(" ".join([*contest.notes, "There is nothing to compare. Name two or more runs."]))
    ranked = sorted(contest.entries, key=lambda entry: -entry.figures["value"])
    notes = [f"{run.path} is unfinished. {run.unfinished}" for run in runs if run.unfinished]
    return {
        "format": FORMAT,
        "measure": contest.measure,
        "shared": contest.shared,
        "ranking": [entry.figures for entry in ranked],
        "differences": [_difference(contest, *pair) for pair in combinations(ranked, 2)],
        "settings": _settings(runs),
        "warnings": notes + contest.notes,
    }


def _difference(contest: _Contest, first: _Entry, second: _Entry) -> dict[str, Any]:
    interval = contest.interval(first.evidence, second.evidence)
    return {
        "first": first.figures["name"],
        "second": second.figures["name"],
        "difference": round(first.figures["value"] - second.figures["value"], 10),
        "interval": interval,
        "paired": len(first.personas & second.personas),
        "clear": bool(interval and interval[0] > 0),
    }


def _settings(runs: Sequence[Run]) -> dict[str, dict[str, Any]]:
    """Each setting that differs, with its value in each run. Protocols are dealt with one by one."""
    every = {}
    for run in runs:
        manifest = run.manifest
        hashes = {f"{name} content": hashed[:HASH_SHOWN] for name, hashed in manifest.content.items()}
        sent = {f"sent {name}": value for name, value in manifest.sent.items() if name != "model"}
        own = settings_of(manifest.spec)
        every[str(run.path)] = {
            **{name: value for name, value in own.items() if name != "protocols"},
            **{name: value for name, value in sent.items() if name.removeprefix("sent ") not in own},
            **{name: value for name, value in hashes.items() if name != "protocols content"},
            "reported model": list(manifest.reported_models),
            "silab": manifest.silab,
        }
    names = dict.fromkeys(name for settings in every.values() for name in settings)
    table = {name: {run: settings.get(name) for run, settings in every.items()} for name in names}
    return {name: row for name, row in table.items() if any(one != next(iter(row.values())) for one in row.values())}


def _figures(run: Run, name: str, strategy: str) -> dict[str, Any]:
    source = {"model": run.manifest.spec.sampling.model, "strategy": strategy, "generated": run.manifest.generated}
    return {"name": name, "run": str(run.path), **source}


def _in_pack(run: Run, persona: str) -> str:
    return f"{run.manifest.content['pack']} {persona}"


def _shared(what: str, versions: Sequence[dict[str, Any]], notes: list[str]) -> list[str]:
    """The names that every run has, with the same content."""
    names = sorted({name for version in versions for name in version})
    missing = [name for name in names if any(name not in version for version in versions)]
    unlike = [name for name in names if name not in missing and any(one[name] != versions[0][name] for one in versions)]
    for left_out, why in ((missing, "not every run has results for them"), (unlike, "they differ between the runs")):
        notes += [f"These {what} are left out, as {why}: {', '.join(left_out)}."] if left_out else []
    if shared := [name for name in names if name not in missing + unlike]:
        return shared
    raise InputError(" ".join([f"The runs share no {what}.", *notes]))


def _audits(runs: Sequence[Run]) -> _Contest:
    notes: list[str] = []
    populations = [dict(_scorable(run)) for run in runs]
    shared = _shared("protocols", [{name: one[0] for name, one in found.items()} for found in populations], notes)
    contest = _Contest("score", shared, _resampled_interval, notes=notes)
    resampler = Resampler(sample for found in populations for name in shared for sample in found[name][1].values())
    fewest = []
    for run, found in zip(runs, populations, strict=True):
        chosen = [found[name] for name in shared]
        assessed, samples = assess_samples(chosen), [sample for _, by_name in chosen for sample in by_name.values()]
        figures = {
            **_figures(run, str(run.path), run.manifest.spec.strategies[0]),
            "value": assessed["suite"]["overall"],
            "interval": assessed["suite"]["interval"],
            "chance": assessed["suite"]["chance"],
            "n": min(map(len, samples)),
            "usable": run.statuses["ok"],
            "answers": count_ended(run.statuses),
            "protocols": {score["protocol_id"]: score["overall"] for score in assessed["protocols"]},
        }
        draws = [resampler.resample(rule.targets(protocol), given, str(run.path)) for protocol, given in chosen]
        personas = {_in_pack(run, persona) for sample in samples for persona in sample.personas if persona}
        too_few = any(sample.pooled and _personas_in(sample) < FEWEST_POOLED for sample in samples)
        contest.entries.append(_Entry(figures, personas, None if too_few else Resampled.suite(draws)))
        if too_few:
            notes.append(
                f"No verdict on {run.path}: it has the probabilities of fewer than {FEWEST_POOLED} personas, so its own"
                " interval is too narrow and no difference is ruled out. Add to it with --n."
            )
        fewest.append(figures["n"])
    if len({run.manifest.spec.n for run in runs}) > 1:
        notes.append("n differs, and noise lowers the score of a smaller sample. Add to the smaller run with --n.")
    if len({run.manifest.spec.sampling.elicit == "sample" for run in runs}) > 1:
        notes.append("Single answers are noisier than probabilities, which lowers their score at the same n.")
    if min(fewest) < PROVISIONAL_BELOW:
        notes.append(f"Provisional: a condition has fewer than {PROVISIONAL_BELOW} subjects.")
    return contest


def _personas_in(sample: Sample) -> int:
    return len(set(sample.personas)) if any(sample.personas) else len(sample)


def _scorable(run: Run) -> Iterator[tuple[str, tuple[Protocol, dict[str, Sample]]]]:
    """The protocols whose score is complete, since a partial one is of other things."""
    with run.opened() as (audit, outcomes, _):
        rows = (row for row in outcomes.rows() if not row["variant"])
        tallies = Population(rows, cast(Audit, audit).protocols).tallies
    for name, tally in tallies.items():
        samples, wanted = usable(tally.protocol, tally.samples), rule.targets(tally.protocol)
        if wanted and rule.answered(wanted, samples) == wanted:
            yield name, (tally.protocol, samples)


def _resampled_interval(first: Resampled | None, second: Resampled | None) -> Span:
    if first is None or second is None:
        return [-100.0, 100.0]
    low, high = middle(a - b for a, b in zip(first.scores, second.scores, strict=True))
    point = first.point - second.point
    return [rule.shown(min(low, point)), rule.shown(max(high, point))]


def _surveys(runs: Sequence[Run]) -> _Contest:
    notes: list[str] = []
    versions = []
    for run in runs:
        with run.opened() as (survey, outcomes, _):
            answered = {row["question_id"] for row in outcomes.rows() if row["status"] == "ok"}
            versions.append({item.id: item for item in survey.pack.info.items if item.id in answered})
    shared = _shared("items", versions, notes)
    contest = _Contest("exact_match", shared, lambda first, second: (first - second).interval(), notes=notes)
    for run in runs:
        with run.opened() as (survey, outcomes, _):
            arms = analyse_survey((row for row in outcomes.rows() if row["question_id"] in shared), survey.pack)["arms"]
        for strategy in run.manifest.spec.strategies:
            name = f"{run.path} {strategy}" if len(run.manifest.spec.strategies) > 1 else str(run.path)
            if entry := _strategy(run, name, strategy, [arm for arm in arms if arm["strategy"] == strategy]):
                contest.entries.append(entry)
            else:
                notes.append(f"{name} is left out, as fewer than {FEWEST_SUBJECTS} personas gave a usable answer.")
    return contest


def _strategy(run: Run, name: str, strategy: str, phases: Sequence[dict[str, Any]]) -> _Entry | None:
    """Phases have different personas, so each persona counts once."""
    people = {_in_pack(run, id_): one["exact_match"] for arm in phases for id_, one in arm["by_persona"].items()}
    matches = {id_: 100 * match["mean"] for id_, match in people.items() if match["mean"] is not None}
    if len(matches) < FEWEST_SUBJECTS:
        return None
    estimate = mean_of(matches)
    figures = {
        **_figures(run, name, strategy),
        "value": estimate.value,
        "interval": (ends := estimate.interval()) and [max(0.0, ends[0]), min(100.0, ends[1])],
        "chance": sum(100 * people[id_]["chance"] for id_ in matches) / len(matches),
        "n": len(matches),
        "usable": sum(arm["usable"] for arm in phases),
        "answers": sum(arm["answers"] for arm in phases),
    }
    return _Entry(figures, set(matches), estimate)
