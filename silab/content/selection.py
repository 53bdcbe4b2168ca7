"""Choosing personas from a pack: filters, and the one seeded order in which they are used."""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from silab.content.answers import number_text
from silab.content.packs import Member, Pack
from silab.errors import InputError, unknown
from silab.seeds import seeded

STRATA = ("party", "region")

_CONDITION = re.compile(r"([^<>=!]+)(<=|>=|!=|==?|<|>)(.+)")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def field_values(pack: Pack, field: str) -> dict[str, float | str]:
    """Each persona's trait of that name or, failing that, its module field. Those who lack it are left out."""
    wanted = _folded(field)
    traits = {_folded(name): name for member in pack.members.values() for name in member.traits}
    if name := traits.get(wanted):
        return {id_: member.traits[name] for id_, member in pack.members.items() if name in member.traits}
    fields = {_folded(name): (module, name) for module, names in pack.info.modules.items() for name in names}
    if wanted not in fields:
        raise unknown("field", field.strip(), {**traits, **fields})
    module, name = fields[wanted]
    return {one.persona_id: one.modules[module][name] for one in pack if name in one.modules.get(module, {})}


def select(pack: Pack, where: Sequence[str] = ()) -> list[Member]:
    """The personas that meet every condition, such as `gender=woman`, `age>60` or `region=South|West`."""
    members = list(pack.members.values())
    for condition in where:
        parts = _CONDITION.fullmatch(condition.strip())
        if not parts:
            raise InputError(f"Cannot read the filter {condition!r}. Write it like gender=woman or age>60.")
        field, relation, wanted = (part.strip() for part in parts.groups())
        values = field_values(pack, field)
        meets = _test(field, relation, wanted, values.values())
        members = [one for one in members if one.persona_id in values and meets(values[one.persona_id])]
    return members


def _test(field: str, relation: str, wanted: str, seen: Iterable[float | str]) -> Callable[[float | str], bool]:
    distinct = set(seen)
    numeric = not any(isinstance(value, str) for value in distinct)
    if relation in _ORDERINGS:
        if not numeric or not re.fullmatch(r"-?\d+(\.\d+)?", wanted):
            raise InputError(f"The filter {field}{relation}{wanted} needs a numeric trait and a number.")
        return lambda value: _ORDERINGS[relation](float(value), float(wanted))
    labels = {_folded(label) for label in wanted.split("|")}
    if not numeric and (strange := labels - set(map(_folded, distinct))):
        raise unknown(f"value of {field}", min(strange), sorted(map(str, distinct)))
    return lambda value: (_folded(value) in labels) == (relation != "!=")


def _folded(value: float | str) -> str:
    text = value if isinstance(value, str) else number_text(value)
    return text.strip().casefold().replace(" ", "_")


def stratified_order(members: Iterable[Member], seed: int) -> list[Member]:
    """A seeded order in which every beginning holds each party and region in about its share of the whole."""
    strata: dict[tuple[str, ...], list[Member]] = defaultdict(list)
    for member in sorted(members, key=lambda member: member.persona_id):
        strata[tuple(str(member.traits.get(trait)) for trait in STRATA)].append(member)
    placed: list[tuple[float, Member]] = []
    for name, stratum in strata.items():
        draw = seeded(seed, "persona order", name)
        draw.shuffle(stratum)
        placed += [((rank + draw.random()) / len(stratum), member) for rank, member in enumerate(stratum)]
    return [member for _, member in sorted(placed, key=lambda pair: pair[0])]
