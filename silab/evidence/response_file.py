"""A table with a row for each response: a run's export, or the user's own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import starmap
from pathlib import Path
from typing import Self

from silab.base.errors import InputError, unknown
from silab.evidence.columns import MISSING, RowReader, find_columns, match
from silab.journal.answers import Answers, Response
from silab.scoring.protocol import Protocol
from silab.tables import Row, read_table
from silab.tables.persons import id_columns, second_row
from silab.tables.platforms import note_if_simulated

# What is read of any table of responses.
FIELDS = (
    "value",
    "probabilities",
    "status",
    "persona_id",
    "variant",
    "strategy",
    "model",
    "elicit",
    "pack",
    "generated",
)
_SETTINGS = ("variant", "strategy", "model", "elicit")


class ResponseFile:
    """A table read as answers. With `only`, rows of any protocol but those in `protocols` are passed over."""

    def __init__(self, path: Path, protocols: dict[str, Protocol], *, only: bool, default: str | None) -> None:
        self._table = table = read_table(path, expect=("value",))
        table.require("value")
        own = ("trial_id", "subject_id", "question_id", "option_order", "scale_max")
        columns = find_columns(table, *FIELDS, *own, or_short=("protocol_id", "condition_id"))
        self._reader = RowReader(table, columns, {"protocol_id": protocols})
        self._readers = {  # by protocol
            name: RowReader(
                table, columns, {"condition_id": [condition["condition_id"] for condition in protocol["conditions"]]}
            )
            for name, protocol in protocols.items()
        }
        self._protocols, self._only, self._default = protocols, only, default
        self._passed_over: Counter[str] = Counter()
        self.source = table.source
        if "protocol_id" not in columns and not default:
            raise InputError(f"{self.source}: add a column 'protocol_id', or name one protocol with --protocol.")
        # For each protocol in the file, the top of its scale if the file states one.
        self.tops: dict[str, float | None] = {}
        for row, name in self._chosen():
            top = row.number(columns["scale_max"]) if "scale_max" in columns else None
            if self.tops.setdefault(name, top) != top:
                raise InputError(f"{row.place}: scale_max changes within {name}. Put each scale in a file of its own.")
        if "persona_id" not in columns:  # by which scores are clustered
            for column in id_columns(table, ["subject_id"]):
                self._require_one_answer_each(column)

    def as_peoples(self) -> Self:
        note_if_simulated(self._table)
        return self

    def _require_one_answer_each(self, column: str) -> None:
        places: dict[tuple[str | None, ...], str] = {}
        for row, name in self._chosen():
            if (person := row.text(column)) in (None, MISSING):
                continue
            asked = (self._reader.text(row, key) for key in ("condition_id", "question_id", *_SETTINGS))
            first = places.setdefault((person, name, *asked), row.place)
            if first != row.place:
                raise second_row(row, column, first)

    @property
    def answers(self) -> Answers:
        return Answers(lambda: starmap(self._response, self._chosen()))

    def _response(self, row: Row, protocol_id: str) -> Response:
        reader = self._readers[protocol_id]
        response, known = reader.response(row), list(reader.names["condition_id"])
        if not response.condition_id and len(known) > 1:
            raise InputError(f"{row.place}: {protocol_id} needs a 'condition_id' on each row: {', '.join(known)}.")
        return response._replace(protocol_id=protocol_id, condition_id=response.condition_id or known[0], labels={})

    def warnings(self, known: Sequence[str]) -> Iterator[str]:
        """A mistyped id would otherwise lose its rows unnoticed."""
        yield from self._table.notes
        if strays := [name for name in self._passed_over if not match(name, known)]:
            count = sum(self._passed_over[name] for name in strays)
            yield f"Rows that name no known protocol, such as {strays[0]!r:.60}, were left out: {count:,}."

    def _chosen(self) -> Iterator[tuple[Row, str]]:
        self._passed_over.clear()
        for row in self._reader.rows():
            text = self._reader.text(row, "protocol_id") if "protocol_id" in self._reader.columns else self._default
            if text is None:
                raise InputError(f"{row.place}: the protocol is blank. Fill it in on every row.")
            if text in self._protocols:
                yield row, text
            elif self._only:
                self._passed_over[text] += 1
            else:
                hint = "For a protocol of your own, pass its file: --protocol PATH."
                raise InputError(f"{row.place}: {unknown('protocol', text, self._protocols)} {hint}")
