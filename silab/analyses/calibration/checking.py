"""Judging a model by its reply to the check questions."""

import math

from silab.analyses.calibration.record import ForecastAndObserved, compared, mean_pair
from silab.evidence.check import CheckReply, CheckVerdict, SkillCheck
from silab.stats.forecasts.calibration import correlation
from silab.stats.forecasts.doubt import CHECK_SCALE, LEAST_DOUBT, Calibration, widening

# Twenty unrelated forecasts pass this once in a hundred times. They may beat no effect by luck, if they are small.
LEAST_CORRELATION = 0.5


def judge(check: SkillCheck, reply: CheckReply, calibration: Calibration) -> CheckVerdict:
    """So few effects give a noisy ratio, so it may widen the doubts and never narrow them."""
    effect_rows, level_rows = [], []
    for place, (id_, experiment) in enumerate(zip(check.ids, check.experiments, strict=True)):
        mean_a, mean_b, difference_doubt, level_doubt = reply[id_]
        people_a, people_b = experiment.people
        noise = people_a.variance / people_a.n + people_b.variance / people_b.n
        effect = ForecastAndObserved(
            mean_b - mean_a, people_b.mean - people_a.mean, noise, max(LEAST_DOUBT, difference_doubt)
        )
        effect_rows.append((place, 1.0, effect))
        for mean, people in ((mean_a, people_a), (mean_b, people_b)):
            level_rows.append((place, 0.5, mean_pair(mean, people, max(LEAST_DOUBT, level_doubt))))
    effects, levels = compared(effect_rows), compared(level_rows)
    calibrated = calibration.slope * effects.forecast
    miss = math.sqrt(effects.mean((effects.observed - calibrated) ** 2))
    miss_of_no_effect = math.sqrt(effects.mean(effects.observed**2))
    return CheckVerdict(
        skill=miss < miss_of_no_effect and (correlation(effects) or 0) > LEAST_CORRELATION,
        miss=miss,
        miss_of_no_effect=miss_of_no_effect,
        effects_widening=max(1, widening(effects, calibration.slope, calibration.effects, CHECK_SCALE)),
        levels_widening=max(1, widening(levels, 1, calibration.means, CHECK_SCALE)),
    )
