"""A list of passages and questions as a design, which is asked a question at a time. Protocols, a pack's items,
spreadsheets and YAML with `questions` are such lists. A written `flow` shares their factors and boxes.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from silab.designs.flows.model import PAGE_BREAK, Arm, Block, Box, DealtFactor, Flow, Item, Option, Set, Shuffle, Step
from silab.designs.flows.pipes import FIELD, piped
from silab.designs.flows.places import Place
from silab.designs.flows.settling import WORDING_FILE, with_answers
from silab.designs.model import PLACEHOLDER, Ask, Design, Factors, Only, fill
from silab.languages.folders import load_language
from silab.languages.locales import ENGLISH
from silab.questions.forms import number_text
from silab.questions.logic import Condition, all_of, any_of, as_number

DOLLAR_FIELD = "dollar sign"
_LIKE_A_PIPE = re.compile(r"\$(?=e?\{)")


@dataclass(frozen=True)
class ProseText:
    text: str
    only: Only = field(default_factory=dict)


def prose_design(
    parts: Sequence[ProseText | Ask],
    factors: Factors,
    *,
    memory: bool = False,
    answers: Sequence[str] = (),
    language: str = ENGLISH,
    title: str = "",
) -> Design:
    """`answers` fixes a question or a factor for every subject, each as ID=VALUE."""
    parts = [part for part in parts if isinstance(part, Ask) or part.text]
    items = [_item(f"Q{number}", part, factors) for number, part in enumerate(parts, start=1)]
    flow = _flow(items, factors, memory=memory).changed(title=title, language=language)
    if answers:
        flow = _with_fixed(flow, answers)
    asks, places = [], {}
    for part, item in zip(parts, items, strict=True):
        if isinstance(part, Ask):
            places[part.question.id] = Place("", item, item.boxes[0])
            asks.append(replace(part, item=item))
    if answers:
        asks = list(_still_asked(asks, flow, factors))
    return Design(
        asks,
        {name: levels for name, levels in factors.items() if name not in flow.fixed_levels},
        pages=flow,
        places=places,
        memory=memory,
        passages=[part.text for part in parts if isinstance(part, ProseText)],
        title=title,
        language=language,
        notes=flow.notes,
    )


def _flow(items: Sequence[Item], factors: Factors, *, memory: bool) -> Flow:
    """With memory each question ends a page. Without, all are on one, since none waits for another's answer."""
    names = []
    for item in items:
        names.append(item.id)
        if memory and item.boxes:
            names.append(PAGE_BREAK)
    steps: list[Step] = [*assignment(factors, _verbatim), Block(id="questions", items=tuple(names))]
    texts = [text for item in items for text in item.texts()]
    for levels in factors.values():
        texts += map(_verbatim, (*levels, *levels.values()))
    if any(_field(DOLLAR_FIELD) in text for text in texts):
        steps.insert(0, Set(fields=((DOLLAR_FIELD, "$"),)))
    return Flow(steps=tuple(steps), items={item.id: item for item in items}, factors=crossed(factors), in_blocks=True)


def _with_fixed(flow: Flow, answers: Sequence[str]) -> Flow:
    flow = with_answers(flow, answers)
    fixed = {name: flow.factors[name].model_copy(update={"crossed": False}) for name in flow.fixed_levels}
    return flow.changed(factors=flow.factors | fixed, wording=dict(load_language(flow.language).phrases(WORDING_FILE)))


def _still_asked(asks: Sequence[Ask], flow: Flow, factors: Factors) -> Iterator[Ask]:
    fixed = flow.fixed_levels
    for ask in asks:
        is_reached = all(fixed[name] in levels for name, levels in ask.only.items() if name in fixed)
        if is_reached and ask.question.id not in flow.fixed_answers:
            text = fill(ask.question.text, {name: factors[name] for name in fixed}, fixed)
            only = {name: levels for name, levels in ask.only.items() if name not in fixed}
            yield replace(ask, question=ask.question.model_copy(update={"text": text}), only=only)


def _item(item_id: str, part: ProseText | Ask, factors: Factors) -> Item:
    show_if = all_of(*(_has_any(name, levels, factors[name]) for name, levels in part.only.items()))
    if isinstance(part, ProseText):
        return Item(id=item_id, name=f"the text {part.text[:30]!r}", text=_piped(part.text, factors), show_if=show_if)
    question = part.question
    turns_with_all_scales = part.order and question.scale
    return Item(
        id=item_id,
        name=question.id,
        text=_piped(question.text, factors),
        boxes=(box_of(part),),
        show_if=show_if,
        balanced=part.order != "written",
        balanced_as="" if turns_with_all_scales else question.id,
    )


def _has_any(factor: str, wanted: Collection[str], levels: Collection[str]) -> Condition:
    return any_of(*(has_level(factor, level, levels, _verbatim) for level in wanted))


def _piped(text: str, factors: Factors) -> str:
    """Only a factor's name in braces is filled. `${price}` is a dollar sign and a placeholder."""
    pieces, start = [], 0
    for found in PLACEHOLDER.finditer(text):
        if found[1] in factors:
            pieces += [_verbatim(text[start : found.start()]), level_text(found[1])]
            start = found.end()
    return "".join([*pieces, _verbatim(text[start:])])


def _verbatim(text: str) -> str:
    """What is piped in is not read again, so a piped dollar sign keeps `${...}` from being taken for a pipe."""
    return _LIKE_A_PIPE.sub(_field(DOLLAR_FIELD), text) if "$" in text else text


def _field(name: str) -> str:
    return piped(FIELD + quote(name))


def level_text(factor: str) -> str:
    """The pipe that gives the words of the subject's level."""
    return _field(f"{factor}, in words")


def _compare_alike(levels: Collection[str]) -> bool:
    """Whether logic would take two of these for one, as it does 5 and 5.00."""
    numbers = {level: as_number(level) for level in levels}
    return len({level.strip() if number is None else number for level, number in numbers.items()}) < len(levels)


def has_level(factor: str, level: str, levels: Collection[str], quoted: Callable[[str], str] = str) -> Condition:
    if _compare_alike(levels):
        return Condition(operator="EqualTo", left=_field(f"{factor}, by place"), right=str([*levels].index(level)))
    return Condition(operator="EqualTo", left=_field(factor), right=quoted(level))


def assignment(factors: Factors, quoted: Callable[[str], str] = str) -> Iterator[Shuffle]:
    """A randomizer for each factor, whose arms set the fields that `level_text` and `has_level` read."""
    for factor, levels in factors.items():
        by_place, arms = _compare_alike(levels), []
        for place, (level, text) in enumerate(levels.items()):
            fields = {factor.strip(): quoted(level), f"{factor}, in words".strip(): quoted(text)}
            if by_place:
                fields[f"{factor}, by place".strip()] = str(place)
            arms.append(Arm(name=level, levels={factor: level}, steps=(Set(fields=tuple(fields.items())),)))
        yield Shuffle(id=factor, pick=1, even=True, arms=tuple(arms))


def crossed(factors: Factors) -> dict[str, DealtFactor]:
    return {
        name: DealtFactor(shares=dict.fromkeys(levels, 1), field=name, crossed=True) for name, levels in factors.items()
    }


def box_of(ask: Ask, quoted: Callable[[str], str] = _verbatim) -> Box:
    """Where a written question is answered. `quoted` makes an option's text of its label."""
    question = ask.question
    if limits := question.number:
        low, high = ("" if end is None else number_text(end) for end in (limits.min, limits.max))
        return Box(id=question.id, kind="number", min=low, max=high, whole=limits.whole)
    options = tuple(
        Option(
            key=str(place),
            text=quoted(label),
            label=label,
            value=ask.codes[label],
            code=number_text(ask.codes[label]),
            off_scale=label in question.off_scale,
            alone=label in question.off_scale or label in ask.alone,
            pinned=label in ask.pinned,
        )
        for place, label in enumerate([*question.choices, *question.off_scale], start=1)
    )
    if question.several:
        return Box(id=question.id, kind="several", options=options)
    return Box(id=question.id, kind="scale" if question.scale else "options" if options else "text", options=options)
