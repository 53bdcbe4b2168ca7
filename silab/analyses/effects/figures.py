"""What a pilot shows: toplines, cell means, effects, and reasons to distrust them."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from silab.analyses.base import Case
from silab.analyses.effects.doubts import each_kind_once, findings
from silab.analyses.effects.gathered import Gathered, gather
from silab.analyses.effects.results import (
    Difference,
    Mean,
    MeasureFigures,
    PilotFigures,
    QuestionFigures,
    Topline,
    contrasted,
)
from silab.base.errors import InputError
from silab.designs.flows.stand_in import screens
from silab.designs.measures import measures_of
from silab.designs.model import Design, reaches
from silab.populations.selection import groups_by
from silab.stats.cells import Measured, Range, Terms, contrast, effects, interval_despite_loss, mean_interval

FORMAT = 1
MOST_EFFECTS = 200  # a measure
MOST_GROUPS = 60
MOST_REASONS = 5

Mask = NDArray[np.bool_]

NO_HUMAN_RESULT = "There is no human result for these questions, so there is no fidelity score."
SIMULATION_NOISE_ONLY = "The intervals cover the simulation's noise only, and say nothing of how far it is from people."


def effect_figures(case: Case, design: Design) -> PilotFigures:
    groups, every = _groups(case, design, case.by) if case.by else None, gather(case, design)
    if design.by_page:  # a loop may hold hundreds of questions, of which a small pilot meets few
        every = {key: gathered for key, gathered in every.items() if gathered.statuses}
    results, doubts = [], []
    for (strategy, name), gathered in every.items():
        result = _question(design, strategy, gathered, groups)
        found = findings(gathered, design.cells, result, len(every))
        result["warnings"] += [finding.sentence() for finding in found]
        results.append(result)
        doubts += [(f"{name}, {strategy}" if len(case.spec.strategies) > 1 else name, one) for one in found]
    return {
        "format": FORMAT,
        "title": design.title,
        "factors": {factor: list(levels) for factor, levels in design.factors.items()},
        "generated": case.manifest.generated,
        "by": case.by,
        "questions": results,
        "warnings": [NO_HUMAN_RESULT, SIMULATION_NOISE_ONLY],
        "doubts": list(each_kind_once(doubts)),
    }


def screened_out(case: Case) -> dict[tuple[str, str], str]:
    """By strategy and subject, why each was sent away."""
    design = case.designs[0]
    if not case.walked or not screens(design.pages):
        return {}
    endings = ((who, walker.ending) for who, walker in case.walked())
    return {(who.strategy, who.subject_id): end.reason for who, end in endings if end and end.screened}


def with_screening(case: Case, found: PilotFigures) -> PilotFigures:
    if not (reasons := Counter(screened_out(case).values())):
        return found
    subjects = case.spec.n * len(case.spec.strategies) * case.spec.params["repeats"]
    listed = "; ".join(f"{reason} ({count:,})" for reason, count in reasons.most_common(MOST_REASONS))
    if len(reasons) > MOST_REASONS:
        listed += f"; and {len(reasons) - MOST_REASONS:,} more reasons"
    line = (
        f"{reasons.total():,} of {subjects:,} subjects were screened out: {listed}. Their answers until then count."
        " --answer fixes a consent or a check."
    )
    return {**found, "doubts": [line, *found["doubts"]], "screened": reasons.total() / subjects}


def _question(design: Design, strategy: str, gathered: Gathered, groups: "_Groups | None") -> QuestionFigures:
    question = gathered.question
    everyone, in_cell = np.ones(len(gathered.personas), dtype=bool), gathered.whole("cell")
    asked = [place for place, cell in enumerate(design.cells) if reaches(design.only[question.id], cell)]
    ended, lost = (np.bincount(cells, minlength=len(design.cells)) for cells in (in_cell, in_cell[~gathered.usable]))
    measures = [measure.share_of for measure in measures_of(question)] if design.factors else []
    return {
        "id": question.id,
        "text": question.text,
        "strategy": strategy,
        "range": list(span) if (span := question.span) else None,
        "answers": dict(sorted(gathered.statuses.items())),
        "weighted": len(set(gathered.column("weight")[gathered.usable])) > 1,
        "pooled": gathered.pooled,
        **_topline(gathered, everyone),
        "quoted": gathered.quoted,
        "groups": {name: _topline(gathered, mask) for name, mask in groups.masks(gathered)} if groups else None,
        "loss": [
            {"levels": design.cells[place], "asked": int(ended[place]), "unusable": int(lost[place])} for place in asked
        ],
        "measures": [_measure(design, gathered, label, asked) for label in measures],
        "warnings": [],
    }


def _topline(gathered: Gathered, chosen: Mask) -> Topline:
    """Weighted. Shares are of all usable answers, off-scale ones included; the mean leaves those out."""
    values = gathered.scores(None, weighted=True).where(chosen)
    everyone = Measured(values.values, (gathered.column("weight") * gathered.usable)[chosen], values.clusters)
    shares = {label: _mean(gathered.scores(label, weighted=True).where(chosen), (0, 1)) for label in gathered.labels}
    mean = sd = None
    if gathered.question.has_mean and values.weights.any():
        mean = _mean(values, gathered.question.span)
        squares = (values.values - values.mean()) ** 2 + gathered.column("variance")[chosen]
        n = np.count_nonzero(values.weights)
        sd = float(
            np.sqrt(np.average(squares, weights=values.weights) * (1 if gathered.pooled or n < 2 else n / (n - 1)))
        )
    usable = int(gathered.usable[chosen].sum())
    return {"n": usable, "effective_n": everyone.effective_n(), "mean": mean, "sd": sd, "shares": shares}


def _mean(scores: Measured, possible: Range | None) -> Mean:
    return _bounded(contrast([(1, scores)])["estimate"], mean_interval(scores), [(1, scores)], possible)


def _effect(pairs: dict[str, tuple[str, str]], terms: Terms, possible: Range | None) -> Difference:
    found = contrast(terms)
    return {
        **contrasted(pairs),
        **found,
        **_bounded(found["estimate"], found["interval"], terms, possible),
    }


def _bounded(estimate: float | None, interval: list[float] | None, terms: Terms, possible: Range | None) -> Mean:
    unusable = sum(int(np.count_nonzero(cell.lost)) for _, cell in terms if cell.lost is not None)
    bounds = interval_despite_loss(terms, possible) if unusable and possible else None
    interval, bounds = (_within(ends, terms, possible) for ends in (interval, bounds))
    return {"estimate": estimate, "interval": interval, "unusable": unusable, "bounds": bounds}


def _within(interval: list[float] | None, terms: Terms, possible: Range | None) -> list[float] | None:
    """The part of an interval that answers in the possible range could give."""
    if not (interval and possible):
        return interval
    low, high = (sum(end(coefficient * one for one in possible) for coefficient, _ in terms) for end in (min, max))
    return [max(low, interval[0]), min(high, interval[1])]


def _measure(design: Design, gathered: Gathered, label: str | None, asked: list[int]) -> MeasureFigures:
    """Unweighted, as the effects in a randomised experiment usually are."""
    scores = gathered.scores(None, weighted=False) if label is None else gathered.share_on_scale(label)
    possible = gathered.question.span if label is None else (0, 1)
    in_cell = gathered.whole("cell")
    cells = [scores.where(in_cell == place) for place in asked]
    reached = [design.cells[place] for place in asked]
    return {
        "share_of": label,
        "cells": [
            {"levels": levels, "n": int(np.count_nonzero(cell.weights)), **_mean(cell, possible)}
            for levels, cell in zip(reached, cells, strict=True)
        ],
        "effects": [
            _effect(pairs, list(compress(zip(coefficients, cells, strict=True), coefficients)), possible)
            for pairs, coefficients in effects(reached)
        ],
    }


class _Groups:
    """Subjects by the level of a factor, or by a field of their personas."""

    def __init__(self, order: list[str], of_cell: list[str] | None, of_persona: dict[str, str]) -> None:
        self._order, self._of_cell, self._of_persona = order, of_cell, of_persona

    def masks(self, gathered: Gathered) -> Iterator[tuple[str, Mask]]:
        if self._of_cell:
            names = [self._of_cell[cell] for cell in gathered.whole("cell")]
        else:
            names = [self._of_persona.get(persona or "", "not known") for persona in gathered.personas]
        column = np.array(names, dtype=object)
        return ((name, column == name) for name in [*self._order, "not known"] if name in names)


def _groups(case: Case, design: Design, by: str) -> _Groups:
    for factor, levels in design.factors.items():
        if factor.casefold() == by.casefold():
            return _Groups(list(levels), [cell[factor] for cell in design.cells], {})
    of_persona = groups_by(case.panel.pack, by)
    names = list(dict.fromkeys(of_persona.values()))
    if len(names) > MOST_GROUPS:
        raise InputError(f"--by {by} makes {len(names):,} groups. Choose a field with at most {MOST_GROUPS}.")
    return _Groups(names, None, of_persona)
