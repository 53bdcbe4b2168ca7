"""What a forecast rests on, and where it goes beyond that, in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from silab.analyses.effects.contrasts import OfCells
from silab.analyses.effects.effect import Effect
from silab.analyses.effects.estimands import Estimand
from silab.analyses.effects.reaching import gates_for
from silab.analyses.forecast.expected import ByQuestion
from silab.analyses.forecast.figures import CORRELATION, cancels, stated_cells
from silab.analyses.forecast.placing import Placing
from silab.analyses.forecast.results import CalibrationSource, QuestionForecast
from silab.designs.model import Design
from silab.evidence.basis import Basis
from silab.evidence.check import CheckVerdict
from silab.languages.locales import ENGLISH, name_of

WIDEST_RATING = 100
WIDENING_SAID = 1.15
MOST_NAMED = 5
FEW_OF_THIS_KIND = "These intervals were checked on few studies of this kind, so trust them less than that."


def source_of(basis: Basis, verdict: CheckVerdict | None, *, finished: bool) -> CalibrationSource:
    source: CalibrationSource = {
        "source": "unchecked",
        "bank": None,  # its name is the user's own
        "studies": basis.shipped.studies,
        "slope": None,
        "coverage": None,
        "sentence": "There is no figure until the model has answered its check questions.",
    }
    if verdict is None:
        if finished:
            source["sentence"] = (
                "This model gave no usable reply to its check questions, so there is no figure about people. Try a"
                " larger model."
            )
        return source
    source["check"] = {name: value for name, value in verdict._asdict().items() if name != "skill"}
    misses = (
        f"on experiments with known results it missed by {verdict.miss:.0f} points in 100, and guessing no effect by"
        f" {verdict.miss_of_no_effect:.0f}"
    )
    if not verdict.skill:
        if verdict.miss < verdict.miss_of_no_effect:
            misses = "on experiments with known results its effects went too little with people's"
        sentence = (
            f"No skill: this model failed its check, since {misses}. So there is no figure about people. Forecast"
            " with a larger model; by paste, add another --seed."
        )
        source["source"], source["sentence"] = "unskilled", sentence
        return source
    sentences = [f"This model passed its check: {misses}."]
    if verdict.effects_widening >= WIDENING_SAID:
        sentences.append(
            f"Its intervals are {verdict.effects_widening:.1f} times the usual width, to fit those misses."
        )
    shipped = basis.shipped
    sentences.append(f"Intervals like these held {shipped.coverage:.0%} of the effects in {shipped.studies} studies.")
    if basis.bank_studies:
        sentences.append(f"They also allow for how this model did on {basis.bank_studies:,} studies of your bank.")
        source["bank_studies"] = basis.bank_studies
    source["source"], source["sentence"] = "checked", " ".join(sentences)
    source["slope"], source["coverage"] = basis.calibration.slope, basis.shipped.coverage
    return source


def outside(language: str, questions: Sequence[QuestionForecast], effects: Sequence[Effect]) -> Iterator[str]:
    if language != ENGLISH:
        yield f"The language, {name_of(language)}. The intervals were checked on the English prompt."
    amounts = [question["id"] for question in questions if question["amounts"] and not _is_rating(question["range"])]
    if amounts:
        yield f"Amounts, as in {_some(amounts)}. The intervals were checked on ratings and choices."
    if any(effect["kind"] == "interaction" for effect in effects):
        yield "Interactions. Their intervals are widened from those of single differences."
    if any(question["groups"] for question in questions):
        yield "Whether an effect differs between groups. Models have not forecast that, so only levels are given."


def unchecked(design: Design, effects: Sequence[Effect]) -> Iterator[str]:
    declared = design.declared
    if declared.scales:
        yield f"Scales, as in {_some(list(declared.scales))}. The intervals were checked on single questions."
    if declared.lists or declared.analysis.predictors or declared.checks:
        yield "Lists, moderators, covariates and the results of those who pass a check are not forecast."
    if any(effect["method"] == "within" for effect in effects):
        yield (
            "Contrasts within subjects. The intervals were checked on comparisons between people, and sample sizes take"
            f" one person's answers to correlate {CORRELATION}."
        )


def _is_rating(span: Sequence[float] | None) -> bool:
    return span is not None and span[1] - span[0] <= WIDEST_RATING


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def about_the_bank(basis: Basis) -> Iterator[str]:
    if basis.left_out:
        yield "A study in your bank is this very design, so it is left out of the calibration."
    if basis.stale:
        yield "Your bank has changed since this model was run on it. Use `silab bank run` again."
    if basis.not_run:
        yield "The bank that you named has not been run with this model, server and settings. Use `silab bank run`."


def without_cause(placing: Placing, expected: ByQuestion) -> Iterator[str]:
    """Each comparison that is missing, since the forecaster saw nothing that could cause it."""
    questions: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for estimand in placing.estimands:
        cells = stated_cells(placing, estimand, expected)
        for contrast in estimand.contrasts:
            if isinstance(contrast, OfCells) and len(contrast.levels) == 1 and cancels(contrast, cells):
                ((factor, (level, base)),) = contrast.levels.items()
                levels = {cell[factor] for cell in estimand.variable.cells}
                between = f" between {level} and {base}" if len(levels) > 2 else ""
                questions[f"{factor}{between}"][estimand.variable.id] = None
    for comparison, names in islice(questions.items(), MOST_NAMED):
        yield (
            f"There is no effect of {comparison} on {_some(list(names))}: as far as silab can show them, those versions"
            " are the same up to that point."
        )
    if len(questions) > MOST_NAMED:
        yield f"The same goes for {len(questions) - MOST_NAMED:,} more pairs of versions."


def asked_of_some(design: Design, estimands: Sequence[Estimand], effects: Sequence[Effect]) -> list[str]:
    """The measures that earlier answers can keep from people, where those answers were not forecast."""
    known = {effect["id"] for effect in effects if "reached" in effect["planning"]}
    gated = (own.variable.id for own in estimands if gates_for(design, own))
    return [name for name in dict.fromkeys(gated) if name not in known]


def sized_among_some(design: Design, placing: Placing, effects: Sequence[Effect]) -> Iterator[str]:
    sized = {effect["id"] for effect in effects if effect.get("people_needed")}
    if names := [name for name in asked_of_some(design, placing.estimands, effects) if name in sized]:
        yield (
            f"Some people skip {_some(names)}, by earlier answers that are not forecast. The people needed are those"
            " who are asked, unless you give `silab power` their share with --asked."
        )


def without_replies(questions: Sequence[QuestionForecast]) -> Iterator[str]:
    for question in questions:
        every = [cell for cells in (question["cells"], *question["groups"].values()) for cell in cells]
        if lacking := sum(not cell["replies"] for cell in every):
            yield f"{question['id']}: {lacking:,} of {len(every):,} cells have no usable forecast."
