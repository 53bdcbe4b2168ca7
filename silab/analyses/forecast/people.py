"""A forecast once people have answered: its score, and the two side by side."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from silab.analyses.effects.results import Contrasted, contrasted
from silab.analyses.forecast.expected import ByQuestion
from silab.analyses.forecast.figures import cells_asked, contrasts
from silab.analyses.forecast.results import AgainstPeople, Beside, CellCheck, EffectForecast
from silab.analyses.forecast.within import within_contrasts
from silab.analyses.stated import means
from silab.base.errors import InputError
from silab.designs.measures import Measure, cell_name, distance, measures_of
from silab.designs.model import Design
from silab.evidence.people import answers_by_cell
from silab.questions.forms import number_text
from silab.stats.calibration import LEVEL, Z
from silab.stats.cells import Contrast, Measured, contrast


def against_people(design: Design, said: ByQuestion, forecasts: Sequence[EffectForecast], path: Path) -> AgainstPeople:
    notes: list[str] = []
    people = answers_by_cell(path, design, notes)
    questions = [ask.question for ask in design.asks if ask.question.id in people and ask.question.id in said]
    if not questions:
        raise InputError(f"{path}: it answers no question that was forecast with a scale, a number or one option.")
    if unscored := [name for name in said if name not in people]:
        notes.append(f"No score for {', '.join(unscored)}: the file has no answers that can be set against them.")
    by_measure: defaultdict[tuple[str, str | None], list[EffectForecast]] = defaultdict(list)
    for forecast in forecasts:
        by_measure[forecast["id"], forecast["share_of"]].append(forecast)
    cells: list[CellCheck] = []
    updates: list[tuple[EffectForecast, Beside]] = []
    level_misses = []
    for measure in (measure for question in questions for measure in measures_of(question)):
        name, asked = measure.question.id, cells_asked(design, measure.question)
        measured, stated = _measured(measure, people[name]), means(measure, said[name].cells)
        for cell in asked:
            theirs, ours = measured[cell_name(cell)], stated.get(cell_name(cell))
            mean = theirs.mean() if len(theirs.values) else None
            n = len(theirs.values)
            cells.append(CellCheck(id=name, share_of=measure.share_of, levels=cell, n=n, forecast=ours, people=mean))
            if measure.span and ours is not None and mean is not None:
                level_misses.append(100 * (ours - mean) / (measure.span[1] - measure.span[0]))
        own = by_levels(by_measure[name, measure.share_of])
        for pairs, terms in contrasts(asked):
            if (key := levels_key(contrasted(pairs))) in own:
                found = contrast([(weight, measured[cell]) for weight, cell in terms], alpha=1 - LEVEL)
                updates.append((own[key], beside(own[key], found)))
    for (name, share_of, levels), found in within_contrasts(design, path):
        updates += [(one, beside(one, found)) for one in by_measure[name, share_of] if one["levels"] == levels]
    both = [
        (guess / forecast["point"], observed / forecast["point"])
        for forecast, update in updates
        if (guess := forecast["raw"] if forecast["estimate"] is None else forecast["estimate"]) is not None
        and (observed := update["people"]["estimate"]) is not None
        and forecast["point"]
    ]
    distances = [
        distance(question, stated_shares, Counter(map(number_text, codes)))
        for question in questions
        for name, stated_shares in said[question.id].cells.items()
        if question.choices and (codes := people[question.id].get(name))
    ]
    return {
        "file": path.name,
        "effects": [update for _, update in updates],
        "cells": cells,
        "rmse": _root_mean_square(guess - observed for guess, observed in both),
        "rmse_no_effect": _root_mean_square(observed for _, observed in both),
        "rmse_levels": _root_mean_square(level_misses),
        "distance": fmean(distances) if distances else None,
        "notes": notes,
    }


def _measured(measure: Measure, people: Mapping[str, Sequence[float]]) -> Mapping[str, Measured]:
    """By cell. Each person is a cluster of their own."""
    ends, seen = measure.span if measure.question.choices else None, 0
    measured = defaultdict(lambda: Measured(np.zeros(0), np.zeros(0), np.zeros(0, dtype=np.int64)))
    for name, codes in people.items():
        values = np.array([measure.value(code) for code in codes])
        measured[name] = Measured(values, np.ones(len(values)), np.arange(seen, seen := seen + len(values)), ends)
    return measured


def levels_key(effect: Contrasted) -> str:
    return json.dumps(effect["levels"])


def by_levels(forecasts: Iterable[EffectForecast]) -> dict[str, EffectForecast]:
    return {levels_key(forecast): forecast for forecast in forecasts}


def beside(forecast: EffectForecast, found: Contrast) -> Beside:
    """The two are never combined: a forecast that is far off would drag a small study with it."""
    inside = None
    estimate, error, observed = forecast["estimate"], forecast["error"], found["estimate"]
    if estimate is not None and error is not None and observed is not None and found["interval"]:
        # From the interval and not the standard error, since that is too small in a small sample.
        peoples_reach = (found["interval"][1] - found["interval"][0]) / 2
        inside = abs(estimate - observed) <= math.hypot(Z * error, peoples_reach)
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
