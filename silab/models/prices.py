"""What tokens cost. An unknown price is None, never zero."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from silab.journal.records import Sampling, Usage
from silab.models.registry import provider_of

BATCH_SHARE = 0.5
CACHE_WRITE_FACTOR = 1.25
_SELLERS = {"claude-code": "anthropic"}
# For models that genai-prices does not list yet. Anthropic's page for each gives the price of the one before it.
_PRICED_AS = {"claude-opus-5-6": "claude-opus-5-5", "claude-sonnet-5-6": "claude-sonnet-5-5"}


class Rates(NamedTuple):
    """Dollars a million tokens."""

    input: float
    cache_read: float
    cache_write: float
    output: float


@dataclass(frozen=True)
class Price:
    rates: Callable[[int], Rates]  # by the prompt's length in tokens, as some models charge more for long ones

    def cost(self, usage: Usage, *, batch: bool = False) -> float:
        rate = self.rates(usage.prompt)
        prompt = usage.input * rate.input + usage.cache_read * rate.cache_read + usage.cache_write * rate.cache_write
        return _dollars(prompt + usage.output * rate.output, batch)

    def most(self, prompt_tokens: int, output_tokens: int, *, batch: bool = False) -> float:
        """The cost if the whole prompt is charged at its dearest rate."""
        rate = self.rates(prompt_tokens)
        prompt = prompt_tokens * max(rate.input, rate.cache_write)
        return _dollars(prompt + output_tokens * rate.output, batch)


def _dollars(millionths: float, batch: bool) -> float:
    return millionths * (BATCH_SHARE if batch else 1) / 1e6


def stated_price(per_million_in: float, per_million_out: float) -> Price:
    """The user's own price. It says nothing of a cache discount, so none is counted."""
    rates = Rates(per_million_in, per_million_in, per_million_in * CACHE_WRITE_FACTOR, per_million_out)
    return Price(lambda _: rates)


def find_price(sampling: Sampling, stated: tuple[float, float] | None = None) -> Price | None:
    if provider_of(sampling.model).capabilities.free:
        return stated_price(0, 0)
    if stated is not None:
        return stated_price(*stated)

    import genai_prices

    seller = _SELLERS.get(sampling.provider, sampling.provider)
    try:
        found = genai_prices.calc_price(genai_prices.Usage(), model_ref=sampling.model_id, provider_id=seller)
    except LookupError:
        twin = _PRICED_AS.get(sampling.model_id)
        return find_price(sampling.model_copy(update={"model": f"{sampling.provider}/{twin}"})) if twin else None
    listed: Any = found.model_price
    if listed.input_mtok is None or listed.output_mtok is None:
        return None
    cached = (listed.cache_read_mtok or listed.input_mtok, listed.cache_write_mtok or listed.input_mtok)
    ladders = [_ladder(rate) for rate in (listed.input_mtok, *cached, listed.output_mtok)]
    starts = sorted({start for ladder in ladders for start, _ in ladder})
    tiers = [Rates(*(_rate_at(start + 1, ladder) for ladder in ladders)) for start in starts]
    return Price(lambda tokens: tiers[bisect_left(starts, tokens) - 1])


def _rate_at(tokens: int, ladder: list[tuple[int, float]]) -> float:
    return next(rate for start, rate in ladder if tokens > start)


def _ladder(listed: Any) -> list[tuple[int, float]]:
    """(tokens above which it applies, rate), highest first."""
    tiers = [(tier.start, float(tier.price)) for tier in getattr(listed, "tiers", ())]
    return sorted([(-1, float(getattr(listed, "base", listed))), *tiers], reverse=True)
