"""The rule's result for a protocol and for a suite, with what was left out and why."""

import math
from collections.abc import Iterable, Iterator, Mapping

from silab.scoring import rule
from silab.scoring.protocol import Protocol, Responses
from silab.scoring.results import ConditionSummary, Score, ScoreItem, SuiteScore
from silab.scoring.samples import FEWEST_SUBJECTS, Moments, Sample, read_samples


def score_protocol(protocol: Protocol, responses: Responses) -> Score:
    """Score `{condition_id: [one response a subject]}` against the protocol's human results.

    A response is a number, or a mapping of values to probabilities. Raises `InputError` for one that cannot be right.
    """
    return score_samples(protocol, read_samples(protocol, responses))


def aggregate(scores: Iterable[Score]) -> SuiteScore:
    """The suite's score. A protocol with no score is left out, and makes the suite partial."""
    given = list(scores)
    scored = sorted((score["overall"], score["protocol_id"]) for score in given if score["overall"] is not None)
    overall = rule.shown(rule.suite_overall([value for value, _ in scored])) if scored else None
    partial = [score["protocol_id"] for score in given if not score["complete"]]
    warnings = []
    if not scored:
        warnings.append("No protocol could be scored, so there is no suite score.")
    elif partial:
        warnings.append(f"The suite score is partial: not all of {', '.join(partial)} could be scored.")
    return {
        "overall": overall,
        "verdict": rule.verdict(overall),
        "complete": bool(scored) and not partial,
        "scored": len(scored),
        "worst": scored[0][1] if scored else None,
        "warnings": warnings,
    }


def usable(protocol: Protocol, samples: Mapping[str, Sample]) -> dict[str, Sample]:
    """The conditions with enough subjects to score, in the protocol's order."""
    names = (condition["condition_id"] for condition in protocol["conditions"])
    return {name: samples[name] for name in names if len(samples.get(name, ())) >= FEWEST_SUBJECTS}


def score_samples(protocol: Protocol, samples: Mapping[str, Sample]) -> Score:
    moments = {name: sample.moments() for name, sample in usable(protocol, samples).items()}
    wanted = rule.targets(protocol)
    found = rule.answered(wanted, moments)
    axes = rule.axis_scores(found, [target.gap(moments) for target in found])
    overall = rule.shown(rule.overall(found, moments)) if found else None
    items = {axis: [_item(target, moments) for target in found if target.axis == axis] for axis in rule.AXES}
    return {
        "protocol_id": protocol["protocol_id"],
        "overall": overall,
        "verdict": rule.verdict(overall),
        "complete": bool(found) and found == wanted,
        "axes": {axis: {"score": axes.get(axis), "items": items[axis]} for axis in rule.AXES},
        "conditions": {name: _summary(protocol, name, samples[name], moments[name]) for name in moments},
        "warnings": list(_warnings(protocol, samples, wanted, found)),
    }


def _item(target: rule.Target, moments: Mapping[str, Moments]) -> ScoreItem:
    simulated, gap = target.simulated(moments), target.gap(moments)
    finite = math.isfinite(gap)
    item: ScoreItem = {
        "condition_id": " - ".join(target.conditions),
        "measure": target.measure,
        "simulated": simulated if finite else None,
        "human": target.human,
        "sd_derived": target.sd_derived,
        "score": target.score(gap),
    }
    if target.axis == "location":
        item["smd"] = gap
    else:
        item["ratio"] = simulated / target.human + 0.0 if finite else None
    return item


def _summary(protocol: Protocol, name: str, sample: Sample, moments: Moments) -> ConditionSummary:
    anchor, effect = (protocol.get("anchors") or {}).get(name), protocol.get("effect")
    confidence = anchor.get("confidence") if anchor else None
    if not confidence and effect and name in (effect["a"], effect["b"]):
        confidence = effect.get("confidence")
    return {
        "n": moments.n,
        "excluded": sample.excluded,
        "mean": moments.mean,
        "sd": moments.sd,
        "pooled": sample.pooled,
        "human_n": anchor.get("n") if anchor else None,
        "confidence": confidence,
    }


def _warnings(
    protocol: Protocol, samples: Mapping[str, Sample], wanted: list[rule.Target], found: list[rule.Target]
) -> Iterator[str]:
    needed = {name for target in wanted for name in target.conditions}
    levels = {target.conditions[0]: target for target in wanted if target.axis == "location"}
    response = protocol["response"]
    for name in (condition["condition_id"] for condition in protocol["conditions"]):
        sample = samples.get(name)
        count = len(sample or ())
        anchor = (protocol.get("anchors") or {}).get(name)
        if sample is not None and sample.excluded:
            bounds = f"{response['min']:,.12g} and {response['max']:,.12g}"
            yield f"In {name!r}, {sample.excluded:,} at or beyond {bounds} were left out, as they were for people."
        if name in needed and count < FEWEST_SUBJECTS:
            lack = "only one usable subject, and needs two" if count else "no usable responses"
            yield f"Condition {name!r} has {lack}, so it is not scored{' and the score is partial' if found else ''}."
        elif count and name not in levels and anchor and anchor.get("mean") is not None:
            yield f"People did not vary in {name!r}, so its mean and spread cannot be scored."
        elif count and name not in needed:
            yield f"There is no human result for {name!r}, so it is not scored."
        elif name in levels and levels[name].sd_derived and response["type"] != "binary":
            yield f"The human sd for {name!r} is not known, so a quarter of the range stands in for it."
    if (effect := protocol.get("effect")) and "unclear" in effect:
        size = "{:z.3g}, with a 95% interval of {:z.3g} to {:z.3g}".format(*effect["unclear"])
        yield f"People's own effect cannot be told from zero ({size}), so the effect is not scored."
    elif effect and not any(target.axis == "effect" for target in wanted):
        yield "The human result for the effect is missing or zero, so the effect is not scored."
    if not wanted:
        yield "There is no human result to score against, so there is no score."
