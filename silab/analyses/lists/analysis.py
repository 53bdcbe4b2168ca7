"""A list experiment's counts, with checks for a ceiling, a floor and lists that are answered differently."""

from collections.abc import Iterator
from typing import NotRequired, TypedDict, cast

import numpy as np

from silab.analyses.base import Analysis, Case, Summary
from silab.analyses.effects.effect import OfStrategy, has_strategies, sample_name, samples_in, title_of
from silab.analyses.effects.measurements import drawn_values
from silab.analyses.effects.samples import Samples, whole_samples
from silab.analyses.effects.variable import variables_named
from silab.designs.variables import Lists, Variables
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import estimate
from silab.display.views import View
from silab.evidence.observations import Observations
from silab.stats.cells import Mask, Measured, contrast
from silab.stats.paired import ALPHA

AT_AN_END = 0.1  # of the control group: a rule of thumb for too many


class Counts(TypedDict):
    n: int
    mean: float | None
    floor: float | None  # the share who name none
    ceiling: float | None  # and all of their list
    beyond: int  # subjects who gave a count that their list cannot have


class ListFigures(OfStrategy, Counts):
    sample: str
    level: str
    items: int
    human: NotRequired[Counts]


class AllLists(TypedDict):
    """Its JSON also has their `effects`."""

    lists: list[ListFigures]
    warnings: list[str]


class ListExperiments(Analysis[AllLists]):
    key = "lists"
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        return case.declares and bool(case.designs[0].declared.lists)

    def run(self, case: Case) -> AllLists:
        names = case.designs[0].declared.lists
        lists = [figures for samples in case.samples for name in names for figures in _figures(name, samples)]
        warnings = []
        for whom, sample in whole_samples(case.samples).items():
            warnings += [f"{name}, among {whom}: {doubt}." for name in names for doubt in _doubts(sample, name)]
        return {"lists": lists, "warnings": warnings}

    def cautions(self, found: AllLists) -> list[str]:
        return found["warnings"]

    def blocks(self, found: AllLists) -> list[Block]:
        rows, with_strategy = [], has_strategies(found["lists"])
        for figures in found["lists"]:
            labels = [title_of(figures, with_strategy=with_strategy), figures["level"], str(figures["items"])]
            for sample, counts in samples_in(figures).items():
                ends = (estimate(counts[end], share=True) for end in ("floor", "ceiling"))
                among = sample_name(figures["sample"], sample)
                rows.append([*labels, among, f"{counts['n']:,}", estimate(counts["mean"]), *ends])
                labels = ["", "", ""]
        columns = ["experiment", "list", "items", "among", "n", "mean count", "none (floor)", "all (ceiling)"]
        key = (
            "A list experiment's effect is the share who hold the sensitive item: the difference in mean counts. Noise"
            " can put it below 0 or above 100."
        )
        return [Table("Counts by list", columns, rows), Notes("About the lists", [key])]

    def in_json(self, found: AllLists, first: Summary) -> Summary:
        names = {figures["id"] for figures in found["lists"]}
        own = (effect for effect in first["effects"] if effect["id"] in names)
        return {**found, "effects": [effect for effect in own if effect["method"] != "moderated"]}

    def view(self, case: Case, found: AllLists) -> View:
        return View(
            methods="The share who held a list's sensitive item was estimated as the difference in mean counts."
        )

    def shareable(self, case: Case, found: AllLists) -> AllLists:
        return found


def _arms(sample: Observations, name: str) -> tuple[Lists, dict[str, Measured]]:
    """By level, the counts that were given."""
    variables = Variables(sample.design)
    lists, (variable,) = variables.lists(name), variables_named(variables, name)
    weights = sample.weights if variables.declared.analysis.weighted else np.ones(len(sample))
    counts = Measured(drawn_values(sample, variable), weights, sample.clusters)
    counted = np.isfinite(counts.values) & (weights > 0)
    return lists, {level: counts.where(counted & np.isin(sample.cell, cells)) for level, cells in lists.cells.items()}


def _whether(arm: Measured, holds: Mask) -> Measured:
    return Measured(holds.astype(float), arm.weights, arm.clusters)


def _counts(arm: Measured, items: int) -> Counts:
    values = arm.values
    if not len(values):
        return {"n": 0, "mean": None, "floor": None, "ceiling": None, "beyond": 0}
    return {
        "n": len(values),
        "mean": arm.mean(),
        "floor": _whether(arm, values == 0).mean(),
        "ceiling": _whether(arm, values == items).mean(),
        "beyond": int((~np.isin(values, range(items + 1))).sum()),
    }


def _figures(name: str, samples: Samples) -> Iterator[ListFigures]:
    lists, arms = _arms(samples.own, name)
    peoples_arms = _arms(samples.people, name)[1] if samples.people is not None else {}
    for level, arm in arms.items():
        items = lists.items if level == lists.control else lists.items + 1
        named = {"id": name, "strategy": samples.strategy, "sample": samples.whose, "level": level, "items": items}
        figures = cast(ListFigures, {**named, **_counts(arm, items)})
        if peoples_arms:
            figures["human"] = _counts(peoples_arms[level], items)
        yield figures


def _cannot_be_one_more(control: Measured, treated: Measured, items: int) -> bool:
    """One more item raises a count by one or leaves it. So none of these differences can be below zero."""
    differences = []
    for sign, lag in ((1, 0), (-1, 1)):
        for most in range(lag, items + 1):
            control_share = _whether(control, control.values <= most - lag)
            treated_share = _whether(treated, treated.values <= most)
            differences.append(contrast([(sign, control_share), (-sign, treated_share)]))
    negative = (difference for difference in differences if (difference["estimate"] or 0) < 0)
    one_sided_ps = (difference["p"] / 2 for difference in negative if difference["p"] is not None)
    return min(one_sided_ps, default=1) < ALPHA / len(differences)


def _doubts(sample: Observations, name: str) -> Iterator[str]:
    lists, arms = _arms(sample, name)
    control = _counts(arms[lists.control], lists.items)
    if (share := control["ceiling"] or 0) > AT_AN_END:
        yield f"a ceiling: {share:.0%} name all of the control list, and could not add the sensitive item unseen"
    if (share := control["floor"] or 0) > AT_AN_END:
        yield f"a floor: {share:.0%} name none of the control list, so their count shows whether they hold the item"
    beyond = control["beyond"]
    for level in lists.treated:
        beyond += _counts(arms[level], lists.items + 1)["beyond"]
        if _cannot_be_one_more(arms[lists.control], arms[level], lists.items):
            yield f"the counts in {level} cannot come from adding one item, so the estimate is no share of anyone"
    if beyond:
        yield f"{beyond:,} gave a count that their list cannot have. They are counted as they answered"
