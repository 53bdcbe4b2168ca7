"""`silab draft`, of a document."""

import json
import shutil
from pathlib import Path

import pytest

import silab as api
from silab.api.own_replies import OwnReplies
from silab.base.files import parse_yaml
from silab.designs.questionnaires import read_design
from silab.recipes.draft import DraftOptions
from tests.conftest import ROOT
from tests.languages.english import english_in
from tests.scripted import say

CASES = ROOT / "tests/cases"
DOCUMENT = """Parks
Q1. I am 18 or older. [ ] I consent
Q2. Your town {will close / will open} a park. Do you use parks?  Yes / No / yes
Q3. (if yes) How do you rate them, from 1 (poor) to 3 (good)?
  Lawns
  Paths: "wide" & #flat
Q4. How is the extend of the shade?  Too little / Neutral / Too much / Don't know
Q5. How safe are they?  Unsafe / Safe / Very safe
"""
CONSENT = {"type": "options", "id": "Q1", "text": "I am 18 or older.", "options": ["I consent"]}
USE = {"type": "options", "id": "Q2", "text": "Your town {plan} a park. Do you use parks?"}
USE["options"] = ["Yes", "No", "yes"]
GRID = {"type": "scale", "id": "Q3", "text": "How do you rate them, from 1 (poor) to 3 (good)?", "if": 'Q2 == "Yes"'}
GRID |= {"rows": ["Lawns", 'Paths: "wide" & #flat'], "options": ["1 = poor", "2", "3 = good"]}
SHADE = {"type": "scale", "id": "Q4", "text": "How is the extend of the shade?", "off_scale": ["Don't know"]}
SHADE["options"] = ["Too little", "Neutral", "Too much", "Don't know"]
SAFE = {"type": "scale", "id": "Q5", "text": "How safe are they?", "options": ["Unsafe", "Safe", "Very safe"]}
LEVELS = [{"factor": "plan", "level": level, "text": f"will {level}"} for level in ("close", "open")]


def reply(*changed):
    steps = {step["id"]: step for step in (CONSENT, USE, GRID, SHADE, SAFE, *changed)}
    return json.dumps({"steps": list(steps.values()), "levels": LEVELS, "about": [{"title": "Parks"}]})


@pytest.fixture
def draft(silab):
    Path("parks.txt").write_text(DOCUMENT)

    def answered(text, *flags):
        assert silab("draft", "parks.txt", "--out", "run").code == 3
        Path("run/reply.txt").write_text(text)
        return silab("draft", "parks.txt", "--out", "run", *flags)

    return answered


def test_a_pasted_reply_becomes_a_design_that_runs(draft, silab):
    done = draft(reply())
    assert (done.code, done.out) == (0, Path("run/design.yaml").read_text())
    design = read_design("run/design.yaml").whole().design()
    assert (design.title, list(design.factors["plan"])) == ("Parks", ["close", "open"])
    assert {ask.question.id: ask.question.choices for ask in design.asks} == {
        "Q1": {"I consent": 1},
        "Q2": {"Yes": 1, "No": 2},
        "Q3_1": {"1 = poor": 1, "2": 2, "3 = good": 3},
        "Q3_2": {"1 = poor": 1, "2": 2, "3 = good": 3},
        "Q4": {"Too little": 1, "Neutral": 2, "Too much": 3},
        "Q5": {"Unsafe": 1, "Safe": 2, "Very safe": 3},
    }
    assert design.asks[3].question.text == 'Paths: "wide" & #flat'
    assert parse_yaml(done.out, "")["flow"][2]["if"] == 'Q2 == "Yes"'
    assert "Q2 lists 'yes' twice" in done.err

    Path("run/design.yaml").write_text("# mine")
    assert silab("draft", "parks.txt", "--out", "run").out == done.out
    assert Path("run/design.yaml").read_text() == "# mine"


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({**SHADE, "text": "How is the extent of the shade?"}, "How is the extent of the shade?"),
        ({**SAFE, "options": ["Very unsafe", "Unsafe", "Safe", "Very safe"]}, "Very unsafe"),
        ({**SAFE, "options": ["Unsafe", "Neutral", "Safe", "Very safe"]}, "Neutral"),
        ({**GRID, "options": ["1 = bad", "2", "3 = good"]}, "bad"),
    ],
)
def test_a_step_that_the_model_improved_is_dropped_and_named(draft, step, words):
    done = draft(reply(step), "--json")
    found = json.loads(done.out)
    assert (done.code, found["dropped"]) == (1, [{"id": step["id"], "text": words}])
    assert step["id"] not in found["design"]
    assert any(step["id"] in line for line in found["left_out"])


def test_an_option_that_the_model_passed_over_is_listed(draft):
    found = json.loads(draft(reply({**SAFE, "options": ["Unsafe", "Safe"]}), "--json").out)
    assert found["left_out"] == ["Q3. (if yes)", "/ Very safe"]


def test_a_design_that_does_not_run_is_kept_with_its_cause(draft):
    done = draft(reply({**GRID, "if": 'Q2 == "Maybe"'}))
    assert (done.code, "Maybe" in done.out) == (1, True)
    assert "does not run yet" in done.err


def test_python_and_a_chat_give_the_same_design(claude, tmp_path):
    (path := tmp_path / "parks.txt").write_text(DOCUMENT)
    claude.script = lambda request: say(reply())
    text = api.draft(path, model="haiku", base_url=claude.url, max_cost=1, out=tmp_path / "run")
    own = OwnReplies(DraftOptions(file=path))
    assert DOCUMENT.strip() in own.prompts[0]
    assert "Lawns" in text
    assert own.answered([reply()], tmp_path).summary["design"] == text


def test_it_is_worded_in_the_language_that_is_named(silab):
    Path("a.txt").write_text("Wie alt sind Sie?")
    silab("draft", "a.txt", "--language", "de", "--out", "run")
    *prompt, _ = Path("run/prompt.txt").read_text(encoding="utf-8").splitlines()
    assert not english_in("\n".join(prompt))


@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.txt"])
@pytest.mark.parametrize("command", ["check", "forecast"])
def test_a_document_is_pointed_to_draft(silab, command, name):
    shutil.copy(CASES / "flawed.txt", name)
    done = silab(command, name)
    assert (done.code, f"`silab draft {name}`" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("name", "asked"),
    [
        ("xlsform.xlsx", "Do you own a car?"),
        ("redcap.csv", "Miles a week?"),
        ("limesurvey.lss", "Do you like the park?"),
        ("surveyjs.json", "Do you like the park?"),
    ],
)
def test_another_tools_file_is_pointed_to_draft_which_takes_it_as_text(silab, name, asked):
    shutil.copy(CASES / name, name)
    assert f"`silab draft {name}`" in silab("check", name).err
    assert silab("draft", name, "--out", "run").code == 3
    assert asked in Path("run/prompt.txt").read_text(encoding="utf-8")
