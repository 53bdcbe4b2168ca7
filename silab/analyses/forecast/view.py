"""A forecast's opening and figures."""

import math
from collections.abc import Collection
from itertools import islice

from silab.analyses.answer.fitting import question_words, range_text
from silab.analyses.base import Case
from silab.analyses.captions import shortened
from silab.analyses.curves.view import amounts_view
from silab.analyses.effects.showing.plot import MOST_CELLS, MOST_FIGURES, MOST_OPTIONS
from silab.analyses.forecast.blocks import shown_questions
from silab.analyses.forecast.lead import NO_SKILL
from silab.analyses.forecast.marginal_means import marginal_plots
from silab.analyses.forecast.results import CellForecast, ForecastFigures, QuestionForecast
from silab.designs.measures import cell_name
from silab.display import charts, drawing
from silab.display.charts import Entry, Mark, Series
from silab.display.formats import estimate
from silab.display.views import Gallery, Opening, View
from silab.evidence.basis import Basis

_OPENINGS = {
    "checked": ("A forecast, checked against real experiments", "good"),
    "own": ("A forecast, checked against real experiments", "good"),
    "borrowed": ("A forecast, not checked for this model", "fair"),
    **{source: (verdict, "poor") for source, verdict in NO_SKILL.items()},
}


def view(case: Case, found: ForecastFigures) -> View:
    basis = case.evidence.basis
    verdict, tone = _OPENINGS[found["calibration"]["source"]]
    if "human" in found and tone != "poor":  # the verdict is then people's
        tone = "plain"
    off_scale = {ask.question.id: ask.question.off_scale for design in case.designs for ask in design.asks}
    questions = shown_questions(found)[:MOST_FIGURES]
    drawn = [
        figure.about(question["id"])
        for question in questions
        for figure in (_means(found, question, case.setting), _shares(question, off_scale.get(question["id"], ())))
        if figure
    ]
    caption = shortened("The answers that are forecast to each question.", len(questions), len(found["questions"]))
    galleries = [Gallery("Answers", caption, drawn)]
    if marginal := list(islice(marginal_plots(found, case.setting), MOST_FIGURES)):
        galleries.insert(0, Gallery("The conjoint", "Marginal means do not depend on a baseline.", marginal))
    of_amounts = amounts_view(found["amounts"], case.setting) if "amounts" in found else View()
    return View(
        opening=Opening(verdict, tone),
        galleries=[*of_amounts.galleries, *galleries],
        methods=f"{_methods(case, found)} {of_amounts.methods}".strip(),
        sources=[basis.shipped.credit] if isinstance(basis, Basis) else [],
        plain_questions="related" not in case.manifest.content,  # those prompts hold a bank's results
    )


def _means(found: ForecastFigures, question: QuestionForecast, setting: str) -> drawing.Figure | None:
    checks = found["human"]["cells"] if "human" in found else []
    peoples = {
        cell_name(check["levels"]): check["people"]
        for check in checks
        if check["id"] == question["id"] and check["share_of"] is None
    }
    rows = []
    for cell in question["cells"][:MOST_CELLS]:
        if mean := cell["mean"]:
            marks = [Mark(mean["estimate"], mean["interval"], Series("forecast" if peoples else ""))]
            marks.append(Mark(peoples.get(cell_name(cell["levels"])), None, Series("people", drawing.PEOPLE, "D")))
            rows.append(Entry(_label(cell), estimate(mean["estimate"]), marks))
    if not rows:
        return None
    title = f"{question['id']}: forecast means{range_text(question['range'])}"
    caption = shortened(f"90% intervals. {setting}", MOST_CELLS, len(question["cells"]))
    return charts.forest(f"means-{question['id']}", (title, caption), rows)


def _shares(question: QuestionForecast, off_scale: Collection[str]) -> drawing.Figure | None:
    rows = [
        (_label(cell), {label: share["estimate"] or 0 for label, share in cell["shares"].items()})
        for cell in question["cells"][:MOST_CELLS]
        if cell["shares"]
    ]
    options = dict.fromkeys(option for _, shares in rows for option in shares)
    if not 0 < len(options) <= MOST_OPTIONS:
        return None
    name = f"answers-{question['id']}"
    caption = shortened(question_words(question["text"]), MOST_CELLS, len(question["cells"]))
    heading = f"{question['id']}: forecast answers, %", caption
    if len(rows) > 1 and all(math.isclose(sum(shares.values()), 1, abs_tol=0.01) for _, shares in rows):
        return charts.stacks(name, heading, rows, off_scale)
    # A person may choose several, so these shares fill no bar.
    bars = [
        (f"{label}: {option}" if len(rows) > 1 else option, shares[option], None)
        for option in options
        for label, shares in rows
        if option in shares
    ]
    return charts.bars(name, heading, bars, None) if len(bars) <= MOST_CELLS else None


def _label(cell: CellForecast) -> str:
    return ", ".join(cell["levels"].values()) or cell_name({})


def _methods(case: Case, found: ForecastFigures) -> str:
    source = found["calibration"]
    sentences = [
        f"The population was described as {found['population']}, in {found['as_of']}.",
        "Conditions had neutral names and a shuffled order, and the title was withheld.",
    ]
    if "conjoint" in found:
        sentences.append(
            "For the conjoint, the model stated each level's marginal mean, and these were centred on one grand mean."
            " Under a restriction, it stated them again within the combinations that both levels of an AMCE could have."
        )
    if case.spec.n > 1:
        sentences.append(f"{case.spec.n:,} replies were averaged.")
    if source["source"] != "checked":
        sentences.append(source["sentence"])
    else:
        sentences.append(
            f"Differences between conditions were shrunk to about {source['slope']:.2f} of their size."
            " Normal 90% intervals came from the error that the model itself expected, by constants that were fitted"
            " to a chat model's forecasts of experiments on people, and were widened by a factor of"
            f" {source['check']['effects_widening']:.2f} after its forecasts of experiments with known results."
        )
    if found["digest"] and source["slope"] is not None:
        sentences.append(f"The forecast's digest is {found['digest']}.")
    return " ".join(sentences)
