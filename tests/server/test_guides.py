import json

import pytest
from mcp import MCPError
from mcp.types import PromptReference

from silab.designs.protocols import protocol_index
from silab.populations.packs import GENERATED_NOTE
from tests.server.conftest import OF_STORED_WORK


async def test_tools_are_typed_say_if_they_write_and_warn_of_made_up_answers(connect, every_call):
    async with connect() as chat:
        tools = {tool.name: tool for tool in (await chat.client.list_tools()).tools}
    assert tools.keys() == {*every_call, *OF_STORED_WORK}
    for name, tool in tools.items():
        writes = name in ("score_forecast", "submit_reply", "analyze_run", "field_study")
        assert (tool.annotations.read_only_hint, tool.annotations.destructive_hint) == (not writes, writes)
        assert tool.title
        assert len(tool.output_schema["properties"]) > 1
    for name in ("get_protocol", "score_population", "score_suite"):
        assert "not independent subjects" in tools[name].description


@pytest.mark.parametrize(
    ("name", "arguments", "says"),
    [
        ("audit_model", {}, "silab audit --model"),
        ("audit_model", {"model": "{haiku}"}, "how far {haiku} can"),
        ("interview_persona", {"persona_id": "p_003"}, "You are p_003"),
        ("interview_persona", {"persona_id": "p_003"}, GENERATED_NOTE),
        ("focus_group", {}, "one model plays all of these people in one context"),
        ("focus_group", {"where": "age>25"}, '\n\n{"persona_id":"p_006","traits":{"age":26'),
        ("new-study", {"question": "Why?"}, "silab study plan"),
        ("check_my_data", {}, "score_population"),
        ("check_my_data", {"protocol_id": "sunk_cost"}, "(sunk_cost)"),
    ],
)
async def test_prompts(connect, name, arguments, says):
    async with connect() as chat:
        assert says in (await chat.client.get_prompt(name, arguments)).messages[0].content.text


async def test_the_protocol_prompt_is_the_prompt_alone(connect, every_call):
    async with connect() as chat:
        [message] = (await chat.client.get_prompt("get_protocol_prompt", every_call["get_protocol_prompt"])).messages
    assert message.content.text == protocol_index()["dictator_game"]["conditions"][0]["prompt"]


async def test_resources_match_the_tools(connect):
    async with connect() as chat:

        async def read(uri):
            return (await chat.client.read_resource(f"silab://{uri}")).contents[0].text

        assert json.loads(await read("protocols")) == await chat.ask("list_protocols")
        assert json.loads(await read("protocols/sunk_cost")) == await chat.ask("get_protocol", protocol_id="sunk_cost")
        modules = await chat.ask("get_persona_modules", persona_id="p_001", modules="demographics,politics,health")
        assert json.loads(await read("personas/p_001")) == modules
        skill = await chat.ask("get_survey_skill", skill_type="decision")
        assert await read("skills/decision") == skill["instructions"]


async def test_an_unknown_name_gets_the_valid_ones(connect):
    async with connect() as chat:
        with pytest.raises(MCPError, match="Did you mean 'sunk_cost'"):
            await chat.client.read_resource("silab://protocols/sunk")
        with pytest.raises(MCPError, match="Valid: p_001"):
            await chat.client.get_prompt("interview_persona", {"persona_id": "Ann"})
        with pytest.raises(MCPError, match="check_my_data"):
            await chat.client.get_prompt("help")


@pytest.mark.parametrize(
    ("argument", "typed", "given", "values"),
    [
        ("protocol_id", "Trolley", None, ["trolley_footbridge", "trolley_switch"]),
        ("condition_id", "", {"protocol_id": "dictator_game"}, ["single"]),
        ("condition_id", "", None, []),
        ("persona_id", "6", None, ["p_006"]),
        ("model", "", None, []),
    ],
)
async def test_completion(connect, argument, typed, given, values):
    async with connect() as chat:
        prompt = PromptReference(name="get_protocol_prompt")
        result = await chat.client.complete(prompt, {"name": argument, "value": typed}, given)
    assert result.completion.values == values
