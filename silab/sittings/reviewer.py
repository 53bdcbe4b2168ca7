"""A reviewer: it sees a whole design, with every version and the hypothesis."""

import math
import re
from collections.abc import Iterator, Mapping

from silab.base.errors import InputError
from silab.designs.flaws import DESIGN, KINDS, MINOR, SERIOUS, STAGES
from silab.designs.model import Design, joined
from silab.designs.outline import Outline
from silab.journal.records import Labels
from silab.prompts.rules import fill
from silab.questions.forms import Report
from silab.questions.reported import OTHER
from silab.sittings.base import Asking
from silab.sittings.briefing import Briefing

MOST_QUESTIONS = 60  # that one reply covers, since a longer list is read with less care
MOST_CHARACTERS = 400_000
DESIGN_TOKENS, QUESTION_TOKENS = 500, 50  # of a likely reply

_FINDING = {
    "id": "text",
    "kind": (*KINDS, OTHER),
    "severity": (SERIOUS, MINOR),
    "quotes": "texts",
    "harm": "text",
    "rewrite": "text",
}
_LISTS = {"findings": _FINDING, "differences": {"id": "text", "difference": "text"}}


def reviews(design: Design, say: Mapping[str, str]) -> Iterator[Asking]:
    """Each shows the whole design, and asks about some of its questions. The first asks about the design too."""
    outline = Outline(design)
    if len(outline.markup) > MOST_CHARACTERS:
        raise InputError(
            f"This design has {len(outline.markup):,} characters, and a review takes {MOST_CHARACTERS:,}."
            " Review a copy with fewer blocks or versions."
        )
    count = len(outline.questions)
    parts = max(1, math.ceil(count / MOST_QUESTIONS))
    stages = {stage: _kinds(say, stage) for stage in STAGES if stage != DESIGN}
    for part in range(parts):
        ids = outline.questions[count * part // parts : count * (part + 1) // parts]
        prompt = fill(
            say["prompt"],
            legend=fill(say["legend"]),
            questionnaire=outline.markup,
            context=_context(design, say),
            scope=say["all_questions"] if parts == 1 else fill(say["some_questions"], ids=", ".join(ids)),
            design=say["no_design"] if part else fill(say["design"], kinds=_kinds(say, DESIGN)),
            **stages,
        )
        labels: Labels = {"subject_id": "reviewer", "strategy": "none", "part": part}
        tokens = DESIGN_TOKENS + QUESTION_TOKENS * len(ids)
        form = Report.model_validate({"lists": _LISTS, "required": ["harm"], "tokens": tokens})
        yield Asking(labels, Briefing(fill(say["system"])), re.sub(r"\n{3,}", "\n\n", prompt), form)


def _kinds(say: Mapping[str, str], stage: str) -> str:
    return "\n".join(fill(say["kind"], name=kind, meaning=say[kind]) for kind in STAGES[stage])


def _context(design: Design, say: Mapping[str, str]) -> str:
    declared, context = design.declared, []
    if declared.hypothesis:
        context.append(fill(say["hypothesis"], hypothesis=declared.hypothesis))
    if declared.checks:
        context.append(fill(say["checks"], ids=", ".join(declared.checks)))
    return joined(*context)
