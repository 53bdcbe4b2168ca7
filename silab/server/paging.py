"""Pages that fit in a reply, whatever the size of their rows."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from silab.tools.base import MOST_REPLY_BYTES, ToolReply, compact

PAGE_BYTES = MOST_REPLY_BYTES // 2

Offset = Annotated[int, Field(ge=0)]
Entry = dict[str, object]


class PagedReply(ToolReply):
    total: int
    next_offset: int | None


def page(rows: Iterable[tuple[int, Entry]], size: int = PAGE_BYTES) -> tuple[list[Entry], int | None]:
    """The first of these (offset, row) pairs that fit, and the offset of the next row, if there is one."""
    taken: list[Entry] = []
    for offset, row in rows:
        size -= len(compact(row).encode()) + 1
        if taken and size < 0:
            return taken, offset
        taken.append(row)
    return taken, None
