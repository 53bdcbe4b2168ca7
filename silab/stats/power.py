"""How many people a t test needs."""

import math
from bisect import bisect_left

from silab.stats.cells import widening_for_unseen_skew

MOST_PEOPLE_A_GROUP = 10_000_000
SMALL_STUDY = 100  # people; with more, the widening costs under two points of power


def people_a_group(effect: float, sd: float, groups: int, *, alpha: float, power: float) -> int | None:
    """For a two-sided test of a difference (2 groups) or a difference of differences (4 or 8), by the noncentral t.

    None when even MOST_PEOPLE_A_GROUP would not do.
    """
    return people_a_cell(effect / sd, groups**2, groups, alpha=alpha, power=power)


def people_a_cell(
    effect: float, variance: float, cells: int, terms: int | None = None, *, alpha: float, power: float
) -> int | None:
    """For any contrast, with `effect` in sds. Among N people its estimate has the variance `variance` / N.

    `terms` is the number of means and slopes that are fitted, by default one a cell.

    In a small study `contrast` is wider than a t test, so the plan is for that, up to SMALL_STUDY people.
    """
    fitted = terms or cells

    def enough(n: int) -> bool:
        people = cells * n
        degrees = people - fitted
        widening = widening_for_unseen_skew(degrees) if people < SMALL_STUDY else 1.0
        return power_of(effect, variance, people, fitted, alpha, widening) >= power

    sizes = range(math.ceil(2 * fitted / cells), MOST_PEOPLE_A_GROUP + 1)
    place = bisect_left(sizes, True, key=enough)
    return sizes[place] if place < len(sizes) else None


def power_of(effect: float, variance: float, people: int, groups: int, alpha: float, widening: float = 1) -> float:
    """Of a two-sided t test whose estimate has `variance` / `people`, by the noncentral t."""
    from scipy.special import nctdtr, stdtrit

    freedom, shift = people - groups, abs(effect) / math.sqrt(variance / people)
    critical = widening * stdtrit(freedom, 1 - alpha / 2)
    # scipy gives NaN far out in a tail, where the chance is 0.
    below, opposite = (0.0 if math.isnan(tail) else tail for tail in nctdtr(freedom, shift, [critical, -critical]))
    return float(1 - below + opposite)
