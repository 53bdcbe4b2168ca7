"""The plots of a conjoint's marginal means, and its method in a paper's words."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice

from silab.analyses.base import Case
from silab.analyses.conjoint.blocks import MOST_GROUPS_SHOWN, ByLevel, groups_of, means_of, outcome_title
from silab.analyses.conjoint.results import ConjointFigures, ConjointOutcome
from silab.analyses.effects.showing.plot import percent
from silab.display import charts
from silab.display.charts import Entry, Heading, Mark, Series
from silab.display.drawing import PEOPLE, SIMULATED, Figure
from silab.display.formats import estimate
from silab.display.views import Gallery, View

MOST_PLOTS = 12
SECOND_GROUP = "#b2352d"


def view(case: Case, found: ConjointFigures) -> View:
    outcomes = [outcome for outcome in found["outcomes"] if outcome["profiles"]]
    plots = chain.from_iterable(_plots(case, found, number, outcome) for number, outcome in enumerate(outcomes))
    drawn = list(islice(plots, MOST_PLOTS))
    caption = "Marginal means do not depend on a baseline."
    if next(plots, None) or len(found["groups"]) > MOST_GROUPS_SHOWN:
        caption += " Only the first outcomes and groups are drawn. The JSON has all."
    return View(galleries=[Gallery("The conjoint", caption, drawn)], methods=_methods(found))


def _plots(case: Case, found: ConjointFigures, number: int, outcome: ConjointOutcome) -> Iterator[Figure]:
    title, human = f"{outcome_title(found, outcome)}: marginal means", found["human"]
    source = f"95% intervals. {case.setting}"
    samples = {Series("simulated" if human else ""): means_of(found, outcome)}
    if human:
        samples[Series("people", PEOPLE)] = means_of(human, outcome)
    yield _plot(f"means-{number}", (title, source), found, outcome, samples)
    groups = groups_of(found, outcome)
    for place, name in enumerate(list(groups)[1:MOST_GROUPS_SHOWN]):
        base = next(iter(groups))
        pair = {Series(name, SECOND_GROUP, "D"): groups[name], Series(base, SIMULATED): groups[base]}
        heading = f"{title} by {found['by']}, {name} and {base}", source
        yield _plot(f"means-{number}-group-{place}", heading, found, outcome, pair)


def _plot(
    name: str, heading: Heading, found: ConjointFigures, outcome: ConjointOutcome, plotted: Mapping[Series, ByLevel]
) -> Figure:
    every = [mean for means in plotted.values() for mean in means.values()]
    if any(mean["estimate"] is not None and not mean["interval"] for mean in every):
        heading = heading[0], f"{heading[1]}. A dot with no line has too few answers for an interval."
    rows, first = [], next(iter(plotted.values()))
    for attribute, levels in found["attributes"].items():
        rows.append(Entry(attribute, "", [], bold=True))
        for key in ((attribute, level) for level in levels):
            own = {series: means[key] for series, means in plotted.items() if key in means}
            marks = [Mark(mean["estimate"], mean["interval"], series) for series, mean in own.items()]
            said = estimate(first[key]["estimate"] if key in first else None, share=outcome["choice"])
            rows.append(Entry(f"\N{EM SPACE}{key[1]}", said, marks))
    tick = percent if outcome["choice"] else charts.tick_text
    return charts.forest(name, heading, rows, columns=["mean"], tick=tick).about(outcome["id"])


def _methods(found: ConjointFigures) -> str:
    methods = (
        f"In a conjoint, each subject judged randomly drawn profiles of {len(found['attributes'])} attributes in"
        f" {found['tasks']} task(s). Average marginal component effects and marginal means are from unweighted least"
        " squares with a row for each profile, and errors clustered by persona (CR1)."
    )
    if found["restricted"]:
        methods += " Where combinations were forbidden, an AMCE averages over those that both of its levels could have."
    return methods
