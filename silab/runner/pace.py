"""How many calls are in flight, and how long to wait for a reply or after a fault."""

import asyncio
import random
from collections import deque
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import TypeVar

from silab.models.base import PassingFault

TRIES = 12
FIRST_WAIT = 0.25
LONGEST_WAIT = 15.0
CUT_TO = 0.75
RISE_A_ROUND = 2
LEAST_PATIENCE = 600.0  # seconds
SLOWEST_TOKENS_A_SECOND = 8

Reply = TypeVar("Reply")


def wait_after(fault: PassingFault, tries: int) -> float:
    """Seconds: what the provider asked for or else doubling, with jitter so that calls do not return together."""
    backoff = min(LONGEST_WAIT, FIRST_WAIT * 2.0 ** (tries - 1))
    return (fault.retry_after or 0) + backoff * random.uniform(0.5, 1)


@dataclass
class Tries:
    """The failures of one call."""

    count: int = 0
    _replies: int = 0

    def add(self, fault: PassingFault, replies: int) -> None:
        """`replies` is the run's total. A call that waits for a ration starts afresh whenever others get through."""
        self.count = 1 if fault.rationed and replies > self._replies else self.count + 1
        self._replies = replies


class Pace:
    """A limit on calls in flight that falls when the provider throttles and climbs back. Runs may share one."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.limit = float(most)
        self._busy = 0
        self._cuts = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._last_reply = 0.0  # by the loop's clock

    async def reply_to(self, call: Awaitable[Reply], max_tokens: int) -> Reply:
        """Gives a call up only once no call has had a reply for long, since a server may take them one at a time."""
        loop = asyncio.get_running_loop()
        patience = max(LEAST_PATIENCE, max_tokens / SLOWEST_TOKENS_A_SECOND)
        alarm: asyncio.TimerHandle

        def look() -> None:
            nonlocal alarm
            if (due := self._last_reply + patience) > loop.time():
                alarm = loop.call_at(due, look)
            else:
                deadline.reschedule(loop.time())

        alarm = loop.call_later(patience, look)
        try:
            async with asyncio.timeout(None) as deadline:
                reply = await call
        except TimeoutError:
            raise PassingFault(f"no reply came for {patience / 60:.0f} minutes", maybe_billed=True) from None
        finally:
            alarm.cancel()
        self._last_reply = loop.time()
        return reply

    async def enter(self) -> int:
        """Wait for a place. The ticket goes back to `leave`."""
        while self._busy >= int(self.limit):
            self._waiting.append(place := asyncio.get_running_loop().create_future())
            await place
        self._busy += 1
        return self._cuts

    def leave(self, ticket: int, *, throttled: bool) -> None:
        self._busy -= 1
        if not throttled:
            self.limit = min(self.most, self.limit + RISE_A_ROUND / self.limit)
        elif ticket == self._cuts:  # calls sent before the last cut say nothing about the new limit
            self._cuts += 1
            self.limit = max(1, self.limit * CUT_TO)
        free = int(self.limit) - self._busy
        while free > 0 and self._waiting:
            if not (place := self._waiting.popleft()).done():
                place.set_result(None)
                free -= 1
