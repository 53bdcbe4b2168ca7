"""The figures that a question gives, and the points at which its distribution is stated."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from silab.designs.model import Ask, Cell
from silab.questions.forms import Given, Number, Points, answer_key
from silab.questions.question import MOST_WHOLE_GRID_POINTS, Question

EVERYONE = "everyone"

Distribution = Mapping[str, float]  # shares or counts, by value or, off the scale, by label


@dataclass(frozen=True)
class QuestionMeasure:
    """A question's mean, or the share who choose one of its options."""

    question: Question
    share_of: str | None = None

    @property
    def name(self) -> str:
        return measure_name(self.question.id, self.share_of)

    @property
    def span(self) -> tuple[float, float] | None:
        return (0, 1) if self.share_of else self.question.span

    def value(self, coded: float) -> float:
        """What one person's coded answer adds to it."""
        return float(coded == self.question.choices[self.share_of]) if self.share_of else coded

    def moments(self, distribution: Distribution) -> tuple[float, float] | None:
        """The mean and the variance among answers on the scale, if there are any."""
        if self.share_of and self.question.several:
            share = distribution[self.share_of]
            return share, share * (1 - share)
        weighed = [(self.value(float(key)), p) for key, p in distribution.items() if key not in self.question.off_scale]
        if not (total := sum(p for _, p in weighed)):
            return None
        mean = sum(value * p for value, p in weighed) / total
        return mean, sum(p * (value - mean) ** 2 for value, p in weighed) / total


def measure_name(question_id: str, share_of: str | None) -> str:
    return f"{question_id} = {share_of}" if share_of else question_id


def measures_of(question: Question) -> list[QuestionMeasure]:
    """The mean, or each option's share. Of two options, one says it all."""
    if question.has_mean:
        return [QuestionMeasure(question)]
    labels = list(question.choices)
    return [
        QuestionMeasure(question, label) for label in (labels[:1] if question.options and len(labels) == 2 else labels)
    ]


def cell_name(cell: Cell) -> str:
    """No two cells of a design have the same, whatever slashes their levels hold."""
    levels = [re.sub(r"[/\\]", r"\\\g<0>", level) for level in cell.values()] if len(cell) > 1 else cell.values()
    return "/".join(levels) or EVERYONE


def in_percentiles(question: Question) -> bool:
    """Whether it is a number with too many values to list. Bins would miss answers that crowd into one of them."""
    number = question.number
    if number is None or number.grid:
        return False
    if number.min is None or number.max is None or not number.whole:
        return True
    return number.max - number.min >= MOST_WHOLE_GRID_POINTS


def points_of(ask: Ask) -> Points | None:
    """None where no distribution can be stated, as for free text."""
    question, form = ask.question, ask.form()
    if question.several and question.correct is None:
        labels = (*question.several, *question.off_scale)
        return Points(sort="each", labels=labels, keys=labels)
    support: Mapping[str, Given] = form.support()
    if isinstance(form, Number):
        support = {label: point for label, point in support.items() if not form.excludes(point)}
        if in_percentiles(question) or not support:
            return Points(sort="tenths", number=form)
    keys = tuple(answer_key(form, given) for given in support.values())
    return Points(labels=tuple(support), keys=keys, number=form if isinstance(form, Number) else None) if keys else None


def distance(question: Question, stated: Distribution, counts: Distribution) -> float:
    """Total variation: the share of answers that would have to move. Off-scale ones count where `counts` has them."""
    keys = {*counts, *(key for key in stated if key not in question.off_scale)}
    ours, theirs = (math.fsum(distribution.get(key, 0) for key in keys) or 1 for distribution in (stated, counts))
    return math.fsum(abs(stated.get(key, 0) / ours - counts.get(key, 0) / theirs) for key in keys) / 2
