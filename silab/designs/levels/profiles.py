"""The profiles that a conjoint can show, and the sets of them within which its levels can be compared."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from silab.base.seeds import seeded
from silab.designs.flows.conjoints import NOT_SHOWN
from silab.designs.flows.draws import allowed_profiles
from silab.designs.flows.factors import dealt
from silab.designs.flows.html_text import unmarked
from silab.designs.flows.model import Rule
from silab.designs.flows.rehearsing.stand_in import rehearsed
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Design
from silab.questions.logic import as_number

if TYPE_CHECKING:
    from silab.stats.cells import Ints

MOST_LEVELS = 100  # of an attribute that a script draws; one with more is likely a number
PROFILES_DRAWN = 10_000
PROFILES_WALKED = 2000  # where a script draws them, which is slow
MOST_WALKS = 300

Profile = Mapping[str, str]  # by attribute, its level


class ComparedLevels(NamedTuple):
    """Levels of an attribute, among the profiles that match none of the rules `without`."""

    name: str
    attribute: str
    levels: tuple[str, ...]
    without: tuple[Rule, ...] = ()


@dataclass(frozen=True, eq=False)
class ProfileSpace:
    attributes: Mapping[str, Sequence[str]]  # each level is set against its attribute's first
    rules: Sequence[Rule]
    drawn: "Ints"  # many profiles as the study draws them, with the place of each attribute's level

    @cached_property
    def coded_rules(self) -> list[dict[int, list[int]]]:
        return _coded(self.rules, self.attributes)

    @cached_property
    def comparisons(self) -> list[ComparedLevels]:
        """Each attribute among all profiles, and then within the profiles that its restricted levels can share."""
        found = []
        for attribute, levels in self.attributes.items():
            found.append(ComparedLevels(attribute, attribute, tuple(levels)))
            sharing: dict[str, list[str]] = {}
            for level in levels[1:]:
                if self._barred(attribute, level) and self.variance(attribute, level):
                    sharing.setdefault(repr(self._barred(attribute, level)), []).append(level)
            for number, own in enumerate(sharing.values(), start=1):
                name, without = f"{attribute} (restricted {number})", self._barred(attribute, own[0])
                found.append(ComparedLevels(name, attribute, (levels[0], *own), without))
        return found

    def comparison_for(self, attribute: str, level: str) -> ComparedLevels | None:
        """The one whose difference is the level's AMCE. None if no profile could have both it and the first."""
        is_restricted = bool(self._barred(attribute, level))
        own = (each for each in self.comparisons if each.attribute == attribute and level in each.levels)
        return next((each for each in own if bool(each.without) == is_restricted), None)

    def _barred(self, attribute: str, level: str) -> tuple[Rule, ...]:
        """What the other attributes cannot be, if this level and the first are both to be possible."""
        pair = {self.attributes[attribute][0], level}
        own = (rule for rule in self.rules if not pair.isdisjoint(rule.get(attribute, ())))
        rests = [{name: levels for name, levels in rule.items() if name != attribute} for rule in own]
        single: list[Rule] = []
        for name, levels in self.attributes.items():
            barred = {level for rest in rests if rest.keys() == {name} for level in rest[name]}
            if barred:
                single.append({name: tuple(level for level in levels if level in barred)})
        return (*single, *{repr(rest): rest for rest in rests if len(rest) > 1}.values())

    def shares(self, attribute: str) -> list[float]:
        """How often each level is shown."""
        import numpy as np

        size = len(self.attributes[attribute])
        counts = np.bincount(self.drawn[:, list(self.attributes).index(attribute)], minlength=size)
        is_even = abs(counts - counts.mean()).max() < 4 * math.sqrt(counts.mean())  # as far as chance can tell
        return [1 / size] * size if is_even else [count / len(self.drawn) for count in counts.tolist()]

    def variance(self, attribute: str, level: str) -> float | None:
        """Of the level's AMCE, in a study of one profile with a variance of 1."""
        from silab.stats.repeated.amce import variance_a_profile

        place = list(self.attributes).index(attribute), self.attributes[attribute].index(level)
        return variance_a_profile(self.drawn, self.coded_rules, *place)


@lru_cache(maxsize=8)
def profile_space(design: Design) -> ProfileSpace:
    """Where a script draws the profiles, its levels and restrictions are those that many walks meet."""
    import numpy as np

    from silab.stats.repeated.amce import Profiles, unseen_pairs

    conjoint = design.conjoint
    assert conjoint
    attributes = {name: list(levels) for name, levels in conjoint.attributes.items()}
    if conjoint.drawn:
        drawn = islice(allowed_profiles(conjoint.drawn, seeded(0, "power")), PROFILES_DRAWN)
        profiles: list[Profile] = [dict(zip(attributes, levels, strict=True)) for levels in drawn]
    else:
        profiles = list(islice(_scripted_profiles(design), PROFILES_WALKED))
        met = {name for profile in profiles for name in profile}
        names = [name for name in attributes if name in met] + sorted(met.difference(attributes))
        shown = {name: {profile.get(name, NOT_SHOWN) for profile in profiles} for name in names}
        attributes = {name: in_order(attributes.get(name, []), shown[name]) for name in names}
        attributes = {name: levels for name, levels in attributes.items() if 1 < len(levels) <= MOST_LEVELS}
    places = [[its.index(profile.get(name, NOT_SHOWN)) for name, its in attributes.items()] for profile in profiles]
    codes = np.array(places, dtype=np.int64).reshape(len(profiles), len(attributes))
    rules = [rule for rule in conjoint.forbid if all({*rule[name]} <= {*attributes.get(name, ())} for name in rule)]
    if not conjoint.drawn:
        names, sizes = list(attributes), list(map(len, attributes.values()))
        unjudged = Profiles(codes, sizes, np.zeros(0), np.zeros(0, dtype=np.int64), 0)
        for unseen in unseen_pairs(unjudged, _coded(rules, attributes)):
            rules.append({names[at]: tuple(attributes[names[at]][level] for level in unseen[at]) for at in unseen})
    return ProfileSpace(attributes, rules, codes)


def _scripted_profiles(design: Design) -> Iterator[Profile]:
    assert design.conjoint
    for position, levels in enumerate(islice(dealt(design.pages, 0), MOST_WALKS)):
        rehearsed(walker := Walker(design.pages, Subject(0, position, levels)))
        fields = {name: unmarked(value) for name, value in walker.memory.fields.items()}
        yield from (profile for _, profile in design.conjoint.shown(fields.get))


def in_order(declared: Sequence[str], met: Collection[str]) -> list[str]:
    """The levels that were met: as they were declared, and then by number or by name."""

    def rank(level: str) -> tuple[bool, float, str]:
        number = as_number(level)
        return level == NOT_SHOWN, math.inf if number is None else number, level

    return [level for level in declared if level in met] + sorted(set(met).difference(declared), key=rank)


def _coded(rules: Sequence[Rule], attributes: Mapping[str, Sequence[str]]) -> list[dict[int, list[int]]]:
    names = list(attributes)
    return [{names.index(name): list(map(attributes[name].index, rule[name])) for name in rule} for rule in rules]
