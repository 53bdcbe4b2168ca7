"""A table, whatever format it came from."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from silab.base.errors import MOST_NAMES_LISTED, InputError
from silab.base.files import parse_json
from silab.tables.cells import CellValue, Line, fold, text_of, to_cell
from silab.tables.numbers import DecimalMarks, readings

MOST_SHOWN = 60

_WHOLE = re.compile(r"-?[0-9]{1,15}")
_POINTED = re.compile(r"-?[0-9]{1,15}\.[0-9]+")
_WITHDRAWN = {"CONSENT_REVOKED", "DATA_EXPIRED", "CONSENT REVOKED", "DATA EXPIRED"}  # Prolific's, in place of an answer


class DataTable:
    """`header` names each position of a line; a blank name hides it. `points` says that 1.234 is a decimal here."""

    def __init__(
        self,
        source: str,
        header: Sequence[str],
        lines: Callable[[], Iterator[Line]],
        *,
        unit: str = "row",
        points: bool = False,
    ) -> None:
        self.source = source
        self.header = list(header)
        self.columns = [name for name in header if name]
        self.labels: dict[str, str] = {}
        self.import_ids: dict[str, str] = {}  # Qualtrics's own id for a column, with that of its choice
        self.value_labels: dict[str, dict[float | str, str]] = {}
        self.renamed: dict[str, list[str]] = {}  # for a folded name that columns shared, the names that they got
        self.other_names: dict[str, list[int]] = {}  # for a folded name, the positions that also go by it
        self.own_columns: set[str] = set()  # the survey software's, which `find` passes over
        self.other_sheets: list[str] = []  # of its workbook, that hold anything
        self.notes: list[str] = []  # what was left out; show these to the user
        # Every row as it stands, with titles, headers and totals, for a sheet that may hold several tables.
        self.grid: Callable[[], Iterator[Line]] = self._labelled_lines
        self._lines = lines
        self._unit = unit
        self._points = points
        self._positions: dict[str, int] = {}
        self._joined: dict[str, list[int]] = {}  # the positions of columns that are read as one
        self._repeated: set[str] = set()
        self._spellings: dict[str, list[str]] = {}
        for position, name in enumerate(header):
            if name in self._positions:
                self._repeated.add(name)
            elif name:
                self._positions[name] = position
                self._spellings.setdefault(fold(name), []).append(name)

    def find(self, *names: str) -> str | None:
        """The column for the first of `names` that the table has, whatever its case, spaces, hyphens or underscores."""
        for name in names:
            found = [name] if name in self._positions else self._spellings.get(fold(name), [])
            found = [column for column in found if column not in self.own_columns]
            if len(found) > 1 or self._repeated.intersection(found):
                raise InputError(f"{self.source}: more than one column is named {name!r}. Rename or remove one.")
            if found:
                return found[0]
            if renamed := self.renamed.get(fold(name)):
                raise InputError(
                    f"{self.source}: more than one column is named {name!r}. By their import ids they are "
                    f"{', '.join(renamed[:MOST_NAMES_LISTED])}: use one of these names, or rename a column."
                )
            if positions := self.other_names.get(fold(name)):
                return self._one_column(name, positions)
        return None

    def also_call(self, position: int, name: str) -> None:
        """Lets `find` give this column for a name that no column has."""
        self.other_names.setdefault(fold(name), []).append(position)

    def _one_column(self, name: str, positions: list[int]) -> str:
        """Each arm may have its own copy of a question. Copies are one column if no row has two different answers."""
        first = self.header[positions[0]]
        if len(positions) == 1 and first not in self._repeated:
            return first
        if name in self._joined:
            return name
        for number, cells in self._lines():
            headings = {text_of(cells[at]): self.header[at] for at in positions if _is_filled(cells[at])}
            if len(headings) > 1:
                listed = " and ".join(repr(heading[:MOST_SHOWN]) for heading in list(headings.values())[:2])
                raise InputError(
                    f"{self.place(number)}: the columns {listed} could both be {name!r}, and they differ."
                    f" Rename the one to use to {name!r}."
                )
        self._joined[name] = positions
        if first in self.value_labels:
            self.value_labels[name] = self.value_labels[first]
        return name

    def is_repeated(self, column: str) -> bool:
        return column in self._repeated

    def leave_out(self, unwanted: Callable[["Row"], object]) -> None:
        every = self._lines
        self._lines = lambda: (line for line in every() if not unwanted(Row(self, *line)))

    def leave_out_marked(self, software: str, columns: Sequence[str], kind_of: Callable[["Row"], str | None]) -> None:
        """Leaves out the rows that `columns` mark as no respondent's, and notes how many are of each kind."""
        kinds = Counter(map(kind_of, self.rows()))
        people = kinds.pop(None, 0)
        if not kinds:
            return
        counts = ", ".join(f"{count:,} {kind}" for kind, count in sorted(kinds.items()))
        if not people:
            raise InputError(
                f"{self.source}: {software} marks every row as no respondent's ({counts}). "
                f"To use them all the same, delete the columns {' and '.join(columns)}."
            )
        self.leave_out(kind_of)
        self.notes.append(f"Left out {kinds.total():,} row(s) that {software} marks as no respondent's: {counts}.")

    def require(self, *names: str) -> str:
        column = self.find(*names)
        if column is None:
            listed = ", ".join(repr(name[:MOST_SHOWN]) for name in self.columns[:MOST_NAMES_LISTED]) or "none"
            rest = len(self.columns) - MOST_NAMES_LISTED
            more = f" and {rest:,} more" if rest > 0 else ""
            raise InputError(f"{self.source}: needs a column {' or '.join(map(repr, names))}. It has {listed}{more}.")
        return column

    def rows(self) -> Iterator["Row"]:
        return (Row(self, number, cells) for number, cells in self._lines())

    def hold(self) -> None:
        """Keeps the rows in memory, for a reader that passes over them many times."""
        distinct: dict[CellValue, CellValue] = {}
        lines = [(number, list(map(distinct.setdefault, cells, cells))) for number, cells in self._lines()]
        self._lines = lines.__iter__

    def cells(self, column: str) -> list[CellValue]:
        """A column as it stands, unread."""
        if column in self._positions and column not in self._repeated:
            position = self._positions[column]
            return [cells[position] for _, cells in self._lines()]
        return [row.text(column) for row in self.rows()]

    def place(self, number: int) -> str:
        return f"{self.source}, {self._unit} {number}"

    def _labelled_lines(self) -> Iterator[Line]:
        yield 0, [*self.columns]
        for number, cells in self._lines():
            row = Row(self, number, cells)
            yield (
                number,
                [
                    row.label(column) if column in self.value_labels else cells[row._position(column)]
                    for column in self.columns
                ],
            )

    @cached_property
    def _marks(self) -> DecimalMarks:
        return DecimalMarks(self._lines())

    def _settled(self, text: str, position: int) -> set[float]:
        """The values that `text` can have in this column: one if it is settled, none if it is no number."""
        values = readings(text)
        if len(set(values.values())) > 1:
            usual = {"."} if self._points and "." in text else self._marks.in_file(text)
            return {values[mark] for mark in self._marks.in_column(position) or usual or values}
        if list(values) == [","] and "." in self._marks.in_column(position):
            return set()
        return set(values.values())


def _is_filled(cell: CellValue) -> bool:
    return text_of(cell) not in ("", "NA")


class Row:
    __slots__ = ("_cells", "_number", "_table")

    def __init__(self, table: DataTable, number: int, cells: list[CellValue]) -> None:
        self._table = table
        self._number = number
        self._cells = cells

    @property
    def place(self) -> str:
        return self._table.place(self._number)

    @property
    def line(self) -> int:
        return self._number

    def _position(self, column: str) -> int:
        table = self._table
        if column in table._positions and column not in table._repeated:
            return table._positions[column]
        if positions := table._joined.get(column):
            return next((at for at in positions if _is_filled(self._cells[at])), positions[0])
        return self._position(table.require(column))

    def texts(self) -> tuple[str, ...]:
        """Of every named column. A row name is no part of a row."""
        return tuple(text_of(cell) for name, cell in zip(self._table.header, self._cells, strict=False) if name)

    def text(self, column: str) -> str | None:
        """None only for a blank, or what Stata, SPSS or Prolific marks as missing: "None" and "NA" are text."""
        text = text_of(self._cells[self._position(column)])
        return None if not text or text in _WITHDRAWN else text

    def label(self, column: str) -> str | None:
        """The value label that a Stata or SPSS file gives the cell, or else its text."""
        text, labels = self.text(column), self._table.value_labels.get(column)
        if text is None or not labels:
            return text
        return (labels.get(text) or labels.get(readings(text).get(".", text), "")).strip() or text

    def number(self, column: str, unit: str = "") -> float | None:
        """None for a blank or R's NA. `unit` may follow it."""
        position = self._position(column)
        cell = self._cells[position]
        if isinstance(cell, float) and math.isfinite(cell):
            return cell
        text = text_of(cell).removesuffix(unit).rstrip()
        if text in ("", "NA") or text in _WITHDRAWN:
            return None
        if _WHOLE.fullmatch(text) or (_POINTED.fullmatch(text) and text[-4:-3] != "."):
            return float(text)
        values = self._table._settled(text, position)
        if len(values) == 1:
            return values.pop()
        start = f"{self.place}, column {column!r}: {text[:MOST_SHOWN]!r}"
        if values:
            small, large = sorted(values, key=abs)
            raise InputError(f"{start} could be {small:g} or {large:g}. Write it as {small:.4f} or {large:g}.")
        if readings(text):
            raise InputError(f"{start} has a decimal comma, unlike other cells of the column. Use one decimal mark.")
        raise InputError(f"{start} is not a number. Correct it, or leave it blank if it is missing.")

    def several(self, column: str) -> list[str]:
        """The choices in a cell: a JSON list, or split at the first that it has of line break, |, ; and comma."""
        text = self.text(column) or ""
        if re.fullmatch(r'\[\s*(?:["\d-].*)?\]', text, re.DOTALL):
            parts = [text_of(to_cell(part)) for part in parse_json(text, f"{self.place}, column {column!r}")]
        else:
            parts = text.split(next((mark for mark in "\n|;" if mark in text), ","))
        return [part.strip() for part in parts if part.strip()]
