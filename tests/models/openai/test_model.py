import json

import pytest

from silab import Run
from silab.journal.records import Sampling, Trial, Usage
from silab.models.base import PassingFault, ToolSpec
from silab.models.openai.model import OpenAIModel
from silab.models.openai.replies import read_reply
from silab.models.registry import resolve_name
from silab.questions.forms import Choice
from tests import scripted
from tests.scripted import Fault, answer, say, subject, use
from tests.scripted_openai import ScriptedOpenAI, token

AUDIT = ["audit", "--protocols", "trolley_switch", "--n", 4, "--concurrency", 1, "--out", "run", "--yes"]
TOOLS = ["--strategy", "full_framework"]


@pytest.fixture
def server():
    with ScriptedOpenAI() as running:
        yield running


def sampling(name="gpt-4o-mini", **settings):
    return Sampling(model=f"openai/{name}", max_tokens=50, **settings)


def column(name):
    return [row[name] for row in Run("run").rows()]


def test_a_bare_name_is_openais_and_needs_its_key(silab):
    assert resolve_name("gpt-4o-mini") == "openai/gpt-4o-mini"
    done = silab(*AUDIT, "--model", "gpt-4o-mini")
    assert done.code == 2
    assert "set OPENAI_API_KEY" in done.err


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/"])
def test_ones_own_server_needs_no_key_and_never_gets_anthropics(silab, server, monkeypatch, path):
    monkeypatch.setenv("ANTHROPIC_API_KEY", scripted.KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + path)
    assert silab(*AUDIT, "--model", "openai/small-model").code == 0
    assert scripted.KEY not in str(server.headers)


@pytest.mark.parametrize(
    ("settings", "sent"),
    [
        (sampling(effort="low"), {"max_output_tokens": 50, "store": False, "reasoning": {"effort": "low"}}),
        (sampling(host="x.openai.azure.com", effort="low"), {"max_completion_tokens": 50, "reasoning_effort": "low"}),
        (sampling("gpt-5", host="proxy", temperature=0), {"max_completion_tokens": 50, "temperature": 0}),
        (sampling("gpt-oss:20b", host="localhost"), {"max_tokens": 50, "temperature": 1, "top_p": 1}),
    ],
)
def test_each_server_gets_the_token_limit_that_it_obeys(settings, sent):
    assert OpenAIModel(settings, None).sent == {"model": settings.model_id, **sent}


def test_logprobs_takes_no_temperature(silab, server):
    done = silab(*AUDIT, *server.flags, "--elicit", "logprobs", "--temperature", 0.5)
    assert (done.code, server.bodies) == (2, [])


async def test_azure_gets_tools_and_a_strict_schema_at_once(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    tools = type("Tools", (), {"specs": [ToolSpec("look", "Looks.", {"type": "object", "properties": {}})]})
    trial = Trial(id="t", labels={}, system="", prompt="Tea?", answer=Choice(options=("Yes", "No")), seed=0)
    model = OpenAIModel(sampling(host="x.openai.azure.com"), server.url)
    async with model.connect():
        (turn,) = await model.advance(trial, [], tools)
    assert turn.stop == "answer"
    assert server.bodies[0]["tools"][0]["function"]["name"] == "look"
    assert server.bodies[0]["response_format"]["json_schema"]["strict"]
    assert server.headers[0]["Authorization"] == "Bearer sk-test"


@pytest.mark.parametrize(
    ("ignored", "flags", "cause"),
    [
        ("response_format", [], "ignored the answer schema"),
        ("tools", TOOLS, "dropped the tools"),
        ("logprobs", ["--elicit", "logprobs"], "use --elicit sample"),
    ],
)
def test_what_a_server_ignores_stops_the_run_until_it_is_mended(silab, server, ignored, flags, cause):
    server.ignores = {ignored}
    done = silab(*AUDIT, *server.flags, *flags)
    assert done.code == 2
    assert cause in done.err
    assert column("status") == ["error", "error"]
    assert Run("run").manifest.calls == len(server.bodies)
    server.ignores = set()
    assert silab(*AUDIT, *server.flags, *flags).code == 0
    assert column("status") == ["ok"] * 4
    assert flags != TOOLS or all(column("modules"))


@pytest.mark.parametrize(
    ("reply", "flags", "cause"),
    [
        (say('<tool_call>{"name": "get_survey_skill", "arguments": {}}'), TOOLS, "tool-call parser"),
        (answer("Neither of them"), [], "ignored the answer schema"),
        (say("{}") | {"usage": None}, [], "no token counts"),
    ],
)
def test_other_signs_of_a_server_that_did_not_comply(silab, server, reply, flags, cause):
    server.script = lambda request: reply
    assert cause in silab(*AUDIT, *server.flags, *flags).err
    assert set(column("status")) == {"error"}


def test_a_subject_that_sees_its_tools_may_leave_them_unused(silab, server):
    server.script = lambda request: subject(request) if request.schema else say("I need nothing.")
    assert silab(*AUDIT, *server.flags, *TOOLS).code == 0
    assert (column("status"), column("modules"), len(server.bodies)) == (["ok"] * 4, [[]] * 4, 8)


def test_running_on_before_the_tools_are_known_to_arrive_is_asked_again(silab, server):
    server.script = lambda request: say("Let me think about", "max_tokens")
    silab(*AUDIT, *server.flags, *TOOLS)
    assert set(column("status")) == {"error"}


def test_a_failed_tool_call_can_be_tried_again(silab, server):
    def script(request):
        if request.schema:
            return subject(request)
        return use("get_survey_skill", **({"skill_type": "decision"} if request.turn else {}))

    server.script = script
    assert silab(*AUDIT, *server.flags, "--strategy", "rules_skills").code == 0
    assert column("skill") == ["decision"] * 4


def test_a_cut_persona_is_never_scored(silab, server):
    server.context = 300
    assert silab(*AUDIT, *server.flags, "--strategy", "baseline_static").code == 1
    assert set(column("status")) == {"error"}
    assert "cut the prompt" in column("reason")[0]


def test_probabilities_reach_the_rows_and_numbers_are_sampled(silab, server):
    def script(request):
        options = request.schema["properties"]["answer"].get("enum")
        if not options:
            return answer(4)
        first, second = sorted(options)
        tokens = [token('{"answer": "'), token(first, {first: 0.6, second: 0.2, "Well": 0.2}), token('"}')]
        return answer(first) | {"tokens": tokens}

    server.script = script
    flags = ["--protocols", "trolley_switch", "dictator_game", "--n", 2, "--elicit", "logprobs", "--out", "run"]
    assert silab("audit", *flags, *server.flags, "--yes").code == 0
    rows = {row["protocol_id"]: row for row in Run("run").rows()}
    assert sorted(rows["trolley_switch"]["probabilities"].values()) == pytest.approx([0.25, 0.75])
    assert rows["trolley_switch"]["valid_share"] == pytest.approx(0.8)
    assert (rows["dictator_game"]["answer"], rows["dictator_game"]["probabilities"]) == (4, None)


def test_an_empty_account_stops_the_run_at_once(silab, server):
    def script(request):
        raise Fault(429, "You exceeded your current quota", code="insufficient_quota")

    server.script = script
    done = silab(*AUDIT, *server.flags)
    assert (done.code, len(server.bodies)) == (2, 1)
    assert "no balance" in done.err


def completion(message, finish="stop", **usage):
    return json.dumps({"choices": [{"message": message, "finish_reason": finish}], "usage": usage}).encode()


def test_cached_tokens_are_not_counted_twice():
    reply = completion({}, prompt_tokens=100, completion_tokens=7, prompt_tokens_details={"cached_tokens": 64})
    assert read_reply(reply, sampling())[0].usage == Usage(input=36, cache_read=64, output=7)


@pytest.mark.parametrize(
    ("message", "finish", "stop"),
    [
        ({"refusal": "I can't help with that."}, "stop", "refusal"),
        ({"content": None}, "length", "cut_off"),
        ({"tool_calls": [{"id": "1", "function": {"name": "f", "arguments": "{broken"}}]}, "stop", "tools"),
        ({"content": "{}"}, "abort", "error"),
    ],
)
def test_finish_reasons(message, finish, stop):
    assert read_reply(completion(message, finish), sampling())[0].stop == stop


@pytest.mark.parametrize("reply", [b"<html>", b'{"error": {"message": "busy"}}', b'{"choices": []}'])
def test_a_malformed_reply_is_asked_for_again(reply):
    with pytest.raises(PassingFault):
        read_reply(reply, sampling())
