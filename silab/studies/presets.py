"""The `builtin.*` evaluators: an analysis's figures, as the sections of an `eval.json`."""

from silab.analyses.base import Metrics
from silab.api.run import Run, opened_case, result_of
from silab.recipes.kinds import KINDS, recipe_of

PREFIX = "builtin."
STUDY_EVAL = "study_eval"  # runs the study's own eval.py

# By kind of run. The first is always taken.
PRESETS_OF = {
    kind: [preset for analysis in recipe_of(kind).analyses() for preset in analysis.presets] for kind in KINDS
}
PRESETS = {preset: kind for kind, presets in reversed(PRESETS_OF.items()) for preset in presets}


def measure(run: Run, preset: str) -> Metrics:
    with opened_case(run) as case:
        return result_of(run).metrics(case, preset)
