"""What `silab doctor` checks. Nothing here pays for a call, downloads a model or changes a config."""

import asyncio
import os
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TextIO, get_args
from urllib.parse import urlsplit

import mcp
from mcp.client.stdio import stdio_client

from silab.api.background.control import require_key
from silab.api.background.orders import account
from silab.api.background.owner import read_owner, runs_allowed
from silab.base.errors import InputError, Unfinished
from silab.base.settings import setting
from silab.base.version import __version__
from silab.designs.protocols import load_protocols
from silab.display.formats import dollars
from silab.models.local.ctranslate import import_ctranslate2
from silab.models.local.weights import folder_on_disk
from silab.models.prices import find_price
from silab.populations.packs import BUNDLED_PACK, load_pack
from silab.prompts.rules import MODULES_TOOL, load_rulebook
from silab.recipes.job import Settings
from silab.server.clients.configs import Client, ServerEntry, config_path, entry_of, read_config
from silab.server.clients.entries import COMMAND, SERVE, as_started_with, settings_of

START_WAIT = 60  # seconds
CONNECT_WAIT = 5
MOST_SAID_CHARS = 400


@dataclass(frozen=True)
class Diagnosis:
    name: str
    status: Literal["ok", "note", "FAIL"]
    detail: str  # for a failure, with its remedy


def run_checks(config: Path | None = None) -> Iterator[Diagnosis]:
    """This terminal's settings, then the entry in `config` or in each client's own."""
    yield Diagnosis("install", "ok", f"silab {__version__} on Python {sys.version.split()[0]}, at {COMMAND}")
    yield from _tried("content", _content)
    yield from _tried("model", _model)
    own = {name: value for name, value in os.environ.items() if name.startswith("SILAB_")}
    remedy = "Mend the setting that it names, or install silab again."
    yield from _tried("server", lambda: _server({"command": COMMAND, "args": SERVE, "env": own}, remedy))
    if config:
        yield from _client("entry", config, f"silab install CLIENT --config {config}")
        return
    for client in get_args(Client):
        yield from _client(client, client, f"silab install {client}")


def _tried(name: str, check: Callable[[], str], remedy: str = "") -> Iterator[Diagnosis]:
    try:
        yield Diagnosis(name, "ok", check())
    except (InputError, Unfinished) as error:
        yield Diagnosis(name, "FAIL", f"{error} {remedy}".strip())


def _client(name: str, where: Path | Client, install: str) -> Iterator[Diagnosis]:
    try:
        path = where if isinstance(where, Path) else config_path(where)
        entry = entry_of(read_config(path))
    except InputError as error:
        yield Diagnosis(name, "FAIL", str(error))
        return
    if not entry:
        yield Diagnosis(name, "FAIL" if where == path else "note", f"No silab entry in {path}. `{install}` adds one.")
        return
    if "url" in entry:
        yield Diagnosis(name, "note", f"The entry in {path} is a remote server, which is not checked.")
        return
    (started,) = _tried(name, lambda: f"{path}: {_server(entry, f'Run `{install}` again.')}")
    yield started
    if started.status == "ok":
        inherited = dict(os.environ) if where == "claude-code" else {}  # it runs in a terminal like this one
        with as_started_with(inherited | settings_of(entry)):
            checks = list(_run_settings(name, install))
        yield from checks


def _run_settings(name: str, install: str) -> Iterator[Diagnosis]:
    try:
        allowed = runs_allowed()
    except InputError as error:
        yield Diagnosis(f"{name} runs", "FAIL", str(error))
        return
    if allowed:
        yield from _tried(f"{name} model", _model, f"For this client, use `{install}` with --model or --key.")
        yield from _tried(f"{name} runs", _runs, f"Run `{install}` with it.")
    else:
        yield Diagnosis(f"{name} runs", "note", f"Off. `{install} --allow-runs` turns them on.")


def _content() -> str:
    pack, rulebook = load_pack(setting("SILAB_PACK") or BUNDLED_PACK), load_rulebook()
    for persona_id in pack.ids:
        pack.persona(persona_id)
    personas = f"{len(pack.ids):,} {'generated ' if pack.info.generated else ''}personas in {pack.info.name}"
    return f"{len(load_protocols())} protocols, {len(rulebook.rules)} rules, {len(rulebook.skills)} skills, {personas}"


def _model() -> str:
    settings = read_owner().settings(Settings())
    sampling, address = settings.sampling(), settings.limits().base_url
    if sampling.provider == "local":
        import_ctranslate2()
        where = "is on this machine" if folder_on_disk(sampling.model_id) else "will be downloaded by the first run"
        return f"{sampling.model} {where}, and needs no key"
    if address:
        _reach(address)
    require_key(sampling, address)
    reached = f"{sampling.host} answers; " if address else ""
    return f"{sampling.model}: {reached}no key is missing, but only a run shows that the provider accepts it"


def _reach(address: str) -> None:
    parts = urlsplit(address)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    try:
        socket.create_connection((parts.hostname, port), CONNECT_WAIT).close()
    except OSError as error:
        raise InputError(
            f"Nothing answers at {parts.hostname}, port {port}. Start the model's server, or mend its address."
        ) from error


def _runs() -> str:
    owner = read_owner()
    nearest = next(folder for folder in (owner.runs, *owner.runs.parents) if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{owner.runs} cannot be written to. Give another folder as --runs.")
    sampling = owner.settings(Settings()).sampling()
    paid = sampling.provider != "local"
    if find_price(sampling, owner.price) is None:
        raise InputError(f"The price of {owner.model} is unknown, so its runs are refused. Give --price 'IN OUT'.")
    if owner.cap is None:
        if paid:
            raise InputError(f"{owner.model} is paid, and there is no cap. Give --max-cost DOLLARS.")
        return f"In {owner.runs}; no cap, so only the free local model runs"
    money = account(owner.runs)
    if paid and 0 < money.spent >= owner.cap:
        raise InputError(f"The cap of {dollars(owner.cap)} is spent. Give a higher --max-cost.")
    return f"In {owner.runs}; {dollars(money.left(owner.cap))} is left of the cap of {dollars(owner.cap)}"


def _server(entry: ServerEntry, remedy: str) -> str:
    """Start an entry as a desktop client does: from the root folder, with no useful PATH."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as said:
        try:
            tools = asyncio.run(asyncio.wait_for(_tools(entry, said), START_WAIT))
        except Exception as error:
            said.seek(0)
            last = said.read().strip().rpartition("\n")[2][:MOST_SAID_CHARS]
            cause = f"{entry.get('command')} is no program's full path" if isinstance(error, OSError) else "no reply"
            raise InputError(f"The server did not start: {(last or cause).rstrip('.')}. {remedy}") from error
    if MODULES_TOOL not in tools:
        raise InputError(f"The command starts a server that is not silab. {remedy}")
    return f"started and listed {len(tools)} tools"


async def _tools(entry: ServerEntry, errors: TextIO) -> list[str]:
    env: Mapping[str, object] = {"PATH": "", **(entry.get("env") or {})}
    server = mcp.StdioServerParameters(
        command=entry.get("command", ""),
        args=entry.get("args") or [],
        env={name: str(value) for name, value in env.items()},
        cwd=Path(COMMAND).anchor,
    )
    async with mcp.Client(stdio_client(server, errors)) as client:
        return [tool.name for tool in (await client.list_tools()).tools]
