"""What subjects or people answered, as one table. Every figure of a pilot or of a study of people is made from it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from silab.designs.model import Cell, Design
from silab.questions.question import Question
from silab.stats.cells import Ints, Mask
from silab.stats.paired import DIGITS, Floats

if TYPE_CHECKING:  # it is slow to load, and a forecast has no observations until people have answered
    from pandas import Categorical, DataFrame

PEOPLE = "people"  # in place of a strategy
UNKNOWN = -1  # in place of a level, a cell or a place

Chosen = tuple[str, ...]  # the labels of the options that were chosen, or a text. A number has none.
Worth = Callable[[Chosen], float]  # what a choice counts as. NaN leaves it out.


class Expectation(NamedTuple):
    """What each subject's answer counts as. With probabilities, that is its whole distribution's mean."""

    mean: Floats
    chance: Floats  # that the answer counts at all: 0 if it is missing, unusable or off the scale
    variance: Floats  # of the subject's own distribution


@dataclass(frozen=True, eq=False)
class Judged:
    """A conjoint's answers."""

    rows: "DataFrame"  # for each profile and outcome: subject, outcome, task, profile, value, lost
    levels: "DataFrame"  # the same rows, with a column for each attribute
    repeats: Sequence[bool] = ()  # for each choice that came twice, whether it was the same
    unplaced: int = 0  # answers whose profiles are unknown


@dataclass(frozen=True, eq=False)
class Observations:
    """One strategy's subjects, or people. A `subject` column holds a row's number in `subjects`.

    subjects  id, persona, cluster (subjects who share a persona share one), weight, and group (what --by names)
    levels    for each subject, a categorical column for each factor that is dealt; blank where it is not known
    planned   the same for the factors of the plan
    fields    for each subject, a column for each moderator or covariate that is no question
    answers   subject, question, status, chosen, value, and first_shown (the place of the option that stood first)
    stated    subject, question, chosen, value, probability: each possible answer of a subject that gave probabilities
    places    by randomizer, where each subject met each of its arms, from 0
    """

    design: Design
    subjects: "DataFrame"
    levels: "DataFrame"
    planned: "DataFrame"
    fields: "DataFrame"
    answers: "DataFrame"
    stated: "DataFrame"
    places: Mapping[str, Ints] = field(default_factory=dict)
    judged: Judged | None = None
    file: str = ""  # its name, if these are people
    notes: Sequence[str] = ()  # what was left out of that file

    def __len__(self) -> int:
        return len(self.subjects)

    @cached_property
    def clusters(self) -> Ints:
        return np.asarray(self.subjects["cluster"], dtype=np.int64)

    @cached_property
    def weights(self) -> Floats:
        return np.asarray(self.subjects["weight"], dtype=np.float64)

    @cached_property
    def has_personas(self) -> bool:
        return bool(self.subjects["persona"].notna().any())

    @cached_property
    def cell(self) -> Ints:
        """Each subject's place among the design's cells."""
        return self.cell_among(self.design.cells)

    def cell_among(self, cells: Sequence[Cell], *, of_plan: bool = False) -> Ints:
        """Each subject's place among cells that all have the same factors, or UNKNOWN if it is in none."""
        import pandas

        subject_keys = np.zeros(len(self), dtype=np.int64)
        cell_keys = np.zeros(len(cells), dtype=np.int64)
        for factor in cells[0]:
            column = (self.planned if of_plan else self.levels)[factor].array
            number_of = {level: number for number, level in enumerate(column.categories, start=1)}
            base = len(number_of) + 1  # a blank is 0
            subject_keys = subject_keys * base + column.codes + 1
            cell_keys *= base
            cell_keys += [number_of[cell[factor]] for cell in cells]
        return np.asarray(pandas.Index(cell_keys).get_indexer(subject_keys), dtype=np.int64)

    def groups(self, by: str) -> "Categorical":
        """Each subject's level, if `by` is a factor, and otherwise its group by the field that --by names."""
        for factors in (self.levels, self.planned):
            if by in factors:
                return factors[by].array
        return self.subjects["group"].array

    def answers_to(self, question: Question) -> "Answered":
        drawn = _Rows.of(self.answers, self._answer_rows.get(question.id, []))
        stated = _Rows.of(self.stated, self._stated_rows.get(question.id, []))
        return Answered(question, len(self), drawn, stated)

    def has_answers_to(self, question_id: str) -> bool:
        return question_id in self._answer_rows

    @cached_property
    def _answer_rows(self) -> Mapping[str, Ints]:
        return _rows_by_question(self.answers)

    @cached_property
    def _stated_rows(self) -> Mapping[str, Ints]:
        return _rows_by_question(self.stated)

    def where(self, kept: Mask) -> "Observations":
        """Only these subjects."""
        new_number = np.cumsum(kept) - 1

        def own_rows(frame: "DataFrame") -> "DataFrame":
            return frame[kept].reset_index(drop=True)

        def their_rows(frame: "DataFrame") -> "DataFrame":
            subjects = frame["subject"].to_numpy()
            return frame.assign(subject=new_number[subjects])[kept[subjects]].reset_index(drop=True)

        judged = self.judged
        if judged:
            levels = judged.levels[kept[judged.rows["subject"].to_numpy()]]
            judged = replace(judged, rows=their_rows(judged.rows), levels=levels.reset_index(drop=True))
        return replace(
            self,
            subjects=own_rows(self.subjects),
            levels=own_rows(self.levels),
            planned=own_rows(self.planned),
            fields=own_rows(self.fields),
            answers=their_rows(self.answers),
            stated=their_rows(self.stated),
            places={randomizer: places[kept] for randomizer, places in self.places.items()},
            judged=judged,
        )


def _rows_by_question(frame: "DataFrame") -> Mapping[str, Ints]:
    return frame.groupby("question", observed=True).indices if len(frame) else {}


@dataclass(frozen=True, eq=False)
class _Rows:
    """Some rows of `answers` or of `stated`."""

    frame: "DataFrame"
    numbers: Ints

    @classmethod
    def of(cls, frame: "DataFrame", numbers: ArrayLike) -> "_Rows":
        return cls(frame, np.asarray(numbers, dtype=np.int64))

    def column(self, name: str) -> np.ndarray:
        return np.asarray(self.frame[name].array[self.numbers])

    @cached_property
    def subjects(self) -> Ints:
        return self.column("subject")

    @cached_property
    def _choices(self) -> tuple[Ints, Sequence[Chosen]]:
        import pandas

        kinds, choices = pandas.factorize(self.column("chosen"))
        return kinds, choices

    def counted_as(self, worth: Worth | None) -> Floats:
        if worth is None:
            return self.column("value")
        kinds, choices = self._choices
        return np.array([worth(chosen) for chosen in choices], dtype=np.float64)[kinds]


@dataclass(frozen=True, eq=False)
class Answered:
    """The answers to one question. Each array has an entry for every subject, whether it was asked or not."""

    question: Question
    size: int
    _drawn: _Rows
    _stated: _Rows

    def _by_subject(self, values: ArrayLike, missing: object) -> np.ndarray:
        given = np.asarray(values)
        every = np.full(self.size, missing, dtype=given.dtype)
        every[self._drawn.subjects] = given
        return every

    @cached_property
    def _statuses(self) -> "Categorical":
        return self._drawn.frame["status"].array[self._drawn.numbers]

    @cached_property
    def asked(self) -> Mask:
        return self._by_subject(np.ones(len(self._drawn.numbers), dtype=bool), False)

    @cached_property
    def usable(self) -> Mask:
        return self._by_subject(self._statuses == "ok", False)

    @property
    def lost(self) -> Mask:
        return self.asked & ~self.usable

    @property
    def statuses(self) -> dict[str, int]:
        counts = self._statuses.value_counts()
        return {status: int(count) for status, count in sorted(counts.items()) if count}

    @property
    def pooled(self) -> bool:
        """Whether subjects gave probabilities."""
        return bool(len(self._stated.numbers))

    @property
    def first_shown(self) -> Ints:
        return self._by_subject(self._drawn.column("first_shown"), UNKNOWN)

    @property
    def chosen(self) -> Sequence[Chosen | None]:
        """None where there is no usable answer."""
        every = self._by_subject(self._drawn.column("chosen"), None)
        every[~self.usable] = None
        return list(every)

    def drawn(self, worth: Worth | None = None) -> Floats:
        """The one answer that each gave, as its `worth` or else its own value. NaN where it does not count."""
        values = self._by_subject(self._drawn.counted_as(worth), math.nan)
        return np.where(self.usable, values, math.nan)

    def expected(self, worth: Worth | None = None) -> Expectation:
        """As `drawn`, but a subject that gave probabilities counts as all of them."""
        drawn = self.drawn(worth)
        mean, chance, variance = np.nan_to_num(drawn), np.isfinite(drawn) * 1.0, np.zeros(self.size)
        if not self.pooled:
            return Expectation(mean, chance, variance)
        subjects = self._stated.subjects
        values = self._stated.counted_as(worth)
        probabilities = self._stated.column("probability") * np.isfinite(values)
        values = np.nan_to_num(values)
        totals = np.bincount(subjects, probabilities, self.size)
        divisors = np.where(totals > 0, totals, 1)
        mean[subjects] = (np.bincount(subjects, probabilities * values, self.size) / divisors)[subjects]
        chance[subjects] = totals.round(DIGITS)[subjects]
        variance = np.bincount(subjects, probabilities * (values - mean[subjects]) ** 2, self.size) / divisors
        return Expectation(mean, chance, variance)


def factors_of(design: Design) -> dict[str, list[str]]:
    """The columns of `levels`, with their categories: every factor that is dealt, whether it is crossed or not."""
    dealt = {name: list(factor.shares) for name, factor in design.pages.factors.items()}
    return dealt | {name: list(levels) for name, levels in design.factors.items()}


def levels_table(design: Design, size: int, codes: Mapping[str, ArrayLike]) -> "DataFrame":
    """`codes` has, by factor, the place of each subject's level."""
    import pandas

    columns = {
        factor: pandas.Categorical.from_codes(codes.get(factor, np.full(size, UNKNOWN)), levels)
        for factor, levels in factors_of(design).items()
    }
    return pandas.DataFrame(columns, index=range(size))


def as_objects(items: Sequence[object]) -> np.ndarray:
    """One entry an item, though the items be tuples."""
    return np.fromiter(items, dtype=object, count=len(items))
