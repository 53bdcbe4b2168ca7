"""A score, with all that a reader needs beside it."""

import math
from collections.abc import Mapping, Sequence

from silab.errors import unknown
from silab.scoring import rule, words
from silab.scoring.protocol import Protocol, Response, Responses
from silab.scoring.results import Assessment, Assessments
from silab.scoring.samples import Moments, Personas, Sample, read_samples
from silab.scoring.score import aggregate, score_samples, usable

PROVISIONAL_BELOW = 50


def assess(protocol: Protocol, responses: Responses, *, personas: Personas | None = None) -> Assessment:
    """`score_protocol`, with what is needed to read the score.

    `personas` has the shape of `responses`, and names the persona behind each one.
    """
    return assess_samples([(protocol, read_samples(protocol, responses, personas))])["protocols"][0]


def assess_suite(
    protocols: Sequence[Protocol], responses: Mapping[str, Responses], *, personas: Mapping[str, Personas] | None = None
) -> Assessments:
    """Assess each protocol that `responses` names, in the order of their ids, and the suite that they make."""
    index = {protocol["protocol_id"]: protocol for protocol in protocols}
    for name in responses:
        if name not in index:
            raise unknown("protocol", name, index)
    return assess_samples(
        [
            (index[name], read_samples(index[name], responses[name], (personas or {}).get(name)))
            for name in sorted(responses)
        ]
    )


def assess_samples(populations: Sequence[tuple[Protocol, Mapping[str, Sample]]]) -> Assessments:
    assessed = [_assess(protocol, samples) for protocol, samples in populations]
    chances = [one["chance"] for one in assessed if one["chance"] is not None]
    return {
        "protocols": assessed,
        "suite": {
            **aggregate(assessed),
            "chance": rule.shown(rule.suite_overall(chances)) if chances else None,
            "provisional": any(one["provisional"] for one in assessed),
        },
    }


def _assess(protocol: Protocol, samples: Mapping[str, Sample]) -> Assessment:
    score = score_samples(protocol, samples)
    found = rule.answered(rule.targets(protocol), usable(protocol, samples))
    sizes = {name: len(samples[name]) for target in found for name in target.conditions}
    uniform = {name: _uniform(protocol["response"], n) for name, n in sizes.items()}
    return {
        **score,
        "chance": rule.shown(rule.overall(found, uniform)) if found else None,
        "provisional": any(n < PROVISIONAL_BELOW for n in sizes.values()),
        "findings": words.findings(protocol, score, samples),
    }


def _uniform(response: Response, n: int) -> Moments:
    """The exact moments of answers spread evenly over a range's whole numbers, or over all of a range without any."""
    low, high = response["min"], response["max"]
    span = high - low
    whole = response["type"] == "binary" or (span > 1 and low % 1 == high % 1 == 0)
    return Moments(n, (low + high) / 2, math.sqrt(span * (span + 2 if whole else span) / 12))
