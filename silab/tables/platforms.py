"""What the exports of oTree and Prolific hold beside people's answers."""

import re
from collections.abc import Iterator

from silab.tables.cells import fold
from silab.tables.table import Row, Table

OTREE_PERSON = "participant.code"

# Who keeps a field, in the export of all apps (gym.1.player.keen) or of one (player.keen).
_OTREE_FIELD = re.compile(r"(?:(?:\w+\.\d+\.)?(?:player|group|subsession)|participant|session(?:\.config)?)\.(\w+)")
_OTREE_MARKS = (
    ("participant._index_in_pages", "0", "never began"),
    ("participant._is_bot", "1", "bot"),
    ("session.is_demo", "1", "demo"),
)
_PROLIFIC_COMPLETE = {"approved", "partiallyapproved", "awaitingreview"}
_PROLIFIC_INCOMPLETE = {"returned", "timedout", "rejected", "screenedout", "active", "reserved"}


def read_as_otree(table: Table) -> None:
    """A field goes by its own name too. Links that nobody opened, bots and demos are left out."""
    if OTREE_PERSON not in table.columns and not any(".player." in f".{name}" for name in table.columns):
        return
    for position, name in enumerate(table.header):
        if field := _OTREE_FIELD.fullmatch(name):
            table.also_call(position, field[1])
    marks = [mark for mark in _OTREE_MARKS if mark[0] in table.columns]

    def kinds_of(row: Row) -> Iterator[str]:
        for column, value, kind in marks:
            if (row.text(column) or "").removesuffix(".0") == value:
                yield kind

    if marks:
        columns = [column for column, _, _ in marks]
        table.leave_out_marked("oTree", columns, lambda row: next(kinds_of(row), None))


def read_as_prolific(table: Table) -> None:
    """Only submissions that were approved, or await review, are people who took part."""
    names = {fold(name): name for name in table.columns if not table.is_repeated(name)}
    column = names.get("status")
    if not column or names.keys().isdisjoint({"submissionid", "participantid"}):
        return
    statuses = {fold(row.text(column) or "") for row in table.rows()}
    is_export = "submissionid" in names or {"timetaken", "totalapprovals"} & names.keys()
    # Approved and rejected alone may be the conditions of a study about loans.
    has_own_word = statuses & {"returned", "timedout", "awaitingreview"}
    if not (is_export or has_own_word) or statuses.isdisjoint(_PROLIFIC_COMPLETE | _PROLIFIC_INCOMPLETE):
        return

    def kind_of(row: Row) -> str | None:
        status = row.text(column) or "no status"
        return None if fold(status) in _PROLIFIC_COMPLETE else status.lower()[:30]

    table.leave_out_marked("Prolific", [column], kind_of)
