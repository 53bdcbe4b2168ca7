"""Finding, reading and writing a client's config file."""

import json
import os
import stat
import sys
from itertools import count
from pathlib import Path
from typing import Any, Literal, TypedDict, cast

from silab.base.errors import InputError
from silab.base.files import parse_json, read_bytes, read_text, write_atomic
from silab.base.paths import user_path
from silab.base.settings import setting

Client = Literal["claude-desktop", "cursor", "claude-code"]

SERVERS = "mcpServers"
ENTRY = "silab"
DESKTOP_FILE = "claude_desktop_config.json"
PRIVATE = stat.S_IRUSR | stat.S_IWUSR


class ServerEntry(TypedDict, total=False):
    """The keys that silab reads or writes. A user's entry may have others, which are kept."""

    type: str
    url: str
    command: str
    args: list[str]
    env: dict[str, str]


def config_path(client: Client, system: str = sys.platform) -> Path:
    """The config that holds a user's servers for every project."""
    home = Path.home()
    if client == "cursor":
        return home / ".cursor" / "mcp.json"
    if client == "claude-code":
        return _folder("CLAUDE_CONFIG_DIR", home) / ".claude.json"
    if system == "win32":
        return _windows_desktop_folder(home) / DESKTOP_FILE
    if system == "darwin":
        return home / "Library" / "Application Support" / "Claude" / DESKTOP_FILE
    return _folder("XDG_CONFIG_HOME", home / ".config") / "Claude" / DESKTOP_FILE


def _folder(variable: str, default: Path) -> Path:
    return user_path(setting(variable) or default)


def _windows_desktop_folder(home: Path) -> Path:
    """An MSIX app has a private AppData, which it reads in place of the usual one."""
    packages = _folder("LOCALAPPDATA", home / "AppData" / "Local") / "Packages"
    private = [package / "LocalCache" / "Roaming" / "Claude" for package in sorted(packages.glob("Claude_*"))]
    usual = _folder("APPDATA", home / "AppData" / "Roaming") / "Claude"
    in_use = [folder for folder in private if (folder / DESKTOP_FILE).is_file()] or [
        folder for folder in private if folder.is_dir()
    ]
    if len(in_use) > 1:
        raise InputError(f"Claude Desktop has several folders: {' and '.join(map(str, in_use))}. Give --config FILE.")
    if in_use:
        return in_use[0]
    # With no private folder, the app goes on reading an earlier install's.
    return private[0] if private and not usual.is_dir() else usual


def read_config(path: Path) -> dict[str, Any]:
    text = read_text(path) if path.exists() else ""
    try:
        config = parse_json(text, path) if text.strip() else {}
    except InputError as error:
        # The parser quotes the text around the fault, which here may be a key.
        fault = str(error).partition(", near ")
        raise InputError(f"{fault[0]}{').' if fault[1] else ''} Mend it, or move it away. It is unchanged.") from None
    place: object = config
    for key in (SERVERS, ENTRY, "env", None):
        if not isinstance(place, dict):
            raise InputError(
                f"{path}: the file, its {SERVERS}, its {ENTRY} entry and that entry's env must each be an object, in"
                " braces. Mend it, or move it away. It is unchanged."
            )
        place = {} if place.get(key) is None else place[key]
    return dict(config)


def entry_of(config: dict[str, Any]) -> ServerEntry:
    return cast(ServerEntry, (config.get(SERVERS) or {}).get(ENTRY) or {})


def write_entry(path: Path, entry: ServerEntry, *, private: bool) -> Path | None:
    """Returns the backup, if the file was there and has changed."""
    config, backup = read_config(path), None
    changed = entry_of(config) != entry
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(PRIVATE)
    elif changed:
        backup = _back_up(path)
    if private:
        path.chmod(PRIVATE)
    if changed:
        config[SERVERS] = {**(config.get(SERVERS) or {}), ENTRY: entry}
        # A config is often a link to a file that is kept elsewhere.
        write_atomic(path.resolve(), json.dumps(config, indent=2, ensure_ascii=False) + "\n")
    return backup


def _back_up(path: Path) -> Path:
    """Never over an earlier backup, and private, since configs hold keys."""
    names = (path.with_name(f"{path.name}.silab-backup-{number}") for number in count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    backup.touch(PRIVATE, exist_ok=False)
    backup.write_bytes(read_bytes(path))
    return backup
