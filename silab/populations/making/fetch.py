"""Downloading a survey file from an address that the user gives."""

import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from silab.base.download import download
from silab.base.errors import InputError

ANES_BY_HAND = (
    "For ANES, sign in at electionstudies.org, open the 2020 or 2024 Time Series Study in the Data Center, and "
    "download the CSV zip. Then run: silab personas build anes2020 FILE.zip --out packs/anes2020 (or anes2024)."
)

_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)", re.IGNORECASE)


def _download(url: str, host: str) -> bytes:
    data = download(url, at_login=ANES_BY_HAND)
    if _WEB_PAGE.match(data):
        raise InputError(f"{host} sent a web page, not data, so it may want a login. {ANES_BY_HAND}")
    return data


def fetch(url: str, out: Path | None = None) -> Path:
    """Messages name only the host, since an address may hold a token."""
    try:
        address = urlsplit(url)
    except ValueError as error:
        raise InputError(f"Cannot read the address ({error}).") from error
    if address.scheme not in ("http", "https") or not address.hostname or address.username or not url.isascii():
        raise InputError("Give an address that starts with https:// or http://, as a browser copies it, with no login.")
    name = re.sub(r"[^\w.-]", "_", PurePosixPath(unquote(address.path)).name).lstrip(".-")
    if out is None and not name:
        raise InputError("The address names no file. Give --out FILE.")
    path = out or Path(name)
    if path.exists():
        raise InputError(f"{path} already exists. Give another --out, or remove it.")
    data = _download(url, address.hostname)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(data)
    return path
