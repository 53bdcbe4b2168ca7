"""The three-axis rule: location, dispersion and effect, each against what people did."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from silab.scoring.protocol import Protocol
from silab.scoring.results import AxisName, Measure, Verdict
from silab.scoring.samples import FLOAT_NOISE, Moments

AXES: tuple[AxisName, ...] = ("location", "dispersion", "effect")
WORST_SMD = 1.5
WORST_LOG_RATIO = math.log(2.5)
WEAKEST_WEIGHT = 0.3  # of a suite's score
NOT_USABLE = "not usable"
VERDICTS = ((75, "usable as a pilot signal"), (50, "directional only"), (0, NOT_USABLE))
NOT_SCORED = "not scored"


@dataclass(frozen=True)
class Target:
    """One human figure that a population should reproduce."""

    axis: AxisName
    measure: Measure
    conditions: tuple[str, ...]
    human: float
    unit: float  # what a gap is measured in: the human sd for a mean, else the figure itself
    sd_derived: bool = False

    def simulated(self, moments: Mapping[str, Moments]) -> float:
        first = moments[self.conditions[0]]
        if self.axis != "effect":
            return first.mean if self.axis == "location" else first.sd
        second = moments[self.conditions[1]]
        return contrast(first, second) if self.measure == "mean_diff" else cohen_d(first, second)

    def gap(self, moments: Mapping[str, Moments]) -> float:
        """Zero for a perfect match: the standardised mean difference, or the ratio less one."""
        return (self.simulated(moments) - self.human) / self.unit

    def score(self, gap: float) -> float:
        if self.axis == "location":
            return max(0.0, 1 - abs(gap) / WORST_SMD)
        return max(0.0, 1 - abs(math.log1p(gap)) / WORST_LOG_RATIO) if gap > -1 else 0.0


def contrast(a: Moments, b: Moments) -> float:
    difference = a.mean - b.mean
    return difference if abs(difference) > FLOAT_NOISE * max(abs(a.mean), a.sd, b.sd) else 0.0


def cohen_d(a: Moments, b: Moments) -> float:
    difference = contrast(a, b)
    sd = math.sqrt(((a.n - 1) * a.sd**2 + (b.n - 1) * b.sd**2) / (a.n + b.n - 2))
    if not difference:
        return 0.0
    return difference / sd if sd else math.copysign(math.inf, difference)


def targets(protocol: Protocol) -> list[Target]:
    """All that the protocol can score. The rule divides by the human sd or effect, so a zero gives no target."""
    found = []
    response = protocol["response"]
    for condition in protocol["conditions"]:
        name = condition["condition_id"]
        anchor = (protocol.get("anchors") or {}).get(name)
        if not anchor or (mean := anchor.get("mean")) is None:
            continue
        sd = anchor.get("sd")
        derived = sd is None
        if sd is None:
            binary = response["type"] == "binary"
            sd = math.sqrt(mean * (1 - mean)) if binary else (response["max"] - response["min"]) / 4
        if sd:
            found.append(Target("location", "mean", (name,), mean, sd, derived))
            found.append(Target("dispersion", "sd", (name,), sd, sd, derived))
    if effect := protocol.get("effect"):
        measure: Measure = "cohen_d" if effect.get("mean_diff") is None else "mean_diff"
        if size := effect.get("cohen_d") if measure == "cohen_d" else effect.get("mean_diff"):
            found.append(Target("effect", measure, (effect["a"], effect["b"]), size, size))
    return found


def answered(found: Iterable[Target], conditions: Iterable[str]) -> list[Target]:
    present = set(conditions)
    return [target for target in found if present.issuperset(target.conditions)]


def axis_scores(found: Sequence[Target], gaps: Iterable[float]) -> dict[AxisName, float]:
    items: dict[AxisName, list[float]] = {}
    for target, gap in zip(found, gaps, strict=True):
        items.setdefault(target.axis, []).append(target.score(gap))
    return {axis: math.fsum(scores) / len(scores) for axis, scores in items.items()}


def overall_from_gaps(found: Sequence[Target], gaps: Iterable[float]) -> float:
    axes = axis_scores(found, gaps).values()
    return 100 * (0.4 * min(axes) + 0.6 * math.fsum(axes) / len(axes))


def overall(found: Sequence[Target], moments: Mapping[str, Moments]) -> float:
    return overall_from_gaps(found, [target.gap(moments) for target in found])


def suite_overall(scores: Sequence[float]) -> float:
    return WEAKEST_WEIGHT * min(scores) + 0.7 * math.fsum(scores) / len(scores)


def suite_draws(protocols: Iterable[Sequence[float]]) -> list[float]:
    """The suite's score in each resample, from each protocol's."""
    return [suite_overall(scores) for scores in zip(*protocols, strict=True)]


def shown(score: float) -> float:
    """Scores are rounded once, here, so that every display holds the number that the verdict was taken from."""
    return round(score, 1)


def verdict(score: float | None) -> Verdict:
    return {"label": NOT_SCORED if score is None else next(label for floor, label in VERDICTS if score >= floor)}
