"""`silab study`."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter, validators

from silab.api.watch import Terminal
from silab.base.paths import user_path
from silab.cli.output import print_blocks, print_json, tell
from silab.cli.runs import DEFAULT_SETTINGS, RunSettings
from silab.display.blocks import Notes
from silab.studies import report
from silab.studies.commands import new_study, organize_study, run_study
from silab.studies.definition import Study, load_study
from silab.studies.expansion import Only
from silab.studies.plan import StudyPlan, make_plan
from silab.studies.results import StudyResults

Filters = Annotated[Only, Parameter(name="*", group="Filters")]
EVERYTHING = Only()

app = App(name="study", help="Plan, run and organize studies of several conditions, scenarios and seeds.")


@app.command
def new(folder: Path, /) -> None:
    """Start a study with a study.yaml to edit."""
    print(new_study(user_path(folder)))
    tell("Edit it, then see its runs with `silab study plan`.")


@app.command
def plan(
    folder: Path, /, *, only: Filters = EVERYTHING, settings: RunSettings = DEFAULT_SETTINGS, json: bool = False
) -> None:
    """List a study's runs, its cost and any command that it would execute. No model is called.

    Parameters
    ----------
    json
        Print JSON.
    """
    _show_plan(make_plan(load_study(folder), settings, only), as_json=json)


@app.command
def run(
    folder: Path,
    /,
    *,
    only: Filters = EVERYTHING,
    settings: RunSettings = DEFAULT_SETTINGS,
    force: bool = False,
    scheduler: str | None = None,
    timeout_seconds: Annotated[float, Parameter(validator=validators.Number(gte=0))] = 600,
    dry_run: bool = False,
    yes: bool = False,
    json: bool = False,
) -> int:
    """Carry out the runs that are missing, evaluate them, and write the results in the study's folder.

    --concurrency and --max-cost hold for the whole study.

    Parameters
    ----------
    force
        Run finished runs again, in new folders. The old answers are kept. If it stops, resume without it.
    scheduler
        Run on Dask: a scheduler's address, or local for two worker processes.
    timeout_seconds
        The time limit for each evaluator's command, or 0 for none.
    dry_run
        Only show the plan.
    yes
        Do not ask before more than 50 runs, or a large paid study.
    json
        Print JSON.
    """
    study = load_study(folder)
    if dry_run:
        _show_plan(make_plan(study, settings, only, force=force), as_json=json)
        return 0
    timeout = timeout_seconds or None
    results, status = run_study(study, settings, only, force=force, yes=yes, scheduler=scheduler, timeout=timeout)
    _show_results(study, results, as_json=json)
    return status


@app.command
def organize(folder: Path, /, *, json: bool = False) -> None:
    """Rebuild the summary and the notebook from the runs so far. No model or evaluator is called.

    Parameters
    ----------
    json
        Print JSON.
    """
    study = load_study(folder)
    _show_results(study, organize_study(study, Terminal(yes=False)), as_json=json)


def _show_plan(planned: StudyPlan, *, as_json: bool) -> None:
    if as_json:
        print_json({"runs": list(planned.listed()), "commands": planned.commands(), "notes": list(planned.notes())})
    else:
        print_blocks([report.plan_table(planned), Notes("", report.preflight(planned))])


def _show_results(study: Study, results: StudyResults, *, as_json: bool) -> None:
    if as_json:
        print_json(results.summary)
    else:
        print_blocks(report.result_blocks(study, results))
    tell(f"Saved in {study.folder}")
