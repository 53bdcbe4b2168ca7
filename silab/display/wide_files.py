"""A wide table as files: CSV with a codebook, Stata and SPSS."""

import re
import shutil
from collections.abc import Iterator, Mapping
from itertools import chain, repeat
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from typing import Any, TextIO, TypeVar

from silab.base.errors import InputError
from silab.base.files import writing
from silab.display.wide import Column, Value, Wide
from silab.questions.forms import number_text
from silab.tables import spreadsheet_text, write_csv

LONGEST_NAME = 32  # Stata's; SPSS allows 64
LONGEST_LABEL = 80
LONGEST_SPSS_LABEL = 120  # bytes of a value's label
LONGEST_STATA_LABEL = 32_000
STATA_LABELLED = (-2_147_483_647, 2_147_483_620)
STATA_VERSION = 14  # format 118; the library's default writes 119, which only Stata/MP opens
MOST_SPSS_MISSING = 3
_RESERVED = {
    *("all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"),
    *("byte", "double", "float", "if", "in", "int", "long", "strl", "using"),
}

Code = TypeVar("Code", bound=Value)


def write_wide_csv(wide: Wide, stream: TextIO) -> None:
    rows = ({name: _whole(cell) for name, cell in row.items()} for row in wide.rows)
    write_csv(stream, [column.name for column in wide.columns], rows)


def _whole(cell: Value) -> Value:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def write_wide_files(wide: Wide, folder: Path) -> list[Path]:
    import pyreadstat

    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / name for name in ("wide.csv", "codebook.csv", "wide.dta", "wide.sav")]
    names = _short_names([column for column in wide.columns if not column.csv_only])
    columns = {names[column.name]: column for column in wide.columns if column.name in names}
    with writing(paths[0]) as file, spreadsheet_text(file) as stream:
        write_wide_csv(wide, stream)
    with writing(paths[1]) as file, spreadsheet_text(file) as stream:
        entries = [_entry(column, names.get(column.name, "")) for column in wide.columns]
        write_csv(stream, list(entries[0]), entries)
    for path, write in ((paths[2], _write_stata), (paths[3], _write_spss)):
        try:
            with TemporaryDirectory() as scratch, writing(path) as file:  # the library writes only to a path
                draft = Path(scratch) / path.name
                write(wide, columns, draft)
                with draft.open("rb") as written:
                    shutil.copyfileobj(written, file)
        except (pyreadstat.PyreadstatError, pyreadstat.ReadstatError) as error:
            raise InputError(f"{path}: cannot write it ({error}). {paths[0]} has the same answers.") from error
    return paths


def wide_notes(wide: Wide) -> Iterator[str]:
    """What the Stata and SPSS files cannot hold."""
    for column in wide.columns:
        if unlabelled := [number_text(float(code)) for code in _stata_codes(column).values() if _beyond_stata(code)]:
            yield (
                f"{column.name}: Stata labels only whole codes up to about 2.1 billion, so wide.dta has no label for"
                f" {', '.join(unlabelled)}. The values are kept, and codebook.csv has their labels."
            )
        if blank := [label for label, code in _spss_codes(column).items() if code is None]:
            yield f"{column.name}: SPSS takes only three separate missing codes, so wide.sav has {blank} as blank."


def _write_stata(wide: Wide, columns: Mapping[str, Column], path: Path) -> None:
    import pyreadstat

    codes = {name: _stata_codes(column) for name, column in columns.items() if column.codes}
    labels: Any = {
        name: {_whole(code): text for code, text in _value_labels(its).items() if not _beyond_stata(code)}
        for name, its in codes.items()
    }
    missing: Any = {
        name: sorted(set(_letters(column).values())) for name, column in columns.items() if column.off_scale
    }
    pyreadstat.write_dta(
        _frame(wide, columns, codes),
        path,
        column_labels=_column_labels(columns),
        variable_value_labels=labels,
        missing_user_values=missing,
        version=STATA_VERSION,
    )


def _letters(column: Column) -> dict[str, str]:
    """Stata's missing values, .a to .z, by off-scale label. Any more share the last."""
    return dict(zip(column.off_scale, chain(ascii_lowercase, repeat("z")), strict=False))


def _stata_codes(column: Column) -> dict[str, float | str]:
    return column.codes | _letters(column)


def _beyond_stata(code: Value) -> bool:
    lowest, highest = STATA_LABELLED
    return isinstance(code, int | float) and not (code % 1 == 0 and lowest <= code <= highest)


def _write_spss(wide: Wide, columns: Mapping[str, Column], path: Path) -> None:
    import pyreadstat

    codes = {name: _spss_codes(column) for name, column in columns.items() if column.codes}
    labels: Any = {
        name: {float(code): _spss_label(text, code) for code, text in _value_labels(its).items() if code is not None}
        for name, its in codes.items()
    }
    missing: Any = {name: _spss_missing(column) for name, column in columns.items() if column.off_scale}
    pyreadstat.write_sav(
        _frame(wide, columns, codes),
        path,
        column_labels=_column_labels(columns),
        variable_value_labels=labels,
        missing_ranges=missing,
    )


def _missing_range(column: Column) -> dict[str, float] | None:
    """For more off-scale codes than SPSS takes singly, if no code of the scale lies among them."""
    codes = [column.codes[label] for label in column.off_scale]
    if len(codes) <= MOST_SPSS_MISSING:
        return None
    within = {label for label, code in column.codes.items() if min(codes) <= code <= max(codes)}
    return {"lo": min(codes), "hi": max(codes)} if within == set(column.off_scale) else None


def _spss_missing(column: Column) -> list[Any]:
    if span := _missing_range(column):
        return [span]
    return [column.codes[label] for label in column.off_scale[:MOST_SPSS_MISSING]]


def _spss_codes(column: Column) -> dict[str, float | None]:
    """A code that cannot be declared missing would enter a mean, so it is left blank."""
    return column.codes | dict.fromkeys(() if _missing_range(column) else column.off_scale[MOST_SPSS_MISSING:])


def _spss_label(text: str, code: float) -> str:
    """A long label keeps both ends, and takes its code, so that no two become one."""
    if len(encoded := text.encode()) <= LONGEST_SPSS_LABEL:
        return text
    tail = f"...{encoded[-LONGEST_SPSS_LABEL // 4 :].decode(errors='ignore')} [{code:.15g}]"
    return _cut(text, LONGEST_SPSS_LABEL - len(tail.encode())) + tail


def _frame(wide: Wide, columns: Mapping[str, Column], codes: Mapping[str, Mapping[str, Value]]) -> Any:
    import pandas

    return pandas.DataFrame({name: _series(wide, column, codes.get(name)) for name, column in columns.items()})


def _series(wide: Wide, column: Column, codes: Mapping[str, Value] | None) -> Any:
    import pandas

    cells = [row[column.name] for row in wide.rows]
    if codes:
        recoded: dict[Any, Any] = {**codes, **{column.codes[label]: codes[label] for label in column.off_scale}}
        cells = [recoded.get(cell, cell) for cell in cells]
        cells = [float(cell) if isinstance(cell, int) else cell for cell in cells]
    elif any(isinstance(cell, str) for cell in cells):
        cells = ["" if cell is None else str(cell).replace("\0", "") for cell in cells]  # a NUL would end the text
    return pandas.Series(cells, dtype=object if any(isinstance(cell, str) for cell in cells) else float)


def _column_labels(columns: Mapping[str, Column]) -> Any:
    return {name: _cut(column.label, LONGEST_LABEL) for name, column in columns.items()}


def _value_labels(codes: Mapping[str, Code]) -> dict[Code, str]:
    labels: dict[Code, list[str]] = {}
    for label, code in codes.items():
        labels.setdefault(code, []).append(label)
    return {code: _cut(" or ".join(its), LONGEST_STATA_LABEL) for code, its in labels.items()}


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
        "stata_missing": "; ".join(f".{letter} = {label}" for label, letter in _letters(column).items()),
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
