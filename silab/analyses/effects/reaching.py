"""The share of a study's people who get to a measure that earlier answers can keep from them."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from silab.analyses.effects.estimands import Estimand
from silab.designs.flows.words import some
from silab.designs.model import Cell, Design
from silab.designs.plan import plan_of
from silab.designs.plan.chance.trees import chance_of, in_any
from silab.designs.plan.targets import gates_before
from silab.evidence.observations import Observations
from silab.stats.cells import Mask
from silab.stats.paired import Floats

LEAST_SHARE = 0.001


def gates_for(design: Design, estimand: Estimand) -> list[str]:
    """Where the questions that a person gets are their condition, its cells already allow for that."""
    experiment, measure = estimand.experiment, estimand.measure
    if not (experiment and measure) or any(factor.kind == "questions" for factor in experiment.factors):
        return []
    return gates_before(design, measure)


def selection_cautions(design: Design) -> list[str]:
    """Where a treatment can change who gets to a measure, its groups are no longer alike by chance."""
    plan, measures, late_gates = plan_of(design), [], []
    for experiment in plan.experiments:
        draws = (draw for factor in experiment.factors for draw in factor.draws)
        moved = {question for draw in draws for question in plan.reach.get(draw.name, ())}
        for measure in experiment.measures:
            if gates := [gate for gate in gates_before(design, measure) if gate in moved]:
                measures.append(measure.id)
                late_gates += gates
    if not measures:
        return []
    return [
        f"Who is asked {some(measures)} depends on {some(late_gates)}, which the treatment can change. So a difference"
        " there may come from who is asked, and not from an effect on their answers."
    ]


def share_reaching(
    estimand: Estimand, coefficients: Floats, asked: Callable[[str], Mask], in_cell: Callable[[Cell], Mask], size: float
) -> float:
    """In a study of `size` people. The harmonic mean of the groups' shares gives the contrast's variance."""
    variable = estimand.variable
    groups: defaultdict[tuple[tuple[str, str], ...], list[int]] = defaultdict(list)
    for place in np.flatnonzero(coefficients).tolist():
        dealt = (pair for pair in variable.cells[place].items() if pair[0] not in variable.own_factors)
        groups[tuple(dealt)].append(place)
    weights, shares = [], []
    for levels, places in groups.items():
        has_it = in_cell(dict(levels))
        for cell in (variable.cells[place] for place in places):
            answers = [asked(item.question.id) for item in variable.items if item.levels.items() <= cell.items()]
            has_it = has_it & (np.sum(answers, axis=0) >= variable.least)
        weights.append(np.sum(coefficients[places] ** 2))
        shares.append(np.count_nonzero(has_it) * estimand.study_cells / size)
    within_bounds = np.clip(shares, LEAST_SHARE, 1)
    share = 1 / float(np.average(1 / within_bounds, weights=weights))
    return float(f"{share:.2g}")


def reached_in(sample: Observations, estimand: Estimand, coefficients: Floats) -> float | None:
    """None if everyone is asked. A subject who left before any gate, or whose answer was lost, has no part."""
    design = sample.design
    if not (gates := gates_for(design, estimand)):
        return None
    questions = {ask.question.id: ask.question for ask in design.asks}
    own = [item.question.id for item in estimand.variable.items]
    answers = {name: sample.answers_to(questions[name]) for name in (*gates, *own) if name in questions}
    came = np.any([answered.asked & (name in own or ~answered.lost) for name, answered in answers.items()], axis=0)
    size = np.count_nonzero(came) / _chance_of_meeting(design, list(answers))

    def in_cell(levels: Cell) -> Mask:
        return np.asarray(sample.cell_among([levels], of_plan=estimand.variable.of_plan) == 0)

    return share_reaching(estimand, coefficients, lambda name: answers[name].asked, in_cell, size) if size else None


def _chance_of_meeting(design: Design, questions: Sequence[str]) -> float:
    """By the draws alone."""
    asked = plan_of(design).asked
    return chance_of(in_any(asked.get(name, True) for name in questions))
