"""What a notebook has in memory, where a command takes a file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from silab.base.errors import InputError
from silab.base.files import parse_yaml
from silab.base.paths import user_path
from silab.designs.questionnaires.loading import NAMED

FRAME_FILE = "data frame.csv"  # results and errors call it by this name

Given = TypeVar("Given")


def design_given(given: Given) -> Given | Mapping[str, object]:
    """A text of several lines is a design's YAML, as `silab.draft` returns it. Anything else stays as it is."""
    if not isinstance(given, str) or "\n" not in given:
        return given
    design = parse_yaml(given, "The design")
    if not isinstance(design, dict):
        raise InputError("This text is no design in YAML. To make one of a document, give its file to silab.draft.")
    if isinstance(design.get(NAMED), str):
        design[NAMED] = user_path(design[NAMED])
    return design


@contextmanager
def people_file(human: Any) -> Iterator[Path | None]:
    """A pandas or polars data frame goes through a file, so that it is read by the same rules."""
    if human is None or isinstance(human, str | Path):
        yield user_path(human) if human else None
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, FRAME_FILE)
        if hasattr(human, "to_csv"):
            human.to_csv(path, index=any(human.index.names))
        elif hasattr(human, "write_csv"):
            human.write_csv(path)
        else:
            raise InputError("`human` is the path of a file, or a data frame with a row for each person.")
        yield path
