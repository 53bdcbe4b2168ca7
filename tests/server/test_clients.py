"""What chat clients are known to do to schemas and arguments."""

import json
import subprocess
import sys

import pytest

from silab.api.background.owner import Owner
from silab.tools.base import SUBJECT_TOOLS


async def test_every_argument_keeps_its_type_in_a_client_that_drops_unions(connect, tmp_path):
    async with connect(owner=Owner(tmp_path, None, "anthropic/claude-haiku-5-5")) as chat:
        tools = {tool.name: tool.input_schema for tool in (await chat.client.list_tools()).tools}
    for name in tools.keys() - SUBJECT_TOOLS:
        assert "anyOf" not in json.dumps(tools[name])
        assert all("type" in one and one.get("default", 0) is not None for one in tools[name]["properties"].values())
    assert tools["list_personas"]["properties"]["n"]["exclusiveMinimum"] == 0


def test_the_handshake_waits_for_no_recipe():
    """Claude Code may begin its first turn without the tools of a server that is slow to start."""
    code = "import sys, silab.cli.main as cli; cli.run(['serve', '--allow-runs']); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", code], input="", capture_output=True, text=True).stderr.split()
    assert "silab.server.build" in loaded
    assert not {"silab.recipes.job", "silab.designs.model", "numpy", "anthropic", "rich.console"} & set(loaded)


@pytest.mark.parametrize("nothing", [None, "null", ["null"]])
async def test_null_in_any_spelling_is_an_argument_left_out(connect, tmp_path, nothing):
    async with connect(owner=Owner(tmp_path, None, "anthropic/claude-haiku-5-5")) as chat:
        for tool, names in {"list_personas": "where n seed", "list_protocols": "domain", "get_run": "run_id"}.items():
            assert await chat.ask(tool, **dict.fromkeys(names.split(), nothing)) == await chat.ask(tool)
        assert "Bad arguments" in await chat.refusal("get_rule", rule=None)
