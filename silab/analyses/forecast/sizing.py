"""The one size that a forecast advises for the whole study."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import median_low
from typing import NamedTuple

from silab.analyses.effects.contrasts import Within
from silab.analyses.effects.effect import AMCE, MAIN_EFFECT, TREND, Effect, Planning, is_clear
from silab.analyses.effects.power import after_holm, largest_family, shares_reaching, who_is_asked
from silab.analyses.forecast.results import ForecastFigures
from silab.designs.flows.words import some

MOST_TIMES_THE_TYPICAL = 5  # an effect that needs more people than this, against its measure's others, sets no size
ALWAYS_WORTH_IT = 500  # people, whatever the other effects need
ANSWERS_AT_A_PRICE = 96  # with which a share's 95% interval reaches about 10 points either way, at the most


class StudySize(NamedTuple):
    people: int
    measures: list[str]  # that it is for
    reached: int  # of their called effects
    beyond: int  # those that need more people
    unsized_measures: list[str]  # the leading ones that it is not for
    unsized_factors: list[str]  # that have no called effect
    unsized_pairs: list[str]  # of those that are declared
    family: int = 1  # the tests that Holm's correction is taken over
    shares_asked: Mapping[str, str] = {}  # by measure, where that is not everyone
    price: str = ""  # the factor whose demand sets the size, if the effects alone would take fewer people
    curves: Sequence[str] = ()  # the factors with no demand that it is sized for by their trend alone

    @property
    def uncalled(self) -> list[str]:
        return [*self.unsized_measures, *self.unsized_factors, *self.unsized_pairs]

    @property
    def too_few_for(self) -> str:
        """The same in words, since a bare name does not say whether it is a measure or a factor."""
        kinds = {
            "the effects on ": self.unsized_measures,
            "the effects of ": self.unsized_factors,
            "": self.unsized_pairs,
        }
        return ", or for ".join(words + some(names) for words, names in kinds.items() if names)


def study_size(found: ForecastFigures) -> StudySize | None:
    """For the declared outcomes, or else the first measure. If that has no size, for the one that needs the fewest."""
    needs: dict[str, list[int]] = {}
    outcomes, effects = found.get("outcomes"), _tested(found["effects"])
    for effect in effects:
        if (people := effect.get("people_needed")) and (not outcomes or effect["id"] in outcomes):
            needs.setdefault(effect["id"], []).append(people)
    if not effects:
        return None
    first = effects[0]["id"]
    measures = list(needs)
    if needs and not outcomes:
        measures = [first if first in needs else min(needs, key=lambda name: min(needs[name]))]
    # Demand needs no called effect. Where nothing else gives a size, that of any outcome will do.
    leading = outcomes or ([first, *measures] if needs else [effect["id"] for effect in effects])
    demands = _for_demand(found, [effect for effect in effects if effect["id"] in leading])
    for_demand, price, bought = max(demands, default=(0, "", ""))
    if not needs and not for_demand:
        return None
    usual = [_without_the_weakest(needs[name]) for name in measures]
    sizes = [size for name in measures for size in needs[name]]
    measures = measures or [bought]
    own = [effect for effect in effects if effect["id"] in measures and effect["kind"] != AMCE]
    pairs = [effect for effect in own if effect.get("is_declared")]
    for_effects = max(usual + [pair["people_needed"] or 0 for pair in pairs], default=0)
    people = max(for_effects, for_demand)
    reached = sum(size <= people for size in sizes)
    called = {factor for effect in own if sizes and is_clear(effect) for factor in effect["levels"]}
    factors = dict.fromkeys(factor for effect in own for factor in effect["levels"] if factor not in called)
    unsized_pairs = (levels for pair in pairs if not pair["people_needed"] for levels in pair["levels"].values())
    return StudySize(
        people,
        measures,
        reached,
        beyond=len(sizes) - reached,
        unsized_measures=[name for name in outcomes or [first] if name not in measures],
        unsized_factors=list(factors),
        unsized_pairs=list(dict.fromkeys(map(" against ".join, unsized_pairs))),
        family=largest_family(own),
        shares_asked=shares_reaching(own),
        price=price if for_demand > for_effects else "",
        curves=() if for_demand else _called_by_trend_alone(own),
    )


def _tested(effects: Sequence[Effect]) -> list[Effect]:
    return [effect for effect in effects if effect.get("is_tested", True)]


def _for_demand(found: ForecastFigures, effects: Sequence[Effect]) -> Iterator[tuple[int, str, str]]:
    """A few people show that demand falls with price, but not what it is at any one. With its factor and measure."""
    for demand in found["amounts"]["demand"] if "amounts" in found else ():
        for effect in effects:
            if effect["id"] == demand["id"] and list(effect["levels"]) == [demand["factor"]]:
                groups = 1 if effect["method"] == Within.method else len(found["factors"][demand["factor"]])
                planning = Planning(**effect["planning"])
                asked = planning.share_asked * (planning.reached or 1)
                yield groups * round(ANSWERS_AT_A_PRICE / asked), demand["factor"], demand["id"]


def _called_by_trend_alone(effects: Sequence[Effect]) -> list[str]:
    paired = {factor for effect in effects if effect["kind"] == MAIN_EFFECT for factor in effect["levels"]}
    trends = (effect for effect in effects if effect["kind"] == TREND and is_clear(effect))
    return list(dict.fromkeys(factor for trend in trends for factor in trend["levels"] if factor not in paired))


def _without_the_weakest(sizes: Sequence[int]) -> int:
    most = max(ALWAYS_WORTH_IT, MOST_TIMES_THE_TYPICAL * median_low(sizes))
    return max(size for size in sizes if size <= most)


def size_lines(size: StudySize) -> Iterator[str]:
    effects = "the called effect" if size.reached == 1 else f"each of the {size.reached:,} called effects"
    if size.beyond:
        each = "each of " if size.reached > 1 else ""
        effects = f"{each}{size.reached:,} of the {size.reached + size.beyond:,} called effects"
    shown = f"{effects} on {some(size.measures)}{after_holm(size.family)}"
    if size.reached:
        yield f"Field {size.people:,} people, for an 80% chance of showing {shown}."
        yield from curve_lines(size)
    else:
        yield f"Field {size.people:,} people, to know demand at each {size.price} within 10 points."
    if size.shares_asked:
        yield f"That allows for the forecast that only {who_is_asked(size.shares_asked)}, by their earlier answers."
    if size.uncalled:
        yield f"That may be too few for {size.too_few_for}. Give `silab power` the smallest --effect that matters."


def curve_lines(size: StudySize) -> Iterator[str]:
    if size.price:
        fewer = " Fewer show an effect." if size.reached else ""
        yield f"It takes {size.people:,} to know demand at each {size.price} within 10 points.{fewer}"
    if size.curves:
        yield f"This is for the trend with {some(size.curves)}. To compare levels, name them in `analysis.pairs`."


def untested_lines(effects: Sequence[Effect]) -> Iterator[str]:
    """Of the called pairs of treatments that have no size."""
    untested = (effect for effect in effects if effect.get("is_tested") is False and not effect["variance"])
    pairs = [" against ".join(pair) for effect in filter(is_clear, untested) for pair in effect["levels"].values()]
    if pairs:
        yield f"The plan does not test {some(pairs)}. To test and size a pair, put it in `analysis.pairs`."


def no_size_line(effects: Sequence[Effect]) -> str:
    reason = "No direction is known"
    if any(map(is_clear, _tested(effects))):
        reason = "No study is likely to show these"
    elif any(map(is_clear, effects)):
        reason = "None of the plan's tests has a known direction"
    return f"{reason}. Plan for the smallest effect that matters, with `silab power --effect`."
