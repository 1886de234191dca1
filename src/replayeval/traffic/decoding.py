"""Undoing Content-Encoding, leniently: servers label plain and empty bodies as compressed."""

from __future__ import annotations

import zlib
from typing import Any

from replayeval.core import limits
from replayeval.core.errors import ReplayEvalError

_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_CODINGS = frozenset({"gzip", "x-gzip", "deflate"})


class BodyTooLarge(ReplayEvalError):
    def __init__(self) -> None:
        super().__init__(f"has a body of more than {limits.BODY_BYTES // 2**20} MB")


class Decoder:
    """Decodes one body as it arrives. Raises `BodyTooLarge`, or `zlib.error` if it is corrupt."""

    def __init__(self, content_encoding: str) -> None:
        codings = [coding.strip() for coding in content_encoding.lower().split(",")]
        self._layers = [_Layer(coding) for coding in reversed(codings) if coding in _CODINGS]
        self._size = 0

    def feed(self, data: bytes, *, last: bool = False) -> bytes:
        for layer in self._layers:
            data = layer.feed(data, last)
        self._size += len(data)
        _check_size(self._size)
        return data


def decodable(accept_encoding: str) -> str:
    """Return an Accept-Encoding value without the codings that `Decoder` cannot undo."""
    offers = [offer.strip() for offer in accept_encoding.split(",")]
    kept = [offer for offer in offers if offer.partition(";")[0].lower() in _CODINGS]
    return ", ".join(kept) or "identity"


class _Layer:
    """One coding. The body's first bytes say whether it was really applied."""

    def __init__(self, coding: str) -> None:
        self._may_lack_header = coding == "deflate"
        self._held = bytearray()
        self._inflater: Any = None
        self._plain = False

    def feed(self, data: bytes, last: bool) -> bytes:
        if self._plain:
            return data
        if self._inflater:
            return self._inflate(data)
        self._held += data
        _check_size(len(self._held))
        if _has_header(self._held):
            self._inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
            return self._inflate(bytes(self._held))
        if not last and (len(self._held) < 2 or self._may_lack_header):
            return b""
        self._plain = True
        return _bare_deflate(bytes(self._held)) if self._may_lack_header else bytes(self._held)

    def _inflate(self, data: bytes) -> bytes:
        decoded = bytearray()
        while data:
            if self._inflater.eof:  # Either another gzip member follows, or padding.
                if data[0] != _GZIP_MAGIC[0]:
                    break
                self._inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
            decoded += self._inflater.decompress(data, limits.BODY_BYTES + 1 - len(decoded))
            _check_size(len(decoded))
            data = self._inflater.unused_data
        return bytes(decoded)


def _has_header(start: bytearray) -> bool:
    is_zlib = len(start) >= 2 and start[0] == 0x78 and int.from_bytes(start[:2]) % 31 == 0
    return is_zlib or start.startswith(_GZIP_MAGIC)


def _bare_deflate(body: bytes) -> bytes:
    """Plain text can look like the start of headerless deflate, so only the whole body tells."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        decoded = inflater.decompress(body, limits.BODY_BYTES + 1)
    except zlib.error:
        return body
    _check_size(len(decoded))
    return decoded if inflater.eof and not inflater.unused_data else body


def _check_size(size: int) -> None:
    if size > limits.BODY_BYTES:
        raise BodyTooLarge
