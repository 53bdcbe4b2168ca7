"""The exports, as Stata, SPSS, R, Excel and a terminal meet them."""

import codecs
import csv
import io
import sys
from itertools import cycle
from pathlib import Path
from zipfile import ZipFile

import pandas
import pyreadstat
import pytest

from tests.scripted import answer

TRUST = "{id: q, text: Trust it, scale: [None, Some, Much, Full], off_scale: %s}"
WHY = "{id: why, text: Say why, free_text: true}"


@pytest.fixture
def export(silab, claude):
    """Runs a pilot that gets these answers, one a subject, and exports it."""

    def run(question, *answers):
        Path("questions.yaml").write_text(f"questions: [{question}]", encoding="utf-8")
        given = cycle(answers)
        claude.script = lambda _: answer(next(given))
        flags = ["--n-personas", len(answers), "--concurrency", 1, "--out", "run"]
        assert silab("pilot", "questions.yaml", *claude.flags, *flags).code == 0
        done = silab("export", "run", "--wide")
        assert done.code == 0, done.err
        return done

    return run


def stata():
    return pyreadstat.read_dta("run/wide/wide.dta", user_missing=True)


def spss():
    return pyreadstat.read_sav("run/wide/wide.sav")


@pytest.mark.parametrize(("off_scale", "released"), [("[Unsure, Skip]", "Unsure"), ("{Unsure: 98, Skip: 99}", "98")])
def test_off_scale_answers_enter_no_mean(silab, export, off_scale, released):
    done = export(TRUST % off_scale, "Some", "Unsure", "Full", "Skip", "Much", "Some")
    table = pandas.read_csv(io.StringIO(done.out), dtype={"q": str})
    assert list(table.columns[2:4]) == ["q", "q_value"]
    assert released in set(table["q"])
    assert table["q_value"].mean() == spss()[0]["q"].mean() == 2.75
    assert pandas.read_stata("run/wide/wide.dta", convert_categoricals=False)["q"].mean() == 2.75

    frame, about = stata()
    assert set(frame["q"]) == {2, 3, 4, "a", "b"}
    assert about.variable_value_labels["q"] == {1: "None", 2: "Some", 3: "Much", 4: "Full", "a": "Unsure", "b": "Skip"}
    assert Path("run/wide/wide.dta").read_bytes().startswith(b"<stata_dta><header><release>118<")
    assert ".a = Unsure; .b = Skip" in Path("run/wide/codebook.csv").read_text(encoding="utf-8")
    scored = [silab("analyze", "run", "--human", f"run/wide/wide.{kind}") for kind in ("csv", "dta", "sav")]
    assert [one.code for one in scored] == [0, 0, 0]


def test_the_numeric_column_takes_no_name_of_the_researchers(export):
    done = export(TRUST % "[Unsure]" + ", {id: q_value, text: Rate it, scale: [None, Some]}", "Some", "Some")
    assert done.out.split(",")[2:5] == ["q", "silab_q_value", "q_value"]


@pytest.mark.parametrize(("off_scale", "noted"), [("[A, B, C, D]", False), ("{A: -1, B: 7, C: 8, D: 9}", True)])
def test_a_fourth_off_scale_answer_is_missing_in_spss_too(export, off_scale, noted):
    done = export(TRUST % off_scale, "Some", "A", "D", "Full")
    assert spss()[0]["q"].mean() == 3
    assert ("wide.sav has ['D'] as blank" in done.err) == noted


def test_long_labels_stay_apart(export):
    long = "法律及工商服務業" * 8
    labels = [f"{long}甲", f"{long}乙", f"{long}甲{long}", f"{long}乙{long}", "Student"]
    export(f"{{id: job, text: Your job, options: [{', '.join(labels)}]}}", *labels[:2])
    assert list(stata()[1].variable_value_labels["job"].values()) == labels
    cut = list(spss()[1].variable_value_labels["job"].values())
    assert (len(set(cut)), cut[1][-5:], cut[4]) == (5, "乙 [2]", "Student")


def test_codes_that_stata_cannot_label_are_kept_and_named(export):
    done = export("{id: q, text: How much, scale: {Half: 0.5, One: 1, Billions: 3000000000}}", "Billions", "One")
    assert "wide.dta has no label for 0.5, 3000000000" in done.err
    frame, about = stata()
    assert (set(frame["q"]), about.variable_value_labels["q"]) == ({1, 3e9}, {1: "One"})
    assert spss()[1].variable_value_labels["q"][3e9] == "Billions"


def test_a_file_that_cannot_be_written_is_named(silab, export):
    export(WHY, "So", "So")
    Path("run/wide/wide.dta").unlink()
    Path("run/wide/wide.dta").mkdir()
    done = silab("export", "run", "--wide")
    assert (done.code, "wide.dta: cannot write it" in done.err) == (2, True)


@pytest.mark.parametrize(("word", "marked"), [("Weiß", True), ("White", False)])
def test_files_tell_excel_that_they_are_utf_8(silab, export, word, marked):
    done = export(f"{{id: q, text: Which, options: [{word}, Rot]}}", word, "Rot")
    assert silab("report", "run").code == 0
    files = [Path("run", name).read_bytes() for name in ("responses.csv", "wide/wide.csv", "wide/codebook.csv")]
    with ZipFile("run/replication.zip") as bundle:
        files.append(bundle.read("responses.csv"))
    assert [file.startswith(codecs.BOM_UTF8) for file in files] == [marked] * 4
    assert files[1].decode("utf-8-sig") == done.out
    assert silab("analyze", "run", "--human", "run/wide/wide.csv").code == 0


def test_a_terminal_obeys_no_reply_and_a_file_keeps_it_whole(silab, export, monkeypatch):
    reply = "Fine \x1b]0;title\x07\x1b[2J\x9b31m\0 indeed"
    piped = export(WHY, reply, reply).out
    assert next(csv.DictReader(io.StringIO(piped)))["why"] == reply
    assert stata()[0]["why"][0].endswith("indeed")

    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")  # so that silab adds no styles of its own
    for command in (
        "export run --wide",
        "export run",
        "export run --format jsonl",
        "analyze run",
        "analyze run --json",
    ):
        done = silab(*command.split())
        assert done.code == 0
        assert not set(done.out + done.err) & set("\x1b\x07\x9b\0")
        assert "indeed" in done.out or command.startswith("analyze")
