"""Toplines and cells' means as blocks."""

from collections.abc import Iterator, Sequence

from silab.analyses.captions import last_words
from silab.analyses.effects.contrasts import OverStimuli
from silab.analyses.effects.effect import by_cells, has_strategies, title_of
from silab.analyses.effects.showing.table import mean_table
from silab.analyses.fidelity.blocks import score_blocks
from silab.analyses.toplines.figures import BESIDE_PEOPLE, MOST_QUOTED, shown_questions
from silab.analyses.toplines.results import AnswerFigures, QuestionFigures, Topline
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import NONE, estimate, interval_text
from silab.stats.cells import HIGHEST_INTERACTION

LONGEST_QUOTE = 200


def answer_blocks(found: AnswerFigures) -> list[Block]:
    """The cells of scales and the like; then each question, with its own."""
    questions = {(question["id"], question["strategy"]): question for question in shown_questions(found)}
    cells: dict[tuple[str, str], list[Block]] = {}
    for title, means in by_cells(found["means"]).items():
        cells.setdefault((means[0]["id"], means[0]["strategy"]), []).append(mean_table(title, means))
    blocks = [block for scores in found.get("scores", {}).values() for block in score_blocks(scores)]
    blocks += [table for key, tables in cells.items() if key not in questions for table in tables]
    with_strategy, is_beside = has_strategies(found["questions"]), BESIDE_PEOPLE in found["warnings"]
    for key, question in questions.items():
        blocks += _topline(question, found["by"], with_strategy=with_strategy, is_beside=is_beside)
        blocks += cells.get(key, ())
    if "doubts_about_effects" in found:
        blocks.append(Notes("Cautions about all questions", found["doubts"]))
    if questions:
        blocks.append(Notes("How to read this", list(_key(found))))
    return blocks


def _topline(question: QuestionFigures, by: str | None, *, with_strategy: bool, is_beside: bool) -> Iterator[Block]:
    title = f"{title_of(question, with_strategy=with_strategy)}: {last_words(question['text'])}"
    usable = f"{question['n']:,} of {sum(question['answers'].values()):,} usable"
    facts = [f"{usable}; effective n {question['effective_n']:,.0f}{', weighted' if question['weighted'] else ''}."]
    if mean := question["mean"]:
        ends = interval_text(mean["interval"])
        if mean["bounds"]:
            ends += f"; bounds {interval_text(mean['bounds'])}"
        facts.append(f"Mean {estimate(mean['estimate'])} (95%: {ends}), sd {estimate(question['sd'])}.")
    if is_beside:
        facts = [*_of_people(question), "Pilot:", *facts]
    if len(question["quoted"]) == MOST_QUOTED < question["n"]:
        facts.append(f"These are the first {MOST_QUOTED} answers. The export has all.")
    quotes = [quote if len(quote) <= LONGEST_QUOTE else f"{quote[:LONGEST_QUOTE]}..." for quote in question["quoted"]]
    yield Notes(title, [" ".join(facts), *(f'"{quote}"' for quote in quotes)])
    if question["shares"] and (question["n"] or "human" in question):
        yield _shares(question, "pilot" if is_beside else "share")
    if groups := question["groups"]:
        labels = [] if mean else list(question["shares"])
        columns = [str(by), "n", "effective n", *(["mean", "95%"] if mean else labels)]
        rows = [[name, *_group(group, labels, has_mean=bool(mean))] for name, group in groups.items()]
        yield Table(f"{question['id']} by {by}{', in the pilot' if is_beside else ''}", columns, rows)


def _of_people(question: QuestionFigures) -> Iterator[str]:
    if people := question.get("human"):
        yield f"People: {people['n']:,} usable."
        if mean := people["mean"]:
            ends = interval_text(mean["interval"])
            yield f"Mean {estimate(mean['estimate'])} (95%: {ends}), sd {estimate(people['sd'])}."


def _shares(question: QuestionFigures, whose: str) -> Table:
    samples: dict[str, Topline] = {"people": question["human"]} if "human" in question else {}
    samples[whose] = question
    has_loss = any(share["unusable"] for share in question["shares"].values())
    rows = []
    for label, share in question["shares"].items():
        row = [label]
        for own in (sample["shares"][label] for sample in samples.values()):
            row += [estimate(own["estimate"], share=True), interval_text(own["interval"], share=True)]
        if has_loss:
            row += [f"{share['unusable']:,}", interval_text(share["bounds"], share=True)]
        rows.append(row)
    columns = [column for name in samples for column in (name, "95%")]
    return Table("", ["answer", *columns, *(["unusable", "bounds"] if has_loss else [])], rows)


def _group(group: Topline, labels: Sequence[str], *, has_mean: bool) -> list[str]:
    row = [f"{group['n']:,}", f"{group['effective_n']:,.0f}"]
    if not has_mean:
        return row + [estimate(group["shares"][label]["estimate"], share=True) for label in labels]
    mean = group["mean"]
    return [*row, estimate(mean["estimate"]), interval_text(mean["interval"])] if mean else [*row, NONE, NONE]


def _key(found: AnswerFigures) -> Iterator[str]:
    yield "Off-scale answers count in the shares of all answers, and are left out of means and effects."
    if any(effect["method"] == OverStimuli.method for effect in found["effects"]):
        yield "The interval of an effect over many stimuli allows for the sample of stimuli, as well as that of people."
    if found["factors"] or found["effects"]:
        yield (
            "Cells and effects are unweighted, unless the design weights its outcomes. A main effect averages over the"
            " other factors, and an interaction is a difference of differences. Intervals are not corrected for their"
            " number."
        )
        two = "people" if found["sample"] == "people" else "personas"
        yield f"An effect needs an answer in every cell, and an interval needs two {two} in each."
    if len(found["factors"]) > HIGHEST_INTERACTION:
        yield f"Interactions of more than {HIGHEST_INTERACTION} factors are not given. Fit them to the export."
    if any(cell["unusable"] for question in found["questions"] for cell in question["loss"]):
        yield (
            "95% holds only if the unusable answers were like the others. Bounds are the 95% interval whatever they"
            " would have been, and need a question with a range."
        )
    if any(question["pooled"] for question in found["questions"]):
        yield (
            "Figures pool each subject's probabilities, not the one answer drawn from them. So the intervals are"
            " narrower than the same number of people would give."
        )
