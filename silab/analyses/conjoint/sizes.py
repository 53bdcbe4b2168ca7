"""The people needed to detect a conjoint's AMCEs. The model's own spread is never used."""

from collections.abc import Iterator
from typing import TypedDict

from silab.analyses.base import Aim, Plan
from silab.analyses.conjoint.blocks import belongs, title_of
from silab.analyses.conjoint.results import Amce, ConjointFigures, Layout, Outcome
from silab.analyses.effects.blocks import effect_name
from silab.analyses.effects.sizes import EFFECT_SHARES, planned_sizes, plausible_sds
from silab.base.errors import InputError
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import NONE, estimate
from silab.stats.repeated.least_squares import FEWEST_CLUSTERS
from silab.stats.repeated.sizes import people_needed

EFFECT_SDS = (0, 0.1)  # of an AMCE among people, as shares of the outcome's range
MOST_EXPLAINED = 0.5  # of people's variance, however large the effect


class Need(TypedDict):
    effect_share: float
    effect: float
    sd: float  # of the outcome
    effect_sd: float
    people: int | None


class SizedAmce(Amce):
    needs: list[Need]


def conjoint_power(found: ConjointFigures, aim: Aim) -> Plan:
    layouts, sized, blocks = {one["id"]: one for one in found["layouts"]}, list[SizedAmce](), list[Block]()
    for outcome in (one for one in found["outcomes"] if one["profiles"] and aim.question in (None, one["id"])):
        ends, layout = outcome["range"], layouts[outcome["id"]]
        aim.require_possible(outcome["id"], ends[1] - ends[0] if ends else None)
        if aim.sd and outcome["choice"]:
            raise InputError(
                f"{outcome['id']} is a choice, whose sd follows from its number of profiles. Leave out --sd."
            )
        effects = (one for one in found["effects"] if belongs(one, outcome))
        sized += (own := [SizedAmce({**one, "needs": list(_needs(one, outcome, layout, aim))}) for one in effects])
        blocks.append(
            _table(
                f"{title_of(found, outcome)}: people who each judge {layout['profiles']} profiles", outcome, own, aim
            )
        )
    key = [
        f"People in the whole study, for {aim.power:.0%} power to detect one AMCE, two-sided at alpha {aim.alpha:g}.",
        f"The smaller number holds if the AMCE is the same for everyone, and the larger if its sd among people is"
        f" {EFFECT_SDS[-1]:.0%} of the outcome's range. For a rating they also span plausible sds."
        " Give your own with --sd.",
        "A model's AMCEs may be larger or smaller than people's, or absent in them. Plan for the smaller columns, or"
        " name the smallest of interest with --effect.",
    ]
    plan = {"alpha": aim.alpha, "power": aim.power, "human_sd": aim.sd, "effects": sized, "warnings": found["warnings"]}
    return Plan(
        plan, [*blocks, Notes("How to read the conjoint's sizes", [*key[: 2 if aim.effect else 3], *found["warnings"]])]
    )


def _needs(effect: Amce, outcome: Outcome, layout: Layout, aim: Aim) -> Iterator[Need]:
    ((attribute, (level, _)),), ends, chance = effect["levels"].items(), outcome["range"], layout["chance"]
    if (each := layout["variances"][attribute][level]) is None:
        return
    for share, size in planned_sizes(effect["estimate"], aim):
        for sd in [(chance * (1 - chance)) ** 0.5] if chance else plausible_sds(ends, aim):
            # Only what this level explains is taken out. How closely a model follows the others says little of people.
            explained = size**2 / each
            left = sd**2 - min(explained, MOST_EXPLAINED * sd**2)
            for spread in (one * (ends[1] - ends[0]) for one in EFFECT_SDS) if ends else [0.0]:
                variance = left * each / layout["profiles"] + spread**2 * (1 - 1 / layout["profiles"])
                people = people_needed(size, variance, alpha=aim.alpha, power=aim.power, fewest=FEWEST_CLUSTERS)
                people = people and aim.to_recruit(people)
                yield {"effect_share": share, "effect": size, "sd": sd, "effect_sd": spread, "people": people}


def _table(title: str, outcome: Outcome, effects: list[SizedAmce], aim: Aim) -> Block:
    if not (outcome["range"] or aim.sd):
        return Notes(title, ["No sample size: its answer has no range, so give --sd."])
    shares, rows = [1.0] if aim.effect else EFFECT_SHARES, []
    for one in effects:
        row = [effect_name(one), estimate(one["estimate"], share=outcome["choice"], signed=True)]
        for share in shares:
            people = [need["people"] for need in one["needs"] if need["effect_share"] == share]
            counts = [count for count in people if count]
            ends = dict.fromkeys(f"{end(counts):,}" for end in (min, max)) if counts else {}
            row.append("too many" if len(counts) < len(people) else " to ".join(ends) or NONE)
        sure = aim.effect or (one["interval"] and not one["interval"][0] <= 0 <= one["interval"][1])
        rows.append([*row, "" if sure else "not told from zero"])
    named = estimate(aim.effect, share=outcome["choice"], signed=True)
    columns = [f"to detect {named}"] if aim.effect else [f"if {share:.0%} of it" for share in shares]
    return Table(title, ["AMCE", "in the pilot", *columns, ""], rows)
