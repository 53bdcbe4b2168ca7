"""Several versions of a text as one, in which what they all share stands once. Each version keeps its own order."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

# Shorter passages that happen to be alike are repeated, so that a version does not fall into scraps.
FEWEST_SHARED_CHARACTERS = 200


class ScriptPassage(NamedTuple):
    text: str
    is_landmark: bool = False  # it is shared however short it is, as a question is
    lists_answers: bool = False


class Stretch(NamedTuple):
    """Passages in a row, and the versions that have them. They may have none, where other versions have some."""

    versions: list[str]
    passages: Sequence[ScriptPassage]


Places = list[int]  # of one passage, in each version


def merged(versions: Mapping[str, Sequence[ScriptPassage]]) -> Iterator[Stretch]:
    names, texts = list(versions), list(versions.values())
    starts = [0] * len(texts)
    for run in _runs(_common(texts)):
        shared = texts[0][run[0][0] : run[-1][0] + 1]
        if len(texts) == 1 or _is_worth_sharing(shared):
            yield from _apart(names, [text[start:end] for text, start, end in zip(texts, starts, run[0], strict=True)])
            yield Stretch(names, shared)
            starts = [place + 1 for place in run[-1]]
    yield from _apart(names, [text[start:] for text, start in zip(texts, starts, strict=True)])


def _common(texts: Sequence[Sequence[ScriptPassage]]) -> list[Places]:
    """The passages that all have, in one order."""
    first, *others = texts
    common = [[place] for place in range(len(first))]
    for text in others:
        matcher = SequenceMatcher(None, [first[places[0]] for places in common], text, autojunk=False)
        common = [
            [*common[in_common + step], in_text + step]
            for in_common, in_text, size in matcher.get_matching_blocks()
            for step in range(size)
        ]
    return common


def _runs(common: Sequence[Places]) -> list[list[Places]]:
    """Those that follow each other in every version."""
    runs: list[list[Places]] = []
    for places in common:
        if runs and runs[-1][-1] == [place - 1 for place in places]:
            runs[-1].append(places)
        else:
            runs.append([places])
    return runs


def _is_worth_sharing(shared: Sequence[ScriptPassage]) -> bool:
    characters = sum(len(passage.text) for passage in shared)
    return characters >= FEWEST_SHARED_CHARACTERS or any(passage.is_landmark for passage in shared)


def _apart(names: Sequence[str], texts: Sequence[Sequence[ScriptPassage]]) -> list[Stretch]:
    readers: dict[tuple[ScriptPassage, ...], list[str]] = {}
    for name, text in zip(names, texts, strict=True):
        readers.setdefault(tuple(text), []).append(name)
    return [Stretch(its_names, text) for text, its_names in readers.items()] if any(texts) else []
