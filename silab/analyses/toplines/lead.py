"""The short answer of a pilot, or of people alone."""

from collections.abc import Iterator, Sequence

from silab.analyses.answer.effects import main_effects
from silab.analyses.answer.fitting import first_that_fit, question_words, range_text
from silab.analyses.base import Lead
from silab.analyses.effects.effect import Effect, has_strategies, is_clear, title_of
from silab.analyses.effects.showing.sharing import as_shown
from silab.analyses.fidelity.blocks import suite_line
from silab.analyses.toplines.figures import NO_HUMAN_RESULT
from silab.analyses.toplines.results import AnswerFigures, QuestionFigures
from silab.designs.flows.words import cut
from silab.display.blocks import Table
from silab.display.formats import estimate, interval_text

MOST_QUOTED = 3


def lead_of(found: AnswerFigures) -> Lead:
    effects, is_pilot = as_shown(found["effects"]), found["sample"] != "people"
    has_people = NO_HUMAN_RESULT not in found["warnings"]
    what = "a pilot beside people's answers" if has_people else "a pilot with simulated subjects"
    lines = list(_how_it_fared(main_effects(effects)))
    for scores in found.get("scores", {}).values():
        people = scores.get("provenance", {}).get("human") or "people"
        lines.append(f"Against {people}, it scores {suite_line(scores['suite'])}")
    advice = [line for line in found["warnings"] if line != NO_HUMAN_RESULT]
    if any("passed" in effect or "human_passed" in effect for effect in effects):
        advice.append("The effects are among all, whether or not they passed the checks.")
    wording = {question["id"]: question_words(question["text"]) for question in found["questions"]}
    with_strategy = has_strategies(found["questions"])
    toplines = [_topline(question, with_strategy=with_strategy) for question in found["questions"]]
    can_size = any(effect["variance"] for effect in effects)
    aim = "" if any(map(is_clear, effects)) else " --question ID --effect SIZE"  # an unclear effect gives no size
    has_factors = found["factors"] or found["effects"]
    command = f"silab power RUN{aim}" if can_size and not has_people else ""
    no_sizes = "" if has_factors else "This pilot has no factors, so it has no effect to detect."
    return Lead(
        study=found["title"],
        what=what if is_pilot else "what people answered",
        effects=effects,
        wording=wording | found.get("wording", {}),
        legend=found.get("legend", ()),
        lines=lines,
        requests=found.get("requests", ()),
        levels=() if effects else first_that_fit(toplines),
        advice=advice,
        command=command,
        no_sizes=no_sizes,
    )


def _how_it_fared(effects: Sequence[Effect]) -> Iterator[str]:
    theirs = [effect for effect in effects if "human" in effect and is_clear(effect["human"])]
    clear = [effect for effect in theirs if is_clear(effect)]
    same = sum((effect["estimate"] or 0) * (effect["human"]["estimate"] or 0) > 0 for effect in clear)
    if theirs:
        opposite = f", and the opposite of {len(clear) - same:,}" if same < len(clear) else ""
        yield f"The pilot found {same:,} of people's {len(theirs):,}{opposite}."


def _topline(question: QuestionFigures, *, with_strategy: bool) -> Table:
    title = f"{title_of(question, with_strategy=with_strategy)}: {question_words(question['text'])}"
    n = f"{question['n']:,}"
    if mean := question["mean"]:
        title += range_text(question["range"])
        rows = [["Mean", estimate(mean["estimate"]), interval_text(mean["interval"]), n]]
    else:
        rows = [
            [label, estimate(share["estimate"], share=True), interval_text(share["interval"], share=True), n]
            for label, share in question["shares"].items()
        ]
    rows += [[f'"{cut(quote)}"', "", "", ""] for quote in question["quoted"][:MOST_QUOTED]]
    return Table(title, ["", "answer", "95%", "n"], rows, brief=True)
