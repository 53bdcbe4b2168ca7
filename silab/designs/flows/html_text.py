"""The text that a respondent reads in a page's HTML. What has no text becomes a mark."""

import re
from functools import lru_cache
from html.parser import HTMLParser
from pathlib import PurePosixPath
from urllib.parse import unquote

from silab.base.seeds import digest

_BREAKS = {"p", "div", "br", "li", "ul", "ol", "blockquote", "hr", "pre", "section", *(f"h{n}" for n in range(1, 7))}
_UNREAD = {"script", "style", "title", "template", "noscript"}
_MEDIA = {"video", "audio", "iframe", "embed", "object", "svg", "canvas"}
_VOID = {"img", "br", "hr", "input", "meta", "link", "source", "embed", "col", "wbr", "area", "track", "param"}
_STRUCK = {"s", "del", "strike"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BACKGROUND = re.compile(r"""background[\w-]*\s*:[^;]*?url\(["']?([^"')]+)""", re.IGNORECASE)
_LIBRARY_ID = re.compile(r"\b(?:IM|F)_\w{6,}")
_INVISIBLE = re.compile("[\u200b\ufeff]")
MOST_NAME = 80

MARK = re.compile(
    "\ue000(picture|media|field|script|question|pipe)\ue001([^\ue000-\ue002]*)\ue001([^\ue000-\ue002]*)\ue002"
)
SCRIPT = re.compile(r"<script\b([^>]*)>(.*?)(?:</script\s*>|\Z)", re.IGNORECASE | re.DOTALL)


def mark(cause: str, name: str, detail: str = "") -> str:
    """Stands in a text for something that may be missing. It counts only if a subject comes to see it."""
    name, detail = (re.sub("[\ue000-\ue002<>\"'&\\s]+", " ", text).strip() for text in (name, detail))
    return f"\ue000{cause}\ue001{name}\ue001{detail}\ue002"


def unmarked(text: str) -> str:
    return re.sub("[\ue000-\ue002]", "", MARK.sub("", text))


def media_name(address: str) -> str:
    """Qualtrics's id for it, or its file's name without the ending."""
    if found := _LIBRARY_ID.search(address):
        return found[0]
    if address.startswith("data:"):
        return f"inline_{digest(address)[:8]}"
    path, _, query = unquote(address).partition("#")[0].partition("?")
    name = PurePosixPath(path)
    stem = name.stem if re.fullmatch(r"\.(?!php|aspx?)\w{3,4}", name.suffix) else f"{name.name}_{query}"
    return re.sub(r"[^\w.-]+", "_", stem).strip("_.")[:MOST_NAME]


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._open: list[tuple[str, bool]] = []  # each tag, and whether it hides what it holds
        self._cells: list[int] = []  # for each open table, the cells so far in its row
        self._numbers: list[int | None] = []  # for each open list
        self._media: int | None = None  # the piece that waits for a <source>

    @property
    def _hidden(self) -> bool:
        return bool(self._open) and self._open[-1][1]

    def _break(self) -> None:
        self.pieces.append("\v" if self._cells and self._cells[-1] else "\n")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "source" and self._media is not None:
            self.pieces[self._media], self._media = f" {mark('media', media_name(given.get('src', '')))} ", None
        hidden = self._hidden or tag in _UNREAD or "hidden" in given or bool(_HIDDEN.search(given.get("style", "")))
        if tag not in _VOID:
            self._open.append((tag, hidden or tag in _MEDIA))
        if not hidden:
            self._lay_out(tag)
            self._show(tag, given)

    def _lay_out(self, tag: str) -> None:
        if tag in _BREAKS or tag == "table":
            self._break()
        if tag == "table":
            self._cells.append(0)
        elif tag == "tr" and self._cells:
            self._cells[-1] = 0
            self.pieces.append("\n")
        elif tag in ("td", "th") and self._cells:
            self.pieces.append(" | " if self._cells[-1] else "")
            self._cells[-1] += 1
        elif tag in ("ol", "ul"):
            self._numbers.append(0 if tag == "ol" else None)
        elif tag == "li" and self._numbers and (number := self._numbers[-1]) is not None:
            self._numbers[-1] = number + 1
            self.pieces.append(f"{number + 1}.\f")
        else:
            self.pieces.append({"li": "•\f", "sup": "^"}.get(tag, "~~" if tag in _STRUCK else ""))

    def _show(self, tag: str, given: dict[str, str]) -> None:
        address = given.get("src") or given.get("data", "")
        if tag == "img" and address and "1" not in (given.get("width"), given.get("height")):
            self.pieces.append(f" {mark('picture', media_name(address), given.get('alt', ''))} ")
        elif tag in _MEDIA:
            self._media = None if address else len(self.pieces)
            self.pieces.append(f" {mark('media', media_name(address) or given.get('id') or tag)} ")
        elif found := _BACKGROUND.search(given.get("style", "")):
            self.pieces.append(f" {mark('picture', media_name(found[1]))} ")

    def handle_endtag(self, tag: str) -> None:
        places = [at for at, (name, _) in enumerate(self._open) if name == tag]
        hidden = self._open[places[-1]][1] if places else self._hidden
        del self._open[places[-1] if places else len(self._open) :]
        if hidden:
            return
        if tag == "table" and self._cells:
            self._cells.pop()
        elif tag in ("ol", "ul") and self._numbers:
            self._numbers.pop()
        elif tag in _STRUCK or tag == "sup":
            self.pieces.append("~~" if tag in _STRUCK else "")
        if tag in _BREAKS or tag == "table":
            self._break()

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.pieces.append(re.sub(r"\s+", " ", _INVISIBLE.sub("", data)))


@lru_cache(maxsize=4096)
def text_of(html: str) -> str:
    """A table's row stays on one line, with | between its cells. Struck-out words stand between ~~."""
    if "<" not in html and "&" not in html:
        return " ".join(_INVISIBLE.sub("", html).split())
    reader = _Reader()
    reader.feed(html.replace("<![", "<!-["))  # the parser raises on a marked section that it does not know
    reader.close()
    text = re.sub(r"\f\s*", " ", "".join(reader.pieces))
    lines = []
    for line in text.split("\n"):
        cells = (" / ".join(filter(None, map(str.strip, cell.split("\v")))) for cell in line.split(" | "))
        lines.append(" ".join(" | ".join(cells).split()))
    return re.sub(r"(?<=\d)\^(?=st|nd|rd|th)", "", "\n".join(line for line in lines if line.strip("| ")))


def one_line(text: str) -> str:
    return " ".join(text.split())
