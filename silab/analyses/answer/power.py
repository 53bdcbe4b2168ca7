"""One sample size for each effect."""

from collections.abc import Iterator
from statistics import median

from silab.analyses.answer.effects import by_attribute
from silab.analyses.answer.fitting import by_question, difference, first_that_fit, has_options, heading
from silab.analyses.answer.power_tables import how_asked, is_forecast, level_of_test, power_tables
from silab.analyses.answer.sentences import comparison, factors_to_name, finding
from silab.analyses.effects.effect import is_clear
from silab.analyses.effects.power import PlannedEffect, SampleSizes, shares_reaching, who_is_asked
from silab.analyses.loops import filled
from silab.display.blocks import CAUTIONS, Block, Notes, Table
from silab.display.formats import NONE, compact

PLANNED_SHARE = 0.5  # of a pilot's effect
PLANNED_CORRELATION = 0.5


def power_blocks(sizes: SampleSizes, *, all: bool = False) -> list[Block]:
    """With `all`, the sizes on other assumptions follow."""
    if "loop_fields" in sizes:
        sizes = filled(sizes, sizes["loop_fields"])
    return [*_answer(sizes), *(power_tables(sizes) if all else ())]


def _answer(sizes: SampleSizes) -> list[Block]:
    named_factors, tables = factors_to_name(sizes["effects"]), []
    for name, own in by_question(sizes["effects"]).items():
        title, shown = by_attribute(heading(name, own, sizes["wording"]) + how_asked(own[0]), own)
        rows = []
        for effect in shown:
            words = comparison(effect, named_factors) if "smallest_effect" in sizes else finding(effect, named_factors)
            if has_options(own):
                words = f"{effect['share_of']}. {words}"
            rows.append([words, *_one_size(effect, sizes.get("smallest_effect"))])
        columns = ["", "effect" if is_forecast(sizes) else "if it is", "sd", "people needed"]
        if "by_tasks" in own[0]:
            columns[2:] = [f"{size['tasks']} tasks" for size in own[0]["by_tasks"]]
        tables.append(Table(title, columns, rows, brief=True))
    title = f"People needed in all, for a chance of {sizes['power']:.0%} in a two-sided test at {level_of_test(sizes)}"
    blocks = [Notes(title, [], brief=True), *first_that_fit(tables)]
    blocks.append(Notes("", [*_assumed(sizes), _losses(sizes)], brief=True))
    if sizes["warnings"]:
        blocks.append(Notes(CAUTIONS, sizes["warnings"], brief=True))
    return blocks


def _one_size(effect: PlannedEffect, smallest: float | None) -> list[str]:
    """The effect and the sd that it assumes, and the people. A conjoint's forecast has people by tasks."""
    share = effect["is_share"]
    if effect["sample"] == "forecast":
        assumed = difference(smallest or effect["estimate"], share=share)
        if "by_tasks" in effect:
            totals = [f"{size['people']:,}" if size["people"] else "no size" for size in effect["by_tasks"]]
            return [assumed, *(totals if smallest or is_clear(effect) else [NONE] * len(totals))]
        if not (smallest or is_clear(effect)):
            return [assumed, NONE, "give --effect"]
        return [assumed, compact(effect["sd"]), f"{effect['people']:,}" if effect["people"] else "no size"]
    if not effect["sds"]:
        return [NONE, NONE, "give --sd"]
    if not (smallest or is_clear(effect)):
        return [NONE, NONE, "give --effect"]
    needs = [
        need
        for need in effect["needs"]
        if need["effect_share"] == (1 if smallest else PLANNED_SHARE)
        and need["sd"] == median(effect["sds"])
        and need.get("correlation", PLANNED_CORRELATION) == PLANNED_CORRELATION
    ]
    need = needs[-1]  # of an AMCE, where it varies among people
    people = f"{need['people']:,}" if need["people"] else "too many"
    return [difference(need["effect"], share=share), compact(need["sd"]), people]


def _assumed(sizes: SampleSizes) -> Iterator[str]:
    effects, is_named = sizes["effects"], "smallest_effect" in sizes
    has_sizes = is_named or any(map(is_clear, effects))
    if not is_named and is_forecast(sizes):
        yield "The chance allows for the forecast being wrong."
    elif has_sizes and not is_named:
        yield "Each is for half of the pilot's effect. People's may be larger, smaller or absent."
    if has_sizes and not is_forecast(sizes) and not sizes["human_sd"]:
        yield "The sd is a plausible one for people, and never the model's. Give your own with --question ID --sd SD."
    if shares := shares_reaching(effects):
        source = "as forecast" if is_forecast(sizes) else f"as the {effects[0]['sample']} did"
        advice = "" if "asked" in sizes else f", {source}. Give your own share with --question ID --asked SHARE"
        yield f"Sizes assume that {who_is_asked(shares)}{advice}."
    if any(effect["method"] == "stimuli" for effect in effects):
        yield "Sizes over stimuli hold if the effect is alike for all. If it varies, you need more stimuli as well."
    if any(effect["method"] == "within" or "variance_if_alike" in effect["planning"] for effect in effects):
        yield f"One person's answers in two conditions are taken to correlate {PLANNED_CORRELATION}."
    if not is_named and not all(map(is_clear, effects)):
        yield "Where the direction is unknown, plan for the smallest effect that matters: --question ID --effect SIZE."


def _losses(sizes: SampleSizes) -> str:
    losses = []
    if "screened" in sizes:
        losses.append(f"{sizes['screened']:.0%} are screened out")
    if "failed" in sizes:
        losses.append(f"{sizes['failed']:.0%} fail a check")
    if losses:
        return f"Totals are people to recruit, if {' and '.join(losses)}."
    counted = (
        "include those who are never asked" if shares_reaching(sizes["effects"]) else "are people whose answers count"
    )
    return f"Totals {counted}. --screened and --failed give the number to recruit."
