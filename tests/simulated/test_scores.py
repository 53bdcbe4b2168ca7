"""An audit's intervals, verdicts and warnings, against a known truth.

`benchmarks/score_calibration.py` does the same for all core protocols.
"""

import random

import numpy as np
import pytest

from benchmarks.score_calibration import POPULATIONS, Design, distributions, experiment
from silab import protocol_index
from silab.analyses.fidelity.robustness import Robustness
from silab.analyses.fidelity.tally import ProtocolTally
from silab.journal.answers import Response
from silab.scoring import bootstrap, chance, rule
from silab.scoring.effects import effect_gap, human_interval
from silab.scoring.own_people import with_human_results
from silab.scoring.samples import read_samples
from silab.scoring.score import score_samples
from tests.simulated.chance import assert_covers, assert_seldom

PROTOCOLS = protocol_index()
SUITE = [PROTOCOLS[name] for name in ("dictator_game", "trust_sender", "risky_choice_framing", "sunk_cost")]


@pytest.fixture(autouse=True)
def fewer_resamples(monkeypatch):
    weights = bootstrap._weights()[:199]
    monkeypatch.setattr(bootstrap, "_weights", lambda: weights)


@pytest.mark.parametrize("population", ["people", "80% give the commonest answer", "half answer at random"])
@pytest.mark.parametrize(
    "design",
    [
        Design("20 subjects", 20),
        Design("25 personas twice", 25, replicates=2, loyalty=0.7),
        Design("probabilities of 4 personas", 4, loyalty=0.8, pooled=True),
    ],
    ids=lambda design: design.name,
)
def test_a_scores_interval_covers_the_true_score(design, population):
    draw = random.Random(0)
    runs = [experiment(SUITE, POPULATIONS[population], design, draw) for _ in range(50)]
    covered = np.array(
        [[one.interval()[0] - 0.05 <= truth <= one.interval()[1] + 0.05 for truth, one in run] for run in runs]
    )
    assert covered[:, :-1].mean() >= 0.93
    assert covered[:, -1].mean() >= 0.93


def draw_from(protocol, sizes, draw):
    shares = distributions(protocol)
    return {
        name: draw.choices(list(shares[name]), list(shares[name].values()), k=n)
        for name, n in zip(shares, sizes, strict=True)
    }


@pytest.mark.parametrize("name", ["risky_choice_framing", "sunk_cost"])
@pytest.mark.parametrize("sizes", [(10, 60), (40, 40)])
def test_an_effects_interval_covers_the_true_effect(name, sizes):
    protocol, draw = PROTOCOLS[name], random.Random(0)
    target = rule.targets(protocol)[-1]
    means = [sum(value * share for value, share in distributions(protocol)[one].items()) for one in target.conditions]
    found = [
        bootstrap.effect_interval(target, read_samples(protocol, draw_from(protocol, sizes, draw))) for _ in range(300)
    ]
    assert np.mean([low <= means[0] - means[1] <= high for low, high in found]) >= 0.93


def test_the_interval_of_a_published_effect_covers_the_truth_with_few_people():
    draw, covered = np.random.default_rng(0), []
    for _ in range(1000):
        a, b = draw.normal(5, 2, 8), draw.normal(5, 1, 20)
        anchors = {name: {"n": len(one), "sd": one.std(ddof=1)} for name, one in (("a", a), ("b", b))}
        low, high = human_interval(
            {"anchors": anchors}, rule.Target("effect", "mean_diff", ("a", "b"), a.mean() - b.mean(), 1)
        )
        covered.append(low <= 0 <= high)
    assert np.mean(covered) >= 0.93


def test_a_perfect_model_is_not_failed_for_an_effect_that_people_do_not_have():
    protocol, draw, scores = PROTOCOLS["sunk_cost"], random.Random(0), []

    def population():
        return read_samples(protocol, {name: draw.choices(range(1, 10), k=60) for name in ("paid", "free")})

    for _ in range(200):
        scores.append(score_samples(with_human_results(protocol, population(), "mine"), population()))
    unscored = [score for score in scores if score["axes"]["effect"]["score"] is None]
    assert len(unscored) >= 0.93 * len(scores)
    assert {score["verdict"]["label"] for score in unscored} <= {"usable as a pilot signal", "directional only"}
    assert all("cannot be told from zero" in score["warnings"][0] for score in unscored)


@pytest.mark.parametrize(("people", "subjects"), [(12, 100), (100, 12), (40, 40)])
@pytest.mark.parametrize(("name", "answers"), [("risky_choice_framing", [0, 0, 0, 1]), ("sunk_cost", [1, 7, 9, 9, 9])])
def test_a_perfect_model_is_seldom_said_to_invent_an_effect(name, answers, people, subjects):
    protocol, draw = PROTOCOLS[name], random.Random(0)

    def population(n):
        return read_samples(protocol, {one: draw.choices(answers, k=n) for one in distributions(protocol)})

    gaps = [effect_gap(with_human_results(protocol, population(people), ""), population(subjects)) for _ in range(200)]
    assert_covers([gap and gap["interval"] for gap in gaps], 0)
    assert_seldom([bool(gap and gap["mismatch"]) for gap in gaps], 0.05)


@pytest.mark.parametrize(("name", "top"), [("prisoners_dilemma", 1), ("trust_sender", 100), ("dictator_game", 10)])
@pytest.mark.parametrize("n", [10, 100])
def test_random_answers_are_seldom_called_of_use(name, top, n):
    protocol, draw = PROTOCOLS[name], random.Random(0)
    assert protocol["response"]["max"] == top
    runs = [read_samples(protocol, {"single": draw.choices(range(top + 1), k=n)}) for _ in range(1000)]
    guessing = [chance.Guessing(protocol, rule.targets(protocol), runs[0])]
    scores = [score_samples(protocol, samples)["overall"] for samples in runs]
    said = [chance.conclusion(score, [score, score], guessing) for score in scores]
    # 5%, and the error of 1,000 runs.
    assert np.mean([one in ("usable as a pilot signal", "directional only") for one in said]) <= 0.06


@pytest.mark.parametrize("personas", [6, 30])
def test_no_shift_is_found_in_skewed_answers_with_refusals_that_depend_on_the_answer(personas):
    protocol, draw, moved, covered = PROTOCOLS["dictator_game"], random.Random(0), [], []
    for _ in range(400):
        robustness, standard = Robustness(), ProtocolTally(protocol)
        for persona in range(personas):
            own = min(8, draw.expovariate(0.5))
            for variant in (None, "paraphrase_1"):
                status = "refused" if variant and own > 4 else "ok"
                row = {"condition_id": "single", "persona_id": str(persona), "variant": variant, "status": status}
                robustness.add(row := Response(**row, value=own + draw.random()), protocol)
                if not variant:
                    standard.add(row)
        for shift in robustness.figures({"dictator_game": standard})["wording"]["shifts"]:
            moved.append(shift["moved"])
            covered.append(shift["interval"][0] <= 0 <= shift["interval"][1])
    assert np.mean(moved) <= 0.07
    assert np.mean(covered) >= 0.93
