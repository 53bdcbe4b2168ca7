"""A wide table as files: CSV with a codebook, Stata and SPSS."""

import re
from pathlib import Path
from typing import Any, TextIO

from silab.content.answers import number_text
from silab.content.tables import write_csv
from silab.experiments.wide import Cell, Column, Wide

LONGEST_NAME = 32  # Stata's; SPSS allows 64
LONGEST_LABEL = 80
LONGEST_VALUE_LABEL = 120  # bytes, in SPSS
MOST_SPSS_MISSING = 3
_RESERVED = {
    *("all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"),
    *("byte", "double", "float", "if", "in", "int", "long", "strl", "using"),
}


def write_wide_csv(wide: Wide, stream: TextIO) -> None:
    rows = ({name: _whole(cell) for name, cell in row.items()} for row in wide.rows)
    write_csv(stream, [column.name for column in wide.columns], rows)


def _whole(cell: Cell) -> Cell:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def write_wide_files(wide: Wide, folder: Path) -> list[Path]:
    import pandas
    import pyreadstat

    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / name for name in ("wide.csv", "codebook.csv", "wide.dta", "wide.sav")]
    names = _short_names(wide.columns)
    with paths[0].open("w", encoding="utf-8", newline="") as stream:
        write_wide_csv(wide, stream)
    with paths[1].open("w", encoding="utf-8", newline="") as stream:
        entries = [_entry(column, names[column.name]) for column in wide.columns]
        write_csv(stream, list(entries[0]), entries)
    frame = pandas.DataFrame({names[column.name]: _series(wide, column) for column in wide.columns})
    labels: Any = {names[column.name]: _cut(column.label, LONGEST_LABEL) for column in wide.columns}
    values = {names[column.name]: _value_labels(column) for column in wide.columns if column.codes}
    missing: Any = {
        names[column.name]: [column.codes[label] for label in column.off_scale[:MOST_SPSS_MISSING]]
        for column in wide.columns
        if column.off_scale
    }
    # Stata labels whole numbers only.
    whole: Any = {
        name: {int(code): text for code, text in its.items() if code % 1 == 0} for name, its in values.items()
    }
    pyreadstat.write_dta(frame, paths[2], column_labels=labels, variable_value_labels=whole)
    pyreadstat.write_sav(frame, paths[3], column_labels=labels, variable_value_labels=values, missing_ranges=missing)
    return paths


def _series(wide: Wide, column: Column) -> Any:
    import pandas

    cells = [row[column.name] for row in wide.rows]
    if column.codes:
        cells = [column.codes[cell] if isinstance(cell, str) else cell for cell in cells]
    if any(isinstance(cell, str) for cell in cells):
        return pandas.Series(["" if cell is None else str(cell) for cell in cells], dtype=object)
    return pandas.Series(cells, dtype=float)


def _value_labels(column: Column) -> dict[float, str]:
    labels: dict[float, list[str]] = {}
    for label, code in column.codes.items():
        labels.setdefault(float(code), []).append(label)
    return {code: _cut(" or ".join(its), LONGEST_VALUE_LABEL) for code, its in labels.items()}


def _cut(text: str, most_bytes: int) -> str:
    return text.encode()[:most_bytes].decode(errors="ignore")


def _entry(column: Column, short_name: str) -> dict[str, str]:
    codes = "; ".join(f"{number_text(code)} = {label}" for label, code in column.codes.items())
    return {
        "column": column.name,
        "stata_spss_name": short_name,
        "label": column.label,
        "codes": codes,
        "off_scale": "; ".join(column.off_scale),
    }


def _short_names(columns: list[Column]) -> dict[str, str]:
    """Distinct names that both programs take."""
    names: dict[str, str] = {}
    taken = set(_RESERVED)
    for column in columns:
        stem = re.sub(r"[^A-Za-z0-9]+", "_", column.name).strip("_")
        stem = stem if stem[:1].isalpha() else f"v{stem}"
        name, number = stem[:LONGEST_NAME].rstrip("_"), 1
        while name.lower() in taken or re.fullmatch(r"str\d+", name):
            number += 1
            name = f"{stem[: LONGEST_NAME - len(str(number)) - 1]}_{number}"
        taken.add(name.lower())
        names[column.name] = name
    return names
