"""The one way from a table to responses: finding its columns, matching its names and reading its rows."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from silab.base.errors import InputError
from silab.base.files import parse_json
from silab.journal.answers import Response
from silab.scoring.samples import PROBABILITY_SUM_TOLERANCE as SLACK
from silab.tables import DataTable, Row
from silab.tables.cells import composed

# How R writes a blank. As an id or a setting it would be a strange name.
MISSING = "NA"
_TRUE = ("true", "1", "yes")
_NOT_TEXT = ("value", "probabilities", "option_order", "generated")


@lru_cache(maxsize=4096)
def _folded(text: str) -> str:
    return " ".join(composed(text).casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())


def spelling(text: str | None) -> str:
    """The same for a name in any letter case, and with spaces or hyphens for underscores."""
    return _folded(text or "").replace(" ", "_").replace("-", "_")


def match(text: str, names: Collection[str]) -> str | None:
    """The closest spelling wins, since one option may differ from another by a hyphen alone."""
    if text in names:
        return text
    return next((name for same in (_folded, spelling) for name in names if same(name) == same(text)), None)


def find_columns(table: DataTable, *fields: str, or_short: Collection[str] = ()) -> dict[str, str]:
    """The column of each field that the table has. Those in `or_short` may be headed without their `_id`."""
    found = {name: table.find(name) for name in fields}
    found |= {name: table.find(name, name.removesuffix("_id")) for name in or_short}
    return {name: column for name, column in found.items() if column}


def apart_from(name: str, taken: Iterable[str]) -> str:
    """What an export calls a column that is no part of the design, whose own names come first."""
    names = set(map(spelling, taken))
    while spelling(name) in names:
        name = f"silab_{name}"
    return name


@dataclass(frozen=True)
class RowReader:
    table: DataTable
    columns: Mapping[str, str]  # for each field or label of a response that the table has
    names: Mapping[str, Collection[str]] = field(default_factory=dict)  # for some of those, what a cell may spell

    def rows(self) -> Iterator[Row]:
        """But for those with nothing in the columns that are read. In a lone column, that is a blank answer."""
        read = self.columns.values()
        rows = self.table.rows()
        return (row for row in rows if len(read) < 2 or any(row.text(column) not in (None, MISSING) for column in read))

    def text(self, row: Row, key: str) -> str | None:
        """The one of its `names` that the cell's value label or its code spells, or else what it says."""
        if key not in self.columns or (text := row.label(self.columns[key])) is None:
            return None
        if names := self.names.get(key):
            text = match(text, names) or match(row.text(self.columns[key]) or text, names) or text
        return text if text in (names or ()) else None if text == MISSING else composed(text)

    def response(self, row: Row) -> Response:
        columns = self.columns
        texts = {key: self.text(row, key) for key in columns if key not in _NOT_TEXT}
        return Response(
            trial_id=texts.pop("trial_id", None) or "",
            subject_id=texts.pop("subject_id", None) or "",
            persona_id=texts.pop("persona_id", None),
            protocol_id=texts.pop("protocol_id", None),
            question_id=texts.pop("question_id", None) or "",
            condition_id=texts.pop("condition_id", None),
            variant=texts.pop("variant", None),
            strategy=texts.pop("strategy", None) or "",
            model=texts.pop("model", None) or "",
            elicit=texts.pop("elicit", None) or "",
            pack=texts.pop("pack", None) or "",
            generated="generated" in columns and (row.text(columns["generated"]) or "").casefold() in _TRUE,
            option_order=row.several(columns["option_order"]) if "option_order" in columns else None,
            status=(texts.pop("status", None) or "").casefold(),
            answer=texts.pop("answer", None),
            value=row.number(columns["value"]) if "value" in columns else None,
            probabilities=self._probabilities(row),
            labels=texts,
            line=row.place,
        )

    def _probabilities(self, row: Row) -> dict[str, float] | None:
        if not (text := self.text(row, "probabilities")):
            return None
        shares = parse_json(text, f"{row.place}, column {self.columns['probabilities']!r}")
        if not (
            isinstance(shares, dict)
            and all(isinstance(share, int | float) and 0 <= share <= 1 + SLACK for share in shares.values())
            and abs(sum(shares.values()) - 1) <= SLACK
        ):
            raise InputError(f'{row.place}: probabilities must sum to 1 and look like {{"0": 0.4, "1": 0.6}}.')
        return shares
