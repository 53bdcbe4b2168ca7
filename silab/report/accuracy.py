"""A survey's summary as blocks."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from silab.analysis.paired import ALPHA, POWER
from silab.experiments.accuracy import BREAKDOWNS, RETRIEVAL, STATIC
from silab.experiments.held_out import BASELINES
from silab.report.blocks import Block, Notes, Table, dollars

Figures = Mapping[str, Any]

DEMONSTRATION = "These personas and their answers are generated, so agreement with them is only a demonstration."
MOST_NAMED = 4

_GUESSES = {"chance": "chance", "commonest": "the commonest answer", "party": "the party's commonest answer"}
_VERDICTS = {
    "better": "beats",
    "worse": "is worse than",
    "unclear": "is not shown to beat",
    "untestable": "cannot be tested against",
}
_TITLES = {
    "exact_match": "Exact match, %",
    "within_one": "Within one step, % (ordered scales)",
    "mean_error": "Mean absolute error in steps (ordered scales; lower is better)",
}


def accuracy_blocks(summary: Figures) -> list[Block]:
    arms = summary["arms"]
    if not arms:
        return [Notes("Accuracy", ["No trial has ended yet."])]
    blocks: list[Block] = [Notes("Demonstration only", [DEMONSTRATION])] if summary["generated"] else []
    blocks += [_measure(arms, measure) for measure in _TITLES]
    blocks.append(Notes("Does a model beat guessing without one? (exact match)", list(map(_verdict, arms))))
    blocks += _comparisons(summary["comparisons"])
    if summary["retrieval"]:
        blocks.append(Notes("Does retrieval help, and more as personas grow?", _retrieval(summary["retrieval"])))
    blocks += [_shape(arms), _breakdown(summary) if summary["by"] else _domains(arms), _use(arms)]
    notes = [Notes("Skills and modules", _fetched(arms)), Notes("How to read this", _reading(summary))]
    return blocks + [one for one in notes if one.lines]


def _number(value: float | None, form: str = ".2f", times: float = 1) -> str:
    return "-" if value is None else format(value * times, form)


def _shown(value: float | None, measure: str = "exact_match", sign: str = "") -> str:
    return _number(value, f"{sign}z.2f") if measure == "mean_error" else _number(value, f"{sign}z.1f", 100)


def _span(ends: Sequence[float] | None, measure: str = "exact_match") -> str:
    return " to ".join(_shown(end, measure) for end in ends) if ends else "-"


def _p(p: float | None) -> str:
    return "<.001" if p is not None and p < 0.001 else _number(p, ".3f").removeprefix("0")


def _phase(one: Figures) -> str:
    return "-" if one["phase"] is None else str(one["phase"])


def _name(arm: Figures) -> str:
    return str(arm["strategy"]) if arm["phase"] is None else f"Phase {arm['phase']}, {arm['strategy']}"


def _by_arm(title: str, arms: Sequence[Figures], columns: list[str], cells: Callable[[Figures], list[str]]) -> Table:
    return Table(title, ["phase", "arm", *columns], [[_phase(arm), arm["strategy"], *cells(arm)] for arm in arms])


def _usable(one: Figures) -> str:
    return f"{one['usable']:,}/{one['answers']:,}"


def _beside_baselines(one: Figures, measure: str) -> list[str]:
    found = one[measure]
    own = [_shown(found["mean"], measure), _span(found["interval"], measure)]
    return own + [_shown(found.get(name), measure) for name in BASELINES]


def _measure(arms: Sequence[Figures], measure: str) -> Table:
    return _by_arm(
        _TITLES[measure],
        arms,
        ["personas", "usable", "model", "95% interval", *BASELINES],
        lambda arm: [f"{arm['personas']:,}", _usable(arm), *_beside_baselines(arm, measure)],
    )


def _verdict(arm: Figures) -> str:
    said = []
    for verdict, words in _VERDICTS.items():
        guesses = [
            f"{_GUESSES[name]} ({_shown(test['difference'], sign='+')})"
            for name, test in arm["against"].items()
            if test["verdict"] == verdict
        ]
        said += [f"{words} {', '.join(guesses)}"] if guesses else []
    return f"{_name(arm)} {'; '.join(said)}." if arm["usable"] else f"{_name(arm)} gave no usable answer."


def _comparisons(tests: Sequence[Figures]) -> list[Block]:
    """Every pair on exact match. On the other measures only the main pair, if it was run, to keep this short."""
    pairs: dict[tuple[str, str], list[Figures]] = {}
    for test in tests:
        pairs.setdefault((test["strategy"], test["against"]), []).append(test)
    main = (RETRIEVAL, STATIC) if (RETRIEVAL, STATIC) in pairs else next(iter(pairs), None)
    names = {"exact_match": "match", "within_one": "within 1", "mean_error": "error"}
    columns = ["phase", "measure", "n", "diff", "95% interval", "d_z", "p", "Holm", "Wilcoxon", "detectable", "verdict"]
    return [
        Table(
            f"{pair[0]} minus {pair[1]}, paired by persona",
            columns,
            [
                [_phase(test), names[test["measure"]], *_test_cells(test)]
                for test in pairs[pair]
                if pair == main or test["measure"] == "exact_match"
            ],
        )
        for pair in sorted(pairs, key=lambda pair: pair != main)
    ]


def _test_cells(test: Figures) -> list[str]:
    measure = test["measure"]
    size = [_shown(test["difference"], measure, "+"), _span(test["interval"], measure), _number(test["effect_size"])]
    ps = [_p(test[name]) for name in ("p", "holm_p", "holm_wilcoxon_p")]
    return [
        f"{test['personas']:,}",
        *size,
        *ps,
        _shown(test["detectable"], measure),
        test["untestable"] or test["verdict"],
    ]


def _retrieval(found: Figures) -> list[str]:
    overall, trend = found["overall"], found["trend"]
    why = overall["untestable"] or f"95% interval {_span(overall['interval'])}, p {_p(overall['p'])}"
    slope = f"{_shown(trend['slope'], sign='+')} points a phase"
    if trend["p"] is None:
        along = "Whether its advantage grows cannot be tested: the personas are too few, or do not differ."
    else:
        way = "is not shown to grow" if trend["p"] >= ALPHA else "grows" if trend["slope"] > 0 else "shrinks"
        along = f"Its advantage {way}: {slope} (95% interval {_span(trend['interval'])}, p {_p(trend['p'])})."
    return [
        f"Over phases {', '.join(map(str, found['phases']))}, {RETRIEVAL} {_VERDICTS[overall['verdict']]} {STATIC}:",
        f"{_shown(overall['difference'], sign='+')} points of exact match ({why}).",
        along,
        "Phases use different people, so a difference between phases is partly one between samples.",
    ]


def _shape(arms: Sequence[Figures]) -> Table:
    columns = {
        "distance": "distance",
        "chance_distance": "of chance",
        "strangers_distance": "of strangers",
        "spread_ratio": "spread ratio",
        "party_gap_ratio": "party gap ratio",
    }
    title = "Simulated against real distributions (the respondents themselves: distance 0, ratios 1)"
    return _by_arm(title, arms, list(columns.values()), lambda arm: [_number(arm[name]) for name in columns])


def _domains(arms: Sequence[Figures]) -> Block:
    """A line a domain and a column an arm's phase would not fit, so each arm has a line."""
    domains = list(dict.fromkeys(domain for arm in arms for domain in arm["by_domain"]))
    guess = "party" if "party" in arms[0]["against"] else "commonest"

    def cell(arm: Figures, domain: str) -> str:
        found = arm["by_domain"].get(domain, {}).get("exact_match", {})
        return f"{_number(found.get('mean'), '.0f', 100)} ({_number(found.get(guess), '.0f', 100)})"

    title = f"Exact match by domain, % (in brackets, {_GUESSES[guess]})"
    return _by_arm(title, arms, domains, lambda arm: [cell(arm, domain) for domain in domains])


def _breakdown(summary: Figures) -> Table:
    by = summary["by"]
    marked = summary["stand_ins"] if by == "item" else {}
    rows = [
        [
            *(_phase(arm), arm["strategy"], name + "*" * (name in marked), _usable(one)),
            *(_shown(one["exact_match"]["mean"]), _span(one["exact_match"]["interval"])),
            *(_shown(one["exact_match"].get(name)) for name in BASELINES),
        ]
        for arm in summary["arms"]
        for name, one in arm[f"by_{by if by in BREAKDOWNS else 'group'}"].items()
    ]
    return Table(f"Exact match by {by}, %", ["phase", "arm", by, "usable", "model", "95% interval", *BASELINES], rows)


def _use(arms: Sequence[Figures]) -> Table:
    def cells(arm: Figures) -> list[str]:
        use = arm["use"]
        skipped = [_number(use[name], ".0%") for name in ("skipped_skill", "skipped_modules")]
        tokens = [_number(use[name], ",.0f") for name in ("input_tokens", "output_tokens")]
        return [*skipped, _number(use["modules_fetched"], ".1f"), *tokens, dollars(use["cost"])]

    return _by_arm(
        "For one answer", arms, ["no skill", "no fetch", "modules", "tokens in", "tokens out", "cost"], cells
    )


def _fetched(arms: Sequence[Figures]) -> list[str]:
    lines = []
    for arm in arms:
        for kind in ("skills", "modules"):
            counts = [f"{name} {count:,}" for name, count in arm["use"][kind].items()]
            rest = f" and {len(counts) - MOST_NAMED} more" if len(counts) > MOST_NAMED else ""
            lines += [f"{_name(arm)}, {kind}: {', '.join(counts[:MOST_NAMED])}{rest}."] if counts else []
    return lines


def _reading(summary: Figures) -> list[str]:
    party = f"Party is the trait {summary['party_trait']}." if summary["party_trait"] else "The pack has no party."
    lines = [
        "Each persona counts once, without survey weights. Off-scale answers count in exact match only.",
        f"Baselines answer the same items, fitted on the other {summary['respondents'] - 1:,} respondents. {party}",
    ]
    if summary["comparisons"]:
        lines.append(f"Verdicts follow the t test, with Holm's correction (as does Wilcoxon's p), at {ALPHA:.0%}.")
        lines.append(f"Detectable: the true difference that one test at this n would find {POWER:.0%} of the time.")
    for arm in summary["arms"]:
        if arm["match_of_likeliest"] is not None:
            best = _shown(arm["match_of_likeliest"])
            lines.append(f"{_name(arm)} is scored on its probabilities; its likeliest answer matches {best}%.")
        if arm["usable"] < arm["answers"]:
            lost = ", ".join(f"{count:,} {status}" for status, count in arm["statuses"].items() if status != "ok")
            strict = _shown(arm["match_if_unusable_is_wrong"])
            lines.append(f"{_name(arm)} leaves out {lost}. Counted as wrong, exact match is {strict}%.")
    lines += [f"{id_}* is a stand-in. It replaces: {what}" for id_, what in summary["stand_ins"].items()]
    return [*lines, "For more, use silab analyze RUN with --by domain, item, persona or a field, or with --json."]
