"""Anyone's forecasts of a bank, from a table."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from silab import tables
from silab.analyses.calibration.record import values_of
from silab.analyses.calibration.scores import BankScores, score_bank, too_small
from silab.bank.toplines import NOTHING_READ
from silab.base.errors import InputError, unknown
from silab.designs.measures import measures_of
from silab.evidence.bank import BankForecasts, Stated, StudyBank
from silab.evidence.columns import match
from silab.questions.forms import number_text
from silab.questions.stated import adds_up

COLUMNS = ("study", "outcome", "condition", "value")
WHOSE = ("forecaster", "model", "asked")
MOST_FORECASTERS = 100
LARGEST_VALUE = 1e6


def score_file(bank: StudyBank, path: Path) -> dict[str, BankScores]:
    """By forecaster."""
    table = tables.read_table(path, expect=(*COLUMNS, "question", "option", "share"))
    whole = table.find("option")
    stated = _read_stated(bank, table) if whole else {}
    forecasts = {name: values_of(bank, said) for name, said in stated.items()} if whole else read_forecasts(bank, table)
    if not forecasts:
        raise InputError(f"{path}: no row has a forecast.")
    if len(forecasts) > MOST_FORECASTERS:
        raise InputError(f"{path}: it has values from {len(forecasts):,} forecasters. Give 1 to {MOST_FORECASTERS}.")
    every = {
        (study.id, outcome.name, cell) for study in bank.studies for outcome, cells in study.outcomes for cell in cells
    }
    scores = {
        name: score_bank(bank, values, BankForecasts(stated.get(name, {}), {})) for name, values in forecasts.items()
    }
    for name, scored in scores.items():
        if lacking := len(every - forecasts[name].keys()):
            scored["warnings"].append(
                f"{lacking:,} of the bank's {len(every):,} figures have no forecast, and are left out."
            )
        scored["warnings"] += table.notes
    if not any(scored["effects"] or scored["shares"] for scored in scores.values()):
        raise InputError(f"{path}: {too_small(bank.name)}")
    return scores


def _read_stated(bank: StudyBank, table: tables.DataTable) -> dict[str, Stated]:
    """Whole distributions, laid out as toplines are."""
    study, question, option, share = map(table.require, ("study", "question", "option", "share"))
    whose, condition = table.find(*WHOSE), table.find("condition")
    studies = {past.id: past for past in bank.studies}
    lines: defaultdict[tuple[str, str, str, str], dict[str, float]] = defaultdict(dict)
    for row in table.rows():
        name = _named(row, study, studies)
        asked = studies[name].questions[_named(row, question, studies[name].questions)]
        cells = studies[name].cells
        cell = cells[0] if len(cells) == 1 else NOTHING_READ
        if len(cells) > 1 and (cell not in cells or (condition and row.text(condition))):
            cell = _named(row, table.require("condition"), cells)
        shares = lines[(whose and row.label(whose)) or "", name, asked.id, cell]
        label, given = _named(row, option, [*asked.choices, *asked.off_scale]), row.number(share, "%")
        if label in shares or given is None or given < 0:
            raise InputError(f"{row.place}: give {label!r} one share, from 0 up.")
        shares[label] = given
    stated: defaultdict[str, Stated] = defaultdict(dict)
    for (forecaster, name, id_, cell), shares in lines.items():
        if not adds_up(total := sum(shares.values())):
            raise InputError(f"{table.source}: the shares of {name}, {id_}, {cell} add up to {total:g}, not 1 or 100.")
        asked, pooled = studies[name].questions[id_], defaultdict[str, float](float)
        for label in (*asked.choices, *asked.off_scale):
            pooled[number_text(asked.choices[label]) if label in asked.choices else label] += (
                shares.get(label, 0) / total
            )
        stated[forecaster].setdefault(name, {}).setdefault(id_, {})[cell] = pooled
    return stated


def read_forecasts(bank: StudyBank, table: tables.DataTable) -> dict[str, dict[tuple[str, str, str], float]]:
    study, outcome, condition, value = map(table.require, COLUMNS)
    whose = table.find(*WHOSE)
    outcomes = {
        its_study.id: {measure.name for question in its_study.questions.values() for measure in measures_of(question)}
        for its_study in bank.studies
    }
    conditions = {its_study.id: set(its_study.cells) for its_study in bank.studies}
    forecasts: defaultdict[str, dict[tuple[str, str, str], float]] = defaultdict(dict)
    for row in table.rows():
        if (given := row.number(value, "%")) is None:
            continue
        if abs(given) > LARGEST_VALUE:
            raise InputError(f"{row.place}: {given:g} is not a forecast in points of 100.")
        name = _named(row, study, outcomes)
        key = name, _named(row, outcome, outcomes[name]), _named(row, condition, conditions[name])
        values = forecasts[(whose and row.label(whose)) or ""]
        if key in values:
            raise InputError(
                f"{row.place}: a second forecast of {', '.join(key)}. Average them, or tell forecasters apart in a"
                " column named forecaster."
            )
        values[key] = given
    return forecasts


def _named(row: tables.Row, column: str, names: Collection[str]) -> str:
    text = row.label(column) or ""
    if not (name := match(text, names)):
        raise InputError(f"{row.place}: {unknown(column, text, sorted(names))}")
    return name
