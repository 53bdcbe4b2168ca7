"""People's files, as silab reads them."""

from typing import NamedTuple

from silab.evidence.people.reading import read_people, values_by_cell


class Read(NamedTuple):
    levels: dict
    question: str
    chosen: tuple
    value: float


def answers_in(path, design):
    people = read_people(path, design)
    levels = people.levels.to_dict("index")
    return [Read(levels[row.subject], row.question, row.chosen, row.value) for row in people.answers.itertuples()]


def answers_by_cell(path, design, notes):
    return values_by_cell(read_people(path, design), notes)
