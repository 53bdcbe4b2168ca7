"""What uniform random answers score, and whether a pass is more than they would earn."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from silab.scoring import rule
from silab.scoring.people import HumanDistribution, effective_n
from silab.scoring.protocol import Protocol, ResponseRange
from silab.scoring.samples import Moments, Sample

NO_BETTER = "no better than chance"
NOT_SHOWN_BETTER = f"{NO_BETTER} at this n"
INCONCLUSIVE = "inconclusive at this n"
NO_INTERVAL = "inconclusive without an interval"
LUCKY = 0.955  # a little over 95%, so that the error of simulating it does not let more than 5% pass
MOST_GUESS_STEPS = 100


@dataclass(frozen=True)
class Guessing:
    """Uniform answers to one protocol, as many as `samples` has."""

    protocol: Protocol
    found: Sequence[rule.Target]
    samples: Mapping[str, Sample]

    def exact(self) -> float:
        """The score of answers spread evenly over a range's whole numbers, or over all of a range without any."""
        response = self.protocol["response"]
        low, span = response["min"], response["max"] - response["min"]
        sd = math.sqrt(span * (span + 2 if _whole(response) else span) / 12)
        moments = {name: Moments(len(sample), low + span / 2, sd) for name, sample in self.samples.items()}
        return rule.shown(rule.overall(self.found, moments))

    @cached_property
    def draws(self) -> list[float]:
        """The scores of many samples of such answers."""
        response = self.protocol["response"]
        low, span = response["min"], response["max"] - response["min"]
        steps = min(round(span), MOST_GUESS_STEPS) if _whole(response) else MOST_GUESS_STEPS
        shares = tuple((low + span * step / steps, 1 / (steps + 1)) for step in range(steps + 1))
        draws = [
            HumanDistribution(f"chance {sample.name}", shares, None).moments(effective_n(sample), study_noise=False)
            for sample in self.samples.values()
        ]
        return [
            rule.overall(self.found, dict(zip(self.samples, draw, strict=True))) for draw in zip(*draws, strict=True)
        ]


def _whole(response: ResponseRange) -> bool:
    low, high = response["min"], response["max"]
    return response["type"] == "binary" or (high - low > 1 and low % 1 == high % 1 == 0)


def chance_of(protocols: Sequence[Guessing]) -> float | None:
    return rule.shown(rule.suite_overall([protocol.exact() for protocol in protocols])) if protocols else None


def conclusion(overall: float | None, interval: Sequence[float] | None, protocols: Sequence[Guessing]) -> str:
    """The rule's label for the lower end of the score's interval. A pass that random answers could earn is none."""
    label, chance = rule.verdict(overall)["label"], chance_of(protocols)
    if overall is None or chance is None or label == rule.NOT_USABLE:
        return label
    if overall <= chance:
        return NO_BETTER
    scores = sorted(rule.suite_draws(protocol.draws for protocol in protocols))
    if overall <= rule.shown(scores[round(LUCKY * len(scores))]):
        return NOT_SHOWN_BETTER
    if not interval:
        return NO_INTERVAL
    supported = rule.verdict(interval[0])["label"]
    return INCONCLUSIVE if supported == rule.NOT_USABLE else supported
