import csv
import gzip
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from silab import Run
from silab.analyses.calibration.record import effects_of
from silab.analyses.stated import forecasts_in
from silab.bank.store import load_bank
from silab.bank.toplines import read_toplines
from silab.tables import read_table
from tests.conftest import ROOT
from tests.forecasts import OFFER, json_of, passes_check, write_toplines
from tests.qsf import question, randomizer, saved, setting

CASES = ROOT / "tests" / "cases"

HEADER = "study,question,condition,option,share,n\n"
CLEAN = HEADER + "s,Agree?,Read this.,Yes,0.25,200\ns,Agree?,Read this.,No,0.75,200\n"
CLEAN += "s,Agree?,,Yes,0.5,100\ns,Agree?,,No,0.5,100\n"


def add(silab, text, *flags):
    Path("toplines.csv").write_text(text)
    return silab("bank", "add", "mine", "toplines.csv", *flags)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("0.25", "25%").replace("0.75", "75 %").replace("0.5", "50"),
        "Our toplines\n\n" + CLEAN.replace(",", ";").replace("0.", "0,").replace("study", "Study"),
        CLEAN.replace("Agree?,,No", "agree?,,NO").replace("0.75,200", "0.75,"),
    ],
)
def test_toplines_as_people_type_them(silab, text):
    assert add(silab, text).code == 0
    (study,) = load_bank("mine").studies
    assert study.counts == {"Agree?": {"Read this.": {"1": 50, "2": 150}, "(nothing)": {"1": 50, "2": 50}}}
    assert study.design.factors == {"condition": {"Read this.": "Read this.", "(nothing)": ""}}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.75", "0.95", "row 2: the shares of this question add up to 1.2"),
        ("0.75,200", "0.75,150", "row 2: n must be one number"),
        ("No,0.75", "Yes,0.75", "row 3: the option 'Yes' is listed twice"),
        ("0.75", "-1", "row 3: its share"),
        ("s,Agree?,,No", "s,,,No", "row 5: its question is blank"),
        (",n\n", ",size\n", "needs a column 'n'"),
    ],
)
def test_a_fault_in_toplines_is_named_and_nothing_is_saved(silab, old, new, message):
    done = add(silab, CLEAN.replace(old, new))
    assert (done.code, message in done.err) == (2, True), done.err
    assert json_of(silab("bank", "list", "--json")) == {"banks": []}


@given(st.lists(st.integers(1, 500), min_size=2, max_size=9), st.sampled_from([1, 100]))
def test_toplines_give_back_their_counts(tmp_path_factory, counts, whole):
    path = tmp_path_factory.getbasetemp() / "counts.csv"
    rows = [f"Q,option {at},{count / sum(counts) * whole:.8f},{sum(counts)},{at}\n" for at, count in enumerate(counts)]
    path.write_text("question,option,share,n,value\n" + "".join(rows))
    questionnaire, found, *_ = read_toplines(read_table(path), "s", [])["s"]
    assert questionnaire.questions[0].span == (0, len(counts) - 1)
    assert list(found["Q"]["everyone"].values()) == pytest.approx(counts, abs=1e-3)


def test_a_study_is_neither_replaced_in_silence_nor_counted_twice(silab):
    assert [add(silab, CLEAN).code, add(silab, CLEAN).code] == [0, 0]
    assert "another study called s" in add(silab, CLEAN.replace("200", "400")).err
    assert "very answers of s" in add(silab, CLEAN.replace("\ns,", "\nt,")).err
    assert add(silab, CLEAN.replace("200", "400"), "--replace").code == 0
    assert [one.counts["Agree?"]["Read this."]["1"] for one in load_bank("mine").studies] == [100]


def test_a_design_with_its_people(silab):
    Path("offer.yaml").write_text(OFFER)
    Path("people.csv").write_text("secret_factor,secret_id\n" + "secret_low,Yes\nsecret_low,No\nsecret_high,No\n" * 2)
    assert "people's answers after it" in silab("bank", "add", "mine", "offer.yaml").err
    assert silab("bank", "add", "Mine", "offer.yaml", "people.csv", "--population", "nurses").code == 0
    (study,) = json_of(silab("bank", "show", "mine", "--json"))["studies"]
    assert study["counts"] == {"secret_id": {"secret_low": {"1": 2, "2": 2}, "secret_high": {"2": 2}}}
    assert (study["population"], "Secret title" in silab("bank", "show", "mine").out) == ("nurses", True)


@pytest.mark.parametrize("name", ["../up", "tess", ""])
def test_a_name_that_cannot_be_a_bank(silab, name):
    assert silab("bank", "add", name, write_toplines("toplines.csv")).code == 2


def test_a_bank_too_small_is_refused_before_any_call(silab, claude):
    assert "bank fetch tess" in silab("bank", "run", "mine", *claude.flags).err
    silab("bank", "add", "mine", write_toplines("toplines.csv", studies=7))
    done = silab("bank", "run", "mine", *claude.flags)
    assert (done.code, "too small" in done.err, "bank add" in done.err, claude.requests) == (2, True, True, [])


def test_a_plain_survey_calibrates_levels_by_its_questions(silab, claude):
    claude.script = passes_check
    rows = [f"s,Item {at}?,,{option},{share},500\n" for at in range(9) for option, share in (("Y", 30), ("N", 70))]
    add(silab, HEADER + "".join(rows))
    scores = json_of(silab("bank", "run", "mine", *claude.flags, "--json"))
    assert (scores["effects"], scores["shares"]["studies"]) == (None, 9)
    Path("offer.yaml").write_text(OFFER)
    assert "your bank" in json_of(silab("forecast", "offer.yaml", *claude.flags, "--json"))["calibration"]["sentence"]


def test_a_newer_format_is_named(silab, tmp_path):
    add(silab, CLEAN)
    path = tmp_path / "silab-home" / "banks" / "mine.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 2}))
    assert "Upgrade silab" in silab("bank", "show", "mine").err


@pytest.fixture
def perfect(silab):
    silab("bank", "add", "mine", write_toplines("toplines.csv"))
    rows = [
        f'{study.id},"{measure.name}",{cell},{2 * people.mean}\n'
        for study in load_bank("mine").studies
        for measure, cells in study.outcomes
        for cell, people in cells.items()
    ]
    return ["study,outcome,condition,value\n", *rows]


def score(silab, lines):
    Path("forecasts.csv").write_text("".join(lines))
    return silab("bank", "score", "mine", "forecasts.csv", "--json")


def test_forecasts_of_twice_the_truth(silab, perfect):
    effects = json_of(score(silab, perfect))["effects"]
    assert [effects[name] for name in ("r", "slope", "rmse_calibrated")] == pytest.approx([1, 0.5, 0], abs=1e-9)
    assert effects["rmse"] == pytest.approx(effects["rmse_no_effect"])
    assert "3 of the bank's 36 figures have no forecast" in json_of(score(silab, perfect[:-3]))["warnings"][0]


def test_faults_in_a_file_of_forecasts(silab, perfect):
    assert "row 38: a second forecast" in score(silab, [*perfect, perfect[1]]).err
    assert "row 2: Unknown study" in score(silab, [perfect[0], "x" + perfect[1]]).err
    assert "Too few studies" in score(silab, perfect[:10]).err
    for header in (perfect[0], "study,question,condition,option,share"):
        assert "no row has a forecast" in score(silab, [header]).err
    both = ["model," + perfect[0], *(f"{model},{line}" for model in "ab" for line in perfect[1:])]
    assert list(json_of(score(silab, both))["forecasters"]) == ["a", "b"]


SURVEY = HEADER + "".join(
    f"{wave},Topic{at} matter{at // 2}?,,{option},{share},500\n"
    for wave, start in (("spring", 11), ("autumn", 31))
    for at in range(9)
    for option, share in (("Y", start + at), ("N", 100 - start - at))
)


def test_related_results_never_hold_the_judged_question(silab, claude):
    claude.script = passes_check
    add(silab, SURVEY, "--population", "Kenyans")
    assert json_of(silab("bank", "run", "mine", "--related", "--repeats", 1, *claude.flags, "--json"))["shares"]
    assert len(claude.requests) == 18
    for request in claude.requests:
        (judged,) = re.findall(r"\[Question 1\] Topic(\d)", request.prompt)
        assert request.prompt.count("<earlier") == 5
        assert request.prompt.count(f"Topic{judged}") == 1
        assert not any(f"Y: {start + int(judged)}%" in request.prompt for start in (11, 31))
    Path("new.yaml").write_text("questions: [{id: q, text: 'Topic2 matter1?', options: [Y, N]}]")
    flags = ["forecast", "new.yaml", "--bank", "mine", *claude.flags, "--json"]
    assert "your bank" in json_of(silab(*flags, "--related"))["calibration"]["sentence"]
    (prompt,) = (request.prompt for request in claude.requests[18:] if "X1:" not in request.prompt)
    assert ("Topic3 matter1?\n- Y: 14%" in prompt, prompt.count("Topic2")) == (True, 1)
    assert "has not been run" in json_of(silab(*flags))["warnings"][0]


def test_a_labelled_file_is_a_survey_by_itself(silab):
    import pandas
    import pyreadstat

    frame = pandas.DataFrame({"v1": [1, 1, 2, 2, -9], "age": [20, 30, 40, 50, 99], "w": [1, 1, 3, 3, 1]})
    labels = {"v1": {1: "Ja", 2: "Nein", -9: "keine Angabe"}, "age": {98: "weiß nicht", 99: "verweigert"}}
    pyreadstat.write_sav(frame, "wave.sav", column_labels=["Wählen Sie?", "Alter", None], variable_value_labels=labels)
    assert "1 of 3 variables" in silab("bank", "add", "mine", "wave.sav", "--weight", "w").out
    (study,) = load_bank("mine").studies
    assert [(one.question.text, one.question.choices) for one in study.design.asks] == [
        ("Wählen Sie?", {"Ja": 1, "Nein": 2})
    ]
    assert study.counts["v1"]["everyone"] == pytest.approx({"1": 0.8, "2": 2.4})


@pytest.mark.parametrize(("dataset", "distance"), [("opinionqa", 0.181), ("globalopinionqa", 0.320)])
def test_recorded_distributions_score_as_published_and_are_covered(silab, shared_data, dataset, distance):
    items, stated = (
        list(map(json.loads, gzip.decompress((shared_data / "opinions" / name).read_bytes()).splitlines()))
        for name in ("items.jsonl.gz", "stated.jsonl.gz")
    )
    said = {one["item_id"]: one["dist"] for one in stated if one["model"] == "gpt-4"}
    items = [item for item in items if item["dataset"] == dataset]
    for name, shares_of in (
        ("people.csv", lambda item: item["human"]),
        ("gpt.csv", lambda item: said[item["item_id"]]),
    ):
        with Path(name).open("w", newline="", encoding="utf-8") as file:
            write = csv.writer(file).writerow
            write(["study", "question", "option", "share", "n"])
            for item in items:
                for place, share in enumerate(shares := shares_of(item)):
                    write(
                        [item["group"], item["question_id"], f"option {place}", share / sum(shares), item["n"] or 1000]
                    )
    assert silab("bank", "add", "mine", "people.csv").code == 0
    scores = json_of(silab("bank", "score", "mine", "gpt.csv", "--json"))
    print(scores["distance"], scores["shares"])
    assert scores["distance"] == pytest.approx(distance, abs=0.002)
    assert 0.86 <= scores["shares"]["coverage"] <= 0.94


def test_waves_of_one_design_count_once(silab, claude):
    waves = [CLEAN.removeprefix(HEADER).replace("s,Agree", f"w{at},Agree").replace("200", f"20{at}") for at in range(9)]
    assert add(silab, HEADER + "".join(waves)).code == 0
    assert "has 1 that can be run" in silab("bank", "run", "mine", *claude.flags).err


def test_an_option_that_only_some_conditions_list_is_named(silab):
    assert "not every condition lists 'No.'" in add(silab, CLEAN.replace(",,No", ",,No.")).out


def test_a_study_is_scored_on_the_effects_of_its_plan_alone(silab, claude):
    write_toplines("toplines.csv", studies=8)
    silab("bank", "add", "lab", "toplines.csv")
    for name in ("asked_before", "treatment_in_question", "order"):
        assert silab("bank", "add", "lab", CASES / f"{name}.qsf", CASES / f"{name}.csv").code == 0
    studies = {study.id: study for study in load_bank("lab").studies[8:]}

    def differences(name):
        means = {
            own.measure.name.split()[0]: [cell.mean for cell in own.cells.values()] for own in studies[name].outcomes
        }
        return {measure: second - first for measure, (first, second) in means.items()}

    assert differences("asked_before") == {"keen": pytest.approx(50)}
    assert differences("treatment_in_question") == {"keen": pytest.approx(50), "member": 0}
    assert differences("order") == {"sum": 0, "fair": pytest.approx(50)}

    claude.script = passes_check
    assert silab("bank", "run", "lab", "--repeats", 1, "--out", "run", *claude.flags).code == 0
    with Run("run").opened() as (recipe, answers, _):
        stated = forecasts_in(answers, recipe.evidence.bank.questions).stated
    for name, study in studies.items():
        assert {key: set(cells) for key, cells in stated[name].items()} == {
            key: set(cells) for key, cells in study.counts.items()
        }


def test_a_declared_share_is_counted_in_each_arm(silab):
    saved(randomizer(question("out", choices=("Stay", "Go")), question("in", choices=("Pass", "Join"))))
    Path("people.csv").write_text("out,in\n" + "Stay,\n" * 3 + "Go,\n" + ",Join\n" + ",Pass\n" * 3)
    Path("plan.yaml").write_text("design: s.qsf\nmeasures: {green: {default: {a: in = Join, b: out = Stay}}}")

    assert "Needs a measure" in silab("bank", "add", "lab", "s.qsf", "people.csv").err
    assert silab("bank", "add", "lab", "plan.yaml", "people.csv").code == 0

    (outcome,) = load_bank("lab").studies[0].outcomes
    assert {name: cell.mean for name, cell in outcome.cells.items()} == {"a": 25, "b": 75}


def test_a_change_within_subjects_is_scored_with_its_own_noise_and_a_pre_test_has_no_effect(silab):
    ratings = {"choices": ("Not at all", "A little", "A lot")}
    told = randomizer(setting(told="nothing"), setting(told="facts"))
    design = saved(question("pre", **ratings), told, question("post", text="${e://Field/told}?", **ratings))
    Path("plan.yaml").write_text(f"design: {design}\nmeasures: {{keen: {{time: {{before: pre, after: post}}}}}}")
    rows = ["nothing,1,1", "nothing,3,3", "facts,1,2", "facts,1,3"]
    Path("people.csv").write_text("\n".join(["told,pre,post", *rows * 5]))
    assert silab("bank", "add", "lab", "plan.yaml", "people.csv").code == 0
    bank = load_bank("lab")
    (study,) = bank.studies
    exact = {
        (study.id, own.measure.name, name): cell.mean for own in study.outcomes for name, cell in own.cells.items()
    }

    effects, _ = effects_of(bank, exact, {})

    assert effects.observed.tolist() == effects.forecast.tolist() == [0, -75, -25]
    assert effects.noise[:2].tolist() == pytest.approx([0, 25**2 / 9])
