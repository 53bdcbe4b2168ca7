"""Sizes a forecast's effects for the study as it will be fielded and analysed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from silab.analyses.effects.contrasts import Contrast, OfCells
from silab.analyses.effects.effect import MAIN_EFFECT, contrast_key
from silab.analyses.effects.estimands import Estimand, estimands_of
from silab.analyses.effects.power import people_needed
from silab.analyses.effects.reaching import gates_for, share_reaching
from silab.analyses.effects.tested import tested
from silab.analyses.forecast.rehearsal.expected import Expectations
from silab.analyses.forecast.rehearsal.mock import TYPICAL_A_CELL, typical_paths
from silab.analyses.forecast.results import ForecastFigures
from silab.designs.model import Cell, Design
from silab.stats.cells import Mask

MOST_ANSWERS_WALKED = 50_000
FEWEST_A_CELL_WALKED, MOST_A_CELL_WALKED = 20, 1000
RARE = 0.1  # a smaller share is too coarse in a typical cell, and the size is in proportion to its inverse

Shares = dict[tuple[str, str | None, str], float]  # by measure and contrast


def plan_for_analysis(design: Design, estimands: Sequence[Estimand], found: ForecastFigures) -> None:
    """`estimands` are the forecast's own."""
    analysed = estimands_of(design)
    outcomes = [estimand for estimand in analysed if estimand.outcome]
    names = {estimand.variable.id for estimand in outcomes}
    families, registered = _tests_in(outcomes), {estimand.variable.id for estimand in tested(analysed)}
    in_plan = {(estimand.variable.id, _key(contrast)) for estimand in analysed for contrast in estimand.contrasts}
    reached = _shares_reaching(design, estimands, found)
    for effect in found["effects"]:
        key = contrast_key(effect)
        if (effect["id"], key) not in in_plan:  # one treatment against another, which no study will test
            effect["is_tested"], effect["variance"] = False, None
        elif effect["id"] not in registered:
            effect["is_tested"] = False
        if effect["kind"] == MAIN_EFFECT and design.declared.analysis.has_pair(effect["levels"]):
            effect["is_declared"] = True
        if effect["id"] in names and families[key] > 1:
            effect["planning"]["family"] = families[key]
        if share := reached.get((effect["id"], effect["share_of"], key)):
            effect["planning"]["reached"] = share
        effect["people_needed"] = people_needed(effect)


def _key(contrast: Contrast) -> str:
    return contrast_key({"kind": contrast.kind, "levels": contrast.levels})


def _tests_in(estimands: Iterable[Estimand]) -> Counter[str]:
    return Counter(_key(contrast) for estimand in estimands for contrast in estimand.contrasts)


def _shares_reaching(design: Design, estimands: Sequence[Estimand], found: ForecastFigures) -> Shares:
    """Of the measures whose gates were all forecast."""
    if not (gated := [own for own in estimands if own.contrasts and gates_for(design, own)]):
        return {}
    expected, cells = Expectations(design, found), len(design.cells)
    affordable = MOST_ANSWERS_WALKED // (len(design.places) * cells)
    known = [own for own in gated if all(gate in expected for gate in gates_for(design, own))]
    shares = _shares_walked(design, known, expected, min(TYPICAL_A_CELL, max(FEWEST_A_CELL_WALKED, affordable)))
    if affordable > TYPICAL_A_CELL and any(share < RARE for share in shares.values()):
        return _shares_walked(design, known, expected, min(MOST_A_CELL_WALKED, affordable))
    return shares


def _shares_walked(design: Design, estimands: Sequence[Estimand], expected: Expectations, a_cell: int) -> Shares:
    paths = list(typical_paths(design, expected, a_cell))

    @cache
    def asked(question: str) -> Mask:
        return np.array([question in path.asked for path in paths])

    def in_cell(levels: Cell) -> Mask:
        return np.array([levels.items() <= path.levels.items() for path in paths])

    shares = {}
    for estimand in estimands:
        for contrast in (own for own in estimand.contrasts if isinstance(own, OfCells)):
            name = estimand.variable.id, estimand.variable.share_of, _key(contrast)
            shares[name] = share_reaching(estimand, contrast.coefficients, asked, in_cell, len(paths))
    return shares
