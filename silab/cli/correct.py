"""`silab correct`."""

from contextlib import nullcontext
from pathlib import Path

from silab.analyses.correction.blocks import correction_blocks
from silab.analyses.correction.figures import correct as correct_answers
from silab.analyses.correction.simulated import Selection
from silab.api.run import Run, opened_case
from silab.base.errors import InputError
from silab.cli.output import print_blocks, print_json
from silab.evidence.personas import CONDITION


def correct(
    source: Path,
    /,
    *,
    human: Path,
    protocol: str | None = None,
    question: str | None = None,
    strategy: str | None = None,
    condition: str | None = None,
    difference: tuple[str, str] | None = None,
    column: str = CONDITION,
    share: tuple[str, ...] = (),
    weight: str | None = None,
    json: bool = False,
) -> None:
    """Combine many simulated answers with a few human ones, for a mean, a share or a difference.

    Parameters
    ----------
    source
        A run's folder, or a table with the columns persona_id and value, such as its export.
    human
        A table of what some of the same personas really answered: persona_id, value and, for a difference, condition.
    protocol
        The protocol, if the run has several.
    question
        The question's id, if there are several.
    strategy
        The strategy, if the run has several.
    condition
        The condition, if there are several.
    difference
        A B: estimate condition A less condition B.
    column
        The column that names the conditions, such as one of a questionnaire's factors.
    share
        Estimate the share of answers that have one of these values or labels, in place of the mean.
    weight
        The column of the simulated table that has each persona's survey weight, or none. A run has its pack's.
    json
        Print JSON in place of a table.
    """
    if difference and (condition or difference[0].casefold() == difference[1].casefold()):
        raise InputError("Give --condition with one condition, or --difference with two different ones.")
    conditions = difference or ((condition,) if condition else ())
    selection = Selection(protocol, question, strategy, conditions, column)
    with opened_case(Run(source)) if source.is_dir() else nullcontext(source) as simulated:
        result = correct_answers(simulated, human, selection, share, weight)
    if json:
        print_json(result)
    else:
        print_blocks(correction_blocks(result))
