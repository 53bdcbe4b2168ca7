"""The text of a Word file, a PDF, a workbook or a text file. Another tool's questionnaire is read as any text is."""

import html
import io
import json
import logging
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from silab.base.errors import InputError
from silab.base.files import MEGABYTE, decode, parse_json, read_bytes, read_stream, require_size
from silab.designs.documents.verbatim import PAGE_BREAK
from silab.designs.flows.html_text import MARK, text_of
from silab.tables.formats import sheets_as_text

if TYPE_CHECKING:
    from pypdf import PageObject

MOST_BYTES = 100 * MEGABYTE
MOST_CHARACTERS = 400_000
MOST_PAGES = 500
FEWEST_LETTERS = 30  # on a page of a PDF that is no mere picture

_DRAWS_A_PICTURE = {b"Do", b"INLINE IMAGE"}
_WORKBOOKS = (".xlsx", ".xls", ".ods")
_TO_SAVE_AGAIN = (".doc", ".odt", ".rtf", ".pages")
# Qualtrics's Word export has a body for each paragraph, and libraries read only the first.
_BETWEEN_BODIES = re.compile(rb"</w:body>\s*<w:body>")
_EMPTY_BODY = re.compile(rb"<w:body\s*/>")
_STYLING = re.compile(r"</?(?:[biu]|em|strong|span|font|su[bp]|a)(?:\s[^<>]*)?>|<!\[CDATA\[|\]\]>", re.IGNORECASE)
_BREAKING = re.compile(r"</?(?:p|br|div|li|[ou]l|h[1-6])(?:\s[^<>]*)?/?>", re.IGNORECASE)


def read_document(path: Path) -> str:
    text = _text_of(read_bytes(path, MOST_BYTES), path)
    text = re.sub(r"\r\n?", "\n", text).encode(errors="replace").decode()
    if not re.search(r"\w", text):
        raise InputError(f"{path}: it holds no text.")
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"{path}: its text has {len(text):,} characters, and a draft takes {MOST_CHARACTERS:,}."
            " Keep only the questionnaire."
        )
    return text.strip()


def _text_of(data: bytes, path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix in _TO_SAVE_AGAIN:
        raise InputError(f"{path}: silab cannot read a {suffix} file. Save it as .docx or PDF.")
    if suffix == ".pdf" or data.startswith(b"%PDF"):
        return _pdf(data, path)
    if suffix in _WORKBOOKS:
        return _unstyled(sheets_as_text(data, str(path)))
    if suffix == ".docx" or data.startswith(b"PK\x03\x04"):
        return _word(data, path)
    text = decode(data, path)
    if "\0" in text:
        raise InputError(f"{path}: this is not text. A draft is made from Word, PDF, a workbook or a text file.")
    if suffix in (".html", ".htm"):
        return _html(text)
    if suffix == ".json":
        with suppress(InputError):  # a model can read it even with a comment or a stray comma
            text = "\n".join(_json_lines(parse_json(text, path)))
    elif suffix in (".csv", ".tsv"):
        text = re.sub(r'(?<=[^,;\t\n])""|""(?=[^,;\t\r\n])', '"', text)
    return _unstyled(text)


def _unstyled(text: str) -> str:
    """Survey tools keep HTML in their texts."""
    return _BREAKING.sub("\n", _STYLING.sub("", re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), text)))


def _json_lines(data: object, indent: str = "") -> Iterator[str]:
    """With its texts as they read, and not as JSON escapes them."""
    if not isinstance(data, dict | list):
        yield indent + (data if isinstance(data, str) else json.dumps(data))
        return
    for key, part in data.items() if isinstance(data, dict) else enumerate(data, start=1):
        yield f"{indent}<{key}>"
        yield from _json_lines(part, f"{indent} ")


def _html(markup: str) -> str:
    return MARK.sub(r"[\1]", text_of(markup))


def _word(data: bytes, path: Path) -> str:
    import mammoth

    try:
        no_data = mammoth.images.img_element(lambda image: {"src": "picture"})
        converted = mammoth.convert_to_html(
            _with_one_body(data, path), convert_image=no_data, include_embedded_style_map=False
        )
    except InputError:
        raise
    except Exception as error:  # the library lets through whatever its parts raise
        raise InputError(
            f"{path}: cannot read it as a Word file ({error}). Save it again as .docx, without a password."
        ) from error
    return _html(converted.value)


def _with_one_body(data: bytes, path: Path) -> io.BytesIO:
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(packed, "w") as copy:
        names = [name for name in dict.fromkeys(archive.namelist()) if name.endswith((".xml", ".rels"))]
        require_size(sum(archive.getinfo(name).file_size for name in names), path, MOST_BYTES)
        for name in names:
            part = _EMPTY_BODY.sub(b"<w:body></w:body>", read_stream(archive.open(name), path, MOST_BYTES))
            copy.writestr(name, _BETWEEN_BODIES.sub(b"", part))
    return packed


def _pdf(data: bytes, path: Path) -> str:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it remarks on each small fault that it mends
    try:
        pages = PdfReader(io.BytesIO(data)).pages
        if len(pages) > MOST_PAGES:
            raise InputError(f"{path}: it has {len(pages):,} pages, and a draft takes {MOST_PAGES}.")
        read = list(map(_page, pages))
    except InputError:
        raise
    except FileNotDecryptedError:
        raise InputError(f"{path}: it has a password. Save a copy without one.") from None
    except Exception as error:  # the library lets through whatever its parts raise
        raise InputError(f"{path}: cannot read it as a PDF ({error}). Save or download it again.") from error
    if sum(is_picture for _, is_picture in read) > sum(_has_words(text) for text, _ in read):
        raise InputError(
            f"{path}: it is a scan, with pictures of its pages and no text to read. Use the file that it was printed"
            " from, or run text recognition (OCR) on it first."
        )
    texts = []
    for number, (text, is_picture) in enumerate(read, start=1):
        texts.append(f"[page {number} is a picture]\n{text.strip()}".strip() if is_picture else text)
    return f"\n{PAGE_BREAK}".join(texts)


def _page(page: "PageObject") -> tuple[str, bool]:
    """Its text, and whether it is a picture with hardly a word, such as a scanner's stamp."""
    operators: set[bytes] = set()
    text = page.extract_text(visitor_operand_before=lambda operator, *_: operators.add(operator))
    return text, bool(operators & _DRAWS_A_PICTURE) and not _has_words(text)


def _has_words(text: str) -> bool:
    return sum(map(str.isalpha, text)) >= FEWEST_LETTERS
