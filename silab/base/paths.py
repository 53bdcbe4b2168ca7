"""Paths as users type them, and where links may lead."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from silab.base.errors import InputError
from silab.base.settings import setting

_FOLDERS: ContextVar[Sequence[Path]] = ContextVar("folders", default=())


def user_path(path: str | Path) -> Path:
    """With a leading `~` or `~name` as that home folder."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise InputError(
            f"{path}: there is no home folder for {Path(path).parts[0]}. Write ~/ for your own, or the full path."
        ) from None


def home() -> Path:
    """Where banks, calibrations and a user's own languages are kept."""
    from platformdirs import user_data_path

    return user_path(folder) if (folder := setting("SILAB_HOME")) else user_data_path("silab", appauthor=False)


@contextmanager
def confined_to(folders: Sequence[Path]) -> Iterator[None]:
    """Meanwhile, no link inside these folders leads out of them."""
    token = _FOLDERS.set([path for folder in folders for path in (folder.absolute(), folder.resolve())])
    try:
        yield
    finally:
        _FOLDERS.reset(token)


def require_inside(path: Path, opened: int | None = None) -> None:
    """Refuse a path that a link takes out of the confining folders. `opened` is its descriptor, if it is open."""
    folders = _FOLDERS.get()
    if not any(map(path.absolute().is_relative_to, folders)):
        return
    target = Path(os.path.realpath(path))
    # The link may have been changed since the file was opened.
    swapped = opened is not None and not os.path.samestat(os.fstat(opened), target.lstat())
    if swapped or not any(map(target.is_relative_to, folders)):
        raise InputError(f"{path} is a link out of the folders that this server may use. Put the file itself there.")
