"""Tables in Stata and SPSS files, with their labels."""

import io
import math
from collections.abc import Iterator

import numpy as np
import pyreadstat

from silab.base.errors import InputError
from silab.tables.cells import CellValue, Line, to_cell
from silab.tables.table import DataTable


def _cell(value: object) -> CellValue:
    return None if isinstance(value, float) and math.isnan(value) else to_cell(value)


def _as_typed(value: float | None) -> float | None:
    """Stata's 4-byte float holds 5.1 as 5.099999904632568. This is the shortest number that it stores the same way."""
    return value if value is None or value.is_integer() else float(str(np.float32(value)))


def read_labelled(data: bytes, source: str, suffix: str) -> DataTable:
    program, read = ("Stata", pyreadstat.read_dta) if suffix == ".dta" else ("SPSS", pyreadstat.read_sav)
    try:
        columns, about = read(io.BytesIO(data), output_format="dict")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeDecodeError, OverflowError) as error:
        raise InputError(
            f"{source}: cannot read it as a {program} file ({error}). Save it again, or as CSV."
        ) from error
    for name, kind in about.readstat_variable_types.items():
        if kind == "float":
            columns[name] = list(map(_as_typed, columns[name]))

    def lines() -> Iterator[Line]:
        for number, values in enumerate(zip(*columns.values(), strict=True), start=1):
            cells = list(map(_cell, values))
            if any(cell not in (None, "") for cell in cells):
                yield number, cells

    table = DataTable(source, list(columns), lines, points=True)
    table.labels = {name: label for name, label in about.column_names_to_labels.items() if label}
    for name, labels in about.variable_value_labels.items():
        codes = [code if isinstance(code, str) else float(code) for code in labels]
        table.value_labels[name] = dict(zip(codes, labels.values(), strict=True))
    return table
