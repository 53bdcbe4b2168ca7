"""Whose a row is. Rows of one person are not so many people."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import groupby, islice

from silab.base.errors import InputError
from silab.tables.cells import fold
from silab.tables.platforms import OTREE_PERSON
from silab.tables.table import DataTable, Row

FEWEST_PEOPLE = 10  # to take a column for ids by its cells alone
ROWS_SAMPLED = 40

# The software's own ids settle it, whatever other ids a file has.
_SOFTWARE_IDS = ("responseid", OTREE_PERSON)
_PERSON = re.compile(
    r"(?:respondent|participant|subject|subj|person)(?:id|code|no|nr|num|number)?"
    r"|(?:case|resp|user|worker|record|prolificp?|p)?id"
)
_CODE = re.compile(r"(?!-)[\w-]{0,40}[0-9][\w-]{0,40}")


def id_columns(table: DataTable, apart_from: Collection[str] = ()) -> list[str]:
    """The columns whose name says that they tell people apart. `apart_from` are names with another meaning."""
    taken = set(map(fold, apart_from))
    columns = [name for name in table.columns if fold(name) not in taken and not table.is_repeated(name)]
    for own in _SOFTWARE_IDS:
        if found := [name for name in columns if own in (fold(name), fold(table.labels.get(name, "")))]:
            return found[:1]
    return [name for name in columns if _PERSON.fullmatch(fold(name))]


def _id_in(row: Row, column: str) -> str | None:
    text = row.text(column)
    return None if text == "NA" else text


def _is_numbering(ids: Collection[str]) -> bool:
    """Whether they count from 1, or are codes such as P07."""
    if all(map(str.isdecimal, ids)):
        return set(ids) == {str(number) for number in range(1, len(ids) + 1)}
    return all(_CODE.fullmatch(id_) and id_[0].isalpha() for id_ in ids)


def _unnamed_id_columns(table: DataTable, apart_from: Collection[str]) -> list[str]:
    """Ids under any name: many numbered people, each with the same few rows."""
    taken, first_rows = set(map(fold, apart_from)), list(islice(table.rows(), ROWS_SAMPLED))
    counts: dict[str, Counter[str]] = {}
    for column in table.columns:
        if fold(column) in taken or table.is_repeated(column):
            continue
        runs = [text for text, _ in groupby(row.text(column) or "" for row in first_rows)]
        if len(runs) == len(set(runs)) and all(map(_CODE.fullmatch, runs)):
            counts[column] = Counter()
    for row in table.rows() if counts else ():
        for column, ids in counts.items():
            ids[row.text(column) or ""] += 1
    found = []
    for column, ids in counts.items():
        sizes = set(ids.values())
        is_even = len(sizes) == 1 and 1 < max(sizes) < len(ids)
        if is_even and len(ids) >= FEWEST_PEOPLE and _is_numbering(ids):
            found.append(column)
    return found


def second_row(row: Row, column: str, first: str) -> InputError:
    return InputError(
        f"{row.place}: {column} {row.text(column)!r:.60} is also in {first.rpartition(', ')[2]}, and a person must"
        f" count once. Keep one row for each person. If these are different people, remove the column {column}."
    )


def _copies(rows: Iterable[Row], column: str) -> set[int]:
    """The rows that repeat an earlier one in every cell. Any other second row of a person is an error."""
    first: dict[str, tuple[str, int]] = {}
    copies: set[int] = set()
    fault = None
    for row in rows:
        if (id_ := _id_in(row, column)) is None:
            continue
        if id_ not in first:
            first[id_] = row.place, hash(row.texts())
        elif first[id_][1] == hash(row.texts()):
            copies.add(row.line)
        elif fault is None:
            fault = second_row(row, column, first[id_][0])
    if len(first) == 1:  # ids that were blotted out
        return set()
    if fault:
        raise fault
    return copies


def keep_a_row_a_person(table: DataTable, apart_from: Collection[str] = ()) -> None:
    """Leaves out copies of a row, as overlapping exports have, and refuses a person's other rows."""
    columns = id_columns(table, apart_from)
    if not {*_SOFTWARE_IDS, "subjectid"}.intersection(map(fold, columns)):
        columns += _unnamed_id_columns(table, [*apart_from, *columns])
    copies = {line for column in columns for line in _copies(table.rows(), column)}
    if copies:
        table.leave_out(lambda row: row.line in copies)
        table.notes.append(f"Left out {len(copies):,} row(s) that repeat an earlier row, with its {columns[0]}.")
