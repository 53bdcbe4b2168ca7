"""A finding about a questionnaire, as lines."""

from silab.designs.flaws import RULE, Finding
from silab.designs.flows.words import cut

MOST_QUOTED = 200  # characters


def finding_lines(finding: Finding) -> list[str]:
    """Its heading, and then its words, their harm and the rewrite."""
    marks = f"{finding['severity']}, by rule" if finding["source"] == RULE else finding["severity"]
    lines = [f"{finding['id']}: {finding['kind'].replace('_', ' ')} ({marks})"]
    if finding["quotes"]:
        lines.append(", ".join(f'"{cut(quote, MOST_QUOTED)}"' for quote in finding["quotes"]))
    lines.append(finding["text"])
    if finding["rewrite"]:
        lines.append(f"Try: {finding['rewrite']}")
    return lines
