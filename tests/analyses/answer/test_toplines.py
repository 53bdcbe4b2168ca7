"""The short answer of a survey that has no effects, and how looped options are named."""

import json
import re
from pathlib import Path

from silab import Run
from silab.api.shared import Shared
from tests.analyses.answer.test_answer import row_of
from tests.forecasts import passes_check
from tests.qsf import block, passage, question, randomizer, saved


def tea_and_people():
    Path("people.csv").write_text("tea\n" + "Often\n" * 30 + "Seldom\n" * 10)
    return saved(question("tea", text="Do you drink tea?", choices=("Often", "Seldom", "With milk")))


def test_peoples_figures_come_before_a_pilots(silab, claude):
    silab("pilot", tea_and_people(), "--n", 3, "--out", "run", *claude.flags)
    printed = silab("analyze", "run", "--human", "people.csv").out
    often = Run("run").summary["questions"][0]["shares"]["Often"]["estimate"]

    assert re.search(r"people +95% +n +pilot", printed)
    people, _, n, pilot = row_of(printed, "Often")
    assert (people, n, pilot) == ("75.0%", "40", f"{often:.1%}")
    shared = Shared(Run("run"), None, Path("people.csv"))
    *_, whole = (block for block in shared.blocks() if hasattr(block, "rows"))
    assert (whole.columns, whole.rows[0][1]) == (["answer", "people", "95%", "pilot", "95%"], "75.0%")
    assert f"{often:.0%} vs 75%" in shared.headline().svg


def test_peoples_figures_come_before_a_forecasts(silab, claude):
    claude.script = passes_check
    silab("forecast", tea_and_people(), "--out", "run", *claude.flags)
    printed = silab("analyze", "run", "--human", "people.csv").out

    assert re.search(r"Do you drink tea\? +people +n +forecast", printed)
    assert row_of(printed, "Often")[:2] == ["75.0%", "40"]


def test_real_questions_lead(silab, claude):
    survey = saved(
        question("consent", text="Do you agree to participate in this study?"),
        question("reads", text="If you have read this question carefully, choose No."),
        question("gender", text="What is your gender?", choices=("Woman", "Man", "Other")),
        question("tea", text="Do you drink tea?"),
    )
    printed = silab("pilot", survey, "--n", 3, "--out", "pilot", *claude.flags).out
    assert re.findall(r"^(\w+): .*(?:\?|No\.)", printed, re.MULTILINE) == ["tea", "gender", "consent", "reads"]
    assert Run("pilot").summary["questions"][0]["id"] == "consent"

    claude.script = passes_check
    printed = silab("forecast", survey, "--out", "forecast", *claude.flags).out
    assert printed.index("tea: ") < printed.index("gender: ") < printed.index("reads: ")


def test_a_looped_option_is_shown_in_its_laps_words_and_stored_as_it_was(silab, claude):
    why = question("why", text="Why ${lm://Field/1}?", choices=("I like ${lm://Field/1}", "Habit", "Price"))
    laps = {"Static": {"1": {"1": "tea"}, "2": {"1": "coffee"}}}
    loop = block("drinks", why, Looping="Static", LoopingOptions=laps)
    survey = saved(randomizer(passage("plain"), passage("nudge")), loop)
    silab("pilot", survey, "--n", 12, "--out", "run", *claude.flags)
    printed = silab("analyze", "run", "--all").out

    assert ("I like tea" in printed, "I like [tea | coffee]" in printed) == (True, True)
    assert "{Field/1}" not in printed + silab("power", "run").out
    page = Path("run/report.html").read_text(encoding="utf-8")
    assert ("I like [tea | coffee]" in page, "{Field/1}" in page) == (True, False)
    stored = json.loads(silab("analyze", "run", "--json").out)["analyses"][0]
    assert "I like {Field/1}" in stored["questions"][0]["shares"]
