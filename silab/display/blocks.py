"""Results as plain blocks, so that the terminal, the notebook, the chat and the report all say the same."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Notes:
    title: str
    lines: list[str]


Block = Table | Notes


def plain(text: object) -> str:
    """Without the control characters that a terminal would obey."""
    return _CONTROL.sub("", str(text))


def notes_text(blocks: Iterable[Block]) -> str:
    """For stderr, where stdout is taken by a file."""
    notes = (block for block in blocks if isinstance(block, Notes))
    return "\n\n".join("\n".join(filter(None, (block.title, *block.lines))) for block in notes)
