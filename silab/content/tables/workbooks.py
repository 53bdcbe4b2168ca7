"""Tables in Excel and OpenDocument workbooks."""

import io
from collections.abc import Sequence
from functools import partial

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from silab.content.tables.cells import Line, to_cell
from silab.content.tables.header import filled_lines, grid_table, matches
from silab.content.tables.table import Table
from silab.errors import InputError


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


def read_workbook(data: bytes, source: str, expect: Sequence[str]) -> Table:
    try:
        sheets = _sheets(data)
    except CalamineError as error:
        raise InputError(f"{source}: cannot read this workbook ({error}). Save it again as xlsx or CSV.") from error
    if not sheets:
        raise InputError(f"{source}: it is empty. It needs a row of column names, then the data.")
    tables = {name: grid_table(source, partial(iter, lines), expect) for name, lines in sheets.items()}
    # A sheet of notes has none of the expected names, or a single column.
    names = (
        [name for name, table in tables.items() if matches(table.columns, expect)]
        or [name for name, table in tables.items() if len(table.columns) > 1]
        or list(tables)
    )
    if len(names) > 1:
        listed = ", ".join(map(repr, names))
        raise InputError(f"{source}: the sheets {listed} could each be the table. Hide the others, or save it alone.")
    return tables[names[0]]
