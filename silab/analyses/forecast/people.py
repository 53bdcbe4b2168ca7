"""A forecast once people have answered: its score, and the two side by side."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from statistics import fmean

import numpy as np

from silab.analyses.effects.amces import Attributes, JudgedProfiles, conjoint_contrasts
from silab.analyses.effects.contrasts import OfCells, OverStimuli
from silab.analyses.effects.effect import Contrasted, Effect, SampleEffect
from silab.analyses.effects.estimands import Estimand
from silab.analyses.effects.measurements import Measurements
from silab.analyses.effects.variable import Variable
from silab.analyses.forecast.conjoint import outcomes_of
from silab.analyses.forecast.expected import ByQuestion, Expected
from silab.analyses.forecast.figures import Stated, stated_cells
from silab.analyses.forecast.placing import Placing
from silab.analyses.forecast.results import AgainstPeople, Beside, CellCheck, ForecastFigures
from silab.base.errors import InputError
from silab.designs.measures import distance
from silab.evidence.observations import Observations
from silab.evidence.people.reading import has_shared_values, shared_values_note
from silab.questions.forms import number_text
from silab.stats.cells import Inference
from silab.stats.forecasts.calibration import LEVEL, Z_90

CHOSEN = "chosen"  # what a choice's marginal mean is the share of
UNADJUSTED = (
    "People's effects are without covariates and weights here, as the forecast is. For those of your plan, give"
    " `silab analyze` the design in place of the run."
)


def against_people(
    people: Observations, placing: Placing, said: ByQuestion, found: ForecastFigures, attributes: Attributes | None
) -> AgainstPeople:
    """Only what the plan has is scored, and a conjoint. `attributes` are those that its people met."""
    notes, stated = list(people.notes), {}
    judged, marginal_means = _judged(people, found, attributes) if attributes else ([], [])
    for estimand in placing.estimands:
        if any(forecast_cells := stated_cells(placing, estimand, said)):
            stated[id(estimand)] = forecast_cells
    estimands = [estimand for estimand in placing.estimands if id(estimand) in stated]
    blurred = {
        own.variable.id for own in estimands if any(has_shared_values(item.question) for item in own.variable.items)
    }
    if blurred:
        notes.append(shared_values_note(sorted(blurred)))
    if people.design.declared.analysis.covariates or people.design.declared.analysis.weighted:
        notes.append(UNADJUSTED)
    samples = [(own, Measurements(people, own.variable)) for own in estimands if own.variable.id not in blurred]
    if unscored := dict.fromkeys(estimand.variable.id for estimand, sample in samples if sample.is_empty):
        notes.append(f"No score for {', '.join(unscored)}: the file has no answers that can be set against them.")
    samples = [(estimand, sample) for estimand, sample in samples if not sample.is_empty]
    if not samples and not judged:
        cause = notes[-1] if blurred else "it answers no question that was forecast with a scale, a number or options."
        raise InputError(f"{people.file}: {cause}")
    cells = [(own.variable, cell) for own, sample in samples for cell in _cells(sample, stated[id(own)])]
    pairs = list(_pairs([*samples, *judged], found["effects"]))
    # A scale would count its items a second time.
    alone = {own.variable.items[0].question.id for own, _ in samples if not own.variable.composite}
    twice = {
        own.variable.id for own, _ in samples if own.variable.composite and own.variable.items[0].question.id in alone
    }
    sizes = [both for pair in pairs if pair[0]["id"] not in twice and (both := _in_points(*pair[:2]))]
    misses = [guess - theirs for guess, theirs in sizes]
    observed = [theirs for _, theirs in sizes]
    distances = [share for own, sample in samples for share in _distances(sample, placing, own, said)]
    distances += _distances_of_options(cells)
    cells += marginal_means
    return {
        "file": people.file,
        "effects": list(starmap(_beside, pairs)),
        "cells": [cell for _, cell in cells],
        "rmse": _root_mean_square(misses),
        "rmse_no_effect": _root_mean_square(observed),
        "rmse_levels": _root_mean_square(_level_misses(pair for pair in cells if pair[0].id not in twice)),
        "distance": fmean(distances) if distances else None,
        "notes": notes,
    }


def _judged(
    people: Observations, found: ForecastFigures, attributes: Attributes
) -> tuple[list[tuple[Estimand, Measurements]], list[tuple[Variable, CellCheck]]]:
    """The conjoint's outcomes that people answered, and their marginal means."""
    contrasts, names = list(conjoint_contrasts(attributes, None, ())), list(attributes.levels)
    everyones = (mean for mean in found["conjoint"]["marginal_means"] if not mean["group"])
    forecasts = {(mean["id"], mean["attribute"], mean["level"]): mean["estimate"] for mean in everyones}
    samples, cells = [], list[tuple[Variable, CellCheck]]()
    for variable in outcomes_of(people.design) if people.judged else ():
        profiles = JudgedProfiles(people, variable.id, attributes)
        if profiles.usable.any():
            samples.append((Estimand(variable, contrasts, 1), Measurements(people, variable)))
        for (column, place), mean in profiles.marginal_means(None).items():
            attribute, level = names[column], attributes.levels[names[column]][place]
            having = profiles.usable & (profiles.every.levels[:, column] == place)
            cell = CellCheck(
                id=variable.id,
                share_of=CHOSEN if variable.is_share else None,
                levels={attribute: level},
                n=len(np.unique(profiles.subjects[having])),
                forecast=forecasts.get((variable.id, attribute, level)),
                people=mean.value if mean else None,
            )
            cells.append((variable, cell))
    return samples, cells


def _key(name: str, share_of: str | None, effect: Contrasted) -> str:
    return repr((name, share_of, effect["kind"], effect["levels"]))


def _pairs(
    samples: Iterable[tuple[Estimand, Measurements]], forecasts: Sequence[Effect]
) -> Iterator[tuple[Effect, Inference, SampleEffect]]:
    """Each forecast that people's answers bear on, with their effect at its level and at the usual one."""
    forecast_of = {_key(forecast["id"], forecast["share_of"], forecast): forecast for forecast in forecasts}
    for estimand, sample in samples:
        variable = estimand.variable
        for contrast in (*estimand.contrasts, *estimand.replaced):  # a registered forecast may have those too
            key = _key(variable.id, variable.share_of, {"kind": contrast.kind, "levels": contrast.levels})
            if key in forecast_of:
                usual = contrast
                if estimand.measure and estimand.measure.over_stimuli and isinstance(contrast, OfCells):
                    # The forecast is of these very stimuli, but what people showed is said as it is without one.
                    usual = OverStimuli(contrast.kind, contrast.levels, contrast.coefficients)
                yield forecast_of[key], contrast.estimate(sample, alpha=1 - LEVEL), usual.estimate(sample)


def _cells(sample: Measurements, forecasts: Sequence[Stated | None]) -> Iterator[CellCheck]:
    variable = sample.variable
    for place, stated in enumerate(forecasts):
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


def _distances(sample: Measurements, placing: Placing, estimand: Estimand, said: ByQuestion) -> Iterator[float]:
    """In each cell of a question that is answered on a scale."""
    variable = estimand.variable
    for place, cell in enumerate(() if variable.composite or variable.is_share else variable.cells):
        placed, observed = placing.placed(estimand, cell), sample.cell(place)
        given = Counter(map(number_text, observed.values[observed.weights > 0].tolist()))
        for key, item in placed.items:
            if given and item.question.scale and not item.reverse and placed.cell in said.get(key, Expected()).cells:
                yield distance(item.question, said[key].cells[placed.cell], given)


def _distances_of_options(cells: Iterable[tuple[Variable, CellCheck]]) -> Iterator[float]:
    """In each cell of a question that takes one option. Of two options, only one has a measure."""
    gaps: defaultdict[str, list[float]] = defaultdict(list)
    for variable, cell in cells:
        takes_one = variable.is_share and not variable.composite and not variable.items[0].question.several
        if takes_one and cell["forecast"] is not None and cell["people"] is not None:
            gaps[repr((variable.id, cell["levels"]))].append(abs(cell["forecast"] - cell["people"]))
    return (sum(own) / min(2, len(own)) for own in gaps.values())


def _in_points(forecast: Effect, found: Inference) -> tuple[float, float] | None:
    """The forecast, and people's effect."""
    guess = forecast["raw"] if forecast["estimate"] is None else forecast["estimate"]
    if guess is None or found["estimate"] is None or not forecast["point"]:
        return None
    return guess / forecast["point"], found["estimate"] / forecast["point"]


def _beside(forecast: Effect, found: Inference, usual: SampleEffect) -> Beside:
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
        "observed": usual,
        "inside": inside,
    }


def _root_mean_square(values: Iterable[float]) -> float | None:
    squares = [value**2 for value in values]
    return math.sqrt(fmean(squares)) if squares else None
