"""Coverage, false positives and power of conjoints and within-subject contrasts, on simulated people.

python -m benchmarks.repeated_coverage [STUDIES]
"""

import sys
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy import stats

from benchmarks.made_up import observations_of
from silab.analyses.effects.effect import Planning, planning_of
from silab.analyses.effects.estimands import estimands_of
from silab.analyses.effects.measurements import Measurements
from silab.analyses.effects.power import Aim, sample_sizes
from silab.designs.questionnaires import read_design
from silab.stats.cells import Inference, Measured
from silab.stats.power import people_a_cell, variance_a_person
from silab.stats.repeated.amce import Profiles, allowed, amces, marginal_means, variance_a_profile
from silab.stats.repeated.least_squares import FEWEST_CLUSTERS, tested
from silab.stats.repeated.own_contrasts import paired_contrast

MIXED = read_design(
    {
        "factors": {"group": ["a", "b"], "condition": {"levels": ["x", "y"], "assign": "within"}},
        "flow": [{"repeat": "condition", "do": [{"id": "q", "text": "{group} {condition}", "scale": [1, 2, 3, 4, 5]}]}],
    }
).design()
(REPEATED,) = (estimand for estimand in estimands_of(MIXED) if estimand.variable.id == "q")
_, MAIN, INTERACTION, ORDER, _ = REPEATED.contrasts
SIZES, RULES, TASKS = [4, 2, 4, 4, 4, 4, 4], [{0: [0], 2: [3]}], 5
WORTH = {(0, 3): -0.08, (1, 1): 0.06, (2, 3): 0.08, (4, 1): -0.05}


def profiles(draw: Generator, count: int) -> np.ndarray:
    levels = draw.integers(SIZES, size=(2 * count + 50, len(SIZES)))
    return levels[allowed(levels, RULES)][:count]


def conjoint(draw: Generator, people: int, spread: float) -> Profiles:
    """Each level's AMCE is its worth. That of the second attribute has the sd `spread` among people."""
    levels, who = profiles(draw, people * TASKS * 2), np.repeat(np.arange(people), TASKS * 2)
    worth = sum(size * (levels[:, at] == level) for (at, level), size in WORTH.items())
    worth += spread * draw.choice([-1, 1], people)[who] * levels[:, 1]
    first = draw.random(people * TASKS) < 0.5 + worth[::2] - worth[1::2]
    return Profiles(levels, SIZES, np.column_stack([first, ~first]).ravel() * 1.0, who, people)


def covers(found: Inference, truth: float) -> float:
    return np.nan if found["interval"] is None else found["interval"][0] <= truth <= found["interval"][1]


def conjoints(draw: Generator, studies: int) -> None:
    many = profiles(draw, 400_000)
    worth = sum(size * (many[:, at] == level) for (at, level), size in WORTH.items())
    means = {(at, level): 0.5 + worth[many[:, at] == level].mean() - worth.mean() for at in (0, 1) for level in (0, 1)}
    for people in (20, 50, 200):
        hits, mean_hits = [], []
        for sample in (conjoint(draw, people, 0.1) for _ in range(studies)):
            hits.append([covers(tested(one), WORTH.get(key, 0)) for key, one in amces(sample, RULES).items()])
            found = marginal_means(sample)
            mean_hits.append([covers(tested(found[key]), truth) for key, truth in means.items()])
        each = np.nanmean(hits, axis=0)
        null = [key not in WORTH for key in amces(sample, RULES)]
        print(
            f"conjoint of {people}: AMCEs covered {each.mean():.1%} (lowest {each.min():.1%}),"
            f" false positives {1 - each[null].mean():.1%}, marginal means covered {np.nanmean(mean_hits):.1%}"
        )
    for key, spread in (((1, 1), 0), ((1, 1), 0.1), ((2, 3), 0)):
        planning = planning_of(Planning(fewest=FEWEST_CLUSTERS, profiles=2 * TASKS, sd=0.5))
        effect = {"id": "choice", "sample": "subjects", "is_share": True, "range": [0, 1], "estimate": WORTH[key]}
        effect |= {"variance": variance_a_profile(many, RULES, *key) / (2 * TASKS), "planning": planning}
        needs = sample_sizes([effect], Aim())["effects"][0]["needs"]
        people = next(one["people"] for one in needs if one["effect_sd"] == spread)
        rate = np.mean([tested(amces(conjoint(draw, people, spread), RULES)[key])["p"] < 0.05 for _ in range(studies)])
        print(f"conjoint planned for 80%, AMCE {WORTH[key]} with sd {spread}: {people} people, rejected {rate:.1%}")


def answers(
    draw: Generator, people: int, effect: float, correlation: float, *, rounded: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Two groups' answers in two conditions, and the places of those. The first adds a quarter of an sd if rounded."""
    first = np.arange(people) // 2 % 2
    places = np.column_stack([first, 1 - first])
    values = correlation**0.5 * draw.normal(size=(people, 1)) + (1 - correlation) ** 0.5 * draw.normal(size=(people, 2))
    values += [0, effect]
    return np.clip(np.round(values + 4 + 0.25 * (places == 0)), 1, 5) if rounded else values, places


def measured(values: np.ndarray, places: np.ndarray, *, rounded: bool = True) -> Measurements:
    groups, by_question = {"group": np.arange(len(values)) % 2}, {"q_x": values[:, 0], "q_y": values[:, 1]}
    sample = observations_of(MIXED, groups, by_question, places={ORDER.sequencing.randomizer: places})
    return Measurements(sample, REPEATED.variable if rounded else replace(REPEATED.variable, composite=True, span=None))


def repeated_measures(draw: Generator, studies: int) -> None:
    values, places = answers(draw, 1_000_000, 0.4, 0.5, rounded=True)
    truths = {
        MAIN: np.diff(values).mean(),
        INTERACTION: 0,
        ORDER: values[places == 1].mean() - values[places == 0].mean(),
    }
    for people in (24, 96):
        samples = (measured(*answers(draw, people, 0.4, 0.5, rounded=True)) for _ in range(studies))
        hits = [[covers(contrast.estimate(sample), truth) for contrast, truth in truths.items()] for sample in samples]
        covered, null, ordered = np.nanmean(hits, axis=0)
        print(f"within, {people}: effect covered {covered:.1%}, order {ordered:.1%}, false positives {1 - null:.1%}")
    for people, up, down in ((30, 0.1, 0.02), (100, 0.03, 0.0)):
        changes = draw.choice([1.0, -1, 0], (studies, people), p=[up, down, 1 - up - down])
        found = (paired_contrast([Measured(one, np.ones(people), np.arange(people))], 1) for one in changes)
        covered = np.mean([covers(one, up - down) for one in found])
        print(f"within, {people} of whom {up + down:.0%} change a yes or no: covered {covered:.1%}")
    for effect, correlation in ((0.2, 0.5), (0.3, 0.2), (0.5, 0.5)):
        variance = variance_a_person(2, 0, correlation)
        people = 2 * people_a_cell(effect, variance, 2, alpha=0.05, power=0.8, widened=False)
        samples = [answers(draw, people, effect, correlation, rounded=False) for _ in range(studies)]
        plain = np.mean([stats.ttest_rel(*values.T).pvalue < 0.05 for values, _ in samples])
        own = np.mean([MAIN.estimate(measured(*sample, rounded=False))["p"] < 0.05 for sample in samples])
        print(f"within planned for 80%: {people} people, a paired t test rejected {plain:.1%}, silab's test {own:.1%}")


if __name__ == "__main__":
    for simulate in (repeated_measures, conjoints):
        simulate(np.random.default_rng(0), int(sys.argv[1]) if sys.argv[1:] else 2000)
