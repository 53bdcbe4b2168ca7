"""Python's collector of cycles, in a process that silab owns."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS = 20_000  # between collections; Python 3.11 takes 700


def collect_seldom() -> None:
    """Sweeping the objects of the libraries, as they load and again at exit, takes a third of a short command."""
    gc.set_threshold(NEW_OBJECTS)
    atexit.register(gc.freeze)


@contextmanager
def not_collecting() -> Iterator[None]:
    """For imports that someone waits for. What they make is kept anyway."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
