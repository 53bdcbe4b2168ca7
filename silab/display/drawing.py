"""A figure is SVG, drawn once: the page holds it inline, and its PNG is made from it."""

import logging
import re
from collections.abc import Iterable, Sequence
from html import escape
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from silab.display.blocks import plain
from silab.display.scripts import clipped, in_own_direction, width_of, wrapped

INK, MUTED, RULE, PAPER = "#1c2430", "#5b6675", "#d9dee5", "#ffffff"
SIMULATED, PEOPLE, CHANCE = "#1f63b5", "#e9b44c", "#5b6675"
WASH, BLUE_WASH, YELLOW_WASH, RED = "#f1f3f6", "#e8f0f9", "#faecd0", "#b2352d"
# What a dark page shows in place of each. A colour that is not here stays as it is.
IN_THE_DARK = {
    INK: "#e6e9ee",
    MUTED: "#a3adba",
    RULE: "#3a424e",
    PAPER: "#1a1e24",
    SIMULATED: "#7ab4f8",
    PEOPLE: "#a87a22",
    WASH: "#272d36",
    BLUE_WASH: "#22344a",
    YELLOW_WASH: "#463c26",
    RED: "#f08379",
}
FONTS = "Helvetica, Arial, DejaVu Sans, sans-serif"
USUAL_SIZE = 11  # of text
PNG_ZOOM = 2
MOST_NAME_CHARACTERS = 80
OWN_FONTS = Path(__file__).with_name("fonts")  # a server may have none
LAST_OWN_LETTER = "\u052f"  # they have Latin, Greek and Cyrillic, and only parts of the scripts after those
NO_LETTER = "\u0378"  # Unicode leaves it unassigned

# As paths from the mark's centre. Those that are closed are filled.
MARKERS = {
    "o": "m -5 0 a 5 5 0 0 0 10 0 a 5 5 0 0 0 -10 0 z",
    "s": "m -5 -5 h 10 v 10 h -10 z",
    "D": "m -7 0 l 7 -7 l 7 7 l -7 7 z",
    "x": "m -3.5 -3.5 l 7 7 m 0 -7 l -7 7",
    "|": "m 0 -7 v 14",
}


class Figure(NamedTuple):
    name: str
    svg: str
    title: str = ""
    narrow: str = ""  # the same for a narrow pane, if `svg` is too wide for one
    outcome: str = ""  # the id of the one measure that it is about

    @property
    def file_name(self) -> str:
        """With no ending. A name may hold an id that the user chose."""
        return re.sub(r"[^\w-]", "_", self.name.lower())[:MOST_NAME_CHARACTERS]

    def about(self, outcome: str) -> "Figure":
        return self._replace(outcome=outcome)

    def png(self) -> bytes:
        if lacking := without_a_font(self.svg):
            logging.getLogger(__name__).warning(
                "No font on this machine has %s, so the PNG of %s shows boxes for them. The SVG and the page keep the"
                " text. Install a font for that script, such as Noto Sans, and run `silab report` again.",
                lacking[:10],
                plain(self.name),
            )
        return _rendered(self.svg, PNG_ZOOM)


def _rendered(svg: str, zoom: float = 1) -> bytes:
    from resvg_py import svg_to_bytes

    return svg_to_bytes(svg, zoom=zoom, font_dirs=[str(OWN_FONTS)])


def without_a_font(text: str) -> str:
    """The letters that no font on this machine has: those that come out as the same box as what is no letter."""
    letters = sorted({letter for letter in text if letter.isalpha() and letter > LAST_OWN_LETTER})
    if not letters:
        return ""
    from PIL import Image

    side = 40
    tops = {letter: side * place for place, letter in enumerate([NO_LETTER, *letters])}
    column = "".join(f'<text x="12" y="{top + 26}" fill="{INK}">{letter}</text>' for letter, top in tops.items())
    picture = Image.open(BytesIO(_rendered(_svg(side, side * len(tops), column))))
    pixels = {letter: picture.crop((0, top, side, top + side)).tobytes() for letter, top in tops.items()}
    return "".join(letter for letter in letters if pixels[letter] == pixels[NO_LETTER])


def _svg(width: int, height: int, content: str) -> str:
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    usual = f'font-family="{FONTS}" font-size="{USUAL_SIZE}" fill="none"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {usual}>{content}</svg>'


def _pixels(length: float) -> str:
    return f"{length:.1f}".removesuffix(".0")


class Sheet:
    """A figure in the making, in pixels from the top left."""

    def __init__(self, title: str, subtitle: str, width: int) -> None:
        self.title, self.width, self.top = title, width, 14.0  # `top` is where the heading ends
        self._elements: list[str] = []
        for text, colour, size, room, most in ((title, INK, 14, 8.6, 2), (subtitle, MUTED, 11, 6.2, 3)):
            for line in wrapped(text, int(width / room), most):
                self.text(8, self.top, line, colour=colour, size=size, bold=colour == INK)
                self.top += size + 4

    def text(
        self, x: float, y: float, text: str, align: str = "start", colour: str = INK, size: int = 11, bold: bool = False
    ) -> None:
        """`y` is the middle of the line."""
        if not text:
            return
        style = f'fill="{colour}"'
        if size != USUAL_SIZE:
            style += f' font-size="{size}"'
        if align != "start":
            style += f' text-anchor="{align}"'
        if bold:
            style += ' font-weight="bold"'
        shown = escape(in_own_direction(plain(text)))
        self._elements.append(f'<text x="{_pixels(x)}" y="{_pixels(y + 4)}" {style}>{shown}</text>')

    def shape(self, points: Sequence[tuple[float, float]], colour: str, width: float, fill: str = "none") -> None:
        self._path("M " + " L ".join(f"{_pixels(x)} {_pixels(y)}" for x, y in points), colour, width, fill)

    def _path(self, steps: str, colour: str, width: float, fill: str) -> None:
        style = f'stroke="{colour}"'
        if fill != "none":
            style += f' fill="{fill}"'
        if width != 1:
            style += f' stroke-width="{width:.3g}"'
        self._elements.append(f'<path d="{steps}" {style}/>')

    def line(self, x1: float, y1: float, x2: float, y2: float, colour: str = RULE, width: float = 1) -> None:
        """A wide one is a bar."""
        self.shape([(x1, y1), (x2, y2)], colour, width)

    def strokes(self, xs: Iterable[float], top: float, bottom: float, colour: str) -> None:
        self._path(" ".join(f"M {_pixels(x)} {_pixels(top)} v {_pixels(bottom - top)}" for x in xs), colour, 1, "none")

    def mark(self, x: float, y: float, colour: str, marker: str = "o") -> None:
        steps = f"M {_pixels(x)} {_pixels(y)} {MARKERS[marker]}"
        if steps.endswith("z"):
            self._path(steps, PAPER, 1, colour)
        else:
            self._path(steps, colour, 1.8, "none")

    def finish(self, name: str, y: float, legend: Iterable[tuple[str, str, str]] = ()) -> Figure:
        """`y` is where the chart ends. Each entry of the legend is a meaning, its colour and its marker."""
        x = float(self.width)
        for meaning, colour, marker in legend:
            x, y = (8, y + 18) if x + 15 + 6.3 * width_of(meaning) > self.width else (x, y)
            self.mark(x + 5, y, colour, marker)
            self.text(x + 15, y, clipped(meaning, 48), colour=MUTED)
            x += 28 + 6.3 * width_of(meaning)
        opening = f'<title>{escape(plain(self.title))}</title><rect width="100%" height="100%" fill="{PAPER}"/>'
        return Figure(name, _svg(self.width, round(y + 14), opening + "".join(self._elements)), self.title)
