"""CSV and its kin: choosing the separator, and streaming the rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple, cast

from silab.base.errors import InputError
from silab.base.files import MOST_FILE_BYTES
from silab.tables.cells import Line, text_of
from silab.tables.header import filled_lines, grid_table, head_of, header_index, matches
from silab.tables.numbers import readings
from silab.tables.table import DataTable
from silab.tables.writing import plain_cell

MOST_COLUMNS = 100_000
SAMPLE_BYTES = 2_000_000

_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n])"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
_END = "\x00"


class _Fit(NamedTuple):
    """How well a separator explains the first rows. The greatest is the best."""

    splits: bool
    expected: int
    even_share: float
    height: int  # minus the rows that it must take for a title
    plain: bool  # no row names
    width: int


def _lines(data: bytes, separator: str, source: str) -> Iterator[Line]:
    """A last line that no file holds is added: if it ends up inside a cell, a quote was left open."""
    text = chain(io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline=""), [_END])
    guarded = b"'" in data
    for number, cells in enumerate(csv.reader(text, delimiter=separator, skipinitialspace=True), start=1):
        if cells == [_END]:
            return
        if cells and cells[-1].endswith(_END):
            raise InputError(f'{source}, row {number}: a quote (") opens here and never closes. Close or remove it.')
        if len(cells) > MOST_COLUMNS:
            raise InputError(f"{source}, row {number}: has more than the limit of {MOST_COLUMNS:,} columns.")
        if guarded:
            cells = [plain_cell(cell) if "'" in cell else cell for cell in cells]
        yield cast(Line, (number, cells))


def _has_row_names(width: int, body: Sequence[Line], may_be_decimals: bool) -> bool:
    rows = [[text_of(cell) for cell in cells] for _, cells in body]
    if not rows or any(len(row) != width + 1 for row in rows):
        return False
    columns = list(zip(*rows, strict=True))
    if may_be_decimals and any(all(map(readings, map("{},{}".format, *pair))) for pair in pairwise(columns)):
        return False
    return len(set(columns[0])) == len(rows) and any(columns[-1])


def _fit(sample: bytes, separator: str, expect: Sequence[str]) -> _Fit:
    def readable() -> Iterator[Line]:
        with suppress(InputError):  # the sample may end inside a quote; a real fault is reported when rows are read
            yield from filled_lines(_lines(sample, separator, ""))

    head = head_of(readable())
    if not head:
        return _Fit(False, 0, 0, 0, True, 0)
    index = header_index(head, expect)
    header, body = head[index][1], head[index + 1 :]
    if len(sample) == SAMPLE_BYTES:
        body = body[:-1]
    # Where R quotes the header it quotes row names too, but never a number.
    quoted = any(f'{end}"{text_of(cells[0])}",'.encode() in sample for _, cells in body[:1] for end in "\r\n")
    row_names = _has_row_names(len(header), body, may_be_decimals=separator == "," and not quoted)
    even = sum(len(cells) == len(header) + row_names for _, cells in body) / len(body) if body else index == 0
    width = sum(map(bool, map(text_of, header))) + row_names
    splits = len(header) + row_names > 1 and (separator != " " or even == 1)
    return _Fit(
        splits, matches(header, expect), even if splits or separator != " " else 0, -index, not row_names, width
    )


def read_delimited(text: str, source: str, suffix: str, expect: Sequence[str]) -> DataTable:
    if _END in text:
        raise InputError(f"{source}: this is not a text table. Save it as CSV in UTF-8, or as xlsx.")
    csv.field_size_limit(MOST_FILE_BYTES)
    stated = _SEPARATOR_LINE.match(text)
    data = text[stated.end() if stated else 0 :].encode()
    sample = data[:SAMPLE_BYTES]
    fits = {separator: _fit(sample, separator, expect) for separator in (stated[1] if stated else ",;\t|")}
    if not stated and not any(fit.splits for fit in fits.values()) and (suffix != ".csv" or text.startswith('"')):
        fits[" "] = _fit(sample, " ", expect)
    separator = max(fits, key=fits.__getitem__)
    fit = fits[separator]
    lines = partial(_lines, data, separator, source)
    table = grid_table(source, lines, expect, row_names=not fit.plain, points=separator in ", " and fit.splits)
    if not fit.splits or fit.even_share < 0.5:  # no one header fits, as under many titles and notes
        spread = {
            separator: sum(separator.encode() in line for line in sample.splitlines())
            for separator in ";\t|,"
            if separator in fits
        }
        table.grid = partial(_lines, data, max(spread, key=spread.__getitem__, default=separator), source)
    return table
