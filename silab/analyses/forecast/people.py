"""A forecast once people have answered: its score, and the two side by side."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from statistics import fmean

import numpy as np

from silab.analyses.effects.effect import Contrasted, Effect
from silab.analyses.effects.estimands import estimands_of
from silab.analyses.effects.measurements import Measurements
from silab.analyses.effects.variable import Variable, variables_named
from silab.analyses.forecast.expected import ByQuestion
from silab.analyses.forecast.figures import stated_cells
from silab.analyses.forecast.results import AgainstPeople, Beside, CellCheck
from silab.base.errors import InputError
from silab.designs.measures import cell_name, distance
from silab.designs.variables import Variables
from silab.evidence.observations import Observations
from silab.evidence.people.reading import has_shared_values, shared_values_note
from silab.questions.forms import number_text
from silab.questions.question import Question
from silab.stats.calibration import LEVEL, Z_90
from silab.stats.cells import Inference


def against_people(people: Observations, said: ByQuestion, forecasts: Sequence[Effect]) -> AgainstPeople:
    design, notes = people.design, list(people.notes)
    questions = [
        ask.question for ask in design.asks if ask.question.id in said and people.has_answers_to(ask.question.id)
    ]
    if blurred := [question.id for question in questions if has_shared_values(question)]:
        notes.append(shared_values_note(blurred))
    questions = [question for question in questions if question.id not in blurred]
    if not questions:
        cause = notes[-1] if blurred else "it answers no question that was forecast with a scale, a number or options."
        raise InputError(f"{people.file}: {cause}")
    if unscored := [name for name in said if not people.has_answers_to(name)]:
        notes.append(f"No score for {', '.join(unscored)}: the file has no answers that can be set against them.")
    variables = [variable for question in questions for variable in variables_named(Variables(design), question.id)]
    cells = [(variable, cell) for variable in variables for cell in _cells(people, variable, said)]
    pairs = list(_pairs(people, [forecast for forecast in forecasts if forecast["id"] not in blurred]))
    # A scale would count its items a second time.
    in_points = [_in_points(*pair) for pair in pairs if pair[0]["id"] not in design.declared.scales]
    misses = [guess - found for guess, found in filter(None, in_points)]
    observed = [found for _, found in filter(None, in_points)]
    distances = [share for question in questions for share in _distances(people, question, said)]
    return {
        "file": people.file,
        "effects": list(starmap(_beside, pairs)),
        "cells": [cell for _, cell in cells],
        "rmse": _root_mean_square(misses),
        "rmse_no_effect": _root_mean_square(observed),
        "rmse_levels": _root_mean_square(_level_misses(cells)),
        "distance": fmean(distances) if distances else None,
        "notes": notes,
    }


def _key(name: str, share_of: str | None, effect: Contrasted) -> str:
    return repr((name, share_of, effect["levels"]))


def _pairs(people: Observations, forecasts: Sequence[Effect]) -> Iterator[tuple[Effect, Inference]]:
    """Each forecast that people's answers bear on, with their effect."""
    forecast_of = {_key(forecast["id"], forecast["share_of"], forecast): forecast for forecast in forecasts}
    for estimand in estimands_of(people.design, forecast=True):
        variable, sample = estimand.variable, Measurements(people, estimand.variable)
        for contrast in () if sample.is_empty else estimand.contrasts:
            key = _key(variable.id, variable.share_of, {"kind": contrast.kind, "levels": contrast.levels})
            if key in forecast_of:
                yield forecast_of[key], contrast.estimate(sample, alpha=1 - LEVEL)


def _cells(people: Observations, variable: Variable, said: ByQuestion) -> Iterator[CellCheck]:
    sample = Measurements(people, variable)
    for place, stated in enumerate(stated_cells(people.design, variable, said)):
        observed = sample.cell(place)
        n = int(np.count_nonzero(observed.weights))
        yield {
            "id": variable.id,
            "share_of": variable.share_of,
            "levels": dict(variable.cells[place]),
            "n": n,
            "forecast": stated.mean if stated else None,
            "people": observed.mean() if n else None,
        }


def _level_misses(cells: Iterable[tuple[Variable, CellCheck]]) -> Iterator[float]:
    """In points of 100."""
    for variable, cell in cells:
        if variable.span and cell["forecast"] is not None and cell["people"] is not None:
            yield 100 * (cell["forecast"] - cell["people"]) / (variable.span[1] - variable.span[0])


def _distances(people: Observations, question: Question, said: ByQuestion) -> Iterator[float]:
    if not question.choices or question.several:
        return
    values, stated = people.answers_to(question).drawn(), said[question.id].cells
    for place, cell in enumerate(people.design.cells):
        given, counts = np.unique(values[np.isfinite(values) & (people.cell == place)], return_counts=True)
        if len(given) and cell_name(cell) in stated:
            counted = Counter(dict(zip(map(number_text, given.tolist()), counts.tolist(), strict=True)))
            yield distance(question, stated[cell_name(cell)], counted)


def _in_points(forecast: Effect, found: Inference) -> tuple[float, float] | None:
    """The forecast, and people's effect."""
    guess = forecast["raw"] if forecast["estimate"] is None else forecast["estimate"]
    if guess is None or found["estimate"] is None or not forecast["point"]:
        return None
    return guess / forecast["point"], found["estimate"] / forecast["point"]


def _beside(forecast: Effect, found: Inference) -> Beside:
    """The two are never combined: a forecast that is far off would drag a small study with it."""
    inside = None
    estimate, error, observed = forecast["estimate"], forecast["error"], found["estimate"]
    if estimate is not None and error is not None and observed is not None and found["interval"]:
        # From the interval and not the standard error, since that is too small in a small sample.
        peoples_reach = (found["interval"][1] - found["interval"][0]) / 2
        inside = abs(estimate - observed) <= math.hypot(Z_90 * error, peoples_reach)
    return {
        "id": forecast["id"],
        "share_of": forecast["share_of"],
        "kind": forecast["kind"],
        "levels": forecast["levels"],
        "forecast": {"estimate": estimate, "interval": forecast["interval"]},
        "people": {"estimate": observed, "interval": found["interval"]},
        "inside": inside,
    }


def _root_mean_square(values: Iterable[float]) -> float | None:
    squares = [value**2 for value in values]
    return math.sqrt(fmean(squares)) if squares else None
