"""Average marginal component effects (Hainmueller, Hopkins and Yamamoto 2014), from a row for each profile."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from silab.stats.cells import Ints
from silab.stats.paired import Floats
from silab.stats.repeated.least_squares import Fit, Sum, Term

Rule = Mapping[int, Sequence[int]]  # by attribute, the levels that may not come together
Mask = NDArray[np.bool_]

MOST_COMBINATIONS = 500  # of attributes that restrict each other, for each to have a coefficient
FEWEST_A_COMBINATION = 20  # profiles
ROWS_A_LEVEL = 5  # with fewer, adjusting for the other attributes adds more noise than it takes out
SURELY_MET = 20  # a pair of levels that is expected this often is absent by chance once in 500 million


@dataclass(frozen=True)
class Profiles:
    levels: Ints  # profiles x attributes
    sizes: Sequence[int]  # each attribute's number of levels
    values: Floats
    clusters: Ints
    count: int  # of clusters, here or in any profiles that these are compared with

    def where(self, chosen: Mask) -> "Profiles":
        return Profiles(self.levels[chosen], self.sizes, self.values[chosen], self.clusters[chosen], self.count)

    def term(self, attribute: int) -> Term:
        return Term(self.levels[:, attribute], self.sizes[attribute])

    def fit(self, terms: Sequence[Term]) -> Fit:
        return Fit(self.values, terms, self.clusters, self.count)

    def additive(self) -> Fit:
        return self.fit([self.term(attribute) for attribute in range(len(self.sizes))])


def allowed(levels: Ints, rules: Sequence[Rule]) -> Mask:
    broken = (np.all([np.isin(levels[:, at], its) for at, its in rule.items()], axis=0) for rule in rules)
    return np.asarray(~np.any([np.zeros(len(levels), dtype=bool), *broken], axis=0))


def comparable(levels: Ints, rules: Sequence[Rule], attribute: int, level: int) -> Mask:
    """The profiles that have this level or the attribute's first, and could have had either."""
    chosen: Mask = np.isin(levels[:, attribute], (0, level))
    if own := [rule for rule in rules if attribute in rule]:
        changed = levels.copy()
        for changed[:, attribute] in (0, level):
            chosen &= allowed(changed, own)
    return chosen


def unseen_pairs(profiles: Profiles, rules: Sequence[Rule]) -> Iterator[Rule]:
    """Pairs of levels that no rule names, and that must have been kept apart all the same."""
    named = {frozenset(pair) for rule in rules for pair in combinations(rule, 2) if len(rule) > 2}
    for first, second in combinations(range(len(profiles.sizes)), 2):
        shape = profiles.sizes[first], profiles.sizes[second]
        cells = profiles.levels[:, first] * shape[1] + profiles.levels[:, second]
        counts = np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
        absent = (counts == 0) & (np.outer(counts.sum(1), counts.sum(0)) >= SURELY_MET * max(1, len(cells)))
        for rule in (rule for rule in rules if rule.keys() == {first, second}):
            absent[np.ix_(rule[first], rule[second])] = False
        for level in () if frozenset((first, second)) in named else np.flatnonzero(absent.any(1)):
            yield {first: [int(level)], second: [int(other) for other in np.flatnonzero(absent[level])]}


def _linked(count: int, rules: Sequence[Rule]) -> list[list[int]]:
    """Each attribute with all that restrict it, or that restrict those."""
    sets = [{attribute} for attribute in range(count)]
    for rule in rules:
        sets = [linked for linked in sets if linked.isdisjoint(rule)] + [
            {at for linked in sets if linked & {*rule} for at in linked}
        ]
    return sorted(map(sorted, sets))


def _combinations(profiles: Profiles, rules: Sequence[Rule], linked: Sequence[int]) -> tuple[Term, Ints] | None:
    """One term for all of these attributes, and the levels of its categories, if each allowed one has many rows."""
    shape = [profiles.sizes[attribute] for attribute in linked]
    if len(linked) == 1 or math.prod(shape) > MOST_COMBINATIONS:
        return None
    term = Term(np.ravel_multi_index(tuple(profiles.levels[:, linked].T), shape), math.prod(shape))
    listed = np.zeros((term.size, len(profiles.sizes)), dtype=np.int64)
    listed[:, linked] = np.column_stack(np.unravel_index(np.arange(term.size), shape))
    counts = np.bincount(term.codes, minlength=term.size)[
        allowed(listed, [rule for rule in rules if {*rule} <= {*linked}])
    ]
    return (term, listed) if counts.min(initial=FEWEST_A_COMBINATION) >= FEWEST_A_COMBINATION else None


def amces(profiles: Profiles, rules: Sequence[Rule]) -> dict[tuple[int, int], Sum | None]:
    """By attribute and level, its effect against the attribute's first level.

    Attributes that restrict each other interact in the regression, and a level's effect is its mean over the
    combinations that both levels can have. Where combinations are too many or too thin for that, the same effect
    comes from the profiles that could have had either level.
    """
    terms: list[Term] = []
    places: dict[int, tuple[int, Ints | None]] = {}
    for linked in _linked(len(profiles.sizes), rules):
        together = _combinations(profiles, rules, linked)
        for at, attribute in enumerate(linked):
            places[attribute] = (len(terms), together[1]) if together else (len(terms) + at, None)
        terms += [together[0]] if together else map(profiles.term, linked)
    fit, found = profiles.fit(terms), dict[tuple[int, int], Sum | None]()
    for attribute, (place, listed) in sorted(places.items()):
        own = [rule for rule in rules if attribute in rule]
        for level in range(1, profiles.sizes[attribute]):
            if listed is not None:
                linked = [other for other, its in places.items() if its[0] == place]
                chosen = comparable(listed, own, attribute, level)
                chosen &= allowed(listed, [rule for rule in rules if {*rule} <= {*linked}])
                signs = np.where(listed[:, attribute] == level, 2, -2) * chosen / max(1, chosen.sum())
                found[attribute, level] = fit.sum(place, signs)
            elif own:
                either = profiles.where(comparable(profiles.levels, own, attribute, level))
                adjusted = len(either.values) >= ROWS_A_LEVEL * sum(profiles.sizes)
                own_fit = either.additive() if adjusted else either.fit([either.term(attribute)])
                found[attribute, level] = own_fit.difference(attribute if adjusted else 0, level, 0)
            else:
                found[attribute, level] = fit.difference(place, level, 0)
    return found


def marginal_means(profiles: Profiles) -> dict[tuple[int, int], Sum | None]:
    """By attribute and level, the mean of the profiles that have it."""
    fits = [profiles.fit([profiles.term(attribute)]) for attribute in range(len(profiles.sizes))]
    return {
        (attribute, level): fit.difference(0, level, None)
        for attribute, fit in enumerate(fits)
        for level in range(profiles.sizes[attribute])
    }


def variance_a_profile(levels: Ints, rules: Sequence[Rule], attribute: int, level: int) -> float | None:
    """Of an AMCE, in a study of one profile with a residual variance of 1, if profiles are drawn as these were."""
    either = levels[comparable(levels, rules, attribute, level), attribute]
    counts = np.count_nonzero(either), np.count_nonzero(either == 0)
    return float(sum(len(levels) / count for count in counts)) if all(counts) else None
