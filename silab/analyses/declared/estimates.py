"""Contrasts between cells, or between groups within them, in each of the samples that stand side by side."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, NotRequired, TypedDict, cast

import numpy as np

from silab.analyses.declared.predictors import Predictor
from silab.analyses.declared.samples import Sample, Who
from silab.analyses.effects.results import Asked, Contrasted, contrasted
from silab.designs.variables import Outcome, Variables
from silab.stats.cells import Contrast, contrast, effects
from silab.stats.paired import Floats, holm
from silab.stats.regression import Regression

SPARE = 3.5  # chosen with benchmarks/declared_coverage.py


class Estimate(Contrast):
    n: int  # the subjects that it rests on
    personas: int  # among those
    p_holm: float | None


class Effect(Asked, Contrasted, Estimate):
    """Its own figures are of all simulated subjects. A stored format: add keys, and never rename one."""

    share_of: str | None
    range: list[float] | None
    variance: float | None  # of its estimate, in a study of one person with an sd of 1
    cells: int  # of that study
    terms: int  # means and slopes
    spare: int  # people to add to each cell, since small groups get wider intervals than a t test's
    unseen: NotRequired[bool]  # subjects were never told its moderator, so their figures are on no display
    passed: NotRequired[Estimate]
    human: NotRequired[Estimate]
    human_passed: NotRequired[Estimate]


class Effects(TypedDict):
    effects: list[Effect]
    warnings: list[str]


class Between(NamedTuple):
    """A contrast between an outcome's cells."""

    named: Contrasted
    weights: Floats


def contrasts_of(variables: Variables, outcome: Outcome) -> Iterator[Between]:
    cells = [variables.design.cells[place] for place in outcome.cells]
    if outcome.id in variables.declared.lists:  # the control list is the reference, wherever it was written
        lists = variables.lists(outcome.id)
        for level in lists.treated:
            signs = np.array([(one[lists.factor] == level) - (one[lists.factor] == lists.control) for one in cells])
            yield Between(contrasted({lists.factor: (level, lists.control)}), signs / (signs > 0).sum())
        return
    for pairs, weights in effects(cells):
        yield Between(contrasted(pairs), np.array(weights))


class Fit:
    """An outcome's mean in each cell. With a moderator, that is for each level, or is a line in its number.

    Means alone have the errors of a pilot's other effects. Covariates and slopes need a regression.
    """

    def __init__(
        self, sample: Sample, outcome: Outcome, covariates: Sequence[Predictor] = (), moderator: Predictor | None = None
    ) -> None:
        measured = sample.measured(outcome)
        values = moderator.values(sample) if moderator else np.zeros(len(sample))
        kept = (measured.weights > 0) & np.isfinite(values) & np.isin(sample.cells, outcome.cells)
        self._measured, self.values = measured.where(kept), values[kept]
        self._expected = moderator.among_people(sample) if moderator else np.zeros(1)
        self._cells = np.searchsorted(outcome.cells, sample.cells[kept])
        self._line = bool(moderator and moderator.levels is None)
        self._parts = 2 if self._line else len(moderator.levels or ()) if moderator else 1
        self._centre = (float(self.values.mean()), float(self.values.std()) or 1) if kept.any() else (0.0, 1.0)
        further = [column[kept] for one in covariates if one != moderator for column in one.columns(sample)]
        self._further, self._regression = len(further), None
        self.terms = len(outcome.cells) * self._parts + len(further)
        if (further or self._line) and kept.any():
            terms = np.zeros((kept.sum(), len(outcome.cells), self._parts))
            terms[np.arange(len(terms)), self._cells] = self.at(self.values)
            whole = np.column_stack([terms.reshape(len(terms), -1), *further])
            self._regression = Regression(whole, self._measured.values, self._measured.weights, self._measured.clusters)

    def at(self, values: Floats) -> Floats:
        """For each of the moderator's values, the weights that give a cell's mean there."""
        if self._line:
            return np.column_stack([np.ones(len(values)), (values - self._centre[0]) / self._centre[1]])
        return np.eye(self._parts)[values.astype(np.int64)]

    def estimate(self, cells: Floats, parts: Floats | None = None) -> Estimate:
        parts = np.ones(1) if parts is None else parts
        used = (cells[self._cells] != 0) & (self._line or parts[self.values.astype(np.int64)] != 0)
        if self._regression:
            found = self._regression.contrast(np.append(np.outer(cells, parts), np.zeros(self._further)))
        else:
            weights = np.outer(cells, parts)
            terms = [
                (weights[cell, part], self._measured.where((self._cells == cell) & (self.values == part)))
                for cell, part in np.argwhere(weights)
            ]
            found = contrast(terms)
        return {**found, "n": int(used.sum()), "personas": len(set(self._measured.clusters[used])), "p_holm": None}

    def spare(self, parts: Floats) -> int:
        """The people that a cell needs, to have SPARE more in the smallest group that is compared."""
        if self._line or self._parts == 1:
            return 0
        fewest = np.bincount(self._expected.astype(np.int64), minlength=self._parts)[parts != 0].min()
        return round(SPARE * len(self._expected) / int(fewest)) if fewest else 0

    def variance(self, parts: Floats) -> float | None:
        """How many times the variance of a plain effect, in a study of people."""
        rows = self.at(self._expected)
        moments = rows.T @ rows / max(1, len(rows))
        solved = np.linalg.pinv(moments) @ parts
        return float(parts @ solved) if np.allclose(moments @ solved, parts) else None


def effect_of(
    variables: Variables,
    strategy: str,
    outcome: Outcome,
    between: Between,
    estimates: Mapping[Who, Estimate],
    terms: int,
    inflation: float | None = 1,
    spare: int = 0,
) -> Effect:
    cells = len(variables.design.cells)
    figures = {
        "id": outcome.id,
        "strategy": strategy,
        "share_of": outcome.share_of,
        **between.named,
        **estimates["simulated"],
        "range": list(outcome.span) if outcome.span else None,
        "variance": inflation and inflation * cells * float(between.weights @ between.weights),
        "cells": cells,
        "terms": terms,
        "spare": spare,
    }
    return cast(Effect, figures | {who: one for who, one in estimates.items() if who != "simulated"})


def sides(effect: Effect) -> dict[Who, Estimate]:
    found: dict[Who, Estimate] = {"simulated": effect}
    for who in ("passed", "human", "human_passed"):
        if who in effect:
            found[who] = effect[who]
    return found


def correct(family: Sequence[Effect]) -> None:
    """Holm's correction of each contrast over the outcomes, in each sample."""
    same: defaultdict[str, list[Estimate]] = defaultdict(list)
    for effect in family:
        for who, estimate in sides(effect).items():
            same[repr((who, effect["strategy"], effect["levels"]))].append(estimate)
    for estimates in same.values():
        for estimate, p in zip(estimates, holm([one["p"] for one in estimates]), strict=True):
            estimate["p_holm"] = p
