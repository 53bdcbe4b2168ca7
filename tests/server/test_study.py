"""Drafts, reviews, sizes and people's answers from a chat, with no key and no runs."""

import json
import shutil
from pathlib import Path

import pytest

from silab import Run
from silab.base.files import parse_yaml
from silab.server.folders import Folders
from silab.tools.base import compact
from tests.conftest import ROOT
from tests.forecasts import OFFER
from tests.recipes import test_draft
from tests.server.test_forecasts import answer

IDEA = {
    "hypothesis": "Zebras expect more.",
    "factors": {"lever": {"secret_low": "A lever at 40", "secret_high": "A lever at 70"}},
    "vignette": "{lever}.",
    "questions": [{"id": "take", "text": "Surely you agree?", "options": ["Yes", "No"]}],
}


@pytest.fixture
def chatting(connect, tmp_path):
    return lambda **limits: connect(folders=Folders.of([tmp_path], tmp_path / "runs"), **limits)


async def test_an_idea_is_reviewed_forecast_sized_fielded_and_set_beside_people(chatting, tmp_path):
    finding = {"id": "take", "kind": "leading", "severity": "serious", "harm": "It pushes.", "rewrite": "Do you agree?"}
    rows = ["secret_low,Yes", "secret_low,No", "secret_high,Yes", "secret_high,Yes", "secret_high,No"] * 6
    (tmp_path / "people.csv").write_text("\n".join(["lever,take,mail", *(f"{row},ann@example.org" for row in rows)]))
    async with chatting() as chat:
        review = await chat.ask("review_design", design=IDEA)
        assert "submit_reply" in await chat.refusal("score_forecast", design=review["design_id"], reply="{}")
        reviewed = await chat.ask("submit_reply", design_id=review["design_id"], reply={"findings": [finding]})
        asked = await chat.ask("get_forecast_prompt", design=review["design_id"])
        run_id = (await chat.ask("submit_reply", design_id=asked["design_id"], reply=answer(asked["prompt"])))["run_id"]
        sizes = [await chat.ask("analyze_run", run_id=run_id, effect=0.1, power=power) for power in (0.8, 0.9)]
        fielded = await chat.ask("field_study", run_id=run_id, n=300)
        survey, registration, *_ = map(Path, fielded["files"])
        written = registration.read_text(encoding="utf-8")
        registration.write_text("Filled in.")
        assert await chat.ask("field_study", run_id=run_id, n=300) == fielded
        assert (await chat.ask("check_design", design=str(survey)))["runs"]
        beside = await chat.ask("analyze_run", run_id=run_id, human="people.csv")
        alone = await chat.ask("analyze_run", design=asked["design_id"], human="people.csv")
    assert ("Zebras" in review["prompt"], "Zebras" in asked["prompt"]) == (True, False)
    assert "Do you agree?" in compact(reviewed["results"])
    assert ("Zebras" in written, "300" in written, registration.read_text()) == (True, True, "Filled in.")
    assert "has seen the conversation" in written
    assert len(fielded["blanks"]) == written.count("FILL IN") > 0
    assert sizes[0]["results"][0] != sizes[1]["results"][0]
    for result in (beside, alone):
        assert "+16.7" in compact(result)
        assert "ann@" not in compact(result)


async def test_a_document_is_drafted_and_its_design_can_be_checked(chatting, tmp_path):
    (tmp_path / "parks.txt").write_text(test_draft.DOCUMENT)
    async with chatting() as chat:
        asked = await chat.ask("draft_design", file="parks.txt")
        assert "of a draft" in await chat.refusal("check_design", design=asked["design_id"])
        drafted = await chat.ask("submit_reply", design_id=asked["design_id"], reply=test_draft.reply())
        assert (await chat.ask("check_design", design=drafted["design_file"]))["runs"]
        (tmp_path / "people.csv").write_text("name\nAnn\n")
        for name in ("people.csv", f"{drafted['run_id']}/report.html"):
            assert "may hold people's answers" in await chat.refusal("draft_design", file=name)
    assert drafted["results"][-1]["lines"] == Path(drafted["design_file"]).read_text(encoding="utf-8").splitlines()


async def test_a_surveys_plan_can_be_amended_as_text(chatting, tmp_path):
    (tmp_path / "deep").mkdir()
    shutil.copy(ROOT / "examples/library.qsf", tmp_path / "deep")
    async with chatting() as chat:
        plan = parse_yaml(
            "\n".join((await chat.ask("draft_design", file="deep/library.qsf"))["results"][0]["lines"]), ""
        )
        review = await chat.ask("review_design", design=plan | {"hypothesis": "Zebras expect more."})
        assert "is outside" in await chat.refusal("check_design", design={"design": str(ROOT / "examples/library.qsf")})
    assert "Zebras" in review["prompt"]


async def test_a_subagent_gets_no_name_and_no_figure_and_the_run_says_who_answered(chatting, tmp_path):
    async with chatting() as chat:
        handed = await chat.ask("get_forecast_prompt", design=IDEA, subagent=True)
        asked = await chat.ask("get_forecast_prompt", design=handed["design_id"])
        partial = json.dumps({"forecasts": [{"id": "A1", "numbers": [40, 60]}]})
        refusal = await chat.refusal("score_forecast", design=asked["design_id"], reply=partial)
        stored = await chat.ask("score_forecast", design=asked["design_id"], reply=answer(asked["prompt"]))
        told = await chat.ask("analyze_run", run_id=stored["run_id"])
        own = await chat.ask("get_forecast_prompt", design=IDEA)
        assert "Send its design_id" in await chat.refusal("score_forecast", design=IDEA, reply=answer(own["prompt"]))
        seen = await chat.ask("score_forecast", design=own["design_id"], reply=answer(own["prompt"]))
    assert "prompt" not in handed
    assert not [
        word for word in ("Zebra", "secret", "estimate") if word in compact([refusal, stored, asked["warnings"]])
    ]
    blind = [Run(tmp_path / "runs" / run["run_id"]).summary["forecaster"]["blind"] for run in (stored, seen)]
    assert blind == [None, False]
    assert "silab cannot see" in told["warnings"][0]


async def test_an_option_that_comes_with_an_id_makes_another_prompt(chatting):
    async with chatting() as chat:
        first = await chat.ask("get_forecast_prompt", design=OFFER, population="Democrats")
        second = await chat.ask("get_forecast_prompt", design=first["design_id"], population="Republicans")
        stored = await chat.ask("score_forecast", design=first["design_id"], reply=answer(first["prompt"]))
    assert (stored["population"], "Republicans" in second["prompt"]) == ("Democrats", True)


async def test_a_limited_server_reads_no_run_that_has_personas(chatting, silab, claude, tmp_path):
    (design := tmp_path / "offer.yaml").write_text(OFFER)
    assert silab("pilot", design, "--n", 2, "--out", tmp_path / "runs/pilot", *claude.flags).code == 0
    async with chatting(modules=["health"]) as limited, chatting() as whole:
        assert "is limited" in await limited.refusal("analyze_run", run_id="pilot", by="party")
        assert (await whole.ask("analyze_run", run_id="pilot"))["results"]
