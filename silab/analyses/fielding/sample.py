"""The number of people to field, and the forecast effects that the study registers."""

from collections.abc import Sequence
from typing import NamedTuple

from silab.analyses.effects.effect import AMCE, Effect
from silab.analyses.effects.estimands import Estimand
from silab.analyses.effects.power import Aim, sample_sizes
from silab.analyses.forecast.lead import effects_of
from silab.analyses.forecast.results import ForecastFigures
from silab.analyses.forecast.sizing import study_size
from silab.base.errors import InputError


class Sample(NamedTuple):
    people: int | None  # as the researcher gave it, or else as is needed
    needed: int | None
    effects: list[Effect]
    smallest: tuple[str, float] | None = None  # a measure, and the smallest effect on it that matters
    unsized: Sequence[str] = ()  # the measures and factors that the forecast's size is not for


def tested(estimands: Sequence[Estimand]) -> list[Estimand]:
    """The declared outcomes, or else all that has an effect, or else all."""
    compared = [estimand for estimand in estimands if estimand.contrasts or estimand.of_profiles]
    return [estimand for estimand in compared if estimand.outcome or estimand.of_profiles] or compared or [*estimands]


def sample_for(
    estimands: Sequence[Estimand], forecast: ForecastFigures | None, people: int | None, aim: Aim = Aim()
) -> Sample:
    if aim.question and not aim.effect:
        raise InputError("--question names the measure that --effect is of. Give that too.")
    effects = _registered(estimands, forecast) if forecast else []
    if not aim.effect:
        size = study_size(forecast) if forecast else None
        needed = size.people if size else None
        return Sample(people or needed, needed, effects, unsized=size.uncalled if size and not people else ())
    planned = sample_sizes(effects, aim)["effects"] if effects else []
    if not planned:
        raise InputError("--effect needs a forecast of people's spread. Give its folder, or give --n.")
    if not all(effect["people"] for effect in planned):
        raise InputError(f"No study could show an --effect of {aim.effect:g}. It is in the question's own units.")
    needed = max(effect["people"] or 0 for effect in planned)
    return Sample(people or needed, needed, effects, (planned[0]["id"], abs(aim.effect)))


def _registered(estimands: Sequence[Estimand], forecast: ForecastFigures) -> list[Effect]:
    """A forecast also sets treatments against each other, which the analysis does not."""
    contrasts: dict[str, list[object]] = {}
    for estimand in tested(estimands):
        contrasts.setdefault(estimand.variable.id, []).extend((own.kind, own.levels) for own in estimand.contrasts)
    effects = (effect for effect in effects_of(forecast) if effect["id"] in contrasts)
    return [own for own in effects if own["kind"] == AMCE or (own["kind"], own["levels"]) in contrasts[own["id"]]]
