"""`silab export`."""

import io
import sys
from pathlib import Path

from silab.api.export import Format
from silab.api.export import export as export_run
from silab.api.run import Run
from silab.cli.output import data_stream, tell


def export(
    run: Path,
    *,
    format: Format = "csv",
    wide: bool = False,
    long: bool = False,
) -> None:
    """Write a run's answers to stdout, a row for each trial.

    Parameters
    ----------
    run
        The run's folder.
    format
        CSV, or a JSON object on each line. Or Qualtrics's own CSV, with codes or with labels.
    wide
        A row for each subject instead. Also writes a codebook, Stata and SPSS files and an R script to the run's wide/.
    long
        A row for each subject, task and profile of a conjoint, or for each subject and condition.
    """
    opened = Run(run)
    if opened.unfinished:
        tell(f"This export is partial. {opened.unfinished}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="")
    done = export_run(opened, data_stream(), format, wide=wide, long=long)
    if done.files:
        tell(f"Also written: {', '.join(map(str, done.files))}")
    for note in done.notes:
        tell(note)
