import asyncio
import threading
import time
from concurrent.futures import Future

from silab.models.local.model import _in_background


def test_no_thread_outlives_its_work_to_free_the_engine_at_exit(monkeypatch):
    set_result = Future.set_result

    def then_wait_for_a_core(future, result):
        set_result(future, result)
        time.sleep(0.1)

    monkeypatch.setattr(Future, "set_result", then_wait_for_a_core)
    thread = asyncio.run(_in_background(threading.current_thread))
    assert not thread.is_alive()
