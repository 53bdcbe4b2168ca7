"""From samples and estimands to effects and means."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, cast

from silab.analyses.effects.adjusted import Adjusted, Moderated, moderated
from silab.analyses.effects.amces import conjoint_contrasts
from silab.analyses.effects.contrasts import Between, Contrast, ListShare, OfCells
from silab.analyses.effects.effect import (
    Effect,
    Mean,
    OfMeasure,
    SampleEffect,
    contrast_key,
    planning_of,
    samples_in,
    without_figures,
)
from silab.analyses.effects.estimands import Estimand, as_answered, moderable
from silab.analyses.effects.measurements import Measurements
from silab.analyses.effects.reaching import reached_in
from silab.analyses.effects.samples import Samples
from silab.analyses.effects.variable import Variable
from silab.stats.paired import holm


class Estimates(NamedTuple):
    effects: list[Effect]
    means: list[Mean]


def estimate_all(estimands: Sequence[Estimand], every_strategy: Iterable[Samples]) -> Estimates:
    """A measure that nobody was asked has none."""
    found = Estimates([], [])
    for samples in every_strategy:
        for estimand in (as_answered(planned, samples.own) for planned in estimands):
            measured = measure(samples, estimand.variable)
            if all(sample.is_empty for sample in measured.values()) and not estimand.of_profiles:
                continue
            found.means.extend(_mean(samples, measured, place) for place in range(len(estimand.variable.cells)))
            for contrast in contrasts_in(samples, estimand):
                if any(map(contrast.applies, measured.values())):
                    found.effects.append(effect_of(samples, measured, estimand, contrast))
    on_outcomes = [effect for effect in found.effects if effect["outcome"]]
    _add_holms_p(on_outcomes)
    _plan_for_holm(on_outcomes)
    return found


def measure(samples: Samples, variable: Variable) -> dict[str, Measurements]:
    """In each sample, but for people who were not asked it."""
    each = dict(samples.each)
    if variable.id in samples.own.design.declared.checks:  # those who passed it all gave the right answer
        each = {name: sample for name, sample in each.items() if not name.endswith("passed")}
    if variable.id in samples.labelled:
        each["human"] = samples.labelled[variable.id]
    measured = {name: Measurements(sample, variable) for name, sample in each.items()}
    return {
        name: sample
        for name, sample in measured.items()
        if not (name.startswith("human") and variable.items and sample.is_empty)
    }


def contrasts_in(samples: Samples, estimand: Estimand) -> list[Contrast]:
    """The estimand's own, and those that depend on the data: on a moderator's values, or a conjoint's levels."""
    if estimand.of_profiles and samples.attributes and samples.attributes.levels:
        by = samples.conjoint_by
        return list(conjoint_contrasts(samples.attributes, by, samples.groups(by) if by else ()))
    covariates = tuple(samples.predictors[name] for name in estimand.covariates)
    contrasts: list[Contrast] = [
        Adjusted(contrast.kind, contrast.levels, contrast.coefficients, covariates)
        if covariates and isinstance(contrast, Between)
        else contrast
        for contrast in estimand.contrasts
    ]
    pairs = moderable(estimand)
    for name in estimand.moderators:
        contrasts += moderated(pairs, samples.predictors[name], covariates, list(samples.each.values()))
    return contrasts


def effect_of(samples: Samples, measured: Mapping[str, Measurements], estimand: Estimand, contrast: Contrast) -> Effect:
    """One contrast of one measure, in each sample that it applies to."""
    estimates = {name: contrast.estimate(sample) for name, sample in measured.items() if contrast.applies(sample)}
    precision = contrast.precision(measured["own"], estimand.study_cells) if "own" in estimates else None
    if precision and isinstance(contrast, OfCells | Moderated):
        reached = reached_in(samples.own, estimand, contrast.coefficients)
        precision = precision._replace(planning=precision.planning._replace(reached=reached))
    named = _of_measure(samples, estimand.variable)
    named["is_share"] |= any(isinstance(own, ListShare) for own in estimand.contrasts)  # though its means are counts
    effect = {
        **named,
        "kind": contrast.kind,
        "levels": contrast.levels,
        **estimates.pop("own", without_figures()),
        "method": contrast.method,
        "outcome": estimand.outcome,
        "variance": precision.variance if precision else None,
        "planning": planning_of(precision.planning) if precision else {},
    }
    if isinstance(contrast, Moderated) and contrast.moderator.name in samples.unseen:
        effect["unseen"] = True
    return cast(Effect, {**effect, **estimates})


def _mean(samples: Samples, measured: Mapping[str, Measurements], place: int) -> Mean:
    means = {name: sample.mean(place) for name, sample in measured.items()}
    variable = measured["own"].variable
    own = means.pop("own")
    return cast(Mean, {**_of_measure(samples, variable), "levels": dict(variable.cells[place]), **own, **means})


def _of_measure(samples: Samples, variable: Variable) -> OfMeasure:
    return {
        "id": variable.id,
        "strategy": samples.strategy,
        "share_of": variable.share_of,
        "is_share": variable.is_share,
        "range": list(variable.span) if variable.span else None,
        "sample": samples.whose,
    }


def _add_holms_p(family: Iterable[Effect]) -> None:
    """Each contrast is corrected over the outcomes, in each sample."""
    same_contrast: defaultdict[str, list[SampleEffect]] = defaultdict(list)
    for effect in family:
        for sample, figures in samples_in(effect).items():
            same_contrast[repr((sample, effect["strategy"], contrast_key(effect)))].append(figures)
    for tests in same_contrast.values():
        for figures, corrected in zip(tests, holm([test["p"] for test in tests]), strict=True):
            figures["p_holm"] = corrected


def _plan_for_holm(effects: Sequence[Effect]) -> None:
    """People will vary on an outcome on which subjects did not, so one with no p counts too."""
    families = Counter((effect["strategy"], contrast_key(effect)) for effect in effects)
    for effect in effects:
        if effect["variance"] and (family := families[effect["strategy"], contrast_key(effect)]) > 1:
            effect["planning"]["family"] = family
