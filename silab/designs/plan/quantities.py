"""The things that a study measures: as the flow shows them, and as the keys `measures`, `scales` and `lists` say."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import combinations, product

from silab.base.errors import InputError, unknown
from silab.designs.declared import Patterns, Scale, WrittenMeasure
from silab.designs.flows.words import lap_names, shared_start, some
from silab.designs.measures import measures_of
from silab.designs.plan.chance.tracing import TracedQuestion
from silab.designs.plan.chance.trees import Tree, both, combine, in_any
from silab.designs.plan.copies import Copies, answers_of, have_unlike_ranks, on_one_scale
from silab.designs.plan.factors import Naming
from silab.designs.plan.model import Cell, Factor, Measure, Part

FEWEST_STIMULI = 6  # with fewer, their spread cannot be told, and errors are for these stimuli alone
SHORTEST_NAME = 3
SHARE = " = "
LOOP = "loop"


@dataclass(frozen=True, eq=False)
class Quantity:
    """A measure or, where its questions have unordered options, a measure for each."""

    id: str
    questions: tuple[TracedQuestion, ...]
    measures: tuple[Measure, ...]
    made: tuple[Factor, ...] = ()  # the factors that are made of its questions
    aliases: frozenset[str] = frozenset()
    is_declared: bool = False
    levels: Mapping[str, Cell] = field(default_factory=dict)  # by question, of those factors

    @cached_property
    def asked(self) -> Tree[bool]:
        return in_any(question.asked for question in self.questions)

    def called(self, name: str) -> "Quantity":
        measures = tuple(replace(measure, id=name) for measure in self.measures)
        return replace(self, id=name, measures=measures, aliases=self.aliases | {self.id})


def inferred(groups: Sequence[Copies], taken: Iterable[str]) -> list[Quantity]:
    """Copies go by what their ids have in common, if that names nothing else."""
    stems = [_stem(list(dict.fromkeys(question.box for question in group.questions))) for group in groups]
    uses, others = Counter(stems), set(map(str.casefold, taken))
    quantities = []
    for group, stem in zip(groups, stems, strict=True):
        first = group.first
        own = {question.question.id.casefold() for question in group.questions}
        name = first.box if first.lap else first.question.id
        if stem and uses[stem] == 1 and stem.casefold() not in others - own:
            name = stem
        aliases = {name for question in group.questions for name in (question.question.id, question.box)}
        if len(own) > 1:
            aliases.add(f"{first.box}_pooled")  # as an earlier release called them
        parts = [Part(question.question, question.asked, stimulus=question.lap) for question in group.questions]
        quantities.append(Quantity(name, group.questions, _measures(name, parts), aliases=frozenset(aliases)))
    return quantities


def by_lap(quantity: Quantity, naming: Naming, *, html: bool) -> Quantity:
    """A loop over a few things compares them within subjects. Any other quantity stays as it is."""
    blocks = [showing.block for question in quantity.questions for showing in question.showings]
    laps = blocks[0].laps if blocks else None
    if quantity.is_declared or not laps or not 1 < len(laps) < FEWEST_STIMULI:
        return quantity
    if any(block.laps != laps for block in blocks):
        return quantity
    level_of = dict(zip(laps, lap_names(laps, html=html), strict=True))
    factor = naming.renamed(Factor(LOOP, tuple(level_of.values()), "questions"), {}, is_written=False)
    levels = {own.question.id: _renamed_cell({LOOP: level_of[own.lap]}, naming) for own in quantity.questions}
    measures = tuple(
        replace(measure, parts=tuple(replace(part, levels=levels[part.question.id]) for part in measure.parts))
        for measure in quantity.measures
    )
    return replace(quantity, measures=measures, made=(factor,), levels=levels)


def _stem(ids: Sequence[str]) -> str:
    start = ids[0][: shared_start(ids)]
    is_in_a_word = start[-1:].isalpha() and any(name[len(start) : len(start) + 1].islower() for name in ids)
    stem = re.sub(r"[\W_\d]+$", "", start)
    return "" if len(ids) < 2 or is_in_a_word or len(stem) < SHORTEST_NAME or stem == "QID" else stem


def _measures(name: str, parts: Sequence[Part]) -> tuple[Measure, ...]:
    """Of parts that have the same answers, or each its own options to count."""
    over_stimuli = len({part.stimulus for part in parts}) >= FEWEST_STIMULI
    if parts[0].chosen:
        return (Measure(name, tuple(parts), (0, 1), over_stimuli=over_stimuli),)
    if parts[0].question.has_mean:
        spans = [part.span for part in parts]
        ends = [end for span in spans if span for end in span]
        return (Measure(name, tuple(parts), (min(ends), max(ends)) if all(spans) else None, over_stimuli=over_stimuli),)
    measures = []
    for option in (measure.share_of or "" for measure in measures_of(parts[0].question)):
        shares = tuple(replace(part, chosen=(option,)) for part in parts)
        measures.append(Measure(name, shares, (0, 1), option, over_stimuli=over_stimuli))
    return tuple(measures)


def repeated(name: str, arms: Sequence[tuple[Cell, Quantity]], naming: Naming) -> Quantity:
    """A question or a scale that a YAML `repeat` asks in each of these conditions."""
    levels = {factor: tuple(dict.fromkeys(cell[factor] for cell, _ in arms)) for factor in arms[0][0]}
    written = [Factor(factor, own, "questions") for factor, own in levels.items() if len(own) > 1]
    made = [naming.renamed(factor, {}, is_written=True) for factor in written]
    cells = [_renamed_cell({factor.name: cell[factor.name] for factor in written}, naming) for cell, _ in arms]
    measures = []
    for copies in zip(*(quantity.measures for _, quantity in arms), strict=False):
        parts = [replace(part, levels=cell) for cell, copy in zip(cells, copies, strict=True) for part in copy.parts]
        measures.append(replace(copies[0], id=name, parts=tuple(parts)))
    questions = tuple(question for _, quantity in arms for question in quantity.questions)
    by_question = {part.question.id: part.levels for part in measures[0].parts}
    return Quantity(name, questions, tuple(measures), tuple(made), frozenset(), arms[0][1].is_declared, by_question)


def _renamed_cell(cell: Cell, naming: Naming) -> Cell:
    return {naming.of(factor): naming.of(level, f"{factor}{SHARE}{level}") for factor, level in cell.items()}


class Declaring:
    """Makes what the researcher declares out of the design's questions."""

    def __init__(self, questions: Mapping[str, TracedQuestion], quantities: Sequence[Quantity], naming: Naming) -> None:
        self._questions, self._naming = questions, naming
        self._quantities = {name: quantity for quantity in quantities for name in (*quantity.aliases, quantity.id)}

    def scale(self, name: str, scale: Scale) -> Quantity:
        """An item stands for its copies too, unless they are listed beside it."""
        parts, questions = list[Part](), list[TracedQuestion]()
        items = [self._quantities.get(item) for item in scale.items]
        for item, quantity in zip(scale.items, items, strict=True):
            if quantity and items.count(quantity) == 1 and not quantity.questions[0].lap:
                own = quantity.questions
            elif item in self._questions:
                own = (self._questions[item],)
            else:
                raise unknown("question", item, self._questions)
            parts += [Part(asked.question, asked.asked, reverse=item in scale.reverse, item=item) for asked in own]
            questions += own
        span = parts[0].question.span
        span = (span[0] * scale.times, span[1] * scale.times) if span else None
        measure = Measure(name, tuple(parts), span, None, scale.times, scale.least or len(scale.items), is_scale=True)
        return Quantity(name, tuple(questions), (measure,), is_declared=True)

    def list_count(self, name: str, ids: Sequence[str]) -> Quantity:
        for unasked in set(ids).difference(self._questions):
            raise unknown("question", unasked, self._questions)
        questions = tuple(self._questions[question] for question in ids)
        ends = [end for asked in questions for end in asked.question.span or ()]
        parts = tuple(Part(asked.question, asked.asked) for asked in questions)
        measure = Measure(name, parts, (min(ends), max(ends)) if ends else None, is_list=True)
        return Quantity(name, questions, (measure,), is_declared=True)

    def measure(self, name: str, written: WrittenMeasure) -> Quantity:
        if isinstance(written, tuple):
            chosen, levels = self._matching(written), dict[str, Cell]()
        else:
            chosen, levels = self._by_level(written)
        questions = [self._questions[question] for question in chosen]
        if name in self._questions and name not in chosen:
            raise InputError("A question has this name, and is no part of it. Give it another.")
        parts = [
            Part(asked.question, asked.asked, options, False, levels.get(question, {}), self._stimulus(asked))
            for (question, options), asked in zip(chosen.items(), questions, strict=True)
        ]
        parts = on_one_scale(parts)
        _require_comparable(parts)
        made = [] if isinstance(written, tuple) else [self._factor(*factor, parts) for factor in written.items()]
        _require_every_cell(made, parts)
        measures = _measures(name, parts)
        if len(parts) == len({tuple(part.levels.values()) for part in parts}):  # a question for each level
            measures = tuple(replace(measure, over_stimuli=False) for measure in measures)
        return Quantity(name, tuple(questions), measures, tuple(made), frozenset(), True, levels)

    def _stimulus(self, asked: TracedQuestion) -> str:
        """Copies share one, and so do the questions of a lap."""
        if asked.lap:
            return asked.lap
        quantity = self._quantities.get(asked.question.id)
        first = quantity.questions[0] if quantity else asked
        return first.showings[0].item.id  # a matrix's rows are about one thing

    def _by_level(
        self, written: Mapping[str, Mapping[str, Patterns]]
    ) -> tuple[dict[str, tuple[str, ...]], dict[str, Cell]]:
        """The questions that have a level of every factor."""
        chosen: dict[str, tuple[str, ...]] = {}
        levels: dict[str, dict[str, str]] = {}
        for factor, by_level in written.items():
            for level, patterns in by_level.items():
                for question, options in self._matching(patterns).items():
                    if levels.setdefault(question, {}).setdefault(factor, level) != level:
                        raise InputError(f"{question} is at both {levels[question][factor]} and {level} of {factor}.")
                    chosen[question] = options or chosen.get(question, ())
        whole = [question for question, own in levels.items() if len(own) == len(written)]
        if not whole:
            raise InputError(f"No question has a level of each of {some(written)}.")
        renamed = {question: _renamed_cell(levels[question], self._naming) for question in whole}
        return {question: chosen[question] for question in whole}, renamed

    def _factor(self, name: str, by_level: Mapping[str, Patterns], parts: Sequence[Part]) -> Factor:
        """It is between subjects if the draws let nobody answer at two levels."""
        factor = self._naming.renamed(Factor(name, tuple(by_level), "questions"), {}, is_written=True)
        asked = [in_any(part.asked for part in parts if part.levels[factor.name] == level) for level in factor.levels]
        if any(both(first, second) is not False for first, second in combinations(asked, 2)):
            return factor

        def level_of(*is_asked: bool) -> str:
            return factor.levels[is_asked.index(True)] if any(is_asked) else ""

        return replace(factor, level=combine(level_of, *asked))

    def _matching(self, patterns: Patterns) -> dict[str, tuple[str, ...]]:
        """By question, the options that count, if any are named."""
        chosen: dict[str, tuple[str, ...]] = {}
        for written in patterns:
            pattern, _, option = (written, "", "") if written in self._questions else written.partition(SHARE)
            for asked in self._named(pattern):
                options = (_option(asked, option),) if option else ()
                chosen[asked.question.id] = tuple(dict.fromkeys((*chosen.get(asked.question.id, ()), *options)))
        return chosen

    def _named(self, pattern: str) -> Sequence[TracedQuestion]:
        if pattern in self._questions:
            found = [self._questions[pattern]]
        else:
            # Qualtrics's names may hold spaces that cannot be seen.
            wanted, every = _without_spaces(pattern), self._questions.values()
            found = [asked for asked in every if wanted in map(_without_spaces, asked.names)]
            found = found or list(self._quantities[pattern].questions if pattern in self._quantities else ())
            found = found or [asked for asked in every if fnmatchcase(_without_spaces(asked.question.id), wanted)]
        if not found:
            raise unknown("question or pattern", pattern, self._questions)
        closed = [asked for asked in found if not asked.question.free_text]
        if not closed:
            raise InputError(f"{pattern} is free text, which has no mean or share.")
        return closed


def _without_spaces(name: str) -> str:
    return "".join(name.split())


def _option(asked: TracedQuestion, written: str) -> str:
    """By its label, or by how that alone begins."""
    labels = list(asked.question.choices)
    wanted = " ".join(written.casefold().split())
    spelt = [" ".join(label.casefold().split()) for label in labels]
    found = [label for label, own in zip(labels, spelt, strict=True) if own == wanted]
    found = found or [label for label, own in zip(labels, spelt, strict=True) if own.startswith(wanted)]
    if len(found) != 1:
        raise unknown(f"option of {asked.question.id}", written, labels)
    return found[0]


def _require_comparable(parts: Sequence[Part]) -> None:
    shares = [part for part in parts if part.chosen]
    plain = [part for part in parts if not part.chosen]
    if shares and plain:
        raise InputError(f"It counts an option of {shares[0].question.id}, so name one of {plain[0].question.id} too.")
    unordered = [part.question for part in plain if not part.question.has_mean]
    if unordered and len({answers_of(part.question) for part in plain}) > 1:
        first = unordered[0]
        raise InputError(
            f"{first.id} has no mean, and not all its questions have the same options. Name the option that counts in"
            f" each, as in {first.id}{SHARE}{next(iter(first.choices))}."
        )
    by_span = {(part.span, tuple(part.levels.values())): part for part in plain}
    for first_part, second_part in combinations(by_span.values(), 2):
        if first_part.levels == second_part.levels and both(first_part.asked, second_part.asked) is not False:
            raise InputError(
                f"{first_part.question.id} and {second_part.question.id} have different ranges, so they have no mean."
            )
        first, second = first_part.question, second_part.question
        if first_part.span != second_part.span and have_unlike_ranks(first, second):
            raise InputError(
                f"{first.id} and {second.id} have different ranges, so their means would differ for that alone. Name"
                f" the options that count in each, as in {first.id}{SHARE}{next(reversed(first.choices))}."
            )


def _require_every_cell(factors: Sequence[Factor], parts: Sequence[Part]) -> None:
    filled = {tuple(part.levels[factor.name] for factor in factors) for part in parts}
    for levels in product(*(factor.levels for factor in factors)):
        if levels not in filled:
            raise InputError(f"No question is at {' and '.join(levels)}, so that cell is empty.")
