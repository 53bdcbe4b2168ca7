"""Runs from a chat, with real workers against the scripted server."""

import asyncio
import base64
import json
import os
import signal
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from filelock import FileLock
from mcp.types import ElicitResult

from silab.api.background import WORKER_LOCK_FILE, control, worker
from silab.api.background.orders import WorkOrder, account, is_going, read_order
from silab.api.background.owner import Owner
from silab.api.run import Run
from silab.display.blocks import Notes, Table
from silab.models.registry import DEFAULT_MODEL
from silab.populations.packs import GENERATED_NOTE, load_pack
from silab.server import run_replies
from silab.server.folders import Folders
from silab.tools.base import MOST_REPLY_BYTES, SUBJECT_TOOLS, compact
from tests.forecasts import passes_check
from tests.scripted import KEY, Fault, subject

SMALL = {"protocols": ["dictator_game"], "n": 4}
PILOT = {
    "factors": {"who": {"chief": "The chief", "team": "The team"}},
    "vignette": "{who} apologises.",
    "questions": [{"id": "trust", "text": "Do you trust them?", "scale": ["No", "A little", "A lot"]}],
}


@pytest.fixture
def owner(claude, tmp_path):
    return Owner(tmp_path / "runs", 1.0, "anthropic/claude-haiku-5-5", base_url=claude.url)


@pytest.fixture(autouse=True)
def workers(monkeypatch):
    started, spawn = [], worker.spawn

    def noted(*arguments):
        started.append(spawn(*arguments))
        return started[-1]

    monkeypatch.setattr(worker, "spawn", noted)
    yield started
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def stand_ins(monkeypatch):
    """Workers that hold their run and do nothing."""
    locks = []

    class StandIn:
        returncode = None

        def __init__(self, out, base_url):
            locks.append(FileLock(out / WORKER_LOCK_FILE, thread_local=False))
            locks[-1].acquire()

    monkeypatch.setattr(worker, "spawn", StandIn)
    yield locks
    for lock in locks:
        lock.release()


@pytest.fixture
def gate(claude):
    """Keeps the scripted server from replying until `opened` is set."""
    asked, opened = threading.Event(), threading.Event()

    def script(request):
        asked.set()
        opened.wait(60)
        return subject(request)

    claude.script = script
    yield asked, opened
    opened.set()


async def test_a_new_server_reports_the_run_and_the_same_call_pays_nothing_more(connect, owner, claude, workers):
    async with connect(owner=owner) as chat:
        started = await chat.ask("start_run", **SMALL)
    assert (started["state"], started["plan"]["trials"], started["plan"]["max_cost"]) == ("running", 4, 1)
    assert os.getsid(workers[0].pid) != os.getsid(0)
    async with connect(owner=owner) as chat:
        run = await chat.ask("get_run", run_id=started["run_id"], wait=40)
        _, chart = (await chat.client.call_tool("get_run", {"run_id": run["run_id"]})).content
        again = await chat.ask("start_run", **SMALL)
        listed = await chat.ask("get_run")
        assert "n = 4" in await chat.refusal("start_run", **SMALL | {"n": 2})
        spent = replace(owner, cap=run["cost"])
    async with connect(owner=spent) as chat:
        assert "Only the owner can raise the cap" in await chat.refusal("start_run", **SMALL, seed=1)
    saved = json.loads((Path(run["folder"]) / "scores.json").read_text())
    assert (run["state"], run["answered"], run["usable"]) == ("finished", 4, 4)
    assert run["scores"]["suite"]["overall"] == saved["suite"]["overall"] is not None
    assert GENERATED_NOTE in run["warnings"]
    assert Path(run["report"]).is_file()
    assert (chart.mime_type, base64.b64decode(chart.data)[:4]) == ("image/png", b"\x89PNG")
    assert "report" in run["chart"]  # for a client that drops the picture
    assert (again["state"], len(workers), len(claude.requests)) == ("finished", 1, 4)
    assert [row["run_id"] for row in listed["runs"]] == [run["run_id"]]
    assert listed["budget"] == {"cap": 1, "spent": run["cost"], "reserved": 0, "left": 1 - run["cost"]}
    assert run["cost"] > 0
    for secret in (KEY, claude.url):
        assert secret not in str(workers[0].args)
        assert not [file for file in owner.runs.rglob("*") if file.is_file() and secret.encode() in file.read_bytes()]


async def test_cancel_then_resume(connect, owner, claude, gate, monkeypatch):
    monkeypatch.setattr("silab.server.runs.CANCEL_WAIT", 0.5)
    asked, opened = gate
    larger = SMALL | {"n": 60}
    async with connect(owner=owner) as chat:
        run_id = (await chat.ask("start_run", **larger))["run_id"]
        assert asked.wait(40)
        assert "already paid" in (await chat.ask("cancel_run", run_id=run_id))["next"]
        opened.set()
        stopped = await chat.ask("get_run", run_id=run_id, wait=40)
        assert (await chat.ask("start_run", **larger))["run_id"] == run_id
        resumed = await chat.ask("get_run", run_id=run_id, wait=40)
    assert stopped["state"] == "cancelled"
    assert f"rest on {stopped['answered']} of 60 trials" in stopped["warnings"][0]
    assert (resumed["state"], len(claude.requests)) == ("finished", 60)


async def test_a_worker_that_is_told_to_end_keeps_its_calls(connect, owner, claude, gate, workers, handling):
    async with connect(owner=owner) as chat:
        started = await chat.ask("start_run", **SMALL | {"n": 600})
        assert gate[0].wait(40)
        workers[0].terminate()
        gate[1].set()
        stopped = await chat.ask("get_run", run_id=started["run_id"], wait=40)
    assert (stopped["state"], stopped["reason"], stopped["lost_replies"]) == ("stopped", "Interrupted.", 0)
    assert stopped["answered"] == len(claude.requests) < 600
    assert Path(stopped["report"]).is_file()


async def test_a_dead_worker_is_noticed_and_its_lost_calls_count(connect, owner, gate, workers):
    async with connect(owner=owner) as chat:
        run_id = (await chat.ask("start_run", **SMALL))["run_id"]
        assert gate[0].wait(40)
        workers[0].send_signal(signal.SIGKILL)
        assert (await chat.ask("get_run", run_id=run_id, wait=40))["state"] == "interrupted"
        budget = (await chat.ask("get_run"))["budget"]
    assert budget["spent"] > 0 == budget["reserved"]


async def test_a_refused_key_is_the_reason(connect, owner, claude):
    def script(request):
        raise Fault(401)

    claude.script = script
    async with connect(owner=owner) as chat:
        run = await chat.ask("get_run", run_id=(await chat.ask("start_run", **SMALL))["run_id"], wait=40)
    assert run["state"] == "stopped"
    assert "ANTHROPIC_API_KEY" in run["reason"]


async def test_a_pilot_takes_its_questions_inline(connect, owner, claude):
    async with connect(owner=owner) as chat:
        planned = await chat.ask("start_run", design=json.dumps(PILOT), n=8, dry_run=True)
        assert not owner.runs.exists()
        started = await chat.ask("start_run", design=PILOT, n=8)
        run = await chat.ask("get_run", run_id=started["run_id"], wait=40)
    assert planned["example"]["prompt"] in [request.prompt for request in claude.requests]
    assert (run["kind"], run["state"], run["usable"]) == ("pilot", "finished", 8)
    assert "chief" in compact(run["results"])


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_client_that_can_ask_its_user_does_so_before_a_run_spends(connect, owner, stand_ins, mode):
    questions, actions = [], iter(["decline", "cancel", "accept"])

    async def user(_, question):
        questions.append(question.message)
        return ElicitResult(action=next(actions))

    async with connect(owner=owner, mode=mode, asked=user) as chat:
        await chat.ask("start_run", **SMALL, dry_run=True)
        for _ in range(2):
            assert "did not agree" in await chat.refusal("start_run", **SMALL)
        assert not stand_ins
        for _ in range(2):  # the second finds it going
            assert (await chat.ask("start_run", **SMALL))["state"] == "running"
    assert len(questions) == 3
    assert "4 paid calls" in questions[0]
    assert "stops at $1" in questions[0]


async def test_waiting_tells_the_client_of_progress(connect, owner, stand_ins):
    told = []

    async def note(*progress):
        told.append(progress)

    async with connect(owner=owner) as chat:
        run_id = (await chat.ask("start_run", **SMALL))["run_id"]
        await chat.client.call_tool("get_run", {"run_id": run_id, "wait": 0.2}, progress_callback=note)
    assert told == [(0, 4, "0 of 4 answered")]


async def test_runs_in_progress_count_at_their_allowance(connect, owner, stand_ins):
    async with connect(owner=owner) as chat:
        first = await chat.ask("start_run", **SMALL, max_cost=0.75)
        assert "at most $0.25" in await chat.refusal("start_run", **SMALL, seed=1, max_cost=0.5)
        assert (await chat.ask("start_run", **SMALL, seed=1))["plan"]["max_cost"] == 0.25
        assert first["run_id"] in await chat.refusal("start_run", **SMALL, seed=2)
        assert (await chat.ask("start_run", **SMALL, max_cost=0.75))["plan"]["max_cost"] == 0.75
        assert "running with n = 4" in await chat.refusal("start_run", **SMALL | {"n": 6})
        assert len(stand_ins) == 2
        stand_ins[0].release()
        assert (await chat.ask("start_run", **SMALL, seed=2))["plan"]["max_cost"] == 0.75


async def test_two_servers_cannot_give_out_the_same_dollars(connect, owner, stand_ins):
    async with connect(owner=owner) as one, connect(owner=owner) as other:
        calls = [
            chat.client.call_tool("start_run", SMALL | {"seed": seed, "max_cost": 0.6})
            for seed, chat in enumerate([one, other, one, other])
        ]
        results = await asyncio.gather(*calls)
    assert sorted(result.is_error for result in results) == [False, True, True, True]
    assert account(owner.runs).reserved == 0.6


async def test_a_late_worker_takes_only_what_is_still_left(connect, owner, claude, stand_ins):
    async with connect(owner=owner) as chat:
        late = Path((await chat.ask("start_run", **SMALL))["folder"])
        stand_ins[0].release()
        await chat.ask("start_run", **SMALL, seed=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SILAB_BASE_URL", claude.url)
        worker.work(late)
    assert (read_order(late).allowance, claude.requests, control.progress(late).state) == (0, [], "stopped")


async def test_few_runs_at_once_and_one_local(connect, owner, stand_ins):
    async with connect(owner=owner) as chat:
        assert (await chat.ask("start_run", **SMALL, model="local"))["plan"]["max_cost"] is None
        assert "every core" in await chat.refusal("start_run", **SMALL, model="local", seed=1)
        for seed in range(3):
            await chat.ask("start_run", **SMALL, seed=seed, max_cost=0.1)
        assert "4 runs are going" in await chat.refusal("start_run", **SMALL, seed=9)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"max_cost": 1.01}, "at most $1.00"),
        ({"max_cost": -1}, "max_cost"),
        ({"max_cost": "nan"}, "max_cost"),
        ({"max_cost": 0}, "smaller run"),
        ({"model": "opus", "n": 5000}, "smaller run"),
        ({"model": "claude-unheard-of"}, "price of anthropic/claude-unheard-of is unknown"),
        ({"model": "openai/gpt-4o"}, "address is for anthropic/"),
        ({"model": "local/."}, f"can only be {DEFAULT_MODEL}"),
        ({"model": "LOCAL/someone/else"}, f"can only be {DEFAULT_MODEL}"),
        ({"protocols": ["protocols/sunk_cost.yaml"]}, "Unknown protocol"),
        ({"protocols": [], "design": "study.yaml"}, "study.yaml"),
        ({"protocols": [], "questions": {"questions": [{"id": "a"}]}}, "questions"),
        ({"kind": "survey"}, "takes no protocols"),
        ({"phases": [1]}, "takes no phases"),
        ({"strategies": "none, demographics"}, "one strategy"),
        ({"n": 1}, "at least 2"),
        ({"elicit": "logprobs"}, "cannot do"),
        *(({name: "x"}, "Unknown argument") for name in ("out", "base_url", "price", "runs")),
    ],
)
async def test_refusals_start_nothing(connect, owner, workers, arguments, says):
    async with connect(owner=owner) as chat:
        assert says in await chat.refusal("start_run", **SMALL | arguments)
    assert (workers, control.find_runs(owner.runs)) == ([], {})


async def test_a_paid_model_needs_a_cap_and_a_key(connect, owner, monkeypatch):
    async with connect(owner=replace(owner, cap=None)) as chat:
        assert "SILAB_MAX_COST" in await chat.refusal("start_run", **SMALL, max_cost=1)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "${user_config.anthropic_key}")
    async with connect(owner=owner) as chat:
        assert "No key" in await chat.refusal("start_run", **SMALL)


async def test_the_owners_price_is_for_the_owners_model(connect, owner):
    async with connect(owner=replace(owner, model="anthropic/own", price=(1, 5))) as chat:
        assert (await chat.ask("start_run", **SMALL, dry_run=True))["plan"]["cost_range"][0] > 0
        assert "unknown" in await chat.refusal("start_run", **SMALL, model="anthropic/other", dry_run=True)


async def test_an_address_gets_one_providers_key_though_the_default_model_is_local(connect, owner):
    async with connect(owner=replace(owner, model=DEFAULT_MODEL)) as chat:
        assert (await chat.ask("start_run", **SMALL, model="haiku", dry_run=True))["state"] == "planned"
        assert "address is for anthropic/" in await chat.refusal("start_run", **SMALL, model="gpt-4o", dry_run=True)


async def test_a_run_id_is_a_folders_name(connect, owner, stand_ins, tmp_path):
    async with connect(owner=owner) as chat:
        inside = Path((await chat.ask("start_run", **SMALL))["folder"])
        stand_ins[0].release()
        outside = inside.rename(tmp_path / "outside")
        inside.symlink_to(outside)
        for tool in ("get_run", "cancel_run"):
            for run_id in ("../outside", str(outside), inside.name, "..", "."):
                assert "Unknown run" in await chat.refusal(tool, run_id=run_id)
        assert "is a link" in await chat.refusal("start_run", **SMALL)


async def test_a_terminals_run_is_not_cancelled_and_a_broken_one_is_listed(connect, owner, stand_ins):
    async with connect(owner=owner) as chat:
        out = Path((await chat.ask("start_run", **SMALL))["folder"])
        assert read_order(out) == WorkOrder(cap=1, allowance=1)
        (out / "chat.json").unlink()
        assert "not started from a chat" in await chat.refusal("cancel_run", run_id=out.name)
        assert is_going(out)
        (out / "manifest.json").write_text("{")
        assert (await chat.ask("get_run"))["runs"][0]["state"] == "unreadable"


def test_long_results_are_cut_into_pages_that_lose_no_row():
    rows = [[f"row {at}", "é" * 300] for at in range(200)]
    sections = list(run_replies.sections([Table("Long", ["a", "b"], rows), Notes("Wide", ["x" * 50_000])]))
    assert [row for section in sections for row in section.get("rows", [])] == rows
    assert max(len(compact(section).encode()) for section in sections) < MOST_REPLY_BYTES * 0.6


async def test_prompts_use_the_run_tools_only_where_they_exist(connect, owner):
    for settings, says in (({}, "terminal"), ({"owner": owner}, "Call start_run")):
        async with connect(**settings) as chat:
            for name in ("audit_model", "pilot_study"):
                said = (await chat.client.get_prompt(name)).messages[0].content.text
                assert says in said
                assert ("start_run" in said) == bool(settings)


async def test_the_questionnaire_in_the_description_runs(connect, owner):
    async with connect(owner=owner) as chat:
        tools = {tool.name: tool for tool in (await chat.client.list_tools()).tools}
        said, tool = tools["check_design"].description, tools["start_run"]
        example, _ = json.JSONDecoder().raw_decode(said[said.index("{") :])
        assert (await chat.ask("start_run", design=example, n=4, dry_run=True))["plan"]["trials"] == 16
    assert not tool.annotations.read_only_hint


@pytest.mark.parametrize(
    ("flags", "env", "says"),
    [
        (["--allow-runs", "--role", "subject"], {}, "cannot go with"),
        (["--allow-runs", "--persona", "anes_001"], {}, "cannot go with"),
        (["--allowed-modules", "politics"], {"SILAB_ALLOW_RUNS": "True"}, "cannot go with"),
        (["--max-cost", "5"], {"SILAB_ALLOW_RUNS": "false"}, "need --allow-runs"),
        (["--max-cost", "5"], {"SILAB_ALLOW_RUNS": "${user_config.allow_runs}"}, "need --allow-runs"),
        ([], {"SILAB_ALLOW_RUNS": "perhaps"}, "true or false"),
        (["--allow-runs", "--max-cost", "inf"], {}, "must be dollars"),
        (["--allow-runs"], {"SILAB_MAX_COST": "2,50"}, "must be dollars"),
        (["--allow-runs"], {"SILAB_PRICE": "1"}, "in and out"),
    ],
)
def test_the_owners_mistakes(silab, monkeypatch, flags, env, says):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    done = silab("serve", *flags)
    assert done.code == 2
    assert says in done.err


async def test_a_survey_of_one_persona_tells_none_of_its_held_out_answers(connect, owner):
    async with connect(owner=owner) as chat:
        started = await chat.ask("start_run", kind="survey", n=1, strategies="demographics")
        run = await chat.ask("get_run", run_id=started["run_id"], wait=40)
    rows = list(Run(run["folder"]).rows())
    pack = load_pack()
    given = {row["answer"] for row in rows} | {label for row in rows for label in row["option_order"] or ()}
    assert pack.persona(rows[0]["persona_id"]).answers
    assert (run["state"], run["next_offset"]) == ("finished", None)
    assert [label for label in given if len(str(label)) > 8 and label in compact(run)] == []
    assert rows[0]["persona_id"] not in compact(run)


async def finished(chat, **arguments):
    started = await chat.ask("start_run", **arguments)
    assert (await chat.ask("get_run", run_id=started["run_id"], wait=40))["state"] == "finished"
    return started["run_id"]


async def test_from_a_file_to_a_pilot_its_analysis_and_an_export(connect, owner, tmp_path):
    (studies := tmp_path / "studies").mkdir()
    (studies / "mine.json").write_text(json.dumps(PILOT))
    for folder in (studies, tmp_path):
        (folder / "people.csv").write_text("who,trust\n" + "chief,1\nchief,2\nteam,2\nteam,3\n" * 5)
    async with connect(owner=owner, folders=Folders((studies.resolve(),))) as chat:
        checked = await chat.ask("check_design", design="mine.json")
        run_id = await finished(chat, design="mine.json", n=8)
        against = await chat.ask("analyze_run", run_id=run_id, human="people.csv")
        split = await chat.ask("analyze_run", run_id=run_id, by="party", question="trust")
        assert [one["title"] for one in split["results"]] == ["trust by party"]
        assert "No result" in await chat.refusal("analyze_run", run_id=run_id, question="trus")
        sizes = await chat.ask("analyze_run", run_id=run_id, effect=0.3)
        data, *others = (await chat.ask("export_run", run_id=run_id))["files"]
        (as_qualtrics,) = (await chat.ask("export_run", run_id=run_id, form="qualtrics"))["files"]
        assert Path(as_qualtrics).read_text(encoding="utf-8-sig").startswith("StartDate,")
        assert "is outside" in await chat.refusal("analyze_run", run_id=run_id, human=str(tmp_path / "people.csv"))
        for name in ("design", "pack", "media"):
            assert "is outside" in await chat.refusal("start_run", **{"design": "mine.json", name: str(tmp_path)})
        for tool in ("analyze_run", "export_run"):
            assert "Unknown run" in await chat.refusal(tool, run_id="..")
    assert (checked["runs"], "apologises" in compact(checked["results"])) == (True, True)
    assert "trust by who" in compact(against["results"])
    assert "a group" in compact(sizes["results"])
    assert len(Path(data).read_text().splitlines()) == 1 + 8
    assert all(Path(file).is_file() for file in others)
    assert not list(owner.runs.glob("*/*.part"))


async def test_a_forecast_runs_blind_on_the_owners_model(connect, owner, claude, small_pack):
    claude.script = passes_check
    async with connect(owner=replace(owner, pack=str(small_pack))) as chat:
        assert "needs `design`" in await chat.refusal("start_run", kind="forecast")
        run_id = await finished(chat, kind="forecast", design=PILOT, n=1, population="US nurses")
        sizes = await chat.ask("analyze_run", run_id=run_id, sample_size=True)
    assert sorted("The respondents are US nurses." in request.prompt for request in claude.requests) == [False, True]
    assert Run(owner.runs / run_id).summary["forecaster"]["blind"] is True
    assert "chance of a significant result" in compact(sizes["results"])


async def test_subjects_see_a_moderator_and_their_failed_checks_size_no_study(connect, owner, claude):
    questions = [*PILOT["questions"], {"id": "awake", "text": "Choose Red.", "options": ["Red", "Blue", "Green"]}]
    design = PILOT | {"questions": questions, "checks": {"awake": "Red"}, "analysis": {"moderators": ["party"]}}
    async with connect(owner=owner) as chat:
        run_id = await finished(chat, design=design, n=8)
        sizes = await chat.ask("analyze_run", run_id=run_id, sample_size=True, question="trust", sd=1, effect=0.5)

    assert all("\nparty: " in request.system for request in claude.requests)
    assert Run(owner.runs / run_id).summary["checks"]["failed"] > 0
    assert "128 (64 a group)" in compact(sizes["results"])


async def test_personas_from_margins_take_a_pilot(connect, owner, claude):
    margins = "field,category,share\nShift,night,25%\nShift,day,75%"
    async with connect(owner=owner) as chat:
        made = await chat.ask("make_personas", margins=margins, n=8)
        assert await chat.ask("make_personas", margins=margins, n=8) == made
        assert "is outside" in await chat.refusal("make_personas", margins=__file__, n=8)
        await finished(chat, design=PILOT, pack=made["pack"], n=8)
    assert sum("night" in request.system for request in claude.requests) == 2


async def test_open_answers_are_labelled_and_pilots_compared(connect, owner, claude):
    design = PILOT | {"questions": [*PILOT["questions"], {"id": "why", "text": "Why?", "free_text": True}]}
    async with connect(owner=owner) as chat:
        first, second = [await finished(chat, design=design, n=4, seed=seed) for seed in (1, 2)]
        (owner.runs / "book.yaml").write_text("codes: {warm: Speaks well of them., cold: Does not.}")
        await finished(chat, **(coding := {"code": first, "question": "why", "codebook": "book.yaml"}))
        paid = len(claude.requests)
        assert "warm" in compact((await chat.ask("start_run", **coding))["results"])
        assert "give `code` and `question`" in await chat.refusal("start_run", code=first)
        compared = await chat.ask("analyze_run", run_id=first, compare_with=[second])
    assert (len(claude.requests), len(Run(owner.runs / first).codings)) == (paid, 1)
    assert Path(compared["report"]).is_relative_to(owner.runs)
    assert "trust" in compact(compared["results"])


async def test_all_tools_together_stay_small_and_flat(connect, owner):
    async with connect(owner=owner) as chat:
        tools = (await chat.client.list_tools()).tools
        assert len(chat.client.instructions) < 2048  # Claude Code cuts the rest
    # Llama 3's tokenizer makes a token of each 4.15 characters of these, and the budget is 7,000 tokens, with room.
    assert len(compact([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])) < 28_400
    for tool in (one for one in tools if one.name not in SUBJECT_TOOLS):
        assert all(isinstance(own["type"], str) for own in tool.input_schema["properties"].values()), tool.name


async def test_peoples_answers_are_analysed_with_no_run(connect, owner):
    owner.runs.mkdir(parents=True, exist_ok=True)
    (owner.runs / "people.csv").write_text("arm,keen\na,1\na,2\nb,3\nb,4\n")
    design = {"factors": {"arm": ["a", "b"]}, "questions": [{"id": "keen", "text": "{arm}?", "number": {"min": 0}}]}
    async with connect(owner=owner) as chat:
        found = await chat.ask("analyze_run", design=design, human="people.csv")
    assert "+2.00" in str(found["results"])
