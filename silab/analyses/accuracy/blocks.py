"""A survey's summary as blocks."""

from collections.abc import Mapping
from typing import Final

from silab.analyses.accuracy.results import Accuracies, Agreement, ArmFigures, Measure
from silab.analyses.accuracy.verdicts import verdict_blocks
from silab.analyses.accuracy.wording import GUESSES, MEASURE_NAMES, by_arm, name_of, shown, shown_span
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import dollars, figure
from silab.evidence.held_out import BASELINES, Baseline
from silab.stats.paired import ALPHA, POWER

DEMONSTRATION = "These personas and their answers are generated, so agreement with them is only a demonstration."
MOST_NAMED = 3

_TITLES: dict[Measure, str] = {
    "exact_match": "Exact match, %",
    "within_one": "Within one step, % (ordered scales)",
    "mean_error": "Mean absolute error in steps (ordered scales; lower is better)",
}
_SHAPE: Final = ("distance", "chance_distance", "strangers_distance", "spread_ratio", "party_gap_ratio")


def accuracy_blocks(summary: Accuracies) -> list[Block]:
    arms = summary["arms"]
    if not arms:
        return [Notes("Accuracy", ["No trial has ended yet."])]
    blocks: list[Block] = [Notes("Demonstration only", [DEMONSTRATION])] if summary["generated"] else []
    blocks += [Notes("Warning", summary["warnings"])] if summary.get("warnings") else []
    blocks += [_measure(arms, measure) for measure in _TITLES]
    blocks += [*verdict_blocks(summary), _shape(arms)]
    blocks += [_breakdown(arm, summary) for arm in arms] if summary["by"] else [_domains(arms)]
    blocks.append(_use(arms))
    notes = [Notes("Skills and modules", _fetched(arms)), Notes("How to read this", _reading(summary))]
    return blocks + [note for note in notes if note.lines]


def _usable(agreement: Agreement) -> str:
    return f"{agreement['usable']:,}/{agreement['answers']:,}"


def _beside_baselines(agreement: Agreement, measure: Measure) -> list[str]:
    found = agreement[measure]
    own = [shown(found["mean"], measure), shown_span(found["interval"], measure)]
    return own + [shown(found.get(name), measure) for name in BASELINES]


def _measure(arms: list[ArmFigures], measure: Measure) -> Table:
    return by_arm(
        _TITLES[measure],
        arms,
        ["personas", "usable", "model", "95% interval", *BASELINES],
        lambda arm: [f"{arm['personas']:,}", _usable(arm), *_beside_baselines(arm, measure)],
    )


def _shape(arms: list[ArmFigures]) -> Table:
    title = "Simulated against real distributions (the respondents themselves: distance 0, ratios 1)"
    columns = ["distance", "of chance", "of strangers", "spread ratio", "party gap ratio"]
    return by_arm(title, arms, columns, lambda arm: [figure(arm[name], "z.2f") for name in _SHAPE])


def _domains(arms: list[ArmFigures]) -> Table:
    domains = list(dict.fromkeys(domain for arm in arms for domain in arm["by_domain"]))
    guess: Baseline = "party" if "party" in arms[0]["against"] else "commonest"

    def cell(arm: ArmFigures, domain: str) -> str:
        found = arm["by_domain"][domain]["exact_match"] if domain in arm["by_domain"] else None
        return f"{figure(found['mean'], '.0f', 100)} ({figure(found.get(guess), '.0f', 100)})" if found else "- (-)"

    title = f"Exact match by domain, % (in brackets, {GUESSES[guess]})"
    return by_arm(title, arms, domains, lambda arm: [cell(arm, domain) for domain in domains])


def _breakdown(arm: ArmFigures, summary: Accuracies) -> Table:
    by = summary["by"] or ""
    parts: dict[str, Mapping[str, Agreement]] = {"domain": arm["by_domain"], "item": arm["by_item"]}
    parts["persona"] = arm.get("by_persona", {})
    marked = summary["stand_ins"] if by == "item" else {}
    rows = []
    for name, part in parts.get(by, arm.get("by_group", {})).items():
        heading = [f"{name}*" if name in marked else name, _usable(part)]
        for measure, words in MEASURE_NAMES.items():
            rows.append([*heading, words, *_beside_baselines(part, measure)])
            heading = ["", ""]
    return Table(f"{name_of(arm)}, by {by}", [by, "usable", "measure", "model", "95% interval", *BASELINES], rows)


def _use(arms: list[ArmFigures]) -> Table:
    def cells(arm: ArmFigures) -> list[str]:
        use = arm["use"]
        skipped = [figure(use[name], ".0%") for name in ("skipped_skill", "skipped_modules")]
        tokens = [figure(use[name], ",.0f") for name in ("input_tokens", "output_tokens")]
        return [*skipped, figure(use["modules_fetched"], ".1f"), *tokens, dollars(use["cost"])]

    return by_arm("For one answer", arms, ["no skill", "no fetch", "modules", "tokens in", "tokens out", "cost"], cells)


def _fetched(arms: list[ArmFigures]) -> list[str]:
    lines = []
    for arm in arms:
        found = []
        for kind in ("skills", "modules"):
            counts = [f"{name} {count:,}" for name, count in arm["use"][kind].items()]
            rest = f" and {len(counts) - MOST_NAMED} more" if len(counts) > MOST_NAMED else ""
            found += [f"  {kind}: {', '.join(counts[:MOST_NAMED])}{rest}"] if counts else []
        lines += [name_of(arm), *found] if found else []
    return lines


def _reading(summary: Accuracies) -> list[str]:
    party = f"Party is the trait {summary['party_trait']}." if summary["party_trait"] else "The pack has no party."
    lines = [
        "Each persona counts once, without survey weights. Off-scale answers count in exact match only.",
        f"Baselines answer the same items, fitted on the other {summary['respondents'] - 1:,} respondents. {party}",
        f"Verdicts are at {ALPHA:.0%} after Holm's correction. Unclear does not mean equal.",
        "A dash is a figure that does not apply, or that too few personas, or no spread, cannot give.",
    ]
    if summary["comparisons"]:
        lines.append("p is the t test's, and Holm the same after correction. Wilcoxon's p is corrected too.")
        lines.append(f"Detectable: the true difference that one test at this n would find {POWER:.0%} of the time.")
    if any(arm["match_of_likeliest"] is not None for arm in summary["arms"]):
        lines.append("Figures are expected values under the model's probabilities. Its likeliest answer matches:")
    for arm in summary["arms"]:
        if arm["match_of_likeliest"] is not None:
            lines.append(f"  {name_of(arm)}: {shown(arm['match_of_likeliest'])}%")
    for arm in summary["arms"]:
        if arm["usable"] < arm["answers"]:
            lost = ", ".join(f"{count:,} {status}" for status, count in arm["statuses"].items() if status != "ok")
            strict = shown(arm["match_if_unusable_is_wrong"])
            lines.append(f"{name_of(arm)} leaves out {lost}. Counted as wrong, exact match is {strict}%.")
    for id_, what in summary["stand_ins"].items():
        lines += [f"The item {id_}* is a stand-in for:", f"  {what}"]
    return [*lines, "For more, use silab analyze RUN with --by domain, item, persona or a field, or with --json."]
