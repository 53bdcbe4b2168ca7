"""A comparison of pilots or forecasts, as blocks and as a page's view."""

from collections import Counter
from collections.abc import Iterator

from silab.analyses.across.results import Across, EffectAcross, InPilot, Pattern
from silab.analyses.effects.effect import described
from silab.analyses.ranking.blocks import settings_notes
from silab.designs.measures import measure_name
from silab.display import charts
from silab.display.blocks import Block, Notes, Table
from silab.display.charts import Entry, Mark, Series
from silab.display.drawing import Figure
from silab.display.formats import estimate, interval_text
from silab.display.views import Gallery, Opening, View

MOST_FIGURES = 60
OTHER_SIGN = Series("the other sign", "#b2352d", "D")
_MEANINGS = {
    Pattern.REVERSES: "One run's interval is above zero, and another's below.",
    Pattern.SIGN_CHANGES: "It is clear in some runs. Another has the other sign, which could be noise.",
    Pattern.SAME_SIGN: "No estimate has the other sign, but it is not clear in every run.",
    Pattern.HOLDS: "Every run's interval is on the same side of zero.",
    Pattern.UNCLEAR: "No run's interval leaves out zero.",
    Pattern.TOO_FEW: "Fewer than two runs have an estimate.",
}
_INTERVALS = {
    "pilot": "A pilot's 95% interval covers its own simulation's noise.",
    "forecast": "A forecast's 90% interval is for what a very large study of people would find.",
}


def across_blocks(found: Across) -> list[Block]:
    runs = [
        [
            run["name"],
            run["run"],
            run["kind"],
            run["model"],
            str(run["wording"]),
            run["strategy"],
            f"{run['subjects']:,}",
        ]
        for run in found["pilots"]
    ]
    patterns, estimates = [], []
    for effect in _in_order(found):
        labels = [_measure(effect), described(effect)]
        patterns.append([*labels, effect["pattern"], _where(effect)])
        for row in effect["pilots"]:
            estimates.append(
                [*labels, row["pilot"], _size(effect, row), interval_text(row["interval"], share=effect["is_share"])]
            )
            labels = ["", ""]
    noun, meanings = _noun(found), (f"{name.capitalize()}: {_MEANINGS[name]}" for name in _counts(found))
    return [
        Notes(verdict(found), found["warnings"]),
        Table(f"{noun.capitalize()}s", [noun, "folder", "kind", "model", "wording", "strategy", "n"], runs),
        settings_notes(found["settings"], [run["model"] for run in found["pilots"]]),
        Table("Does each effect hold?", ["measure", "contrast", "pattern", "where the sign changes"], patterns),
        Table(f"Each effect in each {noun}", ["measure", "contrast", noun, "estimate", "interval"], estimates),
        Notes("How to read this", [*meanings, *_cautions(found)]),
    ]


def verdict(found: Across) -> str:
    counts, total = _counts(found), len(found["across"])
    held, reversed_ = counts.get(Pattern.HOLDS, 0), counts.get(Pattern.REVERSES, 0)
    every = "both" if len(found["pilots"]) == 2 else f"all {len(found['pilots'])}"
    effects = "effects" if total > 1 else "effect"
    sentence = f"{held:,} of {total:,} {effects} {'holds' if held == 1 else 'hold'} in {every} {_noun(found)}s"
    if reversed_:
        sentence += f", and {reversed_:,} {'reverses' if reversed_ == 1 else 'reverse'}"
    return sentence


def across_view(found: Across) -> View:
    counts, drawn = _counts(found), list(enumerate(_in_order(found)[:MOST_FIGURES], start=1))
    galleries = []
    for pattern in counts:
        plots = [_plot(number, effect) for number, effect in drawn if effect["pattern"] == pattern]
        galleries.append(Gallery(pattern.capitalize(), _MEANINGS[pattern], plots))
    lines = [*found["warnings"], *_cautions(found)]
    if len(found["across"]) > MOST_FIGURES:
        lines.append(f"The first {MOST_FIGURES} effects are drawn. The tables have all.")
    tone = "poor" if Pattern.REVERSES in counts else "plain"
    numbers = [(f"{count:,}", pattern.value) for pattern, count in counts.items()]
    return View(Opening(verdict(found), tone, numbers, lines), galleries=galleries)


def _noun(found: Across) -> str:
    kinds = {run["kind"] for run in found["pilots"]}
    return kinds.pop() if len(kinds) == 1 else "run"


def _cautions(found: Across) -> Iterator[str]:
    yield from (_INTERVALS[kind] for kind in dict.fromkeys(run["kind"] for run in found["pilots"]))
    yield (
        "No interval is corrected for their number. That one run's leaves out zero and another's does not is no proof"
        " that they differ."
    )
    yield "Models can agree with each other and differ from people."


def _counts(found: Across) -> dict[Pattern, int]:
    counts = Counter(effect["pattern"] for effect in found["across"])
    return {pattern: counts[pattern] for pattern in Pattern if counts[pattern]}


def _in_order(found: Across) -> list[EffectAcross]:
    return [effect for pattern in Pattern for effect in found["across"] if effect["pattern"] == pattern]


def _measure(effect: EffectAcross) -> str:
    return measure_name(effect["id"], effect["share_of"])


def _where(effect: EffectAcross) -> str:
    if not (effect["positive"] and effect["negative"]):
        return ""
    return f"+ in {', '.join(effect['positive'])}; - in {', '.join(effect['negative'])}"


def _size(effect: EffectAcross, row: InPilot) -> str:
    return estimate(row["estimate"], share=effect["is_share"], signed=True)


def _plot(number: int, effect: EffectAcross) -> Figure:
    """The runs with the rarer sign are marked. Between as many of each, the first run's sign is the usual one."""
    first = next((row["estimate"] for row in effect["pilots"] if row["estimate"]), 0)
    usual, other = (effect["positive"], effect["negative"]) if first > 0 else (effect["negative"], effect["positive"])
    rarer = min(other, usual, key=len)
    rows = []
    for row in effect["pilots"]:
        mark = Mark(row["estimate"], row["interval"], OTHER_SIGN if row["pilot"] in rarer else Series())
        rows.append(Entry(row["pilot"], _size(effect, row), [mark]))
    tick = (lambda share: f"{100 * share:zg}") if effect["is_share"] else charts.tick_text
    return charts.forest(f"effect-{number}", (_measure(effect), described(effect)), rows, zero=True, tick=tick)
