"""Writing CSV that spreadsheets open safely and `read_table` reads back."""

import codecs
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from typing import IO, TextIO

from silab.tables.cells import to_cell

# Text that already has the guard gets another, so that reading can always take one off.
_FORMULA = re.compile(r"[\s']*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]')
_LIKE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")


def safe_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def plain_cell(text: str) -> str:
    """Undoes `safe_cell`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _field(value: object, alone: bool) -> str:
    if value is None:
        return ""
    if type(value) is int:
        return str(value)
    if type(value) is str:
        return _text_field(value)
    cell = to_cell(value)
    if isinstance(cell, float):
        text = repr(float(cell))
        # With one column there is no comma to show that 1.234 is not a thousand and more.
        return f"{text}0" if alone and _LIKE_THOUSANDS.fullmatch(text) else text
    return _text_field(cell or "")


@lru_cache(maxsize=256)  # most of a row's texts are those of the row before
def _text_field(cell: str) -> str:
    text = safe_cell(cell)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


@contextmanager
def spreadsheet_text(file: IO[bytes]) -> Iterator[TextIO]:
    """Writes UTF-8. Excel needs a byte-order mark to know that, but some scripts trip on one, so ASCII gets none."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as text:
        yield text
        text.seek(0)
        if not all(map(str.isascii, text)):
            file.write(codecs.BOM_UTF8)
        text.seek(0)
        file.writelines(line.encode() for line in text)


def write_csv(stream: TextIO, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """None and absent keys are blank, and lists and mappings are JSON text."""
    write_rows(stream, chain([columns], (list(map(row.get, columns)) for row in rows)))


def write_rows(stream: TextIO, rows: Iterable[Sequence[object]]) -> None:
    # The csv module leaves semicolons and, before Python 3.13, carriage returns unquoted; spreadsheets split at both.
    for row in rows:
        alone = len(row) == 1
        stream.write(",".join([_field(value, alone) for value in row]) + "\n")
