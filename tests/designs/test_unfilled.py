import json
from pathlib import Path

import pytest

from silab.designs.unfilled import unfilled_warnings
from silab.recipes.audit import AuditOptions
from silab.recipes.job import Settings
from silab.recipes.pilot import PilotOptions

ASK = {"id": "a", "text": "Is {price} fair?", "options": ["Yes", "No"]}
DESIGN = {"factors": {"price": {"low": "1", "high": "4"}}, "questions": [ASK]}


def warnings(**changes):
    return unfilled_warnings(PilotOptions(design=DESIGN | changes).job(Settings()).content)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("It costs {prcie}.", "'{prcie}' in the vignette (did you mean {price}?)"),
        ("It costs ${Price}.", "did you mean {price}?"),
        ("It costs {{price}}.", "'{price}'"),
        ("Dear {{ first_name }}", "{{ first_name }}"),
        ("You said ${q://QID1/ChoiceGroup/SelectedChoices}.", "Piped text"),
        ("In ${e://Field/city}", "Piped text"),
        ("It is $e{ e://Field/x * 2 }", "Piped text"),
        ("At [Field-Hotel]", "Piped text"),
        ("[INSERT CANDIDATE] said so", "placeholders"),
        ('Look: <img src="cake.png">', "HTML"),
        ("One<br/>two", "HTML"),
        ("<B>Now</B>", "HTML"),
        ("Tom&nbsp;said", "HTML"),
    ],
)
def test_a_leftover_is_named(text, shown):
    (warning,) = warnings(vignette=text)
    assert shown in warning


@pytest.mark.parametrize(
    "text", ["It costs ${price}.", "Pick from {1, 2, 3}.", "If a<b and c>d", "Q&A; R&D; AT&T", "<5 or >10", "[sic]"]
)
def test_plain_text_gives_no_warning(text):
    assert warnings(vignette=text) == []


@pytest.mark.parametrize(
    "changes",
    [
        {"questions": [ASK | {"options": ["Yes", "{other}"]}]},
        {"questions": [ASK | {"off_scale": ["{other}"]}]},
        {"memory": True, "questions": [ASK, ASK | {"id": "b", "text": "And {other}?"}]},
        {"passages": [{"text": "{other}", "before": "a"}]},
        {"factors": {"price": {"low": "1", "high": "{other}"}}},
    ],
)
def test_every_text_that_a_subject_reads_is_checked(changes):
    assert "'{other}'" in warnings(**changes)[0]


def test_bundled_protocols_give_no_warning():
    assert unfilled_warnings(AuditOptions(protocols=["all"]).job(Settings()).content) == []


def test_the_warning_comes_before_any_call_and_the_text_is_sent_as_written(silab, claude, monkeypatch):
    Path("q.json").write_text(json.dumps(DESIGN | {"vignette": "It was {prcie}."}))
    command = ("pilot", "q.json", *claude.flags, "--n-personas", 2, "--out", "run")
    assert "Warning: Nothing fills" in silab(*command, "--dry-run").out
    planned = json.loads(silab(*command, "--dry-run", "--json").out)
    assert "{prcie}" in planned["warnings"][0]
    assert "It was {prcie}." in planned["examples"][0]["prompt"]
    monkeypatch.setattr("silab.api.watch.LOG_INTERVAL", 0)
    said = silab(*command).err
    assert said.index("Warning: Nothing fills") < said.index("so far,")


def test_a_protocol_is_checked(silab):
    conditions = [{"condition_id": "all", "prompt": "How much of {amount}?"}]
    protocol = {"protocol_id": "own", "response": {"type": "numeric", "min": 0, "max": 9}, "conditions": conditions}
    Path("own.json").write_text(json.dumps(protocol))
    assert "'{amount}' in protocol own" in " ".join(silab("audit", "--protocols", "own.json", "--dry-run").out.split())
