"""What to know of a design whose subjects each meet several conditions. Its effects are among the others."""

from collections.abc import Iterator, Sequence
from typing import NotRequired, TypedDict

import numpy as np

from silab.analyses.base import Analysis, Case, Summary
from silab.analyses.captions import AMONG_PEOPLE
from silab.analyses.effects.effect import Effect, among_people
from silab.analyses.effects.estimands import ORDER, as_answered, estimands_of
from silab.analyses.effects.measurements import Measurements
from silab.analyses.effects.variable import Variable
from silab.designs.measures import cell_name
from silab.designs.plan import plan_of
from silab.display.blocks import Block, Notes
from silab.display.views import View
from silab.evidence.observations import Observations
from silab.stats.cells import is_crossed
from silab.stats.paired import ALPHA
from silab.stats.shares import LOSS_FALSE_ALARMS, unequal_loss_p

_OWN_CONTRAST = (
    "An effect is the mean of each subject's own contrast, among those who answered all of its conditions. Each level"
    " is set against the first, and averaged over the other factors. Errors are clustered by persona, or by person."
)
_OF_ORDER = (
    '"order" is how much higher the same condition is answered in that place than in the first. "first only" compares'
    " subjects on the first condition that each met, as a between-subject study would."
)
_OF_A_MODEL = (
    "A model rereads its earlier answers word for word, so it may contrast conditions more sharply than people do."
)


class WithinFigures(TypedDict):
    """Its JSON also has the `cells` and `effects` of these measures, and people's under `human`."""

    factors: dict[str, list[str]]  # those that vary within subjects
    groups: int  # the cells between subjects
    measures: list[str]
    counterbalanced: NotRequired[bool]  # by a YAML `repeat`
    simulated: bool
    warnings: list[str]


def _repeated(case: Case) -> dict[str, Variable]:
    """By id. Of a question's shares, one stands for all."""
    variables = (as_answered(estimand, case.samples[0].own).variable for estimand in estimands_of(case.designs[0]))
    return {variable.id: variable for variable in variables if variable.own_factors}


class WithinSubjects(Analysis[WithinFigures]):
    key = "within"
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        is_planned = len(case.designs) == 1 and any(own.within for own in plan_of(case.designs[0]).experiments)
        return is_planned and bool(_repeated(case))

    def run(self, case: Case) -> WithinFigures:
        (design,), variables, people = case.designs, list(_repeated(case).values()), case.samples[0].people
        warnings = [line for samples in case.samples for line in _unequal_loss(samples.own, variables)]
        warnings += _order_matters(case.estimates.effects)
        if people is not None:
            theirs = [*_unequal_loss(people, variables), *_order_matters(among_people(case.estimates.effects))]
            warnings += [f"{AMONG_PEOPLE}: {line}" for line in theirs]
        for variable in variables:
            if not is_crossed(variable.cells):
                warnings.append(
                    f"{variable.id} is not asked in every combination of its levels, so it has means but no effects."
                )
        return {
            "factors": {own.name: list(own.levels) for found in plan_of(design).experiments for own in found.within},
            "groups": len(design.cells),
            "measures": [variable.id for variable in variables],
            "counterbalanced": bool(design.pages.repeats),
            "simulated": case.run is not None,
            "warnings": list(dict.fromkeys(warnings)),
        }

    def cautions(self, found: WithinFigures) -> list[str]:
        return found["warnings"]

    def blocks(self, found: WithinFigures) -> list[Block]:
        lines = [f"One subject can answer at several levels of {' and '.join(found['factors'])}.", _OWN_CONTRAST]
        if found.get("counterbalanced", True):
            lines.append(_OF_ORDER)
        return [Notes("How to read the within-subject results", [*lines, _OF_A_MODEL] if found["simulated"] else lines)]

    def in_json(self, found: WithinFigures, first: Summary) -> Summary:
        cells = [mean for mean in first["means"] if mean["id"] in found["measures"]]
        effects = [effect for effect in first["effects"] if effect["id"] in found["measures"]]
        human = {"cells": among_people(cells), "effects": among_people(effects)}
        return {**found, "cells": cells, "effects": effects, "human": human if human["cells"] else None}

    def view(self, case: Case, found: WithinFigures) -> View:
        varied = " and ".join(f"{name} ({len(levels)} levels)" for name, levels in found["factors"].items())
        if not found.get("counterbalanced", True):
            return View(methods=f"Within subjects, the study compared the levels of {varied}.")
        return View(
            methods=f"Each subject met every level of {varied}, in an order counterbalanced by a Williams Latin square."
            " Effects on these repeated questions are means of each subject's own contrast, among subjects who answered"
            " all of its conditions. Order effects are from least squares on condition and position, with errors"
            " clustered by persona."
        )

    def shareable(self, case: Case, found: WithinFigures) -> WithinFigures:
        return found


def _unequal_loss(sample: Observations, variables: Sequence[Variable]) -> Iterator[str]:
    for variable in variables:
        measurements, factors = Measurements(sample, variable), variable.own_factors
        names = np.array([cell_name({factor: cell[factor] for factor in factors}) for cell in variable.cells])
        rows = {name: names[measurements.cells] == name for name in dict.fromkeys(names.tolist())}
        lost = {name: int(np.count_nonzero(measurements.chances[own] == 0)) for name, own in rows.items()}
        asked = [int(own.sum()) for own in rows.values()]
        if unequal_loss_p(list(lost.values()), asked) < LOSS_FALSE_ALARMS / len(variables):
            counts = ", ".join(f"{name} {count:,}" for name, count in lost.items())
            yield (
                f"Unusable and off-scale answers to {variable.id} differ between conditions: {counts}."
                " Its effects hold only for those who answered both sides."
            )


def _order_matters(effects: Sequence[Effect]) -> Iterator[str]:
    tests = [(effect["id"], effect["p"]) for effect in effects if effect["kind"] == ORDER and effect["p"] is not None]
    if moved := dict.fromkeys(name for name, p in tests if p < ALPHA / len(tests)):
        yield (
            f"Answers to {', '.join(moved)} depend on where a condition stands. The effects average over the orders;"
            " those of the first answers only are free of them."
        )
