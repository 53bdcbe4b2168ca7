"""Reading what a cell of people's file says in answer to a question."""

import math
import re
from collections.abc import Collection, Mapping
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from silab import tables
from silab.base.errors import InputError, unknown
from silab.designs.model import Ask
from silab.evidence.columns import match
from silab.evidence.observations import UNKNOWN, Chosen
from silab.evidence.people.file import UNANSWERED, PeopleFile, ReadColumn
from silab.questions.forms import number_text
from silab.stats.cells import Mask
from silab.tables.cells import fold
from silab.tables.numbers import readings
from silab.tables.qualtrics import answers_are

UNBOUNDED = 1e15
NONE_CHOSEN = "(none)"  # as the wide export writes it
ZERO = "0"  # as Qualtrics writes it, if asked to
NOT_TICKED = (ZERO, "false", "no", "unchecked", "notselected")


class PersonsAnswer(NamedTuple):
    chosen: Chosen
    value: float  # NaN off the scale


def typed_amount(text: str, usual_mark: str) -> float | None:
    """Each person has their own way to write one. Only a number such as 1,250 goes by the language's decimal mark."""
    by_mark = readings(text.removesuffix("%").strip())
    amount = by_mark.get(usual_mark, next(iter(by_mark.values()), None))
    return amount if amount is not None and abs(amount) < UNBOUNDED else None


def read_ticks(file: PeopleFile, column: str, ask: Ask, codes: Mapping[str, str]) -> ReadColumn[PersonsAnswer] | None:
    """Answers with several choices, from one column that lists labels throughout, or the `codes` of labels."""
    cells = file.by_person(column, lambda row: None if row.text(column) in UNANSWERED else _ticked(row, column, codes))
    parts = {part for ticked in cells.meanings for part in ticked or ()} - {NONE_CHOSEN}
    if not parts <= {ZERO, "1"}:  # a column of 0 and 1 may only say who passed
        parts -= {ZERO} - {*codes, *codes.values()}
    label_of_code = {code: label for label, code in codes.items()}
    as_labels = {part: match(part, codes) for part in parts}
    as_codes = {part: label_of_code.get(part) for part in parts}
    complete = [reading for reading in (as_labels, as_codes) if None not in reading.values()]
    if not complete or complete[0] != complete[-1]:
        return None

    def answer(ticked: list[str]) -> PersonsAnswer:
        return _several(ask, [str(complete[0][part]) for part in ticked if part in parts])

    return ReadColumn(cells.kinds, [None if ticked is None else answer(ticked) for ticked in cells.meanings])


def read_split_ticks(file: PeopleFile, columns: Mapping[str, str], ask: Ask) -> ReadColumn[PersonsAnswer] | None:
    """From a column for each label, which has one mark for a tick. One who is blank in them all did not answer."""
    ticks = []
    for label, column in columns.items():
        cells = file.by_person(column, partial(_mark, column))
        marks = {cell for cell in cells.meanings if cell and (cell == label or fold(cell) not in NOT_TICKED)}
        if len(marks) > 1:
            return None
        ticks.append(cells.array(marks.__contains__, UNKNOWN, np.int8))
    states = np.column_stack(ticks)
    patterns, kinds = np.unique(states, axis=0, return_inverse=True)
    answers = [
        _several(ask, list(compress(columns, pattern == 1))) if (pattern != UNKNOWN).any() else None
        for pattern in patterns
    ]
    return ReadColumn(kinds.ravel(), answers)


def with_none_ticked(ticks: ReadColumn[PersonsAnswer], ask: Ask, people: Mask) -> ReadColumn[PersonsAnswer]:
    return ReadColumn(np.where(people, len(ticks.meanings), ticks.kinds), [*ticks.meanings, _several(ask, [])])


def _mark(column: str, row: tables.Row) -> str | None:
    return None if row.text(column) in UNANSWERED else row.text(column)


def exported_as_blank(ask: Ask) -> list[str]:
    return [option.label for box in (ask.item.boxes if ask.item else ()) for option in box.options if option.is_blank][
        :1
    ]


def _several(ask: Ask, labels: list[str]) -> PersonsAnswer:
    labels = labels or exported_as_blank(ask)
    value = ask.form().value_of(labels)
    return PersonsAnswer(tuple(labels), math.nan if value is None else value)


def _ticked(row: tables.Row, column: str, labels: Collection[str]) -> list[str]:
    """A label may hold the very mark that parts the labels, so the longest run of pieces that is one is taken."""
    pieces, ticked = re.split(r"([\n|;,])", row.text(column) or ""), []
    while pieces:
        counts = range(len(pieces), 0, -2)
        count = next((count for count in counts if match("".join(pieces[:count]).strip(), labels)), 0)
        if not count:
            return row.several(column)
        ticked.append("".join(pieces[:count]).strip())
        del pieces[: count + 1]
    return ticked


class AnswerColumn:
    """People's answers to one question, as labels, as its codes, or as the file's own codes with value labels."""

    def __init__(self, table: tables.DataTable, column: str, ask: Ask) -> None:
        question = self._question = ask.question
        self._column, self._off_scale_codes = column, {ask.codes[label] for label in question.off_scale}
        self._by_code = {code: label for label, code in reversed(ask.codes.items())}
        labelled = table.value_labels.get(column, {}) if question.choices else {}
        self._labelled = {code if isinstance(code, str) else number_text(code): text for code, text in labelled.items()}
        self._labels = [*question.choices, *question.off_scale]
        codes = set(map(number_text, question.choices.values()))
        # With labels such as 0, 1, 2 and "3 or more", a cell holding 2 may be a label or a code.
        either = {label for label, code in question.choices.items() if label in codes - {number_text(code)}}
        cells = {row.text(column) or "" for row in table.rows()} if either and not self._labelled else set()
        if cells & either:
            only_labels = any(match(cell, question.choices) for cell in cells - codes)
            only_codes = bool(cells & codes - set(question.choices))
            if not (only_labels or only_codes) and (style := answers_are(table)):
                only_labels, only_codes = style == "labels", style == "codes"
            if only_labels == only_codes:
                raise InputError(
                    f"{table.source}: in {column}, {min(cells & either)!r} could be an option's label or another's"
                    " code. Give the question's options values equal to their labels, or save the file with value"
                    " labels."
                )
            if only_codes:
                self._labels = list(question.off_scale)

    def answer(self, row: tables.Row) -> PersonsAnswer | None:
        """None for a blank."""
        value, label = self.value(row), self._label(row)
        if value is None and label is None:
            return None
        return PersonsAnswer((label,) if label else (), math.nan if value is None else value)

    def _label(self, row: tables.Row) -> str | None:
        """The option, on or off the scale, in a cell that `value` has read."""
        if (text := row.text(self._column)) is None or not self._question.choices:
            return None
        if label := match(self._labelled.get(text, text), self._labels):
            return label
        return None if (number := row.number(self._column)) is None else self._by_code[number]

    def value(self, row: tables.Row) -> float | None:
        """None for a blank or an off-scale answer."""
        question, text = self._question, row.text(self._column)
        if text is None:
            return None
        if label := match(self._labelled.get(text, text), self._labels):
            return question.choices.get(label)
        if text in self._labelled or (question.choices and text != "NA" and not text.lstrip("-")[:1].isdigit()):
            raise InputError(
                f"{row.place}: {unknown(f'answer to {self._column}', self._labelled.get(text, text), self._labels)}"
            )
        number = row.number(self._column)
        if number is None or number in self._off_scale_codes:
            return None
        low, high = question.span or (-UNBOUNDED, UNBOUNDED)
        if not (number in question.choices.values() if question.choices else low <= number <= high):
            raise InputError(
                f"{row.place}: '{number:g}' is no possible answer to {self._column}. Leave it blank if it is missing."
            )
        return number
