"""Scores as tables and plain words. Each table fits a terminal of 80 columns."""

from collections.abc import Iterable, Mapping
from typing import Literal

from silab.analyses.fidelity.results import OverallScore, ProtocolFigures, Scores
from silab.analyses.fidelity.robustness_blocks import robustness_blocks
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import NONE, figure, span
from silab.scoring.assessment import PROVISIONAL_BELOW
from silab.scoring.chance import NO_BETTER
from silab.scoring.rule import AXES, NOT_USABLE

SUITE = "suite"
CONFIDENCES = ("high", "medium-high", "medium", "approximate")
MOST_EXPLAINED = 5  # protocols


def score_blocks(scores: Scores) -> list[Block]:
    protocols, suite = scores["protocols"], scores["suite"]
    blocks: list[Block] = [
        Notes("Population", _provenance(scores.get("provenance", {}))),
        Table(
            "Axes (0 to 1): location (level), dispersion (spread) and effect",
            ["protocol", "level", "spread", "effect", "usable", "n", "human n", "confidence"],
            [_evidence_row(score) for score in protocols],
        ),
        score_table(scores),
        Notes("Summary", _summary(protocols, suite)),
        Notes("Worst failures", _failures(protocols)),
        Notes("Shape", _shapes(protocols)),
        *robustness_blocks(scores.get("robustness")),
        Notes("Notes", [*score_cautions(scores), *_key(protocols, suite)]),
    ]
    return [block for block in blocks if (block.rows if isinstance(block, Table) else block.lines)]


def score_table(scores: Scores) -> Table:
    rows = [_score_row(score["protocol_id"], score) for score in scores["protocols"]]
    if len(rows) > 1:
        rows.append(_score_row(SUITE, scores["suite"]))
    return Table("Scores (0 to 100)", ["protocol", "score", "chance", "95%", "people", "verdict"], rows)


def score_cautions(scores: Scores) -> list[str]:
    suite = scores["suite"]
    lines = [*suite["warnings"], *_each(scores["protocols"], "warnings")]
    if suite["overall"] is not None and suite["interval"] is None:
        lines.append("These probabilities come from repeats of one prompt, too few or too alike to give an interval.")
    return lines


def suite_line(suite: OverallScore) -> str:
    if suite["overall"] is None:
        return f"nothing: {suite['conclusion']}."
    return f"{suite['overall']:.1f}, where chance is {suite['chance']:.1f}: {verdict_of(suite)}."


def _provenance(provenance: Mapping[str, str | int | None]) -> list[str]:
    names = {"model": "model", "strategy": "strategy", "elicit": "elicitation", "pack": "pack", "human": "against"}
    parts = [f"{name} {provenance[key]}" for key, name in names.items() if provenance.get(key)]
    if isinstance(count := provenance.get("personas"), int) and count:
        generated = "generated " if provenance["generated"] else ""
        personas = "personas" if count > 1 else "persona"
        parts.append(f"{count:,} distinct {generated}{personas}")
    return [", ".join(parts)] if parts else []


def _smallest(sizes: Iterable[int | None]) -> str:
    return str(min(filter(None, sizes), default=NONE))


def _weakest(confidences: Iterable[str | None]) -> str:
    known = filter(None, confidences)
    return max(known, key=lambda word: (*CONFIDENCES, word).index(word), default=NONE)


def _evidence_row(score: ProtocolFigures) -> list[str]:
    conditions, answers = score["conditions"].values(), score.get("answers")
    axes = [figure(score["axes"][axis]["score"]) for axis in AXES]
    smallest_n = _smallest(condition["n"] for condition in conditions)
    smallest_human_n = _smallest(condition["human_n"] for condition in conditions)
    return [
        score["protocol_id"],
        *axes,
        f"{answers['ok']}/{answers['total']}" if answers else NONE,
        smallest_n,
        smallest_human_n,
        _weakest(condition["confidence"] for condition in conditions),
    ]


def mismatches_of(score: ProtocolFigures | OverallScore) -> list[str]:
    counts = {
        "effect": sum(gap["mismatch"] for gap in score.get("effect_gaps", ())),
        "shape": len(score["mismatches"]) if "scored" in score else score["mismatch"],
    }
    among = f" in {{}} of {score['scored']}" if "scored" in score and score["scored"] > 1 else ""
    return [f"{kind} mismatch{among.format(count)}" for kind, count in counts.items() if count]


def verdict_of(score: ProtocolFigures | OverallScore) -> str:
    said = [score["conclusion"]]
    if "scored" in score and said == [NOT_USABLE] and (score["overall"] or 0) <= (score["chance"] or 0):
        said.append(NO_BETTER)
    said += mismatches_of(score)
    if score["overall"] is not None and not score["complete"]:
        said.append("partial")
    if score["provisional"]:
        said.append("provisional")
    return ", ".join(said)


def score_line(score: ProtocolFigures) -> str:
    if score["overall"] is None:
        return f"{score['protocol_id']}: no score"
    return f"{score['protocol_id']}: {score['overall']:.1f} of 100, where chance is {figure(score['chance'], '.1f')}"


def _score_row(name: str, score: ProtocolFigures | OverallScore) -> list[str]:
    figures = [figure(score["overall"], ".1f"), figure(score["chance"], ".1f")]
    return [
        name,
        *figures,
        *(span(ends, ".0f", "-") for ends in (score["interval"], score["human_band"])),
        verdict_of(score),
    ]


def _summary(protocols: list[ProtocolFigures], suite: OverallScore) -> list[str]:
    lines = []
    if suite["overall"] is not None:
        lines += [
            suite_line(suite),
            suite["comparison"],
        ]
    if answers := suite.get("answers"):
        excluded = f"; {answers['excluded']:,} excluded as they were for people" if answers["excluded"] else ""
        lines.append(f"Usable answers: {answers['ok']:,} of {answers['total']:,}{excluded}.")
    return lines


def _shapes(protocols: list[ProtocolFigures]) -> list[str]:
    """One protocol's distances, or a suite's mismatches by the study that they are against."""
    if len(protocols) == 1:
        return [
            f"{name}: Wasserstein {shape['wasserstein']:.2f} of 100 ({'a' if shape['mismatch'] else 'no'} mismatch), "
            f"total variation {shape['total_variation']:.2f}, against {shape['against']}."
            for name, shape in protocols[0]["shape"].items()
        ]
    studies: dict[str, dict[str, None]] = {}
    for score in protocols:
        for shape in score["shape"].values():
            if shape["mismatch"]:
                studies.setdefault(shape["against"], {})[score["protocol_id"]] = None
    return [f"{', '.join(names)}: mismatch against {study}." for study, names in studies.items()]


def _failures(protocols: list[ProtocolFigures]) -> list[str]:
    failing = sorted((score for score in protocols if score["findings"]), key=lambda score: score["overall"] or 0)
    failing.sort(key=lambda score: "effect mismatch" not in mismatches_of(score))  # the score does not show that one
    lines = _each(failing[:MOST_EXPLAINED], "findings")
    if rest := failing[MOST_EXPLAINED:]:
        lines.append(f"The `findings` of --json cover the other protocols: {len(rest)} more have failures.")
    return lines


def _each(protocols: list[ProtocolFigures], key: Literal["warnings", "findings"]) -> list[str]:
    return [f"{score['protocol_id']}: {line}" for score in protocols for line in score[key]]


def _key(protocols: list[ProtocolFigures], suite: OverallScore) -> list[str]:
    if suite["overall"] is None:
        return []
    lines = [
        "n, human n and confidence are those of the weakest condition.",
        "chance: the score of uniform answers. 95%: the score's interval. people: what people score at this n.",
    ]
    if any(score["conclusion"] != score["verdict"]["label"] for score in (*protocols, suite)):
        lines.append("A favourable verdict must beat chance, and hold at the lower end of the interval.")
    if suite["provisional"]:
        lines.append(f"provisional: a condition has fewer than {PROVISIONAL_BELOW} subjects, so all figures are rough.")
    if any(condition["pooled"] for score in protocols for condition in score["conditions"].values()):
        lines.append("Probabilities are less noisy than single answers, so they are set beside more than n people.")
    return lines
