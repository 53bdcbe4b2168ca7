"""`silab bank`: past studies of people, against which forecasts are judged."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from cyclopts import App

from silab.analyses.calibration.blocks import bank_blocks, comparison_blocks
from silab.bank import adding, sharing, store, tess
from silab.bank.forecast_file import score_file
from silab.base.errors import InputError, unknown
from silab.base.gate import FEWEST_SHOWN
from silab.base.paths import home
from silab.cli.output import print_blocks, print_json, tell
from silab.cli.runs import DEFAULT_OUTPUT, DEFAULT_SETTINGS, FLAGS, Output, RunSettings, carry_out
from silab.designs.questionnaires import DesignFlags
from silab.display.blocks import Notes, Table
from silab.evidence.bank import StudyBank
from silab.recipes.bank import BankOptions
from silab.recipes.forecasting import prompt_version

app = App(name="bank", help="Fetch, make and score banks of human studies, and calibrate a model on one.")


def _size(bank: StudyBank) -> str:
    runnable = sum(not study.not_runnable for study in bank.studies)
    return f"The bank {bank.name} has {len(bank.studies):,} studies, of which {runnable:,} can be run."


def _calibrated(bank: StudyBank) -> list[str]:
    """The models that were run on it."""
    names = []
    for forecaster in (checked.forecaster for checked in store.calibrations_of(bank.name)):
        is_current = forecaster.prompt.partition("+")[0] == prompt_version()
        names.append(forecaster.model if is_current else f"{forecaster.model} (earlier prompt)")
    return list(dict.fromkeys(names))


@app.command(name="list")
def list_banks(*, json: bool = False) -> None:
    """List the banks on this machine, and the models that were run on each.

    Args:
        json: Print JSON.
    """
    found = [(bank.name, len(bank.studies), _calibrated(bank)) for bank in map(store.load_bank, store.bank_names())]
    if json:
        print_json({"banks": [{"name": name, "studies": size, "models": models} for name, size, models in found]})
        return
    rows = [[name, f"{size:,}", ", ".join(models)] for name, size, models in found]
    none = Notes("", ["There is no bank yet. Get one with `silab bank fetch tess`, or make one with `silab bank add`."])
    print_blocks([Table(f"Banks in {home()}", ["bank", "studies", "models run"], rows) if rows else none])


@app.command
def show(name: str, /, *, json: bool = False) -> None:
    """List a bank's studies, with their authors.

    Args:
        name: The bank.
        json: Print JSON, with every text and count.
    """
    bank = store.load_bank(name)
    if json:
        print_json(bank.model_dump(mode="json"))
        return
    rows = [
        [
            study.id,
            study.title,
            study.authors,
            f"{len(study.cells):,}",
            f"{len(study.counts):,}",
            study.not_runnable or "",
        ]
        for study in bank.studies
    ]
    table = Table("", ["study", "title", "authors", "cells", "questions", "not run, since"], rows)
    print_blocks([table, Notes("", [_size(bank), *filter(None, [bank.credit])])])


@app.command
def fetch(name: str, /, *, from_: Path | None = None) -> None:
    """Download a public bank from its authors.

    Args:
        name: tess, which has 71 survey experiments on adults in the United States.
        from_: A folder that holds the authors' files, for a machine with no network.
    """
    if name.lower() != tess.NAME:
        raise unknown("public bank", name, [tess.NAME])
    tell("Getting and reading the authors' files. This takes about a minute.")
    path = store.save_bank(bank := tess.fetch(from_))
    then = f"`silab bank show {bank.name}` credits each study, and `silab bank run {bank.name}` calibrates a model."
    print_blocks([Notes("", [f"{_size(bank)} It is saved as {path}.", bank.credit, then])])


@app.command
def add(
    name: str,
    design: Path,
    people: Path | None = None,
    /,
    *,
    study: str | None = None,
    population: str | None = None,
    as_of: str | None = None,
    weight: str | None = None,
    replace: bool = False,
    flags: Annotated[DesignFlags, FLAGS] = DesignFlags(),
) -> None:
    """Add a past study to a bank of your own: its questionnaire and answers, its toplines, or its labelled data.

    Args:
        name: The bank, which is made if it is new.
        design: The questionnaire; or a table with the columns study, question, condition, option, share and n; or a
            Stata or SPSS file whose labels are the questions; or a file from `silab bank export`.
        people: The answers, with a row for each person. Only a questionnaire needs them.
        study: The study's id. Default: the file's name, or the table's own column.
        population: Who answered, in words, where a table has no such column. Default: adults in the United States.
        as_of: When they answered.
        weight: The column of weights, in a Stata or SPSS file.
        replace: Replace a study that has the same id.
    """
    notes: list[str] = []
    about = adding.StudyDetails(study, population, as_of, weight)
    if sharing.is_bank_file(design):
        file = sharing.read_bank_file(design)
        if people or any(about) or flags != DesignFlags():
            raise InputError(f"{design} holds {file.contents}. Give it alone: it takes no other flag than --replace.")
        bank = sharing.add_bank_file(name, file, notes, replace=replace)
        print_blocks([Notes("", [f"Added {file.contents}.", *notes, _size(bank)])])
        return
    studies = adding.read_studies(design, people, about, flags, notes)
    bank = adding.add_studies(name, studies, replace=replace)
    added = [f"Added {study.id} (questions: {len(study.counts):,}; cells: {len(study.cells):,})." for study in studies]
    print_blocks([Notes("", [*added, *notes, _size(bank)])])


@app.command
def export(name: str, file: Path, /) -> None:
    """Write a bank with its calibrations as one file, which a colleague's `silab bank add` reads.

    Args:
        name: The bank.
        file: The file to write, such as lab.json.
    """
    exported, small_cells = sharing.export_bank(name, file)
    lines = [f"{file} holds {exported.contents}. It has no row of any one person."]
    if small_cells:
        lines.append(f"Cells of fewer than {FEWEST_SHOWN} people are left out: {small_cells:,}.")
    print_blocks(
        [Notes("", [*lines, f"To use it on another machine: silab bank add {exported.bank.name} {file.name}"])]
    )


@app.command
def run(
    name: str,
    /,
    *,
    options: Annotated[BankOptions, FLAGS] = BankOptions(),
    settings: RunSettings = DEFAULT_SETTINGS,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Forecast a bank's studies, and so calibrate the model for later forecasts.

    Args:
        name: The bank.
    """
    return carry_out(replace(options, name=name).job(settings), settings, output)


@app.command
def score(name: str, file: Path, /, *, json: bool = False) -> None:
    """Judge anyone's forecasts of a bank, beside guessing no effect and beside a second study.

    Args:
        name: The bank.
        file: A table with the columns study, outcome, condition and value, in points of 100. Or whole distributions,
            laid out as toplines. A column named model or forecaster tells several apart.
        json: Print JSON.
    """
    scores = score_file(store.load_bank(name), file)
    first, *others = scores.values()
    if json:
        print_json({"forecasters": scores} if others else first)
    else:
        print_blocks(comparison_blocks(scores) if others else bank_blocks(first))
