import asyncio

import pytest

from silab.models.base import PassingFault
from silab.runner.pace import Pace


async def test_a_burst_of_throttles_cuts_once_and_successes_climb_back():
    pace = Pace(8)
    for ticket in [await pace.enter() for _ in range(8)]:
        pace.leave(ticket, throttled=True)
    assert pace.limit == 6

    for _ in range(20):
        pace.leave(await pace.enter(), throttled=False)
    assert pace.limit == 8


@pytest.fixture
async def minutes(monkeypatch):
    """`await minutes(n)` moves the loop's clock on, and lets what is then due happen."""
    loop = asyncio.get_running_loop()
    now = loop.time()
    monkeypatch.setattr(loop, "time", lambda: now)

    async def move_on(count):
        nonlocal now
        for step in (0, count * 60):
            now += step
            for _ in range(10):
                await asyncio.sleep(0)

    return move_on


async def call(pace, replied, max_tokens=4096):
    await pace.reply_to(replied.wait(), max_tokens)


async def test_calls_in_a_servers_queue_are_kept_while_it_answers_others(minutes):
    pace, replies = Pace(16), [asyncio.Event() for _ in range(16)]
    calls = [asyncio.create_task(call(pace, replied)) for replied in replies]
    for replied in replies:
        await minutes(9)
        replied.set()
    assert await asyncio.gather(*calls) == [None] * 16


@pytest.mark.parametrize(("max_tokens", "patience"), [(4096, 10), (16_000, 33)])
async def test_a_silent_server_is_given_up_later_for_a_longer_reply(minutes, max_tokens, patience):
    waiting = asyncio.create_task(call(Pace(1), asyncio.Event(), max_tokens))
    await minutes(patience - 1)
    assert not waiting.done()
    await minutes(2)
    with pytest.raises(PassingFault, match=f"{patience} minutes") as raised:
        waiting.result()
    assert raised.value.maybe_billed
