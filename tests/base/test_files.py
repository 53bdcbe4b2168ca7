import contextlib
import io
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from silab.base import yaml_reading
from silab.base.errors import InputError
from silab.base.files import (
    MOST_FILE_BYTES,
    Record,
    decode,
    decode_table,
    parse_json,
    parse_yaml,
    read_stream,
    read_text,
    validate,
    write_atomic,
)
from silab.questions.question import Question

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))


class Sweep(Record):
    seed_repeats: int = 1


class Study(Record):
    sweeps: dict[str, list[Sweep | None]] = {}
    questions: tuple[Question, ...] = ()


@pytest.mark.parametrize("labels", ["Yes, No", "on, off", "010, 1:30, 2024-01-02", "1.50, +2, 1_000, 0x1F, 1e3, ="])
def test_options_stay_as_typed(labels):
    question = validate(Question, parse_yaml(f"id: 01\ntext: Pick\noptions: [{labels}]", "f"), "f")
    assert (question.id, list(question.choices)) == ("01", labels.split(", "))


def test_numbers_stay_numbers():
    data = parse_yaml("id: q\ntext: Pick\nscale: {Low: 0.50, High: +2}", "f")
    assert json.dumps(data["scale"]) == '{"Low": 0.5, "High": 2}'
    assert '"scale":{"Low":0.5,"High":2.0}' in validate(Question, data, "f").model_dump_json()
    assert parse_yaml("a: &a {x: 1}\nb: {<<: *a, y: }", "f")["b"] == {"x": 1, "y": None}


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (parse_yaml, "a: 1\nb: 2\na: 3", "line 3: the key 'a' appears twice"),
        (parse_yaml, "a: 1\ntext: Note: this", "line 2: not valid YAML"),
        (parse_yaml, "text: {speaker}", "put quotes around {speaker}"),
        (parse_yaml, "a: !!python/name:os.getcwd", "not valid YAML"),
        (parse_yaml, "a: !!int x", "not valid YAML"),
        (parse_yaml, "a: &a [*a]", "refers to itself"),
        pytest.param(parse_yaml, ALIASES, "aliases", id="aliases"),
        pytest.param(parse_yaml, "- " * 5000, "nested", id="deep yaml"),
        pytest.param(parse_yaml, "#" * 5_000_001, "limit", id="long yaml"),
        (parse_json, '{"x": {"a": 1, "a": 2}}', "'a' appears twice"),
        (parse_json, '{"a": 1,\n}', "line 2: not valid JSON"),
        (parse_json, '"\\ud800"', "half a character"),
        pytest.param(parse_json, "[" * 65 + "]" * 65, "nested", id="deep json"),
        pytest.param(parse_json, "[" * 100_000, "nested", id="deeper json"),
    ],
)
def test_refusals(parse, text, message):
    with pytest.raises(InputError, match=message):
        parse(text, "f")


@given(st.text("a1_.: -[]{},&*!?|>\"'\n#%<=", max_size=30))
@settings(max_examples=300)
def test_any_yaml_is_read_or_refused(text):
    with contextlib.suppress(InputError):
        assert isinstance(parse_yaml(text, "f"), dict | list | str | int | float | None)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            {"sweeps": {"main": [{"seed_repeat": 2}]}},
            "sweeps > main > item 1: unknown key 'seed_repeat'. Did you mean 'seed_repeats'?",
        ),
        ({"zzz": 1}, "unknown key 'zzz'. Valid: sweeps, questions."),
        ({"questions": [{"id": "q"}]}, "questions > item 1 (q): 'text' is missing."),
        ({"questions": "many"}, "questions: must be a list, such as [a, b], not 'many'."),
        (None, "must be `key: value` pairs, not blank."),
        ("Ann,ann@example.org", "must be `key: value` pairs, not plain text."),
    ],
)
def test_faults_are_plain(data, message):
    with pytest.raises(InputError) as error:
        validate(Study, data, "f")
    assert str(error.value) == f"f: {message}"


@given(st.text("abc ,;\n1éüñ’€", min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_decoded(text, encoding):
    assert decode(text.encode(encoding), "f") == decode_table(text.encode(encoding), "f") == text


@given(st.lists(st.sampled_from(["café", "Don’t", "Müller", "5 €", "id", "1"]), min_size=1))
def test_windows_text_is_decoded(words):
    text = ",".join(words)
    assert decode_table(text.encode("cp1252"), "f") == text


def test_a_table_in_a_code_page_is_never_garbled_in_silence(caplog):
    decode_table("city\nМосква\n".encode(), "f")
    assert not caplog.text
    decode_table("city\nМосква\n".encode("cp1251"), "f")
    assert "f was read as Windows-1252, which gives 'city\\nÌîñêâà\\n'" in caplog.text
    with pytest.raises(InputError, match="encoding UTF-8"):
        decode_table("city\n東京、大阪\n".encode("shift_jis"), "f")


def test_a_long_flat_list_is_refused_without_parsing_it_all(monkeypatch):
    monkeypatch.setattr(yaml_reading, "MOST_VALUES", 1000)
    assert len(parse_yaml("- a\n" * 999, "f")) == 999
    for text in ("- a\n" * 1_200_000, "[" + "a, " * 1_600_000 + "]"):
        with pytest.raises(InputError, match="limit of 1,000 keys and values"):
            parse_yaml(text, "f")


def test_size_limits(tmp_path):
    (tmp_path / "big").touch()
    os.truncate(tmp_path / "big", MOST_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 500 MB"):
        read_text(tmp_path / "big")
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_stream(io.BytesIO(bytes(1_000_001)), "f", most=1_000_000)


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX")
def test_writing_keeps_a_files_mode_and_follows_no_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write_atomic(real, "é\n")
    write_atomic(link, "other")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (False, "é\n".encode(), 0o600)


def test_a_failed_write_loses_nothing(tmp_path):
    write_atomic(tmp_path / "f", "old")
    with pytest.raises(UnicodeEncodeError):
        write_atomic(tmp_path / "f", "\ud800")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    with pytest.raises(InputError, match="cannot write"):
        write_atomic(tmp_path / "absent" / "f", "new")


def test_a_change_to_parsed_yaml_never_reaches_the_next_reader():
    parse_yaml("a: [1]", "f")["a"].append(2)
    assert parse_yaml("a: [1]", "f") == {"a": [1]}
