"""A pack: a folder with `pack.yaml` and one JSON file a persona."""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

from pydantic import Field

from silab.base.errors import InputError, unknown
from silab.base.files import Folder, Record, bundled, parse_json, parse_yaml, validate
from silab.base.gate import reading_private, without_contacts
from silab.base.paths import user_path
from silab.questions.question import Question

BUNDLED_PACK = "anes"
PACK_FILE = "pack.yaml"
GENERATED_NOTE = "These personas are generated from survey statistics. None is a real person."

Modules = dict[str, dict[str, str]]  # module, field, plain words
Scope = Mapping[str, tuple[str, ...]]  # the fields within reach, by module


class PackItem(Question):
    """A held-out survey question."""

    domain: str = "other"
    stand_in: str | None = None  # says what this item stands in for


class PackInfo(Record):
    format: Literal[1] = 1
    name: str
    generated: bool
    source: str = ""
    modules: dict[str, tuple[str, ...]]  # module to field names
    items: tuple[PackItem, ...] = ()

    @property
    def is_american(self) -> bool:
        """Whether it was built or generated from the one survey that silab has a mapping for."""
        return "American National Election Studies" in self.source


class Member(Record):
    """What the researcher's side knows of a persona. No subject tool serves any of it."""

    persona_id: str
    weight: float = Field(default=1.0, ge=0)
    traits: dict[str, float | str] = {}  # age, gender, education, party, region and so on, to stratify and filter by
    answers: dict[str, str] = {}  # held-out item id to the label chosen
    # In a pack made from margins, its row in each of their tables.
    quotas: tuple[int, ...] = Field(default=(), exclude_if=lambda rows: not rows)


class Persona(Member):
    modules: Modules

    def within(self, scope: Scope) -> Modules:
        """The fields that `scope` reaches, leaving out modules in which this persona has none."""
        reached = {}
        for module, fields in scope.items():
            known = self.modules.get(module, {})
            reached[module] = {field: known[field] for field in fields if field in known}
        return {module: fields for module, fields in reached.items() if fields}


def _without_contacts(persona: Persona) -> Persona:
    """A mapping written by hand may let through what a respondent typed."""
    modules = {
        module: {field: without_contacts(text) for field, text in fields.items()}
        for module, fields in persona.modules.items()
    }
    return persona.model_copy(update={"modules": modules, "traits": _traits_without_contacts(persona)})


def _traits_without_contacts(member: Member) -> dict[str, float | str]:
    return {name: without_contacts(value) if isinstance(value, str) else value for name, value in member.traits.items()}


class Pack:
    """Reads personas on demand, so that memory does not grow with their text."""

    def __init__(self, files: Mapping[str, str], source: object = "pack") -> None:
        self.files = files
        self._source = source
        place = f"{source}/{PACK_FILE}"
        self.info = validate(PackInfo, parse_yaml(files[PACK_FILE], place), place)
        self.ids = sorted(name.removesuffix(".json") for name in files if name.endswith(".json"))
        if not self.ids:
            raise InputError(f"{source}: the pack has no persona files.")
        self._known = frozenset(self.ids)
        self.persona = lru_cache(maxsize=256)(self._read)

    def _read(self, persona_id: str) -> Persona:
        persona = self._as_written(persona_id)
        return persona if self.info.generated else _without_contacts(persona)

    def _member(self, persona_id: str) -> Member:
        """Without masking its modules, which would take as long as reading it."""
        persona = self._as_written(persona_id)
        fields = {name: getattr(persona, name) for name in Member.model_fields}
        if not self.info.generated:
            fields["traits"] = _traits_without_contacts(persona)
        return Member(**fields)

    def _as_written(self, persona_id: str) -> Persona:
        if persona_id not in self._known:
            raise unknown("persona", persona_id, self.ids)
        place = f"{self._source}/{persona_id}.json"
        with reading_private(public=" ".join(Persona.model_fields)):
            persona = validate(Persona, parse_json(self.files[f"{persona_id}.json"], place), place)
            if persona.persona_id != persona_id:
                raise InputError(f"{place}: its persona_id is {persona.persona_id!r}. Make it match the file's name.")
        return persona

    def __iter__(self) -> Iterator[Persona]:
        return map(self.persona, self.ids)

    @cached_property
    def members(self) -> dict[str, Member]:
        return {persona_id: self._member(persona_id) for persona_id in self.ids}


def load_pack(name: str | Path = BUNDLED_PACK) -> Pack:
    """The bundled pack by its name, or the pack in a folder."""
    folder = bundled("personas") if name == BUNDLED_PACK else user_path(name)
    if not (folder / PACK_FILE).is_file():
        raise InputError(f"No pack at {str(name)!r}. Give {BUNDLED_PACK!r} or a folder that holds a {PACK_FILE}.")
    return Pack(Folder(folder, PACK_FILE, "*.json"), folder)


@reading_private()
def check_held_out(pack: Pack) -> None:
    """Refuse a pack whose answers could not be compared, before any is paid for."""
    for item in pack.info.items:
        if not (item.options or item.scale):
            raise InputError(f"Pack {pack.info.name}: the held-out item {item.id} needs `options` or `scale`.")
        labels = {*item.choices, *item.off_scale, None}
        for member in pack.members.values():
            if member.answers.get(item.id) not in labels:
                raise InputError(
                    f"Pack {pack.info.name}, {member.persona_id}.json: {member.answers[item.id]!r} is not an answer"
                    f" to {item.id}. Use a label from pack.yaml, or leave the answer out."
                )
