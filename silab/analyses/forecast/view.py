"""A forecast's opening and figures."""

from itertools import islice

from silab.analyses.base import Case
from silab.analyses.captions import shortened
from silab.analyses.curves.view import amounts_view
from silab.analyses.effects.plot import MOST_FIGURES, MOST_OPTIONS
from silab.analyses.forecast.lead import NO_SKILL, did_worse_than_nothing
from silab.analyses.forecast.marginal_means import marginal_plots
from silab.analyses.forecast.results import CellForecast, ForecastFigures, QuestionForecast
from silab.designs.measures import cell_name
from silab.display import charts, drawing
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
    if "human" in found and did_worse_than_nothing(found["human"]):
        tone = "poor"
    cells = [
        (f"cell-{place}-{number}", question, cell)
        for place, question in enumerate(found["questions"])
        for number, cell in enumerate(question["cells"])
        if 0 < len(cell["shares"]) <= MOST_OPTIONS
    ]
    drawn = [_distribution(*named) for named in cells[:MOST_FIGURES]]
    galleries = [Gallery("Cells", shortened("The answers forecast in each.", len(drawn), len(cells)), drawn)]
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


def _distribution(name: str, question: QuestionForecast, cell: CellForecast) -> drawing.Figure:
    shares = [(label, share["estimate"] or 0, None) for label, share in cell["shares"].items()]
    return charts.bars(name, (f"{question['id']}: {cell_name(cell['levels'])}", question["text"]), shares, None)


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
