"""The official TypeScript client and the MCP Inspector. They need `npm install` in tests/clients."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.scripted import KEY
from tests.server.conftest import OF_STORED_WORK

pytestmark = pytest.mark.slow

CLIENTS = Path(__file__).resolve().parents[1] / "clients"


def node(*arguments, env=None):
    assert (CLIENTS / "node_modules").is_dir(), f"Run `npm install` in {CLIENTS}."
    done = subprocess.run(["node", *arguments], cwd=CLIENTS, env=env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def check(results):
    for result in results.values():
        assert not result.get("isError"), result
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
    assert results["score_population"]["structuredContent"]["overall"] == 89.4


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_typescript_client(command, http_url, every_call, transport, mode, version):
    target = command if transport == "stdio" else [http_url]
    seen = node("call.js", mode, json.dumps(list(every_call.items())), *target)
    assert seen["version"] == version
    assert set(seen["tools"]) == {*seen["results"], *OF_STORED_WORK}
    check(seen["results"])
    assert "silab audit" in seen["prompt"]["messages"][0]["content"]["text"]
    assert "dictator_game" in seen["resource"]["contents"][0]["text"]


def test_a_run_outlives_its_server(silab, claude, tmp_path):
    config, runs = tmp_path / "config.json", tmp_path / "runs"
    settings = ["--allow-runs", "--max-cost", 1, "--runs", runs, "--key", KEY, *claude.flags]
    assert silab("install", "claude-desktop", "--config", config, *settings).code == 0
    entry = json.loads(config.read_text())["mcpServers"]["silab"]
    entry["env"]["PATH"] = ""
    claude.latency = 0.5
    run = {"protocols": ["dictator_game", "sunk_cost"], "n": 10}
    refused = {
        "max_cost can be at most": ["start_run", {**run, "seed": 1, "max_cost": 1}],
        "smaller run": ["start_run", {"model": "opus", "n": 1000}],
        "Unknown argument 'out'": ["start_run", {**run, "out": str(tmp_path / "elsewhere")}],
        "Unknown protocol": ["start_run", {"protocols": [str(config)]}],
        "Unknown run": ["get_run", {"run_id": "../runs"}],
    }
    seen = node("restart.js", json.dumps(entry), json.dumps(run), json.dumps(list(refused.values())))

    started, finished = seen["started"]["structuredContent"], seen["finished"]["structuredContent"]
    assert (started["state"], finished["state"]) == ("running", "finished")
    assert started["answered"] < finished["usable"] == len(claude.requests) == 30
    saved = json.loads((runs / started["run_id"] / "scores.json").read_text())
    assert finished["scores"]["suite"]["overall"] == saved["suite"]["overall"] is not None
    for says, result in zip(refused, seen["refused"], strict=True):
        assert result["isError"]
        assert says in result["content"][0]["text"]


@pytest.fixture
def url_with_runs(listening, claude, tmp_path):
    flags = ["--allow-runs", "--max-cost", "1", "--runs", str(tmp_path / "runs"), "--base-url", claude.url]
    with listening("http", *flags) as url:
        yield url


def test_the_inspector_turns_typed_text_into_each_kind_of_argument(url_with_runs, every_call, tmp_path):
    """Each call starts it afresh, so tools that take only text are left to the other clients."""

    def inspect(method, *flags):
        env = {**os.environ, "HOME": str(tmp_path)}  # it keeps its settings there
        return node("node_modules/.bin/mcp-inspector", "--cli", url_with_runs, "--method", method, *flags, env=env)

    def call(tool, arguments):
        given = {name: one if isinstance(one, str) else json.dumps(one) for name, one in arguments.items()}
        flags = [part for name, value in given.items() for part in ("--tool-arg", f"{name}={value}")]
        return inspect("tools/call", "--tool-name", tool, *flags)

    with_types = ("score_population", "score_suite", "list_personas", "get_persona_modules", "score_forecast")
    results = {tool: call(tool, every_call[tool]) for tool in with_types}
    results["start_run"] = call("start_run", {"protocols": ["dictator_game"], "n": 4, "model": "haiku"})
    run = {"run_id": results["start_run"]["structuredContent"]["run_id"]}
    results["get_run"] = call("get_run", {**run, "wait": 40})
    results["make_personas"] = call("make_personas", {"margins": "field,category,share\nA,x,0.5\nA,y,0.5", "n": 4})
    assert {*results, *every_call} < {tool["name"] for tool in inspect("tools/list")["tools"]}
    check(results)
    assert results["get_run"]["structuredContent"]["state"] == "finished"
