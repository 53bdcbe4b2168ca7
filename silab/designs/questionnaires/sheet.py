"""A questionnaire as a spreadsheet, with a row a question."""

import re
import shlex
from pathlib import Path

from silab.base.errors import InputError, unknown
from silab.base.files import decode, validate
from silab.designs.questionnaires.model import WrittenQuestion
from silab.designs.questionnaires.words import bare, words
from silab.designs.questionnaires.written_values import Untyped
from silab.tables import Row, read_table

NOTHING = "-"  # in the column off_scale, it keeps every option on the scale

_MAYBE_NO_TABLE = (".txt", ".xlsx", ".xls", ".ods")  # such as prose, or an XLSForm with its several sheets
_CODED = re.compile(r"([+-]?[0-9]+(?:\.[0-9]+)?)\s*=\s*(.+)", re.DOTALL)
_ONE_OPTION = re.compile(r"(?:option|choice|answer)[0-9]+")


def to_be_drafted(path: Path, as_a_table: InputError | None = None) -> InputError:
    cause = f" As a table of questions: {as_a_table}" if as_a_table else ""
    return InputError(
        f"{path} is no design yet. To make one of a document or of another tool's questionnaire, run"
        f" `silab draft {shlex.quote(str(path))}`.{cause}"
    )


def from_sheet(path: Path) -> dict[str, object]:
    names = words().columns
    try:
        table = read_table(path, expect=[name for spellings in names.values() for name in spellings], decode=decode)
    except InputError as error:
        if path.suffix.lower() not in _MAYBE_NO_TABLE or not path.is_file():
            raise
        raise to_be_drafted(path, error) from None
    try:
        table.require(*names["text"])
    except InputError as error:
        raise to_be_drafted(path, error) from None
    columns = {key: column for key, spellings in names.items() if (column := table.find(*spellings))}
    spread = [column for column in table.columns if _ONE_OPTION.fullmatch(bare(column))]
    notes = [f"The column {name!r} is ignored." for name in table.columns if name not in (*columns.values(), *spread)]
    questions = []
    for position, row in enumerate(table.rows(), start=1):
        texts = {key: row.text(column) for key, column in columns.items()}
        question = {"id": texts.get("id") or f"q{position}", "text": texts["text"] or ""}
        labels = row.several(columns["options"]) if "options" in columns else []
        labels += filter(None, map(row.text, spread))
        off_scale = row.several(columns["off_scale"]) if "off_scale" in columns else []
        limits = {key: row.number(columns[key]) for key in ("min", "max") if texts.get(key)}
        form = _form(row, texts.get("type"), labels, limits)
        answer = _answer(row, form, labels, [label for label in off_scale if label != NOTHING], limits)
        if not off_scale:
            del answer["off_scale"]
        questions.append(validate(WrittenQuestion if texts.get("type") else Untyped, {**question, **answer}, row.place))
    return {"title": path.stem, "questions": questions, "notes": notes}


def _form(row: Row, typed: str | None, labels: list[str], limits: dict[str, float | None]) -> str:
    if typed is None:
        if not labels and not limits:
            raise InputError(f"{row.place}: give this question a type, options, or a min and max.")
        return "scale" if labels else "number"
    for form, spellings in words().types.items():
        if bare(typed) in map(bare, spellings):
            return "whole" if form == "scale" and len(limits) == 2 and not labels else form
    if bare(typed) == "multiplechoice":
        raise InputError(f"{row.place}: {typed!r} can mean one answer or several. Write 'single' or 'several'.")
    raise InputError(f"{row.place}: {unknown('type', typed, words().types)}")


def _answer(
    row: Row, form: str, labels: list[str], off_scale: list[str], limits: dict[str, float | None]
) -> dict[str, object]:
    numeric, chosen = form in ("number", "whole"), form in ("options", "scale", "several")
    if (limits and not numeric) or (labels and not chosen):
        raise InputError(
            f"{row.place}: a {form} question takes no {'min or max' if chosen or not labels else 'options'}."
        )
    if not chosen:
        answer = {"number": {**limits, "whole": form == "whole"}} if numeric else {"free_text": True}
        return {**answer, "off_scale": off_scale}
    options, off = _coded(row, labels), _coded(row, off_scale)
    # An off-scale option may be listed among the options too, where it may have its code.
    apart = set(map(bare, off))
    if isinstance(options, list):
        return {form: [label for label in options if bare(label) not in apart], "off_scale": off}
    codes = {bare(label): code for label, code in options.items()}
    if off and isinstance(off, list) and apart <= codes.keys():
        off = {label: codes[bare(label)] for label in off}
    return {form: {label: code for label, code in options.items() if bare(label) not in apart}, "off_scale": off}


def _coded(row: Row, labels: list[str]) -> list[str] | dict[str, float]:
    """`1 = Yes | 0 = No` gives each label its value. `1 = Low | 2 | 3 = High` is a scale with labelled ends."""
    found = [match for label in labels if (match := _CODED.fullmatch(label))]
    if not found:
        return labels
    plain = [label for label in labels if not _CODED.fullmatch(label)]
    if not all(re.fullmatch(r"-?[0-9]+", label) for label in plain):
        raise InputError(f"{row.place}: give every option a code, as in '1 = Yes | 0 = No', or none.")
    coded = {label if plain else label.split("=", 1)[1].strip(): float(label.split("=")[0]) for label in labels}
    if len(coded) < len(labels):
        raise InputError(f"{row.place}: an option is listed twice.")
    return coded
