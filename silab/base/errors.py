"""The errors that users see."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_NAMES_LISTED = 30


class InputError(ValueError):
    """Bad input. The message names the file, the place and the remedy; commands print it and exit 2."""


class Unfinished(Exception):
    """A run had to stop, and running it again resumes it. Commands print the cause and exit 3."""


def unknown(kind: str, name: object, valid: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one and the valid ones."""
    names = list(dict.fromkeys(valid))
    shown = str(name)[:100]
    nearest = get_close_matches(shown.lower(), names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    listed = ", ".join(names[:MOST_NAMES_LISTED]) or "none"
    rest = f" and {len(names) - MOST_NAMES_LISTED:,} more" if len(names) > MOST_NAMES_LISTED else ""
    return InputError(f"Unknown {kind} {shown!r}.{hint} Valid: {listed}{rest}.")
