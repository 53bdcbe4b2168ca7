"""A survey's opening and figures."""

from collections import defaultdict
from collections.abc import Sequence

from silab.analyses.accuracy.results import Accuracies, ArmFigures, WithBaselines
from silab.analyses.accuracy.wording import GUESSES, name_of, shown
from silab.analyses.base import Case
from silab.base.gate import FEWEST_SHOWN
from silab.display import charts
from silab.display.charts import Entry, Mark, Series
from silab.display.drawing import CHANCE, INK, PEOPLE, Figure
from silab.display.formats import figure
from silab.display.views import Gallery, Opening, View
from silab.populations.packs import PackItem
from silab.questions.forms import number_text

MOST_ITEMS, MOST_OPTIONS = 60, 15


def view(case: Case, summary: Accuracies) -> View:
    arms = [arm for arm in summary["arms"] if arm["exact_match"]["mean"] is not None]
    strategy = case.spec.strategies[-1]
    drawn, items = _distributions(case, strategy), len(case.panel.pack.info.items)
    caption = f"Answers under {strategy}, over those of the same respondents."
    if len(drawn) < items:
        caption += f" Drawn: {len(drawn):,} of the pack's {items:,} items."
    checking = (
        "To work out accuracy again, join responses.csv to the pack's held-out answers by persona_id and question_id."
    )
    if not case.manifest.generated:
        checking += "\nThe pack must be built again from the original data."
    return View(
        opening=_opening(arms, case.manifest.generated, summary.get("warnings", [])),
        headline=_accuracy(case, arms) if arms else None,
        galleries=[Gallery("Distributions", caption, drawn)],
        methods=(
            f"Each persona was asked up to {len(case.panel.pack.info.items):,} held-out survey items, each in a fresh"
            " context, with the order of options varied in balanced blocks. Accuracy is agreement with the"
            " respondent's own answers, averaged within each persona and then over personas without weights. It was"
            " set beside guesses that need no model, by paired t tests with Holm's correction."
        ),
        checking=checking,
        plain_questions=True,
    )


def _baselines(match: WithBaselines) -> list[Mark]:
    return [
        Mark(match.get("chance"), None, Series(GUESSES["chance"], CHANCE, "x")),
        Mark(match.get("commonest"), None, Series(GUESSES["commonest"], INK, "|")),
        Mark(match.get("party"), None, Series(GUESSES["party"], PEOPLE, "s")),
    ]


def _opening(arms: Sequence[ArmFigures], generated: bool, warnings: Sequence[str]) -> Opening:
    if not arms:
        return Opening("No usable answers")
    best = max(arms, key=lambda arm: arm["exact_match"]["mean"] or 0)
    match = best["exact_match"]
    arm_name = f"best arm: {name_of(best)}" if len(arms) > 1 else name_of(best)
    numbers = [(figure(match["mean"], ".1%"), f"exact match, {arm_name}")]
    numbers += [
        (figure(baseline.value, ".1%"), baseline.series.meaning)
        for baseline in _baselines(match)
        if baseline.value is not None
    ]
    winners = [name_of(arm) for arm in arms if all(test["verdict"] == "better" for test in arm["against"].values())]
    others = [name_of(arm) for arm in arms if name_of(arm) not in winners]
    if generated:
        line = "The answers that subjects are compared with were generated too, so this shows the method and no more."
        return Opening("Demonstration only", "plain", numbers, [line, *warnings])
    caveat = "Matching individuals does not show that shares, spreads or gaps between groups are right. See the tables."
    uses = [("Guessing a person's answers to items like these", winners), ("Not shown to add to a guess", others)]
    verdict = "Beats guessing without a model" if winners else "Not shown to beat guessing without a model"
    return Opening(
        verdict,
        "good" if winners else "poor",
        numbers,
        [*warnings, caveat],
        [(use, names) for use, names in uses if names],
    )


def _accuracy(case: Case, arms: Sequence[ArmFigures]) -> Figure:
    rows = []
    for arm in arms:
        match = arm["exact_match"]
        ours = Mark(match["mean"], match["interval"], Series("simulated, with 95% interval"))
        rows.append(Entry(name_of(arm), shown(match["mean"]), [ours, *_baselines(match)]))
    heading = "Exact match with the respondents' own answers", f"{case.setting}, n = {case.spec.n:,} an arm"
    return charts.forest("accuracy", heading, rows, columns=["match, %"], ends=(0, 1), tick=lambda at: f"{100 * at:g}")


def _distributions(case: Case, strategy: str) -> list[Figure]:
    items = {item.id: item for item in case.panel.pack.info.items[:MOST_ITEMS]}
    said: defaultdict[tuple[str, str], float] = defaultdict(float)
    real: defaultdict[tuple[str, str], float] = defaultdict(float)
    people: defaultdict[str, int] = defaultdict(int)
    for response in case.answers:
        if response.strategy == strategy and response.status == "ok" and (item := items.get(response.question_id)):
            for key, share in (response.probabilities or {_key(item, str(response.answer)): 1}).items():
                said[item.id, key] += share
            real[item.id, _key(item, case.panel.pack.persona(str(response.persona_id)).answers[item.id])] += 1
            people[item.id] += response.replicate == 0
    figures = []
    for item in items.values():
        labels = defaultdict(list)
        for label in (*item.choices, *item.off_scale):
            labels[_key(item, label)].append(label)
        if people[item.id] >= (1 if case.manifest.generated else FEWEST_SHOWN) and len(labels) <= MOST_OPTIONS:
            total = sum(real[item.id, key] for key in labels)
            shares = [
                (" / ".join(labels[key]), said[item.id, key] / total, real[item.id, key] / total) for key in labels
            ]
            whom = "generated" if case.manifest.generated else "people"
            figures.append(charts.bars(f"distribution-{item.id}", (item.id, item.text), shares, whom))
    return figures


def _key(item: PackItem, label: str) -> str:
    """As a row's probabilities name the answer."""
    return number_text(item.choices[label]) if label in item.choices else label
