"""How many people a test needs when each of them answers several times."""

from bisect import bisect_left

from silab.stats.power import MOST_PEOPLE_A_GROUP, power_of


def people_needed(
    effect: float, variance: float, groups: int = 1, *, alpha: float, power: float, fewest: int = 2
) -> int | None:
    """In all, in equal groups of at least `fewest`. None when even MOST_PEOPLE_A_GROUP would not do."""
    sizes = range(fewest * groups, MOST_PEOPLE_A_GROUP * groups + 1, groups)
    place = bisect_left(sizes, True, key=lambda people: power_of(effect, variance, people, groups, alpha) >= power)
    return sizes[place] if place < len(sizes) else None


def variance_a_person(apart: float, together: float, correlation: float) -> float:
    """Of a contrast among answers with an sd of 1, of which any two from one person have this correlation.

    `apart` is that variance at a correlation of 0, and `together` at 1.
    """
    return (1 - correlation) * apart + correlation * together
