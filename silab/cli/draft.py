"""`silab draft`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from silab.api.check import draft_plan
from silab.cli.output import data_stream
from silab.designs.questionnaires import DesignFlags


def draft(file: Path, /, *, flags: Annotated[DesignFlags, Parameter(name="*")] = DesignFlags()) -> None:
    """Print a Qualtrics survey's plan as YAML to edit: its measures, and what each is compared by.

    Parameters
    ----------
    file
        A Qualtrics .qsf.
    """
    data_stream().write(draft_plan(file, flags))
