"""A conjoint's marginal means as blocks, with people's beside the pilot's."""

from collections.abc import Iterator, Mapping

from silab.analyses.conjoint.results import ConjointFigures, ConjointOutcome, GroupFigures, MarginalMean, SampleFigures
from silab.analyses.effects.effect import has_strategies, title_of
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import NONE, estimate, figure, interval_text
from silab.evidence.observations import PEOPLE

MOST_GROUPS_SHOWN = 8

ByLevel = dict[tuple[str, str], MarginalMean]  # by attribute and level


def means_of(figures: GroupFigures, outcome: ConjointOutcome) -> ByLevel:
    """People's go with the outcome of every strategy."""
    return {
        (mean["attribute"], mean["level"]): mean
        for mean in figures["marginal_means"]
        if mean["id"] == outcome["id"] and mean["strategy"] in (outcome["strategy"], PEOPLE)
    }


def groups_of(figures: SampleFigures, outcome: ConjointOutcome) -> dict[str, ByLevel]:
    groups = {name: means_of(group, outcome) for name, group in figures["groups"].items()}
    return {name: means for name, means in groups.items() if means}


def outcome_title(found: ConjointFigures, outcome: ConjointOutcome) -> str:
    return title_of(outcome, with_strategy=has_strategies(found["outcomes"]))


def conjoint_blocks(found: ConjointFigures) -> Iterator[Block]:
    human = found["human"]
    sizes = [f"{outcome_title(found, outcome)}: {_size(outcome, found['sample'])}" for outcome in found["outcomes"]]
    theirs = (
        [f"{outcome['id']}, in {human['file']}: {_size(outcome, 'people')}" for outcome in human["outcomes"]]
        if human
        else []
    )
    yield Notes("Conjoint", [*(sizes or ["No task was answered."]), *theirs])
    for outcome in found["outcomes"]:
        title = f"{outcome_title(found, outcome)}: marginal means"
        columns = {"chosen" if outcome["choice"] else "mean": means_of(found, outcome)}
        if human:
            columns["people"] = means_of(human, outcome)
        yield _means(title, found, outcome, columns)
        yield from _by_group(f"{title} by {found['by']}", found, outcome, groups_of(found, outcome))
        if human:
            yield from _by_group(f"{title} of people, by {found['by']}", found, outcome, groups_of(human, outcome))
    if found["outcomes"]:
        yield Notes("How to read the conjoint", list(_key(found)))


def _size(outcome: ConjointOutcome, who: str) -> str:
    size = f"{outcome['subjects']:,} {who} judged {outcome['profiles']:,} profiles."
    if outcome["unusable"]:
        size += f" {outcome['unusable']:,} more answers were unusable or off the scale."
    return size


def agreement_lines(found: ConjointFigures) -> Iterator[str]:
    choices = {outcome["id"] for outcome in found["outcomes"] if outcome["choice"]}
    for agreed in found["human"]["agreement"] if found["human"] else ():
        is_share = agreed["id"] in choices
        missed = estimate(agreed["rmse"], share=is_share, signed=True).lstrip("+")
        missed_by_none = estimate(agreed["rmse_no_effect"], share=is_share, signed=True).lstrip("+")
        yield (
            f"{title_of(agreed, with_strategy=has_strategies(found['outcomes']))}: over {agreed['effects']:,} AMCEs,"
            f" the pilot's and people's correlate {figure(agreed['r'])}. The pilot misses by {missed} (root mean"
            f" square), and guessing no effect misses by {missed_by_none}. Both include sampling noise."
        )


def _by_group(
    title: str, found: ConjointFigures, outcome: ConjointOutcome, groups: Mapping[str, ByLevel]
) -> Iterator[Block]:
    if groups:
        yield _means(title, found, outcome, dict(list(groups.items())[:MOST_GROUPS_SHOWN]))
    if len(groups) > MOST_GROUPS_SHOWN:
        yield Notes("", [f"{len(groups) - MOST_GROUPS_SHOWN:,} more groups are in the JSON."])


def _means(title: str, found: ConjointFigures, outcome: ConjointOutcome, columns: Mapping[str, ByLevel]) -> Table:
    rows, share = [], outcome["choice"]
    for attribute, levels in found["attributes"].items():
        for level in levels:
            row = [attribute if level == levels[0] else "", level]
            for means in columns.values():
                mean = means.get((attribute, level))
                row += (
                    [estimate(mean["estimate"], share=share), interval_text(mean["interval"], share=share)]
                    if mean
                    else [NONE, NONE]
                )
            rows.append(row)
    return Table(title, ["attribute", "level", *(heading for name in columns for heading in (name, "95%"))], rows)


def _key(found: ConjointFigures) -> Iterator[str]:
    yield (
        "An AMCE is how much a level, in place of its attribute's first, changes a profile's chance of being chosen or"
        " its rating, averaged over the other attributes. A marginal mean is that of all profiles with the level."
    )
    yield "Figures are unweighted. Errors are clustered by persona, or by person, and not corrected for their number."
    if found["restricted"]:
        yield (
            "* Over only the combinations that this level and the baseline can both have. Marginal means make no such"
            " allowance, so those of restricted attributes also reflect what their levels come with."
        )
    if found["groups"]:
        yield "Compare groups by their marginal means: a difference between their AMCEs depends on the baseline."
