"""Reasons to distrust the answers to a question. Each is raised only where noise would not explain it."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from silab.analyses.effects.effect import Effect
from silab.analyses.toplines.results import Topline
from silab.analyses.toplines.tally import QuestionTally
from silab.designs.measures import cell_name
from silab.evidence.observations import UNKNOWN
from silab.stats.cells import FLOAT_NOISE, Measured, contrast
from silab.stats.paired import ALPHA, Floats
from silab.stats.shares import LOSS_FALSE_ALARMS, unequal_loss_p
from silab.stats.student import FEWEST_SHOWING_SKEW
from silab.stats.tails import can_show_tail

FALSE_ALARMS = 0.01  # of sameness, and of order, in a whole run
ONE_ANSWER_SHARE = 0.9
VARIED_SHARE = 0.7  # a population with no more than this on one answer must not be warned of
LEAST_SD = 0.1  # of the range; in the bundled studies, people's is 0.15 to 0.4
LEAST_ORDER_EFFECT = 0.05  # of the range
SUBJECTS_FOR_SKEW = 25  # times the skewness squared: Cochran's rule for trusting a mean's interval
MOST_NAMED = 5


class DoubtKind(StrEnum):
    UNEQUAL_LOSS = "Unusable answers differ between cells"
    UNEQUAL_OFF_SCALE = "Off-scale answers differ between cells"
    FRAGILE_EFFECT = "The unusable answers alone could account for an effect"
    SAMENESS = "Answers barely vary"
    ORDER = "Answers follow the order of options"
    SKEW = "Answers are too skewed for so few subjects"


_ADVICE = {
    DoubtKind.UNEQUAL_LOSS: "The cells then hold different sorts of subject, so go by the bounds.",
    DoubtKind.UNEQUAL_OFF_SCALE: "Means and effects leave them out, so an effect may come from who is left.",
    DoubtKind.FRAGILE_EFFECT: "Its interval leaves out zero, but its bounds do not.",
    DoubtKind.SAMENESS: "People usually vary far more, so effects and intervals will mislead.",
    DoubtKind.SKEW: "A mean then rests on a few extreme answers, and its interval may cover well under 95%.",
}


class DoubtFound(NamedTuple):
    doubt: DoubtKind
    detail: str

    def sentence(self) -> str:
        return f"{self.doubt}: {self.detail}. {_ADVICE.get(self.doubt, '')}".strip()


def findings(tally: QuestionTally, topline: Topline, effects: Iterable[Effect], questions: int) -> list[DoubtFound]:
    """The run's `questions` share each warning's rate of false alarms."""
    answered, alpha = tally.answered, LOSS_FALSE_ALARMS / questions
    found = {
        DoubtKind.UNEQUAL_LOSS: _unequal(tally, answered.lost.astype(float), answered.asked.astype(float), alpha),
        DoubtKind.UNEQUAL_OFF_SCALE: _unequal(tally, tally.off_scale, answered.usable.astype(float), alpha),
        DoubtKind.FRAGILE_EFFECT: _fragile_effects(effects),
        DoubtKind.SAMENESS: None if tally.sample.file else _sameness(tally, topline, FALSE_ALARMS / questions),
        DoubtKind.ORDER: _order_effect(tally, FALSE_ALARMS / questions),
        DoubtKind.SKEW: _skew(tally, ALPHA / questions),
    }
    return [DoubtFound(doubt, detail) for doubt, detail in found.items() if detail]


def each_kind_once(named: Iterable[tuple[str, DoubtFound]]) -> Iterator[str]:
    """A line for each kind of doubt, which names its questions."""
    found = list(named)
    for doubt in DoubtKind:
        if places := [f"{name} ({finding.detail})" for name, finding in found if finding.doubt is doubt]:
            yield DoubtFound(doubt, _some(places)).sentence()


def _some(names: Sequence[str]) -> str:
    rest = len(names) - MOST_NAMED
    return "; ".join(names[:MOST_NAMED]) + (f"; and {rest:,} more" if rest > 0 else "")


def _by_cell(tally: QuestionTally, answers: Measured) -> dict[int, Measured]:
    cell = tally.sample.cell
    counted = (answers.weights > 0) & (cell != UNKNOWN)
    return {int(place): answers.where(counted & (cell == place)) for place in np.unique(cell[counted])}


def _unequal(tally: QuestionTally, left_out: Floats, among: Floats, alpha: float) -> str | None:
    """A persona tends to do the same each time, so the test counts it once in a cell."""
    if not left_out.any():
        return None
    cells = _by_cell(tally, Measured(left_out, among, tally.sample.clusters))
    sizes = [round(cell.effective_n()) for cell in cells.values()]
    counts = [round(cell.mean() * n) for cell, n in zip(cells.values(), sizes, strict=True)]
    if unequal_loss_p(counts, sizes) >= alpha:
        return None

    def described(place: int) -> str:
        values = cells[place].values
        return f"{values.sum():,.0f} of {len(values):,} in {cell_name(tally.sample.design.cells[place])}"

    least, *_, most = sorted(cells, key=lambda place: cells[place].mean())
    return f"{described(most)}, against {described(least)}"


def _skew(tally: QuestionTally, alpha: float) -> str | None:
    """Only a long tail that the intervals cannot allow for: on the low side, below zero, or in a tiny cell."""
    answers = tally.values(weighted=False)
    if answers.ends or not answers.long_tail:
        return None
    from scipy import stats

    cells = []
    for cell in _by_cell(tally, answers).values():
        _, first_of_each_persona = np.unique(cell.clusters, return_index=True)
        values = cell.values[first_of_each_persona]
        if np.ptp(values) > FLOAT_NOISE:
            cells.append(values)
    if sum(map(len, cells)) < FEWEST_SHOWING_SKEW:
        return None
    standard = np.concatenate([(values - values.mean()) / values.std() for values in cells])
    skew, n = float(stats.skew(standard)), min(map(len, cells))
    if skew > 0 and all(map(can_show_tail, cells)):
        return None
    too_few = n < SUBJECTS_FOR_SKEW * skew**2 and stats.skewtest(standard).pvalue < alpha
    return f"skewness {skew:.1f}, with n = {n:,}" if too_few else None


def _fragile_effects(effects: Iterable[Effect]) -> str | None:
    def spans_zero(ends: Sequence[float] | None) -> bool:
        return ends is None or ends[0] <= 0 <= ends[1]

    fragile = (
        " x ".join(effect["levels"])
        for effect in effects
        if effect["unusable"] and not spans_zero(effect["interval"]) and spans_zero(effect["bounds"])
    )
    return ", ".join(dict.fromkeys(fragile)) or None


def _sameness(tally: QuestionTally, topline: Topline, alpha: float) -> str | None:
    from scipy.special import betainc

    question = tally.question
    if topline["n"] < 2 or question.several:
        return None
    shares = {label: share["estimate"] or 0 for label, share in topline["shares"].items()}
    commonest = max(shares, key=shares.__getitem__, default=None)
    if commonest and shares[commonest] >= ONE_ANSWER_SHARE:
        alike, n, detail = shares[commonest], topline["effective_n"], f"{shares[commonest]:.0%} are {commonest!r}"
    elif topline["sd"] is not None:
        scores, bounds = tally.values(weighted=True), question.span
        # People seldom use all of a wide range, so there the spread is judged against the mean.
        least = LEAST_SD * (bounds[1] - bounds[0] if bounds and question.scale else abs(scores.mean()))
        if topline["sd"] > least:
            return None
        near = abs(scores.values - scores.mean()).round(9) <= 2 * least
        alike, n = np.average(near, weights=scores.weights), scores.effective_n()
        detail = f"their sd is {topline['sd']:.3g}"
    else:
        return None
    chance = betainc(alike * n, max(0.0, 1 - alike) * n + 1, VARIED_SHARE)  # the binomial tail, for any effective n
    return detail if chance < alpha else None


def _order_effect(tally: QuestionTally, alpha: float) -> str | None:
    question, first = tally.question, tally.answered.first_shown
    places = np.unique(first[tally.answered.usable]).tolist()
    if not question.choices or len(places) < 2:
        return None
    if bounds := question.scale and question.span:
        scores = tally.values(weighted=False)
        found = contrast([(1, scores.where(first != 0)), (-1, scores.where(first == 0))])
        size, words = bounds[1] - bounds[0], "reversing the scale moves the mean by {:+.2f}"
    else:
        # Each option's share where it stood first, against its share where it did not.
        terms = []
        for place in places:
            share = tally.share_on_scale(tally.labels[place])
            terms += [(1 / len(places), share.where(first == place)), (-1 / len(places), share.where(first != place))]
        found, size, words = contrast(terms), 1, "standing first moves an option's share by {:+.0%}"
    estimate, p = found["estimate"] or 0, found["p"]
    # Probabilities that depend on the order alone have no noise, and so no p.
    beyond_noise = found["se"] == 0 if p is None else p < alpha
    return words.format(estimate) if beyond_noise and abs(estimate) >= LEAST_ORDER_EFFECT * size else None
