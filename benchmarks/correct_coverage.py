"""How often the 95% interval of `silab correct` covers the truth, in seeded simulations with made-up models."""

import argparse
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.special import ndtr

from silab.stats.ppi import ConditionSamples, Correction, PpiEstimate, correct

DESIGNS = ("mean", "share", "paired difference", "difference", "difference of shares")
MODELS = {"good": 0.9, "useless": 0.0}  # the correlation between a person's leaning and the model's
PERSONAS_A_PERSON = 6
REPEATS = 1000
LOPSIDED = (0.02, 0.03, 0.05, 0.1, 0.8)
SHIFTS = (-0.5, 0.0)  # of each condition's mean
CARRIED_OVER = 0.7  # the correlation of one person's leanings in two conditions


def draw(rng: np.random.Generator, design: str, skill: float, people: int) -> tuple[list[ConditionSamples], float]:
    """Answers and the truth. The model is biased, whether good or useless."""
    size, binary = people * PERSONAS_A_PERSON, "share" in design
    ids, trait = [str(place) for place in range(size)], rng.normal(size=size)
    conditions, truths = [], []
    for place, shift in enumerate(SHIFTS[: 1 + ("difference" in design)]):
        leaning = CARRIED_OVER * trait + (1 - CARRIED_OVER**2) ** 0.5 * rng.normal(size=size)
        human = leaning + shift
        simulated = skill * leaning + (1 - skill**2) ** 0.5 * rng.normal(size=size) + 0.3 - 0.2 * place + shift
        if binary:
            human, simulated = 1.0 * (human > 0), 1.0 * (simulated > 0)
        start = 0 if "paired" in design else place * people
        asked = slice(start, start + people)
        humans = dict(zip(ids[asked], human[asked].tolist(), strict=True))
        conditions.append(ConditionSamples(humans, dict(zip(ids, simulated.tolist(), strict=True))))
        truths.append(float(ndtr(shift)) if binary else shift)
    return conditions, truths[0] - sum(truths[1:])


def coverage(design: str, model: str, people: int, repeats: int) -> float:
    rng, covered = np.random.default_rng(0), 0
    for _ in range(repeats):
        conditions, truth = draw(rng, design, MODELS[model], people)
        covered += covers(correct(conditions).corrected, truth)
    return covered / repeats


def scale(rng: np.random.Generator, shares: Sequence[float], size: int) -> np.ndarray:
    return rng.choice(np.arange(1.0, len(shares) + 1), size, p=shares)


def sampled(human: np.ndarray, simulated: np.ndarray, people: range) -> ConditionSamples:
    """NaN is a persona without a simulated answer."""
    answered = {str(place): value for place, value in enumerate(simulated.tolist()) if not math.isnan(value)}
    unanswered = [str(place) for place in np.flatnonzero(np.isnan(simulated))]
    return ConditionSamples({str(place): float(human[place]) for place in people}, answered, unanswered)


def lopsided_scale(rng: np.random.Generator, people: int, size: int) -> tuple[list[ConditionSamples], float]:
    """Four in five give the top of five points. The model has the person's answer 60% of the time."""
    human = scale(rng, LOPSIDED, size)
    simulated = np.where(rng.random(size) < 0.6, human, scale(rng, LOPSIDED, size))
    return [sampled(human, simulated, range(people))], float(np.dot(LOPSIDED, range(1, 6)))


def rare_misses(rng: np.random.Generator, people: int, size: int) -> tuple[list[ConditionSamples], float]:
    """The model is exactly right, but for one in ten, to whom it gives the top of the scale."""
    human = scale(rng, [0.2] * 5, size)
    return [sampled(human, np.where(rng.random(size) < 0.9, human, 5), range(people))], 3.0


def rare_share(rng: np.random.Generator, people: int, size: int) -> tuple[list[ConditionSamples], float]:
    """One in twenty says yes. The model says so for three times as many."""
    human = 1.0 * (rng.random(size) < 0.05)
    return [sampled(human, np.maximum(human, rng.random(size) < 0.1), range(people))], 0.05


def long_tail(rng: np.random.Generator, people: int, size: int) -> tuple[list[ConditionSamples], float]:
    """Exponential amounts, and a model that is off by a random factor."""
    human = rng.exponential(size=size)
    return [sampled(human, human * rng.lognormal(0, 0.7, size), range(people))], 1.0


def refusals(rng: np.random.Generator, people: int, size: int) -> tuple[list[ConditionSamples], float]:
    """A good model refuses for most of those whose answer is low."""
    human = rng.normal(size=size)
    refused = (human < -0.5) & (rng.random(size) < 0.7)
    return [sampled(human, np.where(refused, np.nan, human + rng.normal(0.5, 0.5, size)), range(people))], 0.0


def separate_assignment(rng: np.random.Generator, people: int, size: int) -> tuple[list[ConditionSamples], float]:
    """A persona is simulated in one condition, whichever its person had. The first has a third of the people."""
    trait, in_first = rng.normal(size=size), rng.random(size) < 0.5
    cells = ((in_first, 0.5, 2, range(people // 3)), (~in_first, 0, 0.5, range(people // 3, people)))
    return [
        sampled(trait + rng.normal(mean, sd, size), np.where(asked, trait + 1, np.nan), own)
        for asked, mean, sd, own in cells
    ], 0.5


def survey_weights(rng: np.random.Generator, people: int, size: int) -> tuple[list[ConditionSamples], float]:
    """A fifth of the personas weigh four times as much, and so are half of the population. They answer 1 sd higher."""
    heavy = rng.random(size) < 0.2
    human = heavy + rng.normal(size=size)
    weights = {str(place): 4.0 if is_heavy else 1.0 for place, is_heavy in enumerate(heavy)}
    condition = sampled(human, human + rng.normal(0.5, 0.7, size), range(people))
    return [condition._replace(survey_weights=weights)], 0.5


def weighted_share(rng: np.random.Generator, people: int, size: int) -> tuple[list[ConditionSamples], float]:
    """The same answers, cut into yes and no."""
    (condition,), middle = survey_weights(rng, people, size)
    human, simulated = ({id_: float(value > middle) for id_, value in values.items()} for values in condition[:2])
    return [condition._replace(human=human, simulated=simulated)], 0.5


HARD_CASES = (
    lopsided_scale,
    rare_misses,
    rare_share,
    long_tail,
    refusals,
    separate_assignment,
    survey_weights,
    weighted_share,
)


def corrections(case: Callable, people: int, repeats: int) -> Iterator[tuple[Correction, float]]:
    """Each with its truth."""
    rng = np.random.default_rng(0)
    for _ in range(repeats):
        conditions, truth = case(rng, people, people * PERSONAS_A_PERSON)
        yield (
            correct(conditions, [(min(one.simulated.values()), max(one.simulated.values())) for one in conditions]),
            truth,
        )


def covers(figure: PpiEstimate, truth: float) -> bool:
    return bool(figure.interval and figure.interval[0] <= truth <= figure.interval[1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=int, nargs="?", default=20)
    people = parser.parse_args().people
    for design in DESIGNS:
        for model in MODELS:
            print(f"{design}, {model} model: {coverage(design, model, people, REPEATS):.1%}", flush=True)
    for case in HARD_CASES:
        covered = [covers(one.corrected, truth) for one, truth in corrections(case, people, REPEATS)]
        print(f"{case.__name__}: {np.mean(covered):.1%}", flush=True)
