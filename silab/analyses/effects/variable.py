"""A number that each subject has in each condition, and how it is made from answers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from silab.designs.measures import Distribution, measure_name
from silab.designs.model import Cell
from silab.designs.plan import Experiment, Measure, Part
from silab.designs.plan.model import cells_of
from silab.designs.variables import Span, Variables, counts_of
from silab.questions.question import Question


class ScoredItem(NamedTuple):
    """A question that counts toward a variable."""

    question: Question
    worth: Mapping[str, float] | None = None  # by label, what an option counts as; by default its own value
    reverse: bool = False
    levels: Mapping[str, str] = {}  # those that answering it stands for, where a factor is made of questions
    stimulus: str = ""  # what it is about, where that is one of a sample
    name: str = ""  # in a scale. The copies of a question in different arms have one.

    def worth_of(self, chosen: tuple[str, ...]) -> float:
        """NaN for a blank, and for an answer off the scale."""
        is_blank = not chosen and not self.question.several
        if is_blank or not set(chosen).isdisjoint(self.question.off_scale):
            return math.nan
        return max(((self.worth or {}).get(label, 0.0) for label in chosen), default=0.0)

    @property
    def turning_sum(self) -> float | None:
        """What a reversed answer is taken from."""
        span = self.question.span
        return sum(span) if self.reverse and span else None

    def moments(self, distribution: Distribution) -> tuple[float, float] | None:
        """Its mean and variance in a forecast distribution, among the answers on the scale."""
        question = self.question
        if self.worth and question.several:
            if len(self.worth) > 1:  # how often options are chosen together is not stated
                return None
            share = distribution[next(iter(self.worth))]
            return share, share * (1 - share)
        shares = [(self._value(float(key)), p) for key, p in distribution.items() if key not in question.off_scale]
        if not (total := sum(p for _, p in shares)):
            return None
        mean = sum(value * p for value, p in shares) / total
        variance = sum(p * (value - mean) ** 2 for value, p in shares) / total
        return mean if self.turning_sum is None else self.turning_sum - mean, variance

    def _value(self, coded: float) -> float:
        if self.worth is None:
            return coded
        return self.worth_of(tuple(label for label, value in self.question.choices.items() if value == coded))


@dataclass(frozen=True, kw_only=True)
class Variable:
    """A subject's value in a condition is `times` the mean of the items that it answered, if `least` or more."""

    id: str
    share_of: str | None = None
    is_share: bool = False
    span: Span | None = None
    items: Sequence[ScoredItem]
    cells: Sequence[Cell]  # over its own factors: those that subjects are dealt, and those of its items' `levels`
    own_factors: Sequence[str] = ()  # those within subjects, of which one subject has several levels
    least: int = 1
    times: int = 1
    composite: bool = False  # a scale or a count, whose ends are not as likely as a single answer's
    of_plan: bool = False  # its cells are of the plan's factors, and not of those that the design deals
    weighted: bool = False  # by the weights of personas or of people

    @property
    def name(self) -> str:
        return measure_name(self.id, self.share_of)

    @property
    def is_amount(self) -> bool:
        """Whether it is a single number that was typed, and so may have a long tail."""
        return not self.composite and bool(self.items and self.items[0].question.number)

    @property
    def step(self) -> float:
        """The least by which two values can differ. Numbers and scales have none."""
        if self.is_share and not self.composite:
            return 1
        values = [] if self.composite else sorted(set(self.items[0].question.choices.values()))
        return min((above - below for below, above in pairwise(values)), default=0)


def variable_of(experiment: Experiment, measure: Measure) -> Variable:
    """In those of the experiment's cells and conditions in which some part of it is asked."""
    cells = []
    for cell in experiment.cells:
        asked = [part.levels for part in experiment.parts_in(measure, cell)] if experiment.within else [{}]
        conditions = ({**cell, **condition} for condition in cells_of(experiment.within))
        cells += [levels for levels in conditions if any(own.items() <= levels.items() for own in asked)]
    return replace(_variable(measure, cells), own_factors=[own.name for own in experiment.within], of_plan=True)


def variables_named(variables: Variables, name: str) -> list[Variable]:
    """In the cells that the design deals: a scale, a list's count, a question's mean, or each option's share."""
    cells, measures = variables.design.cells, variables.plan.named.get(name, ())
    if name not in variables.declared.lists:
        return [_variable(own, [cells[place] for place in variables.cells_with(own)]) for own in measures]
    (measure,), lists = measures, variables.lists(name)
    places = sorted(place for own in lists.cells.values() for place in own)
    items = [ScoredItem(part.question, counts_of(part.question) or None) for part in measure.parts]
    counted = _variable(measure, [cells[place] for place in places])
    return [replace(counted, items=items, span=(0, lists.items + 1), composite=True)]


def _variable(measure: Measure, cells: Sequence[Cell]) -> Variable:
    return Variable(
        id=measure.id,
        share_of=measure.share_of,
        is_share=measure.is_share,
        span=measure.span,
        items=list(map(_item, measure.parts)),
        cells=cells,
        least=measure.least,
        times=measure.times,
        composite=measure.is_scale or measure.is_mean,
    )


def _item(part: Part) -> ScoredItem:
    return ScoredItem(part.question, part.worth, part.reverse, part.levels, part.stimulus, part.item)
