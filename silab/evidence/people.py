"""Reading real people's answers to a questionnaire."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from silab import tables
from silab.base.errors import InputError, unknown
from silab.designs.flows.model import Option
from silab.designs.measures import cell_name
from silab.designs.model import Ask, Design, reaches
from silab.evidence.columns import RowReader, find_columns, match
from silab.evidence.exports import UNANSWERED, Export
from silab.evidence.people_file import people_table
from silab.journal.answers import Answers, Response, factor_column
from silab.questions.forms import number_text
from silab.questions.question import Question
from silab.tables.cells import fold
from silab.tables.qualtrics import answers_are

UNBOUNDED = 1e15
NONE_CHOSEN = "(none)"  # as the wide export writes it
_OF_A_RELEASED_QSF = "A .qsf does not say which choices are ordered."  # the note that the first release gave each


def read_people(path: Path, design: Design, notes: list[str], *, off_scale: bool = False) -> Answers:
    """A file like the wide export: a row a person, a column for each factor and question, as labels or codes.

    Blank answers are left out, and off-scale ones unless they are asked for.
    """
    if design.by_page:
        return _of_flow(Export(path, design), design, notes, off_scale=off_scale)
    table = people_table(path, design)
    notes += table.notes
    levels = {factor_column(factor): levels for factor, levels in design.factors.items()}
    reader = RowReader(table, dict(zip(levels, map(table.require, design.factors), strict=True)), levels)
    asks = {ask.question.id: ask for ask in design.asks if not ask.question.free_text and not ask.question.several}
    found = find_columns(table, *asks)
    if any(note.startswith(_OF_A_RELEASED_QSF) for note in design.notes):
        found |= _by_row_key(table, asks)
    columns = {name: AnswerColumn(table, column, asks[name]) for name, column in found.items()}
    if not columns:
        table.require(*(asks or design.only))
    used = [*reader.columns.values(), *found.values()]
    absent = {row.line for row in table.rows() if all(row.text(name) in UNANSWERED for name in used)}
    if absent and design.factors:
        table.leave_out(lambda row: row.line in absent)
        notes.append(f"Left out {len(absent):,} row(s) with no condition and no answer.")

    def read() -> Iterator[Response]:
        for row in table.rows():
            person = reader.response(row)._replace(subject_id=row.place, status="ok")
            for factor, column in reader.columns.items():
                if person.labels[factor] not in levels[factor]:
                    text = row.text(column) or ""
                    raise InputError(f"{row.place}: {unknown(f'level of {column}', text, levels[factor])}")
            for name, answers in columns.items():
                value, label = answers.value(row), answers.label(row)
                if value is not None or (off_scale and label):
                    yield person._replace(question_id=name, answer=label or value, value=value)

    return Answers(read)


def read_fields(
    path: Path, design: Design, numeric: Mapping[str, bool], headings: Mapping[str, Sequence[str]]
) -> dict[str, dict[str, float | str | None]]:
    """Such further columns as the file has, by each person's `subject_id`. `numeric` says which hold numbers."""
    table = people_table(path, design)
    columns = {name: column for name in numeric if (column := table.find(*headings[name]))}
    found: dict[str, dict[str, float | str | None]] = {name: {} for name in columns}
    for row in table.rows() if columns else ():
        for name, column in columns.items():
            known = (label := row.label(column)) not in UNANSWERED
            found[name][row.place] = (row.number(column) if numeric[name] else label) if known else None
    return found


def read_several(path: Path, design: Design, names: Collection[str]) -> dict[str, dict[str, list[str]]]:
    """By question and `subject_id`, the options chosen. Only from one column that lists labels throughout, or codes."""
    if not (asks := [ask for ask in design.asks if ask.question.several and ask.question.id in names]):
        return {}
    table, found = people_table(path, design), {}
    for ask in asks:
        name = ask.question.id
        is_named = name in table.columns or fold(name) in table.other_names
        if not is_named or table.is_repeated(name):
            continue
        place = design.places.get(name)
        codes = {label: number_text(code) for label, code in ask.codes.items()}
        codes = {one.label: one.code for one in place.box.options} if place else codes
        cells = {row.place: _ticked(row, name, codes) for row in table.rows() if row.text(name) not in UNANSWERED}
        parts = {part for its in cells.values() for part in its} - {NONE_CHOSEN}
        by_code = {code: label for label, code in codes.items()}
        readings = [{part: match(part, codes) for part in parts}, {part: by_code.get(part) for part in parts}]
        whole = [one for one in readings if None not in one.values()]
        if whole and whole[0] == whole[-1]:
            found[name] = {who: [str(whole[0][one]) for one in its if one in parts] for who, its in cells.items()}
    return found


def _ticked(row: tables.Row, column: str, labels: Collection[str]) -> list[str]:
    """Google Forms joins the chosen labels with commas, though a label may hold one."""
    parts, ticked = row.several(column), []
    while parts:
        counts = range(len(parts), 1, -1)
        count = next((count for count in counts if match(", ".join(parts[:count]), labels)), 1)
        ticked.append(", ".join(parts[:count]))
        del parts[:count]
    return ticked


def _by_row_key(table: tables.Table, names: Collection[str]) -> dict[str, str]:
    """The first release named a matrix's row by its key, as the import id does. The column's name has its position."""
    keyed = {
        f"{column.rpartition('_')[0]}_{id_.rpartition('_')[2]}": column
        for column, id_ in table.import_ids.items()
        if "_" in column and "_" in id_
    }
    return {name: column for name, column in keyed.items() if name in names}


def _of_flow(export: Export, design: Design, notes: list[str], *, off_scale: bool) -> Answers:
    notes += export.table.notes
    placed = Counter(person.levels.keys() >= design.factors.keys() for person in export.people())
    if not placed:
        raise InputError(f"{export.table.source}: it has no rows of answers below its header.")
    if not placed[True] and (lost := [name for name in design.factors if name in export.overwritten]):
        raise InputError(
            f"{export.table.source}: the flow sets the field of {' and '.join(lost)} again later, so its column does"
            " not show a person's level. Export from Qualtrics with 'Export viewing order data for randomized surveys'."
        )
    if not placed[True]:
        raise InputError(
            f"{export.table.source}: no row shows its level of {' and '.join(design.factors)}. Add such a column,"
            " or export from Qualtrics with 'Export viewing order data for randomized surveys'."
        )
    if placed[False]:
        notes.append(
            f"Left out {placed[False]:,} row(s) that show no condition, as those who were screened out do not."
        )

    def read() -> Iterator[Response]:
        for person in (one for one in export.people() if one.levels.keys() >= design.factors.keys()):
            labels = {factor_column(factor): person.levels[factor] for factor in design.factors}
            for column, given in person.answers.items():
                name = design.pages.question_id(design.places[column].lap, design.places[column].box)
                answer: str | float = given.label if isinstance(given, Option) else given
                value = given if not isinstance(given, Option) else None if given.off_scale else given.value
                if name in design.only and (off_scale or value is not None):
                    said = Response(subject_id=person.row.place, question_id=name, status="ok", labels=labels)
                    yield said._replace(answer=answer, value=value)

    return Answers(read)


def answers_by_cell(path: Path, design: Design, notes: list[str]) -> dict[str, dict[str, list[float]]]:
    """By question and cell's name, each person's coded answer."""
    found: dict[str, dict[str, list[float]]] = {}
    for question in (ask.question for ask in design.asks):
        if (number := question.number) and (number.times, number.plus) != (1, 0):
            notes.append(f"{question.id} is read as scored: people's answer x {number.times:g} + {number.plus:g}.")
    for person in read_people(path, design, notes):
        cell = {factor: str(person.labels[factor_column(factor)]) for factor in design.factors}
        if person.value is not None and reaches(design.only[person.question_id], cell):
            found.setdefault(person.question_id, {}).setdefault(cell_name(cell), []).append(person.value)
    if blurred := [ask.question.id for ask in design.asks if _shares_values(ask.question) and ask.question.id in found]:
        reason = (
            f"Options of {', '.join(blurred)} have the same value in this run, so their shares cannot be told apart."
            " A new run keeps them apart."
        )
        found = {name: cells for name, cells in found.items() if name not in blurred}
        if not found:
            raise InputError(reason)
        notes.append(reason)
    return found


def _shares_values(question: Question) -> bool:
    values = list((question.options or {}).values())
    return len(set(values)) < len(values)


class AnswerColumn:
    """People's answers to one question, as labels, as its codes, or as the file's own codes with value labels."""

    def __init__(self, table: tables.Table, column: str, ask: Ask) -> None:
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
                    f"{table.source}: in {column}, {min(cells & either)} could be an option's label or another's code."
                    " Give the question's options values equal to their labels, or save the file with value labels."
                )
            if only_codes:
                self._labels = list(question.off_scale)

    def label(self, row: tables.Row) -> str | None:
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
                f"{row.place}: {number:g} is no possible answer to {self._column}. Leave it blank if it is missing."
            )
        return number
