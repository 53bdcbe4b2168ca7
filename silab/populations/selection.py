"""Choosing personas from a pack: filters, groups, and the one seeded order in which they are used."""

import operator
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import quantiles
from typing import Annotated

from pydantic import BeforeValidator, Field

from silab.base.errors import InputError, unknown
from silab.base.gate import common_groups
from silab.base.seeds import seeded
from silab.populations.packs import Member, Pack
from silab.questions.forms import number_text

STRATA = ("party", "region")
AGE_BANDS = {18: "18-29", 30: "30-44", 45: "45-64", 65: "65+"}  # by their lowest age
MOST_NUMBERS_APART = 12
MOST_FILTERS = 50
MOST_FILTER_CHARS = 1000

Filters = Annotated[
    list[Annotated[str, Field(max_length=MOST_FILTER_CHARS)]],
    Field(max_length=MOST_FILTERS, description='Conditions that must all hold, such as ["party=Democrat", "age>60"].'),
    BeforeValidator(lambda given: [given] if given and isinstance(given, str) else given or []),
]

_CONDITION = re.compile(r"([^<>=!]+)(<=|>=|!=|==?|<|>)(.+)")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def field_values(pack: Pack, field: str) -> dict[str, float | str]:
    """Each persona's trait of that name or, failing that, its module field. Those who lack it are left out."""
    wanted = folded(field)
    traits = {folded(name): name for member in pack.members.values() for name in member.traits}
    if name := traits.get(wanted):
        return {id_: member.traits[name] for id_, member in pack.members.items() if name in member.traits}
    fields = {folded(name): (module, name) for module, names in pack.info.modules.items() for name in names}
    if wanted not in fields:
        raise unknown("field", field.strip(), {**traits, **fields})
    module, name = fields[wanted]
    return {
        persona.persona_id: persona.modules[module][name] for persona in pack if name in persona.modules.get(module, {})
    }


def field_texts(pack: Pack, field: str) -> dict[str, str]:
    """In words for a subject: each persona's module field of that name or, failing that, its trait."""
    for module, names in pack.info.modules.items():
        for name in (name for name in names if folded(name) == folded(field)):
            return {
                persona.persona_id: persona.modules[module][name]
                for persona in pack
                if name in persona.modules.get(module, {})
            }
    return {
        id_: value if isinstance(value, str) else number_text(value) for id_, value in field_values(pack, field).items()
    }


def has_field(pack: Pack, field: str) -> bool:
    traits = (name for member in pack.members.values() for name in member.traits)
    return folded(field) in map(folded, (*traits, *(name for names in pack.info.modules.values() for name in names)))


def groups_by(pack: Pack, field: str) -> dict[str, str]:
    """The group of each persona that has the field, in the groups' order. This is what `--by FIELD` means."""
    values = field_values(pack, field)
    numbers = [value for value in values.values() if not isinstance(value, str)]
    names = {age: age_band(age) for age in numbers} if folded(field) == "age" else _quartiles(numbers)
    ordered = sorted(values.items(), key=lambda pair: (isinstance(pair[1], str), pair[1]))
    return {id_: value if isinstance(value, str) else names[value] for id_, value in ordered}


def age_band(age: float) -> str:
    return ["0-17", *AGE_BANDS.values()][bisect_right(list(AGE_BANDS), age)]


def _quartiles(numbers: Sequence[float]) -> dict[float, str]:
    """A few values are each a group of their own."""
    distinct = sorted(set(numbers))
    if len(distinct) <= MOST_NUMBERS_APART:
        return {number: number_text(number) for number in distinct}
    cuts = quantiles(numbers, n=4, method="inclusive")
    bands = (list(band) for _, band in groupby(distinct, lambda number: bisect_left(cuts, number)))
    return {number: f"{number_text(band[0])} to {number_text(band[-1])}" for band in bands for number in band}


def select(pack: Pack, where: Sequence[str] = ()) -> list[Member]:
    """The personas that meet every condition, such as `gender=woman`, `age>60` or `region=South|West`."""
    members = list(pack.members.values())
    for condition in where:
        parts = _CONDITION.fullmatch(condition.strip())
        if not parts:
            raise InputError(f"Cannot read the filter {condition!r}. Write it like gender=woman or age>60.")
        field, relation, wanted = (part.strip() for part in parts.groups())
        values = field_values(pack, field)
        named = set(values.values()) if pack.info.generated else common_groups(values.values())
        meets = _test(field, relation, wanted, set(values.values()), named)
        members = [member for member in members if member.persona_id in values and meets(values[member.persona_id])]
    return members


def _test(
    field: str, relation: str, wanted: str, distinct: set[float | str], named: set[float | str]
) -> Callable[[float | str], bool]:
    """`named` are the values that an error may list."""
    numeric = not any(isinstance(value, str) for value in distinct)
    if relation in _ORDERINGS:
        if not numeric or not re.fullmatch(r"-?\d+(\.\d+)?", wanted):
            raise InputError(f"The filter {field}{relation}{wanted} needs a numeric trait and a number.")
        return lambda value: _ORDERINGS[relation](float(value), float(wanted))
    labels = {folded(label) for label in wanted.split("|")}
    if not numeric and (strange := labels - set(map(folded, distinct))):
        raise unknown(f"value of {field}", min(strange), sorted(map(str, named)))
    return lambda value: (folded(value) in labels) == (relation != "!=")


def folded(value: float | str) -> str:
    text = value if isinstance(value, str) else number_text(value)
    return text.strip().casefold().replace(" ", "_")


def _have_quotas(members: Sequence[Member]) -> bool:
    return bool(members) and all(member.quotas for member in members)


def part_of(ordered: Sequence[Member], part: int, parts: int, seed: int) -> list[Member]:
    """One of several samples that share nobody. Quotas hold along a stretch of the order, not at every k-th place."""
    if not _have_quotas(ordered):
        return list(ordered[part::parts])
    start, end = (edge * len(ordered) // parts for edge in (part, part + 1))
    return stratified_order(ordered[start:end], seed)


def stratified_order(members: Iterable[Member], seed: int) -> list[Member]:
    """A seeded order in which every beginning fills the pack's quotas or, without any, its parties and regions."""
    members = sorted(members, key=lambda member: member.persona_id)
    if _have_quotas(members):
        from silab.populations.quotas import quota_order

        return list(quota_order(members, seed, STRATA))
    strata: dict[tuple[str, ...], list[Member]] = defaultdict(list)
    for member in members:
        strata[tuple(str(member.traits.get(trait)) for trait in STRATA)].append(member)
    placed: list[tuple[float, Member]] = []
    for name, stratum in strata.items():
        draw = seeded(seed, "persona order", name)
        draw.shuffle(stratum)
        placed += [((rank + draw.random()) / len(stratum), member) for rank, member in enumerate(stratum)]
    return [member for _, member in sorted(placed, key=lambda pair: pair[0])]


@dataclass
class Panel:
    """The personas that a run draws on, read when they are first needed."""

    name: str
    files: Mapping[str, str]
    where: Sequence[str]
    seed: int
    show: Sequence[str] = ()  # fields that subjects see, whatever their strategy shows

    @cached_property
    def pack(self) -> Pack:
        return Pack(self.files, f"pack {self.name}")

    @cached_property
    def shown(self) -> dict[str, dict[str, str]]:
        """By field and persona."""
        return {field: field_texts(self.pack, field) for field in self.show}

    @cached_property
    def members(self) -> list[Member]:
        """Those that the filters leave, in the order of use."""
        chosen = select(self.pack, self.where)
        if not chosen:
            raise InputError(f"No persona in pack {self.name} meets {' and '.join(self.where)}.")
        return stratified_order(chosen, self.seed)
