"""Whether words stand in a source word for word, and which of its words were not used."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

PAGE_BREAK = "\f"
EDGE_LINES = 2  # at the top and the foot of a page, where a running head may stand

_AS_TYPED = str.maketrans("\u2018\u2019\u201a\u201c\u201d\u201e\u2010\u2011\u2013\u2014\u2212", "'''\"\"\"-----")
_HYPHEN = re.compile(r"(?<=[^\W\d_])[-\u2010\u2011](?=\s*[^\W\d_])")
_FIRST_WIDE_LETTER = "\u0e00"  # from here on, scripts put no spaces between words
# A question's number, a bullet, an option's code, and a tag of XML.
_NUMBERING = re.compile(
    r"^\W*(?:[A-Za-z]?\d+(?:\.\d+)+[a-z]?|[A-Za-z]?\d+[a-z]?[.):]|[a-zA-Z][.)])|\bo\b|\(\d+\)|<[^<>]*>"
)


def _spelt(text: str) -> Iterator[tuple[int, str]]:
    """Each letter with its place, without what typesetting changes: spaces, hyphens, ligatures and shapes of quotes."""
    hyphens = {found.start() for found in _HYPHEN.finditer(text)}
    for place, written in enumerate(text):
        if place not in hyphens and not written.isspace() and unicodedata.category(written) != "Cf":
            for letter in unicodedata.normalize("NFKD", written.translate(_AS_TYPED)).replace(" ", ""):
                yield place, letter


def letters(text: str) -> str:
    return "".join(letter for _, letter in _spelt(text))


def stands_in(quote: str, texts: Iterable[str]) -> bool:
    wanted = letters(quote).casefold()
    return any(wanted in letters(text).casefold() for text in texts)


class SourceDocument:
    """A document. It remembers which of its words were taken."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._taken = bytearray(len(text))
        # A sentence may go on past a running head. An option that ends many pages may look like one.
        self._readings = [_Reading(text)]
        if (without_heads := _without_running_heads(text)) != text:
            self._readings.append(_Reading(without_heads))

    def spans(self, words: str) -> list[range]:
        """Everywhere that they stand as whole words."""
        wanted = letters(words)
        spans = {span for reading in self._readings for span in reading.spans(wanted)} if wanted else set()
        return sorted(filter(self._is_whole, spans), key=lambda span: span.start)

    def take(self, words: str, after: int) -> range | None:
        """Where they first stand untaken from that place on, or else nearest to it. None if they stand nowhere."""
        spans = self.spans(words)
        free = [span for span in spans if not any(self._taken[span.start : span.stop])]
        ahead = free[bisect_left(free, after, key=lambda span: span.start) :]
        span = ahead[0] if ahead else min(free or spans, key=lambda span: abs(span.start - after), default=None)
        if span:
            self.mark(span)
        return span

    def mark(self, span: range) -> None:
        self._taken[span.start : span.stop] = b"\1" * len(span)

    def is_free(self, span: range) -> bool:
        return not any(self._taken[span.start : span.stop])

    def left_out(self, names: Collection[str]) -> list[str]:
        """Each stretch of a line that was not taken, once, unless it is a mere number or one of these names."""
        runs = groupby(zip(self._text, self._taken, strict=True), key=lambda pair: pair[1])
        untaken = ("".join(letter for letter, _ in run) for taken, run in runs if not taken)
        stretches = (" ".join(line.split()) for text in untaken for line in text.splitlines())
        bare_names = {"", *map(_bare, names)}
        said = (stretch for stretch in stretches if _bare(stretch) not in bare_names)
        return list(dict.fromkeys(stretch for stretch in said if _bare(_NUMBERING.sub("", stretch))))

    def _is_whole(self, span: range) -> bool:
        """A PDF has Word's round bullet as an o, right before its option."""
        before, after = self._text[max(0, span.start - 2) : span.start], self._text[span.stop - 1 : span.stop + 1]
        begins = before.strip() == "o" or not _is_one_word(before[-1:] + self._text[span.start])
        return begins and not _is_one_word(after)


class _Reading:
    def __init__(self, text: str) -> None:
        spelt = list(_spelt(text))
        self._places = [place for place, _ in spelt]
        self._letters = "".join(letter for _, letter in spelt)

    def spans(self, wanted: str) -> Iterator[range]:
        start = -1
        while (start := self._letters.find(wanted, start + 1)) >= 0:
            yield range(self._places[start], self._places[start + len(wanted) - 1] + 1)


def _is_one_word(pair: str) -> bool:
    """Whether a cut between these two would split a word or a number. A capital after a small letter begins a word."""
    if len(pair) < 2 or max(pair) >= _FIRST_WIDE_LETTER or (pair[0].islower() and pair[1].isupper()):
        return False
    return pair.isalpha() or pair.isdigit()


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _without_running_heads(text: str) -> str:
    """With spaces in their place, so that all else stays where it is."""
    pages = [page.split("\n") for page in text.split(PAGE_BREAK)]
    edges = []
    for lines in pages:
        filled = [at for at, line in enumerate(lines) if line.strip()]
        edges.append(
            {at: re.sub(r"\d+", "0", lines[at].strip()) for at in (*filled[:EDGE_LINES], *filled[-EDGE_LINES:])}
        )
    counts = Counter(shape for edge in edges for shape in set(edge.values()))
    for lines, edge in zip(pages, edges, strict=True):
        for at, shape in edge.items():
            if counts[shape] > max(1, len(pages) // 2):
                lines[at] = " " * len(lines[at])
    return PAGE_BREAK.join("\n".join(lines) for lines in pages)
