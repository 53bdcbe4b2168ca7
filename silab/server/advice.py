"""Advice in a chat's words: its tools and their arguments, where a terminal has commands and flags."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from silab.base.errors import InputError

TOOLS = {"power": "analyze_run", "analyze": "analyze_run", "field": "field_study"}
FLAGS = (
    *("n", "effect", "question", "sd", "alpha", "power", "screened", "failed", "asked"),
    *("by", "human", "answer", "prolific-code"),
)

_COMMAND = re.compile(rf"`silab ({'|'.join(TOOLS)})(?: (--[a-z]+))?`")
_FLAG = re.compile(rf"(?<![\w`-])--({'|'.join(FLAGS)})(?![\w-])(?: [A-Z]{{2,}}\b)?( (?=--))?")
_FOR_A_TERMINAL = re.compile(r"\bsilab [a-z]+ [^`]*--")


def in_chat_words(line: str) -> str:
    """A command that no tool stands for keeps its flags."""
    line = _COMMAND.sub(_as_tool, line)
    return line if _FOR_A_TERMINAL.search(line) else _FLAG.sub(_as_argument, line)


@contextmanager
def errors_in_chat_words() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(in_chat_words(str(error))) from error


def _as_tool(command: re.Match[str]) -> str:
    name, flag = command.groups()
    return f"`{TOOLS[name]}` and its {flag}" if flag else f"`{TOOLS[name]}`"


def _as_argument(flag: re.Match[str]) -> str:
    name, is_followed = flag.groups()
    return f"`{name.replace('-', '_')}`" + (" and " if is_followed else "")
