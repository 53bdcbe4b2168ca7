"""The files that derive from a run's journal."""

import json

from silab.api.folder import RESPONSES_FILE, SCORES_FILE
from silab.api.run import Run
from silab.content.files import write_atomic


def write_derived_files(run: Run) -> None:
    partial = run.path / f"{RESPONSES_FILE}.part"
    with partial.open("w", encoding="utf-8", newline="") as stream:
        run.write_csv(stream)
    partial.replace(run.path / RESPONSES_FILE)
    write_atomic(run.path / SCORES_FILE, json.dumps(run.summary, indent=2, allow_nan=False) + "\n")
