"""A pilot's opening, and the figures of its cells and answers."""

from silab.analyses.base import Case
from silab.analyses.captions import shortened
from silab.analyses.effects.effect import by_cells, has_strategies, title_of
from silab.analyses.effects.showing.plot import MOST_CELLS, MOST_FIGURES, MOST_OPTIONS, means_plot
from silab.analyses.toplines.figures import NO_HUMAN_RESULT, shown_questions
from silab.analyses.toplines.methods import methods
from silab.analyses.toplines.results import AnswerFigures
from silab.designs.model import Design
from silab.display import charts
from silab.display.drawing import Figure
from silab.display.views import Gallery, Opening, View


def view(case: Case, found: AnswerFigures) -> View:
    (design,) = case.designs
    checked = "not checked against people" if NO_HUMAN_RESULT in found["warnings"] else "beside people's answers"
    return View(
        opening=Opening(
            f"A pilot, {'scored against people below' if 'scores' in found else checked}",
            numbers=[(f"{case.spec.n:,}", "subjects"), *_size(design)],
        ),
        galleries=[_cells(found, case.setting), _answers(found)],
        methods=methods(case, found),
        by_page=design.by_page,
        plain_questions=not design.memory,
    )


def _size(design: Design) -> list[tuple[str, str]]:
    numbers = [(f"{len(step.arms):,}", "conditions for each") for step, _ in design.pages.repeats[:1]]
    if design.conjoint:
        tasks = {judgement.task for judgement in design.conjoint.judgements}
        numbers.append((f"{len(tasks):,}", "conjoint tasks"))
    if design.factors or not numbers:
        numbers.insert(0, (f"{len(design.cells):,}", "cells of the design"))
    return numbers


def _cells(found: AnswerFigures, setting: str) -> Gallery:
    measures = {title: means for title, means in by_cells(found["means"]).items() if any(m["n"] for m in means)}
    drawable = [(title, means) for title, means in measures.items() if len(means) <= MOST_CELLS]
    plots = [
        means_plot(f"cells-{number}", (f"{title}, by cell", f"95% intervals. {setting}"), means)
        for number, (title, means) in enumerate(drawable[:MOST_FIGURES])
    ]
    caption = shortened("Each cell's mean or share, with its 95% interval.", len(plots), len(measures))
    return Gallery("Cells", caption, plots)


def _answers(found: AnswerFigures) -> Gallery:
    questions = [question for question in shown_questions(found) if question["n"]]
    with_strategy, plots = has_strategies(questions), list[Figure]()
    for number, question in enumerate(questions):
        if 0 < len(question["shares"]) <= MOST_OPTIONS and len(plots) < MOST_FIGURES:
            theirs = question["human"]["shares"] if "human" in question else {}
            shares = [
                (label, share["estimate"] or 0, theirs[label]["estimate"] if theirs else None)
                for label, share in question["shares"].items()
            ]
            heading = title_of(question, with_strategy=with_strategy), question["text"]
            plots.append(
                charts.bars(f"answers-{number}", heading, shares, "people" if theirs else None).about(question["id"])
            )
    with_options = sum(bool(question["shares"]) for question in questions)
    return Gallery("Answers", shortened("Shares of all usable answers.", len(plots), with_options), plots)
