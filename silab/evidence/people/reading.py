"""Real people's answers to a design, read into `Observations`."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas

from silab import tables
from silab.base.errors import InputError, unknown
from silab.designs.flows.words import some
from silab.designs.measures import cell_name
from silab.designs.model import Ask, Design
from silab.designs.plan import Experiment, plan_of
from silab.designs.plan.chance.trees import leaves_where
from silab.evidence.columns import MISSING, apart_from, find_columns, match
from silab.evidence.observations import UNKNOWN, Judged, Observations, levels_table
from silab.evidence.people.answer_columns import (
    AnswerColumn,
    PersonsAnswer,
    exported_as_blank,
    read_split_ticks,
    read_ticks,
    with_none_ticked,
)
from silab.evidence.people.attrition import drawn_to_be_asked, unequal_attrition
from silab.evidence.people.exports import Export
from silab.evidence.people.file import SEEN, UNANSWERED, PeopleFile, ReadColumn
from silab.evidence.people.long_files import conditions_in, profiles_in
from silab.evidence.people.unticked import witnesses_of
from silab.evidence.planned_levels import planned_levels
from silab.evidence.profiles import judged_in
from silab.populations.selection import age_band, folded
from silab.questions.forms import number_text
from silab.questions.logic import as_number
from silab.questions.question import Question
from silab.stats.cells import Ints, Mask

WEIGHT = "weight"  # the column of a weighted analysis
_WITH_ORDER = "export from Qualtrics with 'Export viewing order data for randomized surveys'"

ByQuestion = dict[str, ReadColumn[PersonsAnswer]]


class FieldColumn(NamedTuple):
    """A moderator or a covariate that is no question."""

    headings: Sequence[str]  # of which the first that the file has is read
    numeric: bool | None = None  # None leaves it to the cells


@dataclass(frozen=True)
class Wanted:
    """What to read besides the design's own factors and questions."""

    fields: Mapping[str, FieldColumn] = field(default_factory=dict)
    by: str | None = None  # the column that people are grouped by
    groups: Sequence[str] = ()  # those that subjects are in, so that people's are spelt and ordered alike
    attributes: Sequence[str] = ()  # those of a conjoint that subjects met, where a script draws them


@dataclass
class _Found:
    answers: ByQuestion
    levels: dict[str, Ints]
    places: dict[str, Ints] = field(default_factory=dict)
    judged: Judged | None = None


def read_people(path: Path, design: Design, wanted: Wanted | None = None) -> Observations:
    """A file like the wide or the long export, or Qualtrics's own. Answers may be labels or codes."""
    wanted, file = wanted or Wanted(), PeopleFile(path, design)
    if not file.rows:
        raise InputError(f"{file.table.source}: it has no rows of answers below its header.")
    export = Export(file, design) if design.has_qualtrics_columns and not file.is_long else None
    if export:
        found = _Found(export.answers(), export.levels(), export.places)
    else:
        found = _long_file(file, design, wanted) if file.is_long else _wide_file(file, design)
    notes = [*file.table.notes, *_rescored(design), *(export.unusable_notes() if export else ())]
    levels = levels_table(design, len(file.ids), found.levels)
    ticked, marked_as_seen = _ticked_answers(file, design, export, notes)
    found.answers |= ticked
    found.answers |= _with_unticked(file, design, found.answers, levels, marked_as_seen, notes)
    answers = _answers_table(design, found.answers, levels)
    if export and design.conjoint:
        found.judged = judged_in(design.conjoint, answers, export.profiles(design.conjoint))
    plan = plan_of(design)
    arranged = export.arranged(draw for factor in plan.factors for draw in factor.draws) if export else []
    subjects = pandas.DataFrame({"id": file.ids, "persona": None, "cluster": range(len(file.ids))})
    subjects["weight"] = _weights(file, design, notes)
    subjects["group"] = _groups(file, design, wanted)
    people = Observations(
        design,
        subjects=subjects,
        levels=levels,
        planned=planned_levels(plan, levels, arranged, answers),
        fields=_fields(file, wanted.fields),
        answers=answers,
        stated=answers[:0].assign(probability=0.0),
        places=found.places,
        judged=found.judged,
        file=file.name,
        notes=notes,
    )
    if plan.factors and not design.conjoint:
        people = _in_a_condition(people, file, export)
    if not design.conjoint:
        people = replace(people, notes=[*people.notes, *unequal_attrition(people)])
    if (unweighed := people.subjects["id"][~(people.weights >= 0)]).size:
        raise InputError(f"{unweighed.iloc[0]}: a weight must be a number, zero or more.")
    return people


def _wide_file(file: PeopleFile, design: Design) -> _Found:
    table = file.table
    levels = {factor: _levels(file, design, factor, table.require(factor)) for factor in design.factors}
    asks = _single_choices_and_numbers(design)
    columns = find_columns(table, *asks)
    if design.rows_by_key:
        columns |= _by_row_key(table, asks)
    if not columns:
        table.require(*(asks or design.only))
    blank_rows = np.ones(len(file.rows), dtype=bool)
    for column in columns.values():
        blank_rows &= ~_texts(file, column).filled
    for factor, codes in levels.items():
        for row in np.flatnonzero((codes == UNKNOWN) & ~blank_rows)[:1]:
            raise InputError(f"{file.rows[row].place}: {unknown(f'level of {factor}', '', design.factors[factor])}")
    return _Found(_read_columns(file, asks, columns), levels)


def _long_file(file: PeopleFile, design: Design, wanted: Wanted) -> _Found:
    table = file.table
    answers, places = conditions_in(file, design)
    factor_columns = {name: table.require(name) if answers else table.find(name) for name in design.factors}
    levels = {name: _levels(file, design, name, column) for name, column in factor_columns.items() if column}
    asks = _single_choices_and_numbers(design.without_tasks())
    answers |= _read_columns(file, asks, find_columns(table, *asks))
    judged = profiles_in(file, design, wanted.attributes) if design.conjoint else None
    return _Found(answers, levels, places, judged)


def _single_choices_and_numbers(design: Design) -> dict[str, Ask]:
    return {ask.question.id: ask for ask in design.asks if not (ask.question.free_text or ask.question.several)}


def _read_columns(file: PeopleFile, asks: Mapping[str, Ask], columns: Mapping[str, str]) -> ByQuestion:
    readers = {name: AnswerColumn(file.table, column, asks[name]) for name, column in columns.items()}
    return {name: file.by_person(columns[name], reader.answer) for name, reader in readers.items()}


def _ticked_answers(
    file: PeopleFile, design: Design, export: Export | None, notes: list[str]
) -> tuple[ByQuestion, dict[str, Mask]]:
    """From one column that lists the choices, or else from a column for each. Also who is marked as having seen it."""

    def column_of(name: str, suffix: str = "") -> str | None:
        if file.table.is_repeated(name + suffix):
            return None
        if export and name in design.places:
            return export.column(design.places[name], suffix)
        return None if suffix and name + suffix in design.only else file.table.find(name + suffix)

    found, seen = {}, {}
    for ask in (ask for ask in design.asks if ask.question.several):
        name = ask.question.id
        codes = {label: number_text(code) for label, code in ask.codes.items()}
        if design.has_qualtrics_columns and (place := design.places.get(name)):
            codes = {option.label: option.code for option in place.box.options}
        listing = column_of(name)
        split = {label: column for label, code in codes.items() if (column := column_of(name, f"_{code}"))}
        ticks = read_ticks(file, listing, ask, codes) if listing else None
        # Qualtrics writes no column for a choice that is excluded from analysis.
        exported = set(ask.question.choices).difference(exported_as_blank(ask))
        is_whole = split.keys() >= exported and len(set(split.values())) == len(split)
        if not ticks and is_whole:
            ticks = read_split_ticks(file, split, ask)
        if ticks:
            found[name] = ticks
            seen[name] = np.any([file.holds(own, [SEEN]) for own in (listing, *split.values()) if own], axis=0)
        elif listing or split or file.table.is_repeated(name):
            notes.append(
                f"{name} is left out, as its choices cannot be read. List their labels in one column, or give each"
                " a column of 1 and 0."
            )
    return found, seen


def _with_unticked(
    file: PeopleFile,
    design: Design,
    answers: ByQuestion,
    levels: pandas.DataFrame,
    marked: Mapping[str, Mask],
    notes: list[str],
) -> ByQuestion:
    """To leave out those who ticked nothing would raise the share of every option."""
    asks = {ask.question.id: ask for ask in design.asks}
    found, counted, untold = {}, [], []
    for name, signs in (witnesses_of(design) if marked else {}).items():
        if name not in marked or not answers[name].filled.any():
            continue
        seen, blank = marked[name].copy(), ~answers[name].filled
        for sign in signs:
            answered = [answers[other].filled for other in sign.questions if other in answers]
            shows_it = drawn_to_be_asked(levels, sign.draws) & (np.any(answered, axis=0) if sign.questions else True)
            seen |= shows_it & file.finished if sign.needs_finishing else shows_it
        if (seen & blank).any():
            found[name] = with_none_ticked(answers[name], asks[name], seen & blank)
            counted.append(f"{name} ({np.count_nonzero(seen & blank):,})")
        elif not signs and blank.any():
            untold.append(name)
    if counted:
        notes.append(f"Those who saw a select-all question and ticked nothing count as choosing none: {some(counted)}.")
    if untold:
        notes.append(
            f"The shares of {some(untold)} are among those who ticked something, as the file does not show who else saw"
            " it. Export it with 'Recode seen but unanswered questions as -99'."
        )
    return found


def _levels(file: PeopleFile, design: Design, factor: str, column: str) -> Ints:
    levels = list(design.factors[factor])

    def level_in(row: tables.Row) -> str | None:
        label, code = row.label(column) or "", row.text(column)
        level = match(label, levels) or match(code or "", levels)
        if level is None and code not in UNANSWERED:
            raise InputError(f"{row.place}: {unknown(f'level of {column}', label, levels)}")
        return level

    return file.by_person(column, level_in).array(levels.index, UNKNOWN, np.int64)


def _by_row_key(table: tables.DataTable, names: Collection[str]) -> dict[str, str]:
    """The first release named a matrix's row by its key, as the import id does. The column's name has its position."""
    keyed = {
        f"{column.rpartition('_')[0]}_{id_.rpartition('_')[2]}": column
        for column, id_ in table.import_ids.items()
        if "_" in column and "_" in id_
    }
    return {name: column for name, column in keyed.items() if name in names}


def _answers_table(design: Design, answers: ByQuestion, levels: pandas.DataFrame) -> pandas.DataFrame:
    """Blanks have no row, and neither has an answer to a question that the person's cell is not asked."""
    questions = [ask.question.id for ask in design.asks]
    parts: dict[str, list[np.ndarray]] = {
        "subject": [np.zeros(0, np.int32)],
        "question": [np.zeros(0, np.int32)],
        "chosen": [np.zeros(0, object)],
        "value": [np.zeros(0)],
    }
    for number, question in enumerate(questions):
        if readings := answers.get(question):
            people = np.flatnonzero(readings.filled & _may_be_asked(design, question, levels)).astype(np.int32)
            parts["subject"].append(people)
            parts["question"].append(np.full_like(people, number))
            parts["chosen"].append(readings.array(lambda answer: answer.chosen, (), object)[people])
            parts["value"].append(readings.array(lambda answer: answer.value, math.nan, float)[people])
    table = pandas.DataFrame({column: np.concatenate(arrays) for column, arrays in parts.items()}, copy=False)
    table["question"] = pandas.Categorical.from_codes(table["question"], questions)
    table["status"] = pandas.Categorical.from_codes(np.zeros(len(table), np.int8), ["ok"])
    table["first_shown"] = np.int8(UNKNOWN)
    return table


def _may_be_asked(design: Design, question: str, levels: pandas.DataFrame) -> Mask:
    reached = np.ones(len(levels), dtype=bool)
    for factor, passing in design.only[question].items():
        reached &= (levels[factor].isin(passing) | levels[factor].isna()).to_numpy()
    return reached


def _rescored(design: Design) -> list[str]:
    return [
        f"{ask.question.id} is read as scored: people's answer x {number.times:g} + {number.plus:g}."
        for ask in design.asks
        if (number := ask.question.number) and (number.times, number.plus) != (1, 0)
    ]


def _texts(file: PeopleFile, column: str) -> ReadColumn[str]:
    return file.by_person(column, lambda row: None if row.label(column) in UNANSWERED else row.label(column))


def _numbers(file: PeopleFile, column: str) -> ReadColumn[float]:
    return file.by_person(column, lambda row: None if row.label(column) in UNANSWERED else row.number(column))


def _weights(file: PeopleFile, design: Design, notes: list[str]) -> np.ndarray:
    heading = apart_from(WEIGHT, [*design.only, *design.factors])  # a question may ask for body weight
    column = file.table.find(heading)
    if design.declared.analysis.weighted:
        if column:
            return _numbers(file, column).array(float, math.nan, float)
        notes.append(f"{file.name} has no column {heading}, so people are unweighted.")
    elif column:
        notes.append(f"The column {column} is not used. To weight people by it, write  analysis: {{weighted: true}}")
    return np.ones(len(file.ids))


def _fields(file: PeopleFile, wanted: Mapping[str, FieldColumn]) -> pandas.DataFrame:
    columns = {}
    for name, (headings, numeric) in wanted.items():
        if column := file.table.find(*headings):
            texts = _texts(file, column)
            if numeric is None:
                numeric = all(as_number(text.replace(",", ".")) is not None for text in texts.meanings if text)
            columns[name] = (
                _numbers(file, column).array(float, None, object) if numeric else texts.array(str, None, object)
            )
    return pandas.DataFrame(columns, range(len(file.ids)), dtype=object)


def _group_heading(design: Design, by: str, is_long: bool) -> str:
    """In a long file, a column that is named like an attribute is the profile's."""
    conjoint = design.conjoint
    return apart_from(by, [*conjoint.attributes, *conjoint.outcomes]) if conjoint and is_long else by


def _groups(file: PeopleFile, design: Design, wanted: Wanted) -> pandas.Categorical:
    by = wanted.by
    column = file.table.find(_group_heading(design, by, file.is_long)) if by and by not in design.factors else None
    if not (by and column):
        return pandas.Categorical([None] * len(file.ids))

    def group_in(row: tables.Row) -> str | None:
        text = row.label(column)
        if text is None or text == MISSING:
            return None
        known, number = match(text, wanted.groups), as_number(text)
        if known or number is None:
            return known or text
        return age_band(number) if folded(by) == "age" and number >= 0 else number_text(number)

    groups = file.by_person(column, group_in)
    names = dict.fromkeys([*wanted.groups, *sorted(filter(None, groups.meanings))])
    return pandas.Categorical(groups.array(str, None, object), list(names))


def _in_a_condition(people: Observations, file: PeopleFile, export: Export | None) -> Observations:
    """Without the rows that show no level. One that shows some counts wherever those are enough."""
    plan, known = plan_of(people.design), people.planned.notna()
    unread = [factor for factor in plan.factors if not known[factor.name].any()]
    is_needed = all(experiment.factors for experiment in plan.experiments)
    notes = list(people.notes)
    if unread:
        cause = _why_unread([factor.name for factor in unread], export)
        if is_needed and len(unread) == len(plan.factors) and any(factor.kind != "order" for factor in unread):
            raise InputError(f"{file.table.source}: {cause}")
        notes.append(f"Some effects are missing, as {cause}")
    shows_some = known.any(axis=1).to_numpy() | people.levels.notna().any(axis=1).to_numpy()
    if not is_needed or not shows_some.any():
        shows_some[:] = True
    left_out = np.count_nonzero(~shows_some)
    answered = np.any(
        [np.zeros(len(people), dtype=bool), *(_unplaced(people, own) for own in plan.experiments)], axis=0
    )
    if lost := np.count_nonzero(answered & ~shows_some):
        notes.append(
            f"Left out {left_out:,} row(s) that show no condition, though {lost:,} of them answered an outcome."
            f" That can bias an effect. Add a column of conditions, or {_WITH_ORDER}."
        )
    elif left_out:
        notes.append(f"Left out {left_out:,} row(s) that show no condition, as those who were screened out do not.")
    read = [own for own in plan.experiments if all(known[name].any() for name in _drawn_for_all(own))]
    # Those whose answers led past a randomizer lack nothing.
    read = [own for own in read if all(plan.under_answers.isdisjoint(factor.draws) for factor in own.factors)]
    unplaced = np.any([np.zeros(len(people), dtype=bool), *(_unplaced(people, own) for own in read)], axis=0)
    if partial := np.count_nonzero(shows_some & unplaced):
        notes.append(f"{partial:,} row(s) do not show every factor's level, and are left out of effects that need it.")
    return replace(people.where(shows_some) if left_out else people, notes=notes)


def _why_unread(factors: Sequence[str], export: Export | None) -> str:
    if overwritten := [name for name in factors if export and name in export.overwritten]:
        return (
            f"the flow sets the field of {' and '.join(overwritten)} in another place too, so its column does not show"
            f" a person's level. Instead, {_WITH_ORDER}."
        )
    return f"no row shows its level of {some(factors)}. Add such a column, or {_WITH_ORDER}."


def _drawn_for_all(experiment: Experiment) -> list[str]:
    """Its factors, but for those that only some of its people meet, and those that are made of questions."""
    drawn = (factor for factor in experiment.factors if factor.kind != "questions")
    return [factor.name for factor in drawn if "" not in leaves_where(factor.level, experiment.among)]


def _unplaced(people: Observations, experiment: Experiment) -> Mask:
    """Who answered a measure of it, and shows no level of one of its factors."""
    questions = {question for measure in experiment.measures for question in measure.questions}
    answered = np.zeros(len(people), dtype=bool)
    answered[people.answers["subject"][people.answers["question"].isin(questions)]] = True
    return np.asarray(answered & people.planned[_drawn_for_all(experiment)].isna().any(axis=1))


def values_by_cell(people: Observations, notes: list[str]) -> dict[str, dict[str, list[float]]]:
    """By question and cell's name, each person's coded answer."""
    design = people.design
    found: dict[str, dict[str, list[float]]] = {}
    blurred = []
    for question in (ask.question for ask in design.asks if not ask.question.several):
        values = people.answers_to(question).drawn()
        counted = np.isfinite(values) & (people.cell != UNKNOWN)
        if counted.any() and has_shared_values(question):
            blurred.append(question.id)
        elif counted.any():
            by_cell = pandas.Series(values[counted]).groupby(people.cell[counted], sort=False)
            found[question.id] = {cell_name(design.cells[cell]): its.tolist() for cell, its in by_cell}
    notes += people.notes
    if blurred:
        if not found:
            raise InputError(shared_values_note(blurred))
        notes.append(shared_values_note(blurred))
    return found


def shared_values_note(questions: Sequence[str]) -> str:
    return (
        f"Options of {', '.join(questions)} have the same value in this run, so their shares cannot be told apart."
        " A new run keeps them apart."
    )


def has_shared_values(question: Question) -> bool:
    values = list((question.options or {}).values())
    return len(set(values)) < len(values)
