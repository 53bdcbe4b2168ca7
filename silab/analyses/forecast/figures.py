"""From stated distributions to levels and calibrated effects."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, cast

from silab.analyses.curves.results import CurveEstimate
from silab.analyses.effects.contrasts import OfCells
from silab.analyses.effects.effect import Effect
from silab.analyses.effects.estimands import Estimand
from silab.analyses.effects.power import people_needed
from silab.analyses.effects.variable import ScoredItem, Variable
from silab.analyses.forecast.errors import Errors, Unsure
from silab.analyses.forecast.expected import ByQuestion, Expected, point_of
from silab.analyses.forecast.placing import PlacedCell, Placing, Stating
from silab.analyses.forecast.results import CellForecast
from silab.analyses.stated import Distributions
from silab.designs.measures import Distribution, QuestionMeasure, cell_name, in_percentiles
from silab.designs.model import Cell
from silab.questions.forms import number_text
from silab.questions.question import Question
from silab.stats.forecasts.calibration import Z_90, level_interval
from silab.stats.forecasts.updating import Normal
from silab.stats.power import variance_a_person

CORRELATION = 0.5  # of one person's answers in two conditions, which a forecaster does not state


class Stated(NamedTuple):
    """What is forecast of a variable in one cell."""

    raw: float  # its mean, before calibration
    mean: float
    sd: float
    on_scale: float  # the share of people whose answers count
    replies: int
    reading: Hashable  # equal for cells whose people have read the same before they answer


def stated_cells(placing: Placing, estimand: Estimand, expected: ByQuestion) -> list[Stated | None]:
    """For each of its cells. None where an item that the cell is asked has no usable forecast."""
    variable = estimand.variable
    return [_stated(variable, placing.placed(estimand, cell), cell, expected) for cell in variable.cells]


def _stated(variable: Variable, placed: PlacedCell, cell: Cell, expected: ByQuestion) -> Stated | None:
    """Nobody stated how a scale's items go together, so its sd is the most that it can be."""
    name, items = placed.cell, [item for _, item in placed.items]
    said = [expected.get(key, Expected()) for key, _ in placed.items]
    raw = _moments(items, [its.raw for its in said], name)
    calibrated = _moments(items, [its.cells for its in said], name)
    if not raw or not calibrated:
        return None
    off_scale = 0.0
    if not variable.composite:
        off_scale = fmean(
            sum(its.cells[name].get(label, 0) for label in item.question.off_scale)
            for item, its in zip(items, said, strict=True)
        )
    readings = (its.readings.get(name, cell_name(cell)) for its in said)
    raw_mean = fmean(mean for mean, _ in raw)
    calibrated_mean = fmean(mean for mean, _ in calibrated)
    sd = fmean(math.sqrt(variance) for _, variance in calibrated)
    return Stated(
        raw=placed.times * raw_mean,
        mean=placed.times * calibrated_mean,
        sd=placed.times * sd,
        on_scale=1 - off_scale,
        replies=min(its.replies.get(name, 0) for its in said),
        reading=tuple(zip((key for key, _ in placed.items), readings, strict=True)),
    )


def _moments(items: Sequence[ScoredItem], stated: Sequence[Distributions], cell: str) -> list[tuple[float, float]]:
    """Each item's mean and variance, or none if any lacks them."""
    moments = [item.moments(its[cell]) if cell in its else None for item, its in zip(items, stated, strict=True)]
    return [] if None in moments else list(filter(None, moments))


def doubt_about(placing: Placing, estimand: Estimand, expected: ByQuestion) -> Unsure:
    """Items' errors may all go one way, so a cell's doubt is the mean of theirs. The largest counts."""
    largest = Unsure(0, 0)
    for cell in estimand.variable.cells:
        if doubts := [expected.get(key, Expected()).doubt for key, _ in placing.placed(estimand, cell).items]:
            largest = max(largest, Unsure(*map(fmean, zip(*doubts, strict=True))))
    return largest


def cancels(contrast: OfCells, cells: Sequence[Stated | None]) -> bool:
    """Whether it is between versions that read the same, so that nothing shown can cause it."""
    totals: Counter[Hashable] = Counter()
    for place, (weight, cell) in enumerate(zip(contrast.coefficients.tolist(), cells, strict=True)):
        totals[cell.reading if cell else place] += round(1e9 * weight)
    return all(abs(total) <= len(cells) for total in totals.values())


def effect_forecasts(placing: Placing, estimand: Estimand, expected: ByQuestion, errors: Errors) -> Iterator[Effect]:
    variable = estimand.variable
    cells, doubt = stated_cells(placing, estimand, expected), doubt_about(placing, estimand, expected)
    point = point_of(variable.span, [cell.sd**2 for cell in cells if cell])
    for contrast in estimand.contrasts:
        if not isinstance(contrast, OfCells) or cancels(contrast, cells):
            continue
        terms = [(weight, cell) for weight, cell in zip(contrast.coefficients.tolist(), cells, strict=True) if weight]
        stated = [(weight, cell) for weight, cell in terms if cell]
        is_whole = len(stated) == len(terms)
        raw = _sum_of([weight * cell.raw for weight, cell in stated]) if is_whole else None
        sd = math.sqrt(fmean(cell.sd**2 for _, cell in stated)) if is_whole else None
        figures = {
            "id": variable.id,
            "share_of": variable.share_of,
            "is_share": variable.is_share,
            "kind": contrast.kind,
            "levels": contrast.levels,
            "raw": raw,
            **dict.fromkeys(("estimate", "interval", "sign_probability", "error", "people_needed")),
            "point": point,
            "sd": sd,
            "variance": _variance(estimand, contrast, stated if is_whole and errors.slope is not None else ()),
            "method": contrast.method,
        }
        effect = as_effect(figures, variable.span, estimand.study_cells)
        if is_whole and point:
            calibrate(effect, _sum_of([weight * cell.mean for weight, cell in stated]), doubt, errors, contrast.apart)
        effect["people_needed"] = people_needed(effect)
        yield effect


def as_effect(figures: Mapping[str, object], span: Sequence[float] | None, study_cells: int) -> Effect:
    """With what every effect says of its measure and its study. A forecast has no n, se or p."""
    usual = {
        "strategy": "forecast",
        "sample": "forecast",
        "is_share": figures["share_of"] is not None,
        "range": list(span) if span else None,
        "method": "between",
        "planning": {"groups": study_cells},
    }
    return cast(Effect, {**figures, **{key: value for key, value in usual.items() if key not in figures}})


def _variance(estimand: Estimand, contrast: OfCells, terms: Sequence[tuple[float, Stated]]) -> float | None:
    """In a study of one person with an sd of 1. Between subjects, it allows for the answers off the scale."""
    if not (precision := contrast.planned(estimand.variable, estimand.study_cells)):
        return None
    if (alike := precision.planning.variance_if_alike) is not None:
        return variance_a_person(precision.variance, alike, CORRELATION)
    if not terms:
        return precision.variance
    return estimand.study_cells * sum(weight**2 / (cell.on_scale or 1) for weight, cell in terms)


def calibrate(effect: Effect, of_cells: float, doubt: Unsure, errors: Errors, apart: float = 1) -> None:
    point, differences = effect["point"], 2 ** (len(effect["levels"]) - 1)
    if not (true := errors.effect(of_cells / point, differences, doubt)):
        return
    most = 100 * point * differences if effect["range"] else math.inf
    estimate, error = min(most, max(-most, point * true.mean)), point * true.sd * math.sqrt(apart)
    effect["estimate"], effect["error"] = estimate, error
    effect["interval"] = [max(-most, estimate - Z_90 * error), min(most, estimate + Z_90 * error)]
    effect["sign_probability"] = Normal(abs(estimate), error).above(0) if estimate else 0.5


def _sum_of(parts: Sequence[float]) -> float:
    return round(math.fsum(parts), 12) + 0.0  # never -0.0


def score_forecasts(placing: Placing, estimand: Estimand, expected: ByQuestion, errors: Errors) -> list[CellForecast]:
    """A scale's cells, made from those of its items. The forecaster is never told of it."""
    scale, doubt = estimand.variable, doubt_about(placing, estimand, expected)
    found: list[CellForecast] = []
    for levels, cell in zip(scale.cells, stated_cells(placing, estimand, expected), strict=True):
        if cell:
            mean = mean_forecast(cell.mean, scale.span, doubt, errors)
            found.append({"levels": dict(levels), "replies": cell.replies, "mean": mean, "sd": cell.sd, "shares": {}})
        else:
            found.append({"levels": dict(levels), "replies": 0, "mean": None, "sd": None, "shares": {}})
    return found


def cell_forecasts(stating: Stating, expected: Expected, errors: Errors) -> list[CellForecast]:
    question, found = stating.question, list[CellForecast]()
    for cell in stating.cells:
        distribution = expected.cells.get(cell_name(cell), {})
        moments = QuestionMeasure(question).moments(distribution) if question.has_mean else None
        shares = _labelled(question, distribution)
        # Percentiles are tenths by definition, so their shares have no error of their own.
        is_tenths = errors.slope is not None and in_percentiles(question)
        share_sd = errors.share_sd(shares.values(), expected.doubt) if shares and not is_tenths else None
        mean = mean_forecast(moments[0], question.span, expected.doubt, errors) if moments else None
        sd = math.sqrt(moments[1]) if moments else None
        found.append(
            {
                "levels": dict(cell),
                "replies": expected.replies.get(cell_name(cell), 0),
                "mean": mean,
                "sd": sd,
                "shares": {label: level_forecast(share, (0, 1), share_sd) for label, share in shares.items()},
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


def mean_forecast(mean: float, span: tuple[float, float] | None, doubt: Unsure, errors: Errors) -> CurveEstimate:
    if span is None:
        return {"estimate": mean, "interval": None}
    return level_forecast(mean, span, errors.mean_sd(100 * (mean - span[0]) / (span[1] - span[0]), doubt))


def level_forecast(value: float, span: tuple[float, float], sd: float | None) -> CurveEstimate:
    if sd is None:
        return {"estimate": value, "interval": None}
    low, point = span[0], (span[1] - span[0]) / 100
    return {"estimate": value, "interval": [low + end * point for end in level_interval((value - low) / point, sd)]}
