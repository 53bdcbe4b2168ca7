"""Results go to stdout and progress to stderr. Text from users and models stays text."""

import io
import json
import os
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TextIO

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from silab.display.blocks import CAUTIONS, Block, Notes, Table, plain

UNBOUNDED_WIDTH = 200
ANSWER_WIDTH = 100
FEWEST_FOR_WORDS = 24  # columns, however narrow the terminal
GAP = "  "


def tell(message: object) -> None:
    try:
        print(plain(message), file=sys.stderr)
    except OSError:  # the terminal is closed, and the exit status must still tell how the command ended
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Stop writing to a stream that has no reader, or Python would complain again when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _PlainStdout(io.StringIO):
    def write(self, text: str) -> int:
        return sys.stdout.write(plain(text))


def data_stream() -> TextIO:
    """Stdout. A file or a pipe gets the data exactly, and a terminal gets nothing that it would obey."""
    return _PlainStdout() if sys.stdout.isatty() else sys.stdout


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def print_blocks(blocks: Iterable[Block]) -> None:
    console = Console(width=None if sys.stdout.isatty() else UNBOUNDED_WIDTH, highlight=False)
    groups = [(kind, list(group)) for kind, group in groupby(blocks, lambda block: block.brief and type(block))]
    for place, (kind, group) in enumerate(groups, start=1):
        if kind is Table:
            _print_brief_tables(console, [block for block in group if isinstance(block, Table)])
        else:
            for block in group:
                _print_block(console, block)
        if kind and place < len(groups):
            console.print()


def _print_block(console: Console, block: Block) -> None:
    if isinstance(block, Notes) and block.brief and block.title == CAUTIONS and len(block.lines) == 1:
        block = Notes("", block.lines, brief=True)
    if block.title:
        console.print(Text(plain(block.title), style="bold"), soft_wrap=True)
    if isinstance(block, Table):
        table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for column in block.columns:
            table.add_column(Text(plain(column)), overflow="fold")
        for row in block.rows:
            table.add_row(*(Text(plain(cell)) for cell in row))
        console.print(table)
    else:
        for line in block.lines:
            console.print(Text(plain(line)), soft_wrap=True)
    if not block.brief:
        console.print()


def _print_brief_tables(console: Console, tables: Sequence[Table]) -> None:
    """Neighbours with the same columns are one table, in which their titles are rows."""
    for columns, alike in groupby(tables, lambda table: table.columns):
        first, *others = alike
        rows = [row for table in (first, *others) for row in table.rows]
        widths = [max(cell_len(plain(cell)) for cell in column) for column in zip(columns, *rows, strict=True)]
        room = min(console.width, ANSWER_WIDTH) - sum(width + len(GAP) for width in widths[1:])
        title_fits = cell_len(first.title) <= room
        widths[0] = max(min(widths[0] + len(GAP), room), cell_len(first.title) if title_fits else 0, FEWEST_FOR_WORDS)
        if not title_fits:
            console.print(Text(plain(first.title), style="bold"), soft_wrap=True)
        _print_row(console, Text(plain(first.title) if title_fits else "", style="bold"), columns[1:], widths)
        for table in (first, *others):
            if table is not first:
                console.print(Text(plain(table.title), style="bold"), soft_wrap=True)
            for words, *figures in table.rows:
                *above, last = _hanging(console, Text(plain(words)), widths[0])
                for line in above:
                    console.print(line, soft_wrap=True)
                _print_row(console, last, figures, widths)


def _hanging(console: Console, words: Text, width: int) -> list[Text]:
    """Indented, and every line after the first more so, which shows where a row begins."""
    if len(GAP) + words.cell_len <= width:
        return [Text(GAP) + words]
    first, *rest = words.wrap(console, width - 2 * len(GAP), overflow="fold")
    lines = [Text(GAP) + first, *(Text(2 * GAP) + line for line in rest)]
    for line in lines:
        line.rstrip()
    return lines


def _print_row(console: Console, words: Text, figures: Sequence[str], widths: Sequence[int]) -> None:
    padding = " " * (widths[0] - words.cell_len)
    cells = "".join(GAP + plain(figure).rjust(width) for figure, width in zip(figures, widths[1:], strict=True))
    console.print(Text.assemble(words, (padding + cells).rstrip()), soft_wrap=True)
