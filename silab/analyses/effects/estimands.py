"""What is estimated for a design: its measures, each with its contrasts. Every result follows from this list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from silab.analyses.effects.contrasts import Between, Contrast, FirstOnly, ListShare, Order, Sequencing, Within
from silab.analyses.effects.variable import Variable, variables_named
from silab.designs.flows.model import Repeated, Shuffle
from silab.designs.measures import Measure, cell_name
from silab.designs.model import Cell, Design
from silab.designs.variables import Variables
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


def estimands_of(design: Design, *, forecast: bool = False) -> list[Estimand]:
    """The declared outcomes come first, and single questions last.

    A forecast sets treatments against each other too. It has no lists, conjoints, moderators or orders.
    """
    variables = Variables(design.without_tasks())
    declared = design.declared
    lists = () if forecast else declared.lists
    scales = _between(variables, list(declared.scales), forecast=forecast)
    questions = _between(variables, list(variables.questions) if design.factors else [], forecast=forecast)
    within = [
        estimand for repeat in design.pages.repeats for estimand in _within(variables, *repeat, forecast=forecast)
    ]
    if forecast:
        return [*scales, *questions, *within]
    counted = {part for name in lists for part in variables.parts(name)}
    questions = [replace(each, contrasts=()) if each.variable.id in counted else each for each in questions]
    every = [*scales, *(_list_experiment(variables, name) for name in lists), *within, *_conjoint(design), *questions]
    return sorted(_as_declared(variables, every), key=lambda estimand: not estimand.outcome)


def _between(variables: Variables, names: Sequence[str], *, forecast: bool) -> list[Estimand]:
    found = []
    for variable in (variable for name in names for variable in variables_named(variables, name)):
        if variable.cells:
            contrasts = contrasts_between(variable.cells, every_pair=forecast) if is_crossed(variable.cells) else []
            found.append(Estimand(variable, contrasts, len(variables.design.cells)))
    return found


def contrasts_between(cells: Sequence[Cell], *, every_pair: bool) -> list[Contrast]:
    """Those of a measure whose cells each have subjects of their own."""
    return [*Between.crossed(cells, every_pair=every_pair)]


def _list_experiment(variables: Variables, name: str) -> Estimand:
    """The control list is the reference, wherever it was written."""
    (variable,), lists = variables_named(variables, name), variables.lists(name)
    cells = sorted(variable.cells, key=lambda cell: cell[lists.factor] != lists.control)
    shares = [ListShare.pair(cells, lists.factor, level, lists.control) for level in lists.treated]
    return Estimand(replace(variable, cells=cells), shares, len(variables.design.cells))


def _conjoint(design: Design) -> Iterator[Estimand]:
    spans = {ask.question.id: Measure(ask.question).span for ask in design.asks}
    for name, task in design.conjoint.outcomes.items() if design.conjoint else ():
        span = (0, 1) if task.chosen else spans.get(task.question)
        variable = Variable(id=name, is_share=bool(task.chosen), span=span, items=(), cells=())
        yield Estimand(variable, (), study_cells=1, of_profiles=True)


def _within(variables: Variables, step: Shuffle, repeated: Repeated, *, forecast: bool) -> Iterator[Estimand]:
    """Each scale and question that a `repeat` asks in several conditions."""
    own_questions = {id_ for ids in repeated.questions.values() for id_ in ids.values()}
    scales = {
        name: ids
        for name, ids in variables.declared.repeated.items()
        if variables.parts(next(iter(ids.values())))[0] in own_questions
    }
    for name, ids in {**scales, **repeated.questions}.items():
        by_arm = {arm: variables_named(variables, id_) for arm, id_ in ids.items() if id_ in variables}
        for copies in zip(*by_arm.values(), strict=False) if len(by_arm) > 1 else ():
            variable = _as_one(name, copies, [repeated.cells[arm] for arm in by_arm])
            if variable.cells:
                sequencing = Sequencing(step.id, list(by_arm) * (len(variable.cells) // len(by_arm)))
                within = list(Within.crossed(variable.cells, every_pair=forecast) if is_crossed(variable.cells) else ())
                of_order = () if forecast else _of_order(within, sequencing, repeated)
                yield Estimand(variable, [*within, *of_order], len(variables.design.cells))


def _as_one(name: str, copies: Sequence[Variable], conditions: Sequence[dict[str, str]]) -> Variable:
    """A variable of which each condition has a copy, among the subjects who are asked them all."""
    asked_all = set.intersection(*({cell_name(cell) for cell in copy.cells} for copy in copies))
    groups = [cell for cell in copies[0].cells if cell_name(cell) in asked_all]
    items = []
    for copy, condition in zip(copies, conditions, strict=True):
        items += [item._replace(levels=condition) for item in copy.items]
    cells = [{**group, **condition} for group in groups for condition in conditions]
    return replace(copies[0], id=name, items=items, cells=cells)


def _of_order(within: Sequence[Within], sequencing: Sequencing, repeated: Repeated) -> Iterator[Contrast]:
    for place in range(1, len(repeated.cells)):
        yield Order(ORDER, {POSITION: [str(place + 1), "1"]}, sequencing, place)
    for contrast in within:
        if len(contrast.levels) == 1 and contrast.levels.keys() <= repeated.factors.keys():
            yield FirstOnly(FIRST_ONLY, contrast.levels, contrast.coefficients, sequencing)


def has_outcomes(variables: Variables) -> bool:
    """Whether the design says enough of its analysis for some measures to count as its outcomes."""
    declared, plan = variables.declared, variables.declared.analysis
    return bool(declared.scales or declared.checks or plan.outcomes or plan.predictors or plan.weighted)


def covariates_of(variables: Variables) -> list[str]:
    """Those to adjust for. An answer that the treatment may have moved would take part of its effect away."""
    declared = variables.declared.analysis.covariates
    return [name for name in declared if name not in variables or not variables.follows_treatment(name)]


def _as_declared(variables: Variables, estimands: Sequence[Estimand]) -> Iterator[Estimand]:
    """Outcomes and scales get the weights and the covariates. Only outcomes get the moderators."""
    declared, plan = variables.declared, variables.declared.analysis
    outcomes = {outcome.id for outcome in variables.outcomes} if has_outcomes(variables) else set()
    scales = declared.scales.keys() - plan.predictors
    covariates = covariates_of(variables)
    for estimand in estimands:
        name = estimand.variable.id
        is_weighted = plan.weighted and (name in outcomes or name in declared.scales or name in declared.lists)
        yield replace(
            estimand,
            variable=replace(estimand.variable, weighted=is_weighted),
            outcome=name in outcomes,
            covariates=covariates if name in outcomes or name in scales else (),
            moderators=plan.moderators if name in outcomes else (),
        )
