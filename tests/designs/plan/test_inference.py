"""Which effects a design has, with no plan written and with one."""

import json
from itertools import product
from pathlib import Path

import pytest

from silab import InputError, draft
from silab.cli.main import run
from silab.designs.plan import plan_of, walked_in
from silab.designs.plan.writing import plan_lines
from silab.designs.questionnaires import read_design
from tests.conftest import ROOT
from tests.qsf import (
    END,
    block,
    branch,
    chose,
    field_is,
    group,
    logic,
    matrix,
    passage,
    question,
    randomizer,
    saved,
    setting,
    survey,
    typed,
)

CASES = ROOT / "tests" / "cases"
SCALE = ("Not at all", "Slightly", "Very")


def rating(tag, text=None, **more):
    return question(tag, text=text, choices=SCALE, **more)


def texts(name, *levels):
    return randomizer(*(block(level, passage(f"{name}_{level}")) for level in levels))


def design_of(*steps, **keys):
    return read_design({**survey(*steps), **keys}).design()


def effects(design):
    """Each as (measure, level, control)."""
    found = []
    for experiment in plan_of(design).experiments:
        for measure, factor in product(experiment.measures, (*experiment.factors, *experiment.within)):
            found += [(measure.name, level, factor.levels[0]) for level in factor.levels[1:]]
    return found


def crossings(design):
    return {
        (tuple(factor.levels[1] for factor in found.factors), tuple(measure.id for measure in found.measures))
        for found in plan_of(design).experiments
    }


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("asked_before", [("keen", "Bonus", "Plain")]),
        ("treatment_in_question", [("keen", "Bonus", "Plain"), ("member = Yes", "Bonus", "Plain")]),
        ("order", [("sum", "Sums first", "Judge first"), ("fair", "Sums first", "Judge first")]),
        ("one_of_two_texts", [("keen", "$90 a month", "$10 a month")]),
        ("two_of_three_blocks", [("keen", "A + C", "A + Bb"), ("keen", "Bb + C", "A + Bb")]),
    ],
)
def test_the_flow_shows_which_effects_there_are(name, expected):
    assert effects(read_design(CASES / f"{name}.qsf").design()) == expected


def test_what_is_asked_before_the_draw_is_a_covariate():
    assert "home" in plan_of(read_design(CASES / "asked_before.qsf").design()).covariates


def test_an_outcome_that_is_also_asked_before_the_treatment_gets_its_effect_afterwards():
    arms = [block(arm, passage(f"{arm}_text"), rating(f"{arm}_post", "How keen?")) for arm in ("plain", "bonus")]

    (experiment,) = plan_of(design_of(rating("pre", "How keen?"), randomizer(*arms))).experiments

    assert [measure.questions for measure in experiment.measures] == [("plain_post", "bonus_post")]


def test_a_pretest_in_one_arm_alone_is_not_taken_for_the_others_outcome():
    tested = block("tested", rating("pre", "How keen?"), passage("story"), rating("post", "How keen?"))

    plan = plan_of(design_of(randomizer(tested, block("untested", passage("tale"), rating("only", "How keen?")))))

    assert not plan.experiments
    assert set(plan.requests[0].questions) == {"pre", "post", "only"}


def test_copies_are_matched_by_their_words_where_the_arms_order_them_differently():
    words = {"trust": "How far do you trust the {}?", "like": "Would you say that you like this {}?"}
    man = block("man", *(rating(f"{name}_m", words[name].format("man")) for name in ("trust", "like")))
    robot = block("robot", *(rating(f"{name}_r", words[name].format("robot")) for name in ("like", "trust")))

    measures = plan_of(design_of(randomizer(man, robot))).measures

    assert {own.id: own.questions for own in measures} == {
        "trust": ("trust_m", "trust_r"),
        "like": ("like_m", "like_r"),
    }


def test_each_randomizer_is_taken_with_its_own_questions():
    pairs = [[block(f"S{n}", passage(f"t{n}"), rating(f"r{n}")) for n in (2 * k, 2 * k + 1)] for k in range(30)]

    design = design_of(randomizer(*(randomizer(*pair) for pair in pairs), pick=30))

    assert effects(design) == [(f"r{2 * k}", f"S{2 * k + 1}", f"S{2 * k}") for k in range(30)]
    assert len(plan_of(design).omitted["condition"]) == 29


def test_an_outcome_gets_no_effect_of_an_experiment_that_may_come_after_it():
    pairs = [[block(f"S{n}", passage(f"t{n}"), rating(f"r{n}")) for n in (2 * k, 2 * k + 1)] for k in range(2)]
    experiments = [randomizer(*pair) for pair in pairs]

    shuffled = design_of(randomizer(*experiments, pick=2), analysis={"outcomes": ["r2"]})
    in_a_row = design_of(*experiments, analysis={"outcomes": ["r2"]})

    assert effects(shuffled) == [("r2", "S3", "S2")]
    assert effects(in_a_row) == [("r2", "S3", "S2"), ("r2", "S1", "S0")]


def test_treatments_that_are_read_together_are_crossed():
    design = design_of(texts("price", "cheap", "dear"), texts("brand", "old", "new"), rating("buy"))

    assert crossings(design) == {(("dear", "new"), ("buy",))}


def test_a_question_between_two_treatments_parts_them_unless_it_is_a_check_or_they_are_chosen():
    def steps(between):
        return texts("price", "cheap", "dear"), rating(between), texts("brand", "old", "new"), rating("buy")

    chosen = design_of(*steps("fair"), analysis={"factors": ["condition", "condition_2"]})

    assert crossings(design_of(*steps("fair"))) == {(("dear",), ("fair",)), (("new",), ("buy",))}
    assert "condition on buy" in plan_of(design_of(*steps("fair"))).left_out[0]
    assert (("dear", "new"), ("buy",)) in crossings(design_of(*steps("manip_check")))
    assert (("dear", "new"), ("buy",)) in crossings(chosen)


def test_a_field_reaches_only_from_where_it_is_used():
    fields = randomizer(setting(price="5"), setting(price="9"))

    design = design_of(fields, rating("hungry"), passage("offer", "It is ${e://Field/price}."), rating("buy"))

    assert effects(design) == [("buy", "9", "5")]


def test_an_empty_cell_makes_each_of_the_others_a_level():
    fields = [randomizer(setting(**{name: "a"}), setting(**{name: "b"})) for name in ("f", "g")]
    gone = branch(field_is("f", "b"), branch(field_is("g", "b"), END))

    design = design_of(*fields, gone, rating("buy", "Buy ${e://Field/f} ${e://Field/g}?"))

    assert effects(design) == [("buy", "a, b", "a, a"), ("buy", "b, a", "a, a")]


def test_arms_that_answers_open_get_no_effect():
    arms = [branch(chose("party", key), block(name, passage(name))) for key, name in ((1, "left"), (2, "right"))]

    plan = plan_of(design_of(question("party"), randomizer(*arms), rating("vote")))

    assert not plan.experiments
    assert "own answers decide" in plan.left_out[0]


def test_arms_are_named_by_blocks_fields_or_words_and_the_control_comes_first():
    arms = [
        group(setting(said="<b>We are sorry.</b>"), block("Apology", passage("a"))),
        setting(said="voucher"),
        group(block("Block 7", passage("b", "The train is late because of snow on the line"))),
        group(block("Control group", passage("c"))),
    ]

    (factor,) = plan_of(design_of(randomizer(*arms), rating("angry", "${e://Field/said} Angry?"))).factors

    assert factor.levels == ("Control group", "Apology", "voucher", "The train is late")


def test_consent_contact_details_and_facts_about_a_person_are_no_outcomes():
    consent = question("Q1", text="Your participation is voluntary. Go on?")
    organs = block("donor", passage("law", "Informed consent is presumed."))
    steps = consent, randomizer(organs, block("none", passage("x"))), rating("give"), question("sex", text="Your sex")
    design = design_of(*steps, typed("pay", text="What is your Prolific ID?"))

    assert [measure.id for measure in plan_of(design).measures] == ["give"]
    assert plan_of(design).paperwork == {"QIDQ1", "QIDpay"}
    assert [name for name, *_ in effects(design_of(*steps, analysis={"outcomes": ["sex"]}))] == ["sex = Yes"]


def test_a_study_about_consent_keeps_its_texts_and_questions():
    about = passage("law", "Doctors must get informed consent, says the ethics committee.")
    views = block("Consent attitudes", about, question("consent_needed", text="Is informed consent needed?"))

    assert not plan_of(design_of(views)).paperwork


def default_study():
    opt_out = question("out", text="You are with Green.", choices=("Stay with Green", "Switch to Grey"))
    opt_in = question("in", text="You are with Grey.", choices=("Stay with Grey", "Switch to Green"))
    return randomizer(opt_out, opt_in)


GREEN = {"green": {"default": {"opt_out": "out = Stay with Green", "opt_in": "in = Switch"}}}


def test_arms_whose_options_differ_ask_for_a_measure():
    design = design_of(default_study())

    assert not effects(design)
    assert "out = <option>" in "\n".join(plan_lines(design))


def test_a_factor_made_of_questions_takes_the_place_of_the_draw():
    design = design_of(default_study(), measures=GREEN, analysis={"control": {"default": "opt_in"}})

    (experiment,) = plan_of(design).experiments
    (part,) = experiment.parts_in(experiment.measures[0], {"default": "opt_in"})

    assert effects(design) == [("green", "opt_out", "opt_in")]
    assert (part.question.id, part.chosen, experiment.within) == ("in", ("Switch to Green",), ())
    assert not plan_of(design).requests


def test_questions_that_one_person_answers_are_compared_within_subjects_and_over_stimuli():
    stories = [rating(f"{kind}{number}") for kind in ("sad", "glad") for number in range(4)]
    mood = {"mood": {"story": {"sad": "sad*", "glad": "glad?"}}}

    (experiment,) = plan_of(design_of(texts("music", "off", "on"), *stories, measures=mood)).experiments

    assert [[factor.name for factor in own] for own in (experiment.factors, experiment.within)] == [
        ["condition"],
        ["story"],
    ]
    assert experiment.measures[0].over_stimuli


@pytest.mark.parametrize(("laps", "within"), [(2, [("thing 1", "thing 2")]), (8, [])])
def test_a_short_loop_is_a_factor_and_a_long_one_a_sample(laps, within):
    rows = {str(lap): {"1": f"thing {lap}"} for lap in range(1, laps + 1)}
    loop = block("loop", rating("like", "Like ${lm://Field/1}?"), Looping="Static", LoopingOptions={"Static": rows})

    (experiment,) = plan_of(design_of(texts("music", "off", "on"), loop)).experiments

    assert [factor.levels for factor in experiment.within] == within
    assert (len(experiment.measures[0].parts), experiment.measures[0].over_stimuli) == (laps, not within)


def test_names_rename_levels_and_questions_and_can_join_levels():
    arms = randomizer(*(setting(said=f"<p>{word}</p>") for word in ("Sorry", "Pardon", "Tough")))
    steps = arms, matrix("Q11", text="${e://Field/said}")

    design = design_of(*steps, names={"FL_2": "Apology", "Pardon": "Apology", "Q11_1": "Tea"})

    assert effects(design) == [("Tea", "Tough", "Apology"), ("Q11_2", "Tough", "Apology")]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"measures": {"m": ["nothing*"]}}, "measure m: Unknown question or pattern 'nothing"),
        ({"measures": {"m": ["out", "in"]}}, "Name the option that counts in each"),
        ({"measures": {"m": ["out = Leave", "in = Stay"]}}, "Unknown option of out 'Leave'"),
        ({"measures": {"m": {"f": {"a": "out = Stay", "b": "out = Switch"}}}}, "out is at both a and b of f"),
        ({"measures": {"m": {"f": {"a": "out"}}}}, "measures"),
        ({"names": {"FL_99": "x"}}, "Unknown level, factor or question in `names` 'FL_99'"),
        ({"measures": GREEN, "analysis": {"control": {"default": "x"}}}, "Unknown level of default in `control`"),
        ({"analysis": {"control": {"colour": "x"}}}, "Unknown factor in `control` 'colour'"),
        ({"analysis": {"factors": ["colour"]}}, "Unknown factor in `factors` 'colour'"),
    ],
)
def test_a_mistake_in_the_plan_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        design_of(default_study(), **keys)


def test_a_walk_in_a_cell_reads_that_cells_version():
    design = read_design(CASES / "one_of_two_texts.qsf").design()
    (experiment,) = plan_of(design).experiments

    for cell in experiment.cells:
        read = " ".join(shown.text for shown in walked_in(design, experiment, cell).shown)
        assert [level for level in experiment.factors[0].levels if level in read] == list(cell.values())


def test_a_draft_gives_the_plan_that_it_was_made_from(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    shown = [
        rating(f"keen: {arm}", f"Keen on {arm}?", DisplayLogic=logic(field_is("arm", arm))) for arm in ("yes", "1.0")
    ]
    name = saved(randomizer(setting(arm="yes"), setting(arm="1.0")), *shown, question("# join", text='Join\n"us"?'))

    Path("plan.yaml").write_text(draft(name))

    assert effects(read_design("plan.yaml").design()) == effects(read_design(name).design()) != []


def test_check_opens_with_the_plan_and_draft_prints_it(capsys):
    run(["check", str(CASES / "asked_before.qsf")])
    assert capsys.readouterr().out.splitlines()[:2] == ["What this study compares", "condition: Bonus against Plain"]

    run(["check", str(CASES / "asked_before.qsf"), "--json"])
    assert json.loads(capsys.readouterr().out)["plan"]["experiments"][0]["measures"][0]["id"] == "keen"

    run(["draft", str(CASES / "asked_before.qsf")])
    assert "condition: Plain" in capsys.readouterr().out
