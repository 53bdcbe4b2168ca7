"""The one table of effects, and that of cells' means: one for each measure, with a row for each sample."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from silab.analyses.captions import cells_in_json
from silab.analyses.effects.effect import Effect, Mean, by_measure, effect_name, is_clear, sample_name, samples_in
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import NONE, estimate, interval_text, p_value

MOST_CELLS_SHOWN = 64

Figures = Mapping[str, Any]  # one sample's
Column = tuple[str, Callable[[Figures], str]]  # its heading, and its cell


def effect_tables(effects: Sequence[Effect]) -> Iterator[Block]:
    for title, own in by_measure(effects).items():
        if len(own) > 1 and not any(
            figures["estimate"] is not None or "raw" in figures for figures in _every_sample(own)
        ):
            yield Notes(
                f"{title}: effects", [f"None of its {len(own):,} can be estimated, as some cells have no answer."]
            )
            continue
        labels = [[effect["kind"], effect_name(effect) + _mark(effect)] for effect in own]
        columns = _forecast_columns(own) if own[0]["sample"] == "forecast" else _estimate_columns(own)
        yield _table(f"{title}: effects", ["", "contrast"], labels, own, columns)


def _mark(effect: Effect) -> str:
    return " *" if any(figures.get("restricted") for figures in samples_in(effect).values()) else ""


def _estimate_columns(effects: Sequence[Effect]) -> list[Column]:
    share, every = effects[0]["is_share"], _every_sample(effects)
    columns: list[Column] = [
        ("n", lambda figures: f"{figures['n']:,}"),
        ("estimate", lambda figures: estimate(figures["estimate"], share=share, signed=True)),
        ("95%", lambda figures: interval_text(figures["interval"], share=share)),
        ("p", lambda figures: p_value(figures["p"])),
    ]
    if any(figures["p_holm"] not in (None, figures["p"]) for figures in every):
        columns.append(("Holm's p", lambda figures: p_value(figures["p_holm"])))
    return columns + _loss_columns(every, share=share)


def _forecast_columns(effects: Sequence[Effect]) -> list[Column]:
    share = effects[0]["is_share"]
    if not any(effect["interval"] for effect in effects):
        return [("raw", lambda figures: estimate(figures.get("raw", figures["estimate"]), share=share, signed=True))]
    return [
        ("estimate", lambda figures: estimate(figures["estimate"], share=share, signed=True)),
        ("90%", lambda figures: interval_text(figures["interval"], share=share)),
        ("call", _call),
        ("people needed", lambda figures: f"{people:,}" if (people := figures.get("people_needed")) else ""),
    ]


def _call(figures: Any) -> str:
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
    columns: list[Column] = [("n", lambda figures: f"{figures['n']:,}")]
    if any(figures["unscored"] > figures["unusable"] for figures in every):
        columns.append(("no score", lambda figures: f"{figures['unscored']:,}"))
    columns.append(("share" if share else "mean", lambda figures: estimate(figures["estimate"], share=share)))
    columns.append(("95%", lambda figures: interval_text(figures["interval"], share=share)))
    if not share:
        columns.append(("sd", lambda figures: estimate(figures["sd"])))
    labels = [list(mean["levels"].values()) for mean in means]
    return _table(title, list(means[0]["levels"]), labels, means, columns + _loss_columns(every, share=share))


def _loss_columns(every: Sequence[Figures], *, share: bool) -> list[Column]:
    if not any(figures["unusable"] for figures in every):
        return []
    return [
        ("unusable", lambda figures: f"{figures['unusable']:,}"),
        ("bounds", lambda figures: interval_text(figures["bounds"], share=share)),
    ]


def _every_sample(rows: Sequence[Figures]) -> list[Figures]:
    return [figures for row in rows for figures in samples_in(row).values()]


def _table(
    title: str, headings: list[str], labels: Sequence[list[str]], rows: Sequence[Figures], columns: Sequence[Column]
) -> Table:
    """A row's `labels` stand beside its first sample only."""
    has_samples = len(_every_sample(rows)) > len(rows)
    lines = []
    for named, row in zip(labels, rows, strict=True):
        for sample, figures in samples_in(row).items():
            line = list(named) if sample == "own" else [""] * len(named)
            if has_samples:
                line.append(sample_name(row["sample"], sample))
            lines.append(line + [cell(figures) for _, cell in columns])
    among = ["among"] if has_samples else []
    return Table(title, [*headings, *among, *(heading for heading, _ in columns)], lines)
