"""Who a forecast is about, in words."""

from collections.abc import Sequence
from difflib import get_close_matches

from silab.base import gate
from silab.base.errors import InputError
from silab.languages.language import Language
from silab.languages.locales import name_of
from silab.populations.packs import BUNDLED_PACK, Member, Pack, load_pack
from silab.populations.selection import groups_by, has_field, select
from silab.recipes.options import PackOptions, Several, listed
from silab.sittings.forecast_wording import Wording, prompt_files

MOST_GROUPS = 30
MOST_WORDS = 4000  # characters that describe a population or a group


def described(options: PackOptions, named: str | None, by: Several[str], language: Language) -> tuple[str, list[str]]:
    """The population and its groups. `named` is the researcher's own description."""
    say, where = Wording(prompt_files(language)), listed(options.where)
    is_bundled = options.source == BUNDLED_PACK
    groups_from_pack = by and not named and (language.is_english or not is_bundled)
    pack = options.personas() if options.pack or where or groups_from_pack else None
    if pack and pack.info.is_american and not language.is_english and not named:
        raise InputError(
            f"The pack {pack.info.name} is American, and the design is in {name_of(language.code)}. Give a --pack"
            " of your own people, or say with --population who these are."
        )
    members = select(pack, where) if pack else []
    if pack and not members:
        raise InputError(f"No persona in pack {pack.info.name} meets {' and '.join(where)}.")
    if pack and not pack.info.generated:
        gate.require_enough(len(members), f"the chosen part of the pack {pack.info.name}")
    population = (named or "").strip() or say("everyone")
    if pack and (options.pack or where):
        make_up = say("pack", margins=_margins(pack, members))
        # Only the bundled pack is known to be American.
        population = f"{population}: {make_up}" if named or is_bundled else make_up
    groups = [group for name in listed(by) for group in _groups(name, pack, members)]
    if len(groups) > MOST_GROUPS or max(map(len, [population, *groups])) > MOST_WORDS:
        raise InputError(f"Give at most {MOST_GROUPS} groups, and describe people in up to {MOST_WORDS:,} characters.")
    return population, list(dict.fromkeys(groups))


def _shares(pack: Pack, members: Sequence[Member], field: str) -> dict[str, float]:
    """A group of few real respondents is counted, and not named."""
    weights = {member.persona_id: member.weight for member in members if member.weight}
    groups = {id_: group for id_, group in groups_by(pack, field).items() if id_ in weights}
    totals: dict[str, float] = {}
    for id_, group in groups.items():
        totals[group] = totals.get(group, 0) + weights[id_]
    shown = totals.keys() if pack.info.generated else gate.common_groups(groups.values())
    return {group: weight / sum(totals.values()) for group, weight in totals.items() if group in shown}


def _margins(pack: Pack, members: Sequence[Member]) -> str:
    traits = dict.fromkeys(trait for member in members for trait in member.traits)
    margins = {trait: _shares(pack, members, trait) for trait in traits}
    described = [
        f"{trait.replace('_', ' ')} ({', '.join(f'{group} {share:.0%}' for group, share in shares.items())})"
        for trait, shares in margins.items()
        if 0 < len(shares) <= MOST_GROUPS
    ]
    if not described:
        raise InputError(f"Pack {pack.info.name} has no traits to describe its people by. Use --population.")
    return "; ".join(described)


def _groups(name: str, pack: Pack | None, members: Sequence[Member]) -> list[str]:
    if pack and has_field(pack, name):
        return [f"{name}: {group}" for group in _shares(pack, members, name)]
    fields = {trait for member in (pack or load_pack(BUNDLED_PACK)).members.values() for trait in member.traits}
    if alike := get_close_matches(name.lower(), fields, cutoff=0.85):
        raise InputError(
            f"--by {name} looks like the field {alike[0]}. Spell it so and give the --pack that has it, or describe"
            ' each group in words, as in --by "Democrats" "Republicans".'
        )
    return [name.strip()] if name.strip() else []
