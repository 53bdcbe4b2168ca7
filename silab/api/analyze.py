"""Analysing runs. Surveys that differ only in their phases, arms, n or repeats are analysed as one."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from pathlib import Path

from silab.analyses.base import Case, Summary
from silab.analyses.result import Result
from silab.api.folder import RESPONSES_FILE
from silab.api.run import Run, headline_of, opened_case, result_of, summary_of
from silab.base.errors import InputError
from silab.base.files import validate
from silab.base.paths import user_path
from silab.designs.model import Design
from silab.designs.questionnaires import read_design
from silab.display.blocks import Block, Notes
from silab.display.drawing import Figure
from silab.display.runs import provenance
from silab.journal.answers import Answers, Response
from silab.journal.manifest import MANIFEST_FILE, differences, settings_of
from silab.journal.records import Limits, Usage, count_ended
from silab.journal.store import open_journal
from silab.models.prices import Price, find_price
from silab.recipes.base import Recipe
from silab.recipes.job import runs_folder
from silab.recipes.kinds import KINDS, recipe_of

TRIAL_LABELS = attrgetter("phase", "strategy", "persona_id", "question_id", "replicate")


@dataclass(frozen=True)
class AnalysedRuns:
    runs: list[Run]
    summary: Summary
    blocks: list[Block]
    notes: list[str]
    result: Result
    figure: Callable[[], Figure | None] = lambda: None  # its main chart

    @property
    def heading(self) -> Notes | None:
        """Which runs it is of."""
        return (
            Notes(self.runs[0].manifest.spec.sampling.model, [str(run.path) for run in self.runs])
            if self.runs
            else None
        )

    def as_json(self) -> Summary:
        if not self.runs:
            return {"kind": "people", "runs": [], **self.summary}
        manifests = [{"path": str(run.path), **run.manifest.model_dump(mode="json")} for run in self.runs]
        return {"kind": self.runs[0].manifest.spec.kind, "runs": manifests, "notes": self.notes, **self.summary}


def analyze(
    paths: Sequence[str | Path | Mapping[str, object]],
    *,
    by: str | None = None,
    price: tuple[float, float] | None = None,
    human: Path | None = None,
    all: bool = False,
) -> list[AnalysedRuns]:
    """An analysis for each group of surveys that agree in their settings, and for each run of another kind.

    With a design in place of runs, it is of the people in `human` alone. The groups of `by` are among `all` tables.
    """
    all = all or bool(by)
    folders = [path for path in paths if not isinstance(path, Mapping) and not user_path(path).is_file()]
    if len(folders) < len(paths):
        if len(paths) > 1 or not human or price:
            raise InputError(
                "Name the folders of runs, or else one design with your people's answers: silab analyze DESIGN"
                " --human FILE."
            )
        return [_of_people(read_design(paths[0]).settled().design(), human, by, all=all)]
    validate(Limits, {"price": price}, "--price")
    runs = list({run.path.resolve(): run for run in map(Run, folders)}.values())
    pooled = [run for run in runs if _recipe(run).pooled_over]
    for flag, given in (("--by", by), ("--price", price), ("--human", human)):
        if given and not any(_takes(run.manifest.spec.kind, flag) for run in runs):
            kinds = "s and ".join(kind for kind in KINDS if _takes(kind, flag))
            raise InputError(f"{flag} applies to {kinds}s, and none of these runs is one. Leave it out.")
    groups = _grouped(pooled)
    analyses = [_pooled(group, groups[:place], by, price) for place, group in enumerate(groups)]
    return analyses + [_alone(run, by, human, all=all) for run in runs if run not in pooled]


def write_paper_table(analyses: Sequence[AnalysedRuns], path: Path, human: Path | None) -> None:
    from silab.analyses.answer.paper import paper_table
    from silab.display.paper.table import write_table

    first, *others = analyses
    if others:
        raise InputError("--table is for one study. Name one run, or one design with --human.")
    result = first.result if path.suffix.lower() == ".csv" else first.result.shown  # a program reads stored labels
    if not (lead := result.lead):
        raise InputError("--table is for the effects of a forecast, a pilot or your own people, and this run is none.")
    if not lead.effects:
        reason = " ".join(lead.requests) or lead.no_sizes
        raise InputError(f"There is no effect, so there is no table to write. {reason}".strip())
    inputs = [*filter(None, [human]), *(run.path / RESPONSES_FILE for run in first.runs)]
    if path.exists() and any(own.exists() and path.samefile(own) for own in inputs):
        raise InputError(f"--table {path} would replace the answers themselves. Choose another name.")
    write_table(paper_table(lead.title, lead.effects, lead.wording, lead.legend, first.result.stand_ins), path)


def _recipe(run: Run) -> type[Recipe]:
    return recipe_of(run.manifest.spec.kind)


def _takes(kind: str, flag: str) -> bool:
    return any(flag in analysis.takes for analysis in recipe_of(kind).analyses())


def _alone(run: Run, by: str | None, human: Path | None, *, all: bool) -> AnalysedRuns:
    with opened_case(run, by, human) as case:
        summary = summary_of(case)
    blocks = run.blocks(summary, all=all)
    return AnalysedRuns([run], summary, blocks, [], result_of(run, summary), partial(headline_of, run, summary))


def _of_people(design: Design, human: Path, by: str | None, *, all: bool) -> AnalysedRuns:
    from silab.analyses.effects.showing.plot import effects_plot
    from silab.analyses.experiment import OF_ANSWERS

    case = Case.of_people(design, human, by)
    result = Result.of(OF_ANSWERS, case)
    figure = partial(effects_plot, result.shown.effects, case.setting)
    return AnalysedRuns([], result.json(), result.blocks(all=all), [], result, figure)


def _headline(runs: Sequence[Run], summary: Summary) -> Figure | None:
    return headline_of(runs[0], summary) if len(runs) == 1 else None


def check_by(recipe: Recipe, by: str) -> None:
    """Refuse an unknown field before a run is paid for."""
    summary_of(replace(recipe.case("", recipe.manifest(), Counter(), Answers()), by=by))


def saved_surveys() -> list[Path]:
    """The survey runs in the folder where runs go by default."""
    folder = runs_folder()
    runs = (Run(manifest.parent) for manifest in sorted(folder.glob(f"*/{MANIFEST_FILE}")))
    found = [run.path for run in runs if _recipe(run).pooled_over]
    if not found:
        raise InputError(f"No survey runs in {folder}. Name the runs' folders, or make one with `silab survey`.")
    return found


def _grouped(runs: Iterable[Run]) -> list[list[Run]]:
    groups: list[list[Run]] = []
    for run in runs:
        if home := next((group for group in groups if not _conflicts(group, run)), None):
            home.append(run)
        else:
            groups.append([run])
    return groups


def _conflicts(group: Sequence[Run], run: Run) -> list[str]:
    """Why the run's answers cannot be pooled with the group's."""
    found: list[str] = []
    pooled_over = dict.fromkeys(_recipe(run).pooled_over)
    for other in group:
        pair = other.manifest, run.manifest
        found += differences(*(settings_of(manifest.spec) | pooled_over for manifest in pair))
        if all(manifest.reported_models for manifest in pair):
            found += differences(*({"the reported model": list(manifest.reported_models)} for manifest in pair))
        if other.manifest.content != run.manifest.content:
            found += _changed_content(other, run)
    return list(dict.fromkeys(found))


def _changed_content(first: Run, second: Run) -> Iterator[str]:
    """Only folders that both keep are compared, as a run without phases keeps no phases file."""
    with open_journal(first.path) as journal, open_journal(second.path) as other:
        before, after = journal.content_digests(), other.content_digests()
    for folder in filter(after.__contains__, before):
        changed = {name for name, _ in before[folder].items() ^ after[folder].items()}
        changed -= {name.removeprefix(f"{folder}/") for name in _recipe(first).unread}
        if changed:
            yield f"the {folder} changed ({min(changed)}{' and more' if len(changed) > 1 else ''})"


def _pooled(
    runs: list[Run], earlier: Sequence[Sequence[Run]], by: str | None, price: tuple[float, float] | None
) -> AnalysedRuns:
    with ExitStack() as stack:
        cases = [stack.enter_context(opened_case(run, by)) for run in runs]
        answers = Answers(partial(_each_trial_once, cases))
        if stated := price and find_price(runs[0].manifest.spec.sampling, price):
            answers = answers.map(partial(_priced, stated))
        results = Result.of(_recipe(runs[0]).analyses(), replace(cases[0], answers=answers))
        ended = sum(count_ended(run.statuses) for run in runs)
        again = ended - sum(1 for _ in answers) if len(runs) > 1 else 0
    notes = [f"Kept apart from {group[0].path}: {'; '.join(_conflicts(group, runs[0]))}." for group in earlier]
    notes += [f"UNFINISHED: {run.path} is partial. {run.unfinished}" for run in runs if run.unfinished]
    if again > 0:
        notes.append(f"{again:,} trials are in more than one run. Each counts once, from the first that answered it.")
    if price:
        notes.append("The cost of an answer is at --price, with no discount for caching or batches; local/ is free.")
    elif any(run.manifest.cost is None for run in runs):
        notes.append("This model's price is unknown. Give it with --price IN OUT, in dollars a million tokens.")
    top = [Notes("Note", notes)] if notes else []
    sources = [Notes(f"Run {run.path}", provenance(run.manifest)) for run in runs]
    summary = results.json()
    blocks = [*top, *results.blocks(all=True), *sources]
    return AnalysedRuns(runs, summary, blocks, notes, results, partial(_headline, runs, summary))


def _each_trial_once(cases: Sequence[Case]) -> Iterator[Response]:
    """Only `error` gives way to a later run: preferring a usable answer to a refusal would select on the outcome."""
    seen: set[str] = set()
    for errors in (False, True):
        for case in cases:
            for response in case.answers if case.statuses["error"] or not errors else ():
                trial = repr(TRIAL_LABELS(response))
                if (response.status == "error") == errors and trial not in seen:
                    seen.add(trial)
                    yield response


def _priced(price: Price, response: Response) -> Response:
    return response._replace(cost=price.cost(Usage(input=response.input_tokens, output=response.output_tokens)))
