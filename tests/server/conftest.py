import json
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import pytest
from mcp import Client

from silab.bank.checks import load_check
from silab.populations.packs import load_pack
from silab.prompts.rules import load_rulebook
from silab.server import build_server
from tests.forecasts import good_check

SERVER = Path(__file__).resolve().parents[2] / "server.py"
OF_STORED_WORK = (
    "draft_design",
    "submit_reply",
    "analyze_run",
    "field_study",
)  # test_study.py gives them files and ids
MODULES = {"demographics": ["age", "region"], "politics": ["party_line"], "health": ["smokes"]}


def write_pack(folder, size, *, generated=True, padding=""):
    info = {"name": "small", "generated": generated, "modules": MODULES}
    (folder / "pack.yaml").write_text(json.dumps(info))
    for at in range(1, size + 1):
        persona = {
            "persona_id": f"p_{at:03}",
            "traits": {"age": 20 + at % 60, "region": "West", "party": ["Democrat", "Republican"][at % 2]},
            "answers": {"item": "held-out answer"},
            "modules": {name: {one: f"{one} {at}{padding}" for one in fields} for name, fields in MODULES.items()},
        }
        (folder / f"p_{at:03}.json").write_text(json.dumps(persona))
    return folder


@pytest.fixture(scope="session")
def small_pack(tmp_path_factory):
    return write_pack(tmp_path_factory.mktemp("pack"), 6)


@pytest.fixture
def pack_of(tmp_path):
    return lambda size, **how: write_pack(tmp_path, size, **how)


class Chat:
    """A client that checks, on every call, that both parts of the reply hold the same data."""

    def __init__(self, client):
        self.client = client

    async def ask(self, tool, meta=None, **arguments):
        result = await self.client.call_tool(tool, arguments, meta=meta)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def refusal(self, tool, meta=None, **arguments):
        result = await self.client.call_tool(tool, arguments, meta=meta)
        assert result.is_error, result.content
        return result.content[0].text


@pytest.fixture(scope="session")
def connect(small_pack):
    """`async with connect(role="subject") as chat`: in this process, unless given a client's `target`."""

    @asynccontextmanager
    async def connected(target=None, *, mode="auto", pack=small_pack, asked=None, **limits):
        server = target or build_server(load_pack(pack), load_rulebook(), **limits)
        async with Client(server, mode=mode, elicitation_callback=asked) as client:
            yield Chat(client)

    return connected


@pytest.fixture(scope="session")
def command(small_pack):
    return [sys.executable, str(SERVER), "--pack", str(small_pack)]


@pytest.fixture(scope="session")
def listening(command):
    """`with listening("http") as url`: a server process on a free loopback port."""

    @contextmanager
    def started(transport, *flags, env=None):
        arguments = [*command, "--transport", transport, "--port", "0", *flags]
        with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, env=env) as process:
            try:
                line = process.stderr.readline()
                assert line.startswith("Serving at http://127.0.0."), line + process.stderr.read()
                yield line.split()[-1]
            finally:
                process.kill()

    return started


@pytest.fixture(scope="session")
def http_url(listening):
    with listening("http") as url:
        yield url


@pytest.fixture(scope="session")
def every_call():
    """Good arguments for each tool."""
    dictator = {"single": [0, 5, 0, 2, 5, 1, 10, 0, 5, 3]}
    design = json.dumps({"questions": [{"id": "q", "text": "Well?", "options": ["Yes", "No"]}]})
    forecasts = [{"id": "A1", "numbers": [30, 70]}, {"id": "Q1", "numbers": [5]}]
    forecasts += good_check(load_check().prompt(after_a_study=True))
    return {
        "check_design": {"design": design},
        "review_design": {"design": design},
        "get_forecast_prompt": {"design": design},
        "score_forecast": {"design": design, "reply": json.dumps({"forecasts": forecasts})},
        "list_protocols": {},
        "get_protocol": {"protocol_id": "dictator_game"},
        "get_protocol_prompt": {"protocol_id": "dictator_game", "condition_id": "single"},
        "score_population": {"protocol_id": "dictator_game", "responses": dictator},
        "score_suite": {"responses": {"dictator_game": dictator}},
        "list_personas": {"where": ["party=Democrat"], "n": 2},
        "get_rule": {"rule": "survey_respondent", "persona_id": "p_001"},
        "get_survey_skill": {"skill_type": "decision", "question_context": "a gift"},
        "get_persona_modules": {"persona_id": "p_001", "modules": ["health"]},
        "get_retrieval_log": {},
    }
