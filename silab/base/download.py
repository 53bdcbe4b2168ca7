"""Downloading one file."""

from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

from silab.base.errors import InputError
from silab.base.files import read_stream

TIMEOUT_SECONDS = 60
LOGIN_STATUSES = (401, 403)


def download(url: str, at_login: str = "") -> bytes:
    """Messages name only the host, since an address may hold a token."""
    import httpx2

    host = urlsplit(url).hostname
    # The system's certificates, through truststore. Python from python.org comes with none on a Mac.
    certificates = httpx2.create_ssl_context()
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS, context=certificates) as reply:
            data = read_stream(reply, host)
            promised = reply.headers.get("Content-Length", "")
    except HTTPError as error:
        error.close()
        if error.code in LOGIN_STATUSES and at_login:
            raise InputError(f"{host} wants a login (HTTP {error.code}). {at_login}") from error
        raise InputError(f"{host} answered HTTP {error.code}. Check the address.") from error
    except (OSError, HTTPException) as error:
        raise InputError(f"Cannot download from {host} ({getattr(error, 'reason', error)}).") from error
    if not data or (promised.isdigit() and len(data) < int(promised)):
        raise InputError(f"The download from {host} stopped after {len(data):,} bytes. Try again.")
    return data
