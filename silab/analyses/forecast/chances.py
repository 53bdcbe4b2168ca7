"""The chance that a study finds a forecast effect, averaged over all that the true effect may be."""

import math
from bisect import bisect_left
from typing import NotRequired, TypedDict

from silab.analyses.base import Aim
from silab.analyses.forecast.blocks import is_called, name_of
from silab.analyses.forecast.results import EffectForecast, ForecastFigures
from silab.base.errors import InputError
from silab.display.blocks import Block, Notes, Table
from silab.stats.updating import Normal, chances

SIZES = (100, 200, 400, 800, 1600, 3200, 6400)
FEWEST_A_CELL = 5  # with fewer, no exact test of shares can be significant
MOST_PEOPLE = 1_000_000
USUAL_AIM = Aim(question=None, sd=None, alpha=0.05, power=0.8)


class Chance(TypedDict):
    people: int
    chance: float  # of a significant result with the forecast's sign
    opposite: float  # and with the other


class PlannedEffect(EffectForecast):
    chances: list[Chance]
    people: int | None  # for a chance of `power`; None where no study has one
    people_if_true: int | None  # for that power, if the true effect is `estimate`


class Chances(TypedDict):
    alpha: float
    power: float
    human_sd: float | None
    effects: list[PlannedEffect]
    warnings: list[str]
    smallest_effect: NotRequired[float]


def forecast_power(found: ForecastFigures, aim: Aim) -> Chances:
    if found["calibration"]["slope"] is None:
        raise InputError(f"This forecast cannot give a sample size. {found['calibration']['sentence']}")
    if not found["effects"]:
        raise InputError(" ".join(["This forecast has no effect to detect.", *found["warnings"]]))
    names = aim.questions_among([effect["id"] for effect in found["effects"]])
    cells = math.prod(map(len, found["factors"].values()))
    chosen = [effect for effect in found["effects"] if effect["id"] in names]
    ranges = {question["id"]: question["range"] for question in found["questions"]}
    for effect in chosen:
        ends = [0.0, 1.0] if effect["share_of"] is not None else ranges.get(effect["id"])
        aim.require_possible(effect["id"], ends[1] - ends[0] if ends else None)
    planned = [one for effect in chosen if (one := _planned(effect, cells, aim))]
    lacking = [f"{len(chosen) - len(planned):,} effects have no forecast, or no spread to plan with."]
    plan: Chances = {
        "alpha": aim.alpha,
        "power": aim.power,
        "human_sd": aim.sd,
        "effects": planned,
        "warnings": [found["calibration"]["sentence"], *found["warnings"], *lacking * (len(planned) < len(chosen))],
    }
    return {**plan, "smallest_effect": aim.effect} if aim.effect else plan


def people_needed(effect: EffectForecast, cells: int) -> int | None:
    """For a chance of 80%. An effect that cannot be called has no sign to plan for."""
    planned = _planned(effect, cells, USUAL_AIM) if is_called(effect) else None
    return planned["people"] if planned else None


def _planned(effect: EffectForecast, cells: int, aim: Aim) -> PlannedEffect | None:
    from scipy.special import stdtrit

    if effect["estimate"] is None or effect["error"] is None or not (sd := aim.sd or effect["sd"]):
        return None
    sure = Normal(aim.effect or effect["estimate"], 0)
    unsure = sure if aim.effect else Normal(effect["estimate"], effect["error"])

    def at(people: int, true: Normal = unsure) -> Chance:
        critical = float(stdtrit(max(1, people * aim.kept - cells), 1 - aim.alpha / 2))
        same, opposite = chances(true, sd * math.sqrt(effect["variance"] / (people * aim.kept)), critical)
        return {"people": people, "chance": same, "opposite": opposite}

    def needed(true: Normal) -> int | None:
        sizes = range(FEWEST_A_CELL * cells, MOST_PEOPLE + 1, cells)
        place = bisect_left(sizes, True, key=lambda people: at(people, true)["chance"] >= aim.power)
        return sizes[place] if place < len(sizes) else None

    # A design of many cells starts further up the same ladder.
    steps = 2 ** max(0, math.ceil(math.log2(2 * cells / SIZES[0])))
    ladder = [at(people * steps) for people in SIZES]
    return {**effect, "sd": sd, "chances": ladder, "people": needed(unsure), "people_if_true": needed(sure)}


def chance_blocks(plan: Chances) -> list[Block]:
    rows = [
        [
            name_of(effect),
            *(f"{min(one['chance'], 0.99):.0%}" for one in effect["chances"]),
            *(f"{people:,}" if people else "no size" for people in (effect["people_if_true"], effect["people"])),
        ]
        for effect in plan["effects"]
    ]
    sizes = [f"{one['people']:,}" for effect in plan["effects"][:1] for one in effect["chances"]]
    title = "The chance of a significant result with the forecast's sign, by people in the whole study"
    if named := plan.get("smallest_effect"):
        title = f"The chance of detecting an effect of {named:g}, by people in the whole study"
    key = [
        f"A two-sided t test at alpha {plan['alpha']:g}, with equal cells and"
        + (f" the sd of {plan['human_sd']:g} that you gave." if plan["human_sd"] else " the forecast's sd."),
        "The chance allows for the forecast being wrong, so it never passes the probability of the sign. " * (not named)
        + f'"No size" means that no study of up to {MOST_PEOPLE:,} people reaches {plan["power"]:.0%}.',
        '"Textbook" is the usual size for that power, which takes that very effect for the true one.',
        "They allow for the answers that are forecast to be off the scale.",
    ]
    table = Table(title, ["effect", *sizes, "textbook", f"for a chance of {plan['power']:.0%}"], rows)
    return [Notes("", plan["warnings"]), table, Notes("How to read this", key)]
