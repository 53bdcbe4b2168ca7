"""What is expected of one question: its replies averaged, pooled where versions are the same, and calibrated."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping
from statistics import fmean
from typing import NamedTuple

from silab.analyses.forecast.errors import Unsure
from silab.analyses.stated import Distributions, averaged, by_reply, doubt_of, drawn_together, mixture, said_in
from silab.designs.measures import QuestionMeasure, in_percentiles
from silab.evidence.bank import StatedDoubt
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


def expected_in(
    questions: Mapping[str, Question], answers: Answers, slope: float | None
) -> dict[str | None, dict[str, Expected]]:
    """By group, where None is everyone, and by the keys of `questions`. With no slope, cells stay as stated."""
    found: defaultdict[str | None, dict[str, Expected]] = defaultdict(dict)
    for (group, key), said in said_in(answers).items():
        replies = {cell: len(by_reply(stated)) for cell, stated in said.items()}
        if slope is None:
            found[group][key] = Expected(averaged(said), averaged(said), replies)
        elif key in questions:
            question, doubt = questions[key], doubt_of(said)
            assert doubt
            readings = {cell: frozenset(arm.reading or cell for arm in stated) for cell, stated in said.items()}
            raw = averaged(said, question)
            cells = drawn_together(question, _pooled(raw, readings), slope, doubt.differences)
            found[group][key] = Expected(raw, cells, replies, readings, _in_points(question, doubt, cells))
    return found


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


def _in_points(question: Question, doubt: StatedDoubt, cells: Distributions) -> Unsure:
    if not in_percentiles(question):
        return Unsure(doubt.differences, doubt.levels)
    variances = [moments[1] for amounts in cells.values() if (moments := QuestionMeasure(question).moments(amounts))]
    point, by_spread = point_of(question.span, variances), point_of(None, variances)
    if not point:
        return Unsure(0, 0)
    return Unsure(doubt.differences / point, doubt.levels / point, grain=min(1, 2 * by_spread / point) or 1)
