"""One arm of one phase: the figures for any of its personas and items."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from silab.analyses.accuracy.results import Agreement, DistributionFit, WithBaselines
from silab.analyses.accuracy.tallies import ArmTally
from silab.evidence.held_out import BASELINES, HeldOut, HeldOutPeople
from silab.stats import agreement
from silab.stats.agreement import MEASURES, Credit, normalised, persona_means
from silab.stats.paired import Floats, PairedTest, interval, mean, paired_test

LEAST_IN_PARTY = 2
LEAST_GAP = 1e-9  # below this, gaps have cancelled and only rounding is left


class StrategyArm:
    """The arms of a phase share `people`, so that their rows line up. A persona's repeats are averaged item by item."""

    def __init__(
        self, phase: int | None, strategy: str, tally: ArmTally, people: HeldOutPeople, held_out: HeldOut
    ) -> None:
        self.phase, self.strategy, self.tally, self.people, self._held_out = phase, strategy, tally, people, held_out
        said, self.asked = tally.by_item(people.ids)
        self.usable = np.column_stack([counts.sum(axis=1) for counts in said]).round()
        self._shares = list(map(normalised, said))
        self.credit = self._credit(self._shares)

    def _credit(self, shares: Sequence[Floats]) -> dict[str, Credit]:
        steps = (columns.steps for columns in self._held_out.items)
        items = list(map(agreement.credit, shares, self.people.truth, steps))
        credits = {}
        for measure in MEASURES:
            by_item = [item[measure] for item in items]
            credits[measure] = Credit(*map(np.column_stack, zip(*by_item, strict=True)))
        return credits

    def widest(self, measure: str, items: Sequence[int] | slice = slice(None)) -> float:
        """The highest figure that a persona can have."""
        steps = np.array([columns.steps for columns in self._held_out.items])[items]
        return float(steps.max(initial=2) - 1) if measure == "mean_error" else 1.0

    def lead_over(self, other: "StrategyArm", measure: str, items: Sequence[int] | slice = slice(None)) -> Floats:
        """Each persona's difference, on the items that count in both arms."""
        ours, theirs = self.credit[measure], other.credit[measure]
        return persona_means((ours.value - theirs.value)[:, items], (ours.weight * theirs.weight)[:, items])

    def against(self, baseline: str) -> PairedTest:
        """The test of its lead in exact match."""
        ours = self.credit["exact_match"]
        leads = persona_means(ours.value - self.people.baselines[baseline]["exact_match"], ours.weight)
        return paired_test(leads, self._held_out.mutual_variance(baseline, self.people.ids, ours.weight))

    def match_if_unusable_is_wrong(self) -> float | None:
        matches = self.credit["exact_match"].value * agreement.ratio(self.usable, self.asked)
        return mean(persona_means(matches, (self.asked > 0).astype(float)))

    def match_of_likeliest(self) -> float | None:
        best = self._credit(list(map(agreement.likeliest, self._shares)))["exact_match"].value
        return mean(persona_means(best, self.credit["exact_match"].weight)) if self.tally.probabilities else None

    def accuracy(self, rows: Sequence[int], items: Sequence[int]) -> Agreement:
        part = np.ix_(rows, items)

        def measured(measure: str) -> WithBaselines:
            values, weights = self.credit[measure]
            own, top = persona_means(values[part], weights[part]), np.inf if measure == "mean_error" else 1
            found = WithBaselines(mean=mean(own), interval=interval(own, 0, top, (0, self.widest(measure, items))))
            for name in BASELINES:
                if earned := self.people.baselines.get(name):
                    found[name] = mean(persona_means(earned[measure][part], weights[part]))
            return found

        return {
            "personas": int(self.usable[part].any(axis=1).sum()),
            "answers": int(self.asked[part].sum()),
            "usable": int(self.usable[part].sum()),
            "exact_match": measured("exact_match"),
            "within_one": measured("within_one"),
            "mean_error": measured("mean_error"),
        }

    def shape(self, rows: Sequence[int], items: Sequence[int]) -> DistributionFit:
        """Simulated against real answers of the same respondents, item by item, then averaged over the items."""
        found = [self._item_shape(np.array(rows), item) for item in items]

        def averaged(name: str) -> float | None:
            return mean(np.array([figures.get(name, np.nan) for figures in found]))

        simulated, real = (sum(figures.get(name, 0) for figures in found) for name in ("variance", "real_variance"))
        gap, real_gap = averaged("party_gap"), averaged("real_party_gap")
        return {
            "distance": averaged("distance"),
            "chance_distance": averaged("chance_distance"),
            "strangers_distance": averaged("strangers_distance"),
            "party_gap": gap,
            "real_party_gap": real_gap,
            "spread_ratio": (simulated / real) ** 0.5 if real else None,
            "party_gap_ratio": gap / real_gap if gap is not None and real_gap and real_gap > LEAST_GAP else None,
        }

    def _item_shape(self, rows: NDArray[np.int_], item: int) -> dict[str, float]:
        rows = rows[self.credit["exact_match"].weight[rows, item] > 0]
        if not len(rows):
            return {}
        shares, truth, steps = self._shares[item][rows], self.people.truth[item][rows], self._held_out.items[item].steps
        real, others = truth.mean(axis=0), self._held_out.totals[item] - truth.sum(axis=0)
        found = {
            "distance": float(agreement.distance(shares.mean(axis=0), real)),
            "chance_distance": float(agreement.distance(np.full(len(real), 1 / len(real)), real)),
        }
        if others.any():
            found["strangers_distance"] = agreement.strangers_distance(real, others / others.sum(), len(rows))
        weights = self.credit["mean_error"].weight[rows, item]
        left, right = (weights * (self.people.sides[rows] == side) for side in (-1, 1))
        for prefix, answers in (("", shares), ("real_", truth)):
            if np.count_nonzero(weights.round(6)) > 1:
                found[f"{prefix}variance"] = agreement.variance(answers, steps, weights)
            if min(np.count_nonzero(left), np.count_nonzero(right)) >= LEAST_IN_PARTY:
                gap = agreement.positions(answers, steps) @ (right / right.sum() - left / left.sum())
                found[f"{prefix}party_gap"] = float(gap) * self._held_out.leanings[item]
        return found
