"""All that a design measures, by name, and which of it are outcomes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from silab.base.errors import InputError, unknown
from silab.designs.model import Design
from silab.designs.plan.chance.tracing import TracedQuestion
from silab.designs.plan.copies import Copies
from silab.designs.plan.factors import Naming
from silab.designs.plan.model import Measure
from silab.designs.plan.quantities import Declaring, Quantity, by_lap, inferred, repeated


class Catalog:
    """`copies` are the design's closed questions, in the groups that are each one measure."""

    def __init__(
        self, design: Design, questions: Mapping[str, TracedQuestion], copies: Sequence[Copies], naming: Naming
    ) -> None:
        self._design, self._questions, self._naming = design, questions, naming
        self._declared = declared = design.declared
        self.singles = inferred(copies, (*questions, *design.factors, *declared.scales, *declared.lists))
        written = list(self._written())
        self.used = {asked for quantity in written for asked in quantity.questions}  # by what is declared
        names = {quantity.id for quantity in written}
        rest = [by_lap(own, naming, html=design.pages.html) for own in self.singles if own.id not in names]
        wholes = dict(self._repeats([*written, *rest]))
        self.quantities: list[Quantity] = []  # what is declared comes first
        self._conditions: set[Quantity] = set()  # what a repeat asks in one condition
        self._wholes: set[Quantity] = set()
        self._ids: set[str] = set()
        for quantity in (*written, *rest):
            for whole, conditions in wholes.items():
                if quantity is conditions[0]:
                    self._wholes.add(self._add(whole))
            added = self._add(quantity)
            if any(quantity in conditions for conditions in wholes.values()):
                self._conditions.add(added)

    def _written(self) -> Iterator[Quantity]:
        declaring = Declaring(self._questions, self.singles, self._naming)
        for name, written in self._declared.measures.items():
            with located(f"measure {name}"):
                yield declaring.measure(name, written)
        for name, scale in self._declared.scales.items():
            with located(f"scale {name}"):
                yield declaring.scale(name, scale)
        for name, experiment in self._declared.lists.items():
            with located(f"list {name}"):
                yield declaring.list_count(name, experiment.questions)

    def _repeats(self, quantities: Sequence[Quantity]) -> Iterator[tuple[Quantity, list[Quantity]]]:
        """Each question or scale that a YAML `repeat` asks in several conditions, with those."""
        by_id = {quantity.id: quantity for quantity in quantities}
        for _, repeat in self._design.pages.repeats:
            questions = {name for ids in repeat.questions.values() for name in ids.values()}
            for name, ids in (self._declared.repeated | repeat.questions).items():
                arms = [(repeat.cells[arm], by_id[own]) for arm, own in ids.items() if own in by_id]
                if len(arms) > 1 and arms[0][1].questions[0].question.id in questions:
                    yield repeated(name, arms, self._naming), [quantity for _, quantity in arms]

    def _add(self, quantity: Quantity) -> Quantity:
        name = self._naming.of(quantity.id, *sorted(quantity.aliases))
        if name in self._ids:
            raise InputError(f"{name!r} names more than one measure. Rename one.")
        self._ids.add(name)
        self.quantities.append(quantity if name == quantity.id else quantity.called(name))
        return self.quantities[-1]

    @cached_property
    def by_name(self) -> dict[str, Quantity]:
        aliases = {alias: quantity for quantity in reversed(self.quantities) for alias in quantity.aliases}
        return aliases | {quantity.id: quantity for quantity in self.quantities}

    @property
    def measures(self) -> dict[str, tuple[Measure, ...]]:
        return {name: quantity.measures for name, quantity in self.by_name.items()}

    @property
    def comparable(self) -> list[Quantity]:
        return [own for own in self.quantities if self._compares_conditions or own not in self._conditions]

    @property
    def _compares_conditions(self) -> bool:
        """Each condition of a repeat alone would say again what the whole does. But only those take predictors."""
        design = self._design
        is_earlier = design.has_first_rules or not design.infers_plan
        return bool(design.factors and (is_earlier or self._declared.analysis.predictors))

    @cached_property
    def chosen(self) -> list[Quantity]:
        """Those that `outcomes` lists."""
        names = self._declared.analysis.outcomes
        with located("analysis"):
            for name in names:
                if name in self._questions and self._questions[name].question.free_text:
                    raise InputError(f"The outcome {name} is free text, which has no mean or share.")
                if name not in self.by_name:
                    raise unknown("question or scale", name, [quantity.id for quantity in self.quantities])
        return list(dict.fromkeys(self.by_name[name] for name in names))

    @cached_property
    def unspent(self) -> list[Quantity]:
        """Those that serve as nothing else: as a check, a moderator, a covariate, or a part of what is declared."""
        aside = {self.by_name.get(name) for name in (*self._declared.checks, *self._declared.analysis.predictors)}
        free = (own for own in self.comparable if own.is_declared or not self.used.issuperset(own.questions))
        return [quantity for quantity in free if quantity not in aside]

    def family(self, compared: Sequence[Quantity]) -> tuple[str, ...]:
        """The outcomes, as listed; or else the scales and measures that are declared; or else all that is unspent."""
        declared = [own for own in self.unspent if own.is_declared and not own.measures[0].is_list]
        outcomes = self.chosen or declared or self.unspent
        doubled = (
            self._wholes if self._compares_conditions and not self.chosen else ()
        )  # their conditions count already
        return tuple(own.id for own in outcomes if own in compared and own not in doubled)


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
