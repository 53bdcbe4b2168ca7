"""A study's overrides: their names, the kinds of run that take each, and the job that they make."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any, cast

from pydantic import PositiveInt, create_model

from silab.base.errors import InputError, unknown
from silab.base.files import Record, validate
from silab.designs.scenarios import Scenario
from silab.recipes.job import Job, Settings
from silab.recipes.kinds import IN_STUDIES
from silab.recipes.options import Options, options_of
from silab.studies.definition import Study

CADENCE = "checkpoint_every_n_steps"


class Sampled(Record):
    model: str | None = None
    elicit: str | None = None
    temperature: float | None = None
    effort: str | None = None
    max_tokens: PositiveInt | None = None


def _overrides_of(kind: str) -> type[Sampled]:
    options: Any = options_of(kind)
    taken: dict[str, Any] = {
        option.name: (cast(Any, option.type) | None, None)
        for option in fields(options)
        if option.metadata.get("override", True)
    }
    return create_model(kind, __base__=Sampled, **taken)


TAKEN_BY = {kind: _overrides_of(kind) for kind in IN_STUDIES}
_OWN_SPELLINGS = {name: name for kind in TAKEN_BY.values() for name in kind.model_fields}
_DOTTED_SPELLINGS = {
    f"{prefix}.{'name' if name == 'model' else name}": name
    for prefix in ("llm", "sim.llm")
    for name in Sampled.model_fields
}
_SPELLINGS = {
    **_OWN_SPELLINGS,
    **_DOTTED_SPELLINGS,
    "sim.checkpoint.every_n_steps": CADENCE,
}
_REFUSED = {
    "seed": "Use seed, seeds or seed_repeats beside `overrides`.",
    "run_name": "Use run_name_template.",
    "experiment_name": "Use the study's name.",
    "output_rootname": "Outputs go in the study's folder.",
    # A study file from someone else must not choose where a key is sent.
    **dict.fromkeys(("base_url", "api_base"), "Pass --base-url."),
    "api_key": "Set the provider's own variable, such as ANTHROPIC_API_KEY.",
    "provider": "Name it in llm.name, such as openai/gpt-6-luna.",
    "max_cost": "Pass --max-cost.",
    "concurrency": "Pass --concurrency.",
}


def _flat(overrides: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in overrides.items():
        if isinstance(value, dict) and value:
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}".lstrip("+"), value  # Hydra marks a new key with + or ++


def named(overrides: Mapping[str, object], place: str) -> dict[str, object]:
    """By silab's own names."""
    found: dict[str, object] = {}
    for key, value in _flat(overrides):
        if instead := _REFUSED.get(key.rpartition(".")[2]):
            raise InputError(f"{place}: the override {key!r} does not apply in silab. {instead}")
        if key not in _SPELLINGS:
            raise InputError(f"{place}: {unknown('override', key, _SPELLINGS)}")
        if _SPELLINGS[key] in found:
            raise InputError(f"{place}: {_SPELLINGS[key]} is set twice, the second time as {key}. Remove one.")
        found[_SPELLINGS[key]] = value
    return found


def resolved(kind: str, overrides: Mapping[str, object]) -> dict[str, object]:
    """Those that the kind takes, checked. A null goes back to the default."""
    taken = {name: value for name, value in overrides.items() if name in TAKEN_BY[kind].model_fields}
    return validate(TAKEN_BY[kind], taken, "overrides").model_dump(mode="json", exclude_none=True)


def job_for(study: Study, scenario: Scenario, overrides: Mapping[str, object], settings: Settings) -> Job:
    sampled = Sampled.model_validate({name: overrides.get(name) for name in Sampled.model_fields}).model_dump()
    options: Callable[..., Options] = options_of(scenario.kind)
    given = options(**{name: value for name, value in overrides.items() if name not in sampled})
    return given.in_study(scenario, lambda name: study.find(str(name)) or name).job(replace(settings, **sampled))
