"""A run's answers, read into `Observations` in one pass."""

import json
import math
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np
import pandas

from silab.designs.flows.draws import tasks_of
from silab.designs.flows.html_text import unmarked
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Design
from silab.designs.plan import plan_of
from silab.evidence.observations import PEOPLE, UNKNOWN, Chosen, Observations, as_objects, factors_of, levels_table
from silab.evidence.planned_levels import Arranged, planned_levels
from silab.evidence.profiles import Shown, judged_in
from silab.journal.answers import Response, factor_column
from silab.journal.codings import Coded
from silab.journal.records import Status
from silab.populations.packs import Pack
from silab.questions.forms import number_text
from silab.questions.question import Question

STATUSES = get_args(Status)
_TYPES = {"subject": "i", "question": "i", "value": "d", "status": "b", "first_shown": "i", "probability": "d"}


def observe(
    design: Design,
    responses: Iterable[Response],
    strategies: Sequence[str],
    dealt: Iterable[tuple[Response, Subject]] = (),
    walked: Iterable[tuple[Response, Walker]] = (),
) -> dict[str, Observations]:
    """By strategy. `dealt` and `walked` are read only if the design draws something that responses do not name."""
    collectors = {strategy: _Collector(design) for strategy in strategies}
    for response in responses:
        collectors[response.strategy].add(response)
    has_uncrossed = factors_of(design).keys() != design.factors.keys()
    if has_uncrossed or design.pages.repeats or (design.conjoint and design.conjoint.drawn):
        for who, subject in dealt:
            collectors[who.strategy].add_draws(who.subject_id, subject)
    if plan_of(design).needs_walks or (design.conjoint and not design.conjoint.drawn):
        for who, walker in walked:
            collectors[who.strategy].add_walk(who.subject_id, walker)
    return {strategy: collector.observations() for strategy, collector in collectors.items()}


def with_personas(
    observations: Observations, pack: Pack, fields: Mapping[str, Mapping[str, float | str]], groups: Mapping[str, str]
) -> Observations:
    """With each persona's weight, fields and group. `fields` and `groups` are by persona."""
    personas = observations.subjects["persona"].tolist()
    weights = [pack.members[persona].weight if persona else 1.0 for persona in personas]
    subjects = observations.subjects.assign(
        weight=weights,
        group=pandas.Categorical([groups.get(persona) for persona in personas], list(dict.fromkeys(groups.values()))),
    )
    columns = {name: [values.get(persona) for persona in personas] for name, values in fields.items()}
    return replace(observations, subjects=subjects, fields=pandas.DataFrame(columns, subjects.index, dtype=object))


class _LongTable:
    """Rows that are added one at a time, and kept as compactly as a frame keeps them."""

    def __init__(self, *columns: str) -> None:
        self._numbers: list[tuple[str, array[Any]]] = [(name, array(_TYPES[name])) for name in columns]
        self._chosen: list[Chosen] = []
        self._distinct: dict[Chosen, Chosen] = {}

    def add(self, chosen: Chosen, *numbers: float) -> None:
        self._chosen.append(self._distinct.setdefault(chosen, chosen))
        for (_, column), number in zip(self._numbers, numbers, strict=True):
            column.append(number)

    def frame(self, **categories: Sequence[str]) -> pandas.DataFrame:
        columns = {name: np.array(column) for name, column in self._numbers}
        coded = {name: pandas.Categorical.from_codes(columns[name], names) for name, names in categories.items()}
        return pandas.DataFrame({**columns, **coded, "chosen": as_objects(self._chosen)})


class _Collector:
    """One strategy's subjects."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._factors = factors_of(design)
        self._questions = {ask.question.id: (number, ask.question) for number, ask in enumerate(design.asks)}
        self._number_of: dict[str, int] = {}  # by subject's id
        self._personas: list[str | None] = []
        self._levels = {factor: array("i") for factor in self._factors}
        self._orders: dict[str, dict[int, list[int]]] = {step.id: {} for step, _ in design.pages.repeats}
        self._dealt: dict[int, Subject] = {}  # a drawn conjoint's profiles follow from it
        self._scripted_profiles: dict[int, Shown] = {}
        self._answers = _LongTable("subject", "question", "value", "status", "first_shown")
        self._arranged: dict[int, Arranged] = {}
        self._met: dict[int, Mapping[str, str]] = {}  # the levels of the factors that each came to
        self._stated = _LongTable("subject", "question", "value", "probability")

    def add(self, response: Response) -> None:
        subject = self._subject(response)
        number, question = self._questions[response.question_id]
        first_shown = UNKNOWN
        if response.option_order and question.choices:
            first_shown = [*question.choices, *question.off_scale].index(response.option_order[0])
        value = math.nan if response.value is None else response.value
        self._answers.add(_chosen(response), subject, number, value, STATUSES.index(response.status), first_shown)
        if response.status == "ok" and response.probabilities:
            for chosen, possible_value, probability in _possible_answers(question, response):
                self._stated.add(chosen, subject, number, possible_value, probability)

    def _subject(self, response: Response) -> int:
        if response.subject_id not in self._number_of:
            self._number_of[response.subject_id] = len(self._personas)
            self._personas.append(response.persona_id)
            for factor, levels in self._factors.items():
                is_named = factor in self._design.factors
                code = levels.index(str(response.labels[factor_column(factor)])) if is_named else UNKNOWN
                self._levels[factor].append(code)
        return self._number_of[response.subject_id]

    def add_draws(self, subject_id: str, subject: Subject) -> None:
        if (number := self._number_of.get(subject_id)) is None:
            return
        flow = self._design.pages
        for factor in subject.levels.keys() & self._factors.keys():
            self._levels[factor][number] = self._factors[factor].index(subject.levels[factor])
        for step, _ in flow.repeats:
            self._orders[step.id][number] = subject.counterbalanced(flow, step)
        if self._design.conjoint:
            self._dealt[number] = subject

    def add_walk(self, subject_id: str, walker: Walker) -> None:
        if (number := self._number_of.get(subject_id)) is None:
            return
        self._arranged[number], self._met[number] = walker.arranged, walker.levels
        if (conjoint := self._design.conjoint) and not conjoint.drawn:
            fields = {name: unmarked(value) for name, value in walker.memory.fields.items()}
            self._scripted_profiles[number] = dict(conjoint.shown(fields.get))

    def _profiles(self, number: int) -> Shown:
        draw = self._design.conjoint.drawn if self._design.conjoint else None
        if not draw or number not in self._dealt:
            return self._scripted_profiles.get(number, {})
        tasks = tasks_of(draw, self._dealt[number].seed, self._dealt[number].who)
        return {place: dict(zip(draw.attributes, levels, strict=True)) for place, levels in tasks.items()}

    def observations(self) -> Observations:
        ids, size = list(self._number_of), len(self._number_of)
        owners = [persona or subject_id for persona, subject_id in zip(self._personas, ids, strict=True)]
        subjects = {
            "id": pandas.Series(ids, dtype=object),
            "persona": pandas.Series(self._personas, dtype=object),
            "cluster": pandas.factorize(as_objects(owners))[0],
            "weight": np.ones(size),
            "group": pandas.Categorical([None] * size),
        }
        questions = list(self._questions)
        answers = self._answers.frame(question=questions, status=STATUSES)
        conjoint = self._design.conjoint
        levels = levels_table(self._design, size, {name: np.array(codes) for name, codes in self._levels.items()})
        return Observations(
            self._design,
            subjects=pandas.DataFrame(subjects),
            levels=levels,
            planned=self._planned(levels),
            fields=pandas.DataFrame(index=range(size)),
            answers=answers,
            stated=self._stated.frame(question=questions),
            places={step.id: self._places(step.id, len(step.arms)) for step, _ in self._design.pages.repeats},
            judged=judged_in(conjoint, answers, self._profiles) if conjoint else None,
        )

    def _planned(self, dealt: pandas.DataFrame) -> pandas.DataFrame:
        """A subject whose answers led it past a randomizer is at no level of it."""
        plan, met = plan_of(self._design), dealt.copy()
        for name in (draw.name for draw in plan.under_answers if not draw.place):
            met.loc[[number for number, levels in self._met.items() if name not in levels], name] = None
        return planned_levels(plan, met, [self._arranged.get(number, {}) for number in range(len(dealt))])

    def _places(self, repeat: str, arms: int) -> np.ndarray:
        places = np.full((len(self._number_of), arms), UNKNOWN)
        for subject, order in self._orders[repeat].items():
            places[subject, order] = range(len(order))
        return places


def _chosen(response: Response) -> Chosen:
    answer = response.answer
    if response.status != "ok" or not answer:
        return ()
    if isinstance(answer, list):
        return tuple(answer)
    return (answer,) if isinstance(answer, str) else ()


def _possible_answers(question: Question, response: Response) -> Iterator[tuple[Chosen, float, float]]:
    """Each with its value and its probability. A probability's key is a value, an off-scale label, or a list."""
    label_of = {number_text(value): label for label, value in question.choices.items()}
    # Where a value does not tell which options were chosen, only the drawn answer can.
    hides_labels = question.correct is not None or (not question.several and len(label_of) < len(question.choices))
    for key, probability in (response.probabilities or {}).items():
        chosen: Chosen
        if key in question.off_scale:
            chosen, value = (key,), math.nan
        elif key.startswith("["):
            chosen, value = tuple(json.loads(key)), math.nan
        else:
            chosen, value = (label_of[key],) if key in label_of else (), float(key)
        yield _chosen(response) if hides_labels else chosen, value, probability


def labelled_people(design: Design, coding: Coded) -> Observations:
    """People's open answers, as the labels that a model gave them."""
    responses = []
    for number, person in enumerate(coding.people):
        levels = {factor_column(factor): level for factor, level in person.levels.items()}
        unlabelled = Response(subject_id=str(number), strategy=PEOPLE, status="ok", labels=levels)
        responses.append(coding.labelled(unlabelled, person.text_id))
    people = observe(design, responses, [PEOPLE])[PEOPLE]
    return replace(people, file=coding.people_file or PEOPLE)
