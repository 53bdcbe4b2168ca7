"""The kinds of flaw that a questionnaire can have, and a finding of one."""

from typing import TypedDict

DESIGN = "design"
STAGES = {
    "understanding": ("double_barrelled", "leading", "presupposition", "negation", "vague", "jargon", "complex"),
    "recall": ("period", "memory"),
    "judgment": ("unknowable", "sensitive", "order"),
    "response": ("overlap", "gap", "repeat", "lopsided", "mismatch", "disorder"),
    DESIGN: ("confound", "demand", "missing_check", "logic"),
}
KINDS = tuple(kind for kinds in STAGES.values() for kind in kinds)
SERIOUS, MINOR = "serious", "minor"
RULE = "rule"


class Finding(TypedDict):
    id: str  # of the question, text or factor
    kind: str
    text: str  # the harm
    severity: str
    quotes: list[str]
    rewrite: str
    source: str  # RULE, or "model-labelled"
