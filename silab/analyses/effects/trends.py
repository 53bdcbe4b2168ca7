"""The contrasts of a factor whose levels are amounts: a trend, in place of its pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from silab.analyses.effects.contrasts import Contrast, FirstOnly, ListShare, OfCells
from silab.analyses.effects.effect import INTERACTION, MAIN_EFFECT, TREND
from silab.designs.levels.amounts import Amounts
from silab.designs.levels.ordered import FEWEST_ON_A_CURVE, amounts_of, has_trend_alone
from silab.designs.model import Cell, Design
from silab.stats.amounts.curves import drift, trend_weights
from silab.stats.paired import Floats

ROUNDING = 1e-12


class Ordered(NamedTuple):
    """A factor of one measure, whose levels are amounts."""

    name: str
    amounts: Amounts
    means: Floats  # for each level in rising order, the coefficients of the measure's cells that give its mean
    estimator: type[OfCells]

    def contrast(self, kind: str, weights: Floats) -> OfCells:
        """A weighted sum of its levels' means."""
        lowest, *_, highest = self.amounts.values
        return self.estimator(kind, {self.name: [highest, lowest]}, weights @ self.means)

    @property
    def trend(self) -> OfCells:
        return self.contrast(TREND, trend_weights(list(self.amounts.values.values())))

    def widened(self, contrast: OfCells) -> OfCells:
        """A forecast misses by more between amounts that are far apart. It is never taken to miss by less."""
        weights = (self.means > 0) @ contrast.coefficients
        return replace(contrast, apart=max(1.0, float(weights @ drift(len(weights)) @ weights)))


def ordered_factors(design: Design, cells: Sequence[Cell], contrasts: Sequence[Contrast]) -> Iterator[Ordered]:
    """Among those that have a main effect or a trend."""
    estimators = {
        next(iter(contrast.levels)): type(contrast)
        for contrast in contrasts
        if _is_pair(contrast) or contrast.kind == TREND
    }
    for factor, estimator in estimators.items():
        levels = [cell[factor] for cell in cells]
        if issubclass(estimator, OfCells) and (amounts := amounts_of(design, factor, tuple(dict.fromkeys(levels)))):
            at_level = np.array([[own == level for own in levels] for level in amounts.values])
            yield Ordered(factor, amounts, at_level / at_level.sum(axis=1, keepdims=True), estimator)


class WithTrends(NamedTuple):
    contrasts: list[Contrast]  # the trends first
    alone: dict[str, Amounts]  # the factors that have no control
    replaced: list[Contrast]


def with_trends(design: Design, cells: Sequence[Cell], contrasts: Sequence[Contrast]) -> WithTrends:
    curves = [factor for factor in ordered_factors(design, cells, contrasts) if len(factor.means) >= FEWEST_ON_A_CURVE]
    kept, alone, replaced = list(contrasts), {}, list[Contrast]()
    for factor in curves:
        levels = tuple(dict.fromkeys(cell[factor.name] for cell in cells))
        is_alone = has_trend_alone(design, factor.name, levels)
        pairs = [contrast for contrast in kept if factor.name in contrast.levels and _is_of_pairs(contrast)]
        left_out = [pair for pair in pairs if not _stays(design, factor, pair, levels[0], is_alone=is_alone)]
        kept = [_with_drift(factor, contrast) for contrast in kept if contrast not in left_out]
        if is_alone:
            alone[factor.name] = factor.amounts
            kept += _of_the_trend(factor, [contrast for contrast in left_out if not _is_pair(contrast)])
        replaced += left_out
    trends = [factor.widened(factor.trend) for factor in curves]
    return WithTrends([*trends, *kept], alone, replaced)


def _stays(design: Design, factor: Ordered, contrast: Contrast, first: str, *, is_alone: bool) -> bool:
    """A declared pair does. So does a level against a control, and one that is no amount against the first."""
    if _is_pair(contrast) and design.declared.analysis.has_pair(contrast.levels):
        return True
    level, base = contrast.levels[factor.name]
    return base == first and not (is_alone and level in factor.amounts.values)


def _with_drift(factor: Ordered, contrast: Contrast) -> Contrast:
    pair = contrast.levels.get(factor.name, ())
    is_on_curve = pair and all(level in factor.amounts.values for level in pair)
    return (
        factor.widened(contrast) if is_on_curve and _is_pair(contrast) and isinstance(contrast, OfCells) else contrast
    )


def _of_the_trend(factor: Ordered, of_pairs: Sequence[Contrast]) -> Iterator[Contrast]:
    """A trend is a weighted sum of each amount against the first, so its interactions are that sum of theirs."""
    weights = dict(zip(factor.amounts.values, trend_weights(list(factor.amounts.values.values())), strict=True))
    alike: dict[str, list[OfCells | FirstOnly]] = {}
    for contrast in of_pairs:
        assert isinstance(contrast, OfCells | FirstOnly)
        alike.setdefault(repr((contrast.kind, contrast.levels | {factor.name: []})), []).append(contrast)
    for parts in alike.values():
        if len(parts) < len(weights) - 1:  # one was out of reach
            continue
        coefficients = np.sum([weights[own.levels[factor.name][0]] * own.coefficients for own in parts], axis=0)
        coefficients[abs(coefficients) < ROUNDING] = 0
        trend = replace(parts[0], levels=parts[0].levels | {factor.name: [TREND]}, coefficients=coefficients)
        if isinstance(trend, OfCells):
            trend = replace(trend, apart=trend.apart * factor.widened(factor.trend).apart)
        yield trend


def _is_of_pairs(contrast: Contrast) -> bool:
    return _is_pair(contrast) or contrast.kind == INTERACTION or isinstance(contrast, FirstOnly)


def _is_pair(contrast: Contrast) -> bool:
    return contrast.kind == MAIN_EFFECT and not isinstance(contrast, ListShare)
