"""How far a score would move with other personas: a seeded Bayesian bootstrap over whole personas.

A resample gives each persona a random weight, so none leaves a condition empty and each is a few weighted sums.
"""

import math
import random
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import mul
from typing import Self

from silab.base.seeds import seeded
from silab.scoring import rule
from silab.scoring.samples import Moments, Sample

RESAMPLES = 1000
# More personas than this are dealt at random into as many groups, which have the same variance and bound the work.
MOST_RESAMPLED_GROUPS = 200
# A match is ruled out only this far beyond an item's 95% interval, as one of a suite's fifty is often just beyond.
RULED_OUT = 1.5
# A score has kinks, at a match and at the weakest axis, where the middle 95% of resamples cover as little as 90%.
SCORE_TAIL = 0.015


@dataclass(frozen=True)
class Resampled:
    """A score in each resample. Those from one `Resampler` line up, so they can be combined or subtracted."""

    point: float
    scores: list[float]
    # The same, for the population that matches people on every item where the sample does not rule that out.
    kindest_point: float
    kindest_scores: list[float]

    @classmethod
    def suite(cls, protocols: Sequence[Self]) -> Self:
        point = rule.suite_overall([protocol.point for protocol in protocols])
        scores = rule.suite_draws(protocol.scores for protocol in protocols)
        kindest_point = rule.suite_overall([protocol.kindest_point for protocol in protocols])
        return cls(point, scores, kindest_point, _tied_for_weakest(protocols))

    def interval(self) -> tuple[float, float]:
        """95% for the score of the whole population.

        Noise can only lower an item that truly matches, and a plain bootstrap misses that. So the upper end is the
        score plus what noise would cost the kindest population, or that population's own upper end if it is higher.
        """
        low, high = middle(self.scores, SCORE_TAIL)
        cost = self.kindest_point - middle(self.kindest_scores, SCORE_TAIL)[0]
        margin = max(0.0, high - math.fsum(self.scores) / len(self.scores))
        return min(low, self.point), min(100.0, max(high, self.point + cost, self.kindest_point + margin))


class Resampler:
    """Give it every sample that will be resampled: a persona then has the same weight wherever it answers."""

    def __init__(self, samples: Iterable[Sample]) -> None:
        personas = sorted({persona or "" for sample in samples for persona in sample.personas})
        seeded(0, "bootstrap groups").shuffle(personas)
        self._groups = {persona: place % MOST_RESAMPLED_GROUPS for place, persona in enumerate(personas)}

    def resample(self, found: Sequence[rule.Target], samples: Mapping[str, Sample], run: str = "") -> Resampled:
        """Subjects with no persona are independent everywhere, so give each run that is compared its own `run`."""
        names = list(dict.fromkeys(name for target in found for name in target.conditions))
        observed = {name: samples[name].moments() for name in names}
        draws = [
            dict(zip(names, draw, strict=True))
            for draw in zip(*(self.moments(samples[name], run) for name in names), strict=True)
        ]
        gaps = [target.gap(observed) for target in found]
        columns = [[target.gap(draw) for draw in draws] for target in found]
        shifts = [gap if _could_be_zero(gap, column) else 0.0 for gap, column in zip(gaps, columns, strict=True)]
        shifted = [[gap - shift for gap in column] for shift, column in zip(shifts, columns, strict=True)]
        scores = [rule.overall_from_gaps(found, row) for row in zip(*columns, strict=True)]
        kindest_gaps = [gap - shift for gap, shift in zip(gaps, shifts, strict=True)]
        kindest_scores = [rule.overall_from_gaps(found, row) for row in zip(*shifted, strict=True)]
        return Resampled(
            rule.overall_from_gaps(found, gaps), scores, rule.overall_from_gaps(found, kindest_gaps), kindest_scores
        )

    def moments(self, sample: Sample, run: str = "") -> Iterator[Moments]:
        """The sample's mean and sd in each resample."""
        observed = sample.moments()
        rng = seeded(0, "bootstrap", run, sample.name)
        rows = _weights()
        if len({self._groups[persona or ""] for persona in sample.personas}) > 1:
            groups = (self._groups[persona or ""] for persona in sample.personas)
            members: Iterable[tuple[int, float, float]] = zip(groups, sample.means, sample.variances, strict=True)
        else:
            members, rows = _subjects_alone(sample, rng), rng.sample(rows, len(rows))
        counts, sums, squares = _totals(members, observed.mean)
        size = sum(map(bool, counts))
        stretch = math.sqrt((size + 1) / (size - 1)) * t_over_z(size - 1)
        bessel = 1 if sample.pooled else observed.n / (observed.n - 1)
        unseen = sample.unseen(size)  # each weighs half a persona, as in Jeffreys' prior
        for row in rows:
            count, first, second = sum(map(mul, row, counts)), sum(map(mul, row, sums)), sum(map(mul, row, squares))
            for value in unseen:
                weight, away = rng.gammavariate(0.5, observed.n / size), value - observed.mean
                count, first, second = count + weight, first + weight * away, second + weight * away**2
            sd = math.sqrt(max(0.0, second / count - (first / count) ** 2) * bessel)
            yield Moments(observed.n, observed.mean + first / count, sd).stretched(observed, stretch)


def effect_interval(target: rule.Target, samples: Mapping[str, Sample]) -> tuple[float, float]:
    """95% for the contrast between the target's two conditions."""
    resampler = Resampler(samples.values())
    draws = zip(*(resampler.moments(samples[name]) for name in target.conditions), strict=True)
    return middle(target.simulated(dict(zip(target.conditions, draw, strict=True))) for draw in draws)


def middle(values: Iterable[float], tail: float = 0.025) -> tuple[float, float]:
    """The ends of what is left without a `tail` on each side: by default, the middle 95%."""
    ordered = sorted(values)
    rank = round(tail * (len(ordered) + 1))
    return ordered[rank - 1], ordered[-rank]


def t_over_z(degrees: int) -> float:
    """How much wider Student's 95% interval is than the normal one: a series in 1 / degrees, good to 1%."""
    return 1 + 1.2104 / degrees + 1.44 / degrees**2 + 1.304 / degrees**3 + 0.81 / degrees**4 + 0.72 / degrees**5


def _tied_for_weakest(protocols: Sequence[Resampled]) -> list[float]:
    """The kindest population's suite in each resample, if all protocols that could be its weakest were equally weak.

    Noise costs the lowest of several equal scores the most, and it makes them look less equal than they are.
    """
    weakest = min(protocol.kindest_point for protocol in protocols)
    tied = []
    for protocol in protocols:
        low, _ = middle(protocol.kindest_scores)
        lead = protocol.kindest_point - weakest if low <= weakest else 0.0
        tied.append([score - lead for score in protocol.kindest_scores])
    resamples = zip(*(protocol.kindest_scores for protocol in protocols), strict=True)
    suites = []
    for scores, *shifted in zip(resamples, *tied, strict=True):
        suites.append(rule.suite_overall(scores) - rule.WEAKEST_WEIGHT * (min(scores) - min(shifted)))
    return suites


def _could_be_zero(gap: float, draws: Sequence[float]) -> bool:
    low, high = middle(draws)
    return math.isfinite(gap) and RULED_OUT * (low - gap) <= -gap <= RULED_OUT * (high - gap)


@cache
def _weights() -> list["array[float]"]:
    rng = seeded(0, "bootstrap weights")
    return [array("d", (rng.expovariate(1) for _ in range(MOST_RESAMPLED_GROUPS))) for _ in range(RESAMPLES)]


def _subjects_alone(sample: Sample, rng: random.Random) -> Iterator[tuple[int, float, float]]:
    alike = Counter(zip(sample.means, sample.variances, strict=True))
    subjects = (subject for subject in sorted(alike) for _ in range(alike[subject]))
    for place, subject in enumerate(subjects):
        yield (place if len(sample) <= MOST_RESAMPLED_GROUPS else rng.randrange(MOST_RESAMPLED_GROUPS), *subject)


def _totals(members: Iterable[tuple[int, float, float]], centre: float) -> tuple[list[float], list[float], list[float]]:
    """For each group: its size, and the sums of its distances from `centre` and of their squares."""
    firsts: defaultdict[int, array[float]] = defaultdict(lambda: array("d"))
    seconds: defaultdict[int, array[float]] = defaultdict(lambda: array("d"))
    for group, mean, variance in members:
        firsts[group].append(mean - centre)
        seconds[group].append((mean - centre) ** 2 + variance)
    groups = range(max(firsts) + 1)
    sizes = [float(len(firsts[group])) for group in groups]
    sums = [math.fsum(firsts[group]) for group in groups]
    squares = [math.fsum(seconds[group]) for group in groups]
    return sizes, sums, squares
