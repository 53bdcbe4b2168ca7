"""A bank: past studies, each with its design and what people answered. Its JSON is a stored format."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from pydantic import NonNegativeFloat, PositiveInt

from silab.base.files import Record
from silab.designs.declared import Declared
from silab.designs.flows.model import Flow
from silab.designs.measures import Distribution, QuestionMeasure, cell_name, measures_of
from silab.designs.model import Design
from silab.designs.plan import plan_of
from silab.designs.plan.targets import keyed_targets
from silab.designs.questionnaires import Questionnaire, design_for
from silab.evidence.likeness import families
from silab.questions.question import Question

BANK_FILE = "bank.json"  # in a run's copy of its content

Counts = dict[str, dict[str, dict[str, float]]]  # by question, cell, and value or off-scale label
Stated = dict[str, Counts]  # a forecast of a bank: by study, the same as shares


class StatedDoubt(NamedTuple):
    """The root mean square by which a forecaster expects to miss a question: in points, or in an amount's own units."""

    differences: float
    levels: float


Doubts = dict[str, dict[str, StatedDoubt]]  # by study and question


class BankForecasts(NamedTuple):
    """Of a bank's studies."""

    stated: Stated
    doubts: Doubts


class Observed(NamedTuple):
    """People's figure in one cell, in points of 100."""

    mean: float
    variance: float
    n: float


class ObservedOutcome(NamedTuple):
    measure: QuestionMeasure
    cells: dict[str, Observed]


class Change(Record):
    """How much higher the same people answered in one condition than in another, in points of 100."""

    compared_as: str  # the measure within subjects
    outcomes: tuple[str, str]  # the names of its two conditions' measures
    cell: str
    mean: float
    variance: NonNegativeFloat
    n: PositiveInt


class BankStudy(Record):
    id: str
    title: str = ""
    authors: str = ""
    link: str = ""
    population: str
    date: str | None = None
    setting: str = ""
    family: str = ""  # studies that its owner gave the same count as one design
    questionnaire: Questionnaire | Flow
    counts: dict[str, dict[str, dict[str, NonNegativeFloat]]]  # by question, cell, and value or off-scale label
    not_runnable: str | None = None  # why its texts cannot be shown whole
    # With this, it is scored by its plan, and `counts` are by what a forecaster is asked and by the plan's cells.
    declared: Declared | None = None
    has_first_rules: bool = True  # of a plan, which decide the keys of `counts`
    changes: tuple[Change, ...] = ()

    @cached_property
    def design(self) -> Design:
        design = replace(design_for(self.questionnaire), id=self.id, setting=self.setting)
        if self.declared is None:
            return design
        return replace(design, declared=self.declared, infers_plan=True, has_first_rules=self.has_first_rules)

    @cached_property
    def questions(self) -> dict[str, Question]:
        """Those that are forecast, each with its key in `counts` for an id."""
        if self.declared is None:
            return {ask.question.id: ask.question for ask in self.design.asks}
        targets = keyed_targets(self.design).items()
        return {key: target.question.model_copy(update={"id": key}) for key, (_, _, target) in targets}

    @cached_property
    def pretests(self) -> set[str]:
        """The keys of what is asked before its experiment's factors, so that its cells differ by chance alone."""
        found = set()
        for key, (experiment, _, target) in keyed_targets(self.design).items() if self.declared is not None else ():
            asked = {part.question.id for parts in target.parts.values() for part in parts}
            if experiment.within and all(asked <= plan_of(self.design).asked_before(own) for own in experiment.factors):
                found.add(key)
        return found

    @cached_property
    def cells(self) -> list[str]:
        """By name."""
        if self.declared is None:
            return list(map(cell_name, self.design.cells))
        return list(dict.fromkeys(name for cells in self.counts.values() for name in cells))

    @cached_property
    def measures(self) -> dict[str, list[ObservedOutcome]]:
        """By question: those that have a range, with each cell that two people or more answered."""
        questions = (question for key, question in self.questions.items() if key in self.counts)
        return {question.id: list(filter(None, map(self._outcome, measures_of(question)))) for question in questions}

    @property
    def outcomes(self) -> list[ObservedOutcome]:
        return [outcome for outcomes in self.measures.values() for outcome in outcomes]

    def _outcome(self, measure: QuestionMeasure) -> ObservedOutcome | None:
        cells = ((name, _observed(measure, counts)) for name, counts in self.counts[measure.question.id].items())
        found = {name: people for name, people in cells if people}
        return ObservedOutcome(measure, found) if found else None


def in_points(measure: QuestionMeasure, value: float) -> float:
    assert measure.span
    low, high = measure.span
    return 100 * (value - low) / (high - low)


def _observed(measure: QuestionMeasure, counts: Distribution) -> Observed | None:
    n = sum(count for key, count in counts.items() if key not in measure.question.off_scale)
    if n < 2 or not measure.span or not (moments := measure.moments(counts)):
        return None
    (mean, variance), (low, high) = moments, measure.span
    return Observed(in_points(measure, mean), variance * n / (n - 1) * (100 / (high - low)) ** 2, n)


class StudyBank(Record):
    format: Literal[1] = 1
    name: str
    credit: str = ""
    studies: tuple[BankStudy, ...]

    @cached_property
    def families(self) -> list[int]:
        """Beside `studies`. Those of one family err alike, so they are left out together and count once."""
        return families([study.design for study in self.studies], [study.family for study in self.studies])

    @property
    def questions(self) -> dict[tuple[str, str], Question]:
        """By study and id."""
        return {(study.id, key): question for study in self.studies for key, question in study.questions.items()}

    def only(self, keep: Callable[[BankStudy], object]) -> "StudyBank":
        return StudyBank(name=self.name, credit=self.credit, studies=tuple(filter(keep, self.studies)))
