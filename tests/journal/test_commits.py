import asyncio
import sqlite3
from contextlib import closing

import pytest

from silab.journal.commits import SharedCommit
from silab.journal.in_flight import InFlight
from silab.journal.records import Turn, Usage
from silab.journal.store import JOURNAL_FILE, open_journal

PAID = (Turn(stop="answer"), 0.01)


@pytest.fixture
def journal(tmp_path):
    with open_journal(tmp_path) as opened:
        yield opened


@pytest.fixture
def safe(journal, tmp_path):
    """The trials whose turns would outlast a kill: those that another connection sees."""
    with closing(sqlite3.connect(tmp_path / JOURNAL_FILE)) as other:
        yield lambda: [trial_id for (trial_id,) in other.execute("SELECT trial_id FROM turns ORDER BY seq")]


async def test_writes_share_an_open_commit_and_are_otherwise_committed_at_once(journal, safe):
    commit = SharedCommit(journal.db)
    journal.record("a", [PAID], None)
    InFlight(journal).hold("b", 1)
    journal.record("b", [PAID], None)
    assert safe() == []
    await commit.wait()
    assert safe() == ["a", "b"]

    journal.record("c", [PAID], None)
    assert safe() == ["a", "b", "c"]


async def test_a_turn_is_committed_though_its_call_is_cancelled(journal, safe):
    async def call():
        commit = SharedCommit(journal.db)
        journal.record("a", [PAID], None)
        asyncio.current_task().cancel()
        await commit.wait()

    with pytest.raises(asyncio.CancelledError):
        await asyncio.create_task(call())
    assert safe() == ["a"]


async def test_a_write_that_fails_halfway_takes_only_itself_back(journal, safe):
    unstorable = (Turn(stop="answer", usage=Usage(input=2**70)), None)
    commit = SharedCommit(journal.db)
    journal.record("a", [PAID], None)
    with pytest.raises(OverflowError):
        journal.record("b", [PAID, unstorable], None)
    journal.record("c", [PAID], None)
    await commit.wait()
    assert safe() == ["a", "c"]


async def test_writes_that_sqlite_has_undone_never_pass_for_safe(journal, safe):
    commit = SharedCommit(journal.db)
    journal.record("a", [PAID], None)
    journal.db.rollback()  # as SQLite may on a full disk
    for _waiter in range(2):
        with pytest.raises(sqlite3.OperationalError):
            await commit.wait()
    journal.record("b", [PAID], None)
    assert safe() == ["b"]
