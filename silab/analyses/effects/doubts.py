"""Reasons to distrust a pilot's answers to a question. Each is raised only where noise would not explain it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from silab.analyses.effects.gathered import Gathered
from silab.analyses.effects.results import MeasureFigures, QuestionFigures, Topline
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


class Doubt(StrEnum):
    UNEQUAL_LOSS = "Unusable answers differ between cells"
    UNEQUAL_OFF_SCALE = "Off-scale answers differ between cells"
    FRAGILE_EFFECT = "The unusable answers alone could account for an effect"
    SAMENESS = "Answers barely vary"
    ORDER = "Answers follow the order of options"
    SKEW = "Answers are too skewed for so few subjects"


_ADVICE = {
    Doubt.UNEQUAL_LOSS: "The cells then hold different sorts of subject, so go by the bounds.",
    Doubt.UNEQUAL_OFF_SCALE: "Means and effects leave them out, so an effect may come from who is left.",
    Doubt.FRAGILE_EFFECT: "Its interval leaves out zero, but its bounds do not.",
    Doubt.SAMENESS: "People usually vary far more, so effects and intervals will mislead.",
    Doubt.SKEW: "A mean then rests on a few extreme answers, and its interval may cover well under 95%.",
}


class Finding(NamedTuple):
    doubt: Doubt
    detail: str

    def sentence(self) -> str:
        return f"{self.doubt}: {self.detail}. {_ADVICE.get(self.doubt, '')}".strip()


def findings(
    gathered: Gathered, cells: Sequence[Mapping[str, str]], result: QuestionFigures, questions: int
) -> list[Finding]:
    """The run's `questions` share each warning's rate of false alarms."""
    usable, alpha = gathered.column("usable"), LOSS_FALSE_ALARMS / questions
    found = {
        Doubt.UNEQUAL_LOSS: _unequal(gathered, cells, 1 - usable, np.ones_like(usable), alpha),
        Doubt.UNEQUAL_OFF_SCALE: _unequal(gathered, cells, gathered.off_scale, usable, alpha),
        Doubt.FRAGILE_EFFECT: _fragile_effects(result["measures"]),
        Doubt.SAMENESS: _sameness(gathered, result, FALSE_ALARMS / questions),
        Doubt.ORDER: _order_effect(gathered, FALSE_ALARMS / questions),
        Doubt.SKEW: _skew(gathered, ALPHA / questions),
    }
    return [Finding(doubt, detail) for doubt, detail in found.items() if detail]


def each_kind_once(named: Iterable[tuple[str, Finding]]) -> Iterator[str]:
    """A line for each kind of doubt, which names its questions."""
    found = list(named)
    for doubt in Doubt:
        if places := [f"{name} ({finding.detail})" for name, finding in found if finding.doubt is doubt]:
            yield Finding(doubt, _some(places)).sentence()


def _some(names: Sequence[str]) -> str:
    rest = len(names) - MOST_NAMED
    return "; ".join(names[:MOST_NAMED]) + (f"; and {rest:,} more" if rest > 0 else "")


def _by_cell(gathered: Gathered, answers: Measured) -> dict[int, Measured]:
    in_cell, counted = gathered.whole("cell"), answers.weights > 0
    return {int(place): answers.where(counted & (in_cell == place)) for place in np.unique(in_cell[counted])}


def _unequal(
    gathered: Gathered, cells: Sequence[Mapping[str, str]], left_out: Floats, among: Floats, alpha: float
) -> str | None:
    """A persona tends to do the same each time, so the test counts it once in a cell."""
    answers = _by_cell(gathered, Measured(left_out, among, gathered.whole("cluster"))) if left_out.any() else {}
    shares, sizes = [one.mean() for one in answers.values()], [round(one.effective_n()) for one in answers.values()]
    if unequal_loss_p([round(share * n) for share, n in zip(shares, sizes, strict=True)], sizes) >= alpha:
        return None
    ranked = sorted(answers.items(), key=lambda pair: pair[1].mean())
    return ", against ".join(
        f"{one.values.sum():,.0f} of {len(one.values):,} in {'/'.join(cells[place].values())}"
        for place, one in (ranked[-1], ranked[0])
    )


def _skew(gathered: Gathered, alpha: float) -> str | None:
    """Only a long tail that the intervals cannot allow for: on the low side, below zero, or in a tiny cell."""
    answers = gathered.scores(None, weighted=False)
    if answers.ends or not answers.long_tail:
        return None
    from scipy import stats

    once = (one.values[np.unique(one.clusters, return_index=True)[1]] for one in _by_cell(gathered, answers).values())
    cells = [values for values in once if np.ptp(values) > FLOAT_NOISE]
    if sum(map(len, cells)) < FEWEST_SHOWING_SKEW:
        return None
    standard = np.concatenate([(values - values.mean()) / values.std() for values in cells])
    skew, n = float(stats.skew(standard)), min(map(len, cells))
    if skew > 0 and all(map(can_show_tail, cells)):
        return None
    too_few = n < SUBJECTS_FOR_SKEW * skew**2 and stats.skewtest(standard).pvalue < alpha
    return f"skewness {skew:.1f}, with n = {n:,}" if too_few else None


def _fragile_effects(measures: Iterable[MeasureFigures]) -> str | None:
    def spans_zero(ends: Sequence[float] | None) -> bool:
        return ends is None or ends[0] <= 0 <= ends[1]

    fragile = (
        " x ".join(effect["levels"])
        for measure in measures
        for effect in measure["effects"]
        if effect["unusable"] and not spans_zero(effect["interval"]) and spans_zero(effect["bounds"])
    )
    return ", ".join(dict.fromkeys(fragile)) or None


def _sameness(gathered: Gathered, topline: Topline, alpha: float) -> str | None:
    from scipy.special import betainc

    question = gathered.question
    if topline["n"] < 2 or question.several:
        return None
    shares = {label: share["estimate"] or 0 for label, share in topline["shares"].items()}
    commonest = max(shares, key=shares.__getitem__, default=None)
    if commonest and shares[commonest] >= ONE_ANSWER_SHARE:
        alike, n, detail = shares[commonest], topline["effective_n"], f"{shares[commonest]:.0%} are {commonest!r}"
    elif topline["sd"] is not None:
        scores, bounds = gathered.scores(None, weighted=True), question.span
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


def _order_effect(gathered: Gathered, alpha: float) -> str | None:
    question, first = gathered.question, gathered.whole("first_shown")
    places = sorted(set(first[gathered.usable]))
    if not question.choices or len(places) < 2:
        return None
    if bounds := question.scale and question.span:
        scores = gathered.scores(None, weighted=False)
        found = contrast([(1, scores.where(first != 0)), (-1, scores.where(first == 0))])
        size, words = bounds[1] - bounds[0], "reversing the scale moves the mean by {:+.2f}"
    else:
        # Each option's share where it stood first, against its share where it did not.
        terms = [
            (sign / len(places), gathered.share_on_scale(gathered.labels[place]).where((first == place) == (sign > 0)))
            for place in places
            for sign in (1, -1)
        ]
        found, size, words = contrast(terms), 1, "standing first moves an option's share by {:+.0%}"
    estimate, p = found["estimate"] or 0, found["p"]
    # Probabilities that depend on the order alone have no noise, and so no p.
    beyond_noise = found["se"] == 0 if p is None else p < alpha
    return words.format(estimate) if beyond_noise and abs(estimate) >= LEAST_ORDER_EFFECT * size else None
