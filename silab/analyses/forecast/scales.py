"""A scale's forecast, made from those of its items. The forecaster is never told of it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from silab.analyses.declared.samples import people_in
from silab.analyses.effects.results import contrasted
from silab.analyses.forecast.errors import Errors, Unsure
from silab.analyses.forecast.expected import ByQuestion, Expected
from silab.analyses.forecast.figures import Levels, calibrated_effects, contrasts, mean_forecast
from silab.analyses.forecast.people import beside, by_levels, levels_key
from silab.analyses.forecast.results import Beside, CellForecast, EffectForecast, QuestionForecast
from silab.analyses.stated import Distributions
from silab.designs.measures import Measure, cell_name
from silab.designs.variables import Variables
from silab.stats.calibration import LEVEL
from silab.stats.cells import contrast


def _moments(variables: Variables, name: str, items: Sequence[Distributions]) -> dict[str, tuple[float, float]]:
    """By cell, the score's mean and sd. Nobody stated how items go together, so the sd is the most that it can be."""
    scale = variables.declared.scales[name]
    each: dict[str, list[tuple[float, float]]] = {}
    for item, cells in zip(map(variables.question, scale.items), items, strict=True):
        for cell, distribution in cells.items():
            if moments := Measure(item).moments(distribution):
                mean = sum(item.span) - moments[0] if item.span and item.id in scale.reverse else moments[0]
                each.setdefault(cell, []).append((mean, math.sqrt(moments[1])))
    return {
        cell: (scale.times * fmean(mean for mean, _ in parts), scale.times * fmean(sd for _, sd in parts))
        for cell, parts in each.items()
        if len(parts) == len(scale.items)
    }


def _items(variables: Variables, name: str, expected: ByQuestion) -> list[Expected]:
    return [expected.get(item, Expected()) for item in variables.declared.scales[name].items]


def _levels(variables: Variables, name: str, expected: ByQuestion) -> Levels:
    """Its items' errors may all go one way, so its doubt is the mean of theirs."""
    items = _items(variables, name, expected)
    raw = _moments(variables, name, [item.raw for item in items])
    calibrated = _moments(variables, name, [item.cells for item in items])
    return Levels(
        raw={cell: mean for cell, (mean, _) in raw.items()},
        calibrated={cell: mean for cell, (mean, _) in calibrated.items()},
        variances={cell: sd**2 for cell, (_, sd) in calibrated.items()},
        readings={cell: tuple(item.readings.get(cell, cell) for item in items) for cell in calibrated},
        doubt=Unsure(*map(fmean, zip(*(item.doubt for item in items), strict=True))),
    )


def _cells(variables: Variables, name: str, expected: ByQuestion, errors: Errors) -> Iterator[CellForecast]:
    (outcome,), levels = variables.measures(name), _levels(variables, name, expected)
    for cell in (variables.design.cells[place] for place in outcome.cells):
        mean = levels.calibrated.get(cell_name(cell))
        yield {
            "levels": cell,
            "replies": min(item.replies.get(cell_name(cell), 0) for item in _items(variables, name, expected)),
            "mean": None if mean is None else mean_forecast(mean, outcome.span, levels.doubt, errors),
            "sd": None if mean is None else math.sqrt(levels.variances[cell_name(cell)]),
            "shares": {},
        }


def scale_forecast(
    variables: Variables, name: str, everyone: ByQuestion, groups: Mapping[str, ByQuestion], errors: Errors
) -> tuple[QuestionForecast, list[EffectForecast]]:
    (outcome,), scale = variables.measures(name), variables.declared.scales[name]
    items = ", ".join(f"{item} (reversed)" if item in scale.reverse else item for item in scale.items)
    question: QuestionForecast = {
        "id": name,
        "text": f"the {scale.score} of {items}",
        "range": list(outcome.span) if outcome.span else None,
        "amounts": False,
        "cells": list(_cells(variables, name, everyone, errors)),
        "groups": {group: list(_cells(variables, name, expected, errors)) for group, expected in groups.items()},
    }
    if not variables.is_compared(outcome):
        return question, []
    cells = [variables.design.cells[place] for place in outcome.cells]
    return question, calibrated_effects(variables.design, outcome, cells, _levels(variables, name, everyone), errors)


def scales_beside(variables: Variables, forecasts: Sequence[EffectForecast], path: Path) -> Iterator[Beside]:
    people = people_in(path, variables, {}, [], weighted=False)
    for name in variables.declared.scales:
        (outcome,) = variables.measures(name)
        scores, cells = people.measured(outcome), variables.design.cells
        places = {cell_name(cells[place]): place for place in outcome.cells}
        own = by_levels([forecast for forecast in forecasts if forecast["id"] == name])
        for pairs, terms in contrasts([cells[place] for place in outcome.cells]):
            if forecast := own.get(levels_key(contrasted(pairs))):
                groups = [(weight, scores.where(people.cells == places[cell])) for weight, cell in terms]
                yield beside(forecast, contrast(groups, alpha=1 - LEVEL))


def unchecked(variables: Variables) -> Iterator[str]:
    declared = variables.declared
    if declared.scales:
        yield (
            f"Scales, as in {', '.join(declared.scales)}. Their intervals are those of a single item, and their sd is"
            " the largest that their items allow."
        )
    if declared.lists or declared.analysis.predictors or declared.checks:
        yield "Lists, moderators, covariates and the results of those who pass a check are not forecast."
