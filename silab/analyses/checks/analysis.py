"""The share who pass each check, by cell."""

import math
from collections.abc import Iterator
from statistics import harmonic_mean
from typing import NotRequired, TypedDict, cast

import numpy as np

from silab.analyses.base import Analysis, Case
from silab.analyses.captions import cells_in_json
from silab.analyses.effects.effect import OfStrategy, has_strategies, sample_name, title_of
from silab.analyses.effects.measurements import bounded_mean
from silab.analyses.effects.passing import cells_checked, checks_in, passed_all, passes
from silab.analyses.effects.samples import Samples, whole_samples
from silab.analyses.effects.showing.table import MOST_CELLS_SHOWN
from silab.analyses.toplines.figures import screened_out
from silab.designs.measures import cell_name
from silab.designs.variables import Variables
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import estimate, interval_text
from silab.display.views import View
from silab.evidence.observations import Observations
from silab.stats.cells import Measured
from silab.stats.paired import ALPHA, Floats
from silab.stats.shares import unequal_loss_p


class Rate(TypedDict):
    n: int  # who answered it
    passed: int
    unanswered: int
    estimate: float | None
    interval: list[float] | None


class CellRate(Rate):
    levels: dict[str, str]
    right: list[str]
    human: NotRequired[Rate]


class CheckFigures(OfStrategy):
    sample: str
    kind: str  # attention or manipulation
    cells: list[CellRate]


class AllChecks(TypedDict):
    checks: list[CheckFigures]
    failed: float  # the share of a study's precision that leaving out those who fail would cost
    warnings: list[str]


class Checks(Analysis[AllChecks]):
    key = "checks"
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        return case.declares and bool(case.designs[0].declared.checks)

    def run(self, case: Case) -> AllChecks:
        names, people = case.designs[0].declared.checks, case.samples[0].real_people
        warnings = [line for whom, sample in whole_samples(case.samples).items() for line in _unequal(whom, sample)]
        for name in names:
            if people is not None and name not in checks_in(people):
                warnings.append(
                    f"No answer to {name} could be read from the file of people, so they are not held to it."
                )
        sent_away, rates = screened_out(case), []  # a check may itself screen, and must not be allowed for twice
        for samples in case.samples:
            stayed = [(samples.strategy, subject) not in sent_away for subject in samples.own.subjects["id"]]
            rates += [cell.mean() for cell in _by_cell(samples.own.where(np.array(stayed, dtype=bool))).values()]
        return {
            "checks": [_figures(name, samples) for samples in case.samples for name in checks_in(samples.own)],
            "failed": round(1.0 - harmonic_mean(rates or [1.0]), 9),
            "warnings": warnings,
        }

    def cautions(self, found: AllChecks) -> list[str]:
        return found["warnings"]

    def blocks(self, found: AllChecks) -> list[Block]:
        with_strategy = has_strategies(found["checks"])
        tables = [_table(title_of(check, with_strategy=with_strategy), check) for check in found["checks"]]
        key = (
            "Results are for everyone first. Those who passed gave the right answer to every check of their cell."
            " Leaving out the others can bias an effect, if a check follows the treatment."
        )
        return [*tables, Notes("About the checks", [key])]

    def view(self, case: Case, found: AllChecks) -> View:
        names = ", ".join(case.designs[0].declared.checks)
        return View(methods=f"Results are given for everyone, and again for those who passed the checks ({names}).")

    def shareable(self, case: Case, found: AllChecks) -> AllChecks:
        return found


def _in_cell(sample: Observations, results: Floats, place: int) -> Measured:
    """Unweighted, since it counts subjects."""
    here = (sample.cell == place) & np.isfinite(results)
    return Measured(results[here], np.ones(here.sum()), sample.clusters[here], (0, 1))


def _rate(sample: Observations, results: Floats, place: int) -> Rate:
    cell = _in_cell(sample, results, place)
    share, n = bounded_mean(cell, (0, 1)), len(cell.values)
    return {
        "n": n,
        "passed": int(cell.values.sum()),
        "unanswered": int((sample.cell == place).sum()) - n,
        "estimate": share["estimate"],
        "interval": share["interval"],
    }


def _figures(name: str, samples: Samples) -> CheckFigures:
    design, people = samples.own.design, samples.people
    check, results = design.declared.checks[name], passes(samples.own, name)
    peoples_results = passes(people, name) if people is not None and name in checks_in(people) else None
    cells = []
    for place in cells_checked(Variables(design), name):
        levels = design.cells[place]
        rate = _rate(samples.own, results, place)
        cell = cast(CellRate, {"levels": levels, "right": list(check.right_in(levels)), **rate})
        if people is not None and peoples_results is not None:
            cell["human"] = _rate(people, peoples_results, place)
        cells.append(cell)
    kind = "manipulation" if check.factor else "attention"
    return {"id": name, "strategy": samples.strategy, "sample": samples.whose, "kind": kind, "cells": cells}


def _by_cell(sample: Observations) -> dict[int, Measured]:
    """Whether each passed all checks, but for those who failed none and lack an answer, as the screened out do."""
    failed_any = np.any([passes(sample, name) == 0 for name in sample.design.declared.checks], axis=0)
    results = np.where(passed_all(sample), 1, np.where(failed_any, 0, math.nan))
    cells = {place: _in_cell(sample, results, place) for place in range(len(sample.design.cells))}
    return {place: cell for place, cell in cells.items() if len(cell.values)}


def _unequal(whom: str, sample: Observations) -> Iterator[str]:
    cells = _by_cell(sample)
    sizes = [round(cell.effective_n()) for cell in cells.values()]
    failed = [round(n * (1 - cell.mean())) for n, cell in zip(sizes, cells.values(), strict=True)]
    if unequal_loss_p(failed, sizes) < ALPHA:
        lowest, *_, highest = sorted(cells, key=lambda place: cells[place].mean())
        rates = (f"{cells[place].mean():.0%} in {cell_name(sample.design.cells[place])}" for place in (lowest, highest))
        yield (
            f"Among {whom}, passing differs between cells: {', against '.join(rates)}. Those who passed are then not"
            " alike across cells, so go by the results for everyone."
        )


def _table(name: str, check: CheckFigures) -> Block:
    title, rows = f"{check['kind'].capitalize()} check {name}", []
    if len(check["cells"]) > MOST_CELLS_SHOWN:
        return cells_in_json(title, len(check["cells"]))
    for cell in check["cells"]:
        labels = [cell_name(cell["levels"]), " / ".join(cell["right"])]
        rates: dict[str, Rate] = {"own": cell, "human": cell["human"]} if "human" in cell else {"own": cell}
        for sample, rate in rates.items():
            share = estimate(rate["estimate"], share=True), interval_text(rate["interval"], share=True)
            among = sample_name(check["sample"], sample)
            rows.append([*labels, among, f"{rate['passed']:,} of {rate['n']:,}", *share, f"{rate['unanswered']:,}"])
            labels = ["", ""]
    return Table(title, ["cell", "right answer", "among", "passed", "share", "95%", "no answer"], rows)
