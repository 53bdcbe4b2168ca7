"""From judged profiles to AMCEs and marginal means, for everyone and by group."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

import numpy as np

from silab.analyses.conjoint.judges import Judge
from silab.analyses.conjoint.results import Agreement, Estimates, Gap, Layout, MarginalMean, Side
from silab.analyses.effects.results import Asked
from silab.base.seeds import seeded
from silab.designs.flows.conjoints import Conjoint
from silab.designs.flows.draws import allowed_profiles
from silab.designs.flows.words import some
from silab.designs.measures import Measure
from silab.designs.model import Design
from silab.questions.logic import as_number
from silab.stats.cells import Ints, Range
from silab.stats.repeated.amce import Profiles, Rule, allowed, amces, marginal_means, unseen_pairs, variance_a_profile
from silab.stats.repeated.least_squares import FEWEST_CLUSTERS, Fit, Sum, Term, tested
from silab.stats.shares import unequal_loss_p

NOT_SHOWN = "(not shown)"
MOST_LEVELS = 100  # of an attribute that a script draws; one with more is likely a number
PROFILES_FOR_POWER = 10_000
FALSE_ALARMS = 0.01  # of each warning
LEAST_PLACE_EFFECT = 0.1  # between the first profile's chance and another's

Grouping = Callable[[Judge], str | None]


@dataclass(frozen=True)
class Coding:
    """The attributes and their levels, each with the one that others are set against first."""

    attributes: dict[str, list[str]]
    rules: list[Rule]
    warnings: list[str]

    @classmethod
    def of(cls, conjoint: Conjoint, judges: Sequence[Judge]) -> "Coding":
        attributes = {name: list(levels) for name, levels in conjoint.attributes.items()}
        profiles = [] if conjoint.drawn else [one.profiles[its.place] for one in judges for its in one.judged]
        if profiles:
            met = {name for profile in profiles for name in profile}
            names = [*filter(met.__contains__, attributes), *sorted(met.difference(attributes))]
            attributes = {
                name: _levels(attributes.get(name, []), {one.get(name, NOT_SHOWN) for one in profiles})
                for name in names
            }
        many = [name for name, levels in attributes.items() if len(levels) > MOST_LEVELS]
        attributes = {name: levels for name, levels in attributes.items() if name not in many}
        rules: list[Rule] = [
            {[*attributes].index(name): [attributes[name].index(one) for one in its] for name, its in rule.items()}
            for rule in conjoint.forbid
            if all({*its} <= {*attributes.get(name, ())} for name, its in rule.items())
        ]
        return cls(attributes, rules, [f"Left out, as each has over {MOST_LEVELS} levels: {some(many)}."] * bool(many))

    def coded(self, profiles: Sequence[Mapping[str, str]]) -> Ints:
        columns = np.zeros((len(self.attributes), len(profiles)), dtype=np.int64)
        for column, (name, levels) in zip(columns, self.attributes.items(), strict=True):
            codes = {level: code for code, level in enumerate(levels)}
            column[:] = [codes[profile.get(name, NOT_SHOWN)] for profile in profiles]
        return columns.T

    def named(self, rule: Rule) -> dict[str, list[str]]:
        listed = list(self.attributes.items())
        return {listed[at][0]: [listed[at][1][level] for level in its] for at, its in rule.items()}


def _levels(declared: Sequence[str], seen: set[str]) -> list[str]:
    def rank(level: str) -> tuple[bool, float, str]:
        return level == NOT_SHOWN, math.inf if (number := as_number(level)) is None else number, level

    return [*filter(seen.__contains__, declared), *sorted(seen.difference(declared), key=rank)]


class _Outcome:
    """One outcome's rows under one strategy."""

    def __init__(self, name: Asked, span: Range | None, choice: bool, coding: Coding, judges: Sequence[Judge]) -> None:
        self.name, self._span, self._choice, self._coding, self._judges = name, span, choice, coding, judges
        rows = [(at, one) for at, judge in enumerate(judges) for one in judge.judged if one.outcome == name["id"]]
        self._whose = np.array([at for at, _ in rows], dtype=np.int64)
        self._places = np.array([one.place[1] for _, one in rows], dtype=np.int64)
        known: dict[str, int] = {}
        clusters = [known.setdefault(one.who.persona_id or one.who.subject_id, len(known)) for one in judges]
        self._every = Profiles(
            coding.coded([judges[at].profiles[one.place] for at, one in rows]),
            [len(levels) for levels in coding.attributes.values()],
            np.array([one.value for _, one in rows], dtype=np.float64),
            np.array(clusters, dtype=np.int64)[self._whose],
            len(known),
        )
        self._usable = ~np.isnan(self._every.values)
        self._found_rules = list(unseen_pairs(self._every, coding.rules))
        self.rules = [*coding.rules, *self._found_rules]

    def estimates(self, members: Sequence[bool]) -> tuple[Estimates, dict[tuple[int, int], Sum | None]]:
        chosen = self._usable & np.array(members)[self._whose]
        profiles, rules = self._every.where(chosen), self.rules
        found: Estimates = {"outcomes": [], "effects": [], "marginal_means": []}
        lost = sum(one.lost.count(self.name["id"]) for one, its in zip(self._judges, members, strict=True) if its)
        if not (chosen.any() or lost):
            return found, {}
        found["outcomes"].append(
            {
                **self.name,
                "choice": self._choice,
                "range": list(self._span) if self._span else None,
                "subjects": len(np.unique(self._whose[chosen])),
                "clusters": len(np.unique(profiles.clusters)),
                "profiles": len(profiles.values),
                "unusable": lost,
                "mean": float(profiles.values.mean()) if chosen.any() else None,
                "explained": profiles.additive().explained if chosen.any() else 0,
            }
        )
        if not chosen.any():
            return found, {}
        attributes, means = list(self._coding.attributes.items()), marginal_means(profiles)
        for (at, level), effect in amces(profiles, rules).items():
            name, levels = attributes[at]
            restricted = any(not {0, level}.isdisjoint(rule.get(at, ())) for rule in rules)
            pair = {name: [levels[level], levels[0]]}
            found["effects"].append(
                {**self.name, "kind": "amce", "levels": pair, **tested(effect), "restricted": restricted}
            )
        for (at, level), mean in means.items():
            name, levels = attributes[at]
            count = int(np.count_nonzero(profiles.levels[:, at] == level))
            one: MarginalMean = {
                **self.name,
                "attribute": name,
                "level": levels[level],
                "profiles": count,
                **tested(mean),
            }
            if one["interval"] and self._span:
                one["interval"] = [max(self._span[0], one["interval"][0]), min(self._span[1], one["interval"][1])]
            found["marginal_means"].append(one)
        return found, means

    def warnings(self) -> Iterator[str]:
        every, name = self._every, self.name["id"]
        if self._found_rules:
            pairs = (
                " with ".join(" or ".join(its) for its in self._coding.named(one).values()) for one in self._found_rules
            )
            yield f"These never come together, so they are taken as forbidden: {some(pairs)}."
        if broken := int((~allowed(every.levels, self._coding.rules)).sum()):
            yield f"{broken:,} profiles have a combination that the design forbids. Was this study run otherwise?"
        losses = {}
        for at, (attribute, levels) in enumerate(self._coding.attributes.items()):
            asked = np.bincount(every.levels[:, at], minlength=len(levels))
            lost = np.bincount(every.levels[~self._usable, at], minlength=len(levels))
            worst = levels[int(np.argmax(lost / np.maximum(1, asked)))]
            losses[f"{attribute} {worst}"] = unequal_loss_p([*lost], [*asked])
        if uneven := [level for level, p in losses.items() if p < FALSE_ALARMS / len(losses)]:
            yield f"Answers to {name} are more often unusable with {some(uneven)}, so those AMCEs may be biased."
        usable, places = every.where(self._usable), self._places[self._usable]
        if self._choice and len(np.unique(places)) > 1:
            fit = Fit(usable.values, [Term((places == places.min()) * 1, 2)], usable.clusters, usable.count)
            first, share = tested(fit.difference(0, 1, 0)), usable.values[places == places.min()].mean()
            sure = usable.count >= FEWEST_CLUSTERS if first["p"] is None else first["p"] < FALSE_ALARMS
            if sure and abs(first["estimate"] or 0) >= LEAST_PLACE_EFFECT:
                yield (
                    f"In {name}, profile {places.min()} is chosen {share:.0%} of the time."
                    " Choosing by place shrinks every AMCE."
                )


def forbidden_in(outcome: Asked, coding: Coding, judges: Sequence[Judge]) -> list[dict[str, list[str]]]:
    """The design's forbidden combinations, and those that these judges' profiles show to be."""
    return list(map(coding.named, _Outcome(outcome, None, False, coding, judges).rules))


def _extend(whole: Estimates, part: Estimates) -> None:
    whole["outcomes"] += part["outcomes"]
    whole["effects"] += part["effects"]
    whole["marginal_means"] += part["marginal_means"]


def side(
    design: Design, coding: Coding, judges: Sequence[Judge], by: str, groups: Sequence[str], group_of: Grouping
) -> Side:
    assert design.conjoint
    found: Side = {"outcomes": [], "effects": [], "marginal_means": [], "groups": {}, "differences": [], "warnings": []}
    spans, attributes = (
        {ask.question.id: Measure(ask.question).span for ask in design.asks},
        [*coding.attributes.items()],
    )
    for strategy in dict.fromkeys(one.who.strategy for one in judges) if attributes else ():
        own = [one for one in judges if one.who.strategy == strategy]
        belongs = list(map(group_of, own))
        for name, first in design.conjoint.outcomes.items():
            span = (0, 1) if first.chosen else spans.get(first.question)
            outcome = _Outcome({"id": name, "strategy": strategy}, span, bool(first.chosen), coding, own)
            _extend(found, outcome.estimates([True] * len(own))[0])
            found["warnings"] += outcome.warnings()
            means = {}
            for group in groups:
                part, means[group] = outcome.estimates([one == group for one in belongs])
                if part["outcomes"]:
                    _extend(
                        found["groups"].setdefault(group, {"outcomes": [], "effects": [], "marginal_means": []}), part
                    )
            found["differences"] += _differences(outcome.name, by, {k: v for k, v in means.items() if v}, attributes)
    found["warnings"] = list(dict.fromkeys([*found["warnings"], *_doubts(found, judges)]))
    return found


def _differences(
    name: Asked,
    by: str,
    means: Mapping[str, Mapping[tuple[int, int], Sum | None]],
    attributes: Sequence[tuple[str, list[str]]],
) -> Iterator[Gap]:
    """Of marginal means, since a difference of AMCEs depends on the baseline (Leeper, Hobolt and Tilley 2020)."""
    for group in list(means)[1:]:
        base = next(iter(means))
        for (at, level), mean in means[group].items():
            found = tested(mean - other if mean and (other := means[base][at, level]) else None)
            attribute, levels = attributes[at]
            kind, pair = "difference in marginal means", {by: [group, base]}
            yield {**name, "kind": kind, "levels": pair, "attribute": attribute, "level": levels[level], **found}


def _doubts(found: Side, judges: Sequence[Judge]) -> Iterator[str]:
    if again := [same for one in judges for same in one.again]:
        yield f"A task came twice, and counts once. {fmean(again):.0%} of {len(again):,} repeats had the same choice."
    if unplaced := sum(one.unplaced for one in judges):
        yield f"{unplaced:,} answers are left out, as the fields of their profiles are blank."
    effects = (one for part in (found, *found["groups"].values()) for one in part["effects"])
    if any(one["estimate"] is not None and not one["interval"] for one in effects):
        yield f"An interval needs {FEWEST_CLUSTERS} personas, or people, on each side of it, and answers that vary."
    if lacking := [
        f"{name} {its[0]}" for one in found["effects"] if one["estimate"] is None for name, its in one["levels"].items()
    ]:
        yield f"No AMCE for {some(lacking)}: too few profiles, or none that could have had the baseline in its place."


def layouts(conjoint: Conjoint, coding: Coding, judges: Sequence[Judge]) -> Iterator[Layout]:
    """From many fresh draws, where silab does the drawing."""
    if step := conjoint.drawn:
        drawn = islice(allowed_profiles(step, seeded(0, "power")), PROFILES_FOR_POWER)
        levels = coding.coded([dict(zip(step.attributes, one, strict=True)) for one in drawn])
    else:
        levels = coding.coded([one.profiles[place] for one in judges for place in {its.place for its in one.judged}])
    every = Profiles(levels, list(map(len, coding.attributes.values())), np.zeros(0), levels[:0, :0], 0)
    rules = [*coding.rules, *unseen_pairs(every, coding.rules)]
    variances = {
        name: {level: variance_a_profile(levels, rules, at, code) for code, level in enumerate(its) if code}
        for at, (name, its) in enumerate(coding.attributes.items())
    }
    for name, first in conjoint.outcomes.items():
        counts = Counter(sum(its.outcome == name for its in one.judged) for one in judges)
        if usual := next((count for count, _ in counts.most_common() if count), None):
            chance = 1 / len(first.profiles) if first.chosen else None
            yield {"id": name, "profiles": usual, "chance": chance, "variances": variances}


def agreement(pilot: Estimates, people: Estimates) -> Iterator[Agreement]:
    theirs = {(one["id"], str(one["levels"])): one["estimate"] for one in people["effects"]}
    for outcome in pilot["outcomes"]:
        own = (one for one in pilot["effects"] if (one["id"], one["strategy"]) == (outcome["id"], outcome["strategy"]))
        pairs = np.array([(one["estimate"], theirs.get((one["id"], str(one["levels"])))) for one in own], dtype=float)
        if len(pairs) and len(pairs := pairs[~np.isnan(pairs).any(axis=1)]):
            yield {
                "id": outcome["id"],
                "strategy": outcome["strategy"],
                "effects": len(pairs),
                "r": float(np.corrcoef(pairs.T)[0, 1]) if len(pairs) > 2 and pairs.std(axis=0).all() else None,
                "rmse": math.sqrt(np.mean((pairs[:, 0] - pairs[:, 1]) ** 2)),
                "rmse_no_effect": math.sqrt(np.mean(pairs[:, 1] ** 2)),
            }
