"""A forecast as blocks."""

from collections.abc import Iterator, Sequence

from silab.analyses.effects.blocks import MOST_CELLS_SHOWN, MOST_TEXT, effect_name
from silab.analyses.forecast.results import (
    AgainstPeople,
    Beside,
    CellForecast,
    EffectForecast,
    Figure,
    ForecastFigures,
    QuestionForecast,
)
from silab.designs.measures import cell_name, measure_name
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import NONE, compact, estimate, figure, span

MOST_SHARE_COLUMNS = 11
PERCENTILES = (10, 50, 90)


def name_of(effect: EffectForecast | Beside) -> str:
    return f"{measure_name(effect['id'], effect['share_of'])}: {effect_name(effect)}"


def is_called(effect: EffectForecast) -> bool:
    """Its interval is clear of zero."""
    low, high = effect["interval"] or (0, 0)
    return low > 0 or high < 0


def _sign(effect: EffectForecast) -> str:
    if effect["estimate"] is None:
        return NONE
    if not is_called(effect):
        return "cannot call"
    return "higher" if effect["estimate"] > 0 else "lower"


def _ends(found: Figure, *, share: bool) -> str:
    return span(found["interval"], lambda end: estimate(end, share=share).rstrip("%"))


def forecast_blocks(found: ForecastFigures) -> list[Block]:
    title = f"Forecast: {found['title']}" if found["title"] else "Forecast"
    if not found["questions"]:
        return [Notes(title, [found["calibration"]["sentence"]])]
    blocks: list[Block] = [Notes(title, [f"For {found['population']}, in {found['as_of']}."])]
    if "human" in found:
        blocks += _against_people(found["human"])
    if found["effects"]:
        blocks.append(_effects(found["effects"]))
    blocks.append(Notes("", [found["calibration"]["sentence"], *found["warnings"]]))
    blocks += [block for question in found["questions"] for block in _question(question)]
    if found["outside"]:
        blocks.append(Notes("Outside what was checked", found["outside"]))
    return [*blocks, Notes("How to read this", list(_key(found)))]


def _effects(effects: Sequence[EffectForecast]) -> Table:
    calibrated = any(effect["interval"] for effect in effects)
    rows = []
    for effect in effects:
        share, people = effect["share_of"] is not None, effect["people_needed"]
        size = estimate(effect["estimate"] if calibrated else effect["raw"], share=share, signed=True)
        rows.append([name_of(effect), size, _ends(effect, share=share), _sign(effect), f"{people:,}" if people else ""])
    if not calibrated:
        return Table("Effects", ["effect", "raw"], [row[:2] for row in rows])
    return Table("Effects", ["effect", "forecast", "90%", "call", "people needed"], rows)


def _last_words(text: str) -> str:
    """A question ends its text, after whatever was read before it."""
    text = " ".join(text.split())
    if len(text) <= MOST_TEXT:
        return text
    cut_word, _, rest = text[-MOST_TEXT:].partition(" ")
    return f"... {rest or cut_word}"


def _question(question: QuestionForecast) -> Iterator[Block]:
    text = _last_words(question["text"])
    named = [(cell_name(cell["levels"]), cell) for cell in question["cells"]]
    yield from _cells(f"{question['id']}: {text}", named, amounts=question["amounts"])
    named = [
        (", ".join([group, *cell["levels"].values()]), cell)
        for group, cells in question["groups"].items()
        for cell in cells
    ]
    yield from _cells(f"{question['id']}, by group", named, amounts=question["amounts"])


def _cells(title: str, named: Sequence[tuple[str, CellForecast]], *, amounts: bool) -> Iterator[Block]:
    named = [(name, cell) for name, cell in named if cell["replies"]]
    if len(named) > MOST_CELLS_SHOWN:
        yield Notes(title, [f"Its {len(named):,} cells are in the JSON."])
        return
    labels = [] if amounts else list(dict.fromkeys(label for _, cell in named for label in cell["shares"]))
    if any(cell["mean"] for _, cell in named):
        spread = (
            [f"{one}th percentile" for one in PERCENTILES] if amounts else labels * (len(labels) <= MOST_SHARE_COLUMNS)
        )
        rows = []
        for name, cell in named:
            mean = cell["mean"] or Figure(estimate=None, interval=None)
            shares = (figure(cell["shares"][label]["estimate"], ".0%") for label in spread)
            row = [name, estimate(mean["estimate"]), _ends(mean, share=False), estimate(cell["sd"])]
            rows.append([*row, *(_percentiles(cell) if amounts else shares)])
        yield Table(title, ["cell", "mean", "90%", "sd", *spread], rows)
    elif named:
        rows = [
            [name, label, estimate(share["estimate"], share=True), _ends(share, share=True)]
            for name, cell in named
            for label, share in cell["shares"].items()
        ]
        yield Table(title, ["cell", "answer", "share", "90%"], rows)


def _percentiles(cell: CellForecast) -> Iterator[str]:
    for percentile in PERCENTILES:
        below = 0.0
        for amount, share in cell["shares"].items():
            if (below := below + (share["estimate"] or 0)) >= percentile / 100 - 1e-9:
                yield compact(float(amount))
                break


def _against_people(human: AgainstPeople) -> Iterator[Block]:
    lines = []
    if human["rmse"] is not None:
        lines.append(
            f"The forecast missed their effects by {human['rmse']:.1f} points in 100, and guessing no effect by"
            f" {human['rmse_no_effect']:.1f}. Both include the people's own noise."
        )
    if judged := [effect["inside"] for effect in human["effects"] if effect["inside"] is not None]:
        lines.append(f"{sum(judged):,} of {len(judged):,} effects fell in its 90% interval, allowing for that noise.")
    if human["rmse_levels"] is not None:
        lines.append(f"It missed their cells' means and shares by {human['rmse_levels']:.1f} points in 100.")
    if human["distance"] is not None:
        lines.append(
            f"In a typical cell, {human['distance']:.0%} of the answers would have to move for the two to agree."
        )
    yield Notes(f"Against the people in {human['file']}", [*lines, *human["notes"]])
    rows = []
    for effect in human["effects"]:
        share = effect["share_of"] is not None
        forecast, people = (
            f"{estimate(size['estimate'], share=share, signed=True)} ({_ends(size, share=share)})"
            for size in (effect["forecast"], effect["people"])
        )
        rows.append([name_of(effect), people, forecast])
    if rows:
        yield Table("Effects, with 90% intervals", ["effect", "people", "forecast"], rows)
    rows = [
        [
            measure_name(cell["id"], cell["share_of"]),
            cell_name(cell["levels"]),
            f"{cell['n']:,}",
            *(estimate(level, share=cell["share_of"] is not None) for level in (cell["forecast"], cell["people"])),
        ]
        for cell in human["cells"]
    ]
    yield Table("Cells", ["measure", "cell", "people", "forecast", "observed"], rows)


def _key(found: ForecastFigures) -> Iterator[str]:
    calibrated = found["calibration"]["slope"] is not None
    if calibrated:
        yield "An interval is for what a very large study of people would find. A real sample adds its own noise."
    if calibrated and found["effects"]:
        yield (
            'An effect is called where its interval is clear of zero. "People needed" is the size of a whole study'
            " with an 80% chance of a significant result. `silab power` gives other sizes."
        )
    if any(len(effect["levels"]) > 1 for effect in found["effects"]):
        yield "A main effect averages over the other factors, and an interaction is a difference of differences."
    yield "Off-scale answers count in the cells' shares, and are left out of means and effects."
    if calibrated and found["digest"]:
        yield f"To register this forecast, give its date, {found['date']}, and its digest, {found['digest']}."
