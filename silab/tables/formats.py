"""Telling a file's format, and unpacking it."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath

from silab.base.errors import InputError
from silab.base.files import decode_table, read_bytes, read_stream, require_size
from silab.tables.cells import text_of
from silab.tables.delimited import read_delimited
from silab.tables.header import matches
from silab.tables.platforms import read_as_otree, read_as_prolific
from silab.tables.qualtrics import leave_out_non_respondents
from silab.tables.records import read_records
from silab.tables.table import DataTable

MOST_PACKED_TABLES = 20

_ZIP, _GZIP, _OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_LABELLED = (".dta", ".sav", ".zsav")
_TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".ndjson", *_LABELLED)
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}
_DOCUMENTATION = re.compile(r"read.?me|code.?book|dictionary|licen[sc]e|manifest|varlist", re.IGNORECASE)
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*[{\]])')


Decoder = Callable[[bytes, object], str]


def read_table(path: Path, *, expect: Sequence[str] = (), decode: Decoder = decode_table) -> DataTable:
    """`expect` lists names of which the header likely holds some. It helps to find the header, sheet or packed file."""
    table = _unpacked_table(path, expect, decode)
    leave_out_non_respondents(table)
    read_as_otree(table)
    read_as_prolific(table)
    return table


def sheets_as_text(data: bytes, source: str) -> str:
    """Every visible sheet of a workbook under its name, with a line for each row."""
    from silab.tables.workbooks import prepared, visible_sheets

    try:
        sheets = visible_sheets(prepared(_archive(data, source), source) if data.startswith(_ZIP) else data, source)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"{source}: cannot unpack it ({error}). Download or save it again.") from error
    lines = []
    for name, rows in sheets.items():
        lines += [f"<{name}>", *("\t".join(map(text_of, cells)) for _, cells in rows)]
    return "\n".join(lines)


def _unpacked_table(path: Path, expect: Sequence[str], decode: Decoder) -> DataTable:
    data, name = read_bytes(path), PurePosixPath(path.name.lower())
    try:
        if data.startswith(_GZIP):
            data = read_stream(gzip.GzipFile(fileobj=io.BytesIO(data)), path)
            name = PurePosixPath(name.name.removesuffix(".gz"))
        if data.startswith(_ZIP):
            archive = _archive(data, str(path))
            if not _WORKBOOK_PARTS.intersection(archive.namelist()):
                return _packed_table(archive, str(path), expect, decode)
        return _table(data, str(path), name.suffix, expect, decode)
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"{path}: cannot unpack it ({error}). Download or save it again.") from error


def _archive(data: bytes, source: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    require_size(sum(member.file_size for member in archive.infolist()), source)
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise InputError(f"{source}: it has a password. Unpack it first.")
    return archive


def _packed_table(archive: zipfile.ZipFile, source: str, expect: Sequence[str], decode: Decoder) -> DataTable:
    paths = {name: PurePosixPath(name.lower()) for name in archive.namelist()}
    paths = {name: path for name, path in paths.items() if not path.name.startswith(".")}
    names = [name for name, path in paths.items() if path.suffix in _TABLES]
    names = [name for name in names if not _DOCUMENTATION.search(paths[name].name)] or names
    names = names or [n for n, path in paths.items() if path.suffix == ".txt" and not _DOCUMENTATION.search(path.name)]
    if not names:
        raise InputError(f"{source}: holds no table. It needs a CSV, Excel, JSON, Stata or SPSS file.")
    tables = (
        _table(read_stream(archive.open(name), source), f"{source} ({name})", paths[name].suffix, expect, decode)
        for name in names
    )
    if len(names) == 1:
        return next(tables)
    if expect and len(names) <= MOST_PACKED_TABLES:
        likely = list(islice((table for table in tables if matches(table.columns, expect)), 2))
        if len(likely) == 1:
            return likely[0]
    listed = ", ".join(map(repr, names[:MOST_PACKED_TABLES]))
    raise InputError(f"{source}: holds several tables ({listed}). Unpack it and name the one to read.")


def _table(data: bytes, source: str, suffix: str, expect: Sequence[str], decode: Decoder) -> DataTable:
    if data.startswith((_ZIP, _OLD_EXCEL)):
        from silab.tables.workbooks import prepared, read_workbook

        return read_workbook(
            prepared(_archive(data, source), source) if data.startswith(_ZIP) else data, source, expect
        )
    if suffix in _LABELLED:
        from silab.tables.labelled import read_labelled

        return read_labelled(data, source, suffix)
    text = decode(data, source)
    if not text.strip(",; \t\r\n"):
        raise InputError(f"{source}: it is empty. It needs a row of column names, then the data.")
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        return read_records(text, source, suffix)
    return read_delimited(text, source, suffix, expect)
