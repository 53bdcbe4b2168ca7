"""What the page needs to size a study as `silab power` does, for any effect and sd that the reader tries."""

import math
import shlex
from collections.abc import Sequence
from statistics import median

from silab.analyses.answer.fitting import has_options
from silab.analyses.answer.power import PLANNED_CORRELATION, PLANNED_SHARE
from silab.analyses.answer.power_tables import how_asked
from silab.analyses.answer.sentences import comparison, factors_to_name
from silab.analyses.effects.effect import Effect, Planning, has_strategies, is_clear
from silab.analyses.effects.power import (
    EFFECT_SDS,
    MOST_EXPLAINED,
    MOST_PEOPLE,
    Aim,
    fewest_a_cell,
    largest_family,
    plausible_sds,
    shares_reaching,
    who_is_asked,
    width_of,
)
from silab.display.formats import estimate
from silab.display.views import Planner, Sizable
from silab.stats.cells import UNSEEN_SKEW
from silab.stats.power import MOST_PEOPLE_A_GROUP, SMALL_STUDY, variance_a_person

SMALL_EFFECT = 0.2  # sds, as in Cohen (1988)


def planner_of(effects: Sequence[Effect], advised: int | None = None) -> Planner | None:
    """For the effects of one outcome. None if no study can be sized for any."""
    effects = [effect for effect in effects if _can_be_sized(effect)]
    if not effects:
        return None
    unclear, aim, is_forecast = factors_to_name(effects), Aim(), effects[0]["sample"] == "forecast"
    with_option, with_strategy = has_options(effects), has_strategies(effects)
    sizables = []
    for effect in effects:
        name = comparison(effect, unclear)
        if with_option:
            name = f"{effect['share_of']}: {name}"
        if with_strategy:
            name += f" ({effect['strategy']})"
        sizables.append(_of_forecast(effect, name) if is_forecast else _of_pilot(effect, name))
    notes = []
    if (family := largest_family(effects)) > 1:
        notes.append(f"It allows for Holm's correction over {family:,} tests.")
    cells, *other_counts = {sizable["groups"] for sizable in sizables}
    if is_forecast and cells > 2 and not other_counts:
        notes.append(f"They are spread evenly over all {cells:,} cells.")
    if not is_forecast and any("sd" not in effect["planning"] for effect in effects):
        notes.append("The sd is a plausible one for people, and never the model's.")
    if any(effect["method"] == "within" for effect in effects):
        notes.append(f"One person's answers in two conditions are taken to correlate {PLANNED_CORRELATION}.")
    if shares := shares_reaching(effects):
        notes.append(f"It assumes that {who_is_asked(shares)}.")
    if asked := how_asked(effects[0]):
        notes.append(f"It is for {effects[0]['id']}{asked}.")
    return {
        "is_forecast": is_forecast,
        "alpha": aim.nominal_alpha,
        "power": aim.power,
        "most_explained": MOST_EXPLAINED,
        "small_study": SMALL_STUDY,
        "unseen_skew": UNSEEN_SKEW,
        "small_effect": SMALL_EFFECT,
        "advised": advised,
        "first": _first_shown(effects, advised),
        "command": shlex.join(["silab", "power", "RUN", "--question", effects[0]["id"]]),
        "notes": notes,
        "effects": sizables,
    }


def _first_shown(effects: Sequence[Effect], advised: int | None) -> int:
    """The one that the advised size is just enough for, or else the first that is clear."""
    needs = [effect.get("people_needed") or 0 for effect in effects]
    if within_reach := [people for people in needs if 0 < people <= (advised or 0)]:
        return needs.index(max(within_reach))
    return next((place for place, effect in enumerate(effects) if is_clear(effect)), 0)


def _can_be_sized(effect: Effect) -> bool:
    if effect["sample"] == "forecast" and (effect["error"] is None or not effect["sd"]):
        return False
    return bool(effect["variance"])


def _of_forecast(effect: Effect, name: str) -> Sizable:
    planning = Planning(**effect["planning"])
    cells = int(planning.groups)
    size = effect["estimate"] if is_clear(effect) else None
    return {
        "name": name,
        "size": size,
        "said": estimate(size, share=effect["is_share"], signed=True),
        "error": effect["error"] or 0,
        "is_share": effect["is_share"],
        "width": width_of(effect),
        "sd": effect["sd"],
        "is_sd_fixed": "sd" in effect["planning"],
        "variance": effect["variance"] or 0,
        "among_people": _among_people(effect, planning),
        "alpha": Aim().alpha_for(planning),
        "groups": cells,
        "spare": 0,
        "fewest": fewest_a_cell(planning),
        "most": MOST_PEOPLE // cells,
        "reached": planning.reached or 1,
    }


def _of_pilot(effect: Effect, name: str) -> Sizable:
    planning = Planning(**effect["planning"])
    sds = [planning.sd] if planning.sd else plausible_sds(effect, Aim())
    size = PLANNED_SHARE * (effect["estimate"] or 0) if is_clear(effect) else None
    variance = effect["variance"] or 0
    if planning.variance_if_alike is not None:
        variance = variance_a_person(variance, planning.variance_if_alike, PLANNED_CORRELATION)
    fitted, reached = planning.terms or planning.compared, planning.reached or 1
    return {
        "name": name,
        "size": size,
        "said": estimate(size, share=effect["is_share"], signed=True),
        "error": 0,
        "is_share": effect["is_share"],
        "width": width_of(effect),
        "sd": median(sds) if sds else None,
        "is_sd_fixed": bool(planning.sd),
        "variance": variance / reached,
        "among_people": _among_people(effect, planning),
        "alpha": Aim().alpha_for(planning),
        "groups": planning.groups / reached,
        "spare": planning.spare,
        "fewest": max(planning.fewest, math.ceil(2 * fitted / planning.compared)),
        "most": MOST_PEOPLE_A_GROUP,
        "compared": planning.compared,
        "fitted": fitted,
        "widened": planning.widened,
        "profiles": planning.profiles,
    }


def _among_people(effect: Effect, planning: Planning) -> float:
    """What it adds to an AMCE's variance that people differ in it."""
    if not planning.profiles:
        return 0
    return (EFFECT_SDS[-1] * (width_of(effect) or 0)) ** 2 * (1 - 1 / planning.profiles)
