"""What the server tells a researcher's chat, from `texts.yaml`."""

from functools import cache
from pathlib import Path
from typing import Any

from silab.base.files import parse_yaml, read_text
from silab.prompts.rules import fill


@cache
def _texts() -> dict[str, Any]:
    path = Path(__file__).with_suffix(".yaml")
    return dict(parse_yaml(read_text(path), path))


def text(name: str, /, **values: object) -> str:
    """A text that is given no values is no template, so it may hold braces."""
    written: str = _texts()[name]
    return fill(written, **values) if values else written.strip()


def tool_titles() -> dict[str, str]:
    return dict(_texts()["titles"])
