"""Finding and reading content files, with errors that name the file and the place."""

import io
import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar

import charset_normalizer
from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from silab.errors import InputError

MEGABYTE = 1_000_000
MOST_FILE_BYTES = 500 * MEGABYTE

_PACKAGE = Path(__file__).resolve().parents[1]

Parsed = TypeVar("Parsed", bound=BaseModel)


class Record(BaseModel):
    """Frozen data in which a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


def bundled(folder: str) -> Path:
    """A content folder: inside the package in a wheel, beside it in a checkout."""
    packed = _PACKAGE / "_bundled"
    return (packed if packed.is_dir() else _PACKAGE.parent) / folder


def read_bytes(path: Path, most: int = MOST_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as stream:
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
    text = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if text is None:
        raise InputError(f"{source}: this is not text. Save it as UTF-8.")
    return str(text)


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def write_atomic(path: Path, text: str) -> None:
    """Writes UTF-8, all or nothing. An existing file keeps its mode, and a link keeps pointing at it."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot write it ({error.strerror}).") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def parse_yaml(text: str, source: object) -> Any:
    """YAML 1.2, in which Yes and No are words. `source` names the file in errors."""
    try:
        return YAML(typ="safe", pure=True).load(text)
    except YAMLError as error:
        raise InputError(f"{source}: not valid YAML. {error}") from error


def parse_json(text: str, source: object) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{source}, line {error.lineno}: not valid JSON ({error.msg}).") from error


def validate(model: type[Parsed], data: object, source: object) -> Parsed:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc'])) or 'top level'}: {fault['msg']}" for fault in error.errors()]
        raise InputError(f"{source}: {'; '.join(faults[:5])}") from error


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
