"""The marginal means of a conjoint's forecast, as tables and plots."""

from collections.abc import Iterator

from silab.analyses.effects.showing.plot import percent
from silab.analyses.forecast.results import ForecastFigures, MarginalForecast
from silab.display import charts
from silab.display.blocks import Table
from silab.display.charts import Entry, Mark, Series
from silab.display.drawing import PEOPLE, Figure
from silab.display.formats import estimate, interval_text


def _by_title(found: ForecastFigures) -> dict[str, list[MarginalForecast]]:
    grouped: dict[str, list[MarginalForecast]] = {}
    for mean in found["conjoint"]["marginal_means"] if "conjoint" in found else ():
        whose = f"{mean['id']}, for {mean['group']}" if mean["group"] else mean["id"]
        grouped.setdefault(f"{whose}: marginal means", []).append(mean)
    return grouped


def marginal_tables(found: ForecastFigures) -> Iterator[Table]:
    for title, means in _by_title(found).items():
        share, rows, above = means[0]["is_share"], [], None
        for mean in means:
            figures = estimate(mean["estimate"], share=share), interval_text(mean["interval"], share=share)
            rows.append(["" if mean["attribute"] == above else mean["attribute"], mean["level"], *figures])
            above = mean["attribute"]
        yield Table(title, ["attribute", "level", "chosen" if share else "mean", "90%"], rows)


def marginal_plots(found: ForecastFigures, setting: str) -> Iterator[Figure]:
    cells = found["human"]["cells"] if "human" in found else []
    peoples = {(cell["id"], *cell["levels"].items()): cell["people"] for cell in cells}
    for number, (title, means) in enumerate(_by_title(found).items()):
        share, rows, above = means[0]["is_share"], [], None
        for mean in means:
            if mean["attribute"] != above:
                rows.append(Entry(above := mean["attribute"], "", [], bold=True))
            theirs = None if mean["group"] else peoples.get((mean["id"], (mean["attribute"], mean["level"])))
            marks = [Mark(mean["estimate"], mean["interval"], Series("" if theirs is None else "forecast"))]
            marks.append(Mark(theirs, None, Series("people", PEOPLE, "D")))
            rows.append(Entry(f"\N{EM SPACE}{mean['level']}", estimate(mean["estimate"], share=share), marks))
        heading, tick = (title, f"90% intervals. {setting}"), percent if share else charts.tick_text
        yield charts.forest(f"means-{number}", heading, rows, columns=["mean"], tick=tick).about(means[0]["id"])
