"""Whether a population can be told apart from people at its sample size, in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from silab.scoring import rule
from silab.scoring.bootstrap import middle
from silab.scoring.results import EffectGap, ShapeComparison

FALSE_FLAGS = 0.05


@dataclass(frozen=True)
class Band:
    """A score, beside the scores of many samples of people."""

    score: float
    people: list[float]
    replications: list[float]  # as `people`, with the human study's own sampling error too

    @classmethod
    def suite(cls, protocols: Sequence[Self]) -> Self:
        score = rule.suite_overall([protocol.score for protocol in protocols])
        people = rule.suite_draws(protocol.people for protocol in protocols)
        replications = rule.suite_draws(protocol.replications for protocol in protocols)
        return cls(rule.shown(score), people, replications)

    def ends(self) -> list[float]:
        return [rule.shown(end) for end in middle(self.people)]


def beyond_chance(tests: Sequence[ShapeComparison | EffectGap]) -> bool:
    """Whether more of them mismatch than real people's would: among many conditions, one in twenty does."""
    flagged, total = sum(test["mismatch"] for test in tests), len(tests)
    fewer = sum(math.comb(total, k) * FALSE_FLAGS**k * (1 - FALSE_FLAGS) ** (total - k) for k in range(flagged))
    return fewer >= 1 - FALSE_FLAGS


def compare(
    band: Band | None, shapes: Sequence[ShapeComparison], shape_differs: bool, effect_differs: bool
) -> tuple[bool | None, str]:
    apart, said = _by_score_and_shape(band, shapes, shape_differs)
    if not effect_differs:
        return apart, said
    return True, f"{said} The effect differs too." if apart else "Can be told apart from people: the effect differs."


def _by_score_and_shape(
    band: Band | None, shapes: Sequence[ShapeComparison], shape_differs: bool
) -> tuple[bool | None, str]:
    flagged = sum(shape["mismatch"] for shape in shapes)
    where = f" in {flagged} of {len(shapes)} conditions" if len(shapes) > 1 else ""
    if band is None:
        lack = "there is no human distribution to say what people would score"
        if shape_differs:
            return True, f"Can be told apart from people: the shape differs{where}, though {lack}."
        return None, f"Whether it can be told apart from people is not known: {lack}."
    low, high = band.ends()
    people = f"the {low:.1f} to {high:.1f} that people would score at this n"
    if band.score < min(low, rule.shown(middle(band.replications)[0])):
        also = f", and the shape differs{where}" if shape_differs else ""
        return True, f"Can be told apart from people: {band.score:.1f} is below {people}{also}."
    place = "below" if band.score < low else "above" if band.score > high else "within"
    standing = f"{band.score:.1f} is {place} {people}"
    if shape_differs:
        return True, f"Can be told apart from people by its shape, which differs{where}; {standing}."
    if place == "below":
        standing += ", but the human sample is too small to rule out chance"
    if flagged:
        standing += f"; the shape differs{where}, as people's may by chance"
    return False, f"Cannot be told apart from people, which does not show that they match: {standing}."
