"""A reviewer's findings, with their quotes checked against the design, and the worst first."""

import json
from collections.abc import Iterator
from typing import TypedDict

from silab.analyses.base import Analysis, Case, Metrics
from silab.designs.documents.verbatim import stands_in
from silab.designs.flaws import SERIOUS, Finding
from silab.designs.option_flaws import option_findings
from silab.designs.outline import STUDY, Outline
from silab.display.blocks import Block, Notes
from silab.display.findings import finding_lines
from silab.display.views import Opening, View
from silab.journal.answers import MODEL_LABELLED
from silab.questions.reported import Entry

CAUTION = "Unless made by rule, the findings are model-labelled: no person was asked. Judge each one yourself."


class VersionDifference(TypedDict):
    id: str
    text: str


class Reviewed(TypedDict):
    title: str
    complete: bool  # every part of the review has a usable reply
    questions: int
    findings: list[Finding]
    differences: list[VersionDifference]


class ReviewAnalysis(Analysis[Reviewed]):
    presets = ("review_findings",)

    def applies(self, case: Case) -> bool:
        return True

    def run(self, case: Case) -> Reviewed:
        (design,) = case.designs
        outline = Outline(design)
        replies = list(case.answers)
        reports = [json.loads(str(reply.answer)) for reply in replies if reply.status == "ok"]
        findings = [_finding(entry, outline) for report in reports for entry in report["findings"]]
        named = {(finding["id"], finding["kind"]) for finding in findings}
        findings += [finding for finding in option_findings(design) if (finding["id"], finding["kind"]) not in named]
        differences = (entry for report in reports for entry in report["differences"] if entry["difference"])
        return {
            "title": design.title,
            "complete": 0 < len(reports) == len(replies) and not case.manifest.unfinished,
            "questions": len(design.asks),
            "findings": sorted(findings, key=lambda finding: finding["severity"] != SERIOUS),
            "differences": [{"id": entry["id"], "text": entry["difference"]} for entry in differences],
        }

    def blocks(self, found: Reviewed) -> list[Block]:
        return list(_blocks(found))

    def view(self, case: Case, found: Reviewed) -> View:
        return View(Opening(_verdict(found), lines=[CAUTION]), work="The questionnaire was reviewed")

    def metrics(self, case: Case, found: Reviewed, preset: str) -> Metrics:
        """A review that is not whole would seem to have found less, so it counts as missing."""
        serious = sum(finding["severity"] == SERIOUS for finding in found["findings"])
        counts = {"findings": len(found["findings"]), "serious_findings": serious}
        aggregated: dict[str, float | None] = {name: n if found["complete"] else None for name, n in counts.items()}
        return {"aggregated": aggregated, "summary": case.answer_counts, "warnings": [CAUTION]}


def _finding(entry: Entry, outline: Outline) -> Finding:
    """Only words that the design has are quoted. Under an id that it lacks, they say which part is meant."""
    every_word = [text for texts in outline.words.values() for text in texts]
    quotes = [quote for quote in entry["quotes"] if stands_in(quote, every_word)]
    named = [id_ for id_ in (STUDY, *outline.words) if id_.casefold() == entry["id"].casefold()]
    if not named and quotes:
        named = [id_ for id_, texts in reversed(outline.words.items()) if stands_in(quotes[0], texts)]
    id_ = named[0] if named else STUDY
    if not quotes and id_ in outline.questions:
        quotes = outline.words[id_][:1]
    return {
        "id": id_,
        "kind": entry["kind"],
        "text": entry["harm"],
        "severity": entry["severity"],
        "quotes": quotes,
        "rewrite": entry["rewrite"],
        "source": MODEL_LABELLED,
    }


def _verdict(found: Reviewed) -> str:
    serious = sum(finding["severity"] == SERIOUS for finding in found["findings"])
    minor = len(found["findings"]) - serious
    counts = f"{serious or 'no'} serious {'finding' if serious == 1 else 'findings'} and {minor or 'no'} minor"
    counts += " one" if minor == 1 else " ones"
    if not found["complete"]:
        return f"The review is not whole, since a reply is missing or unusable. So far it has {counts}."
    questions = "1 question" if found["questions"] == 1 else f"{found['questions']:,} questions"
    return f"The review of {questions} has {counts}."


def _blocks(found: Reviewed) -> Iterator[Block]:
    yield Notes(found["title"] or "This design", [_verdict(found)])
    for number, finding in enumerate(found["findings"], start=1):
        title, *lines = finding_lines(finding)
        yield Notes(f"{number}. {title}", lines)
    for id_ in dict.fromkeys(difference["id"] for difference in found["differences"]):
        lines = [f"- {difference['text']}" for difference in found["differences"] if difference["id"] == id_]
        yield Notes(f"What differs between the versions of {id_ or 'the study'}", lines)
    yield Notes("", [CAUTION])
