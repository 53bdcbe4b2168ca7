"""Reading a document, and holding a transcription to it."""

import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from silab import InputError
from silab.designs.documents.checking import held_to
from silab.designs.documents.reading import read_document
from silab.designs.documents.verbatim import SourceDocument
from tests.conftest import ROOT

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def word_file(path, bodies):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", f"<w:document {W}>{bodies}</w:document>")
    return path


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def pdf_file(path, *pages, password=None):
    """Each page is its lines, or None for a picture."""
    writer = PdfWriter()
    names = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(name) for key, name in names.items()})
    for lines in pages:
        if lines is None:
            Image.new("1", (8, 8)).save(picture := io.BytesIO(), "PDF")
            writer.append(picture)
            continue
        page, content = writer.add_blank_page(600, 800), ContentStream(None, None)
        page[NameObject("/Resources")][NameObject("/Font")] = DictionaryObject({NameObject("/F"): font})
        content.set_data(f"BT /F 12 Tf 14 TL 50 750 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET".encode())
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(path)
    return path


def test_word_is_read_with_every_body_that_qualtrics_writes_and_with_changes_accepted(tmp_path):
    changed = "<w:p><w:del><w:r><w:delText>No</w:delText></w:r></w:del><w:ins><w:r><w:t>Yes</w:t></w:r></w:ins></w:p>"
    row = f"<w:tbl><w:tr><w:tc>{paragraph('Tea')}</w:tc><w:tc>{paragraph('&lt;b&gt;')}</w:tc></w:tr></w:tbl>"
    bodies = f"<w:body/>\n<w:body>{paragraph('Do you?')}</w:body><w:body>{changed}{row}</w:body>"
    assert read_document(word_file(tmp_path / "a.docx", bodies)) == "Do you?\nYes\nTea | <b>"


def test_a_sentence_of_a_pdf_is_found_across_lines_hyphens_and_running_heads(tmp_path):
    first = ["Our study", "Q1. Do you think that the govern-", "ment should build more", "Page 1"]
    second = ["Our study", "homes in your town this year or next?", "oyes", "ono", "Page 2"]
    text = read_document(pdf_file(tmp_path / "a.pdf", first, second))
    assert SourceDocument(text).spans("Do you think that the government should build more homes in your town")
    assert SourceDocument(text).spans("yes")
    assert not SourceDocument(text).spans("Do you think that the government should build homes")


def test_a_picture_among_pages_of_text_is_named(tmp_path):
    text = read_document(pdf_file(tmp_path / "a.pdf", ["How much do you like the poster on the next page?"], None))
    assert text.endswith("[page 2 is a picture]")


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", lambda path: pdf_file(path, None, None), "it is a scan.*OCR"),
        ("a.pdf", lambda path: pdf_file(path, ["Hello"], password="x"), "password"),
        ("a.pdf", lambda path: path.write_text("%PDF-1.4 and no more"), "cannot read it as a PDF"),
        ("a.docx", lambda path: path.write_text("Hello"), "cannot read it as a Word file"),
        ("a.docx", lambda path: word_file(path, "<w:body/>"), "no text"),
        ("a.doc", lambda path: path.write_text("Hello"), "Save it as .docx"),
        ("a.txt", lambda path: path.write_bytes("Gef\u00e4llt".encode("cp1252")), "UTF-8"),
        ("a.txt", lambda path: path.write_text("word " * 90_000), "Keep only the questionnaire"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(InputError, match=cause):
        read_document(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a.json", json.dumps({"title": 'Is the <b>caf\u00e9</b> "good" & cheap?'})),
        ("a.json", '// exported\n{title: Is the caf\u00e9 "good" & cheap?,}'),
        ("a.csv", 'label\n"Is the <b>caf\u00e9</b> ""good"" & cheap?"'),
        ("a.lss", '<question><![CDATA[<p>Is the <em>caf&eacute;</em> &quot;good" &amp; cheap?</p>]]></question>'),
    ],
)
def test_another_tools_texts_are_read_as_its_respondents_see_them(tmp_path, name, written):
    (tmp_path / name).write_text(written, encoding="utf-8")
    assert 'Is the caf\u00e9 "good" & cheap?' in read_document(tmp_path / name)


def test_every_sheet_of_a_workbook_is_read():
    assert {"select_one yn\tcar\tDo you own a car?", "yn\t1\tYes"} <= {
        line.strip() for line in read_document(ROOT / "tests/cases/xlsform.xlsx").splitlines()
    }


@pytest.mark.parametrize("words", ["agree", "$1", "8-25", "Do you", "1825"])
def test_part_of_a_word_or_a_number_is_not_in_the_source(words):
    assert not SourceDocument("Don't you disagree? $15 at 18-25").spans(words)


@given(st.lists(st.text("abc\u00e9", min_size=1, max_size=4), min_size=3, max_size=8, unique=True), st.data())
def test_spacing_never_counts_and_a_dropped_word_always_does(words, data):
    words = [f"{word}{place}" for place, word in enumerate(words)]
    source = SourceDocument("".join(word + data.draw(st.sampled_from([" ", "\n", "\u00a0", " \t"])) for word in words))
    assert source.spans(" ".join(words))
    del words[data.draw(st.integers(1, len(words) - 2))]
    assert not source.spans(" ".join(words))


def test_a_text_that_is_written_out_for_each_condition_is_not_left_out():
    step = {"id": "t", "text": "Your boss {policy} you to come.", "rows": [], "options": [], "off_scale": []}
    levels = [{"factor": "policy", "level": word, "text": word} for word in ("orders", "invites")]
    document = "Your boss orders you to come.\nYour boss invites you to come.\nYour boss begs you to come."

    held = held_to(document, {"steps": [step], "levels": levels, "about": []})

    assert held.left_out == ["Your boss begs you to come."]
