"""Who took part, who was left out and what was tested, in a paper's words."""

from collections.abc import Iterator

from silab.analyses.base import Case
from silab.analyses.toplines.results import AnswerFigures
from silab.designs.flows.words import some
from silab.designs.model import Design

MOST_LEVELS_NAMED = 8


def methods(case: Case, found: AnswerFigures) -> str:
    return " ".join([*_subjects_and_levels(case, found), *_procedure(case.designs[0]), *_tests(case, found)])


def _subjects_and_levels(case: Case, found: AnswerFigures) -> Iterator[str]:
    spec, repeats = case.spec, case.spec.params.get("repeats", 1)
    size = f"The study had {spec.n:,} subjects"
    if len(spec.strategies) > 1:
        size += " under each strategy"
    yield f"{size}, and each took it {repeats} times." if repeats > 1 else f"{size}."
    for factor, levels in found["factors"].items():
        if len(levels) <= MOST_LEVELS_NAMED:
            yield f"The levels of {factor} were {', '.join(levels)}."


def _procedure(design: Design) -> Iterator[str]:
    if design.factors:
        crossed = " x ".join(f"{len(levels)} ({name})" for name, levels in design.factors.items())
        yield f"Each subject was assigned, in balanced blocks, to one cell of a {crossed} design."
    if design.by_page:
        yield (
            "Subjects went through the questionnaire's own pages and logic, with their earlier pages and answers in"
            " view."
        )
    else:
        context = "with its own earlier answers in view" if design.memory else "each in a fresh context"
        order = (
            "options as written" if design.asks[0].order == "written" else "order of options varied in balanced blocks"
        )
        yield f"Subjects answered the questions one at a time, {context}, with the {order}."
    yield (
        "Shares have Wilson intervals on the effective n. Other intervals are t intervals with robust standard errors"
        " clustered by persona and Satterthwaite's degrees of freedom, widened for skew and for an amount's long tail."
    )


def _tests(case: Case, found: AnswerFigures) -> Iterator[str]:
    questions, design = found["questions"], case.designs[0]
    if tested := [effect["id"] for effect in found["effects"] if effect["method"] == "between"]:
        means = "cell means or shares" if design.declared.analysis.weighted else "unweighted cell means or shares"
        contrasts = f"Effects on {some(tested)} are contrasts of {means}: each level against its factor's first"
        if len(found["factors"]) > 1:
            contrasts += (
                ", averaged equally over the other factors, and an interaction is a difference of such differences"
            )
        yield f"{contrasts}."
        yield "Tests are two-sided at the 5% level and, unless said otherwise, not corrected for their number."
    if any(question["weighted"] for question in questions):
        yield "Overall means and shares are weighted by the personas' weights."
    if any(question["pooled"] for question in questions):
        yield "These figures pool each subject's probabilities."
    offered = {ask.question.id for ask in design.asks if ask.question.off_scale}
    if off_scale := [question["id"] for question in questions if question["id"] in offered]:
        yield f"Off-scale answers to {some(off_scale)} were left out of means and effects."
    if screened := found.get("screened"):
        yield f"The questionnaire screened out {screened:.1%} of subjects, whose answers until then were kept."
