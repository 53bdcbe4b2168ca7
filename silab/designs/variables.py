"""A design's declared names, resolved to its questions and cells. Whatever cannot work is refused here."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from silab.base.errors import InputError, unknown
from silab.designs.declared import NOTHING_DECLARED, Check, ListExperiment, Scale
from silab.designs.measures import cell_name, measure_name, measures_of
from silab.designs.model import Design, reaches
from silab.questions.logic import as_number
from silab.questions.question import Question

Span = tuple[float, float]


@dataclass(frozen=True)
class Outcome:
    """A scale, a list experiment's count, a question's mean, or the share who choose one option."""

    id: str
    share_of: str | None
    span: Span | None
    cells: Sequence[int]  # those that are asked it, as places among the design's

    @property
    def name(self) -> str:
        return measure_name(self.id, self.share_of)


@dataclass(frozen=True)
class Lists:
    """A list experiment, as the levels of one factor."""

    factor: str
    control: str
    treated: Sequence[str]
    items: int
    cells: Mapping[str, Sequence[int]]  # by level


def counts_of(question: Question) -> dict[str, float]:
    """By label, the number that it stands for. A numeral is itself, whatever its code."""
    numerals = {label: number for label in question.choices if (number := as_number(label)) is not None}
    return numerals if len(numerals) == len(question.choices) else question.choices


class Variables:
    def __init__(self, design: Design) -> None:
        self.design, self.declared = design, design.declared
        self.questions = {ask.question.id: ask.question for ask in design.asks}

    def __contains__(self, name: str) -> bool:
        return name in self.questions or name in self.declared.scales or name in self.declared.lists

    def question(self, name: str) -> Question:
        if name not in self.questions:
            raise unknown("question", name, self.questions)
        return self.questions[name]

    def parts(self, name: str) -> Sequence[str]:
        """The questions that it is made of."""
        if name in self.declared.scales:
            return self.declared.scales[name].items
        return self.declared.lists[name].questions if name in self.declared.lists else [name]

    def cells(self, name: str) -> list[int]:
        """Those in which a subject can have it."""
        if name in self.declared.lists:
            return sorted(place for places in self.lists(name).cells.values() for place in places)
        only = [self.design.only[part] for part in self.parts(name)]
        least = (self.declared.scales[name].least if name in self.declared.scales else None) or len(only)
        return [
            at for at, cell in enumerate(self.design.cells) if sum(reaches(passing, cell) for passing in only) >= least
        ]

    def measures(self, name: str) -> list[Outcome]:
        if name not in self:
            raise unknown("question or scale", name, [*self.declared.scales, *self.declared.lists, *self.questions])
        cells = self.cells(name)
        if scale := self.declared.scales.get(name):
            span = self.questions[scale.items[0]].span
            return [Outcome(name, None, span and (span[0] * scale.times, span[1] * scale.times), cells)]
        if name in self.declared.lists:
            return [Outcome(name, None, (0, self.lists(name).items + 1), cells)]
        return [Outcome(name, measure.share_of, measure.span, cells) for measure in measures_of(self.questions[name])]

    @property
    def outcomes(self) -> list[Outcome]:
        """As declared; or else the scales; or else each question that serves as nothing else."""
        declared, plan = self.declared, self.declared.analysis
        used = {*declared.checks, *plan.predictors}
        used |= {part for name in (*declared.scales, *declared.lists) for part in self.parts(name)}
        rest = [*declared.lists, *(name for name in self.questions if name not in used)]
        names = plan.outcomes or [name for name in declared.scales if name not in used] or rest
        names = [name for name in names if name in self]
        return [measure for name in names for measure in self.measures(name) if self.is_compared(measure)]

    def is_compared(self, outcome: Outcome) -> bool:
        """Whether it is asked in several cells, and in every crossing of their levels."""
        cells, crossings = [self.design.cells[place] for place in outcome.cells], 1
        for factor in self.design.factors:
            crossings *= len({cell[factor] for cell in cells})
        return 1 < len(cells) == crossings

    def lists(self, name: str) -> Lists:
        written, design = self.declared.lists[name], self.design
        spans = [self._count_span(question) for question in written.questions]
        factor, control, treated = self._levels(written)
        items = written.items or int(spans[0] or 0)
        if not items:
            raise InputError(f"{written.control} has no highest answer. Give `items`, the control list's length.")
        for question, most in zip(written.questions, spans, strict=True):
            needed = items + (question != written.control or bool(written.question))
            if most is not None and not needed <= most <= items + 1:
                raise InputError(f"{question} goes up to {most:g}, but its list has {needed} items. Correct either.")
        cells = {
            level: [at for at in self.cells(written.question or question) if design.cells[at][factor] == level]
            for level, question in zip((control, *treated), written.questions * (1 + len(treated)), strict=False)
        }
        for level in (level for level, places in cells.items() if not places):
            raise InputError(f"Nobody at the level {level} is asked {written.question}, so that cell is empty.")
        return Lists(factor, control, treated, items, cells)

    def _count_span(self, name: str) -> float | None:
        """The highest count that it takes."""
        question = self.question(name)
        if question.number and (question.number.times, question.number.plus) == (1, 0):
            return question.number.max
        counts = sorted(counts_of(question).values())
        if question.several or not counts or counts != list(range(len(counts))):
            raise InputError(f"{name} must ask for a count: a number, or options whose values are 0, 1, 2 and so on.")
        return counts[-1]

    def _levels(self, written: ListExperiment) -> tuple[str, str, list[str]]:
        design = self.design
        if factor := written.factor:
            self._require_levels(factor, (written.control, *written.treated))
            others = written.treated or design.factors[factor]
            return factor, written.control, [level for level in others if level != written.control]
        asked = [[design.cells[place] for place in self.cells(name)] for name in written.questions]
        for factor in design.factors:
            levels = [{cell[factor] for cell in cells} for cells in asked]
            rest = {frozenset(cell_name({**cell, factor: ""}) for cell in cells) for cells in asked}
            if (
                all(len(level_set) == 1 for level_set in levels)
                and len(set().union(*levels)) == len(levels)
                and len(rest) == 1
            ):
                control, *treated = (level_set.pop() for level_set in levels)
                return factor, control, treated
        raise InputError(f"{' and '.join(written.questions)} must each be asked at its own level of one factor.")

    def _require_levels(self, factor: str, levels: Sequence[str]) -> None:
        if factor not in self.design.factors:
            raise unknown("factor", factor, self.design.factors)
        for level in (level for level in levels if level not in self.design.factors[factor]):
            raise unknown(f"level of {factor}", level, self.design.factors[factor])

    def require_sound(self, source: object) -> None:
        """But for fields of personas, which only a pack can tell."""
        declared, plan = self.declared, self.declared.analysis
        if declared == NOTHING_DECLARED:
            return
        taken = {name.casefold() for name in (*self.questions, *self.design.factors)}
        for name in (*declared.scales, *declared.lists, *declared.repeated):
            if name.casefold() in taken:
                raise InputError(f"{source}: {name!r} names more than one scale, list, question or factor. Rename one.")
            taken.add(name.casefold())
        for name, scale in declared.scales.items():
            with _at(f"{source}, scale {name}"):
                self._require_scale(name, scale)
        for name, check in declared.checks.items():
            with _at(f"{source}, check {name}"):
                self._require_check(self.question(name), check)
        for name in declared.lists:
            with _at(f"{source}, list {name}"):
                self.lists(name)
        with _at(f"{source}, analysis"):
            if plan.predictors and not self.outcomes:
                raise InputError("Moderators and covariates need a factor, and an outcome that its levels are asked.")
            for name in plan.predictors:
                self._require_predictor(name)

    def _require_scale(self, name: str, scale: Scale) -> None:
        first, *_ = items = [self.question(item) for item in scale.items]
        for item in items:
            if not item.has_mean:
                raise InputError(f"{item.id} has no ordered answers. A scale's items are each a `scale` or a `number`.")
            if item.span != first.span:
                ranges = (
                    f"{outcome.id} {'has none' if not outcome.span else _from_to(outcome.span)}"
                    for outcome in (first, item)
                )
                raise InputError(f"Its items have mixed ranges: {', and '.join(ranges)}. Give them the same values.")
        if scale.reverse and not first.span:
            raise InputError(f"{scale.reverse[0]} has no range to reverse it in. Give its number a min and a max.")
        if not self.cells(name):
            raise InputError("No cell is asked all of its items. Give `least`, the number of answers a score needs.")

    def _require_check(self, question: Question, check: Check) -> None:
        if question.free_text:
            raise InputError("Free text has no one right answer. Ask it with options.")
        if check.factor:
            self._require_levels(check.factor, list(check.right))
        asked = {self.design.cells[place].get(check.factor, "") for place in self.cells(question.id)}
        labels = [*question.choices, *question.off_scale]
        for level, right in check.right.items():
            if level not in asked:
                raise InputError(f"Nobody at the level {level} is asked it, so that cell is empty.")
            for answer in right:
                if labels and answer not in labels:
                    raise unknown("option", answer, labels)
                if question.number and as_number(answer) is None:
                    raise InputError(f"Its right answer must be a number, not {answer!r}.")

    def _require_predictor(self, name: str) -> None:
        if name in self.design.factors:
            raise InputError(f"{name} is a factor, whose interactions are always given. Leave it out.")
        if name not in self:
            return
        question = self.questions.get(name)
        if name in self.declared.lists or (question and not (question.has_mean or question.options)):
            raise InputError(f"{name} cannot be a moderator or a covariate: that takes one option or a number.")
        for outcome in self.outcomes:
            if not set(self.parts(name)).isdisjoint(self.parts(outcome.id)):
                raise InputError(f"{name} is part of the outcome {outcome.id}, so it cannot also explain it.")
            for place in sorted(set(outcome.cells).difference(self.cells(name))):
                raise InputError(f"{name} is never asked in the cell {cell_name(self.design.cells[place])}.")

    def follows_treatment(self, name: str) -> bool:
        """Whether subjects answer it after reading something that differs between cells."""
        design, parts = self.design, set(self.parts(name))
        first = design.cells[0]
        others = [{**first, factor: level} for factor, levels in design.factors.items() for level in list(levels)[1:]]
        read = set()
        for route in map(design.route, [first, *others]):
            if places := [at for at, ask in enumerate(route.asks) if ask.question.id in parts]:
                seen = route.asks[: places[-1] + 1] if design.memory else [route.asks[at] for at in places]
                read.add((route.opening, *(ask.question.text for ask in seen)))
        return len(read) > 1


def _from_to(span: Span) -> str:
    return f"runs from {span[0]:g} to {span[1]:g}"


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
