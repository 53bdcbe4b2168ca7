"""`silab field`."""

from pathlib import Path
from typing import Literal

from silab.api.fielding import files
from silab.cli.output import print_blocks, print_json


def field(
    study: Path,
    /,
    *,
    out: Path,
    n: int | None = None,
    effect: float | None = None,
    question: str | None = None,
    prolific_code: str | None = None,
    order: Literal["written", "balanced"] | None = None,
    language: str | None = None,
    ordered: tuple[str, ...] = (),
    unordered: tuple[str, ...] = (),
    off_scale: tuple[str, ...] = (),
    json: bool = False,
) -> None:
    """Write a study's Qualtrics file, preregistration, R script and mock answers. No model is called.

    Parameters
    ----------
    study
        The folder of a forecast or a pilot, or a design's file.
    out
        The folder for study.qsf, preregistration.md, analysis.R and mock.csv.
    n
        The number of people to field. Default: what the forecast advised.
    effect
        Size the study for this smallest effect of interest, in the question's units, or 0.05 for 5 points of a share.
    question
        The id of the question or scale that --effect is of.
    prolific_code
        The completion code with which Prolific's people are sent back.
    order
        The order of options. Default: scales are turned round for half of the people, and other options are shuffled.
    language
        The code of the design's language, if its file does not name it.
    ordered
        Questions whose choices are a scale, and so have a mean.
    unordered
        Questions whose choices have no order, and so have only shares.
    off_scale
        Labels of choices that are no point of their scale, and so stay out of means.
    json
        Print JSON.
    """
    fielded = files.field(
        study,
        out=out,
        n=n,
        effect=effect,
        question=question,
        prolific_code=prolific_code,
        order=order,
        language=language,
        ordered=ordered,
        unordered=unordered,
        off_scale=off_scale,
    )
    if json:
        print_json(fielded.as_json())
    else:
        print_blocks(fielded.blocks())
