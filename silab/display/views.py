"""What an analysis adds to a page, beside its blocks."""

from collections.abc import Sequence
from dataclasses import dataclass

from silab.display.blocks import Block
from silab.display.drawing import Figure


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
