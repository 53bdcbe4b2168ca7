"""--allowed-modules, --persona, --role and a grant hold on every way into the server."""

from contextlib import suppress

import pytest
from mcp import MCPError
from mcp.types import PromptReference

from silab.prompts.rules import STRATEGIES
from silab.tools.access import TRIAL_KEY
from silab.tools.base import SUBJECT_TOOLS

SKILLS = ("decision", "direct_attitude", "factual_recall", "attitude_construction")
SECRETS = ("p_002", "generated", "dictator", "held-out", "Republican", "human")


def trial(**changes):
    fields = {"demographics": ["age"], "politics": ["party_line"]}
    grant = {"persona_id": "p_001", "tools": SUBJECT_TOOLS, "skills": ["decision"], "fields": fields}
    return {TRIAL_KEY: {"grant": grant | changes}}


async def everything(client, every_call, meta=None):
    """All that the server will say, as one text, to a client that never names p_002."""
    calls = [
        *every_call.items(),
        ("list_personas", {}),
        ("no_such_tool", {}),
        ("get_persona_modules", {"persona_id": "p_00", "modules": ["demographics"]}),
        ("get_persona_modules", {"persona_id": "p_001", "modules": ["demographics"]}),
        *(("get_rule", {"rule": rule, "persona_id": name}) for rule in STRATEGIES for name in ("p_001", "p_00")),
        *(("get_survey_skill", {"skill_type": skill}) for skill in SKILLS),
        ("get_retrieval_log", {}),
    ]
    requests = [
        *(client.call_tool(name, arguments, meta=meta) for name, arguments in calls),
        client.list_tools(meta=meta),
        client.list_prompts(meta=meta),
        client.list_resources(meta=meta),
        client.list_resource_templates(meta=meta),
        *(client.get_prompt("interview_persona", {"persona_id": name}, meta=meta) for name in ("p_001", "p_00")),
        *(client.read_resource(f"silab://personas/{name}", meta=meta) for name in ("p_001", "p_00")),
        client.read_resource("silab://protocols", meta=meta),
        client.read_resource("silab://skills/direct_attitude", meta=meta),
    ]
    said = []
    for request in requests:
        try:
            said.append(await request)
        except MCPError as error:
            said.append(error.message)
    if meta is None:
        said.append(client.instructions)
        with suppress(MCPError):
            asked = {"name": "persona_id", "value": ""}
            said.append(await client.complete(PromptReference(name="interview_persona"), asked))
    return repr(said)


async def test_an_open_server_tells_all_but_held_out_answers(connect, every_call):
    async with connect() as chat:
        said = await everything(chat.client, every_call)
    assert [secret for secret in SECRETS if secret not in said] == ["held-out"]
    assert "party_line 1" in said


async def test_allowed_modules(connect, every_call):
    async with connect(modules=["demographics", "health"]) as chat:
        said = await everything(chat.client, every_call)
        assert "Valid: demographics, health." in await chat.refusal(
            "get_persona_modules", persona_id="p_001", modules=["health", "politics"]
        )
        assert (await chat.ask("list_personas", where=["age>25"]))["personas"] == [
            {"persona_id": "p_006", "traits": {"age": 26, "region": "West"}}
        ]
        assert (await chat.ask("list_personas", where=["smokes=smokes 2"]))["total"] == 1
        for hidden in ("party=Democrat", "party_line=party_line 1"):
            assert "Valid: age, region, smokes." in await chat.refusal("list_personas", where=[hidden])
    assert "smokes 1" in said
    said = said.replace("their own politics", "")  # words of a forecaster's check question
    for secret in ("politics", "party_line", "Republican"):
        assert secret not in said


async def test_a_rule_is_not_served_without_the_module_that_it_shows(connect):
    async with connect(modules=["health"]) as chat:
        assert "needs the demographics module" in await chat.refusal(
            "get_rule", rule="demographics", persona_id="p_001"
        )


async def test_one_persona(connect, every_call):
    async with connect(persona_id="p_001") as chat:
        said = await everything(chat.client, every_call)
        await chat.refusal("get_persona_modules", persona_id="p_002", modules=["health"])
        await chat.refusal("get_rule", rule="rules_only", persona_id="p_002")
        with pytest.raises(MCPError, match=r"Valid: p_001\."):
            await chat.client.read_resource("silab://personas/p_002")
    assert "smokes 1" in said
    assert "p_002" not in said


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize(
    ("limits", "meta"),
    [
        ({"role": "subject"}, None),
        ({"role": "subject", "persona_id": "p_001"}, None),
        ({}, trial()),
        ({}, trial(tools=[*SUBJECT_TOOLS, "get_protocol", "list_personas"])),
    ],
)
async def test_a_subject_is_blind(connect, every_call, limits, meta, mode):
    async with connect(mode=mode, **limits) as chat:
        said = await everything(chat.client, every_call, meta)
    assert "age 1" in said
    assert [secret for secret in SECRETS if secret in said] == []


async def test_a_subject_has_two_tools(connect):
    async with connect(role="subject") as chat:
        assert tuple(tool.name for tool in (await chat.client.list_tools()).tools) == SUBJECT_TOOLS


async def test_a_grant_only_narrows(connect):
    async with connect(modules=["demographics"], persona_id="p_001") as chat:
        own = {"persona_id": "p_001", "modules": ["demographics"]}
        assert (await chat.ask("get_persona_modules", trial(), **own))["data"] == {"demographics": {"age": "age 1"}}
        await chat.refusal("get_persona_modules", trial(), **own | {"modules": ["politics"]})
        await chat.refusal("get_persona_modules", trial(persona_id="p_002"), **own | {"persona_id": "p_002"})
        assert "grant" in await chat.refusal("get_persona_modules", {TRIAL_KEY: {"grant": "all"}}, **own)


async def test_a_broken_persona_file_is_named_to_the_researcher_only(connect, pack_of):
    folder = pack_of(1)
    (folder / "p_001.json").write_text("{")
    asked = {"persona_id": "p_001", "modules": ["health"]}
    async with connect(pack=folder) as researcher, connect(pack=folder, role="subject") as subject:
        assert "p_001.json" in await researcher.refusal("get_persona_modules", **asked)
        assert "p_001.json" not in await subject.refusal("get_persona_modules", **asked)
