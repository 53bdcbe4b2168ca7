"""The official TypeScript client and the MCP Inspector. They need `npm install` in tests/clients."""

import json
import os
import subprocess
from pathlib import Path

import pytest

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
    assert set(seen["tools"]) == seen["results"].keys()
    check(seen["results"])
    assert "silab audit" in seen["prompt"]["messages"][0]["content"]["text"]
    assert "dictator_game" in seen["resource"]["contents"][0]["text"]


def test_the_inspector_calls_every_tool(http_url, every_call, tmp_path):
    def inspect(method, *flags):
        env = {**os.environ, "HOME": str(tmp_path)}  # it keeps its settings there
        return node("node_modules/.bin/mcp-inspector", "--cli", http_url, "--method", method, *flags, env=env)

    def call(tool):
        given = {name: one if isinstance(one, str) else json.dumps(one) for name, one in every_call[tool].items()}
        flags = [part for name, value in given.items() for part in ("--tool-arg", f"{name}={value}")]
        return inspect("tools/call", "--tool-name", tool, *flags)

    check({tool["name"]: call(tool["name"]) for tool in inspect("tools/list")["tools"]})
