"""Each subject's or person's answers in every condition, with the place at which it met that condition."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from silab.analyses.base import Case
from silab.analyses.effects.gathered import Gathered
from silab.analyses.within.asked import RepeatedQuestion
from silab.base.errors import InputError, unknown
from silab.designs.flows.model import Option
from silab.designs.model import Design
from silab.evidence.columns import MISSING, apart_from, match
from silab.evidence.exports import Export
from silab.evidence.long_files import long_file, person_column, person_in
from silab.evidence.people import AnswerColumn
from silab.journal.answers import Response
from silab.stats.cells import Ints
from silab.stats.paired import Floats
from silab.tables import Row, Table

PEOPLE = "people"  # in place of a strategy
POSITION = "position"


@dataclass
class Taker:
    who: Response
    group: Mapping[str, str]
    places: dict[str, dict[int, int]] = field(default_factory=dict)  # by repeat and arm, from 0, where known
    answers: dict[str, Response] = field(default_factory=dict)


@dataclass(frozen=True)
class Sample:
    """One measure. Arrays have a row a subject, and a column a condition if they have two dimensions."""

    values: Floats
    counted: Floats  # the chance that the answer is usable and on the scale
    places: Ints  # -1 where unknown
    groups: Ints
    clusters: Ints


def sample_of(takers: Sequence[Taker], asked: RepeatedQuestion, share_of: str | None) -> Sample:
    groups = {tuple(group.values()): at for at, group in enumerate(asked.groups)}
    takers = [one for one in takers if tuple(one.group.values()) in groups]
    values, counted = np.zeros((2, len(takers), len(asked.arms)))
    for column, ask in enumerate(asked.asks):
        gathered = Gathered(ask.question)
        for row, taker in enumerate(takers):
            if response := taker.answers.get(ask.question.id):
                gathered.add(response, 0, row, 1)
        scores = gathered.scores(None, weighted=False) if share_of is None else gathered.share_on_scale(share_of)
        values[scores.clusters, column], counted[scores.clusters, column] = scores.values, scores.weights
    places = [[one.places.get(asked.step.id, {}).get(arm, -1) for arm in asked.arms] for one in takers]
    clusters: dict[str, int] = {}
    return Sample(
        values,
        counted,
        np.array(places, dtype=np.int64).reshape(values.shape),
        np.array([groups[tuple(one.group.values())] for one in takers], dtype=np.int64),
        np.array(
            [clusters.setdefault(one.who.persona_id or one.who.subject_id, len(clusters)) for one in takers],
            dtype=np.int64,
        ),
    )


def _places(order: Sequence[int]) -> dict[int, int]:
    return {arm: place for place, arm in enumerate(order)}


def subjects(case: Case, design: Design) -> list[Taker]:
    flow, found = design.pages, {}
    for who, subject in case.dealt():
        places = {step.id: _places(subject.counterbalanced(flow, step)) for step, _ in flow.repeats}
        found[who.subject_id, who.strategy] = Taker(
            who, {name: subject.levels[name] for name in design.factors}, places
        )
    ids = {id_ for _, repeated in flow.repeats for its in repeated.questions.values() for id_ in its.values()}
    for response in case.answers.where(lambda one: one.question_id in ids):
        found[response.subject_id, response.strategy].answers[response.question_id] = response._replace(text=None)
    return list(found.values())


def people(path: Path, design: Design, questions: Sequence[RepeatedQuestion]) -> list[Taker]:
    table = long_file(path, design)
    return list(_in_rows(table, design, questions) if table else _in_columns(Export(path, design), design))


def _in_columns(export: Export, design: Design) -> Iterator[Taker]:
    for person in (one for one in export.people() if one.levels.keys() >= design.factors.keys()):
        answers = {
            id_: Response(status="ok", answer=given.label, value=None if given.off_scale else given.value)
            if isinstance(given, Option)
            else Response(status="ok", answer=given, value=given)
            for id_, given in person.answers.items()
        }
        places = {id_: _places(order) for id_, order in person.orders.items()}
        group = {name: person.levels[name] for name in design.factors}
        yield Taker(Response(subject_id=person.row.place, strategy=PEOPLE), group, places, answers)


def level_in(row: Row, column: str, levels: Sequence[str]) -> str:
    if (level := match(text := row.label(column) or "", levels)) is None:
        raise InputError(f"{row.place}: {unknown(f'level of {column}', text, levels)}")
    return level


def _in_rows(table: Table, design: Design, questions: Sequence[RepeatedQuestion]) -> list[Taker]:
    found: dict[str, Taker] = {}
    repeated = (name for _, one in design.pages.repeats for name in (*one.factors, *one.questions))
    order = apart_from(POSITION, [*design.factors, *repeated])
    questions = [one for one in questions if not one.question.several and table.find(one.question.id)]
    for asked in questions:
        whose, position, column = person_column(table), table.find(order), table.require(asked.question.id)
        assert asked.step.repeated
        between = {name: (table.require(name), list(levels)) for name, levels in design.factors.items()}
        within = {name: (table.require(name), levels) for name, levels in asked.step.repeated.factors.items()}
        reader, labels = AnswerColumn(table, column, asked.asks[0]), {v: k for k, v in asked.question.choices.items()}
        for row in (row for row in table.rows() if row.text(column) not in (None, MISSING)):
            group, condition = ({name: level_in(row, *its) for name, its in one.items()} for one in (between, within))
            name = person_in(row, whose)
            taker = found.setdefault(name, Taker(Response(subject_id=name, strategy=PEOPLE), group))
            if condition not in asked.conditions:
                raise InputError(f"{row.place}: the design does not ask {column} in this condition. Leave it blank.")
            at = asked.conditions.index(condition)
            if taker.group != group or asked.asks[at].question.id in taker.answers:
                raise InputError(
                    f"{row.place}: {whose} {name} has this condition twice, or stands in two groups."
                    " Give each person an id of their own, and one row for each condition."
                )
            if (value := reader.value(row)) is not None:
                given = Response(status="ok", answer=labels.get(value, value), value=value)
                taker.answers[asked.asks[at].question.id] = given
            if position and (place := row.number(position)) is not None:
                if place not in range(1, len(asked.step.arms) + 1):
                    raise InputError(f"{row.place}: a {position} is a whole number from 1 to {len(asked.step.arms)}.")
                taker.places.setdefault(asked.step.id, {})[asked.arms[at]] = int(place) - 1
    return list(found.values())
