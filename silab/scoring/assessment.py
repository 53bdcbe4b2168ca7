"""A score, with all that a reader needs beside it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from silab.base.errors import unknown
from silab.scoring import rule, words
from silab.scoring.bootstrap import Resampled, Resampler
from silab.scoring.chance import Guessing, chance_of, conclusion
from silab.scoring.comparison import Band, beyond_chance, compare
from silab.scoring.effects import effect_gap
from silab.scoring.people import human_scores, shape_of
from silab.scoring.protocol import Protocol, Responses
from silab.scoring.results import Assessment, Assessments, EffectGaps, SuiteAssessment
from silab.scoring.samples import Personas, Sample, read_samples
from silab.scoring.score import aggregate, score_samples, usable

PROVISIONAL_BELOW = 50
NO_SCORE = "There is no score to compare with people's."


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


class _Assessed(NamedTuple):
    result: Assessment
    resampled: Resampled | None
    band: Band | None
    guessing: list[Guessing]  # empty where there is no score


def assess_samples(populations: Sequence[tuple[Protocol, Mapping[str, Sample]]]) -> Assessments:
    resampler = Resampler(sample for _, samples in populations for sample in samples.values())
    assessed = [_assess(protocol, samples, resampler) for protocol, samples in populations]
    return {"protocols": [assessment.result for assessment in assessed], "suite": _suite(assessed)}


def _assess(protocol: Protocol, given: Mapping[str, Sample], resampler: Resampler) -> _Assessed:
    score, samples = score_samples(protocol, given), usable(protocol, given)
    found = rule.answered(rule.targets(protocol), samples)
    sizes = {name: len(samples[name]) for target in found for name in target.conditions}
    guessing = [Guessing(protocol, found, {name: samples[name] for name in sizes})] if found else []
    resampled = resampler.resample(found, samples) if found and all(samples[n].has_interval() for n in sizes) else None
    people = human_scores(protocol, found, samples, study_noise=False)
    replications = human_scores(protocol, found, samples, study_noise=True)
    band = (
        Band(score["overall"], people, replications)
        if people and replications and score["overall"] is not None
        else None
    )
    shapes = {name: shape for name, sample in samples.items() if (shape := shape_of(protocol, name, sample))}
    mismatch = any(shape["mismatch"] for shape in shapes.values())
    gap = effect_gap(protocol, samples)
    invented = words.effect_mismatch(protocol, gap)
    distinguishable, comparison = (
        compare(band, list(shapes.values()), mismatch, bool(invented)) if found else (None, NO_SCORE)
    )
    interval = _interval(resampled, score["overall"])
    provisional = any(n < PROVISIONAL_BELOW and not samples[name].repeats for name, n in sizes.items())
    result: Assessment = {
        **score,
        "chance": chance_of(guessing),
        "conclusion": conclusion(score["overall"], interval, guessing),
        "provisional": provisional,
        "interval": interval,
        "human_band": band.ends() if band else None,
        "distinguishable": distinguishable,
        "comparison": comparison,
        "shape": shapes,
        "mismatch": mismatch,
        "findings": invented + (words.findings(protocol, score, samples) or words.mismatches(protocol, shapes)),
        **(EffectGaps(effect_gaps=[gap]) if gap else EffectGaps()),
    }
    return _Assessed(result, resampled, band, guessing)


def _suite(assessed: Sequence[_Assessed]) -> SuiteAssessment:
    results = [assessment.result for assessment in assessed]
    score = aggregate(results)
    guessing = [each for assessment in assessed for each in assessment.guessing]
    resampled = [assessment.resampled for assessment in assessed if assessment.resampled]
    bands = [assessment.band for assessment in assessed if assessment.band]
    band = Band.suite(bands) if bands else None
    shapes = [shape for result in results for shape in result["shape"].values()]
    shape_differs = results[0]["mismatch"] if len(results) == 1 else beyond_chance(shapes)
    gaps = [gap for result in results for gap in result.get("effect_gaps", ())]
    effect_differs = gaps[0]["mismatch"] if len(gaps) == 1 else beyond_chance(gaps)
    distinguishable, comparison = compare(band, shapes, shape_differs, effect_differs) if guessing else (None, NO_SCORE)
    without = [
        result["protocol_id"] for result in results if result["overall"] is not None and not result["human_band"]
    ]
    if band and without:
        left_out = f"it leaves out {', '.join(without)}, for want of a human distribution"
        comparison += f" That is not the whole suite's score: {left_out}."
    interval = _interval(Resampled.suite(resampled) if 0 < len(resampled) == len(guessing) else None, score["overall"])
    provisional = any(result["provisional"] for result in results)
    mismatches = [result["protocol_id"] for result in results if result["mismatch"]]
    return {
        **score,
        "chance": chance_of(guessing),
        "conclusion": conclusion(score["overall"], interval, guessing),
        "provisional": provisional,
        "interval": interval,
        "human_band": band.ends() if band else None,
        "distinguishable": distinguishable,
        "comparison": comparison,
        "mismatches": mismatches,
        **(EffectGaps(effect_gaps=gaps) if gaps else EffectGaps()),
    }


def _interval(resampled: Resampled | None, overall: float | None) -> list[float] | None:
    if resampled is None or overall is None:
        return None
    low, high = map(rule.shown, resampled.interval())
    # A suite's score is made of rounded ones, which can put it a tenth outside.
    return [min(low, overall), max(high, overall)]
