"""A chat is advised in the names of its own tools."""

import json

import pytest

from silab.server.advice import in_chat_words
from tests.forecasts import OFFER
from tests.server.test_forecasts import answer, runs  # noqa: F401


@pytest.mark.parametrize(
    ("terminal", "chat"),
    [
        ("Give `silab power` the smallest --effect.", "Give `analyze_run` the smallest `effect`."),
        ("Plan with `silab power --effect`.", "Plan with `analyze_run` and its `effect`."),
        ("Give your own with --question ID --sd SD.", "Give your own with `question` and `sd`."),
        ("Give --n 40, or --prolific-code CODE.", "Give `n` 40, or `prolific_code`."),
        ("Run silab pilot d.yaml --n 8 again.", "Run silab pilot d.yaml --n 8 again."),
        ("Fine--by me. See --no-json.", "Fine--by me. See --no-json."),
    ],
)
def test_commands_become_tools_and_flags_their_arguments(terminal, chat):
    assert in_chat_words(terminal) == chat


async def test_results_sizes_and_refusals_name_no_command(connect):
    async with connect() as chat:
        asked = await chat.ask("get_forecast_prompt", design=OFFER)
        run_id = (await chat.ask("score_forecast", design=asked["design_id"], reply=answer(asked["prompt"])))["run_id"]
        results = await chat.ask("analyze_run", run_id=run_id)
        sizes = await chat.ask("analyze_run", run_id=run_id, sample_size=True)
        recruited = await chat.ask("analyze_run", run_id=run_id, screened=0.5)
        refusal = await chat.refusal("analyze_run", run_id=run_id, sd=-1)
    assert "`analyze_run` gives other sizes" in json.dumps(results)
    assert "`screened` and `failed`" in json.dumps(sizes)
    assert "50% are screened out" in json.dumps(recruited)
    assert "`sd` must be" in refusal
