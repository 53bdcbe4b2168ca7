"""The one driver: it makes trials of what sittings ask, and tells each sitting what was answered."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice

from silab.base.seeds import derive_seed, digest
from silab.journal.answers import Response
from silab.journal.records import RunSpec, Trial
from silab.journal.store import Journal
from silab.prompts.rules import Rulebook
from silab.sittings.base import Asking, Sitting

STAND_IN = Response(status="ok", answer="[its own answer]")

Ready = Iterable[tuple[Sitting, Sequence[Response]]]


class Driver:
    def __init__(self, spec: RunSpec, rulebook: Rulebook) -> None:
        self._spec, self._rulebook = spec, rulebook
        self._sampling = digest(spec.sampling.model_dump())

    def rounds(
        self, sittings: Iterable[Sitting], journal: Journal, cohort: int | None = None
    ) -> Iterator[Iterable[Trial]]:
        """Each round is run before the next is asked for. With a `cohort`, so many sittings end before more begin.

        A sitting with a trial that is unasked or in error waits for a resumed run, and the others go on.
        """
        unbegun, numbers = iter(sittings), count()
        for first in unbegun:
            ready: Ready = ((new_sitting, ()) for new_sitting in chain([first], islice(unbegun, cohort and cohort - 1)))
            while ready:
                waiting: list[tuple[Sitting, list[str]]] = []
                number = next(numbers)
                yield self._round(ready, waiting)
                heard: dict[str, list[Response]] = {}
                for response in journal.responses(number) if waiting else ():
                    if response.status != "error":
                        heard.setdefault(response.key, []).append(response)
                answered = (pair for pair in waiting if all(key in heard for key in pair[1]))
                ready = [
                    (its_sitting, [response for key in keys for response in heard[key]])
                    for its_sitting, keys in answered
                ]

    def _round(self, ready: Ready, waiting: list[tuple[Sitting, list[str]]]) -> Iterator[Trial]:
        for sitting, heard in ready:
            askings = sitting.next(heard)
            if not sitting.done:
                waiting.append((sitting, [digest(asking.labels) for asking in askings]))
            yield from map(self.trial, askings)

    def first_round(self, sittings: Iterable[Sitting]) -> Iterator[Trial]:
        return (self.trial(asking) for sitting in sittings for asking in sitting.next(()))

    def rehearse(self, sitting: Sitting) -> Iterator[Trial]:
        """All that it will ask, with a stand-in for each answer."""
        askings: Sequence[Asking] = ()
        while not sitting.done:
            askings = sitting.next([STAND_IN] * len(askings))
            yield from map(self.trial, askings)

    def trial(self, asking: Asking) -> Trial:
        briefing, labels, form = asking.briefing, asking.labels, asking.form
        rulebook = briefing.rulebook or self._rulebook
        prompt = rulebook.prompt(asking.text, form, self._spec.sampling.elicit, population=briefing.population)
        seed = derive_seed(self._spec.seed, "trial", labels)
        id_ = digest(self._sampling, briefing.digest, prompt, form.model_dump(), labels, seed)
        return Trial(
            id=id_,
            labels=labels,
            system=briefing.system,
            prompt=prompt,
            answer=form,
            grant=briefing.grant,
            seed=seed,
            pieces=asking.pieces,
            pictures=dict(asking.pictures),
        )
