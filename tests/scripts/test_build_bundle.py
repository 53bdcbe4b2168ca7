"""The .mcpb bundle. The slow test needs `npm install` in tests/clients, and downloads silab's dependencies."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from silab.api.background.owner import DEFAULT_RUNS
from silab.base.settings import KEY_VARIABLES
from silab.models.registry import DEFAULT_MODEL
from silab.server.clients.entries import EntryOptions, make_entry, owner_of
from tests.scripted import KEY

ROOT = Path(__file__).resolve().parents[2]
CLIENTS = ROOT / "tests" / "clients"
MANIFEST = json.loads((ROOT / "bundle" / "manifest.json").read_text())
ENV = MANIFEST["server"]["mcp_config"]["env"]


def test_the_bundle_has_the_settings_of_install():
    given = {"max_cost": "1", "model": "haiku", "pack": "anes", "base_url": "http://127.0.0.1:1", "price": "1 5"}
    installed = make_entry("claude-desktop", {}, EntryOptions(allow_runs=True, folders=["."], **given))["env"]
    assert ENV.keys() == {*installed, *KEY_VARIABLES}
    assert set(ENV.values()) == {f"${{user_config.{name}}}" for name in MANIFEST["user_config"]}


@pytest.mark.parametrize("blank", [ENV, dict.fromkeys(ENV, "")])
def test_settings_left_blank_are_unset(blank):
    owner, allowed = owner_of(blank)
    assert (allowed, owner.model, owner.runs) == (False, DEFAULT_MODEL, Path(DEFAULT_RUNS).expanduser())
    assert (owner.cap, owner.pack, owner.base_url, owner.price) == (None, None, None, None)


@pytest.mark.slow
async def test_the_unpacked_bundle_runs_an_audit(tmp_path, claude):
    from uv import find_uv_bin

    def run(*command):
        path = f"{CLIENTS / 'node_modules' / '.bin'}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(command, env={**os.environ, "PATH": path}, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    bundle, folder = tmp_path / "silab.mcpb", tmp_path / "Claude Extensions" / "silab"
    run(
        sys.executable,
        ROOT / "scripts" / "build_bundle.py",
        bundle,
        "https://github.com/a-lab/silab/releases/download/v1/silab.mcpb",
    )
    entry = json.loads((tmp_path / "server.json").read_text())
    assert entry["name"] == "io.github.a-lab/silab"
    assert entry["packages"][0]["fileSha256"] == hashlib.sha256(bundle.read_bytes()).hexdigest()
    run("mcpb", "unpack", bundle, folder)
    run("mcpb", "validate", folder / "manifest.json")
    assert 'requires-python = ">=3.11,<3.15"' in (folder / "pyproject.toml").read_text()
    assert json.loads((folder / "manifest.json").read_text())["compatibility"]["runtimes"] == {"python": ">=3.11 <3.15"}

    def server(**settings):
        config = json.loads(run("node", CLIENTS / "bundle.js", folder, json.dumps(settings)))
        assert config["command"] == "uv"
        runtime = {"UV_PYTHON": str(Path(sys.executable).resolve()), "PATH": "", "PYTHONPATH": "", "VIRTUAL_ENV": ""}
        env = {**os.environ, **runtime, **config["env"]}
        return StdioServerParameters(command=find_uv_bin(), args=config["args"], env=env, cwd="/")

    async with Client(server(), mode="legacy") as chat:
        assert "start_run" not in {tool.name for tool in (await chat.list_tools()).tools}
        design = (ROOT / "examples" / "delay.yaml").read_text(encoding="utf-8")
        for tool in ("check_design", "get_forecast_prompt"):
            assert not (await chat.call_tool(tool, {"design": design})).is_error
    paid = {"model": "haiku", "base_url": claude.url, "anthropic_key": KEY, "max_cost": 1}
    async with Client(server(allow_runs=True, runs=str(tmp_path / "runs"), **paid)) as chat:
        started = await chat.call_tool("start_run", {"protocols": ["dictator_game"], "n": 4})
        assert not started.is_error, started.content
        for _ in range(5):  # nothing in the new environment has been compiled yet
            result = await chat.call_tool("get_run", {"run_id": started.structured_content["run_id"], "wait": 40})
            if result.structured_content["state"] != "running":
                break
    assert (result.structured_content["state"], result.structured_content["usable"]) == ("finished", 4)
