import csv
import io
import json
import re
from pathlib import Path

import pytest

from silab import Run, load_protocols
from silab.prompts.rules import STRATEGIES, load_rulebook
from tests.scripted import KEY, Fault, answer, say, subject

DICTATOR = ["--protocols", "dictator_game", "--out", "run"]
OWN_PROTOCOL = """
protocol_id: tea
name: Tea
domain: reasoning
paradigm: none
source: A made-up study, for a test.
response: {type: binary, min: 0, max: 1, unit: 1 = yes}
conditions:
  - condition_id: single
    label: Single
    questions:
      - id: tea
        text: Would you like {some} tea, 100% hot?
        options: {Yes: 1, No: 0}
anchors:
  single: {mean: 0.5, confidence: approximate, note: Made up.}
"""


def rows():
    return list(Run("run").rows())


def test_full_framework_makes_three_blind_calls_a_trial_and_none_when_run_again(silab, claude):
    command = ["audit", *claude.flags, "--strategy", "full_framework", "--n", 2, "--out", "run"]
    first = silab(*command)

    assert first.code == 0
    assert first.err.startswith("Model: anthropic/claude-haiku-5-5")
    assert len(claude.requests) == 3 * 27 * 2
    assert {(row["status"], len(row["modules"])) for row in rows()} == {("ok", 3)}
    assert all(row["skill"] for row in rows())
    secrets = {"generated", "dictator", "ultimatum", "prisoner", "wason", "bystander", "trolley", "anchoring"}
    for protocol in load_protocols():
        secrets |= {protocol["protocol_id"], protocol["name"].lower()}
        secrets |= {str(anchor["mean"]) for anchor in protocol["anchors"].values()}
    for request in claude.requests:
        assert request.body["max_tokens"] > 0
        assert set(re.findall(r"anes_\d+", request.text)) == {request.persona_id}
        assert not [secret for secret in secrets if secret in request.text.lower()]

    again = silab(*command)
    assert (again.code, again.out) == (0, first.out)
    assert len(claude.requests) == 3 * 27 * 2


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_shows_and_offers_what_it_should(silab, claude, strategy):
    assert silab("audit", *claude.flags, *DICTATOR, "--n", 2, "--strategy", strategy).code == 0

    how, request = STRATEGIES[strategy], claude.requests[0]
    assert len(claude.requests) == 2 * (1 + len(how.tools))
    assert set(request.tools) == set(how.tools)
    assert ("age: " in request.system) == (how.shows != "nothing")
    assert ("# Politics" in request.system) == (how.shows == "everything")
    if how.tools:
        assert "decision" in request.tools["get_survey_skill"]["skill_type"]["enum"]


@pytest.mark.parametrize("elicit", ["sample", "distribution"])
@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_scoring_the_export_gives_the_runs_scores(silab, claude, elicit, form):
    protocols = ["cognitive_reflection", "anchoring", "wason_selection", "dictator_game"]
    done = silab(
        "audit", *claude.flags, "--protocols", *protocols, "--n", 6, "--elicit", elicit, "--out", "run", "--json"
    )
    Path(f"export.{form}").write_text(silab("export", "run", "--format", form).out, encoding="utf-8", newline="")

    stored = json.loads(Path("run/scores.json").read_text())
    assert [score["overall"] is not None for score in stored["protocols"]] == [True] * 4
    assert json.loads(silab("score", f"export.{form}", "--json").out) == stored == json.loads(done.out)


@pytest.mark.parametrize("reply", [say("", "refusal"), say("I'm sorry, but I can't help with that.")])
def test_refusals_are_not_scored_or_asked_again(silab, claude, reply):
    claude.script = lambda request: reply
    for _ in range(2):
        assert silab("audit", *claude.flags, *DICTATOR, "--n", 4).code == 1

    assert len(claude.requests) == 4
    assert {(row["status"], row["value"]) for row in rows()} == {("refused", None)}
    assert Run("run").summary["suite"]["overall"] is None


def test_thinking_that_uses_up_max_tokens_is_named_with_its_flag(silab, claude):
    thinking = {"type": "thinking", "thinking": "", "signature": "signed"}
    claude.script = lambda request: {"content": [thinking], "stop_reason": "max_tokens"}
    done = silab("audit", *claude.flags, *DICTATOR, "--n", 2, "--max-tokens", 64)

    assert done.code == 1
    assert {row["status"] for row in rows()} == {"invalid"}
    assert "thinking used up all 64 tokens" in done.out
    assert "--max-tokens" in done.out


def test_a_larger_n_adds_trials_and_matches_a_fresh_run(silab, claude):
    flags = ["audit", *claude.flags, "--protocols", "risky_choice_framing"]
    silab(*flags, "--n", 4)
    silab(*flags, "--n", 6)
    (grown,) = Path("runs").iterdir()
    assert len(claude.requests) == 12

    silab(*flags, "--n", 6, "--out", "run")
    assert list(Run(grown).rows()) == rows()


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (["--n", 4, "--seed", 1], "seed was 0 and is now 1"),
        (["--n", 2], "n was 4 and is now 2"),
        (["--n", 4, "--effort", "low"], "effort was unset and is now low"),
        (["--n", 4, "--strategy", "none"], "strategies was demographics and is now none"),
    ],
)
def test_other_changes_are_refused_by_name(silab, claude, change, named):
    silab("audit", *claude.flags, *DICTATOR, "--n", 4)
    before = Path("run/scores.json").read_text()
    refused = silab("audit", *claude.flags, *DICTATOR, *change)

    assert (refused.code, len(claude.requests)) == (2, 4)
    assert named in refused.err
    assert Path("run/scores.json").read_text() == before


def test_own_protocol_keeps_yes_and_no_as_words_and_an_edit_is_refused(silab, claude):
    Path("tea.yaml").write_text(OWN_PROTOCOL)
    claude.script = lambda request: answer("yes")
    command = ["audit", *claude.flags, "--protocols", "tea.yaml", "--n", 2, "--out", "run"]
    assert silab(*command).code == 0
    assert {(row["answer"], row["value"]) for row in rows()} == {("Yes", 1)}
    assert {tuple(row["option_order"]) for row in rows()} == {("Yes", "No"), ("No", "Yes")}
    assert "{some} tea, 100% hot" in claude.requests[0].prompt

    Path("tea.yaml").write_text(OWN_PROTOCOL.replace("like", "love"))
    assert "protocols/tea.json changed" in silab(*command).err


def test_a_protocol_with_no_human_result_collects_answers_without_a_score(silab, claude):
    Path("tea.yaml").write_text(OWN_PROTOCOL.partition("anchors:")[0] + "anchors: {}")
    assert silab("audit", *claude.flags, "--protocols", "tea.yaml", "--n", 2, "--out", "run").code == 0
    assert len(rows()) == 2
    assert Run("run").summary["suite"]["overall"] is None


def test_after_an_upgrade_a_run_goes_on_with_its_own_copy(silab, claude, monkeypatch):
    from silab.prompts.rules import Rulebook

    silab("audit", *claude.flags, *DICTATOR, "--n", 2)
    old = load_rulebook()
    newer = Rulebook({**old.rule_files, "demographics.txt": "NEW {demographics}"}, old.skill_files)
    monkeypatch.setattr("silab.recipes.options.load_rulebook", lambda: newer)
    sent = {**Run("run").manifest.sent, "metadata": {"user_id": "new"}}
    monkeypatch.setattr("silab.models.anthropic.model.settings_sent", lambda sampling: sent)
    done = silab("audit", *claude.flags, *DICTATOR, "--n", 4)

    assert (done.code, len(claude.requests)) == (0, 4)
    assert "For later answers, metadata was unset" in done.out
    assert not any("NEW" in request.system for request in claude.requests)
    assert "rules/demographics.txt changed after this run began" in done.out


def test_resume_asks_again_only_where_there_was_an_error(silab, claude):
    replies = iter([say("{}", "schema_enforcement_failed"), answer(11), say("No comment."), answer(3)])
    claude.script = lambda request: next(replies)
    silab("audit", *claude.flags, *DICTATOR, "--n", 4, "--concurrency", 1)
    assert [(row["status"], row["value"]) for row in rows()][:2] == [("error", None), ("invalid", None)]

    claude.script = lambda request: answer(7)
    silab("audit", *claude.flags, *DICTATOR, "--n", 4)
    assert len(claude.requests) == 5
    assert [row["value"] for row in rows()] == [7, None, None, 3]
    assert Run("run").manifest.calls == 5


def test_anchoring_excludes_as_people_were_without_showing_the_limits(silab, claude):
    heights = iter([2000, 45500, *range(20000, 20010)])
    claude.script = lambda request: answer(next(heights))
    assert silab("audit", *claude.flags, "--protocols", "anchoring", "--n", 6, "--out", "run").code == 0

    assert sorted(row["answer"] for row in rows() if row["status"] == "excluded") == [2000, 45500]
    assert not any("2,000" in one.text and "45,500" in one.text for one in claude.requests)
    assert not any("45500" in one.text or "2000" in one.prompt for one in claude.requests)


def test_each_option_stands_in_each_place_equally_often(silab, claude):
    silab("audit", *claude.flags, "--protocols", "wason_selection", "--n", 8, "--out", "run")
    orders = [row["option_order"] for row in rows() if row["condition_id"] == "abstract"]
    for place in zip(*orders, strict=True):
        assert sorted(place) == sorted(orders[0] * 2)


def test_repeated_personas_are_said(silab, claude):
    done = silab("audit", *claude.flags, *DICTATOR, "--n", 52)
    assert "52 subjects share 50 distinct personas" in done.out
    assert done.out.count("Personas repeat") == 1
    assert len({row["trial_id"] for row in rows()}) == len(claude.requests) == 52


def test_model_text_stays_text_in_the_spreadsheet_and_terminal(silab, claude):
    claude.script = lambda request: say("=cmd|' /C calc'!A0 \x1b[2J")
    done = silab("audit", *claude.flags, *DICTATOR, "--n", 2)
    exported = list(csv.DictReader(io.StringIO(silab("export", "run").out)))
    assert [row["text"][0] for row in exported] == ["'", "'"]
    assert "\x1b" not in done.out + done.err


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--temperature", 0.5], "takes no temperature"),
        (["--elicit", "logprobs"], "cannot do --elicit logprobs"),
        (["--effort", "huge"], "Valid: low"),
        (["--max-tokens", 0], "max_tokens"),
        (["--strategy", "full"], "full_framework"),
        (["--protocols", "dictator"], "dictator_game"),
        (["--n", 1], "at least 2"),
        (["--n", 10**9], "5,000,000"),
        (["--concurrency", 0], "concurrency"),
        (["--max-cost", "nan"], "max_cost"),
        (["--where", "age>200"], "No persona"),
        (["--where", "gender=girl"], "woman"),
        (["--pack", "nowhere"], "No pack"),
        (["--n", 1000], "--yes"),
    ],
)
def test_bad_settings_stop_before_any_call_or_folder(silab, claude, flags, said):
    done = silab("audit", *claude.flags, *flags)
    assert (done.code, claude.requests, list(Path().iterdir())) == (2, [], [])
    assert said in done.err


def test_a_temperature_reaches_a_model_that_takes_one(silab, claude):
    silab("audit", "--model", "claude-haiku-4-5", "--base-url", claude.url, "--temperature", 0.3, *DICTATOR, "--n", 2)
    assert claude.requests[0].body["temperature"] == Run("run").manifest.sent["temperature"] == 0.3


def test_with_no_model_named_a_key_buys_nothing(silab, claude, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", claude.url)
    monkeypatch.setenv("SILAB_MODEL", "${user_config.model}")
    planned = json.loads(silab("audit", "--dry-run", "--json").out)
    assert planned["spec"]["sampling"]["model"] == "local/HuggingFaceTB/SmolLM2-360M-Instruct"
    assert (planned["spec"]["sampling"]["elicit"], planned["trials"], planned["cost"]) == ("logprobs", 108, [0, 0])


def test_a_dry_run_shows_the_real_prompts_and_a_price_range_that_holds_the_cost(silab, claude):
    command = ["audit", *claude.flags, *DICTATOR, "--n", 4, "--strategy", "full_framework"]
    planned = json.loads(silab(*command, "--dry-run", "--json").out)
    assert (claude.requests, list(Path().iterdir())) == ([], [])

    claude.script = lambda request: {**subject(request), "usage": {"output_tokens": 900}}
    silab(*command, "--concurrency", 1)
    assert planned["calls"] == len(claude.requests) == 12
    assert planned["cost"][0] < Run("run").manifest.cost < planned["cost"][1]
    seen = planned["examples"][0]
    assert (seen["system"], seen["prompt"]) == (claude.requests[0].system, claude.requests[0].prompt)


def test_no_key_reaches_the_run_or_the_terminal(silab, claude):
    def echo_key(request):
        if len(claude.requests) > 2:
            raise Fault(400, f"bad request from {KEY}")
        return subject(request)

    claude.script = echo_key
    url = claude.url + "/"
    done = silab("audit", "--model", "haiku", "--base-url", url, *DICTATOR, "--n", 4, "--concurrency", 1)
    assert "bad request from [key]" in done.out
    assert KEY not in done.out + done.err
    assert not [file for file in Path("run").iterdir() if KEY.encode() in file.read_bytes()]


def test_a_folder_with_someone_elses_files_is_left_alone(silab, claude):
    Path("run").mkdir()
    Path("run/responses.csv").write_text("mine")
    assert silab("audit", *claude.flags, *DICTATOR).code == 2
    assert Path("run/responses.csv").read_text() == "mine"


def test_a_run_is_scored_against_the_users_own_people_with_its_own_copy_of_the_protocol(silab, claude):
    Path("tea.yaml").write_text(OWN_PROTOCOL)
    replies = iter(["Yes", "No", "No", "No"])
    claude.script = lambda request: answer(next(replies))
    silab("audit", *claude.flags, "--protocols", "tea.yaml", "--n", 4, "--out", "run")
    Path("tea.yaml").unlink()
    Path("people.csv").write_text("value\n0\n0\n1\n0\n")

    (analysis,) = json.loads(silab("analyze", "run", "--human", "people.csv", "--json").out)["analyses"]
    assert analysis["suite"]["overall"] == 100 > Run("run").summary["suite"]["overall"]


def test_a_finished_run_writes_its_files_again_only_when_they_are_missing_or_stale(silab, claude):
    command = ["audit", *claude.flags, *DICTATOR, "--n", 2]
    silab(*command)
    answers = Path("run/responses.csv").read_text()
    Path("run/responses.csv").write_text("untouched")
    silab(*command)
    assert Path("run/responses.csv").read_text() == "untouched"

    for spoil in (lambda: Path("run/scores.json").write_text("{}"), Path("run/responses.csv").unlink):
        spoil()
        silab(*command)
        assert Path("run/responses.csv").read_text() == answers
