"""What every silab tool shares: the grant check, short errors, and replies that carry their data twice."""

import json
from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from pathlib import Path
from typing import Any

from mcp import MCPError
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import (
    INVALID_PARAMS,
    CallToolResult,
    GetPromptResult,
    InputRequiredResult,
    TextContent,
    Tool,
    ToolAnnotations,
)
from pydantic import BaseModel, ConfigDict, ValidationError

from silab.base.errors import InputError, Unfinished, unknown
from silab.base.gate import answering_a_chat
from silab.base.paths import confined_to
from silab.base.version import __version__
from silab.prompts.rules import MODULES_TOOL, SKILL_TOOL, Rulebook
from silab.tools.access import Access, trial_in

READ_ONLY = ToolAnnotations(read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False)
# Clients ask the user before they call a tool that is marked as destructive.
WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=False)
SUBJECT_TOOLS = (SKILL_TOOL, MODULES_TOOL)
MOST_REPLY_BYTES = 24_000  # about 8,000 tokens of English in JSON
MOST_ERROR_CHARS = 4000
MOST_FAULTS_LISTED = 5
LEFT_OUT = (None, "null", ["null"])  # what Claude Desktop may send for an argument that the model meant to omit

Call = Context[Any, Any]


class ToolReply(BaseModel):
    # Only the schema of a reply. Keys that it does not name are still sent.
    model_config = ConfigDict(extra="allow")

    warnings: list[str] = []


def compact(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def fitted(text: str, remedy: str) -> str:
    """Chat clients cut a long reply short without saying so."""
    if len(text.encode()) > MOST_REPLY_BYTES:
        raise InputError(f"The reply would be longer than {MOST_REPLY_BYTES:,} bytes. {remedy}")
    return text


def reply(data: Mapping[str, object], *, remedy: str | None = "Ask for less at once.") -> CallToolResult:
    """Some clients show a model only the text, and others only the structured part. No `remedy`, no size limit."""
    text = compact(data)
    return CallToolResult(content=[TextContent(text=fitted(text, remedy) if remedy else text)], structured_content=data)


class ToolServer(MCPServer[Any]):
    """An MCP server whose tools may raise `InputError`, and which serves a trial only the tools of its grant."""

    def __init__(self, access: Access, titles: Mapping[str, str] | None = None, **about: Any) -> None:
        """`titles` are by tool, and `about` is as for `MCPServer`. A subject's server has neither."""
        super().__init__("silab", version=__version__, log_level=None, subscriptions=False, **about)
        self._titles = titles
        self.access = access
        self.folders: Sequence[Path] = ()  # out of which no link may lead a tool
        self._arguments: dict[str, list[str]] = {}  # by tool
        self._optional: dict[str, set[str]] = {}
        self.deferred: list[Callable[[], None]] = []  # offers of tools, which the handshake need not wait for

    def offer(
        self,
        tool: Callable[..., Any],
        description: str,
        annotations: ToolAnnotations = READ_ONLY,
        meta: dict[str, Any] | None = None,
    ) -> None:
        title = self._titles[tool.__name__] if self._titles else None
        self.add_tool(tool, title=title, description=description, annotations=annotations, meta=meta)
        parameters = signature(tool).parameters.values()
        self._arguments[tool.__name__] = [
            parameter.name for parameter in parameters if parameter.annotation is not Call
        ]
        self._optional[tool.__name__] = {
            parameter.name for parameter in parameters if parameter.default is not parameter.empty
        }

    def _offer_deferred(self) -> None:
        while self.deferred:
            self.deferred[0]()
            del self.deferred[0]

    async def list_tools(self) -> list[Tool]:
        """In the order of the titles. The subject tools stay as they are, since subjects see them."""
        self._offer_deferred()
        tools = {tool.name: tool for tool in await super().list_tools()}
        names = [name for name in self._titles or tools if name in tools]
        return [tools[name] if name in SUBJECT_TOOLS else _plain(tools[name]) for name in names]

    def access_of(self, call: Call) -> Access:
        return self.access.under(call.request_context.meta)

    def _check(self, name: str, arguments: Mapping[str, object], call: Call | None) -> None:
        trial = trial_in(call.request_context.meta if call else None)
        offered = [tool for tool in SUBJECT_TOOLS if tool in trial.grant.tools] if trial else list(self._arguments)
        if name not in offered:
            raise self.access.rulebook.unknown("tool", name, offered)
        # The SDK drops unknown arguments. That spares a subject a paid turn, but would hide a misspelt filter.
        for argument in () if name in SUBJECT_TOOLS else arguments:
            if argument not in self._arguments[name]:
                raise unknown("argument", argument, self._arguments[name])

    async def call_tool(
        self, name: str, arguments: dict[str, object], context: Call | None = None
    ) -> CallToolResult | InputRequiredResult:
        self._offer_deferred()
        try:
            self._check(name, arguments, context)
            optional = self._optional[name]
            given = {key: value for key, value in arguments.items() if not (key in optional and value in LEFT_OUT)}
            with confined_to(self.folders), answering_a_chat():
                return await super().call_tool(name, given, context)
        except InputError as error:
            raise ToolError(str(error)) from error
        except ToolError as error:
            cause = error.__cause__
            if isinstance(cause, InputError | Unfinished) or (isinstance(cause, OSError) and not self.access.blind):
                raise ToolError(str(cause)[:MOST_ERROR_CHARS]) from cause
            if isinstance(cause, ValidationError) and not isinstance(error, UnexpectedToolError):
                raise ToolError(_faults(cause, self.access.rulebook)) from cause
            raise

    async def get_prompt(
        self, name: str, arguments: dict[str, object] | None = None, context: Call | None = None
    ) -> GetPromptResult | InputRequiredResult:
        names = [prompt.name for prompt in await self.list_prompts()]
        if name not in names:
            raise MCPError(INVALID_PARAMS, str(unknown("prompt", name, names)))
        return await super().get_prompt(name, arguments, context)


def _plain(tool: Tool) -> Tool:
    """Claude Desktop drops a type that is given as `anyOf`, and may require an argument whose default is null."""
    properties = {}
    for name, schema in tool.input_schema["properties"].items():
        match schema:
            case {"anyOf": [kind, {"type": "null"}], "default": None, **rest}:
                properties[name] = {**kind, **rest}
            case _:
                properties[name] = schema
    arguments = _brief({**tool.input_schema, "properties": properties})
    return tool.model_copy(update={"input_schema": arguments, "output_schema": _brief(tool.output_schema)})


def _brief(schema: Any) -> Any:
    """Without what pydantic adds and says nothing, since every chat pays for it in tokens."""
    if isinstance(schema, list):
        return list(map(_brief, schema))
    if not isinstance(schema, dict):
        return schema
    match schema:
        case {"anyOf": [{"type": str(kind)} as given, {"type": "null"}], **rest} if "enum" not in given:
            schema = {**given, **rest, "type": [kind, "null"]}
    return {key: _brief(part) for key, part in schema.items() if not _says_nothing(key, part)}


def _says_nothing(key: str, part: object) -> bool:
    match key, part:
        case ("title", str()) | ("additionalProperties", True) | ("default", None | "" | []):
            return True
        case ("maxLength" | "maxItems", int()):  # far above any real use, and still enforced
            return True
    return False


def _faults(error: ValidationError, rulebook: Rulebook) -> str:
    """pydantic says what is wrong only in English, so another language gets the arguments' names alone."""
    faults = [
        ".".join(map(str, fault["loc"]))[:200] + f": {fault['msg']}" * rulebook.language.is_english
        for fault in error.errors()
    ]
    return rulebook.phrase("bad_arguments", faults="; ".join(faults[:MOST_FAULTS_LISTED]))
