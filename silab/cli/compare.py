"""`silab compare`."""

from pathlib import Path

from silab.api.compare import compare as compare_runs
from silab.cli.output import print_blocks, print_json, tell


def compare(runs: list[Path], /, *, out: Path | None = None, json: bool = False) -> None:
    """Rank audits by score or surveys by accuracy, or show each effect of a design across its pilots or forecasts.

    Parameters
    ----------
    runs
        The runs' folders. Each strategy of a survey or a pilot counts on its own.
    out
        For pilots and forecasts, the folder of the page and the plots. Default: a folder in runs/.
    json
        Print JSON in place of tables.
    """
    comparison = compare_runs(runs, out)
    if json:
        print_json(comparison.found)
    else:
        print_blocks(comparison.blocks)
    if comparison.page:
        tell(f"The plots are in {comparison.page}")
