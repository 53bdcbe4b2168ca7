"""People's files with several rows a person: one for each profile of a conjoint, or for each condition."""

from pathlib import Path

from silab.base.errors import InputError
from silab.designs.model import Design
from silab.tables import Row, Table, read_table
from silab.tables.persons import id_columns

_PERSON = ("subject_id", "respondent", "respondent_id", "ResponseId", "CaseID", "participant", "subject", "id")


def long_file(path: Path, design: Design) -> Table | None:
    """None if it has a row a person. A long one has a column named after an attribute or a within-subject factor."""
    varied = [name for _, repeated in design.pages.repeats for name in repeated.factors]
    varied += design.conjoint.attributes if design.conjoint else ()
    wide = [*(design.conjoint.questions if design.conjoint else ())]
    wide += [id_ for _, one in design.pages.repeats for ids in one.questions.values() for id_ in ids.values()]
    if not wide:
        return None
    table = read_table(path, expect=[*varied, *design.places])
    columns = {name.casefold() for name in table.columns}
    if table.import_ids or not columns.isdisjoint(map(str.casefold, wide)):
        return None
    return table if {"task", "profile"} <= columns or any(map(table.find, varied)) else None


def person_column(table: Table) -> str:
    return table.find(*_PERSON) or next(iter(id_columns(table)), None) or table.require(*_PERSON)


def person_in(row: Row, column: str) -> str:
    if (name := row.text(column)) is None:
        raise InputError(f"{row.place}: its {column} is blank, so whose answer it is cannot be told. Fill it in.")
    return name
