"""The questions that a design asks in several conditions of one subject."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from silab.designs.flows.model import Shuffle
from silab.designs.model import Ask, Design, reaches
from silab.questions.question import Question
from silab.stats.cells import effects
from silab.stats.paired import Floats

Pairs = dict[str, tuple[str, str]]  # by factor, a level and the one that it is set against


@dataclass(frozen=True)
class RepeatedQuestion:
    question: Question  # under the id that was written
    step: Shuffle
    arms: Sequence[int]  # those that ask it
    asks: Sequence[Ask]  # by arm, as are the conditions
    conditions: Sequence[dict[str, str]]
    groups: Sequence[dict[str, str]]  # the cells between subjects that meet it in every condition
    all_groups: int

    @property
    def cells(self) -> list[dict[str, str]]:
        return [{**group, **condition} for group in self.groups for condition in self.conditions]

    @property
    def is_crossed(self) -> bool:
        """Whether it is asked in every combination of the levels that ask it."""
        sizes = (len({one[name] for one in self.conditions}) for name in self.conditions[0])
        return math.prod(sizes) == len(self.conditions)

    def contrasts(self) -> Iterator[tuple[Pairs, Floats]]:
        """Each effect, with its coefficients as groups x conditions."""
        for pairs, coefficients in effects(self.cells) if self.is_crossed else ():
            yield pairs, np.reshape(coefficients, (len(self.groups), -1))

    def variances(self, coefficients: Floats) -> list[float]:
        """Of a contrast in a study of one person with an sd of 1, if its answers correlate 0, and if they do 1."""
        return [self.all_groups * float((one**2).sum()) for one in (coefficients, coefficients.sum(axis=1))]


def repeated_questions(design: Design) -> Iterator[RepeatedQuestion]:
    asks = {ask.question.id: ask for ask in design.asks}
    for step, repeated in design.pages.repeats:
        for name, ids in repeated.questions.items():
            own = {arm: asks[id_] for arm, id_ in ids.items() if id_ in asks}
            groups = [one for one in design.cells if all(reaches(design.only[ids[arm]], one) for arm in own)]
            if len(own) > 1 and groups and not (first := own[min(own)].question).free_text:
                question, conditions = first.model_copy(update={"id": name}), [repeated.cells[arm] for arm in own]
                yield RepeatedQuestion(question, step, [*own], [*own.values()], conditions, groups, len(design.cells))
