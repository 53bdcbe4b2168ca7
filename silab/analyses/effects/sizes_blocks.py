"""A power analysis as blocks."""

from collections.abc import Sequence

from silab.analyses.effects.blocks import effect_name, has_strategies, measure_name
from silab.analyses.effects.sizes import SampleSizes
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import estimate


def power_blocks(plan: SampleSizes, notes: Sequence[str] = ()) -> list[Block]:
    several, named = has_strategies(plan["effects"]), plan.get("smallest_effect")
    blocks: list[Block] = [Notes("Doubts about this pilot", plan["warnings"])] if plan["warnings"] else []
    for effect in plan["effects"]:
        share = effect["share_of"] is not None
        title = f"{measure_name(effect, effect['share_of'], with_strategy=several)}: {effect_name(effect)}"
        if not effect["needs"]:
            why = (
                "its answer has no range, so give --sd" if named or effect["estimate"] else "the pilot shows no effect"
            )
            blocks.append(Notes(title, [f"No sample size: {why}."]))
            continue
        rows: dict[float, list[str]] = {}
        for need in effect["needs"]:
            size = estimate(named or (effect["estimate"] or 0) * need["effect_share"], share=share, signed=True)
            whose = "your smallest" if named else f"{need['effect_share']:.0%} of the pilot's"
            row = rows.setdefault(need["effect_share"], [f"{whose}: {size}"])
            each = f" ({need['per_group']:,} a group)" if need["per_group"] else ""
            row.append(f"{need['people']:,}{each}" if need["people"] else "too many")
        unsure = not named and effect["interval"] and effect["interval"][0] <= 0 <= effect["interval"][1]
        title += f", asked of {effect['share_asked']:.0%} of the people" if effect["share_asked"] < 1 else ""
        title += " (not told from zero, even in the pilot)" if unsure else ""
        blocks.append(
            Table(title, ["if the true effect is", *(f"sd {sd:g}" for sd in effect["sds"])], [*rows.values()])
        )
    spread = (
        f"The sd of {plan['human_sd']:g} is the one you gave."
        if plan["human_sd"]
        else "The sds are plausible ones for people. Give your own with --question ID --sd SD."
    )
    key = [
        f"People in the whole study, for {plan['power']:.0%} power in a two-sided t test at alpha {plan['alpha']:g}.",
        f"{spread} The model's own is never used, since models vary far less than people.",
        "A model's effect may be larger or smaller than people's, or absent in them. Plan for the smaller rows.",
    ]
    return [*blocks, *[Notes("", list(notes))] * bool(notes), Notes("How to read this", key[:-1] if named else key)]
