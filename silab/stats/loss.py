"""Whether two runs lost different shares of their answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from silab.stats.estimates import mean_of
from silab.stats.paired import holm
from silab.stats.shares import LOSS_FALSE_ALARMS, unequal_loss_p

FAILED = ("invalid", "refused", "error")  # an answer that a protocol's own rule excludes is no failure


@dataclass
class Loss:
    """Trials by persona."""

    asked: Counter[str] = field(default_factory=Counter)
    lost: Counter[str] = field(default_factory=Counter)

    def add(self, persona: str, status: str) -> None:
        self.asked[persona] += 1
        self.lost[persona] += status in FAILED

    def __str__(self) -> str:
        return f"{self.lost.total():,} of {self.asked.total():,}"

    def p(self, other: "Loss") -> float | None:
        """The largest p of three tests, since each is too bold somewhere.

        Fisher's is where a persona's answers fail together, and the t tests are with few answers. The one on each
        side's own variance also is where a small side shows no loss, and the pooled one where it shows much.
        """
        if not (self.lost.total() or other.lost.total()) or min(len(self.asked), len(other.asked)) < 2:
            return None
        from scipy import stats

        first, second = (mean_of({id_: side.lost[id_] / n for id_, n in side.asked.items()}) for side in (self, other))
        ps = [unequal_loss_p([self.lost.total(), other.lost.total()], [self.asked.total(), other.asked.total()])]
        if own := (first - second).p():
            sides = [
                (side.value, (side.variance * len(side.errors)) ** 0.5, len(side.errors)) for side in (first, second)
            ]
            ps += [own, stats.ttest_ind_from_stats(*sides[0], *sides[1]).pvalue]
        return float(max(ps))


def unequal(pairs: Sequence[tuple[Loss, Loss]]) -> list[bool]:
    """For each pair, whether its losses differ beyond chance, after Holm's correction for the number of pairs."""
    return [p is not None and p < LOSS_FALSE_ALARMS for p in holm([first.p(second) for first, second in pairs])]
