from silab.runner.pace import Pace


async def test_a_burst_of_throttles_cuts_once_and_successes_climb_back():
    pace = Pace(8)
    for ticket in [await pace.enter() for _ in range(8)]:
        pace.leave(ticket, throttled=True)
    assert pace.limit == 6

    for _ in range(20):
        pace.leave(await pace.enter(), throttled=False)
    assert pace.limit == 8
