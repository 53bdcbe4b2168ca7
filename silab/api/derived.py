"""What derives from a run's journal: its files, and its page, which is made only of what has passed the gate."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from silab.analyses.base import Case, Lead
from silab.analyses.result import Result
from silab.api.folder import DERIVED_FILES, REPORT_FILE, RESPONSES_FILE, SCORES_FILE
from silab.api.run import Run, opened_case
from silab.api.shared import Shared
from silab.base.files import read_bytes, write_atomic, writing
from silab.designs.questionnaires import read_design
from silab.display.blocks import Block, Notes, Table, not_yet_said
from silab.display.bundle import write_bundle
from silab.display.drawing import Figure
from silab.display.methods import methods_paragraph
from silab.display.page import ReportPage, Trials
from silab.display.runs import source_of
from silab.display.transcripts import Sampler, transcript
from silab.display.views import Opening, View
from silab.journal.answers import Answers
from silab.journal.manifest import Manifest
from silab.journal.records import count_ended
from silab.journal.store import open_journal
from silab.tables import spreadsheet_text

FIGURES_FOLDER = "figures"
BUNDLE_FILE = "replication.zip"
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
    write_atomic(run.path / REPORT_FILE, run_page(Shared(run)).html())


def write_report(run: Run, by: str | None = None, human: Path | None = None) -> list[Path]:
    """Write the page, its main figure and the replication bundle, and return where they are."""
    shared = asked = Shared(run, by, human)
    with opened_case(run) as case:
        if human and case.evidence.published:
            shared = Shared(run)  # an audit keeps its opening and figures
    page, folder = run_page(shared), run.path / FIGURES_FOLDER
    if asked is not shared and asked.results:
        page = replace(page, blocks=[*page.blocks, OWN_PEOPLE, *asked.results.blocks(all=True)])
    write_atomic(run.path / REPORT_FILE, page.html())
    main_figure = page.view.figures[:1]  # the page saves any other
    write_figures(main_figure, folder)
    # The scores are those that a reader can work out again, which leaves out the user's own people.
    scored = Shared(run) if run.manifest.generated and (by or human) else shared
    with opened_case(shared.run) as case:
        scores = scored.results and scored.results.json()
        write_bundle(run.path / BUNDLE_FILE, shared.manifest, page, scores, shared.content(case), shared.answers(case))
    return [run.path / REPORT_FILE, *([folder] if main_figure else []), run.path / BUNDLE_FILE]


def write_figures(figures: Iterable[Figure], folder: Path) -> None:
    for figure in figures:
        folder.mkdir(exist_ok=True)
        write_atomic(folder / f"{figure.file_name}.svg", figure.svg)
        with writing(folder / f"{figure.file_name}.png") as file:
            file.write(figure.png())


def run_page(shared: Shared) -> ReportPage:
    manifest, statuses, sampler = shared.manifest, shared.run.statuses, Sampler()
    with opened_case(shared.run) as case, open_journal(shared.run.path) as journal:
        # One pass over the answers serves both the charts and the transcripts.
        watched = Answers(lambda: sampler.watch(case.answers))
        view = shared.view(replace(case, answers=watched))
        if shared.results and (lead := shared.results.shown.lead):
            view = _by_outcome(view, lead, case)
        for _ in () if sampler.saw_all else watched:
            pass
        transcripts = [
            transcript(response, journal, private=shared.quotes_private, plain_question=view.plain_questions)
            for response in (sampler.sampled() if shared.results else ())
        ]
        pack = case.panel.pack.info if case.panel.files else None
    reasons = [[f"{count:,}", status, reason or ""] for status, reason, count in shared.reasons(MOST_REASONS)]
    personas_source = [f"Personas: {pack.source}"] if pack and pack.source and sampler.personas else []
    ended = count_ended(statuses)
    return ReportPage(
        title=view.title or f"{manifest.spec.kind.capitalize()} of {manifest.spec.sampling.model}",
        subtitle=_subtitle(manifest, statuses, is_study=bool(view.title)),
        view=view,
        blocks=_below_opening(shared.blocks(most_reasons=0), view),
        unfinished=manifest.unfinished,
        trials=Trials(
            left_out=f"{ended - statuses['ok']:,} of {ended:,}",
            unusable=Table("", ["answers", "status", "reason"], reasons),
            transcripts=transcripts,
            private=shared.quotes_private,
        ),
        methods=methods_paragraph(manifest, pack, len(sampler.personas), statuses, view),
        sources=[*view.sources, *personas_source],
    )


def people_page(shared: Result, design: Path | Mapping[str, object], human: Path) -> ReportPage:
    """`shared` is what `shared_people` gave for this design and file."""
    lead, case = shared.shown.lead, Case.of_people(read_design(design).settled().design(), human)
    assert lead
    _, *answer = shared.blocks()
    opening = Opening(shared.headline, lines=[*lead.lines, *lead.requests], blocks=answer)
    view = _by_outcome(View(opening, title=lead.title), lead, case)
    return ReportPage(
        lead.title, "", view, _below_opening(shared.blocks(all=True), view), whole="`silab analyze --json`"
    )


def _by_outcome(view: View, lead: Lead, case: Case) -> View:
    from silab.analyses.exploring.outcomes import explorable

    return explorable(view, lead, case.designs[0], case.setting)


def _subtitle(manifest: Manifest, statuses: Counter[str], *, is_study: bool) -> str:
    spec = manifest.spec
    has_personas = spec.strategies != ("none",)
    parts = [", ".join(spec.strategies) if has_personas else "no personas", spec.sampling.elicit]
    if is_study:
        parts = [source_of(manifest).removesuffix(".")]
    elif has_personas and "pack" in manifest.content:
        parts.append(f"{'generated personas' if manifest.generated else 'real respondents'} of pack {spec.pack}")
    usable = f"{statuses['ok']:,} of {count_ended(statuses):,} answers usable"
    return " · ".join([*parts, usable, manifest.started[:10]])


def _below_opening(blocks: Iterable[Block], view: View) -> list[Block]:
    said = [Notes("", list(view.opening.lines)), *view.opening.blocks] if view.opening else []
    return not_yet_said((block for block in blocks if not view.title or block.title != view.title), said)
