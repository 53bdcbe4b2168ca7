"""The retrieval log: which skills and modules each client fetched."""

from collections import deque
from typing import Annotated, NamedTuple

from mcp.types import CallToolResult
from pydantic import BaseModel

from silab.server.paging import Entry, Offset, PagedReply, page
from silab.server.texts import text
from silab.tools.base import Call, ToolServer, reply

MOST_CALLS_KEPT = 5000
ONLY_CLIENT = "stdio"


class Retrieval(BaseModel):
    tool: str
    question_context: str | None
    skill_type: str | None = None
    persona_id: str | None = None
    modules: list[str] | None = None


class Retrievals(PagedReply):
    entries: list[Retrieval]


class _Kept(NamedTuple):
    offset: int  # counts every call, so that a page stays in place when old calls are dropped
    client: int | None
    entry: Entry


def _client(call: Call) -> int | None:
    """A key for the caller. None where HTTP cannot tell clients apart, since the newest protocol has no sessions."""
    request = call.request_context.request
    if request is None:
        return hash(ONLY_CLIENT)
    if name := request.query_params.get("client"):
        return hash(("named", name))
    session = request.headers.get("mcp-session-id") or request.query_params.get("session_id")
    return hash(("session", session)) if session else None


class RetrievalLog:
    def __init__(self) -> None:
        self._kept: deque[_Kept] = deque(maxlen=MOST_CALLS_KEPT)
        self._calls = 0

    def note(self, call: Call, entry: Entry) -> None:
        self._kept.append(_Kept(self._calls, _client(call), entry))
        self._calls += 1

    def add_tool(self, server: ToolServer) -> None:
        async def get_retrieval_log(call: Call, offset: Offset = 0) -> Annotated[CallToolResult, Retrievals]:
            client = _client(call)
            own = [kept for kept in self._kept if kept.client == client]
            entries, next_offset = page((kept.offset, kept.entry) for kept in own if kept.offset >= offset)
            warnings = [text("shared_log")] if client is None else []
            if self._calls > len(self._kept):
                warnings.append(text("full_log", most=f"{len(self._kept):,}"))
            return reply({"entries": entries, "total": len(own), "next_offset": next_offset, "warnings": warnings})

        server.offer(get_retrieval_log, text("get_retrieval_log"))
