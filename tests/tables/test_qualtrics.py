import json
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from silab.base.errors import InputError
from silab.populations.packs import load_pack
from silab.tables import read_table

NOTE = "Left out 14 row(s) that Qualtrics marks as no respondent's: 3 preview, 1 spam, 10 test."
MARKS = ["Survey Preview,preview"] * 3 + ["Survey Test,test"] * 10 + ["Spam,anonymous"] + ["IP Address,anonymous"] * 10


def ids(*names):
    return ",".join(f'"{{""ImportId"":""{name}""}}"' for name in names)


def export(column):
    """Ten people answer 1 or 2, and what is no person's answers 3."""
    rows = [f"{mark},anes_{n:03},{3 if n <= 14 else 1 + n % 2}" for n, mark in enumerate(MARKS, start=1)]
    names = f"Status,DistributionChannel,persona_id,{column}\nResponse Type,Distribution Channel,persona_id,How many?"
    Path("people.csv").write_text("\n".join([names, ids("status", "distributionChannel", "p", "QID1"), *rows]))
    return "people.csv"


@pytest.fixture
def table(tmp_path):
    def read(text, expect=()):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return read_table(tmp_path / "t.csv", expect=expect)

    return read


def texts(table, column="a"):
    return [row.text(column) for row in table.rows()]


@pytest.mark.parametrize(
    "text",
    [
        "Status,a\nResponse Type,Q\n0,x\n1,no\n2,no\n8,no\n9,no\n17,no\n16,y\n",
        "EndDate,Status,a\n1,0,x\n1,1,no\n1,4,y\n",
        "Status,a\nIP Address,x\nSurvey Preview,no\nOffline Survey Preview,no\nImported,y\n",
        "ResponseId,Status,a\nR_1,IP Address,x\nR_2,IP Address,y\nR_3,Spam,no\n",
        "distribution_channel,a\nemail,x\npreview,no\ntest,no\nanonymous,y\n",
        "V1,V7,a\nResponseID,Status,Q\nR_1,0,x\nR_2,1,no\nR_3,0,y\n",
        f"Status,Status,a\nResponse Type,Married?,Q\n{ids('status', 'QID1', 'QID2')}\n0,1,x\n1,1,no\n0,2,y\n",
    ],
    ids=["codes", "no labels", "words", "spam", "channel", "legacy", "a question of that name"],
)
def test_previews_tests_and_spam_are_left_out_with_a_note(table, text):
    read = table(text)
    assert texts(read) == ["x", "y"]
    assert read.notes[0].startswith(f"Left out {text.count(',no')} row(s)")


@pytest.mark.parametrize(
    "text",
    [
        "Status,a\n1,x\n2,y\n",
        "Status,a\nSpam,x\nHam,y\n",
        "ResponseId,Status,a\nResponse ID,Married?,Q\nR,1,x\nS,2,y\n",
    ],
)
def test_another_column_named_status_leaves_nobody_out(table, text):
    assert (texts(table(text)), table(text).notes) == (["x", "y"], [])


def test_a_file_of_previews_alone_says_how_to_use_them(table):
    with pytest.raises(InputError, match=r"every row .*\(1 preview\).*delete the columns"):
        table("Status,a\nSurvey Preview,x\n")


def test_an_spss_export_is_read_by_its_value_labels(tmp_path):
    labels = {"Status": {0: "IP Address", 1: "Survey Preview"}}
    frame = pd.DataFrame({"Status": [0, 1], "a": ["x", "no"]})
    pyreadstat.write_sav(frame, str(tmp_path / "t.sav"), variable_value_labels=labels)
    assert texts(read_table(tmp_path / "t.sav")) == ["x"]


def test_exports_joined_end_to_end_lose_their_header_rows(table):
    head = f"a,b\nTea?,Milk?\n{ids('QID1', 'QID2')}\n"
    assert texts(table(f"{head}x,1\n{head}y,2\n")) == ["x", "y"]


def test_columns_of_one_name_are_told_apart_and_never_guessed(table):
    text = f"Q2,Q2\nTea?,Milk?\n{ids('QID3', 'QID2_TEXT')}\ntea,milk\n"
    assert table(text).labels == {"Q2_QID3": "Tea?", "Q2_QID2": "Milk?"}
    assert texts(table(text, expect=["Q2", "Q2_QID3"]), "Q2") == ["milk"]
    with pytest.raises(InputError, match=r"more than one column is named 'Q2'.*Q2_QID3, Q2_QID2"):
        table(text, expect=["Q2"]).find("Q2")


def test_personas_come_from_respondents_alone(silab):
    assert NOTE in silab("personas", "init", export("a"), "--out", "map.yaml").err
    assert NOTE in " ".join(silab("personas", "build", "map.yaml", "people.csv", "--out", "pack").out.split())
    assert len(load_pack("pack").ids) == 10


def test_score_counts_respondents_alone(silab):
    Path("model.csv").write_text("value\n1\n2\n")
    for files in ([export("value")], ["model.csv", "--human", "people.csv"]):
        scores = json.loads(silab("score", *files, "--protocol", "dictator_game", "--json").out)
        assert NOTE in " ".join(scores["suite"]["warnings"])
        assert scores["protocols"][0]["conditions"]["single"]["mean"] == 1.5


def test_analyze_and_correct_count_respondents_alone(silab, claude):
    Path("q.yaml").write_text("questions: [{id: a, text: How many, number: {min: 0, max: 2}}]")
    silab("pilot", "q.yaml", *claude.flags, "--n-personas", 30, "--out", "run")
    assert NOTE in " ".join(silab("analyze", "run", "--human", export("a")).out.split())

    Path("model.csv").write_text("persona_id,value\n" + "".join(f"anes_{n:03},{n % 3}\n" for n in range(1, 40)))
    corrected = json.loads(silab("correct", "model.csv", "--human", export("value"), "--json").out)
    assert (corrected["human_only"]["estimate"], NOTE in corrected["warnings"]) == (1.5, True)
