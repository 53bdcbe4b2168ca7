from collections import Counter
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from silab.designs.compiling import design_of
from silab.designs.flows.factors import dealt
from silab.designs.flows.model import Flow
from silab.designs.flows.pipes import fill
from silab.designs.flows.rehearsing.stand_in import conversed
from silab.designs.flows.walker import Walker
from silab.designs.model import reaches
from tests.qsf import (
    BREAK,
    END,
    Walked,
    block,
    branch,
    chose,
    field_is,
    flow_of,
    group,
    logic,
    matrix,
    passage,
    question,
    randomizer,
    setting,
    typed,
)

DRINKS = question("drinks", selector="MAVR", choices=["Tea", "Coffee", "Milk"])
MOVED = "{~Randomized~}"


def test_a_question_that_depends_on_its_page_comes_on_the_next():
    follow_up = question("c", DisplayLogic=logic(chose("a", 1)))
    flow = flow_of(block("b", question("a"), question("b"), follow_up, question("d"), BREAK, question("e")))
    assert Walked(flow, a="Yes").pages == [["a", "b"], ["c", "d"], ["e"]]
    assert Walked(flow, a="No").pages == [["a", "b"], ["d"], ["e"]]


@pytest.mark.parametrize(
    ("to", "names", "screened"), [("QIDc", "acd", False), ("ENDOFBLOCK", "ad", False), ("ENDOFSURVEY", "a", True)]
)
def test_skip_logic(to, names, screened):
    skip = {"Condition": "Selected", "Locator": "q://QIDa/SelectableChoice/2", "SkipToDestination": to}
    flow = flow_of(block("b", question("a", SkipLogic=[skip]), question("b"), question("c")), question("d"))
    seen = Walked(flow, a="No")
    assert (seen.names, seen.walker.ending.screened) == (list(names), screened)
    assert Walked(flow, a="Yes").names == list("abcd")


def on(locator, operator, value=""):
    return {"Operator": operator, "LeftOperand": f"q://{locator}", "RightOperand": value}


@pytest.mark.parametrize(
    ("tests", "holds"),
    [
        ([field_is("n", "10.0")], True),
        ([field_is("n", "9", "GreaterThan")], True),
        ([field_is("unset", "9", "LessThan")], False),
        ([field_is("two words", "YES")], False),
        ([field_is("two words", "YES", IgnoreCase=1)], True),
        ([field_is("two words", "/^y/", "MatchesRegex")], True),
        ([field_is("n", "${e://Field/n}")], True),
        ([field_is("Q_RecaptchaScore", "0.5", "LessThan")], False),
        ([chose("grid", "2/3")], True),
        ([chose("grid", "1/3")], False),
        ([on("QIDgrid/SelectedAnswerCount/3", "EqualTo", "1")], True),
        ([on("QIDsaid/ChoiceTextEntryValue", "EqualTo", "a < b")], True),
        ([on("QIDsaid/QuestionDisplayed", "Displayed")], True),
        ([on("undefined/undefined", "")], False),
        ([{"LogicType": "DeviceType", "Operator": "Is", "LeftOperand": "mobile"}], False),
        ([field_is("n", "10"), field_is("n", "1", Conjuction="Or"), field_is("n", "2", Conjuction="And")], True),
    ],
)
def test_logic(tests, holds):
    start = setting(n="10", **{"two words": "yes"}), matrix("grid"), typed("said")
    flow = flow_of(*start, question("a", DisplayLogic=logic(*tests)))
    assert ("a" in Walked(flow, grid_1="Bad", grid_2="Good", said="a < b").names) == holds


def test_piped_text_is_filled_once_and_a_subjects_words_stay_words():
    text = "${e://Field/a%20b} ${q://QIDdrinks/ChoiceGroup/SelectedChoices}: ${q://QIDsaid/ChoiceTextEntryValue}"
    flow = flow_of(setting(**{"a b": "<b>Hi</b>"}), DRINKS, typed("said"), question("a", text=text))
    said = "<img src=x> ${e://Field/a%20b}"
    assert Walked(flow, drinks=["Tea", "Milk"], said=said).texts[-1] == f"Hi Tea, Milk: {said}"


@pytest.mark.parametrize(
    ("written", "filled"),
    [
        ("$e{ e://Field/n * 2 + 0.00 }", "5"),
        ("$e{ round( ${e://Field/n} , 0 ) }", "3"),
        ("$e{ ( 1 + 2 ) ^ 2 / 4 }", "2.25"),
        ("$e{ 0.1 + 0.2 }", "0.3"),
        ("$${e://Field/n}", "$2.5"),
    ],
)
def test_arithmetic(written, filled):
    assert fill(written, lambda _: "2.5") == filled


@pytest.mark.parametrize("written", ["$e{ 9 ^ 9 ^ 9 }", "$e{ open( 1 ) }", "$e{ 1 + }"])
def test_a_sum_that_cannot_be_done_is_missing(written):
    assert [gap.cause for gap in flow_of(question("a", text=written)).missing] == ["pipe"]


def test_choices_are_carried_forward_and_looped_over():
    chosen = {"Locator": "q://QIDdrinks/ChoiceGroup/SelectedChoices", "Static": {"3": {"2": "cold"}}}
    text = "${lm://CurrentLoopNumber}/${lm://TotalLoops} ${lm://Field/2} ${lm://Field/1}"
    again = passage("again", DisplayLogic=logic(chose("like", 1)))
    flow = flow_of(
        DRINKS,
        question("best", choices=["None"], DynamicChoices=chosen),
        block("each", question("like", text=text), again, Looping="Question", LoopingOptions=chosen),
    )
    seen = Walked(flow, drinks=["Tea", "Milk"], **{"1_like": "No", "3_like": "Yes"})
    assert seen.options("best") == ["Tea", "Milk", "None"]
    assert seen.texts[2:] == ["1/2 Tea", "2/2 cold Milk", "again"]


def test_a_score_adds_the_points_of_what_was_chosen():
    grades = [{"ChoiceID": "1", "Grades": {"SC_1": "2"}}, {"ChoiceID": "3", "Grades": {"SC_1": 5}}]
    flow = flow_of(DRINKS | {"GradingData": grades}, question("a", text="${gr://SC_1/Score}"))
    assert Walked(flow, drinks=["Tea", "Milk"]).texts[-1] == "7"


def test_options_keep_the_files_order_and_pins():
    pinned = {"Type": "Advanced", "Advanced": {"FixedOrder": [MOVED, MOVED, "3"], "RandomizeAll": ["1", "2"]}}
    turned = {"Type": "ScaleReversal", "ConsistentScaleReversal": True}
    shuffles = {"written": None, "pinned": pinned, "one": turned, "two": turned}
    flow = flow_of(*(question(name, choices="abc", Randomization=how) for name, how in shuffles.items()))
    seen = [{name: "".join(walked.options(name)) for name in shuffles} for walked in map(Walked, [flow] * 20, count())]
    assert {one["written"] for one in seen} == {"abc"}
    assert {one["pinned"] for one in seen} == {"abc", "bac"}
    assert {(one["one"], one["two"]) for one in seen} == {("abc", "abc"), ("cba", "cba")}


def test_an_even_subset_shows_each_equally_often():
    flow = flow_of(randomizer(*map(question, "abcde"), pick=2))
    assert Counter(name for at in range(10) for name in Walked(flow, at).names) == dict.fromkeys("abcde", 4)


def test_levels_are_even_in_each_cell_and_among_those_who_meet_them():
    def drawing(name, levels):
        return randomizer(*(setting(**{name: level}) for level in levels))

    flow = flow_of(drawing("c", "123"), drawing("d", "ab"), branch(field_is("c", "2"), drawing("e", "xy")), DRINKS)
    levels = list(islice(dealt(flow, 7), 24))
    assert set(Counter((one["c"], one["d"]) for one in levels).values()) == {4}
    assert Counter(one["e"] for one in levels if one["c"] == "2") == {"x": 4, "y": 4}


def test_the_random_number_service_is_drawn_here():
    asked = [{"key": "min", "value": "100"}, {"key": "max", "value": "199"}]
    service = {"URL": "http://reporting.qualtrics.com/projects/randomNumGen.php", "RequestParams": asked}
    service |= {"Type": "WebService", "ResponseMap": [{"key": "random", "value": "n"}]}
    flow = flow_of(service, question("a", text="${e://Field/n}"))
    drawn = {int(Walked(flow, at).texts[0]) for at in range(10)}
    assert len(drawn) > 5
    assert drawn <= set(range(100, 200))


def test_a_default_is_shown_and_an_id_from_the_link_is_not_asked():
    flow = flow_of(
        setting(pid=None),
        typed("id", DefaultChoices={"TEXT": {"Text": "${e://Field/pid}"}}),
        question("donor", DefaultChoices={"2": {"Selected": True}}),
    )
    boxes = Walked(flow).boxes
    assert (flow.missing, boxes["id"].settled, boxes["donor"].default) == ((), (), ("2",))


SHAPES = st.recursive(
    st.sampled_from(["ask", "page", "loop", "screen", "only a", "only b"]),
    lambda inner: st.tuples(
        st.sampled_from(["group", "one", "two", "if a", "if b", "if yes"]), st.lists(inner, min_size=1, max_size=3)
    ),
    max_leaves=10,
)


def generated(shapes):
    """Whatever stands behind logic on the factor `arm` says in its text which level it is for."""
    names = (f"q{number}" for number in count())

    def step(shape, meant):
        def ask(**fields):
            return question(next(names), text=f"for {meant}, in ${{e://Field/arm}}", **fields)

        match shape:
            case "ask":
                return ask(Randomization={"Type": "All"})
            case "page":
                return block(next(names), ask(), ask(), RandomizeQuestions="RandomWithXPerPage")
            case "loop":
                laps = {"Static": {key: {"1": key} for key in "123"}, "Randomization": "Subset", "TotalRandSubset": 2}
                return block(next(names), ask(), Looping="Static", LoopingOptions=laps)
            case "screen":
                return group(asked := ask(), branch(chose(asked["DataExportTag"], 2), END))
            case "only a" | "only b":
                meant += shape[-1]
                return ask(DisplayLogic=logic(field_is("arm", shape[-1])))
        sort, inner = shape
        steps = [step(one, meant + sort[-1] * (sort in ("if a", "if b"))) for one in inner]
        if sort.startswith("if"):
            return branch(chose("first", 1) if sort == "if yes" else field_is("arm", sort[-1]), *steps)
        return group(*steps) if sort == "group" else randomizer(*steps, pick={"one": 1, "two": 2}[sort])

    assigning = randomizer(setting(arm="a"), setting(arm="b"))
    return flow_of(assigning, question("first", text="for , in ${e://Field/arm}"), *(step(one, "") for one in shapes))


def path(told):
    return [[(one.text, [(box.id, list(box.options)) for box in one.boxes]) for one in page] for page, _ in told]


@settings(max_examples=40)
@given(st.lists(SHAPES, max_size=3), st.integers(0, 9), st.integers(0, 9), st.data())
def test_a_walk_ends_repeats_resumes_and_stays_in_its_condition(shapes, seed, position, data):
    flow = generated(shapes)
    design = design_of(flow)
    answers = {name: data.draw(st.sampled_from(["Yes", "Yes", "No", None])) for name in design.only}
    seen = Walked(flow, position, seed, **answers)
    assert seen.walker.ending
    assert path(Walked(flow, position, seed, **answers).told) == path(seen.told)

    stored = Flow.model_validate_json(flow.model_dump_json(exclude_defaults=True))
    replies = (told for _, told in seen.told)
    assert path(conversed(Walker(stored, seen.walker.subject).pages(), lambda _: next(replies))) == path(seen.told)

    levels = seen.walker.subject.levels
    for text in seen.texts:
        meant, shown = text.removeprefix("for ").split(", in ")
        assert set(meant) <= {shown} == {levels["arm"]}
    assert all(reaches(design.only[name], levels) for name in seen.boxes)
