"""Measure how often a small study finds its effect by silab's own test, at the size that is planned for 80% power.

python benchmarks/small_plans.py
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from silab.stats.cells import Measured, Range, contrast
from silab.stats.paired import ALPHA, Floats
from silab.stats.power import people_a_cell

STUDIES = 2000


class Answers(NamedTuple):
    draw: Callable[[np.random.Generator, float, int], Floats]  # given the mean and the number of people
    sd: float  # at the middle
    middle: float
    ends: Range | None


ANSWERS = {
    "a number": Answers(lambda rng, mean, n: rng.normal(mean, 1, n), 1, 0, None),
    "five points": Answers(lambda rng, mean, n: rng.binomial(4, mean / 4, n), 1, 2, (0, 4)),
    "a share": Answers(lambda rng, mean, n: rng.binomial(1, mean, n), 0.5, 0.5, (0, 1)),
}


def planned_and_found(answers: Answers, sds: float, studies: int) -> tuple[int, float]:
    """For two groups, whose means are `sds` times the sd apart. As in `silab power`, that is the sd at the middle."""
    rng, effect = np.random.default_rng(0), sds * answers.sd
    high, low = answers.middle + effect / 2, answers.middle - effect / 2
    n = people_a_cell(effect, 4 * answers.sd**2, 2, alpha=ALPHA, power=0.8)

    def cell(mean: float, first: int) -> Measured:
        return Measured(answers.draw(rng, mean, n).astype(float), np.ones(n), first + np.arange(n), answers.ends)

    ps = [contrast([(1, cell(high, 0)), (-1, cell(low, n))])["p"] for _ in range(studies)]
    return 2 * n, float(np.mean([p is not None and p < ALPHA for p in ps]))


if __name__ == "__main__":
    print("answers | effect in sds | people planned | found")
    for name, answers in ANSWERS.items():
        for sds in (1.5, 1, 0.8, 0.6, 0.5):
            people, found = planned_and_found(answers, sds, STUDIES)
            print(f"{name} | {sds} | {people} | {found:.1%}", flush=True)
