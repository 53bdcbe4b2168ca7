"""The answers to one question, as the values and shares that its toplines and doubts are made of."""

from functools import cached_property

import numpy as np

from silab.analyses.effects.measurements import with_shape
from silab.analyses.effects.variable import ScoredItem
from silab.evidence.observations import Expectation, Observations
from silab.questions.question import Question
from silab.stats.cells import Measured
from silab.stats.paired import Floats


class QuestionTally:
    """Each array has an entry for every subject. With probabilities, a subject counts as its whole distribution."""

    def __init__(self, sample: Observations, question: Question) -> None:
        self.sample, self.question = sample, question
        self.answered = sample.answers_to(question)
        self.labels = [*question.choices, *question.off_scale]
        self._one_prompt = self.answered.pooled and not sample.has_personas

    @cached_property
    def expected(self) -> Expectation:
        return self.answered.expected()

    def values(self, *, weighted: bool) -> Measured:
        """Of the answers on the scale."""
        scores = self._measured(self.expected, weighted=weighted)
        is_amount = bool(self.question.number)
        return with_shape(scores, self.question.span, is_amount=is_amount, one_prompt=self._one_prompt)

    def share_of_all(self, label: str) -> Measured:
        """Whether it was chosen, among all usable answers. Weighted."""
        scores = self._measured(self.answered.expected(lambda chosen: label in chosen), weighted=True)
        return with_shape(scores, (0, 1), is_amount=False, one_prompt=self._one_prompt)

    def share_on_scale(self, label: str) -> Measured:
        """Whether it was chosen, among the answers that are not off the scale. Unweighted."""
        expected = self.answered.expected(ScoredItem(self.question, {label: 1}).worth_of)
        return with_shape(
            self._measured(expected, weighted=False), (0, 1), is_amount=False, one_prompt=self._one_prompt
        )

    @property
    def off_scale(self) -> Floats:
        off_scale = set(self.question.off_scale)
        return self.answered.expected(lambda chosen: not off_scale.isdisjoint(chosen)).mean

    def _measured(self, expected: Expectation, *, weighted: bool) -> Measured:
        weights = self.sample.weights if weighted else np.ones(len(self.sample))
        return Measured(
            expected.mean, weights * expected.chance, self.sample.clusters, lost=weights * self.answered.lost
        )
