"""The spending cap. Before a call is sent, the most that it can cost is set aside."""

from collections.abc import Sequence

from silab.base.errors import InputError, Unfinished
from silab.journal.in_flight import InFlight
from silab.journal.records import Limits, Sampling, Trial, Turn
from silab.journal.store import Journal
from silab.models.base import MOST_TURNS
from silab.models.prices import Price
from silab.models.registry import provider_of

# Above what a provider adds to a prompt to explain tools and the answer format, with our two tools' definitions.
PROVIDER_TOKENS = 1000
MOST_TOOL_TOKENS = 3000
PICTURE_TOKENS = 50_000  # above what any provider counts for one, once it has scaled it down
# Above the text of a whole persona, which a model that owns its loop may fetch between our checks.
FETCHED_TOKENS = 20_000


def require_price(sampling: Sampling, limits: Limits, price: Price | None) -> None:
    if limits.max_cost is not None and price is None:
        raise InputError(
            f"The price of {sampling.model} is unknown, so --max-cost cannot be kept."
            " Give it with --price IN OUT, in dollars a million tokens."
        )


class Budget:
    def __init__(self, journal: Journal, sampling: Sampling, limits: Limits, price: Price | None) -> None:
        self.cap = limits.max_cost
        self._price = price
        self._max_tokens = sampling.max_tokens
        capabilities = provider_of(sampling.model).capabilities
        self._owns_loop, self._free = capabilities.owns_loop, capabilities.free
        self._in_flight = InFlight(journal)
        totals = journal.totals()
        self.spent = totals.known_cost
        if self.cap is not None and price is not None and totals.cost is None:
            self.spent += price.cost(journal.unpriced_usage())
        self.held = self._in_flight.held()

    def cost(self, turn: Turn) -> float | None:
        return self._price.cost(turn.usage, batch=turn.batch_id is not None) if self._price else None

    def most(self, trial: Trial, turns: Sequence[Turn], *, batch: bool = False) -> float:
        """A bound on the next call's cost: no token is shorter than a byte. Zero at an unknown price."""
        if self._price is None:
            return 0
        results = (call.result or "" for turn in turns for call in turn.tool_calls)
        texts = (trial.system, trial.prompt, trial.answer.model_dump_json(), *results)
        prompt = sum(len(text.encode()) for text in texts) + sum(turn.usage.output for turn in turns)
        prompt += PROVIDER_TOKENS + (MOST_TOOL_TOKENS if trial.grant else 0) + PICTURE_TOKENS * len(trial.pictures)
        room = trial.max_tokens or self._max_tokens
        if not self._owns_loop or not trial.grant:
            return self._price.most(prompt, room, batch=batch)
        return sum(self._price.most(prompt + turn * (room + FETCHED_TOKENS), room) for turn in range(MOST_TURNS))

    def fits(self, amount: float) -> bool:
        return self.cap is None or self.spent + self.held + amount <= self.cap

    def hold(self, trial: Trial, amount: float) -> int | None:
        """Set the amount aside, in the journal too, so that a call whose reply is lost is counted, cap or no cap."""
        self.held += amount
        return None if self._free else self._in_flight.hold(trial.id, amount)

    def recount_holds(self) -> None:
        self.held = self._in_flight.held()

    def exhausted(self, amount: float) -> Unfinished:
        lost = f" and up to ${self.held:,.4f} on calls whose replies were lost" if self.held > 1e-9 else ""
        return Unfinished(
            f"Stopped at the cap of ${self.cap:g}: ${self.spent:,.4f} is spent{lost}, and the next call could cost"
            f" ${amount:,.4f}. A higher --max-cost resumes."
        )
