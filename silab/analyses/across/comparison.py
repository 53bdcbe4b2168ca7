"""Setting each effect beside itself in the other pilots or forecasts."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from silab.analyses.across.results import Across, ComparedRun, EffectAcross, InPilot, Pattern
from silab.analyses.base import Case
from silab.analyses.effects.effect import Effect, Levels
from silab.analyses.ranking.contests import differing_settings
from silab.analyses.result import Result
from silab.base.errors import InputError
from silab.journal.answers import MODEL_LABELLED

FORMAT = 1
MOST_NAMED = 5

_DEFAULT_FOLDER = re.compile(r"(?:pilot|forecast)-[0-9a-f]{8}")


class Key(NamedTuple):
    """The same in every run, however each orders its factors and levels."""

    id: str
    share_of: str | None
    kind: str
    levels: tuple[tuple[str, tuple[str, ...]], ...]

    @classmethod
    def of(cls, effect: Effect) -> "Key":
        levels = sorted((factor, tuple(sorted(pair))) for factor, pair in effect["levels"].items())
        return cls(effect["id"], effect["share_of"], effect["kind"], tuple(levels))


def across(runs: Sequence[tuple[Case, Result | None]]) -> Across:
    """A run whose results may not be shared has None."""
    cases = [case for case, _ in runs]
    compared = list(_compared(cases))
    if len(compared) < 2:
        raise InputError("There is nothing to compare. Name two or more pilots or forecasts.")
    names = {(run["run"], run["strategy"]): run["name"] for run in compared}
    found: dict[Key, dict[str, Effect]] = {}
    for case, result in runs:
        for effect in result.effects if result else ():
            strategy = effect["strategy"] if len(case.spec.strategies) > 1 else case.spec.strategies[0]
            found.setdefault(Key.of(effect), {})[names[case.name, strategy]] = effect
    shared = {key: effects for key, effects in found.items() if len(effects) > 1}
    if not shared:
        reasons = [result.lead.no_sizes for _, result in runs if result and result.lead and not result.effects]
        raise InputError(
            "These runs share no effect. Runs of one design have the same question ids, factors and levels, whatever"
            f" their wording, and a design needs a factor to have an effect. {' '.join(reasons[:1])}".strip()
        )
    ids = {key.id for key in shared}
    warnings = [f"{case.name} is unfinished. {case.manifest.unfinished}" for case in cases if case.manifest.unfinished]
    warnings += [*_other_units(cases, ids), *_model_labelled(cases, ids), *_other_estimators(shared)]
    if alone := [key for key in found if key not in shared]:
        warnings.append(f"Effects that only one run has are left out: {_some(alone)}.")
    for case, result in runs:
        warnings += [f"In {case.name}: {caution}" for caution in (result.cautions if result else ())]
    settings = differing_settings(cases)
    settings.pop("flow content", None)  # it is compiled from the questions
    return {
        "format": FORMAT,
        "title": cases[0].designs[0].title,
        "pilots": compared,
        "across": [_effect(effects, compared) for effects in shared.values()],
        "settings": settings,
        "warnings": warnings,
    }


def _compared(cases: Sequence[Case]) -> Iterator[ComparedRun]:
    digests = [case.manifest.content["questions"] for case in cases]
    distinct = list(dict.fromkeys(digests))
    wordings = [distinct.index(digest) + 1 for digest in digests]
    names = [PurePath(case.name).name for case in cases]
    for place, case in enumerate(cases):
        if _DEFAULT_FOLDER.fullmatch(names[place]):  # which says nothing
            model = case.spec.sampling.model_id
            names[place] = f"{model} (wording {wordings[place]})" if len(distinct) > 1 else model
    if len(set(names)) < len(names):
        names = [case.name for case in cases]
    for case, name, wording in zip(cases, names, wordings, strict=True):
        spec = case.spec
        for strategy in spec.strategies:
            yield {
                "name": f"{name} {strategy}" if len(spec.strategies) > 1 else name,
                "run": case.name,
                "model": spec.sampling.model,
                "kind": spec.kind,
                "wording": wording,
                "strategy": strategy,
                "subjects": spec.n,
            }


def _effect(effects: dict[str, Effect], compared: Sequence[ComparedRun]) -> EffectAcross:
    """`effects` are by the run's name."""
    first = next(iter(effects.values()))
    rows = [_facing(run["name"], effects.get(run["name"]), first["levels"]) for run in compared]
    return {
        "id": first["id"],
        "share_of": first["share_of"],
        "is_share": first["is_share"],
        "part": first["method"],
        "kind": first["kind"],
        "levels": first["levels"],
        "pilots": rows,
        "pattern": pattern_of(rows).value,
        "positive": [row["pilot"] for row in rows if (row["estimate"] or 0) > 0],
        "negative": [row["pilot"] for row in rows if (row["estimate"] or 0) < 0],
    }


def _facing(name: str, effect: Effect | None, levels: Levels) -> InPilot:
    """With the sign that it has when each level is set against the one that `levels` sets it against."""
    if effect is None:
        return {"pilot": name, "estimate": None, "interval": None}
    estimate, interval = effect["estimate"], effect["interval"]
    turned = sum(pair != levels[factor] for factor, pair in effect["levels"].items())
    if turned % 2:
        estimate, interval = estimate and -estimate, interval and [0 - end for end in reversed(interval)]
    return {"pilot": name, "estimate": estimate, "interval": interval}


def pattern_of(rows: Sequence[InPilot]) -> Pattern:
    """An effect is clear in a run whose interval leaves out zero. It holds only if it is clear in every one."""
    estimates = [row["estimate"] for row in rows if row["estimate"] is not None]
    clear = [ends[0] > 0 for row in rows if (ends := row["interval"]) and (ends[0] > 0 or ends[1] < 0)]
    if len(estimates) < 2:
        return Pattern.TOO_FEW
    if not clear:
        return Pattern.UNCLEAR
    if len(set(clear)) > 1:
        return Pattern.REVERSES
    if min(estimates) < 0 < max(estimates):
        return Pattern.SIGN_CHANGES
    return Pattern.HOLDS if len(clear) == len(rows) else Pattern.SAME_SIGN


def _other_units(cases: Sequence[Case], ids: set[str]) -> Iterator[str]:
    ways: dict[str, set[object]] = {}
    for case in cases:
        for question in (ask.question for ask in case.designs[0].asks):
            if question.has_mean:
                ways.setdefault(question.id, set()).add((frozenset(question.choices.items()), question.span))
        for name, scale in case.designs[0].declared.scales.items():
            ways.setdefault(name, set()).add((frozenset(scale.items), frozenset(scale.reverse), scale.score))
    if differing := [name for name, its in ways.items() if len(its) > 1 and name in ids]:
        yield (
            f"The scale of {', '.join(differing)} differs between the runs. Each effect is in its own run's"
            " units, and a scale that runs the other way changes the sign."
        )


def _other_estimators(shared: dict[Key, dict[str, Effect]]) -> Iterator[str]:
    methods = {key: {effect["method"] for effect in effects.values()} for key, effects in shared.items()}
    if differing := [key for key, own in methods.items() if len(own) > 1]:
        yield f"These are estimated in different ways, as with and without covariates: {_some(differing)}."


def _model_labelled(cases: Sequence[Case], ids: set[str]) -> Iterator[str]:
    codings = [coding for case in cases for coding in case.codings if coding.id in ids]
    for id_ in dict.fromkeys(coding.id for coding in codings):
        first, *others = [(coding.codebook, coding.coder.sampling) for coding in codings if coding.id == id_]
        if any(other != first for other in others):
            yield f"{id_} is {MODEL_LABELLED}, and its coder or codebook differs between the pilots."
        else:
            yield f"{id_} is {MODEL_LABELLED}."


def _some(keys: Sequence[Key]) -> str:
    names = list(dict.fromkeys(f"{key.id} by {' x '.join(factor for factor, _ in key.levels)}" for key in keys))
    listed, rest = "; ".join(names[:MOST_NAMED]), len(names) - MOST_NAMED
    return f"{listed}; and {rest:,} more" if rest > 0 else listed
