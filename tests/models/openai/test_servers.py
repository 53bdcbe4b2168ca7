"""What is particular to OpenAI, Azure, Gemini, OpenRouter, vLLM and Ollama, each against a scripted stand-in."""

import json
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from silab import InputError, Run
from silab.journal.records import Usage
from silab.models.base import PassingFault, TrialFault
from silab.models.cuts import PADDING
from silab.models.http import Filtered
from silab.models.openai.errors import error_fault, fault_within
from silab.models.openai.replies import read_reply
from silab.models.openai.responses import read_response
from tests.models.openai.test_model import AUDIT, TOOLS, column, completion, sampling
from tests.qsf import block, passage, question, saved
from tests.runner.test_faults import failing
from tests.scripted import Fault, answer, subject
from tests.scripted_openai import (
    KEY,
    Body,
    ScriptedGemini,
    ScriptedLMStudio,
    ScriptedOllama,
    ScriptedOpenAI,
    ScriptedResponses,
    token,
)

LUNA = ["--model", "gpt-6-luna"]


@pytest.fixture
def serve(monkeypatch, no_outside_settings):
    """Starts a server, which also stands in for OpenAI's default address."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setattr("silab.runner.pace.FIRST_WAIT", 0.0001)
    with ExitStack() as stack:

        def start(kind=ScriptedOpenAI):
            server = stack.enter_context(kind())
            monkeypatch.setattr("silab.models.openai.model.DEFAULT_ADDRESS", server.url)
            return server

        yield start


def stop_within_the_loop(request):
    if request.turn:
        raise Fault(402)
    return subject(request)


def store_turns_as_format_1():
    """As chat completions whose calls kept only their id and function."""
    with closing(sqlite3.connect("run/journal.sqlite")) as journal, journal:
        for seq, text in journal.execute("SELECT seq, turn FROM turns").fetchall():
            turn = json.loads(text)
            calls = [
                {"id": call["id"], "function": {"name": call["name"], "arguments": json.dumps(call["arguments"])}}
                for call in turn["tool_calls"]
            ]
            turn["raw"] = {"role": "assistant", "tool_calls": calls}
            journal.execute("UPDATE turns SET turn = ? WHERE seq = ?", (json.dumps(turn), seq))


def test_openai_takes_tools_with_reasoning_and_stores_nothing(silab, serve):
    server = serve(ScriptedResponses)
    assert silab(*AUDIT, *LUNA, *TOOLS, "--effort", "low").code == 0
    assert all(column("modules"))
    assert all(body["store"] is False and body["reasoning"] == {"effort": "low"} for body in server.bodies)
    assert [item.get("type") for item in server.bodies[1]["input"][2:]] == [
        *("reasoning", "function_call", "function_call_output")
    ]


@pytest.mark.parametrize(("kind", "model"), [(ScriptedResponses, "gpt-6-luna"), (ScriptedGemini, "gemini-3-flash")])
def test_a_stored_run_that_stopped_within_a_tool_loop_goes_on(silab, serve, kind, model):
    server = serve(kind)
    command = [*AUDIT, *TOOLS, "--model", f"openai/{model}", *(server.flags[2:] if kind is ScriptedGemini else [])]
    server.script = stop_within_the_loop
    assert silab(*command).code == 2
    store_turns_as_format_1()
    server.script = subject
    assert silab(*command).code == 0
    assert (column("status"), Run("run").manifest.calls) == (["ok"] * 4, 12)


@pytest.mark.parametrize("kind", [ScriptedResponses, ScriptedOpenAI])
def test_logprobs_keep_to_five_tokens_and_no_reasoning(silab, serve, kind):
    def script(request):
        quoted, plain = sorted(request.options)
        return answer(quoted) | {
            "tokens": [token('{"answer": "'), token(quoted, {quoted: 0.6, plain: 0.2}), token('"}')]
        }

    (server := serve(kind)).script = script
    Path("q.yaml").write_text("""questions: [{id: q, text: Which?, options: {'A "war"': 1, Peace: 0}}]""")
    flags = [*LUNA, *(server.flags[2:] if kind is ScriptedOpenAI else []), "--elicit", "logprobs", "--concurrency", 1]
    command = ["pilot", "q.yaml", "--n-personas", 4, *flags, "--yes"]
    assert silab(*command, "--out", "run").code == 0
    assert column("probabilities") == [pytest.approx({"1": 0.75, "0": 0.25})] * 4
    assert [body["top_logprobs"] for body in server.bodies] == [5] * 4

    reasoning = silab(*command, "--effort", "low")
    assert reasoning.code == 2
    assert "Use --effort none" in reasoning.err


def test_a_server_that_lists_fewer_tokens_is_asked_for_fewer(silab, serve):
    (server := serve()).script = failing(Fault(400, "Invalid value for 'top_logprobs': must be at most 5."))
    assert silab(*AUDIT, *server.flags, "--elicit", "logprobs").code == 0
    assert [body["top_logprobs"] for body in server.bodies] == [20, 5, 5, 5, 5]


def response(*output, **fields):
    return json.dumps({"status": "completed", "output": output, **fields}).encode()


def message(phase=None, **part):
    return {"type": "message", "phase": phase, "content": [part]}


def test_a_response_is_read_from_its_final_message():
    usage = {"input_tokens": 100, "output_tokens": 70, "input_tokens_details": {"cached_tokens": 60}}
    turn = read_response(response(message("commentary", text="Hm"), message(text="{}"), usage=usage), sampling()).turn
    assert (turn.stop, turn.text, turn.usage) == ("answer", "{}", Usage(input=40, cache_read=60, output=70))
    assert read_response(response(message(refusal="No.")), sampling()).turn.stop == "refusal"
    late = response(status="incomplete", incomplete_details={"reason": "reasoning_deadline_exceeded"})
    assert read_response(late, sampling()).turn.stop == "error"


def test_gemini_gets_its_signatures_back(silab, serve):
    server = serve(ScriptedGemini)
    assert silab(*AUDIT, *server.flags, *TOOLS).code == 0
    assert (column("status"), len(server.bodies)) == (["ok"] * 4, 12)


def test_the_cap_holds_where_thinking_shows_only_in_the_total(silab, serve):
    server = serve(ScriptedGemini)
    flags = ["--protocols", "trolley_switch", "--n", 100, "--max-tokens", 1000, "--price", 0.5, 3, "--max-cost", 0.02]
    assert silab("audit", *flags, *server.flags, "--out", "run", "--yes").code == 3
    bill = (server.billed["input"] * 0.5 + server.billed["output"] * 3) / 1e6
    assert 0.01 < bill <= 0.02
    assert Run("run").manifest.cost == pytest.approx(bill)


def test_openrouter_gets_its_reasoning_details_back(silab, serve):
    details = [{"type": "reasoning.encrypted", "data": "sealed", "id": None}]
    (server := serve()).script = lambda request: subject(request) | {"message": {"reasoning_details": details}}
    assert silab(*AUDIT, *server.flags, "--strategy", "rules_skills").code == 0
    assert server.bodies[1]["messages"][2]["reasoning_details"] == details


def test_content_may_be_parts_and_arguments_an_object():
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}, {"type": "text", "text": "{}"}]
    assert read_reply(completion({"content": parts}), sampling()).turn.text == "{}"
    calls = [{"id": "1", "function": {"name": "f", "arguments": {"a": 1}}}]
    assert read_reply(completion({"tool_calls": calls}), sampling()).turn.tool_calls[0].arguments == {"a": 1}


def relayed(text):
    raw = json.dumps({"type": "error", "error": {"message": text}})
    return {"error": {"code": 400, "message": "Provider returned error", "metadata": {"raw": raw}}}


FLAGGED = {"error": {"code": 403, "message": "The cause", "metadata": {"reasons": ["violence"], "flagged_input": "A"}}}
AZURE = {"error": {"code": "content_filter", "message": "The cause", "type": None, "param": "prompt", "status": 400}}


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (400, [{"error": {"code": 400, "message": "The cause", "status": "INVALID_ARGUMENT"}}], TrialFault),
        (400, {"error": "The cause"}, TrialFault),
        (400, "The cause", TrialFault),
        (400, {"object": "error", "message": "The cause", "code": 400}, TrialFault),
        (422, {"detail": [{"msg": "The cause"}]}, TrialFault),
        (400, relayed("The cause"), TrialFault),
        (400, relayed("Grammar compilation rate limit exceeded. The cause"), PassingFault),
        (502, b"<html>The cause\xff", PassingFault),
        (403, {"error": {"code": 403, "message": "The cause"}}, InputError),
        (403, FLAGGED, Filtered),
        (400, AZURE, Filtered),
        (400, {"error": {"code": "invalid_prompt", "message": "Your prompt was flagged. The cause"}}, Filtered),
        (200, FLAGGED, Filtered),
        (200, {"error": {"code": 400, "message": "The cause"}}, TrialFault),
        (200, {"error": {"code": 402, "message": "The cause"}}, InputError),
        (200, {"error": {"type": "invalid_request_error", "message": "The cause"}}, TrialFault),
        (200, {"error": "The cause"}, PassingFault),
        (200, {"choices": [{"finish_reason": "error", "error": {"code": 502, "message": "The cause"}}]}, PassingFault),
        (200, {"status": "failed", "error": {"code": "server_error", "message": "The cause"}}, PassingFault),
    ],
)
def test_every_shape_of_error_is_sorted_and_keeps_its_cause(status, body, kind):
    sent = body if isinstance(body, bytes) else json.dumps(body).encode()
    fault = fault_within(sent, "m") if status == 200 else error_fault(status, sent, {}, "m")
    assert (type(fault), "The cause" in str(fault)) == (kind, True)
    assert getattr(fault, "maybe_billed", False) == (status == 200 and kind is PassingFault)


keys = st.sampled_from(["error", "message", "code", "type", "metadata", "raw", "details", "retryDelay", "choices"])
leaves = st.none() | st.integers(-1, 600) | st.text(max_size=5)


@given(st.recursive(leaves, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3)))
def test_no_error_body_breaks_its_reading(body):
    faults = (PassingFault, TrialFault, InputError)
    assert isinstance(error_fault(429, json.dumps(body).encode(), {}, "m"), PassingFault)
    assert isinstance(fault_within(json.dumps({"error": [body]}).encode(), "m"), faults)


def test_an_error_inside_a_200_stops_the_run_at_once_with_its_cause(silab, serve):
    def script(request):
        raise Body(200, {"error": {"code": 400, "message": "no such sampler"}})

    (server := serve()).script = script
    done = silab(*AUDIT, *server.flags)
    assert (done.code, len(server.bodies), "no such sampler" in done.err) == (2, 1, True)


@pytest.mark.parametrize("blocked", [Body(403, FLAGGED), Body(400, AZURE)])
def test_a_flagged_input_is_one_refused_trial(silab, serve, blocked):
    def script(request):
        if len(server.requests) == 1:
            raise blocked
        return subject(request)

    (server := serve()).script = script
    for _ in range(2):
        silab(*AUDIT, *server.flags)
    assert (column("status"), len(server.bodies)) == (["refused", "ok", "ok", "ok"], 4)


def limits(kind, left, reset):
    return {f"x-ratelimit-remaining-{kind}": left, f"x-ratelimit-reset-{kind}": reset}


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after-ms": "1500", "retry-after": "2"}, 1.5),
        ({"retry-after": "7"} | limits("tokens", "0", "40s"), 7),
        ({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        (limits("requests", "0", "7.66s") | limits("tokens", "900", "50s"), 7.66),
        (limits("requests", "0", "120ms") | limits("project-tokens", "0", "3s"), 3),
        (limits("tokens", "0", "6m0s"), 60),
        (limits("tokens", "-1", "0"), None),
        ({"retry-after": "soon"} | limits("tokens", "0", "soon"), None),
    ],
)
def test_the_wait_that_a_rate_limit_asks_for(headers, seconds):
    assert error_fault(429, b"{}", headers, "m").retry_after == seconds


def test_geminis_wait_is_in_its_body():
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}]
    assert error_fault(429, json.dumps([{"error": {"details": details}}]).encode(), {}, "m").retry_after == 37


def test_a_limits_reset_reaches_the_runner(silab, serve, monkeypatch):
    waits = []

    async def sleep(halt, seconds):
        waits.append(seconds)

    monkeypatch.setattr("silab.runner.state.Halt.sleep", sleep)
    headers = {"X-RateLimit-Remaining-Requests": "0", "X-RateLimit-Reset-Requests": "42s"}
    (server := serve()).script = failing(Fault(429, headers=headers))
    assert silab(*AUDIT, *server.flags).code == 0
    assert waits == [pytest.approx(42, abs=0.5)]


def pilot(server, words):
    vignette = json.dumps("The bakery writes again. " * (words // 4))
    Path("q.yaml").write_text(f"vignette: {vignette}\nquestions: [{{id: q, text: Cancel?, options: [Yes, No]}}]")
    flags = ["--n-personas", 4, "--strategies", "full_framework", "--concurrency", 1, "--out", "run", "--yes"]
    return ["pilot", "q.yaml", *flags, *server.flags]


@pytest.mark.parametrize(("fingerprint", "words"), [("fp_ollama", 4), ("fp_ollama", 1200), (None, 1200)])
def test_a_subject_whose_question_was_dropped_is_never_scored(silab, serve, fingerprint, words):
    server = serve(ScriptedOllama)
    server.fingerprint = fingerprint
    command = pilot(server, words)
    assert silab(*[("whole" if word == "run" else word) for word in command]).code == 0
    # Just too short for any subject's last request, and so its question is all that goes.
    answers = [body for body in server.bodies if "response_format" in body and body["max_tokens"] > 100]
    server.context, server.requests = min(map(server._length, answers)) - 1, []

    assert silab(*command).code == 1
    assert not all(request.saw_question for request in server.requests)
    assert column("status") == ["error"] * 4
    assert all("context length" in reason for reason in column("reason"))
    assert Run("run").manifest.calls == len(server.requests)

    server.context = 100_000
    assert silab(*command).code == 0
    assert (column("status"), all(column("modules"))) == (["ok"] * 4, True)


def test_a_server_that_leaves_out_unusable_tools_is_not_taken_for_one_that_cuts(silab, serve):
    class WithoutTools(ScriptedOpenAI):
        """vLLM with --exclude-tools-when-tool-choice-none."""

        def _length(self, body):
            return super()._length(body | ({"tools": None} if body.get("tool_choice") == "none" else {}))

    server = serve(WithoutTools)
    assert silab(*AUDIT, *server.flags, *TOOLS).code == 0
    assert (column("status"), len(server.bodies)) == (["ok"] * 4, 16)


def test_a_probe_that_fails_loses_no_paid_call(silab, serve):
    def script(request):
        if request.prompt.endswith(PADDING):
            raise Fault(500)
        return subject(request)

    (server := serve(ScriptedOllama)).script = script
    silab(*AUDIT, *server.flags, *TOOLS)
    assert (column("status"), Run("run").manifest.calls) == (["error"] * 4, 8)


def paged(pages, words=200):
    """A pilot of one subject a page at a time, each page with so many words."""
    story = "The bus was late. " * (words // 4)
    saved(*(block(f"page{at}", passage(f"story{at}", story), question(f"q{at}")) for at in range(pages)))
    return ["pilot", "s.qsf", "--n", 1, "--out", "run", "--yes"]


@pytest.mark.parametrize("kind", [ScriptedResponses, ScriptedOpenAI])
def test_a_paged_pilot_on_gpt_5_6_reads_its_earlier_pages_from_the_cache(silab, serve, kind):
    server = serve(kind)
    command = [*paged(15), "--model", "gpt-5.6", *(["--base-url", server.url] if kind is ScriptedOpenAI else [])]
    least, _ = json.loads(silab(*command, "--dry-run", "--json").out)["cost"]
    assert silab(*command).code == 0
    manifest = Run("run").manifest
    assert manifest.tokens.cache_read >= 0.8 * manifest.tokens.prompt
    assert manifest.cost == pytest.approx(least, rel=0.25)


@pytest.mark.parametrize("cached", [False, True])
def test_gpt_5_6_is_paid_to_cache_a_persona_only_if_it_is_read_again(silab, serve, cached):
    server = serve(ScriptedResponses)
    flags = ["--protocols", *["dictator_game", "public_goods"][: 1 + cached], "--n", 2, "--concurrency", 1]
    assert silab("audit", *flags, "--strategy", "baseline_static", "--out", "run", "--model", "gpt-5.6").code == 0
    tokens = Run("run").manifest.tokens
    assert tokens.cache_read == tokens.cache_write
    assert bool(tokens.cache_read) == cached
    assert len(server.bodies) == 2 + 2 * cached


def test_an_earlier_gpt_gets_no_breakpoints(silab, serve):
    serve(ScriptedResponses)
    assert silab(*paged(2), "--model", "gpt-5.5").code == 0


@pytest.mark.parametrize(
    ("model", "flags", "samplers"),
    [
        ("claude-haiku-4-5", [], {}),
        ("us.anthropic.claude-sonnet-4-6", ["--temperature", 0.5], {"temperature": 0.5}),
        ("google/gemini-3.6-flash", [], {}),
        ("gemini-2.5-flash", [], {"temperature": 1, "top_p": 1}),
    ],
)
def test_a_gateway_gets_only_the_samplers_that_its_model_takes(silab, serve, model, flags, samplers):
    server = serve()
    assert silab(*AUDIT, "--model", f"openai/{model}", "--base-url", server.url, *flags).code == 0
    for sent in (server.bodies[0], Run("run").manifest.sent):
        assert {name: sent[name] for name in ("temperature", "top_p") if name in sent} == samplers


def test_a_temperature_that_the_model_would_ignore_is_refused(silab, serve):
    server = serve()
    result = silab(*AUDIT, "--model", "openai/gemini-3.6-flash", "--base-url", server.url, "--temperature", 0.2)
    assert (result.code, "ignores a temperature" in result.err, server.bodies) == (2, True, [])


def test_pages_sent_as_parts_read_as_the_same_prompt(silab, serve):
    server = serve()
    silab(*paged(3), *server.flags)
    whole = server.bodies[-1]["messages"][-1]["content"]
    silab("pilot", "s.qsf", "--n", 1, "--model", "gpt-5.6", "--base-url", server.url)
    parts = server.bodies[-1]["messages"][-1]["content"]
    assert len(parts) == 3
    assert "".join(part["text"] for part in parts).count("\n\n") == whole.count("\n\n")


def test_lm_studios_answer_is_read_from_the_thoughts(silab, serve):
    assert silab(*AUDIT, *serve(ScriptedLMStudio).flags).code == 0
    assert column("status") == ["ok"] * 4


@pytest.mark.parametrize(
    ("message", "finish", "text"),
    [
        ({"content": '{"answer": 1}', "reasoning_content": '{"answer": 2}'}, "stop", '{"answer": 1}'),
        ({"content": "", "reasoning_content": "Perhaps 2."}, "stop", ""),
        ({"content": "", "reasoning_content": '{"answer": 2}'}, "length", ""),
    ],
)
def test_real_thoughts_are_never_taken_for_the_answer(message, finish, text):
    assert read_reply(completion(message, finish), sampling()).turn.text == text


@pytest.mark.parametrize(
    ("fingerprint", "context", "halves"),
    [("fp_ollama", 3333, False), ("fp_ollama", 3333, True), (None, 4096, False), (None, 4096, True)],
)
def test_no_page_is_scored_after_a_cut(silab, serve, fingerprint, context, halves):
    server = serve(ScriptedOllama)
    server.fingerprint, server.context, server.halves = fingerprint, context, halves
    command = [*paged(7, words=600), *server.flags]
    silab(*command)
    pages = [request for request in server.requests if not request.prompt.endswith(PADDING)]
    assert [status == "ok" for status in column("status")] == [request.whole for request in pages]
    assert (column("status")[0], column("status")[-1]) == ("ok", "error")
    assert "context length" in column("reason")[-1]
    assert Run("run").manifest.calls == len(server.requests)

    server.context = 100_000
    assert silab(*command).code == 0


def test_an_unknown_servers_count_that_stops_growing_is_a_cut(silab, serve):
    server = serve()
    server.context = 1500
    texts = ["The bus was late. " * count for count in (350, 400, 450)]
    questions = [{"id": f"q{at}", "text": text, "options": ["Yes", "No"]} for at, text in enumerate(texts)]
    Path("q.json").write_text(json.dumps({"questions": questions}))
    flags = ["--n-personas", 1, "--strategies", "none", "--concurrency", 1, "--out", "run", "--yes"]
    silab("pilot", "q.json", *flags, *server.flags)
    assert column("status")[1:] == ["error", "error"]


def test_a_server_that_cuts_nothing_is_not_probed(silab, serve):
    server = serve()
    assert silab(*paged(7, words=600), *server.flags).code == 0
    assert len(server.bodies) == 7
