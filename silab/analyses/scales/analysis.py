"""Each declared scale's reliability and cells. Its effects are among the outcomes."""

from collections.abc import Iterator
from typing import TypedDict, cast

from silab.analyses.base import Analysis, Case
from silab.analyses.captions import cells_in_json, shortened
from silab.analyses.declared.samples import Samples, Who
from silab.analyses.declared.showing import MOST_FIGURES, WHO, ends
from silab.analyses.effects.blocks import MOST_CELLS_SHOWN, has_strategies, measure_name
from silab.analyses.effects.view import MOST_CELLS
from silab.analyses.scales.figures import ScaleFigures, Scored, scale_warnings, scored
from silab.designs.measures import cell_name
from silab.display import charts, drawing
from silab.display.blocks import Block, Notes, Table
from silab.display.charts import Entry, Mark, Series
from silab.display.formats import estimate, figure, span
from silab.display.views import Gallery, View


class AllScales(TypedDict):
    scales: list[ScaleFigures]
    warnings: list[str]


def _named(scales: list[ScaleFigures]) -> list[tuple[str, ScaleFigures]]:
    return [(measure_name(one, None, with_strategy=has_strategies(scales)), one) for one in scales]


def _sides(scale: ScaleFigures) -> dict[Who, Scored]:
    found: dict[Who, Scored] = {"simulated": scale}
    for who in ("passed", "human", "human_passed"):
        if who in scale:
            found[who] = scale[who]
    return found


class Scales(Analysis[AllScales]):
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        return case.declares and bool(case.designs[0].declared.scales)

    def run(self, case: Case) -> AllScales:
        samples, scales = Samples(case), list[ScaleFigures]()
        for strategy, each in samples:
            for name, scale in samples.variables.declared.scales.items():
                whole = samples.variables.measures(name)[0].span
                found: dict[str, object] = {
                    "id": name,
                    "strategy": strategy,
                    "score": scale.score,
                    "range": list(whole) if whole else None,
                    **scored(each["simulated"], name),
                    **{who: scored(sample, name) for who, sample in each.items() if who != "simulated"},
                }
                scales.append(cast(ScaleFigures, found))
        warnings = [line for name, one in _named(scales) for line in scale_warnings(name, one)]
        return {"scales": scales, "warnings": warnings}

    def blocks(self, found: AllScales) -> list[Block]:
        key = (
            "Reliability is unweighted, over all cells, among those who answered every item on its scale. Item-total"
            " is an item's correlation with the sum of the others. Omega needs three items that differ."
        )
        tables = [table for name, scale in _named(found["scales"]) for table in _tables(name, scale)]
        return [*tables, Notes("About the scales", [*found["warnings"], key])]

    def view(self, case: Case, found: AllScales) -> View:
        named, written = _named(found["scales"]), case.designs[0].declared.scales
        plots = [
            charts.forest(f"scale-{at}", (name, case.setting), list(_entries(scale)))
            for at, (name, scale) in enumerate(named[:MOST_FIGURES])
            if len(scale["cells"]) <= MOST_CELLS
        ]
        methods = [
            f"{name} was the {scale.score} of {len(scale.items)} items"
            + f" ({', '.join(scale.reverse)} reversed)" * bool(scale.reverse)
            + f", for those who answered {f'at least {scale.least}' if scale.least else 'all'} of them."
            for name, scale in written.items()
        ]
        caption = shortened("Each cell's mean score, with its 95% interval.", len(plots), len(named))
        caption = " ".join([caption, *found["warnings"]])
        return View(galleries=[Gallery("Scales", caption, plots)], methods="The scale " + " The scale ".join(methods))

    def shareable(self, case: Case, found: AllScales) -> AllScales:
        return found


def _entries(scale: ScaleFigures) -> Iterator[Entry]:
    for at, cell in enumerate(scale["cells"]):
        marks = [Mark(cell["estimate"], cell["interval"], Series("simulated" * ("human" in scale)))]
        if "human" in scale:
            theirs = scale["human"]["cells"][at]
            marks.append(Mark(theirs["estimate"], theirs["interval"], Series("people", drawing.PEOPLE, "D")))
        line = None if "human" in scale else tuple(cell["levels"].values())[:-1]  # it has people's colour
        yield Entry(cell_name(cell["levels"]), estimate(cell["estimate"]), marks, line=line)


def _tables(name: str, scale: ScaleFigures) -> Iterator[Block]:
    sides = _sides(scale)
    title = f"Scale {name}: the {scale['score']} of {len(scale['items'])} items"
    rows = [
        [WHO[who], f"{one['n']:,}", figure(one["alpha"]), span(one["alpha_interval"]), figure(one["omega"])]
        for who, one in sides.items()
    ]
    yield Table(title, ["among", "n", "alpha", "95%", "omega"], rows)
    everyone = {"": scale["items"], **({"people's ": scale["human"]["items"]} if "human" in scale else {})}
    rows = [
        [
            item["id"] + " (reversed)" * item["reversed"],
            *(
                figure(value)
                for its in everyone.values()
                for value in (its[at]["item_total"], its[at]["alpha_without"])
            ),
        ]
        for at, item in enumerate(scale["items"])
    ]
    columns = [f"{whose}{column}" for whose in everyone for column in ("item-total", "alpha without")]
    yield Table(f"{name}: items", ["item", *columns], rows)
    if len(scale["cells"]) <= MOST_CELLS_SHOWN:
        cells = [(who, one["cells"][at]) for at in range(len(scale["cells"])) for who, one in sides.items()]
        lacking = any(cell["unscored"] for _, cell in cells)
        rows = [
            [
                cell_name(cell["levels"]) if who == "simulated" else "",
                WHO[who],
                f"{cell['n']:,}",
                *[f"{cell['unscored']:,}"] * lacking,
                estimate(cell["estimate"]),
                ends(cell["interval"]),
                estimate(cell["sd"]),
            ]
            for who, cell in cells
        ]
        yield Table(f"{name}: cells", ["cell", "among", "n", *["no score"] * lacking, "mean", "95%", "sd"], rows)
    else:
        yield cells_in_json(f"{name}: cells", len(scale["cells"]))
