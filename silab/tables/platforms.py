"""What the exports of oTree, Prolific and silab itself hold beside answers."""

import re
from collections.abc import Iterator

from silab.base.errors import InputError
from silab.tables.cells import fold
from silab.tables.qualtrics import NOT_PEOPLE, SIMULATED
from silab.tables.table import DataTable, Row

OTREE_PERSON = "participant.code"

# Who keeps a field, in the export of all apps (gym.1.player.keen) or of one (player.keen).
_OTREE_FIELD = re.compile(
    r"(?:(?:\w+\.\d+\.)?(?:player|group|subsession)|participant|session(?:\.config)?)\.(\w+)", re.IGNORECASE
)
_OTREE_MARKS = (
    ("participant._index_in_pages", "0", "never began"),
    ("participant._is_bot", "1", "bot"),
    ("session.is_demo", "1", "demo"),
)
_PROLIFIC_COMPLETE = {"approved", "partiallyapproved", "awaitingreview"}
_PROLIFIC_INCOMPLETE = {"returned", "timedout", "rejected", "screenedout", "active", "reserved"}
_OF_A_RUN = {"personaid", "strategy", "model"}
_GAVE_WAY = re.compile(r"^(?:silab_)+")  # to a question of the same name, which comes first


def read_as_otree(table: DataTable) -> None:
    """A field goes by its own name too. Links that nobody opened, bots and demos are left out."""
    names = {name.lower(): name for name in table.columns}
    if OTREE_PERSON not in names and not any(".player." in f".{name}" for name in names):
        return
    for position, name in enumerate(table.header):
        if field := _OTREE_FIELD.fullmatch(name):
            table.also_call(position, field[1])
    marks = [(names[column], value, kind) for column, value, kind in _OTREE_MARKS if column in names]

    def kinds_of(row: Row) -> Iterator[str]:
        for column, value, kind in marks:
            if (row.text(column) or "").removesuffix(".0") == value:
                yield kind

    if marks:
        columns = [column for column, _, _ in marks]
        table.leave_out_marked("oTree", columns, lambda row: next(kinds_of(row), None))


def read_as_prolific(table: DataTable) -> None:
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
        status = row.text(column)
        if status is None:
            return "no status"
        if fold(status) in _PROLIFIC_COMPLETE:
            return None
        if fold(status) in _PROLIFIC_INCOMPLETE:
            return status.lower()
        raise InputError(
            f"{row.place}: {status[:40]!r} is no status of Prolific's, so whether this person took part is unknown."
            f" Write APPROVED or RETURNED, or delete the column {column} to keep every row."
        )

    table.leave_out_marked("Prolific", [column], kind_of)


def note_if_simulated(table: DataTable) -> None:
    """For a table that is given as people's. Each export of a run names the model that answered."""
    own = {fold(_GAVE_WAY.sub("", name)): name for name in table.columns if not table.is_repeated(name)}
    if not own.keys() >= _OF_A_RUN or NOT_PEOPLE[SIMULATED] in table.notes:
        return
    if any("/" in (row.label(own["model"]) or "") for row in table.rows()):
        table.notes.append(NOT_PEOPLE[SIMULATED])
