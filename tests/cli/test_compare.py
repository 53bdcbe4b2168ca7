import json
import random
from pathlib import Path

import pytest

from silab import Run, protocol_index
from tests.scripted import answer, subject


def like_people(request):
    histogram = protocol_index()["dictator_game"]["anchors"]["single"]["histogram"]
    (gift,) = random.Random(request.system).choices(list(histogram), list(histogram.values()))
    return answer(round(float(gift)))


@pytest.fixture
def audit(silab, claude):
    def run(out, script, *flags, protocols=("dictator_game",), n=30, status=0):
        claude.script = script
        assert silab("audit", *claude.flags, "--protocols", *protocols, "--n", n, "--out", out, *flags).code == status

    return run


def test_it_ranks_and_says_which_differences_are_noise(silab, audit):
    audit("fair", lambda _: answer(5), "--effort", "high")
    audit("human", like_people)
    audit("again", like_people)
    result = json.loads(silab("compare", "fair", "human", "again", "--json").out)
    same, ahead, _ = result["differences"]

    assert [one["name"] for one in result["ranking"]] == ["human", "again", "fair"]
    assert result["ranking"][0]["value"] == Run("human").summary["suite"]["overall"]
    assert (same["interval"], same["clear"], same["paired"]) == ([0, 0], False, 30)
    assert ahead["clear"]
    assert ahead["interval"][0] < ahead["difference"] <= ahead["interval"][1]
    assert result["settings"]["effort"]["fair"] == "high"
    assert "cannot be told from noise" in silab("compare", "human", "again").out


@pytest.mark.parametrize("zeros", [1, 2, 3])
def test_a_few_rare_answers_do_not_put_a_run_ahead_of_a_unanimous_one(silab, audit, zeros):
    gifts = iter([0] * zeros + [5] * 50)
    audit("rare", lambda _: answer(next(gifts)), n=50)
    audit("unanimous", lambda _: answer(5), n=50)
    (difference,) = json.loads(silab("compare", "rare", "unanimous", "--json").out)["differences"]

    assert difference["interval"][0] < 0 < difference["difference"]
    assert not difference["clear"]


@pytest.mark.parametrize(("n", "clear"), [(4, False), (20, True)])
def test_the_probabilities_of_a_few_personas_give_no_verdict(silab, audit, n, clear):
    audit("spread", subject, "--elicit", "distribution", n=n)
    audit("fair", lambda _: answer(5), n=50)
    result = json.loads(silab("compare", "spread", "fair", "--json").out)

    assert result["differences"][0]["difference"] > 20
    assert result["differences"][0]["clear"] is clear
    assert ("No verdict on spread" in " ".join(result["warnings"])) is not clear


def test_subjects_without_personas_are_not_paired(silab, audit):
    for out in ("a", "b"):
        gifts = iter([0, 0, 2, 5, 5, 7] * 2)
        audit(out, lambda _, gifts=gifts: answer(next(gifts)), "--strategy", "none", n=12)
    (difference,) = json.loads(silab("compare", "a", "b", "--json").out)["differences"]

    assert (difference["difference"], difference["paired"]) == (0, 0)
    assert difference["interval"][0] < -5 < 5 < difference["interval"][1]


def test_only_identical_shared_protocols_count_and_a_different_n_is_named(silab, audit):
    changed = protocol_index()["public_goods"]
    changed["anchors"]["single"]["note"] = "Changed."
    Path("mine.json").write_text(json.dumps(changed), encoding="utf-8")
    audit("a", subject, protocols=("dictator_game", "public_goods", "trust_sender"), n=4)
    audit("b", subject, protocols=("dictator_game", "mine.json"), n=6)
    audit("c", subject, protocols=("mine.json",), n=2)
    out = silab("compare", "a", "b").out

    assert "on shared protocols: 1" in out
    assert "not every run has results for them: trust_sender." in out
    assert "they differ between the runs: public_goods." in out
    assert "n: 4 in a; 6 in b." in out
    assert "noise lowers the score of a smaller sample" in out
    for runs, message in ((["a", "c"], "share no protocols"), (["a"], "two or more"), (["a", "./a"], "each run once")):
        finished = silab("compare", *runs)
        assert finished.code == 2
        assert message in finished.err


def test_surveys_are_ranked_by_accuracy_paired_by_persona(silab, claude, audit):
    for out, strategies in (("a", ["demographics"]), ("b", ["baseline_static", "rules_only"])):
        silab("survey", *claude.flags, "--n-personas", 3, "--strategies", *strategies, "--out", out)
    result = json.loads(silab("compare", "a", "b", "--json").out)
    own = {arm["strategy"]: 100 * arm["exact_match"]["mean"] for run in "ab" for arm in Run(run).summary["arms"]}

    assert {one["strategy"]: one["value"] for one in result["ranking"]} == pytest.approx(own)
    assert [one["paired"] for one in result["differences"]] == [3, 3, 3]
    assert "b rules_only" in silab("compare", "a", "b").out
    audit("c", subject, n=2)
    assert "audits with audits" in silab("compare", "a", "c").err
