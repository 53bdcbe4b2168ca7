"""A questionnaire's JavaScript, in an engine that has no files, no network and no clock. `page.js` is its browser."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypedDict

from silab.base.errors import InputError

MOST_SECONDS = 1
MOST_MEGABYTES = 32

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|(?<![:\"'\\])//[^\n]*", re.DOTALL)
_EMPTY = re.compile(r"(?:Qualtrics\.SurveyEngine\.addOn\w+\(function\(\w*\)\{\}\);?)*")
_SETS = re.compile(r"(?:set|add)(?:JS)?EmbeddedData")
_DECLARED = re.compile(r"(?:\b(?:function|var|let|const|class)\s+|window\.)([\w$]+)")
_NAME = re.compile(r"(?:(?<![\w$.\"'#-])|(?<=window\.))[\w$]{2,}(?![\w$\"':-])")
_WRITES = re.compile(
    r"inner(?:HTML|Text)|textContent|\.(?:html|text|val|append|prepend|after|before|update|insert|write)\w*\("
    r"|\.(?:show|hide|toggle|remove)\(|attr\(.src|hideChoices|setChoice"
    r"|display|visibility|\.src\b|\.value\s*=[^=]|\.checked\s*=[^=]|fadeIn|fetch\(|ajax|XMLHttp|getContext"
)


class ItemOnPage(TypedDict):
    """An item on the page, before its script has run or after."""

    id: str
    html: str
    script: str
    hidden: bool
    choices: list["PlacedChoice"]
    value: str | None  # of its text box, if it is one


class PlacedChoice(TypedDict):
    key: str
    html: str
    type: str
    hidden: bool
    checked: bool
    value: str


class Ran(TypedDict):
    items: list[ItemOnPage]
    fields: dict[str, str]  # those that were set
    faults: dict[str, str]  # by item


@lru_cache(maxsize=1024)
def is_empty(script: str) -> bool:
    return _EMPTY.fullmatch("".join(_COMMENT.sub("", script).split())) is not None


@lru_cache(maxsize=1024)
def sets_fields(script: str) -> bool:
    return _SETS.search(_COMMENT.sub("", script)) is not None


@lru_cache(maxsize=1024)
def makes_content(script: str) -> bool:
    """As opposed to styling the page, timing it or pressing Next."""
    return sets_fields(script) or _WRITES.search(_COMMENT.sub("", script)) is not None


def calls_on(scripts: Sequence[str], library: str) -> bool:
    """Whether these use a name that the library declares and they do not."""
    declared = set(_DECLARED.findall(library))
    return any(declared.intersection(_NAME.findall(script)).difference(_DECLARED.findall(script)) for script in scripts)


@cache
def has_engine() -> bool:
    return find_spec("quickjs") is not None


@cache
def _browser() -> str:
    return Path(__file__).with_name("page.js").read_text(encoding="utf-8")


class ScriptEngine:
    """One subject's. What a script defines stays for later pages, as it does in Qualtrics."""

    def __init__(self, seed: int) -> None:
        import quickjs

        self._context = quickjs.Context()
        self._context.set_memory_limit(MOST_MEGABYTES << 20)
        self._context.set_time_limit(MOST_SECONDS)
        self._context.eval(f"{_browser()}({seed % 2**32})")

    def call(self, event: str, items: Sequence[ItemOnPage], fields: Mapping[str, str], names: str) -> Ran:
        """`event` is "load" or "submit". `names` says whose scripts these are."""
        import quickjs

        try:
            ran: Any = json.loads(self._context.eval(f"__silab.{event}({json.dumps(items)}, {json.dumps(fields)})"))
        except (quickjs.JSException, MemoryError) as error:
            ran = {"faults": {"": "interrupted" if "interrupted" in str(error) else "out of memory"}}
        for fault in ran["faults"].values():
            if "interrupted" in fault or "out of memory" in fault:
                limit = f"{MOST_SECONDS} second" if "interrupted" in fault else f"{MOST_MEGABYTES} MB of memory"
                raise InputError(f"The script of {names} passed the limit of {limit}. Mend or remove it in a copy.")
        found: Ran = ran
        return found
