"""What an analysis adds to a page, beside its blocks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from silab.display.blocks import Block
from silab.display.drawing import Figure
from silab.display.scripts import clipped

LONGEST_UNFOLDED = 400  # characters, of what a version reads
FIRST_WORDS = 110  # characters, of one that is folded


@dataclass(frozen=True)
class Opening:
    verdict: str
    tone: str = "plain"  # or good, fair, poor
    numbers: Sequence[tuple[str, str]] = ()  # each with what it is
    lines: Sequence[str] = ()
    uses: Sequence[tuple[str, Sequence[str]]] = ()  # a use, and the protocols or arms that it holds for
    blocks: Sequence[Block] = ()  # the short answer


@dataclass(frozen=True)
class Gallery:
    title: str
    caption: str
    figures: Sequence[Figure]


class Sizable(TypedDict):
    """An effect, as script/power.js plans for it. The keys that are not described are those of a `Planning`."""

    name: str
    size: float | None  # that `silab power` plans for; None if its direction is unknown
    said: str  # that size, as text
    error: float  # the sd of the true effect around it
    is_share: bool
    width: float | None  # of an answer's range
    sd: float | None
    is_sd_fixed: bool
    variance: float  # of its estimate, in a study of one person with an sd of 1
    among_people: float  # what is added to that, whatever the sd
    alpha: float  # of its own test
    groups: float
    spare: int
    fewest: int  # people a group
    most: int
    reached: NotRequired[float]  # a pilot's `variance` and `groups` allow for it
    # A forecast has none of these.
    compared: NotRequired[int]
    fitted: NotRequired[int]
    widened: NotRequired[bool]
    profiles: NotRequired[int | None]


class Planner(TypedDict):
    """The JSON from which the page sizes a study."""

    is_forecast: bool
    alpha: float
    power: float
    most_explained: float
    small_study: int
    unseen_skew: float
    small_effect: float  # in sds: the smallest that matters, until the reader gives one
    advised: int | None  # the people that it starts with
    first: int  # the place of the effect that it starts with
    command: str  # that gives the same sizes
    notes: list[str]
    effects: list[Sizable]


@dataclass(frozen=True)
class OutcomeView:
    title: str
    figures: Sequence[Figure]
    planner: Planner | None


@dataclass(frozen=True)
class PassageRun:
    """Passages in a row."""

    versions: Sequence[str]  # that have them; none if all do
    passages: Sequence[str]

    @property
    def is_long(self) -> bool:
        return sum(map(len, self.passages)) > LONGEST_UNFOLDED

    @property
    def first_words(self) -> str:
        return clipped(" ".join(self.passages), FIRST_WORDS)


@dataclass(frozen=True)
class Versions:
    title: str  # its factors; empty where all people have one version
    caption: str
    readings: Sequence[PassageRun]


@dataclass(frozen=True)
class View:
    opening: Opening | None = None
    headline: Figure | None = None
    galleries: Sequence[Gallery] = ()
    methods: str = ""  # the design and the analysis, in a paper's words
    sources: Sequence[str] = ()
    checking: str = ""  # how a reader of the bundle can work the results out again
    plain_questions: bool = False  # no question can quote a persona or another subject
    work: str = ""  # what the model did, to open the methods, where it did not simulate responses
    by_page: bool = False  # a trial is a page of answers
    title: str = ""  # the study's
    # `explorable` gives these, once the analyses' views have been added up.
    outcomes: Sequence[OutcomeView] = ()
    other_outcomes: int = 0  # that there was no room for
    versions: Sequence[Versions] = ()

    @property
    def figures(self) -> list[Figure]:
        rest = [figure for gallery in self.galleries for figure in gallery.figures]
        return [self.headline, *rest] if self.headline else rest

    def __add__(self, other: "View") -> "View":
        """The first opening and headline lead the page. A later headline joins the galleries."""
        second = [Gallery("", "", [other.headline])] if self.headline and other.headline else []
        return View(
            self.opening or other.opening,
            self.headline or other.headline,
            [*self.galleries, *second, *other.galleries],
            f"{self.methods} {other.methods}".strip(),
            [*self.sources, *other.sources],
            self.checking or other.checking,
            self.plain_questions or other.plain_questions,
            self.work or other.work,
            self.by_page or other.by_page,
            self.title or other.title,
        )
