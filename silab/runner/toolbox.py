"""The runner's MCP client. Every call carries its trial's grant, which the server enforces."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from functools import cache
from typing import Self, cast

from mcp import Client
from mcp.types import RequestParamsMeta, TextContent, Tool

from silab.journal.records import Grant, ToolCall, Turn, served_modules
from silab.models.base import Tools, ToolSpec
from silab.populations.packs import Pack
from silab.prompts.rules import SKILL_TOOL, Rulebook
from silab.prompts.schemas import JsonSchema
from silab.tools.access import TRIAL_KEY
from silab.tools.subject import describe_skill_tool, subject_server

# A call that is allowed nothing still needs a grant, since a call without one reaches the whole pack.
NO_GRANT = Grant(persona_id="", tools=(), skills=(), fields={})


class Toolbox:
    """One in-process server and client for a whole run: `async with Toolbox(pack, rulebook) as toolbox`."""

    def __init__(self, pack: Pack, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        server = subject_server(pack, rulebook)
        # Tracing would put a subject's calls among a host program's spans, and costs time even when it is off.
        server.middleware[:] = [layer for layer in server.middleware if "Telemetry" not in type(layer).__name__]
        # The server has already checked each result against its schema.
        self._client = Client(server, validate_tool_results=False)
        self._stack = AsyncExitStack()
        self._listed: list[Tool] = []
        self._specs = cache(self._narrowed_specs)

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(self._client)
            self._listed = (await self._client.list_tools()).tools
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *error: object) -> None:
        # The client is not told of the error, since its task group would wrap it in an ExceptionGroup.
        await self._stack.aclose()

    def for_trial(self, grant: Grant | None, turns: Sequence[Turn]) -> Tools:
        """The tools of a trial that has had these turns."""
        grant = grant or NO_GRANT
        modules = tuple(module for module, fields in grant.fields.items() if fields)
        served = served_modules(call for turn in turns for call in turn.tool_calls)
        return _TrialTools(self._client, grant, self._specs(grant.tools, grant.skills, modules), served)

    def _narrowed_specs(
        self, tools: tuple[str, ...], skills: tuple[str, ...], modules: tuple[str, ...]
    ) -> tuple[ToolSpec, ...]:
        """Nothing here depends on the persona, so a provider can cache the specs across subjects."""
        narrowed: dict[str, JsonSchema] = {
            "skill_type": {"type": "string", "enum": list(skills)},
            "modules": {"type": "array", "items": {"type": "string", "enum": list(modules)}},
            # Without its null branch, default and length, which cost tokens in every request.
            "question_context": {"type": "string", "description": self._rulebook.phrase("question_context")},
        }

        def spec(tool: Tool) -> ToolSpec:
            properties = {name: narrowed.get(name, {"type": "string"}) for name in tool.input_schema["properties"]}
            schema = JsonSchema(
                type="object", properties=properties, required=tool.input_schema["required"], additionalProperties=False
            )
            description = describe_skill_tool(self._rulebook, skills) if tool.name == SKILL_TOOL else tool.description
            return ToolSpec(tool.name, description or "", schema)

        return tuple(spec(tool) for tool in self._listed if tool.name in tools)


class _TrialTools:
    def __init__(self, client: Client, grant: Grant, specs: Sequence[ToolSpec], served: list[str]) -> None:
        self.specs = specs
        self._client = client
        self._grant = grant.model_dump(mode="json")
        self._served = served
        self._one_at_a_time = asyncio.Lock()  # or calls made together would each count from the same modules

    async def call(self, call: ToolCall) -> ToolCall:
        async with self._one_at_a_time:
            meta = {TRIAL_KEY: {"grant": self._grant, "served": self._served}}
            result = await self._client.call_tool(call.name, call.arguments, meta=cast(RequestParamsMeta, meta))
            text = "".join(block.text for block in result.content if isinstance(block, TextContent))
            if result.is_error and text == f"Error executing tool {call.name}":
                # The SDK's words for a crash. A subject that went on would answer without its persona.
                raise RuntimeError(f"The tool {call.name} failed for {self._grant['persona_id']}. The log says why.")
            answered = call.model_copy(update={"result": text, "is_error": result.is_error})
            self._served = list(dict.fromkeys([*self._served, *served_modules([answered])]))
            return answered
