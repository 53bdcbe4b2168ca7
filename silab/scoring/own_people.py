"""A protocol on the user's own scale, or with the user's own people as its human results."""

from collections.abc import Mapping
from copy import deepcopy

from silab.base.errors import InputError
from silab.scoring import rule
from silab.scoring.bootstrap import effect_interval
from silab.scoring.protocol import Anchor, Protocol, ProtocolEffect
from silab.scoring.samples import Sample
from silab.scoring.score import usable

LARGEST_BOUND = 1e15
DIGITS = 12  # so that 3 of 10 becomes exactly 30 of 100


def with_human_results(protocol: Protocol, people: Mapping[str, Sample], source: str) -> Protocol:
    """`protocol` with only the human results that `people` give. `read_samples` makes those from responses."""
    samples = usable(protocol, people)
    result = deepcopy(protocol)
    result["anchors"] = {name: _anchor(sample, source) for name, sample in samples.items()}
    if effect := protocol.get("effect"):
        a, b = effect["a"], effect["b"]
        result["effect"] = {"a": a, "b": b, "mean_diff": None, "source": source}
        if {a, b} <= samples.keys():
            result["effect"] = _effect(a, b, samples, source)
    return result


def _effect(a: str, b: str, samples: Mapping[str, Sample], source: str) -> ProtocolEffect:
    """The rule divides by people's effect, so one that may be noise would fail a perfect model."""
    difference = rule.contrast(samples[a].moments(), samples[b].moments())
    low, high = effect_interval(rule.Target("effect", "mean_diff", (a, b), difference, difference), samples)
    effect: ProtocolEffect = {"a": a, "b": b, "mean_diff": difference, "source": source}
    if low <= 0 <= high:
        effect["mean_diff"] = None
        effect["unclear"] = difference, low, high
    return effect


def _anchor(sample: Sample, source: str) -> Anchor:
    n, mean, sd = sample.moments()
    histogram = {repr(value): n * share for value, share in sample.distribution().items()}
    return {"mean": mean, "sd": sd, "n": n, "source": source, "histogram": histogram}


def rescaled(protocol: Protocol, low: float, high: float) -> Protocol:
    """A numeric `protocol` whose range runs from `low` to `high`, with its human results stretched to match."""
    if not -LARGEST_BOUND <= low < high <= LARGEST_BOUND:
        raise InputError(f"The scale {low:g} to {high:g} is no range. Give the lowest answer, then the highest.")
    result = deepcopy(protocol)
    response = result["response"]
    start, factor = response["min"], (high - low) / (response["max"] - response["min"])
    response["min"], response["max"] = low, high
    for anchor in filter(None, (result.get("anchors") or {}).values()):
        if anchor["mean"] is not None:
            anchor["mean"] = low + (anchor["mean"] - start) * factor
        if sd := anchor.get("sd"):
            anchor["sd"] = sd * factor
        if histogram := anchor.get("histogram"):
            anchor["histogram"] = {
                f"{low + (float(value) - start) * factor:.{DIGITS}g}": count for value, count in histogram.items()
            }
    if (effect := result.get("effect")) and (difference := effect.get("mean_diff")):
        effect["mean_diff"] = difference * factor
    return result
