"""The number of people to field, and the forecast effects that the study registers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from silab.analyses.answer.sentences import comparison, factors_to_name
from silab.analyses.effects.effect import AMCE, Effect
from silab.analyses.effects.estimands import Estimand
from silab.analyses.effects.power import Aim, sample_sizes
from silab.analyses.effects.tested import tested
from silab.analyses.forecast.lead import effects_of
from silab.analyses.forecast.results import ForecastFigures
from silab.analyses.forecast.sizing import study_size
from silab.base.errors import InputError


class PlannedSample(NamedTuple):
    people: int | None  # as the researcher gave it, or else as is needed
    needed: int | None
    effects: list[Effect]
    smallest: tuple[str, float] | None = None  # a measure, and the smallest effect on it that matters
    unsized: Sequence[str] = ()  # the measures and factors that the forecast's size is not for
    needs: Mapping[str, int] = {}  # for the smallest effect, the people that each comparison takes
    price: str = ""  # the factor whose demand sets the size

    @property
    def hardest(self) -> str:
        """The comparison that sets the size, if another would take fewer people."""
        return max(self.needs, key=self.needs.__getitem__) if len(set(self.needs.values())) > 1 else ""


def sample_for(
    estimands: Sequence[Estimand], forecast: ForecastFigures | None, people: int | None, aim: Aim = Aim()
) -> PlannedSample:
    if aim.question and not aim.effect:
        raise InputError("--question names the measure that --effect is of. Give that too.")
    effects = _registered(estimands, forecast) if forecast else []
    if not aim.effect:
        size = study_size(forecast) if forecast else None
        if not size:
            return PlannedSample(people, None, effects)
        unsized = () if people else size.uncalled
        return PlannedSample(people or size.people, size.people, effects, unsized=unsized, price=size.price)
    planned = sample_sizes(effects, aim)["effects"] if effects else []
    if not planned:
        raise InputError("--effect needs a forecast of people's spread. Give its folder, or give --n.")
    if not all(effect["people"] for effect in planned):
        raise InputError(f"No study could show an --effect of {aim.effect:g}. It is in the question's own units.")
    unclear = factors_to_name(planned)
    by_size = sorted(planned, key=lambda effect: effect["people"] or 0)  # of a question's options, the most stands
    needs = {comparison(effect, unclear): effect["people"] or 0 for effect in by_size}
    needed = max(needs.values())
    return PlannedSample(people or needed, needed, effects, (planned[0]["id"], abs(aim.effect)), needs=needs)


def _registered(estimands: Sequence[Estimand], forecast: ForecastFigures) -> list[Effect]:
    """A forecast also sets treatments against each other, which the analysis does only where they are declared."""
    contrasts: dict[str, list[object]] = {}
    for estimand in tested(estimands):
        contrasts.setdefault(estimand.variable.id, []).extend((own.kind, own.levels) for own in estimand.contrasts)
    effects = (effect for effect in effects_of(forecast) if effect["id"] in contrasts)
    return [own for own in effects if own["kind"] == AMCE or (own["kind"], own["levels"]) in contrasts[own["id"]]]
