"""A scale's reliability in one sample."""

import math
from collections.abc import Iterator
from typing import NotRequired, TypedDict

import numpy as np

from silab.analyses.effects.effect import OfStrategy
from silab.analyses.effects.measurements import item_values
from silab.analyses.effects.variable import Variable
from silab.evidence.observations import Observations
from silab.stats.reliability import alpha_of, alpha_with_interval, between_items, item_rest_correlations, omega_of
from silab.stats.shares import Z_95

# A rule of thumb for the correlation between items, at which each all but repeats the others; and its lower limit.
ALIKE, SURELY_ALIKE = 0.8, 0.7
LESS_NOISE = 2  # times less than people's, of the share of a score that is not consistent


class ItemFigures(TypedDict):
    id: str
    reversed: bool
    item_total: float | None  # its correlation with the sum of the others
    alpha_without: float | None


class Reliability(TypedDict):
    n: int  # subjects who answered every item, on whom the reliability rests
    alpha: float | None
    alpha_interval: list[float] | None
    alpha_log_se: float | None
    omega: float | None
    items: list[ItemFigures]


class ScaleFigures(OfStrategy, Reliability):
    """In its JSON, each sample also has the scale's `cells`."""

    sample: str
    score: str
    range: list[float] | None
    passed: NotRequired[Reliability]
    human: NotRequired[Reliability]
    human_passed: NotRequired[Reliability]


def reliability(sample: Observations, scale: Variable) -> Reliability:
    """With probabilities, a subject counts as the one answer that was drawn from them, as a person would."""
    copies = {item.name: [own for own in scale.items if own.name == item.name] for item in scale.items}
    values = np.column_stack([np.fmax.reduce(item_values(sample, own), axis=1) for own in copies.values()])
    complete = np.isfinite(values).all(axis=1)
    values = values[complete]
    alpha, log_se, interval = alpha_with_interval(values, sample.clusters[complete]) or (None, None, None)
    items: list[ItemFigures] = [
        {
            "id": item.name,
            "reversed": item.reverse,
            "item_total": correlation,
            "alpha_without": alpha_of(np.delete(values, column, axis=1)),
        }
        for column, ((item, *_), correlation) in enumerate(
            zip(copies.values(), item_rest_correlations(values), strict=True)
        )
    ]
    return {
        "n": len(values),
        "alpha": alpha,
        "alpha_interval": interval,
        "alpha_log_se": log_se,
        "omega": omega_of(values),
        "items": items,
    }


def scale_warnings(name: str, found: ScaleFigures) -> Iterator[str]:
    samples: dict[str, Reliability] = {found["sample"]: found}
    if "human" in found:
        samples["people"] = found["human"]
    people = samples.get("people")
    if "subjects" in samples and (detail := _too_consistent(found, people)):
        yield (
            f"{name}: subjects are far more consistent than people{detail}. A study of people will have a less"
            " reliable score, and smaller effects in sds."
        )
    if people and not people["n"]:
        yield f"{name}: nobody in the file of people answered all of its items."
    for whom, figures in samples.items():
        least = -Z_95 / math.sqrt(figures["n"]) if figures["n"] else -1
        if against := [item["id"] for item in figures["items"] if (item["item_total"] or 0) < least]:
            yield f"{name}: among {whom}, {', '.join(against)} ran against the other items. Check its `reverse`."


def _too_consistent(found: Reliability, people: Reliability | None) -> str | None:
    alpha, k = found["alpha"], len(found["items"])
    if alpha is None or (alpha < 1 - 1e-9 and found["alpha_interval"] is None):
        return None
    if people and (theirs := people["alpha"]) is not None and people["alpha_log_se"] is not None:
        ratio = (1 - theirs) / max(1 - alpha, 1e-9)
        sure = math.log(ratio) > Z_95 * math.hypot(found["alpha_log_se"] or 0, people["alpha_log_se"])
        return f" (alpha {alpha:.2f}, against their {theirs:.2f})" if sure and ratio >= LESS_NOISE else None
    lowest = found["alpha_interval"][0] if found["alpha_interval"] else alpha
    if between_items(alpha, k) < ALIKE or between_items(lowest, k) < SURELY_ALIKE:
        return None
    return f" usually are (alpha {alpha:.2f}, so its items correlate about {between_items(alpha, k):.2f})"
