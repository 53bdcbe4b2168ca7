"""`silab draft`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from silab.api.check import draft_plan
from silab.api.execute import execute
from silab.api.watch import Terminal
from silab.cli.output import data_stream, print_json, tell
from silab.cli.runs import DEFAULT_OUTPUT, DEFAULT_SETTINGS, FLAGS, Output, RunSettings, carry_out
from silab.display.blocks import notes_text
from silab.recipes.draft import DESIGN_FILE, DraftOptions


def draft(
    file: Path,
    /,
    *,
    options: Annotated[DraftOptions, FLAGS] = DraftOptions(),
    settings: RunSettings = DEFAULT_SETTINGS,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Turn a document into a design, word for word. Of a Qualtrics .qsf, print the plan to edit, with no model.

    Parameters
    ----------
    file
        A questionnaire in Word, PDF, text or another tool's format, or a .qsf.
    """
    options = replace(options, file=file)
    if options.is_qsf:
        _print({"design": draft_plan(file, options)}, as_json=output.json)
        return 0
    job = options.job(settings)
    if output.dry_run:
        return carry_out(job, settings, output)
    run = execute(job, settings.limits(), output.out, Terminal(yes=output.yes))
    _print(run.summary, as_json=output.json)
    tell(run.unfinished if run.awaits_paste else f"\n{notes_text(run.blocks())}")
    if run.exit_status:
        return run.exit_status
    tell(f"\nSaved as {run.path / DESIGN_FILE}. Next, give it to `silab check` and `silab review`.")
    return 1 if run.summary["dropped"] or run.summary["fault"] else 0


def _print(drafted: dict[str, str], *, as_json: bool) -> None:
    if as_json:
        print_json(drafted)
    else:
        data_stream().write(drafted["design"] or "")
