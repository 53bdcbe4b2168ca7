"""A scale that is asked in a repeat, as one more repeated question, whose answers are its scores."""

import math
from collections.abc import Iterator, Sequence

from silab.analyses.declared.samples import Subject, unweighted
from silab.analyses.within.asked import RepeatedQuestion
from silab.analyses.within.samples import Taker
from silab.designs.model import Ask, Design
from silab.designs.variables import Variables
from silab.questions.question import NumberRange, Question


def repeated_scales(design: Design) -> Iterator[RepeatedQuestion]:
    variables = Variables(design)
    for name, ids in design.declared.repeated.items():
        (first,), cells = variables.measures(next(iter(ids.values()))), (variables.cells(one) for one in ids.values())
        item = variables.parts(first.id)[0]
        step, repeated = next(
            (step, one)
            for step, one in design.pages.repeats
            if any(item in its.values() for its in one.questions.values())
        )
        groups = [design.cells[at] for at in sorted(set(first.cells).intersection(*cells))]
        if len(ids) > 1 and groups:
            number = NumberRange(min=first.span[0], max=first.span[1]) if first.span else NumberRange()
            question, *own = (Question(id=one, text=one, number=number) for one in (name, *ids.values()))
            conditions = [repeated.cells[arm] for arm in ids]
            yield RepeatedQuestion(question, step, [*ids], [*map(Ask, own)], conditions, groups, len(design.cells))


def _subject(taker: Taker) -> Subject:
    usable = (item for item in taker.answers.items() if item[1].status == "ok")
    return Subject(taker.who.subject_id, 0, 0, None, {id_: (one.answer, one.value) for id_, one in usable})


def with_scores(takers: Sequence[Taker], design: Design) -> Sequence[Taker]:
    """One who met a scale's items and has no score has an unusable answer to it."""
    if not design.declared.repeated:
        return takers
    variables = Variables(design)
    sample = unweighted(variables, list(map(_subject, takers)))
    for name in (name for ids in design.declared.repeated.values() for name in ids.values()):
        for taker, score in zip(takers, sample.values(name).tolist(), strict=True):
            if not math.isnan(score):
                taker.answers[name] = taker.who._replace(status="ok", answer=score, value=score, probabilities=None)
            elif not taker.answers.keys().isdisjoint(variables.parts(name)):
                taker.answers[name] = taker.who._replace(status="invalid", answer=None, value=None)
    return takers
