"""Finding and reading content files, with errors that name the file and the place."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import charset_normalizer
from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from silab.errors import InputError

_PACKAGE = Path(__file__).resolve().parents[1]

Parsed = TypeVar("Parsed", bound=BaseModel)


class Record(BaseModel):
    """Frozen data in which a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


def bundled(folder: str) -> Path:
    """A content folder: inside the package in a wheel, beside it in a checkout."""
    packed = _PACKAGE / "_bundled"
    return (packed if packed.is_dir() else _PACKAGE.parent) / folder


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read it ({error.strerror}).") from error
    text = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if text is None:
        raise InputError(f"{path}: this is not text. Save it as UTF-8.")
    return str(text)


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
