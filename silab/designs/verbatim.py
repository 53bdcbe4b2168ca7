"""Whether words stand in a source word for word."""

import unicodedata
from collections.abc import Iterable

_AS_TYPED = str.maketrans("\u2018\u2019\u201a\u201c\u201d\u201e\u2010\u2011\u2013\u2014\u2212", "'''\"\"\"-----")


def letters(text: str) -> str:
    """Without what typesetting changes: spaces, line breaks, ligatures, and the shapes of quotes and dashes."""
    plain = unicodedata.normalize("NFKC", text).translate(_AS_TYPED)
    return "".join(letter for letter in plain if not letter.isspace() and unicodedata.category(letter) != "Cf")


def stands_in(quote: str, texts: Iterable[str]) -> bool:
    wanted = letters(quote).casefold()
    return any(wanted in letters(text).casefold() for text in texts)
