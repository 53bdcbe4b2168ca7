"""A variable's values in one sample: a row for each subject and condition, or for each stimulus too."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from silab.analyses.effects.effect import Bounded, SampleMean
from silab.analyses.effects.variable import ScoredItem, Variable
from silab.evidence.observations import UNKNOWN, Answered, Expectation, Observations, Worth
from silab.stats.cells import Ints, Mask, Measured, Range, Terms, interval_despite_loss, mean_interval
from silab.stats.paired import DIGITS, Floats
from silab.stats.tails import has_room_for_tail

Made = TypeVar("Made")


class _Rows(NamedTuple):
    subjects: Ints
    cells: Ints  # places among the variable's
    stimuli: Ints
    values: Floats
    chances: Floats  # that the value counts
    variances: Floats  # within a subject's own probabilities
    asked: Mask
    lost: Mask  # it has no value, because of an unusable answer


class Measurements:
    """What an estimator is given. `subjects`, `cells`, `stimuli` and `scores` have an entry for each row."""

    def __init__(self, observations: Observations, variable: Variable, *, by_stimulus: bool = False) -> None:
        self.observations, self.variable = observations, variable
        self._made: dict[Hashable, Any] = {}
        self._pooled = False
        stimuli = dict.fromkeys(item.stimulus for item in variable.items)
        numbers = {stimulus: number for number, stimulus in enumerate(stimuli)} if by_stimulus else {}
        conditions: dict[tuple[object, int], list[ScoredItem]] = {}
        for item in variable.items:
            conditions.setdefault((tuple(item.levels.items()), numbers.get(item.stimulus, 0)), []).append(item)
        is_only = len(conditions) == 1
        parts = [self._condition(items, stimulus, is_only=is_only) for (_, stimulus), items in conditions.items()]
        self._rows = _Rows(*map(np.concatenate, zip(_NO_ROWS, *parts, strict=True)))
        self.subjects, self.cells, self.stimuli = self._rows.subjects, self._rows.cells, self._rows.stimuli
        self.chances = self._rows.chances

    def _condition(self, items: Sequence[ScoredItem], stimulus: int, *, is_only: bool) -> _Rows:
        """The rows of items that stand for the same levels and stimulus."""
        observations, levels = self.observations, items[0].levels
        places = [place for place, cell in enumerate(self.variable.cells) if levels.items() <= cell.items()]
        if not places:
            return _NO_ROWS
        dealt = [
            {factor: level for factor, level in self.variable.cells[place].items() if factor not in levels}
            for place in places
        ]
        among = observations.cell_among(dealt, of_plan=self.variable.of_plan)
        answers = [observations.answers_to(item.question) for item in items]
        self._pooled |= any(answered.pooled for answered in answers)
        if len(items) == 1 or not self.variable.composite:
            values, chances, variances = _of_one_copy(items, answers)
        else:
            scores = _combined(item_values(observations, items, expected=True), self.variable)
            values, chances, variances = np.nan_to_num(scores), np.isfinite(scores) * 1.0, np.zeros(len(scores))
        asked = np.any([answered.asked for answered in answers], axis=0)
        lost = np.any([answered.lost for answered in answers], axis=0) & (chances == 0)
        subjects = np.flatnonzero((among != UNKNOWN) & (asked | is_only))
        cells = np.array(places)[among[subjects]]
        stimuli = np.full(len(subjects), stimulus)
        return _Rows(
            subjects,
            cells,
            stimuli,
            values[subjects],
            chances[subjects],
            variances[subjects],
            asked[subjects],
            lost[subjects],
        )

    @property
    def is_empty(self) -> bool:
        """Whether nobody was asked it."""
        return not self._rows.asked.any()

    @cached_property
    def weights(self) -> Floats:
        """Of each row's subject."""
        return self.observations.weights[self.subjects] if self.variable.weighted else np.ones(len(self.subjects))

    @cached_property
    def scores(self) -> Measured:
        rows, variable = self._rows, self.variable
        clusters = self.observations.clusters[self.subjects]
        scores = Measured(rows.values, self.weights * rows.chances, clusters, lost=self.weights * rows.lost)
        if variable.composite:
            return scores
        one_prompt = self._pooled and not self.observations.has_personas
        return with_shape(scores, variable.span, is_amount=variable.is_amount, one_prompt=one_prompt)

    @cached_property
    def _rows_of_cells(self) -> list[Ints]:
        ends = np.cumsum(np.bincount(self.cells, minlength=len(self.variable.cells)))
        return np.split(np.argsort(self.cells, kind="stable"), ends[:-1])

    def cell(self, place: int) -> Measured:
        return self.scores.where(self._rows_of_cells[place])

    def terms(self, coefficients: Floats, among: Mask | None = None) -> Terms:
        """Each cell that has a coefficient, with only the rows that are `among`."""
        terms = []
        for place in np.flatnonzero(coefficients):
            rows = self._rows_of_cells[place]
            terms.append((float(coefficients[place]), self.scores.where(rows if among is None else rows[among[rows]])))
        return terms

    def sizes(self, rows: Mask) -> tuple[int, int]:
        """The subjects and the personas that have a value in these rows."""
        counted = rows & (self.scores.weights > 0)
        subjects, clusters = self.subjects[counted], self.scores.clusters[counted]
        return int(np.count_nonzero(np.bincount(subjects))), int(np.count_nonzero(np.bincount(clusters)))

    def mean(self, place: int) -> SampleMean:
        rows, cell = self._rows_of_cells[place], self.cell(place)
        n = int(np.count_nonzero(cell.weights))
        sd = sd_of(cell, self._rows.variances[rows], pooled=self._pooled) if n > 1 else None
        return {**bounded_mean(cell, self.variable.span), "n": n, "unscored": len(rows) - n, "sd": sd}

    def once(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """For a fit that several contrasts share."""
        if key not in self._made:
            self._made[key] = make()
        made: Made = self._made[key]
        return made


_NO_ROWS = _Rows._make(np.zeros(0, dtype) for dtype in (int, int, int, float, float, float, bool, bool))


def _worth(item: ScoredItem) -> Worth | None:
    return None if item.worth is None else item.worth_of


def _turned(item: ScoredItem, values: Floats) -> Floats:
    return values if item.turning_sum is None else item.turning_sum - values


def _of_one_copy(items: Sequence[ScoredItem], answers: Sequence[Answered]) -> Expectation:
    """Each subject is asked one of them at most."""
    found = None
    for item, answered in zip(items, answers, strict=True):
        expected = answered.expected(_worth(item))
        expected = expected._replace(mean=_turned(item, expected.mean))
        found = Expectation(*np.where(answered.asked, expected, found)) if found else expected
    assert found
    return found


def item_values(observations: Observations, items: Sequence[ScoredItem], *, expected: bool = False) -> Floats:
    """A column for each item, with NaN where a subject's answer does not count.

    With `expected`, a subject that gave probabilities has their mean in place of the answer drawn from them.
    """
    columns = []
    for item in items:
        answered = observations.answers_to(item.question)
        values = answered.drawn(_worth(item))
        if expected and answered.pooled:
            values = np.where(np.isfinite(values), answered.expected(_worth(item)).mean, math.nan)
        columns.append(_turned(item, values))
    return np.column_stack(columns)


def _combined(items: Floats, variable: Variable) -> Floats:
    answered = np.isfinite(items).sum(axis=1)
    means = np.nansum(items, axis=1) / np.maximum(answered, 1)
    return np.where(answered >= variable.least, variable.times * means, math.nan)


def drawn_values(observations: Observations, variable: Variable) -> Floats:
    """Each subject's value by the answers that it gave, or NaN. For a variable with no factors of its own."""
    return _combined(item_values(observations, variable.items), variable)


def with_shape(scores: Measured, span: Range | None, *, is_amount: bool, one_prompt: bool = False) -> Measured:
    """With what its interval must allow for: an answer at an end that nobody gave, and an amount's long tail.

    `one_prompt` says that subjects are repeats of one prompt, so that no other would answer otherwise.
    """
    if not is_amount:
        return replace(scores, ends=None if one_prompt else span)
    given = scores.values[scores.weights > 0]
    # A number's range may be far wider than any answer. But where most are the same, the rest can be anywhere.
    most_are_alike = 2 * np.unique(given, return_counts=True)[1].max(initial=0) > len(given)
    ends = span if most_are_alike and not one_prompt else None
    return replace(scores, ends=ends, long_tail=has_room_for_tail(given, span))


def sd_of(scores: Measured, own_variances: Floats, *, pooled: bool) -> float:
    """Of single answers, so it counts the spread within each subject's probabilities too."""
    n = np.count_nonzero(scores.weights)
    variance = np.average((scores.values - scores.mean()) ** 2 + own_variances, weights=scores.weights)
    return math.sqrt(variance if pooled or n < 2 else variance * n / (n - 1))


def bounded_mean(scores: Measured, span: Range | None) -> Bounded:
    estimate = round(scores.mean(), DIGITS) + 0.0 if scores.weights.any() else None
    return bounded(estimate, mean_interval(scores), [(1, scores)], span)


def bounded(estimate: float | None, interval: list[float] | None, terms: Terms, span: Range | None) -> Bounded:
    """With its unusable answers, and the interval whatever they would have been."""
    unusable = sum(int(np.count_nonzero(cell.lost)) for _, cell in terms if cell.lost is not None)
    bounds = interval_despite_loss(terms, span) if unusable and span else None
    coefficients = [coefficient for coefficient, _ in terms]
    return {
        "estimate": estimate,
        "interval": possible_part(interval, coefficients, span),
        "unusable": unusable,
        "bounds": possible_part(bounds, coefficients, span),
    }


def possible_part(
    interval: list[float] | None, coefficients: Sequence[float] | Floats, span: Range | None
) -> list[float] | None:
    """The part of a contrast's interval that answers within their range could give."""
    if not (interval and span):
        return interval
    lowest, highest = np.sort(np.outer(coefficients, span), axis=1).sum(axis=0)
    return [float(end) for end in np.clip(interval, lowest, highest)]
