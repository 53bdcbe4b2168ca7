"""Planted effects, in surveys whose plain reading gives a wrong number."""

import json
import shutil
from pathlib import Path

import pandas
import pytest
import yaml

from silab.analyses.effects.estimands import estimands_of
from silab.designs.plan import plan_of
from silab.designs.questionnaires import read_design
from tests.fielding import AGREE, effects_in, run_script
from tests.forecasts import json_of, passes_check
from tests.qsf import (
    block,
    branch,
    chose,
    field_is,
    group,
    matrix,
    passage,
    question,
    randomizer,
    saved,
    setting,
    survey,
    typed,
)

SHIFTED = {"RecodeValues": {str(key): str(10 + key) for key in range(1, 6)}}
MIRRORED = {"RecodeValues": {str(key): str(6 - key) for key in range(1, 6)}}
FAIR = {"measures": {"fair": {"version": {"plain": "a", "story": "b"}}}}


def rating(tag, text="Tax is fair.", choices=AGREE, **more):
    return question(tag, text=text, choices=choices, **more)


def arms(first, second):
    return randomizer(block("Plain", first), block("Story", passage("story"), second))


MEANS = {"low_near": 2, "low_far": 2, "high_near": 2, "high_far": 4, "control": 3}
FIVE_ARMS = [randomizer(*(setting(cond=name) for name in MEANS)), rating("a", "Is ${e://Field/cond} fair?")]
GUESSES = [arms(typed("low", text="How many beans?"), typed("high", text="How many beans?")), typed("why", text="Why?")]


def people(count, mean, columns, **fixed):
    """Their answers to each column are, in turn, one below the mean and one above it."""
    return [fixed | dict.fromkeys(columns.split(), AGREE[mean - 2 + 2 * (n % 2)]) for n in range(count)]


@pytest.fixture
def analyzed(silab):
    def analyze(steps, rows, **keys):
        Path("plan.yaml").write_text(json.dumps({"design": saved(*steps), **keys}))
        pandas.DataFrame(rows).to_csv("people.csv", index=False)
        return silab("analyze", "plan.yaml", "--human", "people.csv", "--json")

    return analyze


def analysis_in(done):
    (analysis,) = json_of(done)["analyses"]
    return analysis


def estimates(done):
    return {
        (effect["id"], *(f"{name}: {' - '.join(pair)}" for name, pair in effect["levels"].items())): (
            effect["estimate"],
            effect["n"],
        )
        for effect in analysis_in(done)["effects"]
    }


@pytest.mark.parametrize(
    ("copy", "effect"),
    [
        (rating("b", choices=AGREE[::-1]), 2),
        (rating("b", "After that, tax is fair.", AGREE[::-1]), 2),
        (rating("b", **SHIFTED), 2),
        (rating("b", **MIRRORED), 2),
        (rating("b", "Tax is unfair.", **MIRRORED), 0),
    ],
)
def test_an_arms_own_codes_are_no_effect(analyzed, copy, effect):
    done = analyzed([arms(rating("a"), copy)], people(10, 2, "a") + people(10, 4, "b"), **FAIR)

    assert estimates(done) == {("fair", "version: story - plain"): (effect, 20)}
    assert ("the answers to b count as they do in a" in done.out) == bool(effect)


def test_scales_of_different_lengths_have_no_difference_of_means(analyzed):
    longer = rating("b", choices=[*AGREE[:2], "Disagree somewhat", AGREE[2], "Agree somewhat", *AGREE[3:]])

    done = analyzed([arms(rating("a"), longer)], people(10, 2, "a"), **FAIR)

    assert done.code == 2
    assert "a and b have different ranges" in done.err


@pytest.mark.parametrize("as_matrix", [True, False])
def test_things_that_the_arms_ask_in_another_order_are_paired_by_what_they_are(as_matrix):
    stem = "Thinking of all that you have just read about {}, how much would you now like to buy each of these:"

    def arm(name, *things):
        if as_matrix:
            return block(name, matrix(name, things, text=stem.format(name)))
        return block(name, *(rating(f"{name}_{n}", f"{stem.format(name)} {own}") for n, own in enumerate(things, 1)))

    design = read_design(survey(randomizer(arm("cost", "Tea", "Coffee"), arm("taste", "Coffee", "Tea")))).design()

    assert {own.questions for own in plan_of(design).measures} == {("cost_1", "taste_2"), ("cost_2", "taste_1")}


@pytest.mark.parametrize("keys", [{}, {"analysis": {"factors": ["ad"]}}])
def test_an_arm_that_an_earlier_draw_closes_is_compared_among_those_who_could_get_it(analyzed, keys):
    steps = [
        randomizer(setting(mood="sad"), setting(mood="happy")),
        rating("feel", "Think of a ${e://Field/mood} day."),
        randomizer(setting(ad="plain"), setting(ad="bold"), branch(field_is("mood", "happy"), setting(ad="joke"))),
        rating("like", "A ${e://Field/ad} ad."),
    ]
    cells = [("sad", "plain", 2), ("sad", "bold", 3), ("happy", "plain", 4), ("happy", "bold", 4), ("happy", "joke", 4)]
    rows = [row for mood, ad, mean in cells for row in people(10, mean, "feel like", mood=mood, ad=ad)]

    found = estimates(analyzed(steps, rows, **keys))

    assert {key[1]: figures for key, figures in found.items() if "ad" in key[1].split()[0]} == {
        "ad (where mood is happy): bold - plain": (0, 20),
        "ad (where mood is happy): joke - plain": (0, 20),
        "ad (where mood is sad): bold - plain": (1, 20),
    }


def test_randomizers_that_answers_lead_to_keep_their_own_people(analyzed):
    steps = [
        question("left"),
        branch(chose("left", 1), randomizer(setting(cue="none"), setting(cue="Red"))),
        branch(chose("left", 2), randomizer(setting(cue="none"), setting(cue="Blue"))),
        rating("back", "The bill's backer: ${e://Field/cue}."),
    ]
    flow = read_design(survey(*steps)).design().pages
    rows = []
    for step, left, cue, mean in zip(flow.shuffles, ("Yes", "No"), ("Red", "Blue"), (4, 2), strict=True):
        for arm, level in zip(step.arms, ("none", cue), strict=True):
            rows += people(10, mean, "back", left=left, cue=level, **{f"{step.id}_DO": arm.export_name or arm.name})

    assert list(estimates(analyzed(steps, rows)).values()) == [(0, 20), (0, 20)]


def test_an_arm_that_stands_twice_keeps_its_people(analyzed):
    plain = block("Plain", passage("plain"))
    steps = [randomizer(plain, plain, block("Story", passage("story"))), rating("a")]
    (step,) = read_design(survey(*steps)).design().pages.shuffles
    rows = people(20, 2, "a", **{f"{step.id}_DO": "Plain"}) + people(10, 4, "a", **{f"{step.id}_DO": "Story"})

    assert list(estimates(analyzed(steps, rows)).values()) == [(2, 30)]


BEFORE_AND_AFTER = (
    rating("pre"),
    randomizer(setting(told="nothing"), setting(told="facts")),
    rating("post", "You read ${e://Field/told}. Tax is fair."),
)
CHANGE = {"measures": {"fair": {"time": {"before": "pre", "after": "post"}}}}


def test_a_treatment_has_no_effect_that_is_averaged_over_a_pre_test(analyzed):
    treated = [
        row | {"pre": before["pre"]} for row, before in zip(people(10, 4, "post"), people(10, 2, "pre"), strict=True)
    ]
    rows = people(10, 2, "pre post", told="nothing") + [row | {"told": "facts"} for row in treated]

    assert estimates(analyzed(BEFORE_AND_AFTER, rows, **CHANGE)) == {
        ("fair", "time: after - before"): (1, 20),
        ("fair", "told: facts - nothing", "time: after - before"): (2, 20),
    }


@pytest.mark.parametrize(("gone", "is_said"), [(20, True), (2, False)])
@pytest.mark.parametrize("keys", [{}, FAIR])
def test_attrition_in_one_arm_is_said(analyzed, keys, gone, is_said):
    steps = [randomizer(setting(told="plain"), setting(told="story"))]
    steps += [branch(field_is("told", level), rating(tag)) for level, tag in (("plain", "a"), ("story", "b"))]
    steps.insert(1, passage("text", "${e://Field/told}"))
    rows = people(40, 2, "a", told="plain") + people(40 - gone, 2, "b", told="story") + [{"told": "story"}] * gone

    notes = " ".join(analysis_in(analyzed(steps, rows, **keys))["notes"])

    assert (f"{gone} of 40 in story have none, against 0 of 40 in plain" in notes) == is_said


def test_one_who_drew_other_questions_is_not_missing(analyzed):
    steps = [randomizer(setting(part="first"), setting(part="second")), *BEFORE_AND_AFTER[1:2]]
    steps += [passage("text", "${e://Field/told}"), branch(field_is("part", "first"), rating("a"))]
    rows = people(40, 2, "a", part="first", told="nothing") + people(10, 2, "a", part="first", told="facts")
    rows += [{"part": "second", "told": "facts"}] * 30

    assert "Missing answers" not in " ".join(analysis_in(analyzed(steps, rows))["notes"])


def test_an_effect_over_stimuli_is_sized_as_one_on_each_persons_mean():
    posts = [rating(f"post{n}", f"Post {n} is true.") for n in range(6)]
    steps = randomizer(block("Plain", passage("plain")), block("Story", passage("story"))), block("Posts", *posts)

    (estimand,) = estimands_of(read_design({**survey(*steps), "measures": {"belief": ["post*"]}}).design())
    (contrast,) = estimand.contrasts

    assert (contrast.method, contrast.planned(estimand.variable, estimand.study_cells).variance) == ("stimuli", 4)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize(
    ("steps", "keys"),
    [([arms(rating("a"), rating("b", choices=AGREE[::-1]))], FAIR), (BEFORE_AND_AFTER, CHANGE), (FIVE_ARMS, {})],
)
def test_the_r_script_gives_the_same_effects(silab, steps, keys):
    Path("plan.yaml").write_text(json.dumps({"design": saved(*steps), **keys}))
    assert silab("field", "plan.yaml", "--out", "study").code == 0

    ours = effects_in(analysis_in(silab("analyze", "plan.yaml", "--human", "study/mock.csv", "--json")))
    theirs = {key: figures for key, figures in run_script("study", "study/mock.csv")[1].items() if key[1] != "mean"}

    assert theirs.keys() == ours.keys()
    assert [theirs[key][:2] for key in ours] == [pytest.approx(figures[:2]) for figures in ours.values()]


def test_four_arms_whose_names_cross_give_the_interaction(analyzed):
    means = {"low_near": 2, "low_far": 2, "high_near": 2, "high_far": 4}
    steps = [randomizer(*(setting(cond=name) for name in means)), rating("a", "Is ${e://Field/cond} fair?")]

    done = analyzed(steps, [row for name, mean in means.items() for row in people(10, mean, "a", cond=name)])

    assert estimates(done) == {
        ("a", "cond_a: high - low"): (1, 40),
        ("a", "cond_b: far - near"): (1, 40),
        ("a", "cond_a: high - low", "cond_b: far - near"): (2, 40),
    }


def test_a_column_of_the_researchers_own_may_have_a_factors_name(analyzed):
    rows = people(10, 2, "a", condition=1) + people(10, 4, "b", condition=2)

    assert estimates(analyzed([arms(rating("a"), rating("b"))], rows)) == {("a", "condition: Story - Plain"): (2, 20)}


def test_a_factorial_beside_a_control_has_its_own_effects_too(analyzed):
    rows = [row for name, mean in MEANS.items() for row in people(10, mean, "a", cond=name)]

    found = estimates(analyzed(FIVE_ARMS, rows, analysis={"control": {"cond": "control"}}))

    assert len(found) == 7
    assert found["a", "cond: high_far - control"] == (1, 20)
    assert found["a", "cond_a: high - low"] == (1, 40)
    assert found["a", "cond_a: high - low", "cond_b: far - near"] == (2, 40)


def test_listed_factors_within_one_arm_are_crossed(analyzed):
    draws = randomizer(setting(size="low"), setting(size="high")), randomizer(setting(way="near"), setting(way="far"))
    message = group(setting(arm="message"), *draws, passage("text", "${e://Field/size} ${e://Field/way}"))
    cells = {tuple(name.split("_")): mean for name, mean in MEANS.items() if "_" in name}
    rows = [
        row for (size, way), mean in cells.items() for row in people(10, mean, "a", arm="message", size=size, way=way)
    ]
    steps = [randomizer(setting(arm="control"), message), rating("a")]

    done = analyzed(steps, rows + people(10, 3, "a", arm="control"), analysis={"factors": ["arm", "size", "way"]})

    assert estimates(done)["a", "arm: message - control"] == (-0.5, 50)
    assert estimates(done)["a", "size: high - low", "way: far - near"] == (2, 40)


def test_a_typed_amount_is_a_number_once_it_is_listed(analyzed, silab):
    (hint,) = (line for line in silab("check", saved(*GUESSES)).out.splitlines() if "analysis: {" in line)
    keys = yaml.safe_load(hint[hint.index("analysis: {") :])
    rows = [{"low": text} for text in ("$12", "12,50", "11.5 €", "12%", "twelve", "10-15", "-99", "1e99")]
    rows += [{"high": text} for text in ("1,012", "1 012", "1.012,0", "my secret")]

    done = analyzed(GUESSES, rows, **keys)

    assert list(estimates(done).values()) == [(1000, 7)]
    assert "low (3 of 7), high (1 of 4)" in done.out.replace(" and high", ", high")
    assert "secret" not in done.out
    if shutil.which("Rscript"):
        assert silab("field", "plan.yaml", "--out", "study").code == 0
        printed, figures = run_script("study", "people.csv")
        assert [own[0] for key, own in figures.items() if key[1] == "main effect"] == [1000]
        assert "Left out 3 typed answers to low" in printed


def test_a_text_that_asks_for_reasons_is_no_amount(analyzed):
    assert "free text" in analyzed(GUESSES, [{"why": "3"}], analysis={"outcomes": ["why"]}).err


def test_a_factorial_beside_a_control_is_forecast_once(silab, claude):
    claude.script = passes_check

    found = json_of(silab("forecast", saved(*FIVE_ARMS), *claude.flags, "--json"))["effects"]

    raw = {tuple(pair[0] for pair in own["levels"].values()): own["raw"] for own in found if "control" in str(own)}
    (interaction,) = (own["raw"] for own in found if own["kind"] == "interaction")
    assert interaction == pytest.approx(raw["high_far",] - raw["high_near",] - raw["low_far",] + raw["low_near",])


def test_a_measure_has_a_table_of_cells_for_each_of_its_experiments(analyzed, silab):
    analyzed(FIVE_ARMS, [row for name, mean in MEANS.items() for row in people(2, mean, "a", cond=name)])

    out = silab("analyze", "plan.yaml", "--human", "people.csv", "--all").out

    assert "a (cond): cells" in out
    assert "a (cond_a x cond_b): cells" in out


def test_none_of_the_above_counts_though_qualtrics_exports_it_as_a_blank(analyzed, silab):
    forced = {"Validation": {"Settings": {"ForceResponse": "ON"}}, "AnalyzeChoices": {"3": "No"}}
    acts = question("acts", selector="MAVR", choices=["Sign", "Give", "None of the above"], **forced)
    steps = [
        randomizer(setting(arm="control"), setting(arm="plea")),
        passage("text", "${e://Field/arm}"),
        acts,
        rating("y"),
    ]
    rows = people(8, 2, "y", arm="control", acts_1="1", acts_2="") + people(2, 2, "y", arm="plea", acts_1="1")
    rows += people(6, 2, "y", arm="plea")

    found = analysis_in(analyzed(steps, rows))["effects"]

    shares = {own["share_of"]: own["estimate"] for own in found if own["id"] == "acts"}
    assert shares == {"Sign": -0.75, "Give": 0, "None of the above": 0.75}
    if shutil.which("Rscript"):
        assert silab("field", "plan.yaml", "--out", "study").code == 0
        figures = run_script("study", "people.csv")[1]
        assert {
            label: figures[f"acts = {label}", "main effect", "arm (plea - control)"][0] for label in shares
        } == shares
