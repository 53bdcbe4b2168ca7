"""The people needed to detect a within-subject design's effects. The model's own consistency is never used."""

import math
from collections.abc import Iterator
from typing import TypedDict

from silab.analyses.base import Aim, Plan
from silab.analyses.effects.blocks import effect_name, has_strategies, measure_name
from silab.analyses.effects.sizes import planned_sizes, plausible_sds
from silab.analyses.within.results import RepeatedEffect, WithinFigures
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import estimate
from silab.stats.repeated.sizes import people_needed, variance_a_person

CORRELATIONS = (0.2, 0.5, 0.8)  # between one person's answers in two conditions


class Need(TypedDict):
    effect_share: float
    effect: float
    sd: float
    correlation: float
    people: int | None


class SizedEffect(RepeatedEffect):
    needs: list[Need]


def within_power(found: WithinFigures, aim: Aim) -> Plan:
    effects = [one for one in found["effects"] if one["variances"] and aim.question in (None, one["id"])]
    sized: list[SizedEffect] = [{**one, "needs": list(_needs(one, found["groups"], aim))} for one in effects]
    key = [
        f"People in the whole study, for {aim.power:.0%} power in a two-sided t test of each person's own contrast,"
        f" at alpha {aim.alpha:g}.",
        "The sd is that of people's answers in one condition, and r is the correlation between one person's answers in"
        " two. Both are plausible values for people: the model's own are never used. Give your sd with --sd.",
        "Round up to a multiple of the number of orders.",
    ]
    tables = (_table(one, several=has_strategies(sized)) for one in sized)
    plan = {"alpha": aim.alpha, "power": aim.power, "human_sd": aim.sd, "effects": sized, "warnings": found["warnings"]}
    return Plan(plan, [*tables, Notes("How to read the within-subject sizes", [*found["warnings"], *key])])


def _needs(effect: RepeatedEffect, groups: int, aim: Aim) -> Iterator[Need]:
    ends, (apart, together) = effect["range"], effect["variances"] or (math.nan, math.nan)
    aim.require_possible(effect["id"], ends[1] - ends[0] if ends else None)
    for share, size in planned_sizes(effect["estimate"], aim):
        for correlation in CORRELATIONS:
            for sd in plausible_sds(ends, aim):
                variance = sd**2 * variance_a_person(apart, together, correlation)
                people = people_needed(size, variance, groups, alpha=aim.alpha, power=aim.power)
                people = people and aim.to_recruit(people)
                yield {"effect_share": share, "effect": size, "sd": sd, "correlation": correlation, "people": people}


def _table(effect: SizedEffect, *, several: bool) -> Block:
    title = f"{measure_name(effect, effect['share_of'], with_strategy=several)}: {effect_name(effect)}"
    if not effect["needs"]:
        why = "the pilot shows no effect, so give --effect" if effect["range"] else "it has no range, so give --sd"
        return Notes(title, [f"No sample size: {why}."])
    rows: dict[tuple[float, float], list[str]] = {}
    for need in effect["needs"]:
        size = estimate(need["effect"], share=effect["share_of"] is not None, signed=True)
        of_pilot = need["effect"] == need["effect_share"] * (effect["estimate"] or 0)
        whose = f"{need['effect_share']:.0%} of the pilot's" if of_pilot else "your smallest"
        row = rows.setdefault((need["effect"], need["correlation"]), [f"{whose}: {size}", f"{need['correlation']:g}"])
        row.append(f"{need['people']:,}" if need["people"] else "too many")
    sds = dict.fromkeys(f"sd {need['sd']:g}" for need in effect["needs"])
    return Table(title, ["if the true effect is", "r", *sds], list(rows.values()))
