"""`silab serve`."""

import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal

from silab.base.errors import InputError
from silab.base.garbage import not_collecting
from silab.base.settings import setting
from silab.populations.packs import BUNDLED_PACK, load_pack
from silab.prompts.rules import load_rulebook

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
MOST_PORT = 65535


def serve(
    *,
    transport: Literal["stdio", "sse", "http"] = "stdio",
    host: str | None = None,
    port: int | None = None,
    allowed_hosts: list[str] | None = None,
    allowed_modules: list[str] | None = None,
    pack: str | None = None,
    role: Literal["researcher", "subject"] = "researcher",
    persona: str | None = None,
    folders: list[Path] | None = None,
    allow_runs: bool = False,
    runs: Path | None = None,
    max_cost: float | None = None,
    base_url: str | None = None,
) -> None:
    """Start the MCP server.

    Parameters
    ----------
    transport
        How clients connect. Claude Desktop and Cursor start the server on stdio.
    host
        The address to listen on, 127.0.0.1 by default. All but that, localhost and ::1 need SILAB_TOKEN.
    port
        The port to listen on, 8000 by default. 0 picks a free one.
    allowed_hosts
        Other names by which clients reach this server. These need SILAB_TOKEN too.
    allowed_modules
        Serve only these persona modules.
    pack
        A bundled pack's name or a folder. The default is SILAB_PACK, or else the bundled pack.
    role
        A subject gets only get_survey_skill and get_persona_modules.
    persona
        Serve only this persona.
    folders
        Folders whose files a chat may name, beside the runs' folder. The default is SILAB_FOLDERS.
    allow_runs
        Let a chat start, read and cancel runs. SILAB_ALLOW_RUNS=true does the same.
    runs
        The folder for those runs. The default is SILAB_RUNS, or else ~/silab-runs.
    max_cost
        The most dollars for all of those runs together. The default is SILAB_MAX_COST. With no cap, none may be paid.
    base_url
        The address of the model's server. The default is SILAB_BASE_URL, or else the provider's own variable.
    """
    with not_collecting():
        from silab.api.background.owner import read_owner, runs_allowed
        from silab.server import build_server
        from silab.server.folders import Folders
        from silab.server.web import Site

    if transport == "stdio" and (host, port, allowed_hosts) != (None, None, None):
        raise InputError("--host, --port and --allowed-hosts need --transport http or sse.")
    if port is not None and not 0 <= port <= MOST_PORT:
        raise InputError(f"--port must be from 0 to {MOST_PORT}.")
    modules = allowed_modules and [name.strip() for name in ",".join(allowed_modules).split(",") if name.strip()]
    personas = load_pack(pack or setting("SILAB_PACK") or BUNDLED_PACK)
    owner = None
    if allow_runs or (role != "subject" and runs_allowed()):
        owner = read_owner(runs=runs, max_cost=max_cost, pack=pack, base_url=base_url)
    elif (runs, max_cost, base_url) != (None, None, None):
        raise InputError("--runs, --max-cost and --base-url need --allow-runs.")
    server = build_server(
        personas,
        load_rulebook(),
        role=role,
        modules=modules,
        persona_id=persona,
        owner=owner,
        folders=Folders.of(folders, runs),
    )
    if transport == "stdio":
        if sys.stdin.isatty():
            _tell("Waiting for an MCP client on stdin. A client starts this command itself. Ctrl-C stops it.")
        # A KeyboardInterrupt would wait for the thread that reads stdin, and the server has nothing to save.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        server.run()
        return
    site = Site(transport, host or DEFAULT_HOST, tuple(allowed_hosts or ()), setting("SILAB_TOKEN"))
    with suppress(KeyboardInterrupt):
        site.serve(server, DEFAULT_PORT if port is None else port, _tell)


def _tell(message: object) -> None:
    from silab.cli.output import tell  # which loads rich, and a client's handshake should not wait for that

    tell(message)
