"""The public interface as lines. `python interface.py`, with a release on the path, prints that release's."""

import asyncio
import inspect
import os
import sys
import tempfile
from importlib import import_module

from mcp import Client, StdioServerParameters

from silab.cli.main import app

READER = ("is_refusal", "read_answer", "read_number", "read_several")


def parameters(name, function):
    yield name
    for place, one in enumerate(inspect.signature(function).parameters.values()):
        if one.kind is not one.VAR_KEYWORD:
            yield f"{name} {one.name}"
        if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD):
            yield f"{name} {one.name} is argument {place}"


def python_names():
    for path in ("silab", "silab.scoring", "silab.questions.reader"):
        module = import_module(path)
        for name in READER if path.endswith("reader") else module.__all__:
            found = getattr(module, name)
            yield from [f"{path}.{name}"] if inspect.isclass(found) else parameters(f"{path}.{name}", found)
    yield from (f"silab.Run.{name}" for name in dir(import_module("silab").Run) if not name.startswith("_"))


def commands(group=app, path="silab"):
    for name in group:
        if not name.startswith("-"):
            yield (command := f"{path} {name}")
            if group[name].default_command:
                for argument in group[name].assemble_argument_collection().filter_by(show=True):
                    yield from (f"{command} {flag}" for flag in argument.names)
            yield from commands(group[name], command)


async def mcp_names():
    with tempfile.TemporaryDirectory() as folder:
        serve = ["-m", "silab", "serve", "--allow-runs"]
        env = {**os.environ, "SILAB_RUNS": folder}
        async with Client(StdioServerParameters(command=sys.executable, args=serve, cwd=folder, env=env)) as client:
            tools = {one.name: one.input_schema["properties"] for one in (await client.list_tools()).tools}
            prompts = {one.name: [a.name for a in one.arguments or ()] for one in (await client.list_prompts()).prompts}
            templates = (await client.list_resource_templates()).resource_templates
            resources = [
                *(one.uri for one in (await client.list_resources()).resources),
                *(one.uri_template for one in templates),
            ]
    lines = [f"resource {uri}" for uri in resources]
    for what, named in (("tool", tools), ("prompt", prompts)):
        lines += [f"{what} {name} {one}".strip() for name, arguments in named.items() for one in ("", *arguments)]
    return lines


def interface():
    return {*python_names(), *commands(), *asyncio.run(mcp_names())}


if __name__ == "__main__":
    print(*sorted(interface()), sep="\n")
