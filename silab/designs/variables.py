"""A design's declared names, resolved to its questions and cells. Whatever cannot work is refused here."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from silab.base.errors import InputError, unknown
from silab.designs.declared import Check, ListExperiment, Scale
from silab.designs.measures import cell_name
from silab.designs.model import Design, reaches
from silab.designs.plan.catalog import located
from silab.designs.plan.inference import plan_of, require_compared_outcomes
from silab.designs.plan.model import Measure
from silab.questions.logic import as_number
from silab.questions.question import Question

Span = tuple[float, float]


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


def with_checks_of_copies(design: Design) -> Design:
    """A check that names a measure is one for each arm's copy of its question, at the levels that are asked it."""
    declared, checks = design.declared, {}
    for name, check in declared.checks.items():
        is_measure = name not in design.only and name in plan_of(design).named
        copies = plan_of(design).named[name][0].questions if is_measure else ()
        for copy in copies:
            asked_at = design.only[copy].get(check.factor, check.right)
            if right := {level: answers for level, answers in check.right.items() if level in asked_at}:
                checks[copy] = check.model_copy(update={"right": right})
        if not copies:
            checks[name] = check
    if checks == declared.checks:
        return design
    return replace(design, declared=declared.model_copy(update={"checks": checks}))


def require_sound(design: Design, source: object) -> None:
    """But for fields of personas, which only a pack can tell."""
    declared = design.declared
    taken = {name.casefold() for name in (*design.only, *design.factors)}
    for name in (*declared.scales, *declared.lists, *declared.repeated):
        if name.casefold() in taken:
            raise InputError(f"{source}: {name!r} names more than one scale, list, question or factor. Rename one.")
        taken.add(name.casefold())
    try:
        Variables(with_checks_of_copies(design)).require_sound()
    except InputError as error:
        names_a_key = str(error)[0].islower()
        raise InputError(f"{source}{',' if names_a_key else ':'} {error}") from None


class Variables:
    def __init__(self, design: Design) -> None:
        self.design, self.declared, self.plan = design, design.declared, plan_of(design)
        self.questions = {ask.question.id: ask.question for ask in design.asks}

    def __contains__(self, name: str) -> bool:
        return name in self.questions or name in self.plan.named

    def question(self, name: str) -> Question:
        if name not in self.questions:
            raise unknown("question", name, self.questions)
        return self.questions[name]

    def parts(self, name: str) -> Sequence[str]:
        """The questions that it is made of, with their copies in other arms."""
        return self.plan.named[name][0].questions if name in self.plan.named else [name]

    def cells(self, question: str) -> list[int]:
        """The places, among the design's, of those in which it is asked."""
        return [place for place, cell in enumerate(self.design.cells) if reaches(self.design.only[question], cell)]

    def cells_with(self, measure: Measure) -> list[int]:
        """Those in which a subject can have it."""
        by_item: defaultdict[str, set[int]] = defaultdict(set)
        for part in measure.parts:
            by_item[part.item].update(self.cells(part.question.id))
        items = Counter(place for places in by_item.values() for place in places)
        return sorted(place for place, count in items.items() if count >= measure.least)

    @property
    def outcomes(self) -> list[Measure]:
        return [measure for name in self.plan.outcomes for measure in self.plan.named[name]]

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

    def require_sound(self) -> None:
        declared, analysis = self.declared, self.declared.analysis
        for name, scale in declared.scales.items():
            with located(f"scale {name}"):
                self._require_scale(self.plan.named[name][0], scale)
        for name, check in declared.checks.items():
            with located(f"check {name}"):
                self._require_check(self.question(name), check)
        for name in declared.lists:
            with located(f"list {name}"):
                self.lists(name)
        with located("analysis"):
            require_compared_outcomes(self.design)
            self._require_pairs()
            if analysis.predictors and not any(experiment.factors for experiment in self.plan.experiments):
                raise InputError("Moderators and covariates need a factor, and an outcome that its levels are asked.")
            for name in analysis.predictors:
                self._require_predictor(name)

    def _require_pairs(self) -> None:
        levels: defaultdict[str, list[str]] = defaultdict(list)
        for experiment in self.plan.experiments:
            if not all(measure.is_list for measure in experiment.measures):
                for factor in (*experiment.factors, *experiment.within):
                    levels[factor.name] += [level for level in factor.levels if level not in levels[factor.name]]
        for name, pairs in self.declared.analysis.pairs.items():
            if name not in levels:
                raise unknown("factor in `pairs`", name, levels)
            for level in chain(*pairs):
                if level not in levels[name]:
                    raise unknown(f"level of {name} in `pairs`", level, levels[name])
            if len(set(map(frozenset, pairs))) < len(pairs):
                raise InputError(f"`pairs` has the same two levels of {name} twice.")

    def _require_scale(self, measure: Measure, scale: Scale) -> None:
        first, *_ = items = [part.question for part in measure.parts]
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
        if not self.cells_with(measure):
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
        measure = next(iter(self.plan.named.get(name, ())), None)
        if (
            not measure
            or measure.is_list
            or measure.parts[0].levels
            or (measure.share_of and measure.parts[0].question.several)
        ):
            raise InputError(f"{name} cannot be a moderator or a covariate: that takes one option or a number.")
        asked_in = self.cells_with(measure)
        for outcome in self.outcomes:
            if not set(measure.questions).isdisjoint(outcome.questions):
                raise InputError(f"{name} is part of the outcome {outcome.id}, so it cannot also explain it.")
            for place in sorted(set(self.cells_with(outcome)).difference(asked_in)):
                raise InputError(f"{name} is never asked in the cell {cell_name(self.design.cells[place])}.")

    def follows_treatment(self, name: str) -> bool:
        """Whether subjects answer it after reading something that differs between cells."""
        if self.design.by_page and self.design.infers_plan:
            draws = {draw.name for factor in self.plan.factors for draw in factor.draws}
            return any(not set(self.plan.reach[draw]).isdisjoint(self.parts(name)) for draw in draws)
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
