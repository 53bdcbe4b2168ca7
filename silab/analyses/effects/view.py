"""A pilot's opening and figures."""

from itertools import islice

from silab.analyses.base import Case
from silab.analyses.captions import shortened
from silab.analyses.effects.blocks import has_strategies, measure_name
from silab.analyses.effects.figures import NO_HUMAN_RESULT
from silab.analyses.effects.methods import subjects_and_levels, tests_and_exclusions
from silab.analyses.effects.results import MeasureFigures, PilotFigures, QuestionFigures
from silab.designs.model import Design
from silab.display import charts
from silab.display.charts import Entry, Mark
from silab.display.drawing import Figure
from silab.display.formats import estimate
from silab.display.views import Gallery, Opening, View

MOST_FIGURES = 40  # a gallery
MOST_CELLS = 24
MOST_OPTIONS = 15


def view(case: Case, summary: PilotFigures) -> View:
    (design,) = case.designs
    questions = [question for question in summary["questions"] if question["n"]]
    several = has_strategies(questions)
    named = [(measure_name(one, None, with_strategy=several), one) for one in questions]
    measures = [
        (measure_name(one, measure["share_of"], with_strategy=several), measure)
        for one in questions
        for measure in one["measures"]
    ]
    few_cells = [(name, measure) for name, measure in measures if len(measure["cells"]) <= MOST_CELLS]
    source, checked = (
        case.setting,
        "beside people's answers" if NO_HUMAN_RESULT not in summary["warnings"] else "not checked against people",
    )
    cells = [
        _cells(f"cells-{place}", (name, source), measure)
        for place, (name, measure) in enumerate(few_cells[:MOST_FIGURES])
    ]
    bars = (
        charts.bars(f"answers-{place}", (name, one["text"]), _shares(one), None)
        for place, (name, one) in enumerate(named)
        if 0 < len(one["shares"]) <= MOST_OPTIONS
    )
    answers, with_options = list(islice(bars, MOST_FIGURES)), sum(bool(question["shares"]) for question in questions)
    of_cells = shortened("Each cell's mean or share, with its 95% interval.", len(cells), len(measures))
    return View(
        opening=Opening(
            f"A pilot, {'scored against people below' if 'scores' in summary else checked}",
            numbers=[(f"{case.spec.n:,}", "subjects"), *_size(design)],
            lines=[*summary["warnings"], *summary["doubts"]],
        ),
        galleries=[
            Gallery("Cells", of_cells, cells),
            Gallery("Answers", shortened("Shares of all usable answers.", len(answers), with_options), answers),
        ],
        methods=" ".join([subjects_and_levels(case, summary), _methods(design), *tests_and_exclusions(case, summary)]),
        by_page=design.by_page,
        plain_questions=not design.memory,
    )


def _size(design: Design) -> list[tuple[str, str]]:
    cells = [(f"{len(design.cells):,}", "cells of the design")]
    own = [(f"{len(step.arms):,}", "conditions for each") for step, _ in design.pages.repeats[:1]]
    if design.conjoint:
        own.append((f"{len({one.task for one in design.conjoint.judgements}):,}", "conjoint tasks"))
    return cells * bool(design.factors or not own) + own


def _shares(question: QuestionFigures) -> list[tuple[str, float, float | None]]:
    return [(label, share["estimate"] or 0, None) for label, share in question["shares"].items()]


def _methods(design: Design) -> str:
    factors = design.factors
    crossed = " x ".join(f"{len(levels)} ({name})" for name, levels in factors.items())
    assigned = f"Each subject was assigned, in balanced blocks, to one cell of a {crossed} design. " if factors else ""
    context = "with its own earlier answers in view" if design.memory else "each in a fresh context"
    varied = "options as written" if design.asks[0].order == "written" else "order of options varied in balanced blocks"
    asked = f"answered the questions one at a time, {context}, with the {varied}"
    if design.by_page:
        asked = "went through the questionnaire's own pages and logic, with their earlier pages and answers in view"
    return (
        f"{assigned}Subjects {asked}. Shares have Wilson intervals on the effective n."
        " Other intervals are t intervals with robust"
        " standard errors clustered by persona and Satterthwaite's degrees of freedom, widened for skew and for an"
        " amount's long tail."
    )


def _cells(name: str, heading: tuple[str, str], measure: MeasureFigures) -> Figure:
    """Lines join cells that differ only in the last factor. Lines that are not parallel show an interaction."""
    share = measure["share_of"] is not None
    rows = [
        Entry(
            ", ".join(cell["levels"].values()),
            estimate(cell["estimate"], share=share),
            [Mark(cell["estimate"], cell["interval"])],
            line=tuple(cell["levels"].values())[:-1],
        )
        for cell in measure["cells"]
    ]
    return charts.forest(name, heading, rows, tick=(lambda at: f"{100 * at:zg}%") if share else charts.tick_text)
