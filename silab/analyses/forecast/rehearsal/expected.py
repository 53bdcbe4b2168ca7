"""What a forecast expects of one person at one question."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from silab.analyses.forecast.rehearsal.profiles import ProfileForecast
from silab.analyses.forecast.results import CellForecast, ForecastFigures
from silab.designs.flows.model import Box, Judgement, in_lap
from silab.designs.flows.walker import Walker
from silab.designs.measures import cell_name
from silab.designs.model import Cell, Design
from silab.designs.plan import Part, plan_of
from silab.designs.plan.targets import CHOSEN, ForecastTarget, targets_of, with_gates
from silab.display.qsf.survey import order_field
from silab.questions.question import Question

FAILING_SHARE = 0.1  # of those who meet a check that was not forecast

Shares = dict[str, float]  # by an option's label, or by amount
ByCell = list[tuple[Cell, Shares]]


def _stated(cell: CellForecast) -> Shares:
    return {name: share["estimate"] or 0 for name, share in cell["shares"].items()}


def _of_part(stated: Shares, target: ForecastTarget, part: Part) -> Shares:
    """Where a score was forecast as a whole, each of its questions gets answers with the score's mean."""
    question = part.question
    if not target.is_score or not stated:
        return stated
    if part.chosen:
        share = stated.get(CHOSEN, 0) if target.question.options else sum(float(at) * p for at, p in stated.items())
        others = [label for label in question.choices if label not in part.chosen]
        counted = dict.fromkeys(part.chosen, share / len(part.chosen))
        return counted | {label: (1 - share) / len(others) for label in others}
    shares: defaultdict[str, float] = defaultdict(float)
    for score, share in stated.items():
        value = float(score) / target.times
        if part.reverse and question.span:
            value = sum(question.span) - value
        for answer, weight in _around(value, part.recoded or question.choices):
            shares[answer] += share * weight
    return shares


def _around(value: float, choices: Mapping[str, float]) -> list[tuple[str, float]]:
    """The two options on either side, with weights whose mean is the value."""
    if not choices:
        return [(str(value), 1)]
    rising = sorted(choices, key=choices.__getitem__)
    below = next((label for label in reversed(rising) if choices[label] <= value), rising[0])
    above = next((label for label in rising if choices[label] >= value), rising[-1])
    gap = choices[above] - choices[below]
    weight = (value - choices[below]) / gap if gap else 0
    return [(below, 1 - weight), (above, weight)]


def _spread(mean: float, question: Question) -> list[Shares]:
    """Answers on either side of a mean, which they keep."""
    low, high = question.span or (mean, mean)
    mean = min(high, max(low, mean))
    reach = min((high - low) / 3, mean - low, high - mean)
    pairs = (_around(value, question.choices) for value in (mean - reach, mean, mean + reach))
    return [{answer: weight for answer, weight in pair if weight} for pair in pairs]


def _mostly_right(question: Question, right: Sequence[str]) -> Shares:
    wrong = [label for label in question.choices if label not in right]
    shares = dict.fromkeys(wrong, FAILING_SHARE / max(1, len(wrong)))
    return shares | dict.fromkeys(right, 1 if question.several else (1 - FAILING_SHARE) / len(right))


def _forecast_tasks(
    design: Design, forecast: ForecastFigures | None
) -> Iterator[tuple[str, tuple[Judgement, ProfileForecast]]]:
    """By question."""
    if not (design.conjoint and forecast and "conjoint" in forecast):
        return
    for outcome in dict.fromkeys(own["id"] for own in forecast["conjoint"]["marginal_means"] if own["group"] is None):
        profiles = ProfileForecast(design.conjoint, forecast, outcome)
        yield from ((own.question, (own, profiles)) for own in design.conjoint.judgements if own.outcome == outcome)


def _by_question(design: Design, forecast: ForecastFigures) -> Iterator[dict[str, ByCell]]:
    """For each of the plan's experiments in turn, and then as the forecast itself names them."""
    cells = {(own["id"], *cell["levels"].items()): cell for own in forecast["questions"] for cell in own["cells"]}
    for experiment in with_gates(design):
        found: defaultdict[str, ByCell] = defaultdict(list)
        for target in targets_of(experiment):
            for levels in experiment.cells:
                if cell := cells.get((target.question.id, *levels.items())):
                    for part in target.parts.get(cell_name(levels), ()):
                        found[part.question.id].append((levels, _of_part(_stated(cell), target, part)))
        yield found
    yield {own["id"]: [(cell["levels"], _stated(cell)) for cell in own["cells"]] for own in forecast["questions"]}


class Expectations:
    """A question that is in several independent experiments follows the first."""

    def __init__(self, design: Design, forecast: ForecastFigures | None) -> None:
        self._design, self._plan = design, plan_of(design)
        self._cells: dict[str, ByCell] = {}
        for found in _by_question(design, forecast) if forecast else ():
            self._cells = {**found, **self._cells}
        self._arranging = {draw.place for factor in self._plan.factors for draw in factor.draws}
        self._levels: dict[str, Cell] = {}
        self._questions = {ask.question.id: ask.question for ask in design.asks}
        self._tasks = dict(_forecast_tasks(design, forecast))

    def __contains__(self, question: str) -> bool:
        return any(shares for _, shares in self._cells.get(question, ()))

    def shares(self, walker: Walker, box: Box) -> Shares:
        """By an option's key or by amount, mixed over the cells that the person can be in. Empty if not forecast."""
        lap = walker.memory.looping.lap
        place = self._design.places.get(in_lap(lap, box.id))
        if not place:
            return {}
        possible = self._possible(walker, self._design.pages.question_id(lap, place.box))
        keys = {option.label: option.key for option in place.box.options}
        shares: defaultdict[str, float] = defaultdict(float)
        for stated in possible:
            for name, share in stated.items():
                labels = [name] if name in keys else name.split(" / ")  # options with one value are forecast as one
                for label in labels:
                    shares[keys.get(label, label)] += share / len(labels) / len(possible)
        return dict(shares)

    def _possible(self, walker: Walker, question: str) -> list[Shares]:
        if question in self._tasks:
            judgement, profiles = self._tasks[question]
            if judgement.chosen:
                return [profiles.choices(walker.memory.fields, judgement)]
            return _spread(profiles.rating(walker.memory.fields, judgement), self._questions[question])
        if cells := self._cells.get(question):
            known = self.levels_of(walker)
            return [own for cell, own in cells if all(known.get(name, cell[name]) == cell[name] for name in cell)]
        if check := self._design.declared.checks.get(question):
            right = check.right_in(defaultdict(str, self.levels_of(walker)))
            return [_mostly_right(self._questions[question], right)] if right else []
        return []

    def levels_of(self, walker: Walker) -> Cell:
        """So far. A survey that silab wrote has them in its fields, and its randomizers have other ids."""
        flow, fields = self._design.pages, walker.memory.fields
        if walker.flow is flow:
            dealt = walker.levels
        else:
            dealt = {name: fields[factor.field] for name, factor in flow.factors.items()}
        arranged = {place: keys for place, keys in walker.orders.items() if place in self._arranging}
        for step in (step for step in flow.shuffles if step.id in self._arranging):
            names = [arm.export_name or arm.name for arm in step.arms]
            if walker.flow is flow:
                shown = walker.orders.get(step.id, [])
            else:
                shown = fields.get(order_field(step), "").split("|")
            arranged[step.id] = [str(names.index(name)) for name in shown if name in names]
        key = repr((dealt, arranged))
        if key not in self._levels:
            self._levels[key] = {**dealt, **self._plan.levels_of(dealt, arranged, ())}
        return self._levels[key]
