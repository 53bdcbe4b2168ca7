"""Contrasts that are adjusted for covariates, or taken within a moderator's groups or along its number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from silab.analyses.effects.contrasts import Between, Contrast, Precision
from silab.analyses.effects.effect import INTERACTION, SIMPLE_EFFECT, Planning, SampleEffect, sample_effect
from silab.analyses.effects.measurements import Measurements
from silab.analyses.effects.predictors import Predictor
from silab.display.formats import compact
from silab.evidence.observations import Observations
from silab.stats.cells import Inference, Measured, contrast
from silab.stats.paired import ALPHA, Floats
from silab.stats.regression import Regression

PER_UNIT = "per unit"
SPARE = 3.5  # people a cell in the smallest group, chosen with benchmarks/declared_coverage.py


class _CellModel:
    """A variable's mean in each cell. With a moderator, that is a mean for each level, or a line in its number."""

    def __init__(self, sample: Measurements, covariates: Sequence[Predictor], moderator: Predictor | None) -> None:
        observations, self._sample = sample.observations, sample
        self.values = moderator.values(observations)[sample.subjects] if moderator else np.zeros(len(sample.subjects))
        self.rows = (sample.scores.weights > 0) & np.isfinite(self.values)
        self.is_line = bool(moderator and moderator.levels is None)
        self.terms_a_cell = 2 if self.is_line else len(moderator.levels or ()) if moderator else 1
        known = self.values[self.rows]
        self._centre, self._spread = (float(known.mean()), float(known.std()) or 1) if len(known) else (0.0, 1.0)
        others = [covariate for covariate in covariates if covariate is not moderator]
        columns = [column[sample.subjects[self.rows]] for other in others for column in other.columns(observations)]
        self.covariate_terms = len(columns)
        self.terms = len(sample.variable.cells) * self.terms_a_cell + len(columns)
        self._regression = None
        if (columns or self.is_line) and len(known):
            cell_terms = np.zeros((len(known), len(sample.variable.cells), self.terms_a_cell))
            cell_terms[np.arange(len(known)), sample.cells[self.rows]] = self.at(known)
            terms = np.column_stack([cell_terms.reshape(len(known), -1), *columns])
            scores = sample.scores.where(self.rows)
            self._regression = Regression(terms, scores.values, scores.weights, scores.clusters)

    def at(self, values: Floats) -> Floats:
        """For each of the moderator's values, the weights of a cell's terms that give its mean there."""
        if self.is_line:
            return np.column_stack([np.ones(len(values)), (values - self._centre) / self._spread])
        return np.eye(self.terms_a_cell)[values.astype(np.int64)]

    def contrast(self, of_cells: Floats, of_terms: Floats, alpha: float) -> Inference:
        """Means alone have the errors of any contrast between cells. Covariates and slopes need the regression."""
        if self._regression:
            coefficients = np.append(np.outer(of_cells, of_terms), np.zeros(self.covariate_terms))
            return self._regression.contrast(coefficients, alpha)
        terms: list[tuple[float, Measured]] = []
        for level in np.flatnonzero(of_terms):
            terms += self._sample.terms(of_terms[level] * of_cells, among=self.rows & (self.values == level))
        return contrast(terms, alpha)


def _model(sample: Measurements, covariates: tuple[Predictor, ...], moderator: Predictor | None) -> _CellModel:
    return sample.once((covariates, moderator), lambda: _CellModel(sample, covariates, moderator))


@dataclass(frozen=True, eq=False)
class Adjusted(Between):
    """By least squares on the cells and the covariates, with CR2 errors."""

    covariates: tuple[Predictor, ...]

    method = "adjusted"

    def estimate(self, sample: Measurements, alpha: float = ALPHA) -> SampleEffect:
        model = _model(sample, self.covariates, None)
        if not model.covariate_terms:  # a file of people may lack them all
            return super().estimate(sample, alpha)
        inference = model.contrast(self.coefficients, np.ones(1), alpha)
        return sample_effect(inference, *sample.sizes(self.coefficients[sample.cells] != 0))


@dataclass(frozen=True, eq=False)
class Moderated(Contrast):
    """A contrast between cells at one value of a moderator, or its difference between two values."""

    coefficients: Floats
    covariates: tuple[Predictor, ...]
    moderator: Predictor
    at: tuple[float, ...]  # a level's place or a number, and perhaps another that it is set against

    method = "moderated"

    def _term_weights(self, model: _CellModel) -> Floats:
        signs = np.array([1.0, -1.0][: len(self.at)])
        return np.asarray(signs @ model.at(np.array(self.at)))

    def estimate(self, sample: Measurements, alpha: float = ALPHA) -> SampleEffect:
        model = _model(sample, self.covariates, self.moderator)
        inference = model.contrast(self.coefficients, self._term_weights(model), alpha)
        in_groups = model.is_line or np.isin(model.values, self.at)
        rows = model.rows & in_groups & (self.coefficients[sample.cells] != 0)
        return sample_effect(inference, *sample.sizes(rows))

    def precision(self, sample: Measurements, study_cells: int) -> Precision | None:
        """Only of an interaction, since only that says whether groups differ."""
        if self.kind != INTERACTION:
            return None
        model = _model(sample, self.covariates, self.moderator)
        expected, weights = self.moderator.among_people(sample.observations), self._term_weights(model)
        terms = model.at(expected)
        moments = terms.T @ terms / max(1, len(terms))
        solved = np.linalg.pinv(moments) @ weights
        if not np.allclose(moments @ solved, weights):
            return None
        spare = 0
        if not model.is_line:
            smallest_share = terms.mean(axis=0)[weights != 0].min()
            spare = round(SPARE / smallest_share)
        variance = float(weights @ solved) * study_cells * float(self.coefficients @ self.coefficients)
        planning = Planning(groups=study_cells, compared=study_cells, terms=model.terms, spare=spare, widened=True)
        return Precision(variance, planning)


def moderated(
    plain: Sequence[Between], moderator: Predictor, covariates: tuple[Predictor, ...], samples: Sequence[Observations]
) -> Iterator[Moderated]:
    """Each contrast's simple effects, and its interactions with the moderator."""
    points = list(_points(moderator, samples))
    for between in plain:
        for kind, names, at in points:
            levels = {**between.levels, moderator.name: names}
            yield Moderated(kind, levels, between.coefficients, covariates, moderator, at)


def _points(
    moderator: Predictor, samples: Sequence[Observations]
) -> Iterator[tuple[str, list[str], tuple[float, ...]]]:
    if levels := moderator.levels:
        for place, level in enumerate(levels):
            yield SIMPLE_EFFECT, [level], (place,)
        for place, level in enumerate(levels[1:], start=1):
            yield INTERACTION, [level, levels[0]], (place, 0)
        return
    # People are read at the subjects' points, so that the two can be compared.
    known = (values[np.isfinite(values)] for values in map(moderator.values, samples))
    if (values := next(filter(len, known), None)) is None:
        return
    points = np.clip(values.mean() + values.std() * np.array([-1, 0, 1]), values.min(), values.max())
    for text in dict.fromkeys(map(compact, points)):
        yield SIMPLE_EFFECT, [text], (float(text.replace(",", "")),)
    yield INTERACTION, [PER_UNIT], (1, 0)
