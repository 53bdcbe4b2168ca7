"""A study's effects as the table of a paper."""

from collections.abc import Iterator, Mapping, Sequence

from silab.analyses.answer.fitting import difference, heading
from silab.analyses.effects.effect import Effect, among_people, by_measure, described, has_strategies, title_of
from silab.analyses.effects.estimands import FIRST_ONLY, ORDER
from silab.display.formats import NONE, interval_text, p_value
from silab.display.paper.table import MeasureRows, PaperTable
from silab.tables.qualtrics import NOT_PEOPLE

_ESTIMATORS = {
    "between": "Effects between subjects are differences of cells' means, with HC2 errors.",
    "adjusted": "Effects with covariates are from least squares, with CR2 errors.",
    "moderated": "Effects by a moderator are from least squares, with CR2 errors.",
    "within": "Effects within subjects are means of each one's own contrast.",
    "stimuli": "Effects over stimuli have errors that are clustered by person and by stimulus.",
    "amce": "Effects of attributes are AMCEs, with errors that are clustered by person.",
    "list": "A list's effect is the share who hold its sensitive item.",
}
_SMALL_SAMPLES = (
    "Intervals and p values rest on Student's t. In small samples they may be widened for skew, and then do not follow"
    " from the estimate and its SE alone."
)
_WHOSE = {
    "people": "Estimates are among people, with 95% intervals and two-sided p values.",
    "subjects": "Estimates are among simulated subjects, and not people. Their 95% intervals and two-sided p values"
    " cover the simulation's noise only.",
    "forecast": "These are a model's forecasts, with 90% intervals, and not people's answers.",
}


def paper_table(
    title: str, effects: Sequence[Effect], wording: Mapping[str, str], legend: Sequence[str] = (), stand_ins: str = ""
) -> PaperTable:
    """People's figures lead, if they answered. A forecast or a pilot then stands beside them.

    `stand_ins` says what the answers are, if they only stand for people's.
    """
    effects = [effect for effect in effects if effect["kind"] not in (ORDER, FIRST_ONLY)]
    beside = [effect for effect in effects if "human" in effect]
    leading = among_people(beside) or effects
    has_holm = any(effect.get("p_holm") not in (None, effect.get("p")) for effect in leading)
    with_strategy, panels, records = has_strategies(effects), [], []
    for own in by_measure(beside or effects).values():
        name = title_of(own[0], with_strategy=with_strategy)
        rows = [_cells(effect, has_holm=has_holm) for effect in own]
        panels.append(MeasureRows(heading(name, own, wording), [list(row.values()) for row in rows]))
        records += [_record(effect, wording, stand_ins) for effect in own]
    columns = list(_cells((beside or effects)[0], has_holm=has_holm))
    title = f"{title} ({stand_ins} data)" if stand_ins else title
    return PaperTable(title, columns, panels, " ".join([*_notes(leading, beside, stand_ins), *legend]), records)


def _cells(effect: Effect, *, has_holm: bool) -> dict[str, str]:
    """By column."""
    share, leading = effect["is_share"], next(iter(among_people([effect])), effect)

    def shown(value: float | None) -> str:
        return difference(value, share=share).removeprefix("+")

    cells = {"Contrast": described(effect)}
    if leading["sample"] != "forecast":
        cells["Estimate"] = shown(leading["estimate"])
        cells["SE"] = shown(leading["se"])
        cells["95% CI"] = interval_text(leading["interval"], share=share)
        cells["p"] = p_value(leading["p"])
        if has_holm:
            cells["Holm's p"] = p_value(leading["p_holm"])
        cells["n"] = f"{leading['n']:,}" if leading["n"] else NONE
    if effect["sample"] == "forecast":
        cells["Forecast"] = shown(effect["estimate"])
        cells["90% interval"] = interval_text(effect["interval"], share=share)
    elif "human" in effect:
        cells["Simulated"] = shown(effect["estimate"])
    return cells


def _record(effect: Effect, wording: Mapping[str, str], stand_ins: str) -> dict[str, object]:
    """Unrounded, and in the measure's own units."""
    leading = next(iter(among_people([effect])), effect)
    low, high = leading["interval"] or (None, None)
    record: dict[str, object] = {
        "measure": effect["id"],
        "share_of": effect["share_of"],
        "question": wording.get(effect["id"]),
        "contrast": described(effect),
        "sample": stand_ins or leading["sample"],
        "strategy": effect["strategy"],
        "estimate": leading["estimate"],
        "level": 0.9 if leading["sample"] == "forecast" else 0.95,
        "low": low,
        "high": high,
        **{key: leading.get(key) for key in ("se", "p", "p_holm", "n")},
    }
    if "human" in effect:
        name = "forecast" if effect["sample"] == "forecast" else "simulated"
        record[name] = effect["estimate"]
        record[f"{name}_low"], record[f"{name}_high"] = effect["interval"] or (None, None)
    return record


def _notes(leading: Sequence[Effect], beside: Sequence[Effect], stand_ins: str) -> Iterator[str]:
    whose = leading[0]["sample"]
    yield NOT_PEOPLE[stand_ins] if stand_ins else _WHOSE[whose]
    if whose != "forecast":
        methods = {effect["method"] for effect in leading}
        yield from (sentence for method, sentence in _ESTIMATORS.items() if method in methods)
        yield _SMALL_SAMPLES
    if beside and beside[0]["sample"] == "forecast":
        yield "The forecast is a model's. People's effects are unweighted, and not adjusted for covariates."
    if any(effect["is_share"] for effect in leading):
        yield "Effects on shares are in percentage points."
    if any("passed" in effect or "human_passed" in effect for effect in (*leading, *beside)):
        yield "Those who failed a check are included."
