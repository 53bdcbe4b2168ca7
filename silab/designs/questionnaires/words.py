"""The words in words.yaml."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from silab.base.files import Record, read_yaml
from silab.designs.questionnaires.points import missing_codes_among, numbered
from silab.languages.folders import load_language
from silab.languages.language import LanguageFile
from silab.languages.locales import ENGLISH

# On a scale of certainty, "Not sure" is an end of the scale.
_CERTAINTY = re.compile(r"sure|sicher|\bsûre?\b|\bsegur[oa]\b|\bcerteza\b|确定|清楚", re.IGNORECASE)
_APPLYING = re.compile(r"\bapp?l[iy]|适用", re.IGNORECASE)


class Words(Record):
    columns: dict[str, tuple[str, ...]]
    types: dict[str, tuple[str, ...]]
    off_scale: tuple[str, ...]
    off_scale_starts: tuple[str, ...]
    unsure: tuple[str, ...]
    catch_all: tuple[str, ...]
    catch_all_starts: tuple[str, ...]
    none: tuple[str, ...]
    none_starts: tuple[str, ...]


@cache
def words() -> Words:
    return read_yaml(Words, Path(__file__).with_suffix(".yaml"))


def bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


class NonAnswers:
    """The options that are no answer, by words.yaml and by the design's own language."""

    def __init__(self, own: LanguageFile) -> None:
        known = words()
        self._off_scale = _matcher((*known.off_scale, *own.no_answer), known.off_scale_starts)
        self._unsure = _matcher((*known.unsure, *own.dont_know, *own.unsure))
        self._catch_all = _matcher((*known.catch_all, *own.catch_all, *own.dont_know), known.catch_all_starts)

    def among(self, labels: Sequence[str]) -> set[str]:
        """ "Unsure" is one only at an end of the list. Between two answers it is a midpoint."""
        found = set(filter(self._off_scale, labels)) | missing_codes_among(labels)
        if labels and labels[0] in found and _are_degrees_of(labels[0], labels[1:]):
            found.remove(labels[0])
        answers = [at for at, label in enumerate(labels) if label not in found and not self._unsure(label)]
        if any(_CERTAINTY.search(labels[at]) for at in answers):
            return found
        return found | {label for at, label in enumerate(labels) if answers and not answers[0] <= at <= answers[-1]}

    def is_catch_all(self, label: str) -> bool:
        """Such as "Other" and "None of the above", which make sense only after the rest."""
        return self._catch_all(label) or self._off_scale(label)


def _are_degrees_of(label: str, others: Sequence[str]) -> bool:
    """As "Applies a little" and "Applies fully" are of "Does not apply", which is then the scale's lowest point."""
    worded = [text for text in others if numbered(text)[1]]
    return bool(_APPLYING.search(label) and worded and all(map(_APPLYING.search, worded)))


def _matcher(wholes: Sequence[str], starts: Sequence[str] = ()) -> Callable[[str], bool]:
    whole, start = set(map(bare, wholes)), tuple(map(bare, starts))

    def says(label: str) -> bool:
        label = numbered(label)[1]
        parts = [bare(part) for part in (label, *re.split(r"[/(:\uff08\uff0f\uff1a]", label))]
        return not whole.isdisjoint(parts) or parts[0].startswith(start)

    return says


def nones_among(labels: Iterable[str]) -> list[str]:
    """Such as "None of these". To leave those who choose one out of a share would raise it."""
    return list(filter(_matcher(words().none, words().none_starts), labels))


def non_answers_in(language: str) -> NonAnswers:
    return NonAnswers(LanguageFile() if language == ENGLISH else load_language(language).about)
