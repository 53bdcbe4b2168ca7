"""One question's simulated answers by persona, to be matched with people's."""

import math
from collections import ChainMap, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from silab.analyses.fidelity.tally import answer_in
from silab.base.errors import InputError, unknown
from silab.evidence.columns import match, spelling
from silab.evidence.personas import CONDITION
from silab.journal.answers import COLUMNS, Response
from silab.scoring.samples import Distribution, normalised
from silab.stats.estimates import by_persona

_FLAGS = {"protocol_id": "--protocol", "strategy": "--strategy", "question_id": "--question"}


@dataclass(frozen=True)
class Selection:
    """Which rows to use. Anything may be left out of which the rows hold only one."""

    protocol: str | None = None
    question: str | None = None
    strategy: str | None = None
    conditions: tuple[str, ...] = ()  # one, or two for a difference
    column: str = CONDITION  # the column that names a row's condition


def _text(response: Response, column: str) -> str | None:
    cell = response.labels[column] if column in response.labels else getattr(response, column)
    return None if cell in (None, "") else str(cell)


class Simulated:
    """The selected rows in the standard wording. It refuses to pool what the user may not have meant to."""

    def __init__(self, responses: Iterable[Response], selection: Selection, source: str) -> None:
        self.column = selection.column
        self.values: set[float] = set()
        self.provenance: dict[str, str | None] = {}
        self.generated = False
        self.questions: dict[str | None, str | None] = {}  # by condition
        self.asked: defaultdict[str | None, set[str]] = defaultdict(set)  # by condition, however they answered
        self._labels: defaultdict[str | None, dict[str, float | None]] = defaultdict(dict)
        self._answers: defaultdict[str | None, list[tuple[str, Distribution]]] = defaultdict(list)
        self._source = source
        wanted = {"protocol_id": selection.protocol, "strategy": selection.strategy, "question_id": selection.question}
        filters = {column: [name] for column, name in wanted.items() if name}
        if selection.conditions:
            filters[self.column] = list(selection.conditions)
        # For each filter, the values in the rows that passed the filters before it.
        met: dict[str, dict[str, None]] = {column: {} for column in filters}
        for response in responses:
            if self.column not in COLUMNS and self.column not in response.labels:
                raise InputError(f"{source}: {unknown('column', self.column, [*COLUMNS, *response.labels])}")
            if not response.variant and _passes(response, filters, met):
                self._add(response, selection.conditions)
        for column, names in filters.items():
            for name in names:
                if not match(name, met[column]):
                    raise InputError(f"{source}: {unknown(column.removesuffix('_id'), name, met[column])}")
        if not self.values:
            raise InputError(f"{source}: none of these rows has both a persona_id and a usable value.")
        self.conditions: list[str | None] = [*selection.conditions] or [*self.questions]
        used = {"protocol_id": [self.provenance.get("protocol_id")], "question_id": [*self.questions.values()]}
        # For each column that selects rows, every name that was simulated.
        self.names = {
            column: [name for name in met.get(column, names) if name]
            for column, names in {**used, self.column: self.conditions}.items()
        }

    def _add(self, response: Response, chosen: tuple[str, ...]) -> None:
        own = _text(response, self.column)
        condition, question = match(own or "", chosen) or own, response.question_id or None
        for column in ("protocol_id", "strategy", "model", "elicit", "pack"):
            if column != self.column:
                text = _text(response, column)
                self._require_one(column, self.provenance.setdefault(column, text), text)
        if not chosen and self.questions:
            self._require_one(self.column, next(iter(self.questions)), condition)
        self._require_one("question_id", self.questions.setdefault(condition, question), question)
        self.generated = response.generated
        if persona := (response.persona_id or "").casefold():
            self.asked[condition].add(persona)
        if response.status not in ("", "ok"):
            return
        if isinstance(response.answer, str):
            self._labels[condition][response.answer] = response.value
        if (answer := answer_in(response)) is not None and persona:
            shares = answer if isinstance(answer, dict) else {answer: 1.0}
            self._answers[condition].append((persona, shares))
            self.values.update(shares)

    def _require_one(self, column: str, first: str | None, now: str | None) -> None:
        if first != now and spelling(first) != spelling(now):
            flag = "--condition, or two with --difference" if column == self.column else _FLAGS.get(column)
            remedy = f"Choose one with {flag}." if flag else "Put each in a file of its own."
            raise InputError(f"{self._source}: it has more than one {column}, such as {first!r} and {now!r}. {remedy}")

    def keep(self, kept: Callable[[float], bool]) -> int:
        """Leaves out the other values, and counts the answers that have none left."""
        before = sum(map(len, self._answers.values()))
        for answers in self._answers.values():
            left = ((id_, {value: p for value, p in shares.items() if kept(value)}) for id_, shares in answers)
            answers[:] = [(id_, normalised(shares)) for id_, shares in left if shares]
        self.values = set(filter(kept, self.values))
        if not self.values:
            raise InputError(f"{self._source}: every value is outside the protocol's range.")
        return before - sum(map(len, self._answers.values()))

    def by_persona(self, condition: str | None, counted: Collection[float]) -> dict[str, float]:
        """Each persona's mean or, if any values are `counted`, its probability of giving one of them."""

        def expected(shares: Mapping[float, float]) -> float:
            return math.fsum(p * (value in counted if counted else value) for value, p in shares.items())

        return by_persona((persona, expected(shares)) for persona, shares in self._answers[condition])

    def labels(self, condition: str | None) -> dict[str, float | None]:
        """The value of each label that some subject chose, None off the scale. Two questions may code one apart."""
        return dict(ChainMap(self._labels[condition], *self._labels.values()))


def _passes(response: Response, filters: Mapping[str, list[str]], met: Mapping[str, dict[str, None]]) -> bool:
    for column, names in filters.items():
        if (text := _text(response, column)) is None:
            return False
        met[column][text] = None
        if not match(text, names):
            return False
    return True
