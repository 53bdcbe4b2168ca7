"""`silab install`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from silab.base.paths import user_path
from silab.base.settings import KEY_VARIABLES
from silab.display.blocks import plain
from silab.display.formats import dollars
from silab.server.clients.configs import Client, config_path, entry_of, read_config, write_entry
from silab.server.clients.entries import EntryOptions, addresses_in, make_entry, owner_of

NO_OPTIONS = EntryOptions()


def install(
    client: Client,
    /,
    *,
    config: Path | None = None,
    options: Annotated[EntryOptions, Parameter(name="*", group="Settings")] = NO_OPTIONS,
) -> None:
    """Add silab to Claude Desktop, Cursor or Claude Code. Run it again to change a setting.

    Parameters
    ----------
    client
        The program to add it to.
    config
        The config file to change. Default: the client's own, for all projects.
    """
    path = user_path(config or config_path(client)).absolute()
    old = entry_of(read_config(path))
    entry = make_entry(client, old, options)
    keys = [name for name in KEY_VARIABLES if name in entry["env"] and "${" not in entry["env"][name]]
    backup = write_entry(path, entry, private=bool(keys))
    lines = [f"silab is {'already ' if entry == old else ''}in {path}."]
    if backup:
        lines.append(f"The file as it was is in {backup}.")
    lines += _settings(entry["env"])
    for name in keys:
        how = "stays" if (old.get("env") or {}).get(name) == entry["env"][name] else "was written"
        lines.append(f"Your key {how} in that file, in plain text, as {name}. Do not share the file or its backups.")
    print(plain("\n".join([*lines, f"Quit and restart {client}. `silab doctor` checks the entry."])))


def _settings(env: dict[str, str]) -> Iterator[str]:
    owner, allowed = owner_of(env)
    if owner.pack:
        yield f"Personas: {owner.pack}"
    if folders := env.get("SILAB_FOLDERS"):
        yield f"A chat may read files in: {folders}"
    for name, address in addresses_in(env).items():
        yield f"Model calls and their key go to {address} ({name})."
    if not allowed:
        yield "Runs from a chat are off. --allow-runs turns them on."
        return
    yield f"Runs from a chat are on, with {owner.model} by default, and are kept in {owner.runs}."
    if owner.cap is None:
        yield "There is no spending cap, so paid models are refused. --max-cost DOLLARS sets one."
    else:
        yield f"Together they may cost {dollars(owner.cap)}."
    if not owner.model.startswith("local/") and not any(name in env for name in KEY_VARIABLES):
        yield "The entry has no key, and desktop clients do not pass on your terminal's. Give --key or --key-from-env."
