"""What names say: a factor's own, its control, and the factors that its arms cross."""

from itertools import product

import pytest
import yaml

from silab.analyses.effects.estimands import estimands_of
from silab.designs.plan import plan_of
from silab.designs.plan.writing import draft_of, plan_lines
from silab.designs.questionnaires import DesignFlags, read_design, stored_design
from silab.designs.questionnaires.loading import FIRST_RULES, PLAN, PLAN_FILE
from tests.designs.plan.test_inference import design_of, rating
from tests.qsf import block, branch, field_is, group, passage, randomizer, setting, survey
from tests.repeated import FARES

MIXED = {
    "factors": {**FARES["factors"], "city": ["big", "small"]},
    "flow": [{"text": "You live in a {city} city."}, *FARES["flow"]],
}
PARTIES = ("RepGain", "RepLoss", "DemGain", "DemLoss")


def blocks(*names):
    arms = (block(name, passage(f"t{place}", f"Text {place}.")) for place, name in enumerate(names))
    return randomizer(*arms), rating("like")


def listed(*levels):
    questions = [{"id": "like", "text": "Do you like {ad}?", "scale": ["No", "Somewhat", "Very much"]}]
    return {"factors": {"ad": list(levels)}, "questions": questions}


def factors(design):
    return {factor.name: factor.levels for factor in plan_of(design).factors}


def as_first_stored(written):
    return stored_design({**read_design(written).content(), PLAN: {PLAN_FILE: FIRST_RULES}})


@pytest.mark.parametrize(
    ("arms", "name"),
    [
        (("Gain frame", "Loss frame", "Control"), "frame"),
        (("Message 1", "Message 2"), "message"),
        (("LowPower", "HighPower"), "power"),
        (("Gratitude", "Anger"), "condition"),
        (("Old ad today", "New ad later"), "condition"),
        (("Like A", "Like B"), "condition"),
    ],
)
def test_a_factor_is_named_by_its_arms(arms, name):
    design = design_of(*blocks(*arms))

    assert list(design.factors) == list(factors(design)) == [name]


def test_a_command_that_uses_a_factors_former_name_keeps_it():
    flags = DesignFlags(answer=["random_block=Anger"])

    assert read_design(survey(*blocks("Joy", "Anger")), flags).design().pages.fixed_levels == {"random_block": "Anger"}


def test_arms_that_each_raise_a_flag_are_named_by_it():
    design = design_of(randomizer(setting(Wages="1"), setting(Control="1")), rating("like", "${e://Field/Wages}?"))

    assert factors(design) == {"condition": ("Control", "Wages")}


@pytest.mark.parametrize(
    ("levels", "control"),
    [
        (("fear", "hope", "control"), "control"),
        (("pill", "placebo"), "placebo"),
        (("voucher", "none"), "none"),
        (("gun control", "taxes", "baseline"), "baseline"),
        (("high control", "low control"), "high control"),
        (("fear", "hope"), "fear"),
    ],
)
def test_yaml_and_a_qsf_have_the_same_control(levels, control):
    (in_qsf,) = factors(design_of(*blocks(*levels))).values()

    assert in_qsf[0] == factors(read_design(listed(*levels)).design())["ad"][0] == control
    assert factors(as_first_stored(listed(*levels)))["ad"] == levels


def test_a_code_is_the_control_by_its_block_or_as_zero():
    arms = randomizer(*(setting(cond=code) for code in "12"))
    shown = (
        branch(field_is("cond", code), block(name, passage(name))) for code, name in [("1", "Fear"), ("2", "Control")]
    )
    flag = randomizer(setting(treat="1"), setting(treat="0")), rating("like", "${e://Field/treat}?")

    assert factors(design_of(arms, *shown, rating("like"))) == {"cond": ("2", "1")}
    assert factors(design_of(*flag)) == {"treat": ("0", "1")}


def test_a_mixed_design_gives_each_effect_once():
    def of_city(design):
        estimands = estimands_of(design)
        return [own.variable.id for own in estimands for effect in own.contrasts if list(effect.levels) == ["city"]]

    assert of_city(read_design(MIXED).design()) == ["fair"]
    assert of_city(read_design({**MIXED, "analysis": {"outcomes": ["fair_low"]}}).design()) == ["fair_low"]
    assert of_city(as_first_stored(MIXED)) == ["fair", "fair_low", "fair_middle", "fair_high"]
    assert not plan_of(read_design(MIXED).design()).left_out


@pytest.mark.parametrize(
    ("arms", "crossed"),
    [
        (PARTIES, [("Rep", "Dem"), ("Gain", "Loss")]),
        (
            ("$5 - Eco label", "$5 - No label", "$10 - Eco label", "$10 - No label"),
            [("$5", "$10"), ("No label", "Eco label")],
        ),
        (("Fear 1", "Fear 2", "Hope 1", "Hope 2"), None),
        (("RepGain", "RepLoss", "DemGain", "IndLoss"), None),
        (("Control", *PARTIES), [("Control", *PARTIES), ("Rep", "Dem"), ("Gain", "Loss")]),
    ],
)
def test_arms_whose_names_cross_are_a_factorial(arms, crossed):
    assert list(factors(design_of(*blocks(*arms))).values()) == (crossed or [arms])


def test_crossed_arms_stay_whole_if_asked_and_in_a_stored_run():
    whole = {"condition": PARTIES}

    assert factors(design_of(*blocks(*PARTIES), analysis={"factors": ["condition"]})) == whole
    assert factors(as_first_stored(survey(*blocks(*PARTIES)))) == whole


@pytest.mark.parametrize("control", [(), ("Control",)])
def test_four_arms_lead_to_the_names_that_cross_them(control):
    steps = blocks("Oak", "Elm", "Ash", "Fir", *control)
    (hint,) = (line for line in plan_lines(design_of(*steps)) if "2 x 2" in line)

    named = design_of(*steps, **yaml.safe_load(hint[hint.index("names:") :]))

    assert list(factors(named).values())[len(control) :] == [("low", "high"), ("near", "far")]


def test_a_draft_of_crossed_arms_gives_the_same_plan():
    design = design_of(*blocks(*PARTIES))
    drafted = yaml.safe_load(draft_of(design, "s.qsf"))

    assert factors(design_of(*blocks(*PARTIES), analysis=drafted["analysis"])) == factors(design)


def test_arms_that_combine_two_texts_or_two_blocks_are_a_factorial():
    long = "This sentence only makes the text too long to be a level's name."
    pairs = list(product(("Rain", "Snow"), ("Win", "Lose")))
    by_fields = (setting(start=f"{long} {start}", end=f"{long} {end}") for start, end in pairs)
    by_blocks = (group(passage(start), passage(end)) for start, end in pairs)
    asked = rating("like", "${e://Field/start} ${e://Field/end}")

    assert factors(design_of(randomizer(*by_fields), asked)) == {"start": ("Rain", "Snow"), "end": ("Win", "Lose")}
    assert list(factors(design_of(randomizer(*by_blocks), asked)).values()) == [("Rain", "Snow"), ("Win", "Lose")]


def test_every_attribute_of_a_vignette_is_on_the_first_screen():
    draws = (randomizer(setting(**{name: "this"}), setting(**{name: "that"})) for name in "abcde")

    lines = plan_lines(design_of(*draws, rating("like", " ".join(f"${{e://Field/{name}}}" for name in "abcde"))))

    assert [line[:9] for line in lines] == [*(f"{name}: that a" for name in "abcde"), "  each on"]


def test_experiments_that_ask_the_same_may_be_one_study():
    steps = []
    for shop in ("Hotel", "Taxi", "Bank"):
        asked = (
            rating(f"{shop}_{word}", f"Is the fee for ${{e://Field/{shop}}} {word} to you?") for word in ("fair", "new")
        )
        steps += [randomizer(setting(**{shop: "service"}), setting(**{shop: "cleaning"})), block(shop, *asked)]

    (request,) = plan_of(design_of(*steps)).requests

    assert "and other blocks ask much the same" in request.text


def test_an_arm_that_sets_each_field_to_none_is_the_added_control():
    cells = [*product(("peer", "expert"), ("weak", "strong")), ("none", "none")]
    arms = randomizer(*(setting(source=source, case=case) for source, case in cells))

    whole, *parts = factors(design_of(arms, rating("y", text="${e://Field/source} ${e://Field/case}?"))).items()

    assert whole[1][0] == "none, none"
    assert parts == [("source", ("peer", "expert")), ("case", ("weak", "strong"))]
