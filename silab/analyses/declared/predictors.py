"""Moderators and covariates: a field of the personas, an earlier answer or a scale."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from silab.analyses.declared.samples import Sample, is_numeric
from silab.analyses.effects.sizes import PLAUSIBLE_SDS
from silab.base.errors import InputError
from silab.designs.variables import Variables
from silab.evidence.columns import match
from silab.populations.selection import Panel
from silab.stats.paired import Floats

MOST_LEVELS = 12  # of a moderator
MOST_TERMS = 400  # in a regression


@dataclass(frozen=True)
class Predictor:
    name: str
    levels: Sequence[str] | None  # None for a number. The first is the reference.

    def given(self, sample: Sample) -> Sequence[float | str | None]:
        if self.name not in sample.variables:
            return sample.fields.get(self.name, [None] * len(sample))
        if self.levels is not None:
            return sample.labels(self.name)
        return [None if np.isnan(value) else float(value) for value in sample.values(self.name)]

    def values(self, sample: Sample) -> Floats:
        """The number, or the level's place. NaN where it is not known, or is none of the levels."""
        given, levels = self.given(sample), self.levels
        if levels is None:
            return np.array(given, dtype=np.float64)
        spelt = {one: match(str(one), levels) for one in set(given) if one is not None}
        places = {one: levels.index(level) for one, level in spelt.items() if level is not None}
        return np.array([None if one is None else places.get(one) for one in given], dtype=np.float64)

    def among_people(self, sample: Sample) -> Floats:
        """Values that are spread as people's are taken to be. What a model answered, or failed to, has no part."""
        if self.name not in sample.variables:
            values = self.values(sample)
            return values[np.isfinite(values)]
        if self.levels is not None:
            return np.arange(len(self.levels), dtype=np.float64)
        span = sample.variables.measures(self.name)[0].span
        if span is None:
            return np.zeros(0)
        low, high = span
        middle, sd = (low + high) / 2, median(PLAUSIBLE_SDS) * (high - low)
        return np.array([middle - sd, middle + sd])

    def columns(self, sample: Sample) -> Iterator[Floats]:
        """As a covariate. A subject who lacks it is kept, with the mean and a mark."""
        if self.levels is not None:
            given = np.array([str(one or "").casefold() for one in self.given(sample)])
            if len(levels := np.unique(given)) > MOST_TERMS:
                raise InputError(f"The covariate {self.name} has {len(levels):,} values. The limit is {MOST_TERMS}.")
            yield from ((given == level).astype(np.float64) for level in levels[1:])
        elif (known := np.isfinite(values := self.values(sample))).any():
            yield np.where(known, (values - values[known].mean()) / (values[known].std() or 1), 0)
            yield from [(~known).astype(np.float64)] * (not known.all())


def predictors_of(
    variables: Variables, fields: Mapping[str, Mapping[str, float | str]], panel: Panel
) -> dict[str, Predictor]:
    """Refuses one that no study of these personas could use."""
    plan, found = variables.declared.analysis, {}
    for name in plan.predictors:
        if name in variables:
            question = variables.questions.get(name)
            levels = list(question.options) if question and question.options else None
        else:
            values = {fields[name][one.persona_id] for one in panel.members if one.persona_id in fields[name]}
            if len(values) < 2:
                raise InputError(f"These personas do not differ in {name}, so it can be no moderator or covariate.")
            levels = None if is_numeric(fields[name].values()) else sorted(map(str, values))
        if name in plan.moderators and len(levels or ()) > MOST_LEVELS:
            raise InputError(f"The moderator {name} has more than the limit of {MOST_LEVELS} levels.")
        found[name] = Predictor(name, levels)
    cells = len(variables.design.cells) * max([1, *(len(found[name].levels or "ab") for name in plan.moderators)])
    if found and (terms := cells + sum(len(found[name].levels or "a") for name in plan.covariates)) > MOST_TERMS:
        raise InputError(f"The cells, moderators and covariates make {terms:,} terms. The limit is {MOST_TERMS}.")
    return found


def covariates_of(variables: Variables) -> list[str]:
    """Those to adjust for. An answer that the treatment may have moved would take part of its effect away."""
    declared = variables.declared.analysis.covariates
    return [name for name in declared if name not in variables or not variables.follows_treatment(name)]


def predictor_warnings(predictors: Sequence[Predictor], people: Sample | None) -> Iterator[str]:
    for one in predictors if people is not None else ():
        assert people is not None
        given, values = one.given(people), one.values(people)
        strange = sorted(str(text) for text, value in zip(given, values, strict=True) if text and np.isnan(value))
        if all(text is None for text in given):
            yield f"The file of people has no {one.name}, so their figures go without it."
        elif strange and one.name in people.variables.declared.analysis.moderators:
            yield (
                f"{len(strange):,} people have a {one.name} such as {strange[0]!r}, and are left out of its groups,"
                f" which are {', '.join(map(repr, one.levels or ()))}."
            )
