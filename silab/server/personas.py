"""Tools that list personas and fill in their rules."""

from collections.abc import Sequence
from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from silab.base.errors import InputError, unknown
from silab.populations.packs import Modules, Pack, Persona
from silab.populations.selection import Filters, select, stratified_order
from silab.prompts.rules import STRATEGIES, Rulebook
from silab.server.paging import Offset, PagedReply, page
from silab.server.texts import text
from silab.tools.access import Access
from silab.tools.base import ToolReply, ToolServer, reply
from silab.tools.subject import provenance


class FromPack(ToolReply):
    pack: str
    generated: bool


class PersonaRow(BaseModel):
    persona_id: str
    traits: dict[str, float | str]


class PersonaList(FromPack, PagedReply):
    personas: list[PersonaRow]
    modules: list[str]


class FilledRule(FromPack):
    rule: str
    persona_id: str | None
    text: str


class _Reached(Pack):
    """A pack cut down to the server's limits, so that no listing, filter or error can tell of anything else."""

    def __init__(self, pack: Pack, access: Access) -> None:
        super().__init__(pack.files)
        self._whole = pack
        self.ids = list(access.persona_ids)
        self.info = pack.info.model_copy(update={"modules": access.fields})
        self.limited = access.fields.keys() != pack.info.modules.keys()
        self._fields = {field for names in access.fields.values() for field in names}

    def _as_written(self, persona_id: str) -> Persona:
        persona = self._whole.persona(persona_id)
        # A pack does not say which module a trait comes from, so only a field of the same name vouches for it.
        traits = {name: value for name, value in persona.traits.items() if not self.limited or name in self._fields}
        modules = persona.within(self.info.modules)
        return persona.model_copy(update={"traits": traits, "answers": {}, "modules": modules})


class Roster:
    """What a researcher may learn of the personas. It never gives out a held-out answer."""

    def __init__(self, pack: Pack, rulebook: Rulebook, access: Access) -> None:
        self.rulebook = rulebook
        self.rule_names = list(dict.fromkeys([*rulebook.rules, *STRATEGIES]))
        self._pack = _Reached(pack, access)
        self._access = access

    def _modules(self, persona_id: str) -> Modules:
        self._access.check_persona(persona_id)
        return self._pack.persona(persona_id).modules

    def whole(self, persona_id: str) -> dict[str, object]:
        return {"persona_id": persona_id, "data": self._modules(persona_id), **provenance(self._pack)}

    def rule(self, name: str, persona_id: str | None) -> dict[str, Any]:
        if name not in self.rule_names:
            raise unknown("rule", name, self.rule_names)
        strategy = STRATEGIES.get(name)
        template = self.rulebook.rules[strategy.rule if strategy else name]
        if persona_id is None and "{" in template:
            raise InputError(f"The rule {name!r} needs a persona_id. list_personas gives them.")
        if "{demographics}" in template and "demographics" not in self._access.fields:
            raise InputError(f"The rule {name!r} needs the demographics module, which this server does not serve.")
        modules = {} if persona_id is None else self._modules(persona_id)
        filled = (self.rulebook.system if strategy else self.rulebook.rule)(name, persona_id, modules)
        return {"rule": name, "persona_id": persona_id, "text": filled, **provenance(self._pack)}

    def listing(self, where: Sequence[str], n: int | None, seed: int, offset: int) -> dict[str, Any]:
        about = provenance(self._pack)
        members = select(self._pack, where)
        if n is not None:
            if n > len(members):
                about["warnings"].append(text("fewer_personas", matched=len(members), n=n))
            members = stratified_order(members, seed)[:n]
        if self._pack.limited:
            about["warnings"].append(text("hidden_traits"))
        rows = (member.model_dump(include={"persona_id", "traits"}) for member in members[offset:])
        shown, next_offset = page(enumerate(rows, start=offset))
        paging = {"total": len(members), "next_offset": next_offset}
        return {"personas": shown, **paging, "modules": list(self._access.fields), **about}


def add_persona_tools(server: ToolServer, roster: Roster) -> None:
    def list_personas(
        where: Filters = [],  # noqa: B006 (pydantic copies it)
        n: Annotated[int | None, Field(gt=0)] = None,
        seed: int = 0,
        offset: Offset = 0,
    ) -> Annotated[CallToolResult, PersonaList]:
        return reply(roster.listing(where, n, seed, offset))

    def get_rule(rule: str, persona_id: str | None = None) -> Annotated[CallToolResult, FilledRule]:
        remedy = "Use the rule 'full_framework', which fetches a persona's modules a few at a time."
        return reply(roster.rule(rule, persona_id or None), remedy=remedy)

    server.offer(list_personas, text("list_personas"))
    server.offer(get_rule, text("get_rule", rules=", ".join(roster.rule_names)))
