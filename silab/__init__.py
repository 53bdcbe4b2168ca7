"""Run language-model subjects through experiments and surveys, and score them against people."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from silab.base.version import __version__ as __version__

if TYPE_CHECKING:
    from silab.api.calls import audit, draft, forecast, pilot, review, survey
    from silab.api.fielding.files import field
    from silab.api.findings import analyze, power
    from silab.api.run import Run
    from silab.base.errors import InputError
    from silab.designs.protocols import load_protocols, protocol_index
    from silab.questions.reader import read_answer
    from silab.scoring import aggregate, assess, score_protocol

__all__ = [
    "InputError",
    "Run",
    "aggregate",
    "analyze",
    "assess",
    "audit",
    "draft",
    "field",
    "forecast",
    "load_protocols",
    "pilot",
    "power",
    "protocol_index",
    "read_answer",
    "review",
    "score_protocol",
    "survey",
]

# Loaded on first use, so that `import silab` needs only the standard library.
_HOMES = {
    "api.findings": ("analyze", "power"),
    "api.calls": ("audit", "draft", "forecast", "pilot", "review", "survey"),
    "api.fielding.files": ("field",),
    "api.run": ("Run",),
    "designs.protocols": ("load_protocols", "protocol_index"),
    "questions.reader": ("read_answer",),
    "base.errors": ("InputError",),
    "scoring": ("aggregate", "assess", "score_protocol"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"silab.{home}"), name)
    raise AttributeError(f"module 'silab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
