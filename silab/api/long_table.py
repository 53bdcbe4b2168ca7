"""A run with a row for each subject, task and profile of a conjoint, or for each subject and condition."""

from collections.abc import Iterator, Sequence

from silab.analyses.base import Case
from silab.analyses.conjoint import judges
from silab.analyses.conjoint.figures import NOT_SHOWN
from silab.analyses.within import samples
from silab.base.errors import InputError
from silab.designs.flows.conjoints import Conjoint
from silab.designs.model import Design
from silab.display.wide import About, Value, free
from silab.journal.answers import Response
from silab.questions.question import Question

Line = tuple[Response, dict[str, Value]]


def long_table(case: Case) -> tuple[list[str], Iterator[dict[str, Value]]]:
    """Its columns and rows. A persona's trait that is named like an attribute gets `silab_` before its name."""
    design = next(iter(case.designs), None)
    if design is None or not (design.conjoint or design.pages.repeats):
        raise InputError(
            f"{case.name} has no conjoint and no `repeat`, so it has no long form. Without --long, the export has a row"
            " for each answer."
        )
    own, lines = _profiles(case, design, design.conjoint) if design.conjoint else _conditions(case, design)
    about = About(case.panel, {name.casefold() for name in own}, phases=False)
    first, second, *rest = (column.name for column in about.columns)
    columns = [first, second, *own, *rest]
    rows = (about.row(who) | cells for who, cells in lines)
    return columns, ({name: row.get(name) for name in columns} for row in rows)


def _profiles(case: Case, design: Design, conjoint: Conjoint) -> tuple[list[str], Iterator[Line]]:
    every = list(judges.subjects(case, design, conjoint))
    met = {name for judge in every for profile in judge.profiles.values() for name in profile}
    fixed = [*design.factors, "task", "profile", *conjoint.outcomes]
    taken = set(map(str.casefold, fixed))
    attributes = {name: free(name, taken) for name in [*conjoint.attributes, *sorted(met - {*conjoint.attributes})]}

    def lines() -> Iterator[Line]:
        for judge in every:
            values = {(one.place, one.outcome): one.value for one in judge.judged}
            for place in sorted({one.place for one in judge.judged}):
                cells: dict[str, Value] = {**judge.factors, "task": place[0], "profile": place[1]}
                cells |= {column: judge.profiles[place].get(name, NOT_SHOWN) for name, column in attributes.items()}
                yield judge.who, cells | {name: _whole(values.get((place, name))) for name in conjoint.outcomes}

    return [*design.factors, "task", "profile", *attributes.values(), *conjoint.outcomes], lines()


def _whole(value: float | None) -> Value:
    return int(value) if value is not None and value % 1 == 0 else value


def _cell(question: Question, response: Response | None) -> Value:
    """As in the wide export, a scale holds values and other options hold labels. An answer off a scale is blank."""
    if response is None or response.status != "ok":
        return None
    if question.has_mean:
        return _whole(response.value)
    return "; ".join(response.answer) if isinstance(response.answer, list) else str(response.answer)


def _conditions(case: Case, design: Design) -> tuple[Sequence[str], Iterator[Line]]:
    repeats, questions = design.pages.repeats, {ask.question.id: ask.question for ask in design.asks}
    factors = dict.fromkeys([*design.factors, *(name for _, repeated in repeats for name in repeated.factors)])
    asked = [name for _, repeated in repeats for name in repeated.questions]
    position = free(samples.POSITION, {name.casefold() for name in (*factors, *asked)})

    def lines() -> Iterator[Line]:
        for taker in samples.subjects(case, design):
            for step, repeated in repeats:
                for arm, place in taker.places[step.id].items():
                    ids = {name: its[arm] for name, its in repeated.questions.items() if its.get(arm) in taker.answers}
                    cells: dict[str, Value] = {**taker.group, **repeated.cells[arm], position: place + 1}
                    cells |= {name: _cell(questions[id_], taker.answers[id_]) for name, id_ in ids.items()}
                    yield from [(taker.who, cells)] * bool(ids)

    return [*factors, position, *asked], lines()
