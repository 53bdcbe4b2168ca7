"""The page in real Chromium: as a file, and in a chat's frame under the official AppBridge."""

import base64
import json
import random
import shlex
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from mcp import Client
from mcp.server.apps import APP_MIME_TYPE
from PIL import Image
from playwright.async_api import async_playwright, expect

from silab.analyses.answer.power import power_blocks
from silab.analyses.effects.effect import Planning, planning_of
from silab.analyses.effects.power import Aim, sample_sizes
from silab.analyses.exploring.planner import planner_of
from silab.display.blocks import Table
from silab.display.page import TEMPLATES
from silab.populations.packs import load_pack
from silab.prompts.rules import load_rulebook
from silab.server import build_server
from silab.server.folders import Folders
from tests.conftest import ROOT
from tests.forecasts import json_of, passes_check
from tests.marked import SHOWS_APPS

pytestmark = pytest.mark.slow

MARKUP = "</script><img src=x onerror=\"document.title='ran'\">"
DESIGN = {
    "title": f"Levers {MARKUP}",
    "factors": {"lever": {name: f"A lever that is {name}." for name in ("off", "low", MARKUP, "high", "stuck")}},
    "vignette": "{lever}",
    "questions": [
        {"id": "like", "text": f"Do you like it? {MARKUP}", "scale": ["No", "A little", "Somewhat", "A lot"]},
        {"id": "take", "text": "Do you take it?", "options": [f"Yes {MARKUP}", "No"]},
    ],
}
WHITE, DARK = "rgb(255, 255, 255)", "rgb(26, 30, 36)"
OVERFLOW = "() => document.documentElement.scrollWidth - innerWidth"


@pytest.fixture
async def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=chromium, args=flags)
        yield launched
        await launched.close()


@pytest.fixture
def forecast(silab, claude):
    Path("levers.json").write_text(json.dumps(DESIGN))
    claude.script = passes_check
    return json_of(silab("forecast", "levers.json", *claude.flags, "--out", "runs/levers", "--json"))


async def watched(browser, **settings):
    """A tab, and a list of all that it asks for or complains of."""
    tab, events = await browser.new_page(viewport={"width": 400, "height": 800}, **settings), []
    tab.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))
    tab.on("console", lambda message: message.type == "error" and events.append(message.text))
    tab.on("pageerror", lambda error: events.append(str(error)))
    return tab, events


async def require_the_terminals_power(silab, planner):
    """Of the planner's chosen effect, by the command that it shows."""
    command = shlex.split(await planner.locator("[name=command]").inner_text())
    sized = json_of(silab(*("runs/levers" if word == "RUN" else word for word in command[1:]), "--json"))
    name = await planner.get_by_label("To show").input_value()
    (effect,) = (effect for effect in sized["effects"] if name.endswith(" against ".join(effect["levels"]["lever"])))
    await expect(planner.locator("[name=needed]")).to_have_text(f"A chance of 80% needs {effect['people']:,} people.")
    step = next(step for step in effect["chances"] if 0.1 < step["chance"] < 0.99)
    await planner.locator("[name=people]").fill(str(step["people"]))
    await expect(planner.locator("[name=chance]")).to_contain_text(f" is {int(100 * step['chance'])}%.")


async def test_a_file_is_explored_by_keyboard_and_printed_and_says_all_without_its_script(browser, silab, forecast):
    address = Path("runs/levers/report.html").resolve().as_uri()
    tab, events = await watched(browser, color_scheme="dark")
    await tab.goto(address)
    like, take = tab.locator(".outcome").first, tab.locator(".outcome").last

    assert await tab.locator(".verdict").inner_text() in silab("analyze", "runs/levers").out
    ranked = [arm["level"] for arm in forecast["ranking"][0]["arms"]]
    labels = await like.locator(".wide svg").first.locator("text").all_text_contents()
    assert [label.strip() for label in labels if label.strip() in ranked][:4] == ranked
    await expect(take).to_be_hidden()
    header, row = (await tab.locator(".opening table").first.locator("tr").all())[:2]
    for column, figure in zip(*[await own.locator(".n").all() for own in (header, row)], strict=True):
        above, below = await column.bounding_box(), await figure.bounding_box()
        assert (above["x"], above["width"]) == pytest.approx((below["x"], below["width"]), abs=12)
    advised = json_of(silab("field", "runs/levers", "--out", "study", "--json"))["people"]
    await expect(tab.locator(".opening")).to_contain_text(f"ield {advised:,} people")
    await expect(like.locator("[name=people]")).to_have_value(str(advised))
    assert "`" not in await tab.locator(".opening").inner_text()
    await tab.get_by_label("Outcome", exact=True).press("ArrowDown")
    await expect(like).to_be_hidden()

    await take.locator("[name=size]").fill("12")
    before = await take.locator("[name=chance]").inner_text()
    await take.locator("[name=peopleSlider]").press("Home")
    await expect(take.locator("[name=chance]")).to_contain_text("With 25 people")
    assert before != await take.locator("[name=chance]").inner_text()
    await take.locator("[name=sizeSlider]").press("ArrowRight")
    await take.locator("[name=sd]").fill("0.45")
    await require_the_terminals_power(silab, take)
    await take.locator("[name=size]").fill("120")
    await expect(take.locator(".sized")).to_have_text("Give the smallest effect that matters, above 0 and at most 100.")

    await tab.locator("#versions > summary").press("Enter")
    await expect(tab.locator(".reading.own", has_text="A lever that is stuck.")).to_be_visible()
    assert MARKUP in await tab.title()
    assert await tab.locator("img").count() == 0
    assert await tab.evaluate(OVERFLOW) == 0

    for ending in ("svg", "png"):
        async with tab.expect_download() as saving:
            await take.locator(".wide button", has_text=ending).press("Enter")
        await (await saving.value).save_as(f"saved.{ending}")
    assert ElementTree.parse("saved.svg").getroot().get("width") == "860"
    with Image.open("saved.png") as picture:
        assert (picture.width, picture.convert("RGB").getpixel((1, 1))) == (3 * 860, (255, 255, 255))

    await expect(take.locator("rect").first).to_have_css("fill", DARK)
    await tab.emulate_media(media="print")
    await tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    await expect(tab.locator("body")).to_have_css("background-color", WHITE)
    for part in (like, tab.locator("#results table").first, tab.locator(".methods")):
        await expect(part).to_be_visible()
    assert events == [address]

    still, _ = await watched(browser, java_script_enabled=False)
    await still.goto(address)
    for part in (".opening table", "#results table", ".outcome >> nth=-1"):
        assert await still.locator(part).first.is_visible()
    assert await still.locator("input:visible, select:visible, button:visible").count() == 0


async def test_a_narrow_pane_cuts_no_figure_off_the_table_of_demand(browser, silab, claude):
    prices = (ROOT / "tests/cases/prices.yaml").read_text(encoding="utf-8")
    Path("prices.yaml").write_text(prices + "analysis: {buys: {buy: [Probably, Definitely]}}", encoding="utf-8")
    claude.script = passes_check
    silab("forecast", "prices.yaml", *claude.flags, "--out", "run")
    tab, _ = await watched(browser)
    await tab.goto(Path("run/report.html").resolve().as_uri())

    demand = tab.locator(".opening .scroll", has_text="revenue")
    assert await demand.evaluate("box => box.scrollWidth - box.clientWidth") == 0


async def test_a_chat_shows_the_same_page_under_the_official_bridge(browser, silab, forecast, tmp_path):
    clients = ROOT / "tests" / "clients"
    assert (clients / "node_modules").is_dir(), f"Run `npm install` in {clients}."
    esbuild = [clients / "node_modules/.bin/esbuild", "host.js", "--bundle"]
    host = subprocess.run(esbuild, cwd=clients, capture_output=True, text=True, check=True).stdout
    server = build_server(load_pack(), load_rulebook(), folders=Folders.of([tmp_path], tmp_path / "runs"))
    async with Client(server, extensions=[SHOWS_APPS]) as client:
        (tool,) = (tool for tool in (await client.list_tools()).tools if tool.name == "analyze_run")
        (app,) = (await client.read_resource(tool.meta["ui"]["resourceUri"])).contents
        result = await client.call_tool("analyze_run", {"run_id": "levers"})
    tab, events = await watched(browser)
    await tab.add_script_tag(content=host)
    sent = result.model_dump(mode="json", by_alias=True, exclude_none=True)
    chat = {"html": app.text, "result": sent, "capabilities": {"downloadFile": {}}, "theme": "dark"}
    await tab.evaluate("host", chat)
    frame = tab.frame_locator("iframe")
    like = frame.locator(".outcome").first

    assert app.mime_type == APP_MIME_TYPE
    await expect(frame.locator("h1")).to_contain_text(MARKUP)
    assert await frame.locator("img").count() == 0
    await like.locator("[name=size]").fill("0.3")
    await require_the_terminals_power(silab, like)
    await expect(frame.locator("body")).to_have_css("background-color", DARK)
    await tab.evaluate("bridge.setHostContext({theme: 'light'})")
    await expect(frame.locator("body")).to_have_css("background-color", WHITE)
    assert await frame.locator("html").evaluate(OVERFLOW) == 0
    assert await frame.locator("html").evaluate("html => html.scrollHeight == innerHeight && innerHeight > 800")

    await like.locator(".planner button", has_text="SVG").click()
    saved = await (await tab.wait_for_function("saved[0]")).json_value()
    assert saved["resource"]["uri"] == "file:///power.svg"
    assert "If it is 0.3," in "".join(ElementTree.fromstring(base64.b64decode(saved["resource"]["blob"])).itertext())

    await tab.evaluate("bridge.sendToolResult({content: []})")
    await expect(tab.locator("iframe")).to_have_css("height", "0px")
    assert await tab.evaluate("bridge.teardownResource({})") == {}
    assert events == []


def test_the_page_of_sixteen_messages_is_under_a_megabyte(silab, claude, shared_data):
    claude.script = passes_check
    silab("forecast", shared_data / "replications" / "sixteen_messages.yaml", *claude.flags, "--out", "run")
    page = Path("run/report.html").read_bytes()

    assert page.count(b'class="planner"') == 13
    assert len(page) < 1_000_000


PLANNINGS = [
    Planning(groups=2, compared=2, widened=True),
    Planning(groups=17, compared=2, fewest=5),
    Planning(groups=4 / 0.7, compared=4, widened=True, share_asked=0.7),
    Planning(groups=4, compared=4, terms=7, spare=1),
    Planning(variance_if_alike=0.0, widened=True),
    Planning(profiles=10, tasks=5, fewest=30),
    Planning(profiles=6, tasks=3, sd=0.5),
]
IN_THE_BROWSER = """(cases) => cases.map(([planner, aim, sizes]) => {
    const [effect] = planner.effects;
    aim = {size: effect.size, error: effect.error, sd: effect.sd, ...aim};
    return [peopleNeeded(planner, effect, aim), sizes.map((people) => chanceWith(planner, effect, aim, people))];
})"""


def random_effect(draw, sample, planning):
    if sample == "forecast" and not planning.profiles:
        planning = Planning(groups=round(planning.groups))
    if not planning.profiles:
        planning = planning._replace(family=draw.choice([1, 2, 40]), reached=draw.choice([None, 0.37]))
    width = 1 if planning.sd else draw.choice([1, 4, 100])
    size = draw.choice([-1, 1]) * width * 10 ** draw.uniform(-2.3, -0.1)
    error = abs(size) * draw.uniform(0.05, 0.6)
    effect = {"id": "q", "strategy": "", "share_of": None, "is_share": False, "range": [0, width], "sample": sample}
    effect |= {"kind": "main effect", "levels": {"arm": ["new", "old"]}, "method": "between", "p": None, "p_holm": None}
    effect |= {"estimate": size, "interval": [size - 1.645 * error, size + 1.645 * error], "error": error}
    effect |= {"variance": draw.uniform(0.4, 4) * planning.groups, "sd": width * draw.uniform(0.1, 0.5)}
    return {**effect, "planning": planning_of(planning)}


def printed_size(sizes):
    """Of a pilot's many sizes, the one that the terminal gives."""
    (effect,) = sizes["effects"]
    if effect["sample"] == "forecast":
        return effect["people"]
    people = next(block for block in power_blocks(sizes) if isinstance(block, Table)).rows[0][-1]
    return None if people == "too many" else int(people.replace(",", ""))


async def test_its_power_is_the_terminals_for_every_kind_of_study(browser):
    draw, cases, expected = random.Random(0), [], []
    for planning in PLANNINGS * 5:
        for sample in ("forecast", "subjects"):
            effect = random_effect(draw, sample, planning)
            smallest = abs(effect["estimate"]) * draw.uniform(0.3, 1)
            sd = None if planning.sd else draw.uniform(0.05, 0.5) * effect["range"][1]
            named = {"size": smallest, "error": 0, **({"sd": sd} if sd else {})}
            for aim, typed in ((Aim(), {}), (Aim(effect=smallest, sd=sd), named)):
                sizes = sample_sizes([effect], aim)
                needed, steps = printed_size(sizes), sizes["effects"][0].get("chances", [])
                cases.append([planner_of([effect]), typed, [step["people"] for step in steps]])
                expected.append([needed, pytest.approx([step["chance"] for step in steps], abs=1e-8)])
    tab = await browser.new_page()
    await tab.add_script_tag(path=TEMPLATES / "script" / "power.js")

    assert await tab.evaluate(IN_THE_BROWSER, cases) == expected
    assert len({needed for needed, _ in expected}) > 100
