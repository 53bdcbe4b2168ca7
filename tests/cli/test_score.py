import csv
import json
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from silab.base.files import bundled

TEN = [0, 5, 0, 2, 5, 1, 10, 0, 5, 3]
DICTATOR = ("--protocol", "dictator_game")


def write(header, rows, name="answers.csv"):
    Path(name).write_text("\n".join([header, *map(str, rows)]) + "\n")
    return name


@pytest.fixture
def scores(silab):
    def run(*arguments):
        finished = silab("score", *arguments, "--json")
        assert (finished.code, finished.err) == (0, "")
        return {score["protocol_id"]: score for score in json.loads(finished.out)["protocols"]}

    return run


def test_the_table_shows_the_score_beside_chance(silab):
    finished = silab("score", write("protocol_id,condition_id,value", [f"dictator_game,single,{v}" for v in TEN]))
    assert finished.code == 0
    assert "89.4, where chance is 61.5: inconclusive at this n, provisional." in finished.out
    assert "anchor" not in finished.out


@pytest.mark.parametrize(
    ("header", "line", "arguments"),
    [
        ("Protocol,Condition,Value", "Dictator Game, SINGLE ,{}", ()),
        ("protocol_id,value", "dictator_game,{}", ()),
        ("protocol_id,value", "dictator-game,{}", DICTATOR),
        ("protocol,condition,value", "dictator_game,single,{}\nNA,NA,NA", ()),
        (",protocol,value", "1,dictator_game,{}\n2,,", ()),
        ("Dictator game, pilot, May\nvalue", "{}", DICTATOR),
        ("value", "{}", ("--protocol", "DICTATOR_GAME")),
        ("protocol;value", "dictator_game;{},0", ()),
        ("value", "{}0", (*DICTATOR, "--scale", 0, 100)),
        ("value,scale_max", "{}0,100", DICTATOR),
        ("protocol,value", "dictator_game,{}\npoker,77", DICTATOR),
        ("value,variant,persona_id", "{},NA,NA", DICTATOR),
    ],
)
def test_files_as_users_write_them(scores, header, line, arguments):
    result = scores(write(header, map(line.format, TEN)), *arguments)
    assert [(name, score["overall"]) for name, score in result.items()] == [("dictator_game", 89.4)]


def test_a_scale_may_start_below_zero(scores):
    result = scores(write("value", [value - 5 for value in TEN]), "--scale", -5, 5, *DICTATOR)
    assert result["dictator_game"]["overall"] == 89.4


def test_blank_values_are_counted(scores):
    score = scores(write("protocol,value", [f"dictator_game,{value}" for value in [*TEN, "", "NA"]]))["dictator_game"]
    assert (score["overall"], score["answers"]["blank"]) == (89.4, 2)
    assert "2 blank" in score["warnings"][0]


def test_a_plain_row_is_a_subjects_total(scores):
    score = scores(write("value", [0, 3, 3]), "--protocol", "cognitive_reflection")["cognitive_reflection"]
    assert score["conditions"]["single"]["mean"] == 2


def test_a_subject_has_one_total(silab):
    refused = silab("score", write("subject_id,value", ["a,2", "a,3", "b,0"]), "--protocol", "cognitive_reflection")
    assert (refused.code, "add the column question_id" in refused.err) == (2, True)


def test_low_totals_are_totals(scores):
    score = scores(write("value", [0, 1]), "--protocol", "cognitive_reflection")["cognitive_reflection"]
    assert score["conditions"]["single"]["mean"] == 0.5


def test_refusals_give_no_score_and_exit_1(silab):
    finished = silab("score", write("value,status", [",refused"] * 3), *DICTATOR)
    assert finished.code == 1
    assert "not scored" in finished.out


@pytest.mark.parametrize(
    ("header", "rows", "arguments", "message"),
    [
        ("value", [1, 11], DICTATOR, "answers.csv, row 3: dictator_game, condition 'single': 11 is outside"),
        ("value", [1, "lots"], DICTATOR, "row 3, column 'value'"),
        ("value", [1], DICTATOR, "answers.csv: dictator_game, condition 'single' has one value"),
        ("value", [1, 2], (), "--protocol"),
        ("value", [1, 0], ("--protocol", "wason_selection"), "needs a 'condition_id'"),
        ("condition,value", ["double,1"], DICTATOR, "row 2: Unknown dictator_game condition 'double'"),
        ("protocol,value", ["mine,1"], (), "--protocol PATH"),
        ("protocol,value", ["mine,1"], DICTATOR, "no rows for dictator_game"),
        ("protocol,value", ["dictator_game,1", ",2"], (), "row 3: the protocol is blank"),
        ("model,value", ["a,1", "b,2"], DICTATOR, "row 3: the model changes"),
        ("value,scale_max", ["1,10", "1,100"], DICTATOR, "scale_max changes"),
        ("value,scale_max", ["1,20", "2,20"], (*DICTATOR, "--scale", 0, 100), "scale_max is 20"),
        ("value", [1, 2], (*DICTATOR, "--scale", 5, 5), "no range"),
        ("value", [1, 2], (*DICTATOR, "--scale", 0, "inf"), "no range"),
        ("value", [1, 2], ("--protocol", "trolley_switch", "--scale", 1, 2), "binary"),
        ("value,probabilities", ['1,"{""1"": 0.5}"'], DICTATOR, "row 2: probabilities must sum to 1"),
        ("value,probabilities", ["1,[1]"], DICTATOR, "row 2: probabilities"),
    ],
)
def test_bad_input_names_the_place_and_exits_2(silab, header, rows, arguments, message):
    finished = silab("score", write(header, rows), *arguments)
    assert (finished.code, finished.out) == (2, "")
    assert message in finished.err


def test_a_protocol_file_adds_to_the_bundled_ones(scores):
    Path("mine.yaml").write_text(
        (bundled("protocols") / "dictator_game.yaml").read_text().replace(": dictator_game", ": mine")
    )
    file = write("protocol,value", [f"{name},{value}" for name in ("mine", "dictator_game") for value in TEN])
    result = scores(file, "--protocol", "mine.yaml")
    assert {name: score["overall"] for name, score in result.items()} == {"dictator_game": 89.4, "mine": 89.4}


def test_own_people_are_the_only_human_result(scores):
    file = write("protocol,value", [f"{name},{value}" for name in ("dictator_game", "public_goods") for value in TEN])
    result = scores(file, "--human", write("protocol,value", [f"dictator_game,{v}" for v in [*TEN, ""]], "people.csv"))
    assert result["dictator_game"]["overall"] == 100
    assert result["dictator_game"]["shape"]["single"]["against"] == "people.csv"
    assert "In the human file" in result["dictator_game"]["warnings"][0]
    assert result["public_goods"]["overall"] is None
    assert "no human result" in result["public_goods"]["warnings"][0]


@pytest.mark.parametrize(
    ("header", "line", "people", "message"),
    [
        ("value,scale_max", "{},100", TEN, "--scale MIN MAX"),
        ("value", "{}", [50, 0], "people.csv, row 2"),
        ("value", "{}", [5], "people.csv: dictator_game, condition 'single' has one value"),
    ],
)
def test_a_human_file_is_checked_as_strictly(silab, header, line, people, message):
    file, human = write(header, map(line.format, TEN)), write("value", people, "people.csv")
    finished = silab("score", file, *DICTATOR, "--human", human)
    assert finished.code == 2
    assert message in finished.err


def test_rows_that_are_left_out_are_counted(silab):
    rows = [*(f"dictator_game,{v}," for v in TEN), "dictator,9,", "dictator,9,", "public_goods,1,", "dictator_game,9,B"]
    file = write("protocol,value,variant", rows)
    result = json.loads(silab("score", file, *DICTATOR, "--human", file, "--json").out)
    variant = "Rows with a variant (another wording) are not part of the score: 1 were left out."
    stray = "Rows that name no known protocol, such as 'dictator', were left out: 2."

    assert result["suite"]["warnings"] == [variant, stray, *(f"In the human file: {one}" for one in (stray, variant))]
    assert result["protocols"][0]["conditions"]["single"]["human_n"] == 10
    assert "such as 'dictator'" in silab("score", file, *DICTATOR).out


@pytest.mark.parametrize("name", ["t.xlsx", "t.dta", "t.sav"])
def test_excel_stata_and_spss_score_as_csv_does(scores, name):
    values, conditions = [5.5, 6, 7, 2, 1.5, 3], ["harm"] * 3 + ["help"] * 3
    frame = pd.DataFrame({"protocol": "knobe_side_effect", "condition": conditions, "value": values})
    frame.to_csv("t.csv", index=False)
    if name == "t.xlsx":
        frame.reindex(range(7)).to_excel(name)
    else:
        coded = frame.assign(protocol=1, condition=[1, 1, 1, 2, 2, 2]).reindex(range(7)).reset_index()
        labels = {"protocol": {1: "knobe_side_effect"}, "condition": {1: "Harm", 2: "Help"}}
        (pyreadstat.write_dta if name == "t.dta" else pyreadstat.write_sav)(coded, name, variable_value_labels=labels)

    assert scores(name) == scores("t.csv")
    assert scores("t.csv", "--human", name)["knobe_side_effect"]["overall"] == 100


def test_the_six_published_distances_are_reproduced(scores, shared_data):
    with (shared_data / "llm" / "published_targets.csv").open() as lines:
        targets = [row for row in csv.DictReader(lines) if row["statistic"].startswith("Wasserstein")]
    assert len(targets) == 6
    for target in targets:
        name, (simulated, human) = target["protocol"], (shared_data / part for part in target["inputs"].split(" + "))
        scale = ("--scale", 0, 100) if name == "dictator_game" else ()
        score = scores(simulated, "--protocol", name, "--human", human, *scale)[name]
        assert round(score["shape"]["single"]["wasserstein"], 2) == float(target["reported"])


def test_recorded_gpt_4o_answers_score_13(silab, shared_data):
    assert "13.0, where chance is 66.0" in silab("score", shared_data / "llm" / "xie2025_gpt4o.csv").out
