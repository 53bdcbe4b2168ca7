"""The effects on one outcome, in its own units, with many arms ranked."""

from collections.abc import Hashable, Sequence

from silab.analyses.answer.fitting import difference, range_text
from silab.analyses.answer.sentences import comparison, factors_to_name
from silab.analyses.captions import shortened
from silab.analyses.effects.effect import AMCE, MAIN_EFFECT, Effect, by_measure, samples_in
from silab.analyses.effects.showing.plot import MOST_EFFECTS_DRAWN, intervals_of, marks_of
from silab.analyses.forecast.ranking import FEWEST_ARMS
from silab.display import charts
from silab.display.charts import Entry
from silab.display.drawing import Figure

INDENT = "\N{EM SPACE}"


def arms_ranked(effects: Sequence[Effect]) -> list[Effect]:
    """From the arm that moves people most, the way that the arms do on the whole. Amounts keep their own order."""
    of_amounts = {factor for effect in effects if effect["kind"] == "trend" for factor in effect["levels"]}
    ranked: list[Effect] = []
    for own in _against_one_control(effects):
        first = own[0]
        if first["kind"] == MAIN_EFFECT and len(own) >= FEWEST_ARMS and of_amounts.isdisjoint(first["levels"]):
            move_up = sum(_leading(effect) or 0 for effect in own) >= 0
            own.sort(key=lambda effect: _leading(effect) or 0, reverse=move_up)
        ranked += own
    return ranked


def outcome_plot(effects: Sequence[Effect], setting: str) -> Figure | None:
    if all(figures["estimate"] is None for effect in effects for figures in samples_in(effect).values()):
        return None
    drawn, first = effects[:MOST_EFFECTS_DRAWN], effects[0]
    measures, unclear, rows = by_measure(drawn), factors_to_name(drawn), []
    for title, of_measure in measures.items():
        if len(measures) > 1:
            rows.append(Entry(title, "", [], bold=True))
        for own in _against_one_control(of_measure):
            if len(own) > 1 or own[0]["kind"] == AMCE:
                ((factor, (_, control)),) = own[0]["levels"].items()
                rows.append(Entry(f"{factor}, against {control}", "", [], bold=True))
                rows += [_row(INDENT + effect["levels"][factor][0], effect) for effect in own]
            else:
                rows.append(_row(comparison(own[0], unclear), own[0]))
    units = ", in points" if first["is_share"] else range_text(first["range"])
    title = f"Effects on {next(iter(measures)) if len(measures) == 1 else first['id']}{units}"
    column, whose = ("people", " The numbers are people's.") if "human" in first else ("effect", "")
    caption = shortened(f"{intervals_of(drawn)}.{whose} {setting}", len(drawn), len(effects))
    return charts.forest(f"effects-{first['id']}", (title, caption), rows, columns=[column], zero=True)


def _against_one_control(effects: Sequence[Effect]) -> list[list[Effect]]:
    """The levels of one factor stay together. An effect of any other kind stands alone."""
    groups: dict[Hashable, list[Effect]] = {}
    for place, effect in enumerate(effects):
        key: Hashable = place
        if effect["kind"] in (MAIN_EFFECT, AMCE) and len(effect["levels"]) == 1:
            ((factor, pair),) = effect["levels"].items()
            if len(pair) == 2:
                key = effect["strategy"], effect["share_of"], factor, pair[1]
        groups.setdefault(key, []).append(effect)
    return list(groups.values())


def _leading(effect: Effect) -> float | None:
    """People's estimate, if they answered."""
    return effect.get("human", effect)["estimate"]


def _row(label: str, effect: Effect) -> Entry:
    share = effect["is_share"]
    return Entry(label, difference(_leading(effect), share=share), marks_of(effect, 0.01 if share else 1))
