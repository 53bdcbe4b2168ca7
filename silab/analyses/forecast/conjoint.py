"""A conjoint's forecast: stated marginal means made to agree and calibrated, their AMCEs, and values in money."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from silab.analyses.curves.results import CurveEstimate, Worth, of_amounts
from silab.analyses.curves.worth import price_of, worth_of
from silab.analyses.effects.amces import Amce
from silab.analyses.effects.effect import AMCE, Effect, Planning, planning_of
from silab.analyses.effects.estimands import estimands_of
from silab.analyses.effects.power import people_needed
from silab.analyses.effects.variable import Variable
from silab.analyses.forecast.curves import FORECAST
from silab.analyses.forecast.errors import Errors, Unsure
from silab.analyses.forecast.expected import USUAL_SD
from silab.analyses.forecast.figures import as_effect, calibrate, mean_forecast
from silab.analyses.forecast.results import ConjointForecast, MarginalForecast
from silab.analyses.stated import Cells, doubt_of, mixture, said_in
from silab.designs.levels.profiles import ProfileSpace, profile_space
from silab.designs.model import Design
from silab.designs.plan.targets import stated_key
from silab.journal.answers import OF_PROFILES, Answers
from silab.stats.amounts.curves import drift, trend_weights
from silab.stats.amounts.marginals import grand_mean, possible_part
from silab.stats.amounts.money import Ratio, fieller
from silab.stats.forecasts.calibration import Z_90
from silab.stats.repeated.least_squares import FEWEST_CLUSTERS


class ConjointForecasts(NamedTuple):
    figures: ConjointForecast
    effects: list[Effect]
    worth: list[Worth]
    warnings: list[str]


class _Outcome:
    """One outcome's replies for one group. Its means run from 0 to 1, whatever the outcome's range."""

    def __init__(self, design: Design, space: ProfileSpace, variable: Variable, said: Cells, errors: Errors) -> None:
        assert design.conjoint
        assert variable.span
        self.variable, self._span, self._space, self._errors = variable, variable.span, space, errors
        self._judgements = [each for each in design.conjoint.judgements if each.outcome == variable.id]
        self._stated = {name: mixture([own.distribution for own in replies]) for name, replies in said.items()}
        self._doubts = {name: Unsure(*doubt_of({name: said[name]}) or (0, 0)) for name in space.attributes}
        means = {name: np.array([self._stated[name][level] for level in its]) for name, its in space.attributes.items()}
        shares = {name: np.array(space.shares(name)) for name in means}
        task = self._judgements[0]
        offered, forced = len(task.profiles), bool(task.chosen) and 0 not in task.chosen.values()
        self._mean = grand_mean(means, shares, offered, forced=forced)
        self._deviations = {name: own - shares[name] @ own for name, own in means.items()}
        slopes = {name: self._slope(name) for name in means}
        calibrated = {name: slopes[name] * own for name, own in self._deviations.items()}
        restricted = {name for rule in space.rules for name in rule}
        parts = possible_part(calibrated, shares, self._mean, offered, forced=forced, restricted=restricted)
        self._scales = {name: slopes[name] * parts[name] for name in means}

    def _slope(self, attribute: str) -> float:
        """As for any forecast, no difference is changed by more than the doubt about it."""
        slope, widest = self._errors.slope or 1, 100 * float(np.ptp(self._deviations[attribute]))
        most = self._doubts[attribute].differences / widest if widest else 1
        return min(1 + most, max(1 - most, slope))

    def marginal_means(self, group: str | None) -> Iterator[MarginalForecast]:
        low, high = self._span
        for attribute, levels in self._space.attributes.items():
            means = self._mean + self._scales[attribute] * self._deviations[attribute]
            for level, mean in zip(levels, np.clip(means, 0, 1).tolist(), strict=True):
                yield {
                    "id": self.variable.id,
                    "is_share": self.variable.is_share,
                    "group": group,
                    "attribute": attribute,
                    "level": level,
                    "raw": low + (high - low) * self._stated[attribute][level],
                    **mean_forecast(low + (high - low) * mean, self._span, self._doubts[attribute], self._errors),
                }

    def amce(self, attribute: str, level: str) -> Effect | None:
        """From the profiles that could have either level. None if there are no such profiles."""
        space, base = self._space, self._space.attributes[attribute][0]
        comparison, variance = space.comparison_for(attribute, level), space.variance(attribute, level)
        if not (comparison and variance):
            return None
        stated, width = self._stated[comparison.name], self._span[1] - self._span[0]
        raw = round(width * (stated[level] - stated[base]), 12) + 0.0
        profiles = len({(each.task, profile) for each in self._judgements for profile in each.profiles})
        sd = math.sqrt(self._mean * (1 - self._mean)) if self.variable.is_share else width * USUAL_SD / 100
        planning = Planning(
            fewest=FEWEST_CLUSTERS,
            profiles=profiles,
            tasks=len({each.task for each in self._judgements}),
            sd=sd if self.variable.is_share else None,
        )
        figures = {
            "id": self.variable.id,
            "share_of": None,
            "is_share": self.variable.is_share,
            "kind": AMCE,
            "levels": {attribute: [level, base]},
            "raw": raw,
            **dict.fromkeys(("estimate", "interval", "sign_probability", "error", "people_needed")),
            "point": width / 100,
            "sd": sd,
            "variance": variance / profiles,
            "method": Amce.method,
            "planning": planning_of(planning),
            "restricted": bool(comparison.without),
        }
        effect = as_effect(figures, self._span, study_cells=1)
        calibrate(effect, raw * self._scales[attribute], self._doubts[attribute], self._errors)
        effect["people_needed"] = people_needed(effect)
        return effect


def outcomes_of(design: Design) -> list[Variable]:
    """A conjoint's that can be forecast, which takes a range."""
    return [estimand.variable for estimand in estimands_of(design) if estimand.of_profiles and estimand.variable.span]


def conjoint_forecasts(design: Design, answers: Answers, groups: Sequence[str], errors: Errors) -> ConjointForecasts:
    space, said = profile_space(design), said_in(answers)
    forbidden = [{name: list(levels) for name, levels in rule.items()} for rule in space.rules]
    attributes = {name: list(levels) for name, levels in space.attributes.items()}
    found = ConjointForecasts({"attributes": attributes, "forbidden": forbidden, "marginal_means": []}, [], [], [])
    for variable in outcomes_of(design):
        for group in (None, *groups):
            if not (replies := said.get((group, stated_key(variable.id, OF_PROFILES)))):
                found.warnings.append(f"{variable.id} has no usable forecast{f' for {group}' if group else ''}.")
                continue
            outcome = _Outcome(design, space, variable, replies, errors)
            found.figures["marginal_means"] += outcome.marginal_means(group)
            if group is None:
                _add_effects(found, design, outcome)
    return found


def _add_effects(found: ConjointForecasts, design: Design, outcome: _Outcome) -> None:
    attributes = found.figures["attributes"]
    every = {(name, level): outcome.amce(name, level) for name, levels in attributes.items() for level in levels[1:]}
    amces = {key: effect for key, effect in every.items() if effect}
    found.effects.extend(amces.values())
    if lacking := [" ".join(key) for key in every if key not in amces]:
        found.warnings.append(f"No AMCE for {', '.join(lacking)}: no profile could have the baseline in its place.")
    if worth := _worth(design, outcome.variable.id, attributes, amces):
        found.worth.append(worth)


def _worth(
    design: Design, outcome: str, attributes: Mapping[str, Sequence[str]], amces: Mapping[tuple[str, str], Effect]
) -> Worth | None:
    """Errors in the two parts of a ratio are taken as independent, which errs on the wide side."""
    if not (price := price_of(design, attributes)):
        return None
    name, amounts = price
    known = {level: amces[name, level] for level in attributes[name] if (name, level) in amces}
    heights = {attributes[name][0]: 0.0, **{level: effect["estimate"] or 0 for level, effect in known.items()}}
    levels = [level for level in amounts.values if level in heights]
    if len(levels) < 2:
        return None
    values = [amounts.values[level] for level in levels]
    weights, width = trend_weights(values), values[-1] - values[0]
    slope = float(weights @ [heights[level] for level in levels]) / width
    apart = max(1.0, float(weights @ drift(len(levels)) @ weights))
    slope_sd = math.sqrt(apart) * max(effect["error"] or 0 for effect in known.values()) / width

    def ratio_of(attribute: str, level: str) -> Ratio | None:
        if not (effect := amces.get((attribute, level))):
            return None
        return fieller(effect["estimate"] or 0, -slope, np.diag([(effect["error"] or 0) ** 2, slope_sd**2]), Z_90)

    figure = CurveEstimate(estimate=slope, interval=[slope - Z_90 * slope_sd, slope + Z_90 * slope_sd])
    return worth_of(
        of_amounts(outcome, FORECAST, FORECAST, *price), "the forecast's AMCEs", attributes, figure, ratio_of
    )
