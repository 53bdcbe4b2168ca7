import html
import json
import re
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest

from silab.base.errors import InputError
from silab.designs.flows.conjoints import conjoint_of
from silab.designs.flows.factors import dealt
from silab.designs.flows.model import Block, within
from silab.designs.flows.rehearsing.stand_in import StandIn, conversed
from silab.designs.flows.walker import Subject, Walker
from silab.designs.questionnaires.loading import read_design
from silab.display.qsf.prolific import completion_code, with_prolific
from silab.display.qsf.survey import order_field, survey_of
from tests.conftest import ROOT
from tests.fielding import AGREE, generated_design, nodes_of, payloads, require_importable

EXAMPLES = [
    *(ROOT / f"tests/cases/{name}.yaml" for name in ("candidates", "plans", "prices")),
    Path(__file__).with_name("fares.yaml"),
    ROOT / "tests/languages/tempolimit.yaml",
    ROOT / "tests/released/inputs/apology.yaml",
    *sorted(ROOT.glob("examples/*.yaml")),
    ROOT / "tests/designs/questionnaires/commute.yaml",
]
QUESTION = {"id": "q", "text": "Well?", "scale": AGREE}


def flow_of(design):
    return read_design(design).design().pages


def written(flow):
    return json.loads(json.dumps(with_prolific(survey_of(flow), None)))


def words(text):
    """HTML keeps no runs of spaces, and a table has no outer bars."""
    return " ".join(text.replace("|", " ").split())


def as_seen(page):
    seen = []
    for shown in page:
        seen.append((words(shown.text), shown.total, shown.item.ranks))
        for box in sorted(shown.boxes, key=lambda box: box.id):
            options = sorted(
                (words(text), option.code, option.off_scale, option.alone and box.box.kind == "several")
                for text, option in box.options.items()
            )
            limits = box.box.min, box.box.max, box.box.whole, box.box.least, box.box.most, box.box.optional
            seen.append((box.id, words(box.text), options, type(box.form), limits))
    return seen


def arms_of(flow, step):
    """Each arm, by the places in the design of the items that it holds."""
    blocks = ([inner for inner in within(arm.steps) if isinstance(inner, Block)] for arm in step.arms)
    return [{re.sub(r"\D", "", name) for block in arm for name in block.items if name} for arm in blocks]


def same_subject(flow, walked):
    """The subject of the design who drew what this one of the file did."""
    fields, read = walked.memory.fields, walked.flow
    orders = {}
    for step in flow.shuffles:
        if step.repeated and order_field(step) in fields:
            names = [arm.name for arm in step.arms]
            orders[step.id] = list(map(names.index, fields[order_field(step)].split("|")))
        for twin in read.shuffles:
            if not step.factors and twin.id in walked.orders and arms_of(read, twin) == arms_of(flow, step):
                names = [arm.export_name for arm in twin.arms]
                orders[step.id] = list(map(names.index, walked.orders[twin.id]))
                assert len(orders[step.id]) == step.pick
    profiles = {f"e://Field/{name}": html.unescape(fields[name]) for name in (flow.draw.fields if flow.draw else ())}
    levels = {name: fields[factor.field] for name, factor in flow.factors.items()}
    return Walker(flow.changed(fixed_fields=profiles), Subject(0, 0, levels, orders=orders))


def walks(flow, count):
    for position, levels in enumerate(islice(dealt(flow, 0), count)):
        walker = Walker(flow, Subject(0, position, levels, position))
        stand_in = StandIn(walker)
        if position % 2:
            stand_in._screens = []
        yield walker, list(conversed(walker.pages(), stand_in.answers))


def require_same_pages(design, subjects):
    flow = flow_of(design)
    survey = written(flow)
    require_importable(survey)
    read = flow_of(survey)
    assert (read.missing, read.language) == ((), flow.language)
    assert {name: list(factor.shares) for name, factor in flow.factors.items()}.items() <= {
        name: list(factor.shares) for name, factor in read.factors.items()
    }.items()
    for walked, pages in walks(read, subjects):
        answers = {name: given for _, page in pages for name, given in page.items()}
        own = same_subject(flow, walked)
        own_pages = list(conversed(own.pages(), lambda page, answers=answers: answers))

        assert [as_seen(page) for page, _ in pages] == [as_seen(page) for page, _ in own_pages]
        assert walked.ending.screened == own.ending.screened


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_gives_each_subject_the_same_pages(path):
    require_same_pages(path, subjects=6)


@pytest.mark.parametrize("seed", range(12))
def test_a_generated_design_gives_each_subject_the_same_pages(seed):
    require_same_pages(generated_design(seed), subjects=8)


def test_a_list_of_questions_keeps_who_is_asked_what():
    questions = [
        QUESTION | {"text": "Pay ${fee}, not ${e://Field/x}?"},
        QUESTION | {"id": "r", "only": {"fee": "5.00"}},
    ]

    require_same_pages({"factors": {"fee": ["5", "5.00"]}, "questions": questions}, subjects=4)


def test_the_same_design_gives_the_same_file():
    assert written(flow_of(generated_design(0))) == written(flow_of(generated_design(0)))


def test_randomizers_are_even_and_nested_so_that_cells_are_even():
    (root,) = payloads(written(flow_of(ROOT / "examples/scandal.yaml")), "FL")
    outer, *inner = (node for node in nodes_of(root) if node["Type"] == "BlockRandomizer")

    assert [arm["Flow"][-1] for arm in outer["Flow"]] == inner
    assert {(node["SubSet"], node["EvenPresentation"]) for node in (outer, *inner)} == {(1, True)}


def test_options_are_turned_and_shuffled_as_in_a_pilot():
    steps = [
        {"id": "a", "text": "A?", "scale": ["Never", "Sometimes", "Often"], "off_scale": ["Don't know"]},
        {"id": "b", "text": "B?", "scale": ["Low", "High"]},
        {"id": "c", "text": "C?", "options": ["Car", "Bus", "Tram", "Other"]},
        {"id": "d", "text": "D?", "options": ["Red", "Blue"], "order": "written"},
    ]

    def orders(flow):
        return {tuple(tuple(page[0].boxes[0].options) for page, _ in pages) for _, pages in walks(flow, 80)}

    flow = flow_of({"flow": steps})
    assert orders(flow_of(written(flow))) == orders(flow)
    assert len(orders(flow)) == 2 * 6


def test_a_conjoints_script_draws_each_allowed_profile_equally_often():
    conjoint = {
        "attributes": {"age": [35, 75], "day_job": ["R&D <b>", "judge ${e://Field/x}"]},
        "forbid": [{"age": 35, "day_job": "judge ${e://Field/x}"}],
        "tasks": 20,
        "ask": "Which?",
    }
    read = flow_of(written(flow_of({"conjoint": conjoint})))
    found = conjoint_of(read)
    profiles, first_rows = Counter(), set()
    for walker, _ in walks(read, 15):
        shown = [levels for _, levels in found.shown(walker.memory.fields.get)]
        profiles.update((levels["age"], levels["day job"]) for levels in shown)
        assert len({tuple(levels) for levels in shown}) == 1
        first_rows.add(next(iter(shown[0])))

    assert found.forbid == [{"age": ("35",), "day job": ("judge ${e://Field/x}",)}]
    assert [judgement.chosen for judgement in found.judgements] == [{"A": 1, "B": 2}] * 20
    assert set(profiles) == {("35", "R&D <b>"), ("75", "R&D <b>"), ("75", "judge ${e://Field/x}")}
    assert all(165 < count < 235 for count in profiles.values())
    assert first_rows == {"age", "day job"}


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script><img src=x onerror=alert(1)>",
        "${e://Field/PROLIFIC_PID}",
        "${q://QID1/ChoiceTextEntryValue} ${rand://int/1:9}",
        "$e{ 1 + 1 } &lt;b&gt;",
    ],
)
def test_a_users_text_stays_text(text):
    design = {
        "title": text,
        "factors": {"arm": {"a": text, "b": text + "!"}},
        "flow": [{"text": f"{text} {{arm}}"}, {"id": "q", "text": text, "options": [text, "No"], "order": "written"}],
    }
    survey = written(flow_of(design))
    ((_, pages),) = walks(flow_of(survey), 1)
    (reading,), (question,) = (page for page, _ in pages)

    assert (reading.text.rstrip("!"), question.text) == (f"{text} {text}", text)
    assert list(question.boxes[0].options) == [text, "No"]
    assert re.findall(r"<|\$\w*\{[^}]*", json.dumps(survey)) == ["${e://Field/arm_in_words"]


@pytest.mark.parametrize(
    ("design", "named"),
    [
        ({"flow": [QUESTION | {"id": "<b>"}]}, "question '<b>'"),
        ({"factors": {"ResponseID": ["a", "b"]}, "flow": [QUESTION | {"text": "{ResponseID}"}]}, "factor 'ResponseID'"),
        (
            {"factors": {"f": ["a", "${e://Field/x}"]}, "flow": [QUESTION | {"text": "{f}"}]},
            "level '${e://Field/x}' of f",
        ),
        ({"flow": [{"id": "top", "text": "Rank", "rank": ["a", "b"]}, QUESTION | {"text": "{top}"}]}, "answer to top"),
        (
            {
                "flow": [
                    *(QUESTION | {"id": name} for name in "abcd"),
                    QUESTION | {"show_if": "a > 1 and b > 1 and c > 1 and d > 1"},
                ]
            },
            "The condition",
        ),
    ],
)
def test_what_cannot_be_written_is_refused_by_name(design, named):
    with pytest.raises(InputError, match=re.escape(named) + r".* cannot be written in a \.qsf"):
        survey_of(flow_of(design))


def endings(survey):
    (root,) = payloads(survey, "FL")
    ends = (node["Options"] for node in nodes_of(root) if node["Type"] == "EndSurvey")
    return [(options["ResponseFlag"], options.get("EOSRedirectURL", "").partition("cc=")[2]) for options in ends]


def test_only_those_who_complete_go_back_to_prolific():
    steps = [
        QUESTION,
        {"if": "q == 'Agree'", "then": [{"end": "screened"}]},
        {"if": "q > 4", "then": [{"end": "complete"}]},
    ]
    code = completion_code("https://app.prolific.com/submissions/complete?cc=C1AB")

    survey = with_prolific(survey_of(flow_of({"flow": steps})), code)

    assert endings(survey) == [("Screened", ""), ("Complete", "C1AB"), ("Complete", ""), ("Complete", "C1AB")]
    with pytest.raises(InputError, match="completion code"):
        completion_code("C1&next=elsewhere")


def test_a_brought_file_gains_only_the_set_up():
    brought = json.loads((ROOT / "examples/library.qsf").read_text(encoding="utf-8"))

    survey = with_prolific(brought, None)

    assert with_prolific(survey, None) == survey
    (root,), (own_root,) = payloads(survey, "FL"), payloads(brought, "FL")
    fields, *rest, back = root["Flow"]
    assert [entry["Field"] for entry in fields["EmbeddedData"]] == ["PROLIFIC_PID", "STUDY_ID", "SESSION_ID"]
    assert (rest, back["Description"]) == (own_root["Flow"], "Back to Prolific")
    root.clear()
    root.update(own_root)
    assert survey == brought


def test_a_brought_file_keeps_its_own_ending_unless_a_code_is_given():
    brought = survey_of(flow_of({"flow": [QUESTION]}))
    brought = json.loads(json.dumps(brought).replace("DefaultMessage", "DisplayMessage"))

    assert endings(with_prolific(brought, None)) == []
    assert endings(with_prolific(brought, "C1")) == [("Complete", "C1")]
