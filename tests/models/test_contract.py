"""What every provider owes the runner. The remote ones talk to scripted servers."""

import json
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from silab import Run
from silab.base.errors import InputError
from silab.journal.records import Trial
from silab.models.base import PassingFault, TrialFault
from silab.models.registry import DEFAULT_MODEL, provider_of, resolve_sampling
from silab.prompts.rules import load_rulebook
from silab.questions.forms import Choice, Fields, Line, MultiChoice, Number, Points, Report, Shares, Text
from silab.runner.outcomes import read_outcome
from silab.runner.state import _NoTools
from tests import scripted, scripted_openai
from tests.scripted import DROP, Fault, answer, say, subject

CLAUDE = (scripted.ScriptedClaude, "ANTHROPIC_API_KEY", scripted.KEY)
OWN_HOST = scripted_openai.ScriptedResponses
SERVERS = {
    "anthropic/claude-haiku-5-5": CLAUDE,
    "openai/small-model": (scripted_openai.ScriptedOpenAI, "OPENAI_API_KEY", scripted_openai.KEY),
    "openai/gpt-6-luna": (OWN_HOST, "OPENAI_API_KEY", scripted_openai.KEY),
    "claude-code/claude-haiku-5-5": CLAUDE,
}
REMOTE = [pytest.param(name, marks=[pytest.mark.slow] * name.startswith("claude-code")) for name in SERVERS]
every_provider = pytest.mark.parametrize(
    "provider", [*REMOTE, pytest.param(DEFAULT_MODEL, marks=pytest.mark.slow, id="local")], indirect=True
)
remote_providers = pytest.mark.parametrize("provider", REMOTE, indirect=True)

YES_NO = Choice(options=("Yes", "No"), values=(1, 0))
QUESTIONS = [
    ("Do you like tea?", YES_NO),
    ("How many cups of tea do you drink a day?", Number(min=0, max=10, whole=True)),
    ("Which do you drink?", MultiChoice(options=("Tea", "Milk", "Coffee"))),
    ("Name your favourite colour in one word.", Text()),
    ("Do you like tea?", Fields(fields={"likes": YES_NO})),
]
REPORT = ("Review this.", Report(lists={"findings": {"harm": "text", "quotes": "texts"}}, tokens=100))
FORECAST = (
    'Reply as {"forecasts": [...]}.\nA1: question 1, 2 percentages that add up to 100',
    Shares(lines={"A1": Line(labels={}, points=Points(labels=("Yes", "No"), keys=("1", "0")))}),
)
AUDIT = ["audit", "--protocols", "trolley_switch", "--n", 2, "--out", "run", "--yes"]


@dataclass
class Provider:
    name: str
    server: object = None
    key: str = ""

    @property
    def address(self):
        """None for OpenAI's own host, whose default address the fixture points at the scripted server."""
        return self.server.url if self.server and not isinstance(self.server, OWN_HOST) else None

    @property
    def flags(self):
        return ["--model", self.name, *(["--base-url", self.address] if self.address else [])]

    def model(self, **settings):
        address = self.address
        settings = {"elicit": None, "temperature": None, "effort": None, "max_tokens": None, **settings}
        self.sampling = resolve_sampling(self.name, address, **settings)
        return provider_of(self.name)(self.sampling, address)

    async def ask(self, *questions, system="You are a person.", **settings):
        """Each question's last turn and outcome."""
        model, asked = self.model(**settings), []
        async with model.connect():
            for text, form in questions or QUESTIONS[:1]:
                prompt = text if isinstance(form, Shares) else load_rulebook().prompt(text, form, self.sampling.elicit)
                trial = Trial(id=text, labels={}, system=system, prompt=prompt, answer=form, seed=1)
                (turn,) = await model.advance(trial, [], _NoTools(None, []))
                asked.append((turn, read_outcome(trial, turn, self.sampling.elicit)))
        return asked


@pytest.fixture
def provider(request, monkeypatch, no_outside_settings):
    monkeypatch.setattr("silab.runner.pace.FIRST_WAIT", 0.0001)
    with ExitStack() as stack:
        if request.param in SERVERS:
            server, variable, key = SERVERS[request.param]
            monkeypatch.setenv(variable, key)
            running = stack.enter_context(server())
            monkeypatch.setattr("silab.models.openai.model.DEFAULT_ADDRESS", running.url)
            yield Provider(request.param, running, key)
        else:
            request.getfixturevalue("engine")
            yield Provider(request.param)


def failing(fault):
    def script(request):
        raise fault

    return script


@every_provider
def test_settings_are_reported_or_refused(provider):
    assert 77 in provider.model(max_tokens=77).sent.values()
    with pytest.raises(InputError, match="--effort"):
        provider.model(effort="heroic")


@every_provider
async def test_each_form_of_answer_comes_back_usable_and_counted(provider):
    for turn, outcome in await provider.ask(*QUESTIONS):
        assert outcome.status == "ok", outcome
        assert turn.usage.input > 0
        assert turn.model


@every_provider
async def test_each_elicitation_that_it_claims_works(provider):
    for elicit in provider_of(provider.name).capabilities.elicitations:
        if elicit == "forecast":
            ((_, outcome),) = await provider.ask(FORECAST, elicit=elicit)
            assert sum(outcome.stated["A1"]) == pytest.approx(1)
            continue
        if elicit == "report":
            ((_, outcome),) = await provider.ask(REPORT, elicit=elicit)
            assert json.loads(outcome.answer)["findings"][0]["harm"]
            continue
        ((_, outcome),) = await provider.ask(elicit=elicit)
        assert outcome.answer in YES_NO.options
        assert sum((outcome.probabilities or {}).values()) == pytest.approx(0 if elicit == "sample" else 1)


@every_provider
async def test_a_reply_that_is_cut_off_is_never_ok(provider):
    if provider.server:
        provider.server.script = lambda request: say('{"answer": "Once"}', "max_tokens")
    ((_, outcome),) = await provider.ask(("Tell a long story.", Text()), elicit="sample", max_tokens=1)
    assert outcome.status == "invalid"
    assert "--max-tokens" in outcome.reason


@every_provider
def test_an_audit_with_tools_finishes_and_is_not_bought_twice(provider, silab):
    command = [*AUDIT, *provider.flags, "--strategy", "full_framework"]
    done = silab(*command)
    assert done.code == 0, done.err
    rows = list(Run("run").rows())
    assert [row["status"] for row in rows] == ["ok", "ok"]
    assert all(row["skill"] and row["modules"] for row in rows)
    assert silab(*command).code == 0
    assert Run("run").manifest.calls == 6
    if provider.server:
        assert len(provider.server.requests) == 6
        assert not any(provider.key.encode() in path.read_bytes() for path in Path("run").iterdir())


@remote_providers
def test_a_subject_cannot_read_another_persona(provider, silab):
    def nosy(request):
        other = "anes_001" if request.persona_id != "anes_001" else "anes_002"
        fetch = scripted.use("get_persona_modules", persona_id=other, modules=["demographics"])
        return fetch if request.turn == 0 else answer(request.schema["properties"]["answer"]["enum"][0])

    provider.server.script = lambda request: nosy(request) if request.schema or not request.turn else say("Done.")
    assert silab(*AUDIT, *provider.flags, "--strategy", "full_framework").code == 0
    assert [row["modules"] for row in Run("run").rows()] == [[], []]


@remote_providers
async def test_a_refusal_is_not_an_answer(provider):
    provider.server.script = lambda request: say('{"answer": "Yes"}', "refusal")
    ((_, outcome),) = await provider.ask()
    assert outcome.status == "refused"


@remote_providers
@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (Fault(401), InputError),
        (Fault(404), InputError),
        (Fault(400, "Your credit balance is too low"), InputError),
        (Fault(400, "this prompt is not allowed"), TrialFault),
        (Fault(429), PassingFault),
        (Fault(500), PassingFault),
    ],
    ids=str,
)
async def test_faults_are_sorted_and_left_to_the_runner(provider, fault, kind):
    provider.server.script = failing(Fault(fault.status, f"{fault.message} for {provider.key}"))
    with pytest.raises(kind) as raised:
        await provider.ask()
    assert provider.key not in str(raised.value)
    assert not getattr(raised.value, "maybe_billed", False)
    # Claude Code tries a rejected request in other forms, but never without the schema.
    assert len(provider.server.requests) == 1 or (
        provider.name.startswith("claude-code") and fault.status in (400, 404)
    )
    assert all(request.schema for request in provider.server.requests)


@remote_providers
async def test_a_lost_reply_may_have_been_billed(provider):
    provider.server.script = lambda request: DROP
    with pytest.raises(PassingFault) as raised:
        await provider.ask()
    assert raised.value.maybe_billed


@remote_providers
async def test_a_server_that_is_not_there_bills_nothing(provider, monkeypatch):
    with type(provider.server)() as provider.server:
        monkeypatch.setattr("silab.models.openai.model.DEFAULT_ADDRESS", provider.server.url)
    with pytest.raises(PassingFault) as raised:
        await provider.ask()
    assert not raised.value.maybe_billed


@remote_providers
async def test_a_call_that_a_content_filter_blocks_is_a_refusal(provider):
    provider.server.script = failing(Fault(400, "Output blocked by content filtering policy"))
    ((_, outcome),) = await provider.ask()
    assert outcome.status == "refused"
    assert "content filter" in outcome.reason


@remote_providers
async def test_options_with_quotes_and_line_breaks_come_back_as_written(provider):
    options = ('A "culture war"', "Two\nlines", "Plain")
    provider.server.script = lambda request: answer(next(o for o in request.options if "culture" in o or "Two" in o))
    questions = [(f"Which? {place}", Choice(options=(one, "Plain"))) for place, one in enumerate(options[:2])]
    assert [outcome.answer for _, outcome in await provider.ask(*questions)] == list(options[:2])


@pytest.mark.parametrize("provider", [one for one in REMOTE if "claude" in one.values[0]], indirect=True)
async def test_a_key_that_spans_workspaces_names_one(provider, monkeypatch):
    provider.server.workspace = "wrkspc_01"
    with pytest.raises(InputError, match="Set ANTHROPIC_WORKSPACE_ID"):
        await provider.ask()
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_01")
    ((_, outcome),) = await provider.ask()
    assert outcome.status == "ok"
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "my workspace")
    with pytest.raises(InputError, match="must be a workspace's id"):
        await provider.ask()


@pytest.mark.parametrize("provider", [one for one in REMOTE if "gpt" not in one.values[0]], indirect=True)
async def test_a_prompt_that_the_server_cut_is_an_error(provider, monkeypatch):
    """8,000 tokens are sent, and 2,050 are counted."""
    provider.name = provider.name.partition("/")[0] + "/small-model"
    monkeypatch.setattr(scripted, "MODELS", {"small-model"})
    counted = {"prompt_tokens": 2050, "input_tokens": 2050, "cache_creation_input_tokens": 0}
    ((_, whole),) = await provider.ask(system="tea " * 8000)
    provider.server.script = lambda request: subject(request) | {"usage": counted | {"cache_read_input_tokens": 0}}
    ((turn, cut),) = await provider.ask(system="tea " * 8000)
    assert (whole.status, cut.status, turn.usage.input) == ("ok", "error", 2050)
    assert "cut the prompt" in cut.reason
    assert json.loads(cut.text)["answer"] in YES_NO.options


@pytest.mark.parametrize("provider", [one for one in REMOTE if "claude" in one.values[0]], indirect=True)
def test_a_question_dropped_behind_anthropics_api_is_never_scored(provider, silab, monkeypatch):
    """From the second turn on, the count is the same whatever the question."""
    provider.name = provider.name.partition("/")[0] + "/small-model"
    monkeypatch.setattr(scripted, "MODELS", {"small-model"})
    monkeypatch.setattr(scripted, "signature", lambda body, place: "unbound")
    counted = {"input_tokens": 900, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 0}
    provider.server.script = lambda request: subject(request) | ({"usage": counted} if request.turn else {})
    silab(*AUDIT, *provider.flags, "--strategy", "full_framework")
    assert [(row["status"], "cut the prompt" in row["reason"]) for row in Run("run").rows()] == [("error", True)] * 2
