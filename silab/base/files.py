"""Finding and reading content files, with errors that name the file and the place."""

import codecs
import io
import json
import logging
import os
import re
import shutil
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from silab.base.errors import InputError
from silab.base.faults import describe
from silab.base.paths import require_inside
from silab.base.yaml_reading import MOST_DEPTH, too_deep
from silab.base.yaml_reading import parse_yaml as parse_yaml

MEGABYTE = 1_000_000
MOST_FILE_BYTES = 500 * MEGABYTE
MOST_JSON_BYTES = 100 * MEGABYTE

_WESTERN = "windows-1252"
_BYTE_ORDER_MARKS = {  # UTF-32's comes first, as it begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_SAVE_AGAIN = 'Save it as UTF-8, which Excel calls "CSV UTF-8".'
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_NESTING = (dict, list)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_PACKAGE = Path(__file__).resolve().parents[1]
_log = logging.getLogger(__name__)

Parsed = TypeVar("Parsed", bound=BaseModel)


class Record(BaseModel):
    """Frozen data in which a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    def write(self, path: Path) -> None:
        write_atomic(path, self.model_dump_json(indent=2) + "\n")


def bundled(folder: str) -> Path:
    """A content folder: inside the package in a wheel, beside it in a checkout."""
    packed = _PACKAGE / "_bundled"
    return (packed if packed.is_dir() else _PACKAGE.parent) / folder


def read_bytes(path: Path, most: int = MOST_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as stream:
            require_inside(path, stream.fileno())
            require_size(os.fstat(stream.fileno()).st_size, path, most)
            return read_stream(stream, path, most)
    except OSError as error:
        raise InputError(f"{path}: cannot read it ({error.strerror}).") from error


def read_stream(stream: io.BufferedIOBase | IO[bytes], source: object, most: int = MOST_FILE_BYTES) -> bytes:
    """All of a stream whose size is not known beforehand, such as a pipe or a packed file."""
    data = io.BytesIO()
    while chunk := stream.read(MEGABYTE):
        data.write(chunk)
        require_size(data.tell(), source, most)
    return data.getvalue()


def require_size(size: int, source: object, most: int = MOST_FILE_BYTES) -> None:
    if size > most:
        raise InputError(f"{source}: holds more than the limit of {most // MEGABYTE:,} MB. Keep only the part needed.")


def decode(data: bytes, source: object) -> str:
    """Unicode only, as YAML and JSON prescribe. No guess at another encoding is sure enough to word a question."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{source}, line {line}: its encoding is not {error.encoding.upper()}. It may be a Windows code page, "
            f"such as Windows-1251 or Windows-1252. {_SAVE_AGAIN}"
        ) from error


def decode_table(data: bytes, source: object) -> str:
    """Also Windows-1252, in which Excel saves CSV in Western Europe and the Americas. That guess is announced."""
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), "utf-8")
    with suppress(UnicodeDecodeError):
        return data.decode(encoding)
    try:
        text = data.removeprefix(codecs.BOM_UTF8).decode(_WESTERN) if encoding.startswith("utf-8") else ""
    except UnicodeDecodeError:
        text = ""
    first = _NOT_ASCII.search(text)
    if not first:
        raise InputError(f"{source}: this is not text in the encoding UTF-8, UTF-16 or Windows-1252. {_SAVE_AGAIN}")
    sample = text[max(0, first.start() - 10) : first.end() + 20]
    _log.warning("%s was read as Windows-1252, which gives %r. Is that garbled? %s", source, sample, _SAVE_AGAIN)
    return text


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def replace_file(draft: Path, target: Path) -> None:
    """Windows refuses while another process has the target open, as a chat that polls a run does for a moment."""
    for pause in (0.01, 0.03, 0.1, 0.3, 1):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Writes all or nothing, through a file that is new. A file keeps its mode. A link is replaced, not followed."""
    require_inside(path.parent)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as stream:
            if path.exists() and not path.is_symlink():
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        replace_file(draft, path)
    except OSError as error:
        raise InputError(f"{path}: cannot write it ({error.strerror or error}).") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomic(path: Path, text: str) -> None:
    with writing(path) as stream:
        stream.write(text.encode())


def parse_json(text: str, source: object) -> Any:
    def distinct(pairs: list[tuple[str, object]]) -> dict[str, object]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise InputError(f"{source}: the key {key[:100]!r} appears twice in one object. Remove or rename one.")
        return mapping

    require_size(len(text), source, MOST_JSON_BYTES)
    try:
        data = json.loads(text, object_pairs_hook=distinct)
        if _SURROGATE.search(text):
            json.dumps(data, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        line = f", line {error.lineno}" if "\n" in text else ""
        near = f"near {text[max(0, error.pos - 15) : error.pos + 15]!r}" if text.strip() else "but it is empty"
        raise InputError(f"{source}{line}: not valid JSON ({error.msg}, {near}).") from error
    except RecursionError as error:
        raise too_deep(source) from error
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{source}: not valid JSON (half a character, or a number of thousands of digits).") from error
    if text.count("{") + text.count("[") <= MOST_DEPTH:  # so with each of a pack's thousands of personas
        return data
    level = [data]
    for _ in range(MOST_DEPTH + 1):
        nested = [
            value.values() if isinstance(value, dict) else value for value in level if isinstance(value, _NESTING)
        ]
        if not nested:
            return data
        level = [value for values in nested for value in values]
    raise too_deep(source)


def validate(model: type[Parsed], data: object, source: object) -> Parsed:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{source}: {describe(error, model, data)}") from error


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def read_record(model: type[Parsed], path: Path) -> Parsed:
    return validate(model, read_json(path), path)


def read_yaml(model: type[Parsed], path: Path) -> Parsed:
    return validate(model, parse_yaml(read_text(path), path), path)


class Folder(Mapping[str, str]):
    """The text of a folder's files by name, read on demand. A run's copy of its content has the same shape."""

    def __init__(self, path: Path, *patterns: str) -> None:
        found = (file for pattern in patterns for file in path.glob(pattern) if not file.name.startswith("."))
        self._paths = {file.name: file for file in sorted(found)}

    def __getitem__(self, name: str) -> str:
        return read_text(self._paths[name]).replace("\r\n", "\n")

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
