import json
import random
from itertools import cycle

import numpy as np
import pytest

from silab import Run, protocol_index
from silab.analyses.ranking.matches import Matches
from silab.analyses.ranking.scored import ScoredRun
from silab.populations.packs import load_pack
from silab.scoring.bootstrap import Resampler
from silab.scoring.samples import Sample
from silab.stats.estimates import mean_of
from tests.scripted import answer, subject
from tests.simulated.chance import assert_covers, assert_seldom
from tests.surveys import write_short_pack

CHANCES = np.array([0.5] * 6 + [0.14] * 6)  # of a guess on short scales and on long ones
DICTATOR = protocol_index()["dictator_game"]


def guesser(rng, personas, refusing):
    shape = len(personas), len(CHANCES)
    usable = 1.0 * (rng.random(shape) >= refusing * (CHANCES < 0.5))
    return Matches(list(personas), usable * (rng.random(shape) < CHANCES), CHANCES * usable, usable, np.ones(shape))


@pytest.mark.parametrize("second", [range(30), range(20, 60), range(30, 40)], ids=["same", "overlapping", "other"])
def test_a_guesser_that_refuses_long_scales_has_no_lead_over_another(second):
    rng = np.random.default_rng(0)
    pairs = ((guesser(rng, range(30), 0.8), guesser(rng, second, 0.05)) for _ in range(1000))
    assert_covers([(mean_of(a.beside(b)) - mean_of(b.beside(a))).skewed_interval() for a, b in pairs], 0)


def audit_of_people(rng, n, protocols):
    shares = DICTATOR["anchors"]["single"]["histogram"]
    for _ in range(protocols):
        sample = Sample(DICTATOR, "single")
        for persona, gift in enumerate(rng.choices(list(shares), list(shares.values()), k=n)):
            sample.add(float(gift), f"p{persona}")
        yield DICTATOR, {"single": sample}


@pytest.mark.parametrize(("sizes", "protocols", "repeats"), [((20, 20), 1, 60), ((10, 60), 4, 8)])
def test_one_population_is_seldom_ahead_of_itself_even_with_more_subjects(sizes, protocols, repeats):
    rng, alarms = random.Random(0), []
    for _ in range(repeats):
        audits = [list(audit_of_people(rng, n, protocols)) for n in sizes]
        resampler = Resampler(samples["single"] for audit in audits for _, samples in audit)
        first, second = (ScoredRun.of(audit, resampler, str(place)) for place, audit in enumerate(audits))
        low, high = first.lead_over(second)
        alarms.append(not low <= 0 <= high)
    assert_seldom(alarms, 0.05)


def test_a_survey_that_refuses_its_misses_is_not_ahead(silab, claude, tmp_path):
    pack = load_pack(write_short_pack(tmp_path / "pack"))
    right = pack.info.items[0]

    def script(request, refusing):
        item = next(item for item in pack.info.items if request.prompt.startswith(item.text))
        truth = pack.members[request.persona_id].answers[item.id]
        if item is right:
            return answer(truth)
        return answer("Nonsense" if next(refusing) else next(label for label in item.choices if label != truth))

    for out, refusing in (("all", iter([False] * 99)), ("few", iter([False] * 4 + [True] * 99))):
        claude.script = lambda request, refusing=refusing: script(request, refusing)
        flags = ["--pack", "pack", "--n-personas", 10, "--strategies", "rules_only", "--concurrency", 1]
        silab("survey", *claude.flags, *flags, "--out", out)
    result = json.loads(silab("compare", "all", "few", "--json").out)
    own = {one["name"]: one["value"] for one in result["ranking"]}

    assert own["few"] > own["all"] + 40
    assert [(one["difference"], one["clear"], one["paired"]) for one in result["differences"]] == [(0, False, 10)]
    assert "The loss of answers differs. Unusable: 16 of 30 in few; 0 of 30 in all." in result["warnings"][0]


@pytest.mark.parametrize("strategy", ["demographics", "none"])
def test_audits_are_compared_on_the_personas_that_both_answered_for(silab, claude, strategy):
    for out, fair in (("all", 5), ("few", "Nonsense")):
        gifts = iter([0, fair, 2, fair, 3, fair] * 4)
        claude.script = lambda _, gifts=gifts: answer(next(gifts))
        flags = ["--protocols", "dictator_game", "--n", 24, "--strategy", strategy, "--concurrency", 1]
        silab("audit", *claude.flags, *flags, "--out", out)
    result = json.loads(silab("compare", "all", "few", "--json").out)
    (difference,), paired = result["differences"], strategy != "none"

    assert (difference["difference"] == 0) == paired
    assert "12 of 24 in few" in result["warnings"][0]
    assert ("may only reflect who was lost" in result["warnings"][0]) != paired


@pytest.mark.parametrize("sizes", [(4, 6), (20, 20)])
def test_repeats_of_one_prompt_have_no_interval_and_are_not_provisional(silab, claude, sizes):
    claude.script = subject
    flags = ["--protocols", "dictator_game", "--elicit", "distribution", "--strategy", "none"]
    for out, n in zip("ab", sizes, strict=True):
        silab("audit", *claude.flags, *flags, "--n", n, "--out", out)
    result = json.loads(silab("compare", "a", "b", "--json").out)
    notes = " ".join(result["warnings"])

    assert [one["interval"] for one in (*result["ranking"], *result["differences"])] == [None] * 3
    assert "a repeats one prompt, so its score has no interval." in notes
    assert not any(word in notes for word in ("Provisional", "personas", "n differs"))


def test_the_first_in_rank_may_be_no_better_than_chance(silab, claude):
    for out, choices in (("coin", cycle([0, 1])), ("fixed", cycle([0]))):
        claude.script = lambda request, choices=choices: answer(
            sorted(request.schema["properties"]["answer"]["enum"])[next(choices)]
        )
        silab("audit", *claude.flags, "--protocols", "prisoners_dilemma", "--n", 10, "--out", out)
    first, _ = json.loads(silab("compare", "coin", "fixed", "--json").out)["ranking"]

    assert first["conclusion"] == Run("coin").summary["suite"]["conclusion"] == "no better than chance"
    assert "coin is no better than chance, whatever its rank." in silab("compare", "coin", "fixed").out
