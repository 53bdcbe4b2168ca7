"""Made-up people, to try an analysis on. They go through the survey as real ones would."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from silab.analyses.fielding.expected import Expectations
from silab.analyses.forecast.results import ForecastFigures
from silab.designs.flows.factors import dealt
from silab.designs.flows.model import Flow
from silab.designs.flows.showing import ShownBox
from silab.designs.flows.stand_in import StandIn, conversed
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Design
from silab.questions.forms import Given, Number
from silab.tables.qualtrics import MADE_UP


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
            (amount,) = self._draw.choices(list(shares), list(shares.values()))
            return _nearest_allowed(float(amount), box.form)
        offered = {option.label: shares.get(option.key, 0) for option in box.options.values()}
        if not any(offered.values()):
            return super()._box(box, wanted)
        if box.box.kind == "several":
            return self._several(box, offered)
        return self._draw.choices(list(offered), list(offered.values()))[0]

    def _several(self, box: ShownBox, shares: dict[str, float]) -> list[str]:
        """Each option by its own share, within the question's limits."""
        alone = [option.label for option in box.options.values() if option.alone]
        for label in alone:
            if self._draw.random() < shares[label]:
                return [label]
        others = max(0.01, 1 - sum(shares[label] for label in alone))
        margins = {label: shares[label] / others - self._draw.random() for label in shares if label not in alone}
        count = max(box.box.least, sum(margin > 0 for margin in margins.values()))
        return sorted(margins, key=margins.__getitem__, reverse=True)[: min(count, box.box.most or count)]


def _nearest_allowed(amount: float, form: Number) -> float:
    rounded = float(round(amount)) if form.whole else float(f"{amount:.6g}")
    if form.min is not None:
        rounded = max(rounded, form.min)
    return rounded if form.max is None else min(rounded, form.max)


def mock_people(design: Design, fielded: Flow, count: int, forecast: ForecastFigures | None) -> Iterator[Walker]:
    """`fielded` is the design's survey, as its .qsf has it."""
    expected = Expectations(design, forecast)
    turns: Counter[tuple[str, ...]] = Counter()
    for position, levels in enumerate(islice(dealt(fielded, 0), count)):
        cell = tuple(level for name, level in levels.items() if fielded.factors[name].crossed)
        walker = Walker(fielded, Subject(0, position, levels, turns[cell]))
        turns[cell] += 1
        for _ in conversed(walker.pages(), _MockPerson(walker, expected).answers):
            pass
        yield walker
