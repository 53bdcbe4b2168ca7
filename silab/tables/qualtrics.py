"""What a Qualtrics export holds beside people's answers: more header rows, and responses that are no person's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from silab.tables.cells import CellValue, Line, fold, text_of
from silab.tables.numbers import readings
from silab.tables.table import DataTable, Row

MADE_UP, SIMULATED = "made up", "simulated"  # the DistributionChannel of mock answers, and of a pilot's
NOT_PEOPLE = {
    MADE_UP: "These answers are made up, to try the analysis on. No person gave them.",
    SIMULATED: "The answers that stand for people's here are a pilot's simulated ones. No person gave them.",
}

# Columns whose label repeats their name. A legacy export names them V1 to V10.
_OWN_COLUMNS = {"startdate", "enddate", "recordeddate", "responseid", "responseset", "ipaddress", "distributionchannel"}
_OWN_IDS = {"status", "progress", "duration", "finished", "startDate", "endDate", "recordedDate", "userLanguage"}
_LEGACY_NAME = re.compile(r"v(?:[1-9]|10)")
_LEGACY_LABELS = _OWN_COLUMNS | {"emailaddress", "externaldatareference"}
_STATUS_CODES = {"1": "preview", "2": "test", "8": "spam", "9": "preview", "12": "spam", "17": "preview", "40": "spam"}
_STATUS_WORDS = re.compile(r"(?:offline)?survey(preview|test)(?:spam)?|(?:imported|ex)?(spam)")
_QUESTION = re.compile(r"QID\d+")
_ID_PART = re.compile(r"""["'](?:ImportId|choiceId)["']\s*:\s*["']([^"']*)""")


def is_import_ids(cells: Sequence[CellValue]) -> bool:
    return any(text_of(cell).startswith(('{"ImportId"', "{'ImportId'")) for cell in cells)


def import_id(cell: CellValue) -> str:
    return "_".join(_ID_PART.findall(text_of(cell)))


def _is_own_label(name: str, label: str) -> bool:
    if _LEGACY_NAME.fullmatch(name):
        return label in _LEGACY_LABELS
    return (name == label and name in _OWN_COLUMNS) or (name, label) == ("status", "responsetype")


def header_rows(names: Sequence[str], below: Sequence[Line]) -> list[list[CellValue]]:
    """Qualtrics puts a row of labels under the names and, in today's CSV, a row of import ids under that."""
    rows = [cells for _, cells in below[:2]]
    for count, cells in enumerate(rows, start=1):
        if is_import_ids(cells):
            return rows[:count]
    pairs = zip(names, rows[0] if rows else (), strict=False)
    return rows[:1] if any(_is_own_label(fold(name), fold(text_of(label))) for name, label in pairs) else []


def own_columns_aside(names: Sequence[str], header: Sequence[Sequence[CellValue]]) -> list[str]:
    """A question or field named Status keeps its name, and Qualtrics's own column becomes Status_Qualtrics."""
    labels = [fold(text_of(cell)) for cell in header[0]]
    ids = list(map(import_id, header[-1]))
    aside = list(names)
    for at, (name, label, id_) in enumerate(zip(names, labels, ids, strict=False)):
        is_own = id_ in _OWN_IDS or (fold(name), label) == ("status", "responsetype")
        if is_own and name not in names[:at] and name in names[at + 1 :]:  # its own columns come first
            aside[at] = f"{name}_Qualtrics"
    return aside


def told_apart(names: Sequence[str], import_ids: Sequence[CellValue], expect: Sequence[str]) -> list[str]:
    """Two columns named Q2 become Q2_QID2 and Q2_QID3.

    A .qsf's import names only the later question so. Where Q2 and Q2_QID3 are expected, the other column stays Q2.
    """
    ids = list(map(import_id, import_ids))
    places = defaultdict(list)
    for at, name in enumerate(names[: len(ids)]):
        places[name].append(at)
    apart, expected = list(names), set(map(fold, expect))
    for name, shared in places.items():
        whole = [ids[at] for at in shared]
        questions = ["".join(_QUESTION.findall(import_id)[:1]) for import_id in whole]
        suffixes = next((some for some in (questions, whole) if len(set(some) - {""}) == len(shared)), None)
        if not name or len(shared) == 1 or suffixes is None:
            continue
        for at, suffix in zip(shared, suffixes, strict=True):
            apart[at] = f"{name}_{suffix}"
        unclaimed = [at for at in shared if fold(apart[at]) not in expected]
        if len(unclaimed) == 1 and fold(name) in expected:
            apart[unclaimed[0]] = name
    return apart


def leave_out_non_respondents(table: DataTable) -> None:
    """Leaves out previews, generated test responses and spam, and notes how many."""
    if kind_of := _kind_reader(table):
        table.own_columns = set(_own_status_columns(table))
        table.leave_out_marked("Qualtrics", ["Status", "DistributionChannel"], kind_of)
    if "DistributionChannel" in table.columns and not table.is_repeated("DistributionChannel"):
        first = next(table.rows(), None)
        if first and (note := NOT_PEOPLE.get(first.text("DistributionChannel") or "")):
            table.notes.append(note)


def answers_are(table: DataTable) -> str | None:
    """`labels` or `codes`, as Qualtrics's own columns are: "IP Address" and "True", or 0 and 1. None if unclear."""
    finished = [name for name in table.columns if table.import_ids.get(name) == "finished"]
    statuses = _own_status_columns(table)
    if not finished and (statuses or _OWN_COLUMNS.intersection(map(fold, table.columns))):
        finished = [name for name in table.columns if name == "Finished"]
    # A spreadsheet may turn True into 1, so Finished counts only where there is no Status.
    for column in (name for name in (*statuses, *finished) if not table.is_repeated(name)):
        texts = {row.label(column) or "NA" for row in table.rows()} - {"NA"}
        styles = {"codes" if readings(text) else "labels" for text in texts}
        if styles:
            return styles.pop() if len(styles) == 1 else None
    return None


def _own_status_columns(table: DataTable) -> list[str]:
    """A question may be named Status too, so its label or its place must show that a column is Qualtrics's own."""
    names, labels = list(map(fold, table.columns)), [fold(table.labels.get(name, "")) for name in table.columns]
    own = []
    for at, (column, name, label) in enumerate(zip(table.columns, names, labels, strict=True)):
        in_place = "enddate" in names[at - 1 : at] or "ipaddress" in names[at + 1 : at + 2]
        if (
            (name.startswith("status") and label == "responsetype")
            or (name == "statusqualtrics")
            or (name == "status" and label in ("", "status") and (in_place or "responseset" in names))
            or (_LEGACY_NAME.fullmatch(name) and label == "status" and _LEGACY_LABELS.intersection(labels))
        ):
            own.append(column)
    return own[:1]  # a later one is a question or a field


def _kind_reader(table: DataTable) -> Callable[[Row], str | None] | None:
    own = _own_status_columns(table)
    channels = [name for name in table.columns if fold(name) == "distributionchannel" and not table.is_repeated(name)]
    statuses = [name for name in own or ["Status"] if name in table.columns and not table.is_repeated(name)]
    is_export = bool(own or _OWN_COLUMNS.intersection(map(fold, table.columns)))

    def kinds_of(row: Row) -> Iterator[str]:
        for column in statuses:
            said = fold(row.label(column) or "").removesuffix(".0")
            if (words := _STATUS_WORDS.fullmatch(said)) and (words[1] or is_export):
                yield words[1] or words[2]
            elif column in own and said in _STATUS_CODES:
                yield _STATUS_CODES[said]
        yield from (said for column in channels if (said := fold(row.label(column) or "")) in ("preview", "test"))

    return (lambda row: next(kinds_of(row), None)) if channels or statuses else None


def stand_ins_of(notes: Sequence[str]) -> str:
    """The key in `NOT_PEOPLE`, where the notes on a file of people's answers say that it is none."""
    return next((kind for kind, note in NOT_PEOPLE.items() if note in notes), "")
