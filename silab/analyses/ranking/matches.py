"""One strategy's exact matches by persona and item, to be set beside another survey's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from silab.analyses.accuracy.arms import StrategyArm
from silab.stats.agreement import persona_means, ratio
from silab.stats.paired import Floats


@dataclass(frozen=True)
class Matches:
    """Each array has a row for each persona and a column for each item."""

    personas: list[str]
    matched: Floats
    chance: Floats
    usable: Floats
    asked: Floats

    @classmethod
    def of(cls, phases: Sequence[StrategyArm], items: Sequence[int], name: Callable[[str], str]) -> Self:
        """Phases have different personas, so each persona counts once."""
        personas, parts = [], []
        for arm in phases:
            rows = np.flatnonzero(arm.asked.any(axis=1))
            credit, chance = arm.credit["exact_match"], arm.people.baselines["chance"]["exact_match"]
            personas += [name(arm.people.ids[row]) for row in rows]
            parts.append([matrix[rows][:, items] for matrix in (credit.value, chance, credit.weight, arm.asked > 0)])
        return cls(personas, *(np.vstack(part).astype(float) for part in zip(*parts, strict=True)))

    def percent(self, values: Floats, weights: Floats) -> dict[str, float]:
        means = zip(self.personas, persona_means(values, weights).tolist(), strict=True)
        return {persona: 100 * mean for persona, mean in means if not np.isnan(mean)}

    def beside(self, other: Self) -> dict[str, float]:
        """Each persona's match on the items that it answered in both.

        For one that is not in the other, an item counts by how often the other answered it. Both then have the same
        mix of easy and hard items.
        """
        theirs = dict(zip(other.personas, other.usable, strict=True))
        usually = ratio(other.usable.sum(axis=0), other.asked.sum(axis=0))
        return self.percent(
            self.matched, self.usable * np.array([theirs.get(persona, usually) for persona in self.personas])
        )
