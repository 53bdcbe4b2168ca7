"""Puts the server together. Each group of tools is one `add_...` call."""

from base64 import b64encode
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

from mcp import MCPError
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.types import INVALID_REQUEST, Icon

from silab.api.background.owner import Owner
from silab.base.errors import InputError
from silab.populations.packs import Pack
from silab.prompts.rules import Rulebook
from silab.server.app import page_app
from silab.server.folders import Folders
from silab.server.guides import add_completion, add_prompts, add_resources
from silab.server.log import RetrievalLog
from silab.server.personas import Roster, add_persona_tools
from silab.server.protocols import Catalogue, add_protocol_tools
from silab.server.scores import add_score_tools
from silab.server.texts import text, tool_titles
from silab.tools.access import TRIAL_KEY, access_to
from silab.tools.base import ToolServer
from silab.tools.subject import add_subject_tools

ICON = Path(__file__).with_name("icon.svg")


def build_server(
    pack: Pack,
    rulebook: Rulebook,
    *,
    role: Literal["researcher", "subject"] = "researcher",
    modules: Sequence[str] | None = None,
    persona_id: str | None = None,
    owner: Owner | None = None,
    folders: Folders = Folders(),
) -> ToolServer:
    """The server for a role, limited to `modules` and `persona_id` where they are given. An `owner` allows runs."""
    if owner and (role == "subject" or modules is not None or persona_id is not None):
        raise InputError(
            "A run reaches every persona and module, so --allow-runs (or SILAB_ALLOW_RUNS) cannot go with"
            " --role subject, --allowed-modules or --persona."
        )
    access = access_to(pack, rulebook, blind=role == "subject", modules=modules, persona_id=persona_id)
    if access.blind:
        server = ToolServer(access)
        add_subject_tools(server, pack, rulebook)
        return server

    icon = Icon(src=f"data:image/svg+xml;base64,{b64encode(ICON.read_bytes()).decode()}", mime_type="image/svg+xml")
    about = {"title": "silab", "description": text("description"), "instructions": text("instructions")}
    server = ToolServer(access, tool_titles(), icons=[icon], extensions=[page_app()], **about)
    server.middleware.append(_trials_only_call_tools)
    catalogue, roster, log = Catalogue(rulebook), Roster(pack, rulebook, access), RetrievalLog()
    if owner:
        folders = Folders(tuple(dict.fromkeys((*folders.allowed, owner.runs.resolve()))), owner.runs.resolve())
    is_limited = modules is not None or persona_id is not None
    server.deferred = [
        partial(add_protocol_tools, server, catalogue),
        partial(add_score_tools, server, catalogue),
        partial(add_persona_tools, server, roster),
        partial(add_subject_tools, server, pack, rulebook, log.note),
        partial(log.add_tool, server),
        partial(_add_study_tools, server, catalogue, folders, owner, is_limited=is_limited),
    ]
    server.folders = (*folders.allowed, owner.runs) if owner else folders.allowed
    add_prompts(server, catalogue, roster, runs=owner is not None)
    add_resources(server, catalogue, roster)
    add_completion(server, catalogue)
    return server


def _add_study_tools(
    server: ToolServer, catalogue: Catalogue, folders: Folders, owner: Owner | None, *, is_limited: bool
) -> None:
    from silab.server.packs import add_pack_tool
    from silab.server.runs import add_run_tools
    from silab.server.study.designs import add_design_tools
    from silab.server.study.desk import Desk
    from silab.server.study.fielding import add_field_tool
    from silab.server.study.forecasts import add_forecast_tools
    from silab.server.study.results import Stored, add_analysis_tool, add_export_tool

    desk, stored = Desk(folders), Stored(folders.runs, only_chats=is_limited)
    add_design_tools(server, desk)
    add_forecast_tools(server, desk)
    add_analysis_tool(server, desk, stored)
    add_field_tool(server, desk, stored)
    if owner:
        add_run_tools(server, catalogue, owner, folders)
        add_export_tool(server, stored)
        add_pack_tool(server, owner, folders)


async def _trials_only_call_tools(ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
    """All else on the researcher's server, its list of tools included, would tell a subject too much."""
    if ctx.meta and TRIAL_KEY in ctx.meta and ctx.method != "tools/call":
        raise MCPError(INVALID_REQUEST, "Under a grant, a request can only call a tool.")
    return await call_next(ctx)
