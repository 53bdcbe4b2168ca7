"""Ways in which researchers build an experiment in Qualtrics, each with a planted effect."""

import pytest

from silab.designs.plan import plan_of, walked_in
from tests.designs.plan.test_inference import design_of, effects
from tests.designs.plan.test_people import analyzed, estimates, people, rating  # noqa: F401
from tests.qsf import END, block, branch, chose, field_is, group, passage, question, randomizer, setting, typed

PARTY = question("party", choices=("Left", "Right", "Neither"))


def cues(own, other):
    sides = {"own": own, "other": other}
    return randomizer(
        *(group(setting(cue=cue), passage(f"{own}_{cue}", f"The {side} backs it.")) for cue, side in sides.items())
    )


def by_party(first, second, *before):
    return [*before, branch(first, cues("Left", "Right")), branch(second, cues("Right", "Left")), rating("y")]


def timer(tag):
    return question(tag, "Timing", "PageTimer")


def test_a_randomizer_in_each_partys_branch_is_one_factor(analyzed):  # noqa: F811
    rows = people(10, 4, "y", party="Left", cue="own") + people(10, 2, "y", party="Right", cue="other")

    done = analyzed(by_party(chose("party", 1), chose("party", 2), PARTY), rows + people(6, 3, "y", party="Neither"))

    assert estimates(done) == {("y", "cue: other - own"): (-2, 20)}


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        (chose("party", 1), chose("party", 1, "NotSelected"), 1),
        (field_is("age", "40", "LessThan"), field_is("age", "40", "GreaterThanOrEqual"), 1),
        (field_is("age", "40", "LessThan"), field_is("age", "39", "GreaterThan"), 2),
        (chose("party", 1), chose("party", 2, "NotSelected"), 2),
        (chose("many", 1), chose("many", 2), 2),
    ],
)
def test_randomizers_are_one_factor_only_if_nobody_meets_both(first, second, count):
    before = PARTY, question("many", selector="MAVR"), setting(age="${q://QIDparty/SelectedChoicesRecode}")

    assert len(design_of(*by_party(first, second, *before)).pages.factors) == count


def test_a_version_shows_the_answer_that_chose_its_branch():
    design = design_of(*by_party(chose("party", 1), chose("party", 2), PARTY))
    (experiment,) = plan_of(design).experiments

    asked, cue, _ = walked_in(design, experiment, {"cue": "own"}).shown

    assert cue.text == f"The {asked.boxes[0].words(asked.boxes[0].settled)} backs it."


def test_the_ranges_of_a_random_number_are_arms(analyzed):  # noqa: F811
    threat = branch(field_is("r", "50", "GreaterThan"), passage("threat"))
    rows = [row for r, mean in [(1, 2), (50, 2), (51, 4), (87, 4)] for row in people(4, mean, "y", r=r)]

    done = analyzed([setting(r="${rand://int/1:100}"), threat, rating("y")], rows)

    assert estimates(done) == {("y", "r_range: 51 to 100 - 1 to 50"): (2, 16)}


@pytest.mark.parametrize(
    ("trace", "column"), [(typed, "{}"), (timer, "{}_Page Submit"), (lambda tag: question(tag, selector="MAVR"), "{}")]
)
def test_an_arm_shows_in_its_typed_text_its_timer_or_its_ticks(analyzed, trace, column):  # noqa: F811
    arms = randomizer(block("Plain", passage("p"), trace("a")), block("Story", passage("s"), trace("b")))
    rows = people(10, 2, "y", **{column.format("a"): 1}) + people(10, 4, "y", **{column.format("b"): 1})

    assert estimates(analyzed([arms, rating("y")], rows))["y", "condition: Story - Plain"] == (2, 20)


def test_flags_that_start_at_zero_show_the_arm(analyzed):  # noqa: F811
    steps = [setting(Wages="0", Control="0"), randomizer(setting(Wages="1"), setting(Control="1"))]
    rows = people(10, 4, "y", Wages=1, Control=0) + people(10, 2, "y", Wages=0, Control=1)

    done = analyzed([*steps, rating("y", "${e://Field/Wages}?")], rows)

    assert estimates(done) == {("y", "condition: Wages - Control"): (2, 20)}


def test_an_attention_screen_is_no_outcome_and_parts_no_factors():
    mood, ad = (randomizer(passage(f"{name}1"), passage(f"{name}2")) for name in ("mood", "ad"))
    screen = rating("Q5", "To show that you are reading, pick Agree."), branch(chose("Q5", 4, "NotSelected"), END)

    (experiment,) = plan_of(design_of(mood, *screen, ad, rating("y"))).experiments

    assert (len(experiment.factors), [measure.id for measure in experiment.measures]) == (2, ["y"])


@pytest.mark.parametrize(("within", "compared"), [("message", {"message", "Health"}), ("control", {"message"})])
def test_a_randomizer_within_a_treatment_gets_its_effect(within, compared):
    inner = randomizer(passage("Norms"), passage("Health"))
    arms = (group(setting(arm=arm), inner if arm == within else passage(arm)) for arm in ("control", "message"))

    assert {level for _, level, _ in effects(design_of(randomizer(*arms), rating("y")))} == compared


def test_what_cannot_get_an_effect_is_named():
    price = setting(price="${rand://int/5:50}", code="${rand://int/1000:9999}"), rating("y", "Pay ${e://Field/price}?")
    guesses = randomizer(*(block(name, typed(name, text=f"How many? More than {name}?")) for name in ("ten", "fifty")))

    said = " ".join(plan_of(design_of(*price, guesses, passage("end", "${e://Field/code}"))).left_out)

    assert "a random number, price, which" in said
    assert "typed as free text: ten, fifty." in said


def test_a_loops_field_shows_its_kinds():
    laps = {str(lap): {"1": f"Headline {lap}", "2": "real" if lap < 4 else "fake"} for lap in range(1, 7)}
    loop = block("News", rating("y", "${lm://Field/1}"), Looping="Static", LoopingOptions={"Static": laps})

    (request,) = plan_of(design_of(randomizer(passage("plain"), passage("nudge")), loop)).requests

    assert request.example == {"kind": {"real": ["1_y", "2_y", "3_y"], "fake": ["4_y", "5_y", "6_y"]}}


def test_one_question_after_each_of_two_stories_is_pointed_out():
    stories = (block(name, passage(name), rating(f"y_{name}")) for name in ("Help", "Harm"))

    (request,) = plan_of(design_of(randomizer(*stories, pick=2))).requests

    assert request.example == {"block": {"Help": "y_Help", "Harm": "y_Harm"}}
