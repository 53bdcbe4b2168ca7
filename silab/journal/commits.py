"""Commits that calls share. A commit costs far more than a write, and a busy run has many writes at once."""

import asyncio
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def all_or_nothing(db: sqlite3.Connection) -> Iterator[None]:
    """Writes that stand or fall together. They join a shared commit if one is open, and are otherwise committed."""
    db.execute("SAVEPOINT writes")
    try:
        yield
    except BaseException:
        if db.in_transaction:  # on a full disk, SQLite has already undone everything
            db.execute("ROLLBACK TO writes")
        raise
    finally:
        if db.in_transaction:
            db.execute("RELEASE writes")


class SharedCommit:
    """Takes in what is written in this turn of the event loop, and commits it in the next, whether or not any wait."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._ended = asyncio.Event()
        self._fault: sqlite3.Error | None = None
        db.execute("BEGIN")
        asyncio.get_running_loop().call_soon(self._commit)

    @property
    def is_open(self) -> bool:
        return not self._ended.is_set()

    async def wait(self) -> None:
        """Returns once the writes are safe, and raises if they are not."""
        await self._ended.wait()
        if self._fault:
            raise self._fault

    def _commit(self) -> None:
        try:
            with self._db:
                self._db.execute("COMMIT")  # unlike `commit()`, this fails if a full disk has undone the writes
        except sqlite3.Error as fault:
            self._fault = fault
        finally:
            self._ended.set()
