"""How well a bank was forecast. No study is judged by a fit that it was part of."""

import math
from functools import partial
from statistics import fmean
from typing import TypedDict

import numpy as np

from silab.analyses.calibration.held_out import Predicted, by_doubt, effects_by_size, levels_alike
from silab.analyses.calibration.record import Values, effects_of, levels_of
from silab.designs.measures import distance
from silab.evidence.bank import BankForecasts, Stated, StudyBank
from silab.stats.forecasts.calibration import Compared, beats_no_effect, correlation, slope_of
from silab.stats.forecasts.doubt import Calibration, moved
from silab.stats.forecasts.updating import Normal
from silab.stats.paired import Floats

FEWEST_STUDIES = 8
LARGEST_STUDIES = 5
MOST_PLOTTED = 1500


class EffectScores(TypedDict):
    studies: int
    effects: int
    r: float | None
    r_without_largest: float | None
    rmse: float
    rmse_calibrated: float
    rmse_no_effect: float
    rmse_replication: float
    slope: float
    coverage: float
    half_width: float
    worth: float | None
    sign_expected: float
    sign_right: float
    skill: bool
    intervals: dict[str, list[float]]


class LevelScores(TypedDict):
    studies: int
    rmse: float
    coverage: float
    half_width: float


class BankScores(TypedDict):
    format: int
    bank: str
    effects: EffectScores | None
    means: LevelScores | None
    shares: LevelScores | None
    distance: float | None  # total variation
    compared: list[tuple[float, float]]
    warnings: list[str]


def mean_distance(bank: StudyBank, stated: Stated) -> float | None:
    """Over cells of questions that take one option."""
    distances = [
        distance(measure.question, said, study.counts[name][cell])
        for study in bank.studies
        for name, outcomes in study.measures.items()
        for measure, cells in outcomes[:1]
        for cell in cells
        if (measure.question.options or measure.question.scale)
        and (said := stated.get(study.id, {}).get(name, {}).get(cell))
    ]
    return fmean(distances) if distances else None


def score_effects(effects: Compared, variances: Floats, predicted: Predicted) -> EffectScores:
    forecast, observed, calibrated = effects.forecast, effects.observed, predicted.estimate
    raw_miss, miss = (observed - forecast) ** 2, (observed - calibrated) ** 2
    spread = np.sqrt(predicted.sd**2 + effects.noise)
    largest = np.argsort(-np.bincount(effects.study, effects.weight * observed**2))[:LARGEST_STUDIES]
    weights, raw, missed, products, forecasts, observations = effects.resampled(
        np.ones(len(miss)), raw_miss, miss, forecast * observed, forecast**2, observed**2
    )
    drawn = {
        "r": products / np.sqrt(np.maximum(forecasts * observations, 1e-12)),
        "rmse": np.sqrt(raw / weights),
        "rmse_calibrated": np.sqrt(missed / weights),
    }
    own_error = effects.mean(miss - effects.noise)
    sure = np.array([Normal(abs(effect), error).above(0) for effect, error in zip(calibrated, spread, strict=True)])
    return EffectScores(
        studies=effects.studies,
        effects=len(miss),
        r=correlation(effects),
        r_without_largest=correlation(effects.where(~np.isin(effects.study, largest))),
        rmse=math.sqrt(effects.mean(raw_miss)),
        rmse_calibrated=math.sqrt(effects.mean(miss)),
        rmse_no_effect=math.sqrt(effects.mean(observed**2)),
        rmse_replication=math.sqrt(2 * effects.mean(effects.noise)),
        slope=slope_of(effects),
        coverage=effects.mean(predicted.covers(effects)),
        half_width=effects.mean(predicted.reach(effects)),
        worth=4 * effects.mean(variances) / own_error if own_error > 0 else None,
        sign_expected=effects.mean(sure),
        sign_right=effects.mean((1 + np.sign(calibrated * observed)) / 2),
        skill=beats_no_effect(effects, calibrated),
        intervals={name: np.quantile(values, [0.025, 0.975]).tolist() for name, values in drawn.items()},
    )


def score_levels(levels: Compared, predicted: Predicted) -> LevelScores:
    reach = predicted.reach(levels)
    forecast, observed, low, high = (
        100 * np.sin(np.clip(angles, 0, 50 * math.pi) / 100) ** 2
        for angles in (predicted.estimate, levels.observed, predicted.estimate - reach, predicted.estimate + reach)
    )
    return LevelScores(
        studies=levels.studies,
        rmse=math.sqrt(levels.mean((forecast - observed) ** 2)),
        coverage=levels.mean(predicted.covers(levels)),
        half_width=levels.mean(high - low) / 2,
    )


def plotted(effects: Compared, calibrated: Floats) -> list[tuple[float, float]]:
    step = math.ceil(len(calibrated) / MOST_PLOTTED)
    return list(zip(calibrated[::step].round(2).tolist(), effects.observed[::step].round(2).tolist(), strict=True))


def score_bank(
    bank: StudyBank, values: Values, forecasts: BankForecasts, prior: Calibration | None = None
) -> BankScores:
    """Levels are judged only from stated distributions, since other `values` may be centred.

    With a `prior`, intervals come from the stated doubts, as they would in a forecast that the other studies had moved.
    """
    effects, variances = effects_of(bank, values, forecasts.doubts)
    means, shares = levels_of(bank, forecasts)
    doubted = by_doubt(bank, forecasts, partial(moved, prior)) if prior else None
    scores = BankScores(
        format=1,
        bank=bank.name,
        effects=None,
        means=None,
        shares=None,
        distance=mean_distance(bank, forecasts.stated),
        compared=[],
        warnings=[],
    )
    if means.studies >= FEWEST_STUDIES:
        scores["means"] = score_levels(means, doubted.means if doubted else levels_alike(means))
    if shares.studies >= FEWEST_STUDIES:
        scores["shares"] = score_levels(shares, doubted.shares if doubted else levels_alike(shares))
    if effects.studies < FEWEST_STUDIES:
        scores["warnings"].append(too_small(bank.name))
        return scores
    predicted = doubted.effects if doubted else effects_by_size(effects)
    scores["effects"] = score_effects(effects, variances, predicted)
    scores["compared"] = plotted(effects, predicted.estimate)
    return scores


def too_small(bank: str) -> str:
    return (
        f"Too few studies to score effects: it takes {FEWEST_STUDIES} of the bank {bank} that have forecasts and"
        " people in two conditions or more, and waves of one design count once. Add some with `silab bank add`, or"
        " use the bank tess."
    )
