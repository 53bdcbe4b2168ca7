"""A forecaster's replies, averaged over its repeats and calibrated."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from silab.designs.measures import Distribution, QuestionMeasure, in_percentiles, measures_of
from silab.designs.plan.targets import stated_key
from silab.evidence.bank import BankForecasts, StatedDoubt
from silab.evidence.check import CheckReply
from silab.journal.answers import (
    ARM_WEIGHT,
    CHECK_QUESTION,
    DIFFERENCES_DOUBT,
    LEVELS_DOUBT,
    READING,
    VERSIONS,
    Response,
)
from silab.questions.forms import number_text
from silab.questions.question import Question
from silab.questions.shifting import squeezed


class Said(NamedTuple):
    reply: tuple[object, ...]  # the same for distributions that were stated together
    distribution: Distribution
    doubt: StatedDoubt | None = None
    reading: object = None  # equal where people have read the same before they answer
    weight: float = 1  # among the arms that its cell pools


Cells = Mapping[str, Sequence[Said]]  # by cell's name
Distributions = Mapping[str, Distribution]  # by cell's name


def said_in(responses: Iterable[Response]) -> dict[tuple[str | None, str], dict[str, list[Said]]]:
    """By study or group, and by the key of what was stated."""
    found: dict[tuple[str | None, str], dict[str, list[Said]]] = defaultdict(lambda: defaultdict(list))
    for response in responses:
        distribution = response.probabilities or _shares_of_each(response)
        if response.status != "ok" or not distribution or response.question_id == CHECK_QUESTION:
            continue
        whose = response.protocol_id or response.labels.get("group")
        cells = found[
            None if whose is None else str(whose), stated_key(response.question_id, response.labels.get(VERSIONS))
        ]
        reply = response.replicate, response.labels["part"]
        weight = float(response.labels.get(ARM_WEIGHT) or 1)
        cells[str(response.condition_id)].append(
            Said(reply, distribution, _doubt_in(response), response.labels.get(READING), weight)
        )
    return dict(found)


def check_reply_in(responses: Iterable[Response]) -> CheckReply:
    """Empty where there is no usable one."""
    return {
        str(response.condition_id): [float(number) for number in response.answer.values()]
        for response in responses
        if response.question_id == CHECK_QUESTION and isinstance(response.answer, dict)
    }


def _shares_of_each(response: Response) -> Distribution:
    return {key: float(share) for key, share in response.answer.items()} if isinstance(response.answer, dict) else {}


def _doubt_in(response: Response) -> StatedDoubt | None:
    levels, differences = response.labels.get(LEVELS_DOUBT), response.labels.get(DIFFERENCES_DOUBT)
    if levels is None:
        return None
    # A question with one version has differences only within subjects, and nobody was asked about those.
    return StatedDoubt(float(levels if differences is None else differences), float(levels))


def doubt_of(cells: Cells) -> StatedDoubt | None:
    """The root mean square over the replies."""
    doubts = [said.doubt for replies in cells.values() for said in replies if said.doubt]
    if not doubts:
        return None
    differences = fmean(doubt.differences**2 for doubt in doubts)
    levels = fmean(doubt.levels**2 for doubt in doubts)
    return StatedDoubt(math.sqrt(differences), math.sqrt(levels))


def mixture(distributions: Collection[Distribution], weights: Sequence[float] | None = None) -> dict[str, float]:
    keys = dict.fromkeys(key for distribution in distributions for key in distribution)
    return {key: fmean([distribution.get(key, 0) for distribution in distributions], weights) for key in keys}


def _as_one(stated: Sequence[Said]) -> dict[str, float]:
    return mixture([said.distribution for said in stated], [said.weight for said in stated])


def by_reply(cell: Sequence[Said]) -> dict[tuple[object, ...], list[Said]]:
    """A cell that pools arms has a distribution for each of them in one reply."""
    stated = defaultdict(list)
    for said in cell:
        stated[said.reply].append(said)
    return stated


def averaged(cells: Cells, question: Question | None = None) -> dict[str, dict[str, float]]:
    """Each cell's distribution. In a design that went in parts, each is taken against the cell that all parts share.

    Percentiles stand at amounts of their own, so they can be moved only where their `question` is given.
    """
    most_stated = max(cells, key=lambda name: len(by_reply(cells[name])), default="")
    shared = {reply: _as_one(arms) for reply, arms in by_reply(cells.get(most_stated, ())).items()}
    usual, found = mixture(shared.values()), {}
    for name, replies in cells.items():
        own = found[name] = _as_one(replies)
        beside = [shared[said.reply] for said in replies if said.reply in shared]
        if not beside or shared.keys() <= by_reply(replies).keys():
            continue
        if question and in_percentiles(question):
            drift = _mean(mixture(beside)) - _mean(usual)
            found[name] = _with_mean(own, _mean(own) - drift, question.span)
        elif all(distribution.keys() == own.keys() for distribution in shared.values()):
            found[name] = _without_drift(own, mixture(beside), usual)
    return found


def _without_drift(own: Distribution, beside: Distribution, usual: Distribution) -> dict[str, float]:
    moved = {key: own[key] + usual[key] - share for key, share in beside.items()}
    possible = {key: min(1, max(0, share)) for key, share in moved.items()}
    scale = min(1, sum(moved.values()) / (sum(possible.values()) or 1))
    return {key: share * max(0, scale) for key, share in possible.items()}


def drawn_together(question: Question, cells: Distributions, slope: float, doubt: float) -> dict[str, dict[str, float]]:
    """The cells, with their differences multiplied by `slope`. Effects are then the differences of these.

    No difference is changed by more than the forecaster's doubt about it, so one that is all but certain stays so.
    """
    centre, widest = mixture(cells.values()), _widest_difference(question, cells)
    if abs(1 - slope) * widest > doubt:
        slope = 1 + math.copysign(doubt / widest, slope - 1)
    if in_percentiles(question):
        return {
            name: _with_mean(amounts, slope * _mean(amounts) + (1 - slope) * _mean(centre), question.span)
            for name, amounts in cells.items()
        }
    adds_up = not question.several or question.correct is not None
    return {name: _toward(shares, centre, slope, adds_up=adds_up) for name, shares in cells.items()}


def _widest_difference(question: Question, cells: Distributions) -> float:
    """In the units of its doubt."""
    widest = 0.0
    for measure in measures_of(question):
        levels = means(measure, cells).values() or [0]
        point = (measure.span[1] - measure.span[0]) / 100 if measure.span and not in_percentiles(question) else 1
        widest = max(widest, (max(levels) - min(levels)) / point)
    return widest


def _toward(shares: Distribution, centre: Distribution, slope: float, *, adds_up: bool) -> dict[str, float]:
    moved = {key: slope * shares.get(key, 0) + (1 - slope) * middle for key, middle in centre.items()}
    possible = {key: min(1, max(0, share)) for key, share in moved.items()}  # a slope over 1 moves them apart
    total = sum(possible.values()) if adds_up else 1
    return {key: share / total for key, share in possible.items()}


def _mean(amounts: Distribution) -> float:
    return fmean(map(float, amounts), list(amounts.values()))


def _with_mean(amounts: Distribution, target: float, span: tuple[float, float] | None) -> dict[str, float]:
    if math.isclose(_mean(amounts), target):
        return dict(amounts)
    moved: defaultdict[str, float] = defaultdict(float)
    new_amounts = squeezed(list(map(float, amounts)), _mean(amounts), target, span)
    for amount, share in zip(new_amounts, amounts.values(), strict=True):
        moved[number_text(float(f"{amount:.12g}"))] += share
    return dict(moved)


def means(measure: QuestionMeasure, cells: Distributions) -> dict[str, float]:
    return {name: moments[0] for name, distribution in cells.items() if (moments := measure.moments(distribution))}


def forecasts_in(responses: Iterable[Response], questions: Mapping[tuple[str, str], Question]) -> BankForecasts:
    """Of a bank. `questions` are by study and id."""
    forecasts = BankForecasts({}, {})
    for (study, name), cells in said_in(responses).items():
        doubt = doubt_of(cells)
        question = questions[str(study), name] if doubt else None  # with no doubt, an earlier prompt asked for bins
        forecasts.stated.setdefault(str(study), {})[name] = averaged(cells, question)
        if doubt:
            forecasts.doubts.setdefault(str(study), {})[name] = doubt
    return forecasts
