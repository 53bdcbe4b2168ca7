"""Files as people save or type them give the clean file's result, or a message that names the cause."""

import json
import unicodedata
from pathlib import Path

import pytest

from silab.base.errors import InputError
from silab.base.files import parse_yaml
from silab.designs.questionnaires.loading import parse_questionnaire
from silab.tables import read_table
from tests.people import answers_in


def save(name, text, form="NFC"):
    Path(name).write_text(unicodedata.normalize(form, text), encoding="utf-8")
    return name


def answers(people, status=""):
    rows = (f"Zoë{n},{n % 3}{status and ',' + (status if n == 1 else 'ok')}\n" for n in range(people))
    return f"persona_id,value{status and ',status'}\n" + "".join(rows)


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\r\n"])
def test_an_empty_table_is_called_empty(tmp_path, data):
    (tmp_path / "t.csv").write_bytes(data)
    with pytest.raises(InputError, match="it is empty"):
        read_table(tmp_path / "t.csv")


def test_accents_stored_apart_name_the_same_column_level_and_answer(tmp_path):
    question = {"id": "qualité", "text": "And {lieu}?", "scale": ["Médiocre", "Très bien"]}
    asked = parse_questionnaire({"factors": {"lieu": ["café", "gare"]}, "questions": [question]}, "q")
    (person,) = answers_in(save(tmp_path / "t.csv", "lieu,qualité\ncafé,Très bien\n", "NFD"), asked.design())
    assert (person.levels, person.question, person.value) == ({"lieu": "café"}, "qualité", 2)


def test_accents_stored_apart_name_the_same_person(silab):
    files = save("model.csv", answers(60)), "--human", save("people.csv", answers(30), "NFD")
    assert json.loads(silab("correct", *files, "--json").out)["human_only"]["estimate"] == 1


@pytest.mark.parametrize("status", ["ok.", "complete"])
def test_correct_loses_no_value_to_an_unknown_status(silab, status):
    said = silab("correct", save("model.csv", answers(60, status)), "--human", save("people.csv", answers(30)))
    assert (said.code, f"row 3: Unknown status {status!r}" in said.err) == (2, True)


@pytest.mark.parametrize("text", ["a: 1\nb:\xa02\nc: 3\n", "a:\n  -\xa0x\n  - y: 1\n", "a: 1\n\xa0\xa0b\nc: 2\n"])
def test_a_no_break_space_that_spoils_yaml_is_named(text):
    with pytest.raises(InputError, match=r"line 2: .*no-break space"):
        parse_yaml(text, "f")


def test_a_no_break_space_in_a_text_is_kept_and_not_blamed():
    assert parse_yaml("a: |\n  \xa0Prix\xa0: 5\n", "f") == {"a": "\xa0Prix\xa0: 5\n"}
    with pytest.raises(InputError, match="Indent with spaces"):
        parse_yaml("a: 5\xa0€\nb: c: d\n", "f")


def built(silab, rows):
    silab("personas", "init", save("survey.csv", f"age,weight\n{rows}"), "--out", "map.yaml")
    return silab("personas", "build", "map.yaml", "survey.csv", "--out", "pack")


def test_a_word_among_the_weights_stops_a_build(silab):
    assert "row 3, column 'weight': 'n/a' is not a number" in built(silab, "34,1.2\n61,n/a\n").err


def test_a_row_of_units_is_no_persona(silab):
    assert "Wrote 2 personas" in built(silab, "years,factor\n34,1.2\n61,0.8\n").out
