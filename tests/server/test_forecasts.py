"""A forecast from a chat, with no key and no runs."""

import base64
import json
import random
import re
from types import SimpleNamespace

import pytest

from silab import Run
from silab.server.folders import Folders
from tests.choosing import of_plans, states
from tests.forecasts import CASES, OFFER, passing_forecast, random_forecast, reads_the_lever


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    monkeypatch.setenv("SILAB_RUNS", str(tmp_path / "runs"))
    return tmp_path / "runs"


def answer(prompt):
    return reads_the_lever(SimpleNamespace(prompt=prompt))["content"][0]["text"]


async def test_two_calls_give_calibrated_effects_a_size_and_a_plot(connect, runs):
    async with connect() as chat:
        asked = await chat.ask("get_forecast_prompt", design=OFFER, population="US nurses")
        arguments = {"design": asked["design_id"], "reply": answer(asked["prompt"])}
        result = await chat.client.call_tool("score_forecast", arguments)
        bare_list = json.loads(arguments["reply"])["forecasts"]
        by_text = await chat.ask("score_forecast", design=asked["design_id"], reply=bare_list)
    found = result.structured_content
    (effect,) = found["effects"]
    assert "secret" not in asked["prompt"].lower()
    assert (found["effects"] == by_text["effects"], found["population"], effect["raw"]) == (True, "US nurses", 0.3)
    assert effect["interval"][0] < effect["estimate"] < effect["raw"]
    assert (effect["called"], 100 < effect["people_needed"] < 160) == (True, True)
    assert Run(runs / found["run_id"]).summary["digest"] == found["digest"]
    assert "has seen the conversation" in found["warnings"][0]
    assert found["verdict"] == "The effect can be called."
    assert any(line.startswith(f"Field {effect['people_needed']} people") for line in found["advice"])
    assert base64.b64decode(result.content[1].data).startswith(b"\x89PNG")


async def test_another_reply_is_another_run_with_its_own_check(connect, runs):
    async with connect() as chat:
        prompt = (await chat.ask("get_forecast_prompt", design=OFFER))["prompt"]
        replies = (answer(prompt), random_forecast(prompt, random.Random(0)), answer(prompt))
        good, poor, again = [await chat.ask("score_forecast", design=OFFER, reply=reply) for reply in replies]
    assert (good == again, len(list(runs.iterdir()))) == (True, 2)
    assert (poor["effects"], poor["cells"], "No skill" in poor["check"]) == ([], [], True)


@pytest.mark.parametrize("reply", ["", "About half.", "{", [], {"forecasts": [{"id": "A1", "numbers": [40, 60]}]}])
async def test_a_reply_that_is_not_whole_is_refused(connect, reply, runs):
    async with connect() as chat:
        refusal = await chat.refusal("score_forecast", design=OFFER, reply=reply)
    assert re.search(r"not JSON with a list|B1 is secret_id in the cell secret_(low|high)", refusal)
    assert not runs.exists()


async def test_a_reply_is_not_scored_against_another_design(connect):
    swapped = OFFER.replace("at 40", "at X").replace("at 70", "at 40").replace("at X", "at 70")
    async with connect() as chat:
        reply = answer((await chat.ask("get_forecast_prompt", design=OFFER))["prompt"])
        assert "not the design" in await chat.refusal("score_forecast", design=swapped, reply=reply)
        assert "not known here" in await chat.refusal("score_forecast", design="design-123", reply=reply)


async def test_a_large_design_comes_in_pages_and_takes_a_reply_a_prompt(connect, monkeypatch):
    monkeypatch.setattr("silab.sittings.forecaster.MOST_CHARACTERS", 15_000)
    levels = {f"l{at}": f"A lever at {at}. {'Long. ' * 200}" for at in range(20, 36)}
    design = {
        "factors": {"f": levels},
        "vignette": "{f}",
        "questions": [{"id": "q", "text": "?", "options": ["Y", "N"]}],
    }
    async with connect() as chat:
        pages = [await chat.ask("get_forecast_prompt", design=design)]
        while offset := pages[-1]["next_offset"]:
            pages.append(await chat.ask("get_forecast_prompt", design=pages[0]["design_id"], offset=offset))
        replies = list(map(answer, "".join(one["prompt"] for one in pages).split("PROMPT ")[1:]))
        assert "2 prompts, and 1 replies" in await chat.refusal("score_forecast", design=design, reply=replies[0])
        found = await chat.ask("score_forecast", design=design, reply=replies)
    assert len(pages) > 1
    assert [effect["raw"] for effect in found["effects"] if effect["kind"] != "trend"] == pytest.approx(
        [step / 100 for step in range(1, 16)]
    )


async def test_the_reply_about_a_price_has_its_demand(connect):
    design = {
        "factors": {"price": {str(price): f"${price}" for price in (5, 10, 20)}},
        "vignette": "It costs {price}.",
        "questions": [{"id": "buy", "text": "Would you buy it?", "options": ["Yes", "No"]}],
        "analysis": {"buys": {"buy": "Yes"}},
    }
    async with connect() as chat:
        asked = await chat.ask("get_forecast_prompt", design=design)
        reply = passing_forecast(asked["prompt"], random.Random(0))
        found = await chat.ask("score_forecast", design=asked["design_id"], reply=reply)
    assert "revenue" in json.dumps(found["answer"])


async def test_only_files_in_the_allowed_folders_are_read(connect, tmp_path):
    (allowed := tmp_path / "allowed").mkdir()
    for folder in (allowed, tmp_path):
        (folder / "offer.yaml").write_text(OFFER)
    (allowed / "link.yaml").symlink_to(tmp_path / "offer.yaml")
    async with connect(folders=Folders.of([allowed], allowed / "runs")) as chat:
        for name in ("offer.yaml", str(allowed / "offer.yaml")):
            assert "A lever at 40" in (await chat.ask("get_forecast_prompt", design=name))["prompt"]
        for name in (str(tmp_path / "offer.yaml"), "../../offer.yaml", str(allowed / "link.yaml"), "a\0b"):
            assert "is outside the folders" in await chat.refusal("get_forecast_prompt", design=name)
        assert "is not in the folders" in await chat.refusal("get_forecast_prompt", design="typo.yaml")


async def test_a_chat_gets_a_conjoints_amces_means_and_values_in_money(connect):
    design = (CASES / "plans.yaml").read_text()
    async with connect() as chat:
        prompt = (await chat.ask("get_forecast_prompt", design=design))["prompt"]
        reply = states(of_plans)(SimpleNamespace(prompt=prompt))["content"][0]["text"]
        found = await chat.ask("score_forecast", design=design, reply=reply)
    assert (len(found["effects"]), len(found["cells"])) == (4, 7)
    assert "what each level is worth" in found["answer"][0]["title"]
    assert any("what people say" in line for line in found["warnings"])
