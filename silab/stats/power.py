"""How many people a t test needs."""

import math
from bisect import bisect_left

from silab.stats.cells import widening_for_unseen_skew

MOST_PEOPLE_A_GROUP = 10_000_000
SMALL_STUDY = 100  # people; with more, the widening costs under two points of power


def people_a_cell(
    effect: float,
    variance: float,
    cells: int,
    terms: int = 0,
    *,
    alpha: float,
    power: float,
    fewest: int = 2,
    widened: bool = True,
) -> int | None:
    """For any contrast among equal cells. Among N people its estimate has the variance `variance` / N.

    `terms` is the number of means and slopes that are fitted, by default one a cell. In a small study `contrast` is
    `widened` beyond a t test, so the plan is for that, up to SMALL_STUDY people.
    """
    fitted = terms or cells

    def enough(n: int) -> bool:
        people = cells * n
        widening = widening_for_unseen_skew(people - fitted) if widened and people < SMALL_STUDY else 1.0
        return power_of(effect, variance, people, fitted, alpha, widening) >= power

    sizes = range(max(fewest, math.ceil(2 * fitted / cells)), MOST_PEOPLE_A_GROUP + 1)
    place = bisect_left(sizes, True, key=enough)
    return sizes[place] if place < len(sizes) else None


def variance_a_person(apart: float, together: float, correlation: float) -> float:
    """Of a contrast among answers with an sd of 1, of which any two from one person have this correlation.

    `apart` is that variance at a correlation of 0, and `together` at 1.
    """
    return (1 - correlation) * apart + correlation * together


def power_of(effect: float, variance: float, people: int, groups: int, alpha: float, widening: float = 1) -> float:
    """Of a two-sided t test whose estimate has `variance` / `people`, by the noncentral t."""
    from scipy.special import nctdtr, stdtrit

    freedom, shift = people - groups, abs(effect) / math.sqrt(variance / people)
    critical = widening * stdtrit(freedom, 1 - alpha / 2)
    # scipy gives NaN far out in a tail, where the chance is 0.
    below, opposite = (0.0 if math.isnan(tail) else tail for tail in nctdtr(freedom, shift, [critical, -critical]))
    return float(1 - below + opposite)
