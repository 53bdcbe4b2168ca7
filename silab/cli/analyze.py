"""`silab analyze`."""

from pathlib import Path

from silab.api.analyze import AnalysedRuns, saved_surveys, write_paper_table
from silab.api.analyze import analyze as analyze_runs
from silab.cli.output import print_blocks, print_json, tell
from silab.display.blocks import Notes


def analyze(
    *runs: Path,
    by: str | None = None,
    human: Path | None = None,
    price: tuple[float, float] | None = None,
    table: Path | None = None,
    all: bool = False,
    json: bool = False,
) -> None:
    """Give the effects and toplines of a run or of your own people, or a survey's accuracy beside baselines.

    Parameters
    ----------
    runs
        The runs' folders, or a design to analyse the people in --human alone. Default: the surveys in runs/.
    by
        Also give the figures by a field of the pack such as party, a pilot's factor, or domain, item or persona.
    human
        Your own people's answers: to a design, or to set beside a forecast, a pilot or an audit.
    price
        Dollars a million tokens, in and out, at which to cost an answer.
    table
        Write the effects as a paper's table, to a .docx, .tex or .csv file.
    all
        Print every table after the answer.
    json
        Print JSON, which holds every figure.
    """
    paths = list(runs) or saved_surveys()
    if not runs:
        tell(f"No run was named, so these surveys are used: {', '.join(map(str, paths))}")
    analyses = analyze_runs(paths, by=by, price=price, human=human, all=all)
    if table:
        write_paper_table(analyses, table, human)
        tell(f"The table is in {table}")
    if json:
        print_json({"analyses": [analysis.as_json() for analysis in analyses]})
        return
    for place, analysis in enumerate(analyses, start=1):
        if len(analyses) == 1 and analysis.result.is_short:
            more = [] if all or by else [Notes("", [_more(analysis, table)], brief=True)]
            print_blocks([*analysis.blocks, *more])
        elif heading := analysis.heading:
            number = f"ANALYSIS {place} OF {len(analyses)}: " if len(analyses) > 1 else ""
            print_blocks([Notes(number + heading.title, heading.lines), *analysis.blocks])
        else:
            print_blocks(analysis.blocks)


def _more(analysis: AnalysedRuns, table: Path | None) -> str:
    if table or not analysis.result.effects:
        return "--all gives every table."
    return "--all gives every table, and --table effects.docx writes the effects for a paper."
