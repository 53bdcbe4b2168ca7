"""An audit's opening and figures."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from silab.analyses.base import Case
from silab.analyses.captions import shortened
from silab.analyses.fidelity.blocks import mismatches_of, score_table, verdict_of
from silab.analyses.fidelity.results import OverallScore, ProtocolFigures, Scores
from silab.analyses.fidelity.robustness_blocks import robustness_lines
from silab.analyses.fidelity.scores import SuiteTally
from silab.display import charts
from silab.display.blocks import Block, Notes
from silab.display.charts import Entry, Mark, Series
from silab.display.drawing import CHANCE, PEOPLE, Figure
from silab.display.formats import NONE, figure, number, span
from silab.display.views import Gallery, Opening, View
from silab.scoring import chance, rule
from silab.scoring.assessment import PROVISIONAL_BELOW
from silab.scoring.bootstrap import RESAMPLES, effect_interval
from silab.scoring.effects import human_interval
from silab.scoring.people import people_in
from silab.scoring.protocol import Protocol
from silab.scoring.samples import FEWEST_REPEATS, Sample
from silab.scoring.score import usable

MOST_PANELS = 8
# For each conclusion, from the best: its tone, its meaning for a suite, and a protocol's use.
_UNPROVEN = (
    "poor",
    "Random answers could score as high, so this does not show that the model is of use.",
    "Not shown to be of use: no better than chance",
)
_MEANINGS = {
    rule.VERDICTS[0][1]: (
        "good",
        "It may be used to pilot studies like these. It does not replace people.",
        "Piloting a design",
    ),
    rule.VERDICTS[1][1]: (
        "fair",
        "It may suggest which way a result goes, but not its size or spread.",
        "A hint of direction only",
    ),
    chance.INCONCLUSIVE: (
        "poor",
        "Its interval reaches down to a score that is not usable. More subjects would settle it.",
        "Not shown to be of use: too few subjects",
    ),
    chance.NO_INTERVAL: (
        "poor",
        "One prompt does not show how far the score could vary. Audit with personas, or with"
        f" {FEWEST_REPEATS} repeats if their answers differ.",
        "Not shown to be of use: no interval",
    ),
    chance.NOT_SHOWN_BETTER: _UNPROVEN,
    chance.NO_BETTER: _UNPROVEN,
    rule.NOT_USABLE: (
        "poor",
        "Do not use it in place of people, or to plan a study, across tasks like these.",
        "Not to be used",
    ),
}


def view(case: Case, summary: Scores) -> View:
    tallies = SuiteTally(case.answers.where(lambda response: not response.variant), case.evidence.published).tallies
    scores = sorted(summary["protocols"], key=lambda score: -1 if score["overall"] is None else score["overall"])[::-1]
    protocols = [case.evidence.published[score["protocol_id"]] for score in scores]
    answered = [
        (protocol, samples)
        for protocol in protocols
        if (samples := usable(protocol, tallies[protocol["protocol_id"]].samples))
    ]
    distributions = sorted(answered, key=lambda pair: (pair[0]["response"]["type"] == "binary", len(pair[1])))
    distribution_charts = [_distribution(*pair) for pair in distributions]
    effect_charts = [chart for pair in answered for chart in _effects(*pair)]
    return View(
        opening=_opening(case, summary, scores),
        headline=_heat_map(case, summary["suite"], scores) if scores else None,
        galleries=[
            Gallery(
                "Distributions",
                "Simulated answers over people's. The right mean and spread can hide the wrong shape.",
                distribution_charts,
            ),
            Gallery(
                "Effects",
                "The difference between two conditions, with 95% intervals. People's interval needs the study's n and"
                " sd, and takes its groups as independent.",
                effect_charts,
            ),
        ],
        methods=_methods(case),
        sources=list(_sources(case.evidence.published.values())),
        checking="To score the answers again, with silab installed:\n\n"
        "    silab score responses.csv --protocol content/protocols/*.json",
        plain_questions=True,
    )


def answer(summary: Scores) -> list[Block]:
    """The page's opening, with each protocol's score."""
    suite = summary["suite"]
    if suite["overall"] is None:
        return [Notes(suite["conclusion"].capitalize(), [], brief=True)]
    score = f"The score is {suite['overall']:.1f} of 100, where chance is {suite['chance']:.1f}."
    return [Notes(verdict_of(suite).capitalize(), [score, *_meaning(summary)]), score_table(summary)]


def _meaning(summary: Scores) -> list[str]:
    suite = summary["suite"]
    lines = [_MEANINGS[suite["conclusion"]][1], suite["comparison"]]
    if suite["provisional"]:
        lines.append(f"Provisional: a condition has fewer than {PROVISIONAL_BELOW} subjects, so all figures are rough.")
    if "robustness" in summary:
        lines += robustness_lines(summary["robustness"])
    return lines


def _opening(case: Case, summary: Scores, scores: Sequence[ProtocolFigures]) -> Opening:
    suite = summary["suite"]
    label = suite["conclusion"]
    if suite["overall"] is None:
        return Opening(label.capitalize(), lines=suite["warnings"])
    tone, _, _ = _MEANINGS[label]
    banded, scored = sum(bool(score["human_band"]) for score in scores), suite["scored"]
    of_some = f" ({banded} of {scored} protocols)" if banded < scored else ""
    numbers = [
        (figure(suite["overall"], ".1f"), "score, of 100"),
        (span(suite["interval"], ".0f"), "95% interval"),
        (figure(suite["chance"], ".1f"), "uniform random answers"),
        (span(suite["human_band"], ".0f"), f"real people at this n{of_some}"),
    ]
    return Opening(
        verdict_of(suite).capitalize(),
        tone,
        [(text, name) for text, name in numbers if text != NONE],
        _meaning(summary),
        _uses(case, scores),
    )


def _uses(case: Case, scores: Sequence[ProtocolFigures]) -> list[tuple[str, list[str]]]:
    uses: dict[str, list[str]] = {use: [] for _, _, use in _MEANINGS.values()}
    for score in scores:
        if score["overall"] is not None:
            tone, _, use = _MEANINGS[score["conclusion"]]
            doubts = mismatches_of(score)
            if not score["complete"]:
                doubts.append("partial")
            name = case.evidence.published[score["protocol_id"]]["name"]
            if tone != "poor":
                name += "".join(f" ({doubt})" for doubt in doubts)
            uses[use].append(name)
    return [(use, names) for use, names in uses.items() if names]


def _heat_map(case: Case, suite: OverallScore, scores: Sequence[ProtocolFigures]) -> Figure:
    def row(label: str, score: ProtocolFigures | OverallScore, cells: list[float | None]) -> Entry:
        label += " (partial)" if score["overall"] is not None and not score["complete"] else ""
        marks = [
            Mark(score["overall"], score["interval"], Series("simulated, with 95% interval")),
            Mark(score["chance"], None, Series("uniform random answers", CHANCE, "x")),
            Mark(None, score["human_band"], Series("what people score at this n", PEOPLE, "s")),
        ]
        return Entry(label, figure(score["overall"], ".1f"), marks, cells, score is suite)

    rows = [
        row(protocol["protocol_id"], protocol, [protocol["axes"][axis]["score"] for axis in rule.AXES])
        for protocol in scores
    ]
    # A band that leaves out some protocols is not for the suite's score.
    if any(protocol["overall"] is not None and not protocol["human_band"] for protocol in scores):
        suite = {**suite, "human_band": None}
    size = f"n = {case.spec.n:,} a condition{' (provisional)' * suite['provisional']}"
    if len(rows) > 1:
        rows.append(row("Suite", suite, []))
    return charts.forest(
        "scores",
        ("How close to people, by protocol", f"{case.setting}, strategy {case.spec.strategies[0]}, {size}"),
        rows,
        columns=["level", "spread", "effect", "score"],
        ends=(0, 100),
    )


def _distribution(protocol: Protocol, samples: Mapping[str, Sample]) -> Figure:
    response, panels = protocol["response"], []
    for name, sample in list(samples.items())[:MOST_PANELS]:
        people = people_in(protocol, name)
        label = f"{name + ', ' if len(protocol['conditions']) > 1 else ''}n = {len(sample):,}"
        lack = "" if people else " (no human data)" if response["type"] == "binary" else " (no human distribution)"
        panels.append((label + lack, sample.distribution(), dict(people.shares) if people else {}))
    name = f"distribution-{protocol['protocol_id']}"
    heading = protocol["name"], shortened(response["unit"], len(panels), len(samples))
    if response["type"] == "binary":
        shares = [(label, ours.get(1, 0), theirs.get(1, 0) if theirs else None) for label, ours, theirs in panels]
        return charts.bars(name, heading, shares)
    return charts.histograms(name, heading, (response["min"], response["max"]), panels)


def _effects(protocol: Protocol, samples: Mapping[str, Sample]) -> Iterator[Figure]:
    for target in rule.answered(rule.targets(protocol), samples):
        if target.axis != "effect":
            continue
        names = target.conditions
        value = target.simulated({name: samples[name].moments() for name in names})
        if not math.isfinite(value):
            continue
        low, high = effect_interval(target, samples) if all(samples[n].has_interval() for n in names) else (0, 0)
        unit = "Cohen's d" if target.measure == "cohen_d" else protocol["response"]["unit"]
        rows = [
            _effect("simulated", value, (low, high) if low < high and math.isfinite(high - low) else None, Series()),
            _effect("people", target.human, human_interval(protocol, target), Series(colour=PEOPLE)),
        ]
        heading = protocol["name"], f"{names[0]} minus {names[1]} ({unit})"
        yield charts.forest(f"effect-{protocol['protocol_id']}", heading, rows, zero=True)


def _effect(label: str, value: float, interval: tuple[float, float] | None, series: Series) -> Entry:
    said = number(value) + (f" ({span(interval, number)})" if interval else "")
    return Entry(label, said, [Mark(value, interval, series)])


def _methods(case: Case) -> str:
    names = [protocol["name"] for protocol in case.evidence.published.values()]
    variants = " Paraphrased and disguised versions were asked too, and kept out of the score."
    return (
        f"Subjects went through these protocols: {'; '.join(names)}. There"
        f" were {case.spec.n:,} for each condition, with a fresh context for each question. The order of options was"
        " varied in balanced blocks. Each protocol was scored from 0 to 100 on how closely the means, spreads and"
        f" effect matched the human results; intervals come from {RESAMPLES:,} Bayesian bootstrap resamples."
    ) + variants * bool(case.spec.params["robustness"])


def _sources(protocols: Iterable[Protocol]) -> Iterator[str]:
    for protocol in protocols:
        results = [*protocol["anchors"].values(), protocol["effect"]]
        cited = dict.fromkeys([protocol["source"], *(result.get("source") for result in results if result)])
        yield f"{protocol['name']}: {'. '.join(source.rstrip('.') for source in cited if source)}."
