"""`silab code`."""

from pathlib import Path

from silab.api.coding import ToCode
from silab.api.execute import execute
from silab.api.run import Run
from silab.api.watch import Terminal, confirm
from silab.base.errors import Unfinished
from silab.cli.output import print_blocks, print_json, tell
from silab.cli.runs import DEFAULT_OUTPUT, DEFAULT_SETTINGS, Output, RunSettings, carry_out
from silab.display.runs import provenance


def code(
    run: Path,
    /,
    *,
    question: str,
    codebook: Path | None = None,
    coded: Path | None = None,
    human: Path | None = None,
    send_texts: bool = False,
    settings: RunSettings = DEFAULT_SETTINGS,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Label a pilot's open answers, blind to the condition. The labels become a measure of that pilot.

    Parameters
    ----------
    run
        The pilot's folder.
    question
        The id of a free-text question.
    codebook
        A YAML file of codes and their definitions. Default: the question's last codebook, or else the model drafts one.
    coded
        A table of your own labels for some answers, to give kappa against.
    human
        Your own people's answers, which are labelled alike.
    send_texts
        Agree that real people's texts go to the model's host, with their contact details masked.
    """
    task, labelled = ToCode.of(Run(run), question, settings, codebook, coded, human), None
    if task.job and output.dry_run:
        return carry_out(task.job, settings, output)
    if not task.job:
        tell("Every answer has its label, so no model is called.")
        if output.dry_run:
            return 0
    else:
        if task.disclosure and not send_texts:
            confirm(task.disclosure, "Pass --send-texts if they may go there, or name a local/ model.")
        labelled = execute(task.job, settings.limits(), output.out, Terminal(yes=output.yes))
        tell("\n".join([*provenance(labelled.manifest), f"The coder's replies are in {labelled.path}"]))
        if labelled.manifest.state != "finished":
            cause = labelled.unfinished or "Some calls ended in error."
            raise Unfinished(f"{cause} The pilot gets no label until all are in. The same command resumes.")
    advice, (summary, blocks) = task.attach(labelled), task.results()
    if output.json:
        print_json(summary)
    else:
        print_blocks(blocks)
    tell("\n".join([f"The labels are now a measure of {run}.", *advice]))
    return labelled.exit_status if labelled else 0
