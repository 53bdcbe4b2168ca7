"""What samples of real people look like: the scores that they would get, and how far their shape strays."""

import math
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise, repeat
from operator import mul, sub

from silab.base.seeds import seeded
from silab.scoring import rule
from silab.scoring.bootstrap import RESAMPLES, t_over_z
from silab.scoring.protocol import Protocol
from silab.scoring.results import ShapeComparison
from silab.scoring.samples import (
    FEWEST_SUBJECTS,
    FLOAT_NOISE,
    Distribution,
    Moments,
    Sample,
    mean_and_variance,
    normalised,
)

# A larger sample is drawn at this size and shrunk towards the histogram, which gives it the right covariance.
MOST_DRAWN = 200
HUMAN_DRAWS = 3000  # for the threshold; the first of them also serve the band
TICKETS = 2**16
MOST_DISTINCT_ANSWERS = 500
MOST_EFFECTIVE_N = 1000
# A little over 95%, so that the error of simulating the threshold does not push false flags past 5%.
THRESHOLD_QUANTILE = 0.955


@dataclass(frozen=True)
class HumanDistribution:
    """One condition's human distribution."""

    name: str
    shares: tuple[tuple[float, float], ...]
    n: int | None

    def noise(self, n: int) -> float:
        """How much further a new sample of `n` strays from this study than from the population behind both."""
        return math.sqrt((self.n + n) / (self.n - 1)) if self.n and self.n > 1 else 1.0

    def moments(self, n: int, *, study_noise: bool) -> Iterator[Moments]:
        mean, variance = mean_and_variance(dict(self.shares))
        centre, factor = Moments(n, mean, math.sqrt(variance)), self.noise(n) if study_noise else 1.0
        means, sds, _ = _draw(self, n)
        draws = zip(means, sds, strict=True)
        return (Moments(n, mean, sd).stretched(centre, factor) for mean, sd in draws)


def people_in(protocol: Protocol, name: str) -> HumanDistribution | None:
    """From the histogram or, on a binary protocol, from the share of ones."""
    anchor = (protocol.get("anchors") or {}).get(name)
    label, n = f"{protocol['protocol_id']} {name}", anchor.get("n") if anchor else None
    if anchor and (histogram := anchor.get("histogram")):
        counts = {float(value): count for value, count in histogram.items()}
        return HumanDistribution(label, tuple(normalised(counts).items()), n or round(sum(counts.values())))
    share = _binary_share(protocol, name) if protocol["response"]["type"] == "binary" else None
    return (
        None if share is None else HumanDistribution(label, tuple(normalised({0.0: 1 - share, 1.0: share}).items()), n)
    )


def _binary_share(protocol: Protocol, name: str) -> float | None:
    means = {key: anchor.get("mean") for key, anchor in (protocol.get("anchors") or {}).items() if anchor}
    effect = protocol.get("effect")
    if means.get(name) is not None or not effect or name not in (effect["a"], effect["b"]):
        return means.get(name)
    # A condition that only carries the contrast has its share from the other one.
    other, sign = (effect["b"], 1) if name == effect["a"] else (effect["a"], -1)
    level, difference = means.get(other), effect.get("mean_diff")
    return None if level is None or difference is None else min(1.0, max(0.0, level + sign * difference))


def effective_n(sample: Sample) -> int:
    """How many people would be as noisy as this sample.

    Probabilities have no noise from drawing an answer, only from drawing personas, so they count for more than n.
    """
    if not sample.pooled:
        return len(sample)
    distinct = len(set(sample.personas))
    personas = distinct if distinct >= FEWEST_SUBJECTS else len(sample)
    noise = sample.between_subjects() * t_over_z(personas - 1) ** 2 / (personas - 1)
    return max(personas, round(1 / max(noise, 1 / MOST_EFFECTIVE_N)))


def human_scores(
    protocol: Protocol, found: Sequence[rule.Target], samples: Mapping[str, Sample], *, study_noise: bool
) -> list[float] | None:
    """The scores of many samples of people, each as large as `samples`. None without a human distribution."""
    names = list(dict.fromkeys(name for target in found for name in target.conditions))
    groups = {name: people for name in names if (people := people_in(protocol, name))}
    if not found or len(groups) < len(names):
        return None
    draws = [people.moments(effective_n(samples[name]), study_noise=study_noise) for name, people in groups.items()]
    return [rule.overall(found, dict(zip(names, draw, strict=True))) for draw in zip(*draws, strict=True)]


def shape_of(protocol: Protocol, name: str, sample: Sample) -> ShapeComparison | None:
    anchor, people = (protocol.get("anchors") or {}).get(name), people_in(protocol, name)
    if not anchor or anchor.get("mean") is None or not people:
        return None
    simulated, human, n = sample.distribution(), dict(people.shares), effective_n(sample)
    values = sorted({*simulated, *human})
    excess = [simulated.get(value, 0) - human.get(value, 0) for value in values]
    percent = 100 / (protocol["response"]["max"] - protocol["response"]["min"])
    distance = percent * math.fsum(map(mul, map(abs, accumulate(excess)), _steps(values)))
    threshold = percent * people.noise(n) * sorted(_draw(people, n)[2])[round(THRESHOLD_QUANTILE * HUMAN_DRAWS)]
    return {
        "wasserstein": distance,
        "total_variation": math.fsum(map(abs, excess)) / 2,
        "threshold": threshold,
        "n": n,
        "mismatch": distance > threshold + FLOAT_NOISE,
        "against": anchor.get("source") or protocol.get("source") or "the protocol's human result",
    }


def _steps(values: Sequence[float]) -> list[float]:
    return [later - earlier for earlier, later in pairwise(values)]


def _coarsened(shares: Distribution) -> Distribution:
    if len(shares) <= MOST_DISTINCT_ANSWERS:
        return shares
    low, step = min(shares), (max(shares) - min(shares)) / MOST_DISTINCT_ANSWERS
    binned: Distribution = {}
    for value, share in shares.items():
        point = low + step * round((value - low) / step)
        binned[point] = binned.get(point, 0) + share
    return binned


@lru_cache(maxsize=64)
def _draw(people: HumanDistribution, n: int) -> tuple[Sequence[float], Sequence[float], Sequence[float]]:
    """The mean, the sd and the Wasserstein distance of each of many samples of `n` people."""
    mean, variance = mean_and_variance(dict(people.shares))
    shares = _coarsened(dict(people.shares))
    grid_mean, grid_variance = mean_and_variance(shares)
    values = [value - grid_mean for value in shares]
    squares, steps, places = [value**2 for value in values], _steps(values), range(len(values))
    size = min(n, MOST_DRAWN)
    shrink = math.sqrt(size / n)
    expected = [size * below for below in accumulate(shares.values())]
    # Two random bytes pick a ticket, which is several times quicker than `random.choices`.
    holders: list[int] = []
    for place, below in enumerate(accumulate(shares.values())):
        holders += [place] * (round(below * TICKETS) - len(holders))
    rng = seeded(0, "people", people.name)
    means, sds, distances = array("d"), array("d"), array("d")
    for _ in range(HUMAN_DRAWS):
        drawn = Counter(map(holders.__getitem__, array("H", rng.randbytes(2 * size))))
        counts = list(map(drawn.get, places, repeat(0)))
        if len(means) < RESAMPLES:
            first = shrink * sum(map(mul, counts, values)) / size
            second = variance + shrink * (sum(map(mul, counts, squares)) / size - grid_variance)
            means.append(mean + first)
            sds.append(math.sqrt(max(0.0, second - first**2) * n / (n - 1)))
        distances.append(shrink * sum(map(mul, map(abs, map(sub, accumulate(counts), expected)), steps)) / size)
    return means, sds, distances
