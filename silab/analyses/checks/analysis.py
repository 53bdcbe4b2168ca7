"""The share who pass each check, by cell."""

from collections.abc import Iterator
from statistics import harmonic_mean
from typing import NotRequired, TypedDict, cast

import numpy as np

from silab.analyses.base import Analysis, Case
from silab.analyses.captions import cells_in_json
from silab.analyses.declared.samples import Sample, Samples
from silab.analyses.declared.showing import WHO, ends
from silab.analyses.effects.blocks import MOST_CELLS_SHOWN, has_strategies, measure_name
from silab.analyses.effects.figures import screened_out
from silab.analyses.effects.results import Asked
from silab.designs.measures import cell_name
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import estimate
from silab.display.views import View
from silab.stats.cells import Measured, mean_interval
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


class CheckFigures(Asked):
    kind: str  # attention or manipulation
    cells: list[CellRate]


class AllChecks(TypedDict):
    checks: list[CheckFigures]
    failed: float  # the share of a study's precision that leaving out those who fail would cost
    warnings: list[str]


def _measured(sample: Sample, passes: Floats, place: int) -> Measured:
    """Unweighted, since it counts subjects."""
    here = (sample.cells == place) & np.isfinite(passes)
    return Measured(passes[here], np.ones(here.sum()), sample.clusters[here], (0, 1))


def _rate(sample: Sample, passes: Floats, place: int) -> Rate:
    cell = _measured(sample, passes, place)
    n, interval = len(cell.values), mean_interval(cell)
    return {
        "n": n,
        "passed": int(cell.values.sum()),
        "unanswered": int((sample.cells == place).sum()) - n,
        "estimate": cell.mean() if n else None,
        "interval": interval and [max(0.0, interval[0]), min(1.0, interval[1])],
    }


def _figures(name: str, strategy: str, sample: Sample, people: Sample | None) -> CheckFigures:
    variables, cells = sample.variables, list[CellRate]()
    check, passes = variables.declared.checks[name], sample.passes(name)
    theirs = people.passes(name) if people is not None and people.has(name) else None
    for place in variables.cells(name):
        if right := check.right_in(levels := variables.design.cells[place]):
            cells.append(cast(CellRate, {"levels": levels, "right": list(right), **_rate(sample, passes, place)}))
            if people is not None and theirs is not None:
                cells[-1]["human"] = _rate(people, theirs, place)
    return {"id": name, "strategy": strategy, "kind": "manipulation" if check.factor else "attention", "cells": cells}


def _by_cell(sample: Sample) -> dict[int, Measured]:
    """Whether each passed all checks, but for those who failed none and lack an answer, as the screened out do."""
    failed = np.any([sample.passes(name) == 0 for name in sample.variables.declared.checks], axis=0)
    passes = np.where(sample.passed(), 1, np.where(failed, 0, np.nan))
    cells = {int(place): _measured(sample, passes, place) for place in np.unique(sample.cells)}
    return {place: cell for place, cell in cells.items() if len(cell.values)}


def _unequal(whom: str, sample: Sample) -> Iterator[str]:
    cells = _by_cell(sample)
    sizes = [round(cell.effective_n()) for cell in cells.values()]
    lost = [round(n * (1 - cell.mean())) for n, cell in zip(sizes, cells.values(), strict=True)]
    if any(lost) and unequal_loss_p(lost, sizes) < ALPHA:
        low, *_, high = sorted(cells, key=lambda place: cells[place].mean())
        rates = (f"{cells[at].mean():.0%} in {cell_name(sample.variables.design.cells[at])}" for at in (low, high))
        yield (
            f"Among {whom}, passing differs between cells: {', against '.join(rates)}. Those who passed are then not"
            " alike across cells, so go by the results for everyone."
        )


class Checks(Analysis[AllChecks]):
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        return case.declares and bool(case.designs[0].declared.checks)

    def run(self, case: Case) -> AllChecks:
        samples = Samples(case)
        names, people, simulated = samples.variables.declared.checks, samples.people, samples.simulated
        warnings = [
            line
            for strategy, sample in simulated.items()
            for line in _unequal("subjects" + f" under {strategy}" * (len(simulated) > 1), sample)
        ]
        if people is not None:
            warnings += _unequal("people", people)
            warnings += [
                f"No answer to {name} could be read from the file of people, so they are not held to it."
                for name in names
                if not people.has(name)
            ]
        away = screened_out(case)  # a check may itself screen, and must not be allowed for twice
        stayed = (
            sample.where(np.array([(strategy, one.id) not in away for one in sample.subjects], dtype=bool))
            for strategy, sample in simulated.items()
        )
        rates = [cell.mean() for sample in stayed for cell in _by_cell(sample).values()]
        return {
            "checks": [_figures(name, strategy, one, people) for strategy, one in simulated.items() for name in names],
            "failed": round(1.0 - harmonic_mean(rates or [1.0]), 9),
            "warnings": warnings,
        }

    def blocks(self, found: AllChecks) -> list[Block]:
        several = has_strategies(found["checks"])
        tables = [_table(measure_name(one, None, with_strategy=several), one) for one in found["checks"]]
        key = (
            "Results are for everyone first. Those who passed gave the right answer to every check of their cell."
            " Leaving out the others can bias an effect, if a check follows the treatment."
        )
        return [*tables, Notes("About the checks", [*found["warnings"], key])]

    def view(self, case: Case, found: AllChecks) -> View:
        names = ", ".join(case.designs[0].declared.checks)
        return View(methods=f"Results are given for everyone, and again for those who passed the checks ({names}).")

    def shareable(self, case: Case, found: AllChecks) -> AllChecks:
        return found


def _table(name: str, check: CheckFigures) -> Block:
    title, rows = f"{check['kind'].capitalize()} check {name}", []
    if len(check["cells"]) > MOST_CELLS_SHOWN:
        return cells_in_json(title, len(check["cells"]))
    for cell in check["cells"]:
        named: list[tuple[list[str], Rate]] = [
            ([cell_name(cell["levels"]), " / ".join(cell["right"]), WHO["simulated"]], cell)
        ]
        named += [(["", "", WHO["human"]], cell["human"])] if "human" in cell else []
        rows += [
            [
                *labels,
                f"{rate['passed']:,} of {rate['n']:,}",
                estimate(rate["estimate"], share=True),
                ends(rate["interval"], share=True),
                f"{rate['unanswered']:,}",
            ]
            for labels, rate in named
        ]
    return Table(title, ["cell", "right answer", "among", "passed", "share", "95%", "no answer"], rows)
