"""What a survey's tests found: arms against baselines, against each other, and along the phases."""

from collections.abc import Sequence

from silab.analyses.accuracy.figures import RETRIEVAL, STATIC
from silab.analyses.accuracy.results import Accuracies, ArmComparison, ArmFigures, CorrectedTest, RetrievalFigures
from silab.analyses.accuracy.wording import GUESSES, MEASURE_NAMES, by_arm, shown, shown_span
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import figure, p_value
from silab.stats.paired import ALPHA

_VERDICTS = {
    "better": "beats",
    "worse": "is worse than",
    "unclear": "is not shown to beat",
    "untestable": "cannot be tested against",
}
_TEST_COLUMNS = ["n", "diff", "95% interval", "d_z", "p", "Holm", "Wilcoxon", "detectable", "verdict"]


def verdict_blocks(summary: Accuracies) -> list[Block]:
    blocks = [*_against_baselines(summary["arms"]), *_comparisons(summary["comparisons"])]
    if summary["by"] == "domain":
        blocks += _domain_comparisons(summary["domain_comparisons"])
    if summary["retrieval"]:
        blocks.append(Notes("Does retrieval help, and more as personas grow?", _retrieval(summary["retrieval"])))
    return blocks


def _verdict(test: CorrectedTest) -> str:
    return str(test["untestable"] if test["verdict"] == "untestable" else test["verdict"])


def _against_baselines(arms: list[ArmFigures]) -> list[Block]:
    def cells(arm: ArmFigures) -> list[str]:
        return [f"{_verdict(test)} ({shown(test['difference'], sign='+')})" for test in arm["against"].values()]

    names = list(arms[0]["against"])
    lines = []
    for name in names:
        verdicts = [arm["against"][name]["verdict"] for arm in arms]
        better, worse = verdicts.count("better"), verdicts.count("worse")
        beaten = f"{better} of {len(arms)} arms beat" if better else "No arm is shown to beat"
        if set(verdicts) == {"untestable"}:
            beaten = "No arm could be tested against"
        lines.append(f"{beaten} {GUESSES[name]}" + (f"; {worse} of {len(arms)} did worse." if worse else "."))
    title = "Does the model beat guessing without one? (its lead in exact match, in points)"
    return [by_arm(title, arms, [f"than {name}" for name in names], cells), Notes("", lines)]


def _pairs(tests: Sequence[ArmComparison]) -> list[tuple[str, list[ArmComparison]]]:
    """Each pair of arms with its title, the main pair first."""
    pairs: dict[tuple[str, str], list[ArmComparison]] = {}
    for test in sorted(tests, key=lambda test: (test["strategy"], test["against"]) != (RETRIEVAL, STATIC)):
        pairs.setdefault((test["strategy"], test["against"]), []).append(test)
    return [(f"{arm} minus {other}", found) for (arm, other), found in pairs.items()]


def _comparisons(tests: Sequence[ArmComparison]) -> list[Block]:
    """Every pair on exact match. On the other measures only the main pair, to keep this short."""
    return [
        Table(
            f"{title}, paired by persona",
            ["phase", "measure", *_TEST_COLUMNS],
            [
                [figure(test["phase"], "d"), MEASURE_NAMES[test["measure"]], *_test_cells(test)]
                for test in found
                if place == 0 or test["measure"] == "exact_match"
            ],
        )
        for place, (title, found) in enumerate(_pairs(tests))
    ]


def _domain_comparisons(tests: Sequence[ArmComparison]) -> list[Block]:
    columns = ["phase", "domain", "n", "diff", "95% interval", "Holm", "verdict"]
    tables: list[Block] = []
    for title, found in _pairs(tests):
        rows = [
            [
                figure(test["phase"], "d"),
                str(test["domain"]),
                *_test_cells(test)[:3],
                p_value(test["holm_p"]),
                _verdict(test),
            ]
            for test in found
        ]
        tables.append(Table(f"{title}: exact match by domain", columns, rows))
    return tables


def _test_cells(test: ArmComparison) -> list[str]:
    measure = test["measure"]
    size = [shown(test["difference"], measure, "+"), shown_span(test["interval"], measure), figure(test["effect_size"])]
    ps = [p_value(test[name]) for name in ("p", "holm_p", "holm_wilcoxon_p")]
    return [f"{test['personas']:,}", *size, *ps, shown(test["detectable"], measure), _verdict(test)]


def _retrieval(found: RetrievalFigures) -> list[str]:
    overall, trend = found["overall"], found["trend"]
    why = overall["untestable"] or f"95% interval {shown_span(overall['interval'])}, p {p_value(overall['p'])}"
    if trend["p"] is None or trend["slope"] is None:
        along = "Whether its lead grows cannot be tested: the personas are too few, or do not differ."
    else:
        way = "is not shown to grow" if trend["p"] >= ALPHA else "grows" if trend["slope"] > 0 else "shrinks"
        sure = f"95% interval {shown_span(trend['interval'])}, p {p_value(trend['p'])}"
        along = f"Its lead {way}: {shown(trend['slope'], sign='+')} points a phase ({sure})."
    return [
        f"Over phases {', '.join(map(str, found['phases']))}, {RETRIEVAL} {_VERDICTS[overall['verdict']]} {STATIC}:",
        f"{shown(overall['difference'], sign='+')} points of exact match ({why}).",
        along,
        "Phases use different people, so a difference between phases is partly one between samples.",
    ]
