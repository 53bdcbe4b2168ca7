"""What a person reads in each version of a study. It comes from the design alone, with made-up answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from silab.designs.flows.showing import Shown, ShownBox
from silab.designs.flows.words import cut
from silab.designs.model import Design
from silab.designs.plan import Experiment, plan_of, walked_in
from silab.display.views import PassageRun, Versions
from silab.sittings.merging import ScriptPassage, merged

MOST_EXPERIMENTS = 4
MOST_VERSIONS = 40  # of all experiments together
MOST_OPTIONS = 15  # that are listed after a question
MOST_CHARACTERS = 250_000  # of all passages together
LONGEST_PASSAGE = 5000


def versions_in(design: Design) -> list[Versions]:
    """For each set of factors that people are dealt. With none, all have one version."""
    by_factors: dict[str, Experiment] = {}
    for experiment in plan_of(design).experiments:
        if experiment.factors:
            by_factors.setdefault(" and ".join(factor.name for factor in experiment.factors), experiment)
    if not by_factors:
        by_factors[""] = Experiment(factors=(), within=(), measures=())
    shown = list(by_factors.items())[:MOST_EXPERIMENTS]
    *first, last = (_versions(design, title, experiment, parts=len(shown)) for title, experiment in shown)
    if others := len(by_factors) - len(shown):
        last = replace(last, title=f"{last.title} (and {others:,} more, which are not shown)")
    return [*first, last]


def _versions(design: Design, title: str, experiment: Experiment, parts: int) -> Versions:
    """It gets one of so many `parts` of the room."""
    cells = experiment.cells[: MOST_VERSIONS // parts]
    texts = {}
    for cell in cells:
        shown = walked_in(design, experiment, cell).shown
        texts[", ".join(cell.values())] = list(_passages(_up_to_last_measure(shown, experiment)))
    readings, room = [], MOST_CHARACTERS // parts
    caption = "Where a text depends on chance or on earlier answers, this is one example."
    if len(cells) < len(experiment.cells):
        caption += f" These are the first {len(cells):,} of {len(experiment.cells):,} versions."
    for stretch in merged(texts):
        passages = [passage.text for passage in stretch.passages]
        room -= sum(map(len, passages))
        if room < 0:
            caption += " The rest is too long to show."
            break
        readings.append(PassageRun([] if len(stretch.versions) == len(texts) else stretch.versions, passages))
    return Versions(title, caption, readings)


def _up_to_last_measure(shown: Sequence[Shown], experiment: Experiment) -> Sequence[Shown]:
    measured = {question for measure in experiment.measures for question in measure.questions}
    places = [place for place, item in enumerate(shown) if any(box.id in measured for box in item.boxes)]
    return shown[: max(places, default=len(shown)) + 1]


def _in_written_order(box: ShownBox) -> list[str]:
    """Its options. Their order is balanced over people, and is no part of a version."""
    places = {option.key: place for place, option in enumerate(box.box.options)}
    return sorted(box.options, key=lambda words: places.get(box.options[words].key, len(places)))


def _passages(shown: Sequence[Shown]) -> Iterator[ScriptPassage]:
    for item in shown:
        lines, listed = item.text.splitlines(), None
        for box in item.boxes:
            options = _in_written_order(box)
            lines.append(box.text)
            if options != listed and 0 < len(options) <= MOST_OPTIONS:
                lines.append(f"({' / '.join(options)})")
            listed = options
        # What all versions ask is shared however short it is, so that only the treatment stands apart.
        yield from (
            ScriptPassage(cut(line, LONGEST_PASSAGE), is_landmark=bool(item.boxes)) for line in lines if line.strip()
        )
