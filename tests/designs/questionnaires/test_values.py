import csv
import io
import json
from collections import Counter
from pathlib import Path

import pytest

from silab.base.errors import InputError
from silab.designs.compiling import design_of
from silab.designs.flows.findings import missing
from silab.designs.flows.model import Flow
from silab.designs.questionnaires import DesignFlags, read_design, stored_design
from silab.designs.questionnaires.model import QUESTIONNAIRE_FILE, Questionnaire
from silab.migrate import has_earlier_design
from tests.people import answers_by_cell
from tests.qsf import (
    Walked,
    branch,
    chose,
    flow_of,
    logic,
    matrix,
    passage,
    question,
    randomizer,
    saved,
    setting,
    typed,
    validation,
)

HERE = Path(__file__).parent
AGREE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
FAVOUR = ["Very unfavorable", "Somewhat unfavorable", "Somewhat favorable", "Very favorable"]
SWEDISH = ["Dålig", "Sådär", "Bra", "Ingen aning"]
WITH_IDS = {key: {"Display": label} for key, label in zip("12634", AGREE, strict=True)}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def questions(loaded):
    return {ask.question.id: ask.question for ask in loaded.design().asks}


def test_ids_are_no_values_and_parties_no_scale():
    found = questions(read_design(HERE / "scale_ids.qsf"))
    assert found["agree"].scale == dict(zip(AGREE, range(1, 6), strict=True))
    assert (list(found["fav"].scale), found["fav"].off_scale) == (FAVOUR, ("Never heard of it",))
    assert not found["party"].has_mean


@pytest.mark.parametrize(
    "asked",
    [
        matrix("a", Answers=WITH_IDS),
        matrix("a", selector="Profile", Answers={"1": WITH_IDS, "2": WITH_IDS}),
        question("a", Choices=WITH_IDS, RecodeValues={key: key for key in WITH_IDS}),
        question("a", Choices=WITH_IDS | {"7": {"Display": "Don't know"}}, RecodeValues={"7": "99"}),
    ],
)
def test_matrices_and_unedited_recodes_go_by_position_too(asked):
    options = flow_of(asked).items["QIDa"].boxes[0].options[:5]
    assert [(option.value, option.code) for option in options] == list(zip(range(1, 6), "12634", strict=True))


def test_peoples_ids_are_read_as_positions():
    ids = ",".join(f'"{{""ImportId"":""{name}""}}"' for name in ("arm", "QID2", "QID3"))
    Path("people.csv").write_text(f"arm,agree,fav\narm,agree,fav\n{ids}\nALPHA,6,5\nALPHA,2,1\nBETA,3,4\nBETA,4,5\n")
    found = answers_by_cell(Path("people.csv"), read_design(HERE / "scale_ids.qsf").design(), [])
    assert list(found["agree"].values()) == [[3, 2], [4, 5]]
    assert list(found["fav"].values()) == [[1], [4]]


def test_the_export_for_qualtrics_keeps_the_ids(silab, claude):
    assert silab("pilot", HERE / "scale_ids.qsf", "--n", 16, "--out", "run", *claude.flags).code == 0
    answers = csv.DictReader(io.StringIO(silab("export", "run").out))
    values = [float(answer["value"]) for answer in answers if answer["question_id"] == "agree"]
    rows = list(csv.DictReader(io.StringIO(silab("export", "run", "--format", "qualtrics").out)))[2:]
    assert max(values) > 2
    assert Counter(row["agree"] for row in rows) == Counter("12634"[int(value) - 1] for value in values)


def test_the_researcher_names_a_scale_and_what_is_off_it():
    asked = question("a", choices=SWEDISH)
    ask = design_of(flow_of(asked, ordered=["a"], off_scale=["ingen aning"])).asks[0]
    assert (ask.question.scale, ask.question.off_scale) == ({"Dålig": 1, "Sådär": 2, "Bra": 3}, ("Ingen aning",))
    with pytest.raises(InputError, match="Did you mean 'Ingen aning'"):
        flow_of(asked, off_scale=["Ingen anning"])


def test_a_declared_scale_of_unordered_items_names_the_flag():
    saved(matrix("a", points=SWEDISH[:3]))
    Path("plan.yaml").write_text("design: s.qsf\nscales: {liking: [a_1, a_2]}")
    with pytest.raises(InputError, match="add --ordered a,"):
        stored_design(read_design("plan.yaml").content())
    assert read_design("plan.yaml", DesignFlags(ordered=["a"])).settled().design().declared.scales


@pytest.mark.parametrize("key", ["questions", "flow"])
@pytest.mark.parametrize(
    ("scale", "values", "off"),
    [
        (["Don't know", "Low", "Medium", "High"], [1, 2, 3], ("Don't know",)),
        ([0, 1, 2, "N/A"], [0, 1, 2], ("N/A",)),
        ({"Icy": 0, "Torrid": 10, "Prefer not to say": 99}, [0, 10], ("Prefer not to say",)),
        ({"No": 0, "Yes": 2, "Not sure": 1}, [0, 2, 1], ()),
        (SWEDISH[:3], [1, 2, 3], ()),
    ],
)
def test_a_written_scale_loses_its_non_answers(key, scale, values, off):
    found = questions(read_design({key: [{"id": "a", "text": "?", "scale": scale}]}).settled())["a"]
    assert (list(found.scale.values()), found.off_scale) == (values, off)


@pytest.mark.parametrize("key", ["questions", "flow"])
def test_a_written_label_that_fits_no_order_stops_a_new_run(key):
    asked = {"id": "a", "text": "?", "scale": [*FAVOUR, "Never heard of it"]}
    loaded = read_design({key: [asked]})
    for begin in (loaded.settled, lambda: stored_design(loaded.content())):
        with pytest.raises(InputError, match=r"'Never heard of it' fits no order.*`off_scale`"):
            begin()
    assert questions(read_design({key: [{**asked, "off_scale": []}]}).settled())["a"].span == (1, 5)


def test_a_spreadsheet_with_no_types_gets_means_only_for_scales():
    Path("q.csv").write_text(
        "id,text,options,off_scale\nparty,?,Conservative;Labour;Liberal Democrat,\n"
        "often,?,Never;Rarely;Often;Not sure,\nday,?,0 = Monday;0 = Tuesday;1 = Sunday,\n"
        f"fav,?,{';'.join(FAVOUR)};Thrilled,-\n"
    )
    found = questions(read_design("q.csv").settled())
    assert [question.span for question in found.values()] == [None, (1, 3), None, (1, 5)]
    assert found["day"].options == {"Monday": 2, "Tuesday": 3, "Sunday": 1}


def test_a_run_that_stored_a_scale_as_written_is_known_again():
    def design(*scale):
        return {"questions": [{"id": "a", "text": "?", "scale": [*scale, "Not sure"]}]}

    stored = {"questions": {QUESTIONNAIRE_FILE: Questionnaire(**design(*FAVOUR)).model_dump_json()}}
    assert stored_design(stored).asks[0].question.span == (1, 5)
    assert has_earlier_design(read_design(design(*FAVOUR)), stored)
    fixed = read_design(design(*FAVOUR), DesignFlags(off_scale=[FAVOUR[0]]))
    assert not has_earlier_design(fixed, stored)
    assert not has_earlier_design(read_design(design(*AGREE)), stored)


def test_a_randomizer_draws_only_branches_that_hold():
    flow = read_design(HERE / "randomizer_over_branches.qsf").questionnaire
    asked = Counter(tuple(Walked(flow, position).boxes) for position in range(8))
    assert asked == {("tea_cheap", "bun_dear"): 4, ("bun_cheap", "tea_dear"): 4}
    assert list(design_of(flow).factors) == ["cheap"]


def test_a_stored_flow_keeps_the_branches_that_it_drew():
    stored = json.loads(read_design(HERE / "randomizer_over_branches.qsf").questionnaire.model_dump_json())
    for arm in stored["steps"][1]["arms"]:
        del arm["when"]
    assert {len(Walked(Flow.model_validate(stored), position).boxes) for position in range(16)} == {1, 2}


def test_a_subset_is_filled_from_the_branches_that_hold():
    arms = branch(chose("car", 1), passage("x")), passage("y"), passage("z")
    flow = flow_of(question("car"), randomizer(*arms, pick=2))
    assert {frozenset(Walked(flow, position, car="No").names[1:]) for position in range(6)} == {frozenset("yz")}
    assert Counter(name for at in range(6) for name in Walked(flow, at, car="Yes").names[1:]) == dict.fromkeys("xyz", 4)


def test_branches_that_are_alike_or_switched_off_leave_a_factor():
    arms = [branch(chose("ok", 1), setting(arm=level)) for level in "ab"]
    off = branch({"LogicType": "BooleanValue", "Value": "False"}, setting(arm="c"))
    factors = design_of(flow_of(question("ok"), randomizer(*arms, off), question("keen"))).factors
    assert list(factors["arm"]) == ["a", "b"]


def test_every_subject_reads_48_stories_as_the_people_did(shared_data):
    flow = read_design(shared_data / "replications" / "child2018_rescue.qsf").questionnaire
    for position in range(3):
        ratings = [name for name in Walked(flow, position).boxes if "-ER" in name and "PRACTICE" not in name]
        assert len(set(ratings)) == 48


def test_if_true_is_true():
    flow = read_design(HERE / "if_true.qsf").questionnaire
    assert (Walked(flow).names, flow.notes) == (["a", "b", "c"], ())


@pytest.mark.parametrize(("answer", "score"), [("5", 1), (" 5.0", 1), ("10", 0), ("", 0)])
def test_a_typed_answer_is_scored(answer, score):
    walked = Walked(read_design(HERE / "scored_text.qsf").questionnaire, bat=answer)
    assert (walked.texts[1], "pass" in walked.names) == (f"You scored {score} of 1. Happy?", bool(score))


def test_typed_words_score_in_any_case_and_a_scored_slider_is_named():
    word = typed("city", GradingData=[{"TextEntry": "Paris", "Grades": {"SC_1": "2"}}])
    slider = question("sure", "Slider", "HSLIDER", GradingData=[{"ChoiceID": "1", "Grades": {"SC_1": "#"}}])
    flow = flow_of(word, slider)
    assert Walked(flow, city="paris").walker.memory.score("SC_1") == 2
    assert [(lacking["cause"], lacking["items"][0]["name"]) for lacking in missing(flow)] == [("score", "sure")]


@pytest.mark.parametrize(
    ("labels", "values"),
    [
        (["$0", "$1", "$5", "$20"], [0, 1, 5, 20]),
        (["0 €", "2,50 €", "5 €"], [0, 2.5, 5]),
        (["0%", "10%", "50%", "100%"], [0, 10, 50, 100]),
        (["1,000", "2,000", "5,000"], [1000, 2000, 5000]),
        (["1 hour", "2 hours", "8 hours"], [1, 2, 8]),
        (["None", "1", "2", "3 or more"], [0, 1, 2, 3]),
        (["5 minutes", "2 hours", "3 days"], [1, 2, 3]),
        (["$0-$10", "$11-$20", "$21-$50"], [1, 2, 3]),
        (["1 Does not apply", "2", "3", "4 Applies fully"], [1, 2, 3, 4]),
        (["Not applicable", "Slightly applicable", "Moderately applicable", "Very applicable"], [1, 2, 3, 4]),
    ],
)
def test_amounts_count_as_themselves_and_the_lowest_degree_is_on_the_scale(labels, values):
    (box,) = flow_of(question("a", choices=labels)).items["QIDa"].boxes
    assert (box.kind, [option.value for option in box.options if not option.off_scale]) == ("scale", values)


@pytest.mark.parametrize(
    ("marked", "kind"),
    [
        (
            {"GradingData": [{"ChoiceID": "4", "Grades": {"SC_1": "1"}}, {"ChoiceID": "1", "Grades": {"SC_1": "#"}}]},
            "options",
        ),
        ({"Validation": validation("CustomValidation", CustomValidation={"Logic": logic(chose("a", 4))})}, "options"),
        ({"GradingData": [{"ChoiceID": key, "Grades": {"SC_1": key}} for key in "1234"]}, "scale"),
    ],
)
def test_a_question_with_a_right_answer_has_no_mean(marked, kind):
    assert flow_of(question("a", choices=["24", "26", "28", "30"], **marked)).items["QIDa"].boxes[0].kind == kind
