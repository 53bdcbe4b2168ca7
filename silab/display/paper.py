"""A paper's table, for Word, LaTeX or a spreadsheet."""

import re
import zipfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from silab.base.errors import InputError
from silab.base.files import writing
from silab.display.blocks import plain
from silab.display.page import render
from silab.tables import spreadsheet_text, write_csv

_WORD_PARTS = {
    "[Content_Types].xml": "word/types.xml",
    "_rels/.rels": "word/relations.xml",
    "word/document.xml": "word/document.xml",
}
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_MINUS = re.compile(r"-(?=\d)")
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # after the end of a row, these would be read as its options
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


class MeasureRows(NamedTuple):
    """The rows of one measure. A row is a label, and then figures."""

    heading: str
    rows: list[list[str]]


class PaperTable(NamedTuple):
    title: str
    columns: list[str]
    panels: list[MeasureRows]
    note: str
    records: Sequence[Mapping[str, object]]  # its rows unrounded, for a spreadsheet


def _write_word(table: PaperTable, file: IO[bytes]) -> None:
    panels = [MeasureRows(heading, _with_minus(rows, "\N{MINUS SIGN}")) for heading, rows in table.panels]
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        for part, template in _WORD_PARTS.items():
            package.writestr(part, _NOT_XML.sub("", render(template, table=table._replace(panels=panels))))


def _with_minus(rows: Sequence[list[str]], minus: str) -> list[list[str]]:
    return [[label, *(_MINUS.sub(minus, figure) for figure in figures)] for label, *figures in rows]


def _latex(text: str) -> str:
    return " ".join(plain(text).split()).translate(_LATEX)


def _write_latex(table: PaperTable, file: IO[bytes]) -> None:
    width = len(table.columns)
    lines = [
        r"% Needs \usepackage{booktabs,longtable}",
        rf"\begin{{longtable}}{{p{{0.3\linewidth}}{'r' * (width - 1)}}}",
        rf"\caption{{{_latex(table.title)}}} \\",
        r"\toprule",
        " & ".join(map(_latex, table.columns)) + r" \\",
        r"\midrule",
        r"\endhead",
    ]
    across = rf"\multicolumn{{{width}}}{{p{{0.95\linewidth}}}}"
    for panel in table.panels:
        lines.append(rf"{across}{{\textit{{{_latex(panel.heading)}}}}} \\")
        escaped = [list(map(_latex, row)) for row in panel.rows]
        lines += [r"\quad " + " & ".join(row) + r" \\" for row in _with_minus(escaped, "$-$")]
    lines += [r"\bottomrule", rf"{across}{{\footnotesize \textit{{Note.}} {_latex(table.note)}}} \\"]
    file.write("\n".join([*lines, r"\end{longtable}", ""]).encode())


def _write_spreadsheet(table: PaperTable, file: IO[bytes]) -> None:
    with spreadsheet_text(file) as stream:
        write_csv(stream, list(table.records[0]), table.records)


_WRITERS: dict[str, Callable[[PaperTable, IO[bytes]], None]] = {
    ".docx": _write_word,
    ".tex": _write_latex,
    ".csv": _write_spreadsheet,
}


def require_table_format(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"--table {path}: the file's name must end in .docx, .tex or .csv.")


def write_table(table: PaperTable, path: Path) -> None:
    require_table_format(path)
    with writing(path) as file:
        _WRITERS[path.suffix.lower()](table, file)
