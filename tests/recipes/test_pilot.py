import io
import json
import math
import random
from collections import Counter
from itertools import cycle
from pathlib import Path

import pandas
import pyreadstat
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.power import TTestIndPower

from silab import InputError, Run
from silab.prompts.rules import STRATEGIES
from tests.scripted import Fault, answer, say, subject

SCALE = ["Never", "Rarely", "Sometimes", "Often", "Always"]
DESIGN = """
factors:
  sender: {owner: The owner, clerk: A clerk}
  gift: {nothing: "", coupon: A coupon is enclosed.}
vignette: "{sender} of a bakery writes that your cake will be late. {gift} It is 100% {sorry}."
memory: true
questions:
  - {id: visit, text: How often will you visit?, scale: [Never, Rarely, Sometimes, Often, Always]}
  - {id: cancel, text: Will you cancel?, options: [Yes, No], off_scale: [Don't know]}
  - {id: tip, text: How much will you tip?, number: {min: 0, max: 100}}
"""
MIXED = """
questions:
  - {id: age, text: Rate it., scale: [Bad, Fine, Good], off_scale: {No idea: -8}}
  - {id: "2 fruits", text: Which do you eat?, several: [Apple, Pear, Plum]}
  - {id: why, text: Why?, free_text: true}
"""


def planted(request):
    """The tip is 20 higher with a coupon, and 15 more when that comes from the owner."""
    if "tip?" not in request.prompt:
        return subject(request)
    coupon, owner = "coupon" in request.prompt, "The owner" in request.prompt
    return answer(round(30 + 20 * coupon + 15 * coupon * owner + random.Random(request.system).uniform(-12, 12), 2))


@pytest.fixture
def pilot(silab, claude):
    def run(text=DESIGN, *flags):
        Path("questions.yaml").write_text(text, encoding="utf-8")
        return silab("pilot", "questions.yaml", *claude.flags, "--out", "run", *flags)

    return run


def wide(silab):
    return pandas.read_csv(io.StringIO(silab("export", "run", "--wide").out), keep_default_na=False, na_values=[""])


def result(name):
    return next(one for one in Run("run").summary["questions"] if one["id"] == name)


def test_the_example_runs_400_generated_personas_in_four_cells(silab, claude, shared_data):
    assert silab("personas", "generate", "--n", 400, "--seed", 1, "--out", "pack").code == 0
    example = shared_data.parent / "examples" / "apology.yaml"
    assert silab("pilot", example, "--pack", "pack", *claude.flags, "--out", "run").code == 0

    table = wide(silab)
    assert table["persona_id"].nunique() == len(table) == 400
    assert list(table.groupby(["speaker", "remedy"]).size()) == [100] * 4
    assert table[["trust", "shop_again", "spend", "age", "weight"]].notna().all().all()
    assert "speaker (team - chief) x remedy (refund - words)" in silab("analyze", "run", "--all").out


def test_effects_and_power_agree_with_statsmodels_on_the_export(silab, claude, pilot):
    claude.script = planted
    assert pilot(DESIGN, "--n-personas", 48).code == 0
    table = wide(silab)
    table["clerk"], table["coupon"] = (table["sender"] == "clerk") - 0.5, (table["gift"] == "coupon") - 0.5
    table["yes"] = table["cancel"].map({"Yes": 1, "No": 0})

    for name, column in (("tip", "tip"), ("visit", "visit"), ("cancel", "yes")):
        fit = smf.ols(f"{column} ~ clerk * coupon", table).fit(cov_type="HC2", use_t=True)
        (measure,) = result(name)["measures"]
        assert [one["estimate"] for one in measure["effects"]] == pytest.approx(list(fit.params[1:]))
        assert [one["se"] for one in measure["effects"]] == pytest.approx(list(fit.bse[1:]))
        # Fewer degrees of freedom and the allowance for skew can only widen it.
        (low, high), (least, most) = measure["effects"][2]["interval"], fit.conf_int().iloc[3]
        assert low <= least < most <= high < low + 1.5 * (most - least)
    low, high = result("tip")["measures"][0]["effects"][2]["interval"]
    assert low < -15 < high < 0

    plan = json.loads(silab("power", "run", "--question", "tip", "--sd", 30, "--json").out)
    for effect in plan["effects"][:2]:
        for need in effect["needs"]:
            size = abs(effect["estimate"]) * need["effect_share"] / 30
            each = math.ceil(TTestIndPower().solve_power(size, alpha=0.05, power=0.8))
            most = each + 2 if 2 * each < 100 else each  # a small study's interval is wider than a t test's
            assert each <= need["per_group"] <= most
            assert need["people"] == 2 * need["per_group"]
    interaction = plan["effects"][2]
    as_two_halves = 2 * TTestIndPower().solve_power(abs(interaction["estimate"]) / 60, alpha=0.05, power=0.8)
    assert interaction["needs"][0]["people"] == pytest.approx(as_two_halves, abs=4)


def test_power_without_a_human_sd_is_a_range_that_ignores_the_models_spread(silab, claude, pilot):
    claude.script = planted
    pilot(DESIGN, "--n-personas", 8)
    effect = json.loads(silab("power", "run", "--question", "tip", "--json").out)["effects"][1]
    assert effect["sds"] == [20, 30, 40]
    assert len(effect["needs"]) == 9
    assert "--question" in silab("power", "run", "--sd", 30).err
    assert "positive" in silab("power", "run", "--question", "tip", "--sd", 0).err


def test_power_for_a_named_effect_allows_for_people_who_are_lost(silab, pilot):
    pilot()
    aim = "power", "run", "--question", "tip", "--sd", 30, "--effect", 12
    plan = json.loads(silab(*aim, "--screened", 0.2, "--failed", 0.5, "--json").out)
    each = math.ceil(TTestIndPower().solve_power(0.4, alpha=0.05, power=0.8))

    assert [(need["per_group"], need["people"]) for need in plan["effects"][0]["needs"]] == [(each, 5 * each)]
    assert "your smallest: +12.00" in silab(*aim, "--all").out
    assert "--question" in silab("power", "run", "--effect", 1).err
    assert "range of cancel" in silab("power", "run", "--question", "cancel", "--effect", 5).err
    assert "shares of people" in silab("power", "run", "--failed", 15).err


def test_power_counts_the_people_who_are_never_asked_the_question(silab, pilot):
    pilot(Path(__file__).with_name("asked_of_some.yaml").read_text(), "--n-personas", 24)
    (effect,) = json.loads(silab("power", "run", "--question", "voucher_only", "--json").out)["effects"]
    assert [need["people"] for need in effect["needs"]] == [3 * 2 * need["per_group"] for need in effect["needs"]]
    assert "asked of 33% of the people" in silab("power", "run").out


def test_refusals_in_one_cell_are_shown_with_a_warning_and_bounds(silab, claude, pilot):
    answers = {arm: cycle(SCALE) for arm in ("GENTLE", "HARSH")}

    def script(request):
        given = next(answers[request.prompt.split()[0]])
        return say("No.", stop="refusal") if given == "Always" and "HARSH" in request.prompt else answer(given)

    claude.script = script
    design = {"factors": {"arm": {"a": "GENTLE", "b": "HARSH"}}, "vignette": "{arm}"}
    done = pilot(json.dumps({**design, "questions": [{"id": "q", "text": "?", "scale": SCALE}]}), "--n-personas", 300)

    (effect,) = result("q")["measures"][0]["effects"]
    assert (effect["estimate"], [cell["unusable"] for cell in result("q")["loss"]]) == (-0.5, [0, 30])
    assert effect["bounds"][0] < effect["interval"][0] < effect["interval"][1] < 0 < effect["bounds"][1]
    for shown in (done.out, silab("power", "run").out, Path("run/report.html").read_text(encoding="utf-8")):
        assert "Unusable answers differ between cells: q (30 of 150 in b, against 0 of 150 in a)" in shown
        assert "The unusable answers alone could account for an effect: q (arm)" in shown


@pytest.mark.parametrize(
    ("question", "gentle", "harsh", "said"),
    [
        (
            {"scale": SCALE, "off_scale": ["Don't know"]},
            SCALE,
            [*SCALE[:3], "Don't know", "Don't know"],
            "Off-scale answers differ between cells: q (8 of 20 in b, against 0 of 20 in a)",
        ),
        (
            {"number": {"max": 0}},
            [*range(-19, 0), -900],
            [*range(-19, 0), -900],
            "Answers are too skewed for so few subjects: q",
        ),
    ],
)
def test_a_doubt_is_shown_everywhere(silab, claude, pilot, question, gentle, harsh, said):
    answers = {"GENTLE": cycle(gentle), "HARSH": cycle(harsh)}
    claude.script = lambda request: answer(next(answers[request.prompt.split()[0]]))
    design = {"factors": {"arm": {"a": "GENTLE", "b": "HARSH"}}, "vignette": "{arm}"}
    done = pilot(json.dumps({**design, "questions": [{"id": "q", "text": "?", **question}]}), "--n-personas", 40)
    for shown in (done.out, silab("power", "run").out, Path("run/report.html").read_text(encoding="utf-8")):
        assert said in shown


def test_two_subjects_raise_no_warning_and_many_questions_raise_it_once(claude, pilot):
    claude.script = lambda request: answer("Yes")
    text = json.dumps([{"id": f"q{number}", "text": "Well?", "options": ["Yes", "No"]} for number in range(7)])
    assert "barely vary" not in pilot(text, "--n-personas", 2).out
    out = pilot(text, "--n-personas", 24).out
    assert (out.count("barely vary"), "; and 2 more." in out) == (1, True)


def test_probabilities_with_no_personas_are_asked_a_few_times_a_cell(claude, pilot):
    pilot(DESIGN.replace("memory: true", ""), "--elicit", "distribution", "--strategies", "none")
    assert len(claude.requests) == 4 * 4 * 3


def test_a_subject_remembers_only_its_own_answers_and_text_stays_text(claude, pilot):
    pilot(DESIGN, "--n-personas", 8)
    with Run("run").opened() as (_, outcomes, journal):
        rows = {(row["subject_id"], row["question_id"]): row for row in outcomes.rows()}
        for (name, question), row in rows.items():
            prompt = journal.trial(row["trial_id"]).prompt
            said = [
                line.removeprefix("Your answer: ") for line in prompt.splitlines() if line.startswith("Your answer")
            ]
            earlier = ["visit", "cancel", "tip"][: ["visit", "cancel", "tip"].index(question)]
            assert said == [rows[name, one]["answer"] for one in earlier]
            assert "100% {sorry}" in prompt
            assert ("coupon" in prompt) == (row["gift"] == "coupon")
    assert Counter(row["condition_id"] for row in rows.values()).most_common(1)[0][1] == 6


def test_without_memory_each_question_starts_fresh(claude, pilot):
    pilot(DESIGN.replace("memory: true", ""), "--n-personas", 4)
    assert [request.prompt.count("?") for request in claude.requests] == [1] * 12


def test_a_subject_waits_for_its_failed_question_and_a_larger_n_extends_the_cells(claude, pilot):
    def fail_once(request):
        if len(claude.requests) == 2:
            raise Fault(400)
        return subject(request)

    claude.script = fail_once
    assert pilot(DESIGN, "--n-personas", 4, "--concurrency", 1).code == 3
    assert dict(Run("run").statuses) == {"ok": 9, "error": 1}

    assert pilot(DESIGN, "--n-personas", 8).code == 0
    assert claude.billed.total() == 24
    assert [cell["n"] for cell in result("tip")["measures"][0]["cells"]] == [2] * 4


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_answers_every_type(pilot, strategy):
    assert pilot(MIXED, "--n-personas", 2, "--strategies", strategy).code == 0


@pytest.mark.parametrize(
    ("text", "flags", "said"),
    [
        (MIXED, ["--elicit", "distribution"], "why"),
        (DESIGN, ["--elicit", "distribution"], "memory"),
        (DESIGN, ["--phases", 0], "--phases"),
    ],
)
def test_what_cannot_work_is_refused(claude, pilot, text, flags, said):
    done = pilot(text, *flags)
    assert (done.code, claude.requests) == (2, [])
    assert said in done.err


def test_the_wide_files_keep_off_scale_answers_and_blank_only_unusable_ones(silab, claude, pilot):
    ratings = iter([answer("Good"), answer("No idea"), say("Hmm."), answer("Bad")])
    claude.script = lambda request: (
        next(ratings) if "Rate" in request.prompt else answer(["Plum", "Apple"] if "eat" in request.prompt else "=1+1")
    )
    pilot(MIXED, "--n-personas", 4, "--concurrency", 1)
    table = wide(silab)

    assert list(table["age"].fillna(0)) == [3, -8, 0, 1]
    assert table["silab_age"].min() >= 18
    assert list(table.loc[0, ["2 fruits_1", "2 fruits_2", "2 fruits_3", "why"]]) == [1, 0, 1, "'=1+1"]
    assert (result("age")["mean"]["estimate"], result("age")["n"]) == (2, 3)
    for (frame, meta), missing in (
        (pyreadstat.read_dta("run/wide/wide.dta", user_missing=True), "a"),
        (pyreadstat.read_sav("run/wide/wide.sav", user_missing=True), -8),
    ):
        assert list(frame["age"].fillna(0)) == [3, missing, 0, 1]
        assert meta.variable_value_labels["age"] == {1: "Bad", 2: "Fine", 3: "Good", missing: "No idea"}
        assert list(frame["v2_fruits_3"]) == [1] * 4
    assert "-8 = No idea" in Path("run/wide/codebook.csv").read_text()


def test_a_factor_named_like_a_fixed_column_replaces_nothing(silab, pilot):
    pilot(DESIGN.replace("sender", "status"), "--n-personas", 4)
    assert {(row["status"], row["factor_status"]) for row in Run("run").rows()} == {("ok", "owner"), ("ok", "clerk")}
    assert set(wide(silab)["status"]) == {"owner", "clerk"}


def test_sameness_and_order_are_warned_of(claude, pilot):
    def first_option(request):
        options = request.options
        return answer(options[0] if options else 10)

    claude.script = first_option
    done = pilot(DESIGN, "--n-personas", 16)
    assert "Answers barely vary: tip (their sd is 0)" in done.out
    assert (
        "Answers follow the order of options: visit (reversing the scale moves the mean by +4.00);"
        " cancel (standing first moves an option's share by +100%)."
    ) in done.out
    assert result("tip")["warnings"][0].startswith("Answers barely vary: their sd is 0.")
    assert "say nothing of how far it is from people" in done.out


def test_stated_probabilities_are_pooled(claude, pilot):
    claude.script = lambda request: say(json.dumps({"p1": 0.25, "p2": 0.25, "p3": 0.5}))
    pilot("questions: [{id: q, text: Well?, scale: [Low, High], off_scale: [Unsure]}]", "--elicit", "distribution")
    found = result("q")
    assert {label: share["estimate"] for label, share in found["shares"].items()} == {
        "Low": 0.25,
        "High": 0.25,
        "Unsure": 0.5,
    }
    assert (found["mean"]["estimate"], found["sd"]) == (1.5, 0.5)


def test_stated_combinations_include_ticking_nothing(claude, pilot):
    claude.script = lambda request: say(json.dumps({"p1": 0.1, "p2": 0.1, "p3": 0.2, "p4": 0.6}))

    pilot("questions: [{id: q, text: Which?, several: [Sign, Give]}]", "--elicit", "distribution", "--n-personas", 4)

    assert "p4: (none)" in claude.requests[0].prompt
    assert [share["estimate"] for share in result("q")["shares"].values()] == pytest.approx([0.3, 0.3])


def test_toplines_are_weighted_and_split_by_a_field(silab, claude, pilot):
    Path("pack").mkdir()
    Path("pack/pack.yaml").write_text("{name: own, generated: false, modules: {demographics: [town]}}")
    for name, weight, town in (("a", 3, "Ely"), ("b", 1, "Rye"), ("c", 1, "Rye"), ("d", 1, "Rye")):
        persona = {"persona_id": name, "weight": weight, "modules": {"demographics": {"town": town}}}
        Path(f"pack/{name}.json").write_text(json.dumps(persona))
    claude.script = lambda request: answer(10 if "Ely" in request.system else 4)
    pilot("questions: [{id: q, text: How many?, number: {min: 0, max: 10}}]", "--pack", "pack")

    assert (result("q")["mean"]["estimate"], result("q")["effective_n"]) == (7, 3)
    (question,) = json.loads(silab("analyze", "run", "--by", "town", "--json").out)["analyses"][0]["questions"]
    assert {name: (one["n"], one["mean"]["estimate"]) for name, one in question["groups"].items()} == {
        "Ely": (1, 10),
        "Rye": (3, 4),
    }


def test_real_answers_score_the_pilot_as_labels_or_codes(silab, claude, pilot):
    claude.script = planted
    pilot(DESIGN, "--n-personas", 48)
    table = wide(silab)

    def scores(path):
        done = silab("analyze", "run", "--human", path, "--json")
        assert done.code == 0, done.err
        return {
            one["protocol_id"]: one
            for one in json.loads(done.out)["analyses"][0]["scores"]["demographics"]["protocols"]
        }

    assert scores("run/wide/wide.csv")["tip by gift"]["overall"] == 100
    assert scores("run/wide/wide.sav")["cancel by sender"]["axes"]["location"]["score"] == 1
    table["visit"] = [SCALE[code - 1].upper() for code in table["visit"]]
    table["tip"] = 100 - table["tip"]
    table.to_csv("people.csv", sep=";", decimal=",", index=False)
    assert scores("people.csv")["visit by gift"]["axes"]["dispersion"]["score"] == 1
    assert scores("people.csv")["tip by gift"]["axes"]["effect"]["score"] == 0

    table.loc[3, "visit"] = "99"
    table.to_csv("people.csv", index=False)
    assert "row 5: '99' is no possible answer" in silab("analyze", "run", "--human", "people.csv").err


def test_an_audit_and_a_survey_export_wide_too(silab, claude):
    silab("audit", *claude.flags, "--protocols", "risky_choice_framing", "wason_selection", "--n", 2, "--out", "run")
    assert wide(silab).filter(like="risky_choice_framing").notna().to_numpy().tolist() == [[True, True]] * 2
    silab("survey", *claude.flags, "--n-personas", 2, "--strategies", "none", "demographics", "--out", "held")
    assert len(silab("export", "held", "--wide").out.splitlines()) == 5


def test_correct_takes_a_wide_human_file_and_leaves_off_scale_codes_out(silab, claude, pilot):
    claude.script = lambda request: answer(random.Random(request.system).choice(["Bad", "Fine"]))
    pilot(MIXED.partition('  - {id: "2')[0], "--n-personas", 30)
    wide(silab)[:8].assign(age=[1, 2, 3, "good", "Bad", 2, -8, "No idea"]).to_csv("people.csv", index=False)

    corrected = json.loads(silab("correct", "run", "--human", "people.csv", "--json").out)
    assert (corrected["conditions"][0]["people"], corrected["ranges"]["human"]) == (6, [1, 3])


def test_the_report_plots_the_cells_and_takes_a_field_and_real_answers(silab, pilot):
    pilot(DESIGN, "--n-personas", 16)
    wide(silab)
    assert silab("report", "run", "--by", "party", "--human", "run/wide/wide.csv").code == 0

    page = Path("run/report.html").read_text(encoding="utf-8")
    assert "tip by party" in page
    assert "tip by gift" in page
    assert "clerk, coupon" in page


def people_values(path, question):
    from silab.designs.questionnaires import parse_questionnaire
    from tests.people import answers_in

    questionnaire = parse_questionnaire([{"id": "q", "text": "Well?", **question}], "test")
    return [person.value for person in answers_in(path, questionnaire.design())]


def test_numeral_labels_are_told_from_codes_by_the_whole_column(tmp_path):
    counts, path = {"scale": ["0", "1", "2", "3 or more"]}, tmp_path / "people.csv"
    for cells, values in (("4 2 1", [4, 2, 1]), ("0 2 1", [1, 3, 2])):
        path.write_text("\n".join(["q", *cells.split()]))
        assert people_values(path, counts) == values
    for cells in ("2 1", "0 2 4"):
        path.write_text("\n".join(["q", *cells.split()]))
        with pytest.raises(InputError, match="label or another's code"):
            people_values(path, counts)


def test_a_files_own_value_labels_decide_what_its_codes_mean(tmp_path):
    path = tmp_path / "people.sav"
    pyreadstat.write_sav(pandas.DataFrame({"q": [2, 2, 1]}), path, variable_value_labels={"q": {1: "No", 2: "Yes"}})
    assert people_values(path, {"options": ["Yes", "No"]}) == [1, 1, 2]


def test_a_scored_list_with_an_off_scale_option_pools_its_probabilities(pilot):
    text = "questions: [{id: q, text: Which?, several: [A1, B2], correct: [A1], off_scale: [Unsure]}]"
    assert pilot(text, "--elicit", "distribution", "--n-personas", 4).code == 0
    assert 0 < result("q")["mean"]["estimate"] < 1


def test_by_is_checked_before_anything_is_paid(silab, claude, pilot):
    assert "'party'" in pilot(DESIGN, "--by", "prty").err
    assert "'party'" in silab("survey", *claude.flags, "--by", "prty").err
    assert not claude.requests
    assert "tip by party" in pilot(DESIGN, "--n-personas", 4, "--by", "party").out


def test_a_moved_project_resumes(silab, claude, monkeypatch, tmp_path):
    for name in ("before", "after"):
        folder = tmp_path / name
        folder.mkdir() if name == "before" else (tmp_path / "before").rename(folder)
        monkeypatch.chdir(folder)
        Path("questions.yaml").write_text(DESIGN)
        assert silab("pilot", "questions.yaml", *claude.flags, "--n-personas", 4).code == 0
        monkeypatch.chdir(tmp_path)
    assert len(claude.requests) == 12


def test_a_factor_of_250_levels_has_every_effect_and_a_shortened_display_says_so(pilot, silab):
    design = {
        "factors": {"name": [f"n{level}" for level in range(250)]},
        "questions": [{"id": "like", "text": "Do you like {name}?", "scale": SCALE}],
        "analysis": {"outcomes": ["like"]},
    }
    shown = pilot(json.dumps(design), "--n", 250, "--all").out
    page = Path("run/report.html").read_text(encoding="utf-8")

    for effects in (result("like")["measures"][0]["effects"], Run("run").summary["outcomes"]["effects"]):
        assert [effect["levels"]["name"][0] for effect in effects] == design["factors"]["name"][1:]
    assert "name (n249 - n0)" in shown
    assert "Its 250 cells are in the JSON." in shown
    assert "Drawn: 60 of 249." in page
