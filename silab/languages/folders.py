"""English is in `rules/` and `skills/`. Another language is one folder that holds the same two, translated."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from string import Formatter

from silab.base.errors import InputError, unknown
from silab.base.files import bundled, parse_yaml, read_text, validate, write_atomic
from silab.base.paths import home
from silab.languages.language import Language, LanguageFile
from silab.languages.locales import ENGLISH, language_code, name_of, wider_codes

ABOUT_FILE = "language.yaml"
FORECAST_FILE = "rules/forecast/prompt.yaml"
MOST_PHRASES_NAMED = 20  # of one file

_TWO_WORDS = re.compile(r"[a-z]{2,} [a-z]{2,}")
_MARKUP = re.compile(r"\{[^{}]*\}|<[^<>]*>")
_DEFAULT_PEOPLE = re.compile(r"^everyone: .*", re.MULTILINE)
_ABOUT_RESPONDENTS = ("everyone", "subjects", "group", "pack")


def own_folder() -> Path:
    return home() / "languages"


def folders() -> dict[str, Path]:
    """By code. A user's own folder replaces a bundled one."""
    found = (path.parent for root in (bundled("languages"), own_folder()) for path in sorted(root.glob("*/*")))
    return {folder.name.replace("_", "-").lower(): folder for folder in found if not folder.name.startswith(".")}


def about(folder: Path) -> LanguageFile:
    path = folder / ABOUT_FILE
    return validate(LanguageFile, (parse_yaml(read_text(path), path) if path.is_file() else None) or {}, path)


def _files(root: Path) -> dict[str, str]:
    paths = (path for part in ("rules", "skills") for path in sorted((root / part).rglob("[!.]*")))
    return {
        path.relative_to(root).as_posix(): read_text(path).replace("\r\n", "\n")
        for path in paths
        if path.suffix in (".txt", ".yaml")
    }


def _english_files(code: str) -> dict[str, str]:
    """To be translated into that language, whose speakers are not taken for Americans."""
    files = _files(bundled("rules").parent)
    if code != ENGLISH:
        files[FORECAST_FILE] = _DEFAULT_PEOPLE.sub(f"everyone: adults who speak {name_of(code)}", files[FORECAST_FILE])
    return files


def load_language(code: str | None = None) -> Language:
    """Whole: English stands in for whatever is not translated, and is named."""
    files = _english_files(code := language_code(code or ENGLISH))
    if code == ENGLISH:
        return Language(files=files)
    known = folders()
    nearest = next((wider for wider in wider_codes(code) if wider.lower() in known), None)
    folder = known[nearest.lower()] if nearest else None
    translated, in_english = _files(folder) if folder else {}, list[str]()
    if strays := translated.keys() - files.keys():
        raise InputError(f"{folder}: {unknown('file', min(strays), files)}")
    for path, english in files.items():
        text, place = translated.get(path, english), f"{folder}/{path}"
        if path.endswith(".txt"):
            _require_placeholders(text, english, place)
            files[path] = text
            if text.strip() == english.strip():
                in_english.append(path)
            continue
        own = _own_phrases(text, place)
        usable = _explaining_doubt(own) if path == FORECAST_FILE else own
        phrases, lacking = _phrases(usable, parse_yaml(english, path), place)
        files[path] = text if phrases == own else json.dumps(phrases, ensure_ascii=False, indent=1)
        if lacking:
            is_mostly_english = text == english or len(lacking) > MOST_PHRASES_NAMED
            in_english.append(path if is_mostly_english else f"{', '.join(lacking)} in {path}")
    return Language(
        code=code,
        folder=nearest,
        about=about(folder) if folder else LanguageFile(),
        files=files,
        in_english=tuple(in_english),
    )


def _own_phrases(text: str, place: str) -> dict[str, str]:
    own = parse_yaml(text, place) or {}
    if not isinstance(own, dict):
        raise InputError(f"{place}: it must be lines of the form `name: phrase`.")
    return own


def _explaining_doubt(own: Mapping[str, str]) -> Mapping[str, str]:
    """A translation that never asks for a forecaster's doubt is of an earlier prompt. Only its people still fit."""
    if "within_doubts" in own:
        return own
    return {name: phrase for name, phrase in own.items() if name in _ABOUT_RESPONDENTS}


def _phrases(own: Mapping[str, str], english: Mapping[str, str], place: str) -> tuple[dict[str, str], list[str]]:
    """Every phrase, and the names of those that are still English."""
    for name, phrase in own.items():
        if name not in english:
            raise InputError(f"{place}: {unknown('phrase', name, english)}")
        if not isinstance(phrase, str) or not phrase.strip():
            raise InputError(f"{place}: {name} must be text. Put quotes around it, or leave its line out.")
        _require_placeholders(phrase, english[name], f"{place}, {name}")
    copied = {name for name in own if own[name] == english[name] and _TWO_WORDS.search(_MARKUP.sub("|", own[name]))}
    return {**english, **own}, [name for name in english if name not in own or name in copied]


def placeholders(text: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def _require_placeholders(text: str, english: str, place: str) -> None:
    """One that is lost would leave subjects without their persona or their options."""
    wanted = placeholders(english)
    try:
        found = placeholders(text)
    except ValueError as error:
        raise InputError(f"{place}: a brace has no partner ({error}). Write a plain brace twice.") from None
    if found != wanted:
        has, needs = (", ".join(f"{{{name}}}" for name in sorted(names)) or "none" for names in (found, wanted))
        raise InputError(f"{place}: its placeholders are {has}, and must be those of the English: {needs}.")


def start_language(code: str) -> Path:
    """A folder of the user's own, with the nearest wording there is to translate or correct."""
    if (code := language_code(code)) == ENGLISH:
        raise InputError("English is silab's own wording, on which stored runs and calibrations rest.")
    if (folder := own_folder() / code).exists():
        raise InputError(f"{folder} is there already. Edit its files, or remove it to start again.")
    language = load_language(code)
    source = folders()[language.folder.lower()] if language.folder else None
    files = _english_files(code) | (_files(source) if source else {})
    words = language.about.model_dump(mode="json") | {"name": name_of(code)}
    files[ABOUT_FILE] = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in words.items())
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        write_atomic(folder / path, text)
    return folder
