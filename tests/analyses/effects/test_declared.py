import csv
import io
import json
import random
import re
import shutil
from pathlib import Path

import numpy as np
import pandas
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import TTestIndPower

from silab.analyses.effects.showing.sharing import without_rare_groups
from tests.conftest import ROOT
from tests.forecasts import json_of, passes_check
from tests.scripted import answer, say, slots_of, subject

SCANDAL = (ROOT / "examples" / "scandal.yaml").read_text(encoding="utf-8")
QUESTIONS = SCANDAL[: SCANDAL.index("scales:")]
AGREE = ["Strongly disagree", "Disagree", "Neither", "Agree", "Strongly agree"]
ITEMS = ["honest", "dependable", "liar", "corrupt"]
LISTS = """
factors: {list: [long, short]}
questions:
  - {id: three, text: How many of three?, scale: [0, 1, 2, 3], only: {list: short}}
  - {id: four, text: How many of four?, scale: [0, 1, 2, 3, 4], only: {list: long}}
lists: {upset: {control: three, treated: four}}
"""
ONE_LIST = """
factors: {list: {short: "a, b, c", long: "a, b, c, d"}}
questions: [{id: count, text: "How many of {list}?", number: {min: 0, max: 4, whole: true}}]
lists: {upset: {question: count, factor: list, control: short, items: 3}}
"""


def planted(request, noise=0.6):
    """An apology raises trust by 0.8, and the subject's own party by 1. One in five misremembers."""
    draw = random.Random(request.system + request.prompt)
    sorry, party = "apologises in" in request.prompt, re.search(r"party: (Democrat|Republican)", request.system)
    trust = 2.3 + 0.8 * sorry + bool(party and f"A {party[1]}" in request.prompt) + draw.gauss(0, 0.4)
    answers = []
    for id_, (_, instruction) in slots_of(request.prompt).items():
        level = min(4, max(0, round(trust - 1 + draw.gauss(0, noise))))
        given = AGREE[4 - level if re.search(rf"(liar|corrupt)\W+\[{id_}\]", request.prompt) else level]
        if "Resigned" in instruction:
            given = "Resigned" if draw.random() < 0.2 else "Apologised" if sorry else "Denied it"
        answers.append({"id": id_, "answer": [given]})
    return say(json.dumps({"answers": answers}))


@pytest.fixture
def pilot(silab, claude):
    claude.script = planted

    def run(text, *flags):
        Path("design.yaml").write_text(text, encoding="utf-8")
        return silab("pilot", "design.yaml", *claude.flags, "--out", "run", "--json", *flags)

    return run


def people(n=300):
    draw = np.random.default_rng(0)
    frame = pandas.DataFrame(
        {
            "senator": draw.choice(["dem", "rep"], n),
            "response": draw.choice(["deny", "apology"], n),
            "party": draw.choice(["Democrat", "Independent", "Republican"], n),
            "age": draw.integers(18, 80, n),
            "weight": draw.uniform(0.5, 2, n),
            "recall": draw.choice(["Denied it", "Apologised"], n),
        }
    )
    trust = 3 + 0.4 * (frame.response == "apology") + draw.normal(0, 0.5, n)
    for item in ITEMS:
        frame[item] = np.clip(np.round(trust + draw.normal(0, 1, n)), 1, 5)
    frame["trust"] = frame[ITEMS].mean(axis=1)
    frame[ITEMS[2:]] = 6 - frame[ITEMS[2:]]
    frame.drop(columns="trust").to_csv("people.csv", index=False)
    return frame.assign(s=(frame.senator == "rep") - 0.5, r=(frame.response == "apology") - 0.5)


def with_people(silab):
    return json_of(silab("analyze", "run", "--human", "people.csv", "--json"))["analyses"][0]


def effect(found, name="trust", **levels):
    return next(one for one in found["effects"] if one["id"] == name and one["levels"] == levels)


def moderated(found):
    return [effect for effect in found["effects"] if effect["method"] == "moderated"]


def same(ours, fit, term):
    return (ours["estimate"], ours["se"]) == pytest.approx((fit.params[term], fit.bse[term]))


def test_the_example_recovers_what_was_planted_and_shows_it_everywhere(pilot, silab):
    found = json_of(pilot(SCANDAL, "--n", 120))
    apology = effect(found["outcomes"], response=["apology", "deny"])
    own_party = effect(found["moderators"], senator=["rep", "dem"], party=["Republican", "Democrat"])
    wide = pandas.read_csv(io.StringIO(silab("export", "run", "--wide").out))
    right = wide.recall == wide.response.map({"deny": "Denied it", "apology": "Apologised"})
    wide["trust"] = (wide.honest + wide.dependable + 12 - wide.liar - wide.corrupt) / 4

    assert apology["interval"][0] < 0.8 < apology["interval"][1] < 1.2
    assert 1 < own_party["interval"][0] < 2 < own_party["interval"][1]
    for ours, rows in ((apology, wide), (apology["passed"], wide[right])):
        means = rows.groupby(["response", "senator"]).trust.mean()
        assert (ours["n"], ours["estimate"]) == (len(rows), pytest.approx((means["apology"] - means["deny"]).mean()))
    assert sum(cell["passed"] for cell in found["checks"]["checks"][0]["cells"]) == right.sum()
    assert not found["scales"]["warnings"]
    assert "never shown" not in str(found["moderators"]["warnings"])
    for shown in (silab("analyze", "run", "--all").out, Path("run/report.html").read_text(encoding="utf-8")):
        for part in ("Scale trust", "Manipulation check recall", "subjects who passed", "where party is Republican"):
            assert part in shown
    plan = json_of(silab("power", "run", "--question", "trust", "--sd", 1, "--effect", 0.4, "--json"))
    each = TTestIndPower().solve_power(0.4, alpha=0.05, power=0.8)
    assert found["checks"]["failed"] == pytest.approx(1 - right.mean(), abs=0.02)
    assert plan["effects"][0]["needs"][0]["people"] == pytest.approx(2 * each, abs=5)
    assert moderated(plan)[0]["needs"][0]["people"] > 4 * plan["effects"][0]["needs"][0]["people"]


def test_peoples_figures_are_statsmodels_and_a_changed_plan_costs_no_call(pilot, silab, claude):
    claude.script = lambda request: planted(request, noise=0.05)
    found, frame = json_of(pilot(SCANDAL, "--n", 48)), people()
    assert "than people usually" in found["scales"]["warnings"][0]
    found, apology = with_people(silab), {"response": ["apology", "deny"]}
    assert "against their" in found["scales"]["warnings"][0]
    assert same(effect(found["outcomes"], **apology)["human"], smf.ols("trust ~ s * r", frame).fit(cov_type="HC2"), "r")
    fit = smf.ols("trust ~ s * r * party", frame).fit(cov_type="HC2")
    assert same(effect(found["moderators"], **apology, party=["Democrat"])["human"], fit, "r")
    between = effect(found["moderators"], **apology, party=["Republican", "Democrat"])
    assert same(between["human"], fit, "r:party[T.Republican]")

    claude.script = None
    plan = "{outcomes: [trust, honest], moderators: age, covariates: [party], weighted: true}"
    assert pilot(f"{SCANDAL[: SCANDAL.index('analysis:')]}analysis: {plan}", "--n", 48).code == 0
    found = with_people(silab)
    passed = frame[(frame.recall == "Apologised") == (frame.response == "apology")]
    for who, rows in (("human", frame), ("human_passed", passed)):
        ours = [effect(found["outcomes"], name, **apology)[who] for name in ("trust", "honest")]
        assert same(ours[0], smf.wls("trust ~ s * r + party", rows, weights=rows.weight).fit(cov_type="HC2"), "r")
        assert [one["p_holm"] for one in ours] == pytest.approx(
            multipletests([one["p"] for one in ours], method="holm")[1]
        )
    fit = smf.wls("trust ~ s * r * age + party", frame, weights=frame.weight).fit(cov_type="HC2")
    assert same(effect(found["moderators"], **apology, age=["per unit"])["human"], fit, "r:age")
    at = next(one for one in found["moderators"]["effects"] if "response" in one["levels"])
    fit = smf.wls(f"trust ~ s * r * I(age - {at['levels']['age'][0]}) + party", frame, weights=frame.weight).fit(
        cov_type="HC2"
    )
    assert same(at["human"], fit, "r")
    assert "changed after answers had been collected" in silab("analyze", "run").out


def test_off_scale_answers_fail_a_check_and_leave_a_gap_in_a_scale(pilot, silab, claude):
    claude.script = lambda request: answer(request.options[0])
    design = """
    factors: {price: [low, high]}
    vignette: "It is {price}."
    questions:
      - {id: a, text: A?, scale: &s [Bad, Fine, Good], off_scale: {Unsure: 9}}
      - {id: b, text: B?, scale: *s}
      - {id: awake, text: Choose Good., scale: *s, off_scale: {Unsure: 9}}
      - {id: sex, text: Sex?, options: [F, M]}
    scales: {whole: [a, b], part: {items: [a, b], reverse: b, least: 1, score: sum}}
    checks: {awake: Good}
    analysis: {moderators: [sex]}
    """
    assert "asked after the treatment" in pilot(design, "--n", 4).err
    Path("people.csv").write_text("price,a,b,awake\nlow,Good,Bad,Good\nlow,9,Fine,Unsure\nlow,1,1,9\nhigh,2,2,\n")
    found = with_people(silab)
    whole, part = (one["human"]["cells"][0] for one in found["scales"]["scales"])
    low, high = (cell["human"] for cell in found["checks"]["checks"][0]["cells"])

    assert (whole["n"], whole["unscored"], whole["estimate"]) == (2, 1, 1.5)
    assert (part["n"], part["estimate"]) == (3, pytest.approx((6 + 4 + 4) / 3))
    assert (low["passed"], low["n"], high["n"], high["unanswered"]) == (1, 3, 0, 1)
    assert "has no sex" in str(found["moderators"]["warnings"])


def write_counts(by_level, columns):
    rows = [{"list": level, columns[level]: count} for level, its in by_level.items() for count in its]
    pandas.DataFrame(rows).to_csv("people.csv", index=False)


@pytest.mark.parametrize(
    ("design", "columns"),
    [(LISTS, {"short": "three", "long": "four"}), (ONE_LIST, {"short": "count", "long": "count"})],
)
def test_a_list_experiment_is_treated_minus_control_with_its_ceiling_and_floor(pilot, silab, claude, design, columns):
    def one_more(request):
        count = 1 + bool(re.search("four|, d", request.prompt))
        return answer(str(count) if request.options else count)

    claude.script = one_more
    assert json_of(pilot(design, "--n", 8))["lists"]["effects"][0]["estimate"] == 1
    counts = {"short": [0, 1, 2, 3, 3] * 30, "long": [0, 0, 0, 3, 4] * 20}
    write_counts(counts, columns)
    found = with_people(silab)["lists"]
    fit = smf.ols("y ~ x", pandas.DataFrame({"y": counts["short"] + counts["long"], "x": [0] * 150 + [1] * 100})).fit(
        cov_type="HC2"
    )

    assert same(effect(found, "upset", list=["long", "short"])["human"], fit, "x")
    assert [(one["human"]["floor"], one["human"]["ceiling"]) for one in found["lists"]] == [(0.2, 0.4), (0.6, 0.2)]
    assert all(part in str(found["warnings"]) for part in ("a ceiling: 40%", "a floor: 20%", "adding one item"))
    plan = json_of(silab("power", "run", "--question", "upset", "--sd", 1, "--effect", 0.1, "--json"))
    assert plan["effects"][0]["needs"][0]["people"] == pytest.approx(
        2 * TTestIndPower().solve_power(0.1, None, 0.05, 0.8), abs=2
    )


def test_the_race_and_politics_list_experiment(pilot, silab, claude, shared_data):
    claude.script = lambda request: answer("1")
    with (shared_data / "conjoint" / "list_experiments.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if (row["study"], row["group"]) == ("race", "all")]
    tallies = {("short", "long")[int(row["treat"])]: json.loads(row["counts"]) for row in rows}
    counts = {level: [count for count, n in its.items() for _ in range(n)] for level, its in tallies.items()}
    write_counts(counts, {"short": "three", "long": "four"})
    pilot(LISTS, "--n", 4)

    assert round(with_people(silab)["lists"]["effects"][0]["human"]["estimate"], 3) == 0.068


MIXED = QUESTIONS + "  - {id: tip, text: Tip?, number: {min: 0, max: 10}, only: {senator: dem, response: deny}}\n"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (QUESTIONS + "scales: {trust: [honest, lair]}", "Did you mean 'liar'"),
        (QUESTIONS + "scales: {trust: {items: [honest, liar], reverse: corrupt}}", "item in reverse"),
        (QUESTIONS + "scales: {trust: [honest, recall]}", "no ordered answers"),
        (QUESTIONS + "scales: {liar: [honest, corrupt]}", "names more than one"),
        (MIXED + "scales: {trust: [honest, tip]}", "mixed ranges"),
        (MIXED + "analysis: {outcomes: tip}", "too few cells"),
        (MIXED + "analysis: {covariates: tip}", "never asked in the cell dem/apology"),
        (MIXED + "checks: {tip: {senator: {rep: 3}}}", "that cell is empty"),
        (QUESTIONS + "checks: {recall: Denied}", "Unknown option"),
        (QUESTIONS + "checks: {recall: {response: {sorry: Apologised}}}", "level of response"),
        (SCANDAL.replace("[party]", "[liar]"), "part of the outcome"),
        (LISTS.replace("[0, 1, 2, 3]", "[No, One, Two, Three]"), "must ask for a count"),
        (LISTS.replace(", only: {list: long}", ""), "its own level"),
        (LISTS.replace("control: three, treated: four", "control: four, treated: three"), "goes up to 3"),
        ("design: ../other.qsf", "in or under"),
    ],
)
def test_what_cannot_work_is_named_before_any_call(pilot, silab, claude, text, named):
    for done in (pilot(text), silab("check", "design.yaml", *claude.flags)):
        assert done.code == 2
        assert named in done.err
    assert not claude.requests


def test_a_field_that_the_personas_lack_stops_only_a_pilot(pilot, silab, claude):
    piloted, checked = pilot(SCANDAL.replace("[party]", "[partie]")), silab("check", "design.yaml")
    assert (piloted.code, checked.code, claude.requests) == (2, 0, [])
    assert all("Did you mean 'party'" in text for text in (piloted.err, checked.out))


def test_a_covariate_that_the_treatment_can_move_is_not_adjusted_for(pilot, silab, claude):
    claude.script = subject
    design = """
    factors: {price: [low, high]}
    vignette: "It is {price}."
    questions: [{id: buy, text: Buy?, scale: &s [Bad, Fine, Good]}, {id: mood, text: Mood?, scale: *s}]
    analysis: {outcomes: [buy], covariates: [mood]}
    """
    pilot(design, "--n", 4)
    rows = ["low,1,1", "low,2,2", "low,1,1", "low,2,2", "high,2,2", "high,3,3", "high,2,2", "high,3,3"]
    Path("people.csv").write_text("\n".join(["price,buy,mood", *rows]))
    outcomes = with_people(silab)["outcomes"]

    assert outcomes["effects"][0]["human"]["estimate"] == pytest.approx(1)
    assert outcomes["covariates"] == []
    assert "not adjusted for it" in outcomes["warnings"][0]


def test_an_empty_cell_is_named_before_any_call(pilot):
    assert "No subject is in the cell" in json_of(pilot(SCANDAL, "--n", 3, "--dry-run"))["warnings"][0]


@pytest.mark.parametrize("strategy", ["demographics", "rules_only", "full_framework"])
def test_show_adds_one_field_to_what_a_strategy_shows(pilot, strategy):
    flags = "--dry-run", "--strategy", strategy
    plain, shown = (
        json_of(pilot(QUESTIONS, *flags, *more))["examples"][0]["system"] for more in ((), ("--show", "party"))
    )
    added = [line for line in shown.splitlines() if line not in plain.splitlines() and ": " in line]

    assert len(added) == 1
    assert re.fullmatch("party: (Democrat|Independent|Republican)", added[0])


@pytest.mark.parametrize("strategy", ["demographics", "rules_only", "full_framework"])
def test_subjects_see_a_declared_moderator(pilot, strategy):
    planned = json_of(pilot(SCANDAL, "--dry-run", "--strategy", strategy))

    assert all(len(re.findall("^party( id)?: ", trial["system"], re.MULTILINE)) == 1 for trial in planned["examples"])
    assert "never shown" not in str(planned["warnings"])


def test_a_run_whose_subjects_never_saw_the_moderator_goes_on_so_and_shows_no_effect_by_it(pilot, silab, claude):
    pilot(SCANDAL.replace("moderators: [party]", ""), "--n", 12)
    calls = len(claude.requests)
    found = json_of(pilot(SCANDAL, "--n", 24))
    shown = silab("analyze", "run").out
    plan = json_of(silab("power", "run", "--json"))

    assert len(claude.requests) == 2 * calls
    assert not any("party" in request.system for request in claude.requests)
    assert all(effect["unseen"] for effect in found["moderators"]["effects"])
    assert "never shown their party" in shown
    assert "where party is" not in shown
    assert plan["effects"]
    assert not moderated(plan)
    people()
    assert "where party is" in silab("analyze", "run", "--human", "people.csv").out


def test_a_small_file_declares_the_scales_of_a_qsf(pilot, claude):
    choices = {str(at): {"Display": label} for at, label in enumerate(AGREE, start=1)}
    question = {"QuestionType": "MC", "Selector": "SAVR", "Choices": choices, "ChoiceOrder": list(choices)}
    elements = [{"Type": "Question", "QuestionID": f"QID{at}"} for at in range(4)]
    payloads = [
        ("BL", [{"ID": "BL_1", "Type": "Default", "BlockElements": elements}]),
        ("FL", {"Type": "Root", "Flow": [{"Type": "Block", "ID": "BL_1"}]}),
        *(
            ("SQ", {**question, "QuestionID": f"QID{at}", "DataExportTag": item, "QuestionText": f"Is he {item}?"})
            for at, item in enumerate(ITEMS)
        ),
    ]
    Path("study.qsf").write_text(
        json.dumps(
            {
                "SurveyElements": [
                    {"Element": k, "PrimaryAttribute": "QuestionID" in v and v["QuestionID"], "Payload": v}
                    for k, v in payloads
                ]
            }
        )
    )
    found = json_of(pilot("design: study.qsf\nscales: {trust: [honest, dependable]}", "--n", 12))

    assert found["scales"]["scales"][0]["n"] == 12


def test_a_models_failures_and_spread_never_size_a_study_of_people(pilot, silab, claude):
    screen = '  - {if: recall == "Resigned", then: {end: screened}}\n  - {id: more, text: More?, scale: *agree}\n'
    design = SCANDAL.replace("scales:", f"{screen}scales:").replace("[party]", "[party, recall, more]")
    aim, plans, failed = ("--question", "trust", "--effect", 0.4, "--sd", 1, "--json"), [], []
    for script in (planted, subject):
        claude.script = script
        failed.append(json_of(pilot(design, "--n", 16))["checks"]["failed"])
        plan = json_of(silab("power", "run", *aim))
        plans.append([effect["needs"][0]["people"] for effect in plan["effects"]])
        shutil.rmtree("run")

    assert failed[0] < failed[1]
    assert plans[0] == plans[1]
    assert all(plans[0])


def test_a_scales_forecast_is_its_items_and_says_that_nothing_like_it_was_checked(silab, claude):
    claude.script = passes_check
    Path("design.yaml").write_text(SCANDAL, encoding="utf-8")
    json_of(silab("forecast", "design.yaml", *claude.flags, "--out", "run", "--json"))
    frame, found, apology = people(), with_people(silab), {"response": ["apology", "deny"]}
    cells = {question["id"]: question["cells"] for question in found["questions"]}
    signs = {"apology": 1 / 2, "deny": -1 / 2}
    items = [
        sum(signs.get(cell["levels"]["response"], 0) * cell["mean"]["estimate"] for cell in cells[name])
        for name in ITEMS
    ]
    observed = smf.ols("trust ~ s * r", frame).fit().params["r"]

    assert effect(found, **apology)["estimate"] == pytest.approx((items[0] + items[1] - items[2] - items[3]) / 4)
    assert effect(found["human"], **apology)["people"]["estimate"] == pytest.approx(observed)
    assert "Scales, as in trust" in found["outside"][0]
    assert not any("trust" in request.text for request in claude.requests if "X1:" not in request.text)
    plan = json_of(silab("power", "run", "--question", "trust", "--sd", 1, "--effect", 0.4, "--json"))
    assert plan["effects"][0]["people"] == pytest.approx(200, abs=4)


def test_a_small_group_of_real_respondents_is_shown_in_no_simple_effect_or_interaction():
    def entry(kind, personas, *levels):
        return {"kind": kind, "n": personas, "personas": personas, "levels": {"arm": ["b", "a"], "party": list(levels)}}

    large = [entry("simple effect", 30, "D"), entry("simple effect", 30, "R"), entry("interaction", 60, "R", "D")]
    small = [entry("simple effect", 3, "I"), entry("interaction", 33, "I", "D")]

    assert without_rare_groups([{**effect, "passed": {"personas": 9}} for effect in large] + small) == large


def test_a_question_about_weight_does_not_weight_people(pilot, silab):
    design = """
factors: {diet: [old, new]}
questions: [{id: weight, text: "Your weight after the {diet} diet?", number: {min: 40, max: 140}}]
analysis: {weighted: true}
"""
    pilot(design, "--n", 4)
    frame = pandas.DataFrame({"diet": ["old", "old", "new", "new"], "weight": [50, 130, 80, 80]})
    frame.to_csv("people.csv", index=False)
    unweighted = with_people(silab)
    frame.assign(silab_weight=[3, 1, 1, 1]).to_csv("people.csv", index=False)

    assert unweighted["effects"][0]["human"]["estimate"] == pytest.approx(-10)
    assert "no column silab_weight" in unweighted["notes"][0]
    assert with_people(silab)["outcomes"]["effects"][0]["human"]["estimate"] == pytest.approx(10)


def test_the_wide_export_has_scores_and_every_field_and_reads_back_alike(pilot, silab):
    Path("pack").mkdir()
    Path("pack/pack.yaml").write_text("{name: gym, generated: true, modules: {demographics: [sport]}}")
    for at in range(12):
        persona = {"persona_id": f"p{at}", "weight": 1 + at % 3, "traits": {"weight": 60 + at * at}}
        persona["modules"] = {"demographics": {"sport": "rowing" if at % 5 else "chess"}}
        Path(f"pack/p{at}.json").write_text(json.dumps(persona))
    declared = "scales: {model: {items: [honest, liar], reverse: [liar], score: sum}, trust: [honest, dependable]}\n"
    pilot(QUESTIONS + declared + "analysis: {covariates: [weight, sport], weighted: true}", "--pack", "pack")
    Path("people.csv").write_text(silab("export", "run", "--wide").out, encoding="utf-8")
    wide = pandas.read_csv("people.csv")
    at = wide.persona_id.str[1:].astype(int)

    assert [*wide.model_score] == [*(wide.honest + 6 - wide.liar)]
    assert [*wide.trust] == [*(wide.honest + wide.dependable) / 2]
    assert ([*wide.weight], [*wide.persona_weight]) == ([*(1 + at % 3)], [*(60 + at * at)])
    assert [*(wide.sport == "chess")] == [*(at % 5 == 0)]
    for one in with_people(silab)["outcomes"]["effects"]:
        assert one["human"]["estimate"] == pytest.approx(one["estimate"])


@pytest.mark.parametrize("cells", [("Red; Blue", "Red", "(none)"), ("1,3", "1", "(none)")])
def test_people_are_held_to_a_check_with_several_choices(pilot, silab, claude, cells):
    design = """
factors: {ad: [old, new]}
flow:
  - {id: like, text: "Do you like the {ad} ad?", scale: [Little, Much]}
  - {id: colours, text: Pick Red and Blue., several: [Red, Green, Blue]}
checks: {colours: [Red, Blue]}
"""
    claude.script = subject
    pilot(design, "--n", 2)
    frame = pandas.DataFrame({"ad": ["old"] * 4 + ["new"] * 4, "like": "Much", "colours": [*cells, ""] * 2})
    frame.to_csv("people.csv", index=False)
    theirs = with_people(silab)["checks"]["checks"][0]["cells"][0]["human"]
    frame.assign(colours=[0, 1] * 4).to_csv("people.csv", index=False)

    assert (theirs["passed"], theirs["n"], theirs["unanswered"]) == (1, 4, 0)
    assert "not held to it" in with_people(silab)["checks"]["warnings"][-1]
