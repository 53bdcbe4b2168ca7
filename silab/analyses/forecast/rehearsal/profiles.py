"""What a conjoint's forecast expects of one task: each profile's levels add their AMCEs to the mean."""

from collections.abc import Mapping
from statistics import fmean

from silab.analyses.effects.effect import AMCE
from silab.analyses.forecast.results import ForecastFigures
from silab.designs.flows.conjoints import Conjoint, words
from silab.designs.flows.model import Judgement


class ProfileForecast:
    """Of one outcome."""

    def __init__(self, conjoint: Conjoint, forecast: ForecastFigures, outcome: str) -> None:
        self._conjoint, figures = conjoint, forecast["conjoint"]
        means = [own for own in figures["marginal_means"] if own["id"] == outcome and own["group"] is None]
        self._mean = fmean(own["estimate"] or 0 for own in means)
        amces = {
            (attribute, level): effect["estimate"] or 0
            for effect in forecast["effects"]
            if (effect["id"], effect["kind"]) == (outcome, AMCE)
            for attribute, (level, _) in effect["levels"].items()
        }
        self._lifts: dict[tuple[str, str], float] = {}
        for attribute, levels in figures["attributes"].items():
            own = {level: amces.get((attribute, level), 0) for level in levels}
            self._lifts |= {(words(attribute), words(level)): own[level] - fmean(own.values()) for level in levels}

    def _lift(self, fields: Mapping[str, str], task: int, profile: int) -> float:
        rows = self._conjoint.fields(task, profile)
        shown = ((words(fields.get(name, "")), words(fields.get(level, ""))) for name, level in rows)
        return sum(self._lifts.get(pair, 0) for pair in shown)

    def rating(self, fields: Mapping[str, str], judgement: Judgement) -> float:
        return self._mean + self._lift(fields, judgement.task, judgement.profiles[0])

    def choices(self, fields: Mapping[str, str], judgement: Judgement) -> dict[str, float]:
        """By option. What one profile gains, the others lose."""
        lifts = {profile: self._lift(fields, judgement.task, profile) for profile in judgement.profiles}
        shares = {0: max(0, 1 - self._mean * len(lifts))}
        for profile, lift in lifts.items():
            others = fmean([own for other, own in lifts.items() if other != profile] or [0])
            shares[profile] = min(1, max(0, self._mean + lift - others))
        if len(lifts) == 1:
            shares[0] = 1 - shares[judgement.profiles[0]]
        return {label: shares[profile] for label, profile in judgement.chosen.items()}
