"""Who passed a design's attention and manipulation checks."""

import math

import numpy as np

from silab.designs.variables import Variables
from silab.evidence.observations import Observations
from silab.questions.forms import number_text
from silab.stats.cells import Mask
from silab.stats.paired import Floats


def cells_checked(variables: Variables, name: str) -> list[int]:
    """Those that are asked this check, and have a right answer to it."""
    check, cells = variables.declared.checks[name], variables.design.cells
    return [place for place in variables.cells(name) if check.right_in(cells[place])]


def passes(sample: Observations, name: str) -> Floats:
    """1 or 0, and NaN with no usable answer. Of several options, all the right ones are needed, and no others."""
    variables = Variables(sample.design)
    question, check = variables.questions[name], variables.declared.checks[name]
    answered = sample.answers_to(question)
    found = np.full(len(sample), math.nan)
    by_right: dict[tuple[str, ...], list[int]] = {}
    for place in cells_checked(variables, name):
        by_right.setdefault(check.right_in(sample.design.cells[place]), []).append(place)
    for right, cells in by_right.items():

        def is_right(chosen: tuple[str, ...], right: tuple[str, ...] = right) -> float:
            if question.several:
                return set(chosen) == set(right)
            return chosen[0] in right if chosen else math.nan

        if question.number:
            numbers, accepted = answered.drawn(), {number_text(float(text)) for text in right}
            results = np.array([math.nan if math.isnan(n) else number_text(n) in accepted for n in numbers.tolist()])
        else:
            results = answered.drawn(is_right)
        found = np.where(np.isin(sample.cell, cells), results, found)
    return found


def checks_in(sample: Observations) -> list[str]:
    """The design's checks, but for any that a file of people lacks."""
    return [name for name in sample.design.declared.checks if not sample.file or sample.has_answers_to(name)]


def passed_all(sample: Observations) -> Mask:
    """Every check of their cell. No answer is no pass."""
    variables, passed = Variables(sample.design), np.ones(len(sample), dtype=bool)
    for name in checks_in(sample):
        is_checked = np.isin(sample.cell, cells_checked(variables, name))
        passed &= (passes(sample, name) == 1) | ~is_checked
    return passed
