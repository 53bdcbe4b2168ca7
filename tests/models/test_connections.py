import socket

import pytest

from silab.models import connections
from tests.models.test_contract import provider  # noqa: F401 - a fixture


@pytest.mark.parametrize("provider", ["anthropic/claude-haiku-5-5", "openai/gpt-6-luna"], indirect=True)
async def test_a_call_goes_over_a_connection_that_is_kept_alive(provider, monkeypatch):  # noqa: F811
    make, kept_alive = connections._socket, []

    def watched(address):
        made = make(address)
        kept_alive.append(bool(made.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)))
        return made

    monkeypatch.setattr(connections, "_socket", watched)
    await provider.ask()
    assert kept_alive == [True]
