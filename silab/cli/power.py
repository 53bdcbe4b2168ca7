"""`silab power`."""

from pathlib import Path

from silab.api import findings
from silab.cli.output import print_blocks, print_json


def power(
    run: Path,
    *,
    question: str | None = None,
    sd: float | None = None,
    effect: float | None = None,
    screened: float | None = None,
    failed: float | None = None,
    asked: float | None = None,
    power: float = 0.8,
    alpha: float | None = None,
    all: bool = False,
    json: bool = False,
) -> None:
    """Give the number of people needed to detect the effects of a forecast or a pilot.

    Parameters
    ----------
    run
        The folder of a forecast or a pilot that has factors.
    question
        The id of one question or scale. Default: all.
    sd
        People's standard deviation on that question, from earlier data. Default: the forecast's or, for a pilot, a
        range of plausible ones.
    effect
        The smallest effect of interest, in that question's units, or 0.05 for 5 points of a share. Default: the run's.
    screened
        The share of people who will be screened out. Default: none.
    failed
        The share of the others who will fail a check, and be left out. Default: none.
    asked
        The share who get to that question, where their earlier answers decide that. Default: the run's.
    power
        The chance of detecting a true effect.
    alpha
        The two-sided level of the test. Default: 0.05, divided by the tests that Holm's correction is taken over.
    all
        Also give the sizes on other assumptions.
    json
        Print JSON.
    """
    plan = findings.power(
        run,
        question=question,
        sd=sd,
        effect=effect,
        screened=screened,
        failed=failed,
        asked=asked,
        power=power,
        alpha=alpha,
        all=all,
    )
    if json:
        print_json(plan.summary)
    else:
        print_blocks(plan.blocks)
