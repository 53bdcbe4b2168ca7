"""Pilots and people's files give the plan's effects, and no others."""

import csv
import gzip
import json
import random
import shutil
from pathlib import Path
from statistics import fmean

import pytest

from silab import Run
from silab.designs.flows.model import FROM_POOL
from silab.designs.plan import plan_of
from silab.designs.questionnaires import read_design, stored_design
from tests.conftest import ROOT
from tests.qsf import END, block, branch, chose, field_is, passage, question, randomizer, saved, setting, validation
from tests.scripted import say, slots_of

CASES = ROOT / "tests" / "cases"
SCALE = ("1", "2", "3", "4", "5")


@pytest.fixture(autouse=True)
def no_page(monkeypatch):
    monkeypatch.setattr("silab.api.execute.write_derived_files", lambda run: None)


def rating(tag, text=None):
    return question(tag, text=text, choices=SCALE)


def analysed(silab, design, people):
    done = silab("analyze", design, "--human", people, "--json")
    assert done.code == 0, done.err
    return json.loads(done.out)["analyses"][0]


def estimates(summary):
    return {
        (effect["id"], *(" - ".join(pair) for pair in effect["levels"].values())): effect["estimate"]
        for effect in summary["effects"]
    }


def written(rows, name="people.csv"):
    with Path(name).open("w", newline="") as file:
        writer = csv.DictWriter(file, list({column: None for row in rows for column in row}))
        writer.writeheader()
        writer.writerows(rows)
    return name


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("asked_before", {("keen", "Bonus - Plain"): 2}),
        ("treatment_in_question", {("keen", "Bonus - Plain"): 2, ("member", "Bonus - Plain"): 0}),
        ("order", {("fair", "Sums first - Judge first"): 2, ("sum", "Sums first - Judge first"): 0}),
    ],
)
def test_people_show_the_planted_effect(silab, name, expected):
    assert estimates(analysed(silab, CASES / f"{name}.qsf", CASES / f"{name}.csv")) == pytest.approx(expected)


REAL = {
    "replications/paxton2011_rescue": ("{m: [MDA_2 _1, MDB_2 _1, MDC_2 _1]}", "between", -0.121, 241),
    "replications/hopkins2016_rescue": ('{m: ["??-[HR][GB]_1"]}', "stimuli", 0.194, 200),
    "replications/gong2019_rescue": ("{m: {kin: {stranger: nonrel_1_time, kin: rel_1_time}}}", "within", 32.76, 175),
    "replications/child2018_rescue": ('{m: {story: {bad: "*-N*-ER", good: "*-P*-ER"}}}', "stimuli", 3.6825, 100),
    "qualtrics/twin_default_eric": (
        "{m: {default: {opt_in: OPTIN_Green = Switch to GreenGrid, opt_out: OPTOUT_Green = Stay with GreenGrid}}}",
        "between",
        0.247,
        600,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("study", REAL)
def test_real_studies_give_their_published_comparison(silab, shared_data, study):
    measures, method, estimate, n = REAL[study]
    shutil.copy(shared_data / f"{study}.qsf", "study.qsf")
    Path("people.csv").write_bytes(gzip.decompress((shared_data / f"{study}.csv.gz").read_bytes()))
    Path("plan.yaml").write_text(f"design: study.qsf\nmeasures: {measures}\nanalysis: {{outcomes: [m]}}")

    effect = analysed(silab, "plan.yaml", "people.csv")["effects"][0]

    assert (effect["method"], effect["estimate"], effect["n"]) == (method, pytest.approx(estimate, abs=5e-4), n)


def test_a_scale_a_check_and_a_covariate_take_in_each_arms_copy(silab):
    def arm(name):
        asked = [rating(f"{item}_{name}", f"{item}?") for item in ("warm", "kind")]
        return block(
            name, rating(f"pre_{name}", "Mood?"), passage(name), *asked, question(f"read_{name}", text="Read?")
        )

    saved(randomizer(arm("x"), arm("y")))
    keys = "scales: {liking: [warm, kind_x_pooled]}\nchecks: {read: 'Yes'}\nanalysis: {covariates: [pre]}"
    Path("plan.yaml").write_text(f"design: s.qsf\n{keys}")
    rows = []
    for name, more in (("x", 0), ("y", 2)):
        for mood, read in ((1, "Yes"), (2, "Yes"), (3, "Yes"), (3, "No")):
            rows.append({f"pre_{name}": mood, f"warm_{name}": mood + more, f"kind_{name}": mood, f"read_{name}": read})

    found = analysed(silab, "plan.yaml", written(rows))

    ((effect,), (scale,)) = found["effects"], found["scales"]["scales"]
    assert (effect["id"], effect["method"], effect["estimate"]) == ("liking", "adjusted", pytest.approx(1))
    assert (effect["n"], effect["passed"]["n"], scale["n"], len(scale["items"])) == (8, 6, 8, 2)


def test_versions_that_the_link_decides_are_asked_about_and_then_compared_between_people(silab):
    versions = [branch(field_is("arm", arm), rating(f"keen_{arm}")) for arm in "ab"]
    name = saved(setting(arm=None), *versions)
    Path("plan.yaml").write_text("design: s.qsf\nmeasures: {keen: {arm: {a: keen_a, b: keen_b}}}")
    people = written([{"keen_a": 1}, {"keen_a": 2}, {"keen_b": 4}, {"keen_b": 5}])

    (effect,) = analysed(silab, "plan.yaml", people)["effects"]

    assert "depends on arm, which no randomizer sets" in analysed(silab, name, people)["notes"][0]
    assert (effect["method"], effect["estimate"]) == ("between", 3)


def test_no_subject_or_forecaster_reads_the_hypothesis(silab, claude):
    shutil.copy(CASES / "asked_before.qsf", "s.qsf")
    Path("plan.yaml").write_text("design: s.qsf\nhypothesis: Xylophones persuade.")

    for command in (["pilot", "--n", 2], ["forecast"]):
        prompts = silab(command[0], "plan.yaml", *command[1:], "--dry-run", "--json", *claude.flags).out
        assert "How keen" in prompts
        assert "Xylophones" not in prompts


def test_people_alone_are_asked_for_a_measure_before_anything_else(silab):
    name = saved(randomizer(question("out", choices=("Stay", "Go")), question("in", choices=("Join", "Pass"))))

    done = silab("analyze", name, "--human", written([{"out": "Stay"}, {"in": "Join"}] * 3))

    assert done.out.splitlines()[2].startswith("Needs a measure: out and in")


def test_an_order_that_the_export_does_not_show_is_said_to_be_missing(silab):
    name = saved(randomizer(rating("a"), rating("b"), pick=2))

    found = analysed(silab, name, written([{"a": 1, "b": 2}] * 4))

    assert (found["effects"], len(found["questions"])) == ([], 2)
    assert "Export viewing order data" in found["notes"][0]


def test_an_effect_over_stimuli_is_that_of_each_persons_mean_and_allows_for_the_stimuli(silab):
    chance, stories = random.Random(0), [f"{kind}{number}" for kind in ("sad", "glad") for number in range(4)]
    slider = validation("ContentType", ContentType="ValidNumber", ValidNumber={"Min": "-99", "Max": "99"})
    saved(*(question(story, "TE", "SL", choices=(), Validation=slider) for story in stories))
    Path("plan.yaml").write_text("design: s.qsf\nmeasures: {mood: {story: {sad: sad*, glad: glad*}}}")
    appeal = dict(zip(stories, [-9, 0, 3, 6, -4, 1, 5, 10], strict=True))
    rows = [{story: round(appeal[story] + chance.gauss(0, 1), 2) for story in stories} for _ in range(200)]
    for row in rows[:100]:
        del row["glad3"]

    def own(row, kind):
        return fmean(value for story, value in row.items() if story.startswith(kind))

    (effect,) = analysed(silab, "plan.yaml", written(rows))["effects"]

    assert effect["estimate"] == pytest.approx(fmean(own(row, "glad") - own(row, "sad") for row in rows))
    assert (effect["n"], effect["interval"][0] < 0 < effect["interval"][1]) == (200, True)
    assert effect["se"] > 3  # by people alone it would be about 0.1


def reader(request):
    """Answers 1, and 2 more for each time that it has read the word 'good'."""
    points = str(1 + 2 * request.prompt.count("good"))
    answers = [{"id": slot, "answer": points} for slot in slots_of(request.prompt)]
    return say(json.dumps({"answers": answers}))


def one_of_two_texts():
    texts, outcome = [passage("t1", "bad news"), passage("t2", "good news")], rating("keen")
    advanced = {"FixedOrder": [FROM_POOL, "QIDkeen"], "RandomSubSet": ["QIDt1", "QIDt2"], "TotalRandSubset": 1}
    return [block("Story", *texts, outcome, RandomizeQuestions="Advanced", Randomization={"Advanced": advanced})]


PILOTS = {
    "a pool": (one_of_two_texts(), {("keen", "good - bad"): 2}),
    "an order": (
        [randomizer(block("News", passage("t", "good")), rating("keen"), pick=2)],
        {("keen", "News first - keen first"): 2},
    ),
    "separate randomizers": (
        [
            randomizer(rating("a1", "A bad?"), rating("a2", "A good?")),
            randomizer(rating("b1", "B?"), rating("b2", "B!")),
        ],
        {("a1", "a2 - a1"): 2, ("b1", "b2 - b1"): 0},
    ),
}


@pytest.mark.parametrize("name", PILOTS)
def test_a_pilot_and_its_exports_give_the_same_effects(silab, claude, name):
    steps, expected = PILOTS[name]
    claude.script = reader
    assert silab("pilot", saved(*steps), "--n", 12, "--out", "run", *claude.flags).code == 0

    assert estimates(Run("run").summary) == pytest.approx(expected)
    for flags in (["--wide"], ["--format", "qualtrics"]):
        Path("people.csv").write_text(silab("export", "run", *flags).out)
        assert estimates(analysed(silab, "s.qsf", "people.csv")) == pytest.approx(expected)


def test_a_subject_whose_answers_lead_it_past_a_randomizer_is_at_no_level(silab, claude):
    news = randomizer(block("Bad", passage("t1", "bad")), block("Good", passage("t2", "good")))
    saved(question("reads", choices=("1", "2")), branch(chose("reads", 1), news), rating("keen"))
    Path("plan.yaml").write_text("design: s.qsf\nanalysis: {factors: [condition]}")
    answers = iter("12" * 6)

    def script(request):
        if "keen?" in request.prompt:
            return reader(request)
        return say(
            json.dumps({"answers": [{"id": slot, "answer": next(answers)} for slot in slots_of(request.prompt)]})
        )

    claude.script = script
    assert silab("pilot", "plan.yaml", "--n", 12, "--out", "run", "--concurrency", 1, *claude.flags).code == 0

    (effect,) = Run("run").summary["effects"]
    assert (effect["estimate"], effect["n"]) == (2, 6)


def test_peoples_effect_stands_beside_a_pilot_whose_subjects_never_came_to_the_question(silab, claude):
    saved(question("stay", choices="12"), branch(chose("stay", 1), END), randomizer(rating("a"), rating("b")))
    claude.script = reader
    assert silab("pilot", "s.qsf", "--n", 2, "--out", "run", *claude.flags).code == 0

    (effect,) = analysed(silab, "run", written([{"a": 1}, {"a": 2}, {"b": 4}, {"b": 5}]))["effects"]

    assert (effect["estimate"], effect["human"]["estimate"]) == (None, 3)


def test_a_run_that_was_stored_before_plans_keeps_every_effect():
    content = dict(read_design(CASES / "asked_before.qsf").content())
    del content["plan"]

    assert [measure.id for measure in plan_of(stored_design(content)).measures] == ["agree", "home", "keen"]
