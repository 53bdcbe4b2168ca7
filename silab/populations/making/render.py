"""From a respondent's cells to a persona."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import TypeVar

from silab.populations.making.mapping import NARRATIVE_MODULE, PLACEHOLDER, ColumnCoding, Respondent, SurveyMapping
from silab.populations.packs import PackInfo, Persona

NARRATIVE_FIELD = "summary"
LEAST_ID_DIGITS = 3

_Module = TypeVar("_Module")
_Wording = tuple[str, str, Callable[[str], str | None]]  # a name, its column, and the words for a code


class Renderer:
    """Turns cells into personas. Real and generated respondents both come through here."""

    def __init__(self, mapping: SurveyMapping, count: int) -> None:
        self._mapping = mapping
        self._digits = max(LEAST_ID_DIGITS, len(str(count)))
        self._modules = {module: self._wordings(fields) for module, fields in mapping.modules.items()}
        self._traits = self._wordings(mapping.traits)
        self._items = self._wordings({item.id: item.coding() for item in mapping.items})

    def _wordings(self, codings: Mapping[str, ColumnCoding]) -> list[_Wording]:
        words = self._mapping.words
        return [
            (name, coding.column, lru_cache(maxsize=256)(partial(words, coding))) for name, coding in codings.items()
        ]

    def info(self, columns: set[str], *, name: str, generated: bool, source: str) -> PackInfo:
        """The pack's description, with the fields and items that come from `columns`."""
        modules = {
            module: tuple(field for field, coding in fields.items() if coding.column in columns)
            for module, fields in self._mapping.modules.items()
        }
        modules = self._with_narrative(modules, (NARRATIVE_FIELD,) if self._mapping.narrative else ())
        items = tuple(item.item() for item in self._mapping.items if item.column in columns)
        return PackInfo(name=name, generated=generated, source=source, modules=modules, items=items)

    def persona(self, number: int, cells: Respondent, weight: float = 1) -> Persona:
        mapping = self._mapping
        modules = {module: self._texts(fields, cells) for module, fields in self._modules.items()}
        story = self._story({name: text for fields in modules.values() for name, text in fields.items()})
        traits: dict[str, float | str] = dict(self._texts(self._traits, cells))
        for name in traits:
            cell = cells[mapping.traits[name].column]
            if isinstance(cell, str) and (value := mapping.trait(mapping.traits[name], cell)) is not None:
                traits[name] = value
        return Persona(
            persona_id=f"{mapping.id_prefix}_{number:0{self._digits}}",
            weight=weight,
            traits=traits,
            answers=self._texts(self._items, cells),
            modules=self._with_narrative(modules, {NARRATIVE_FIELD: story} if story else {}),
        )

    @staticmethod
    def _texts(wordings: list[_Wording], cells: Respondent) -> dict[str, str]:
        texts = {}
        for name, column, words in wordings:
            cell = cells.get(column, ())
            if text := words(cell) if isinstance(cell, str) else "; ".join(filter(None, map(words, cell))):
                texts[name] = text
        return texts

    def _story(self, texts: Mapping[str, str]) -> str:
        sentences = []
        for line in self._mapping.narrative:
            usable = (sentence for sentence in line if all(name in texts for name in PLACEHOLDER.findall(sentence)))
            if sentence := next(usable, None):
                sentences.append(PLACEHOLDER.sub(lambda found: texts[found[1]], sentence))
        return " ".join(sentences)

    @staticmethod
    def _with_narrative(modules: Mapping[str, _Module], narrative: _Module) -> dict[str, _Module]:
        """The modules that hold anything, with the narrative second."""
        first, *rest = modules.items()
        return {name: fields for name, fields in (first, (NARRATIVE_MODULE, narrative), *rest) if fields}
