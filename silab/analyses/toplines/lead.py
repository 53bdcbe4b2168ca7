"""The short answer of a pilot, or of people alone."""

from collections.abc import Iterator, Sequence

from silab.analyses.answer.effects import main_effects
from silab.analyses.answer.fitting import first_that_fit, question_words, range_text
from silab.analyses.base import Lead
from silab.analyses.effects.effect import Effect, has_strategies, is_clear, title_of
from silab.analyses.effects.showing.sharing import as_shown
from silab.analyses.fidelity.blocks import suite_line
from silab.analyses.toplines.figures import NO_HUMAN_RESULT, shown_questions
from silab.analyses.toplines.results import AnswerFigures, QuestionFigures, Topline
from silab.designs.flows.words import cut
from silab.display.blocks import Table
from silab.display.formats import NONE, estimate, interval_text
from silab.tables.qualtrics import stand_ins_of

MOST_QUOTED = 3


def lead_of(found: AnswerFigures) -> Lead:
    effects, is_pilot = as_shown(found["effects"]), found["sample"] != "people"
    has_people = NO_HUMAN_RESULT not in found["warnings"]
    stand_ins = stand_ins_of(found["notes"])
    whose = stand_ins or "people's"
    what = f"a pilot beside {whose} answers" if has_people else "a pilot with simulated subjects"
    if not is_pilot:
        what = f"{stand_ins} answers" if stand_ins else "what people answered"
    lines = list(_how_it_fared(main_effects(effects), "their" if stand_ins else "people's"))
    for scores in found.get("scores", {}).values():
        people = scores.get("provenance", {}).get("human") or "people"
        lines.append(f"Against {people}, it scores {suite_line(scores['suite'])}")
    advice = [line for line in found["warnings"] if line != NO_HUMAN_RESULT]
    if any("passed" in effect or "human_passed" in effect for effect in effects):
        advice.append("The effects are among all, whether or not they passed the checks.")
    wording = {question["id"]: question_words(question["text"]) for question in found["questions"]}
    can_size = any(effect["variance"] for effect in effects)
    aim = "" if any(map(is_clear, effects)) else " --question ID --effect SIZE"  # an unclear effect gives no size
    has_factors = found["factors"] or found["effects"]
    command = f"silab power RUN{aim}" if can_size and not has_people else ""
    no_sizes = "" if has_factors else "This pilot has no factors, so it has no effect to detect."
    return Lead(
        study=found["title"],
        what=what,
        effects=effects,
        wording=wording | found.get("wording", {}),
        legend=found.get("legend", ()),
        lines=lines,
        requests=found.get("requests", ()),
        levels=() if effects else first_that_fit(_toplines(found)),
        advice=advice,
        command=command,
        no_sizes=no_sizes,
    )


def _how_it_fared(effects: Sequence[Effect], whose: str) -> Iterator[str]:
    theirs = [effect for effect in effects if "human" in effect and is_clear(effect["human"])]
    clear = [effect for effect in theirs if is_clear(effect)]
    same = sum((effect["estimate"] or 0) * (effect["human"]["estimate"] or 0) > 0 for effect in clear)
    if theirs:
        opposite = f", and the opposite of {len(clear) - same:,}" if same < len(clear) else ""
        yield f"The pilot found {same:,} of {whose} {len(theirs):,}{opposite}."


def _toplines(found: AnswerFigures) -> list[Table]:
    """Where people answered, only the questions that they have."""
    questions, with_strategy = shown_questions(found), has_strategies(found["questions"])
    theirs = [question for question in questions if "human" in question]
    is_beside = found["sample"] != "people" and NO_HUMAN_RESULT not in found["warnings"]
    whose = "pilot" if is_beside else "answer"
    return [_topline(question, whose, with_strategy=with_strategy) for question in theirs or questions]


def _topline(question: QuestionFigures, whose: str, *, with_strategy: bool) -> Table:
    title = f"{title_of(question, with_strategy=with_strategy)}: {question_words(question['text'])}"
    has_mean = any(own["mean"] for own in (question, question.get("human", question)))
    if has_mean:
        title += range_text(question["range"])
    rows = _rows(question, has_mean=has_mean)
    if "human" in question:
        theirs = _rows(question["human"], has_mean=has_mean)
        rows = [[*people, figure] for people, (_, figure, *_) in zip(theirs, rows, strict=True)]
        return Table(title, ["", "people", "95%", "n", "pilot"], rows, brief=True)
    rows += [[f'"{cut(quote)}"', "", "", ""] for quote in question["quoted"][:MOST_QUOTED]]
    return Table(title, ["", whose, "95%", "n"], rows, brief=True)


def _rows(topline: Topline, *, has_mean: bool) -> list[list[str]]:
    n = f"{topline['n']:,}"
    if has_mean:
        mean = topline["mean"]
        figures = (estimate(mean["estimate"]), interval_text(mean["interval"])) if mean else (NONE, NONE)
        return [["Mean", *figures, n]]
    return [
        [label, estimate(share["estimate"], share=True), interval_text(share["interval"], share=True), n]
        for label, share in topline["shares"].items()
    ]
