"""A pilot's results as blocks."""

from collections.abc import Iterator, Sequence

from silab.analyses.captions import cells_in_json
from silab.analyses.effects.gathered import MOST_QUOTED
from silab.analyses.effects.results import (
    Asked,
    Contrasted,
    Mean,
    MeasureFigures,
    PilotFigures,
    QuestionFigures,
    Topline,
)
from silab.analyses.fidelity.blocks import score_blocks
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import NONE, estimate, span
from silab.stats.cells import HIGHEST_INTERACTION

MOST_CELLS_SHOWN = 64
MOST_TEXT = 200


def _ends(ends: Sequence[float] | None, *, share: bool = False) -> str:
    return span(ends, lambda end: estimate(end, share=share).rstrip("%"))


def _estimates(
    title: str, columns: list[str], rows: Sequence[tuple[list[str], Mean]], *, share: bool, signed: bool = False
) -> Table:
    """Each row's labels, then its estimate and interval and, where answers were lost, their number and the bounds."""
    lossy = any(found["unusable"] for _, found in rows)
    return Table(
        title,
        [*columns, "95%", *["unusable", "bounds"] * lossy],
        [
            [
                *labels,
                estimate(found["estimate"], share=share, signed=signed),
                _ends(found["interval"], share=share),
                *[f"{found['unusable']:,}", _ends(found["bounds"], share=share)] * lossy,
            ]
            for labels, found in rows
        ],
    )


def effect_name(effect: Contrasted) -> str:
    """A simple effect ends with the one level of its moderator."""
    named = [f"{factor} ({' - '.join(levels)})" for factor, levels in effect["levels"].items()]
    if effect["kind"] != "simple effect":
        return " x ".join(named)
    *_, (moderator, (level,)) = effect["levels"].items()
    return f"{' x '.join(named[:-1])} where {moderator} is {level}"


def measure_name(question: Asked, share_of: str | None, *, with_strategy: bool) -> str:
    name = f"{question['id']} = {share_of}" if share_of else question["id"]
    return f"{name}, {question['strategy']}" if with_strategy else name


def has_strategies(questions: Sequence[Asked]) -> bool:
    return len({question["strategy"] for question in questions}) > 1


def pilot_blocks(summary: PilotFigures) -> list[Block]:
    questions = summary["questions"]
    several = has_strategies(questions)
    blocks: list[Block] = [Notes(summary["title"] or "Pilot", [*summary["warnings"], *summary["doubts"]])]
    blocks += [block for scores in summary.get("scores", {}).values() for block in score_blocks(scores)]
    for question in questions:
        blocks += _topline(question, summary["by"], several)
        for measure in question["measures"]:
            blocks += _experiment(measure_name(question, measure["share_of"], with_strategy=several), measure)
    return [*blocks, *[Notes("How to read this", list(_key(summary)))] * bool(questions)]


def _topline(question: QuestionFigures, by: str | None, several: bool) -> Iterator[Block]:
    text = " ".join(question["text"].split())
    if len(text) > MOST_TEXT:  # the question itself is at the end
        text = "..." + text[-MOST_TEXT:].split(" ", 1)[-1]
    title = f"{measure_name(question, None, with_strategy=several)}: {text}"
    usable = f"{question['n']:,} of {sum(question['answers'].values()):,} usable"
    facts = [f"{usable}; effective n {question['effective_n']:,.0f}{', weighted' if question['weighted'] else ''}."]
    if mean := question["mean"]:
        ends = _ends(mean["interval"]) + (f"; bounds {_ends(mean['bounds'])}" if mean["bounds"] else "")
        facts.append(f"Mean {estimate(mean['estimate'])} (95%: {ends}), sd {estimate(question['sd'])}.")
    if len(question["quoted"]) == MOST_QUOTED < question["n"]:
        facts.append(f"These are the first {MOST_QUOTED} answers. The export has all.")
    quotes = [quote if len(quote) <= MOST_TEXT else f"{quote[:MOST_TEXT]}..." for quote in question["quoted"]]
    yield Notes(title, [" ".join(facts), *(f'"{quote}"' for quote in quotes)])
    if question["shares"] and question["n"]:
        shares = [([label], share) for label, share in question["shares"].items()]
        yield _estimates("", ["answer", "share"], shares, share=True)
    if groups := question["groups"]:
        labels = [] if mean else list(question["shares"])
        columns = [str(by), "n", "effective n", *(["mean", "95%"] if mean else labels)]
        yield Table(
            f"{question['id']} by {by}", columns, [_group(name, one, mean, labels) for name, one in groups.items()]
        )


def _group(name: str, group: Topline, has_mean: object, labels: list[str]) -> list[str]:
    row = [name, f"{group['n']:,}", f"{group['effective_n']:,.0f}"]
    if has_mean:
        mean = group["mean"]
        return [*row, estimate(mean["estimate"]), _ends(mean["interval"])] if mean else [*row, NONE, NONE]
    return row + [estimate(group["shares"][label]["estimate"], share=True) for label in labels]


def _experiment(name: str, measure: MeasureFigures) -> Iterator[Block]:
    share, cells = measure["share_of"] is not None, measure["cells"]
    if len(cells) <= MOST_CELLS_SHOWN:
        rows = [([*cell["levels"].values(), f"{cell['n']:,}"], cell) for cell in cells]
        yield _estimates(f"{name}: cells", [*cells[0]["levels"], "n", "share" if share else "mean"], rows, share=share)
    else:
        yield cells_in_json(f"{name}: cells", len(cells))
    if (
        len(measure["effects"]) > 1
        and (empty := sum(not cell["n"] for cell in cells))
        and all(one["estimate"] is None for one in measure["effects"])
    ):
        yield Notes(f"{name}: effects", [f"None, as {empty:,} of {len(cells):,} cells have no answer. Raise --n."])
    elif effects := [([one["kind"], effect_name(one)], one) for one in measure["effects"]]:
        yield _estimates(f"{name}: effects", ["", "contrast", "estimate"], effects, share=share, signed=True)


def _key(summary: PilotFigures) -> Iterator[str]:
    yield "Off-scale answers count in the shares of all answers, and are left out of means and effects."
    if summary["factors"]:
        yield (
            "Cells and effects are unweighted. A main effect averages over the other factors, and an interaction is a"
            " difference of differences. Intervals are not corrected for their number."
        )
        yield "An effect needs an answer in every cell, and an interval needs two personas in each."
    if len(summary["factors"]) > HIGHEST_INTERACTION:
        yield f"Interactions of more than {HIGHEST_INTERACTION} factors are not given. Fit them to the export."
    if any(cell["unusable"] for question in summary["questions"] for cell in question["loss"]):
        yield (
            "95% holds only if the unusable answers were like the others. Bounds are the 95% interval whatever they"
            " would have been, and need a question with a range."
        )
    if any(question["pooled"] for question in summary["questions"]):
        yield (
            "Figures pool each subject's probabilities, not the one answer drawn from them. So the intervals are"
            " narrower than the same number of people would give."
        )
