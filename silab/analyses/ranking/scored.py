"""An audit's resampled score, to be set beside another's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from silab.scoring import rule
from silab.scoring.bootstrap import SCORE_TAIL, Resampled, Resampler, middle
from silab.scoring.protocol import Protocol
from silab.scoring.samples import Sample

ALIKE_IN_SIZE = 0.9


@dataclass(frozen=True)
class ScoredRun:
    resampled: Resampled
    subjects: int
    pooled: bool  # from probabilities

    @classmethod
    def of(cls, protocols: Sequence[tuple[Protocol, Mapping[str, Sample]]], resampler: Resampler, run: str) -> Self:
        draws = [resampler.resample(rule.targets(protocol), samples, run) for protocol, samples in protocols]
        every = [sample for _, samples in protocols for sample in samples.values()]
        return cls(Resampled.suite(draws), sum(map(len, every)), all(sample.pooled for sample in every))

    def lead_over(self, other: Self) -> list[float]:
        """The 95% interval of its score less the other's."""
        ours, theirs = self.resampled, other.resampled
        low, high = middle(a - b for a, b in zip(ours.scores, theirs.scores, strict=True))
        point = ours.point - theirs.point
        low, high = min(low, point) - other._handicap(self), max(high, point) + self._handicap(other)
        return [rule.shown(max(-100.0, low)), rule.shown(min(100.0, high))]

    def _handicap(self, other: Self) -> float:
        """What noise may have cost this score, if it is the noisier. Between samples that are alike, it cancels."""
        noisier = self.subjects < ALIKE_IN_SIZE * other.subjects or (other.pooled and not self.pooled)
        return self.resampled.interval()[1] - middle(self.resampled.scores, SCORE_TAIL)[1] if noisier else 0.0
