"""The verdict on a study's effects, and a table of them in words for each measure."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from silab.analyses.answer.fitting import (
    MOST_LINES,
    MOST_OTHERS,
    by_question,
    difference,
    fitting,
    has_options,
    heading,
    not_shown,
    units,
    without_stems,
)
from silab.analyses.answer.sentences import comparison, factors_to_name, finding, way_of
from silab.analyses.captions import AMONG_PEOPLE
from silab.analyses.effects.effect import AMCE, MAIN_EFFECT, Effect, LevelRanking, among_people, is_clear, samples_in
from silab.analyses.effects.estimands import FIRST_ONLY, ORDER
from silab.designs.flows.words import cut
from silab.designs.measures import measure_name
from silab.display.blocks import Block, Table
from silab.display.formats import NONE, interval_text
from silab.stats.paired import ALPHA

LONGEST_LINE = 64  # characters, of the words for a measure that gets one line
LONGEST_ITEM = 45  # characters, of a measure's name and words where many share a table
MOST_UNCLEAR = 3  # effects of a later measure that are all shown though none is clear
MOST_APART = 5  # measures of one contrast that each get a table
MOST_AMCES = 20  # of one outcome, that are all shown

Shown = TypeVar("Shown", bound=Effect)


def main_effects(effects: Sequence[Effect]) -> list[Effect]:
    """Without those that only test a design's counterbalancing. Where people answered, only those that they have."""
    main = [effect for effect in effects if effect["kind"] not in (ORDER, FIRST_ONLY)]
    return [effect for effect in main if "human" in effect] or main


def verdict(effects: Sequence[Effect], whose: str = AMONG_PEOPLE) -> str:
    """People's, if they answered. Empty where no effect has an interval."""
    theirs = among_people(effects)
    judged = [effect for effect in theirs or effects if effect["interval"]]
    if not judged:
        return ""
    clear = [effect for effect in judged if is_clear(effect)]
    is_forecast = judged[0]["sample"] == "forecast"
    if len(judged) == 1 and is_forecast:
        return "The effect can be called." if clear else "The effect cannot be called."
    if len(judged) == 1:
        sentence = "the effect is clear of zero." if clear else "the effect cannot be told from zero."
    elif is_forecast:
        return f"{len(clear):,} of {len(judged):,} effects can be called."
    else:
        sentence = f"{len(clear):,} of {len(judged):,} effects {'is' if len(clear) == 1 else 'are'} clear of zero."
    sentences = [f"{whose}, {sentence}" if theirs else sentence.capitalize()]
    if clear and (by_chance := round(ALPHA * len(judged))):
        sentences.append(f"About {by_chance:,} would be by chance alone.")
    if doubtful := sum((effect["p_holm"] or 0) >= ALPHA and effect["p_holm"] != effect["p"] for effect in clear):
        sentences.append(f"Holm's correction over the outcomes takes away {doubtful:,}.")
    return " ".join(sentences)


def effect_blocks(
    effects: Sequence[Effect], wording: Mapping[str, str], rankings: Sequence[LevelRanking]
) -> list[Block]:
    """The first measures whole, and a line for each of the others."""
    measures, named_factors = by_question(effects), factors_to_name(effects)
    if len(measures) > MOST_APART and _is_one_contrast(effects):
        return _one_contrast(effects, wording, named_factors)
    tables: dict[str, list[Table]] = {}
    for name, own in measures.items():
        if tables and len(own) > MOST_UNCLEAR and not any(is_clear(_leading(effect)) for effect in own):
            continue
        ranking = next((ranking for ranking in rankings if ranking["id"] == own[0]["id"]), None)
        title = heading(name, own, wording)
        if ranking and not has_options(own) and "human" not in own[0]:
            tables[name] = _ranked_tables(title, own, ranking, named_factors)
        else:
            title, shown_effects = by_attribute(title, own)
            tables[name] = [_table(title, _clearest_first(shown_effects), named_factors)]
    whole = len(fitting(replace(own[0], rows=[row for part in own for row in part.rows]) for own in tables.values()))
    shown = [table for own in list(tables.values())[:whole] for table in own]
    blocks: list[Block] = [replace(table, rows=table.rows[:MOST_LINES]) for table in shown]
    others = [(name, own) for name, own in measures.items() if name not in list(tables)[:whole]]
    if others:
        blocks.append(_a_line_each(dict(others[:MOST_OTHERS]), named_factors))
    return blocks + not_shown(sum(len(table.rows[MOST_LINES:]) for table in shown), len(others[MOST_OTHERS:]))


def _is_one_contrast(effects: Sequence[Effect]) -> bool:
    first = effects[0]
    alike = all((effect["levels"], effect["strategy"]) == (first["levels"], first["strategy"]) for effect in effects)
    return alike and first["kind"] == MAIN_EFFECT


def _one_contrast(effects: Sequence[Effect], wording: Mapping[str, str], named_factors: Collection[str]) -> list[Block]:
    """The contrast is said once, above a line for each measure."""
    words = without_stems({effect["id"]: wording.get(effect["id"], "") for effect in effects})
    shown = _clearest_first(effects, MOST_OTHERS)[:MOST_OTHERS]
    scales = {units(effect) for effect in shown}
    shared_scale = scales.pop() if len(scales) == 1 else ""
    rows = []
    for effect in shown:
        measure = cut(": ".join(filter(None, [effect["id"], words[effect["id"]]])), LONGEST_ITEM)
        scale = "" if shared_scale else units(effect, LONGEST_ITEM)
        rows.append([f"{way_of(_leading(effect))} on {measure}{scale}", *_figures(effect)])
    table = Table(comparison(effects[0], named_factors) + shared_scale, _columns(effects[0]), rows, brief=True)
    return [table, *not_shown(0, len(effects) - len(rows))]


def _leading(effect: Effect) -> Effect:
    """With people's figures as its own, if it has those."""
    return next(iter(among_people([effect])), effect)


def _clearest_first(effects: Sequence[Effect], room: int = MOST_LINES) -> Sequence[Effect]:
    """Only where some will be cut off."""
    return effects if len(effects) <= room else sorted(effects, key=_clearness, reverse=True)


def by_attribute(title: str, effects: Sequence[Shown]) -> tuple[str, Sequence[Shown]]:
    """A long conjoint gets a row for each attribute, under a title that says so. Other effects stay as they are."""
    if len(effects) <= MOST_AMCES or any(effect["kind"] != AMCE for effect in effects):
        return title, effects
    attributes: dict[str, list[Shown]] = {}
    for effect in effects:
        attributes.setdefault(next(iter(effect["levels"])), []).append(effect)
    clearest = [max(own, key=_clearness) for own in attributes.values()]
    return f"{title}: each attribute's clearest effect, of {len(effects):,} in all", clearest


def _clearness(effect: Effect) -> float:
    """Its estimate, in widths of its interval."""
    leading = _leading(effect)
    low, high = leading["interval"] or (0, 0)
    return abs(leading["estimate"] or 0) / (high - low) if high > low else -1


def _columns(effect: Effect) -> list[str]:
    is_forecast = effect["sample"] == "forecast"
    if "human" in effect:
        return ["", "people", "95%", "n", "forecast" if is_forecast else "pilot"]
    return ["", "effect", "90%", "people needed"] if is_forecast else ["", "effect", "95%", "n"]


def _figures(effect: Effect) -> list[str]:
    leading, share = _leading(effect), effect["is_share"]
    cells = [difference(leading["estimate"], share=share), interval_text(leading["interval"], share=share)]
    size = leading["people_needed"] if leading["sample"] == "forecast" else leading["n"]
    cells.append(f"{size:,}" if size else NONE)
    if "human" in effect:
        cells.append(difference(effect["estimate"], share=share))
    return cells


def _words(effect: Effect, named_factors: Collection[str], *, with_option: bool) -> str:
    words = finding(_leading(effect), named_factors)
    if any(figures.get("restricted") for figures in samples_in(effect).values()):
        words += ", over the profiles that both can have"
    return f"{effect['share_of']}. {words}" if with_option else words


def _table(title: str, effects: Sequence[Effect], named_factors: Collection[str]) -> Table:
    with_option = has_options(effects)
    rows = [[_words(effect, named_factors, with_option=with_option), *_figures(effect)] for effect in effects]
    return Table(title, _columns(effects[0]), rows, brief=True)


def _ranked_tables(
    title: str, effects: Sequence[Effect], ranking: LevelRanking, named_factors: Collection[str]
) -> list[Table]:
    """The arms from the best down, and then the effects of any other factor."""
    factor, control = ranking["factor"], ranking["control"]
    of_factor = [effect for effect in effects if effect["kind"] == MAIN_EFFECT and factor in effect["levels"]]
    by_pair = {tuple(effect["levels"][factor]): effect for effect in of_factor}
    rows = []
    for arm in ranking["arms"]:
        effect = by_pair[arm["level"], control]
        rows.append([finding(effect, named_factors, ranked=True), *_figures(effect)[:2], f"{arm['chance']:.0%}"])
    end = "top" if ranking["best"] == "highest" else "bottom"
    columns = ["", "effect", "90%", f"chance of {end}" + (f" {ranking['among']}" if ranking["among"] > 1 else "")]
    tables = [Table(f"{title}, against {control}", columns, rows, brief=True)]
    if rest := [effect for effect in effects if effect not in of_factor or effect.get("is_declared")]:
        tables.append(_table(f"{effects[0]['id']}: its other effects", _clearest_first(rest), named_factors))
    return tables


def _a_line_each(measures: Mapping[str, Sequence[Effect]], named_factors: Collection[str]) -> Table:
    """Of several effects that are all unclear, the largest would say only what chance did."""
    every = [effect for own in measures.values() for effect in own]
    controls = {tuple((factor, *pair[1:]) for factor, pair in effect["levels"].items()) for effect in every}
    has_one_control = len(controls) == 1 and all(effect["kind"] == MAIN_EFFECT for effect in every)
    is_forecast = _leading(every[0])["sample"] == "forecast"
    rows = []
    for name, own in measures.items():
        clearest, clear = max(own, key=_clearness), sum(is_clear(_leading(effect)) for effect in own)
        words, figures = "None can be called" if is_forecast else "None is clear", ["", ""]
        if clear or len(own) == 1:
            words, figures = finding(_leading(clearest), named_factors, ranked=has_one_control), _figures(clearest)[:2]
            name = measure_name(name, clearest["share_of"])
            figures[0] += " points" if clearest["is_share"] else ""
        line = f"{name}. {words}"
        rows.append([cut(line, LONGEST_LINE) if has_one_control else line, *figures, f"{clear:,} of {len(own):,}"])
    title = "Other measures, by their clearest effect"
    if has_one_control:
        title += f" against {next(iter(every[0]['levels'].values()))[1]}"
    return Table(title, [*_columns(every[0])[:3], "called" if is_forecast else "clear"], rows, brief=True)
