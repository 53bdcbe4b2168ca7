"""A conjoint's marginal means, for everyone and by group, and reasons to distrust its AMCEs."""

import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

import numpy as np

from silab.analyses.conjoint.results import AmceAgreement, ConjointOutcome, GroupFigures, SampleFigures
from silab.analyses.effects.amces import Amce, Attributes, Group, JudgedProfiles
from silab.analyses.effects.effect import AMCE, Effect, OfStrategy
from silab.analyses.effects.measurements import possible_part
from silab.analyses.effects.samples import groups_in
from silab.analyses.effects.variable import Variable
from silab.designs.flows.words import some
from silab.evidence.observations import Observations
from silab.stats.repeated.amce import allowed
from silab.stats.repeated.least_squares import FEWEST_CLUSTERS, Fit, Term, tested
from silab.stats.shares import unequal_loss_p

FALSE_ALARMS = 0.01  # of each warning
LEAST_PLACE_EFFECT = 0.1  # between the first profile's chance and another's


def sample_figures(
    samples: Mapping[str, Observations], outcomes: Sequence[Variable], attributes: Attributes, by: str | None
) -> SampleFigures:
    """`samples` are by strategy."""
    found: SampleFigures = {"outcomes": [], "marginal_means": [], "groups": {}, "warnings": []}
    for strategy, sample in samples.items():
        for outcome in outcomes if attributes.levels else ():
            profiles, asked = (
                JudgedProfiles(sample, outcome.id, attributes),
                OfStrategy(id=outcome.id, strategy=strategy),
            )
            _add(found, asked, outcome, profiles, attributes, None)
            found["warnings"] += _about_profiles(outcome, profiles, attributes)
            for name in groups_in(sample, by) if by else ():
                group: GroupFigures = found["groups"].get(name, {"outcomes": [], "marginal_means": []})
                _add(group, asked, outcome, profiles, attributes, (str(by), name))
                if group["outcomes"]:
                    found["groups"][name] = group
    found["warnings"] = list(dict.fromkeys([*found["warnings"], *_about_tasks(list(samples.values()))]))
    return found


def _add(
    found: GroupFigures,
    asked: OfStrategy,
    outcome: Variable,
    profiles: JudgedProfiles,
    attributes: Attributes,
    group: Group | None,
) -> None:
    members = profiles.of_group(group)
    usable, lost = profiles.every.where(profiles.usable & members), int(profiles.rows["lost"][members].sum())
    if not (len(usable.values) or lost):
        return
    subjects, clusters = profiles.sizes(group)
    overall, explained = (float(usable.values.mean()), usable.additive().explained) if subjects else (None, 0)
    figures: ConjointOutcome = {
        **asked,
        "choice": outcome.is_share,
        "range": list(outcome.span) if outcome.span else None,
        "subjects": subjects,
        "clusters": clusters,
        "profiles": len(usable.values),
        "unusable": lost,
        "mean": overall,
        "explained": explained,
    }
    found["outcomes"].append(figures)
    names = list(attributes.levels)
    for (attribute, level), mean in profiles.marginal_means(group).items():
        inference = tested(mean)
        inference["interval"] = possible_part(inference["interval"], [1], outcome.span)
        name, count = names[attribute], int(np.count_nonzero(usable.levels[:, attribute] == level))
        found["marginal_means"].append(
            {**asked, "attribute": name, "level": attributes.levels[name][level], "profiles": count, **inference}
        )


def _about_profiles(outcome: Variable, profiles: JudgedProfiles, attributes: Attributes) -> Iterator[str]:
    every = profiles.every
    if profiles.found_rules:
        pairs = (" with ".join(map(" or ".join, attributes.named(rule).values())) for rule in profiles.found_rules)
        yield f"These never come together, so they are taken as forbidden: {some(pairs)}."
    if broken := int((~allowed(every.levels, attributes.rules)).sum()):
        yield f"{broken:,} profiles have a combination that the design forbids. Was this study run otherwise?"
    p_of_loss = {}
    for column, (attribute, levels) in enumerate(attributes.levels.items()):
        asked = np.bincount(every.levels[:, column], minlength=len(levels))
        lost = np.bincount(every.levels[~profiles.usable, column], minlength=len(levels))
        worst = levels[int(np.argmax(lost / np.maximum(1, asked)))]
        p_of_loss[f"{attribute} {worst}"] = unequal_loss_p(lost.tolist(), asked.tolist())
    if uneven := [level for level, p in p_of_loss.items() if p < FALSE_ALARMS / len(p_of_loss)]:
        yield f"Answers to {outcome.id} are more often unusable with {some(uneven)}, so those AMCEs may be biased."
    if outcome.is_share:
        yield from _chosen_by_place(outcome.id, profiles)


def _chosen_by_place(outcome: str, profiles: JudgedProfiles) -> Iterator[str]:
    usable, places = profiles.every.where(profiles.usable), profiles.rows["profile"].to_numpy()[profiles.usable]
    if len(np.unique(places)) < 2:
        return
    is_first = places == places.min()
    advantage = tested(Fit(usable.values, [Term(is_first * 1, 2)], usable.clusters, usable.count).difference(0, 1, 0))
    is_sure = usable.count >= FEWEST_CLUSTERS if advantage["p"] is None else advantage["p"] < FALSE_ALARMS
    if is_sure and abs(advantage["estimate"] or 0) >= LEAST_PLACE_EFFECT:
        yield (
            f"In {outcome}, profile {places.min()} is chosen {usable.values[is_first].mean():.0%} of the time."
            " Choosing by place shrinks every AMCE."
        )


def _about_tasks(samples: Sequence[Observations]) -> Iterator[str]:
    judged = [sample.judged for sample in samples if sample.judged]
    if same := [is_same for answers in judged for is_same in answers.repeats]:
        yield f"A task came twice, and counts once. {fmean(same):.0%} of {len(same):,} repeats had the same choice."
    if unplaced := sum(answers.unplaced for answers in judged):
        yield f"{unplaced:,} answers are left out, as the fields of their profiles are blank."


def about_amces(effects: Sequence[Effect]) -> Iterator[str]:
    amces = [effect for effect in effects if effect["method"] == Amce.method and effect["n"]]
    if any(amce["estimate"] is not None and not amce["interval"] for amce in amces):
        yield f"An interval needs {FEWEST_CLUSTERS} personas, or people, on each side of it, and answers that vary."
    lacking = [amce["levels"] for amce in amces if amce["kind"] == AMCE and amce["estimate"] is None]
    if lacking:
        named = some(f"{attribute} {level}" for levels in lacking for attribute, (level, _) in levels.items())
        yield f"No AMCE for {named}: too few profiles, or none that could have had the baseline in its place."


def agreement(effects: Sequence[Effect]) -> Iterator[AmceAgreement]:
    pairs: dict[tuple[str, str], list[tuple[float, float]]] = {}
    for effect in (effect for effect in effects if effect["kind"] == AMCE and "human" in effect):
        if effect["estimate"] is not None and effect["human"]["estimate"] is not None:
            pair = effect["estimate"], effect["human"]["estimate"]
            pairs.setdefault((effect["id"], effect["strategy"]), []).append(pair)
    for (outcome, strategy), both in pairs.items():
        simulated, observed = np.array(both).T
        both_vary = len(both) > 2 and simulated.std() and observed.std()
        yield {
            "id": outcome,
            "strategy": strategy,
            "effects": len(both),
            "r": float(np.corrcoef(simulated, observed)[0, 1]) if both_vary else None,
            "rmse": math.sqrt(np.mean((simulated - observed) ** 2)),
            "rmse_no_effect": math.sqrt(np.mean(observed**2)),
        }
