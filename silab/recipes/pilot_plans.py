"""A pilot's subjects, and the two styles in which they are asked: a question at a time in prose, or page by page."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from silab.base.errors import InputError
from silab.designs.flows.factors import dealt, dealt_block
from silab.designs.flows.findings import mistakes, require_whole
from silab.designs.flows.showing import Shown
from silab.designs.flows.walker import Answered, Subject, Walker
from silab.designs.model import Design, reaches
from silab.designs.questionnaires import stored_pictures
from silab.journal.answers import Answers, Response, factor_column
from silab.journal.records import Labels, Trial
from silab.models.registry import provider_of
from silab.questions.forms import Given
from silab.recipes.base import Recipe
from silab.sittings.base import Sitting
from silab.sittings.briefing import Briefing, brief
from silab.sittings.paging import Paging, Setting, asked_in
from silab.sittings.prose import Prose

MOST_CELLS_SHOWN = 16
FEWEST_REHEARSED = 4
MOST_CALLS_REHEARSED = 200  # after which no further subject is
COHORT = 200  # subjects who go through together; few enough that a five-minute cache outlives a page


class Seat(NamedTuple):
    """A subject under one strategy, in one repeat."""

    subject: Subject
    cell: dict[str, str]
    strategy: str
    persona_id: str | None
    subject_id: str
    replicate: int

    @property
    def condition_id(self) -> str | None:
        return "/".join(self.cell.values()) or None

    @property
    def labels(self) -> Labels:
        return {
            "subject_id": self.subject_id,
            "persona_id": self.persona_id,
            "question_id": None,
            "condition_id": self.condition_id,
            "strategy": self.strategy,
            "replicate": self.replicate,
            **{factor_column(factor): level for factor, level in self.cell.items()},
        }


class Rehearsal(NamedTuple):
    sitting: Paging
    trials: list[Trial]


class Fieldwork(ABC):
    """Who takes the design, and with which draws. A subclass is a style of prompt."""

    cohort: int | None = None

    def __init__(self, recipe: Recipe, design: Design) -> None:
        self._recipe, self._spec, self._design, self._flow = recipe, recipe.spec, design, design.pages
        self._repeats: int = recipe.spec.params["repeats"]
        require_whole(self._flow)

    @abstractmethod
    def _sitting(self, seat: Seat) -> Sitting: ...

    @abstractmethod
    def _view(self, seat: Seat) -> str: ...

    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def examples(self) -> list[Trial]:
        """All that each cell's first subject will see."""

    def typical(self) -> list[Trial]:
        return self.examples()

    @cached_property
    def rehearsals(self) -> list[Rehearsal]:
        """Where answers decide the path, the ways that the first subjects might take."""
        return []

    def notes(self) -> list[str]:
        return [*self._design.notes, *mistakes(self._flow)]

    def seats(self) -> Iterator[Seat]:
        spec, members = self._spec, self._recipe.panel.members
        turns: Counter[tuple[str, ...]] = Counter()
        for position, levels in enumerate(islice(dealt(self._flow, spec.seed), spec.n)):
            cell = {name: levels[name] for name in self._design.factors}
            turn = turns[tuple(cell.values())]
            turns[tuple(cell.values())] += 1
            lap, member = divmod(position, len(members))
            for strategy, repeat in product(spec.strategies, range(self._repeats)):
                yield Seat(
                    Subject(spec.seed, position, levels, turn, repeat),
                    cell,
                    strategy,
                    persona_id=None if strategy == "none" else members[member].persona_id,
                    subject_id=f"s{position + 1:04}" + (f"-r{repeat}" if self._repeats > 1 else ""),
                    replicate=lap * self._repeats + repeat,
                )

    def _first_repeats(self) -> Iterator[Seat]:
        return islice(self.seats(), 0, None, self._repeats)

    def _briefing(self, seat: Seat) -> Briefing:
        return brief(self._recipe.rulebook, self._recipe.panel, seat.strategy, seat.persona_id)

    def sittings(self) -> Iterator[Sitting]:
        return map(self._sitting, self.seats())

    def view(self, subject: int) -> str:
        """All that it reads, with stand-in answers."""
        seat = next(islice(self.seats(), subject - 1, None), None) if subject >= 1 else None
        if seat is None:
            raise InputError(f"There is no subject {subject}. They are numbered from 1 to --n.")
        return self._view(seat)

    def dealt(self) -> Iterator[tuple[Response, Subject]]:
        for seat in self.seats():
            who = Response(
                subject_id=seat.subject_id,
                persona_id=seat.persona_id,
                strategy=seat.strategy,
                replicate=seat.replicate,
                model=self._spec.sampling.model,
                generated=self._recipe.generated,
            )
            yield who, seat.subject

    def walked(self, answers: Answers) -> Iterator[tuple[Response, Walker]]:
        """Each subject, walked again on its stored answers as far as they go."""
        given: defaultdict[tuple[str, str], dict[str, Given | None]] = defaultdict(dict)
        for response in answers:
            if response.status != "error":
                given[response.subject_id, response.strategy][response.question_id] = response.answer
        for who, subject in self.dealt():
            own, walker = given[who.subject_id, who.strategy], Walker(self._flow, subject)
            with suppress(StopIteration):
                pages = walker.pages()
                page = next(pages)
                while _is_answered(page, own):
                    page = pages.send(own)
                walker.enter(page, own)
            yield who, walker


def _is_answered(page: list[Shown], answers: Answered) -> bool:
    boxes = (box for shown in page for box in asked_in(shown))
    return all(box.id in answers or box.box.beside is not None for box in boxes)


class InProse(Fieldwork):
    def __init__(self, recipe: Recipe, design: Design) -> None:
        super().__init__(recipe, design)
        recipe.require_elicitable({ask.question.id: ask.form() for ask in design.asks})

    def _sitting(self, seat: Seat) -> Prose:
        design, rulebook = self._design, self._recipe.rulebook
        recall = rulebook if design.memory else None
        # A run that was begun without it goes on with the list that its earlier subjects had.
        lists_nothing = self._spec.sampling.elicit == "distribution" and not design.has_first_rules
        nothing = f"({rulebook.phrase('none')})" if lists_nothing else ""
        route, briefing = design.route(seat.cell), self._briefing(seat)
        return Prose(self._flow, route, seat.subject, seat.labels, briefing, recall, nothing)

    def _rehearsed(self, seat: Seat) -> Iterator[Trial]:
        return self._recipe.driver.rehearse(self._sitting(seat))

    def _view(self, seat: Seat) -> str:
        return "\n\n---\n\n".join(trial.prompt for trial in self._rehearsed(seat))

    @cached_property
    def size(self) -> int:
        """Each block of subjects fills every cell once, so only the last needs dealing."""
        cells, asks = self._design.cells, self._design.asks
        blocks, rest = divmod(self._spec.n, len(cells))
        last_block = dealt_block(self._flow, self._spec.seed, blocks)[:rest]
        in_a_block = sum(reaches(ask.only, cell) for cell in cells for ask in asks)
        in_the_last = sum(reaches(ask.only, cell) for cell in last_block for ask in asks)
        return (blocks * in_a_block + in_the_last) * len(self._spec.strategies) * self._repeats

    def examples(self) -> list[Trial]:
        shown = min(len(self._design.cells), MOST_CELLS_SHOWN) * len(self._spec.strategies)
        return [trial for seat in islice(self._first_repeats(), shown) for trial in self._rehearsed(seat)]


class ByPage(Fieldwork):
    cohort = COHORT

    def __init__(self, recipe: Recipe, design: Design) -> None:
        super().__init__(recipe, design)
        sampling = recipe.spec.sampling
        singly = sampling.elicit != "sample" or not provider_of(sampling.model).capabilities.fills_pages
        self._setting = Setting(recipe.rulebook, stored_pictures(recipe.content), singly)

    def notes(self) -> list[str]:
        notes = super().notes()
        matrices = [item.name for item in self._flow.items.values() if item.line_ranks or item.line_total]
        if matrices and self._setting.singly:
            notes.append(
                "This model gives one answer a call, so it cannot be held to the totals or ranks within these"
                f" matrices: {', '.join(matrices)}. A model that answers whole pages is."
            )
        return notes

    def _sitting(self, seat: Seat) -> Paging:
        walker = Walker(self._flow, seat.subject, strict=not self._flow.allow_missing)
        return Paging(walker, seat.labels, self._briefing(seat), self._setting)

    def _view(self, seat: Seat) -> str:
        sitting = self._sitting(seat)
        sitting.rehearsed()
        return sitting.transcript()

    @cached_property
    def rehearsals(self) -> list[Rehearsal]:
        """The first subjects, with stand-in answers that pass every screen."""
        strategies = len(self._spec.strategies)
        enough = min(max(len(self._design.cells), FEWEST_REHEARSED), MOST_CELLS_SHOWN) * strategies
        rehearsals: list[Rehearsal] = []
        calls = 0
        for seat in islice(self._first_repeats(), enough):
            if calls > MOST_CALLS_REHEARSED and len(rehearsals) % strategies == 0:
                break
            sitting = self._sitting(seat)
            trials = list(map(self._recipe.driver.trial, sitting.rehearsed()))
            rehearsals.append(Rehearsal(sitting, trials))
            calls += len(trials)
        return rehearsals

    @property
    def size(self) -> int:
        """An estimate, as answers decide the path."""
        sittings = self._spec.n * len(self._spec.strategies) * self._repeats
        return round(sittings * len(self.typical()) / len(self.rehearsals))

    def examples(self) -> list[Trial]:
        """The last call of each cell's first subject, which holds all that it sees."""
        firsts: dict[tuple[object, object], list[Trial]] = {}
        for sitting, trials in self.rehearsals:
            firsts.setdefault((sitting.labels["condition_id"], sitting.labels["strategy"]), trials)
        return [trials[-1] for trials in firsts.values() if trials]

    def typical(self) -> list[Trial]:
        return [trial for _, trials in self.rehearsals for trial in trials]
