import csv
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from silab.base.errors import InputError
from silab.scoring import aggregate, assess, assess_suite, rule, score_protocol
from silab.scoring.bootstrap import Resampler, middle, t_over_z
from silab.scoring.comparison import beyond_chance
from silab.scoring.own_people import rescaled, with_human_results
from silab.scoring.people import effective_n, human_scores, people_in, shape_of
from silab.scoring.samples import read_samples

TEN = [0, 5, 0, 2, 5, 1, 10, 0, 5, 3]
MONEY_GAMES = [
    "dictator_game",
    "ultimatum_proposer",
    "ultimatum_responder",
    "public_goods",
    "trust_sender",
    "trust_returner",
]


def people(protocol, n, seed=0, name="single"):
    return random.Random(seed).choices(*zip(*people_in(protocol, name).shares, strict=True), k=n)


def shape(protocol, values, name="single"):
    return shape_of(protocol, name, read_samples(protocol, {name: values})[name])


def width(result):
    return result["interval"][1] - result["interval"][0]


def test_assess_adds_to_the_score_and_repeats_itself(protocols):
    result = assess(protocols["dictator_game"], {"single": TEN})
    assert result.items() >= score_protocol(protocols["dictator_game"], {"single": TEN}).items()
    assert result == assess(protocols["dictator_game"], {"single": TEN[::-1]})


@pytest.mark.parametrize(("n", "provisional"), [(49, True), (50, False)])
def test_a_verdict_on_under_fifty_subjects_is_provisional(protocols, n, provisional):
    result = assess(protocols["risky_choice_framing"], {"gain": [1] * n, "loss": [0] * 60})
    assert result["provisional"] is provisional


def test_chance_is_the_score_of_uniform_answers(protocols):
    core = [protocol for protocol in protocols.values() if protocol["core"]]
    responses = {
        one["protocol_id"]: {each["condition_id"]: [one["response"]["min"] + 1] * 2 for each in one["conditions"]}
        for one in core
    }
    result = assess_suite(core, responses)
    chance = {score["protocol_id"]: score["chance"] for score in result["protocols"]}
    assert (result["suite"]["chance"], chance["prisoners_dilemma"]) == (37.3, 95.3)
    assert rule.suite_overall([chance[name] for name in MONEY_GAMES]) == pytest.approx(65.7, abs=0.05)
    uniform = [dict.fromkeys(range(11), 1 / 11)] * 2
    assert chance["dictator_game"] == score_protocol(protocols["dictator_game"], {"single": uniform})["overall"]
    assert result["suite"].items() >= aggregate(result["protocols"]).items()
    assert "leaves out anchoring" in result["suite"]["comparison"]


def test_two_values_with_the_right_moments_score_high_and_are_flagged(protocols):
    result = assess(protocols["dictator_game"], {"single": [0] * 50 + [5.7] * 50})
    assert result["overall"] > 99
    assert result["mismatch"]
    assert result["distinguishable"]
    assert "Engel" in result["shape"]["single"]["against"]
    assert "Engel" in result["findings"][0]


def test_people_are_not_told_apart_and_a_collapsed_population_is(protocols):
    dictator = protocols["dictator_game"]
    real = [assess(dictator, {"single": people(dictator, 100, seed)}) for seed in range(20)]
    assert sum(one["comparison"].startswith("Cannot be told apart") for one in real) >= 17
    collapsed = assess(dictator, {"single": [5] * 98 + [0, 10]})
    assert collapsed["distinguishable"]
    assert collapsed["findings"][0] == "Nearly every subject gave 5; people vary 4.0 times as much."


@pytest.mark.parametrize(
    ("gain", "loss", "words"),
    [
        (2, 8, "is reversed: -0.6, against 0.287"),
        (5, 5, "cannot be told from zero: 0, against 0.287"),
        (5, 6, "cannot be told from zero: -0.1, against 0.287 for people, a gap that noise could explain."),
        (8, 2, "is too large: 0.6, against 0.287 for people, a gap that noise could explain."),
        (10, 0, "100% of subjects scored 1, against 62%"),
    ],
)
def test_findings_name_the_failure(protocols, gain, loss, words):
    responses = {"gain": [1] * gain + [0] * (10 - gain), "loss": [1] * loss + [0] * (10 - loss)}
    assert words in " ".join(assess(protocols["risky_choice_framing"], responses)["findings"])


def test_an_effect_with_no_noise_is_absent(protocols):
    alike = [{0: 0.5, 1: 0.5}] * 4
    assert "is absent" in assess(protocols["risky_choice_framing"], {"gain": alike, "loss": alike})["findings"][0]


def test_a_small_human_study_cannot_tell_a_near_population_apart(make_protocol):
    def against(n):
        protocol = make_protocol({"a": {"mean": 0.5, "n": n}}, type="binary", max=1)
        return assess(protocol, {"a": [1] * 600 + [0] * 400})

    small, large = against(12), against(100_000)
    assert (small["mismatch"], small["distinguishable"]) == (False, False)
    assert "human sample is too small" in small["comparison"]
    assert (large["mismatch"], large["distinguishable"]) == (True, True)


def test_with_no_human_distribution_there_is_no_band_or_shape(protocols):
    result = assess(protocols["anchoring"], {"high": [30000, 34000], "low": [9000, 11000]})
    assert (result["human_band"], result["distinguishable"], result["shape"]) == (None, None, {})
    assert "no human distribution" in result["comparison"]


@pytest.mark.parametrize("n", [20, 600])
def test_the_band_and_threshold_are_those_of_people_drawn_one_by_one(protocols, n):
    protocol = protocols["dictator_game"]
    draws = [people(protocol, n, seed) for seed in range(200)]
    samples = read_samples(protocol, {"single": draws[0]})
    band = human_scores(protocol, rule.targets(protocol), samples, study_noise=False)
    scores = [score_protocol(protocol, {"single": draw})["overall"] for draw in draws]
    assert stats.ks_2samp(band, scores).pvalue > 0.01
    assert 0.01 <= sum(shape(protocol, draw)["mismatch"] for draw in draws) / len(draws) <= 0.08


def test_one_mismatch_among_many_conditions_is_what_people_show():
    assert [beyond_chance([{"mismatch": at < flagged} for at in range(24)]) for flagged in (0, 3, 4)] == [
        False,
        False,
        True,
    ]


def test_distances_agree_with_scipy_and_by_hand(make_protocol):
    protocol = make_protocol({"a": {"mean": 4, "histogram": {"0": 1, "5": 2, "6": 1}}})
    result = shape(protocol, [0, 2.5, 5, 10], "a")
    assert result["wasserstein"] == pytest.approx(10 * stats.wasserstein_distance([0, 2.5, 5, 10], [0, 5, 5, 6]))
    assert result["total_variation"] == 0.5


def test_probabilities_are_judged_by_their_own_smaller_noise(protocols):
    protocol = protocols["dictator_game"]
    human, wrong = dict(people_in(protocol, "single").shares), {0: 0.5, 6: 0.5}
    assert not shape(protocol, [human] * 4)["mismatch"]
    assert not shape(protocol, [0, 0, 6, 6])["mismatch"]
    assert shape(protocol, [wrong] * 4)["mismatch"]
    assert effective_n(read_samples(protocol, {"single": [{0: 1}, {0: 1}, {6: 1}, {6: 1}]})["single"]) == 4


def test_the_interval_narrows_with_new_personas_but_not_with_repeats(protocols):
    protocol, values = protocols["dictator_game"], [3, 4, 5, 5, 6, 7, 8, 2, 5, 5] * 2
    few, many = assess(protocol, {"single": values}), assess(protocol, {"single": values * 50})
    repeated = assess(protocol, {"single": values * 50}, personas={"single": [f"p{at}" for at in range(20)] * 50})
    assert width(many) < width(few) / 4
    assert width(repeated) == pytest.approx(width(few), rel=0.2)


def test_a_persona_has_one_weight_in_every_condition_and_run(make_protocol):
    protocol = make_protocol({"a": None, "b": None}, {"mean_diff": 2})
    traits, ids = [0, 1, 2, 3, 4, 5, 6, 7] * 2, list("abcdefghijklmnop")
    responses = {"a": [trait + 1 for trait in traits], "b": traits}
    assert width(assess(protocol, responses, personas={"a": ids, "b": ids})) == 0
    assert width(assess(protocol, responses)) > 50

    named, alone = (read_samples(protocol, responses, owners)["b"] for owners in ({"a": ids, "b": ids}, None))
    resampler = Resampler([named, alone])
    assert list(resampler.moments(named, "first")) == list(resampler.moments(named, "second"))
    assert list(resampler.moments(alone, "first")) != list(resampler.moments(alone, "second"))


def test_a_unanimous_small_sample_does_not_claim_certainty(protocols):
    assert width(assess(protocols["conjunction_fallacy"], {"single": [1] * 10})) > 30


@pytest.mark.parametrize("subject", [5, {5: 1}])
def test_a_unanimous_numeric_sample_allows_for_a_few_who_differ(protocols, subject):
    protocol, personas = protocols["dictator_game"], {"single": list(map(str, range(100)))}
    low, high = assess(protocol, {"single": [subject] * 100}, personas=personas)["interval"]
    assert low <= score_protocol(protocol, {"single": [{5: 0.98, 0: 0.02}] * 2})["overall"] <= high < 30


def test_a_range_without_a_real_end_does_not_swamp_the_interval(make_protocol):
    protocol = make_protocol({"a": {"mean": 5, "sd": 2}}, min=-1e15, max=1e15)
    assert assess(protocol, {"a": [3, 7] * 100})["interval"][0] > 85


def test_the_interval_covers_a_perfect_population_where_percentiles_do_not(protocols):
    protocol = protocols["ultimatum_proposer"]
    draws = [read_samples(protocol, {"single": people(protocol, 50, seed)}) for seed in range(40)]
    resampled = [Resampler(samples.values()).resample(rule.targets(protocol), samples) for samples in draws]
    assert sum(one.interval()[1] > 99.9 for one in resampled) >= 36
    assert sum(middle(one.scores)[1] > 99.9 for one in resampled) < 4


@pytest.mark.parametrize("degrees", [1, 2, 3, 10, 199])
def test_the_small_sample_widening_is_students(degrees):
    assert t_over_z(degrees) == pytest.approx(stats.t.ppf(0.975, degrees) / stats.norm.ppf(0.975), rel=0.01)


def test_personas_must_line_up_and_protocols_be_known(protocols):
    with pytest.raises(InputError, match="10 values but 1 personas"):
        assess(protocols["dictator_game"], {"single": TEN}, personas={"single": ["p"]})
    with pytest.raises(InputError, match="Did you mean 'dictator_game'"):
        assess_suite(list(protocols.values()), {"dictator": {"single": TEN}})


def test_another_scale_changes_neither_score_nor_shape(protocols):
    protocol = protocols["sunk_cost"]
    responses = {"paid": [9, 9, 7, 3], "free": [9, 5, 8, 4]}
    percent = {name: [(value - 1) * 12.5 for value in values] for name, values in responses.items()}
    before, after = assess(protocol, responses), assess(rescaled(protocol, 0, 100), percent)
    assert (after["overall"], after["human_band"]) == (before["overall"], before["human_band"])
    assert after["shape"]["paid"] == pytest.approx(before["shape"]["paid"])


def test_own_people_replace_every_human_result(protocols):
    protocol, own = protocols["sunk_cost"], {"paid": [1, 2, 3, 9], "free": [5, 6, 9]}
    result = assess(with_human_results(protocol, read_samples(protocol, own), "mine"), own)
    assert (result["overall"], result["shape"]["free"]["against"]) == (100, "mine")
    assert result["shape"]["free"]["wasserstein"] == pytest.approx(0)
    half = assess(with_human_results(protocol, read_samples(protocol, {"paid": own["paid"]}), "mine"), own)
    assert (half["axes"]["effect"]["score"], list(half["shape"])) == (None, ["paid"])
    assert "no human result for 'free'" in half["warnings"][0]
    assert protocol["anchors"]["paid"]["n"] > 1000


def test_many_distinct_human_values_keep_the_threshold(make_protocol):
    protocol = make_protocol({"a": None})

    def threshold(steps):
        own = read_samples(protocol, {"a": [10 * (at % steps) / steps for at in range(2000)]})
        return shape(with_human_results(protocol, own, "mine"), TEN, "a")["threshold"]

    assert threshold(2000) == pytest.approx(threshold(100), rel=0.03)


SUBJECTS = st.lists(st.floats(0, 10) | st.floats(0, 1).map(lambda p: {0: p, 10: 1 - p}), min_size=2, max_size=6)


@settings(max_examples=20)
@given(SUBJECTS, SUBJECTS, st.sampled_from(["mean_diff", "cohen_d"]))
def test_any_assessment_is_json_with_the_score_inside_its_interval(make_protocol, a, b, measure):
    anchor = {"mean": 5, "sd": 2, "histogram": {"3": 1, "7": 1}}
    protocol, responses = make_protocol({"a": anchor, "b": anchor}, {measure: 1}), {"a": a, "b": b}
    result = assess_suite([protocol], {"game": responses})
    assert json.loads(json.dumps(result, allow_nan=False)) == result
    for score in (*result["protocols"], result["suite"]):
        if all(sample.has_interval() for sample in read_samples(protocol, responses).values()):
            assert 0 <= score["interval"][0] <= score["overall"] <= score["interval"][1] <= 100
        else:
            assert score["interval"] is None


def flagged(protocol, file, factor=1):
    with file.open() as lines:
        values = [float(row["value"]) * factor for row in csv.DictReader(lines) if row["condition"] == "single"]
    rng = random.Random(0)
    return sum(shape(protocol, rng.choices(values, k=100))["mismatch"] for _ in range(1000)) / 1000


@pytest.mark.parametrize(
    "file",
    [
        "dictator_game__engel2011",
        "ultimatum_proposer__moblab",
        "ultimatum_responder__moblab",
        "public_goods__drouvelis2024",
        "trust_sender__moblab",
        "trust_returner__moblab",
        "cognitive_reflection__fpt",
    ],
)
def test_the_people_behind_a_human_result_are_seldom_flagged(protocols, shared_data, file):
    # 5%, and the error of 1,000 samples.
    assert flagged(protocols[file.partition("__")[0]], shared_data / "human" / f"{file}.csv") <= 0.065


def test_people_from_another_study_are_often_flagged(protocols, shared_data):
    assert flagged(protocols["dictator_game"], shared_data / "human" / "dictator_game__moblab.csv", 0.1) > 0.5
