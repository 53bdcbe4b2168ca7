"""What has been sent and not yet answered: a hold for each paid call, and batches."""

import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass

from silab.journal.commits import all_or_nothing
from silab.journal.store import Journal


@dataclass(frozen=True)
class Batch:
    tag: str  # ends each request's id, so that a batch is known by its results alone
    provider_id: str | None  # None if the process died before the provider's reply was written
    size: int
    sent_at: float


class InFlight:
    def __init__(self, journal: Journal) -> None:
        self._db = journal.db

    def hold(self, trial_id: str, amount: float) -> int | None:
        with all_or_nothing(self._db):
            return self._db.execute("INSERT INTO holds (trial_id, amount) VALUES (?, ?)", (trial_id, amount)).lastrowid

    def held(self) -> float:
        return float(self._db.execute("SELECT total(amount) FROM holds").fetchone()[0])

    def lost(self) -> int:
        """Calls that were sent and whose replies will never come. While a run is going, those in flight count too."""
        query = "SELECT count(*) FROM holds LEFT JOIN batches ON batch = tag WHERE open IS NOT 1"
        return int(self._db.execute(query).fetchone()[0])

    def begin_batch(self, tag: str, amounts: Mapping[str, float]) -> Batch:
        batch = Batch(tag, None, len(amounts), time.time())
        with self._db:
            self._db.execute("INSERT INTO batches VALUES (?, NULL, ?, ?, 1)", (tag, batch.size, batch.sent_at))
            self._db.executemany(
                "INSERT INTO holds (trial_id, amount, batch) VALUES (?, ?, ?)",
                ((trial_id, amount, tag) for trial_id, amount in amounts.items()),
            )
        return batch

    def name_batch(self, tag: str, provider_id: str) -> None:
        with self._db:
            self._db.execute("UPDATE batches SET provider_id = ? WHERE tag = ?", (provider_id, tag))

    def open_batches(self) -> list[Batch]:
        query = "SELECT tag, provider_id, size, sent_at FROM batches WHERE open ORDER BY rowid"
        return [Batch(*row) for row in self._db.execute(query)]

    def batch_ids(self) -> set[str]:
        return {id_ for (id_,) in self._db.execute("SELECT provider_id FROM batches WHERE provider_id IS NOT NULL")}

    def batch_hold(self, tag: str, trial_id: str) -> int | None:
        """None once the request's result has been recorded."""
        found = self._db.execute("SELECT id FROM holds WHERE batch = ? AND trial_id = ?", (tag, trial_id)).fetchone()
        return found[0] if found else None

    def unanswered(self, tag: str) -> list[str]:
        return [id_ for (id_,) in self._db.execute("SELECT trial_id FROM holds WHERE batch = ?", (tag,))]

    def close_batch(self, tag: str, *, was_sent: bool) -> None:
        """Requests that were sent and have no result keep their holds, since they may have been billed."""
        with self._db:
            self._db.execute("UPDATE batches SET open = 0 WHERE tag = ?", (tag,))
            if not was_sent:
                self._db.execute("DELETE FROM holds WHERE batch = ?", (tag,))


def new_batch_tag() -> str:
    return uuid.uuid4().hex[:12]
