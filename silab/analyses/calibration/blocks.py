"""A bank's scores as blocks."""

from collections.abc import Iterator, Mapping

from silab.analyses.calibration.scores import LARGEST_STUDIES, BankScores, EffectScores
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import figure, span

NO_SKILL = "No skill: these forecasts are not shown to beat guessing that there is no effect, so they get no interval."
HELD_OUT = "Each study is judged by a calibration that was fitted to the others."
UNLIKELY_SLOPE = 3


def verdict(effects: EffectScores) -> str:
    if not effects["skill"]:
        return NO_SKILL
    worth = f", as a study of {effects['worth']:,.0f} people in two groups would" if effects["worth"] else ""
    return f"Once calibrated, these forecasts miss an effect by {effects['rmse_calibrated']:.1f} points in 100{worth}."


def bank_blocks(scores: BankScores) -> list[Block]:
    effects, levels = scores["effects"], {"means": scores["means"], "shares of options": scores["shares"]}
    blocks: list[Block] = [
        Notes(f"Bank {scores['bank']}", [*([verdict(effects)] if effects else []), *scores["warnings"]])
    ]
    if effects:
        ends = {name: span(interval, ".1f") for name, interval in effects["intervals"].items()}
        rows = [
            ["no effect", figure(effects["rmse_no_effect"], ".2f"), ""],
            ["these forecasts", figure(effects["rmse"]), ends["rmse"]],
            ["these, calibrated", figure(effects["rmse_calibrated"]), ends["rmse_calibrated"]],
            ["a second study of the same size", figure(effects["rmse_replication"]), ""],
        ]
        title = f"{effects['effects']:,} effects in {effects['studies']:,} studies, in points of 100"
        blocks += [Table(title, ["predictor", "RMSE", "95%"], rows), Notes("", list(_lines(effects)))]
    rows = [
        [
            name,
            f"{level['studies']:,}",
            f"{level['rmse']:.1f}",
            f"{level['coverage']:.0%}",
            f"{level['half_width']:.1f}",
        ]
        for name, level in levels.items()
        if level
    ]
    columns = ["", "studies or questions", "RMSE", "90% intervals cover", "either way"]
    blocks += [Table("Levels, in points of 100", columns, rows)] if rows else []
    moved = f"In a typical cell, {figure(scores['distance'], '.1%')} of the forecast answers would have to move."
    if scores["distance"] is not None:
        blocks.append(Notes("", [moved]))
    return blocks


def _lines(effects: EffectScores) -> Iterator[str]:
    yield (
        f"r is {figure(effects['r'], '.3f')} (95%: {span(effects['intervals']['r'])}), and"
        f" {figure(effects['r_without_largest'], '.3f')} without the {LARGEST_STUDIES} studies of largest effect."
    )
    if effects["skill"]:
        yield f"Calibration multiplies a forecast by {effects['slope']:.3f}."
        yield (
            f"90% intervals cover {effects['coverage']:.0%} of the observed effects, at"
            f" {effects['half_width']:.1f} points either way with the people's own noise."
        )
        yield f"The sign is right for {effects['sign_right']:.0%}, where {effects['sign_expected']:.0%} was promised."
    if effects["skill"] and effects["slope"] > UNLIKELY_SLOPE:
        yield "So large a slope suggests that the values are not in points of 100, which the raw RMSE assumes."
    yield HELD_OUT


def _effects_row(forecaster: str, effects: EffectScores) -> list[str]:
    fit = [figure(statistic, ".3f") for statistic in (effects["r"], effects["r_without_largest"], effects["slope"])]
    errors = (effects["rmse"], effects["rmse_calibrated"], effects["rmse_no_effect"], effects["rmse_replication"])
    coverage = f"{effects['coverage']:.0%} at {effects['half_width']:.1f}" if effects["skill"] else "no skill"
    return [forecaster, f"{effects['studies']:,}", *fit, *map(figure, errors), coverage]


def comparison_blocks(scores: Mapping[str, BankScores]) -> list[Block]:
    rows = [_effects_row(name, scored["effects"]) for name, scored in scores.items() if scored["effects"]]
    columns = ["forecaster", "studies", "r", f"r without {LARGEST_STUDIES} largest", "slope", "RMSE", "calibrated"]
    table = Table("Effects, in points of 100", [*columns, "no effect", "second study", "90% intervals cover"], rows)
    rows = [
        [name, figure(scored["distance"], ".3f"), f"{shares['coverage']:.0%} at {shares['half_width']:.1f}"]
        for name, scored in scores.items()
        if (shares := scored["shares"])
    ]
    tables = [table, Table("Shares", ["forecaster", "total variation distance", "90% intervals cover"], rows)]
    warnings = [f"{name}: {warning}" for name, scored in scores.items() for warning in scored["warnings"]]
    return [*(table for table in tables if table.rows), Notes("", [*warnings, HELD_OUT])]
