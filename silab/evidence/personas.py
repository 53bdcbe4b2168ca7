"""Tables whose rows name a persona: simulated answers, and what some of the same people really said."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from silab.base.errors import InputError, unknown
from silab.designs.model import Ask
from silab.designs.protocols import protocol_index
from silab.evidence.columns import MISSING, RowReader, find_columns, match, spelling
from silab.evidence.people.answer_columns import AnswerColumn
from silab.evidence.response_file import FIELDS
from silab.journal.answers import Answers, Response
from silab.journal.records import Status
from silab.tables import DataTable, Row, read_table
from silab.tables.cells import composed
from silab.tables.platforms import note_if_simulated

CONDITION = "condition_id"
WEIGHT, NO_WEIGHT = "weight", "none"
WITHOUT_WEIGHTS = f"For unweighted estimates, give --weight {NO_WEIGHT}."


def open_simulated(path: Path) -> DataTable:
    return read_table(path, expect=("persona_id", "value"))


def read_simulated(table: DataTable, condition: str) -> Answers:
    """An export, or the like. `condition` is the column that names a row's condition."""
    table.require("value")
    table.require("persona_id")
    if condition != CONDITION:
        table.require(condition)
    columns = find_columns(table, *FIELDS, "answer", or_short=("protocol_id", "question_id", CONDITION, condition))
    reader, statuses = RowReader(table, columns), get_args(Status)

    def read() -> Iterator[Response]:
        for row in reader.rows():
            status = reader.text(row, "status")
            if status and status.casefold() not in statuses and reader.text(row, "value"):  # or it is lost unnoticed
                hint = "Rename the column if it means something else."
                raise InputError(f"{row.place}: {unknown('status', status, statuses)} {hint}")
            yield reader.response(row)

    return Answers(read)


def weights_in(table: DataTable, column: str) -> dict[str, float]:
    """By persona_id in lower case."""
    persona_column, weights = table.require("persona_id"), dict[str, float]()
    for row in table.rows():
        if (persona := row.label(persona_column)) in (None, MISSING):
            continue
        weight = row.number(column)
        if weight is None or weight < 0 or weights.setdefault(composed(str(persona)).casefold(), weight) != weight:
            raise InputError(
                f"{row.place}: {column} must be a number, zero or more, and the same in each row of a persona."
                f" {WITHOUT_WEIGHTS}"
            )
    return weights


def varied_weight_column(table: DataTable, condition: str) -> str | None:
    """The column that may hold survey weights, unless all of its cells are the same."""
    column = table.find(WEIGHT) if spelling(condition) != WEIGHT else None
    cells = {row.text(column) for row in table.rows()} - {None, MISSING} if column else ()
    return column if len(cells) > 1 else None


class HumanFile:
    """`names` has every name that was simulated, for each column that selects rows. `condition` is one of those."""

    def __init__(self, path: Path, names: Mapping[str, Collection[str]], condition: str, protocol: str | None) -> None:
        self._table = table = read_table(path, expect=("persona_id",))
        note_if_simulated(table)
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

    def require_weighed_by(self, used: Mapping[str, float] | None) -> None:
        """People's own weights cannot weigh the other personas, so they must be those that are `used` for all."""
        if not (column := varied_weight_column(self._table, self._condition)):
            return
        own = weights_in(self._table, column)
        shared = sorted(own.keys() & (used or {}).keys())
        if not used or not _in_proportion([own[id_] for id_ in shared], [used[id_] for id_ in shared]):
            raise InputError(
                f"{self._table.source}: its column {column} has weights that the simulated personas lack. Every persona"
                " needs one: give a run whose pack has them, or a table with --weight COLUMN, and remove this column"
                f" if it differs. {WITHOUT_WEIGHTS}"
            )

    def notes(self) -> Iterator[str]:
        """A mistyped protocol, question or condition would otherwise lose its rows unnoticed."""
        yield from self._table.notes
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


def _in_proportion(first: Sequence[float], second: Sequence[float]) -> bool:
    """Up to the rounding of a saved file."""
    if not sum(first):
        return False
    ratio = sum(second) / sum(first)
    return all(
        math.isclose(own * ratio, used, rel_tol=0.01, abs_tol=0.01) for own, used in zip(first, second, strict=True)
    )
