"""Curves, demand and values in money, for subjects and for people. Trends are among the other effects."""

from silab.analyses.base import Analysis, Case
from silab.analyses.curves.blocks import amount_cautions, answer_blocks, other_blocks
from silab.analyses.curves.demand import requests_about_prices
from silab.analyses.curves.observed import add_observed
from silab.analyses.curves.results import AmountFigures
from silab.analyses.curves.view import amounts_view
from silab.analyses.curves.worth import requests_about_attributes
from silab.analyses.effects.estimands import estimands_of
from silab.analyses.effects.trends import ordered_factors
from silab.designs.levels.ordered import prices_among, unread_prices
from silab.display.blocks import Block
from silab.display.views import View
from silab.evidence.observations import PEOPLE


class Curves(Analysis[AmountFigures]):
    key = "amounts"
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        if len(case.designs) != 1 or case.designs[0].within:
            return False
        (design,), attributes = case.designs, case.samples[0].attributes
        levels = attributes.levels if attributes else {}
        if design.declared.analysis.buys or prices_among(design, levels):
            return True
        if unread_prices(design) or requests_about_attributes(design, levels):
            return True
        return any(any(ordered_factors(design, each.variable.cells, each.contrasts)) for each in estimands_of(design))

    def run(self, case: Case) -> AmountFigures:
        (design,), first = case.designs, case.samples[0]
        estimands = estimands_of(design)
        every = [(samples.own, samples.strategy, samples.whose) for samples in case.samples]
        if first.people is not None:
            every.append((first.people, PEOPLE, PEOPLE))
        found = AmountFigures(curves=[], demand=[], worth=[], requests=requests_about_prices(design, estimands))
        for sample, strategy, whose in every:
            add_observed(found, sample, estimands, first.attributes, strategy, whose)
        if first.attributes:
            found["requests"] += requests_about_attributes(design, first.attributes.levels)
        return found

    def answer(self, found: AmountFigures) -> list[Block]:
        return answer_blocks(found)

    def cautions(self, found: AmountFigures) -> list[str]:
        return amount_cautions(found)

    def blocks(self, found: AmountFigures) -> list[Block]:
        return other_blocks(found)

    def view(self, case: Case, found: AmountFigures) -> View:
        return amounts_view(found, case.setting)

    def shareable(self, case: Case, found: AmountFigures) -> AmountFigures:
        return found
