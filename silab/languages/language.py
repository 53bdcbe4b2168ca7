"""A language as a run keeps it: all of silab's wording, and the words by which replies are read."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from pydantic import Field, PositiveFloat

from silab.base.files import Record, parse_yaml
from silab.languages.locales import ENGLISH, name_of

LANGUAGE = "language"  # a folder of a run's content, and a key of its settings
MOST_NAMED = 8
OWN_PROMPTS = ("review", "draft")  # kinds of run with a prompt that no other reads
CONJOINT_PROMPT = "rules/forecast/conjoint.yaml"  # only a forecast of a conjoint reads it

Words = Annotated[tuple[Annotated[str, Field(pattern=r"\w", max_length=200)], ...], Field(max_length=500)]


class LanguageFile(Record):
    """A folder's language.yaml. languages/README.md describes each key."""

    name: str = ""
    translated: str = ""
    titles: dict[str, str] = {}
    leads: Words = ()
    roughly: Words = ()
    units: Words = ()
    multipliers: dict[Annotated[str, Field(pattern=r"\w")], PositiveFloat] = {}
    joins: Words = ()
    refusals: Words = ()
    dont_know: Words = ()
    unsure: Words = ()
    no_answer: Words = ()
    catch_all: Words = ()


class Language(Record):
    code: str = ENGLISH
    folder: str | None = None  # the code of the folder that words it
    about: LanguageFile = LanguageFile()
    files: dict[str, str] = {}  # by their English file's path, such as rules/phrases.yaml
    in_english: tuple[str, ...] = ()  # the files and phrases that its folder lacks

    @property
    def is_english(self) -> bool:
        return self.code == ENGLISH

    def within(self, folder: str) -> dict[str, str]:
        """By name, the files that lie directly in a folder."""
        paths = ((path.rpartition("/"), text) for path, text in self.files.items())
        return {name: text for (parent, _, name), text in paths if parent == folder}

    def phrases(self, path: str) -> dict[str, str]:
        return dict(parse_yaml(self.files[path], path))

    def notes(self) -> Iterator[str]:
        if self.folder:
            made = f" ({self.about.translated})" if self.about.translated else ""
            yield f"silab's own wording is in {self.about.name or name_of(self.folder)}{made}."

    def warnings(self, kind: str | None = None) -> Iterator[str]:
        """For a run of that kind, or else for any."""
        unread = tuple(f"rules/{name}/prompt.yaml" for name in OWN_PROMPTS if kind and name != kind)
        if kind:
            unread += (CONJOINT_PROMPT,)
        in_english = [place for place in self.in_english if not place.endswith(unread)]
        if not self.folder and not self.is_english:
            yield (
                f"silab has no wording in {name_of(self.code)}, so its rules, instructions, tools and forecast prompt"
                f" are in English. To translate them, start with `silab languages new {self.code}`."
            )
        elif in_english:
            rest = len(in_english) - MOST_NAMED
            named = "; ".join(in_english[:MOST_NAMED])
            if rest > 0:
                named += f"; and {rest:,} more"
            yield f"These are in English, as the folder for {self.folder} does not translate them: {named}."


def kept_languages(content: Mapping[str, Mapping[str, str]]) -> dict[str, Language]:
    """By code, those of a run's content."""
    return {
        language.code: language for language in map(Language.model_validate_json, content.get(LANGUAGE, {}).values())
    }


def language_content(*languages: Language) -> dict[str, dict[str, str]]:
    return (
        {LANGUAGE: {f"{language.code}.json": language.model_dump_json(indent=1) for language in languages}}
        if languages
        else {}
    )
