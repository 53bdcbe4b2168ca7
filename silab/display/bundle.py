"""The replication bundle: a zip of what others need to check a run. All that it is given has passed the gate."""

import json
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from silab.base.files import writing
from silab.display.page import ReportPage, render
from silab.journal.answers import Answers
from silab.journal.manifest import MANIFEST_FILE, Manifest
from silab.tables import spreadsheet_text


def write_bundle(
    path: Path,
    manifest: Manifest,
    page: ReportPage,
    results: object,
    content: Iterable[tuple[str, str]],
    answers: Answers,
) -> None:
    """`results` is the JSON that may be shared, if there is any."""
    private = page.trials and page.trials.private
    texts = {
        "README.txt": render(
            "bundle.txt", manifest=manifest, private=private, summary=results, checking=page.view.checking
        ),
        MANIFEST_FILE: manifest.model_dump_json(indent=2),
        "methods.txt": page.methods,
        **({"scores.json": json.dumps(results, indent=2), "report.html": page.html()} if results else {}),
    }
    with writing(path) as archive, ZipFile(archive, "w", ZIP_DEFLATED) as bundle:
        for name, text in texts.items():
            bundle.writestr(name, text + "\n")
        for name, text in content:
            bundle.writestr(f"content/{name}", text)
        if results:
            with bundle.open("responses.csv", "w", force_zip64=True) as file, spreadsheet_text(file) as stream:
                answers.write_csv(stream)
