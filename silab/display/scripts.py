"""Text in any script, for a chart: how wide it is, and which way it runs."""

import textwrap
import unicodedata

from rich.cells import cell_len, chop_cells

RIGHT_TO_LEFT_MARK = "\u200f"


def width_of(text: str) -> int:
    """In Latin letters. A Chinese character is as wide as two."""
    return cell_len(text)


def clipped(text: str, most: int) -> str:
    return text if width_of(text) <= most else chop_cells(text, max(2, most - 1))[0] + "…"


def wrapped(text: str, most: int, lines: int) -> list[str]:
    if width_of(text) <= len(text):
        return textwrap.wrap(text, most, max_lines=lines, placeholder="…")
    found: list[str] = chop_cells(" ".join(text.split()), most)
    return [*found[: lines - 1], clipped("".join(found[lines - 1 :]), most)] if len(found) > lines else found


def in_own_direction(text: str) -> str:
    """A chart runs left to right, which would put the final stop or ellipsis of Arabic or Hebrew at its start."""
    strong = [way for way in map(unicodedata.bidirectional, text) if way in ("L", "R", "AL")]
    return text + RIGHT_TO_LEFT_MARK if strong and "L" not in strong else text
