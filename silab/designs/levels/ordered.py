"""Which of a design's factors and attributes have amounts for levels, and which of those are prices."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from silab.base.errors import InputError, unknown
from silab.designs.flows.model import Arm, Block, Flow, Set, within
from silab.designs.flows.words import plain_text
from silab.designs.levels.amounts import MONEY, OTHER, Amounts, amounts_in, says_price, sentence_around, why_unread
from silab.designs.model import Design
from silab.designs.plan import Measure, plan_of
from silab.designs.plan.model import as_yaml
from silab.designs.plan.words import says

FEWEST_ON_A_CURVE = 3


@lru_cache(maxsize=256)
def amounts_of(design: Design, factor: str, levels: tuple[str, ...]) -> Amounts | None:
    """By what people read at each level, or else by the levels' names. All names are those of the results."""
    randomizers = (arms for arms in _arms_of(design, factor) if arms.keys() == set(levels))
    found = [amounts for arms in randomizers for amounts in _shown(design, arms)]
    by_name = amounts_in({level: level for level in levels}, design.language)
    readings = [amounts for amounts in found if amounts and _is_no_label(amounts, by_name)]
    if len({tuple(amounts.values) for amounts in readings}) > 1:  # as when a price rises while a delay falls
        readings = []
    if by_name and (by_name.sort != OTHER or says_price(factor) or factor == design.declared.analysis.price):
        readings.append(by_name)
    return max(readings, key=lambda amounts: (amounts.sort != OTHER, bool(amounts.unit)), default=None)


def has_trend_alone(design: Design, factor: str, levels: tuple[str, ...]) -> bool:
    """Whether its levels are amounts with no control to be set against. A run of an earlier release keeps its pairs."""
    amounts, declared = amounts_of(design, factor, levels), design.declared
    if not (design.infers_plan and amounts and len(amounts.values) >= FEWEST_ON_A_CURVE):
        return False
    is_named = any(factor in (name, declared.names.get(name)) for name in declared.analysis.control)
    return not is_named and levels[0] in amounts.values and not says("control", levels[0])


def curves_of(design: Design) -> list[str]:
    """The factors that have a trend alone."""
    return [factor.name for factor in plan_of(design).factors if has_trend_alone(design, factor.name, factor.levels)]


def _is_no_label(shown: Amounts, by_name: Amounts | None) -> bool:
    """A number with no known unit may be a room's or a message's. It counts where it is all that a level is."""
    if shown.sort != OTHER:
        return True
    is_its_name = by_name is not None and by_name.stands_alone and by_name.values == shown.values
    return (shown.stands_alone or is_its_name) and not shown.may_be_codes


def is_price(design: Design, name: str, amounts: Amounts) -> bool:
    if named := design.declared.analysis.price:
        return name == named
    if amounts.sort == MONEY:
        return says_price(name, amounts.sentence)
    return amounts.sort == OTHER and not amounts.unit and says_price(name)


def prices_among(design: Design, attributes: Mapping[str, Sequence[str]]) -> dict[str, Amounts]:
    """A conjoint's."""
    read = {name: amounts_in({level: level for level in its}, design.language) for name, its in attributes.items()}
    return {name: amounts for name, amounts in read.items() if amounts and is_price(design, name, amounts)}


def unread_prices(design: Design) -> list[str]:
    """A line for each factor that is named as a price and has numbers, but cannot be put in order."""
    factors = {factor.name: factor.levels for factor in plan_of(design).factors}
    unread = {
        name: [design.factors.get(name, {}).get(level) or level for level in levels]
        for name, levels in factors.items()
        if len(levels) >= FEWEST_ON_A_CURVE and says_price(name) and not amounts_of(design, name, levels)
    }
    return _why_none(design, unread, "no curve or demand")


def unread_prices_among(design: Design, attributes: Mapping[str, Sequence[str]]) -> list[str]:
    """The same for a conjoint, unless it has another price."""
    unread = {name: levels for name, levels in attributes.items() if says_price(name)}
    return [] if prices_among(design, attributes) else _why_none(design, unread, "no values in money")


def _why_none(design: Design, unread: Mapping[str, Sequence[str]], lacking: str) -> list[str]:
    reasons = {name: why_unread(texts, design.language) for name, texts in unread.items()}
    return [f"The levels of {name} give {lacking}. {reason}" for name, reason in reasons.items() if reason]


def amount_lines(design: Design) -> list[str]:
    """How a design's amounts were read, and which were not."""
    lines = []
    for factor in plan_of(design).factors:
        amounts = amounts_of(design, factor.name, factor.levels)
        if amounts and len(amounts.values) >= FEWEST_ON_A_CURVE:
            gets = "a curve and a trend"
            if is_price(design, factor.name, amounts):
                gets += ", demand and revenue" if buying(design) else ", and demand if you name `analysis.buys`"
            beside = (
                f" {level} is no amount, and is not on the curve."
                for level in factor.levels
                if level not in amounts.values
            )
            lines.append(f"{factor.name} runs {_span(amounts)}, and gets {gets}.{''.join(beside)}")
    attributes = design.conjoint.attributes if design.conjoint else {}
    if len(prices := prices_among(design, attributes)) == 1:
        lines += [f"{name} runs {_span(amounts)}, and gives values in money." for name, amounts in prices.items()]
    return [*lines, *unread_prices(design), *unread_prices_among(design, attributes)]


def pair_hints(design: Design) -> Iterator[str]:
    """Of three or more levels that have no trend, a hypothesis may be about two that are not compared."""
    experiments = (own for own in plan_of(design).experiments if not all(measure.is_list for measure in own.measures))
    factors = {factor.name: factor.levels for own in experiments for factor in (*own.factors, *own.within)}
    for name, levels in factors.items():
        if len(levels) > 2 and name not in design.declared.analysis.pairs and not amounts_of(design, name, levels):
            example = as_yaml({"pairs": {name: [levels[2], levels[1]]}})
            yield f"Each level of {name} is tested against {levels[0]} alone. For two others, add  analysis: {example}"


def _span(amounts: Amounts) -> str:
    lowest, *_, highest = amounts.values
    return f"from {amounts.texts[lowest]} to {amounts.texts[highest]}"


def _arms_of(design: Design, factor: str) -> Iterator[dict[str, Arm]]:
    """For each randomizer of the factor, an arm of each level. Any other factor that it draws is held still."""
    names = design.declared.names
    for step in design.pages.shuffles:
        cells = step.repeated.cells if step.repeated else [arm.levels for arm in step.arms]
        for written in (name for name in (cells[0] if cells else ()) if names.get(name, name) == factor):
            arms = {}
            for cell, arm in zip(cells, step.arms, strict=True):
                if {**cell, written: ""} == {**cells[0], written: ""}:
                    level = cell[written]
                    arms[names.get(f"{written} = {level}", names.get(level, level))] = arm
            yield arms


def _shown(design: Design, arms: Mapping[str, Arm]) -> Iterator[Amounts | None]:
    """The arms' own pages; and each field that they set and a text quotes, both alone and in that text."""
    flow = design.pages
    yield amounts_in({level: _pages(flow, arm) for level, arm in arms.items()}, design.language)
    fields = {level: _fields(arm) for level, arm in arms.items()}
    texts = [plain_text(text, html=flow.html) for item in flow.items.values() for text in item.texts() if "${" in text]
    for name in next(iter(fields.values())):
        values = {level: plain_text(own.get(name, ""), html=flow.html) for level, own in fields.items()}
        if quoting := next((text for text in texts if f"{{{name}}}" in text), None):
            filled = {level: quoting.replace(f"{{{name}}}", value) for level, value in values.items()}
            yield amounts_in(filled, design.language)
            if alone := amounts_in(values, design.language):
                before, _, after = quoting.partition(f"{{{name}}}")
                yield replace(alone, sentence=sentence_around(before, alone.sentence, after))


def _pages(flow: Flow, arm: Arm) -> str:
    names = (name for step in within(arm.steps) if isinstance(step, Block) for name in step.items)
    items = (flow.items[name] for name in names if name in flow.items)
    return "\n".join(plain_text(text, html=flow.html) for item in items for text in item.texts())


def _fields(arm: Arm) -> dict[str, str]:
    return {name: value for step in within(arm.steps) if isinstance(step, Set) for name, value in step.fields}


def buying(design: Design) -> dict[str, tuple[str, ...]]:
    """By measure, the answers that `analysis.buys` counts as buying."""
    buys = design.declared.analysis.buys
    if not buys:
        return {}
    single = (measure for measure in plan_of(design).measures if not measure.is_scale)
    answers = {measure.id: _shared_answers(measure) for measure in single}
    answers = {name: labels for name, labels in answers.items() if labels}
    if not answers:
        raise InputError("`buys` needs a question with one answer to choose, which is asked at each price.")
    if not isinstance(buys, dict):
        having = [name for name, labels in answers.items() if buys[0] in labels]
        if not having:
            raise unknown("answer in `buys`", buys[0], [label for labels in answers.values() for label in labels])
        priced = _compared_by_amounts(design)
        having = [name for name in having if name in priced] or having
        if len(having) > 1:
            example = f"buys: {{{having[0]}: [{', '.join(buys)}]}}"
            raise InputError(f"{' and '.join(having)} have the answers in `buys`. Say which is meant: {example}.")
        buys = {having[0]: buys}
    named = {design.declared.names.get(name, name): labels for name, labels in buys.items()}
    for name, labels in named.items():
        if name not in answers:
            raise unknown("question in `buys`", name, answers)
        if strays := [label for label in labels if label not in answers[name]]:
            raise unknown(f"answer to {name} in `buys`", strays[0], answers[name])
    return named


def _compared_by_amounts(design: Design) -> set[str]:
    """The ids of those measures. A question that is repeated at each price is also a measure at each one alone."""
    found = set()
    for experiment in plan_of(design).experiments:
        if any(amounts_of(design, factor.name, factor.levels) for factor in (*experiment.factors, *experiment.within)):
            found |= {measure.id for measure in experiment.measures}
    return found


def _shared_answers(measure: Measure) -> list[str]:
    first, *others = (part.question for part in measure.parts)
    if first.several:
        return []
    return [label for label in first.choices if all(label in other.choices for other in others)]


def require_sound_prices(design: Design, source: object) -> None:
    try:
        buying(design)
        if price := design.declared.analysis.price:
            _require_amounts(design, price)
    except InputError as error:
        raise InputError(f"{source}, analysis: {error}") from None


def _require_amounts(design: Design, price: str) -> None:
    experiments, attributes = plan_of(design).experiments, design.conjoint.attributes if design.conjoint else {}
    factors = {factor.name: factor.levels for each in experiments for factor in (*each.factors, *each.within)}
    if price not in {*factors, *attributes}:
        if design.conjoint and not attributes:  # only its script knows them
            return
        raise unknown("factor or attribute in `price`", price, [*factors, *attributes])
    if not (amounts_of(design, price, factors[price]) if price in factors else prices_among(design, attributes)):
        reason = why_unread(factors.get(price) or attributes[price], design.language)
        raise InputError(f"The levels of {price} are not read as amounts. {reason or 'Write them as $5 and $10.'}")
