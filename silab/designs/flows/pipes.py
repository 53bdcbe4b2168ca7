"""Piped text: `${e://Field/name}`, and the arithmetic of `$e{ ... }`."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from silab.designs.flows.html_text import MARK, mark
from silab.questions.forms import number_text
from silab.questions.logic import as_number

PIPE = re.compile(r"\$\{\s*([A-Za-z]+://[^{}]*)\}")
FIELD = "e://Field/"
MOST_SUM = 2000  # characters

_SUM = re.compile(r"\$e\{([^{}]*)\}")
_BARE = re.compile(r"\b[a-z]+://[^\s(),]+")
_ANSWER = re.compile(r"q://(?:(x?\d+)_)?([^/#]+)(?:#(\w+))?/(.*)", re.DOTALL)
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: math.fmod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def _rounded(number: float, places: float = 0) -> float:
    """Halves go away from zero."""
    scale = math.pow(10, places)
    return math.copysign(math.floor(round(abs(number) * scale, 9) + 0.5) / scale, number)


_FUNCTIONS: dict[str, Callable[..., float]] = {
    "round": _rounded,
    "abs": abs,
    "min": min,
    "max": max,
    "ln": math.log,
    **{name: getattr(math, name) for name in ("sqrt", "floor", "ceil", "exp", "log", "sin", "cos", "tan")},
}


def piped(locator: str) -> str:
    return f"${{{locator}}}"


def field_named(locator: str) -> str | None:
    return unquote(locator.removeprefix(FIELD)).strip() if locator.startswith(FIELD) else None


def answer_named(locator: str) -> tuple[str, str, str, list[str]] | None:
    """Its lap, item, part and what is asked of it."""
    found = _ANSWER.fullmatch(locator)
    return (found[1] or "", found[2], found[3] or "", found[4].partition("?")[0].split("/")) if found else None


@lru_cache(maxsize=8192)
def locators(text: str) -> tuple[str, ...]:
    if "$" not in text:
        return ()
    return (
        *map(str.strip, PIPE.findall(text)),
        *(locator for sum_ in _SUM.findall(PIPE.sub("", text)) for locator in _BARE.findall(sum_)),
    )


def fields_in(text: str) -> Iterator[str]:
    return filter(None, map(field_named, locators(text)))


def items_in(text: str) -> Iterator[str]:
    return (found[1] for found in map(answer_named, locators(text)) if found)


def fill(text: str, read: Callable[[str], str]) -> str:
    """What is piped in is not read again, so a subject's words stay words."""
    if "$" not in text:
        return text

    def replaced(found: re.Match[str]) -> str:
        return read(found[2].strip()) if found[1] is None else _sum(found[1], read)

    return re.sub(rf"\$e\{{((?:[^{{}}$]|\$\{{[^{{}}]*\}})*)\}}|{PIPE.pattern}", replaced, text)


def _sum(text: str, read: Callable[[str], str]) -> str:
    gaps: list[str] = []

    def number(found: re.Match[str]) -> str:
        value = read(found[0])
        gaps.extend(gap[0] for gap in MARK.finditer(value))
        return f"({as_number(value) or 0.0!r})"

    written = _BARE.sub(number, PIPE.sub(r" \1 ", text.replace("&nbsp;", " "))).replace("^", "**")
    try:
        value = _value(ast.parse(" ".join(written.split()), mode="eval").body) if len(written) < MOST_SUM else math.nan
    except ZeroDivisionError:
        return ""
    except (SyntaxError, ValueError, KeyError, TypeError, OverflowError, RecursionError, MemoryError):
        value = math.nan
    if gaps or not math.isfinite(value):
        return gaps[0] if gaps else mark("pipe", f"the sum {text.strip()[:60]}")
    return number_text(float(f"{value:.14g}"))


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int(number) | float(number)):
            return float(number)
        case ast.BinOp():
            return _OPERATORS[type(node.op)](_value(node.left), _value(node.right))
        case ast.UnaryOp():
            return _OPERATORS[type(node.op)](_value(node.operand))
        case ast.Call(func=ast.Name(id=name)):
            return float(_FUNCTIONS[name](*map(_value, node.args)))
    raise ValueError(node)


def named(text: str) -> str:
    """With each pipe as a short name in braces, for a text that stands for every subject's."""

    def name(found: re.Match[str]) -> str:
        answer = answer_named(found[1])
        return f"{{{field_named(found[1]) or (answer[1] if answer else found[1].partition('://')[2])}}}"

    return _SUM.sub("{a sum}", PIPE.sub(name, re.sub(r"\$e\{(?:[^{}$]|\$\{[^{}]*\})*\}", "{a sum}", text)))
