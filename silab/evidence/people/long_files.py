"""People's files with several rows a person: one for each profile of a conjoint, or for each condition."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from silab.base.errors import InputError, unknown
from silab.designs.flows.conjoints import Conjoint
from silab.designs.flows.model import Repeated
from silab.designs.model import Design
from silab.evidence.columns import MISSING, apart_from, match
from silab.evidence.observations import UNKNOWN, Judged
from silab.evidence.people.answer_columns import AnswerColumn, PersonsAnswer
from silab.evidence.people.file import PeopleFile, ReadColumn
from silab.evidence.profiles import ProfileRows, Spelling
from silab.questions.forms import number_text
from silab.questions.logic import as_number
from silab.stats.cells import Ints
from silab.tables import DataTable, Row

POSITION = "position"
TASK_COLUMNS = ("task", "contest_no", "contest", "choice_set", "round")  # any other file has no choice sets
_CHOSEN = {"1": 1.0, "0": 0.0, "true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}


def conditions_in(file: PeopleFile, design: Design) -> tuple[dict[str, ReadColumn[PersonsAnswer]], dict[str, Ints]]:
    """Each person's answers, by the question of each condition; and by repeat, the place of each condition."""
    asks = {ask.question.id: ask for ask in design.asks}
    answers, places = {}, {}
    for step, repeated in design.pages.repeats:
        places[step.id] = np.full((len(file.ids), len(step.arms)), UNKNOWN)
        for name, ids in repeated.questions.items():
            by_arm = {arm: asks[id_] for arm, id_ in ids.items() if id_ in asks}
            first = next(iter(by_arm.values()), None)
            if not first or first.question.several or first.question.free_text or not (column := file.table.find(name)):
                continue
            given = file.by_row(column, AnswerColumn(file.table, column, first).answer)
            rows = _rows_by_arm(file, repeated, column, np.flatnonzero(given.filled).tolist(), list(by_arm))
            for arm, ask in by_arm.items():
                kinds = np.where(rows[:, arm] == UNKNOWN, len(given.meanings), given.kinds[rows[:, arm]])
                answers[ask.question.id] = ReadColumn(kinds, [*given.meanings, None])
            positions = _positions(file, design)[rows]
            places[step.id] = np.where((rows != UNKNOWN) & (positions != UNKNOWN), positions, places[step.id])
    return answers, places


def _rows_by_arm(file: PeopleFile, repeated: Repeated, column: str, rows: Sequence[int], arms: Sequence[int]) -> Ints:
    """For each person and arm, which of these rows holds that condition."""
    factor_columns = {factor: file.table.require(factor) for factor in repeated.factors}
    levels = repeated.factors
    found = np.full((len(file.ids), len(repeated.cells)), UNKNOWN)
    for number in rows:
        row, person = file.rows[number], file.person_of_row[number]
        condition = {factor: _level_in(row, its, levels[factor]) for factor, its in factor_columns.items()}
        arm = repeated.cells.index(condition)
        if arm not in arms:
            raise InputError(f"{row.place}: the design does not ask {column} in this condition. Leave it blank.")
        if found[person, arm] != UNKNOWN:
            raise InputError(
                f"{file.whose(number)} has this condition twice. Give each person an id of their own, and one row for"
                " each condition."
            )
        found[person, arm] = number
    return found


def _level_in(row: Row, column: str, levels: Sequence[str]) -> str:
    text = row.label(column) or ""
    if (level := match(text, levels)) is None:
        raise InputError(f"{row.place}: {unknown(f'level of {column}', text, levels)}")
    return level


def _positions(file: PeopleFile, design: Design) -> Ints:
    """For each row, from 0."""
    taken = [name for _, repeated in design.pages.repeats for name in (*repeated.factors, *repeated.questions)]
    column = file.table.find(apart_from(POSITION, [*design.factors, *taken]))
    if not column:
        return np.full(len(file.rows), UNKNOWN)
    most = max(len(step.arms) for step, _ in design.pages.repeats)

    def position_in(row: Row) -> float | None:
        position = row.number(column)
        if position is not None and position not in range(1, most + 1):
            raise InputError(f"{row.place}: a {column} is a whole number from 1 to {most}.")
        return position

    return file.by_row(column, position_in).array(lambda position: position - 1, UNKNOWN, np.int64)


def profiles_in(file: PeopleFile, design: Design, attributes: Sequence[str]) -> Judged:
    """`attributes` are those that subjects met. Without any, they are the design's."""
    conjoint, table, rows = design.conjoint, file.table, ProfileRows()
    assert conjoint
    attributes = attributes or list(conjoint.attributes)
    readers = _outcome_readers(table, design, conjoint)
    if not readers:
        if design.pages.repeats and not all(map(table.find, attributes)):
            return rows.judged()  # the file is that of the within-subject design
        table.require(*conjoint.outcomes)
    columns = {attribute: table.require(attribute) for attribute in attributes}
    spelling, task_column = Spelling(conjoint), next(filter(None, map(table.find, TASK_COLUMNS)), None)
    tasks: dict[object, int] = {}
    for number, row in enumerate(file.rows):
        values = {outcome: read(row) for outcome, read in readers.items()}
        if all(value is None for value in values.values()):
            continue
        cells = {attribute: row.label(column) or "" for attribute, column in columns.items()}
        written = {attribute: level for attribute, level in cells.items() if level or conjoint.drawn}
        profile = spelling.profile(row, written)
        task = tasks.setdefault(row.text(task_column) if task_column else number, len(tasks))
        for outcome, value in values.items():
            rows.add(file.person_of_row[number], outcome, (task, 0), profile, math.nan if value is None else value)
    return rows.judged()


def _outcome_readers(table: DataTable, design: Design, conjoint: Conjoint) -> dict[str, Callable[[Row], float | None]]:
    asks = {ask.question.id: ask for ask in design.asks}
    choices = [name for name, judgement in conjoint.outcomes.items() if judgement.chosen]
    readers: dict[str, Callable[[Row], float | None]] = {}
    for name, judgement in conjoint.outcomes.items():
        column = _outcome_column(table, name, is_only_choice=choices == [name])
        if column and judgement.chosen:
            readers[name] = partial(_was_chosen, column=column)
        elif column:
            readers[name] = AnswerColumn(table, column, asks[judgement.question]).value
    return readers


def _outcome_column(table: DataTable, outcome: str, *, is_only_choice: bool) -> str | None:
    """One such as `chosen` or `ChosenCandidate` wins, since `choice` often holds the chosen profile's number."""
    usual = [name for name in table.columns if is_only_choice and name.casefold().startswith(("chosen", "selected"))]
    if len(usual) == 1 and outcome == "choice":
        return usual[0]
    return table.find(outcome) or (usual[0] if len(usual) == 1 else None)


def _was_chosen(row: Row, column: str) -> float | None:
    text = row.text(column)
    if text is None or text == MISSING:
        return None
    number = as_number(text)
    spelt = text.casefold() if number is None else number_text(number)
    if spelt not in _CHOSEN:
        raise InputError(f"{row.place}: {column} is 1 for a chosen profile and 0 for any other, not {text[:60]!r}.")
    return _CHOSEN[spelt]
