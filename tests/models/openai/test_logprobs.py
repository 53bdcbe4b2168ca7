import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from silab.models.openai.logprobs import ScoredToken, option_probabilities
from tests.scripted_openai import token

OPENING = [token('{"'), token("answer"), token('":"')]
SCALE = ("Strongly agree", "Agree", "Disagree", "Strongly disagree")
FIRST = {"Strongly": 0.5, "Agree": 0.3, "Dis": 0.1, "I": 0.1}


def read(options, chosen, *tokens, opening=OPENING):
    return option_probabilities([ScoredToken(**one) for one in (*opening, *tokens)], options, chosen)


def test_tokens_of_one_option_add_up_and_others_lower_the_valid_share():
    listed = {"Yes": 0.4, "Y": 0.1, "No": 0.2, "yes": 0.2, "Maybe": 0.1}
    assert read(("Yes", "No"), "No", token("No", listed)) == pytest.approx({"Yes": 0.5, "No": 0.2})


def test_a_shared_first_token_is_never_guessed():
    assert read(SCALE, "Agree", token("Agree", FIRST)) == pytest.approx({"Agree": 0.675, "Disagree": 0.225})
    second = token(" agree", {" agree": 0.8, " disagree": 0.2})
    shares = read(SCALE, "Strongly agree", token("Strongly", FIRST), second)
    assert shares == pytest.approx({"Strongly agree": 0.72, "Strongly disagree": 0.18})


def test_an_option_that_begins_another_is_settled_by_a_quote_that_the_schema_allows():
    ending = token('"}', {'"}': 0.3, '"': 0.1, "0": 0.1, '",': 0.5})
    assert read(("1", "10"), "1", token("1"), ending) == pytest.approx({"1": 0.8, "10": 0.2})


def test_a_drawn_token_that_is_not_listed_counts_alone():
    assert read(("Yes", "No"), "No", token("No", {"Yes": 0.9})) == pytest.approx({"No": 0.9})


def test_thinking_fences_and_a_quote_joined_to_the_word_are_followed():
    opening = [token('Say "answer": "No"? ```json\n{\n '), token('"answer"'), token(": ")]
    shares = read(("Yes", "No"), "Yes", token('"Yes', {'"Yes': 0.6, '"No': 0.4}), opening=opening)
    assert shares == pytest.approx({"Yes": 0.6, "No": 0.4})


def test_characters_that_take_several_tokens_are_read_as_bytes():
    halves = [{"token": "?", "bytes": [byte], "logprob": -0.693147} for byte in (0xA9, 0xA8)]
    lead = {"token": "?", "bytes": [0xC3], "logprob": 0}
    shares = read(("é", "è"), "é", lead | {"top_logprobs": [lead]}, halves[0] | {"top_logprobs": halves})
    assert shares == pytest.approx({"é": 0.5, "è": 0.5})


@pytest.mark.parametrize("tokens", [[], [token("No")], [token("Perhaps")]])
def test_tokens_that_do_not_spell_the_reply_give_nothing(tokens):
    assert read(("Yes", "No"), "Yes", *tokens) is None


@given(st.lists(st.text('ab"', min_size=1, max_size=3), min_size=2, max_size=5, unique=True), st.randoms(), st.data())
def test_the_mean_over_all_replies_is_the_models_distribution(options, random, data):
    """A toy model with tokens of one or two characters, of which the server lists only the likeliest."""
    most_listed = data.draw(st.integers(1, 4))
    spellings = {json.dumps(option)[1:]: option for option in options}
    truth, mean = Counter(), Counter()

    def follow(text, tokens, chance):
        if text in spellings:
            shares = read(options, spellings[text], *tokens)
            truth[spellings[text]] += chance
            mean.update({option: chance * share / sum(shares.values()) for option, share in shares.items()})
            return
        allowed = {whole[len(text) : len(text) + n] for whole in spellings if whole.startswith(text) for n in (1, 2)}
        weights = {piece: random.uniform(0.05, 1) for piece in [*sorted(allowed), "junk"]}
        listed = {piece: weight / sum(weights.values()) for piece, weight in Counter(weights).most_common(most_listed)}
        for piece in allowed:
            drawn = token(piece, listed) if piece in listed else token(piece, listed) | {"logprob": -3}
            follow(text + piece, [*tokens, drawn], chance * weights[piece] / sum(weights[one] for one in allowed))

    follow("", [], 1.0)
    assert dict(mean) == pytest.approx(dict(truth))
