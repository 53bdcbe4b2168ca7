"""How often the 95% interval of `silab correct` covers the truth, in seeded simulations with made-up models."""

import numpy as np
from scipy.special import ndtr

from silab.analysis.ppi import Answers, correct

DESIGNS = ("mean", "share", "paired difference", "difference", "difference of shares")
MODELS = {"good": 0.9, "useless": 0.0}  # the correlation between a person's leaning and the model's
PEOPLE = (20, 50, 200)
PERSONAS_A_PERSON = 6
SHIFTS = (-0.5, 0.0)  # of each condition's mean
CARRIED_OVER = 0.7  # the correlation of one person's leanings in two conditions


def draw(rng: np.random.Generator, design: str, skill: float, people: int) -> tuple[list[Answers], float]:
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
        conditions.append(Answers(humans, dict(zip(ids, simulated.tolist(), strict=True))))
        truths.append(float(ndtr(shift)) if binary else shift)
    return conditions, truths[0] - sum(truths[1:])


def coverage(design: str, model: str, people: int, repeats: int) -> float:
    rng, covered = np.random.default_rng(0), 0
    for _ in range(repeats):
        conditions, truth = draw(rng, design, MODELS[model], people)
        interval = correct(conditions).corrected.interval
        covered += bool(interval and interval[0] <= truth <= interval[1])
    return covered / repeats


if __name__ == "__main__":
    print("| Estimate | Model |", " | ".join(f"{people} people" for people in PEOPLE), "|")
    for design in DESIGNS:
        for model in MODELS:
            shares = (f"{coverage(design, model, people, 3000):.1%}" for people in PEOPLE)
            print(f"| {design} | {model} |", " | ".join(shares), "|", flush=True)
