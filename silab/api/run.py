"""A run, read from its folder."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TextIO

from silab.analyses.base import Case, Summary
from silab.analyses.result import Result
from silab.base.errors import InputError
from silab.base.paths import user_path
from silab.display.blocks import Block
from silab.display.drawing import Figure
from silab.display.runs import run_blocks
from silab.journal.answers import Answers
from silab.journal.codings import Coded, answers_with, design_with, read_codings
from silab.journal.manifest import Manifest, read_manifest
from silab.journal.records import LEAST_USABLE_SHARE
from silab.journal.store import JOURNAL_FILE, Journal, open_journal
from silab.models.registry import PASTE
from silab.recipes.base import Recipe
from silab.recipes.kinds import recipe_of

MOST_REASONS = 5
MOST_CHARTED_TRIALS = 100_000  # a chart reads them all, while someone waits


class Run:
    """`Run(folder)` reopens a run. Everything is read from the run's own copy of its content."""

    def __init__(self, path: str | Path) -> None:
        self.path = user_path(path)
        self.manifest: Manifest = read_manifest(self.path)
        if not (self.path / JOURNAL_FILE).is_file():
            raise InputError(f"{self.path}: its {JOURNAL_FILE} is missing, so it holds no answers.")

    def rows(self) -> Iterator[dict[str, Any]]:
        """A mapping for each trial that has ended, as in the export."""
        with open_journal(self.path) as journal:
            yield from self._answers(journal).rows()

    @cached_property
    def summary(self) -> Summary:
        """What `scores.json` holds."""
        with opened_case(self) as case:
            return summary_of(case)

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame(list(self.rows()))

    def to_polars(self) -> Any:
        """Lists and mappings come as JSON text, since a column holds one type."""
        import io

        import polars

        self.write_csv(text := io.StringIO())
        return polars.read_csv(text.getvalue().encode(), infer_schema_length=None)

    def write_csv(self, stream: TextIO) -> None:
        with open_journal(self.path) as journal:
            self._answers(journal).write_csv(stream)

    @contextmanager
    def opened(self) -> Iterator[tuple[Recipe, Answers, Journal]]:
        spec = self.manifest.spec
        with open_journal(self.path) as journal:
            recipe = recipe_of(spec.kind)(spec, journal.content())
            recipe.require_unchanged(self.path, self.manifest, journal)
            yield recipe, self._answers(journal), journal

    def _answers(self, journal: Journal) -> Answers:
        spec = self.manifest.spec
        source = {"model": spec.sampling.model, "elicit": spec.sampling.elicit, "pack": spec.pack}
        answers = Answers(lambda: journal.responses(None, **source, generated=self.manifest.generated))
        return answers_with(answers, self.codings)

    @cached_property
    def codings(self) -> tuple[Coded, ...]:
        """What `silab code` has added."""
        return read_codings(self.path)

    @cached_property
    def statuses(self) -> Counter[str]:
        with open_journal(self.path) as journal:
            return journal.statuses()

    @property
    def unfinished(self) -> str | None:
        """Why some trials have not been asked."""
        return self.manifest.unfinished

    @property
    def awaits_paste(self) -> bool:
        return bool(self.unfinished) and self.manifest.spec.sampling.provider == PASTE

    @property
    def exit_status(self) -> int:
        if self.unfinished:
            return 3
        if self.statuses["ok"] < LEAST_USABLE_SHARE * (self.statuses.total() - self.statuses["excluded"]):
            return 1
        return 3 if self.statuses["error"] else 0

    def blocks(self, summary: Summary | None = None, *, all: bool = False) -> list[Block]:
        """The short answer. With `all`, every table follows."""
        with open_journal(self.path) as journal:
            reasons = journal.reasons(MOST_REASONS)
        result = result_of(self, summary)
        all = all or not result.is_short
        return run_blocks(self.manifest, result.blocks(all=all), self.statuses, reasons, all=all)

    def _repr_html_(self) -> str:
        from silab.display.page import blocks_html

        return blocks_html(self.blocks(), headline_of(self))

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"


@contextmanager
def opened_case(run: Run, by: str | None = None, human: Path | None = None) -> Iterator[Case]:
    with run.opened() as (recipe, answers, _):
        case = recipe.case(str(run.path), run.manifest, run.statuses, answers)
        if run.codings:
            case = replace(
                case, designs=[design_with(design, run.codings) for design in case.designs], codings=run.codings
            )
        yield replace(case, by=by, evidence=replace(case.evidence, people=human))


def summary_of(case: Case) -> Summary:
    summary = Result.of(recipe_of(case.spec.kind).analyses(), case).json()
    return {**summary, "unfinished": case.manifest.unfinished} if case.manifest.unfinished else summary


def result_of(run: Run, summary: Summary | None = None) -> Result:
    return Result.reopen(recipe_of(run.manifest.spec.kind).analyses(), summary or run.summary)


def headline_of(run: Run, summary: Summary | None = None) -> Figure | None:
    """The run's main chart. None if its analyses have none, or if there is nothing to draw yet."""
    if run.manifest.trials > MOST_CHARTED_TRIALS:
        return None
    with opened_case(run) as case:
        return next(iter(result_of(run, summary).view(case).figures), None)
