"""Results that are final before their run ends, shown so that a slow run has something to read."""

from silab.api.watch import Watcher
from silab.journal.answers import Answers
from silab.journal.records import count_ended
from silab.journal.store import Journal
from silab.recipes.base import Recipe


class Interim:
    """Passes a run's progress on to its watcher, with whatever the recipe can already say."""

    def __init__(self, watcher: Watcher, recipe: Recipe, journal: Journal) -> None:
        self._watcher = watcher
        self._recipe = recipe
        self._answers = Answers(journal.responses)
        statuses = journal.statuses()
        self._ended = count_ended(statuses) - statuses["error"]
        self._shown: set[str] = set()

    def answered(self, cost: float) -> None:
        self._watcher.answered(cost)
        self._ended += 1
        if self._ended % self._recipe.spec.n == 0:  # only then can every subject have answered another question
            for part, line in self._recipe.interim(self._answers, self._shown):
                self._shown.add(part)
                self.say(line)

    def say(self, message: str) -> None:
        self._watcher.say(message)
