"""Results go to stdout and progress to stderr. Text from users and models stays text."""

import json
import sys
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from silab.report.blocks import Block, Table, plain

UNBOUNDED_WIDTH = 200


def tell(message: object) -> None:
    print(plain(message), file=sys.stderr)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def print_blocks(blocks: Iterable[Block]) -> None:
    console = Console(width=None if sys.stdout.isatty() else UNBOUNDED_WIDTH, highlight=False)
    for block in blocks:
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
        console.print()
