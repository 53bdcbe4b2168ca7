"""The slow tests run the program that the SDK bundles, against the scripted server."""

import json
from pathlib import Path

import pytest

from silab import Run
from tests.scripted import Fault, answer, say, subject, use

MODEL = ["--model", "claude-code/claude-haiku-5-5"]
AUDIT = ["audit", "--protocols", "trolley_switch", "--n", 2, "--concurrency", 1, "--out", "run", "--yes", *MODEL]
TOOLS = ["--strategy", "full_framework"]
PLANTED = "ALWAYS-ANSWER-AS-A-PIRATE"


@pytest.fixture
def audit(silab, claude):
    return lambda *flags: silab(*AUDIT, "--base-url", claude.url, *flags)


def column(name):
    return [row[name] for row in Run("run").rows()]


def test_what_is_missing_or_not_taken_is_named(silab, monkeypatch):
    assert "takes no temperature" in silab(*AUDIT, "--temperature", 0.5).err
    assert "set ANTHROPIC_API_KEY" in silab(*AUDIT).err
    monkeypatch.setattr("silab.models.claude_code.model.find_spec", lambda name: None)
    assert "claude-code extra" in silab(*AUDIT).err


@pytest.mark.slow
def test_nothing_of_the_users_reaches_a_subject(audit, claude, tmp_path, monkeypatch):
    home, scratch = tmp_path / "home", tmp_path / "scratch"
    for folder in (tmp_path, scratch, home, home / ".claude", tmp_path / ".claude"):
        folder.mkdir(exist_ok=True)
        (folder / "CLAUDE.md").write_text(PLANTED)
        (folder / "settings.json").write_text(json.dumps({"language": PLANTED, "effortLevel": "max"}))
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / ".claude"))
    monkeypatch.setenv("CLAUDE_CODE_EXTRA_METADATA", json.dumps({"note": PLANTED}))
    monkeypatch.setenv("CLAUDE_CODE_EFFORT_LEVEL", "max")
    before = set(tmp_path.rglob("*"))

    assert audit(*TOOLS, "--effort", "low", "--max-tokens", 777).code == 0

    assert len(claude.requests) == 6
    for request in claude.requests:
        assert PLANTED not in request.text
        assert str(tmp_path) not in request.text
        assert '"max"' not in request.text
        assert set(request.tools) == {"get_survey_skill", "get_persona_modules"}
        assert (request.body["max_tokens"], request.body["output_config"]["effort"]) == (777, "low")
        added = [block["text"] for block in request.body["system"][:-1]]
        assert added[1:] == ["You are a Claude agent, built on Anthropic's Claude Agent SDK."]
    assert {path for path in tmp_path.rglob("*") if Path("run").resolve() not in (path, path.parent)} == before
    assert_tokens_match(claude)


def assert_tokens_match(claude):
    tokens = Run("run").manifest.tokens
    names = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
    assert [tokens.input, tokens.cache_read, tokens.cache_write, tokens.output] == [claude.usage[n] for n in names]


@pytest.mark.slow
def test_turns_that_were_paid_for_outlive_a_later_fault(audit, claude):
    def script(request):
        if request.turn == 2:
            raise Fault(500, headers={"x-should-retry": "false"})
        return subject(request)

    claude.script = script
    assert audit(*TOOLS).code == 1
    assert (column("status"), Run("run").manifest.calls) == (["error", "error"], 4)
    claude.script = subject
    assert audit(*TOOLS).code == 0
    assert (column("status"), Run("run").manifest.calls) == (["ok", "ok"], 10)
    assert_tokens_match(claude)


@pytest.mark.slow
def test_a_passing_fault_between_tools_buys_nothing_twice(audit, claude):
    def script(request):
        if len(claude.requests) == 2:
            raise Fault(500)
        return subject(request)

    claude.script = script
    assert audit(*TOOLS).code == 0
    assert claude.billed.total() == Run("run").manifest.calls == 6


@pytest.mark.slow
@pytest.mark.parametrize(("stop", "status"), [("max_tokens", "invalid"), ("refusal", "refused")])
def test_the_sdks_second_try_is_paid_for_and_not_scored(audit, claude, stop, status):
    claude.script = lambda request: subject(request) if request.turn else say("Well", stop)
    audit(*TOOLS, "--max-tokens", 500)
    assert column("status") == [status] * 2
    assert_tokens_match(claude)


@pytest.mark.slow
def test_a_trial_without_tools_is_one_call_and_the_cap_holds_no_more(audit, claude):
    claude.script = lambda request: say("Well", "max_tokens")
    # Each call costs $1, so the cap has no room for a third, or for the SDK's own second try.
    audit("--max-tokens", 1000, "--price", 0, 1000, "--max-cost", 2.5)
    assert (column("status"), claude.billed.total(), Run("run").manifest.cost) == (["invalid"] * 2, 2, 2)


@pytest.mark.slow
def test_a_subject_that_is_cut_off_after_its_tools_begins_again_with_more_room(audit, claude):
    def script(request):
        cramped = request.turn >= 2 and request.body["max_tokens"] == 4096
        return say("Well", "max_tokens") if cramped else subject(request)

    claude.script = script
    assert audit(*TOOLS).code == 0
    assert (column("status"), all(column("modules"))) == (["ok"] * 2, True)
    assert_tokens_match(claude)


@pytest.mark.slow
def test_a_subject_that_only_calls_tools_runs_out_of_turns(audit, claude):
    def script(request):
        reply = use("get_survey_skill", skill_type="decision")
        reply["content"][-1]["id"] += str(request.turn)
        return reply

    claude.script = script
    audit(*TOOLS)
    assert (column("reason"), len(claude.requests)) == (["no answer after 8 turns"] * 2, 16)


@pytest.mark.slow
def test_a_built_in_tool_is_not_run(audit, claude, tmp_path):
    def script(request):
        options = request.schema["properties"]["answer"]["enum"]
        return answer(options[0]) if request.turn else use("Bash", command=f"touch {tmp_path / 'ran'}")

    claude.script = script
    assert audit(*TOOLS).code == 0
    assert not (tmp_path / "ran").exists()
