"""A forecast with no key: the chat's own model answers the prompt, and silab calibrates and stores its reply."""

import json
from dataclasses import replace
from typing import Annotated, cast

from mcp.types import CallToolResult

from silab.analyses.effects.effect import is_clear
from silab.analyses.forecast.results import ForecastFigures
from silab.api.own_replies import OwnForecast
from silab.api.run import Run, headline_of
from silab.base.errors import InputError
from silab.base.marks import Phrase, Phrases, TextOrJson
from silab.recipes.forecast import ForecastOptions
from silab.server.folders import Folders
from silab.server.paging import Entry, Offset, page
from silab.server.run_replies import first_notes, with_chart
from silab.server.texts import text
from silab.tools import base
from silab.tools.base import WRITES, ToolReply, ToolServer

MOST_REMEMBERED = 50
PIECE = 2500  # characters, so that a page holds whole pieces in any script
MOST_CELLS_GIVEN = 40
EFFECT_KEYS = ("id", "share_of", "kind", "levels", "raw", "estimate", "interval", "sign_probability", "people_needed")


class Prompt(ToolReply):
    design_id: str
    prompt: str
    next_offset: int | None


class Scored(ToolReply):
    run_id: str
    digest: str
    effects: list[Entry]
    cells: list[Entry]


def add_forecast_tools(server: ToolServer, folders: Folders) -> None:
    issued: dict[str, OwnForecast] = {}

    def made(design: object, options: ForecastOptions = ForecastOptions()) -> OwnForecast:
        return OwnForecast(replace(options, design=folders.design(design)))

    def get_forecast_prompt(
        design: TextOrJson,
        population: Phrase = None,
        answer: Phrases = [],  # noqa: B006
        media: Phrase = None,
        allow_missing: bool = False,
        offset: Offset = 0,
    ) -> Annotated[CallToolResult, Prompt]:
        options = ForecastOptions(
            population=population, answer=answer, media=media and folders.find(media), allow_missing=allow_missing
        )
        forecast = issued.get(str(design)) or made(design, options)
        issued.pop(forecast.design_id, None)
        issued[forecast.design_id] = forecast
        for oldest in list(issued)[:-MOST_REMEMBERED]:
            del issued[oldest]
        count, prompts = len(forecast.prompts), forecast.prompts
        if count > 1:
            prompts = [f"PROMPT {number} OF {count}\n{prompt}" for number, prompt in enumerate(prompts, start=1)]
        whole = "\n\n".join(prompts)
        pieces, next_offset = page((at, {"text": whole[at : at + PIECE]}) for at in range(offset, len(whole), PIECE))
        then = "more_prompt" if next_offset else "answer_prompts" if count > 1 else "answer_prompt"
        return base.reply(
            {
                "design_id": forecast.design_id,
                "prompt": "".join(str(piece["text"]) for piece in pieces),
                "next_offset": next_offset,
                "next": text(then),
                "warnings": first_notes(forecast.notes),
            }
        )

    def score_forecast(design: TextOrJson, reply: TextOrJson) -> Annotated[CallToolResult, Scored]:
        forecast = issued.get(str(design))
        if not forecast and str(design).startswith("design-") and "." not in str(design):
            raise InputError("This design_id is not known here. Call get_forecast_prompt with the design again.")
        if not forecast:
            forecast = made(design)
            # In another design the same letters may stand for other conditions.
            if issued and forecast.design_id not in issued:
                raise InputError("This is not the design that get_forecast_prompt was given. Send its design_id.")
            forecast = issued.get(forecast.design_id, forecast)
        run = forecast.answered(_replies(str(reply)), folders.runs)
        return with_chart(_scored(run), headline_of(run))

    server.offer(get_forecast_prompt, text("get_forecast_prompt"))
    server.offer(score_forecast, text("score_forecast"), WRITES)


def _replies(sent: str) -> list[str]:
    """One reply, a list of them, or one reply's bare list of entries."""
    try:
        data = json.loads(sent)
    except (ValueError, RecursionError):
        return [sent]  # the reader says what is wrong
    if not isinstance(data, list):
        return [sent]
    if all(isinstance(entry, dict) and "id" in entry for entry in data):
        return [json.dumps({"forecasts": data})]
    return [reply if isinstance(reply, str) else json.dumps(reply) for reply in data]


def _scored(run: Run) -> dict[str, object]:
    found = cast(ForecastFigures, run.summary)
    effects: list[Entry] = [
        {**{key: value for key, value in effect.items() if key in EFFECT_KEYS}, "called": is_clear(effect)}
        for effect in found["effects"]
    ]
    cells: list[Entry] = [
        {"id": question["id"], "levels": cell["levels"]}
        | ({"mean": cell["mean"], "sd": cell["sd"]} if cell["mean"] else {"shares": cell["shares"]})
        for question in found["questions"]
        for cell in question["cells"]
    ]
    shown, _ = page(enumerate(map(_rounded, effects)))
    shown_cells, _ = page(enumerate(map(_rounded, cells[:MOST_CELLS_GIVEN])), size=base.MOST_REPLY_BYTES // 4)
    is_cut = len(shown) < len(found["effects"]) or len(shown_cells) < len(cells)
    cut = [text("forecast_cut")] if is_cut else []
    return {
        "run_id": run.path.name,
        "folder": str(run.path),
        "date": found["date"],
        "digest": found["digest"],
        "check": found["calibration"]["sentence"],
        "population": found["population"][:200],
        "effects": shown,
        "cells": shown_cells,
        "how_to_read": text("forecast_key"),
        "outside_what_was_checked": [line[:400] for line in found["outside"]],
        "warnings": [text("own_forecast"), *(line[:300] for line in found["warnings"][:5]), *cut],
    }


def _rounded(entry: Entry) -> Entry:
    return dict(json.loads(json.dumps(entry), parse_float=lambda number: float(f"{float(number):.4g}")))
