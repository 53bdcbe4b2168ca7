"""silab's entry in a client's config: the command, and the owner's settings as its environment."""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated

from cyclopts import Parameter

from silab.api.background.owner import DEFAULT_RUNS, Owner, read_owner, runs_allowed
from silab.base.errors import InputError
from silab.base.paths import user_path
from silab.base.settings import setting
from silab.models.registry import resolve_name
from silab.populations.packs import BUNDLED_PACK, load_pack
from silab.recipes.job import Settings
from silab.server.clients.configs import Client, ServerEntry

# Not resolved: a virtual environment's python is a link, and its target knows nothing of the environment.
COMMAND = os.path.abspath(sys.executable)  # noqa: PTH100
SERVE = ["-P", "-m", "silab", "serve"]  # -P keeps the modules of the client's working folder out
_PREFIXES = ("SILAB_", "ANTHROPIC_", "OPENAI_")
_ADDRESS_VARIABLES = ("SILAB_BASE_URL", "ANTHROPIC_BASE_URL", "OPENAI_BASE_URL")
_REFERENCE = re.compile(r"\$\{(?:env:)?(\w+)\}")
_FLAGS = {"--pack": "SILAB_PACK", "--runs": "SILAB_RUNS", "--max-cost": "SILAB_MAX_COST"}
_FLAGS |= {"--base-url": "SILAB_BASE_URL", "--allow-runs": "SILAB_ALLOW_RUNS"}


@dataclass(frozen=True, kw_only=True)
class EntryOptions:
    """Each is kept until you give it again. An empty value removes it.

    Parameters
    ----------
    allow_runs
        Let the chat start runs. They are off until you give this, and --no-runs turns them off again.
    max_cost
        The most dollars for all runs from chats together. With no cap, only the free local model runs.
    model
        The model for runs that name none. Default: the free local model.
    pack
        A folder of personas. Default: the bundled ones.
    runs
        The folder for runs. Default: ~/silab-runs.
    folders
        Folders whose questionnaires and data a chat may read, beside the runs' folder.
    base_url
        The address of the model's server.
    price
        Dollars a million tokens, in and out, as "1 5", for a --model whose price silab does not know.
    key
        An API key to write into the config, in plain text.
    key_from_env
        Write the key that is in ANTHROPIC_API_KEY or, for an openai/ model, OPENAI_API_KEY.
    """

    allow_runs: Annotated[bool | None, Parameter(negative="--no-runs")] = None
    max_cost: str | None = None
    model: str | None = None
    pack: str | None = None
    runs: str | None = None
    folders: list[str] | None = None
    base_url: str | None = None
    price: str | None = None
    key: str | None = field(default=None, repr=False)
    key_from_env: bool = False


def make_entry(client: Client, old: ServerEntry, options: EntryOptions) -> ServerEntry:
    """The old entry with this install's command and these options. All else in it is kept."""
    if "url" in old:
        raise InputError("The config's silab entry is a remote server. Rename or remove it first. It is unchanged.")
    env, extra = _old_settings(old)
    folders = os.pathsep.join(_absolute(folder) for folder in options.folders if folder) if options.folders else None
    given = {
        "SILAB_ALLOW_RUNS": None if options.allow_runs is None else str(options.allow_runs).lower(),
        "SILAB_MAX_COST": options.max_cost,
        "SILAB_MODEL": options.model and _model(options.model),
        "SILAB_PACK": options.pack and (options.pack if options.pack == BUNDLED_PACK else _absolute(options.pack)),
        "SILAB_RUNS": options.runs and _absolute(options.runs),
        "SILAB_FOLDERS": folders,
        "SILAB_BASE_URL": options.base_url,
        "SILAB_PRICE": options.price,
    }
    if given["SILAB_MODEL"] not in (None, env.get("SILAB_MODEL")) and "SILAB_PRICE" in env and options.price is None:
        raise InputError("The entry's price is that of its earlier model. Give --price again, or --price '' for none.")
    if env.get("SILAB_BASE_URL") and options.base_url is None and _changes_provider(env, given["SILAB_MODEL"]):
        raise InputError(
            f"The entry's address, {addresses_in(env)['SILAB_BASE_URL']}, is that of its earlier provider, and would"
            " get the new one's key. Give --base-url again, or --base-url '' for the provider's own."
        )
    _update(env, given)
    env.setdefault("SILAB_RUNS", _absolute(DEFAULT_RUNS))
    owner, allowed = owner_of(env)
    limits = {word.partition("=")[0] for word in extra} & {"--role", "--persona", "--allowed-modules"}
    if allowed and limits:
        raise InputError(f"The entry has {' and '.join(sorted(limits))}, which runs cannot keep to. Give --no-runs.")
    variable = "OPENAI_API_KEY" if owner.model.startswith("openai/") else "ANTHROPIC_API_KEY"
    _update(env, {variable: _key(options, variable)})
    kind: ServerEntry = {} if client == "claude-desktop" else {"type": "stdio"}
    return {**old, **kind, "command": COMMAND, "args": [*SERVE, *extra], "env": env}


def _changes_provider(env: Mapping[str, str], model: str | None) -> bool:
    if model is None:
        return False
    with as_started_with({}):
        try:
            before, after = (resolve_name(name).partition("/")[0] for name in (env.get("SILAB_MODEL"), model))
        except InputError:  # the earlier model is misspelt, so whose address it is cannot be known
            return True
    return before != after


def addresses_in(env: Mapping[str, str]) -> dict[str, str]:
    """By variable, and fit to print: without a password or a query, which may hold a key."""
    return {name: re.sub(r"(?<=//)[^/]*@|\?.*", "", env[name]) for name in _ADDRESS_VARIABLES if env.get(name)}


def _update(env: dict[str, str], given: Mapping[str, str | None]) -> None:
    for name, value in given.items():
        if value and value.strip():
            env[name] = value.strip()
        elif value is not None:
            env.pop(name, None)


def _absolute(path: str) -> str:
    return str(user_path(path).absolute())


def _model(name: str) -> str:
    provider, _, model_id = resolve_name(name).partition("/")
    is_folder = provider == "local" and user_path(model_id).is_dir()
    return f"{provider}/{_absolute(model_id) if is_folder else model_id}"


def _key(options: EntryOptions, variable: str) -> str | None:
    if not options.key_from_env:
        return options.key
    if options.key is not None:
        raise InputError("Give --key or --key-from-env, not both.")
    if not (key := setting(variable)):
        raise InputError(f"--key-from-env found no {variable}. Set it, or give --key.")
    return key


def _old_settings(entry: ServerEntry) -> tuple[dict[str, str], list[str]]:
    """An entry's environment and its other flags. Flags that stand for a variable become it, so as not to hide it."""
    env, extra = {name: str(value) for name, value in (entry.get("env") or {}).items()}, []
    words = [str(word) for word in entry.get("args") or ()]
    last = next((at for at, word in enumerate(words) if word == "serve" or word.endswith("server.py")), len(words))
    rest = iter(words[last + 1 :])
    for word in rest:
        flag, equals, value = word.partition("=")
        if flag in _FLAGS:
            env[_FLAGS[flag]] = value if equals else "true" if flag == "--allow-runs" else next(rest, "")
        else:
            extra.append(word)
    return env, extra


def settings_of(entry: ServerEntry) -> dict[str, str]:
    """With `${NAME}` and `${env:NAME}` filled in from the environment, as Claude Code and Cursor do."""
    env = _old_settings(entry)[0]
    return {name: _REFERENCE.sub(lambda found: os.environ.get(found[1], ""), value) for name, value in env.items()}


@contextmanager
def as_started_with(env: Mapping[str, str]) -> Iterator[None]:
    """This process with the settings that a client gives the server, and none of the terminal's."""
    before = dict(os.environ)
    try:
        for name in before:
            if name.startswith(_PREFIXES):
                del os.environ[name]
        os.environ.update({name: value for name, value in env.items() if name.startswith(_PREFIXES)})
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def owner_of(env: Mapping[str, str]) -> tuple[Owner, bool]:
    """The settings as the server will read them, and whether runs are on. Raises for any that it would refuse."""
    with as_started_with(env):
        owner = read_owner()
        load_pack(owner.pack or BUNDLED_PACK)
        owner.settings(Settings()).sampling()
        return owner, runs_allowed()
