"""A run's subjects, and the user's own people, as arrays with one entry each."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from silab.analyses.base import Case
from silab.analyses.effects.gathered import with_tail
from silab.base.errors import InputError
from silab.designs.variables import Outcome, Variables, counts_of
from silab.display.wide import field_column
from silab.evidence.columns import apart_from, spelling
from silab.evidence.people import read_fields, read_people, read_several
from silab.journal.answers import Response, factor_column
from silab.populations.packs import Pack
from silab.populations.selection import field_values, has_field
from silab.questions.forms import number_text
from silab.stats.cells import Ints, Measured, Range
from silab.stats.paired import Floats

WEIGHT = "weight"  # the column in a file of people

Mask = NDArray[np.bool_]
Who = Literal["simulated", "passed", "human", "human_passed"]


@dataclass(slots=True)
class Subject:
    id: str
    cell: int
    cluster: int
    persona: str | None
    answers: dict[str, tuple[object, float | None]] = field(default_factory=dict)  # the usable ones, with their values


@dataclass(frozen=True)
class Sample:
    """With probabilities, a subject counts as the one answer that was drawn from them, as a person would."""

    variables: Variables
    subjects: Sequence[Subject]
    cells: Ints
    clusters: Ints
    weights: Floats  # all 1, unless the analysis is weighted
    fields: Mapping[str, Sequence[float | str | None]]  # those that are moderators or covariates
    people: bool = False

    def __len__(self) -> int:
        return len(self.subjects)

    def where(self, chosen: Mask) -> "Sample":
        places = np.flatnonzero(chosen).tolist()
        return replace(
            self,
            subjects=[self.subjects[at] for at in places],
            cells=self.cells[chosen],
            clusters=self.clusters[chosen],
            weights=self.weights[chosen],
            fields={name: [values[at] for at in places] for name, values in self.fields.items()},
        )

    def _each(self, name: str, read: Callable[[object, float | None], float | None]) -> Floats:
        """NaN where there is no answer, or `read` gives None."""
        given = (one.answers.get(name) for one in self.subjects)
        return np.array([one and read(*one) for one in given], dtype=np.float64)

    def has(self, name: str) -> bool:
        return any(name in one.answers for one in self.subjects)

    def items(self, name: str) -> Floats:
        """A column for each of a scale's items, with the reversed ones turned round."""
        scale, columns = self.variables.declared.scales[name], []
        for item in scale.items:
            values, span = self.values(item), self.variables.questions[item].span
            columns.append(sum(span) - values if span and item in scale.reverse else values)
        return np.column_stack(columns)

    def values(self, name: str, share_of: str | None = None) -> Floats:
        """NaN for a subject with no answer on the scale."""
        declared = self.variables.declared
        if scale := declared.scales.get(name):
            answered = np.isfinite(items := self.items(name)).sum(axis=1)
            enough = answered >= (scale.least or len(scale.items))
            return np.where(enough, scale.times * np.nansum(items, axis=1) / np.maximum(answered, 1), np.nan)
        if name in declared.lists:
            counts: Floats = np.fmax.reduce([self._counts(question) for question in declared.lists[name].questions])
            return counts
        if share_of is None:
            return self._each(name, lambda _, value: value)
        off = set(self.variables.questions[name].off_scale)
        return self._each(name, lambda given, _: None if _labels(given) & off else share_of in _labels(given))

    def _counts(self, name: str) -> Floats:
        counts = counts_of(self.variables.questions[name])
        return self._each(name, lambda given, value: counts.get(str(given)) if counts else value)

    def labels(self, name: str) -> list[str | None]:
        """The option that each chose, unless it is off the scale."""
        choices = self.variables.questions[name].choices
        given = (one.answers.get(name, (None,))[0] for one in self.subjects)
        return [one if isinstance(one, str) and one in choices else None for one in given]

    def measured(self, outcome: Outcome) -> Measured:
        question, values = self.variables.questions.get(outcome.id), self.values(outcome.id, outcome.share_of)
        measured = self.of(values, outcome.span if question and question.choices else None)
        return with_tail(measured, question) if question else measured

    def of(self, values: Floats, ends: Range | None = None) -> Measured:
        return Measured(np.nan_to_num(values), self.weights * np.isfinite(values), self.clusters, ends)

    def checked(self, name: str) -> Mask:
        """Those whose cell is asked this check, and has a right answer to it."""
        check, cells = self.variables.declared.checks[name], self.variables.design.cells
        return np.isin(self.cells, [place for place in self.variables.cells(name) if check.right_in(cells[place])])

    def passes(self, name: str) -> Floats:
        """1 or 0, and NaN with no usable answer. Of several options, all the right ones are needed, and no others."""
        check, question = self.variables.declared.checks[name], self.variables.questions[name]
        found = np.full(len(self), np.nan)
        for at in np.flatnonzero(self.checked(name)).tolist():
            if answer := self.subjects[at].answers.get(name):
                (given, value), right = answer, set(check.right_in(self.variables.design.cells[self.cells[at]]))
                if question.number:
                    found[at] = value is not None and number_text(value) in {number_text(float(one)) for one in right}
                else:
                    found[at] = _labels(given) == right if question.several else given in right
        return found

    def passed(self) -> Mask:
        """Every check of their cell, but for one that a file of people lacks. No answer is no pass."""
        names = [name for name in self.variables.declared.checks if not self.people or self.has(name)]
        each = ((self.passes(name) == 1) | ~self.checked(name) for name in names)
        passed: Mask = np.all([np.ones(len(self), dtype=bool), *each], axis=0)
        return passed


def _labels(given: object) -> set[object]:
    return set(given) if isinstance(given, list) else {given}


def _wanted(variables: Variables) -> set[str]:
    declared = variables.declared
    names = [*declared.scales, *declared.lists, *declared.checks, *declared.analysis.predictors]
    return {part for name in (*names, *(one.id for one in variables.outcomes)) for part in variables.parts(name)}


def _subjects(responses: Iterable[Response], variables: Variables) -> dict[str, dict[str, Subject]]:
    """By strategy and subject's id."""
    design, wanted = variables.design, _wanted(variables)
    columns = [factor_column(factor) for factor in design.factors]
    cells: dict[tuple[object, ...], int] = {tuple(cell.values()): place for place, cell in enumerate(design.cells)}
    found: dict[str, dict[str, Subject]] = {}
    clusters: dict[str, int] = {}
    for one in responses:
        subjects = found.setdefault(one.strategy, {})
        if one.subject_id not in subjects:
            cluster = clusters.setdefault(one.persona_id or one.subject_id, len(clusters))
            cell = cells[tuple(one.labels[column] for column in columns)]
            subjects[one.subject_id] = Subject(one.subject_id, cell, cluster, one.persona_id)
        if one.status == "ok" and one.question_id in wanted and one.answer not in (None, ""):
            subjects[one.subject_id].answers[one.question_id] = one.answer, one.value
    return found


def _sample(
    variables: Variables, subjects: Sequence[Subject], weights: object, fields: Mapping[str, list[float | str | None]]
) -> Sample:
    cells, clusters = (np.array([getattr(one, key) for one in subjects], dtype=np.int64) for key in ("cell", "cluster"))
    return Sample(variables, subjects, cells, clusters, np.array(weights, dtype=np.float64), fields)


def unweighted(variables: Variables, subjects: Sequence[Subject]) -> Sample:
    return _sample(variables, subjects, [1] * len(subjects), {})


def persona_fields(variables: Variables, pack: Pack) -> dict[str, dict[str, float | str]]:
    """Each persona's value of each moderator or covariate that is no question or scale."""
    names = [name for name in variables.declared.analysis.predictors if name not in variables]
    for name in (name for name in names if not has_field(pack, name)):
        try:
            field_values(pack, name)
        except InputError as error:
            raise InputError(f"The moderator or covariate {name} is no question or scale. {error}") from None
    return {name: field_values(pack, name) for name in names}


def people_in(
    path: Path, variables: Variables, numeric: Mapping[str, bool], notes: list[str], *, weighted: bool
) -> Sample:
    """`numeric` names the fields to read, and says which are numbers."""
    by_place = _subjects(read_people(path, variables.design, [], off_scale=True), variables).get("", {})
    design = variables.design
    for name, chosen in read_several(path, design, _wanted(variables)).items():
        form = next(ask.form() for ask in design.asks if ask.question.id == name)
        for place in chosen.keys() & by_place.keys():
            by_place[place].answers[name] = chosen[place], form.value_of(chosen[place])
    weight_column = apart_from(WEIGHT, [*variables.questions, *design.factors])  # a question may ask for body weight
    headings = {name: [field_column(name), name] for name in numeric}
    if weighted:
        headings = {name: its[:1] if spelling(name) == WEIGHT else its for name, its in headings.items()}
    read = read_fields(path, design, {**numeric, **({"": True} if weighted else {})}, headings | {"": [weight_column]})
    fields = {name: [column[place] for place in by_place] for name, column in read.items()}
    weights = fields.pop("", None)
    for place, weight in zip(by_place, weights or (), strict=False):
        if not isinstance(weight, float) or weight < 0:
            raise InputError(f"{place}: a weight must be a number, zero or more.")
    if weighted and weights is None:
        notes.append(f"{path.name} has no column {weight_column}, so people are unweighted.")
    sample = _sample(variables, list(by_place.values()), weights or [1] * len(by_place), fields)
    return replace(sample, people=True)


class Samples:
    """For each strategy: all subjects first, and beside them those who passed, people, and people who passed."""

    def __init__(self, case: Case) -> None:
        self.variables = variables = Variables(case.designs[0])
        plan, pack = variables.declared.analysis, case.panel.pack
        self.notes: list[str] = []
        self.fields = persona_fields(variables, pack)
        self.simulated: dict[str, Sample] = {}
        answered = _subjects(case.answers, variables)
        for strategy in case.spec.strategies:
            subjects = list(answered.get(strategy, {}).values())
            weights = [pack.members[one.persona].weight if one.persona and plan.weighted else 1 for one in subjects]
            fields = {name: [its.get(one.persona or "") for one in subjects] for name, its in self.fields.items()}
            self.simulated[strategy] = _sample(variables, subjects, weights, fields)
        numeric = {name: is_numeric(values.values()) for name, values in self.fields.items()}
        path = case.evidence.people
        self.people = people_in(path, variables, numeric, self.notes, weighted=plan.weighted) if path else None

    def __iter__(self) -> Iterator[tuple[str, dict[Who, Sample]]]:
        checks = self.variables.declared.checks
        people: dict[Who, Sample] = {} if self.people is None else {"human": self.people}
        if self.people is not None and any(map(self.people.has, checks)):
            people["human_passed"] = self.people.where(self.people.passed())
        for strategy, sample in self.simulated.items():
            passed: dict[Who, Sample] = {"passed": sample.where(sample.passed())} if checks else {}
            yield strategy, {"simulated": sample, **passed, **people}


def is_numeric(values: Iterable[float | str]) -> bool:
    return not any(isinstance(value, str) for value in values)
