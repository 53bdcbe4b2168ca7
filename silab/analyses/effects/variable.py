"""A number that each subject has in each condition, and how it is made from answers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from silab.designs.measures import Distribution, measure_name
from silab.designs.model import Cell
from silab.designs.variables import Span, Variables, counts_of
from silab.questions.question import Question


class Item(NamedTuple):
    """A question that counts toward a variable."""

    question: Question
    worth: Mapping[str, float] | None = None  # by label, what an option counts as; by default its own value
    reverse: bool = False
    levels: Mapping[str, str] = {}  # those that answering it stands for, where a factor is made of questions
    stimulus: str = ""  # answers about different stimuli are kept apart

    @classmethod
    def share(cls, question: Question, *labels: str) -> "Item":
        """Counts 1 if any of these options is chosen, and 0 if not."""
        return cls(question, dict.fromkeys(labels, 1.0))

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
    items: Sequence[Item]
    cells: Sequence[Cell]  # over its own factors: those that subjects are dealt, and those of its items' `levels`
    least: int = 1
    times: int = 1
    composite: bool = False  # a scale or a count, whose ends are not as likely as a single answer's
    weighted: bool = False  # by the weights of personas or of people

    @property
    def name(self) -> str:
        return measure_name(self.id, self.share_of)

    @property
    def is_amount(self) -> bool:
        """Whether it is a single number that was typed, and so may have a long tail."""
        return not self.composite and bool(self.items and self.items[0].question.number)

    @property
    def own_factors(self) -> list[str]:
        """Those that are made of its questions."""
        return list(dict.fromkeys(factor for item in self.items for factor in item.levels))

    @property
    def step(self) -> float:
        """The least by which two values can differ. Numbers and scales have none."""
        if self.share_of is not None:
            return 1
        values = [] if self.composite else sorted(set(self.items[0].question.choices.values()))
        return min((above - below for below, above in pairwise(values)), default=0)


def variables_named(variables: Variables, name: str) -> list[Variable]:
    """A scale, a list experiment's count, a question's mean, or the share of each of its options."""
    declared, found = variables.declared, []
    for outcome in variables.measures(name):
        least, times = 1, 1
        if scale := declared.scales.get(name):
            items = [Item(variables.questions[item], reverse=item in scale.reverse) for item in scale.items]
            least, times = scale.least or len(items), scale.times
        elif name in declared.lists:
            questions = [variables.questions[part] for part in variables.parts(name)]
            items = [Item(question, counts_of(question) or None) for question in questions]
        elif outcome.share_of is None:
            items = [Item(variables.questions[name])]
        else:
            items = [Item.share(variables.questions[name], outcome.share_of)]
        variable = Variable(
            id=name,
            share_of=outcome.share_of,
            is_share=outcome.share_of is not None,
            span=outcome.span,
            items=items,
            cells=[variables.design.cells[place] for place in outcome.cells],
            least=least,
            times=times,
            composite=name not in variables.questions,
        )
        found.append(variable)
    return found
