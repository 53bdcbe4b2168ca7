"""Two conditions' runs, measured again on the answers that both runs of a scenario and seed gave."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from silab.analyses.base import Case
from silab.analyses.ranking.shared import count_loss, on_shared_answers
from silab.api.run import Run, opened_case, result_of, summary_of
from silab.journal.store import JOURNAL_FILE
from silab.stats.loss import Loss
from silab.studies.definition import Study
from silab.studies.records import MeasuredRun


@dataclass(frozen=True)
class PairedRuns:
    """One condition of a contrast."""

    runs: list[MeasuredRun]
    loss: Loss = field(default_factory=Loss)


def _copy_to_pair(run: MeasuredRun) -> MeasuredRun:
    return replace(run, metrics={} if run.outdated else run.metrics)


def paired(study: Study, *conditions: Sequence[MeasuredRun]) -> list[PairedRuns]:
    """Outdated runs are left without metrics. Another tool's runs have no answers to pair, and stay as they are."""
    sides = [PairedRuns([_copy_to_pair(run) for run in own]) for own in conditions]
    if all(run.record.usable == run.record.answers for side in sides for run in side.runs):
        return sides
    first, second = (
        {
            (run.record.scenario, run.record.seed): run
            for run in side.runs
            if run.metrics and (study.folder / run.record.run_dir / JOURNAL_FILE).is_file()
        }
        for side in sides
    )
    for pair in ((first[key], second[key]) for key in first if key in second):
        runs = [Run(study.folder / measured.record.run_dir) for measured in pair]
        with opened_case(runs[0]) as this, opened_case(runs[1]) as other:
            cases = [this, other]
            for side, measured, run, case, shared in zip(
                sides, pair, runs, cases, on_shared_answers(cases), strict=True
            ):
                for response in case.answers:
                    count_loss(case, response, side.loss)
                if shared is not case:
                    measured.metrics = _measured_again(measured, run, shared)
    return sides


def _measured_again(before: MeasuredRun, run: Run, case: Case) -> dict[str, float | None]:
    """The study's own evaluators read the run's folder, so their metrics cannot change."""
    results = result_of(run, summary_of(case))
    presets = (
        evaluation.preset for evaluation in before.record.evaluations if evaluation.preset and not evaluation.error
    )
    again = {name: value for preset in presets for name, value in results.metrics(case, preset)["aggregated"].items()}
    return {name: old if name in before.own_metrics else again.get(name, old) for name, old in before.metrics.items()}
