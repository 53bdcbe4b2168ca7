"""The files that derive from a run's journal."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from silab.api.folder import DERIVED_FILES, REPORT_FILE, RESPONSES_FILE, SCORES_FILE
from silab.api.run import Run, opened_case
from silab.api.shared import Shared
from silab.base.files import read_bytes, write_atomic, writing
from silab.display.blocks import Block, Notes, Table
from silab.display.bundle import write_bundle
from silab.display.drawing import Figure
from silab.display.methods import methods_paragraph
from silab.display.page import Page
from silab.display.transcripts import Sampler, transcript
from silab.display.views import View
from silab.journal.answers import Answers
from silab.journal.store import open_journal
from silab.tables import spreadsheet_text

FIGURES_FOLDER = "figures"
BUNDLE_FILE = "replication.zip"
MOST_NAME_CHARACTERS = 80
MOST_REASONS = 20
OWN_PEOPLE = Notes("Against your own people", ["The rest of this section scores the same answers against your file."])


def write_derived_files(run: Run) -> None:
    """A run that goes on removes these first. So if all are there and the scores agree, nothing has changed."""
    scores, stored = json.dumps(run.summary, indent=2, allow_nan=False) + "\n", run.path / SCORES_FILE
    if all((run.path / name).is_file() for name in DERIVED_FILES) and read_bytes(stored) == scores.encode():
        return
    with writing(run.path / RESPONSES_FILE) as file, spreadsheet_text(file) as stream:
        run.write_csv(stream)
    write_atomic(stored, scores)
    write_atomic(run.path / REPORT_FILE, _page(Shared(run)).html())


def write_report(run: Run, by: str | None = None, human: Path | None = None) -> list[Path]:
    """Write the page, its figures and the replication bundle, and return where they are."""
    shared = asked = Shared(run, by, human)
    with opened_case(run) as case:
        if human and case.evidence.published:
            shared = Shared(run)  # an audit keeps its opening and figures
    page, folder = _page(shared), run.path / FIGURES_FOLDER
    if asked is not shared and asked.results:
        page = replace(page, blocks=[*page.blocks, OWN_PEOPLE, *asked.results.blocks(all=True)])
    write_atomic(run.path / REPORT_FILE, page.html())
    write_figures(page.view.figures, folder)
    # The scores are those that a reader can work out again, which leaves out the user's own people.
    scored = Shared(run) if run.manifest.generated and (by or human) else shared
    with opened_case(shared.run) as case:
        scores = scored.results and scored.results.json()
        write_bundle(run.path / BUNDLE_FILE, page, scores, shared.content(case), shared.answers(case))
    return [run.path / REPORT_FILE, *([folder] if page.view.figures else []), run.path / BUNDLE_FILE]


def write_figures(figures: Iterable[Figure], folder: Path) -> None:
    taken: set[str] = set()
    for figure in figures:
        # A name holds an id that the user chose.
        name = re.sub(r"[^\w-]", "_", figure.name.lower())[:MOST_NAME_CHARACTERS]
        while name in taken:
            name += "_"
        taken.add(name)
        folder.mkdir(exist_ok=True)
        write_atomic(folder / f"{name}.svg", figure.svg)
        with writing(folder / f"{name}.png") as file:
            file.write(figure.png())


def _below_opening(blocks: Iterable[Block], view: View) -> list[Block]:
    said = view.opening.blocks if view.opening else ()
    return [block for block in blocks if block not in said and not (view.title and block.title == view.title)]


def _page(shared: Shared) -> Page:
    manifest, statuses, sampler = shared.manifest, shared.run.statuses, Sampler()
    with opened_case(shared.run) as case, open_journal(shared.run.path) as journal:
        # One pass over the answers serves both the charts and the transcripts.
        watched = Answers(lambda: sampler.watch(case.answers))
        view = shared.view(replace(case, answers=watched))
        for _ in () if sampler.saw_all else watched:
            pass
        transcripts = [
            transcript(response, journal, private=shared.quotes_private, plain_question=view.plain_questions)
            for response in (sampler.sampled() if shared.results else ())
        ]
        pack = case.panel.pack.info if case.panel.files else None
    reasons = [[f"{count:,}", status, reason or ""] for status, reason, count in shared.reasons(MOST_REASONS)]
    personas_source = [f"Personas: {pack.source}"] if pack and pack.source and sampler.personas else []
    return Page(
        manifest=manifest,
        view=view,
        blocks=_below_opening(shared.blocks(most_reasons=0), view),
        private=shared.quotes_private,
        statuses=statuses,
        unusable=Table("", ["answers", "status", "reason"], reasons),
        transcripts=transcripts,
        methods=methods_paragraph(manifest, pack, len(sampler.personas), statuses, view),
        sources=[*view.sources, *personas_source],
    )
