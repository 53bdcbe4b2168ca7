"""Marked values to plant in inputs, and the four ways out of the machine in which to look for them."""

import base64
import gzip
import json
import zipfile
from contextlib import asynccontextmanager
from pathlib import Path

from mcp import Client
from mcp.client.extension import advertise
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID

from silab.api.background.owner import Owner
from silab.populations.packs import load_pack
from silab.prompts.rules import load_rulebook
from silab.server import build_server
from silab.server.app import PAGE_KEY
from silab.server.folders import Folders

NAME, EMAIL, PHONE, TOWN, STUDY = "Quillfeather", "zq@marked.example", "617-555-0142", "Marktleuthen", "Unpublishia"
MARKS = (NAME, EMAIL, PHONE, TOWN, STUDY)
ALL_OF_THEM = f"Zenobia {NAME} of {TOWN} {EMAIL} or {PHONE}"
SHOWS_APPS = advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})


def marks_in(*texts):
    whole = "\n".join(texts).casefold()
    return {mark for mark in MARKS if mark.casefold() in whole}


def write_real_pack(size=12):
    """A pack written by hand. Its first respondent has every mark, in its id, its traits and its fields."""
    folder = Path("pack")
    folder.mkdir()
    fields = ["age", "name", "town", "contact"]
    item = {"id": "bus", "text": "Do you take the bus?", "options": ["Yes", "No"]}
    info = {"name": "panel", "generated": False, "modules": {"demographics": fields}, "items": [item]}
    (folder / "pack.yaml").write_text(json.dumps(info))
    for number in range(size):
        id_, name, town, contact = f"p{number}", f"Person {number}", "Berlin", "none"
        if number == 0:
            id_, name, town, contact = NAME, f"Zenobia {NAME}", TOWN, f"{EMAIL}, {PHONE}"
        persona = {
            "persona_id": id_,
            "traits": {"age": 30 + number, "town": town},
            "answers": {"bus": item["options"][number % 2]},
            "modules": {"demographics": dict(zip(fields, [str(30 + number), name, town, contact], strict=True))},
        }
        (folder / f"{id_}.json").write_text(json.dumps(persona))
    return folder


def record(claude, script):
    """Answers by `script`. Returns the list that the text of every request is added to."""
    requests = []

    def recording(request):
        requests.append(request.text)
        return script(request)

    claude.script = recording
    return requests


def leaks(silab, run, *flags):
    """Writes a run's report. Returns each file of its page, its figures and its bundle that has a mark."""
    run = Path(run)
    files = {"the run's first page": (run / "report.html").read_text(encoding="utf-8")}
    done = silab("report", run, *flags)
    assert done.code == 0, done.err
    files |= {path.name: path.read_text(encoding="utf-8") for path in [run / "report.html", *run.glob("figures/*.svg")]}
    with zipfile.ZipFile(run / "replication.zip") as bundle:
        files |= {f"bundle/{name}": name + bundle.read(name).decode() for name in bundle.namelist()}
    return {name: marks for name, text in files.items() if (marks := marks_in(text))}


def page_in(result):
    """What a tool's result has for a chat's app."""
    packed = (result.meta or {}).get(PAGE_KEY)
    return gzip.decompress(base64.b64decode(packed)).decode() if packed else ""


@asynccontextmanager
async def chatting(claude):
    """A chat that may read the working folder, and has its runs in `runs`. Gives a tool's reply or refusal as text.

    It shows apps, and no page that comes with a reply may have a mark that the text lacks.
    """
    owner = Owner(Path("runs").absolute(), 5.0, "anthropic/claude-haiku-5-5", base_url=claude.url)
    server = build_server(load_pack(), load_rulebook(), owner=owner, folders=Folders((Path.cwd().resolve(),)))
    async with Client(server, extensions=[SHOWS_APPS]) as client:

        async def call(tool, *, refused=False, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error == refused, result.content[0].text
            assert marks_in(page_in(result)) <= marks_in(result.content[0].text)
            return result.content[0].text

        yield call
