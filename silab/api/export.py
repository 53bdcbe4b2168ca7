"""A run's answers, in each form that it can be exported in."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TextIO

from silab.analyses.base import Case
from silab.api.run import Run, opened_case
from silab.base.errors import InputError
from silab.recipes.forecasting import FORECAST
from silab.recipes.kinds import recipe_of

if TYPE_CHECKING:
    from silab.display.wide_columns import WideInputs

WIDE_FOLDER = "wide"

Format = Literal["csv", "jsonl", "qualtrics", "qualtrics-labels"]


class ExportedFiles(NamedTuple):
    files: Sequence[Path] = ()  # written beside the stream
    notes: Sequence[str] = ()


def export(run: Run, stream: TextIO, format: Format, *, wide: bool = False, long: bool = False) -> ExportedFiles:
    if long and (wide or format.startswith("qualtrics") or FORECAST in run.manifest.content):
        raise InputError("--long is for a pilot, and goes with neither --wide nor Qualtrics's formats.")
    if long:
        _long(run, stream, format)
    elif format.startswith("qualtrics"):
        _as_qualtrics(run, stream, labels=format.endswith("labels"))
    elif wide:
        return _wide(run, stream, format)
    elif format == "jsonl":
        _write_lines(run.rows(), stream)
    else:
        run.write_csv(stream)
    return ExportedFiles()


def _answered(run: Run, case: Case) -> "WideInputs":
    from silab.display.wide_columns import WideInputs

    if FORECAST in run.manifest.content:
        raise InputError(
            "A forecast has no subjects. With no other flag it has a row for each reply, cell and question."
        )
    return WideInputs(case.spec, case.designs, case.panel, case.answers, case.walked)


def _as_qualtrics(run: Run, stream: TextIO, *, labels: bool) -> None:
    from silab.display.wide_columns import write_as_qualtrics

    with opened_case(run) as case:
        write_as_qualtrics(_answered(run, case), stream, labels=labels)


def _long(run: Run, stream: TextIO, format: Format) -> None:
    from silab.analyses.toplines.long_table import long_table
    from silab.display.wide_columns import wide_table
    from silab.display.wide_files import write_wide_csv
    from silab.tables import write_csv

    with opened_case(run) as case:
        if not case.walked:
            raise InputError("--long is for a pilot. With no flag, the export has a row for each answer.")
        (design,) = case.designs
        if design.conjoint or design.pages.repeats:
            columns, rows = long_table(case)
            if format == "jsonl":
                _write_lines(rows, stream)
            else:
                write_csv(stream, columns, rows)
        elif format == "jsonl":  # each subject meets one condition, and so has one row
            _write_lines(wide_table(_answered(run, case)).rows, stream)
        else:
            write_wide_csv(wide_table(_answered(run, case)), stream)


def _wide(run: Run, stream: TextIO, format: Format) -> ExportedFiles:
    from silab.analyses.toplines.export import add_planned, write_script
    from silab.display.wide_columns import wide_table
    from silab.display.wide_files import wide_notes, write_wide_csv, write_wide_files

    with opened_case(run) as case:
        table = wide_table(_answered(run, case))
        if recipe_of(case.spec.kind).own_design:
            add_planned(case, table)
        files = write_wide_files(table, run.path / WIDE_FOLDER)
        if recipe_of(case.spec.kind).own_design:
            files += write_script(case, table, run.path / WIDE_FOLDER)
    exported = ExportedFiles(files, list(wide_notes(table)))
    if format == "jsonl":
        _write_lines(table.rows, stream)
    else:
        write_wide_csv(table, stream)
    return exported


def _write_lines(rows: Iterable[Mapping[str, object]], stream: TextIO) -> None:
    for row in rows:
        print(json.dumps(row), file=stream)
