"""Responses, checked against their protocol and reduced to a few numbers a subject."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import NamedTuple

from silab.base.errors import InputError, unknown
from silab.scoring.protocol import Protocol, ResponseRange, Responses

FEWEST_SUBJECTS = 2
FEWEST_REPEATS = 20  # for an interval from the repeats of one prompt
# Relative to the values, a difference this small is rounding in the arithmetic.
FLOAT_NOISE = 1e-9
# Probabilities are pooled as whole numbers, so that their sum is the same in any order.
WHOLE_WEIGHT = 2**60
PROBABILITY_SUM_TOLERANCE = 0.011
LARGEST = 1e300
# In human sds. A range may be far wider than any answer, or have no real end.
FARTHEST_UNSEEN = 4

Distribution = dict[float, float]  # value to probability
Personas = Mapping[str, Sequence[str | None]]  # by condition, the persona beside each response


class Moments(NamedTuple):
    n: int
    mean: float
    sd: float

    def stretched(self, centre: "Moments", factor: float) -> "Moments":
        """`factor` times as far from `centre`."""
        mean, sd = centre.mean + factor * (self.mean - centre.mean), centre.sd + factor * (self.sd - centre.sd)
        return Moments(self.n, mean, max(0.0, sd))


class Sample:
    """The subjects of one condition. Nothing read from it depends on the order in which they were added."""

    def __init__(self, protocol: Protocol, condition_id: str) -> None:
        known = [condition["condition_id"] for condition in protocol["conditions"]]
        if condition_id not in known:
            raise unknown(f"{protocol['protocol_id']} condition", condition_id, known)
        self.name = f"{protocol['protocol_id']}, condition {condition_id!r}"
        self.response = protocol["response"]
        self.personas: list[str | None] = []
        self.means = array("d")
        self.variances = array("d")  # within each subject's own probabilities
        self.excluded = 0
        self.pooled = False
        self.one_prompt = False  # no subject was told anything that the others were not
        self._weights: Counter[float] = Counter()
        self._own_gini = 0
        anchor = (protocol.get("anchors") or {}).get(condition_id)
        self._human_sd = anchor.get("sd") if anchor else None

    def __len__(self) -> int:
        return len(self.means)

    def add(self, subject: object, persona: str | None = None, *, times: int = 1) -> bool:
        """Add a number or a mapping of values to probabilities, for `times` subjects.

        False if the protocol's own rule excludes it.
        """
        if isinstance(subject, Mapping):
            shares = self._shares(subject)
            self.pooled |= bool(shares)
        else:
            value = self._value(subject)
            shares = {} if value is None else {value: 1.0}
        if not shares:
            self.excluded += times
            return False
        mean, variance = mean_and_variance(shares)
        self.personas.extend([persona] * times)
        self.means.extend([mean] * times)
        self.variances.extend([variance] * times)
        self._own_gini += times * round(gini(shares) * WHOLE_WEIGHT)
        for value, share in shares.items():
            self._weights[value] += times * round(share * WHOLE_WEIGHT)
        return True

    def require_spread(self) -> None:
        if len(self) + self.excluded == 1:
            raise InputError(f"{self.name} has one value. A spread needs at least two: add more, or leave it out.")

    def moments(self) -> Moments:
        n = len(self)
        mean = math.fsum(self.means) / n
        squares = math.fsum((value - mean) ** 2 for value in self.means) + math.fsum(self.variances)
        sd = math.sqrt(squares / (n if self.pooled else n - 1))
        return Moments(n, mean, sd if sd > FLOAT_NOISE * abs(mean) else 0.0)

    def distribution(self) -> Distribution:
        return normalised(self._weights)

    def between_subjects(self) -> float:
        """The share of the distribution's spread that lies between subjects, not within their own probabilities."""
        total = gini(self.distribution())
        return max(0.0, 1 - self._own_gini / WHOLE_WEIGHT / len(self) / total) if total else 0.0

    @property
    def repeats(self) -> bool:
        """Whether these are one prompt's probabilities, given several times. More would add no subject."""
        return self.pooled and not any(self.personas) and (self.one_prompt or self._identical())

    def has_interval(self) -> bool:
        return not self.repeats or (len(self) >= FEWEST_REPEATS and not self._identical())

    def _identical(self) -> bool:
        return len(set(zip(self.means, self.variances, strict=True))) == 1

    def unseen(self, personas: int) -> tuple[float, ...]:
        """Values to allow for, since twenty subjects who all say yes do not prove that nobody says no.

        Numbers and probabilities need them only if so alike that one more persona could double their variance.
        """
        low, high = self.response["min"], self.response["max"]
        if self.repeats:
            return ()
        if self.response["type"] == "binary" and not self.pooled:
            return low, high
        _, mean, sd = self.moments()
        if self.pooled:
            sd = math.sqrt(math.fsum((own - mean) ** 2 for own in self.means) / (len(self) - 1))
        reach = FARTHEST_UNSEEN * (self._human_sd or math.inf)
        low, high = max(low, mean - reach), min(high, mean + reach)
        return (low, high) if sd * math.sqrt(personas - 1) <= max(mean - low, high - mean) else ()

    def _value(self, value: object) -> float | None:
        if isinstance(value, bool) and self.response["type"] == "binary":
            return float(value)
        number = self._number(value)
        return number if is_kept(self.response, number, self.name) else None

    def _number(self, value: object) -> float:
        # The comparisons are false for NaN, and safe for an integer that no float can hold.
        if isinstance(value, float | Real) and not isinstance(value, bool) and value < LARGEST and not value < -LARGEST:
            return float(value) + 0.0  # no negative zero
        raise InputError(f"{self.name}: {value!r:.60} is not a finite number.")

    def _shares(self, probabilities: Mapping[object, object]) -> Distribution:
        given = [(self._value(_from_text(value)), self._number(share)) for value, share in probabilities.items()]
        total = math.fsum(share for _, share in given)
        if abs(total - 1) > PROBABILITY_SUM_TOLERANCE or any(share < 0 for _, share in given):
            raise InputError(f"{self.name}: a subject's probabilities must be 0 or more and sum to 1, not {total:g}.")
        kept: Distribution = {}
        for value, share in given:
            if value is not None and share:
                kept[value] = kept.get(value, 0) + share
        return normalised(kept)


def is_kept(response: ResponseRange, number: float, place: str) -> bool:
    """False if the protocol's own rule excludes `number`. One that cannot be an answer is refused."""
    low, high = response["min"], response["max"]
    if response["type"] == "binary":
        if number not in (0, 1):
            raise InputError(f"{place}: {number:.12g} is not 0 or 1 ({response['unit']}).")
    elif response.get("exclude_outside"):
        return low < number < high
    elif not low <= number <= high:
        raise InputError(f"{place}: {number:.12g} is outside the range {low:.12g} to {high:.12g}.")
    return True


def _from_text(key: object) -> object:
    """JSON holds a mapping's keys as text."""
    try:
        return float(key) if isinstance(key, str) else key
    except ValueError:
        return key


def normalised(weights: Mapping[float, float]) -> Distribution:
    """Shares that sum to 1, in the order of their values."""
    total = math.fsum(weights.values())
    return {value: weight / total for value, weight in sorted(weights.items()) if weight}


def mean_and_variance(shares: Distribution) -> tuple[float, float]:
    mean = math.fsum(value * share for value, share in shares.items())
    return mean, math.fsum(share * (value - mean) ** 2 for value, share in shares.items())


def gini(shares: Distribution) -> float:
    """The integral of F(1 - F), which is the noise that one draw adds to a cumulative distribution F."""
    total = below = previous = 0.0
    for value, share in shares.items():
        total += below * (1 - below) * (value - previous)
        below, previous = below + share, value
    return total


def read_samples(protocol: Protocol, responses: Responses, personas: Personas | None = None) -> dict[str, Sample]:
    name = protocol["protocol_id"]
    if not isinstance(responses, Mapping):
        raise InputError(f"{name}: responses must map each condition's id to a list of values.")
    samples = {}
    for condition_id, given in responses.items():
        sample = samples[condition_id] = Sample(protocol, condition_id)
        if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
            raise InputError(f"{sample.name}: give a list with one value for each subject.")
        subjects = list(given)
        owners = [None] * len(subjects) if personas is None else list(personas.get(condition_id, ()))
        if len(owners) != len(subjects):
            raise InputError(f"{sample.name} has {len(subjects)} values but {len(owners)} personas. Give one for each.")
        for subject, owner in zip(subjects, owners, strict=True):
            sample.add(subject, None if owner is None else str(owner))
        sample.require_spread()
    return samples
