"""A score's worst failures, in plain words."""

from collections.abc import Mapping

from silab.scoring import rule
from silab.scoring.bootstrap import effect_interval
from silab.scoring.protocol import Protocol
from silab.scoring.results import EffectGap, Score, ScoreItem, ShapeComparison
from silab.scoring.samples import Sample

FAILING_BELOW = 0.6
MOST_FINDINGS = 3
NEARLY_ALL = 0.85


def findings(protocol: Protocol, score: Score, samples: Mapping[str, Sample]) -> list[str]:
    binary = protocol["response"]["type"] == "binary"
    failures = [item for axis in score["axes"].values() for item in axis["items"] if item["score"] < FAILING_BELOW]
    sentences = []
    for item in sorted(failures, key=lambda item: item["score"]):
        name = item["condition_id"]
        if item["measure"] in ("mean_diff", "cohen_d"):
            sentence = _effect(item, *effect_interval(rule.targets(protocol)[-1], samples))
        else:
            if binary:  # a share fixes its own spread, so the two axes are one failure
                sentence = _share(protocol, name, samples[name])
            else:
                sentence = _level(item) if item["measure"] == "mean" else _spread(item, samples[name])
            if len(protocol["conditions"]) > 1:
                sentence = f"in {name!r}, {sentence}"
        sentences.append(f"{sentence[0].upper()}{sentence[1:]}.")
    sentences = list(dict.fromkeys(sentences))
    if (rest := len(sentences) - MOST_FINDINGS) > 0:
        sentences[MOST_FINDINGS - 1] += f" Lesser failures, which its axes list: {rest}."
    return sentences[:MOST_FINDINGS]


def mismatches(protocol: Protocol, shapes: Mapping[str, ShapeComparison]) -> list[str]:
    return [
        f"The shape{f' in {name!r}' if len(protocol['conditions']) > 1 else ''} is {shape['wasserstein']:.1f}% of the "
        f"scale from people's, where samples of {shape['n']:,} people stay within {shape['threshold']:.1f}%. "
        f"The people are those of {shape['against']}."
        for name, shape in shapes.items()
        if shape["mismatch"]
    ]


def effect_mismatch(protocol: Protocol, gap: EffectGap | None) -> list[str]:
    if not (gap and gap["mismatch"] and (effect := protocol["effect"])):
        return []
    simulated, human, low, high = map(_number, (gap["simulated"], gap["human"], *gap["interval"]))
    return [
        f"The effect ({effect['a']} - {effect['b']}) differs from people's, which the score leaves out: {simulated}, "
        f"against {human} for people. The gap has a 95% interval of {low} to {high}."
    ]


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _times(ratio: float) -> str:
    return f"{ratio:.1f} times" if ratio < 10 else f"{ratio:,.0f} times" if ratio < 1000 else "over 1,000 times"


def _share(protocol: Protocol, name: str, sample: Sample) -> str:
    anchor = protocol["anchors"][name]
    people = anchor["mean"] if anchor else None
    simulated = f"{sample.moments().mean:.0%} of {'the probability fell on' if sample.pooled else 'subjects scored'} 1"
    return f"{simulated}, against {people:.0%} of people ({protocol['response']['unit']})"


def _level(item: ScoreItem) -> str:
    side = "above" if item["smd"] > 0 else "below"
    simulated, human = _number(item["simulated"] or 0), _number(item["human"])
    return f"the mean is {simulated}, which is {abs(item['smd']):.1f} human sd {side} people's {human}"


def _spread(item: ScoreItem, sample: Sample) -> str:
    ratio = item["ratio"]
    value, share = max(sample.distribution().items(), key=lambda pair: pair[1])
    if not ratio:
        return f"every subject gave {_number(value)}; people vary, with an sd of {_number(item['human'])}"
    if ratio > 1:
        return f"subjects vary {_times(ratio)} as much as people"
    if share < NEARLY_ALL:
        return f"people vary {_times(1 / ratio)} as much as subjects"
    who = "nearly all the probability fell on" if sample.pooled else "nearly every subject gave"
    return f"{who} {_number(value)}; people vary {_times(1 / ratio)} as much"


def _effect(item: ScoreItem, low: float, high: float) -> str:
    """`low` and `high` are the ends of the simulated effect's interval."""
    ratio, simulated = item["ratio"], item["simulated"]
    effect = f"the effect ({item['condition_id']}{', as d' if item['measure'] == 'cohen_d' else ''})"
    if ratio is None or simulated is None:
        return f"{effect} has no size to compare, because subjects do not vary within a condition"
    sizes = f"{_number(simulated)}, against {_number(item['human'])} for people"
    if low <= item["human"] <= high:
        sizes += ", a gap that noise could explain"
    if low < 0 < high:
        return f"{effect} cannot be told from zero: {sizes}"
    if ratio <= 0:
        return f"{effect} is {'reversed' if ratio else 'absent'}: {sizes}"
    return f"{effect} is too {'large' if ratio > 1 else 'small'}: {sizes}"
