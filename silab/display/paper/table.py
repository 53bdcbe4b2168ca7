"""A paper's table, for Word, LaTeX or a spreadsheet."""

import re
import zipfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from silab.base.errors import InputError
from silab.base.files import writing
from silab.display.page import render
from silab.display.paper.latex import for_other_scripts, latex
from silab.tables import spreadsheet_text, write_csv

WORD_LINE, WORD_LETTER, WORD_PADDING = 9300, 90, 220  # in twentieths of a point

_WORD_PARTS = {
    "[Content_Types].xml": "word/types.xml",
    "_rels/.rels": "word/relations.xml",
    "word/document.xml": "word/document.xml",
}
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_MINUS = re.compile(r"-(?=\d)")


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
    longest = zip(table.columns[1:], _widest_figures(table), strict=True)
    widths = [WORD_PADDING + WORD_LETTER * max(map(len, texts)) for texts in longest]
    widths.insert(0, max(WORD_LINE // 4, WORD_LINE - sum(widths)))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        for part, template in _WORD_PARTS.items():
            package.writestr(
                part, _NOT_XML.sub("", render(template, table=table._replace(panels=panels), widths=widths))
            )


def _with_minus(rows: Sequence[list[str]], minus: str) -> list[list[str]]:
    return [[label, *(_MINUS.sub(minus, figure) for figure in figures)] for label, *figures in rows]


def _widest_figures(table: PaperTable) -> list[str]:
    rows = [row[1:] for panel in table.panels for row in panel.rows]
    return [max(column, key=len) for column in zip(*rows, strict=True)]


def _write_latex(table: PaperTable, file: IO[bytes]) -> None:
    def joined(cells: Sequence[str]) -> str:
        return " & ".join(cells) + r" \\"

    def escaped(row: Sequence[str]) -> list[str]:
        label, *figures = map(latex, row)
        return [label, *(_MINUS.sub("$-$", figure) for figure in figures)]

    width, figures = len(table.columns), "r" * (len(table.columns) - 1)
    header, (_, *widest) = list(map(latex, table.columns)), escaped(["", *_widest_figures(table)])
    across = rf"\multicolumn{{{width}}}{{@{{}}p{{\linewidth}}@{{}}}}"
    head = [r"\toprule", joined(header), r"\midrule"]
    lines = [
        r"\footnotesize\setlength{\tabcolsep}{4pt}\setlength{\LTcapwidth}{\linewidth}",
        "% The contrasts get the width that the figures leave.",
        rf"\sbox0{{\begin{{tabular}}{{{figures}}} {joined(header[1:])} {joined(widest)} \end{{tabular}}}}",
        r"\edef\contrastwidth{\the\dimexpr\linewidth-\wd0-\tabcolsep\relax}",
        r"\ifdim\contrastwidth<6em \def\contrastwidth{6em}\fi",
        rf"\begin{{longtable}}{{@{{}}p{{\contrastwidth}}{figures}@{{}}}}",
        rf"\caption{{{latex(table.title)}}} \\",
        *head,
        r"\endfirsthead",
        *head,
        r"\endhead",
    ]
    for panel in table.panels:
        lines.append(rf"{across}{{\raggedright\textit{{{latex(panel.heading)}}}}} \\*")
        lines += [r"\raggedright\leftskip=1em " + joined(escaped(row)) for row in panel.rows]
    lines += [r"\bottomrule", rf"{across}{{\textit{{Note.}} {latex(table.note)}}} \\", r"\end{longtable}"]
    body = "\n".join(lines)
    whole = [
        r"% Needs \usepackage{booktabs,longtable}",
        r"\begingroup",
        *for_other_scripts(body),
        body,
        r"\endgroup",
        "",
    ]
    file.write("\n".join(whole).encode(errors="replace"))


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
