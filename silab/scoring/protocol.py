"""A protocol as a plain mapping. `silab.designs.protocols` validates files into this shape."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict


class ResponseRange(TypedDict):
    type: Literal["numeric", "binary"]
    min: float
    max: float
    unit: str
    # True where the study dropped answers at or beyond `min` and `max`; simulated ones are then dropped too.
    exclude_outside: NotRequired[bool]


class ProtocolCondition(TypedDict):
    condition_id: str
    label: str
    prompt: str  # ready to send
    questions: NotRequired[list[dict[str, object]]]  # each a `Question`; a subject's value is the sum over them


class Anchor(TypedDict):
    """What people did in one condition. Users read "human result"."""

    mean: float | None
    sd: NotRequired[float | None]
    confidence: NotRequired[str | None]
    note: NotRequired[str | None]
    n: NotRequired[int | None]
    source: NotRequired[str | None]
    histogram: NotRequired[dict[str, float] | None]  # value, as text, to count


class ProtocolEffect(TypedDict):
    a: str
    b: str
    mean_diff: NotRequired[float | None]
    cohen_d: NotRequired[float | None]
    confidence: NotRequired[str | None]
    source: NotRequired[str | None]
    note: NotRequired[str | None]
    n: NotRequired[int | None]
    unclear: NotRequired[tuple[float, float, float]]  # the user's own people's and its interval, where that holds zero


class Protocol(TypedDict):
    protocol_id: str
    name: str
    domain: str
    paradigm: str
    source: str
    response: ResponseRange
    conditions: list[ProtocolCondition]
    anchors: dict[str, Anchor | None]
    effect: ProtocolEffect | None
    shape: str | None
    notes: str
    core: NotRequired[bool]
    procedure: NotRequired[str]
    setting: NotRequired[str]  # where and for what stakes people took part. Only a forecaster reads it.


# One subject's scored value, or its probabilities over scored values.
Subject = float | Mapping[float, float]
Responses = Mapping[str, Sequence[Subject]]
