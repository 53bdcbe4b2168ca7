"""Correcting simulated answers with a small human sample of the same personas."""

import re
from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from statistics import fmean
from typing import TypedDict

from silab.analyses.base import Case
from silab.analyses.correction.simulated import Selection, Simulated
from silab.base.errors import InputError
from silab.designs.model import Ask
from silab.designs.protocols import protocol_index, questions_of
from silab.designs.questionnaires.ordering.scales import scale_among
from silab.designs.questionnaires.words import non_answers_in
from silab.evidence.columns import match
from silab.evidence.personas import (
    NO_WEIGHT,
    WITHOUT_WEIGHTS,
    HumanFile,
    open_simulated,
    read_simulated,
    varied_weight_column,
    weights_in,
)
from silab.journal.answers import Answers
from silab.languages.locales import ENGLISH
from silab.scoring.protocol import Protocol, ResponseRange
from silab.scoring.samples import is_kept
from silab.stats import ppi
from silab.tables import DataTable

FORMAT = 1
FEWEST_PEOPLE, FEWEST_OTHERS = 5, 2
ROUGH_BELOW = 20  # people in a condition
MOST_LISTED = 12
LEAST_WEIGHT = 1e-6  # in place of 0, so that any group of personas has a mean
_WORD = re.compile(r"[^\W\d]")


class Sizes(TypedDict):
    condition: str | None
    people: int
    personas: int
    answered: int  # personas with a simulated answer


class Estimated(TypedDict):
    estimate: float
    interval: list[float] | None


class Corrected(TypedDict):
    format: int
    share: list[float]  # the values that are counted; with none, it is a mean
    share_of: list[str]  # the same, by label where one is known
    questions: list[str]  # one, or two for a difference between questions
    conditions: list[Sizes]
    human_only: Estimated
    simulated_only: Estimated
    corrected: Estimated
    weights: list[float]
    weighted: bool  # by the personas' survey weights
    paired: bool
    people: int
    worth: float
    ranges: dict[str, list[float]]
    provenance: dict[str, str | bool | None]
    warnings: list[str]


def correct(
    source: Case | Path, human: Path, selection: Selection, share: Sequence[str] = (), weight: str | None = None
) -> Corrected:
    """`source` is a run or an export. With `share`, the share of answers that are one of those.

    `weight` is the export's column of survey weights, or `none`.
    """
    notes: list[str] = []
    asks: dict[str | None, Ask] = {}  # by condition, where a run says how its question was answered
    protocols: Mapping[str, Protocol]
    if isinstance(source, Path):
        table = open_simulated(source)
        simulated = Simulated(read_simulated(table, selection.column), selection, str(source))
        members = _weights_of_table(table, selection.column, weight)
        protocols = protocol_index()
    else:
        simulated, protocols = Simulated(source.answers, selection, source.name), source.evidence.published
        members = _weights_of_run(source, weight)
        notes += [f"The run is unfinished. {source.manifest.unfinished}"] if source.manifest.unfinished else []
        every = {ask.question.id: ask for design in source.designs if not protocols for ask in design.asks}
        asks = {name: every[id_] for name, id_ in simulated.questions.items() if id_ in every}
    asked = {id_ for ids in simulated.asked.values() for id_ in ids}
    responses = _ranges(simulated, protocols, notes)
    file = HumanFile(human, simulated.names, simulated.column, simulated.provenance.get("protocol_id"))
    if len(simulated.conditions) > 1:
        file.require_conditions()
    people = {}
    for name in simulated.conditions:
        said = file.answers(name, simulated.questions[name], asks.get(name), simulated.labels(name))
        people[name] = _by_person(said, responses.get(name), f"People in {name!r}" if name else "People", notes)
    notes += file.notes()
    given = [value for answers in people.values() for value in answers.values()]
    seen = simulated.values.union(given)
    counted = {name: _counted(share, asks.get(name), simulated.labels(name), seen) for name in people}
    if not share and len({tuple(counts) for counts in counted.values()}) > 1:
        raise InputError("These two questions have different options. Say which answers to count, with --share.")
    if not (share or asks or responses or seen <= {0, 1}):
        _require_order(simulated.labels(simulated.conditions[0]))
    personas = asked.union(*people.values())
    survey_weights = _survey_weights(members, personas)
    if weight != NO_WEIGHT:
        file.require_weighed_by(survey_weights)
    conditions, sizes = [], list[Sizes]()
    for name, answers in people.items():
        predicted = simulated.by_persona(name, hits := set(counted[name].values()))
        where = f" in {name!r}" if name else ""
        _require_enough(f"{human}{where}", list(answers), asked, predicted.keys())
        values = {id_: float(answer in hits) if hits else answer for id_, answer in answers.items()}
        conditions.append(ppi.ConditionSamples(values, predicted, sorted(personas - predicted.keys()), survey_weights))
        sizes.append({"condition": name, "people": len(answers), "personas": len(personas), "answered": len(predicted)})
        if unanswered := len(personas) - len(predicted):
            notes.append(
                f"Personas with no usable simulated answer{where}: {unanswered:,}, of whom"
                f" {len(answers.keys() - predicted.keys()):,} are among your people. All are kept, and predicted at the"
                " mean of the rest. Only the simulated-only estimate leaves them out."
            )
        if len(answers) < ROUGH_BELOW:
            notes.append(f"With fewer than {ROUGH_BELOW} people{where}, the intervals are rough.")
    if strangers := sorted(personas - asked):
        notes.append(
            f"People whose persona_id is in none of these rows, such as {strangers[0]!r:.60}: {len(strangers):,}."
        )
    scales = [ask.question.scale.values() for ask in asks.values() if ask.question.scale]
    ranges = [
        *((response["min"], response["max"]) for response in responses.values()),
        *((min(values), max(values)) for values in (*scales, simulated.values)),
    ]
    found, first = ppi.correct(conditions, ranges), counted[simulated.conditions[0]]
    human_only, simulated_only, corrected = (
        Estimated(estimate=estimated.estimate, interval=estimated.interval)
        for estimated in (found.human_only, found.simulated_only, found.corrected)
    )
    return {
        "format": FORMAT,
        "share": sorted(set(first.values())),
        "share_of": sorted(first, key=first.__getitem__),
        "questions": [id_ for id_ in dict.fromkeys(map(simulated.questions.get, people)) if id_],
        "conditions": sizes,
        "human_only": human_only,
        "simulated_only": simulated_only,
        "corrected": corrected,
        "weights": found.weights,
        "weighted": survey_weights is not None,
        "paired": found.paired,
        "people": found.people,
        "worth": found.worth,
        "ranges": {"human": [min(given), max(given)], "simulated": [min(simulated.values), max(simulated.values)]},
        "provenance": {**simulated.provenance, "generated": simulated.generated, "human": human.name},
        "warnings": notes,
    }


def _weights_of_table(table: DataTable, condition: str, weight: str | None) -> dict[str, float]:
    if weight == NO_WEIGHT:
        return {}
    if weight:
        return weights_in(table, table.require(weight))
    if column := varied_weight_column(table, condition):
        raise InputError(
            f"{table.source}: if its column {column} holds survey weights, give --weight {column}. {WITHOUT_WEIGHTS}"
        )
    return {}


def _weights_of_run(run: Case, weight: str | None) -> dict[str, float]:
    if weight not in (None, NO_WEIGHT):
        raise InputError(f"A run has its pack's weights, so --weight can only be {NO_WEIGHT}.")
    if weight or "pack" not in run.manifest.content:
        return {}
    return {id_.casefold(): member.weight for id_, member in run.panel.pack.members.items()}


def _survey_weights(members: Mapping[str, float], personas: Set[str]) -> dict[str, float] | None:
    """Those of `members`, if they differ. A person who is not among them has their mean."""
    known = [members[id_] for id_ in sorted(personas) if id_ in members]
    if len(set(known)) < 2:
        return None
    mean = fmean(known)
    return {id_: max(members.get(id_, mean) / mean, LEAST_WEIGHT) for id_ in personas}


def _ranges(
    simulated: Simulated, protocols: Mapping[str, Protocol], notes: list[str]
) -> dict[str | None, ResponseRange]:
    """Each condition's range, if the protocol is known. Its rule for excluding answers is applied to `simulated`."""
    if not (name := match(simulated.provenance.get("protocol_id") or "", protocols)):
        return {}
    rule = protocols[name]["response"]
    if rule.get("exclude_outside") and (excluded := simulated.keep(lambda value: is_kept(rule, value, name))):
        notes.append(_exclusion_note("Simulated answers", rule, excluded))
    ranges = {
        key: limits for key, asked in simulated.questions.items() if (limits := _range_of(protocols[name], asked))
    }
    if any(
        not any(limits["min"] <= value <= limits["max"] for limits in ranges.values())
        for value in simulated.values
        if ranges
    ):
        notes.append(f"The simulated values are not on the range of {name}, so people's were not checked against it.")
        return {}
    return ranges


def _range_of(protocol: Protocol, question_id: str | None) -> ResponseRange | None:
    """The range of one row's value. The protocol's own is that of a subject's total over its questions."""
    for condition in protocol["conditions"]:
        questions = {question.id: question for question in questions_of(protocol, condition)}
        if len(questions) > 1 and (name := match(question_id or "", questions)):
            question = questions[name]
            values = (0.0, 1.0) if question.several else question.span or list(question.choices.values())
            return {"type": "numeric", "min": min(values), "max": max(values), "unit": ""} if values else None
    return protocol["response"]


def _by_person(answers: Answers, rule: ResponseRange | None, who: str, notes: list[str]) -> dict[str, float]:
    """Each person's value, but for those that the protocol's rule excludes."""
    values: dict[str, float] = {}
    excluded = 0
    for response in answers:
        assert response.value is not None
        if (id_ := (person := str(response.persona_id)).casefold()) in values:
            raise InputError(f"{response.line}: {person!r:.60} answers twice. Keep one row for each person.")
        if rule and not is_kept(rule, response.value, response.line):
            excluded += 1
        else:
            values[id_] = response.value
    notes += [_exclusion_note(who, rule, excluded)] if rule and excluded else []
    return values


def _exclusion_note(who: str, rule: ResponseRange, count: int) -> str:
    bounds = f"{rule['min']:,.12g} and {rule['max']:,.12g}"
    return f"{who} at or beyond {bounds} are left out, by the protocol's rule: {count:,}."


def _counted(
    share: Sequence[str], ask: Ask | None, chosen: Mapping[str, float | None], seen: Set[float]
) -> dict[str, float]:
    """The values whose share is estimated, by name. The codes of unordered options have no mean."""
    if ask and ask.question.options and not share:
        options = ask.question.options
        if len(options) > 2:
            listed = ", ".join(list(options)[:MOST_LISTED])
            if len(options) > MOST_LISTED:
                listed += ", ..."
            raise InputError(
                f"The options of {ask.question.id} have no order, and so no mean. Say which to count with --share:"
                f" {listed}."
            )
        # As a pilot does, it counts the first. But the mean of 0 and 1 is already a share, of the option worth 1.
        label = max(options, key=options.__getitem__) if {*options.values()} == {0, 1} else next(iter(options))
        return {label: options[label]}
    counted, labels = {}, ask.question.choices if ask else chosen
    for text in share:
        try:
            value: float | None = float(text)
            named = [label for label, code in labels.items() if code == value]
            name = named[0] if len(named) == 1 else f"{value:g}"
        except ValueError:
            value = labels.get(name := match(text, labels) or "")
        if value is None or value not in seen:
            ends = f"{min(seen):g} to {max(seen):g}"
            raise InputError(f"--share {text!r:.60}: nobody gave that value. They run from {ends}.")
        counted[name] = value
    return counted


def _require_order(labels: Mapping[str, float | None]) -> None:
    """Unlike a run, a table does not say whether its options have an order, so their words must show one."""
    coded = sorted((value, label) for label, value in labels.items() if value is not None)
    in_order = [label for _, label in coded]
    if not any(map(_WORD.search, in_order)) or scale_among(in_order, non_answers_in(ENGLISH)) == in_order:
        return
    listed = ", ".join(f"{label:.60} = {value:g}" for value, label in coded[:MOST_LISTED])
    if len(coded) > MOST_LISTED:
        listed += f", and {len(coded) - MOST_LISTED:,} more"
    raise InputError(
        f"These answers show no order, and so have no mean: {listed}. Say which to count with --share. If they are a"
        " scale, give the run's folder, or delete the column 'answer'."
    )


def _require_enough(place: str, people: list[str], asked: Set[str], answered: Set[str]) -> None:
    if not people:
        raise InputError(f"{place}: no row has a value for this question and condition.")
    if asked.isdisjoint(people):
        raise InputError(
            f"{place}: no persona_id, such as {people[0]!r:.60}, is among those simulated, such as {min(asked)!r:.60}."
            " Each person must be simulated too: build a pack from your respondents, and run it with --pack."
        )
    if len(people) < FEWEST_PEOPLE:
        raise InputError(f"{place}: only {len(people)} people have an answer. It takes {FEWEST_PEOPLE} or more.")
    if (others := len(answered - set(people))) < FEWEST_OTHERS:
        raise InputError(
            f"{place}: {len(answered) - others:,} of the {len(answered):,} personas with a simulated answer have a"
            " human one, so the simulation has nobody to add. Simulate more personas from the same population, best"
            " several times as many."
        )
