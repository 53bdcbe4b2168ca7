"""What every silab tool shares: the grant check, short errors, and replies that carry their data twice."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, TextContent, ToolAnnotations
from pydantic import BaseModel, ConfigDict, ValidationError

from silab import __version__
from silab.errors import InputError, unknown
from silab.tools.access import Access

READ_ONLY = ToolAnnotations(read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False)
MOST_FAULTS_LISTED = 5

Call = Context[Any, Any]


class Result(BaseModel):
    # Only the schema of a reply. Keys that it does not name are still sent.
    model_config = ConfigDict(extra="allow")

    warnings: list[str] = []


def compact(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def reply(data: Mapping[str, Any]) -> CallToolResult:
    """Some clients show a model only the text, and others only the structured part."""
    return CallToolResult(content=[TextContent(text=compact(data))], structured_content=data)


class ToolServer(MCPServer[Any]):
    """An MCP server whose tools may raise `InputError`, and which serves a trial only the tools of its grant."""

    def __init__(self, access: Access, instructions: str | None = None) -> None:
        super().__init__("silab", version=__version__, instructions=instructions, log_level=None, subscriptions=False)
        self.access = access
        self._tool_names: list[str] = []

    def offer(
        self, tool: Callable[..., Any], description: str | None = None, annotations: ToolAnnotations = READ_ONLY
    ) -> None:
        self.add_tool(tool, description=description, annotations=annotations)
        self._tool_names.append(tool.__name__)

    def access_of(self, call: Call | None) -> Access:
        return self.access.under(call.request_context.meta if call else None)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Call | None = None
    ) -> CallToolResult | InputRequiredResult:
        try:
            trial = self.access_of(context).trial
            offered = [tool for tool in self._tool_names if trial is None or tool in trial.grant.tools]
            if name not in offered:
                raise unknown("tool", name, offered)
            return await super().call_tool(name, arguments, context)
        except InputError as error:
            raise ToolError(str(error)) from error
        except ToolError as error:
            cause = error.__cause__
            if isinstance(cause, InputError):
                raise ToolError(str(cause)) from cause
            if isinstance(cause, ValidationError) and type(error) is ToolError:
                raise ToolError(_faults(cause)) from cause
            raise


def _faults(error: ValidationError) -> str:
    faults = [f"{'.'.join(map(str, fault['loc']))[:200]}: {fault['msg']}" for fault in error.errors()]
    return f"Bad arguments. {'; '.join(faults[:MOST_FAULTS_LISTED])}."
