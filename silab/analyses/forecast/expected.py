"""What is expected of one question: its replies averaged, pooled where versions are the same, and calibrated."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping
from statistics import fmean
from typing import NamedTuple

from silab.analyses.forecast.errors import Unsure
from silab.analyses.stated import Cells, Distributions, averaged, doubt_of, drawn_together, mixture, said_in
from silab.designs.measures import Measure, cell_name, in_percentiles
from silab.designs.model import Design
from silab.journal.answers import Answers
from silab.questions.question import Question

USUAL_SD = 28  # people's, in points of 100, in the bank tess. It gives a scale to an amount that has no range.

Readings = Mapping[str, Hashable]  # by cell's name: equal where people have read the same before they answer


class Expected(NamedTuple):
    """All but `doubt` are by cell's name."""

    raw: Distributions = {}
    cells: Distributions = {}
    replies: Mapping[str, int] = {}
    readings: Readings = {}
    doubt: Unsure = Unsure(0, 0)


ByQuestion = Mapping[str, Expected]


def expected_in(design: Design, answers: Answers, slope: float | None) -> dict[str | None, dict[str, Expected]]:
    """By group, where None is everyone. With no slope, cells stay as they were stated."""
    questions = {ask.question.id: ask.question for ask in design.asks}
    readings = {} if slope is None else _readings(design)
    found: defaultdict[str | None, dict[str, Expected]] = defaultdict(dict)
    for (group, name), said in said_in(answers).items():
        replies = {cell: len(stated) for cell, stated in said.items()}
        if slope is None:
            found[group][name] = Expected(averaged(said), averaged(said), replies)
            continue
        raw = averaged(said, questions[name])
        cells = drawn_together(questions[name], _pooled(raw, readings[name]), slope)
        found[group][name] = Expected(raw, cells, replies, readings[name], _in_points(questions[name], said, cells))
    return found


def _readings(design: Design) -> dict[str, dict[str, int]]:
    """By question and cell, a number for all that its people have met when they answer."""
    numbers: dict[object, int] = {}
    readings: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for cell in design.cells:
        route = design.route(cell)
        before = numbers.setdefault(route.opening, len(numbers))
        for ask in route.asks:
            met = numbers.setdefault((before, ask.question.text, *ask.question.choices), len(numbers))
            readings[ask.question.id][cell_name(cell)] = met
            before = met if design.memory else before
    return readings


def _pooled(cells: Distributions, readings: Readings) -> Distributions:
    """A difference between versions that read the same is only the forecaster's noise."""
    alike = defaultdict(list)
    for name, distribution in cells.items():
        alike[readings.get(name, name)].append(distribution)
    pooled = {reading: mixture(distributions) for reading, distributions in alike.items()}
    return {name: pooled[readings.get(name, name)] for name in cells}


def point_of(span: tuple[float, float] | None, variances: list[float]) -> float:
    """One point of 100, in a measure's own units."""
    return (span[1] - span[0]) / 100 if span else math.sqrt(fmean(variances or [0])) / USUAL_SD


def _in_points(question: Question, said: Cells, cells: Distributions) -> Unsure:
    doubt = doubt_of(said)
    assert doubt
    if not in_percentiles(question):
        return Unsure(doubt.differences, doubt.levels)
    variances = [moments[1] for amounts in cells.values() if (moments := Measure(question).moments(amounts))]
    point, by_spread = point_of(question.span, variances), point_of(None, variances)
    if not point:
        return Unsure(0, 0)
    return Unsure(doubt.differences / point, doubt.levels / point, grain=min(1, 2 * by_spread / point) or 1)
