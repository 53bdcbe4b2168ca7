"""The plugin for Claude Code. The slow test runs the real program, which the Claude Agent SDK carries."""

import json
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from silab import Run, __version__
from tests.conftest import ROOT
from tests.forecasts import OFFER
from tests.scripted import KEY, say, use
from tests.server.test_forecasts import answer

PLUGIN = ROOT / "plugin"
TOOL = "mcp__plugin_silab_silab__"
HYPOTHESIS = "Zebras predict that the higher lever wins."


async def test_it_names_only_tools_that_the_server_has(connect):
    async with connect() as chat:
        tools = {tool.name for tool in (await chat.client.list_tools()).tools}
    for file in PLUGIN.rglob("*.md"):
        named = set(re.findall(r"(?:[Cc]all |answer to |silab__)([a-z]+_\w+)", file.read_text(encoding="utf-8")))
        assert named
        assert named <= tools
    assert json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())["version"] == __version__


def last_result(request):
    blocks = (block for message in request.body["messages"] for block in message["content"])
    *_, result = (block for block in blocks if isinstance(block, dict) and block["type"] == "tool_result")
    content = result["content"]
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


def is_forecaster(request):
    return "You forecast what people will answer" in request.system


def follows_the_skill(request):
    if is_forecaster(request):
        design_id = re.search(r"design-\w+", request.text)[0]
        if request.turn == 0:
            return use(f"{TOOL}get_forecast_prompt", design=design_id)
        result, _ = json.JSONDecoder().raw_decode(last_result(request))
        if request.turn == 1:
            return use(f"{TOOL}score_forecast", design=design_id, reply=answer(result["prompt"]))
        return say(result["run_id"])
    if request.turn == 0:
        return use("Skill", skill="silab:study")
    if request.turn == 1:
        return use(f"{TOOL}get_forecast_prompt", design="study.yaml", subagent=True)
    if request.turn == 2:
        message = f"Forecast {re.search(r'design-[0-9a-f]+', last_result(request))[0]}."
        return use(
            "Agent", subagent_type="silab:forecaster", description="Forecast", prompt=message, run_in_background=False
        )
    if request.turn == 3:
        return use(f"{TOOL}analyze_run", run_id=re.search(r"forecast-\w+", last_result(request))[0])
    return say(last_result(request))


@pytest.mark.slow
def test_real_claude_code_forecasts_with_a_subagent_that_never_meets_the_hypothesis(claude, tmp_path):
    program = Path(find_spec("claude_agent_sdk").origin).parent / "_bundled" / "claude"
    (project := tmp_path / "project").mkdir()
    (project / "study.yaml").write_text(f"{OFFER}\nhypothesis: {HYPOTHESIS}\n")
    (project / "CLAUDE.md").write_text(HYPOTHESIS)
    env = {
        "PATH": os.environ["PATH"],
        "SILAB_COMMAND": str(Path(sys.executable).with_name("silab")),
        "SILAB_RUNS": str(tmp_path / "runs"),
        "HOME": str(tmp_path),
        "CLAUDE_CONFIG_DIR": str(tmp_path / "config"),
        "ANTHROPIC_BASE_URL": claude.url,
        "ANTHROPIC_API_KEY": KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS": "1",  # or every subagent is shown the recent commits
    }

    def run(*command):
        done = subprocess.run(
            command, cwd=project, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=200
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("git", "init")
    run("git", "-c", "user.name=A", "-c", "user.email=a@example.org", "commit", "--allow-empty", "-m", HYPOTHESIS)
    run(program, "plugin", "marketplace", "add", ROOT)
    run(program, "plugin", "install", "silab@silab")
    claude.script = follows_the_skill
    allowed = ["--permission-mode", "dontAsk", "--allowedTools", f"Skill,Agent,{TOOL.rstrip('_')}"]
    said = run(program, "-p", f"Forecast study.yaml. {HYPOTHESIS}", "--model", "claude-haiku-5-5", *allowed)

    (folder,) = (tmp_path / "runs").iterdir()
    forecasters = [request for request in claude.requests if is_forecaster(request)]
    assert len(forecasters) == 3
    assert set(forecasters[0].tools) - {"DeferredToolPlaceholder"} == {
        f"{TOOL}get_forecast_prompt",
        f"{TOOL}score_forecast",
    }
    assert [request.text for request in forecasters if re.search("Zebra|secret_", request.text)] == []
    assert claude.requests[-1].text.count("Zebras") >= 2  # the message and CLAUDE.md
    assert "From an idea to the field" in claude.requests[-1].text
    assert Run(folder).summary["digest"][:8] in said
    assert Run(folder).summary["effects"][0]["raw"] == 0.3
