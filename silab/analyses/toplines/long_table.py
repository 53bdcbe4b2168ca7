"""A run with a row for each subject, task and profile of a conjoint, or for each subject and condition."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from silab.analyses.base import Case
from silab.analyses.effects.estimands import POSITION
from silab.designs.flows.conjoints import NOT_SHOWN, Conjoint
from silab.designs.model import Design
from silab.display.wide import SubjectColumns, Value, free
from silab.evidence.observations import Observations
from silab.questions.question import Question

Cells = dict[str, Value]


class _LongRow(NamedTuple):
    strategy: str
    subject: str
    cells: Cells


def long_table(case: Case) -> tuple[list[str], Iterator[Cells]]:
    """Its columns and rows. A persona's trait that is named like an attribute gets `silab_` before its name."""
    (design,), samples = case.designs, {samples.strategy: samples.own for samples in case.samples}
    own, lines = _profiles(samples, design, design.conjoint) if design.conjoint else _conditions(samples, design)
    about = SubjectColumns(case.panel, {name.casefold() for name in own}, phases=False)
    first, second, *rest = (column.name for column in about.columns)
    columns = [first, second, *own, *rest]
    subjects = {(who.strategy, who.subject_id): who for who, _ in case.dealt()}
    rows = (about.row(subjects[line.strategy, line.subject]) | line.cells for line in lines)
    return columns, ({name: row.get(name) for name in columns} for row in rows)


def _subjects(sample: Observations) -> list[tuple[str, Cells]]:
    """Each with its id and its levels."""
    levels = {factor: sample.levels[factor].tolist() for factor in sample.design.factors}
    ids = sample.subjects["id"]
    return [(id_, {factor: its[number] for factor, its in levels.items()}) for number, id_ in enumerate(ids)]


def _profiles(
    samples: dict[str, Observations], design: Design, conjoint: Conjoint
) -> tuple[list[str], Iterator[_LongRow]]:
    met = {name for sample in samples.values() if sample.judged for name in sample.judged.levels}
    taken = set(map(str.casefold, [*design.factors, "task", "profile", *conjoint.outcomes]))
    attributes = {name: free(name, taken) for name in [*conjoint.attributes, *sorted(met - {*conjoint.attributes})]}

    def lines() -> Iterator[_LongRow]:
        for strategy, sample in samples.items():
            assert sample.judged
            subjects, profiles = _subjects(sample), dict[tuple[int, int, int], Cells]()
            shown = sample.judged.levels.reindex(columns=list(attributes), fill_value=NOT_SHOWN).to_numpy()
            for row, levels in zip(sample.judged.rows.itertuples(), shown, strict=True):
                profile = dict(zip(attributes.values(), levels, strict=True))
                profiles.setdefault((row.subject, row.task, row.profile), profile)[row.outcome] = _whole(row.value)
            for (subject, task, place), cells in sorted(profiles.items()):
                id_, levels = subjects[subject]
                yield _LongRow(strategy, id_, {**levels, "task": task, "profile": place, **cells})

    return [*design.factors, "task", "profile", *attributes.values(), *conjoint.outcomes], lines()


def _whole(value: float) -> Value:
    if math.isnan(value):
        return None
    return int(value) if value % 1 == 0 else value


def _answers(sample: Observations, question: Question) -> dict[int, Value]:
    """By subject who was asked. As in the wide export, a scale holds values, and other options hold labels."""
    answered = sample.answers_to(question)
    cells: list[Value] = [None if chosen is None else "; ".join(chosen) for chosen in answered.chosen]
    if question.has_mean:
        cells = list(map(_whole, answered.drawn().tolist()))
    return {subject: cell for subject, cell in enumerate(cells) if answered.asked[subject]}


def _conditions(samples: dict[str, Observations], design: Design) -> tuple[Sequence[str], Iterator[_LongRow]]:
    repeats, questions = design.pages.repeats, {ask.question.id: ask.question for ask in design.asks}
    factors = dict.fromkeys([*design.factors, *(name for _, repeated in repeats for name in repeated.factors)])
    asked = {name: ids for _, repeated in repeats for name, ids in repeated.questions.items()}
    position = free(POSITION, {name.casefold() for name in (*factors, *asked)})
    copies = [id_ for ids in asked.values() for id_ in ids.values() if id_ in questions]

    def lines() -> Iterator[_LongRow]:
        for strategy, sample in samples.items():
            answers = {id_: _answers(sample, questions[id_]) for id_ in copies}
            for subject, (id_, levels) in enumerate(_subjects(sample)):
                for step, repeated in repeats:
                    for place, arm in enumerate(sample.places[step.id][subject].argsort().tolist(), start=1):
                        by_name = {name: answers.get(ids.get(arm, ""), {}) for name, ids in repeated.questions.items()}
                        cells = {name: given[subject] for name, given in by_name.items() if subject in given}
                        if cells:
                            yield _LongRow(strategy, id_, {**levels, **repeated.cells[arm], position: place, **cells})

    return [*factors, position, *asked], lines()
