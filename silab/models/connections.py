"""Connections that outlast a long silence. Routers drop idle ones within minutes, and the paid reply is then lost."""

import os
import socket
import ssl
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import httpx2
    from aiohttp import AddrInfoType

IDLE_SECONDS = 50

Client = TypeVar("Client", bound="httpx2.AsyncClient")


def trusted_certificates() -> ssl.SSLContext:
    """Loaded once, as that takes longer than a small run of a study."""
    return _certificates(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _certificates(*_settings_that_httpx_reads: str | None) -> ssl.SSLContext:
    import httpx2

    return httpx2.create_ssl_context()


def kept_alive(client: Client) -> Client:
    """An SDK's aiohttp client with TCP keep-alive. Its transport ignores socket options, but takes a session."""
    import aiohttp

    transport: Any = client._transport

    def session() -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(
            ssl=transport.ssl_context,
            limit=transport.limits.max_connections,
            keepalive_timeout=transport.limits.keepalive_expiry,
            socket_factory=_socket,
        )
        return aiohttp.ClientSession(connector=connector)

    transport.client = session
    return client


def no_read_timeout() -> "httpx2.Timeout":
    """For a call to a model. The runner times those, as only it knows whether one is waiting in a server's queue."""
    import httpx2

    return httpx2.Timeout(None, connect=5)


def _socket(address: "AddrInfoType") -> socket.socket:
    family, sort, protocol, *_ = address
    made = socket.socket(family, sort, protocol)
    made.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name in ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL"):  # the second is macOS's name for the first
        if hasattr(socket, name):
            made.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), IDLE_SECONDS)
    return made
