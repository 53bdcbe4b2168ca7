"""The export's R script, run with real R, gives silab's own table."""

import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from silab import Run
from silab.analyses.effects.effect import effect_name
from silab.display.r_script import literal
from silab.tables.writing import plain_cell, safe_cell
from tests.qsf import END, branch, chose, passage, question, randomizer, saved
from tests.scripted import answer

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")

FIGURES = ("estimate", "se", "low", "high")
QUESTIONS = """
  - {id: trust, text: "Trust {who}? {gift}", scale: [Low, Middling, High], off_scale: [No idea]}
  - {id: again, text: "Again, {who}?", options: [Yes, No], off_scale: [Don't know]}
  - {id: spend, text: "How much, {who}?", number: {min: 0, max: 500}}
  - {id: fruit, text: "Which, {who}?", several: [Apple, Pear, Plum]}
"""
FACTORS = "factors: {who: {chief: A chief, team: A team, bot: A bot}, gift: {none: '', cash: Cash.}}\n"
AWKWARD = r"""
factors:
  "=qui \"é\"": {"NA": a, "'); file.create('ran'); ('": b, "01": c}
  weight: {"-ü\\": a, "\"); file.create(\"ran\") #": b}
questions:
  - {id: "x`]] 😀", text: "One\n{{ 7*7 }} file.create('ran')", options: ["+ more", "NA", "日本, \"語\""]}
  - {id: strategy, text: 'Two {weight} {=qui "é"}', scale: [a, b, c]}
"""


def run_r(silab, **environment):
    assert "analysis.R" in silab("export", "run", "--wide").err
    moved = Path(shutil.move("run/wide", "sent on"))
    done = subprocess.run(["Rscript", moved / "analysis.R"], capture_output=True, env=os.environ | environment)
    assert (done.returncode, done.stderr) == (0, b"")
    table = pandas.read_csv(moved / "results.csv", keep_default_na=False, na_values=dict.fromkeys(FIGURES, "NA"))
    return {
        (row.strategy, plain_cell(row.measure), row.kind, row.contrast): [getattr(row, name) for name in FIGURES]
        for row in table.itertuples()
    }


def entry(figure, of, kind=None):
    """The key and the figures that R should give for one of silab's."""
    levels = {name: [its] if isinstance(its, str) else its for name, its in figure.get("levels", {}).items()}
    named = (f"{safe_cell(name)} ({' - '.join(map(safe_cell, its))})" for name, its in levels.items())
    kind = kind or figure.get("kind", "mean")
    measure = of["id"] + (f" = {of['share_of']}" if of.get("share_of") else "")
    key = of["strategy"], measure, kind, (", " if kind == "mean" else " x ").join(named)
    return key, [figure["estimate"], figure.get("se", ...), *(figure["interval"] or [None, None])]


def main_table(summary):
    for asked in summary["questions"]:
        for measure in asked["measures"]:
            yield from (entry(one, asked | measure) for one in (*measure["cells"], *measure["effects"]))
        if not summary["factors"]:
            means = {None: asked["mean"], **asked["shares"]}.items()
            yield from (entry(one, asked | {"share_of": label}) for label, one in means if one)


def assert_same(theirs, ours):
    assert theirs.keys() >= ours.keys()
    assert sum(one[2] is not None for one in ours.values()) >= 2
    for key, figures in ours.items():
        for found, expected in zip(theirs[key], figures, strict=True):
            wanted = float("nan") if expected is None else expected
            assert expected is ... or found == pytest.approx(wanted, abs=1e-8, rel=1e-12, nan_ok=True), key


@pytest.fixture
def pilot(silab, claude):
    def run(design, *flags):
        Path("design.yaml").write_text(design, encoding="utf-8")
        assert silab("pilot", "design.yaml", *claude.flags, "--out", "run", *flags).code == 0
        return Run("run").summary

    return run


@needs_r
@pytest.mark.parametrize(
    ("design", "flags", "computed"),
    [
        (
            f"{FACTORS}questions:{QUESTIONS}  - {{id: some, text: Hm, scale: [a, b], only: {{who: [team, bot]}}}}",
            ["--n", 60],
            False,
        ),
        (f"{FACTORS}flow:{QUESTIONS}", ["--n", 18, "--strategies", "none", "demographics"], False),
        (f"questions:{QUESTIONS}", ["--n", 20], False),
        (f"{FACTORS}questions:{QUESTIONS}", ["--n", 18, "--elicit", "distribution"], True),
    ],
    ids=["repeated personas", "flow", "toplines", "probabilities"],
)
def test_it_gives_every_estimate_error_and_interval(silab, pilot, design, flags, computed):
    ours = dict(main_table(pilot(design, *flags)))
    theirs = run_r(silab)

    assert len(theirs) == len(ours)
    assert_same(theirs, ours)
    assert Path("sent on/computed.csv").exists() is computed
    assert Path("sent on/codebook.csv").exists()


@needs_r
def test_it_allows_for_the_long_tail_of_an_amount(silab, pilot, claude):
    draw = random.Random(0)
    claude.script = lambda request: answer(round(draw.lognormvariate(5, 1.5)) * (draw.random() < 0.9))
    design = "factors: {gift: {none: '', cash: Cash.}}\nquestions: [{id: pay, text: 'Pay? {gift}', number: {min: 0}}]"
    summary = pilot(design + "\nanalysis: {outcomes: [pay]}", "--n", 30, "--repeats", 2, "--concurrency", 1)
    ours = dict(main_table(summary))

    assert_same(run_r(silab), ours)
    assert Path("sent on/analysis.R").read_text(encoding="utf-8").count("amount = TRUE") == 1


DECLARED = """
factors: {arm: {long: four, short: three}, gift: {none: "", cash: Cash.}}
flow:
  - page:
      - {id: a, text: "A {gift}", scale: &agree [No, Maybe, Yes], off_scale: [No idea]}
      - {id: b, text: B, scale: *agree}
      - {id: c, text: C, scale: *agree}
      - {id: count, text: "How many of these {arm}?", number: {min: 0, max: 4, whole: true}}
scales: {trust: {items: [a, b, c], reverse: [b], score: sum, least: 2}}
lists: {secret: {question: count, factor: arm, control: short, items: 3}}
"""


@needs_r
@pytest.mark.parametrize(
    "analysis",
    ["{outcomes: [trust]}", "{outcomes: [trust], covariates: [age, party], moderators: [age, party], weighted: true}"],
)
def test_it_scores_scales_and_gives_the_effects_on_outcomes_and_lists(silab, pilot, analysis):
    found = pilot(f"{DECLARED}analysis: {analysis}", "--n", 60)
    ours = dict(entry(effect, effect) for effect in found["outcomes"]["effects"] + found["lists"]["effects"])
    (scale,) = found["scales"]["scales"]
    ours |= dict(entry(cell, scale) for cell in scale["cells"])

    assert len(ours) == 4
    moderated = [effect for effect in found["effects"] if effect["method"] == "moderated"]
    assert bool(moderated) == ("moderators" in analysis)
    for effect in moderated:
        key, figures = entry(effect, effect)
        ours[*key[:3], effect_name(effect)] = figures
    assert_same(run_r(silab), ours)
    assert 'score(list(data[["a_value"]], data[["b"]]' in Path("sent on/analysis.R").read_text(encoding="utf-8")


MIXED = """
factors:
  city: {big: big, small: small}
  fare: {levels: {low: $1, middle: $2, high: $4}, assign: within}
  day: {levels: {week: Monday, end: Sunday}, assign: within}
flow:
  - repeat: [fare, day]
    do:
      - page:
        - {id: fair, text: "In a {city} city, {fare} on {day}?", scale: [Unfair, Neither, Fair], off_scale: [No idea]}
        - {id: ride, text: "Will you ride?", options: [Yes, No]}
        - {id: trips, text: "How often?", number: {min: 0, max: 50}}
"""
CONJOINT = """
conjoint:
  tasks: 3
  profiles: 2
  attributes: {age: [35, 55, 75], value: [man, woman], job: [teacher, "=judge"]}
  forbid: [{age: 35, job: "=judge"}]
  ask: Which?
"""


@needs_r
def test_it_gives_the_contrasts_within_subjects(silab, pilot):
    found = pilot(MIXED, "--n", 16)["within"]
    crossed = [one for one in found["effects"] if one["kind"] in ("main effect", "interaction", "trend")]
    ours = dict(entry(one, one) for one in (*found["cells"], *crossed))

    assert len(ours) == 3 * (12 + 7)
    assert_same(run_r(silab), ours)


@needs_r
@pytest.mark.parametrize("n", [12, 30], ids=["thin combinations", "thick combinations"])
def test_it_gives_the_amces_and_marginal_means(silab, pilot, n):
    found = pilot(CONJOINT, "--n", n)["conjoint"]
    means = (one | {"levels": {one["attribute"]: one["level"]}} for one in found["marginal_means"])
    ours = dict([*(entry(one, one) for one in found["effects"]), *(entry(one, one, "marginal mean") for one in means)])

    assert len(ours) == 11
    assert_same(run_r(silab), ours)


@needs_r
def test_a_subject_who_left_before_the_randomizer_still_counts_in_its_cell(silab, claude):
    consent = question("consent"), branch(chose("consent", 2), END)
    saved(*consent, randomizer(passage("A"), passage("B")), question("buy"), name="design.qsf")
    assert silab("pilot", "design.qsf", *claude.flags, "--n", 16, "--out", "run").code == 0

    assert 0 < Run("run").summary["screened"] < 1
    assert_same(run_r(silab), dict(main_table(Run("run").summary)))
    assert "The questionnaire screened out" in Path("run/report.html").read_text(encoding="utf-8")


@needs_r
@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_users_text_stays_text(silab, pilot, locale):
    ours = dict(main_table(pilot(AWKWARD, "--n", 18)))

    assert_same(run_r(silab, LC_ALL=locale), ours)
    assert not list(Path().rglob("ran"))
    assert all(script.read_bytes().isascii() for script in Path("sent on").glob("*.R"))


@given(st.text())
def test_any_text_is_one_string_of_plain_characters(text):
    assert re.fullmatch(r'"(?:[ !#-\[\]-~]|\\U\{[0-9a-f]+\})*"', literal(text))


def rated(tag, text=None):
    return question(tag, text=text, choices="123")


@needs_r
def test_it_gives_the_effects_of_a_plan(silab, pilot):
    stories = [rated(f"{kind}{number}") for kind in ("sad", "glad") for number in range(3)]
    saved(
        randomizer(rated("first"), rated("second"), pick=2),
        randomizer(question("out", choices=("Stay", "Go")), question("in", choices=("Join", "Pass"))),
        randomizer(rated("keen_a", "Keen on a?"), rated("keen_b", "Keen on b?")),
        *stories,
    )
    plan = """
    design: s.qsf
    names: {keen_b: Bonus}
    measures:
      green: {default: {opt_in: in = Join, opt_out: out = Stay}}
      mood: {story: {sad: sad*, glad: glad*}}
      pair: {which: {one: first, two: second}}
      high: [sad0 = 3, glad0 = 3]
    analysis: {outcomes: [green, mood, pair, high, keen, first]}
    """
    found = pilot(plan, "--n", 40)
    ours = dict(entry(figure, figure) for figure in (*found["effects"], *found["means"]))

    assert {effect["method"] for effect in found["effects"]} == {"between", "within", "stimuli"}
    assert_same(theirs := run_r(silab), ours)
    assert len(theirs) == len(ours)
    assert not Path("sent on/computed.csv").exists()
