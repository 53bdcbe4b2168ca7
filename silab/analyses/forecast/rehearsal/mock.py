"""Made-up people, to try an analysis on. They go through the survey as real ones would."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

from silab.analyses.forecast.rehearsal.expected import Expectations
from silab.analyses.forecast.results import ForecastFigures
from silab.base.seeds import seeded
from silab.designs.flows.factors import dealt
from silab.designs.flows.model import Flow
from silab.designs.flows.rehearsing.stand_in import StandIn, conversed
from silab.designs.flows.showing import ShownBox
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Cell, Design
from silab.questions.forms import Given, Number
from silab.tables.qualtrics import MADE_UP

TYPICAL_A_CELL = 100


class _MockPerson(StandIn):
    """Answers as is expected, or else evenly."""

    def __init__(self, walker: Walker, expected: Expectations) -> None:
        super().__init__(walker)
        self._expected = expected

    def _box(self, box: ShownBox, wanted: list[str]) -> Given | None:
        if box.box.kind == "text":
            return self._draw.choice([MADE_UP, *wanted])
        shares = self._expected.shares(self._walker, box.box)
        if isinstance(box.form, Number) and any(shares.values()):
            return _nearest_allowed(float(self._choice(box, shares)), box.form)
        offered = {option.label: shares.get(option.key, 0) for option in box.options.values()}
        if not any(offered.values()):
            return super()._box(box, wanted)
        if box.box.kind == "several":
            return self._several(box, offered)
        return self._choice(box, offered)

    def _chance(self, *names: str) -> float:
        return self._draw.random()

    def _choice(self, box: ShownBox, shares: dict[str, float]) -> str:
        answers = sorted(shares)  # whatever order this person is shown
        ends = list(accumulate(shares[answer] for answer in answers))
        return answers[bisect(ends, self._chance(box.id) * ends[-1], hi=len(ends) - 1)]

    def _several(self, box: ShownBox, shares: dict[str, float]) -> list[str]:
        """Each option by its own share, within the question's limits."""
        alone = [option.label for option in box.options.values() if option.alone]
        for label in alone:
            if self._chance(box.id, label) < shares[label]:
                return [label]
        others = max(0.01, 1 - sum(shares[label] for label in alone))
        margins = {own: shares[own] / others - self._chance(box.id, own) for own in shares if own not in alone}
        count = max(box.box.least, sum(margin > 0 for margin in margins.values()))
        return sorted(margins, key=margins.__getitem__, reverse=True)[: min(count, box.box.most or count)]


class _TypicalPerson(_MockPerson):
    """Together, a cell's people have each question's very shares: they are a Latin hypercube."""

    def __init__(self, walker: Walker, expected: Expectations, strata: int) -> None:
        super().__init__(walker, expected)
        self._strata = strata
        self._tried: set[tuple[str, ...]] = set()

    def _chance(self, *names: str) -> float:
        if names in self._tried:  # that answer would have screened them out
            return super()._chance(*names)
        self._tried.add(names)
        return _strata(names, self._strata)[self._walker.subject.turn % self._strata]


@lru_cache(maxsize=1024)
def _strata(names: tuple[str, ...], count: int) -> list[float]:
    middles = [(place + 0.5) / count for place in range(count)]
    return seeded(0, "strata", *names).sample(middles, count)


def _nearest_allowed(amount: float, form: Number) -> float:
    rounded = float(round(amount)) if form.whole else float(f"{amount:.6g}")
    if form.min is not None:
        rounded = max(rounded, form.min)
    return rounded if form.max is None else min(rounded, form.max)


def mock_people(design: Design, fielded: Flow, count: int, forecast: ForecastFigures | None) -> Iterator[Walker]:
    """`fielded` is the design's survey, as its .qsf has it."""
    expected = Expectations(design, forecast)
    for walker in _walkers(fielded, count):
        for _ in conversed(walker.pages(), _MockPerson(walker, expected).answers):
            pass
        yield walker


class TypicalPath(NamedTuple):
    levels: Cell
    asked: set[str]


def typical_paths(design: Design, expected: Expectations, a_cell: int) -> Iterator[TypicalPath]:
    for walker in _walkers(design.pages, a_cell * len(design.cells)):
        person = _TypicalPerson(walker, expected, max(a_cell, TYPICAL_A_CELL))
        pages = [page for page, _ in conversed(walker.pages(), person.answers)]
        asked = {box.id for page in pages for shown in page for box in shown.boxes}
        yield TypicalPath(expected.levels_of(walker), asked)


def _walkers(flow: Flow, count: int) -> Iterator[Walker]:
    turns: Counter[tuple[str, ...]] = Counter()
    for position, levels in enumerate(islice(dealt(flow, 0), count)):
        cell = tuple(level for name, level in levels.items() if flow.factors[name].crossed)
        yield Walker(flow, Subject(0, position, levels, turns[cell]))
        turns[cell] += 1
