"""What each subject or person made of each profile of a conjoint."""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache

import numpy as np
import pandas

from silab.base.errors import InputError, unknown
from silab.designs.flows.conjoints import NOT_SHOWN, Conjoint, words
from silab.designs.flows.model import Judgement
from silab.evidence.columns import match
from silab.evidence.observations import Chosen, Judged
from silab.questions.logic import as_number
from silab.tables import Row

Profile = Mapping[str, str]  # by attribute, its level
Shown = Mapping[tuple[int, int], Profile]  # by the numbers of its task and of the profile


class ProfileRows:
    """Collects a row for each profile and outcome."""

    def __init__(self) -> None:
        self._rows: list[tuple[int, str, int, int, float, bool]] = []
        self._levels: dict[str, list[str]] = {}
        self.repeats: list[bool] = []
        self.unplaced = 0

    def add(
        self, subject: int, outcome: str, place: tuple[int, int], profile: Profile, value: float, *, lost: bool = False
    ) -> None:
        """`value` is 1 if chosen and 0 if not, or the rating. `lost` marks one row of an answer that has no value."""
        for attribute in profile:
            if attribute not in self._levels:
                self._levels[attribute] = [NOT_SHOWN] * len(self._rows)
        for attribute, levels in self._levels.items():
            levels.append(profile.get(attribute, NOT_SHOWN))
        self._rows.append((subject, outcome, *place, value, lost))

    def judged(self) -> Judged:
        types = {"subject": np.int64, "outcome": object, "task": int, "profile": int, "value": float, "lost": bool}
        rows = pandas.DataFrame(self._rows, columns=list(types)).astype(types)
        return Judged(rows, pandas.DataFrame(self._levels, rows.index, dtype=object), self.repeats, self.unplaced)


def judged_in(conjoint: Conjoint, answers: pandas.DataFrame, shown_to: Callable[[int], Shown]) -> Judged:
    """From the answers to its tasks, and the profiles that each subject was shown."""
    tasks = answers[answers["question"].isin(conjoint.questions)]
    given: dict[int, dict[str, tuple[Chosen, float]]] = {}
    for subject, question, status, chosen, value in zip(
        *(tasks[column].tolist() for column in ("subject", "question", "status", "chosen", "value")), strict=True
    ):
        given.setdefault(subject, {})[question] = (chosen, value) if status == "ok" else ((), math.nan)
    rows = ProfileRows()
    for subject in sorted(given):
        _add_subject(rows, conjoint, subject, given[subject], shown_to(subject))
    return rows.judged()


def _add_subject(
    rows: ProfileRows, conjoint: Conjoint, subject: int, given: Mapping[str, tuple[Chosen, float]], shown: Shown
) -> None:
    """A task that comes twice counts once, by the answer to its first question in the file."""
    first_answers: dict[tuple[str, int, int], dict[int, float]] = {}
    for judgement in conjoint.judgements:
        if judgement.question not in given:
            continue
        values = _values(judgement, *given[judgement.question])
        is_lost = any(map(math.isnan, values.values()))
        key = judgement.outcome, judgement.task, min(judgement.profiles)
        if earlier := first_answers.get(key):
            if judgement.chosen and not is_lost and not any(map(math.isnan, earlier.values())):
                rows.repeats.append(earlier == values)
            continue
        first_answers[key] = values
        if any((judgement.task, profile) not in shown for profile in values):
            rows.unplaced += 1
            continue
        for profile, value in values.items():
            place, lost = (judgement.task, profile), is_lost and profile == judgement.profiles[0]
            rows.add(subject, judgement.outcome, place, shown[place], value, lost=lost)


def _values(judgement: Judgement, chosen: Chosen, rating: float) -> dict[int, float]:
    """By profile."""
    if not judgement.chosen:
        return dict.fromkeys(judgement.profiles, rating)
    if not chosen or chosen[0] not in judgement.chosen:
        return dict.fromkeys(judgement.profiles, math.nan)
    return {profile: float(profile == judgement.chosen[chosen[0]]) for profile in judgement.profiles}


class Spelling:
    """A file's attributes and levels, as the design spells them. Only a script's may be new."""

    def __init__(self, conjoint: Conjoint) -> None:
        self._conjoint = conjoint
        self._respelt = lru_cache(maxsize=4096)(self._respell)

    def profile(self, row: Row, written: Profile) -> Profile:
        try:
            return dict(self._respelt(attribute, level) for attribute, level in written.items())
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None

    def _respell(self, name: str, text: str) -> tuple[str, str]:
        attributes = self._conjoint.attributes
        attribute = match(name, attributes)
        if attribute is None and self._conjoint.drawn:
            raise unknown("attribute", name, attributes)
        levels = attributes.get(attribute or "", ())
        by_number = {as_number(level): level for level in levels if as_number(level) is not None}
        by_words = {words(level): level for level in levels}
        level = match(text, levels) or by_number.get(as_number(text)) or by_words.get(text)
        if level is None and self._conjoint.drawn:
            raise unknown(f"level of {attribute}", text, levels)
        return attribute or name, level or text
