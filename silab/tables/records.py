"""Tables in JSON and JSON Lines."""

import re
from collections.abc import Iterator
from typing import Any

from silab.base.errors import InputError
from silab.base.files import parse_json
from silab.tables.cells import CellValue, Line, fold, text_of, to_cell
from silab.tables.table import DataTable

MOST_RECORD_CELLS = 100_000_000

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_OBJECT_A_LINE = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")


def _records(data: Any, source: str) -> list[Any]:
    """A list of objects, alone or under one key, or an object of columns."""
    if isinstance(data, list):
        return data
    values = list(data.values()) if isinstance(data, dict) else []
    nested = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    lists = [value for value in values if isinstance(value, list)]
    if len(nested) == len(lists) == 1:
        return nested[0]
    if values and len(lists) == len(values):
        if len(set(map(len, lists))) > 1:
            raise InputError(f"{source}: its columns differ in length. Give each one value a row, or null.")
        return [dict(zip(data, row, strict=True)) for row in zip(*lists, strict=True)]
    if values and all(isinstance(value, dict) and all(map(str.isdigit, value)) for value in values):  # pandas
        rows: dict[str, dict[str, object]] = {}
        for name, column in data.items():
            for key, value in column.items():
                rows.setdefault(key, {})[name] = value
        return list(rows.values())
    raise InputError(f"{source}: this JSON is not a table. Give a list of objects, or an object of columns.")


def _by_line(text: str, source: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(_LINE.finditer(text), start=1):
        if line[1].strip():
            yield number, parse_json(line[1], f"{source}, row {number}")


def _place_new_keys(
    record: dict[str, Any], header: list[str], positions: dict[str, int], folded: dict[str, int]
) -> None:
    """Two records' spellings of a key, such as "Value" and "value", are one column."""
    new = [key for key in record if key not in positions]
    if not new:
        return
    taken = {positions[key] for key in record if key in positions}
    for key in new:
        position = folded.setdefault(fold(key), len(header))
        positions[key] = len(header) if position in taken else position
        taken.add(positions[key])
        if positions[key] == len(header):
            header.append(key.strip())


def read_records(text: str, source: str, suffix: str) -> DataTable:
    by_line = _OBJECT_A_LINE.match(text) or (suffix in (".jsonl", ".ndjson") and not text.lstrip().startswith("["))
    unit = "row" if by_line else "record"
    whole = [] if by_line else _records(parse_json(text, source), source)

    def records() -> Iterator[tuple[int, Any]]:
        return _by_line(text, source) if by_line else enumerate(whole, start=1)

    header: list[str] = []
    positions: dict[str, int] = {}
    folded: dict[str, int] = {}
    for number, record in records():
        if not isinstance(record, dict):
            raise InputError(f'{source}, {unit} {number}: must be an object, such as {{"column": 1}}.')
        _place_new_keys(record, header, positions, folded)
        if len({positions[key] for key in record}) < len(record):
            raise InputError(f"{source}, {unit} {number}: two keys are spellings of one name. Remove or rename one.")
        if number * len(header) > MOST_RECORD_CELLS:
            raise InputError(f"{source}: its records times its keys are over the limit of {MOST_RECORD_CELLS:,} cells.")

    def lines() -> Iterator[Line]:
        for number, record in records():
            cells: list[CellValue] = [None] * len(header)
            for key, value in record.items():
                cells[positions[key]] = to_cell(value)
            if any(map(text_of, cells)):
                yield number, cells

    return DataTable(source, header, lines, unit=unit, points=True)
