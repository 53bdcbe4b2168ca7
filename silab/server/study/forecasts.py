"""A forecast with no key: the chat or its subagent answers the prompt, and silab calibrates and stores the reply."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, cast

from mcp.types import CallToolResult

from silab.api.own_replies import OwnReplies
from silab.api.run import Run
from silab.api.shared import Shared
from silab.base.errors import InputError
from silab.base.marks import Phrase, Phrases, TextOrJson
from silab.recipes.forecast import ForecastOptions
from silab.server.app import SHOWS_PAGE
from silab.server.paging import Entry, Offset, page
from silab.server.run_replies import first_notes, sections, with_view
from silab.server.study.desk import Desk, Prompt
from silab.server.texts import text
from silab.tools import base
from silab.tools.base import WRITES, Call, ToolReply, ToolServer

EFFECT_KEYS = ("id", "share_of", "kind", "levels", "raw", "estimate", "interval", "sign_probability", "people_needed")
# With the sentences beside them, these stay within a reply.
MOST_BYTES = {"answer": 2500, "effects": 7000, "ranking": 3000, "cells": 2500}


class Scored(ToolReply):
    run_id: str
    digest: str | None = None
    effects: list[Entry] = []
    cells: list[Entry] = []


def add_forecast_tools(server: ToolServer, desk: Desk) -> None:
    def get_forecast_prompt(
        design: TextOrJson,
        population: Phrase = None,
        subagent: bool = False,
        answer: Phrases = [],  # noqa: B006
        media: Phrase = None,
        allow_missing: bool = False,
        ordered: Phrases = [],  # noqa: B006
        unordered: Phrases = [],  # noqa: B006
        off_scale: Phrases = [],  # noqa: B006
        offset: Offset = 0,
    ) -> Annotated[CallToolResult, Prompt]:
        arguments: dict[str, Any] = {
            "population": population,
            "answer": answer,
            "media": media and desk.folders.find(media),
            "allow_missing": allow_missing,
            "ordered": ordered,
            "unordered": unordered,
            "off_scale": off_scale,
        }
        given = {name: value for name, value in arguments.items() if value}
        asked = desk.find(design)
        if not (asked and isinstance(asked.options, ForecastOptions)):
            asked = OwnReplies(ForecastOptions(design=desk.design(design), **given), handed_off=subagent)
        elif given or subagent:
            asked = OwnReplies(replace(asked.options, **given), handed_off=subagent or asked.handed_off)
        if not subagent:
            return desk.prompt(asked, offset, text("answer_forecast"))
        desk.remember(asked)
        then = text("hand_off", design_id=asked.id)
        return base.reply({"design_id": asked.id, "next": then, "warnings": first_notes(asked.notes)})

    def score_forecast(call: Call, design: TextOrJson, reply: TextOrJson) -> Annotated[CallToolResult, Scored]:
        asked = desk.find(design) or _asked_about(desk, design)
        if not isinstance(asked.options, ForecastOptions):
            raise InputError("This id is of a review or a draft. Send its reply to submit_reply.")
        return scored(asked, desk.answered(asked, reply), call)

    server.offer(get_forecast_prompt, text("get_forecast_prompt"))
    server.offer(score_forecast, text("score_forecast"), WRITES, SHOWS_PAGE)


def _asked_about(desk: Desk, design: object) -> OwnReplies:
    """The prompt of a design that is given whole. In another prompt the same letters may stand for other conditions."""
    options = ForecastOptions(design=desk.folders.design(design))
    issued = [asked for asked in desk.issued.values() if isinstance(asked.options, ForecastOptions)]
    if not issued:
        return OwnReplies(options)
    same = [asked for asked in issued if cast(ForecastOptions, asked.options).design == options.design]
    if not same:
        same = [asked for asked in issued if asked.id == OwnReplies(options).id]
    if len(same) != 1:
        raise InputError("This is not the design of just one prompt of get_forecast_prompt. Send its design_id.")
    return same[0]


def scored(asked: OwnReplies, run: Run, call: Call | None = None) -> CallToolResult:
    if asked.handed_off:  # a subagent that saw the figures and the conditions' names could send another reply
        return base.reply({"run_id": run.path.name, "next": text("handed_in"), "warnings": []})
    shared = Shared(run)
    return with_view(call, _figures(shared), shared)


def _figures(shared: Shared) -> dict[str, object]:
    from silab.analyses.curves.blocks import amount_cautions
    from silab.analyses.effects.effect import is_clear

    assert shared.results
    found, lead = shared.results.shown.json(), shared.results.shown.lead
    assert lead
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
    cells += [
        {"id": mean["id"], "levels": {mean["attribute"]: mean["level"]}}
        | {"marginal_mean": {"estimate": mean["estimate"], "interval": mean["interval"]}}
        for mean in found.get("conjoint", {}).get("marginal_means", ())
        if not mean["group"]
    ]
    answer = [block for analysis, own in shared.results.shown.contributions for block in analysis.answer(own)]
    whole = {"answer": list(sections(answer)), "effects": effects, "ranking": found.get("ranking", []), "cells": cells}
    shown = {key: _within(entries, MOST_BYTES[key]) for key, entries in whole.items()}
    about_amounts = amount_cautions(found["amounts"]) if "amounts" in found else []
    warnings = first_notes([*found["warnings"], *about_amounts], 300)
    if any(len(shown[key]) < len(whole[key]) for key in whole):
        warnings.append(text("forecast_cut"))
    return {
        "run_id": shared.run.path.name,
        "folder": str(shared.run.path),
        "date": found["date"],
        "digest": found["digest"],
        "verdict": shared.results.headline,
        "advice": first_notes([*lead.requests, *lead.legend, *lead.advice], 400),
        "check": found["calibration"]["sentence"],
        "population": found["population"][:200],
        **shown,
        "how_to_read": text("forecast_key"),
        "outside_what_was_checked": first_notes(found["outside"], 300),
        "next": text("forecast_made"),
        "warnings": warnings,
    }


def _within(entries: Sequence[Entry], size: int) -> list[Entry]:
    """The first that fit, rounded. A page always takes one, however large."""
    taken, _ = page(enumerate(map(_rounded, entries)), size)
    return taken if len(base.compact(taken).encode()) <= size + 1 else []


def _rounded(entry: Entry) -> Entry:
    return dict(json.loads(json.dumps(entry), parse_float=lambda number: float(f"{float(number):.4g}")))
