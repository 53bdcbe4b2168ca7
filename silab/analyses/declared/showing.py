"""Effects side by side, as tables, charts and sample sizes."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from silab.analyses.base import Aim, Plan
from silab.analyses.captions import shortened
from silab.analyses.declared.estimates import Effect, Estimate, sides
from silab.analyses.declared.samples import Who
from silab.analyses.effects.blocks import has_strategies, measure_name
from silab.analyses.effects.sizes import Need, SizedEffect, planned_sizes, plausible_sds, sample_sizes
from silab.analyses.effects.sizes_blocks import power_blocks
from silab.display import charts, drawing
from silab.display.blocks import Table
from silab.display.charts import Entry, Mark, Series
from silab.display.drawing import Figure
from silab.display.formats import estimate, p_value, span
from silab.stats.power import people_a_cell

MOST_ROWS_DRAWN = 40
MOST_FIGURES = 12

WHO: dict[Who, str] = {
    "simulated": "all subjects",
    "passed": "subjects who passed",
    "human": "all people",
    "human_passed": "people who passed",
}
_SERIES: dict[Who, Series] = {
    "simulated": Series(WHO["simulated"]),
    "passed": Series(WHO["passed"], drawing.CHANCE, "D"),
    "human": Series(WHO["human"], drawing.PEOPLE, "D"),
}


def ends(interval: Sequence[float] | None, *, share: bool = False) -> str:
    return span(interval, lambda end: estimate(end, share=share).rstrip("%"))


def by_outcome(effects: Sequence[Effect]) -> Iterator[tuple[str, list[Effect]]]:
    several = has_strategies(effects)
    for name, its in groupby(effects, lambda one: measure_name(one, one["share_of"], with_strategy=several)):
        yield name, list(its)


def effect_table(title: str, named: Sequence[tuple[str, Effect]], *, share: bool = False) -> Table:
    """A row for each sample, under that of all subjects."""
    every = [(name, who, one) for name, effect in named for who, one in sides(effect).items()]
    beside, corrected = len(every) > len(named), any(one["p_holm"] not in (None, one["p"]) for *_, one in every)
    share = share or named[0][1]["share_of"] is not None
    rows = [
        [
            name if who == "simulated" else "",
            *[WHO[who]] * beside,
            f"{one['n']:,}",
            estimate(one["estimate"], share=share, signed=True),
            ends(one["interval"], share=share),
            p_value(one["p"]),
            *[p_value(one["p_holm"])] * corrected,
        ]
        for name, who, one in every
    ]
    return Table(title, ["contrast", *["among"] * beside, "n", "estimate", "95%", "p", *["Holm's p"] * corrected], rows)


def effect_plot(name: str, heading: tuple[str, str], named: Sequence[tuple[str, Effect]]) -> Figure:
    """All subjects, beside people if there are any, and otherwise beside those who passed."""
    rows = []
    for label, effect in named[:MOST_ROWS_DRAWN]:
        found: dict[Who, Estimate] = sides(effect)
        shown: list[Who] = ["simulated", "human" if "human" in found else "passed"]
        marks = [Mark(found[who]["estimate"], found[who]["interval"], _SERIES[who]) for who in shown if who in found]
        rows.append(
            Entry(label, estimate(effect["estimate"], share=effect["share_of"] is not None, signed=True), marks)
        )
    title, setting = heading
    return charts.forest(
        name, (title, shortened(setting, len(rows), len(named))), rows, columns=["estimate"], zero=True
    )


def plan_for(effects: Sequence[Effect], aim: Aim, notes: Sequence[str] = (), doubts: Sequence[str] = ()) -> Plan:
    """By the noncentral t, with people's plausible spread and never the model's."""
    sized: list[SizedEffect] = []
    for effect in effects:
        variance, cells, whole = effect["variance"], effect["cells"], effect["range"]
        if variance is None or aim.question not in (None, effect["id"]):
            continue
        aim.require_possible(effect["id"], whole[1] - whole[0] if whole else None)
        needs: list[Need] = []
        for share, size in planned_sizes(effect["estimate"], aim):
            for sd in plausible_sds(whole, aim):
                each = people_a_cell(size / sd, variance, cells, effect["terms"], alpha=aim.alpha, power=aim.power)
                people = each and aim.to_recruit((each + effect["spare"]) * cells)
                needs.append({"effect_share": share, "sd": sd, "per_group": None, "people": people})
        sized.append(
            {
                "id": effect["id"],
                "strategy": effect["strategy"],
                "share_of": effect["share_of"],
                "kind": effect["kind"],
                "levels": effect["levels"],
                "estimate": effect["estimate"],
                "se": effect["se"],
                "interval": effect["interval"],
                "p": effect["p"],
                "groups": cells,
                "share_asked": 1.0,
                "sds": list(plausible_sds(whole, aim)),
                "needs": needs,
            }
        )
    sizes = sample_sizes(sized, list(doubts), aim)
    return Plan(sizes, power_blocks(sizes, notes))
