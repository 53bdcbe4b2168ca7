"""Sample sizes as tables."""

from collections.abc import Iterator, Sequence

from silab.analyses.effects.effect import Effect, by_measure, described, is_clear
from silab.analyses.effects.power import (
    EFFECT_SDS,
    MOST_PEOPLE,
    Need,
    PlannedEffect,
    SampleSizes,
    after_holm,
    largest_family,
)
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import estimate

_ABOUT_METHODS = {
    "within": "Within subjects, the sd is that of answers in one condition, and r is a plausible correlation between"
    " one person's answers in two. Round up to a multiple of the number of orders.",
    "amce": "For an AMCE, the smaller number holds if it is the same for everyone, and the larger if its sd among"
    f" people is {EFFECT_SDS[-1]:.0%} of the outcome's range.",
    "list": "For a list experiment, the effect is a share and the sd is of counts.",
    "adjusted": "Covariates are not allowed for. Give the sd that they leave with --sd.",
    "moderated": "People are taken to be spread over a moderator as the personas are. One that is asked is taken to"
    " have equal groups, or an sd of 30% of its range. For a number, the effect is the change with each unit.",
}


def power_tables(sizes: SampleSizes) -> list[Block]:
    if is_forecast(sizes):
        tables: list[Block] = [_chances(sizes), *_by_tasks(sizes)]
        key = list(_about_chances(sizes))
    else:
        measures = by_measure(sizes["effects"])
        tables = [_needs(title, own, is_named="smallest_effect" in sizes) for title, own in measures.items()]
        key = list(_about_needs(sizes))
    return [*tables, Notes("How to read this", key)]


def is_forecast(sizes: SampleSizes) -> bool:
    return not sizes["effects"] or sizes["effects"][0]["sample"] == "forecast"


def level_of_test(sizes: SampleSizes) -> str:
    corrected = (effect for effect in sizes["effects"] if effect["alpha"] < sizes["alpha"])
    return f"{sizes['alpha']:g}{after_holm(largest_family(corrected))}"


def how_asked(effect: Effect) -> str:
    """To follow its measure's name."""
    planning, words = effect["planning"], ""
    if "share_asked" in planning:
        words += f", asked of {planning['share_asked']:.0%} of the people"
    if "tasks" in planning:
        words += f", designed with {planning['tasks']} tasks"
    elif "profiles" in planning:
        words += f", with {planning['profiles']} profiles a person"
    return words


def _needs(title: str, effects: Sequence[PlannedEffect], *, is_named: bool) -> Block:
    sds = effects[0]["sds"]
    if not sds:
        return Notes(title, ["No sample size: its answer has no range, so give --sd."])
    title += how_asked(effects[0])
    rows = []
    for effect in effects:
        name = described(effect)
        if not effect["needs"]:
            rows.append([name, "the pilot shows none, so give --effect", *[""] * len(sds)])
        elif not is_named and effect["interval"] and not is_clear(effect):
            name += " (not told from zero)"
        for assumed, needs in _by_row(effect, is_named=is_named).items():
            rows.append([name, assumed, *(_people([need for need in needs if need["sd"] == sd]) for sd in sds)])
            name = ""
    return Table(f"{title}: people needed", ["contrast", "if the true effect is", *(f"sd {sd:g}" for sd in sds)], rows)


def _by_row(effect: PlannedEffect, *, is_named: bool) -> dict[str, list[Need]]:
    rows: dict[str, list[Need]] = {}
    for need in effect["needs"]:
        whose = "your smallest" if is_named else f"{need['effect_share']:.0%} of the pilot's"
        assumed = f"{whose}: {estimate(need['effect'], share=effect['is_share'], signed=True)}"
        if "correlation" in need:
            assumed += f", r {need['correlation']:g}"
        rows.setdefault(assumed, []).append(need)
    return rows


def _people(needs: Sequence[Need]) -> str:
    totals = sorted({need["people"] or 0 for need in needs})
    if not totals[0]:
        return "too many"
    text = " to ".join(f"{total:,}" for total in totals)
    return f"{text} ({per_group:,} a group)" if (per_group := needs[0]["per_group"]) else text


def _about_needs(sizes: SampleSizes) -> Iterator[str]:
    test = f"a two-sided t test at alpha {level_of_test(sizes)}"
    yield f"People in the whole study, for {sizes['power']:.0%} power in {test}."
    spread = "The sds are plausible ones for people. Give your own with --question ID --sd SD."
    if sizes["human_sd"]:
        spread = f"The sd of {sizes['human_sd']:g} is the one you gave."
    yield f"{spread} The model's own is never used, since models vary far less than people."
    if "smallest_effect" not in sizes:
        yield "A model's effect may be larger or smaller than people's, or absent in them. Plan for the smaller rows."
    methods = {effect["method"] for effect in sizes["effects"]}
    yield from (sentence for method, sentence in _ABOUT_METHODS.items() if method in methods)


def _chances(sizes: SampleSizes) -> Table:
    """For an effect that was named, the textbook size is the only one."""
    rows, is_named = [], "smallest_effect" in sizes
    for title, effects in by_measure(sizes["effects"]).items():
        for effect in effects:
            chances = [f"{min(size['chance'], 0.99):.0%}" for size in effect["chances"]]
            totals = [f"{people:,}" if people else "no size" for people in (effect["people_if_true"], effect["people"])]
            rows.append([f"{title}: {described(effect)}", *chances, *totals[is_named:]])
    ladder = [f"{size['people']:,}" for effect in sizes["effects"][:1] for size in effect["chances"]]
    title = "The chance of a significant result with the forecast's sign, by people in the whole study"
    if "smallest_effect" in sizes:
        title = f"The chance of detecting an effect of {sizes['smallest_effect']:g}, by people in the whole study"
    totals = ["textbook", f"for a chance of {sizes['power']:.0%}"]
    return Table(title, ["effect", *ladder, *totals[is_named:]], rows)


def _by_tasks(sizes: SampleSizes) -> Iterator[Table]:
    for title, effects in by_measure([effect for effect in sizes["effects"] if "by_tasks" in effect]).items():
        rows = []
        for effect in effects:
            totals = (f"{size['people']:,}" if size["people"] else "no size" for size in effect["by_tasks"])
            rows.append([described(effect), *totals])
        columns = [f"{size['tasks']} tasks" for size in effects[0]["by_tasks"]]
        yield Table(
            f"{title}: people for a chance of {sizes['power']:.0%}, by tasks a person", ["effect", *columns], rows
        )


def _about_chances(sizes: SampleSizes) -> Iterator[str]:
    spread = f"the sd of {sizes['human_sd']:g} that you gave" if sizes["human_sd"] else "the forecast's sd"
    yield f"A two-sided t test at alpha {level_of_test(sizes)}, with equal cells and {spread}."
    if "smallest_effect" not in sizes:
        yield "The chance allows for the forecast being wrong, so it never passes the probability of the sign."
        yield '"Textbook" is the usual size for that power, which takes that very effect for the true one.'
    if not all(effect["people"] for effect in sizes["effects"]):
        yield f'"No size" means that no study of up to {MOST_PEOPLE:,} people reaches {sizes["power"]:.0%}.'
    if any("by_tasks" in effect for effect in sizes["effects"]):
        yield f"An AMCE's sd among people is taken as {EFFECT_SDS[-1]:.0%} of the range, and nobody tires of tasks."
    yield "If a question has options off its scale, sizes allow for those who are forecast to choose them."
