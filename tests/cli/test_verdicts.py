"""An audit claims no more than its numbers, and says the same in the terminal, on the page and in a chat."""

import json
import random
from collections import Counter
from itertools import cycle
from pathlib import Path

import pytest

from silab import Run, assess, protocol_index
from silab.scoring.assessment import assess_suite
from silab.scoring.chance import NO_INTERVAL
from silab.scoring.people import people_in
from silab.server.run_replies import run_reply
from tests.scripted import answer, say, subject

STATED = ("audit", "--protocols", "dictator_game", "--elicit", "distribution", "--strategy", "none", "--out", "run")


def test_coin_flips_are_no_better_than_chance_in_every_display(silab, claude):
    flips = cycle([0, 1])
    claude.script = lambda request: answer(sorted(request.schema["properties"]["answer"]["enum"])[next(flips)])
    done = silab("audit", "--protocols", "prisoners_dilemma", "--out", "run", *claude.flags)

    assert done.out.startswith("No better than chance\nThe score is 95.1 of 100, where chance is 95.3.")
    assert "usable as a pilot signal" not in done.out
    page = Path("run/report.html").read_text(encoding="utf-8")
    assert ("No better than chance" in page, "may be used to pilot" in page) == (True, False)
    chat = json.loads(run_reply(Path("run"), 0).content[0].text)
    assert "no better than chance" in chat["warnings"][0]
    suite = chat["scores"]["suite"]
    assert (suite["conclusion"], suite["verdict"]["label"]) == ("no better than chance", "usable as a pilot signal")


def test_a_lucky_score_above_chance_is_no_pass():
    lucky = assess(protocol_index()["prisoners_dilemma"], {"single": [1] * 46 + [0] * 54})
    assert (lucky["overall"] > lucky["chance"], lucky["conclusion"]) == (True, "no better than chance at this n")


@pytest.mark.parametrize("pooled", [False, True])
def test_a_favourable_verdict_holds_at_the_lower_end_of_its_interval(pooled):
    protocol, draw = protocol_index()["dictator_game"], random.Random(0)
    values, weights = zip(*people_in(protocol, "single").shares, strict=True)
    floors, said = {"usable as a pilot signal": 75, "directional only": 50}, []
    for n in (4, 4, 12, 40, 200):
        if pooled:
            subjects = [{value: count / 8 for value, count in Counter(draw.choices(values, weights, k=8)).items()}]
            subjects += [dict(zip(values, weights, strict=True))] * (n - 1)
        else:
            subjects = draw.choices(values, weights, k=n)
        found = assess_suite([protocol], {"dictator_game": {"single": subjects}}, personas=_personas(n))
        for score in (found["suite"], *found["protocols"]):
            assert score["interval"][0] >= floors.get(score["conclusion"], 0)
            said.append(score["conclusion"])

    assert said[0] not in floors
    assert said[-1] == "usable as a pilot signal"


def _personas(n):
    return {"dictator_game": {"single": list(map(str, range(n)))}}


def test_a_suite_under_chance_says_so_however_few_its_subjects(silab, claude):
    claude.script = lambda request: answer(10)
    done = silab("audit", "--protocols", "dictator_game", "--n", 4, *claude.flags)

    assert "Not usable, no better than chance, shape mismatch" in done.out
    assert "can be told apart" in done.out.casefold()


def test_one_prompt_is_repeated_a_few_times_and_gets_no_interval(silab, claude):
    done = silab(*STATED, *claude.flags)
    scores = Run("run").summary
    assert len(claude.requests) == 4
    assert [(one["interval"], one["provisional"]) for one in (*scores["protocols"], scores["suite"])] == [
        (None, False)
    ] * 2
    assert "repeats of one prompt" in done.out
    assert json.loads(silab("score", "run/responses.csv", "--json").out) == scores


def test_a_high_score_with_no_interval_is_no_pass_in_any_display(silab, claude):
    shares = dict(people_in(protocol_index()["dictator_game"], "single").shares)
    claude.script = lambda request: say(json.dumps({f"p{given + 1}": shares.get(given, 0) for given in range(11)}))
    done = silab(*STATED, *claude.flags)
    page = Path("run/report.html").read_text(encoding="utf-8")
    suite = json.loads(run_reply(Path("run"), 0).content[0].text)["scores"]["suite"]

    assert (suite["conclusion"], suite["verdict"]["label"]) == (NO_INTERVAL, "usable as a pilot signal")
    for shown in (done.out, page):
        assert (NO_INTERVAL.capitalize() in shown, "may be used to pilot" in shown) == (True, False)


def test_a_run_begun_with_the_former_default_of_a_hundred_repeats_resumes(silab, claude):
    silab(*STATED, *claude.flags, "--n", 100)
    assert (silab(*STATED, *claude.flags).code, len(claude.requests)) == (0, 100)


def test_a_study_keeps_a_run_made_with_the_former_default(silab, claude):
    def study(**n):
        overrides = {"protocols": ["dictator_game"], "elicit": "distribution", "strategy": "none", **n}
        hypotheses = {"h": {"conditions": {"c": {"overrides": overrides}}}}
        definition = {"schema_version": 1, "study": {"name": "s", "scenarios": ["audit"]}, "hypotheses": hypotheses}
        Path("study.yaml").write_text(json.dumps(definition))
        assert silab("study", "run", ".", *claude.flags).code == 0

    study(n=100)
    study()
    assert len(claude.requests) == 100


@pytest.mark.parametrize("change", [lambda file: file.write_text("protocol_id,value\n"), Path.unlink])
def test_own_people_score_the_journal_whatever_became_of_the_export(silab, claude, change):
    silab("audit", "--protocols", "dictator_game", "--n", 12, "--out", "run", *claude.flags)
    Path("people.csv").write_text(silab("export", "run").out)
    change(Path("run/responses.csv"))
    (analysis,) = json.loads(silab("analyze", "run", "--human", "people.csv", "--json").out)["analyses"]
    assert analysis["suite"]["overall"] == 100


def test_an_audit_shows_its_losses_by_condition(silab, claude):
    claude.script = lambda request: say("No.", stop="refusal") if " die" in request.prompt else subject(request)
    done = silab("audit", "--protocols", "risky_choice_framing", "--n", 8, *claude.flags)
    assert "Unusable by condition: 0 of 8 in 'gain', 8 of 8 in 'loss'. They differ by more than chance" in done.out
