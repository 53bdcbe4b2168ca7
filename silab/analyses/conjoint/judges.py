"""What each subject or person made of each profile that it saw."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from silab.analyses.base import Case
from silab.analyses.within.samples import PEOPLE
from silab.base.errors import InputError, unknown
from silab.designs.flows.conjoints import Conjoint, words
from silab.designs.flows.draws import tasks_of
from silab.designs.flows.html_text import unmarked
from silab.designs.flows.model import Judgement, Option
from silab.designs.model import Design
from silab.evidence.columns import MISSING, apart_from, match
from silab.evidence.exports import Export
from silab.evidence.long_files import long_file, person_column, person_in
from silab.evidence.people import AnswerColumn
from silab.journal.answers import Response
from silab.questions.forms import number_text
from silab.questions.logic import as_number
from silab.tables import Row, Table

Place = tuple[int, int]  # a task and a profile
Given = tuple[object, float | None] | None  # an answer's label and value, or None if it is unusable

_CHOSEN = {"1": 1.0, "0": 0.0, "true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}


class Judged(NamedTuple):
    outcome: str
    place: Place
    value: float | None  # 1 if chosen and 0 if not, or the rating. None if the answer was unusable or off the scale.


@dataclass
class Judge:
    who: Response
    factors: Mapping[str, str]
    group: str | None = None  # a person's, by the column that --by names
    profiles: dict[Place, Mapping[str, str]] = field(default_factory=dict)
    judged: list[Judged] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)  # the outcome of each answer that has no value
    again: list[bool] = field(default_factory=list)  # for each choice that came twice, whether it was the same
    unplaced: int = 0  # answers whose profiles are unknown

    def hear(self, judgements: Sequence[Judgement], answers: Mapping[str, Given]) -> "Judge":
        """A task that comes twice counts once, by the answer to its first question in the file."""
        first: dict[tuple[str, int, int], dict[int, float | None]] = {}
        for one in (one for one in judgements if one.question in answers):
            label, value = answers[one.question] or (None, None)
            values: dict[int, float | None] = dict.fromkeys(one.profiles, None if one.chosen else value)
            if one.chosen and label in one.chosen:
                values = {profile: float(profile == one.chosen[label]) for profile in one.profiles}
            if (earlier := first.setdefault((one.outcome, one.task, min(one.profiles)), values)) is not values:
                self.again += [earlier == values] * bool(
                    one.chosen and None not in (*earlier.values(), *values.values())
                )
            elif any((one.task, profile) not in self.profiles for profile in one.profiles):
                self.unplaced += 1
            else:
                self.judged += [Judged(one.outcome, (one.task, profile), its) for profile, its in values.items()]
                self.lost += [one.outcome] * (None in values.values())
        return self


def subjects(case: Case, design: Design, conjoint: Conjoint) -> Iterator[Judge]:
    given: defaultdict[tuple[str, str], dict[str, Given]] = defaultdict(dict)
    for one in case.answers.where(lambda one: one.question_id in conjoint.questions):
        given[one.subject_id, one.strategy][one.question_id] = (one.answer, one.value) if one.status == "ok" else None
    if step := conjoint.drawn:
        for who, subject in case.dealt():
            if answers := given.get((who.subject_id, who.strategy)):
                judge = Judge(who, {name: subject.levels[name] for name in design.factors})
                for place, levels in tasks_of(step, subject.seed, subject.who).items():
                    judge.profiles[place] = dict(zip(step.attributes, levels, strict=True))
                yield judge.hear(conjoint.judgements, answers)
        return
    for who, walker in case.walked() if case.walked and given else ():
        if answers := given.get((who.subject_id, who.strategy)):
            fields = {name: unmarked(value) for name, value in walker.memory.fields.items()}
            factors = {name: walker.subject.levels[name] for name in design.factors}
            yield Judge(who, factors, profiles=dict(conjoint.shown(fields.get))).hear(conjoint.judgements, answers)


class _Spelling:
    """A file's attributes and levels, as the design spells them. Only a script's may be new."""

    def __init__(self, conjoint: Conjoint) -> None:
        self._conjoint, self._pair = conjoint, lru_cache(maxsize=4096)(self._read)

    def profile(self, row: Row, shown: Mapping[str, str]) -> dict[str, str]:
        try:
            return dict(self._pair(name, level) for name, level in shown.items())
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None

    def _read(self, name: str, text: str) -> tuple[str, str]:
        attributes = self._conjoint.attributes
        if (attribute := match(name, attributes)) is None and self._conjoint.drawn:
            raise unknown("attribute", name, attributes)
        levels = attributes.get(attribute or "", ())
        numbers = {as_number(one): one for one in levels if as_number(one) is not None}
        level = match(text, levels) or numbers.get(as_number(text)) or {words(one): one for one in levels}.get(text)
        if level is None and self._conjoint.drawn:
            raise unknown(f"level of {attribute}", text, levels)
        return attribute or name, level or text


def people(path: Path, design: Design, conjoint: Conjoint, by: str | None, names: Sequence[str]) -> list[Judge]:
    """`names` are the attributes that subjects met."""
    if table := long_file(path, design):
        return _in_rows(table, design, conjoint, by, names)
    export, spelling, found = Export(path, design), _Spelling(conjoint), []
    table, judgements = export.table, [one for one in conjoint.judgements if one.question in export.columns]
    places = {(one.task, profile) for one in judgements for profile in one.profiles}
    columns = {name: table.require(name) for place in sorted(places) for its in conjoint.fields(*place) for name in its}
    grouped = table.find(by) if by else None
    for person in export.people():
        row, answers = person.row, dict[str, Given]()
        for id_, given in person.answers.items():
            answers[id_] = (
                (given.label, None if given.off_scale else given.value) if isinstance(given, Option) else (None, given)
            )
        judge = Judge(Response(subject_id=row.place, strategy=PEOPLE), person.levels, _group(row, grouped))
        fields = {name: row.label(column) for name, column in columns.items()}
        judge.profiles = {place: spelling.profile(row, shown) for place, shown in conjoint.shown(fields.get)}
        found.append(judge.hear(judgements, answers))
    return found


def _group(row: Row, column: str | None) -> str | None:
    text = row.label(column) if column else None
    return None if text == MISSING else text


def _chosen(row: Row, column: str) -> float | None:
    if (text := row.text(column)) in (None, MISSING):
        return None
    number = as_number(str(text))
    if (value := _CHOSEN.get(str(text).casefold() if number is None else number_text(number))) is None:
        raise InputError(
            f"{row.place}: {column} is 1 for a chosen profile and 0 for any other, not {str(text)[:60]!r}."
        )
    return value


def _outcome_column(table: Table, outcome: str, *, only_choice: bool) -> str | None:
    """One such as `chosen` or `ChosenCandidate` wins, since `choice` often holds the chosen profile's number."""
    usual = [name for name in table.columns if only_choice and name.casefold().startswith(("chosen", "selected"))]
    if len(usual) == 1 and outcome == "choice":
        return usual[0]
    return table.find(outcome) or (usual[0] if len(usual) == 1 else None)


def _in_rows(table: Table, design: Design, conjoint: Conjoint, by: str | None, names: Sequence[str]) -> list[Judge]:
    outcomes, asks = conjoint.outcomes, {ask.question.id: ask for ask in design.asks}
    one_choice = sum(bool(one.chosen) for one in outcomes.values()) == 1
    found = {
        name: _outcome_column(table, name, only_choice=one_choice and bool(one.chosen))
        for name, one in outcomes.items()
    }
    if not (columns := {name: column for name, column in found.items() if column}):
        if design.pages.repeats and not all(map(table.find, names)):
            return []  # it is the within-subject design's
        table.require(*outcomes)
    ratings = {
        name: AnswerColumn(table, column, asks[outcomes[name].question])
        for name, column in columns.items()
        if not outcomes[name].chosen
    }
    whose, attributes = person_column(table), {name: table.require(name) for name in names}
    grouped = by and table.find(by if by in design.factors else apart_from(by, [*names, *columns.values()]))
    spelling, judges = _Spelling(conjoint), dict[str, Judge]()
    for number, row in enumerate(table.rows()):
        name = person_in(row, whose)
        if not (judge := judges.get(name)):
            judge = judges[name] = Judge(Response(subject_id=name, strategy=PEOPLE), {}, _group(row, grouped))
        if judge.group != (group := _group(row, grouped)):
            if judge.group and group:
                raise InputError(
                    f"{row.place}: {whose} {name} has two values of {grouped}, so people cannot be split by it."
                    " Give each person an id of their own, and the same value in every row."
                )
            judge.group = judge.group or group
        values = {one: ratings[one].value(row) if one in ratings else _chosen(row, its) for one, its in columns.items()}
        if any(value is not None for value in values.values()):
            shown = {attribute: row.label(column) or "" for attribute, column in attributes.items()}
            judge.profiles[number, 0] = spelling.profile(row, {k: v for k, v in shown.items() if v or conjoint.drawn})
            judge.judged += [Judged(outcome, (number, 0), value) for outcome, value in values.items()]
    return list(judges.values())
