"""Each effect within a moderator's groups or along its number, and how far those differ."""

from collections.abc import Iterator, Mapping
from itertools import groupby

import numpy as np

from silab.analyses.base import Aim, Analysis, Case, Plan
from silab.analyses.captions import shortened
from silab.analyses.declared.estimates import Between, Effect, Effects, Fit, contrasts_of, correct, effect_of
from silab.analyses.declared.predictors import Predictor, covariates_of, predictor_warnings, predictors_of
from silab.analyses.declared.samples import Sample, Samples, Who
from silab.analyses.declared.showing import MOST_FIGURES, by_outcome, effect_plot, effect_table, plan_for
from silab.analyses.effects.blocks import effect_name
from silab.analyses.moderators.cautions import cautions, is_seen
from silab.base.gate import FEWEST_SHOWN
from silab.designs.variables import Outcome
from silab.display.blocks import Block, Notes
from silab.display.formats import compact
from silab.display.views import Gallery, View
from silab.populations.selection import folded

SIMPLE, INTERACTION = "simple effect", "interaction"
PER_UNIT = "per unit"

# Its kind, its levels, and the moderator's values: one, or one and another to set it against.
Comparison = tuple[str, list[str], list[float]]


class Moderated(Effects):
    moderators: list[str]


def _comparisons(moderator: Predictor, each: Mapping[Who, Sample]) -> Iterator[Comparison]:
    if levels := moderator.levels:
        yield from ((SIMPLE, [level], [float(at)]) for at, level in enumerate(levels))
        yield from ((INTERACTION, [level, levels[0]], [float(at), 0]) for at, level in enumerate(levels) if at)
        return
    # People are read at the subjects' points, so that the two can be compared.
    known = (values[np.isfinite(values)] for values in map(moderator.values, each.values()))
    if (values := next(filter(len, known), None)) is not None:
        points = np.clip(values.mean() + values.std() * np.array([-1, 0, 1]), values.min(), values.max())
        for text in dict.fromkeys(map(compact, points)):
            yield SIMPLE, [text], [float(text.replace(",", ""))]
    yield INTERACTION, [PER_UNIT], [1, 0]


def _effects(
    strategy: str, each: Mapping[Who, Sample], outcome: Outcome, moderator: Predictor, covariates: list[Predictor]
) -> Iterator[Effect]:
    fits = {who: Fit(sample, outcome, covariates, moderator) for who, sample in each.items()}
    variables, own, comparisons = each["simulated"].variables, fits["simulated"], list(_comparisons(moderator, each))
    for plain in contrasts_of(variables, outcome):
        for kind, levels, values in comparisons:
            signs = np.array([1.0, -1.0][: len(values)])
            parts = {who: signs @ fit.at(np.array(values)) for who, fit in fits.items()}
            estimates = {who: fit.estimate(plain.weights, parts[who]) for who, fit in fits.items()}
            between = Between(
                {"kind": kind, "levels": {**plain.named["levels"], moderator.name: levels}}, plain.weights
            )
            inflation, spare = own.variance(parts["simulated"]), own.spare(parts["simulated"])
            yield effect_of(variables, strategy, outcome, between, estimates, own.terms, inflation, spare)


def _as_shown(effect: Effect) -> Effect:
    """A moderator that subjects never saw would seem to make no difference."""
    if "unseen" not in effect:
        return effect
    shown: Effect = {**effect, "estimate": None, "se": None, "interval": None, "p": None, "p_holm": None}
    shown.pop("passed", None)
    return shown


def _tables(found: Moderated) -> Iterator[tuple[str, list[tuple[str, Effect]]]]:
    shown = [_as_shown(effect) for effect in found["effects"] if "unseen" not in effect or "human" in effect]
    for name, effects in by_outcome(shown):
        for moderator, its in groupby(effects, lambda one: list(one["levels"])[-1]):
            yield f"{name} by {moderator}", [(effect_name(one), one) for one in its]


class Moderators(Analysis[Moderated]):
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        return case.declares and bool(case.designs[0].declared.analysis.moderators)

    def run(self, case: Case) -> Moderated:
        samples = Samples(case)
        variables, plan = samples.variables, samples.variables.declared.analysis
        predictors = predictors_of(variables, samples.fields, case.panel)
        moderators = [predictors[name] for name in plan.moderators]
        covariates = [predictors[name] for name in covariates_of(variables)]
        effects = [
            effect
            for strategy, each in samples
            for outcome in variables.outcomes
            for moderator in moderators
            for effect in _effects(strategy, each, outcome, moderator, covariates)
        ]
        correct(effects)
        for effect in effects:
            *_, name = effect["levels"]
            if name not in variables and not is_seen(name, effect["strategy"], case.panel):
                effect["unseen"] = True
        warnings = list(cautions(variables, case.spec.strategies, case.panel))
        warnings += predictor_warnings(moderators, samples.people)
        if any(effect["interval"] is None and "unseen" not in effect for effect in effects):
            warnings.append("A dash means too few personas of a group in some cell, or answers that do not vary.")
        return {"moderators": list(plan.moderators), "effects": effects, "warnings": warnings}

    def blocks(self, found: Moderated) -> list[Block]:
        key = (
            '"Where" is the effect within one group. "x" is the interaction: how far the effect differs from the first'
            " group's, or changes with each unit. Only that says whether groups differ."
        )
        tables = [effect_table(f"Effects on {title}", named) for title, named in _tables(found)]
        return [*tables, Notes("About the moderators", [*found["warnings"], key])]

    def view(self, case: Case, found: Moderated) -> View:
        simple = [(title, [one for one in named if one[1]["kind"] == SIMPLE]) for title, named in _tables(found)]
        plots = [
            effect_plot(f"moderator-{at}", (f"Effects on {title}", case.setting), named)
            for at, (title, named) in enumerate(simple[:MOST_FIGURES])
            if named
        ]
        caption = shortened("Simple effects, with 95% intervals.", len(plots), len(simple))
        caption = " ".join([caption, *found["warnings"]])
        methods = (
            f"Moderation by {', '.join(found['moderators'])} was tested one moderator at a time, by crossing it with"
            " every cell. A numeric moderator entered linearly, with CR2 errors."
        )
        if told := [name for name in found["moderators"] if folded(name) in case.panel.show]:
            methods += f" Subjects were told their {', '.join(told)}."
        return View(galleries=[Gallery("Moderators", caption, plots)], methods=methods)

    def shareable(self, case: Case, found: Moderated) -> Moderated:
        """An interaction would give away a small group's effect, so that goes too."""
        small = {
            (name, levels[0])
            for one in found["effects"]
            for name, levels in list(one["levels"].items())[-1:]
            if one["kind"] == SIMPLE and one["personas"] < FEWEST_SHOWN
        }
        kept = [
            one.copy()
            for one in found["effects"]
            if not any((name, level) in small for name, levels in one["levels"].items() for level in levels)
        ]
        for one in kept:
            if "passed" in one and one["passed"]["personas"] < FEWEST_SHOWN * (2 if one["kind"] == INTERACTION else 1):
                del one["passed"]
        left_out = [f"Any group of under {FEWEST_SHOWN} respondents is left out."] * bool(small)
        return {**found, "effects": kept, "warnings": [*found["warnings"], *left_out]}

    def plannable(self, found: Moderated) -> list[str]:
        return [one["id"] for one in found["effects"]]

    def plan(self, found: Moderated, aim: Aim) -> Plan:
        note = (
            "People are taken to be spread over a moderator as the personas are. One that is asked is taken to have"
            " equal groups, or an sd of 30% of its range. For a number, the effect is the change with each unit."
        )
        interactions = [_as_shown(effect) for effect in found["effects"] if effect["kind"] == INTERACTION]
        return plan_for(interactions, aim, [note], found["warnings"])
