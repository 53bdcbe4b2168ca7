"""The difference in mean counts, with checks for a ceiling, a floor and lists that are answered differently."""

from collections.abc import Iterator
from typing import NotRequired, TypedDict, cast

import numpy as np

from silab.analyses.base import Aim, Analysis, Case, Plan
from silab.analyses.captions import shortened
from silab.analyses.declared.estimates import Effect, Effects, Fit, contrasts_of, effect_of
from silab.analyses.declared.samples import Sample, Samples
from silab.analyses.declared.script import add_outcome
from silab.analyses.declared.showing import MOST_FIGURES, WHO, by_outcome, effect_plot, effect_table, plan_for
from silab.analyses.effects.blocks import effect_name, has_strategies, measure_name
from silab.analyses.effects.results import Asked
from silab.base.errors import InputError
from silab.designs.variables import Lists as Arms
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import estimate
from silab.display.r_script import Script
from silab.display.views import Gallery, View
from silab.stats.cells import Measured, contrast
from silab.stats.paired import ALPHA

AT_AN_END = 0.1  # of the control group: a rule of thumb for too many


class Counts(TypedDict):
    n: int
    mean: float | None
    floor: float | None  # the share who name none
    ceiling: float | None  # and all of their list
    beyond: int  # subjects who gave a count that their list cannot have


class ListFigures(Asked, Counts):
    level: str
    items: int
    human: NotRequired[Counts]


class AllLists(Effects):
    lists: list[ListFigures]


def _arm(sample: Sample, name: str, arms: Arms, level: str) -> Measured:
    counts = sample.of(sample.values(name))
    return counts.where(np.isin(sample.cells, arms.cells[level]) & (counts.weights > 0))


def _where(arm: Measured, holds: object) -> Measured:
    return Measured(np.array(holds, dtype=np.float64), arm.weights, arm.clusters)


def _counts(arm: Measured, items: int) -> Counts:
    n, values = len(arm.values), arm.values
    return {
        "n": n,
        "mean": arm.mean() if n else None,
        "floor": _where(arm, values == 0).mean() if n else None,
        "ceiling": _where(arm, values == items).mean() if n else None,
        "beyond": int((~np.isin(values, range(items + 1))).sum()),
    }


def _cannot_be_one_more(control: Measured, treated: Measured, items: int) -> bool:
    """One more item raises a count by one or leaves it. So none of these differences can be below zero."""
    differences = [
        contrast(
            [(sign, _where(control, control.values <= most - lag)), (-sign, _where(treated, treated.values <= most))]
        )
        for sign, lag in ((1, 0), (-1, 1))
        for most in range(lag, items + 1)
    ]
    one_sided = (one["p"] / 2 for one in differences if one["p"] is not None and (one["estimate"] or 0) < 0)
    return min(one_sided, default=1) < ALPHA / len(differences)


def _figures(name: str, strategy: str, sample: Sample, people: Sample | None) -> Iterator[ListFigures]:
    arms = sample.variables.lists(name)
    for level in arms.cells:
        items = arms.items + (level != arms.control)
        own = _counts(_arm(sample, name, arms, level), items)
        theirs = {} if people is None else {"human": _counts(_arm(people, name, arms, level), items)}
        yield cast(ListFigures, {"id": name, "strategy": strategy, "level": level, "items": items, **own, **theirs})


def _doubts(sample: Sample, name: str, arms: Arms) -> Iterator[str]:
    control = _arm(sample, name, arms, arms.control)
    found = _counts(control, arms.items)
    if (share := found["ceiling"] or 0) > AT_AN_END:
        yield f"a ceiling: {share:.0%} name all of the control list, and could not add the sensitive item unseen"
    if (share := found["floor"] or 0) > AT_AN_END:
        yield f"a floor: {share:.0%} name none of the control list, so their count shows whether they hold the item"
    beyond = found["beyond"]
    for level in arms.treated:
        treated = _arm(sample, name, arms, level)
        beyond += _counts(treated, arms.items + 1)["beyond"]
        if _cannot_be_one_more(control, treated, arms.items):
            yield f"the counts in {level} cannot come from adding one item, so the estimate is no share of anyone"
    if beyond:
        yield f"{beyond:,} gave a count that their list cannot have. They are counted as they answered"


class Lists(Analysis[AllLists]):
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        return case.declares and bool(case.designs[0].declared.lists)

    def run(self, case: Case) -> AllLists:
        samples = Samples(case)
        variables, people = samples.variables, samples.people
        found: AllLists = {"effects": [], "lists": [], "warnings": list(samples.notes)}
        for strategy, each in samples:
            for name in variables.declared.lists:
                (outcome,) = variables.measures(name)
                fits = {who: Fit(sample, outcome) for who, sample in each.items()}
                for between in contrasts_of(variables, outcome):
                    estimates = {who: fit.estimate(between.weights) for who, fit in fits.items()}
                    found["effects"].append(
                        effect_of(variables, strategy, outcome, between, estimates, len(outcome.cells))
                    )
                found["lists"] += _figures(name, strategy, each["simulated"], people)
        whose = {
            "subjects" + f" under {key}" * (len(samples.simulated) > 1): one for key, one in samples.simulated.items()
        }
        for whom, sample in (whose if people is None else {**whose, "people": people}).items():
            for name in variables.declared.lists:
                found["warnings"] += [
                    f"{name}, among {whom}: {doubt}." for doubt in _doubts(sample, name, variables.lists(name))
                ]
        return found

    def blocks(self, found: AllLists) -> list[Block]:
        tables = [
            effect_table(f"List experiment {name}: the share who hold the sensitive item", _named(its), share=True)
            for name, its in by_outcome(found["effects"])
        ]
        rows, several = [], has_strategies(found["lists"])
        for one in found["lists"]:
            first = [measure_name(one, None, with_strategy=several), one["level"], str(one["items"]), WHO["simulated"]]
            named: list[tuple[list[str], Counts]] = [(first, one)]
            named += [(["", "", "", WHO["human"]], one["human"])] if "human" in one else []
            rows += [
                [
                    *labels,
                    f"{its['n']:,}",
                    estimate(its["mean"]),
                    estimate(its["floor"], share=True),
                    estimate(its["ceiling"], share=True),
                ]
                for labels, its in named
            ]
        columns = ["experiment", "list", "items", "among", "n", "mean count", "none (floor)", "all (ceiling)"]
        key = "The share is the difference in mean counts. Noise can put it below 0 or above 100."
        return [*tables, Table("Counts by list", columns, rows), Notes("About the lists", [*found["warnings"], key])]

    def view(self, case: Case, found: AllLists) -> View:
        lists = list(by_outcome(found["effects"]))
        plots = [
            effect_plot(f"list-{at}", (f"List experiment {name}", case.setting), _named(its))
            for at, (name, its) in enumerate(lists[:MOST_FIGURES])
        ]
        caption = shortened("The share who hold the sensitive item, with its 95% interval.", len(plots), len(lists))
        caption = " ".join([caption, *found["warnings"]])
        methods = "The share who held a list's sensitive item was estimated as the difference in mean counts."
        return View(galleries=[Gallery("List experiments", caption, plots)], methods=methods)

    def shareable(self, case: Case, found: AllLists) -> AllLists:
        return found

    def script(self, case: Case, found: AllLists, script: Script) -> None:
        samples = Samples(case)
        for strategy, sample in samples.simulated.items():
            for name in samples.variables.declared.lists:
                add_outcome(script, strategy, sample, f"List {name}", samples.variables.measures(name)[0])

    def plannable(self, found: AllLists) -> list[str]:
        return [one["id"] for one in found["effects"]]

    def plan(self, found: AllLists, aim: Aim) -> Plan:
        if abs(aim.effect or 0) > 1:
            raise InputError("A list experiment's --effect is a share, such as 0.1.")
        return plan_for(
            found["effects"],
            aim,
            ["For a list experiment, the effect is a share and the sd is of counts."],
            found["warnings"],
        )


def _named(effects: list[Effect]) -> list[tuple[str, Effect]]:
    return [(effect_name(one), one) for one in effects]
