"""`silab review`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from silab.cli.runs import DEFAULT_OUTPUT, DEFAULT_SETTINGS, FLAGS, Output, RunSettings, carry_out
from silab.recipes.review import ReviewOptions


def review(
    design: Path,
    /,
    *,
    options: Annotated[ReviewOptions, FLAGS] = ReviewOptions(),
    settings: RunSettings = DEFAULT_SETTINGS,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Have a model find the flaws of your questions and your design, with rewrites.

    Parameters
    ----------
    design
        Your questionnaire: YAML, a spreadsheet or a Qualtrics .qsf.
    """
    return carry_out(replace(options, design=design).job(settings), settings, output)
