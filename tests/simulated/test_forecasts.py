"""A forecast's intervals, its check of skill and its chances, against a known truth."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from silab.analyses.calibration.checking import judge
from silab.analyses.calibration.record import ForecastAndObserved, compared, mean_pair
from silab.bank.basis import shipped
from silab.bank.checks import load_check
from silab.evidence.bank import Observed
from silab.stats.forecasts.calibration import Z_90, Compared, angle, beats_no_effect, fit_effects, held_out
from silab.stats.forecasts.doubt import Miss, TrackRecord, doubt_as_angle, moved
from silab.stats.forecasts.doubt import fit as fit_doubts
from silab.stats.forecasts.updating import Normal, chances
from tests.conftest import ROOT
from tests.forecasts import random_forecast
from tests.simulated.chance import assert_seldom

SHIPPED, CHECK = shipped().calibration, load_check()
SLOPE, BASE, GROWTH = 0.7, 4, 0.2


def effects_of(draw, studies, slope=SLOPE, each=4):
    """Half of the error's variance is shared within a study."""
    study = np.repeat(np.arange(studies), each)
    forecast = draw.standard_t(4, len(study)) * 8
    error = (draw.normal(size=studies)[study] + draw.normal(size=len(study))) / np.sqrt(2)
    true = slope * forecast + error * np.hypot(BASE, GROWTH * forecast)
    noise = draw.uniform(2, 20, len(study))
    return Compared(
        study, np.ones(len(study)), forecast, true + draw.normal(0, np.sqrt(noise)), noise, noise * np.nan
    ), true


@pytest.mark.parametrize("studies", [8, 50])
def test_a_calibration_covers_the_true_effects_of_new_studies(studies):
    draw, inside = np.random.default_rng(studies), []
    for _ in range(150):
        fit, (new, true) = fit_effects(effects_of(draw, studies)[0]), effects_of(draw, 20)
        inside += list(abs(true - fit.slope * new.forecast) <= Z_90 * np.hypot(fit.base, fit.growth * new.forecast))
    print(f"covers {np.mean(inside):.1%}")
    assert 0.88 <= np.mean(inside) <= 0.96


@pytest.mark.parametrize("studies", [8, 30])
def test_a_bank_of_large_effects_does_not_promise_too_much_for_a_small_one(studies):
    draw, covered = np.random.default_rng(studies), []
    for _ in range(200):
        forecast, noise = draw.uniform(0, 30, studies), np.full(studies, 8.0)
        observed = SLOPE * forecast + draw.normal(0, np.sqrt(BASE**2 + noise))
        fit = fit_effects(Compared(np.arange(studies), np.ones(studies), forecast, observed, noise, noise * np.nan))
        covered.append(
            np.mean(abs(draw.normal(2 * SLOPE, BASE, 50) - 2 * fit.slope) <= Z_90 * np.hypot(fit.base, 2 * fit.growth))
        )
    print(f"covers {np.mean(covered):.1%}")
    assert np.mean(covered) >= 0.86


def test_no_study_helps_to_calibrate_itself():
    effects, _ = effects_of(np.random.default_rng(0), 10)
    own = effects.study == 3
    changed = replace(effects, observed=effects.observed + 50 * own)
    for before, after in zip(held_out(effects), held_out(changed), strict=True):
        assert np.array_equal(before[own], after[own])
        assert not np.array_equal(before[~own], after[~own])


def test_forecasts_that_know_nothing_seldom_pass_for_skilled():
    draw = np.random.default_rng(1)
    banks = [effects_of(draw, 8, slope=0)[0] for _ in range(150)]
    assert_seldom([beats_no_effect(bank, held_out(bank)[0]) for bank in banks], 0.05)


def errors_of(draw, size, added):
    """Its doubts, and its errors in effects and in levels: the usual ones, and `added` times its doubt more."""
    doubts = draw.uniform(2, 8, size)
    effects = draw.normal(0, np.hypot(SHIPPED.effects.sd(doubts), added * doubts))
    levels = draw.normal(0, np.hypot(SHIPPED.means.sd(doubts), added * doubts))
    return doubts, effects, levels


def reply_with(draw, added):
    reply = {}
    for id_, experiment, doubt, effect_error, level_error in zip(
        CHECK.ids, CHECK.experiments, *errors_of(draw, len(CHECK.ids), added), strict=True
    ):
        a, b = (draw.normal(people.mean, np.sqrt(people.variance / people.n)) for people in experiment.people)
        middle, half = (a + b) / 2 + level_error, (b - a + effect_error) / SHIPPED.slope / 2
        reply[id_] = [*np.clip([middle - half, middle + half], 0, 100), doubt, doubt]
    return reply


@pytest.mark.parametrize(("added", "most_widening"), [(0, 1.25), (1, 2), (2, 3)])
def test_a_forecaster_that_is_too_sure_of_itself_still_covers(added, most_widening):
    draw, effects, levels, widenings = np.random.default_rng(added), [], [], []
    for _ in range(300):
        verdict = judge(CHECK, reply_with(draw, added), SHIPPED)
        if not verdict.skill:
            continue
        calibration = SHIPPED.widened(verdict.effects_widening, verdict.levels_widening)
        doubts, effect_errors, level_errors = errors_of(draw, 100, added)
        effects.append(np.mean(abs(effect_errors) <= Z_90 * calibration.effects.sd(doubts)))
        levels.append(np.mean(abs(level_errors) <= Z_90 * calibration.means.sd(doubts)))
        widenings.append(verdict.effects_widening)
    print(f"{len(effects)} pass; effects {np.mean(effects):.1%}, levels {np.mean(levels):.1%}")
    assert min(np.mean(effects), np.mean(levels)) >= 0.85
    assert 1 <= min(widenings) <= np.mean(widenings) <= most_widening
    assert added or len(effects) == 300


def test_random_replies_fail_the_check():
    prompt, passed = CHECK.prompt(after_a_study=False), 0
    for seed in range(100):
        reply = {entry["id"]: entry["numbers"] for entry in random_forecast(prompt, random.Random(seed))["forecasts"]}
        passed += judge(CHECK, reply, SHIPPED).skill
    assert passed <= 5


def test_forecasts_of_no_effect_or_of_small_noise_fail_the_check():
    draw = np.random.default_rng(0)
    assert not judge(CHECK, {id_: [50, 50, 30, 30] for id_ in CHECK.ids}, SHIPPED).skill
    timid = [{id_: [50, draw.normal(50, 2), 5, 5] for id_ in CHECK.ids} for _ in range(300)]
    assert_seldom([judge(CHECK, reply, SHIPPED).skill for reply in timid], 0.05)


def test_the_large_chat_model_passes_the_check():
    replies = json.loads((ROOT / "benchmarks" / "forecast_replies.json").read_text())
    (reply,) = (reply for reply in replies.values() if "X1" in reply)
    assert judge(CHECK, reply, SHIPPED).skill


def yes_or_no(draw, questions, people, worse):
    """Each question's forecast, doubt, true share and people's share. Errors are `worse` times the usual."""
    for _ in range(questions):
        forecast, doubt = draw.uniform(15, 85), draw.uniform(3, 9)
        sd = worse * SHIPPED.shares.sd(doubt_as_angle(doubt, forecast))
        true = np.sin(np.clip(draw.normal(angle(forecast), sd), 0, 50 * np.pi) / 100) ** 2
        yield forecast, doubt, 100 * true, 100 * draw.binomial(people, true) / people


# With no bank, errors of twice the usual size are covered 59% of the time. A small bank can show only a part of that.
@pytest.mark.parametrize(("worse", "least"), [(1, 0.87), (2, 0.75)])
@pytest.mark.parametrize(("questions", "people"), [(8, 30), (8, 100), (40, 30), (40, 100)])
def test_a_small_bank_of_questions_does_not_promise_too_much(questions, people, worse, least):
    draw, covered = np.random.default_rng(questions + people), []
    for _ in range(100):
        rows = [
            (
                place,
                1,
                mean_pair(forecast, Observed(said, said * (100 - said), people), doubt)._replace(noise=2500 / people),
            )
            for place, (forecast, doubt, _, said) in enumerate(yes_or_no(draw, questions, people, worse))
        ]
        calibration = moved(SHIPPED, TrackRecord(compared([]), compared([]), compared(rows)))
        covered += [
            abs(angle(true) - angle(forecast)) <= Z_90 * calibration.shares.sd(doubt_as_angle(doubt, forecast))
            for forecast, doubt, true, _ in yes_or_no(draw, 10, people, worse)
        ]
    print(f"covers {np.mean(covered):.1%}")
    assert np.mean(covered) >= least


def experiments(draw, studies, people, slope, miss):
    forecast, doubt = draw.standard_t(4, studies) * 8, draw.uniform(2, 8, studies)
    true, noise = slope * forecast + draw.normal(0, miss.sd(doubt)), 4 * 28**2 / people
    observed = draw.normal(true, np.sqrt(noise))
    pairs = [ForecastAndObserved(*numbers, noise, own) for *numbers, own in zip(forecast, observed, doubt, strict=True)]
    return compared([(place, 1, pair) for place, pair in enumerate(pairs)]), true


@pytest.mark.parametrize(("studies", "people"), [(8, 30), (8, 100), (40, 30), (40, 100)])
def test_a_small_bank_of_experiments_does_not_promise_too_much(studies, people):
    draw, covered = np.random.default_rng(studies + people), []
    slope, miss = SHIPPED.slope, SHIPPED.effects
    for _ in range(100):
        bank, _ = experiments(draw, studies, people, slope, miss)
        calibration = moved(SHIPPED, TrackRecord(bank, compared([]), compared([])))
        new, true = experiments(draw, 30, people, slope, miss)
        covered += list(abs(true - calibration.slope * new.forecast) <= Z_90 * calibration.effects.sd(new.doubt))
    print(f"covers {np.mean(covered):.1%}")
    assert np.mean(covered) >= 0.87


def test_a_large_bank_shows_its_own_slope_and_error():
    miss = Miss(factor=2, growth=SHIPPED.effects.growth)
    bank, _ = experiments(np.random.default_rng(0), 2000, 1000, 0.5, miss)
    for calibration in (moved(SHIPPED, TrackRecord(bank, bank, bank)), fit_doubts(TrackRecord(bank, bank, bank))):
        assert calibration.slope == pytest.approx(0.5, abs=0.05)
        assert calibration.effects.sd(5) == pytest.approx(miss.sd(5), rel=0.1)


def test_the_chance_of_a_significant_result_is_its_rate():
    draw, people, runs = np.random.default_rng(2), 100, 6000
    true = draw.normal(6, 5, runs)[:, None]
    found = stats.ttest_ind(draw.normal(true, 28, (runs, people)), draw.normal(0, 28, (runs, people)), axis=1)
    rates = [np.mean((found.pvalue < 0.05) & (sign * found.statistic > 0)) for sign in (1, -1)]
    assert chances(Normal(6, 5), 28 * np.sqrt(2 / people), stats.t.isf(0.025, 198)) == pytest.approx(rates, abs=0.015)
