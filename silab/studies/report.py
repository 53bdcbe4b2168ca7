"""A study's plan and results as blocks, for the terminal, SUMMARY.md and the notebook."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from silab.display.blocks import Block, Notes, Table, plain
from silab.display.formats import NONE, compact, cost_range, span
from silab.stats.replicates import Stats
from silab.studies.definition import Study
from silab.studies.plan import StudyPlan, total
from silab.studies.results import StudyResults

MOST_HEADLINES = 6
METHOD = (
    "Intervals are Student's 95% over seeds, with a longer upper arm for a positive metric."
    " Pooled figures first average each seed over the scenarios."
    " Differences are paired by scenario and seed, and are not corrected for the number of metrics."
)
_LEADING = (
    *("distinctiveness", "lexical_diversity", "repetition", "words_per_post"),
    *("score", "chance", "location", "dispersion", "effect", "exact_match", "within_one", "spread_ratio"),
)


def plan_table(plan: StudyPlan) -> Table:
    columns = ["run_id", "model", "agents", "steps", "calls", "state"]
    return Table("", columns, [[str(run.get(name) or NONE) for name in columns] for run in plan.listed()])


def preflight(plan: StudyPlan) -> list[str]:
    specs, previews = [run.job.spec for run in plan.pending], plan.previews
    lines = [f"Runs: {len(plan.slots):,} planned, {len(specs):,} to carry out"]
    if forums := [(spec.n, spec.params["num_steps"]) for spec in specs if "num_steps" in spec.params]:
        agents, steps = (span(sorted({min(sizes), max(sizes)}), ",") for sizes in zip(*forums, strict=True))
        lines.append(f"Forums: {agents} agents, {steps} steps, {sum(n * m for n, m in forums):,} agent-steps in all")
    if previews:
        models = (spec.sampling.model + spec.sampling.at_host for spec in specs)
        lines += [f"Models: {', '.join(dict.fromkeys(models))}", f"Calls: about {total(previews).calls:,}"]
        if all(preview.free for preview in previews):
            lines.append("Cost: nothing; the model runs on this machine")
        elif cost := total(previews).cost:
            lines.append(f"Cost: {cost_range(*cost)}")
        else:
            lines.append("Cost: a price is unknown (give --price IN OUT)")
    commands = plan.commands()
    return [*lines, *(f"Will execute: {command}" for command in commands), *plan.notes()]


def _measured(results: StudyResults, hypothesis: str) -> dict[str, None]:
    runs = [run for run in results.runs if run.record.hypothesis == hypothesis]
    return dict.fromkeys(name for run in runs for name, value in run.metrics.items() if value is not None)


def headlines(results: StudyResults, hypothesis: str) -> list[str]:
    """The study's own metrics, then the usual ones. They are not picked by their results."""
    runs = [run for run in results.runs if run.record.hypothesis == hypothesis]
    known = _measured(results, hypothesis)
    own = [name for run in runs for name in run.own_metrics if name in known]
    usual = [name for name in _LEADING if name in known]
    return list(dict.fromkeys([*own, *usual] or known))[:MOST_HEADLINES]


def _estimate(stats: Stats | None) -> str:
    if not stats or stats["mean"] is None:
        return NONE
    low, high = stats["ci95_low"], stats["ci95_high"]
    interval = "" if low is None else f" [{compact(low)}, {compact(high)}]"
    return f"{compact(stats['mean'])}{interval} n={stats['n']}"


def comparison_tables(study: Study, results: StudyResults) -> Iterator[Table]:
    summary = results.summary
    for name, together in summary["metrics_stats_by_condition"].items():
        apart = summary["metrics_stats_by_scenario"][name]
        columns = {condition: {**apart[condition], "(pooled)": pooled} for condition, pooled in together.items()}
        for contrast in summary["contrasts"][name]:
            columns[f"{contrast['condition']} - {contrast['baseline']}"] = {
                **contrast["by_scenario"],
                "(pooled)": contrast["metrics"],
            }
        scenarios = list(dict.fromkeys(scenario for own in apart.values() for scenario in own))
        if len(scenarios) > 1:
            scenarios.insert(0, "(pooled)")
        rows = [
            [metric, scenario, *(_estimate(column.get(scenario, {}).get(metric)) for column in columns.values())]
            for metric in headlines(results, name)
            for scenario in scenarios
        ]
        if rows:
            title = f"{name} ({study.definition.hypotheses[name].status})"
            shown, measured = len(headlines(results, name)), len(_measured(results, name))
            if shown < measured:
                title += f": {shown} of the {measured:,} metrics in summary.json"
            yield Table(title, ["metric", "scenario", *columns], rows)


def overview(study: Study, results: StudyResults) -> list[Block]:
    blocks: list[Block] = []
    for name, hypothesis in study.definition.hypotheses.items():
        said = hypothesis.model_dump(exclude={"conditions", "overrides"}, exclude_none=True)
        said |= {"follows_from": ", ".join(hypothesis.follows_from)} if hypothesis.follows_from else {}
        blocks.append(Notes(name, [f"{key.replace('_', ' ').capitalize()}: {text}" for key, text in said.items()]))
    groups = defaultdict(list)
    for record in results.records:
        groups[record.hypothesis, record.condition].append(record)
    rows = []
    for group, records in groups.items():
        overrides = _each(f"{name}={value}" for record in records for name, value in record.declared.items())
        made_by = _each(
            f"{record.settings['model']} ({record.settings['elicit']}; {' '.join(record.settings['strategies'])};"
            f" {record.settings['pack']})"
            for record in records
            if record.settings
        )
        usable = f"{sum(record.usable for record in records):,} of {sum(record.answers for record in records):,}"
        rows.append([*group, overrides, made_by, str(len(records)), usable])
    return [*blocks, Table("Conditions", ["hypothesis", "condition", "overrides", "made by", "runs", "usable"], rows)]


def _each(texts: Iterator[str]) -> str:
    return ", ".join(dict.fromkeys(texts))


def takeaways(study: Study, results: StudyResults) -> list[Block]:
    blocks: list[Block] = []
    for name, hypothesis in study.definition.hypotheses.items():
        lines = [f"Finding: {hypothesis.finding}"] if hypothesis.finding else []
        for contrast in results.summary["contrasts"].get(name, ()):
            for metric in headlines(results, name):
                if (stats := contrast["metrics"].get(metric)) and stats["n"]:
                    pair = f"{contrast['condition']} minus {contrast['baseline']}"
                    lines.append(f"{metric}, {pair}: {_estimate(stats)}. {_reading(stats)}")
        blocks.append(Notes(f"{name} ({hypothesis.status})", lines or ["There is no contrast yet."]))
    return [*blocks, limits(results)]


def _reading(stats: Stats) -> str:
    if stats["n"] < 2:
        return "One seed gives no interval."
    if stats["ci95_low"] is None or stats["ci95_high"] is None:
        return "Every seed gave the same, so there is no interval."
    return f"The interval {'includes' if stats['ci95_low'] <= 0 <= stats['ci95_high'] else 'excludes'} zero."


def limits(results: StudyResults) -> Notes:
    return Notes("Read with care", [*results.summary["warnings"], METHOD])


def result_blocks(study: Study, results: StudyResults) -> list[Block]:
    usable = (
        f"{sum(record.usable for record in results.records):,} of {sum(record.answers for record in results.records):,}"
    )
    models = _each(record.settings["model"] for record in results.records if record.settings) or "unknown"
    facts = Notes("This study", [f"{usable} answers were usable. Models: {models}."])
    return [*comparison_tables(study, results), limits(results), facts]


def escaped(text: object) -> str:
    """For Markdown, in which it stays text."""
    words = " ".join(plain(text).split())
    return re.sub(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", html.escape(words, quote=False))


def markdown(blocks: Sequence[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Table):
            rows = [block.columns, ["---"] * len(block.columns), *block.rows]
            lines = [f"| {' | '.join(map(escaped, row))} |" for row in rows]
        else:
            lines = [f"- {escaped(line)}" for line in block.lines]
        parts.append(f"### {escaped(block.title)}\n\n" + "\n".join(lines))
    return "\n\n".join(parts)
