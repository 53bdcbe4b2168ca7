"""A run's answers, in each form that it can be exported in."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TextIO

from silab.analyses.base import Case
from silab.api.run import Run, opened_case, results_of
from silab.base.errors import InputError
from silab.display.wide import Wide, wide_table
from silab.recipes.forecasting import FORECAST
from silab.recipes.kinds import recipe_of

WIDE_FOLDER = "wide"

Format = Literal["csv", "jsonl", "qualtrics", "qualtrics-labels"]


class Exported(NamedTuple):
    files: Sequence[Path] = ()  # written beside the stream
    notes: Sequence[str] = ()


def export(run: Run, stream: TextIO, format: Format, *, wide: bool = False, long: bool = False) -> Exported:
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
    return Exported()


def _as_qualtrics(run: Run, stream: TextIO, *, labels: bool) -> None:
    from silab.display.wide_pages import write_as_qualtrics

    with opened_case(run) as case:
        if not case.walked or not (design := case.designs[0]).by_page:
            raise InputError(f"{run.path} is no pilot of a .qsf or a `flow`, so it has no Qualtrics form. Use --wide.")
        write_as_qualtrics(design, case.panel, case.walked(), stream, labels=labels)


def _long(run: Run, stream: TextIO, format: Format) -> None:
    from silab.api.long_table import long_table
    from silab.tables import write_csv

    with opened_case(run) as case:
        columns, rows = long_table(case)
        if format == "jsonl":
            _write_lines(rows, stream)
        else:
            write_csv(stream, columns, rows)


def _wide(run: Run, stream: TextIO, format: Format) -> Exported:
    from silab.analyses.declared.columns import add_declared
    from silab.display.wide_files import wide_notes, write_wide_csv, write_wide_files
    from silab.display.wide_pages import flow_table

    if FORECAST in run.manifest.content:
        raise InputError("A forecast has no subjects. Leave out --wide for a row for each reply, cell and question.")
    with opened_case(run) as case:
        if case.walked and (design := case.designs[0]).by_page:
            table = flow_table(design, case.panel, case.walked())
            for coding in case.codings:
                labels = wide_table(case.spec, [coding.alone(design)], case.panel, coding.among(case.answers))
                table = table.joined(labels)
        else:
            table = wide_table(case.spec, case.designs, case.panel, case.answers)
        if case.declares:
            add_declared(case, table)
        files = write_wide_files(table, run.path / WIDE_FOLDER)
        if recipe_of(case.spec.kind).own_design:
            files += _write_script(run, case, table)
    exported = Exported(files, list(wide_notes(table)))
    if format == "jsonl":
        _write_lines(table.rows, stream)
    else:
        write_wide_csv(table, stream)
    return exported


def _write_script(run: Run, case: Case, table: Wide) -> list[Path]:
    from silab.display.r_script import Script

    script = Script(table, case.designs[0].factors)
    script.assign(case.answers)
    for result in results_of(run).each:
        result.analysis.script(case, result.found, script)
    return script.write(run.path / WIDE_FOLDER)


def _write_lines(rows: Iterable[Mapping[str, object]], stream: TextIO) -> None:
    for row in rows:
        print(json.dumps(row), file=stream)
