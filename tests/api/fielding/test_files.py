import csv
import hashlib
import io
import json
import random
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pandas
import pytest
import yaml

import silab as package
from silab import Run
from silab.analyses.effects.effect import is_clear
from silab.analyses.exploring.planner import planner_of
from tests.conftest import ROOT
from tests.fielding import AGREE, effects_in, generated_design, run_script
from tests.forecasts import OFFER, json_of, passes_check, passing_forecast, reads_the_lever
from tests.qsf import block, passage, question, randomizer, saved
from tests.repeated import CANDIDATES, FARES
from tests.scripted import say

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")

DELAY, LIBRARY, SCANDAL = (ROOT / "examples" / name for name in ("delay.yaml", "library.qsf", "scandal.yaml"))
FILES = ["analysis.R", "mock.csv", "preregistration.md", "study.qsf"]
DECLARED = {
    "factors": {"arm": {"long": "four", "short": "three"}, "gift": {"none": "", "cash": "Cash."}},
    "flow": [
        {"id": "age", "text": "Age?", "number": {"min": 18, "max": 99}},
        {"id": "home", "text": "Home?", "options": ["Town", "Country", "Sea"], "off_scale": ["Rather not say"]},
        {"id": "a", "text": "A {gift}", "scale": AGREE, "off_scale": ["No idea"]},
        {"id": "b", "text": "B", "scale": AGREE},
        {"id": "count", "text": "How many of these {arm}?", "scale": {"None": 5, "1": 6, "2": 7, "3": 8}},
        {"id": "fruit", "text": "Which?", "several": ["Apple", "Pear, ripe", "Pear"], "min": 1},
        {"id": "price", "text": "Fair?", "options": ["Yes, {gift}", "No"]},
    ],
    "scales": {"both": {"items": ["a", "b"], "reverse": ["b"], "least": 1}},
    "analysis": {"outcomes": ["both", "count", "fruit", "price"], "covariates": ["age", "home"]},
}
AWKWARD = {
    "title": "# [x](y) <script>",
    "hypothesis": "*More* <b>\n## 3. Forged",
    "factors": {'=qui "é"': {"NA": "a", "'); file.create('ran'); ('": "b", "01": "c"}},
    "questions": [
        {"id": "x`]] 😀", "text": '{=qui "é"} {{ 7*7 }}', "options": ["+ more", "NA", '日本, "語"', "<b>&amp;"]},
        {"id": "Status", "text": 'Two {=qui "é"} ${e://Field/x}', "scale": {"3": 1, "2": 2, "1": 3}},
    ],
}


def saved_design(design):
    if isinstance(design, Path):
        return design
    Path("design.yaml").write_text(yaml.safe_dump(design, sort_keys=False), encoding="utf-8")
    return Path("design.yaml")


def text_of(name):
    return Path("study", name).read_text(encoding="utf-8-sig")


def assert_same(theirs, ours):
    assert any(figures[1] > 0 for figures in ours.values())
    for key, figures in ours.items():
        assert theirs[key] == pytest.approx(figures, abs=1e-8, nan_ok=True), key


def people_in(design, export):
    return effects_in(package.analyze(design, human=export).summary)


@needs_r
@pytest.mark.parametrize(
    "design",
    [
        DECLARED,
        FARES,
        {"conjoint": CANDIDATES | {"rate": {"text": "Like {profile}?", "scale": AGREE}}},
        AWKWARD,
        LIBRARY,
        ROOT / "tests/cases/prices.yaml",
    ],
    ids=["declared", "within", "conjoint", "awkward", "brought", "amounts"],
)
def test_the_script_gives_silabs_estimates_of_the_mock_answers(silab, design):
    path = saved_design(design)
    assert silab("field", path, "--out", "study", "--n", 60).code == 0

    printed, figures = run_script("study", LC_ALL="C")

    assert_same(figures, people_in(path, "study/mock.csv"))
    assert "MADE UP" in printed
    assert not list(Path().rglob("ran"))


CHECKED = {
    "factors": {"arm": {"sun": "Sunny.", "rain": "Rainy."}, "gift": {"none": "", "cash": "Cash."}},
    "vignette": "{arm} {gift}",
    "questions": [
        {"id": "sky", "text": "The sky?", "options": ["Clear", "Grey", "Unsure"]},
        {"id": "age", "text": "Age?", "number": {"min": 18, "max": 99}},
        {"id": "a", "text": "A?", "scale": AGREE},
        {"id": "b", "text": "B?", "scale": AGREE},
        {"id": "sum", "text": "Two and two?", "number": {"min": 0, "max": 9}},
        {"id": "fruit", "text": "Fruit?", "several": ["Apple", "Pear", "Bus"], "only": {"gift": "cash"}},
    ],
    "checks": {"sky": {"arm": {"sun": "Clear", "rain": "Grey"}}, "sum": 4, "fruit": ["Apple", "Pear"]},
    "analysis": {"outcomes": ["a", "b"], "moderators": ["age"]},
}


@needs_r
@pytest.mark.parametrize("covariates", [[], ["age", "home"]])
def test_the_script_gives_the_moderators_and_a_pair_of_treatments(silab, covariates):
    analysis = {"moderators": ["age", "home", "party"], "covariates": covariates, "pairs": {"tone": ["warm", "cold"]}}
    flow = [*DECLARED["flow"][:2], *THREE_ARMS["flow"]]
    path = saved_design(THREE_ARMS | {"flow": flow, "analysis": {"outcomes": ["join", "like"], **analysis}})
    silab("field", path, "--out", "study", "--n", 90)
    names, labels, ids, *lines = csv.reader(text_of("mock.csv").splitlines())
    parties = random.Random(0).choices(["right", "Left", "Écolo", ""], [3, 3, 3, 1], k=len(lines))
    added = ["party", "party", '{"ImportId":"party"}', *parties]
    with Path("export.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*row, cell] for row, cell in zip([names, labels, ids, *lines], added, strict=True))
    ours, (_, theirs) = people_in(path, "export.csv"), run_script("study", "export.csv", LC_ALL="C")

    assert ("join", "interaction", "tone (warm - cold) x party (Écolo - Left)") in ours
    assert {key for key in theirs if key[1] != "mean"} == ours.keys()
    assert_same(theirs, ours)


@needs_r
def test_the_script_gives_a_trend_in_place_of_its_pairs(silab):
    factors = {"tone": ["warm", "cold"], "fee": ["$9", "$2", "$5", "unsaid"], "wait": ["1 day", "3 days", "2 weeks"]}
    questions = [{"id": "age", "text": "Age?", "number": {"min": 18, "max": 99}}]
    questions.append({"id": "like", "text": "{tone}, {fee}, {wait}?", "scale": AGREE})
    analysis = {"outcomes": ["like"], "moderators": ["age"], "pairs": {"fee": ["$2", "$9"]}}
    path = saved_design({"factors": factors, "questions": questions, "analysis": analysis})
    assert "leaves out" not in silab("field", path, "--out", "study", "--n", 240).out
    ours, (_, theirs) = people_in(path, "study/mock.csv"), run_script("study")

    assert ("like", "interaction", "tone (cold - warm) x fee (trend) x wait (trend)") in ours
    assert {key for key in theirs if key[1] != "mean"} == ours.keys()
    assert_same(theirs, ours)


@needs_r
@pytest.mark.parametrize("assign", ["between", "within"])
def test_the_script_gives_demand_and_revenue(silab, assign):
    price = {"levels": {"dear": "$9", "cheap": "$2.50", "fair": "$5"}, "assign": assign}
    buy = {"id": "buy", "text": "Buy it for {price}?", "scale": AGREE, "off_scale": ["No idea"]}
    flow = [{"repeat": ["price"], "do": [buy]}] if assign == "within" else [buy]
    analysis = {"buys": AGREE[-2:], "pairs": {"price": ["fair", "cheap"]}}
    path = saved_design({"factors": {"price": price}, "flow": flow, "analysis": analysis})
    silab("field", path, "--out", "study", "--n", 60)
    summary, (_, theirs) = package.analyze(path, human="study/mock.csv").summary, run_script("study")

    assert ("buy", "main effect", "price (fair - cheap)") in theirs
    assert_same(theirs, effects_in(summary))
    for at in summary["amounts"]["demand"][0]["prices"]:
        for kind in ("demand", "revenue"):
            estimate, _, low, high, *_ = theirs["buy", kind, f"price ({at['level']})"]
            assert [estimate, low, high] == pytest.approx([at[kind]["estimate"], *at[kind]["interval"]], abs=1e-8)


@needs_r
def test_the_script_repeats_the_analysis_among_those_who_passed_as_is_registered(silab):
    path = saved_design(CHECKED)
    silab("field", path, "--out", "study", "--n", 80)
    summary = package.analyze(path, human="study/mock.csv").summary

    printed, figures = run_script("study", passed=True)

    assert_same(figures, effects_in(summary, "passed"))
    assert 56 < int(re.search(r"(\d+) of 80 passed", printed)[1]) < 80


def test_a_lists_questions_and_checks_have_pages_of_their_own(silab):
    def pages(design):
        silab("field", saved_design(design), "--out", "study", "--n", 4)
        (blocks,) = (own for own in json.loads(text_of("study.qsf"))["SurveyElements"] if own["Element"] == "BL")
        shutil.rmtree("study")
        return "".join(own["Type"][0] for own in blocks["Payload"]["1"]["BlockElements"]).split("P")

    assert pages(CHECKED) == ["Q"] * 7
    assert pages(CHECKED | {"checks": {}}) == ["QQ", "Q", "Q", "Q", "Q", "Q"]


@needs_r
@pytest.mark.parametrize("piloted", [DELAY, "study/study.qsf"], ids=["design", "fielded file"])
def test_the_script_gives_a_pilots_estimates_from_labels_and_from_codes(silab, claude, piloted):
    silab("field", DELAY, "--out", "study", "--n", 20)
    assert silab("pilot", piloted, "--n", 24, "--out", "run", *claude.flags).code == 0
    ours = effects_in(Run("run").summary)

    for form in ("qualtrics", "qualtrics-labels"):
        Path("export.csv").write_text(silab("export", "run", "--format", form).out, encoding="utf-8")
        assert_same(run_script("study", "export.csv")[1], ours)


@needs_r
def test_the_script_finds_conditions_that_set_no_field(silab):
    texts = randomizer(block("plain", passage("plain")), block("warm", passage("warm")))
    order = randomizer(block("tea", question("tea")), block("milk", question("milk")), pick=2)
    path = saved_design({"design": Path(saved(texts, order)).name, "analysis": {"factors": ["condition", "order"]}})
    silab("field", path, "--out", "study", "--n", 40)
    ours = people_in(path, "study/mock.csv")

    assert len({contrast for _, _, contrast in ours}) > 1
    assert_same(run_script("study")[1], ours)


@needs_r
def test_the_script_reads_an_export_as_it_comes(silab):
    silab("field", DELAY, "--out", "study", "--n", 40)
    names, labels, ids, *lines = csv.reader(text_of("mock.csv").splitlines())
    rows = [dict(zip(names, line, strict=True)) | {"DistributionChannel": "anonymous"} for line in lines]
    rows[0] |= {"Status": "Survey Preview"}
    rows[1] |= {"Status": "Spam"}
    rows[2] |= {"Finished": "False", "again": ""}

    def write(rows, encoding="utf-8", delimiter=","):
        with Path("export.csv").open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows([names, labels, ids, *(row.values() for row in rows)])

    write([*rows[:2], rows[2] | {"again": "-99"}, *rows[3:], rows[-1]])
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.write("export.csv")
    printed, figures = run_script("study", "export.zip")

    write(rows)
    assert_same(figures, people_in(DELAY, "export.csv"))
    assert re.findall(r"\d+", printed.splitlines()[0]) == ["38", "2", "1", "1"]
    assert "MADE UP" not in printed

    for form in (("utf-16", "\t"), ("utf-8-sig", ";")):
        write([*rows[:5], dict.fromkeys(names, ""), *rows[5:]], *form)
        again = run_script("study", "export.csv")
        assert again[0].startswith("38 responses")
        assert_same(again[1], figures)

    write([*rows[:-1], rows[-1] | {"anger": "Livid"}])
    failed = subprocess.run(["Rscript", "study/analysis.R", "export.csv"], capture_output=True, text=True)
    assert failed.returncode == 1
    assert "Livid is no possible answer to anger" in failed.stderr


@pytest.mark.parametrize("design", [DELAY, ROOT / "tests/languages/tempolimit.yaml", {"conjoint": CANDIDATES}])
def test_the_fielded_file_gives_the_designs_effects(silab, design):
    path = saved_design(design)
    silab("field", path, "--out", "study", "--n", 30)

    assert_same(people_in("study/study.qsf", "study/mock.csv"), people_in(path, "study/mock.csv"))


@pytest.mark.parametrize("seed", [0, 2])
def test_a_generated_designs_file_gives_the_same_effects_of_its_factors(silab, seed):
    design = generated_design(seed)
    last = design["flow"][-1] = {"id": "last", "text": "Well?", "scale": AGREE}
    plan = {"analysis": {"outcomes": [last["id"]], "factors": list(design["factors"])}}
    path = saved_design(design | plan)
    silab("field", path, "--out", "study", "--n", 60)
    Path("plan.yaml").write_text(yaml.safe_dump({"design": "study/study.qsf"} | plan), encoding="utf-8")

    assert_same(people_in("plan.yaml", "study/mock.csv"), people_in(path, "study/mock.csv"))


def test_a_forecast_gives_the_sample_size_the_digest_and_the_mock_answers(silab, claude):
    claude.script = reads_the_lever
    Path("offer.yaml").write_text(OFFER + "hypothesis: A higher lever gets more agreement.", encoding="utf-8")
    forecast = json_of(silab("forecast", "offer.yaml", "--out", "run", "--json", *claude.flags))
    (effect,) = forecast["effects"]

    assert json_of(silab("field", "run", "--out", "study", "--json"))["people"] == effect["people_needed"]
    text = text_of("preregistration.md")
    script_digest = hashlib.sha256(Path("study/analysis.R").read_bytes()).hexdigest()
    for fact in (forecast["digest"], forecast["date"][:10], script_digest, "A higher lever gets more agreement."):
        assert fact in text
    assert f"We will collect {effect['people_needed']:,} responses" in text

    assert "The forecast asks for" in package.field("run", out="small", n=10).notes[0]
    package.field(Run("run"), out="large", n=1000)
    mock = pandas.read_csv("large/mock.csv", skiprows=[1, 2])
    shares = (mock.secret_id == "Yes").groupby(mock.secret_factor).mean().to_dict()
    cells = forecast["questions"][0]["cells"]
    expected = {cell["levels"]["secret_factor"]: cell["shares"]["Yes"]["estimate"] for cell in cells}
    assert shares == pytest.approx(expected, abs=0.06)
    assert set(mock.DistributionChannel) == {"made up"}
    printed = silab("analyze", "run", "--human", "large/mock.csv").out
    assert printed.count("No person gave them") == 1
    assert "No person gave them. In the made up answers, " in printed
    for table in ("effects.tex", "effects.csv"):
        silab("analyze", "run", "--human", "large/mock.csv", "--table", table)
    paper = Path("effects.tex").read_text(encoding="utf-8")
    assert "(made up data)" in paper
    assert "widened for skew" in paper
    assert "among people" not in paper
    assert set(pandas.read_csv("effects.csv")["sample"]) == {"made up"}


THREE_ARMS = {
    "factors": {"tone": {"plain": "", "warm": "Dear you.", "cold": "You."}},
    "flow": [
        {"text": "{tone} Join us."},
        {"if": 'tone == "cold"', "then": [{"text": "Or else."}]},
        {"id": "join", "text": "Join?", "scale": AGREE},
        {"id": "like", "text": "Like it?", "scale": AGREE},
    ],
    "analysis": {"outcomes": ["join"]},
}


def test_the_preregistration_has_the_advised_size_or_that_of_the_smallest_effect(silab, claude):
    claude.script = far_apart
    forecast = silab("forecast", saved_design(THREE_ARMS), "--out", "run", *claude.flags)
    fielded = package.field("run", out="advised")
    assert f"Field {fielded.people:,} people" in forecast.out
    assert any("{pairs: {tone: [cold, warm]}}" in note for note in fielded.notes)

    needed = max(own["people"] for own in package.power("run", question="join", effect=0.3).summary["effects"][:2])
    assert json_of(silab("field", "run", "--out", "study", "--effect", 0.3, "--json"))["people"] == needed
    detected = [float(size) for size in re.findall(r"plain\): ([\d.]+)", sections()["Sample size"])]
    assert (len(detected), max(detected)) == (2, pytest.approx(0.3, abs=0.011))
    assert "cold - warm" not in text_of("preregistration.md")
    assert '- "{tone} Join us."\n- Where tone is cold: "Or else."' in sections()["Conditions"]
    assert '- like: "Like it?"' in sections()["Other"]
    assert "needs a forecast" in silab("field", "design.yaml", "--out", "other", "--effect", 0.3).err


def test_only_the_plans_tests_are_sized(silab, claude):
    claude.script = far_apart
    path = saved_design(THREE_ARMS | {"analysis": {"outcomes": ["join", "like"]}})
    printed = silab("forecast", path, "--out", "run", *claude.flags).out
    effects = [effect for effect in Run("run").summary["effects"] if effect["id"] == "join"]
    *planned, pair = effects

    assert (pair["levels"], is_clear(pair), pair["people_needed"]) == ({"tone": ["cold", "warm"]}, True, None)
    assert "The plan does not test cold against warm." in printed
    sized = package.power("run", question="join").summary["effects"]
    assert [own["people"] for own in sized] == [effect["people_needed"] for effect in planned]
    assert len(planner_of(effects)["effects"]) == 2
    needed = max(own["people"] for own in package.power("run").summary["effects"])
    assert package.field("run", out="study").people == needed
    assert f"Field {needed:,} people, for an 80% chance of showing each of the 4 called effects" in printed


PAIRED = THREE_ARMS | {"analysis": {"outcomes": ["join", "like"], "pairs": {"tone": ["warm", "cold"]}}}


def test_a_declared_pair_is_forecast_sized_and_registered_with_holms_correction(silab, claude):
    claude.script = far_apart
    forecast = json_of(silab("forecast", saved_design(PAIRED), "--out", "run", "--json", *claude.flags))
    pairs = [effect["levels"]["tone"] for effect in forecast["effects"] if effect["id"] == "join"]
    assert pairs == [["warm", "plain"], ["cold", "plain"], ["warm", "cold"]]

    def sizes(**aim):
        return [own["people"] for own in package.power("run", question="join", **aim).summary["effects"]]

    assert sizes() == [effect["people_needed"] for effect in forecast["effects"][:3]] == sizes(alpha=0.025)
    assert sizes(effect=0.3) == sizes(effect=0.3, alpha=0.025) > sizes(effect=0.3, alpha=0.05)
    fielded = package.field("run", out="study", question="join", effect=0.3)
    assert fielded.people == max(sizes(effect=0.3))
    assert not any("pairs" in note for note in fielded.notes)
    assert "- tone (warm - cold)" in sections()["Analyses"]
    assert "Holm's corrected p over 2 tests" in sections()["Sample size"]
    detected = re.findall(r"join: tone \(.*\): ([\d.]+)", sections()["Sample size"])
    assert (len(detected), max(map(float, detected))) == (3, pytest.approx(0.3, abs=0.011))


@pytest.mark.parametrize(
    ("pairs", "said"),
    [
        ({"tune": ["warm", "cold"]}, "factor in `pairs`"),
        ({"tone": ["warm", "cool"]}, "level of tone"),
        ({"tone": ["warm", "cold", "plain"]}, "two different levels"),
        ({"tone": [["warm", "cold"], ["cold", "warm"]]}, "twice"),
    ],
)
def test_a_pair_that_cannot_be_compared_is_refused(silab, pairs, said):
    assert said in silab("check", saved_design(THREE_ARMS | {"analysis": {"pairs": pairs}})).err


def test_a_pair_that_begins_with_the_control_is_its_usual_effect(silab, claude):
    claude.script = far_apart
    path = saved_design(THREE_ARMS | {"analysis": {"outcomes": ["join"], "pairs": {"tone": ["plain", "cold"]}}})
    effects = json_of(silab("forecast", path, "--out", "run", "--json", *claude.flags))["effects"]

    assert [effect["levels"]["tone"] for effect in effects if effect.get("is_declared")] == [["cold", "plain"]]


PARENT = {"id": "parent", "text": "A parent?", "options": ["Yes", "No"]}
READING, _, JOIN, _ = THREE_ARMS["flow"]


@pytest.mark.parametrize(
    ("flow", "percent"),
    [
        ([PARENT, READING, {"if": 'parent == "No"', "then": [JOIN]}], 25),
        ([PARENT, {"if": 'parent == "Yes"', "then": [{"end": "complete"}]}, READING, JOIN], 25),
        ([PARENT, {"if": 'parent == "No"', "then": [READING, JOIN]}], 0.4),
    ],
    ids=["a branch", "an early end", "a rare answer"],
)
def test_a_forecasts_size_allows_for_those_who_never_get_to_the_outcome(silab, claude, flow, percent):
    def few_get_there(request):
        forecast = passing_forecast(request.prompt, random.Random(0))
        for entry in forecast["forecasts"]:
            if entry["id"][0] not in "QX" and len(entry["numbers"]) == 2:
                entry["numbers"] = [100 - percent, percent]
        return say(json.dumps(forecast))

    claude.script = few_get_there
    silab("forecast", saved_design(THREE_ARMS | {"flow": flow}), "--out", "run", *claude.flags)

    def size(**aim):
        return max(own["people"] for own in package.power("run", effect=0.3, **aim).summary["effects"][:2])

    assert size() == pytest.approx(100 / percent * size(asked=1), abs=300 / percent)
    assert package.field("run", out="study", effect=0.3).people == size()
    assert f"{percent}% of people get to join" in sections()["Sample size"]
    assert "PROLIFIC_PID" not in silab("check", "study/study.qsf").out


JOBS = {"id": "job", "text": "Your job?", "options": ["nurse", *(f"job {number}" for number in range(150))]}
TOWNS = {"id": "town", "text": "Your town?", "options": [f"town {number}" for number in range(150)]}
PAY = {"id": "pay", "text": "Your pay?", "number": {"min": 0}}
RARE = 'job == "nurse" and town == "town 7"'


@pytest.mark.parametrize(
    "flow",
    [
        [JOBS, TOWNS, READING, {"if": RARE, "then": [JOIN]}],
        [{"page": [JOBS, TOWNS]}, {"if": f"not ({RARE})", "then": [{"end": "screened"}]}, READING, JOIN],
        [JOBS, {"if": 'job != "nurse"', "then": [{"end": "complete"}]}, READING, JOIN],
        [JOBS, PAY | {"show_if": 'job == "nurse"'}, READING, JOIN | {"show_if": "pay > 90000"}],
        [{"id": "job", "text": "Your job?", "free_text": True}, READING, JOIN | {"show_if": 'job == "nurse"'}],
    ],
    ids=["a branch", "a screen", "an early end", "a gate behind a gate", "typed"],
)
def test_an_outcome_behind_rare_answers_is_forecast(silab, flow):
    asked = silab("forecast", saved_design(THREE_ARMS | {"flow": flow}), "--out", "run", "--model", "paste")

    assert asked.code == 3, asked.err
    assert "Join?" in "".join(path.read_text(encoding="utf-8") for path in Path("run").rglob("*.txt"))


def test_check_and_field_agree_on_a_moderator(silab):
    def said(moderator, question=PARENT):
        analysis = {"outcomes": ["join"], "moderators": [moderator]}
        path = saved_design(THREE_ARMS | {"flow": [question, READING, JOIN], "analysis": analysis})
        return silab("check", path), silab("field", path, "--out", moderator, "--n", 30)

    for moderator in ("party", "parents"):
        for done in said(moderator):
            assert (done.code, f"The plan uses {moderator}, which the survey does not ask" in done.out) == (0, True)
            assert ("Did you mean parent?" in done.out) == (moderator == "parents")
    assert "not piloted on these personas" in silab("check", "design.yaml").out
    assert "is no question or scale" in silab("pilot", "design.yaml", "--dry-run").err
    assert all("limit of 12 levels" in done.err for done in said("job", JOBS))
    assert not Path("job").exists()


def test_an_outcome_behind_an_answer_that_the_treatment_can_change_is_said_to_be_selected(silab):
    join = JOIN | {"show_if": 'parent == "Yes"'}
    assert "who is asked" not in silab("check", saved_design(THREE_ARMS | {"flow": [PARENT, READING, join]})).out

    path = saved_design(THREE_ARMS | {"flow": [READING, PARENT, join]})
    said = [silab("check", path).out, silab("field", path, "--out", "study", "--n", 30).out]
    said += [sections()["Dependent variable"], silab("analyze", path, "--human", "study/mock.csv").out]
    assert all("Who is asked join depends on parent" in text for text in said)


def test_a_moderator_that_splits_nothing_within_subjects_is_not_passed_over_in_silence(silab):
    tone = {"levels": THREE_ARMS["factors"]["tone"], "assign": "within"}
    flow = [PARENT, {"repeat": ["tone"], "do": [JOIN | {"text": "{tone} {fee}. Join?"}]}]
    design = {"factors": {"fee": ["Free", "Paid"], "tone": tone}, "flow": flow}
    path = saved_design(design | {"analysis": {"outcomes": ["join"], "moderators": ["parent"]}})

    assert "join are not split by parent" in silab("field", path, "--out", "study", "--n", 30).out
    assert "join are not split by parent" in silab("analyze", path, "--human", "study/mock.csv").out

    shutil.rmtree("study")
    silab("field", saved_design(design | {"analysis": {"moderators": ["parent"]}}), "--out", "study", "--n", 30)
    assert "- tone (warm - plain)" in sections()["Analyses"]
    assert "The tests on join are in no family" in sections()["Analyses"]
    assert sections()["Conditions"].count("Each person is in") == 1
    assert '"Dear you. {fee}. Join?"' in sections()["Dependent variable"]


def test_a_size_counts_only_those_who_are_asked_where_their_share_is_not_forecast(silab, claude):
    claude.script = far_apart
    job = {"id": "job", "text": "Your job?", "free_text": True}
    design = THREE_ARMS | {"flow": [job, READING, JOIN | {"show_if": 'job != "none"'}]}

    assert "Some people skip join" in silab("forecast", saved_design(design), "--out", "run", *claude.flags).out
    silab("field", "run", "--out", "study", "--n", 9)
    assert "Some people skip join" in sections()["Sample size"]


def test_a_pilots_size_allows_for_holm_and_for_the_subjects_who_skipped(silab, claude):
    adult = {"id": "adult", "text": "An adult?", "options": ["Yes", "No"]}
    screen = {"if": 'adult == "No"', "then": [{"end": "screened"}]}
    flow = [adult, screen, PARENT, READING, JOIN | {"show_if": 'parent == "Yes"'}, THREE_ARMS["flow"][-1]]
    silab("pilot", saved_design(PAIRED | {"flow": flow}), "--n", 20, "--out", "run", *claude.flags)
    answers = pandas.read_csv(io.StringIO(silab("export", "run").out)).question_id.value_counts()

    def planned(question, **aim):
        return package.power("run", question=question, effect=0.3, sd=1, **aim).summary["effects"]

    assert planned("like")[0]["needs"][0]["per_group"] == 213  # by the noncentral t, at 2.5%
    assert planned("like", alpha=0.05)[0]["needs"][0]["per_group"] == 176
    shares = [effect["planning"]["reached"] for effect in planned("join")]
    assert min(shares) - 0.05 < answers["join"] / answers["parent"] < max(shares) + 0.1
    assert planned("join")[0]["needs"][0]["people"] == pytest.approx(3 * 213 / shares[0], abs=1)


def test_a_conjoints_mock_answers_have_the_forecasts_amces(silab, claude):
    def prefers_later_levels(request):
        forecast = passing_forecast(request.prompt, random.Random(0))
        for entry in forecast["forecasts"]:
            count = len(entry["numbers"])
            if entry["id"][0] == "M":
                entry["numbers"] = [50 + 16 * (place / (count - 1) - 0.5) for place in range(count)]
        return say(json.dumps(forecast))

    claude.script = prefers_later_levels
    attributes = {"price": ["$9", "$5"], "size": ["small", "middling", "large"]}
    conjoint = {"attributes": attributes, "ask": "Which?", "rate": {"text": "Like {profile}?", "scale": AGREE}}
    path = saved_design({"conjoint": conjoint})
    forecast = json_of(silab("forecast", path, "--out", "run", "--json", *claude.flags))
    silab("field", "run", "--out", "study", "--n", 150)

    pairs = list(
        zip(package.analyze(path, human="study/mock.csv").summary["effects"], forecast["effects"], strict=True)
    )
    assert len({mock["id"] for mock, effect in pairs if effect["estimate"] > 4 * mock["se"]}) == 2
    assert all(abs(mock["estimate"] - effect["estimate"]) < 3 * mock["se"] for mock, effect in pairs)
    assert "what each level is worth in price" in sections()["Analyses"]


ITEMS = [{"id": f"item{number}", "text": f"Item {number}?", "scale": AGREE} for number in range(3)]
SCORED = {
    "factors": {"lever": {"low": "A lever at 20.", "high": "A lever at 80."}},
    "flow": [{"text": "{lever}"}, {"page": ITEMS}],
    "measures": {"liking": ["item*"]},
    "names": {"low": "Lo"},
}


def far_apart(request):
    """Sure of itself, with most people on one option, which differs from line to line."""
    forecast = passing_forecast(request.prompt, random.Random(0))
    for place, entry in enumerate(forecast["forecasts"]):
        count = len(entry["numbers"])
        if entry["id"][0] not in "QX" and sum(entry["numbers"]) == pytest.approx(100):
            entry["numbers"] = [100 - 5 * (count - 1) if option == place % count else 5 for option in range(count)]
    return say(json.dumps(forecast))


@pytest.mark.parametrize(
    "design",
    [SCORED, {"flow": [{"shuffle": ITEMS[:2]}], "analysis": {"factors": ["order"]}}, FARES],
    ids=["a score", "an order", "within"],
)
def test_mock_answers_have_the_forecasts_effects(silab, claude, design):
    claude.script = far_apart
    path = saved_design(design)
    forecast = json_of(silab("forecast", path, "--out", "run", "--json", *claude.flags))
    silab("field", "run", "--out", "study", "--n", 400)

    def by_name(effects):
        return {(effect["id"], str(effect["levels"])): effect for effect in effects}

    found = by_name(package.analyze(path, human="study/mock.csv").summary["effects"])
    pairs = [(found[name], effect) for name, effect in by_name(forecast["effects"]).items() if name in found]
    assert any(abs(effect["estimate"]) > 3 * mock["se"] for mock, effect in pairs)
    assert all(abs(mock["estimate"] - effect["estimate"]) < 3 * mock["se"] for mock, effect in pairs)


def test_a_forecast_that_is_not_finished_is_refused(silab):
    assert silab("forecast", DELAY, "--model", "paste", "--out", "run").code == 3

    assert "not finished" in silab("field", "run", "--out", "study").err
    assert not Path("study").exists()


def sections():
    return dict(re.findall(r"^## \d+\. ([^\n]+)\n(.*?)(?=^## |\Z)", text_of("preregistration.md"), re.M | re.S))


def test_what_only_the_researcher_knows_is_left_blank(silab):
    done = json_of(silab("field", SCANDAL, "--out", "study", "--json"))

    assert [heading for heading, text in sections().items() if text.strip().startswith("**[FILL IN")] == [
        "Data collection",
        "Hypothesis",
        "Sample size",
        "Data source",
    ]
    assert (done["people"], done["blanks"]) == (None, 7)
    assert "where each person's party will come from" in sections()["Analyses"]
    assert sections()["Dependent variable"].count("reversed") == 2
    assert 'deny ("denies everything")' in sections()["Conditions"]


def test_a_users_text_is_no_markdown(silab):
    silab("field", saved_design(AWKWARD), "--out", "study")

    assert len(sections()) == 11
    assert sections()["Name"].strip() == r"\# \[x\](y) \<script>"
    assert sections()["Hypothesis"].strip() == r"\*More\* \<b> ## 3. Forged"


def test_a_run_hands_back_the_file_that_was_brought(silab, claude, blank_pngs):
    shutil.copy(LIBRARY, "library.qsf")
    silab("pilot", "library.qsf", "--n", 2, "--out", "run", *claude.flags)
    Path("library.qsf").unlink()

    silab("field", "run", "--out", "study", "--n", 10)
    silab("field", LIBRARY, "--out", "direct", "--n", 10)

    assert json.loads(text_of("study.qsf")) == json.loads(Path("direct/study.qsf").read_text(encoding="utf-8"))
    silab("report", "run")
    with zipfile.ZipFile("run/replication.zip") as bundle:
        assert not [name for name in bundle.namelist() if name.endswith(".qsf")]
    Path("run/brought.qsf").unlink()
    assert "has no copy of its .qsf" in silab("field", "run", "--out", "other").err
    shutil.copy(saved(question("tea")), "run/brought.qsf")
    assert "is not the .qsf" in silab("field", "run", "--out", "other").err


def test_an_edited_file_is_never_overwritten(silab):
    command = ("field", DELAY, "--out", "study", "--n", 20)
    assert [silab(*command).code, silab(*command).code] == [0, 0]
    assert sorted(path.name for path in Path("study").iterdir()) == FILES
    Path("study/preregistration.md").write_text("Filled in", encoding="utf-8")

    assert "has another preregistration.md" in silab(*command).err
    assert text_of("preregistration.md") == "Filled in"


def test_the_size_for_an_effect_names_the_contrast_that_needs_it(silab, claude):
    claude.script = passes_check
    silab("forecast", DELAY, "--out", "run", *claude.flags)
    planned = package.power("run", question="anger", effect=1).summary["effects"]
    sizes = {effect["kind"]: effect["people"] for effect in planned}
    hardest, easiest, *_ = package.field("run", out="study", question="anger", effect=1).notes
    assert hardest == f"It takes {sizes['interaction']:,} people to show whether staffing and voucher interact."
    assert easiest.endswith(f"--n {sizes['main effect']}.")
    assert "voucher interact" in sections()["Sample size"]
    assert 'on anger and on the share who answer "Yes" to again:' in sections()["Analyses"]
    assert "a scale may run either way" in sections()["Conditions"]


def test_a_fact_about_a_person_is_no_dependent_variable_unless_it_is_declared(silab):
    age = {"id": "age", "text": "How old are you?", "number": {"min": 18, "max": 99}}
    design = {"factors": THREE_ARMS["factors"], "flow": [*THREE_ARMS["flow"], age]}
    package.field(saved_design(design), out="study", n=20)
    assert "Join?" in sections()["Dependent variable"]
    assert "How old" not in sections()["Dependent variable"]

    shutil.rmtree("study")
    package.field(saved_design(design | {"analysis": {"outcomes": ["age"]}}), out="study", n=20)
    assert "How old" in sections()["Dependent variable"]
