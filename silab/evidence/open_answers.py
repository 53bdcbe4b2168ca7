"""People's open answers, and the labels that the user gave some answers."""

from collections.abc import Collection, Iterator
from pathlib import Path

from silab import tables
from silab.base.errors import InputError, unknown
from silab.designs.codebook import NO_CODE, Codebook
from silab.designs.model import Design, reaches
from silab.evidence.columns import match
from silab.evidence.observations import UNKNOWN, factors_of
from silab.evidence.people.exports import Export
from silab.evidence.people.file import UNANSWERED, PeopleFile
from silab.journal.codings import text_id

SHEET_COLUMNS = ("id", "text", "codes")


def peoples_texts(path: Path, design: Design, question: str) -> list[tuple[dict[str, str], str]]:
    """Each person's cell and what they wrote. As in other analyses, a row that shows no condition is left out."""
    found = [
        ({factor: levels[factor] for factor in design.factors}, text)
        for levels, text in _rows(path, design, question)
        if text and text not in UNANSWERED
        if levels.keys() >= design.factors.keys() and reaches(design.only[question], levels)
    ]
    if not found:
        condition = " and a condition" if design.factors else ""
        raise InputError(f"{path}: no row has an answer to {question}{condition}.")
    return found


def _rows(path: Path, design: Design, question: str) -> Iterator[tuple[dict[str, str], str | None]]:
    file = PeopleFile(path, design)
    table = file.table
    if file.is_long:
        raise InputError(f"{path}: it has several rows a person. For open answers, give a file with a row a person.")
    if design.has_qualtrics_columns:
        export = Export(file, design)
        column = export.column(design.places[question]) or table.require(question)
        codes, names = export.levels(), factors_of(design)
        for number, row in enumerate(file.rows):
            known = [factor for factor in codes if codes[factor][number] != UNKNOWN]
            yield {factor: names[factor][codes[factor][number]] for factor in known}, row.text(column)
        return
    column, factors = table.require(question), {name: table.require(name) for name in design.factors}
    for row in (row for row in table.rows() if row.text(column) not in UNANSWERED):
        levels = {
            name: _one_of(row, row.label(its) or "", design.factors[name], "level") for name, its in factors.items()
        }
        yield levels, row.text(column)


def _one_of(row: tables.Row, text: str, names: Collection[str], what: str) -> str:
    if (name := match(text, names)) is None:
        raise InputError(f"{row.place}: {unknown(what, text, names)}")
    return name


def users_labels(path: Path, codebook: Codebook, ids: Collection[str]) -> dict[str, tuple[str, ...]]:
    """By `text_id`. A row names its answer by `id` or by `text`, and one with no `codes` is not coded."""
    table = tables.read_table(path, expect=SHEET_COLUMNS)
    column, by_id, names = table.require("codes", "code"), table.find("id"), [*codebook.codes, NO_CODE]
    naming = by_id or table.require("text", "id")
    labels: dict[str, tuple[str, ...]] = {}
    for row in table.rows():
        if (cell := row.text(column)) is None:
            continue
        id_ = row.text(naming) or ""
        if (id_ := id_ if by_id else text_id(id_)) not in ids:
            raise InputError(
                f"{row.place}: its {naming} is that of no answer to this question. Restore or remove the row."
            )
        chosen = {_one_of(row, part, names, "code") for part in ([cell] if match(cell, names) else row.several(column))}
        if len(chosen) != 1 and (codebook.exclusive or NO_CODE in chosen or not chosen):
            raise InputError(f"{row.place}: give {'one code' if codebook.exclusive else 'codes'}, or {NO_CODE} alone.")
        codes = tuple(name for name in codebook.codes if name in chosen)
        if labels.setdefault(id_, codes) != codes:
            raise InputError(f"{row.place}: an earlier row gives the same answer other codes. Keep one of them.")
    if not labels:
        raise InputError(
            f"{path}: its column {column} is empty. Fill in the rows that you coded, with {NO_CODE} for no code."
        )
    return labels
