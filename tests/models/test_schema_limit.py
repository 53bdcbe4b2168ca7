"""Anthropic compiles only so many new schemas a minute. Here calls take no time, and only waits move the clock."""

import asyncio
import json
from collections import Counter
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from silab import Run
from silab.api.execute import execute
from silab.designs.scenarios import Scenario
from silab.journal.records import Trial, Turn
from silab.prompts.schemas import reply_schema, spellings
from silab.questions.forms import Choice, Fields, MultiChoice, Text
from silab.recipes.forum import ForumOptions
from silab.recipes.job import Settings
from silab.runner.outcomes import read_outcome
from tests.scripted import SCHEMA_LIMITS, Fault

CLAUDE = "anthropic/claude-haiku-5-5"
PILOT = """
memory: false
questions:
  - {id: issue, text: Which matters most?, options: [Jobs, Crime, Health, Schools, Prices, The "culture war"]}
  - {id: news, text: Where do you get news?, several: [TV, Radio, Papers, Friends, Online]}
"""
ways = pytest.mark.parametrize("batch", [[], ["--batch"]], ids=["live", "batch"])


@pytest.fixture
def claude(claude, monkeypatch):
    now = 0.0

    async def sleep(halt, seconds):
        nonlocal now
        wake = now + seconds
        await asyncio.sleep(0.005)
        now = max(now, wake)

    monkeypatch.setattr("silab.runner.state.Halt.sleep", sleep)
    claude.schemas_a_minute, claude.clock = 20, lambda: now
    return claude


def many_questions(count):
    questions = [{"id": f"q{at}", "text": "Which?", "options": [f"This {at}", f"That {at}"]} for at in range(count)]
    Path("questions.yaml").write_text(json.dumps({"memory": False, "questions": questions}))
    return ["pilot", "questions.yaml", "--n-personas", 2, "--out", "run", "--yes"]


def lost(run):
    return run.manifest.trials - run.statuses["ok"] - run.statuses["excluded"]


@ways
def test_the_default_audit_loses_no_trial(silab, claude, batch):
    silab("audit", *claude.flags, *batch, "--out", "run", "--yes")
    run = Run("run")
    assert (run.manifest.trials, lost(run), claude.billed.total()) == (2700, 0, 2700)
    assert len(claude.compiled) <= 20


@ways
def test_a_pilot_of_400_loses_no_trial_and_stays_shuffled(silab, claude, batch):
    Path("questions.yaml").write_text(PILOT)
    silab("pilot", "questions.yaml", "--n", 400, *claude.flags, *batch, "--out", "run", "--yes")
    assert (Run("run").statuses["ok"], len(claude.compiled)) == (800, 2)
    firsts = Counter(request.prompt.split("\n- ")[1] for request in claude.requests if "news?" in request.prompt)
    assert list(firsts.values()) == [80] * 5
    assert 'The "culture war"' in {row["answer"] for row in Run("run").rows() if row["question_id"] == "issue"}


@pytest.mark.parametrize("batch", [False, True], ids=["live", "batch"])
def test_a_forum_needs_one_schema_for_all_its_feeds(claude, tmp_path, batch):
    (conf := tmp_path / "town/conf/agents").mkdir(parents=True)
    (conf / "default.yaml").write_text(json.dumps({"agents": [{"name": f"Agent {at}"} for at in range(30)]}))
    (conf.parent / "scenario.yaml").write_text("setting: A town.\nopening_posts: [{author: Mayor, text: A pool?}]")
    settings = Settings(model="haiku", base_url=claude.url, batch=batch)
    run = execute(
        ForumOptions(scenario=Scenario(conf.parent), num_steps=3).job(settings), settings.limits(), tmp_path / "run"
    )
    assert len({tuple(request.feed) for request in claude.requests}) > 40
    assert (run.statuses["ok"], lost(run), len(claude.compiled)) == (90, 0, 1)


@ways
@pytest.mark.parametrize("status", SCHEMA_LIMITS)
def test_more_schemas_than_twelve_tries_would_cover_wait_their_turn(silab, claude, batch, status):
    claude.schemas_a_minute, claude.schema_limit_status = 2, status
    done = silab(*many_questions(30), *claude.flags, *batch, "--concurrency", 60)
    assert (done.code, Run("run").statuses["ok"], claude.billed.total()) == (0, 60, 60)
    assert claude.clock() >= 14 * 60


@ways
def test_a_limit_that_never_lifts_ends_the_run_with_its_cause(silab, claude, batch):
    def refuse(request):
        raise Fault(400, **SCHEMA_LIMITS[400])

    claude.script = refuse
    done = silab(*many_questions(1), *claude.flags, *batch)
    assert done.code == (1 if batch else 3)  # a live run stops early, and a batch has asked every trial
    assert Run("run").manifest.state == "unfinished"
    assert "Grammar compilation" in done.out + done.err
    assert claude.clock() > 3 * 60


@ways
def test_a_filtered_call_is_refused_and_not_asked_again(silab, claude, batch):
    def block(request):
        raise Fault(400, "Output blocked by content filtering policy")

    claude.script = block
    for _ in range(2):
        silab(*many_questions(1), *claude.flags, *batch)
    assert (Run("run").statuses["refused"], len(claude.requests)) == (2, 2)


@pytest.mark.parametrize("elicit", ["sample", "distribution"])
@pytest.mark.parametrize("form", [Choice, MultiChoice])
def test_a_schema_is_the_same_for_every_order(form, elicit):
    orders = permutations(['"b"', "'b'", "a\nb", "a b"])
    assert len({json.dumps(reply_schema(form(options=order), elicit, CLAUDE)) for order in orders}) == 1


def read(answer, reply):
    trial = Trial(id="t", labels={}, system="", prompt="", answer=answer, seed=0)
    return read_outcome(trial, Turn(stop="answer", text=json.dumps(reply)), "sample")


labels = st.text("aA \"'\\/\n\t(2)", min_size=1, max_size=4).map(str.strip).filter(bool)


@given(st.lists(labels, min_size=2, max_size=6, unique_by=str.casefold))
def test_each_spelling_needs_no_escape_and_is_read_as_its_own_option(options):
    for option, spelt in spellings(options).items():
        assert json.dumps(spelt) == f'"{spelt}"'
        assert read(Choice(options=options), {"answer": spelt}).answer == option
        assert read(Choice(options=options), {"answer": option}).answer == option
        assert read(MultiChoice(options=options), {"answer": [spelt]}).answer == [option]


ACTION = Fields(
    fields={"action": Choice(options=("post", "like")), "target": Choice(options=("7", "12")), "text": Text()},
    needs={"post": ("text",), "like": ("target",)},
)


@pytest.mark.parametrize(
    ("action", "target", "read_as"),
    [
        *(("like", target, "12") for target in ("12", "[12]", 12)),
        *(("like", target, None) for target in ("1", "2", "", None, "7 or 12")),
        *(("post", target, "") for target in ("", "none", "99")),
    ],
)
def test_a_target_counts_only_if_it_is_in_the_feed(action, target, read_as):
    outcome = read(ACTION, {"action": action, "target": target, "text": "Hello"})
    assert (outcome.answer and outcome.answer["target"]) == read_as


def test_other_models_are_held_to_their_feed():
    assert reply_schema(ACTION, "sample", "openai/small-model")["properties"]["target"]["enum"] == ["12", "7"]
