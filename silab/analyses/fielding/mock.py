"""Made-up people, to try an analysis on. They go through the survey as real ones would."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from silab.analyses.forecast.results import CellForecast, ForecastFigures
from silab.designs.flows.factors import dealt
from silab.designs.flows.model import Flow, in_lap
from silab.designs.flows.showing import ShownBox
from silab.designs.flows.stand_in import StandIn, conversed
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Design
from silab.designs.plan import plan_of
from silab.questions.forms import Given, Number
from silab.tables.qualtrics import MADE_UP

Shares = dict[str, float]  # by an option's key, or by amount


class _Expected:
    """What a forecast expects of a person at a question of the fielded survey."""

    def __init__(self, design: Design, forecast: ForecastFigures | None) -> None:
        self._design = design
        self._cells = {question["id"]: question["cells"] for question in (forecast["questions"] if forecast else ())}
        self._levels: dict[tuple[tuple[str, str], ...], list[dict[str, str]]] = {}

    def shares(self, walker: Walker, box: ShownBox) -> Shares:
        """Mixed over the cells that the person can be in. Empty where nothing was forecast."""
        lap = walker.memory.looping.lap
        place = self._design.places.get(in_lap(lap, box.box.id))
        if not place:
            return {}
        forecasts = self._cells.get(self._design.pages.question_id(lap, place.box), [])
        cells = [cell for cell in forecasts if self._can_be_in(walker, cell)]
        keys = {option.label: option.key for option in place.box.options}
        shares: Shares = {}
        for cell in cells:
            for name, share in cell["shares"].items():
                labels = [name] if name in keys else name.split(" / ")  # options with one value are forecast as one
                for key in (keys.get(label, label) for label in labels):
                    shares[key] = shares.get(key, 0) + (share["estimate"] or 0) / len(labels) / len(cells)
        return shares

    def _can_be_in(self, walker: Walker, cell: CellForecast) -> bool:
        flow, levels = self._design.pages, walker.levels
        if not flow.html:
            levels = {name: walker.memory.fields[factor.field] for name, factor in flow.factors.items()}
        key = tuple(levels.items())
        if key not in self._levels:
            self._levels[key] = [dict(levels), dict(plan_of(self._design).levels_of(levels, {}, ()))]
        for name, level in cell["levels"].items():
            known = [namings[name] for namings in self._levels[key] if name in namings]
            if known and level not in known:
                return False
        return True


class _MockPerson(StandIn):
    """Answers as is expected, or else evenly."""

    def __init__(self, walker: Walker, expected: _Expected) -> None:
        super().__init__(walker)
        self._expected = expected

    def _box(self, box: ShownBox, wanted: list[str]) -> Given | None:
        if box.box.kind == "text":
            return self._draw.choice([MADE_UP, *wanted])
        shares = self._expected.shares(self._walker, box)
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
    expected = _Expected(design, forecast)
    turns: Counter[tuple[str, ...]] = Counter()
    for position, levels in enumerate(islice(dealt(fielded, 0), count)):
        cell = tuple(level for name, level in levels.items() if fielded.factors[name].crossed)
        walker = Walker(fielded, Subject(0, position, levels, turns[cell]))
        turns[cell] += 1
        for _ in conversed(walker.pages(), _MockPerson(walker, expected).answers):
            pass
        yield walker
