"""`silab analyze --table`."""

import csv
import json
from pathlib import Path

import mammoth
import pytest

import silab as api
from silab.display.paper.latex import for_other_scripts
from silab.display.paper.latex import latex as as_latex

ODD = r"=R&D <b>50%</b> \input{x}_"
QUESTION = {"id": "keen", "text": ODD, "scale": ["No", "Some", "Much"]}


@pytest.fixture
def table(silab):
    design = {"title": "A & B", "factors": {"arm": ["old", "new"]}, "vignette": "{arm}", "questions": [QUESTION]}
    Path("d.json").write_text(json.dumps(design).replace("{x}", ""))
    Path("people.csv").write_text("arm,keen\n" + "old,Much\nold,Some\nnew,No\nnew,Some\n" * 10)
    return lambda name: silab("analyze", "d.json", "--human", "people.csv", "--table", name)


def test_the_spreadsheet_has_the_figures_of_the_json_and_no_formula(table):
    found = api.analyze("d.json", human="people.csv", table="t.csv").summary["effects"][0]
    (row,) = csv.DictReader(Path("t.csv").read_text().splitlines())
    figures = [float(row[name]) for name in ("estimate", "se", "low", "high", "p", "n")]
    assert figures == [-1, found["se"], *found["interval"], found["p"], 40]
    assert row["question"].startswith("'=R&D")


def test_word_and_latex_keep_text_as_text(table):
    assert (table("t.docx").code, table("t.tex").code) == (0, 0)
    with Path("t.docx").open("rb") as file:
        word = mammoth.convert_to_html(file).value
    assert "=R&amp;D &lt;b&gt;50%&lt;/b&gt;" in word
    assert "<td><p>arm (new - old)</p></td><td><p>−1.00</p></td>" in word
    latex = Path("t.tex").read_text()
    assert (
        r"=R\&D \textless{}b\textgreater{}50\%\textless{}/\allowbreak{}b\textgreater{} \textbackslash{}input\_" in latex
    )
    assert r"arm (new - old) & $-$1.00 &" in latex


def test_another_format_is_refused_and_so_is_the_file_of_people(table):
    before = Path("people.csv").read_text()
    assert ".docx, .tex or .csv" in table("t.pdf").err
    assert "would replace the answers" in table("people.csv").err
    assert Path("people.csv").read_text() == before


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("a \"fair\" 'deal'", r"a \textquotedblleft{}fair\textquotedblright{} \textquoteleft{}deal'"),
        ("a--b !`", r"a-\kern0pt{}-b !\textasciigrave{}"),
        ("\N{GREEK SMALL LETTER ALPHA} ≥ 5, λόγος", r"$\alpha$ $\geq$ 5, λόγος"),
    ],
)
def test_latex_prints_what_was_typed(text, source):
    assert as_latex(text) == source


def test_pdflatex_is_told_of_each_letter_that_it_may_lack():
    assert not list(for_other_scripts("plain"))
    assert r"\lacking{中}{4E2D}" in list(for_other_scripts("a 中"))
