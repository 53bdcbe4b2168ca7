"""A conjoint's dot-and-whisker plots, and its method in a paper's words."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from silab.analyses.base import Case
from silab.analyses.conjoint.blocks import MOST_GROUPS_SHOWN, ByLevel, Level, title_of
from silab.analyses.conjoint.results import ConjointFigures, Outcome
from silab.display import charts
from silab.display.charts import Entry, Heading, Mark, Series
from silab.display.drawing import PEOPLE, SIMULATED, Figure
from silab.display.formats import estimate
from silab.display.views import Gallery, View
from silab.stats.cells import Contrast

MOST_FIGURES = 12
SECOND_GROUP = "#b2352d"

Plotted = Sequence[tuple[Series, Mapping[Level, Contrast]]]


def view(case: Case, found: ConjointFigures) -> View:
    figures = (_figures(case, found, place, one) for place, one in enumerate(found["outcomes"]) if one["profiles"])
    every = chain.from_iterable(figures)
    shown = list(islice(every, MOST_FIGURES))
    caption = "Marginal means do not depend on a baseline."
    if next(every, None) or len(found["groups"]) > MOST_GROUPS_SHOWN:
        caption += " Only the first outcomes and groups are drawn. The JSON has all."
    return View(
        headline=next(iter(shown), None),
        galleries=[Gallery("The conjoint", caption, shown[1:])],
        methods=_methods(found),
    )


def _figures(case: Case, found: ConjointFigures, place: int, outcome: Outcome) -> Iterator[Figure]:
    title, human = title_of(found, outcome), found["human"]
    sides = [(Series("simulated" if human else ""), ByLevel.of(found, outcome))]
    sides += [(Series("people", PEOPLE), ByLevel.of(human, outcome, people=True))] if human else []
    what, source = "the chance of being chosen" if outcome["choice"] else "the rating", f"95% intervals. {case.setting}"
    heading = f"{title}: how each level changes {what}", source
    yield _plot(f"amce-{place}", heading, found, outcome, [(series, one.amces) for series, one in sides], amce=True)
    heading = f"{title}: marginal means", source
    yield _plot(f"means-{place}", heading, found, outcome, [(series, one.means) for series, one in sides])
    groups = {name: means for name, one in found["groups"].items() if (means := ByLevel.of(one, outcome).means)}
    for at, name in enumerate(list(groups)[1:MOST_GROUPS_SHOWN]):
        base = next(iter(groups))
        pair = [(Series(name, SECOND_GROUP, "D"), groups[name]), (Series(base, SIMULATED), groups[base])]
        heading = f"{title}: marginal means by {found['by']}, {name} and {base}", source
        yield _plot(f"means-{place}-group-{at}", heading, found, outcome, pair)


def _plot(
    name: str, heading: Heading, found: ConjointFigures, outcome: Outcome, plotted: Plotted, *, amce: bool = False
) -> Figure:
    if any(one["estimate"] is not None and not one["interval"] for _, its in plotted for one in its.values()):
        heading = heading[0], f"{heading[1]}. A dot with no line has too few answers for an interval."
    rows = []
    for attribute, levels in found["attributes"].items():
        rows.append(Entry(attribute, "", [], bold=True))
        for level in levels:
            each = [(series, its.get((attribute, level))) for series, its in plotted]
            marks = [Mark(one["estimate"], one["interval"], series) for series, one in each if one]
            said = estimate(own["estimate"] if (own := each[0][1]) else None, share=outcome["choice"], signed=amce)
            if amce and level == levels[0]:
                said, marks = "baseline", [Mark(0, None, plotted[0][0])]
            rows.append(Entry(f"\N{EM SPACE}{level}", said, marks))
    tick = (lambda at: f"{100 * at:zg}{'' if amce else '%'}") if outcome["choice"] else charts.tick_text
    return charts.forest(name, heading, rows, columns=["AMCE" if amce else "mean"], zero=amce, tick=tick)


def _methods(found: ConjointFigures) -> str:
    restricted = (
        " Where combinations were forbidden, an AMCE averages over those that both of its levels could have."
        * any(one["restricted"] for one in found["effects"])
    )
    return (
        f"In a conjoint, each subject judged randomly drawn profiles of {len(found['attributes'])} attributes in"
        f" {found['tasks']} task(s). Average marginal component effects and marginal means are from unweighted least"
        f" squares with a row for each profile, and errors clustered by persona (CR1).{restricted}"
    )
