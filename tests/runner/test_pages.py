import json

import pytest

from silab.journal.records import Trial, Turn
from silab.questions.forms import Choice, Joint, MultiChoice, Number, Page, Slot, Text
from silab.runner.pages import read_page

ONE = Slot(question_id="a", form=Choice(options=("$4", "Other"), values=(1, 2)), names={"$4": "{price}"})
SEVERAL = Slot(question_id="b", form=MultiChoice(options=("x", "y", "z", "None")), least=1, most=2, alone=("None",))
NUMBER = Slot(question_id="c", form=Number(min=0, max=10))
EMAIL = Slot(question_id="d", form=Text(), content="ValidEmail", most=12)
BESIDE = Slot(question_id="e", form=Text(), beside=("1", "Other"))


def read(slots, text, stop="answer", joints=()):
    page = Page(slots={str(at): slot for at, slot in enumerate(slots, start=1)}, joints=joints)
    trial = Trial(id="t", labels={}, system="", prompt="", answer=page, seed=0)
    return read_page(trial, page, Turn(stop=stop, text=text), "sample")


def parts(slots, *answers, **more):
    text = json.dumps({"answers": [{"id": str(at), "answer": one} for at, one in enumerate(answers, start=1)]})
    return [one.answer if one.status == "ok" else one.status for one in read(slots, text, **more).parts.values()]


@pytest.mark.parametrize(
    ("slot", "said", "found"),
    [
        (ONE, ["$4"], "{price}"),
        (ONE, ["$4", "Other"], "invalid"),
        (ONE, [], "invalid"),
        (SEVERAL, ["y", "x"], ["x", "y"]),
        (SEVERAL, ["x", "y", "z"], "invalid"),
        (SEVERAL, ["x", "None"], "invalid"),
        (SEVERAL, [], "invalid"),
        (NUMBER, ["0"], 0),
        (NUMBER, 0, 0),
        (NUMBER, ["11"], "invalid"),
        (NUMBER.model_copy(update={"optional": True}), [], None),
        (EMAIL, ["a@b.org"], "a@b.org"),
        (EMAIL, ["no"], "invalid"),
        (EMAIL, ["a@much-too-long.org"], "invalid"),
    ],
)
def test_each_answer_stands_or_falls_alone(slot, said, found):
    assert parts([slot, NUMBER], said, ["3"]) == [found, 3]


def test_a_text_counts_only_beside_a_chosen_option():
    assert parts([ONE, BESIDE], ["Other"], ["Mate"]) == ["Other", "Mate"]
    assert parts([ONE, BESIDE], ["$4"], ["Mate"]) == ["{price}", ""]


@pytest.mark.parametrize(("joint", "good", "bad"), [({"total": 10}, [4, 6], [4, 5]), ({"ranks": True}, [2, 1], [1, 1])])
def test_totals_and_ranks_stand_or_fall_together(joint, good, bad):
    joints = (Joint(slots=("1", "2"), **joint),)
    assert parts([NUMBER] * 2, *good, joints=joints) == good
    assert parts([NUMBER] * 2, *bad, joints=joints) == ["invalid"] * 2


@pytest.mark.parametrize(
    ("text", "stop", "status"),
    [
        ("I would rather not answer.", "answer", "refused"),
        ("Other, I think.", "answer", "invalid"),
        ('{"answers": [{"id": "1", "ans', "cut_off", "invalid"),
        ("", "error", "error"),
    ],
)
def test_a_reply_that_is_no_page_gives_no_answer(text, stop, status):
    outcome = read([ONE], text, stop)
    assert (outcome.status, outcome.parts) == (status, None)


def test_boxes_that_need_no_tick_may_be_left_alone():
    reply = json.dumps({"answers": [{"id": "2", "answer": ["3"]}]})

    for least, status in ((0, "ok"), (1, "invalid")):
        assert read([SEVERAL.model_copy(update={"least": least}), NUMBER], reply).parts["1"].status == status
