"""`silab review`."""

import json
import re
import shutil
from pathlib import Path

import pytest

import silab as api
from silab.api.own_replies import OwnReplies
from silab.designs.outline import Outline
from silab.designs.questionnaires import read_design
from silab.recipes.review import ReviewOptions
from tests.conftest import ROOT
from tests.languages.english import english_in
from tests.scripted import say

LEADING = {
    "id": "Q2",
    "kind": "Leading",
    "severity": "serious",
    "quotes": ["Don\u2019t you  agree", "words that it never had"],
    "harm": "It asks for a yes.",
    "rewrite": "Do you support or oppose the charge?",
}
VAGUE = {"id": "q4", "kind": "novel", "severity": "minor", "quotes": [], "harm": "Which week? <b>\x1b[2J"}
CONFOUND = {"id": "A", "kind": "confound", "severity": "serious", "quotes": ["$15"], "harm": "The price differs too."}
REPLY = {"findings": [VAGUE, LEADING, CONFOUND], "differences": [{"id": "source", "difference": "The price."}]}


@pytest.fixture
def review(silab):
    shutil.copy(ROOT / "tests/cases/flawed.yaml", ".")
    return lambda *flags: silab("review", "flawed.yaml", "--out", "run", *flags)


def test_with_no_model_one_paste_gives_checked_quotes_with_the_worst_first(review):
    assert review().code == 3
    assert json.loads(review("--json").out)["complete"] is False
    prompt = Path("run/prompt.txt").read_text(encoding="utf-8")
    assert all(words in prompt for words in ("Nobel-winning", "A blogger", "This study tests", "<option>50+</option>"))

    Path("run/reply.txt").write_text(f"Here it is:\n```json\n{json.dumps(REPLY)}\n```\nAnything else?")
    found = json.loads(review("--json").out)
    labelled = [finding for finding in found["findings"] if finding["source"] == "model-labelled"]
    assert [(finding["id"], finding["kind"], finding["quotes"]) for finding in labelled] == [
        ("q2", "leading", ["Don\u2019t you  agree"]),
        ("source", "confound", ["$15"]),
        ("q4", "other", ["How many days a week do you drive?"]),
    ]
    assert found["differences"] == [{"id": "source", "text": "The price."}]
    shown = review().out
    assert "Try: Do you support or oppose the charge?" in shown
    assert "model-labelled" in shown
    assert "\x1b" not in shown
    assert "<b>" not in Path("run/report.html").read_text(encoding="utf-8").partition("Which week?")[2][:10]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (json.dumps(REPLY)[:-60], "cut off"),
        ("It looks fine to me.", "no whole JSON"),
        (json.dumps({"code": "0123abcd", **REPLY}), "another prompt"),
        (json.dumps({"findings": [{**LEADING, "severity": "high"}]}), "serious, minor"),
        (None, "serious, minor"),
    ],
)
def test_a_reply_that_is_not_whole_is_never_read_as_a_clean_bill(review, reply, cause):
    review()
    Path("run/reply.txt").write_text(reply or Path("run/prompt.txt").read_text(encoding="utf-8"), encoding="utf-8")
    done = review()
    assert (done.code, done.out) == (2, "")
    assert cause in done.err


def test_a_named_model_is_priced_capped_and_asked_once_more_if_its_reply_is_broken(review, claude):
    assert "Cost: " in review("--dry-run", *claude.flags).out
    assert review("--max-cost", 0.000001, *claude.flags).code == 3
    assert not claude.requests

    claude.script = lambda request: say("{")
    done = review(*claude.flags)
    assert (done.code, len(claude.requests)) == (1, 2)
    assert "The review is not whole" in done.out


def test_a_long_questionnaire_is_shown_whole_and_each_question_is_reviewed_once(claude, tmp_path):
    design = {"questions": [{"id": f"q{at}", "text": f"Is it {at}?", "options": ["Yes", "No"]} for at in range(61)]}
    run = api.review(design, model="haiku", base_url=claude.url, out=tmp_path / "run")
    prompts = [request.prompt for request in claude.requests]
    asked = [id_ for prompt in prompts for id_ in re.findall(r"q\d+", re.findall("Review only.*", prompt)[0])]
    assert sorted(asked) == sorted(question["id"] for question in design["questions"])
    assert all(prompt.count("</question>") == 61 for prompt in prompts)
    assert sorted('"confound"' in prompt for prompt in prompts) == [False, True]
    assert run.summary["complete"]


def test_the_reviewer_reads_the_hypothesis_and_a_new_one_makes_another_run(silab):
    for hypothesis in ("Experts persuade.", "Bloggers persuade."):
        Path("a.yaml").write_text(f"{(ROOT / 'tests/cases/flawed.yaml').read_text()}hypothesis: {hypothesis}\n")
        silab("review", "a.yaml")
    prompts = [path.read_text(encoding="utf-8") for path in Path("runs").glob("*/prompt.txt")]
    assert sorted("Experts persuade." in prompt for prompt in prompts) == [False, True]


def test_rules_add_only_what_the_model_missed_and_a_chat_can_hand_in_the_reply(tmp_path):
    own = OwnReplies(ReviewOptions(design=ROOT / "tests/cases/flawed.yaml"))
    overlap = {"id": "q3", "kind": "overlap", "severity": "minor", "harm": "25 fits two."}
    findings = own.answered([json.dumps({"findings": [overlap]})], tmp_path).summary["findings"]
    on_age = [(finding["kind"], finding["source"]) for finding in findings if finding["id"] == "q3"]
    assert on_age == [("gap", "rule"), ("overlap", "model-labelled")]


def test_it_is_worded_in_the_language_of_the_design(silab):
    silab("review", ROOT / "tests/languages/tempolimit.yaml", "--out", "run")
    *prompt, _ = Path("run/prompt.txt").read_text(encoding="utf-8").splitlines()
    assert not english_in("\n".join(prompt))


def test_an_outline_has_the_branches_versions_and_logic_of_a_qsf():
    outline = Outline(read_design(ROOT / "examples/library.qsf").design())
    assert outline.questions == ["consent", "support", "borrow", "why"]
    assert outline.words["fine"] == ["10 cents", "2 dollars"]
    assert "<part if=\"consent is 'No'\">\n<end/>" in outline.markup
    assert '<question id="why" answer="text" if="borrow is \'Yes\'">' in outline.markup


def test_a_piped_answer_has_the_name_of_its_question():
    flow = [{"id": "way", "text": "How?", "free_text": True}, {"id": "why", "text": "Why {way}?", "free_text": True}]
    assert Outline(read_design({"flow": flow}).design()).words["why"] == ["Why {way}?"]


def test_the_local_model_is_refused(review):
    assert "cannot review" in review("--model", "local").err
