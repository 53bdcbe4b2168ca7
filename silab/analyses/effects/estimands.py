"""What is estimated for a design: its measures, each with its contrasts. Every result follows from this list."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from silab.analyses.effects.contrasts import (
    Between,
    Contrast,
    FirstOnly,
    ListShare,
    OfCells,
    OrderEffect,
    OverStimuli,
    Sequencing,
    Within,
)
from silab.analyses.effects.effect import MAIN_EFFECT, TREND, effect_name
from silab.analyses.effects.measurements import Measurements
from silab.analyses.effects.trends import with_trends
from silab.analyses.effects.variable import Variable, variable_of, variables_named
from silab.designs.levels.amounts import Amounts
from silab.designs.model import Cell, Design
from silab.designs.plan import Experiment, Measure, plan_of
from silab.designs.variables import Variables
from silab.evidence.observations import UNKNOWN, Observations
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
    unreachable: Sequence[str] = ()  # the contrasts that it lacks, as they take in answers from before a draw
    trends_alone: Mapping[str, Amounts] = field(default_factory=dict)  # the factors whose trend stands for their pairs
    replaced: Sequence[Contrast] = ()  # the pairs of amounts that it lacks


def estimands_of(design: Design, *, forecast: bool = False) -> list[Estimand]:
    """With a trend for each factor whose levels are amounts."""
    return [_with_trends(design, estimand) for estimand in unordered_estimands(design, forecast=forecast)]


def _with_trends(design: Design, estimand: Estimand) -> Estimand:
    found = with_trends(design, estimand.variable.cells, estimand.contrasts)
    return replace(estimand, contrasts=found.contrasts, trends_alone=found.alone, replaced=found.replaced)


def unordered_estimands(design: Design, *, forecast: bool = False) -> list[Estimand]:
    """The plan's effects, with its outcomes first. Then come the means of what has no effect.

    A forecast sets treatments against each other too. It has no lists, conjoints, moderators or orders.
    """
    variables = Variables(design)
    compared = []
    for experiment in variables.plan.experiments:
        measures = (measure for measure in experiment.measures if not measure.is_list)
        compared += [_compared(design, experiment, measure, forecast=forecast) for measure in measures]
    compared = [_with_pairs(design, estimand) for estimand in _each_effect_once(compared)]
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
    unreachable = [own for own in contrasts if not _is_within_reach(design, experiment, variable, own)]
    contrasts = [contrast for contrast in contrasts if contrast not in unreachable]
    if not forecast:
        contrasts += _of_order(design, variable, [own for own in contrasts if isinstance(own, Within)])
    study_cells = round(len(experiment.cells) / experiment.share)
    names = [effect_name({"kind": contrast.kind, "levels": contrast.levels}) for contrast in unreachable]
    return Estimand(variable, contrasts, study_cells, experiment=experiment, measure=measure, unreachable=names)


def _is_within_reach(design: Design, experiment: Experiment, variable: Variable, contrast: Contrast) -> bool:
    """A treatment's mean effect on a pre-test and a post-test would be half of its effect. That on the change stays."""
    if not experiment.within or not isinstance(contrast, OfCells):
        return True
    used = [cell for cell, coefficient in zip(variable.cells, contrast.coefficients, strict=True) if coefficient]
    compared = [name for name in variable.own_factors if name in contrast.levels]
    for factor in (own for own in experiment.factors if own.name in contrast.levels):
        before = plan_of(design).asked_before(factor)
        by_condition: defaultdict[tuple[str, ...], set[bool]] = defaultdict(set)
        for cell in used:
            questions = {item.question.id for item in variable.items if item.levels.items() <= cell.items()}
            by_condition[tuple(cell[name] for name in compared)].add(questions <= before)
        if {True, False} in by_condition.values() or {False} not in by_condition.values():
            return False
    return True


def _each_effect_once(estimands: Sequence[Estimand]) -> Iterator[Estimand]:
    """A factor that is made of a measure's questions is in every experiment on that measure."""
    given: set[str] = set()
    for estimand in estimands:
        names = [repr((estimand.variable.name, contrast.kind, contrast.levels)) for contrast in estimand.contrasts]
        new = [contrast for name, contrast in zip(names, estimand.contrasts, strict=True) if name not in given]
        given.update(names)
        yield replace(estimand, contrasts=new)


def _with_pairs(design: Design, estimand: Estimand) -> Estimand:
    """One treatment against another is the difference of their effects against the control."""
    main = [own for own in estimand.contrasts if isinstance(own, OfCells) and own.kind == MAIN_EFFECT]
    contrasts = list(estimand.contrasts)
    for factor, pairs in design.declared.analysis.pairs.items():
        control = estimand.variable.cells[0].get(factor) if main else None
        of_factor = [own for own in main if factor in own.levels]
        effect_of = {own.levels[factor][0]: own for own in of_factor if own.levels[factor][1] == control}
        for level, base in pairs:
            if level in effect_of and base in effect_of:
                same = [own for own in of_factor if {*own.levels[factor]} == {level, base}]
                coefficients = effect_of[level].coefficients - effect_of[base].coefficients
                pair = replace(effect_of[level], levels={factor: [level, base]}, coefficients=coefficients)
                contrasts = [*(own for own in contrasts if own not in same), pair]
    return replace(estimand, contrasts=contrasts)


def as_answered(estimand: Estimand, sample: Observations) -> Estimand:
    """A factor that is made of questions is between subjects after all, if nobody answered at two of its levels.

    That is so where a script, the link or people's own answers decide which they get.
    """
    experiment, variable = estimand.experiment, estimand.variable
    is_declared_within = any(isinstance(contrast, Within) for contrast in estimand.contrasts)
    if not experiment or not is_declared_within or sample.design.pages.repeats:
        return estimand
    measured = Measurements(sample, variable)
    if np.bincount(measured.subjects, minlength=1).max() > 1:
        return estimand
    between = replace(
        estimand,
        variable=replace(variable, own_factors=()),
        contrasts=contrasts_between(variable.cells, every_pair=False),
        experiment=replace(experiment, factors=(*experiment.factors, *experiment.within), within=()),
    )
    return _with_trends(sample.design, _with_pairs(sample.design, between))


def moderable(estimand: Estimand) -> list[Between]:
    """The contrasts that a moderator splits."""
    between = [contrast for contrast in estimand.contrasts if isinstance(contrast, Between)]
    if estimand.experiment and not estimand.experiment.within:  # a moderator acts on each person's mean over stimuli
        over_stimuli = (contrast for contrast in estimand.contrasts if isinstance(contrast, OverStimuli))
        between += [Between(contrast.kind, contrast.levels, contrast.coefficients) for contrast in over_stimuli]
    alone = [own for own in between if own.kind == TREND and own.levels.keys() <= estimand.trends_alone.keys()]
    trends = [Between(own.kind, {name: [TREND] for name in own.levels}, own.coefficients) for own in alone]
    return [*trends, *(contrast for contrast in between if contrast.kind != TREND)]


def contrasts_between(cells: Sequence[Cell], *, every_pair: bool) -> list[Contrast]:
    """Those of a measure whose cells each have subjects of their own."""
    return [*Between.crossed(cells, every_pair=every_pair)]


def _described(variables: Variables, compared: Sequence[Estimand]) -> Iterator[Estimand]:
    """Scales that get no effect still have their means. So do questions, in cells that the researcher wrote."""
    design = variables.design
    has_own_cells = design.factors and (design.pages.has_declared_factors or not design.infers_plan)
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
            yield OrderEffect(ORDER, {POSITION: [str(place + 1), "1"]}, sequencing, place)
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
    if not variables.design.infers_plan:  # a run of an earlier release keeps its estimates
        return list(declared)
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
