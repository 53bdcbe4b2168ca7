"""A survey's rows added up as they pass, so that memory grows with the personas and not with their rows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from silab.analyses.accuracy.results import ToolUsage
from silab.evidence.held_out import Columns
from silab.journal.answers import Response
from silab.prompts.rules import MODULES_TOOL, SKILL_TOOL, STRATEGIES
from silab.stats.loss import Loss
from silab.stats.paired import Floats


class Use:
    """Tools, tokens and cost. Unusable answers were paid for too, and so they count."""

    def __init__(self) -> None:
        self._skills: Counter[str] = Counter()
        self._modules: Counter[str] = Counter()
        self._replies = self._fetches = self._input = self._output = 0
        self._cost: float | None = 0.0

    def add(self, response: Response) -> None:
        self._input += response.input_tokens
        self._output += response.output_tokens
        self._cost = None if self._cost is None or response.cost is None else self._cost + response.cost
        # A trial that the provider broke off says nothing of what the subject would have fetched.
        if response.status == "error":
            return
        self._replies += 1
        if response.skill:
            self._skills[response.skill] += 1
        if response.modules:
            self._fetches += 1
            self._modules.update(response.modules)

    def figures(self, strategy: str) -> ToolUsage:
        tools, replies = STRATEGIES[strategy].tools, self._replies

        def each(total: float | None, applies: bool = True) -> float | None:
            return total / replies if total is not None and replies and applies else None

        return {
            "skills": dict(self._skills.most_common()),
            "modules": dict(self._modules.most_common()),
            "modules_fetched": each(self._modules.total(), MODULES_TOOL in tools),
            "skipped_skill": each(replies - self._skills.total(), SKILL_TOOL in tools),
            "skipped_modules": each(replies - self._fetches, MODULES_TOOL in tools),
            "input_tokens": each(self._input),
            "output_tokens": each(self._output),
            "cost": each(self._cost),
        }


class ArmTally:
    """One arm of one phase."""

    def __init__(self, items: Sequence[Columns]) -> None:
        self._items = {columns.item.id: (place, columns) for place, columns in enumerate(items)}
        self._starts = [0, *accumulate(columns.size for columns in items)]
        self._said: dict[str, Floats] = defaultdict(lambda: np.zeros(self._starts[-1]))  # all columns, end to end
        self._asked: dict[str, Floats] = defaultdict(lambda: np.zeros(len(items)))
        self.probabilities = False
        self.statuses: Counter[str] = Counter()
        self.loss = Loss()
        self.use = Use()
        self.domains: dict[str, Use] = defaultdict(Use)
        self.personas: dict[str, Use] = defaultdict(Use)

    def add(self, response: Response) -> None:
        persona, (place, columns) = str(response.persona_id), self._items[response.question_id]
        self._asked[persona][place] += 1
        self.statuses[response.status] += 1
        self.loss.add(persona, response.status)
        for use in (self.use, self.domains[columns.item.domain], self.personas[persona]):
            use.add(response)
        if response.status != "ok":
            return
        said = self._said[persona][self._starts[place] :]
        if response.probabilities:
            self.probabilities = True
            for key, share in response.probabilities.items():
                said[columns.of_key[key]] += share
        else:
            said[columns.of_label[str(response.answer)]] += 1

    def by_item(self, ids: Sequence[str]) -> tuple[list[Floats], Floats]:
        """For these personas: each item's usable answers added up, and the trials of each item."""
        said, asked = (np.array([kept[id_] for id_ in ids]) for kept in (self._said, self._asked))
        return np.split(said, self._starts[1:-1], axis=1), asked
