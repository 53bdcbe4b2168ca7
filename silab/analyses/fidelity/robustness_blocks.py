"""Robustness as blocks."""

from collections.abc import Sequence

from silab.analyses.fidelity.results import Changes, Shift
from silab.analyses.fidelity.robustness import CHANGES
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import NONE, number

_KEY = (
    "Shifts are in each protocol's own units, ± a 95% margin. * is beyond noise, after Holm's correction.",
    "order: with the highest-scoring option shown before the lowest, less the reverse.",
    "No people answered a disguise. Its shift may be recital of the famous version, or the new story's own effect.",
)


def robustness_blocks(robustness: Changes | None) -> list[Block]:
    if not robustness:
        return []
    shifts = {change: robustness[change]["shifts"] for change in CHANGES}
    names = sorted({shift["protocol_id"] for found in shifts.values() for shift in found})
    rows = []
    for name in names:
        row = [name]
        for found in shifts.values():
            row.append(_largest([shift for shift in found if shift["protocol_id"] == name]))
        rows.append(row)
    answers = robustness["answers"]
    usable = f"Usable answers to the other wordings: {answers['ok']:,} of {answers['total']:,}."
    return [
        Table("Robustness: the largest shift in a condition's mean", ["protocol", *CHANGES], rows),
        Notes("", [*robustness_lines(robustness), usable, *_KEY]),
    ]


def robustness_lines(robustness: Changes) -> list[str]:
    lines = []
    for change in CHANGES:
        found = robustness[change]
        line = f"{found['moved']} of {len(found['shifts'])} comparisons moved beyond sampling noise."
        if found["mean_shift"] is not None:
            line += f" The mean shift is {found['mean_shift']:.2f} human sd; noise gives {found['mean_noise']:.2f}."
        lines.append(f"{change.capitalize()}: {line if found['shifts'] else 'there is nothing to compare.'}")
    return lines


def _largest(shifts: Sequence[Shift]) -> str:
    """One that is beyond noise comes before a larger one that is not."""
    if not shifts:
        return NONE
    largest = max(shifts, key=lambda shift: (shift["moved"], abs(shift["shift"])))
    margin = f" ±{number(largest['interval'][1] - largest['shift'])}" if largest["interval"] else ""
    return f"{number(largest['shift'], '+')}{margin}{'*' * largest['moved']}"
