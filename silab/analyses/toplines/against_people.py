"""A pilot against real answers to the same questionnaire, on the three axes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from silab.analyses.fidelity.results import Scores
from silab.analyses.fidelity.scores import score_answers
from silab.evidence.observations import UNKNOWN, Observations
from silab.journal.answers import Answers, Response, factor_column
from silab.questions.forms import number_text
from silab.questions.question import Question
from silab.scoring.own_people import with_human_results
from silab.scoring.protocol import Protocol, ProtocolCondition
from silab.scoring.samples import Sample

EVERYONE = "everyone"


@dataclass(frozen=True)
class _Scored:
    """One question split by one factor, as a protocol. Its effect is the last level against the first."""

    question: Question
    factor: str  # empty where there are none
    levels: list[str]

    @property
    def id(self) -> str:
        return f"{self.question.id} by {self.factor}" if self.factor else self.question.id

    def value(self, value: float) -> float:
        """Of two unordered options, the first counts 1."""
        return value if self.question.has_mean else float(value == next(iter(self.question.choices.values())))

    def protocol(self, seen: Iterable[float]) -> Protocol:
        binary = not self.question.has_mean
        values = [0, 1, *seen]
        low, high = (0, 1) if binary else self.question.span or (min(values), max(values))
        unit = f"1 = {next(iter(self.question.choices))}" if binary else self.question.id
        conditions: list[ProtocolCondition] = [
            {"condition_id": level, "label": level, "prompt": ""} for level in self.levels
        ]
        return {
            "protocol_id": self.id,
            "name": self.id,
            "domain": "",
            "paradigm": "",
            "source": "",
            "response": {"type": "binary" if binary else "numeric", "min": low, "max": high, "unit": unit},
            "conditions": conditions,
            "anchors": {},
            "effect": {"a": self.levels[-1], "b": self.levels[0]} if len(self.levels) > 1 else None,
            "shape": None,
            "notes": "",
        }

    def rescored(self, response: Response) -> Response | None:
        """As an audit's response would be, or None for an off-scale answer."""
        shares: dict[float, float] = defaultdict(float)
        for key, share in (response.probabilities or {}).items():
            if key not in self.question.off_scale:
                shares[self.value(float(key))] += share
        if response.status == "ok" and response.value is None and not shares:
            return None
        probabilities = {number_text(value): share / sum(shares.values()) for value, share in shares.items()}
        return response._replace(
            question_id="",
            option_order=None,
            protocol_id=self.id,
            condition_id=self.level(response),
            value=self.value(response.value) if response.value is not None else next(iter(shares), None),
            probabilities=probabilities or None,
            trial_id="",  # it counts once for each factor
        )

    def level(self, response: Response) -> str:
        return str(response.labels[factor_column(self.factor)]) if self.factor else EVERYONE


def score_against(people: Observations, answers: Answers) -> dict[str, Scores]:
    """For each strategy, the scores of every question that has a mean or two options, split by each factor in turn."""
    design = people.design.without_tasks()
    splits = {factor: list(levels) for factor, levels in design.factors.items()} or {"": [EVERYONE]}
    scored: dict[str, list[_Scored]] = {}
    for question in (ask.question for ask in design.asks):
        is_scorable = not question.several and (question.has_mean or len(question.choices) == 2)
        if is_scorable and np.isfinite(people.answers_to(question).drawn()).any():
            only = design.only[question.id]
            scored[question.id] = [
                _Scored(question, factor, [level for level in levels if level in only.get(factor, levels)])
                for factor, levels in splits.items()
            ]
    simulated: dict[str, list[Response]] = defaultdict(list)
    seen: dict[str, set[float]] = defaultdict(set)
    for response in answers if scored else ():
        for split in scored.get(response.question_id, ()):
            if rescored := split.rescored(response):
                simulated[response.strategy].append(rescored)
                seen[split.id] |= {*map(float, rescored.probabilities or ()), rescored.value or 0}
    protocols = {split.id: _with_people(split, people, seen[split.id]) for each in scored.values() for split in each}
    left_out = [ask.question.id for ask in design.asks if ask.question.id not in scored]
    results = {strategy: score_answers(responses, protocols) for strategy, responses in simulated.items()}
    for scores in results.values():
        scores["provenance"]["human"] = people.file
        if left_out:
            scores["suite"]["warnings"].append(f"No score for {', '.join(left_out)}: no human mean to set it against.")
    return results


def _with_people(split: _Scored, people: Observations, simulated: set[float]) -> Protocol:
    values = people.answers_to(split.question).drawn()
    place = people.cell_among([{split.factor: level} for level in split.levels] if split.factor else [{}])
    counted = np.isfinite(values) & (place != UNKNOWN)
    protocol = split.protocol([*simulated, *map(split.value, np.unique(values[counted]).tolist())])
    samples = {level: Sample(protocol, level) for level in split.levels}
    for number, sample in enumerate(samples.values()):
        distinct, counts = np.unique(values[counted & (place == number)], return_counts=True)
        for value, count in zip(distinct.tolist(), counts.tolist(), strict=True):
            sample.add(split.value(value), times=count)
    return with_human_results(protocol, samples, people.file)
