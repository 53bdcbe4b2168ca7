"""Contrasts between a variable's cells. Each class is a kind of contrast, with its estimator."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import ClassVar, NamedTuple, Self

import numpy as np

from silab.analyses.effects.effect import INTERACTION, MAIN_EFFECT, Levels, Planning, SampleEffect, sample_effect
from silab.analyses.effects.measurements import Measurements, bounded, possible_part
from silab.analyses.effects.variable import Variable
from silab.designs.model import Cell
from silab.evidence.observations import UNKNOWN
from silab.stats.cells import Ints, Measured, contrast, effects
from silab.stats.paired import ALPHA, Floats
from silab.stats.repeated.least_squares import Fit, Term, tested
from silab.stats.repeated.own_contrasts import paired_contrast
from silab.stats.repeated.stimuli import contrast_over_stimuli

MOST_LEVELS_PAIRED = 5


class Precision(NamedTuple):
    """How exactly a study of people would estimate a contrast."""

    variance: float  # of its estimate, in a study of one person with an sd of 1
    planning: Planning


@dataclass(frozen=True, eq=False)
class Contrast(ABC):
    kind: str
    levels: Levels

    method: ClassVar[str]

    @abstractmethod
    def estimate(self, sample: Measurements, alpha: float = ALPHA) -> SampleEffect: ...

    def applies(self, sample: Measurements) -> bool:
        """False where the sample lacks what it would need, such as the order of conditions."""
        return True

    def precision(self, sample: Measurements, study_cells: int) -> Precision | None:
        """In a study of people with so many equal cells. None where no study can be planned for it."""
        return None


@dataclass(frozen=True, eq=False)
class OfCells(Contrast):
    """A sum of cells' means, each times its coefficient. Such a contrast can also be forecast."""

    coefficients: Floats  # one for each of the variable's cells
    apart: float = field(default=1, kw_only=True)  # the variance of a forecast's error, over that of a usual pair

    @classmethod
    def crossed(cls, cells: Sequence[Cell], *, every_pair: bool = False) -> Iterator[Self]:
        """Main effects and interactions, with each level against the first of its factor.

        `every_pair` adds one treatment against another, where a factor has few levels.
        """
        for pairs, coefficients in effects(cells):
            levels = {factor: list(pair) for factor, pair in pairs.items()}
            yield cls(MAIN_EFFECT if len(pairs) == 1 else INTERACTION, levels, np.array(coefficients))
        for factor in cells[0] if every_pair else ():
            _, *treatments = dict.fromkeys(cell[factor] for cell in cells)
            if len(treatments) < MOST_LEVELS_PAIRED:
                yield from (cls.pair(cells, factor, level, base) for base, level in combinations(treatments, 2))

    @classmethod
    def pair(cls, cells: Sequence[Cell], factor: str, level: str, base: str) -> Self:
        """One level against another, averaged equally over the other factors."""
        signs = np.array([(cell[factor] == level) - (cell[factor] == base) for cell in cells])
        return cls(MAIN_EFFECT, {factor: [level, base]}, signs / np.count_nonzero(signs > 0))

    def precision(self, sample: Measurements, study_cells: int) -> Precision | None:
        return self.planned(sample.variable, study_cells)

    def planned(self, variable: Variable, study_cells: int) -> Precision | None:
        """As `precision`, from the design alone."""
        return None


class Between(OfCells):
    """Of cells' means, with HC2 errors clustered by persona or by person."""

    method = "between"

    def estimate(self, sample: Measurements, alpha: float = ALPHA) -> SampleEffect:
        terms = sample.terms(self.coefficients)
        inference = contrast(terms, alpha)
        n, personas = sample.sizes(self.coefficients[sample.cells] != 0)
        figures = bounded(inference["estimate"], inference["interval"], terms, sample.variable.span)
        return {**sample_effect(inference, n, personas), **figures}

    def planned(self, variable: Variable, study_cells: int) -> Precision | None:
        """A group is all the cells that have the same levels of the contrast's own factors."""
        used = [variable.cells[place] for place in np.flatnonzero(self.coefficients).tolist()]
        compared = len({tuple(cell.get(factor) for factor in self.levels) for cell in used})
        planning = Planning(
            groups=study_cells * compared / len(used),
            compared=compared,
            widened=True,
            share_asked=min(1, len(variable.cells) / study_cells),
        )
        return Precision(study_cells * float(self.coefficients @ self.coefficients), planning)


class ListShare(Between):
    """The share who hold a list's sensitive item: the difference in mean counts."""

    method = "list"


class OverStimuli(OfCells):
    """Of cells' means, where the stimuli are a sample too. More people alone cannot make it exact."""

    method = "stimuli"

    def estimate(self, sample: Measurements, alpha: float = ALPHA) -> SampleEffect:
        rows = sample.once(OverStimuli, lambda: Measurements(sample.observations, sample.variable, by_stimulus=True))
        # A person counts once in a cell, however many of its stimuli they answered.
        _, person_in_cell = np.unique(rows.subjects * len(self.coefficients) + rows.cells, return_inverse=True)
        answered = np.bincount(person_in_cell, rows.chances > 0)[person_in_cell]
        scores = replace(rows.scores, weights=rows.scores.weights / np.maximum(answered, 1))
        inference = contrast_over_stimuli(scores, rows.cells, rows.stimuli, self.coefficients, alpha)
        inference["interval"] = possible_part(inference["interval"], self.coefficients, sample.variable.span)
        return sample_effect(inference, *sample.sizes(self.coefficients[sample.cells] != 0))

    def planned(self, variable: Variable, study_cells: int) -> Precision | None:
        """For each person's mean over these stimuli, as if the effect were the same for them all."""
        on_means = Within if variable.own_factors else Between
        return on_means(self.kind, self.levels, self.coefficients).planned(variable, study_cells)


def _groups_of(variable: Variable) -> Ints:
    """For each cell, a number that it shares with the other cells of the same subjects."""
    own_factors = variable.own_factors
    numbers: dict[tuple[str, ...], int] = {}
    dealt = (tuple(level for factor, level in cell.items() if factor not in own_factors) for cell in variable.cells)
    return np.array([numbers.setdefault(levels, len(numbers)) for levels in dealt])


class Within(OfCells):
    """The mean of each subject's own contrast, among those who answered all of its conditions."""

    method = "within"

    def estimate(self, sample: Measurements, alpha: float = ALPHA) -> SampleEffect:
        variable, size = sample.variable, len(sample.observations)
        group_of_cell = _groups_of(variable)
        rows = (self.coefficients[sample.cells] != 0) & (sample.chances > 0)
        subjects, cells = sample.subjects[rows], sample.cells[rows]
        own_contrasts = np.bincount(subjects, self.coefficients[cells] * sample.scores.values[rows], size)
        answered = np.bincount(subjects, minlength=size)
        weights, group_of_subject = np.ones(size), np.full(size, UNKNOWN)
        weights[subjects], group_of_subject[subjects] = sample.weights[rows], group_of_cell[cells]
        np.multiply.at(weights, subjects, sample.chances[rows])
        everyone = Measured(own_contrasts.astype(np.float64), weights, sample.observations.clusters)
        needed = np.bincount(group_of_cell, self.coefficients != 0)
        complete = (answered > 0) & (answered == needed[group_of_subject])
        groups = [everyone.where(complete & (group_of_subject == group)) for group in np.flatnonzero(needed)]
        inference = paired_contrast(groups, variable.step * float(abs(self.coefficients).max()), alpha)
        inference["interval"] = possible_part(inference["interval"], self.coefficients, variable.span)
        n, personas = sample.sizes(complete[sample.subjects])
        return {**sample_effect(inference, n, personas), "left_out": int(np.count_nonzero(answered)) - n}

    def planned(self, variable: Variable, study_cells: int) -> Precision | None:
        group_sums = np.bincount(_groups_of(variable), self.coefficients)
        alike = study_cells * float(group_sums @ group_sums)
        planning = Planning(groups=study_cells, compared=study_cells, variance_if_alike=alike)
        return Precision(study_cells * float(self.coefficients @ self.coefficients), planning)


class Sequencing(NamedTuple):
    """The randomizer that orders a variable's conditions."""

    randomizer: str
    arms: Sequence[int]  # for each of the variable's cells

    def places(self, sample: Measurements) -> Ints:
        """For each row, from 0."""
        if (places := sample.observations.places.get(self.randomizer)) is None:
            return np.full(len(sample.subjects), UNKNOWN)
        return np.asarray(places[sample.subjects, np.array(self.arms)[sample.cells]])

    def is_known(self, sample: Measurements) -> bool:
        return bool(np.any((self.places(sample) != UNKNOWN) & (sample.chances > 0)))


@dataclass(frozen=True, eq=False)
class OrderEffect(Contrast):
    """How much higher the same condition is answered in a later place than in the first, by least squares."""

    sequencing: Sequencing
    place: int

    method = "order"

    def applies(self, sample: Measurements) -> bool:
        return self.sequencing.is_known(sample)

    def estimate(self, sample: Measurements, alpha: float = ALPHA) -> SampleEffect:
        places = self.sequencing.places(sample)
        rows = (places != UNKNOWN) & (sample.chances > 0)

        def fit() -> Fit:
            size = sample.observations.places[self.sequencing.randomizer].shape[1]
            terms = [Term(sample.cells[rows], len(sample.variable.cells)), Term(places[rows], size)]
            clusters = sample.scores.clusters[rows]
            return Fit(sample.scores.values[rows], terms, clusters, int(clusters.max()) + 1)

        difference = sample.once(OrderEffect, fit).difference(1, self.place, 0)
        return sample_effect(tested(difference), *sample.sizes(rows))


@dataclass(frozen=True, eq=False)
class FirstOnly(Contrast):
    """Subjects compared on the first condition that each met, as a study between subjects would compare them."""

    coefficients: Floats
    sequencing: Sequencing

    method = "first only"

    def applies(self, sample: Measurements) -> bool:
        return self.sequencing.is_known(sample)

    def estimate(self, sample: Measurements, alpha: float = ALPHA) -> SampleEffect:
        first = self.sequencing.places(sample) == 0
        inference = contrast(sample.terms(self.coefficients, among=first), alpha)
        inference["interval"] = possible_part(inference["interval"], self.coefficients, sample.variable.span)
        return sample_effect(inference, *sample.sizes(first & (self.coefficients[sample.cells] != 0)))
