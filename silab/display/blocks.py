"""Results as plain blocks, so that the terminal, the notebook, the chat and the report all say the same."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

CAUTIONS = "Cautions"

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]]
    brief: bool = False  # part of a short answer, which a terminal sets close


@dataclass(frozen=True)
class Notes:
    title: str
    lines: list[str]
    brief: bool = False


Block = Table | Notes


def not_yet_said(blocks: Iterable[Block], said: Sequence[Block]) -> list[Block]:
    """Without the tables and the lines that are among those `said`."""
    said_lines = {line for block in said if isinstance(block, Notes) for line in block.lines}
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, Notes) and block.lines:
            if lines := [line for line in block.lines if line not in said_lines]:
                kept.append(replace(block, lines=lines))
        elif block not in said:
            kept.append(block)
    return kept


def plain(text: object) -> str:
    """Without the control characters that a terminal would obey."""
    return _CONTROL.sub("", str(text))


def notes_text(blocks: Iterable[Block]) -> str:
    """For stderr, where stdout is taken by a file."""
    notes = (block for block in blocks if isinstance(block, Notes))
    return "\n\n".join("\n".join(filter(None, (block.title, *block.lines))) for block in notes)
