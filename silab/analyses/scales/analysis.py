"""Each declared scale's reliability. Its means and effects are among the others."""

from collections.abc import Iterator
from typing import TypedDict, cast

from silab.analyses.base import Analysis, Case, Summary
from silab.analyses.effects.effect import BESIDE, has_strategies, sample_name, samples_in, title_of
from silab.analyses.effects.samples import Samples
from silab.analyses.effects.variable import variables_named
from silab.analyses.scales.figures import ScaleFigures, reliability, scale_warnings
from silab.designs.declared import Scale
from silab.designs.variables import Variables
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import figure, span
from silab.display.views import View


class AllScales(TypedDict):
    scales: list[ScaleFigures]
    warnings: list[str]


class Scales(Analysis[AllScales]):
    key = "scales"
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        return case.declares and bool(case.designs[0].declared.scales)

    def run(self, case: Case) -> AllScales:
        scales = [_figures(name, samples) for samples in case.samples for name in case.designs[0].declared.scales]
        warnings = [line for title, scale in _titled(scales).items() for line in scale_warnings(title, scale)]
        return {"scales": scales, "warnings": warnings}

    def cautions(self, found: AllScales) -> list[str]:
        return found["warnings"]

    def blocks(self, found: AllScales) -> list[Block]:
        key = (
            "Reliability is unweighted, over all cells, among those who answered every item on its scale. Item-total"
            " is an item's correlation with the sum of the others. Omega needs three items that differ."
        )
        tables = [table for title, scale in _titled(found["scales"]).items() for table in _tables(title, scale)]
        return [*tables, Notes("About the scales", [key])]

    def in_json(self, found: AllScales, first: Summary) -> Summary:
        scales = []
        for scale in found["scales"]:
            means = [
                mean for mean in first["means"] if (mean["id"], mean["strategy"]) == (scale["id"], scale["strategy"])
            ]
            with_cells: Summary = {**scale, "cells": means}
            for sample in (sample for sample in BESIDE if sample in scale):
                cells = [{"levels": mean["levels"], **mean[sample]} for mean in means if sample in mean]
                with_cells[sample] = {**scale[sample], "cells": cells}
            scales.append(with_cells)
        return {**found, "scales": scales}

    def view(self, case: Case, found: AllScales) -> View:
        return View(methods=" ".join(_method(*named) for named in case.designs[0].declared.scales.items()))

    def shareable(self, case: Case, found: AllScales) -> AllScales:
        return found


def _figures(name: str, samples: Samples) -> ScaleFigures:
    variables = Variables(samples.own.design)
    (scale,) = variables_named(variables, name)
    each = {key: reliability(sample, scale) for key, sample in samples.each.items()}
    named = {
        "id": scale.id,
        "strategy": samples.strategy,
        "sample": samples.whose,
        "score": variables.declared.scales[name].score,
        "range": list(scale.span) if scale.span else None,
    }
    return cast(ScaleFigures, {**named, **each.pop("own"), **each})


def _titled(scales: list[ScaleFigures]) -> dict[str, ScaleFigures]:
    with_strategy = has_strategies(scales)
    return {title_of(scale, with_strategy=with_strategy): scale for scale in scales}


def _method(name: str, scale: Scale) -> str:
    items = f"{len(scale.items)} items"
    if scale.reverse:
        items += f" ({', '.join(scale.reverse)} reversed)"
    needed = f"at least {scale.least}" if scale.least else "all"
    return f"The scale {name} was the {scale.score} of {items}, for those who answered {needed} of them."


def _tables(title: str, scale: ScaleFigures) -> Iterator[Block]:
    rows = []
    for sample, figures in samples_in(scale).items():
        alpha = figure(figures["alpha"]), span(figures["alpha_interval"])
        rows.append([sample_name(scale["sample"], sample), f"{figures['n']:,}", *alpha, figure(figures["omega"])])
    heading = f"Scale {title}: the {scale['score']} of {len(scale['items'])} items"
    yield Table(heading, ["among", "n", "alpha", "95%", "omega"], rows)
    items = {"": scale["items"]}
    if "human" in scale:
        items["people's "] = scale["human"]["items"]
    rows = [[f"{item['id']} (reversed)" if item["reversed"] else item["id"]] for item in scale["items"]]
    columns = ["item"]
    for whose, theirs in items.items():
        columns += [f"{whose}item-total", f"{whose}alpha without"]
        for row, item in zip(rows, theirs, strict=True):
            row += [figure(item["item_total"]), figure(item["alpha_without"])]
    yield Table(f"{title}: items", columns, rows)
