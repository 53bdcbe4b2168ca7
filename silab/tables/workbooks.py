"""Tables in Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Sequence
from functools import partial

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from silab.base.errors import InputError
from silab.base.files import read_stream
from silab.tables.cells import Line, to_cell
from silab.tables.header import filled_lines, grid_table, matches
from silab.tables.table import DataTable

MOST_SHEET_CELLS = 30_000_000

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s(?:[^<>]{0,200}\s)?r="([A-Z]{1,3})([0-9]{1,10})"[^<>]{0,200}(?<!/)>')
_ERROR_TYPE = re.compile(rb'(<(?:\w+:)?c\s(?:[^<>]{0,200}\s)?)t="e"')


def _area(sheet: bytes) -> int:
    """How many cells lie between A1 and the farthest filled one."""
    letters, height = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        letters.add(cell[1])
        height = max(height, int(cell[2]))
    widths = (sum((letter - 64) * 26**place for place, letter in enumerate(name[::-1])) for name in letters)
    return height * max(widths, default=0)


def prepared(archive: zipfile.ZipFile, source: str) -> bytes:
    """An xlsx made safe for calamine, which allots memory to every empty cell and reads #DIV/0! as a blank."""
    packed, cells = io.BytesIO(), 0
    with zipfile.ZipFile(packed, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            part = read_stream(archive.open(name), source)
            if name.lower().startswith("xl/") and name.lower().endswith(".xml"):
                cells += _area(part)
                part = _ERROR_TYPE.sub(rb'\1t="str"', part) if b't="e"' in part else part
            if cells > MOST_SHEET_CELLS:
                raise InputError(
                    f"{source}: its sheets span more than the limit of {MOST_SHEET_CELLS:,} cells. "
                    "Delete stray cells far from the table, or save it as CSV."
                )
            copy.writestr(name, part)
    return packed.getvalue()


def _sheets(data: bytes) -> dict[str, list[Line]]:
    """The visible sheets that hold anything."""
    sheets = {}
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name)
                rows = enumerate(sheet.to_python(), start=(sheet.start or (0, 0))[0] + 1)
                sheets[about.name] = list(filled_lines((number, list(map(to_cell, row))) for number, row in rows))
    return {name: lines for name, lines in sheets.items() if lines}


def _has_two_cells_in_a_row(lines: Sequence[Line]) -> bool:
    return any(sum(cell != "" for cell in row) > 1 for _, row in lines)


def visible_sheets(data: bytes, source: str) -> dict[str, list[Line]]:
    try:
        return _sheets(data)
    except CalamineError as error:
        raise InputError(f"{source}: cannot read this workbook ({error}). Save it again as xlsx or CSV.") from error


def read_workbook(data: bytes, source: str, expect: Sequence[str]) -> DataTable:
    sheets = visible_sheets(data, source)
    if not sheets:
        raise InputError(f"{source}: it is empty. It needs a row of column names, then the data.")
    tables = {name: grid_table(source, partial(iter, lines), expect) for name, lines in sheets.items()}
    # A sheet of notes has none of the expected names, or a single column.
    names = [name for name, table in tables.items() if matches(table.columns, expect)]
    names = names or [name for name, table in tables.items() if len(table.columns) > 1]
    names = names or [name for name, lines in sheets.items() if _has_two_cells_in_a_row(lines)]
    names = names or list(tables)
    if len(names) > 1:
        listed = ", ".join(map(repr, names))
        raise InputError(f"{source}: the sheets {listed} could each be the table. Hide the others, or save it alone.")
    table = tables.pop(names[0])
    table.other_sheets = list(tables)
    return table
