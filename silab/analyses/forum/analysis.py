"""Who did what on a forum, how they wrote, and what they said when asked."""

from typing import cast, get_args

from silab.analyses.base import Analysis, Case, Metrics
from silab.analyses.forum.blocks import forum_blocks
from silab.analyses.forum.measures import FORMAT, ForumFigures, activity, history_of, probes, style
from silab.designs.scenarios import ProbeType
from silab.display.blocks import Block

_PROBE_TYPES = {f"probe_{name}_detailed": name for name in get_args(ProbeType)}


class ForumAnalysis(Analysis[ForumFigures]):
    presets = (
        *("style_metrics", "activity_summary", "action_metrics_detailed"),
        *("probe_summary", "probe_metrics_detailed", *_PROBE_TYPES),
    )

    def applies(self, case: Case) -> bool:
        return case.stage is not None

    def run(self, case: Case) -> ForumFigures:
        assert case.stage
        history = history_of(case.stage, case.answers)
        return {"format": FORMAT, "activity": activity(history), "style": style(history), "probes": probes(history)}

    def blocks(self, found: ForumFigures) -> list[Block]:
        return forum_blocks(found)

    def metrics(self, case: Case, found: ForumFigures, preset: str) -> Metrics:
        assert case.stage
        if preset in _PROBE_TYPES:
            return cast(Metrics, probes(history_of(case.stage, case.answers), _PROBE_TYPES[preset]))
        if preset == "style_metrics":  # with the counts of actions, which say how much writing the measures rest on
            return cast(
                Metrics, {**found["style"], "summary": found["activity"]["summary"] | found["style"]["summary"]}
            )
        whole = found["probes"] if preset.startswith("probe") else found["activity"]
        if preset.endswith("detailed"):
            return cast(Metrics, whole)
        return {"aggregated": whole["aggregated"], "summary": whole["summary"]}
