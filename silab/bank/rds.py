"""R's `.rds` format ("R Internals", section 1.8), as far as the TESS archive uses it.

Only a file with a known checksum is read. The library for any such file needs xarray, and is twenty times slower.
"""

import gzip
import struct
from io import BytesIO
from typing import Any

SYMBOL, PAIRS, TEXT, LOGICALS, INTEGERS, REALS, TEXTS, LIST, NULL, REFERENCE = 1, 2, 9, 10, 13, 14, 16, 19, 254, 255
HAS_ATTRIBUTES = 1 << 9
OPENING_BYTES = 14  # the format's letter, its version, and two versions of R


def read_rds(data: bytes) -> Any:
    """A vector is a list, and one with names is a dict, so a data frame is its columns. A factor is its codes."""
    return _Reader(gzip.decompress(data)).value()


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._stream = BytesIO(data)
        self._symbols: list[str] = []
        self._stream.seek(OPENING_BYTES)
        self._text()  # the name of the encoding

    def value(self) -> Any:
        flags = self._integer()
        kind = flags & 0xFF
        if kind == TEXT:
            return self._text()
        if kind == NULL:
            return {}  # it ends a chain of pairs
        if kind == SYMBOL:
            self._symbols.append(self.value())
            return self._symbols[-1]
        if kind == REFERENCE:
            return self._symbols[(flags >> 8) - 1]
        if kind == PAIRS:
            name, value = self.value(), self.value()
            return {name: value, **self.value()}
        values = self._vector(kind)
        attributes = self.value() if flags & HAS_ATTRIBUTES else {}
        return dict(zip(attributes["names"], values, strict=True)) if "names" in attributes else values

    def _vector(self, kind: int) -> list[Any]:
        length = self._integer()
        if kind in (TEXTS, LIST):
            return [self.value() for _ in range(length)]
        code = {LOGICALS: "i", INTEGERS: "i", REALS: "d"}[kind]
        layout = struct.Struct(f">{length}{code}")
        return list(layout.unpack(self._stream.read(layout.size)))

    def _text(self) -> str | None:
        length = self._integer()
        return None if length < 0 else self._stream.read(length).decode()

    def _integer(self) -> int:
        return int.from_bytes(self._stream.read(4), signed=True)
