"""What a pack's respondents really answered, and what can be guessed of one from the others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from silab.populations.packs import Member, Pack, PackItem
from silab.questions.forms import number_text
from silab.stats.agreement import MEASURES, guess_credit, mutual_variance, positions, ratio
from silab.stats.paired import Floats

Baseline = Literal["chance", "commonest", "party"]
BASELINES: tuple[Baseline, ...] = ("chance", "commonest", "party")
PARTY_TRAITS = ("party_id", "party")  # the finer one first
MAIN_PARTIES = ("Democrat", "Republican")


class Columns:
    """An item's possible answers: its values in order, then those off the scale."""

    def __init__(self, item: PackItem) -> None:
        values = sorted(set(item.choices.values()))
        off_scale = {label: place for place, label in enumerate(item.off_scale, start=len(values))}
        self.item = item
        self.size = len(values) + len(off_scale)
        self.steps = len(values) if item.scale else 0
        self.of_label = {label: values.index(value) for label, value in item.choices.items()} | off_scale
        self.of_key = {number_text(value): place for place, value in enumerate(values)} | off_scale


@dataclass(frozen=True)
class HeldOutPeople:
    """Some of a pack's respondents. Each list has an entry for each item."""

    ids: list[str]
    truth: list[Floats]
    baselines: dict[str, dict[str, Floats]]  # baseline, measure, then respondents by items
    sides: Floats  # -1 and 1 for the two parties whose gap is measured, else 0


class HeldOut:
    def __init__(self, pack: Pack) -> None:
        self._members = list(pack.members.values())
        self._places = {member.persona_id: place for place, member in enumerate(self._members)}
        self.items = [Columns(item) for item in pack.info.items]
        self.domains: dict[str, list[int]] = {}
        for place, item in enumerate(pack.info.items):
            self.domains.setdefault(item.domain, []).append(place)
        self.truth = [_truth(columns, self._members) for columns in self.items]
        self.totals: list[Floats] = [truth.sum(axis=0) for truth in self.truth]
        self.party_trait = next((trait for trait in PARTY_TRAITS if self._sizes(trait)), None)
        self.parties = self._two_parties()
        side = dict(zip(self.parties, (-1.0, 1.0), strict=False))
        self._sides = np.array([side.get(str(member.traits.get("party")), 0) for member in self._members])
        self.leanings = [self._leaning(*pair) for pair in zip(self.items, self.truth, strict=True)]
        parties = {name: place for place, name in enumerate(self._sizes(self.party_trait or ""), start=1)}
        self._party = np.array(
            [parties.get(str(member.traits.get(self.party_trait or "")), 0) for member in self._members]
        )
        self._baselines = self._fit()

    def people(self, ids: Sequence[str]) -> HeldOutPeople:
        rows = [self._places[id_] for id_ in ids]
        baselines = {
            name: {measure: values[rows] for measure, values in earned.items()}
            for name, earned in self._baselines.items()
        }
        return HeldOutPeople(list(ids), [truth[rows] for truth in self.truth], baselines, self._sides[rows])

    def mutual_variance(self, baseline: str, ids: Sequence[str], weights: Floats) -> float:
        """Of a baseline's exact match over these respondents, whose items count by `weights`."""
        if baseline == "chance":
            return 0.0
        parts = np.zeros((len(self._members), len(self.items)))
        own = ratio(weights, weights.sum(axis=1, keepdims=True))
        parts[[self._places[id_] for id_ in ids]] = own / max(1.0, own.sum())
        party = self._party * (baseline == "party")
        # Those with no party are guessed from everyone.
        groups = [((party == code) | (code == 0), party == code) for code in np.unique(party)]
        return sum(
            mutual_variance(truth[fellows].sum(axis=0), truth[guessed], parts[guessed, item])
            for item, truth in enumerate(self.truth)
            for fellows, guessed in groups
        )

    def _sizes(self, trait: str) -> Counter[str]:
        return Counter(str(member.traits[trait]) for member in self._members if trait in member.traits)

    def _two_parties(self) -> list[str]:
        sizes = self._sizes("party")
        if sizes.keys() >= set(MAIN_PARTIES):
            return list(MAIN_PARTIES)
        return [name for name, _ in sizes.most_common(2)] if len(sizes) > 1 else []

    def _leaning(self, columns: Columns, truth: Floats) -> float:
        """Which way the parties differ in the whole pack, so that a small sample's noise does not choose it."""
        place, on_scale = positions(truth, columns.steps), truth[:, : columns.steps].any(axis=1)
        left, right = (place[on_scale & (self._sides == side)] for side in (-1, 1))
        return float(np.sign(right.mean() - left.mean())) if len(left) and len(right) else 0

    def _fit(self) -> dict[str, dict[str, Floats]]:
        """Each respondent is guessed from all the others. One who has no party, or is alone in it, gets `commonest`."""
        party = self._party
        earned: dict[str, list[dict[str, Floats]]] = {name: [] for name in BASELINES}
        for columns, truth, total in zip(self.items, self.truth, self.totals, strict=True):
            by_party = np.zeros((party.max(initial=0) + 1, columns.size))
            np.add.at(by_party, party, truth)
            others, fellows = total - truth, (by_party[party] - truth) * (party > 0)[:, None]
            for name, counts in zip(BASELINES, (np.ones_like(truth), others, fellows), strict=True):
                earned[name].append(guess_credit(counts, others, truth, columns.steps))
        if not self.party_trait:
            del earned["party"]
        fitted: dict[str, dict[str, Floats]] = {}
        for baseline, items in earned.items():
            fitted[baseline] = {measure: np.column_stack([item[measure] for item in items]) for measure in MEASURES}
        return fitted


def _truth(columns: Columns, members: Sequence[Member]) -> Floats:
    truth = np.zeros((len(members), columns.size))
    for place, member in enumerate(members):
        if columns.item.id in member.answers:
            truth[place, columns.of_label[member.answers[columns.item.id]]] = 1
    return truth
