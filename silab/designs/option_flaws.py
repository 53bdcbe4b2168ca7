"""The flaws of a question's options that need no model. A rule says nothing where it is unsure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from silab.designs.flaws import RULE, SERIOUS, Finding
from silab.designs.flows.words import plain_text
from silab.designs.model import Design
from silab.designs.questionnaires.ordering.bands import band_faults
from silab.designs.questionnaires.ordering.ladders import sides_of
from silab.designs.questionnaires.points import numbered

FEWEST_UNIPOLAR = 4  # rising points, beside which a lone "Unimportant" is their zero, and no other side

_HARMS = {
    "overlap": "These ranges overlap, so some people fit both.",
    "gap": "These ranges leave a gap, so some people fit neither.",
    "repeat": "These options read the same, so they split the same answer.",
}


class _Offered(NamedTuple):
    id: str
    labels: tuple[str, ...]
    off_scale: tuple[str, ...]
    is_single: bool


def option_findings(design: Design) -> list[Finding]:
    """The rows of a grid share their options, and so a finding."""
    return [finding for offered in dict.fromkeys(_offered(design)) for finding in _findings(offered)]


def _offered(design: Design) -> Iterator[_Offered]:
    for item in design.pages.items.values():
        for box in item.boxes:
            # Options that logic shows to different people may well read alike.
            options = [option for option in box.options if not any(option.show_if.tests())]
            texts = [(plain_text(option.text, html=design.pages.html), option.off_scale) for option in options]
            labels, apart = (tuple(text for text, off in texts if off == wanted) for wanted in (False, True))
            yield _Offered(item.name, labels, apart, box.kind != "several" and len(options) == len(box.options))


def _findings(offered: _Offered) -> Iterator[Finding]:
    def finding(kind: str, quotes: list[str], harm: str = "") -> Finding:
        text = harm or _HARMS[kind]
        return Finding(id=offered.id, kind=kind, text=text, severity=SERIOUS, quotes=quotes, rewrite="", source=RULE)

    alike: dict[str, list[str]] = {}
    for label in (*offered.labels, *offered.off_scale):
        if re.search(r"\w", label) and "{" not in label:  # a piped text may differ each time
            alike.setdefault(_as_read(label), []).append(label)
    yield from (finding("repeat", labels) for labels in alike.values() if len(labels) > 1)
    if not offered.is_single:
        return
    faults = band_faults(list(dict.fromkeys(offered.labels)))
    for kind in dict.fromkeys(kind for kind, _, _ in faults):
        yield finding(kind, list(dict.fromkeys(label for own, *pair in faults if own == kind for label in pair)))
    words = [numbered(label)[1] for label in offered.labels]
    if sides := sides_of(list(dict.fromkeys(words))) if all(words) else []:
        fewer, more = sorted(map(len, sides))
        if fewer < more and not (fewer == 1 and more >= FEWEST_UNIPOLAR):
            harm = f"One side has {more} points and the other {fewer}, which draws answers to the longer one."
            yield finding("lopsided", max(sides, key=len), harm)


def _as_read(label: str) -> str:
    """Without case, spaces, apostrophes, hyphens in words and a full stop. Other signs can be the whole difference."""
    return re.sub(r"[\s'\u2019]|(?<=[^\W\d])-(?=\w)|\.$", "", label.strip()).casefold()
