"""How a pilot's subjects are asked: a list of questions one by one, or a flow page by page."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice, product
from typing import TypeVar

from silab.base.errors import InputError
from silab.base.seeds import seeded
from silab.designs.flows.factors import dealt
from silab.designs.flows.findings import mistakes, require_whole
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Design
from silab.designs.questionnaires import stored_pictures
from silab.journal.answers import Answers, Response, factor_column
from silab.journal.records import Labels, Trial
from silab.models.registry import provider_of
from silab.questions.forms import Given
from silab.recipes.base import Recipe
from silab.sittings.briefing import Briefing, brief
from silab.sittings.paging import Paging, Setting, asked_in
from silab.sittings.walk import Walk

_Sitting = TypeVar("_Sitting")

MOST_CELLS_SHOWN = 16
FEWEST_REHEARSED = 4
MOST_CALLS_REHEARSED = 200  # after which no further subject is
COHORT = 200  # subjects who go through together; few enough that a five-minute cache outlives a page


def _takers(recipe: Recipe, position: int, cell: Mapping[str, str]) -> Iterator[tuple[Labels, Briefing, int]]:
    """The subject at this position, under each strategy and repeat."""
    repeats, panel = recipe.spec.params["repeats"], recipe.panel
    lap, member = divmod(position, len(panel.members))
    for strategy, repeat in product(recipe.spec.strategies, range(repeats)):
        persona_id = None if strategy == "none" else panel.members[member].persona_id
        labels: Labels = {
            "subject_id": f"s{position + 1:04}" + (f"-r{repeat}" if repeats > 1 else ""),
            "persona_id": persona_id,
            "question_id": None,
            "condition_id": "/".join(cell.values()) or None,
            "strategy": strategy,
            "replicate": lap * repeats + repeat,
            **{factor_column(factor): level for factor, level in cell.items()},
        }
        yield labels, brief(recipe.rulebook, panel, strategy, persona_id), repeat


def _numbered(sittings: Iterator[_Sitting], subject: int) -> _Sitting:
    if subject < 1 or (found := next(islice(sittings, subject - 1, None), None)) is None:
        raise InputError(f"There is no subject {subject}. They are numbered from 1 to --n.")
    return found


class ByQuestion:
    def __init__(self, recipe: Recipe, design: Design) -> None:
        self._recipe, self._spec, self._design = recipe, recipe.spec, design
        self._route = cache(lambda place: design.route(design.cells[place]))
        self._repeats: int = recipe.spec.params["repeats"]
        recipe.require_elicitable({ask.question.id: ask.form() for ask in design.asks})

    def _block(self, number: int) -> list[int]:
        """Each block of subjects fills every cell once, in a seeded order."""
        order = list(range(len(self._design.cells)))
        seeded(self._spec.seed, "cells", number).shuffle(order)
        return order

    @property
    def size(self) -> int:
        blocks, rest = divmod(self._spec.n, len(self._design.cells))
        asked = [len(self._route(place).asks) for place in self._block(blocks)]
        return (blocks * sum(asked) + sum(asked[:rest])) * len(self._spec.strategies) * self._repeats

    def notes(self) -> list[str]:
        return list(self._design.notes)

    def sittings(self) -> Iterator[Walk]:
        recall = self._recipe.rulebook if self._design.memory else None
        for position in range(self._spec.n):
            block, place = divmod(position, len(self._design.cells))
            if place == 0:
                order = self._block(block)
            cell, route = self._design.cells[order[place]], self._route(order[place])
            for labels, briefing, repeat in _takers(self._recipe, position, cell):
                yield Walk(route, labels, briefing, (block, self._spec.seed, cell, repeat), recall)

    def examples(self) -> list[Trial]:
        """All that each cell's first subject will see."""
        first_repeats = islice(self.sittings(), 0, None, self._repeats)
        shown = islice(first_repeats, min(len(self._design.cells), MOST_CELLS_SHOWN) * len(self._spec.strategies))
        return [trial for sitting in shown for trial in self._recipe.driver.rehearse(sitting)]

    def typical(self) -> list[Trial]:
        return self.examples()

    def view(self, subject: int) -> str:
        prompts = [trial.prompt for trial in self._recipe.driver.rehearse(_numbered(self.sittings(), subject))]
        return "\n\n---\n\n".join(prompts)


class ByPage:
    def __init__(self, recipe: Recipe, design: Design) -> None:
        self._recipe, self._spec, self._design, self._flow = recipe, recipe.spec, design, design.pages
        require_whole(self._flow)
        sampling = recipe.spec.sampling
        singly = sampling.elicit != "sample" or not provider_of(sampling.model).capabilities.fills_pages
        self._setting = Setting(recipe.rulebook, stored_pictures(recipe.content), singly)

    def sittings(self) -> Iterator[Paging]:
        turns: Counter[tuple[str, ...]] = Counter()
        for position, levels in enumerate(islice(dealt(self._flow, self._spec.seed), self._spec.n)):
            cell = {name: levels[name] for name in self._design.factors}
            turn = turns[key := tuple(cell.values())]
            turns[key] += 1
            for labels, briefing, repeat in _takers(self._recipe, position, cell):
                subject = Subject(self._spec.seed, position, levels, turn, repeat)
                walker = Walker(self._flow, subject, strict=not self._flow.allow_missing)
                yield Paging(walker, labels, briefing, self._setting)

    @cached_property
    def rehearsals(self) -> list[tuple[Paging, list[Trial]]]:
        """The first subjects, with stand-in answers that pass every screen."""
        found: list[tuple[Paging, list[Trial]]] = []
        each, enough = len(self._spec.strategies), min(max(len(self._design.cells), FEWEST_REHEARSED), MOST_CELLS_SHOWN)
        for sitting in islice(self.sittings(), 0, None, self._spec.params["repeats"]):
            calls = sum(len(trials) for _, trials in found)
            if len(found) % each == 0 and (calls > MOST_CALLS_REHEARSED or len(found) >= enough * each):
                break
            found.append((sitting, list(map(self._recipe.driver.trial, sitting.rehearsed()))))
        return found

    @property
    def size(self) -> int:
        """An estimate, as answers decide the path."""
        sittings: int = self._spec.n * len(self._spec.strategies) * self._spec.params["repeats"]
        return round(sittings * len(self.typical()) / len(self.rehearsals))

    def notes(self) -> list[str]:
        return [*self._design.notes, *mistakes(self._flow)]

    def examples(self) -> list[Trial]:
        """The last call of each cell's first subject, which holds all that it sees."""
        firsts = {(one.labels["condition_id"], one.labels["strategy"]): its for one, its in reversed(self.rehearsals)}
        return [trials[-1] for _, trials in self.rehearsals if trials and any(trials is its for its in firsts.values())]

    def typical(self) -> list[Trial]:
        return [trial for _, trials in self.rehearsals for trial in trials]

    def view(self, subject: int) -> str:
        sitting = _numbered(self.sittings(), subject)
        sitting.rehearsed()
        return sitting.transcript()

    def walked(self, answers: Answers) -> Iterator[tuple[Response, Walker]]:
        """Each subject, walked again on its stored answers as far as they go."""
        given: defaultdict[tuple[object, object], dict[str, Given | None]] = defaultdict(dict)
        for one in answers.where(lambda one: one.status != "error"):
            given[one.subject_id, one.strategy][one.question_id] = one.answer
        for who, subject in self.dealt():
            own, walker = given[who.subject_id, who.strategy], Walker(self._flow, subject)
            with suppress(StopIteration):
                page = next(pages := walker.pages())
                while all(box.id in own or box.box.beside is not None for one in page for box in asked_in(one)):
                    page = pages.send(own)
            yield who, walker

    def dealt(self) -> Iterator[tuple[Response, Subject]]:
        for sitting in self.sittings():
            persona, replicate = sitting.labels["persona_id"], sitting.labels["replicate"]
            who = Response(
                subject_id=str(sitting.labels["subject_id"]),
                persona_id=None if persona is None else str(persona),
                strategy=str(sitting.labels["strategy"]),
                replicate=int(replicate or 0),
                model=self._spec.sampling.model,
                generated=self._recipe.generated,
            )
            yield who, sitting.walker.subject
