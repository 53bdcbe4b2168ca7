"""What is estimated for a design: its measures, each with its contrasts. Every result follows from this list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from silab.analyses.effects.contrasts import (
    Between,
    Contrast,
    FirstOnly,
    ListShare,
    Order,
    OverStimuli,
    Sequencing,
    Within,
)
from silab.analyses.effects.variable import Variable, variable_of, variables_named
from silab.designs.model import Cell, Design
from silab.designs.plan import Experiment, Measure
from silab.designs.variables import Variables
from silab.evidence.observations import UNKNOWN
from silab.stats.cells import is_crossed

ORDER, FIRST_ONLY = "order", "first only"
POSITION = "position"


@dataclass(frozen=True)
class Estimand:
    """A measure, and what is asked of it."""

    variable: Variable
    contrasts: Sequence[Contrast]
    study_cells: int  # the equal groups into which a whole study of people is dealt
    outcome: bool = False  # it is among those that Holm's correction is taken over
    covariates: Sequence[str] = ()  # for its contrasts between subjects, as are the moderators
    moderators: Sequence[str] = ()
    of_profiles: bool = False  # it is a conjoint's, whose contrasts are between the attributes' levels
    experiment: Experiment | None = None  # the plan's, with its measure
    measure: Measure | None = None


def estimands_of(design: Design, *, forecast: bool = False) -> list[Estimand]:
    """The plan's effects, with its outcomes first. Then come the means of what has no effect.

    A forecast sets treatments against each other too. It has no lists, conjoints, moderators or orders.
    """
    variables = Variables(design)
    compared = []
    for experiment in variables.plan.experiments:
        measures = (measure for measure in experiment.measures if not measure.is_list)
        compared += [_compared(design, experiment, measure, forecast=forecast) for measure in measures]
    if forecast:
        return [*compared, *_described(variables, compared)]
    compared += [_list_experiment(variables, name) for name in design.declared.lists]
    every = [*compared, *_conjoint(design), *_described(variables, compared)]
    return sorted(_as_declared(variables, every), key=lambda estimand: not estimand.outcome)


def _compared(design: Design, experiment: Experiment, measure: Measure, *, forecast: bool) -> Estimand:
    variable = variable_of(experiment, measure)
    contrasts: list[Contrast] = []
    if is_crossed(variable.cells):
        if measure.over_stimuli and not forecast:
            contrasts += OverStimuli.crossed(variable.cells)
        elif experiment.within:
            contrasts += Within.crossed(variable.cells, every_pair=forecast)
        else:
            contrasts += contrasts_between(variable.cells, every_pair=forecast)
    if not forecast:
        contrasts += _of_order(design, variable, [own for own in contrasts if isinstance(own, Within)])
    study_cells = round(len(experiment.cells) / experiment.share)
    return Estimand(variable, contrasts, study_cells, experiment=experiment, measure=measure)


def contrasts_between(cells: Sequence[Cell], *, every_pair: bool) -> list[Contrast]:
    """Those of a measure whose cells each have subjects of their own."""
    return [*Between.crossed(cells, every_pair=every_pair)]


def _described(variables: Variables, compared: Sequence[Estimand]) -> Iterator[Estimand]:
    """Scales that get no effect still have their means. So do questions, in cells that the researcher wrote."""
    design = variables.design
    has_own_cells = design.factors and not (design.pages.html and design.infers_plan)
    done = {estimand.variable.id for estimand in compared}
    for name in (*design.declared.scales, *(variables.questions if has_own_cells else ())):
        found = [
            variable for variable in variables_named(variables, name) if variable.cells and variable.id not in done
        ]
        yield from (Estimand(variable, (), len(design.cells)) for variable in found)
        done.update(variable.id for variable in found)


def _list_experiment(variables: Variables, name: str) -> Estimand:
    """The control list is the reference, wherever it was written."""
    (variable,), lists = variables_named(variables, name), variables.lists(name)
    cells = sorted(variable.cells, key=lambda cell: cell[lists.factor] != lists.control)
    shares = [ListShare.pair(cells, lists.factor, level, lists.control) for level in lists.treated]
    return Estimand(replace(variable, cells=cells), shares, len(variables.design.cells))


def _conjoint(design: Design) -> Iterator[Estimand]:
    spans = {ask.question.id: ask.question.span for ask in design.asks}
    for name, task in design.conjoint.outcomes.items() if design.conjoint else ():
        span = (0, 1) if task.chosen else spans.get(task.question)
        variable = Variable(id=name, is_share=bool(task.chosen), span=span, items=(), cells=())
        yield Estimand(variable, (), study_cells=1, of_profiles=True)


def _of_order(design: Design, variable: Variable, within: Sequence[Within]) -> Iterator[Contrast]:
    """For what a YAML `repeat` asks: how its place matters, and the effects on first answers alone."""
    for step, repeated in design.pages.repeats if variable.own_factors else ():
        arm_of = {question: arm for ids in repeated.questions.values() for arm, question in ids.items()}
        pairs = {(tuple(item.levels.values()), arm_of.get(item.question.id, UNKNOWN)) for item in variable.items}
        arms = dict(pairs)
        if UNKNOWN in arms.values() or len(arms) < len(pairs):  # its conditions are not this repeat's
            continue
        conditions = (tuple(cell[factor] for factor in variable.own_factors) for cell in variable.cells)
        sequencing = Sequencing(step.id, [arms[condition] for condition in conditions])
        for place in range(1, len(repeated.cells)):
            yield Order(ORDER, {POSITION: [str(place + 1), "1"]}, sequencing, place)
        for contrast in within:
            if len(contrast.levels) == 1 and contrast.levels.keys() <= set(variable.own_factors):
                yield FirstOnly(FIRST_ONLY, contrast.levels, contrast.coefficients, sequencing)


def has_outcomes(variables: Variables) -> bool:
    """Whether the design says enough of its analysis for some measures to count as its outcomes."""
    declared, plan = variables.declared, variables.declared.analysis
    has_measures = declared.measures or declared.scales or declared.checks
    return bool(has_measures or plan.outcomes or plan.predictors or plan.weighted)


def covariates_of(variables: Variables) -> list[str]:
    """Those to adjust for. An answer that the treatment may have moved would take part of its effect away."""
    declared = variables.declared.analysis.covariates
    return [name for name in declared if name not in variables or not variables.follows_treatment(name)]


def _as_declared(variables: Variables, estimands: Sequence[Estimand]) -> Iterator[Estimand]:
    """Outcomes and scales get the weights and the covariates. Only outcomes get the moderators."""
    declared, plan = variables.declared, variables.declared.analysis
    outcomes = {outcome.id for outcome in variables.outcomes} if has_outcomes(variables) else set()
    named = variables.plan.named
    scales = {named[name][0].id for name in declared.scales if name not in plan.predictors}
    weighted = outcomes | {named[name][0].id for name in (*declared.scales, *declared.lists)}
    covariates = covariates_of(variables)
    for estimand in estimands:
        name = estimand.variable.id
        is_weighted = plan.weighted and name in weighted
        yield replace(
            estimand,
            variable=replace(estimand.variable, weighted=is_weighted),
            outcome=name in outcomes,
            covariates=covariates if name in outcomes or name in scales else (),
            moderators=plan.moderators if name in outcomes else (),
        )
