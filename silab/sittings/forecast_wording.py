"""The phrases of a forecaster's prompt."""

from collections.abc import Mapping
from contextlib import suppress

from silab.base.errors import InputError
from silab.base.files import Folder, bundled
from silab.base.seeds import digest
from silab.languages.language import CONJOINT_PROMPT, Language
from silab.languages.locales import ENGLISH, date_text
from silab.prompts.rules import fill, read_phrases
from silab.questions.forms import Number, number_text

PROMPT_FILE = "prompt.yaml"
LAYOUT = 3  # raise it when a change to the code changes what a forecaster reads


def prompt_files(language: Language = Language()) -> Mapping[str, str]:
    if not language.is_english:
        return {PROMPT_FILE: language.within("rules/forecast")[PROMPT_FILE]}
    return Folder(bundled("rules") / "forecast", PROMPT_FILE)


def conjoint_files(language: Language) -> Mapping[str, str]:
    """A conjoint's own phrases, for a `Wording` of their own."""
    return {PROMPT_FILE: language.files[CONJOINT_PROMPT]}


class Wording:
    def __init__(self, files: Mapping[str, str], language: Language = Language()) -> None:
        self._code = language.code
        self._phrases = read_phrases(f"forecast/{PROMPT_FILE}", files[PROMPT_FILE])
        self.version = digest(LAYOUT, self._phrases)[:8]

    def __call__(self, phrase: str, /, **values: object) -> str:
        """With the phrase's own spaces and line breaks, which `fill` would strip."""
        return fill(f"|{self._phrases[phrase]}|", **values)[1:-1]

    def date(self, date: str | None) -> str:
        if date and self._code != ENGLISH:
            with suppress(InputError):  # a forecast's date may be any words
                date = date_text(date, self._code)
        return self("date", date=date) if date else ""

    def range(self, number: Number | None) -> str:
        words = ""
        if number and number.min is not None:
            words += self("from", min=number_text(number.min))
        if number and number.max is not None:
            words += self("up_to", max=number_text(number.max))
        return words
