"""Opening a file of people once, and finding a design's questions among its columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import pandas
from numpy.typing import DTypeLike

from silab.base.errors import InputError
from silab.designs.model import Design, fill, reaches
from silab.evidence.columns import MISSING
from silab.evidence.observations import as_objects
from silab.stats.cells import Ints, Mask
from silab.tables import DataTable, Row, read_table
from silab.tables.cells import composed, fold
from silab.tables.persons import id_columns, keep_a_row_a_person, refuse_a_tally
from silab.tables.platforms import note_if_simulated

SEEN = "-99"  # as Qualtrics writes, if asked to, for what was seen and not answered
UNANSWERED = (None, MISSING, SEEN)

_COPY_NUMBER = re.compile(r"\.+[0-9]+$")  # which R and pandas add to a repeated heading
_CODE_FIRST = re.compile(r"^\w+\. ")  # as LimeSurvey heads a column
_PERSON = ("subject_id", "respondent", "respondent_id", "ResponseId", "CaseID", "participant", "subject", "id")

Meaning = TypeVar("Meaning")


@dataclass(frozen=True)
class ReadColumn(Generic[Meaning]):
    """A column, with each distinct cell read once."""

    kinds: Ints  # for each row, its cell's place in `meanings`
    meanings: list[Meaning | None]  # None for a blank

    @property
    def filled(self) -> Mask:
        return self.array(lambda _: True, blank=False, dtype=bool)

    def array(self, convert: Callable[[Meaning], object], blank: object, dtype: DTypeLike) -> np.ndarray:
        converted = (blank if meaning is None else convert(meaning) for meaning in self.meanings)
        return np.fromiter(converted, dtype, len(self.meanings))[self.kinds]

    def __getitem__(self, row: int) -> Meaning | None:
        return self.meanings[int(self.kinds[row])]


class PeopleFile:
    """It has a row a person or, if it `is_long`, one for each profile of a conjoint or for each condition."""

    def __init__(self, path: Path, design: Design) -> None:
        questions = design.places if design.has_qualtrics_columns else [ask.question.id for ask in design.asks]
        names = [*design.factors, *questions]
        texts = [ask.question.text for ask in design.asks]
        self.name = path.name
        self.table = table = read_table(path, expect=[*names, *texts, *_varied_within(design)])
        table.hold()
        note_if_simulated(table)
        self.is_long = _is_long(table, design)
        if not self.is_long:
            keep_a_row_a_person(table, names, list(design.factors))
            table.hold()
            if not (table.import_ids and _has_import_ids(design)):
                _name_by_text(table, design, {fold(name) for name in names})
            refuse_a_tally(table, names)
        self.rows = list(table.rows())
        self._person_column = _person_column(table) if self.is_long else ""
        owners = [self._owner(row) for row in self.rows]
        self.person_of_row, ids = pandas.factorize(as_objects(owners))
        self.ids: list[str] = list(ids)

    def _owner(self, row: Row) -> str:
        if not self.is_long:
            return row.place
        if (name := row.text(self._person_column)) is None:
            raise InputError(
                f"{row.place}: its {self._person_column} is blank, so whose answer it is cannot be told. Fill it in."
            )
        return name

    def holds(self, column: str, cells: Collection[str]) -> Mask:
        """Which people have one of these in it, in lower case."""
        found = self.by_person(column, lambda row: (row.text(column) or "").casefold() in cells or None)
        return found.filled

    @cached_property
    def finished(self) -> Mask:
        """Everyone did, unless Qualtrics's column says otherwise."""
        by_id = (name for name, id_ in self.table.import_ids.items() if id_ == "finished")
        column = next(by_id, "Finished")
        if column not in self.table.columns or self.table.is_repeated(column):
            return np.ones(len(self.ids), dtype=bool)
        return ~self.holds(column, ("0", "false"))

    def whose(self, row: int) -> str:
        """For a message about a row of a long file."""
        return f"{self.rows[row].place}: {self._person_column} {self.ids[self.person_of_row[row]]!r}"

    def by_row(self, column: str, read: Callable[[Row], Meaning | None]) -> ReadColumn[Meaning]:
        """`read` is given the first row that has each distinct cell, so it must look at no other column."""
        kinds, _ = pandas.factorize(as_objects(self.table.cells(column)), use_na_sentinel=False)
        first_rows = pandas.Series(kinds).drop_duplicates().index
        return ReadColumn(kinds, [read(self.rows[row]) for row in first_rows])

    def by_person(self, column: str, read: Callable[[Row], Meaning | None]) -> ReadColumn[Meaning]:
        """For what a person has only one of. In a long file, any of a person's rows may hold it."""
        by_row = self.by_row(column, read)
        if not self.is_long:
            return by_row
        blank = len(by_row.meanings)
        by_person = ReadColumn(np.full(len(self.ids), blank), [*by_row.meanings, None])
        for row in np.flatnonzero(by_row.filled).tolist():
            person = self.person_of_row[row]
            if by_person[person] not in (None, by_row[row]):
                raise InputError(
                    f"{self.whose(row)} has two values of {column}. Give each person an id of their own, and the same"
                    " value in every row."
                )
            by_person.kinds[person] = by_row.kinds[row]
        return by_person


def _varied_within(design: Design) -> list[str]:
    """The factors and attributes of which one person meets several levels."""
    factors = [name for _, repeated in design.pages.repeats for name in repeated.factors]
    return [*factors, *(design.conjoint.attributes if design.conjoint else ())]


def _is_long(table: DataTable, design: Design) -> bool:
    """A long file has a column named after an attribute or a within-subject factor."""
    wide_columns = list(design.conjoint.questions if design.conjoint else ())
    for _, repeated in design.pages.repeats:
        wide_columns += [column for by_arm in repeated.questions.values() for column in by_arm.values()]
    columns = {name.casefold() for name in table.columns}
    if not wide_columns or table.import_ids or not columns.isdisjoint(map(str.casefold, wide_columns)):
        return False
    return {"task", "profile"} <= columns or any(map(table.find, _varied_within(design)))


def _person_column(table: DataTable) -> str:
    return table.find(*_PERSON) or next(iter(id_columns(table)), None) or table.require(*_PERSON)


def _has_import_ids(design: Design) -> bool:
    return any(place.box.import_id for place in design.places.values())


def _wording(text: str) -> str:
    """The same whatever the punctuation, since a grid's row is headed `Question [Row]`."""
    return " ".join(re.findall(r"[^\W_]+", composed(text).casefold()))


def _questions_by_wording(design: Design) -> dict[str, set[str]]:
    """Each question, as it reads in every cell that is asked it."""
    found: dict[str, set[str]] = defaultdict(set)
    for question in (ask.question for ask in design.asks):
        texts = {question.text}
        if "{" in question.text and design.has_placeholders:
            cells = (cell for cell in design.cells if reaches(design.only[question.id], cell))
            texts.update(fill(question.text, design.factors, cell) for cell in cells)
        for wording in filter(None, map(_wording, texts)):
            found[wording].add(question.id)
    return found


def _name_by_text(table: DataTable, design: Design, names: set[str]) -> None:
    asked = _questions_by_wording(design)
    named = {*map(fold, table.columns), *table.other_names}
    for position, heading in enumerate(table.header):
        if not heading or fold(heading) in names:
            continue
        texts = (heading, table.labels.get(heading, ""), _COPY_NUMBER.sub("", heading), _CODE_FIRST.sub("", heading))
        same = next((asked[wording] for wording in map(_wording, texts) if wording in asked), set())
        unnamed = sorted(name for name in same if fold(name) not in named)
        if len(unnamed) > 1:
            raise InputError(
                f"{table.source}: the column {heading[:80]!r} could hold {' or '.join(unnamed[:5])}, which read the"
                " same. Head each of their columns with its question's id."
            )
        if unnamed:
            table.also_call(position, unnamed[0])
