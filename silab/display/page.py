"""The one page: a file that asks for nothing from outside, or an app in a chat."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from silab.base.version import __version__
from silab.display import drawing
from silab.display.blocks import Block, Table, plain
from silab.display.drawing import Figure
from silab.display.transcripts import Transcript
from silab.display.views import View

MOST_ROWS = 300  # of one table or list
TEMPLATES = Path(__file__).with_name("templates")
SCRIPTS = ("power.js", "planner.js", "page.js", "chat.js", "start.js")  # they run as one, in this order

_FIGURES = re.compile(r"[-+<$€£\d.,%/()*± ]*(?: to [-+$€£\d.,% ]+| points| of [\d,]+)?")
_CODE = re.compile(r"`([^`]+)`")
_LOOK = {
    "ink": drawing.INK,
    "muted": drawing.MUTED,
    "rule": drawing.RULE,
    "paper": drawing.PAPER,
    "line": drawing.SIMULATED,
    "fonts": drawing.FONTS,
}


@dataclass(frozen=True)
class Trials:
    """What a run's page shows of them."""

    left_out: str  # such as "3 of 40"
    unusable: Table
    transcripts: Sequence[Transcript]
    private: bool  # whether the text of its transcripts is withheld


@dataclass(frozen=True)
class ReportPage:
    title: str
    subtitle: str
    view: View
    blocks: Sequence[Block]
    whole: str = "scores.json"  # where a table that is cut short goes on
    unfinished: str | None = None
    trials: Trials | None = None
    methods: str = ""
    sources: Sequence[str] = ()

    def content(self) -> str:
        """Without the styles and the script, which a chat's app already has."""
        return render("content.html", page=self)

    def html(self) -> str:
        return _framed(self.title, content=self.content(), page_key=None)


def app_html(page_key: str) -> str:
    """The page for a chat. It shows the `content` that a tool's result has under this key of its `_meta`."""
    return _framed("silab", page_key=page_key, version=__version__)


def _framed(title: str, **values: object) -> str:
    script = "\n".join((TEMPLATES / "script" / name).read_text(encoding="utf-8") for name in SCRIPTS)
    script_hash = b64encode(sha256(script.encode()).digest()).decode()  # no other script may run
    return render("page.html", title=title, script=script, script_hash=script_hash, **values)


def blocks_html(blocks: Sequence[Block], figure: Figure | None = None) -> str:
    """For a notebook, which has its own styles."""
    return render("notebook.html", blocks=blocks, picture=figure and b64encode(figure.svg.encode()).decode())


def render(template: str, **values: object) -> str:
    return plain(_templates().get_template(template).render(most_rows=MOST_ROWS, **values))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["table"] = lambda block: isinstance(block, Table)
    environment.filters["numeric_columns"] = _numeric_columns
    environment.filters["around_code"] = _CODE.split
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.globals.update(look=_LOOK, in_the_dark=drawing.IN_THE_DARK, themed=_themed)
    return environment


def _themed(colour: str) -> str:
    return f"light-dark({colour}, {drawing.IN_THE_DARK[colour]})"


def _numeric_columns(table: Table) -> list[bool]:
    rows = table.rows[:MOST_ROWS]
    return [all(_FIGURES.fullmatch(row[place]) for row in rows) for place in range(len(table.columns))]
