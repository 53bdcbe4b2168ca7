"""The result of `silab compare` as blocks."""

from silab.analyses.ranking.results import Difference, RunRanking, Standing
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import figure, span
from silab.journal.manifest import setting_text
from silab.populations.packs import GENERATED_NOTE

MOST_IN_ALL_PAIRS = 5
_MEASURES = {"score": ("score (0 to 100)", "protocols"), "exact_match": ("exact match (%)", "items")}
_UNTESTED = {"score": "one prompt repeated", "exact_match": "the same for every persona"}


def ranking_blocks(result: RunRanking) -> list[Block]:
    ranking, (measure, parts) = result["ranking"], _MEASURES[result["measure"]]
    ranks = {standing["name"]: rank for rank, standing in enumerate(ranking, start=1)}
    every_pair = len(ranking) <= MOST_IN_ALL_PAIRS
    untested = _UNTESTED[result["measure"]]
    differences = [
        [f"#{first} - #{second}", *_reading(pair, first, untested)]
        for pair in result["differences"]
        for first, second in [(ranks[pair["first"]], ranks[pair["second"]])]
        if every_pair or 1 in (first, second, abs(second - first))
    ]
    blocks: list[Block] = [
        Table(
            f"Ranked by {measure}, on shared {parts}: {len(result['shared'])}",
            ["", "run", "result", "95% interval", "chance", "n", "usable"],
            [[f"#{ranks[standing['name']]}", standing["name"], *_standing(standing)] for standing in ranking],
        ),
        Table("Differences", ["", "difference", "95% interval", "paired", "verdict"], differences),
    ]
    if result["measure"] == "score" and len(result["shared"]) > 1:
        rows = [
            [name, *(figure(standing["protocols"][name], ".1f") for standing in ranking)] for name in result["shared"]
        ]
        blocks.append(Table("By protocol", ["protocol", *(f"#{rank}" for rank in ranks.values())], rows))
    notes = list(result["warnings"])
    if len(ranking) > 2:
        notes.append("Each interval stands alone: among many pairs of equals, some will look different by chance.")
    notes += [] if every_pair else ["Each is set beside the first and the next. --json has every pair."]
    notes += [GENERATED_NOTE] if any(standing["generated"] for standing in ranking) else []
    return [
        *blocks,
        settings_notes(result["settings"], [standing["model"] for standing in ranking]),
        *([Notes("Notes", notes)] if notes else []),
    ]


def _standing(standing: Standing) -> list[str]:
    usable = f"{standing['usable']:,}/{standing['answers']:,}"
    return [
        figure(standing["value"], ".1f"),
        span(standing["interval"], "z.1f"),
        figure(standing["chance"], ".1f"),
        f"{standing['n']:,}",
        usable,
    ]


def _reading(difference: Difference, first: int, untested: str) -> list[str]:
    verdict = f"#{first} is ahead" if difference["clear"] else "cannot be told from noise"
    if difference["difference"] is None:
        verdict = "no test: too few answers in common"
    elif difference["interval"] is None and difference["difference"]:
        verdict = f"no test: {untested}"
    paired = f"{difference['paired']:,} personas" if difference["paired"] else "no"
    return [figure(difference["difference"], "+.1f"), span(difference["interval"], "z.1f"), paired, verdict]


def settings_notes(settings: dict[str, dict[str, object]], models: list[str]) -> Notes:
    lines = [
        f"{name.replace('_', '-')}: {'; '.join(f'{setting_text(value)} in {run}' for run, value in values.items())}."
        for name, values in settings.items()
    ]
    if len(settings.keys() - {"reported model"}) > 1:
        lines.append("More than one setting differs, so a difference cannot be put down to any one of them.")
    same = [] if "model" in settings else [f"The model is {models[0]} throughout."]
    return Notes("Settings that differ", [*(lines or ["None."]), *same])
