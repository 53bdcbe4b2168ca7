import genai_prices
import pytest

from silab.journal.records import Sampling, Usage
from silab.models.prices import find_price


@pytest.mark.parametrize("provider", ["anthropic", "claude-code"])
@pytest.mark.parametrize(("model", "listed"), [("claude-opus-5-6", (4, 20)), ("claude-sonnet-5-6", (2, 10))])
def test_the_newest_claudes_have_the_prices_on_anthropics_pages(provider, model, listed):
    rates = find_price(Sampling(model=f"{provider}/{model}", max_tokens=1)).rates(1000)
    assert (rates.input, rates.output) == listed


@pytest.mark.parametrize("model", ["anthropic/claude-opus-5-7", "openai/claude-opus-5-6-distilled"])
def test_no_other_price_is_guessed(model):
    assert find_price(Sampling(model=model, max_tokens=1)) is None


@pytest.mark.parametrize("tokens", [0, 200_000, 200_001])
def test_a_long_prompt_is_priced_in_its_tier(tokens):
    price = find_price(Sampling(model="anthropic/claude-sonnet-4-5", max_tokens=1))
    listed = genai_prices.calc_price(genai_prices.Usage(input_tokens=tokens, output_tokens=9), "claude-sonnet-4-5")
    assert price.cost(Usage(input=tokens, output=9)) == pytest.approx(float(listed.total_price))
    assert price.most(tokens, 9) == price.cost(Usage(cache_write=tokens, output=9))
    assert (price.rates(tokens) == price.rates(1)) == (tokens <= 200_000)


def test_a_cap_works_with_them(silab, claude):
    flags = ["--protocols", "trolley_switch", "--n", 2, "--max-cost", 1, "--base-url", claude.url]
    assert silab("audit", "--model", "claude-sonnet-5-6", *flags).code == 0
