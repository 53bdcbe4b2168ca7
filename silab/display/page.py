"""`report.html`: one file with no script, which asks for nothing from outside."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from silab.display.blocks import Block, Table, plain
from silab.display.drawing import Figure
from silab.display.transcripts import Transcript
from silab.display.views import View
from silab.journal.manifest import Manifest

MOST_ROWS = 300  # of one table or list

_FIGURES = re.compile(r"[-+<$\d.,%/()*± ]*(?: to [-+\d.,% ]+)?")


@dataclass(frozen=True)
class Page:
    manifest: Manifest
    view: View
    blocks: list[Block]
    private: bool  # whether the text of its transcripts is withheld
    statuses: Counter[str]
    unusable: Table
    transcripts: list[Transcript]
    methods: str
    sources: list[str]

    def html(self) -> str:
        return render("page.html", page=self)


def blocks_html(blocks: Sequence[Block], figure: Figure | None = None) -> str:
    """For a notebook, which has its own styles."""
    return render("notebook.html", blocks=blocks, picture=figure and b64encode(figure.svg.encode()).decode())


def render(template: str, **values: object) -> str:
    return plain(_templates().get_template(template).render(most_rows=MOST_ROWS, **values))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["table"] = lambda block: isinstance(block, Table)
    environment.filters["numeric_columns"] = _numeric_columns
    return environment


def _numeric_columns(table: Table) -> list[bool]:
    rows = table.rows[:MOST_ROWS]
    return [all(_FIGURES.fullmatch(row[place]) for row in rows) for place in range(len(table.columns))]
