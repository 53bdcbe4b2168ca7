import json
import random
from pathlib import Path

from mcp import Client
from mcp.server.apps import APP_MIME_TYPE

from silab.display.blocks import Notes
from silab.display.page import ReportPage
from silab.display.views import Opening, View
from silab.populations.packs import load_pack
from silab.prompts.rules import load_rulebook
from silab.server import build_server
from silab.server.app import PAGE_KEY, with_page
from silab.server.folders import Folders
from tests.forecasts import OFFER, reads_the_lever
from tests.marked import SHOWS_APPS, page_in

DESKTOP_LIMIT = 150_000


async def test_a_client_with_apps_gets_the_page_and_any_other_the_chart(silab, claude, tmp_path):
    claude.script = reads_the_lever
    Path("offer.yaml").write_text(OFFER)
    Path("people.csv").write_text("secret_factor,secret_id\n" + "secret_low,No\nsecret_high,Yes\nsecret_low,Yes\n" * 9)
    silab("forecast", "offer.yaml", *claude.flags, "--out", "runs/offer")
    server = build_server(load_pack(), load_rulebook(), folders=Folders.of([tmp_path], tmp_path / "runs"))
    async with Client(server) as client:
        plain = await client.call_tool("analyze_run", {"run_id": "offer"})
    async with Client(server, extensions=[SHOWS_APPS]) as client:
        tools = {tool.name: tool.meta for tool in (await client.list_tools()).tools if tool.meta}
        (app,) = (await client.read_resource(tools["score_forecast"]["ui"]["resourceUri"])).contents
        forecast = await client.call_tool("analyze_run", {"run_id": "offer"})
        people = await client.call_tool("analyze_run", {"design": "offer.yaml", "human": "people.csv"})

    assert set(tools) == {"score_forecast", "analyze_run"}
    assert (app.mime_type, PAGE_KEY in app.text) == (APP_MIME_TYPE, True)
    assert (page_in(plain), [part.type for part in plain.content]) == ("", ["text", "image"])
    assert [json.loads(part.text)["results"] for part in forecast.content] == [plain.structured_content["results"]]
    on_file = Path("runs/offer/report.html").read_text(encoding="utf-8")
    assert page_in(forecast).partition('<details id="methods"')[0].strip() in on_file
    assert ("A lever at 70." in page_in(forecast), "data-planner" in page_in(forecast)) == (True, True)
    assert ("+50.0" in page_in(people), "data-planner" in page_in(people)) == (True, False)


def test_a_page_too_large_for_a_reply_keeps_its_answer_and_says_so(monkeypatch):
    monkeypatch.setattr("silab.server.app.client_supports_apps", lambda call: True)
    noise = random.Random(0).randbytes(DESKTOP_LIMIT).hex()
    page = ReportPage("Title", "", View(Opening("The verdict")), [Notes("", [noise])])
    result = with_page(None, {"results": "x"}, lambda: page)

    assert len(result.model_dump_json()) < DESKTOP_LIMIT
    assert ("The verdict" in page_in(result), "too large for a chat" in page_in(result)) == (True, True)
    assert with_page(None, {}, lambda: ReportPage(noise, "", View(), [])) is None
