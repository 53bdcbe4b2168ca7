"""People's answers to a study, counted by the measures and the cells of its plan."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import combinations
from typing import TypeAlias

import pandas

from silab.analyses.effects.measurements import Measurements
from silab.analyses.effects.variable import variable_of
from silab.designs.measures import cell_name, measure_name, measures_of
from silab.designs.model import Design
from silab.designs.plan import Experiment, Measure, plan_of
from silab.designs.plan.targets import ForecastTarget, keyed_targets, stated_key, versions_of
from silab.evidence.bank import Change, Counts, in_points
from silab.evidence.observations import Observations
from silab.evidence.people.reading import has_shared_values
from silab.questions.forms import number_text

Scores: TypeAlias = "pandas.Series[float]"  # by person


def needs_its_plan(design: Design) -> bool:
    """Whether it has other effects than every question compared by every factor."""
    if any(experiment.within for experiment in plan_of(design).experiments):
        return True
    if design.declared.amends_plan or any(request.kind == "other_answers" for request in plan_of(design).requests):
        return True
    planned, plain = (_comparisons(replace(design, infers_plan=infers)) for infers in (True, False))
    return planned != plain


def _comparisons(design: Design) -> set[object]:
    between = (experiment for experiment in plan_of(design).experiments if not experiment.within)
    return {
        (measure.questions, frozenset((factor.name, frozenset(factor.levels)) for factor in experiment.factors))
        for experiment in between
        for measure in experiment.measures
    }


def planned_counts(people: Observations) -> Counts:
    """Of just what a forecaster is asked, under the same keys."""
    counts: Counts = {}
    for key, (experiment, measure, target) in keyed_targets(people.design).items():
        if target.question.several or has_shared_values(target.question):
            continue
        by_cell = {cell_name(cell): _values(people, experiment, measure, target, cell) for cell in experiment.cells}
        if answered := {name: values for name, values in by_cell.items() if len(values)}:
            counts[key] = {name: dict(Counter(map(number_text, values))) for name, values in answered.items()}
    return counts


def planned_changes(people: Observations) -> tuple[Change, ...]:
    """Between each two conditions of a measure within subjects. Counts cannot show how one person's answers agree."""
    conditions: defaultdict[tuple[str, str], dict[str, Scores]] = defaultdict(dict)
    for key, (experiment, measure, target) in keyed_targets(people.design).items():
        if not target.compared_as or target.question.several or has_shared_values(target.question):
            continue
        outcomes = [own for own in measures_of(target.question.model_copy(update={"id": key})) if own.span]
        for cell in experiment.cells:
            values = _values(people, experiment, measure, target, cell)
            for outcome in outcomes:
                moments = {value: outcome.moments({number_text(value): 1}) for value in values.unique().tolist()}
                points = {value: in_points(outcome, own[0]) for value, own in moments.items() if own}
                name = stated_key(measure_name(target.compared_as, outcome.share_of), versions_of(experiment))
                conditions[name, cell_name(cell)][outcome.name] = values.map(points)
    changes = []
    for (name, its_cell), scores in conditions.items():
        for first, second in combinations(scores, 2):
            own = (scores[first] - scores[second]).dropna()
            if len(own) > 1:
                figures = {"mean": float(own.mean()), "variance": float(own.var()), "n": len(own)}
                changes.append(Change(compared_as=name, outcomes=(first, second), cell=its_cell, **figures))
    return tuple(changes)


def _values(
    people: Observations, experiment: Experiment, measure: Measure, target: ForecastTarget, cell: dict[str, str]
) -> Scores:
    """Each person's score, or their answer to the one question that the target is."""
    parts = target.parts.get(cell_name(cell), ())
    if not target.is_score:
        parts = [replace(part, chosen=(), reverse=False) for part in parts]
        measure = replace(measure, least=1, times=1, is_scale=False)
    between = [replace(part, levels={name: cell[name] for name in part.levels if name in cell}) for part in parts]
    if not between:
        return pandas.Series([], dtype=float)
    variable = variable_of(replace(experiment, within=()), replace(measure, parts=tuple(between)))
    measured = Measurements(people, replace(variable, cells=[cell]))
    return pandas.Series(measured.scores.values, measured.subjects)[measured.scores.weights > 0]
