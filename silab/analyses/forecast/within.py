"""Forecasts of contrasts within subjects, from the distributions that were stated for each condition."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from silab.analyses.effects.results import contrasted
from silab.analyses.forecast.errors import Errors
from silab.analyses.forecast.expected import ByQuestion, Expected
from silab.analyses.forecast.figures import contrasts, effect_forecasts
from silab.analyses.forecast.results import EffectForecast
from silab.analyses.within.asked import Pairs, RepeatedQuestion, repeated_questions
from silab.analyses.within.figures import own_contrasts
from silab.analyses.within.samples import people, sample_of
from silab.designs.measures import cell_name, measures_of
from silab.designs.model import Ask, Design
from silab.stats.calibration import LEVEL
from silab.stats.cells import Contrast, contrast
from silab.stats.paired import Floats
from silab.stats.repeated.sizes import variance_a_person

CORRELATION = 0.5  # of one person's answers in two conditions, which a forecaster does not state
UNCHECKED = (
    "Contrasts within subjects. The intervals were checked on comparisons between people, and sample sizes take one"
    f" person's answers to correlate {CORRELATION}."
)


def _contrasts(asked: RepeatedQuestion) -> Iterator[tuple[Pairs, Floats]]:
    """Those that a forecast gives, which are more than a pilot's, with coefficients as groups x conditions."""
    for pairs, terms in contrasts(asked.cells) if asked.is_crossed else ():
        weights = {name: weight for weight, name in terms}
        yield pairs, np.reshape([weights.get(cell_name(cell), 0) for cell in asked.cells], (len(asked.groups), -1))


def _as_one(asked: RepeatedQuestion, expected: ByQuestion) -> Expected:
    """Its conditions are not drawn together: people who see them all tend to differ more, and not less."""
    parts = [expected.get(ask.question.id, Expected()) for ask in asked.asks]
    raw, cells = {}, {}
    for group in asked.groups:
        for condition, part in zip(asked.conditions, parts, strict=True):
            if cell_name(group) in part.cells:
                raw[cell_name({**group, **condition})] = part.raw[cell_name(group)]
                cells[cell_name({**group, **condition})] = part.cells[cell_name(group)]
    return Expected(raw, cells, doubt=max(part.doubt for part in parts))


def within_forecasts(design: Design, expected: ByQuestion, errors: Errors) -> list[EffectForecast]:
    found: list[EffectForecast] = []
    for asked in (repeated for repeated in repeated_questions(design) if repeated.is_crossed):
        factors = {name: dict.fromkeys((cell[name] for cell in asked.cells), "") for name in asked.cells[0]}
        for measure in measures_of(asked.question):
            effects = effect_forecasts(
                Design([Ask(asked.question)], factors), measure, _as_one(asked, expected), errors
            )
            for effect, (_, coefficients) in zip(effects, _contrasts(asked), strict=True):
                apart, together = asked.variances(coefficients)
                found.append({**effect, "variance": variance_a_person(apart, together, CORRELATION)})
    return found


def within_contrasts(design: Design, path: Path) -> Iterator[tuple[tuple[str, str | None, object], Contrast]]:
    """People's own, each under its question, option and levels."""
    if not (questions := list(repeated_questions(design))):
        return
    takers = people(path, design, questions)
    for asked in questions:
        for measure in measures_of(asked.question):
            sample = sample_of(takers, asked, measure.share_of)
            for pairs, coefficients in _contrasts(asked):
                found = contrast([(1, one) for one in own_contrasts(sample, coefficients)], alpha=1 - LEVEL)
                yield (asked.question.id, measure.share_of, contrasted(pairs)["levels"]), found
