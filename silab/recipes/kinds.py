"""The kinds of run, by the name stored in a manifest."""

from collections.abc import Collection
from importlib import import_module
from typing import Any

from silab.base.errors import InputError
from silab.recipes.base import Recipe

# The module of that name has the recipe, such as `Audit`, and its options, such as `AuditOptions`.
KINDS = ("audit", "survey", "pilot", "forum", "forecast", "bank", "coding", "review", "draft")
IN_CHAT = ("audit", "survey", "pilot", "forecast", "bank")
FORECASTING = ("forecast", "bank")
WITH_EFFECTS = ("pilot", "forecast")  # they are compared by their effects, and the others by their scores
IN_STUDIES = ("forum", "audit", "survey", "pilot", "forecast", "bank", "review", "draft")  # a coding is part of a pilot


def declared(kind: str, suffix: str = "") -> Any:
    if kind not in KINDS:
        raise InputError(f"This silab does not know runs of kind {kind!r}. Upgrade it.")
    return getattr(import_module(f"silab.recipes.{kind}"), f"{kind.capitalize()}{suffix}")


def recipe_of(kind: str) -> type[Recipe]:
    recipe: type[Recipe] = declared(kind)
    return recipe


def kind_meant(given: Collection[str]) -> str:
    """By a chat that gives these options and names no kind."""
    return "pilot" if "design" in given else "audit"
