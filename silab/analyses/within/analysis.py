"""What a design shows whose subjects each meet several conditions."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from silab.analyses.base import Aim, Analysis, Case, Plan
from silab.analyses.captions import shortened
from silab.analyses.effects.blocks import effect_name, has_strategies
from silab.analyses.effects.view import MOST_CELLS, MOST_FIGURES
from silab.analyses.within.asked import repeated_questions
from silab.analyses.within.blocks import Row, by_measure, counterpart, within_blocks
from silab.analyses.within.figures import estimates
from silab.analyses.within.results import FIRST_ONLY, Condition, WithinFigures
from silab.analyses.within.samples import people, subjects
from silab.analyses.within.scales import repeated_scales, with_scores
from silab.analyses.within.script import add_within
from silab.analyses.within.sizes import within_power
from silab.display import charts
from silab.display.blocks import Block
from silab.display.charts import Entry, Mark, Series
from silab.display.drawing import PEOPLE, Figure
from silab.display.formats import estimate
from silab.display.r_script import Script
from silab.display.views import Gallery, View


class Within(Analysis[WithinFigures]):
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        return any(any(repeated_questions(design)) for design in case.designs)

    def run(self, case: Case) -> WithinFigures:
        (design,) = case.designs
        questions = [*repeated_scales(design), *repeated_questions(design)]
        factors = {name: levels for _, repeated in design.pages.repeats for name, levels in repeated.factors.items()}
        found: WithinFigures = {
            "factors": factors,
            "groups": len(design.cells),
            "human": None,
            **estimates(with_scores(subjects(case, design), design), questions),
        }
        if path := case.evidence.people:
            found["human"] = human = estimates(with_scores(people(path, design, questions), design), questions)
            if lacking := [
                one.question.id for one in questions if one.question.id not in {c["id"] for c in human["cells"]}
            ]:
                human["warnings"].append(f"{path.name} has no answers to {', '.join(lacking)} that can be read.")
        return found

    def blocks(self, found: WithinFigures) -> list[Block]:
        return list(within_blocks(found))

    def view(self, case: Case, found: WithinFigures) -> View:
        measures = by_measure(found["cells"], several=has_strategies(found["cells"])).items()
        theirs = found["human"]["cells"] if found["human"] else []
        figures = (
            charts.forest(f"within-{place}", (name, case.setting), list(_entries(cells, theirs)), tick=_tick(cells))
            for place, (name, cells) in enumerate(measures)
            if len(cells) <= MOST_CELLS
        )
        caption = (
            "Each condition's mean or share, with its 95% interval. Paired contrasts are surer than these suggest."
        )
        drawn = list(islice(figures, MOST_FIGURES))
        varied = " and ".join(f"{name} ({len(levels)} levels)" for name, levels in found["factors"].items())
        return View(
            headline=_effects(case, found),
            galleries=[Gallery("Conditions within subjects", shortened(caption, len(drawn), len(measures)), drawn)],
            methods=f"Each subject met every level of {varied}, in an order counterbalanced by a Williams Latin square."
            " Effects on these repeated questions are means of each subject's own contrast, among subjects who answered"
            " all of its conditions. Order effects are from least squares on condition and position, with errors"
            " clustered by persona.",
        )

    def shareable(self, case: Case, found: WithinFigures) -> WithinFigures:
        return found

    def script(self, case: Case, found: WithinFigures, script: Script) -> None:
        (design,) = case.designs
        add_within(case, design, script)

    def plannable(self, found: WithinFigures) -> list[str]:
        return [one["id"] for one in found["effects"] if one["variances"]]

    def plan(self, found: WithinFigures, aim: Aim) -> Plan:
        return within_power(found, aim)


def _effects(case: Case, found: WithinFigures) -> Figure | None:
    """Those of the first measure, since others may have other units."""
    name, effects = next(iter(by_measure(found["effects"], several=has_strategies(found["cells"])).items()), ("", []))
    theirs, rows = found["human"]["effects"] if found["human"] else [], []
    effects = [effect for effect in effects if effect["kind"] != FIRST_ONLY]
    for effect in effects[:MOST_CELLS]:
        said = estimate(effect["estimate"], share=effect["share_of"] is not None, signed=True)
        rows.append(Entry(effect_name(effect), said, _marks(effect, theirs)))
    heading = (
        f"{name}: effects, and those of order",
        shortened(f"95% intervals. {case.setting}", len(rows), len(effects)),
    )
    return charts.forest("within-effects", heading, rows, columns=["effect"], zero=True) if rows else None


def _marks(row: Row, people: Sequence[Row]) -> list[Mark]:
    marks = [Mark(row["estimate"], row["interval"], Series("simulated" if people else ""))]
    if theirs := counterpart(row, people):
        marks.append(Mark(theirs["estimate"], theirs["interval"], Series("people", PEOPLE)))
    return marks


def _tick(cells: Sequence[Condition]) -> Callable[[float], str]:
    return charts.tick_text if cells[0]["share_of"] is None else lambda at: f"{100 * at:zg}%"


def _entries(cells: Sequence[Condition], people: Sequence[Condition]) -> Iterator[Entry]:
    for cell in cells:
        said, levels = estimate(cell["estimate"], share=cell["share_of"] is not None), tuple(cell["levels"].values())
        yield Entry(", ".join(levels), said, _marks(cell, people), line=None if people else levels[:-1])
