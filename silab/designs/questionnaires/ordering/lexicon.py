"""The words in lexicon.yaml, and a label as such words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, RootModel

from silab.base.files import Record, read_yaml

LETTERS_THAT_COUNT = 6
LONGEST_PHRASE = 5

_ASIDE = re.compile(r"\([^()]*\)")
_TOKEN = re.compile(r"(?:^-)?[0-9]+(?:[., ][0-9]{3}(?![0-9]))*(?:[.,][0-9]+)?(?:k\b)?|[+<>]|[\u4e00-\u9fff]|[^\W\d_]+")
_CHINESE = re.compile(r"([\u4e00-\u9fff])")

Words = tuple[str, ...]


class Ends(NamedTuple):
    """Of labels that are in order: whether each end is closed, so that nothing can lie beyond it."""

    first: bool = False
    last: bool = False


@lru_cache(maxsize=4096)
def words_in(label: str) -> Words:
    """Without what stands in brackets, and cut so that "slight" and "slightly" are one word."""
    text = unicodedata.normalize("NFKC", label).casefold()
    text = re.sub(r"n['\u2019]t\b", " not", _ASIDE.sub(" ", text))
    tokens = _TOKEN.findall(_CHINESE.sub(r" \1 ", text).strip())
    return tuple(_cut(token) if token.isalpha() else token for token in tokens)


def _cut(word: str) -> str:
    singular = word.removesuffix("s") if len(word) > 3 else word
    return singular[:LETTERS_THAT_COUNT]


def _rungs(ladder: Sequence[Sequence[str]]) -> dict[Words, int]:
    return {words_in(phrase): rung for rung, phrases in enumerate(ladder) for phrase in phrases}


Phrase = Annotated[Words, BeforeValidator(words_in)]
Ladder = Annotated[dict[Words, int], BeforeValidator(_rungs)]  # each phrase's rung, from 0


class Lexicon(Record):
    fillers: frozenset[Phrase]
    degrees: Ladder
    ladders: tuple[Ladder, ...]
    topics: tuple[Ladder, ...] = ()
    midpoints: frozenset[Phrase]
    poles: frozenset[Phrase]
    numbers: dict[Phrase, float]
    periods: dict[Phrase, float]
    less: frozenset[Phrase]
    more: frozenset[Phrase]
    every: frozenset[Phrase] = frozenset()
    including: frozenset[Phrase] = frozenset()

    @cached_property
    def of_amounts(self) -> set[Words]:
        return {*self.numbers, *self.periods, *self.less, *self.more, *self.every, ("+",), ("<",), (">",)}

    @cached_property
    def of_order(self) -> set[Words]:
        return {*self.midpoints, *self.degrees}.union(*self.ladders, *self.topics)

    @cached_property
    def vocabulary(self) -> set[str]:
        return {word for phrase in self.of_order for word in phrase if (word,) not in self.fillers}

    def split(self, words: Words, known: Collection[Words]) -> tuple[list[Words], set[str]]:
        """The known phrases among these words, and the other words that say something."""
        found: list[Words] = []
        others: set[str] = set()
        for phrase in phrases_in(words, known):
            if phrase in known:
                found.append(phrase)
            elif phrase not in self.fillers:
                others.update(phrase)
        return found, others


@cache
def lexicons() -> list[Lexicon]:
    by_language = read_yaml(RootModel[dict[str, Lexicon]], Path(__file__).with_suffix(".yaml"))
    return list(by_language.root.values())


def phrases_in(words: Words, known: Collection[Words]) -> Iterator[Words]:
    """From left to right, the longest known phrase or else a single word."""
    start = 0
    while start < len(words):
        candidates = (words[start : start + length] for length in range(LONGEST_PHRASE, 1, -1))
        phrase = next((candidate for candidate in candidates if candidate in known), words[start : start + 1])
        yield phrase
        start += len(phrase)


def have_one_subject(subjects: Sequence[set[str]]) -> bool:
    """Whether the labels' other words are shared. Those of "Never heard of it", beside "Often", are its own."""
    counts = Counter(word for subject in subjects for word in subject)
    with_words = sum(map(bool, subjects))
    return all(count > 1 and 2 * count > with_words for count in counts.values())
