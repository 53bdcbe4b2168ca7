"""From stated distributions to levels and calibrated effects."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations
from statistics import fmean
from typing import NamedTuple

from silab.analyses.effects.results import contrasted
from silab.analyses.forecast.errors import Errors, Unsure
from silab.analyses.forecast.expected import Expected, Readings, point_of
from silab.analyses.forecast.results import CellForecast, EffectForecast, Figure
from silab.analyses.stated import Distributions, means
from silab.designs.measures import Distribution, Measure, cell_name, in_percentiles
from silab.designs.model import Cell, Design, reaches
from silab.designs.variables import Outcome
from silab.questions.forms import number_text
from silab.questions.question import Question
from silab.stats.calibration import Z, level_interval
from silab.stats.cells import effects
from silab.stats.updating import Normal

MOST_LEVELS_PAIRED = 5

Terms = list[tuple[float, str]]  # the coefficient and name of each cell in an effect


class Levels(NamedTuple):
    """A measure's figures, by cell's name."""

    raw: Mapping[str, float]
    calibrated: Mapping[str, float]
    variances: Mapping[str, float]
    readings: Readings
    doubt: Unsure
    on_scale: Mapping[str, float] = {}  # the share of people whose answers count, where it is not all


def cells_asked(design: Design, question: Question) -> list[dict[str, str]]:
    return [cell for cell in design.cells if reaches(design.only[question.id], cell)]


def contrasts(cells: Sequence[Cell]) -> Iterator[tuple[dict[str, tuple[str, str]], Terms]]:
    for pairs, coefficients in chain(effects(cells), _among_the_others(cells)):
        yield pairs, [(weight, cell_name(cell)) for weight, cell in zip(coefficients, cells, strict=True) if weight]


def cancels(terms: Terms, readings: Readings) -> bool:
    """Whether the effect is between versions that read the same, so that nothing shown can cause it."""
    totals: Counter[object] = Counter()
    for weight, name in terms:
        totals[readings.get(name, name)] += round(1e9 * weight)
    return all(abs(total) <= len(terms) for total in totals.values())


def _among_the_others(cells: Sequence[Cell]) -> Iterator[tuple[dict[str, tuple[str, str]], list[float]]]:
    """The pairs of a factor's levels that leave out its first, such as one treatment against another."""
    for factor in cells[0]:
        levels = list(dict.fromkeys(cell[factor] for cell in cells))
        for base, level in combinations(levels[1:], 2) if len(levels) <= MOST_LEVELS_PAIRED else ():
            signs = [(cell[factor] == level) - (cell[factor] == base) for cell in cells]
            yield {factor: (level, base)}, [sign * len(levels) / len(cells) for sign in signs]


def cell_forecasts(design: Design, question: Question, expected: Expected, errors: Errors) -> list[CellForecast]:
    found: list[CellForecast] = []
    for cell in cells_asked(design, question):
        distribution = expected.cells.get(cell_name(cell), {})
        moments = Measure(question).moments(distribution) if question.has_mean else None
        shares = _labelled(question, distribution)
        # Percentiles are tenths by definition, so their shares have no error of their own.
        is_tenths = errors.slope is not None and in_percentiles(question)
        share_sd = errors.share_sd(shares.values(), expected.doubt) if shares and not is_tenths else None
        found.append(
            {
                "levels": cell,
                "replies": expected.replies.get(cell_name(cell), 0),
                "mean": mean_forecast(moments[0], question.span, expected.doubt, errors) if moments else None,
                "sd": math.sqrt(moments[1]) if moments else None,
                "shares": {label: _level(share, (0, 1), share_sd) for label, share in shares.items()},
            }
        )
    return found


def _labelled(question: Question, distribution: Distribution) -> Mapping[str, float]:
    """Options that have the same value were stated apart, and are kept as one."""
    if question.number or question.correct is not None:
        return dict(sorted(distribution.items(), key=lambda item: float(item[0])))
    if question.several or not distribution:
        return distribution
    labels: dict[str, list[str]] = {}
    for label, value in question.choices.items():
        labels.setdefault(number_text(value), []).append(label)
    keys = [*labels, *question.off_scale]
    return {" / ".join(labels.get(key, [key])): distribution.get(key, 0) for key in keys}


def mean_forecast(mean: float, span: tuple[float, float] | None, doubt: Unsure, errors: Errors) -> Figure:
    if span is None:
        return {"estimate": mean, "interval": None}
    return _level(mean, span, errors.mean_sd(100 * (mean - span[0]) / (span[1] - span[0]), doubt))


def _level(value: float, span: tuple[float, float], sd: float | None) -> Figure:
    if sd is None:
        return {"estimate": value, "interval": None}
    low, point = span[0], (span[1] - span[0]) / 100
    return {"estimate": value, "interval": [low + end * point for end in level_interval((value - low) / point, sd)]}


def effect_forecasts(design: Design, measure: Measure, expected: Expected, errors: Errors) -> list[EffectForecast]:
    moments = {name: measure.moments(distribution) for name, distribution in expected.cells.items()}
    levels = Levels(
        raw=means(measure, expected.raw),
        calibrated=means(measure, expected.cells),
        variances={name: both[1] for name, both in moments.items() if both},
        readings=expected.readings,
        doubt=expected.doubt,
        on_scale={} if errors.slope is None else _on_scale(measure.question, expected.cells),
    )
    outcome = Outcome(measure.question.id, measure.share_of, measure.span, ())
    return calibrated_effects(design, outcome, cells_asked(design, measure.question), levels, errors)


def _on_scale(question: Question, cells: Distributions) -> dict[str, float]:
    return {name: 1 - sum(shares.get(label, 0) for label in question.off_scale) for name, shares in cells.items()}


def calibrated_effects(
    design: Design, measure: Outcome, cells: Sequence[Cell], levels: Levels, errors: Errors
) -> list[EffectForecast]:
    point = point_of(measure.span, list(levels.variances.values()))
    found: list[EffectForecast] = []
    for pairs, terms in contrasts(cells):
        if cancels(terms, levels.readings):
            continue
        of_cells = _sum_of(terms, levels.calibrated)
        effect: EffectForecast = {
            "id": measure.id,
            "share_of": measure.share_of,
            **contrasted(pairs),
            "raw": _sum_of(terms, levels.raw),
            "estimate": None,
            "interval": None,
            "sign_probability": None,
            "error": None,
            "people_needed": None,
            "point": point,
            "sd": None if of_cells is None else math.sqrt(fmean(levels.variances[name] for _, name in terms)),
            "variance": len(design.cells) * sum(weight**2 / (levels.on_scale.get(name) or 1) for weight, name in terms),
        }
        differences = 2 ** (len(pairs) - 1)
        true = errors.effect(of_cells / point, differences, levels.doubt) if of_cells is not None and point else None
        if true:
            most = 100 * point * differences if measure.span else math.inf
            estimate, error = min(most, max(-most, point * true.mean)), point * true.sd
            effect["estimate"], effect["error"] = estimate, error
            effect["interval"] = [max(-most, estimate - Z * error), min(most, estimate + Z * error)]
            effect["sign_probability"] = Normal(abs(estimate), error).above(0) if estimate else 0.5
        found.append(effect)
    return found


def _sum_of(terms: Terms, levels: Mapping[str, float]) -> float | None:
    if not all(name in levels for _, name in terms):
        return None
    return round(math.fsum(weight * levels[name] for weight, name in terms), 12) + 0.0  # never -0.0
