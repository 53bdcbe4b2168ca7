"""A flow's texts, conditions and arms in a researcher's words, for results and messages. No subject reads these."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations

from silab.designs.flows.html_text import MARK, one_line, text_of
from silab.designs.flows.model import Arm, Block, Item, Lap, Set, within
from silab.designs.flows.pipes import answer_named, locators, named
from silab.questions.logic import Condition

MOST_QUOTED = 60
MOST_NAMED = 8
MOST_WORDINGS = 3
LONGEST_LEVEL = 60
FEWEST_WORDS, MOST_WORDS = 3, 8
SHORTEST_SHARED, LONGEST_SHARED = 4, 24  # characters
NOTHING = "nothing"

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_SAYS_NOTHING = re.compile(r"(FL_\d+|Untitled Group|Default Question Block|Block ?\d*|\d*)", re.IGNORECASE)
_SIGNS = {
    "EqualTo": "is",
    "NotEqualTo": "is not",
    "GreaterThan": ">",
    "GreaterThanOrEqual": ">=",
    "LessThan": "<",
    "LessThanOrEqual": "<=",
    "Contains": "contains",
    "DoesNotContain": "does not contain",
    "MatchesRegex": "matches",
    "Empty": "is empty",
    "NotEmpty": "is not empty",
}


def plain_text(text: str, *, html: bool = True) -> str:
    """One text that stands for every subject's."""
    text = named(text)
    return MARK.sub(r"[\1 \2]", text_of(text) if html else text.strip())


def as_written(text: str, *, html: bool) -> str:
    """As `plain_text`, where the field that has a level's words goes by its factor's name."""
    return plain_text(text, html=html).replace(", in words}", "}")


def some(names: Iterable[str]) -> str:
    return few(names, MOST_NAMED)


def few(names: Iterable[str], most: int) -> str:
    listed = list(dict.fromkeys(names))
    rest = len(listed) - most
    return ", ".join(listed[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def cut(text: str, most: int = MOST_QUOTED) -> str:
    """Between words, where the text has any."""
    if len(line := one_line(text)) <= most:
        return line
    whole_words = line[: most - 2].rpartition(" ")[0]
    return f"{whole_words if len(whole_words) > most // 2 else line[: most - 3]}..."


def described(condition: Condition, items: Mapping[str, Item]) -> str:
    if condition.operator not in _SIGNS:
        parts = [f"({described(part, items)})" if part.parts else described(part, items) for part in condition.parts]
        joined = (" or " if condition.operator == "Or" else " and ").join(parts)
        return f"not {joined}" if condition.operator == "Not" else joined or {"Or": "never"}.get(condition.operator, "")
    answer = next(filter(None, map(answer_named, locators(condition.left))), None)
    subject = re.sub(r"[{}]", "", named(condition.left))
    if answer and (item := items.get(answer[1])):
        subject, (what, *keys) = item.name, answer[3]
        negative = "not " if condition.operator == "Empty" else ""
        labels = [option.label for box in item.boxes[:1] for option in box.options if [option.key] == keys[-1:]]
        if what == "SelectableChoice" and labels:
            row = f" row {keys[0]}" if len(keys) > 1 else ""
            return f"{subject}{row} is {negative}{cut(labels[0])!r}"
        if what.endswith("Displayed"):
            return f"{subject} was {negative}shown"
    return f"{subject} {_SIGNS[condition.operator]} {cut(named(condition.right))}".strip()


def is_telling(name: str) -> bool:
    return not _SAYS_NOTHING.fullmatch(name.strip())


def is_short(value: str) -> bool:
    """Whether a field's value can name a level."""
    return 0 < len(value) <= LONGEST_LEVEL and not set(value) & set("<{")


def shared_start(sequences: Sequence[Sequence[str]]) -> int:
    """The number of words or letters with which they all begin."""
    places = enumerate(zip(*sequences, strict=False))
    return next((place for place, parts in places if len(set(parts)) > 1), min(map(len, sequences)))


def first_differences(texts: Sequence[str]) -> list[str]:
    """Of each text, a few words from where it parts from the text that it follows longest."""
    words = [text.split() for text in texts]
    ending = shared_start([own[::-1] for own in words])
    names = []
    for own in words:
        shared = [shared_start([own, other]) for other in words if other != own]
        start, parting = min(shared, default=0), max(shared, default=0)
        if parting - start >= MOST_WORDS:
            start = parting
        end = max(len(own) - ending, parting + 1)
        end = min(end, max(start + MOST_WORDS // 2, parting + 1))
        if end - start < FEWEST_WORDS and not re.search(r"[^\W\d]{3}", " ".join(own[start:end])):  # such as $5
            end = start + FEWEST_WORDS
        names.append(" ".join(own[start:end]).strip(" .,;:!?")[:LONGEST_LEVEL])
    return names


def shared_words(names: Sequence[str]) -> str:
    """Those that all of them, or all but one, begin or end with: frame, of Gain frame, Loss frame and Control."""
    words = [[word.casefold() for word in _WORD.findall(name)] for name in names]
    all_but_one = combinations(words, len(words) - 1) if 2 < len(words) <= MOST_NAMED else ()
    for own in (words, *all_but_one):
        start = shared_start(own)
        ending = shared_start([name[start:][::-1] for name in own])
        shared = [*own[0][:start], *own[0][len(own[0]) - ending :]]
        is_all_shared = set.intersection(*map(set, own)) == set(shared)
        if is_all_shared and SHORTEST_SHARED <= len(name := "_".join(shared)) <= LONGEST_SHARED:
            return name
    return ""


def as_one_wording(texts: Iterable[str]) -> str:
    """What each arm is asked, with shared words once: "Should it be [allowed | forbidden] here?"."""
    words = [text.split() for text in dict.fromkeys(texts)]
    if len(words) == 1:
        return " ".join(words[0])
    start = shared_start(words)
    ending = shared_start([own[start:][::-1] for own in words])
    parts = [cut(" ".join(own[start : len(own) - ending])) or "-" for own in words]
    if len(parts) > MOST_WORDINGS:
        parts[MOST_WORDINGS:] = ["..."]
    return " ".join([*words[0][:start], f"[{' | '.join(parts)}]", *words[0][len(words[0]) - ending :]])


def distinct_names(count: int, *ways: Callable[[], Sequence[str]]) -> list[str]:
    """Each takes the first of its candidates that no other has."""
    names = [""] * count
    for way in ways:
        if all(names):
            break
        candidates = way()
        uses = Counter(map(str.casefold, (*names, *candidates)))
        for position, candidate in enumerate(candidates):
            if not names[position] and uses[candidate.casefold()] == 1:
                names[position] = candidate
    return [name or f"version {number}" for number, name in enumerate(names, start=1)]


def words_of(items: Iterable[Item], *, html: bool) -> str:
    return " ".join(plain_text(text, html=html) for item in items for text in item.texts() if text)


def arm_names(arms: Sequence[Arm], items: Mapping[str, Item], *, html: bool) -> list[str]:
    """By their blocks, their fields or their first differing words, and never by a flow's id."""
    blocks = [[step for step in within(arm.steps) if isinstance(step, Block)] for arm in arms]
    fields = [dict(pair for step in within(arm.steps) if isinstance(step, Set) for pair in step.fields) for arm in arms]

    def own_names() -> list[str]:
        return [arm.name.strip()[: 2 * LONGEST_LEVEL] if is_telling(arm.name) else "" for arm in arms]

    def block_names() -> list[str]:
        names = [[block.name.strip() for block in own if is_telling(block.name)] for own in blocks]
        shared = set.intersection(*map(set, names))
        unshared = [[name for name in own if name not in shared] for own in names]
        if any(unshared):
            return [_as_a_whole(own) for own in unshared]
        return [f"{own[0]} first" if own else "" for own in names]

    def field_values() -> list[str]:
        varied = [name for own in fields for name in own if len({other.get(name) for other in fields}) > 1]
        short = [[own[name] for name in dict.fromkeys(varied) if is_short(own.get(name, ""))] for own in fields]
        count = 1
        while count < max(map(len, short)) and len({tuple(own[:count]) for own in short}) < len(set(map(tuple, short))):
            count += 1
        return [", ".join(own[:count]) for own in short]

    def field_names() -> list[str]:
        """Where each arm raises a flag of its own."""
        arms_that_set = Counter(name for own in fields for name in own)
        return [", ".join(name for name in own if arms_that_set[name] == 1) for own in fields]

    def differing_words() -> list[str]:
        texts = []
        for own_blocks, own_fields in zip(blocks, fields, strict=True):
            shown = [items[name] for block in own_blocks for name in block.items if name]
            values = [plain_text(value, html=html) for value in own_fields.values()]
            texts.append(" ".join([*values, words_of(shown, html=html)]))
        return [name or NOTHING for name in first_differences(texts)]

    return distinct_names(len(arms), own_names, block_names, field_values, field_names, differing_words)


def lap_names(laps: Mapping[str, Lap], *, html: bool) -> list[str]:
    texts = [[plain_text(text, html=html) for text in lap.fields.values()] for lap in laps.values()]

    def first_fields() -> list[str]:
        return [own[0] if own and is_short(own[0]) else "" for own in texts]

    return distinct_names(len(laps), first_fields, lambda: first_differences([" ".join(own) for own in texts]))


def _as_a_whole(names: Sequence[str]) -> str:
    """Dilemma A, Dilemma B and Dilemma C are Dilemma. Others go by their first."""
    if not names:
        return ""
    words = [name.split() for name in names]
    return " ".join(words[0][: shared_start(words)]).strip(" -:") or names[0]
