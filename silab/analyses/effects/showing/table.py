"""The one table of effects, and that of cells' means: one for each measure, with a row for each sample."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from silab.analyses.captions import cells_in_json
from silab.analyses.effects.effect import (
    Bounded,
    Effect,
    Mean,
    SampleEffect,
    SampleMean,
    by_measure,
    effect_name,
    is_clear,
    sample_name,
    samples_in,
)
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import NONE, estimate, interval_text, p_value

MOST_CELLS_SHOWN = 64

Figures = Mapping[str, Any]  # one sample's
Cells = Callable[[Any], dict[str, str]]  # from a sample's figures, its cells by heading


def effect_tables(effects: Sequence[Effect]) -> Iterator[Block]:
    for title, own in _by_table(effects).items():
        every = _every_sample(own)
        if len(own) > 1 and all(figures["estimate"] is None and "raw" not in figures for figures in every):
            yield Notes(title, [f"None of its {len(own):,} can be estimated, as some cells have no answer."])
            continue
        labels = [[effect["kind"], effect_name(effect) + _mark(effect)] for effect in own]
        cells = _forecast_cells(own) if own[0]["sample"] == "forecast" else _estimate_cells(own)
        yield _table(title, ["", "contrast"], labels, own, cells)


def _by_table(effects: Sequence[Effect]) -> dict[str, list[Effect]]:
    """A measure's effects by each moderator have a table of their own, as their names are long."""
    tables: dict[str, list[Effect]] = {}
    for measure, own in by_measure(effects).items():
        for effect in own:
            *_, last_factor = effect["levels"]
            by = f" by {last_factor}" if effect["method"] == "moderated" else ""
            tables.setdefault(f"{measure}: effects{by}", []).append(effect)
    return tables


def _mark(effect: Effect) -> str:
    return " *" if any(figures.get("restricted") for figures in samples_in(effect).values()) else ""


def _estimate_cells(effects: Sequence[Effect]) -> Cells:
    share, every = effects[0]["is_share"], _every_sample(effects)
    is_corrected = any(figures["p_holm"] not in (None, figures["p"]) for figures in every)
    has_loss = any(figures["unusable"] for figures in every)

    def cells(figures: SampleEffect) -> dict[str, str]:
        row = {
            "n": f"{figures['n']:,}",
            "estimate": estimate(figures["estimate"], share=share, signed=True),
            "95%": interval_text(figures["interval"], share=share),
            "p": p_value(figures["p"]),
        }
        if is_corrected:
            row["Holm's p"] = p_value(figures["p_holm"])
        return row | _loss(figures, share=share) if has_loss else row

    return cells


def _forecast_cells(effects: Sequence[Effect]) -> Cells:
    share, is_calibrated = effects[0]["is_share"], any(effect["interval"] for effect in effects)
    level = "90% (people: 95%)" if any("human" in effect for effect in effects) else "90%"

    def cells(figures: Effect) -> dict[str, str]:
        if not is_calibrated:
            return {"raw": estimate(figures.get("raw", figures["estimate"]), share=share, signed=True)}
        people = figures.get("people_needed")
        return {
            "estimate": estimate(figures["estimate"], share=share, signed=True),
            level: interval_text(figures["interval"], share=share),
            "call": _call(figures),
            "people needed": f"{people:,}" if people else "",
        }

    return cells


def _call(figures: Effect) -> str:
    if figures["estimate"] is None:
        return NONE
    if not is_clear(figures):
        return "cannot call"
    return "higher" if figures["estimate"] > 0 else "lower"


def mean_table(measure: str, means: Sequence[Mean]) -> Block:
    title = f"{measure}: cells"
    if len(means) > MOST_CELLS_SHOWN:
        return cells_in_json(title, len(means))
    share, every = means[0]["is_share"], _every_sample(means)
    has_loss = any(figures["unusable"] for figures in every)
    has_other_gaps = any(figures["unscored"] > figures["unusable"] for figures in every)

    def cells(figures: SampleMean) -> dict[str, str]:
        row = {"n": f"{figures['n']:,}"}
        if has_other_gaps:
            row["no score"] = f"{figures['unscored']:,}"
        row["share" if share else "mean"] = estimate(figures["estimate"], share=share)
        row["95%"] = interval_text(figures["interval"], share=share)
        if not share:
            row["sd"] = estimate(figures["sd"])
        return row | _loss(figures, share=share) if has_loss else row

    labels = [list(mean["levels"].values()) for mean in means]
    return _table(title, list(means[0]["levels"]), labels, means, cells)


def _loss(figures: Bounded, *, share: bool) -> dict[str, str]:
    return {"unusable": f"{figures['unusable']:,}", "bounds": interval_text(figures["bounds"], share=share)}


def _every_sample(rows: Sequence[Figures]) -> list[Figures]:
    return [figures for row in rows for figures in samples_in(row).values()]


def _table(
    title: str, headings: list[str], labels: Sequence[list[str]], rows: Sequence[Figures], cells: Cells
) -> Table:
    """A row's `labels` stand beside its first sample only."""
    has_samples = len(_every_sample(rows)) > len(rows)
    lines = []
    for named, row in zip(labels, rows, strict=True):
        for sample, figures in samples_in(row).items():
            line = list(named) if sample == "own" else [""] * len(named)
            if has_samples:
                line.append(sample_name(row["sample"], sample))
            lines.append([*line, *cells(figures).values()])
    among = ["among"] if has_samples else []
    return Table(title, [*headings, *among, *cells(rows[0])], lines)
