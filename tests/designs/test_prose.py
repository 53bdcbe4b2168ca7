"""A list of questions is walked as a flow is, and takes the same flags and exports."""

import csv
import json
import random
from pathlib import Path

import pytest

from silab import InputError, Run
from silab.designs.model import fill
from silab.designs.questionnaires import DesignFlags, read_design
from tests.people import answers_in

SCALE = ["Bad", "Fair", "Good"]
OFFER = {
    "memory": True,
    "factors": {"price": ["4", "9"], "tone": {"warm": "Dear guest", "cold": "Customer"}},
    "vignette": "{tone}: it costs ${price}.",
    "questions": [
        {"id": "consent", "text": "Will you take part?", "options": ["Yes", "No"]},
        {"id": "deal", "text": "How is {price} as a deal?", "scale": SCALE},
        {"id": "why", "text": "Is it too dear?", "options": ["Yes", "No"], "only": {"price": "9"}},
    ],
}


def design(written, **flags):
    return read_design(written, DesignFlags(**flags)).design()


def test_only_a_factors_name_is_filled_whatever_looks_like_piped_text():
    pieces = ["$", "e", "{", "}", "{f}", "${e://Field/f}", "$e{1+1}", "${q://Q1/QuestionText}", " ", "x"]
    draw = random.Random(0)
    for _ in range(150):
        text, words = ("".join(draw.choices(pieces, k=6)) for _ in range(2))
        factors = {"f": {"a": words, "b": "other"}}
        question = {"id": "q", "text": f"<{text}{{f}}>", "scale": SCALE}
        (ask,) = design({"factors": factors, "questions": [question]}).route({"f": "a"}).asks
        assert ask.question.text == fill(question["text"], factors, {"f": "a"})


@pytest.mark.parametrize("key", ["questions", "flow"])
def test_levels_that_are_the_same_number_stay_apart(key):
    questions = [{"id": "all", "text": "?", "scale": SCALE}, {"id": "few", "text": "?", "scale": SCALE}]
    questions[1]["only"] = {"price": "5.00"}
    made = design({"factors": {"price": ["5", "5.00"]}, key: questions})
    assert [len(made.route(cell).asks) for cell in made.cells] == [1, 2]


def test_a_fixed_level_leaves_the_cells_and_a_fixed_answer_is_remembered():
    made = design(OFFER, answer=["price=4", "consent=Yes"])
    assert (made.cells, list(made.only)) == ([{"tone": "warm"}, {"tone": "cold"}], ["deal"])
    route = made.route({"tone": "cold"})
    assert route.opening == "Customer: it costs $4.\n\nWill you take part?\nYour answer: Yes"
    assert [ask.question.text for ask in route.asks] == ["How is 4 as a deal?"]


@pytest.mark.parametrize("key", ["questions", "flow"])
def test_flags_correct_which_questions_are_scales(key):
    questions = [
        {"id": "size", "text": "?", "options": ["Tall", "Grande", "Venti", "Tap"]},
        {"id": "deal", "text": "?", "scale": SCALE},
    ]
    size, deal = design({key: questions}, ordered=["size"], unordered=["deal"], off_scale=["tap"]).asks
    assert (size.question.scale, size.question.off_scale) == ({"Tall": 1, "Grande": 2, "Venti": 3}, ("Tap",))
    assert not deal.question.has_mean


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"ordered": ["dael"]}, "Did you mean 'deal'"),
        ({"off_scale": ["Unsure"]}, "option in --off-scale"),
        ({"off_scale": ["Bad", "Good"]}, "fewer than two points"),
        ({"answer": ["price=5"]}, "level of price"),
        ({"answer": ["price=4", "consent=Yes", "deal=Bad"]}, "leaves no question"),
    ],
)
def test_a_flag_that_fits_nothing_is_refused(flags, message):
    with pytest.raises(InputError, match=message):
        design(OFFER, **flags)


def test_a_shuffle_that_ends_with_another_has_its_own_draws():
    first, second, third = ({"id": name, "text": "?", "scale": SCALE} for name in "abc")
    flow = design({"flow": [{"shuffle": [first, {"shuffle": [second, third]}]}]}).pages
    assert len({step.id for step in flow.shuffles}) == 2


def test_every_export_has_the_answers_and_the_order_that_subjects_saw(silab, claude):
    Path("offer.json").write_text(json.dumps(OFFER))
    flags = ("--n", 8, "--out", "run", *claude.flags)
    assert silab("pilot", "offer.json", "--answer", "consent=Yes", *flags).code == 0
    asked = [row for row in Run("run").rows() if row["question_id"] == "deal"]
    wide = list(csv.DictReader(silab("export", "run", "--wide").out.splitlines()))
    assert [(row["consent"], float(row["deal"])) for row in wide] == [("Yes", row["value"]) for row in asked]
    shown = [[SCALE[int(code) - 1] for code in row["deal_DO"].split("|")] for row in wide]
    assert shown == [row["option_order"] for row in asked]
    assert list(csv.DictReader(silab("export", "run", "--long").out.splitlines())) == wide
    for style in ("qualtrics", "qualtrics-labels"):
        Path("people.csv").write_text(silab("export", "run", "--format", style).out, newline="")
        people = answers_in(Path("people.csv"), design(OFFER))
        assert [said.value for said in people if said.question == "deal"] == [row["value"] for row in asked]
    assert "holds a different run" in silab("pilot", "offer.json", "--answer", "consent=No", *flags).err
