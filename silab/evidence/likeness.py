"""How alike two designs, questions or populations are, by their words."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from silab.designs.model import Design

SAME = 0.8  # from which two designs or questions are taken to be one
OTHER_LANGUAGE = 0.1  # the share of their words that two languages have in common is under this
TELLING_SHAPE = 8  # cells times questions, from which two designs seldom have one shape by chance

# Chinese and Japanese are written without spaces, so each character counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_IN_THE_US = re.compile(r"\bU\.?S\.?A?\b|(?i:united states|(?<!latin )(?<!south )(?<!central )\bamericans?)")
_ELSEWHERE = re.compile(r"outside|non-|other than|abroad", re.IGNORECASE)
_ANY_ADULTS = {"adult", "adults", "in", "the", "of", "general", "population", "public"}


def in_the_us(population: str) -> bool:
    """Only where the words say so."""
    return bool(_IN_THE_US.search(population)) and not _ELSEWHERE.search(population)


def same_people(text: str, other: str) -> bool:
    """As "US adults" and "adults in the United States" are."""
    first, second = (_words(_IN_THE_US.sub(" usa ", population)) - _ANY_ADULTS for population in (text, other))
    return first == second


def text_of(design: Design) -> str:
    return re.sub(r"\{[^{}]+\}", " ", " ".join(design.texts))


class Likeness:
    """The cosine between sets of words, in which a word that is rare among `texts` counts for more."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = list(map(_words, texts))
        counts = Counter(word for words in self._texts for word in words)
        self._rarity = cache(lambda word: math.log((len(texts) + 2) / (counts[word] + 1)) ** 2)
        self._weights = list(map(self._weight, self._texts))

    def _weight(self, words: set[str]) -> float:
        return math.fsum(map(self._rarity, words))

    def to(self, text: str) -> list[float]:
        own = self._weight(ours := _words(text))
        pairs = zip(self._texts, self._weights, strict=True)
        return [self._weight(ours & words) / (math.sqrt(own * weight) or 1) for words, weight in pairs]


def _nearly_all_shared(words: set[str], other: set[str]) -> bool:
    return len(words & other) >= SAME * len(words | other)


def _shape(design: Design) -> tuple[int, tuple[int, ...]]:
    """What a translation keeps: the number of cells, and that of each question's options."""
    return len(design.cells), tuple(len(ask.question.choices) for ask in design.asks)


def _is_translation(design: Design, other: Design, words: set[str], other_words: set[str]) -> bool:
    if _shape(design) != _shape(other):
        return False
    numbers, other_numbers = ({word for word in each if word.isdecimal()} for each in (words, other_words))
    shared, smaller = (words & other_words) - numbers, min(len(words), len(other_words))
    if design.language == other.language and len(shared) >= OTHER_LANGUAGE * smaller:
        return False
    return len(design.cells) * len(design.asks) >= TELLING_SHAPE or (len(numbers) > 1 and numbers == other_numbers)


def families(designs: Sequence[Design], names: Sequence[str]) -> list[int]:
    """For each, the place of the first of its family: a design's waves and translations, and those of one name."""
    texts = list(map(text_of, designs))
    likeness, words, found = Likeness(texts), list(map(_words, texts)), list(range(len(texts)))
    for place, text in enumerate(texts):
        for other, alike in enumerate(likeness.to(text)[:place]):
            if found[other] == found[place]:
                continue
            same_name = names[place] and names[place] == names[other]
            is_wave = alike >= SAME or _nearly_all_shared(words[place], words[other])
            if same_name or is_wave or _is_translation(designs[place], designs[other], words[place], words[other]):
                first, last = sorted((found[other], found[place]))
                found = [first if family == last else family for family in found]
    return found


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
