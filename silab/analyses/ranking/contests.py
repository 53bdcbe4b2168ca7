"""Ranking runs, with intervals on their differences."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, compress
from statistics import fmean
from typing import Generic, TypeVar

import numpy as np

from silab.analyses.accuracy.arms import StrategyArm
from silab.analyses.accuracy.figures import arms_of
from silab.analyses.base import Case
from silab.analyses.fidelity.scores import SuiteTally
from silab.analyses.ranking.matches import Matches
from silab.analyses.ranking.results import Difference, RunRanking, Span, Standing
from silab.analyses.ranking.scored import ScoredRun
from silab.analyses.ranking.shared import count_loss, in_pack, on_shared_answers
from silab.base.errors import InputError
from silab.evidence.held_out import HeldOut
from silab.journal.manifest import settings_of
from silab.journal.records import count_ended
from silab.scoring import rule
from silab.scoring.assessment import PROVISIONAL_BELOW, assess_samples
from silab.scoring.bootstrap import Resampler
from silab.scoring.chance import INCONCLUSIVE, NO_BETTER, NO_INTERVAL
from silab.scoring.protocol import Protocol
from silab.scoring.samples import FEWEST_SUBJECTS, Sample
from silab.scoring.score import usable
from silab.stats.estimates import mean_of
from silab.stats.loss import Loss, unequal
from silab.stats.paired import interval

FORMAT = 1
HASH_SHOWN = 8
DIGITS_RANKED = 6
# The probabilities of fewer personas may all happen to be alike, and then resample far too narrowly.
FEWEST_POOLED = 20

Basis = TypeVar("Basis")  # what a lead over another entry is worked out from


@dataclass(frozen=True)
class _Entry(Generic[Basis]):
    """An audit, or one strategy of a survey."""

    figures: Standing
    personas: set[str]
    loss: Loss
    basis: Basis


@dataclass(frozen=True)
class _Lead:
    """One entry less another. It has no size where they have too few answers in common."""

    size: float | None
    interval: Span
    paired: int


@dataclass
class _Contest(Generic[Basis]):
    measure: str
    shared: list[str]
    lead: Callable[[_Entry[Basis], _Entry[Basis]], _Lead]
    entries: list[_Entry[Basis]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def rank(runs: Sequence[Case]) -> RunRanking:
    if all(run.evidence.published for run in runs):
        return _ranking(runs, _audits(runs))
    if all(run.evidence.respondents for run in runs):
        return _ranking(runs, _surveys(runs))
    listed = ", ".join(f"{run.name} ({run.spec.kind})" for run in runs)
    raise InputError(f"Compare audits with audits, pilots with pilots, or held-out surveys. These are: {listed}.")


def _ranking(runs: Sequence[Case], contest: _Contest[Basis]) -> RunRanking:
    if len(contest.entries) < 2:
        raise InputError(" ".join([*contest.notes, "There is nothing to compare. Name two or more runs."]))
    ranked, differences = _ranked(contest)
    notes = [f"{run.name} is unfinished. {run.manifest.unfinished}" for run in runs if run.manifest.unfinished]
    return {
        "format": FORMAT,
        "measure": contest.measure,
        "shared": contest.shared,
        "ranking": [entry.figures for entry in ranked],
        "differences": differences,
        "settings": differing_settings(runs),
        "warnings": [*notes, *_unequal_losses(ranked), *contest.notes],
    }


def _ranked(contest: _Contest[Basis]) -> tuple[list[_Entry[Basis]], list[Difference]]:
    """By the sum of its leads over the others, since an entry's own result gains from refusing what is hard."""
    entries = sorted(contest.entries, key=lambda entry: -entry.figures["value"])
    leads = {}
    for (first_place, first), (other, second) in combinations(enumerate(entries), 2):
        leads[first_place, other] = lead = contest.lead(first, second)
        mirrored = lead.interval and [0 - end for end in reversed(lead.interval)]
        leads[other, first_place] = _Lead(lead.size and -lead.size, mirrored, lead.paired)
    totals = [0.0] * len(entries)
    for (place, _), lead in leads.items():
        totals[place] += lead.size or 0
    order = sorted(range(len(entries)), key=lambda place: -round(totals[place], DIGITS_RANKED))
    pairs = (pair if (leads[pair].size or 0) >= 0 else (pair[1], pair[0]) for pair in combinations(order, 2))
    return [entries[place] for place in order], [_difference(entries[a], entries[b], leads[a, b]) for a, b in pairs]


def _difference(first: _Entry[Basis], second: _Entry[Basis], lead: _Lead) -> Difference:
    return {
        "first": first.figures["name"],
        "second": second.figures["name"],
        "difference": lead.size,
        "interval": lead.interval,
        "paired": lead.paired,
        "clear": bool(lead.interval and lead.interval[0] > 0),
    }


def _unequal_losses(entries: Sequence[_Entry[Basis]]) -> list[str]:
    pairs = list(combinations(entries, 2))
    differing = list(compress(pairs, unequal([(first.loss, second.loss) for first, second in pairs])))
    if not differing:
        return []
    counts = {entry.figures["name"]: entry.loss for pair in differing for entry in pair}
    listed = "; ".join(f"{loss} in {name}" for name, loss in counts.items())
    unpaired = any(first.personas.isdisjoint(second.personas) for first, second in differing)
    caveat = " Without shared personas, a difference may only reflect who was lost." * unpaired
    return [f"The loss of answers differs. Unusable: {listed}. No difference here speaks of the lost answers.{caveat}"]


def differing_settings(runs: Sequence[Case]) -> dict[str, dict[str, object]]:
    """Each setting that differs, with its value in each run. Protocols are dealt with one by one."""
    every = {}
    for run in runs:
        manifest = run.manifest
        hashes = {f"{name} content": hashed[:HASH_SHOWN] for name, hashed in manifest.content.items()}
        sent = {f"sent {name}": value for name, value in manifest.sent.items() if name != "model"}
        own = settings_of(manifest.spec)
        shown = {name: value for name, value in own.items() if name != "protocols"}
        shown |= {name: value for name, value in sent.items() if name.removeprefix("sent ") not in own}
        shown |= {name: value for name, value in hashes.items() if name != "protocols content"}
        every[run.name] = {**shown, "reported model": list(manifest.reported_models), "silab": manifest.silab}
    names = dict.fromkeys(name for settings in every.values() for name in settings)
    table = {name: {run: settings.get(name) for run, settings in every.items()} for name in names}
    return {
        name: row for name, row in table.items() if any(value != next(iter(row.values())) for value in row.values())
    }


def _shared(what: str, versions: Sequence[Mapping[str, object]], notes: list[str]) -> list[str]:
    """The names that every run has, with the same content."""
    names = sorted({name for version in versions for name in version})
    missing = [name for name in names if any(name not in version for version in versions)]
    unlike = [
        name
        for name in names
        if name not in missing and any(version[name] != versions[0][name] for version in versions)
    ]
    for left_out, why in ((missing, "not every run has results for them"), (unlike, "they differ between the runs")):
        notes += [f"These {what} are left out, as {why}: {', '.join(left_out)}."] if left_out else []
    if shared := [name for name in names if name not in missing + unlike]:
        return shared
    raise InputError(" ".join([f"The runs share no {what}.", *notes]))


def _audits(runs: Sequence[Case]) -> _Contest[ScoredRun | None]:
    notes: list[str] = []
    masked = on_shared_answers(runs)
    populations = [dict(_scorable(run)) for run in masked]
    shared = _shared(
        "protocols", [{name: results[0] for name, results in found.items()} for found in populations], notes
    )
    contest = _Contest("score", shared, _resampled_lead, notes=notes)
    if masked[0] is not runs[0]:
        notes.append(
            "A persona's answer that is unusable in one run is left out of all, so scores may not be the runs' own."
        )
    resampler = Resampler(sample for found in populations for name in shared for sample in found[name][1].values())
    provisional, sizes = False, set()
    for run, found in zip(runs, populations, strict=True):
        chosen = [found[name] for name in shared]
        assessed, samples = assess_samples(chosen), [sample for _, by_name in chosen for sample in by_name.values()]
        suite = assessed["suite"]
        assert suite["overall"] is not None  # only complete scores are ranked
        assert suite["chance"] is not None
        figures: Standing = {
            "name": run.name,
            "run": run.name,
            "model": run.spec.sampling.model,
            "strategy": run.spec.strategies[0],
            "generated": run.manifest.generated,
            "value": suite["overall"],
            "interval": suite["interval"],
            "chance": suite["chance"],
            "conclusion": suite["conclusion"],
            "n": min(map(len, samples)),
            "usable": run.statuses["ok"],
            "answers": count_ended(run.statuses),
            "protocols": {score["protocol_id"]: score["overall"] for score in assessed["protocols"]},
        }
        scored = ScoredRun.of(chosen, resampler, run.name)
        personas = {in_pack(run, persona) for sample in samples for persona in sample.personas if persona}
        too_few = any(sample.pooled and _personas_in(sample) < FEWEST_POOLED for sample in samples)
        contest.entries.append(_Entry(figures, personas, _loss(run, shared), None if too_few else scored))
        repeats = all(sample.repeats for sample in samples)
        notes += _doubts(figures, too_few=too_few, repeats=repeats)
        provisional |= suite["provisional"]
        if not repeats:
            sizes.add(run.spec.n)
    if len(sizes) > 1:
        notes.append("n differs, and noise lowers the score of a smaller sample. Add to the smaller run with --n.")
    if len({run.spec.sampling.elicit == "sample" for run in runs}) > 1:
        notes.append("Single answers are noisier than probabilities, which lowers their score at the same n.")
    if provisional:
        notes.append(f"Provisional: a condition has fewer than {PROVISIONAL_BELOW} subjects.")
    return contest


def _doubts(figures: Standing, *, too_few: bool, repeats: bool) -> Iterator[str]:
    name = figures["name"]
    if figures["conclusion"].startswith((NO_BETTER, INCONCLUSIVE, NO_INTERVAL)):
        yield f"{name} is {figures['conclusion']}, whatever its rank."
    if repeats and not figures["interval"]:
        yield f"{name} repeats one prompt, so its score has no interval."
    if too_few and repeats:
        yield f"No verdict on {name}: it takes {FEWEST_POOLED} repeats to show how far they vary. Add to it with --n."
    elif too_few:
        yield (
            f"No verdict on {name}: it has the probabilities of fewer than {FEWEST_POOLED} personas, which may all"
            " happen to be alike, so no difference is ruled out. Add to it with --n."
        )


def _loss(run: Case, protocols: Sequence[str]) -> Loss:
    loss = Loss()
    for response in run.answers:
        if response.protocol_id in protocols and not response.variant:
            count_loss(run, response, loss)
    return loss


def _personas_in(sample: Sample) -> int:
    return len(set(sample.personas)) if any(sample.personas) else len(sample)


def _scorable(run: Case) -> Iterator[tuple[str, tuple[Protocol, dict[str, Sample]]]]:
    """The protocols whose score is complete, since a partial one is of other things."""
    tallies = SuiteTally(run.answers.where(lambda response: not response.variant), run.evidence.published).tallies
    for name, tally in tallies.items():
        samples, wanted = usable(tally.protocol, tally.samples), rule.targets(tally.protocol)
        if wanted and rule.answered(wanted, samples) == wanted:
            yield name, (tally.protocol, samples)


def _resampled_lead(first: _Entry[ScoredRun | None], second: _Entry[ScoredRun | None]) -> _Lead:
    size = round(first.figures["value"] - second.figures["value"], 10)
    intervals = [entry.figures["interval"] for entry in (first, second)]
    if first.basis and second.basis:
        # Many repeats that all agree are a fixed mark for the other's noise. Two such marks have no noise to show.
        ends = first.basis.lead_over(second.basis) if any(intervals) else None
    else:
        ends = [-100.0, 100.0] if all(intervals) else None
    return _Lead(size, ends, len(first.personas & second.personas))


def _surveys(runs: Sequence[Case]) -> _Contest[Matches]:
    notes: list[str] = []
    versions = []
    for run in runs:
        answered = {response.question_id for response in run.answers if response.status == "ok"}
        versions.append({item.id: item for item in run.panel.pack.info.items if item.id in answered})
    shared = _shared("items", versions, notes)
    contest = _Contest("exact_match", shared, _matched_lead, notes=notes)
    for run in runs:
        arms = arms_of(run.answers.where(lambda response: response.question_id in shared), HeldOut(run.panel.pack))
        ids = [item.id for item in run.panel.pack.info.items]
        for strategy in run.spec.strategies:
            name = f"{run.name} {strategy}" if len(run.spec.strategies) > 1 else run.name
            phases = [arm for arm in arms if arm.strategy == strategy]
            if phases and (entry := _strategy(run, name, phases, list(map(ids.index, shared)))):
                contest.entries.append(entry)
            else:
                notes.append(f"{name} is left out, as fewer than {FEWEST_SUBJECTS} personas gave a usable answer.")
    if any(entry.loss.lost.total() for entry in contest.entries):
        notes.append(
            "A result is of that run's usable answers. Ranks and differences are of those that both runs gave."
        )
    return contest


def _strategy(run: Case, name: str, phases: Sequence[StrategyArm], items: Sequence[int]) -> _Entry[Matches] | None:
    matches = Matches.of(phases, items, lambda persona: in_pack(run, persona))
    own = matches.percent(matches.matched, matches.usable)
    if len(own) < FEWEST_SUBJECTS:
        return None
    loss = Loss()
    for arm in phases:
        loss.asked.update({in_pack(run, id_): count for id_, count in arm.tally.loss.asked.items()})
        loss.lost.update({in_pack(run, id_): count for id_, count in arm.tally.loss.lost.items()})
    figures: Standing = {
        "name": name,
        "run": run.name,
        "model": run.spec.sampling.model,
        "strategy": phases[0].strategy,
        "generated": run.manifest.generated,
        "value": fmean(own.values()),
        "interval": interval(np.array(list(own.values())), 0, 100, (0, 100)),
        "chance": fmean(matches.percent(matches.chance, matches.usable).values()),
        "n": len(own),
        "usable": sum(arm.tally.statuses["ok"] for arm in phases),
        "answers": loss.asked.total(),
    }
    return _Entry(figures, set(matches.personas), loss, matches)


def _matched_lead(first: _Entry[Matches], second: _Entry[Matches]) -> _Lead:
    ours, theirs = first.basis.beside(second.basis), second.basis.beside(first.basis)
    paired = len(ours.keys() & theirs.keys())
    if min(len(ours), len(theirs)) < FEWEST_SUBJECTS:
        return _Lead(None, None, paired)
    lead = mean_of(ours) - mean_of(theirs)
    return _Lead(round(lead.value, 10), lead.skewed_interval(), paired)
