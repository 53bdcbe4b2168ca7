"""`chat.json` marks a run as a chat's and holds its allowance. One cap covers all such runs in a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import NonNegativeFloat

from silab.api.background import WORKER_LOCK_FILE
from silab.api.folder import is_locked
from silab.base.errors import InputError
from silab.base.files import Record, read_record
from silab.journal.in_flight import InFlight
from silab.journal.store import JOURNAL_FILE, open_journal

ORDER_FILE = "chat.json"
CANCEL_FILE = "cancel"
LOG_FILE = "worker.log"
CAP_LOCK_FILE = ".chats.lock"


class WorkOrder(Record):
    format: Literal[1] = 1
    cap: NonNegativeFloat | None = None  # the owner's, when the run was started
    allowance: NonNegativeFloat | None = None  # the most that the whole run may cost; None for a free model
    price: tuple[NonNegativeFloat, NonNegativeFloat] | None = None

    def save(self, out: Path) -> None:
        self.write(out / ORDER_FILE)


def read_order(out: Path) -> WorkOrder:
    return read_record(WorkOrder, out / ORDER_FILE)


def is_going(out: Path) -> bool:
    """Whether a worker or a terminal holds the run. The system frees the locks of a process that dies."""
    return is_locked(out, WORKER_LOCK_FILE) or is_locked(out)


def cost_so_far(out: Path) -> float:
    """Calls whose replies have not come, or were lost, count at the most that they can cost."""
    if not (out / JOURNAL_FILE).is_file():
        return 0
    with open_journal(out) as journal:
        # In this order, a reply that arrives in between counts twice, and never not at all.
        return InFlight(journal).held() + journal.totals().known_cost


@dataclass(frozen=True)
class Account:
    spent: float
    reserved: float  # what runs in progress may still spend
    running: list[str]

    def left(self, cap: float) -> float:
        return max(0, cap - self.spent - self.reserved)


def account(runs: Path, *, without: Path | None = None) -> Account:
    spent, reserved, running = 0.0, 0.0, []
    for out in sorted(order.parent for order in runs.glob(f"*/{ORDER_FILE}")):
        if out == without:
            continue
        # Asked first, since a run that has ended spends no more.
        going = is_going(out)
        spent += (cost := cost_so_far(out))
        if going:
            reserved += max(0, (read_order(out).allowance or 0) - cost)
            running.append(out.name)
    return Account(spent, reserved, running)


@contextmanager
def sharing_out(runs: Path, patience: float = -1) -> Iterator[None]:
    """Held from reading the account to saving an order, so that no two processes give out the same dollars."""
    try:
        runs.mkdir(parents=True, exist_ok=True)
        lock = FileLock(runs / CAP_LOCK_FILE).acquire(timeout=patience)
    except Timeout:
        raise InputError("Another run is being started in this folder. Try again in a moment.") from None
    except OSError as error:
        raise InputError(f"Cannot write to {runs} ({error.strerror}). Set another runs folder with --runs.") from error
    with lock:
        yield
