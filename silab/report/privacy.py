"""What may leave a run whose personas are real respondents.

A model may quote its persona in any reply, tool argument or refusal. So only closed answers and silab's own words pass.
"""

from silab.experiments.base import COLUMNS, Row
from silab.journal.manifest import Manifest

WITHHELD = "(withheld: it may hold a real respondent's details)"
_OWN_REASONS = ("invalid", "excluded")  # the others can be a provider's words


def shows_respondents(manifest: Manifest) -> bool:
    return not manifest.generated and manifest.spec.strategies != ("none",)


def shareable_reason(status: str, reason: str | None) -> str | None:
    return reason if status in _OWN_REASONS or reason is None else WITHHELD


def shareable_row(row: Row) -> Row:
    """The standard columns only, since one that a kind of run adds may hold a trait."""
    closed = row["option_order"] or isinstance(row["answer"], int | float)
    return {column: row[column] for column in COLUMNS} | {
        "text": None,
        "answer": row["answer"] if closed else None,
        "reason": shareable_reason(row["status"], row["reason"]),
    }
