"""What a plan takes for the study, and what it puts first."""

import pytest

from silab.cli.main import run
from silab.designs.plan import plan_of
from silab.designs.plan.writing import plan_lines
from silab.designs.questionnaires import read_design
from tests.designs.plan.test_inference import default_study, design_of, effects, rating, texts
from tests.qsf import block, branch, field_is, group, passage, question, randomizer, saved, setting


def story(name, number, shared=""):
    words = " ".join(f"word{number}x{place}" for place in range(8))
    return block(name, passage(f"text{number}", shared + words), rating(name.replace(" ", "_"), "How do you feel?"))


def test_randomizers_that_only_pick_stimuli_ask_for_a_measure_by_the_kinds_in_their_names():
    stories = [story(f"{'Sad' if number < 6 else 'Glad'} {number}", number) for number in range(12)]
    steps = [randomizer(*stories[number : number + 2]) for number in range(0, 12, 2)]

    design = design_of(*steps)
    (request,) = plan_of(design).requests

    assert not effects(design)
    assert plan_lines(design)[0].startswith("Needs a measure: 12 questions")
    assert effects(design_of(*steps, measures={"mood": request.example})) == [("mood", "Glad", "Sad")]


@pytest.mark.parametrize(
    ("names", "shared"), [(("Pro {}", "Con {}"), ""), (("Tale {}", "Tale 9{}"), " ".join(map(str, range(40))) + " ")]
)
def test_many_randomizers_with_one_contrast_or_with_versions_of_one_text_are_treatments(names, shared):
    pairs = [[story(name.format(pair), 2 * pair + arm, shared) for arm, name in enumerate(names)] for pair in range(6)]

    assert len(effects(design_of(*(randomizer(*pair) for pair in pairs)))) == 6


def test_fields_that_swap_as_blocks_do_only_counterbalance():
    def swapped(name, *values):
        return randomizer(*(setting(**{f"{name}1": own[0], f"{name}2": own[1]}) for own in (values, values[::-1])))

    cases = {name: block(name, rating(name, "Trust ${e://Field/advice}?")) for name in ("bike", "baby")}
    turns = [
        group(
            setting(advice=f"${{e://Field/advice{turn}}}"),
            *(branch(field_is(f"case{turn}", name), cases[name]) for name in cases),
        )
        for turn in (1, 2)
    ]
    start = texts("advisor", "Human", "AI"), swapped("advice", "act", "wait")

    rotated = design_of(*start, swapped("case", "bike", "baby"), *turns)
    in_one_order = design_of(*start, setting(case1="bike", case2="baby"), *turns)

    assert effects(rotated) == [("bike", "AI", "Human"), ("baby", "AI", "Human")]
    assert "advice1 (act, wait)" in plan_of(rotated).left_out[0]
    assert ("bike", "wait", "act") in effects(in_one_order)


@pytest.mark.parametrize(("name", "opening"), [("counterbalance", "Nothing is compared"), ("first", "Only the order")])
def test_an_order_is_said_to_be_one_and_a_counterbalance_gets_no_effect(name, opening):
    blocks = block("Tea", rating("tea")), block("Rain", rating("rain"))
    arms = [branch(field_is(name, "1"), *blocks), branch(field_is(name, "2"), *blocks[::-1])]

    design = design_of(randomizer(setting(**{name: "1"}), setting(**{name: "2"})), *arms)

    assert plan_lines(design)[0].startswith(opening)


def test_a_crossover_is_named_by_what_comes_first_and_asks_for_its_measure():
    def arm(name, *hirers):
        jobs = enumerate(hirers)
        return block(name, *(rating(f"{name}{job}", f"Job {job}, hired by {by} today.<br>Apply?") for job, by in jobs))

    draw = randomizer(arm("Robot", "robot", "team"), arm("Team", "team", "robot"))
    (request,) = plan_of(design_of(draw)).requests

    assert {levels[1:] for levels in effects(design_of(draw))} == {("Team first", "Robot first")}
    assert effects(design_of(draw, analysis={"control": {"condition": "Team"}}))[0][2] == "Team first"
    assert request.example == {"version": {"robot": ["Robot0", "Team1"], "team": ["Team0", "Robot1"]}}
    assert not plan_of(design_of(randomizer(arm("Robot", "robot", "robot"), arm("Team", "team", "team")))).requests


def test_a_cell_whose_arm_is_closed_is_no_cell():
    loss = branch(field_is("weather", "rain"), block("Loss", passage("loss")))
    steps = (
        randomizer(setting(weather="sun"), setting(weather="rain")),
        randomizer(loss, block("Gain", passage("gain"))),
    )

    (experiment,) = plan_of(design_of(*steps, rating("glad"))).experiments

    assert experiment.factors[0].levels == ("sun, Gain", "rain, Loss", "rain, Gain")


def test_fixed_profiles_are_named_by_their_attributes():
    profiles = [rating(f"p{n}", f"Price: ${n % 2}<br>Brand: B{n % 4}<br>Would you buy it?") for n in range(8)]

    (request,) = plan_of(design_of(*profiles)).requests

    assert request.text.startswith("A fixed conjoint: 8 profiles vary Price and Brand")
    assert request.example == {"Price": {"$0": ["p0", "p2", "p4", "p6"], "$1": ["p1", "p3", "p5", "p7"]}}


def test_a_request_leads_only_if_its_questions_come_before_the_treatments_outcome():
    twice = rating("view", "Agree?"), passage("argue"), rating("view2", "Now again:<br>Agree?")
    experiment = texts("music", "off", "on"), rating("calm")

    assert plan_lines(design_of(*twice, *experiment))[0].startswith("May need a measure: view and view2")
    assert plan_lines(design_of(*experiment, *twice))[0] == "condition: on against off"


def test_what_is_asked_of_many_things_comes_first_and_a_pretest_last():
    shares = [rating(f"share{number}", "Would you share it?") for number in range(8)]

    design = design_of(texts("nudge", "off", "on"), rating("mood_pre"), rating("matters"), *shares)

    assert [name for name, *_ in effects(design)] == [*(f"share{n}" for n in range(8)), "matters", "mood_pre"]


def test_options_that_a_draw_fills_in_are_not_compared():
    arms = [setting(fee=fee, a=f"{fee} a", b=f"{fee} b", c=f"{fee} c") for fee in ("resort", "toll")]
    quiz = question("quiz", choices=[f"${{e://Field/{name}}}" for name in "abc"])

    design = design_of(randomizer(*arms), quiz, rating("fair"))

    assert effects(design) == [("fair", "toll", "resort")]
    assert plan_of(design).requests[0].questions == ("quiz",)


def test_a_level_that_is_a_code_is_told_by_the_words_that_differ():
    words = {"1": "The firm will advertise to women alone.", "2": "The firm will advertise to everyone."}
    shown = [branch(field_is("arm", arm), block(f"Block {arm}", passage(f"t{arm}", words[arm]))) for arm in words]

    design = design_of(randomizer(setting(arm="1"), setting(arm="2")), *shown, rating("fair"))

    assert plan_lines(design)[0] == "arm: 2 (everyone) against 1 (women alone)"


def test_a_crossing_of_both_kinds_of_factor_leads():
    factors = {"fare": {"levels": {"low": "$1", "high": "$4"}, "assign": "within"}, "city": ["big", "small"]}
    fair = {"id": "fair", "text": "Is {fare} fair in a {city} city?", "scale": ["Unfair", "Neither", "Fair"]}

    design = read_design({"factors": factors, "flow": [{"repeat": "fare", "do": [fair]}]}).design()

    assert [measure.id for measure in plan_of(design).experiments[0].measures] == ["fair"]


def test_a_forecast_says_what_it_needs_before_anything_is_pasted(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)

    run(["forecast", saved(default_study()), "--model", "paste"])

    assert "Warning: Needs a measure: out and in" in "".join(capsys.readouterr())


def test_a_stimulus_whose_name_is_in_another_case_keeps_its_kind():
    names = [f"{kind}{number}" for kind in ("Neg", "Pos") for number in range(1, 6)]
    steps = [story(name, number) for number, name in enumerate([*names, "NEG6"])]

    (request,) = (own for own in plan_of(design_of(*steps)).requests if "kind" in own.example)

    assert request.example["kind"]["Neg"] == ["N*"]
