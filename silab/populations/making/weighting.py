"""Raking a survey's weights to a margins file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from silab.base.errors import InputError
from silab.populations.making.mapping import Respondent, SurveyMapping, code_of
from silab.populations.making.margins import CategoryShare, Margin, read_margins
from silab.populations.making.raking import Floats, Goal, fit, rake, worst_miss

FEW_TO_WEIGHT = 30
VISIBLE_MISS = 0.0005

_Levels = dict[str, NDArray[np.int32]]


@dataclass(frozen=True)
class Raked:
    weights: list[float]  # those above 0 average 1
    shares: list[CategoryShare]
    before: list[float]  # each of `shares` under the survey's own weights
    effective_before: float
    effective: float
    trimmed: int
    warnings: list[str]

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(share.field for share in self.shares))


def effective_size(weights: Floats) -> float:
    """Kish's (1965) effective sample size."""
    return float(weights.sum() ** 2 / np.sum(weights**2))


def _codes(mapping: SurveyMapping, respondents: Sequence[Respondent]) -> dict[str, list[str]]:
    """Each column's answers, with those that the mapping lists and nobody gave."""
    codes: dict[str, dict[str, None]] = {}
    for coding in (*mapping.fields.values(), *mapping.traits.values()):
        seen = dict.fromkeys(
            cell for respondent in respondents if isinstance(cell := respondent.get(coding.column), str)
        )
        if answers := [code_of(text) for text in seen if mapping.words(coding, text)]:
            codes.setdefault(coding.column, {}).update(dict.fromkeys([*coding.values, *answers]))
    return {column: list(found) for column, found in codes.items()}


def _levels(column: str, codes: list[str], respondents: Sequence[Respondent]) -> NDArray[np.int32]:
    level = {code: at for at, code in enumerate(codes)}
    return np.array(
        [level.get(code_of(str(respondent.get(column, ""))), -1) for respondent in respondents], dtype=np.int32
    )


def _goal(margin: Margin, levels: _Levels) -> Goal:
    categories = margin.categories_of(levels)
    categories[np.any([levels[column] < 0 for column in margin.columns], axis=0)] = len(margin.categories)
    return Goal(categories, np.array(margin.shares), [margin.describe(at) for at in range(len(margin.categories))])


def _check(margin: Margin, goal: Goal, counts: NDArray[np.int64], example: str) -> Iterator[str]:
    *listed, unanswered = counts.tolist()
    if listed[-1] and not goal.shares[-1]:
        raise InputError(
            f"{margin.places[0]}: the targets for {margin.name} leave nothing for {listed[-1]:,} respondent(s), "
            f"such as those with {example!r}. Give them a share, join them to a category with |, or give them 0."
        )
    for name, share, count in zip(goal.names, goal.shares, listed, strict=True):
        if share and not count:
            raise InputError(f"{name} has no respondent with a weight. Merge it with another category, as in a|b.")
        if share and count < FEW_TO_WEIGHT:
            yield f"{name} rests on only {count} respondent(s)."
        if count and not share:
            yield f"{name} has a target of 0, so its {count:,} respondent(s) count for 0."
    if unanswered:
        yield f"{unanswered:,} respondent(s) have no {margin.name}. Its targets hold among the others."


def _trimmed(start: Floats, raked: Floats, goals: Sequence[Goal], trim: float) -> Floats:
    cap = trim / np.count_nonzero(raked)
    if not trim or raked.max() <= cap:
        return raked
    weights = rake(start * (raked > 0), goals, cap)
    miss, name = worst_miss(weights, goals)
    if miss > worst_miss(raked, goals)[0] + VISIBLE_MISS or abs(weights.sum() - 1) > VISIBLE_MISS:
        raise InputError(
            f"{name} cannot be met with no weight above {trim:g} times the mean. Merge categories, or raise --trim: "
            f"untrimmed, the largest is {raked.max() * np.count_nonzero(raked):.1f}."
        )
    return weights


def rake_survey(
    mapping: SurveyMapping, respondents: Sequence[Respondent], weights: Sequence[float], margins: Path, trim: float
) -> Raked:
    """Starts from `weights`. None ends above `trim` times the mean, unless `trim` is 0."""
    if not (trim == 0 or trim > 1):
        raise InputError("--trim is the largest weight as a multiple of the mean. Give more than 1, or 0 for no limit.")
    codes, start = _codes(mapping, respondents), np.array(weights, dtype=float)
    warnings: list[str] = []
    targets = read_margins(margins, mapping, codes, warnings)
    levels = {column: _levels(column, codes[column], respondents) for target in targets for column in target.columns}
    goals = [_goal(margin, levels) for margin in targets]
    counts = [np.bincount(goal.categories[start > 0], minlength=len(goal.shares) + 1) for goal in goals]
    codings = {coding.column: coding for coding in (mapping.fields | mapping.traits).values()}
    for margin, goal, count in zip(targets, goals, counts, strict=True):
        unlisted = respondents[int(np.argmax((goal.categories == len(goal.shares) - 1) & (start > 0)))]
        words = (mapping.words(codings[column], str(unlisted.get(column))) or "" for column in margin.columns)
        warnings += _check(margin, goal, count, " x ".join(words))
    final = _trimmed(start, fit(start, goals), goals, trim)
    miss, name = worst_miss(final, goals)
    if miss > VISIBLE_MISS:
        warnings.append(f"{name} is missed by {miss * 100:.1f} points, since the targets do not quite agree.")
    shares, before = [], []
    for margin, goal, count in zip(targets, goals, counts, strict=True):
        shown = len(goal.shares) - (not goal.shares[-1])
        rows = zip(
            margin.categories[:shown], goal.shares.tolist(), goal.achieved(final).tolist(), count.tolist(), strict=False
        )
        shares += [CategoryShare(margin.name, *row) for row in rows]
        before += goal.achieved(start)[:shown].tolist()
    final *= np.count_nonzero(final) / final.sum()
    trimmed = int(np.sum(final > trim * (1 - 1e-6))) if trim else 0
    return Raked(final.tolist(), shares, before, effective_size(start), effective_size(final), trimmed, warnings)
