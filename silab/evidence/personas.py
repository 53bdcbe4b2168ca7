"""Tables whose rows name a persona: simulated answers, and what some of the same people really said."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import get_args

from silab.base.errors import InputError, unknown
from silab.designs.model import Ask
from silab.designs.protocols import protocol_index
from silab.evidence.columns import RowReader, find_columns, match, spelling
from silab.evidence.people.answer_columns import AnswerColumn
from silab.evidence.response_file import FIELDS
from silab.journal.answers import Answers, Response
from silab.journal.records import Status
from silab.tables import DataTable, Row, read_table

CONDITION = "condition_id"


def read_simulated(path: Path, condition: str, notes: list[str]) -> Answers:
    """An export, or the like. `condition` is the column that names a row's condition."""
    table = read_table(path, expect=("persona_id", "value"))
    table.require("value")
    table.require("persona_id")
    if condition != CONDITION:
        table.require(condition)
    columns = find_columns(table, *FIELDS, "answer", or_short=("protocol_id", "question_id", CONDITION, condition))
    reader, statuses = RowReader(table, columns), get_args(Status)
    notes += _weights_note(table)

    def read() -> Iterator[Response]:
        for row in reader.rows():
            status = reader.text(row, "status")
            if status and status.casefold() not in statuses and reader.text(row, "value"):  # or it is lost unnoticed
                hint = "Rename the column if it means something else."
                raise InputError(f"{row.place}: {unknown('status', status, statuses)} {hint}")
            yield reader.response(row)

    return Answers(read)


def _weights_note(table: DataTable) -> list[str]:
    differ = (column := table.find("weight")) and len({row.text(column) for row in table.rows()} - {None}) > 1
    return (
        [f"The column {column!r} of {table.source} is not used: weights come only from a run's pack."] if differ else []
    )


class HumanFile:
    """`names` has every name that was simulated, for each column that selects rows. `condition` is one of those."""

    def __init__(self, path: Path, names: Mapping[str, Collection[str]], condition: str, protocol: str | None) -> None:
        self._table = table = read_table(path, expect=("persona_id",))
        self._condition, self._protocol = condition, {"protocol_id": protocol}
        columns = {"persona_id": table.require("persona_id"), **find_columns(table, or_short=names)}
        self._reader = RowReader(table, columns, names)

    def require_conditions(self) -> None:
        if self._condition not in self._reader.columns and self._condition != "question_id":
            self._table.require(self._condition)

    def answers(
        self, condition: str | None, question: str | None, ask: Ask | None, labels: Mapping[str, float | None]
    ) -> Answers:
        """But for blanks and, with `ask`, off-scale codes. Without it, a cell holds a number or one of `labels`."""
        table, reader = self._table, self._reader
        column = table.require("value", *filter(None, [question]))
        if self._condition == "question_id" and self._condition not in reader.columns and question:
            column = table.require(question)
        known = AnswerColumn(table, column, ask) if ask else None
        needed = [key for key in ("persona_id", condition and self._condition) if key and key in reader.columns]

        def read() -> Iterator[Response]:
            for row in self._rows({**self._protocol, "question_id": question, self._condition: condition}):
                if (value := known.value(row) if known else _value(row, column, labels)) is None:
                    continue
                if blank := next((key for key in needed if not reader.text(row, key)), None):
                    raise InputError(f"{row.place}: {reader.columns[blank]} is blank. Fill it in, or remove the row.")
                yield reader.response(row)._replace(status="ok", value=value)

        return Answers(read)

    def notes(self) -> Iterator[str]:
        """A mistyped protocol, question or condition would otherwise lose its rows unnoticed."""
        yield from (*self._table.notes, *_weights_note(self._table))
        for key, names in self._reader.names.items():
            known, wanted = ([*names, *protocol_index()], {}) if key == "protocol_id" else (names, self._protocol)
            reader = replace(self._reader, names={key: known})
            given = Counter(reader.text(row, key) for row in self._rows(wanted)) if names else Counter()
            if strays := [name for name in given if name and name not in known]:
                kind = "condition" if key == self._condition else key.removesuffix("_id")
                count = sum(given[name] for name in strays)
                yield f"Human rows in a {kind} that was not simulated, such as {strays[0]!r:.60}: {count:,}."

    def _rows(self, wanted: Mapping[str, str | None]) -> Iterator[Row]:
        """Those that name nothing else than what is `wanted`."""
        for row in self._table.rows():
            if all(
                spelling(self._reader.text(row, key) or name) == spelling(name) for key, name in wanted.items() if name
            ):
                yield row


def _value(row: Row, column: str, labels: Mapping[str, float | None]) -> float | None:
    try:
        return row.number(column)
    except InputError:
        if not (label := match(row.text(column) or "", labels)):
            raise
        return labels[label]
