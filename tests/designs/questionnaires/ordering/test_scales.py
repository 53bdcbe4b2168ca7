"""In a list of labels, ~ marks those that are off the scale."""

import random

import pytest

from silab.designs.questionnaires.qsf_codes import Codes, valued
from silab.designs.questionnaires.words import non_answers_in

IN_WORDS = [
    "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Agree|Strongly agree",
    "Very unfavorable|Somewhat unfavorable|Somewhat favorable|Very favorable",
    "Like a great deal|Like somewhat|Neither like nor dislike|Dislike somewhat|Dislike a great deal",
    "Far too much|Slightly too much|Neither too much nor too little|Slightly too little|Far too little",
    "Far above average|Somewhat above average|Average|Somewhat below average|Far below average",
    "Definitely not|Probably not|Might or might not|Probably yes|Definitely yes",
    "Strong Democrat|Weak Democrat|Lean Democrat|Independent|Lean Republican|Weak Republican|Strong Republican",
    "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
    "Does not describe me|Describes me slightly well|Describes me very well|Describes me extremely well",
    "None at all|A little|A moderate amount|A lot|A great deal",
    "Always|Most of the time|About half the time|Sometimes|Never",
    "Terrible|Poor|Average|Good|Excellent",
    "Daily|4-6 times a week|Once a week|Every two weeks|Less often|Never",
    "Under 30 minutes|30 to 59 minutes|1-2 hours|More than 2 hours",
    "Less than $10,000|$10,000 - $49,999|$50k+",
    "No children|One child|Two children|Three or more children",
    "Less than high school|High school graduate|Some college|Bachelor's degree|Doctorate",
    "Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils, teils|Stimme eher zu|Stimme voll und ganz zu",
    "Trifft gar nicht zu|Trifft eher nicht zu|Trifft eher zu|Trifft völlig zu",
    "Nie|Selten|Manchmal|Oft|Immer",
    "Unter 1.000 €|1.000 bis 2.500 €|Über 2.500 €",
    "Pas du tout d'accord|Plutôt pas d'accord|Plutôt d'accord|Tout à fait d'accord",
    "Muy en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Muy de acuerdo",
    "Nada|Poco|Algo|Bastante|Mucho",
    "Discordo totalmente|Discordo em parte|Concordo em parte|Concordo totalmente",
    "非常不同意|不同意|中立|同意|非常同意",
    "从不|很少|有时|经常|总是",
]
NO_ANSWERS = ["Never heard of it", "DK", "No idea", "Vet ej", "I do not own a car", "Skip", "Bilmiyorum", "Other"]


def read(written, recodes=None):
    labels = [label.removeprefix("~") for label in written.split("|")]
    numbers = dict(zip(labels, recodes or range(11, 11 + len(labels)), strict=True))
    return valued(Codes(numbers, labels if recodes else (), ()), non_answers_in("en"), ordered=None, shuffled=False)


def on_scale(found):
    return [value for label, value in found.values.items() if label not in found.off_scale]


@pytest.mark.parametrize(
    "written",
    [
        *IN_WORDS,
        "Oppose|Unsure|Support",
        "No|Maybe|Yes",
        "Worse|Stayed about the same|Better|~Don't know",
        "Very sure|Fairly sure|Somewhat sure|Not sure",
        "Very unfavorable|Somewhat unfavorable|Somewhat favorable|Very favorable|~Never heard of it|~Refused",
        "~Already voted|Extremely likely|Very likely|Slightly likely|Not likely at all",
        "Often|Sometimes|Rarely|Never|~I have no television",
        "High school|Some college|Master's degree|~Other (please specify)",
        "1|2|3|4|5|~98|~99|~N/A",
        "Dull|2|3|4|Lively|~Haven't seen it",
        "1 Dull|2|3|4|5 Lively|~6 Haven't seen it",
        "1 - Never|2 - Rarely|3 - Often|4 - Always|~9 - Don't know",
    ],
)
def test_labels_in_order_are_scored_by_position(written):
    found, off = read(written), [label[1:] for label in written.split("|") if label[0] == "~"]
    assert (found.ordered, found.off_scale) == (True, off)
    assert on_scale(found) == list(range(1, len(found.values) - len(off) + 1))


@pytest.mark.parametrize(
    "written",
    [
        "Conservative|Labour|Liberal Democrat",
        "SPD|CDU|Grüne",
        "Labour|Undecided|Conservative",
        "Tea|Both|Coffee",
        "Asian|Middle Eastern|White",
        "Married|Never married|Divorced",
        "Full time|Part time|Not working",
        "Agree|Disagree|Neither agree nor disagree",
        "Strongly agree|Agree|Disagree|Strongly disagree|Neutral",
        "More difficult|Easier|About the same",
        "Somewhat agree|Strongly agree|Somewhat disagree|Strongly disagree",
        "Probably not|Definitely not|Probably yes|Definitely yes",
        "Poor|Fair|Good|Stellar",
        "Never heard of it|Not very familiar|Somewhat familiar|Very familiar",
        "1-2|3-4|5 or more|None",
        "1|2|3|4|Other",
        "1|2|3|4|5|6 Vet inget",
        "1. Tea|2. Coffee|3. Milk",
        "Group one|Group two|Group three",
        "10 apples|20 pears|30 plums",
        "Mycket dålig|Ganska dålig|Ganska bra|Mycket bra",
    ],
)
def test_labels_that_fit_no_one_order_get_no_mean(written):
    assert not read(written).ordered


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("0|1|2|3 or more", [0, 1, 2, 3]),
        ("-1 Against|0|+1 For", [-1, 0, 1]),
        ("Left|1|2|3|4|5|6|7|8|9|Right", list(range(11))),
        ("Never (0)|1|2|Always (3)", [0, 1, 2, 3]),
        ("0|1 - 3|4 - 6|7", [1, 2, 3, 4]),
    ],
)
def test_numbered_points_score_their_numbers(written, values):
    assert on_scale(read(written)) == values


@pytest.mark.parametrize(
    ("written", "recodes", "values"),
    [
        ("Good|Fair|Poor", [3, 2, 1], [3, 2, 1]),
        ("Good|Fair|Poor|Vet inget", [3, 2, 1, 99], [3, 2, 1]),
        ("Very bad|Bad|Good|Very good|Vet inget", [0, 1, 2, 3, 4], [0, 1, 2, 3]),
        ("More|Less|The same", [1, -1, 0], [1, -1, 0]),
        ("Good|Fair|Poor|Vet inget", [3, 2, 1, 4], None),
        ("Never|Rarely|Often|Always", [1, 2, 6, 3], None),
        ("24|26|28", [0, 0, 1], None),
    ],
)
def test_recodes_are_the_values_only_if_they_follow_the_labels(written, recodes, values):
    found = read(written, recodes)
    assert (on_scale(found) if found.ordered else None) == values
    assert len(set(found.values.values())) == len(recodes)


@pytest.mark.parametrize("written", IN_WORDS)
def test_a_label_of_another_kind_never_gets_a_number(written):
    for stranger in random.Random(written).sample(NO_ANSWERS, 3):
        for found in (read(f"{written}|{stranger}"), read(f"{stranger}|{written}")):
            assert not found.ordered or found.off_scale == [stranger]


@pytest.mark.parametrize("written", IN_WORDS)
def test_a_scale_with_an_end_out_of_place_gets_no_mean(written):
    end, *rest = written.split("|")
    rest.insert(random.Random(written).randint(2, len(rest)), end)
    assert not read("|".join(rest)).ordered
