"""Each question's toplines, beside the design's effects and means."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from silab.analyses.answer.fitting import asides_last, wording_of
from silab.analyses.answer.legend import legend_of, loop_fields_of
from silab.analyses.base import Case
from silab.analyses.effects.effect import Effect, OfStrategy, title_of
from silab.analyses.effects.estimands import estimands_of
from silab.analyses.effects.measurements import bounded_mean, sd_of
from silab.analyses.effects.reaching import selection_cautions
from silab.analyses.effects.samples import Samples, groups_in
from silab.analyses.toplines.doubts import DoubtFound, each_kind_once, findings
from silab.analyses.toplines.results import AnswerFigures, CellLoss, MeasureFigures, QuestionFigures, Topline
from silab.analyses.toplines.tally import QuestionTally
from silab.designs.flows.rehearsing.stand_in import screens
from silab.designs.flows.words import some
from silab.designs.model import reaches
from silab.designs.plan import plan_of
from silab.designs.plan.writing import request_lines
from silab.evidence.observations import UNKNOWN
from silab.evidence.people.attrition import unequal_attrition
from silab.stats.cells import Mask, Measured
from silab.tables.qualtrics import stand_ins_of

FORMAT = 1
MOST_QUOTED = 5
MOST_REASONS = 5

NO_HUMAN_RESULT = "There is no human result for these questions, so there is no fidelity score."
SIMULATION_NOISE_ONLY = "The intervals cover the simulation's noise only, and say nothing of how far it is from people."
BESIDE_PEOPLE = "The subjects' intervals cover the simulation's noise only."


def answer_figures(case: Case) -> AnswerFigures:
    (design,), (effects, means) = case.designs, case.estimates
    plan = plan_of(design)
    asked = [
        (samples, ask.question)
        for samples in case.samples
        for ask in design.without_tasks().asks
        if samples.own.has_answers_to(ask.question.id)
    ]
    estimands, with_effects = estimands_of(design), {effect["id"] for effect in effects}
    compared = {item.question.id for own in estimands if own.variable.id in with_effects for item in own.variable.items}
    questions, doubts, about_effects = [], list[tuple[str, DoubtFound]](), list[tuple[str, DoubtFound]]()
    for samples, question in asked:
        tally = QuestionTally(samples.own, question)
        figures = question_figures(samples, tally)
        if samples.people is not None and not question.free_text and samples.people.has_answers_to(question.id):
            theirs = QuestionTally(samples.people, question)
            figures["human"] = topline(theirs, theirs.answered.asked)
        found = findings(tally, figures, _effects_on(figures, effects), len(asked))
        figures["warnings"] += [finding.sentence() for finding in found]
        questions.append(figures)
        named = [(title_of(figures, with_strategy=len(case.samples) > 1), finding) for finding in found]
        doubts += named
        if question.id in compared or not effects:
            about_effects += named
    answers: AnswerFigures = {
        "format": FORMAT,
        "title": design.title,
        "sample": "subjects" if case.run else "people",
        "factors": {factor: list(levels) for factor, levels in design.factors.items()},
        "generated": bool(case.run and case.run.generated),
        "by": case.by,
        "effects": effects,
        "wording": wording_of(estimands),
        "means": means,
        "questions": questions,
        "warnings": _whose(case),
        "doubts": list(each_kind_once(doubts)),
        "notes": [*plan.left_out, *selection_cautions(case.designs[0]), *_about_subjects(case), *_about_people(case)],
        "requests": request_lines(plan),
    }
    if legend := legend_of(design, estimands):
        answers["legend"] = legend
    if plan.asides:
        answers["asides"] = list(plan.asides)
    if loop_fields := loop_fields_of(design, estimands):
        answers["loop_fields"] = loop_fields
    if about_effects != doubts:
        answers["doubts_about_effects"] = list(each_kind_once(about_effects))
    return answers


def _whose(case: Case) -> list[str]:
    if case.run is None:
        people = case.samples[0].own
        if stand_ins := stand_ins_of(people.notes):
            return [f"These are {len(people):,} rows of {stand_ins} answers, in {people.file}."]
        return [f"These are the answers of {len(people):,} people, in {people.file}."]
    return [BESIDE_PEOPLE] if case.evidence.people else [NO_HUMAN_RESULT, SIMULATION_NOISE_ONLY]


def _about_subjects(case: Case) -> Iterator[str]:
    for samples in case.samples if case.run and not case.designs[0].conjoint else ():
        yield from unequal_attrition(samples.own, "Subjects' missing answers")


def _about_people(case: Case) -> Iterator[str]:
    if (people := case.samples[0].real_people) is None:
        return
    yield from people.notes
    closed = [ask.question.id for ask in case.designs[0].without_tasks().asks if not ask.question.free_text]
    unread = [name for name in closed if not people.has_answers_to(name) and name not in case.samples[0].labelled]
    if unread:
        yield f"{people.file} has no answers to {some(unread)} that can be read."
    if case.run is None and plan_of(case.designs[0]).experiments and not case.estimates.effects:
        yield "There is no effect, since no question that people answered is asked at two levels of a factor."


def _effects_on(question: OfStrategy, effects: Sequence[Effect]) -> list[Effect]:
    own = (effect for effect in effects if (effect["id"], effect["strategy"]) == (question["id"], question["strategy"]))
    return [effect for effect in own if effect["method"] != "moderated"]


def shown_questions(found: AnswerFigures) -> list[QuestionFigures]:
    return asides_last(found["questions"], found.get("asides", ()))


def measures_in(question: QuestionFigures, found: AnswerFigures) -> list[MeasureFigures]:
    measures: dict[str | None, MeasureFigures] = {}
    for mean in found["means"]:
        if (mean["id"], mean["strategy"]) == (question["id"], question["strategy"]):
            empty: MeasureFigures = {"share_of": mean["share_of"], "cells": [], "effects": []}
            measures.setdefault(mean["share_of"], empty)["cells"].append(mean)
    for effect in _effects_on(question, found["effects"]):
        measures[effect["share_of"]]["effects"].append(effect)
    return list(measures.values())


def question_figures(samples: Samples, tally: QuestionTally) -> QuestionFigures:
    question, answered, sample = tally.question, tally.answered, tally.sample
    texts = (chosen[0] for chosen in answered.chosen if chosen) if question.free_text else ()
    everyone, groups = topline(tally, answered.asked), None
    if samples.by:
        groups = {name: topline(tally, members) for name, members in _groups(tally, samples.by) if members.any()}
    return {
        "id": question.id,
        "text": question.text,
        "strategy": samples.strategy,
        "range": list(question.span) if question.span else None,
        "answers": answered.statuses,
        "weighted": len(np.unique(sample.weights[answered.usable])) > 1,
        "pooled": answered.pooled,
        "n": everyone["n"],
        "effective_n": everyone["effective_n"],
        "mean": everyone["mean"],
        "sd": everyone["sd"],
        "shares": everyone["shares"],
        "quoted": list(islice(texts, MOST_QUOTED)),
        "groups": groups,
        "loss": _loss(tally),
        "measures": [],
        "warnings": [],
    }


def _groups(tally: QuestionTally, by: str) -> Iterator[tuple[str, Mask]]:
    group_of, asked = tally.sample.groups(by), tally.answered.asked
    for name in groups_in(tally.sample, by):
        yield name, asked & (group_of == name)
    yield "not known", asked & group_of.isna()


def _loss(tally: QuestionTally) -> list[CellLoss]:
    design, cell = tally.sample.design, tally.sample.cell
    asked = np.bincount(cell[tally.answered.asked & (cell != UNKNOWN)], minlength=len(design.cells))
    lost = np.bincount(cell[tally.answered.lost & (cell != UNKNOWN)], minlength=len(design.cells))
    return [
        {"levels": levels, "asked": int(asked[place]), "unusable": int(lost[place])}
        for place, levels in enumerate(design.cells)
        if reaches(design.only[tally.question.id], levels)
    ]


def topline(tally: QuestionTally, members: Mask) -> Topline:
    """Weighted. Shares are of all usable answers, off-scale ones included; the mean leaves those out."""
    usable = tally.answered.usable & members
    values = tally.values(weighted=True).where(members)
    mean = sd = None
    if tally.question.has_mean and values.weights.any():
        mean = bounded_mean(values, tally.question.span)
        sd = sd_of(values, tally.expected.variance[members], pooled=tally.answered.pooled)
    everyone = Measured(values.values, (tally.sample.weights * usable)[members], values.clusters)
    return {
        "n": int(usable.sum()),
        "effective_n": everyone.effective_n(),
        "mean": mean,
        "sd": sd,
        "shares": {label: bounded_mean(tally.share_of_all(label).where(members), (0, 1)) for label in tally.labels},
    }


def screened_out(case: Case) -> dict[tuple[str, str], str]:
    """By strategy and subject, why each was sent away."""
    if not case.walked or not screens(case.designs[0].pages):
        return {}
    endings = ((who, walker.ending) for who, walker in case.walked())
    return {(who.strategy, who.subject_id): end.reason for who, end in endings if end and end.screened}


def with_screening(case: Case, found: AnswerFigures) -> AnswerFigures:
    if not (reasons := Counter(screened_out(case).values())):
        return found
    subjects = case.spec.n * len(case.spec.strategies) * case.spec.params["repeats"]
    listed = "; ".join(f"{reason} ({count:,})" for reason, count in reasons.most_common(MOST_REASONS))
    if len(reasons) > MOST_REASONS:
        listed += f"; and {len(reasons) - MOST_REASONS:,} more reasons"
    line = (
        f"{reasons.total():,} of {subjects:,} subjects were screened out: {listed}. Their answers until then count."
        " --answer fixes a consent or a check."
    )
    return {**found, "doubts": [line, *found["doubts"]], "screened": reasons.total() / subjects}
