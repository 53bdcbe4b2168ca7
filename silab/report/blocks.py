"""Results as plain blocks, so that the terminal, the notebook, the chat and the report all say the same."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Notes:
    title: str
    lines: list[str]


Block = Table | Notes
