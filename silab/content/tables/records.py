"""Tables in JSON and JSON Lines."""

import re
from collections.abc import Iterator
from typing import Any

from silab.content.files import parse_json
from silab.content.tables.cells import Line, text_of, to_cell
from silab.content.tables.table import Table
from silab.errors import InputError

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


def read_records(text: str, source: str, suffix: str) -> Table:
    by_line = _OBJECT_A_LINE.match(text) or (suffix in (".jsonl", ".ndjson") and not text.lstrip().startswith("["))
    unit = "row" if by_line else "record"
    if by_line:
        numbered = enumerate(re.split(r"\r\n|\r|\n", text), start=1)
        records = [(number, parse_json(line, f"{source}, row {number}")) for number, line in numbered if line.strip()]
    else:
        records = list(enumerate(_records(parse_json(text, source), source), start=1))
    keys: dict[str, None] = {}
    for number, record in records:
        if not isinstance(record, dict):
            raise InputError(f'{source}, {unit} {number}: must be an object, such as {{"column": 1}}.')
        keys.update(dict.fromkeys(record))

    def lines() -> Iterator[Line]:
        for number, record in records:
            cells = [to_cell(record.get(key)) for key in keys]
            if any(map(text_of, cells)):
                yield number, cells

    return Table(source, [key.strip() for key in keys], lines, unit=unit, points=True)
