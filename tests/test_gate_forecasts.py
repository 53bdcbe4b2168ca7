"""A marked respondent and a marked bank study reach no request, page, bundle or chat reply of a forecast."""

from pathlib import Path

import pytest

from tests.forecasts import OFFER, reads_the_lever, write_toplines
from tests.marked import ALL_OF_THEM, STUDY, TOWN, chatting, leaks, marks_in, record, write_real_pack
from tests.scripted import subject

pytestmark = pytest.mark.usefixtures("blank_pngs")


@pytest.fixture
def requests(silab, claude):
    Path("offer.yaml").write_text(OFFER)
    return record(claude, reads_the_lever)


@pytest.fixture
def forecast(silab, claude, requests):
    return lambda *flags: silab("forecast", "offer.yaml", *claude.flags, "--out", "runs/forecast", *flags)


@pytest.fixture
def own_bank(silab, claude, requests):
    """Its studies have marked names and questions. Running it is its owner's yes to sending the questions."""
    toplines = Path(write_toplines("toplines.csv"))
    header, rows = toplines.read_text().split("\n", 1)
    toplines.write_text(f"{header}\n{rows.replace('study', STUDY).replace('Topic', STUDY)}")
    assert silab("bank", "add", "mine", toplines).code == 0
    assert silab("bank", "run", "mine", *claude.flags, "--repeats", 1, "--out", "runs/bank").code == 0
    assert marks_in(*requests) == {STUDY}
    requests.clear()


async def test_a_filter_that_one_respondent_meets_is_refused(claude, forecast, requests):
    write_real_pack()
    done = forecast("--pack", "pack", "--where", "age<31")
    async with chatting(claude) as chat:
        planned = {"kind": "forecast", "design": "offer.yaml", "pack": "pack", "dry_run": True}
        refusal = await chat("start_run", **planned, where=["age<31"], refused=True)

    assert (done.code, requests) == (2, [])
    assert "10" in done.err
    assert marks_in(refusal) == set()


@pytest.mark.parametrize("by", [(), ("town",)], ids=["margins", "groups"])
async def test_a_packs_rare_town_is_in_no_margin_and_no_group(silab, claude, forecast, requests, by):
    write_real_pack()
    done = forecast("--pack", "pack", *(("--by", *by) if by else ()))
    async with chatting(claude) as chat:
        replies = [
            await chat("start_run", kind="forecast", design="offer.yaml", pack="pack", by=list(by), dry_run=True),
            await chat("get_run", run_id="forecast"),
        ]

    assert done.code == 0, done.err
    assert "Berlin" in requests[0]
    assert TOWN not in marks_in(*requests, *replies)
    assert leaks(silab, "runs/forecast") == {}


async def test_only_fitted_constants_leave_a_users_bank(silab, claude, own_bank, forecast, requests):
    done = forecast("--bank", "mine")
    async with chatting(claude) as chat:
        replies = [
            await chat("start_run", kind="forecast", design="offer.yaml", bank="mine", dry_run=True),
            await chat("get_run"),
            await chat("get_run", run_id="forecast"),
            await chat("analyze_run", run_id="forecast", sample_size=True),
            await chat("get_forecast_prompt", design="offer.yaml"),
        ]

    assert done.code == 0, done.err
    assert marks_in(*requests, *replies) == set()
    assert leaks(silab, "runs/forecast") == {}


async def test_a_banks_own_run_shares_none_of_its_studies(silab, claude, own_bank):
    async with chatting(claude) as chat:
        replies = [
            await chat("start_run", kind="bank", bank="mine", seed=1, dry_run=True),
            await chat("get_run", run_id="bank"),
        ]

    assert marks_in(silab("export", "runs/bank").out) == {STUDY}
    assert marks_in(*replies) == set()
    assert leaks(silab, "runs/bank") == {}


async def test_related_studies_go_to_the_provider_alone(silab, claude, forecast):
    requests = record(claude, subject)
    rows = [
        f"{STUDY},{STUDY} topic{number}: do you agree?,,{option},{share},500"
        for number in range(8)
        for option, share in (("Yes", 20 + number), ("No", 80 - number))
    ]
    Path("survey.csv").write_text("\n".join(["study,question,condition,option,share,n", *rows]))
    assert silab("bank", "add", "mine", "survey.csv").code == 0
    assert silab("bank", "run", "mine", *claude.flags, "--repeats", 1, "--related").code == 0
    requests.clear()
    done = forecast("--bank", "mine", "--related")
    async with chatting(claude) as chat:
        reply = await chat("get_run", run_id="forecast")

    assert done.code == 0, done.err
    assert marks_in(*requests) == {STUDY}
    assert marks_in(reply) == set()
    assert leaks(silab, "runs/forecast") == {}


def test_the_people_behind_a_banks_study_go_nowhere(silab, claude, forecast, requests):
    rows = f"secret_low,Yes,{ALL_OF_THEM}\nsecret_high,No,{ALL_OF_THEM}\nsecret_low,No,\nsecret_high,Yes,\n" * 30
    Path("people.csv").write_text(f"secret_factor,secret_id,who\n{rows}")
    silab("bank", "add", "mine", write_toplines("toplines.csv"))
    assert silab("bank", "add", "mine", "offer.yaml", "people.csv", "--study", STUDY).code == 0
    assert silab("bank", "run", "mine", *claude.flags, "--repeats", 1, "--out", "runs/bank").code == 0
    assert forecast("--bank", "mine").code == 0
    assert silab("analyze", "runs/forecast", "--human", "people.csv").code == 0

    assert marks_in(*requests) == set()
    assert leaks(silab, "runs/forecast", "--human", "people.csv") == leaks(silab, "runs/bank") == {}
