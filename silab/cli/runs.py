"""`silab audit`, `survey`, `pilot` and `check`."""

import shlex
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from silab.api.analyze import analyze, check_by
from silab.api.check import check as checked
from silab.api.check import check_blocks
from silab.api.execute import execute
from silab.api.folder import REPORT_FILE
from silab.api.preview import Preview, preview
from silab.api.run import Run, result_of
from silab.api.watch import Terminal
from silab.cli.output import print_blocks, print_json, tell
from silab.display.blocks import Notes
from silab.display.runs import THIS_RUN, UNFINISHED
from silab.journal.records import LEAST_USABLE_SHARE
from silab.recipes.audit import AuditOptions
from silab.recipes.job import Job, Settings
from silab.recipes.pilot import PilotOptions
from silab.recipes.survey import SurveyOptions

FLAGS = Parameter(name="*")
RunSettings = Annotated[Settings, Parameter(name="*", group="Run flags")]


@Parameter(name="*", group="Run flags")
@dataclass(frozen=True, kw_only=True)
class Output:
    """Where results go.

    Parameters
    ----------
    out
        The run's folder. Default: a folder in runs/ named after the settings, so that the same command resumes.
    dry_run
        Show the size, the price and what subjects will see, and call no model.
    yes
        Do not ask before a large paid run.
    all
        Print every table after the answer.
    json
        Print JSON.
    """

    out: Path | None = None
    dry_run: bool = False
    yes: bool = False
    all: bool = False
    json: bool = False


DEFAULT_SETTINGS = Settings()
DEFAULT_OUTPUT = Output()


def audit(
    *,
    options: Annotated[AuditOptions, FLAGS] = AuditOptions(),
    settings: RunSettings = DEFAULT_SETTINGS,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Run subjects through classic experiments, and score them against people."""
    return carry_out(options.job(settings), settings, output)


def survey(
    *,
    options: Annotated[SurveyOptions, FLAGS] = SurveyOptions(),
    by: str | None = None,
    settings: RunSettings = DEFAULT_SETTINGS,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Ask personas held-out survey items.

    Parameters
    ----------
    by
        Also give the results by this field, as `silab analyze` does.
    """
    return carry_out(options.job(settings), settings, output, by)


def pilot(
    design: Path,
    /,
    *,
    options: Annotated[PilotOptions, FLAGS] = PilotOptions(),
    by: str | None = None,
    settings: RunSettings = DEFAULT_SETTINGS,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Take simulated subjects through your own questionnaire.

    Parameters
    ----------
    design
        Your questionnaire: YAML, a spreadsheet or a Qualtrics .qsf.
    by
        Also give the results by this field, as `silab analyze` does.
    """
    return carry_out(replace(options, design=design).job(settings), settings, output, by)


def check(
    design: Path,
    /,
    *,
    options: Annotated[PilotOptions, FLAGS] = PilotOptions(),
    subject: int = 1,
    json: bool = False,
    settings: RunSettings = DEFAULT_SETTINGS,
) -> int:
    """Show what a questionnaire's subjects would see, what it costs and what it lacks. No model is called.

    Parameters
    ----------
    design
        Your questionnaire: YAML, a spreadsheet or a Qualtrics .qsf.
    subject
        Whose view to show.
    json
        Print JSON.
    """
    found, planned = checked(replace(options, design=design), settings, subject)
    if json:
        print_json(found)
    else:
        print_blocks(check_blocks(found, planned, subject))
    return 0 if found["runs"] else 1


def carry_out(job: Job, settings: Settings, output: Output, by: str | None = None) -> int:
    if by:
        check_by(job.recipe, by)
    if output.dry_run:
        _show(preview(job, settings.limits(), output.out), as_json=output.json)
        return 0
    run = execute(job, settings.limits(), output.out, Terminal(yes=output.yes))
    if run.awaits_paste:
        if output.json:
            print_json(run.summary)
        tell(str(run.unfinished))
        return run.exit_status
    split = analyze([run.path], by=by)[0] if by else None
    blocks = split.blocks if split else run.blocks(all=output.all or output.json)
    if output.json:
        print_json(split.summary if split else run.summary)
        for block in blocks:
            if isinstance(block, Notes) and block.title in (UNFINISHED, THIS_RUN):
                tell("\n".join(block.lines))
        tell(f"Saved in {run.path}")
    else:
        print_blocks([*blocks, _where_next(run)])
        if run.unfinished:
            tell(f"silab: {run.unfinished}")
    if run.exit_status == 1:
        tell(f"silab: under {LEAST_USABLE_SHARE:.0%} of the answers were usable, so the exit status is 1.")
    return run.exit_status


def _where_next(run: Run) -> Notes:
    page, lead = run.path / REPORT_FILE, result_of(run).lead
    lines = [f"Page, with every table: {page}" if page.is_file() else f"Saved in {run.path}"]
    if lead and lead.command and not run.unfinished:
        lines.append(f"Next: {lead.command.replace('RUN', shlex.quote(run.path.as_posix()))}")
    return Notes("", lines, brief=True)


def _show(planned: Preview, *, as_json: bool) -> None:
    seen = [{"labels": trial.labels, "system": trial.system, "prompt": trial.prompt} for trial in planned.examples]
    if as_json:
        spec = planned.spec.model_dump(mode="json")
        warned = {"warnings": planned.warnings} if planned.warnings else {}
        print_json({"spec": spec, "out": str(planned.out), **asdict(planned.to_ask), "examples": seen} | warned)
        return
    blocks, system = [], None
    for trial in planned.examples:
        title = ", ".join(f"{name} {label}" for name, label in trial.labels.items() if label is not None)
        tools = [f"[tools] {', '.join(trial.grant.tools)}"] if trial.grant else []
        briefing = ["[system]", trial.system, *tools] if trial.system != system else ["[system] as above"]
        blocks.append(Notes(title, [*briefing, "[user]", trial.prompt]))
        system = trial.system
    print_blocks([*blocks, Notes("Dry run: nothing was called or written", planned.lines())])
