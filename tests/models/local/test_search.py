import random
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from silab.models.local.search import pick, thin, weigh, write
from silab.models.local.spelling import END, Complete, LabelTrie, ListPrefix, empty_prefix
from silab.questions.forms import Choice, MultiChoice, Number

CARDS = MultiChoice(options=("E", "K", "4", "7"), off_scale=("None",))
AGREE = Choice(options=("Agree", "Agree strongly", "Not at all", "1", "10"))
PERCENT = Number(min=0, max=100, whole=True)
HEIGHT = Number(min=0)
PIECES = {
    "several": ["E", "K", "4", "7", "None", '", "', " and ", '".', "x"],
    "choice": ["Ag", "Agree", "ree", " strongly", "No", "Not", " at", "1", "0", '"', END, "x"],
    "number": [*"0159", ".", ",", "-", '"', " feet", END],
}


def babbler(pieces, seed):
    """A model with arbitrary but fixed probabilities."""

    def after(text):
        draw = random.Random(f"{seed} {text}")
        weights = [draw.random() ** 3 for _ in pieces]
        return {piece: weight / sum(weights) for piece, weight in zip(pieces, weights, strict=True)}

    return lambda texts: [after(text) for text in texts]


def scripted(table):
    return lambda texts: [table[text] for text in texts]


def spelt(form, *pieces):
    prefix = empty_prefix(form)
    for piece in pieces:
        prefix = prefix.then(piece)
        if prefix is None or isinstance(prefix, Complete):
            return prefix and prefix.answer
    return "still open"


@pytest.mark.parametrize(
    ("form", "pieces", "answer"),
    [
        (PERCENT, [*"50", '".'], 50),
        (PERCENT, [*"50"], "still open"),
        (PERCENT, [*"500", '"'], None),
        (PERCENT, ["500", '"'], None),
        (PERCENT, [*"5.5", '"'], None),
        (PERCENT, [*"$5.00", '"'], 5),
        (PERCENT, [*"5.", END], 5),
        (PERCENT, [*"5,000", '"'], None),
        (PERCENT, [*"05", '"'], None),
        (PERCENT, [*"-5", '"'], None),
        (PERCENT, [*"5-9", '"'], None),
        (PERCENT, [*"1/2", '"'], None),
        (PERCENT, ["5", " or"], None),
        (PERCENT, ["5", " dollars"], 5),
        (PERCENT, ["5", "%"], 5),
        (PERCENT, ["٥", '"'], None),
        (Number(min=10, max=20), ["1", '"'], None),
        (Number(min=10, max=20), [*"12.5", '"'], 12.5),
        (Number(min=-20, max=-10), [*"-15", '"'], -15),
        (HEIGHT, [*"29,032", " feet"], 29032),
        (HEIGHT, [*"1,029,032.5", '"'], 1029032.5),
        (HEIGHT, [*"29,03", '"'], None),
        (HEIGHT, [*"29,0321", '"'], None),
        (HEIGHT, [*"29", " thousand"], None),
        (HEIGHT, [*"29 000", '"'], None),
        (HEIGHT, ["9"] * 16, None),
        (AGREE, ["Agree"], "still open"),
        (AGREE, ["Agree", '".'], "Agree"),
        (AGREE, ["agree", " strongly"], "Agree strongly"),
        (AGREE, ["Agree", " somewhat"], None),
        (AGREE, ["No", '"'], None),
        (AGREE, ["Not", " at"], "Not at all"),
        (AGREE, ["1", '"'], "1"),
        (AGREE, [*"10", '"'], "10"),
        (AGREE, [*"100", '"'], None),
        (AGREE, [*"1.5", '"'], None),
        (AGREE, [*"1,000", '"'], None),
        (AGREE, [*"1.", '"'], "1"),
        (Choice(options=("Yes", "Yes, always")), ["Yes", ",", " always"], "Yes, always"),
        (Choice(options=("I accept", "Reject")), ["I", " reject"], None),
        (CARDS, ["7", '"', " and", ' "', "E", '".'], ("E", "7")),
        (CARDS, ["E", ",", " K", ",", " and", " ", "4", '."'], ("E", "K", "4")),
        (CARDS, ["E", '",', ' "', "E", '".'], None),
        (CARDS, ["4", "7", '".'], None),
        (CARDS, ["4", ".", "7", '".'], None),
        (CARDS, ["None", '".'], ("None",)),
        (CARDS, ["E", " and", " None", '".'], None),
    ],
)
def test_what_a_reply_spells(form, pieces, answer):
    assert spelt(form, *pieces) == answer


def test_a_list_ends_at_its_limit():
    first = ListPrefix(LabelTrie(["economy", "health", "politics"]), most=2).then("politics")
    assert first.then('", "').then("econ") == Complete(("economy", "politics"))


def test_probabilities_are_products_along_every_spelling():
    model = scripted(
        {
            "": {"5": 0.6, "50": 0.2, "x": 0.2},
            "5": {'"': 0.25, "0": 0.75},
            "50": {'"': 0.5, "0": 0.5},
        }
    )
    answers = weigh(model, empty_prefix(PERCENT), random.Random(0), grain=0.01)
    assert answers == pytest.approx({5: 0.15, 50: (0.6 * 0.75 + 0.2) * 0.5})


def test_labels_are_followed_only_until_they_differ():
    model = scripted({"": {"Strongly": 0.7, "Neither": 0.2}, "Strongly": {" agree": 0.5, " disagree": 0.4}})
    form = Choice(options=("Strongly agree", "Neither", "Strongly disagree"))
    assert weigh(model, empty_prefix(form), random.Random(0), grain=0.01) == pytest.approx(
        {"Strongly agree": 0.35, "Strongly disagree": 0.28, "Neither": 0.2}
    )


@given(st.sampled_from([CARDS, AGREE, PERCENT, HEIGHT, Number(min=-5, max=5)]), st.integers(0, 10**6))
def test_only_valid_answers_get_probability_and_it_sums_to_at_most_one(form, seed):
    answers = weigh(babbler(PIECES[form.kind], seed), empty_prefix(form), random.Random(seed), grain=0.125)
    assert 0 < sum(answers.values()) <= 1
    for answer in answers:
        if isinstance(form, Number):
            assert form.allows(answer)
        else:
            assert (list(answer) if isinstance(answer, tuple) else answer) in form.support().values()


@given(st.lists(st.floats(1e-6, 1), min_size=1, max_size=40), st.integers(0, 10**6))
def test_thinning_keeps_the_total_the_heavy_and_the_budget(weights, seed):
    heavy = sum(weights) / 7.5
    kept = thin(dict(enumerate(weights)), heavy, 0, random.Random(seed))
    assert sum(kept.values()) == pytest.approx(sum(weights))
    assert len(kept) <= 8
    assert all(kept[place] == weight for place, weight in enumerate(weights) if weight >= heavy)


@pytest.mark.parametrize(
    ("form", "pieces"), [(PERCENT, [*"012579", '"']), (CARDS, ["E", "K", "4", '", "', '".'])], ids=["number", "list"]
)
def test_thinning_averages_to_full_enumeration(form, pieces):
    model, repeats = babbler(pieces, seed=3), 600
    exact = weigh(model, empty_prefix(form), random.Random(0), grain=0, negligible=0)
    estimates = [weigh(model, empty_prefix(form), random.Random(seed), 0.25, negligible=0) for seed in range(repeats)]
    mean = defaultdict(float)
    for estimate in estimates:
        for answer, probability in estimate.items():
            mean[answer] += probability / repeats

    def distance(estimate):
        return sum(abs(estimate.get(answer, 0) - p) for answer, p in exact.items()) / sum(exact.values())

    assert distance(mean) < sum(map(distance, estimates)) / repeats / 10


@pytest.mark.parametrize(("temperature", "share"), [(0, 1), (0.5, 0.9), (1, 0.75), (2, 0.634)])
def test_temperature(temperature, share):
    draw = random.Random(0)
    picks = [pick({"a": 0.6, "b": 0.2}, draw, temperature) for _ in range(4000)]
    assert picks.count("a") / 4000 == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize(
    ("pieces", "text", "finished"),
    [
        (["\n", "Hi", ".", " Bye", END], "Hi. Bye", True),
        (["One", ".\n", "Two"], "One.", True),
        ([" so"] * 15 + [" Mr", ".", " Smith", "."], "so " * 15 + "Mr. Smith.", True),
        ([" so"] * 30, ("so " * 20).strip(), False),
    ],
)
def test_text_ends_at_a_natural_stop_or_is_unfinished(pieces, text, finished):
    model = scripted({"".join(pieces[:place]): {piece: 1.0} for place, piece in enumerate(pieces)})
    written = write(model, random.Random(0), 1, 20, "\n")
    assert (written.text, written.finished) == (text, finished)


@pytest.mark.parametrize(
    "pieces",
    [
        *([" lakh"], [" l", "akh"], [" crore"], [" Million", "en"], [" M", "io"], [" mill", "ones"], [" mil"], [" m"]),
        *([" mille"], [" cent", "o"], [" Tausend"], [" dozen"], [" grand"], [" thousands"], [" in", " millions"]),
        *([" (", "lakh"], [" bn"], ["k"], ["万"], [" 万"], [" тысячи"], [" for", " me"], [" times"], [" and"]),
    ],
    ids="".join,
)
def test_a_word_that_may_multiply_a_number_does_not_close_it(pieces):
    assert spelt(HEIGHT, "3", *pieces, '"') is None


@pytest.mark.parametrize("word", [" dollars", " Days", " cents", " out", " because"])
def test_a_known_unit_closes_a_number(word):
    assert spelt(HEIGHT, "3", word) == 3
