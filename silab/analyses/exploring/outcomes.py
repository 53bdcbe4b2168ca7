"""A study's view, arranged by outcome."""

from collections.abc import Sequence
from dataclasses import replace

from silab.analyses.answer.effects import main_effects
from silab.analyses.answer.fitting import heading
from silab.analyses.base import Lead
from silab.analyses.effects.effect import Effect
from silab.analyses.effects.showing.plot import MOST_EFFECTS_DRAWN, MOST_FIGURES
from silab.analyses.exploring.arms import arms_ranked, outcome_plot
from silab.analyses.exploring.planner import planner_of
from silab.analyses.exploring.versions import versions_in
from silab.designs.model import Design
from silab.display.views import Gallery, OutcomeView, View

MOST_EFFECTS = 400  # of all outcomes together


def explorable(view: View, lead: Lead, design: Design, setting: str) -> View:
    """Each outcome takes its own figures from the galleries. `lead` must have passed the gate."""
    effects = main_effects(lead.effects)
    by_outcome: dict[str, list[Effect]] = {}
    for effect in effects:
        by_outcome.setdefault(effect["id"], []).append(effect)
    outcomes: dict[str, OutcomeView] = {}
    room = MOST_EFFECTS
    for name, own in list(by_outcome.items())[:MOST_FIGURES]:
        room -= min(len(own), MOST_EFFECTS_DRAWN)
        if room < 0:
            break
        outcomes[name] = _outcome(name, own, view, lead, setting)
    galleries = [
        replace(gallery, figures=[figure for figure in gallery.figures if figure.outcome not in outcomes])
        for gallery in view.galleries
    ]
    if view.headline and outcomes and (len(by_outcome) > 1 or len(effects) < len(lead.effects)):
        galleries.insert(0, Gallery("All effects in one figure", "", [view.headline]))
    return replace(
        view,
        galleries=galleries,
        outcomes=list(outcomes.values()),
        other_outcomes=len(by_outcome) - len(outcomes),
        versions=versions_in(design),
    )


def _outcome(name: str, effects: Sequence[Effect], view: View, lead: Lead, setting: str) -> OutcomeView:
    effects = arms_ranked(effects)
    title = heading(name, effects, lead.wording)
    figures = [figure for gallery in view.galleries for figure in gallery.figures if figure.outcome == name]
    if plot := outcome_plot(effects, setting):
        figures.insert(0, plot)
    people_answered = any(effect["sample"] == "people" or "human" in effect for effect in effects)
    planner = None if lead.no_sizes or people_answered else planner_of(effects[:MOST_EFFECTS_DRAWN], lead.people)
    return OutcomeView(title, figures, planner)
