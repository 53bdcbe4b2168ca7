"""A pilot's rows, gathered by strategy and question into arrays with one entry a subject."""

import json
from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from silab.analyses.base import Case
from silab.designs.model import Design
from silab.journal.answers import Response, factor_column
from silab.questions.forms import number_text
from silab.questions.question import Question
from silab.stats.cells import Ints, Measured, Range
from silab.stats.paired import Floats
from silab.stats.tails import has_room_for_tail

MOST_QUOTED = 5


@dataclass
class Gathered:
    """The answers to one question, usable or not. With probabilities, a subject counts as its whole distribution."""

    question: Question
    statuses: Counter[str] = field(default_factory=Counter)
    personas: list[str | None] = field(default_factory=list)
    quoted: list[str] = field(default_factory=list)
    pooled: bool = False
    _columns: defaultdict[object, "array[float]"] = field(default_factory=lambda: defaultdict(lambda: array("d")))

    @property
    def labels(self) -> list[str]:
        return [*self.question.choices, *self.question.off_scale]

    def add(self, response: Response, cell: int, cluster: int, weight: float) -> None:
        self.statuses[response.status] += 1
        usable = response.status == "ok"
        if usable and self.question.free_text and response.answer and len(self.quoted) < MOST_QUOTED:
            self.quoted.append(str(response.answer))
        self.pooled |= usable and bool(response.probabilities)
        shares, values = (self._shares(response), self._values(response)) if usable else ({}, {})
        on_scale = sum(values.values())
        mean = sum(value * share for value, share in values.items()) / on_scale if on_scale else 0
        first = response.option_order and response.option_order[0]
        figures: dict[object, float] = {
            "cell": cell,
            "cluster": cluster,
            "weight": weight,
            "usable": usable,
            "on_scale": on_scale,
            "mean": mean,
            "variance": sum(share * (value - mean) ** 2 for value, share in values.items()) / (on_scale or 1),
            "first_shown": self.labels.index(first) if first and self.question.choices else -1,
            **{("share", label): shares.get(label, 0) for label in self.labels},
        }
        for name, figure in figures.items():
            self._columns[name].append(figure)
        self.personas.append(response.persona_id)

    def _shares(self, response: Response) -> Mapping[str, float]:
        """How likely the subject is to choose each label."""
        if not self.question.choices:
            return {}
        if not response.probabilities or self.question.correct is not None:
            return dict.fromkeys(response.answer if isinstance(response.answer, list) else [str(response.answer)], 1.0)
        shares: dict[str, float] = defaultdict(float)
        if self.question.several:
            for chosen, share in response.probabilities.items():
                for label in json.loads(chosen):
                    shares[label] += share
            return shares
        keys = {label: number_text(value) for label, value in self.question.choices.items()}
        if len(set(keys.values())) < len(keys):  # probabilities are kept by value, which then hides the label
            return {str(response.answer): 1.0}
        return {label: response.probabilities.get(keys.get(label, label), 0) for label in self.labels}

    def _values(self, response: Response) -> dict[float, float]:
        """The subject's probability of each value on the scale."""
        if self.question.several and self.question.correct is None:
            return {}
        if response.probabilities:
            shares = response.probabilities.items()
            return {float(key): p for key, p in shares if key not in self.question.off_scale and key[0] != "["}
        return {} if response.value is None else {response.value: 1.0}

    def column(self, name: object) -> Floats:
        return np.array(self._columns[name], dtype=np.float64)

    def whole(self, name: str) -> Ints:
        return self.column(name).astype(np.int64)

    @property
    def usable(self) -> NDArray[np.bool_]:
        return self.column("usable") > 0

    def scores(self, label: str | None, *, weighted: bool) -> Measured:
        """The value on the scale or, given a label, whether it was chosen."""
        weights = self.column("weight") if weighted else np.ones(len(self.personas))
        if label is None:
            scores = self._scores(self.column("mean"), weights, self.column("on_scale"), self.question.span)
            return with_tail(scores, self.question)
        return self._scores(self.column(("share", label)), weights, self.column("usable"), (0, 1))

    @property
    def off_scale(self) -> Floats:
        return sum((self.column(("share", off)) for off in self.question.off_scale), np.zeros(len(self.personas)))

    def share_on_scale(self, label: str) -> Measured:
        """Whether a label was chosen, among those who chose none of the off-scale options."""
        on_scale = np.clip(self.column("usable") - self.off_scale, 0, 1).round(12)
        chosen = np.divide(self.column(("share", label)), on_scale, out=np.zeros_like(on_scale), where=on_scale > 0)
        return self._scores(chosen, np.ones_like(on_scale), on_scale, (0, 1))

    def _scores(self, values: Floats, weights: Floats, counted: Floats, possible: Range | None) -> Measured:
        ends = possible if self._allows_for_ends(values[counted > 0]) else None
        return Measured(values, weights * counted, self.whole("cluster"), ends, weights * ~self.usable)

    def _allows_for_ends(self, given: Floats) -> bool:
        """Whether a subject who was not drawn may well answer at an end of the range."""
        if self.pooled and not any(self.personas):  # these are repeats of one prompt
            return False
        # A number's range may be far wider than any answer. But where most are the same, the rest can be anywhere.
        return bool(self.question.choices) or 2 * np.unique(given, return_counts=True)[1].max(initial=0) > len(given)


def with_tail(scores: Measured, question: Question) -> Measured:
    given = scores.values[scores.weights > 0]
    return replace(scores, long_tail=bool(question.number) and has_room_for_tail(given, question.span))


def gather(case: Case, design: Design) -> dict[tuple[str, str], Gathered]:
    """By (strategy, question id)."""
    questions = [ask.question for ask in design.asks]
    gathered = {(strategy, one.id): Gathered(one) for strategy in case.spec.strategies for one in questions}
    columns = [factor_column(factor) for factor in design.factors]
    cells: dict[tuple[object, ...], int] = {tuple(cell.values()): place for place, cell in enumerate(design.cells)}
    clusters: dict[str, int] = {}
    for response in case.answers:
        persona = response.persona_id
        cluster = clusters.setdefault(persona or response.subject_id, len(clusters))
        weight = case.panel.pack.members[persona].weight if persona else 1.0
        cell = cells[tuple(response.labels[column] for column in columns)]
        gathered[response.strategy, response.question_id].add(response, cell, cluster, weight)
    return gathered
