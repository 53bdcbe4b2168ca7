"""Comparing runs: audits and surveys are ranked, and pilots and forecasts have their effects set side by side."""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from silab.analyses.base import Case
from silab.api.derived import FIGURES_FOLDER, write_figures
from silab.api.run import Run, opened_case
from silab.api.shared import Shared
from silab.base.errors import InputError
from silab.base.files import write_atomic
from silab.base.seeds import digest
from silab.display.blocks import Block
from silab.display.page import ReportPage
from silab.journal.manifest import MANIFEST_FILE
from silab.recipes.job import runs_folder
from silab.recipes.kinds import WITH_EFFECTS

MOST_COMPARED = 50
PAGE_FILE = "comparison.html"
JSON_FILE = "comparison.json"


@dataclass(frozen=True)
class RunComparison:
    found: Mapping[str, object]
    blocks: list[Block]
    page: Path | None = None


def compare(paths: Sequence[Path], out: Path | None = None, *, folder: Path | None = None) -> RunComparison:
    """With no `out`, a comparison of effects has its page in `folder`, or else where runs go by default."""
    if len({path.resolve() for path in paths}) < len(paths) or len(paths) > MOST_COMPARED:
        raise InputError(f"Name each run once, and at most {MOST_COMPARED} runs.")
    runs = [Shared(Run(path)) for path in paths]
    with ExitStack() as stack:
        cases = [stack.enter_context(opened_case(shared.run)) for shared in runs]
        if all(case.spec.kind in WITH_EFFECTS for case in cases):
            default = (folder or runs_folder()) / f"comparison-{digest([str(path.resolve()) for path in paths])[:8]}"
            return _effects(runs, cases, out or default)
        if out:
            raise InputError("--out is for a comparison of pilots or forecasts, which has a page. Leave it out.")
        return _ranking(cases)


def _ranking(cases: Sequence[Case]) -> RunComparison:
    from silab.analyses.ranking.blocks import ranking_blocks
    from silab.analyses.ranking.contests import rank

    found = rank(cases)
    return RunComparison(found, ranking_blocks(found))


def _effects(runs: Sequence[Shared], cases: Sequence[Case], out: Path) -> RunComparison:
    from silab.analyses.across.blocks import across_blocks, across_view
    from silab.analyses.across.comparison import across

    if (out / MANIFEST_FILE).exists():
        raise InputError(f"{out} holds a run. Give the comparison a folder of its own with --out.")
    found = across([(case, shared.results) for shared, case in zip(runs, cases, strict=True)])
    view, blocks = across_view(found), across_blocks(found)
    out.mkdir(parents=True, exist_ok=True)
    write_atomic(out / JSON_FILE, json.dumps(found, indent=2, allow_nan=False) + "\n")
    title = found["title"] or "Runs compared"
    page = ReportPage(title, "Each effect across models and wordings", view, blocks[1:], whole=JSON_FILE)
    write_atomic(out / PAGE_FILE, page.html())
    for stale in (out / FIGURES_FOLDER).glob("effect-*"):
        stale.unlink()
    write_figures(view.figures, out / FIGURES_FOLDER)
    return RunComparison(found, blocks, out / PAGE_FILE)
