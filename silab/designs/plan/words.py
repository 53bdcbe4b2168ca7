"""The words in words.yaml."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

from silab.base.files import parse_yaml, read_text

Kind = Literal[
    "consent_names",
    "consent",
    "consent_options",
    "own_study",
    "contact",
    "background_names",
    "background",
    "check_names",
    "instructed",
    "screen_names",
    "screen",
    "amount",
    "reasons",
    "pretest_names",
    "asked_again",
    "counterbalance",
    "plain_control",
    "control",
    "absent",
    "code",
    "low_end",
]


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    path = Path(__file__).with_suffix(".yaml")
    lists = parse_yaml(read_text(path), path)
    return {kind: re.compile("|".join(patterns), re.IGNORECASE) for kind, patterns in lists.items()}


def says(kind: Kind, *texts: str) -> bool:
    return any(_patterns()[kind].search(text) for text in texts)
