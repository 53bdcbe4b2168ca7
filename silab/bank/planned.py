"""People's answers to a study, counted by the measures and the cells of its plan."""

from collections import Counter
from dataclasses import replace

from silab.analyses.effects.measurements import Measurements
from silab.analyses.effects.variable import variable_of
from silab.designs.measures import cell_name
from silab.designs.model import Design
from silab.designs.plan import Experiment, Measure, plan_of
from silab.designs.plan.targets import Target, keyed_targets
from silab.evidence.bank import Counts
from silab.evidence.observations import Observations
from silab.evidence.people.reading import has_shared_values
from silab.questions.forms import number_text


def needs_its_plan(design: Design) -> bool:
    """Whether it has other effects than every question compared by every factor."""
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
        if any(by_cell.values()):
            counts[key] = {name: dict(Counter(map(number_text, values))) for name, values in by_cell.items() if values}
    return counts


def _values(
    people: Observations, experiment: Experiment, measure: Measure, target: Target, cell: dict[str, str]
) -> list[float]:
    """Each person's score, or their answer to the one question that the target is."""
    parts = target.parts.get(cell_name(cell), ())
    if not target.is_score:
        parts = [replace(part, chosen=(), reverse=False) for part in parts]
        measure = replace(measure, least=1, times=1, is_scale=False)
    between = [replace(part, levels={name: cell[name] for name in part.levels if name in cell}) for part in parts]
    if not between:
        return []
    variable = variable_of(replace(experiment, within=()), replace(measure, parts=tuple(between)))
    scores = Measurements(people, replace(variable, cells=[cell])).scores
    return [float(value) for value in scores.values[scores.weights > 0]]
