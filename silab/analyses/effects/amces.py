"""Contrasts between the levels of a conjoint's attributes."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from silab.analyses.effects.contrasts import Contrast, Precision
from silab.analyses.effects.effect import AMCE, SIMPLE_EFFECT, Planning, SampleEffect, sample_effect
from silab.analyses.effects.measurements import Measurements
from silab.base.seeds import seeded
from silab.designs.flows.conjoints import NOT_SHOWN, Conjoint
from silab.designs.flows.draws import allowed_profiles
from silab.designs.levels.profiles import MOST_LEVELS, PROFILES_DRAWN, in_order
from silab.evidence.observations import Observations
from silab.stats.cells import Ints, Mask
from silab.stats.paired import ALPHA
from silab.stats.repeated.amce import Profiles, Rule, amces, marginal_means, unseen_pairs, variance_a_profile
from silab.stats.repeated.least_squares import FEWEST_CLUSTERS, Sum, tested

if TYPE_CHECKING:
    from pandas import DataFrame

GAP = "difference in marginal means"

Group = tuple[str, str]  # what subjects are grouped by, and the group's name
ByLevel = dict[tuple[int, int], Sum | None]  # by the places of an attribute and of its level


@dataclass(frozen=True, eq=False)
class Attributes:
    """A conjoint's attributes. Each level is set against its attribute's first."""

    levels: dict[str, list[str]]
    rules: list[Rule]
    too_varied: list[str]  # those that are left out

    @classmethod
    def of(cls, conjoint: Conjoint, samples: Sequence[Observations]) -> "Attributes":
        """Where a script draws them, they are those that were met."""
        levels = {name: list(its) for name, its in conjoint.attributes.items()}
        shown = [sample.judged.levels for sample in samples if sample.judged and len(sample.judged.levels)]
        if shown and not conjoint.drawn:
            met = {name for frame in shown for name in frame}
            names = [name for name in levels if name in met] + sorted(met.difference(levels))
            levels = {name: in_order(levels.get(name, []), _levels_met(shown, name)) for name in names}
        too_varied = [name for name, its in levels.items() if len(its) > MOST_LEVELS]
        levels = {name: its for name, its in levels.items() if name not in too_varied}
        rules: list[Rule] = []
        for rule in conjoint.forbid:
            if all(set(its) <= set(levels.get(name, ())) for name, its in rule.items()):
                rules.append(
                    {list(levels).index(name): list(map(levels[name].index, its)) for name, its in rule.items()}
                )
        return cls(levels, rules, too_varied)

    @property
    def sizes(self) -> list[int]:
        return [len(levels) for levels in self.levels.values()]

    def coded(self, profiles: "DataFrame") -> Ints:
        """A row for each profile, with the place of each attribute's level."""
        codes = np.zeros((len(profiles), len(self.levels)), dtype=np.int64)
        for column, (name, levels) in enumerate(self.levels.items()):
            place_of = {level: place for place, level in enumerate(levels)}
            codes[:, column] = profiles[name].map(place_of) if name in profiles else place_of.get(NOT_SHOWN, 0)
        return codes

    def named(self, rule: Rule) -> dict[str, list[str]]:
        names = list(self.levels)
        return {names[at]: [self.levels[names[at]][level] for level in levels] for at, levels in rule.items()}


def _levels_met(frames: Sequence["DataFrame"], attribute: str) -> set[str]:
    return {level for frame in frames for level in (frame[attribute].unique() if attribute in frame else [NOT_SHOWN])}


class JudgedProfiles:
    """One outcome's rows in one sample, and the fits to them."""

    def __init__(self, observations: Observations, outcome: str, attributes: Attributes) -> None:
        assert observations.judged
        self._observations, self._outcome, self._attributes = observations, outcome, attributes
        own = (observations.judged.rows["outcome"] == outcome).to_numpy()
        self.rows = observations.judged.rows[own]
        self.subjects = self.rows["subject"].to_numpy()
        clusters = observations.clusters[self.subjects]
        levels = attributes.coded(observations.judged.levels[own])
        count = int(clusters.max(initial=0)) + 1
        self.every = Profiles(levels, attributes.sizes, self.rows["value"].to_numpy(), clusters, count)
        self.usable = ~np.isnan(self.every.values)
        self.found_rules = list(unseen_pairs(self.every, attributes.rules))
        self.rules = [*attributes.rules, *self.found_rules]
        self._amces: dict[Group | None, ByLevel] = {}
        self._means: dict[Group | None, ByLevel] = {}

    def of_group(self, group: Group | None) -> Mask:
        """Its rows, usable or not. None is everyone."""
        if group is None:
            return np.ones(len(self.subjects), dtype=bool)
        by, name = group
        return np.asarray(self._observations.groups(by).isin([name])[self.subjects])

    def sizes(self, *groups: Group | None) -> tuple[int, int]:
        """The subjects and the personas that have a usable answer."""
        rows = self.usable & np.any([self.of_group(group) for group in groups], axis=0)
        return len(np.unique(self.subjects[rows])), len(np.unique(self.every.clusters[rows]))

    def amces(self, group: Group | None) -> ByLevel:
        if group not in self._amces:
            rows = self.usable & self.of_group(group)
            self._amces[group] = amces(self.every.where(rows), self.rules) if rows.any() else {}
        return self._amces[group]

    def marginal_means(self, group: Group | None) -> ByLevel:
        if group not in self._means:
            rows = self.usable & self.of_group(group)
            self._means[group] = marginal_means(self.every.where(rows)) if rows.any() else {}
        return self._means[group]

    @cached_property
    def profiles_a_subject(self) -> int | None:
        counts = Counter(np.bincount(self.subjects).tolist())
        return next((profiles for profiles, _ in counts.most_common() if profiles), None)

    @cached_property
    def as_drawn(self) -> tuple[Ints, list[Rule]]:
        """Profiles as a study of people would draw them, with their rules. Where silab draws, many fresh ones."""
        import pandas

        conjoint, attributes = self._observations.design.conjoint, self._attributes
        if not (conjoint and conjoint.drawn):
            return self.every.levels, self.rules
        drawn = islice(allowed_profiles(conjoint.drawn, seeded(0, "power")), PROFILES_DRAWN)
        levels = attributes.coded(pandas.DataFrame(drawn, columns=list(conjoint.drawn.attributes)))
        unjudged = Profiles(levels, attributes.sizes, np.zeros(0), levels[:0, 0], 0)
        return levels, [*attributes.rules, *unseen_pairs(unjudged, attributes.rules)]


def _profiles(sample: Measurements, attributes: Attributes) -> JudgedProfiles:
    return sample.once(attributes, lambda: JudgedProfiles(sample.observations, sample.variable.id, attributes))


@dataclass(frozen=True, eq=False)
class Amce(Contrast):
    """How much a level, in place of its attribute's first, changes a profile's choice or rating."""

    attributes: Attributes
    place: tuple[int, int]  # of the attribute, and of its level
    group: Group | None = None

    method = "amce"

    def applies(self, sample: Measurements) -> bool:
        return bool(_profiles(sample, self.attributes).amces(self.group))

    def estimate(self, sample: Measurements, alpha: float = ALPHA) -> SampleEffect:
        profiles, (attribute, level) = _profiles(sample, self.attributes), self.place
        inference = tested(profiles.amces(self.group)[self.place], alpha)
        restricted = any(not {0, level}.isdisjoint(rule.get(attribute, ())) for rule in profiles.rules)
        return {**sample_effect(inference, *profiles.sizes(self.group)), "restricted": restricted}

    def precision(self, sample: Measurements, study_cells: int) -> Precision | None:
        profiles, conjoint = _profiles(sample, self.attributes), sample.observations.design.conjoint
        if self.group or not conjoint or not (count := profiles.profiles_a_subject):
            return None
        if (variance := variance_a_profile(*profiles.as_drawn, *self.place)) is None:
            return None
        task = conjoint.outcomes[sample.variable.id]
        chance = 1 / len(task.profiles)
        sd = math.sqrt(chance * (1 - chance)) if task.chosen else None
        return Precision(variance / count, Planning(fewest=FEWEST_CLUSTERS, profiles=count, sd=sd))


@dataclass(frozen=True, eq=False)
class MarginalGap(Contrast):
    """A marginal mean in one group less that in another.

    A difference between their AMCEs would depend on the baseline (Leeper, Hobolt and Tilley 2020).
    """

    attributes: Attributes
    place: tuple[int, int]
    groups: tuple[Group, Group]

    method = "marginal means"

    def applies(self, sample: Measurements) -> bool:
        return all(map(_profiles(sample, self.attributes).marginal_means, self.groups))

    def estimate(self, sample: Measurements, alpha: float = ALPHA) -> SampleEffect:
        profiles = _profiles(sample, self.attributes)
        mean, base = (profiles.marginal_means(group)[self.place] for group in self.groups)
        return sample_effect(tested(mean - base if mean and base else None), *profiles.sizes(*self.groups))


def grouping_name(by: str, attributes: Attributes) -> str:
    """In an effect's levels, where it must differ from an attribute's."""
    return f"own {by}" if by in attributes.levels else by


def conjoint_contrasts(attributes: Attributes, by: str | None, groups: Sequence[str]) -> Iterator[Contrast]:
    """Everyone's AMCEs; then each group's; then each later group's marginal means against the first's."""
    levels = [
        ((at, place), name, level, its[0])
        for at, (name, its) in enumerate(attributes.levels.items())
        for place, level in enumerate(its)
    ]
    for place, name, level, base in levels:
        if level != base:
            yield Amce(AMCE, {name: [level, base]}, attributes, place)
    if not by:
        return
    grouping = grouping_name(by, attributes)
    for group in groups:
        for place, name, level, base in levels:
            if level != base:
                yield Amce(SIMPLE_EFFECT, {name: [level, base], grouping: [group]}, attributes, place, (by, group))
    for group in groups[1:]:
        for place, name, level, _ in levels:
            compared = (by, group), (by, groups[0])
            yield MarginalGap(GAP, {name: [level], grouping: [group, groups[0]]}, attributes, place, compared)
