"""Whose a row is. Rows of one person are not so many people."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import groupby, islice

from silab.base.errors import InputError
from silab.tables.cells import fold, text_of
from silab.tables.platforms import OTREE_PERSON
from silab.tables.table import DataTable, Row

FEWEST_PEOPLE = 10  # to take a column for ids by its cells alone
ROWS_SAMPLED = 40

# The software's own ids settle it, whatever other ids a file has.
_SOFTWARE_IDS = ("responseid", OTREE_PERSON)
_PERSON = re.compile(
    r"(?:respondent|participant|subject|subj|person)(?:id|code|no|nr|num|number)?"
    r"|(?:teilnehmer|proband|versuchsperson|vpn?|participante|sujet|sujeto|proefpersoon)(?:id|code|nr|nummer)?"
    r"|(?:case|resp|user|worker|record|prolificp?|p)?id|被试(?:编号)?"
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_COUNTS = {"n", "count", "counts", "freq", "frequency", "anzahl", "häufigkeit", "effectif", "frecuencia", "人数"}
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


def _unnamed_id_columns(table: DataTable, apart_from: Collection[str], factors: Collection[str]) -> list[str]:
    """Ids under any name."""
    taken = set(map(fold, apart_from))
    columns = [name for name in table.columns if fold(name) not in taken and not table.is_repeated(name)]
    found = [*_email_columns(table, columns), *_numbering_columns(table, columns)]
    return list(dict.fromkeys([*found, *_assigned_columns(table, columns, factors)]))


def _email_columns(table: DataTable, columns: Collection[str]) -> list[str]:
    """Those in which most rows have an address of their own, as a teacher's is not."""
    first_rows, found = list(islice(table.rows(), ROWS_SAMPLED)), []
    for column in columns:
        texts = [row.text(column) or "" for row in first_rows]
        if all(map(_EMAIL.fullmatch, texts)) and len(set(texts)) >= FEWEST_PEOPLE:
            found.append(column)
    return found


def _assigned_columns(table: DataTable, columns: Collection[str], factors: Collection[str]) -> list[str]:
    """Those whose many codes have a few rows each, all in one condition. Chance would not deal people so."""
    factor_columns = list(filter(None, map(table.find, factors)))
    conditions = list(zip(*map(table.cells, factor_columns), strict=True))
    if len(set(conditions)) < 2:
        return []
    found = []
    for column in columns:
        cells = table.cells(column)
        sizes = Counter(cells)
        is_repeated = FEWEST_PEOPLE <= len(sizes) <= len(cells) / 2 and max(sizes.values()) < len(sizes)
        are_codes = is_repeated and all(_CODE.fullmatch(text_of(cell)) for cell in sizes)
        if are_codes and len(set(zip(cells, conditions, strict=True))) == len(sizes):
            found.append(column)
    return found


def _numbering_columns(table: DataTable, columns: Collection[str]) -> list[str]:
    """Those of many numbered people, each with the same few rows."""
    first_rows = list(islice(table.rows(), ROWS_SAMPLED))
    counts: dict[str, Counter[str]] = {}
    for column in columns:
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
    person = row.text(column) or ""
    return InputError(
        f"{row.place}: {column} {person[:60]!r} is also in {first.rpartition(', ')[2]}, and a person must"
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


def keep_a_row_a_person(table: DataTable, apart_from: Collection[str] = (), factors: Collection[str] = ()) -> None:
    """Leaves out copies of a row, as overlapping exports have, and refuses a person's other rows.

    Each person has one level of each of `factors`.
    """
    columns = id_columns(table, apart_from)
    if not {*_SOFTWARE_IDS, "subjectid"}.intersection(map(fold, columns)):
        columns += _unnamed_id_columns(table, [*apart_from, *columns], factors)
    copies = {line for column in columns for line in _copies(table.rows(), column)}
    if copies:
        table.leave_out(lambda row: row.line in copies)
        table.notes.append(f"Left out {len(copies):,} row(s) that repeat an earlier row, with its {columns[0]}.")


def refuse_a_tally(table: DataTable, names: Collection[str]) -> None:
    """A table with a row for each combination of the columns `names`, and how many people gave it."""
    taken = set(map(fold, names))
    counting = [name for name in table.columns if fold(name) in _COUNTS - taken and not table.is_repeated(name)]
    if not counting or id_columns(table, names):
        return
    counts = set(map(text_of, table.cells(counting[0])))
    answered = [column for column in table.columns if fold(column) in taken and not table.is_repeated(column)]
    answered += [table.header[at] for name in taken for at in table.other_names.get(name, ())]
    combinations = Counter(zip(*map(table.cells, answered), strict=True))
    if set(combinations.values()) == {1} and all(map(str.isdecimal, counts)) and counts != {"1"}:
        raise InputError(
            f"{table.source}: its rows seem to count people, in the column {counting[0]}. Give a row for each person."
            " If each row is one, remove that column."
        )
