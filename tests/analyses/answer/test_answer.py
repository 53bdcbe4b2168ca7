"""The short answer, as a researcher reads it."""

import json
import math
import re
import sys
from pathlib import Path

import pytest

import silab as api
from silab.analyses.answer.sentences import factors_to_name, finding
from silab.designs.flows.words import cut
from tests.conftest import ROOT
from tests.forecasts import OFFER, passes_check, reads_the_lever
from tests.scripted import answer, say

DELAY = ROOT / "examples" / "delay.yaml"


def screen_lines(done, width=100):
    lines = [line.rpartition("\r")[2] for line in (done.err + done.out).removesuffix("\n").split("\n")]
    return sum(math.ceil(len(line) / width) or 1 for line in lines)


def row_of(text, words):
    (row,) = (line for line in text.splitlines() if words in line)
    return re.split(r"\s{2,}", row.strip())[1:]


def effect(kind, estimate, interval, sample="people", **levels):
    figures = {"estimate": estimate, "interval": interval}
    return {"kind": kind, "levels": levels, "sample": sample, "method": "between", **figures}


CAUSE, GIFT = ["staffing", "weather"], ["voucher", "nothing"]


@pytest.mark.parametrize(
    ("found", "words"),
    [
        (effect("main effect", 1, [0.1, 2], cause=CAUSE), "Higher for staffing than for weather"),
        (effect("main effect", -1, [-2, -0.1], price=["4", "1"]), "Lower for price 4 than for 1"),
        (effect("main effect", 1, [0, 2], cause=CAUSE), "Unclear: staffing against weather"),
        (effect("main effect", 1, [-1, 2], "forecast", cause=CAUSE), "Cannot call: staffing against weather"),
        (effect("main effect", 1, None, cause=CAUSE), "No interval: staffing against weather"),
        (
            effect("interaction", -1, [-2, -0.1], cause=CAUSE, offer=GIFT),
            "staffing minus weather: lower for voucher than for nothing",
        ),
        (
            effect("interaction", 1, [-1, 2], cause=["more", "less"], offer=["more", "less"]),
            "Unclear: whether cause (more) and offer (more) interact",
        ),
        (
            effect("interaction", 1, [-1, 2], cause=CAUSE, party=["Red", "Green"]) | {"method": "moderated"},
            "Unclear: whether staffing minus weather differs by party (Red - Green)",
        ),
        (
            effect("simple effect", 1, [0.1, 2], cause=CAUSE, party=["Green"]),
            "Higher for staffing than for weather, where party is Green",
        ),
    ],
)
def test_an_effect_in_words(found, words):
    assert finding(found, factors_to_name([found])) == words


def test_text_is_cut_between_words():
    assert cut('By clicking "I agree" below you consent', 27) == 'By clicking "I agree"...'


def test_a_two_by_two_forecast_fits_25_lines_and_all_keeps_every_table(silab, claude, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)  # so that the progress bar is drawn
    claude.script = passes_check
    done = silab("forecast", DELAY, *claude.flags, "--out", "run")
    found = api.Run("run").summary
    assert "so far," in done.err
    assert screen_lines(done) <= 25
    assert done.out.startswith("Explaining a delay: a forecast for adults in the United States")
    for said in ("anger: How annoyed are you? (1 to 5)", found["digest"], found["date"], "Next: silab field run"):
        assert done.out.count(said) == 1
    everything = silab("analyze", "run", "--all").out
    assert ("Extremely" in done.out, "Extremely" in everything) == (False, True)
    assert everything.count("Not checked: interactions") == done.out.count("Not checked: interactions") == 1


def test_sixteen_messages_fit_60_lines(silab, claude, shared_data, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    claude.script = passes_check
    done = silab("forecast", shared_data / "replications" / "sixteen_messages.yaml", *claude.flags, "--out", "run")
    assert screen_lines(done) <= 60
    assert all(effect["id"] in done.out for effect in api.Run("run").summary["effects"])


@pytest.fixture
def offer(silab, claude):
    """A forecast that more people agree at the high level."""
    Path("offer.yaml").write_text(OFFER)
    claude.script = reads_the_lever
    return silab("forecast", "offer.yaml", *claude.flags, "--out", "run")


def test_the_terminal_the_page_the_notebook_and_power_give_one_verdict_and_one_size(offer, silab):
    run, words = api.Run("run"), "Higher for secret_high than for secret_low"
    people = str(run.summary["effects"][0]["people_needed"])
    assert row_of(offer.out, words)[-1] == row_of(silab("power", "run").out, words)[-1] == people
    assert f"Field {people} people" in offer.out
    page = Path("run/report.html").read_text()
    assert "<h1>Secret title: a forecast" in page
    for text in (offer.out, page, run._repr_html_()):
        assert (text.count("The effect can be called."), text.count(words)) == (1, 1)


def test_people_lead_where_the_forecast_did_worse_than_no_effect(offer, silab, blank_pngs):
    rows = "secret_low,Yes\nsecret_high,No\n" * 60 + "secret_low,No\nsecret_high,Yes\n" * 40
    Path("people.csv").write_text(f"secret_factor,secret_id\n{rows}")
    words = "Lower for secret_high than for secret_low"
    beside = silab("analyze", "run", "--human", "people.csv").out
    alone = silab("analyze", "offer.yaml", "--human", "people.csv").out
    silab("report", "run", "--human", "people.csv")
    for text in (beside, Path("run/report.html").read_text()):
        assert text.index("Among people, the effect") < text.index("did worse than guessing no effect")
        assert "can be called" not in text
    assert row_of(beside, words)[:3] == row_of(alone, words)
    assert row_of(alone, words)[0] == "-20.0"


def test_many_measures_get_a_line_each_and_the_rest_are_counted(silab):
    names = [f"q{number}" for number in range(32)]
    questions = [{"id": name, "text": f"Do you agree? Item {name}.", "scale": ["No", "Some", "Much"]} for name in names]
    Path("d.json").write_text(json.dumps({"factors": {"arm": CAUSE}, "vignette": "{arm}", "questions": questions}))
    rows = [[arm, *[answer] * len(names)] for arm in CAUSE for answer in ("No", "Some", "Much")]
    Path("people.csv").write_text("\n".join(map(",".join, [["arm", *names], *rows])))
    shown = silab("analyze", "d.json", "--human", "people.csv").out
    assert (shown.count("staffing"), shown.count("Unclear on q"), shown.count(": Item q")) == (1, 15, 15)
    assert "Not shown here: 17 more measures." in shown


def test_a_request_for_a_measure_opens_a_forecast_and_an_analysis(silab, claude, shared_data):
    design, claude.script = shared_data / "qualtrics" / "twin_default_eric.qsf", passes_check
    forecast = silab("forecast", design, *claude.flags).err
    people = silab("analyze", design, "--human", design.with_suffix(".csv.gz")).out
    for shown in (forecast, people):
        assert "Needs a measure" in "\n".join(shown.splitlines()[:6])


def test_a_doubt_about_a_question_with_no_effect_waits_for_all(silab, claude):
    questions = [{"id": name, "text": f"How {name}?", "scale": ["No", "Some", "Much"]} for name in ("keen", "tired")]
    design = {"factors": {"arm": CAUSE}, "vignette": "{arm}", "questions": questions}
    Path("d.json").write_text(json.dumps(design | {"analysis": {"outcomes": ["keen"]}}))
    claude.script = lambda request: answer("Some")
    done = silab("pilot", "d.json", *claude.flags, "--n", 30, "--out", "run")
    (caution,) = re.findall("Answers barely vary.*", done.out)
    assert ("keen" in caution, "tired" in caution) == (True, False)
    assert re.search("Answers barely vary.*tired", silab("analyze", "run", "--all").out)


def test_a_share_that_is_made_of_two_questions_is_forecast_in_points(silab, claude):
    questions = [{"id": name, "text": f"Go {name}?", "options": ["Yes", "No"]} for name in ("early", "late")]
    measures = {"goes": {"when": {"early": "early = Yes", "late": "late = No"}}}
    Path("d.json").write_text(json.dumps({"questions": questions, "measures": measures}))
    claude.script = passes_check
    assert "goes: Go [early? | late?] (in points)" in silab("forecast", "d.json", *claude.flags).out


def test_a_later_measure_with_no_clear_effect_of_many_gets_one_line(silab):
    arms, scale = ["control", "tea", "milk", "juice", "water"], ["No", "Some", "Much"]
    questions = [{"id": name, "text": f"How {name}?", "scale": scale} for name in ("first", "flat", "moved")]
    Path("d.json").write_text(json.dumps({"factors": {"arm": arms}, "vignette": "{arm}", "questions": questions}))
    rows = [[arm, said, said, "Much" if arm == "tea" else said] for arm in arms for said in scale * 20]
    Path("people.csv").write_text("\n".join(map(",".join, [["arm", "first", "flat", "moved"], *rows])))
    shown = silab("analyze", "d.json", "--human", "people.csv").out
    assert ["How first?" in shown, "How flat?" in shown, "How moved?" in shown] == [True, False, True]
    assert "flat. None is clear" in shown


def test_a_pilot_with_no_clear_effect_asks_for_one_and_its_export_is_not_people(silab, claude):
    done = silab("pilot", DELAY, "--n", 8, "--out", "run", *claude.flags)
    assert "Next: silab power run --question ID --effect SIZE" in done.out
    assert "half of the pilot's" not in silab("power", "run").out

    Path("pilot.csv").write_text(silab("export", "run", "--format", "qualtrics").out, encoding="utf-8")
    printed = silab("analyze", "run", "--human", "pilot.csv").out
    assert "a pilot beside simulated answers" in printed
    assert ("No person gave them. In the simulated answers, " in printed, "Among people" in printed) == (True, False)
    assert re.search(r"simulated +95% +n +pilot", printed)
    assert "--table" in printed
    assert "--table" not in silab("analyze", "run", "--table", "effects.csv").out


def test_a_run_says_why_its_status_is_1(silab, claude):
    claude.script = lambda request: say("Hmm.")
    done = silab("pilot", DELAY, "--n", 4, "--out", "run", *claude.flags)
    assert done.code == 1
    assert "under 90% of the answers were usable" in done.err


def test_an_audit_without_personas_has_no_caution_about_them(silab, claude):
    audit = ("audit", "--protocols", "dictator_game", "--n", 4, *claude.flags)
    assert "personas are generated" in silab(*audit).out
    assert "personas are generated" not in silab(*audit, "--strategy", "none").out
