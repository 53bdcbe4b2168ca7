"""A bank's forecasts beside what its people did, in points of 100."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from silab.designs.measures import QuestionMeasure, in_percentiles
from silab.evidence.bank import (
    BankForecasts,
    BankStudy,
    Change,
    Doubts,
    Observed,
    Stated,
    StatedDoubt,
    StudyBank,
    in_points,
)
from silab.stats.forecasts.calibration import Compared, angle
from silab.stats.forecasts.doubt import LEAST_DOUBT, TrackRecord, doubt_as_angle, typical_share
from silab.stats.paired import Floats

Values = Mapping[tuple[str, str, str], float]  # by study, outcome and condition
NO_DOUBT = StatedDoubt(np.nan, np.nan)


class ForecastAndObserved(NamedTuple):
    """One forecast figure with people's."""

    forecast: float
    observed: float
    noise: float
    doubt: float


def compared(entries: Sequence[tuple[int, float, ForecastAndObserved]]) -> Compared:
    """Each entry is a family, a weight and a pair."""
    rows = [(family, weight, *pair) for family, weight, pair in entries]
    family, *others = np.array(rows, dtype=float).reshape(-1, 6).T
    return Compared(family.astype(np.int64), *others)


def record_of(bank: StudyBank, forecasts: BankForecasts) -> TrackRecord:
    effects, _ = effects_of(bank, values_of(bank, forecasts.stated), forecasts.doubts)
    return TrackRecord(effects, *levels_of(bank, forecasts))


def values_of(bank: StudyBank, stated: Stated) -> Values:
    return {
        (study.id, measure.name, name): in_points(measure, moments[0])
        for study in bank.studies
        for measure, _ in study.outcomes
        for name, distribution in stated.get(study.id, {}).get(measure.question.id, {}).items()
        if (moments := measure.moments(distribution))
    }


def doubt_in_points(study: BankStudy, measure: QuestionMeasure, doubts: Doubts) -> StatedDoubt:
    stated = doubts.get(study.id, {}).get(measure.question.id)
    if stated is None:
        return NO_DOUBT
    point = (measure.span[1] - measure.span[0]) / 100 if measure.span and in_percentiles(measure.question) else 1
    return StatedDoubt(max(LEAST_DOUBT, stated.differences / point), max(LEAST_DOUBT, stated.levels / point))


def _outcomes(study: BankStudy, values: Values) -> Iterator[tuple[QuestionMeasure, list[tuple[float, Observed]]]]:
    """Those with two conditions or more that have both a forecast and people."""
    for measure, cells in study.outcomes:
        keys = {(study.id, measure.name, name): people for name, people in cells.items()}
        conditions = [(values[key], people) for key, people in keys.items() if key in values]
        if len(conditions) > 1 and measure.question.id not in study.pretests:
            yield measure, conditions


def _changes(study: BankStudy, values: Values) -> list[list[Change]]:
    """For each measure within subjects, the changes whose two conditions have a forecast."""
    by_measure: defaultdict[str, list[Change]] = defaultdict(list)
    for change in study.changes:
        if all((study.id, name, change.cell) in values for name in change.outcomes):
            by_measure[change.compared_as].append(change)
    return list(by_measure.values())


def effects_of(bank: StudyBank, values: Values, doubts: Doubts) -> tuple[Compared, Floats]:
    """Every pair of conditions of an outcome, between subjects or within, and the variance of the people in it."""
    entries, variances = [], []
    family_sizes = Counter(bank.families)
    for family, study in zip(bank.families, bank.studies, strict=True):
        outcomes, within = list(_outcomes(study, values)), _changes(study, values)
        outcome_count = len(outcomes) + len(within)
        measures = {measure.name: measure for measure, _ in study.outcomes}
        for changes in within:
            cells = {(name, change.cell) for change in changes for name in change.outcomes}
            weight = 1 / len(cells) / outcome_count / family_sizes[family]
            for change in changes:
                first, second = (values[study.id, name, change.cell] for name in change.outcomes)
                doubt = doubt_in_points(study, measures[change.outcomes[0]], doubts).differences
                entries.append(
                    (
                        family,
                        weight,
                        ForecastAndObserved(first - second, change.mean, change.variance / change.n, doubt),
                    )
                )
                variances.append(change.variance / 4)  # as a difference between two halves of its people would have
        for measure, conditions in outcomes:
            weight = 1 / len(conditions) / outcome_count / family_sizes[family]
            doubt = doubt_in_points(study, measure, doubts).differences
            for (first, first_people), (second, second_people) in combinations(conditions, 2):
                noise = first_people.variance / first_people.n + second_people.variance / second_people.n
                observed = first_people.mean - second_people.mean
                entries.append((family, weight, ForecastAndObserved(first - second, observed, noise, doubt)))
                variances.append((first_people.variance + second_people.variance) / 2)
    return compared(entries), np.array(variances)


def surveys_in(bank: StudyBank) -> dict[int, list[tuple[BankStudy, str]]]:
    """What is left out as one where levels are judged: a family of experiments, or a question of plain surveys."""
    surveys: defaultdict[int, list[tuple[BankStudy, str]]] = defaultdict(list)
    plain_questions: dict[str, int] = {}
    for family, study in zip(bank.families, bank.studies, strict=True):
        for question in (question for key, question in study.questions.items() if key in study.counts):
            if len(study.cells) < 2:
                family = plain_questions.setdefault(question.text, len(bank.studies) + len(plain_questions))
            surveys[family].append((study, question.id))
    return dict(surveys)


def levels_of(bank: StudyBank, forecasts: BankForecasts) -> tuple[Compared, Compared]:
    """Cells' means, and the shares of their options, as angles."""
    means: list[tuple[int, float, ForecastAndObserved]] = []
    shares: list[tuple[int, float, ForecastAndObserved]] = []
    for family, questions in surveys_in(bank).items():
        for entries, pairs_in in ((means, _means), (shares, _shares)):
            pairs = [pair for study, name in questions for pair in pairs_in(study, name, forecasts)]
            entries += [(family, 1 / len(pairs), pair) for pair in pairs]
    return compared(means), compared(shares)


def _means(study: BankStudy, name: str, forecasts: BankForecasts) -> Iterator[ForecastAndObserved]:
    stated = forecasts.stated.get(study.id, {}).get(name, {})
    for measure, cells in study.measures[name]:
        for cell, people in cells.items():
            moments = measure.moments(stated[cell]) if cell in stated and not measure.share_of else None
            if moments:
                doubt = doubt_in_points(study, measure, forecasts.doubts).levels
                yield mean_pair(in_points(measure, moments[0]), people, doubt)


def mean_pair(forecast: float, people: Observed, doubt: float) -> ForecastAndObserved:
    """The people's noise is by the delta method. A mean varies no more than a share at the same level would."""
    part = people.variance / max(people.variance, people.mean * (100 - people.mean), 1e-9)
    noise = 2500 * part / people.n
    return ForecastAndObserved(
        float(angle(forecast)), float(angle(people.mean)), noise, doubt_as_angle(doubt, forecast)
    )


def _shares(study: BankStudy, name: str, forecasts: BankForecasts) -> Iterator[ForecastAndObserved]:
    stated = forecasts.stated.get(study.id, {}).get(name, {})
    # A question's first measure has every cell that was answered.
    for measure, cells in study.measures[name][:1]:
        question, doubt = measure.question, doubt_in_points(study, measure, forecasts.doubts).levels
        for cell, people in cells.items():
            on_scale = {key: share for key, share in stated.get(cell, {}).items() if key not in question.off_scale}
            if not question.choices or not (total := sum(on_scale.values())):
                continue
            shares = {key: share / total for key, share in on_scale.items()}
            doubt_angle = doubt_as_angle(doubt, typical_share(shares.values()))
            for key, share in shares.items():
                observed = study.counts[name][cell].get(key, 0) / people.n
                yield ForecastAndObserved(
                    float(angle(100 * share)), float(angle(100 * observed)), 2500 / people.n, doubt_angle
                )
