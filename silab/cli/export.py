"""`silab export`."""

import io
import json
import sys
from pathlib import Path
from typing import Literal

from silab.api.run import Run
from silab.cli.output import tell


def export(run: Path, *, format: Literal["csv", "jsonl"] = "csv") -> None:
    """Write a run's answers to stdout, a row for each trial.

    Parameters
    ----------
    run
        The run's folder.
    format
        CSV, or a JSON object on each line.
    """
    opened = Run(run)
    if opened.unfinished:
        tell(f"This export is partial. {opened.unfinished}")
    if format == "jsonl":
        for row in opened.rows():
            print(json.dumps(row))
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(newline="")
        opened.write_csv(sys.stdout)
