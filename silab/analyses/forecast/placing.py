"""What a forecast estimates, and where in its replies each cell of that is stated."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Protocol

from silab.analyses.effects.estimands import Estimand, estimands_of, unordered_estimands
from silab.analyses.effects.variable import ScoredItem, variable_of, variables_named
from silab.designs.measures import cell_name, points_of
from silab.designs.model import Cell, Design, reaches
from silab.designs.plan.targets import sources_of, stated_key, targets_of, versions_of, with_gates
from silab.designs.variables import Variables
from silab.questions.question import Question


class Stating(NamedTuple):
    """A question or a score whose distributions the forecaster states."""

    key: str
    question: Question
    cells: Sequence[Cell]
    is_score: bool = False


class PlacedCell(NamedTuple):
    """A variable's cell is `times` the mean of these items, each stated under its key, in the cell of this name."""

    items: Sequence[tuple[str, ScoredItem]]
    cell: str
    times: int


class Placing(Protocol):
    estimands: Sequence[Estimand]
    statings: Sequence[Stating]

    def placed(self, estimand: Estimand, cell: Cell) -> PlacedCell: ...


class ByPlan:
    def __init__(self, design: Design) -> None:
        experiments = with_gates(design)
        compared = [estimand for estimand in estimands_of(design, forecast=True) if estimand.experiment]
        unmoved = [
            Estimand(variable_of(experiment, measure), (), 1, experiment=experiment, measure=measure)
            for experiment in experiments
            if not experiment.factors and not experiment.within
            for measure in experiment.measures
        ]
        self.estimands: Sequence[Estimand] = [*compared, *unmoved]
        statings = {}
        for experiment in experiments:
            for target in targets_of(experiment):
                key = stated_key(target.question.id, versions_of(experiment))
                cells = [cell for cell in experiment.cells if cell_name(cell) in target.parts]
                statings[key] = Stating(key, target.question, cells, target.is_score)
        self.statings: Sequence[Stating] = list(statings.values())
        self._sources = cache(lambda experiment, measure, condition: sources_of(experiment, measure, dict(condition)))

    def placed(self, estimand: Estimand, cell: Cell) -> PlacedCell:
        assert estimand.experiment
        experiment, cell = estimand.experiment.among_arms(cell)
        condition = tuple((factor.name, cell[factor.name]) for factor in experiment.within)
        sources = self._sources(experiment, estimand.measure, condition)
        items = [
            (
                stated_key(target.question.id, versions_of(experiment)),
                ScoredItem(target.question, dict.fromkeys(chosen, 1.0) or None, reverse),
            )
            for target, chosen, reverse, _ in sources
        ]
        name = cell_name({factor.name: cell[factor.name] for factor in experiment.factors})
        return PlacedCell(items, name, sources[0].times if sources else 1)


class ByCells:
    """In format 1, every question was stated in every cell of the design."""

    def __init__(self, design: Design) -> None:
        self._design = design
        questions = [ask.question for ask in design.asks if points_of(ask)]
        self.statings: Sequence[Stating] = [
            Stating(question.id, question, [cell for cell in design.cells if reaches(design.only[question.id], cell)])
            for question in questions
        ]
        # It had a scale in each condition within subjects, and no contrast of those.
        estimands = [
            estimand
            for estimand in unordered_estimands(design, forecast=True)
            if not (estimand.variable.composite and estimand.variable.own_factors)
        ]
        known = {estimand.variable.id for estimand in estimands}
        names = (question.id for question in questions if question.id not in known)
        others = (variable for name in names for variable in variables_named(Variables(design), name))
        self.estimands: Sequence[Estimand] = [*estimands, *(Estimand(variable, (), 1) for variable in others)]

    def placed(self, estimand: Estimand, cell: Cell) -> PlacedCell:
        design, variable = self._design, estimand.variable
        # A factor of which a question has one level only is not among its variable's.
        whole = next(own for own in design.cells if self._holds(own, cell, variable.items))
        items = [
            (item.question.id, item)
            for item in variable.items
            if item.levels.items() <= cell.items() and reaches(design.only[item.question.id], whole)
        ]
        return PlacedCell(items, cell_name(whole), variable.times)

    def _holds(self, whole: Cell, cell: Cell, items: Sequence[ScoredItem]) -> bool:
        agrees = all(cell.get(factor, level) == level for factor, level in whole.items())
        return agrees and any(reaches(self._design.only[item.question.id], whole) for item in items)
